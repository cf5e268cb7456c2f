package gui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestErrorLogKeepsNewestWholeRecordsWithinLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "errors.log")
	var records []string
	for i := range 5 {
		records = append(records, fmt.Sprintln(i, strings.Repeat("x", maxErrorLogSize/3)))
		if _, err := errorLog(path).Write([]byte(records[i])); err != nil {
			t.Fatal(err)
		}
	}
	if actual, err := os.ReadFile(path); err != nil || string(actual) != records[3]+records[4] {
		t.Errorf("log has %d bytes and starts with %.10q (%v), expected records 3 and 4", len(actual), actual, err)
	}
}
