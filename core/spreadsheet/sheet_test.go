package spreadsheet

import (
	_ "embed"
	"strings"
	"testing"

	"robotsmith/core/internal/stringpool"
)

//go:embed testdata/all-cell-types.xml
var allCellTypesSheet string

func FuzzSheet(f *testing.F) {
	f.Add(allCellTypesSheet)
	f.Fuzz(func(t *testing.T, sheet string) {
		last := 0
		_ = readSheet(strings.NewReader(sheet), &stringpool.Pool{}, func(r Row) error {
			if r.Number < last || len(r.Cells) > maxSheetColumns {
				t.Errorf("row %d follows %d, with %d cells", r.Number, last, len(r.Cells))
			}
			last = r.Number
			return nil
		})
	})
}
