package testgen

import (
	"encoding/csv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// AssertSafeCSV fails unless text is UTF-8 CSV with rows of equal length, and no cell is a formula
// or contains a control character. It returns the rows.
func AssertSafeCSV(t testing.TB, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || !utf8.ValidString(text) {
		t.Fatalf("%q is not valid UTF-8 CSV: %v", text, err)
	}
	for _, row := range rows {
		for _, cell := range row {
			isFormula := strings.IndexAny(strings.TrimLeft(cell, " "), "=+-@") == 0
			if isFormula || strings.ContainsFunc(cell, unicode.IsControl) {
				t.Fatalf("cell %q is a formula or has a control character", cell)
			}
		}
	}
	return rows
}
