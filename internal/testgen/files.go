package testgen

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"
)

// Gzip returns content compressed with gzip.
func Gzip(content string) string {
	var compressed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&compressed, gzip.BestSpeed) // the level is valid, and a buffer never fails
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return compressed.String()
}

// CreateTempDir returns a temporary directory with a file for each name in contents.
func CreateTempDir(tb testing.TB, contents map[string]string) string {
	tb.Helper()
	directory := tb.TempDir()
	for name, content := range contents {
		path := filepath.Join(directory, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	return directory
}
