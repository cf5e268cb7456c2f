package urllist

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func buildWorkbook(t testing.TB, sheets map[string][][]string) string {
	book := excelize.NewFile()
	for _, name := range slices.Sorted(maps.Keys(sheets)) {
		_, err := book.NewSheet(name)
		for i, cells := range sheets[name] {
			err = errors.Join(err, book.SetSheetRow(name, fmt.Sprint("B", i+2), &cells))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestWorkbook(t *testing.T) {
	l := mustRead(t, "export", buildWorkbook(t, map[string][][]string{
		"Filters": {{"Filter", "Value"}, {"Site", "https://example.com/"}},
		"Pages":   {{"Report"}, {}, {"Clicks", "Top pages"}, {"1", pageA}, {}, {"2", pageB}, {"3", pageA + ",1"}, {"6", "Total"}},
	}))
	if !slices.Equal(collectTexts(l), []string{pageA, pageB, pageA + ",1"}) || l.Source != "column C “Top pages” of sheet “Pages”" || l.Unreadable.Samples[0].Position != "row 9" {
		t.Errorf("got %q from %s, and %v", collectTexts(l), l.Source, l.Unreadable)
	}
}

func TestMultipleURLSheetsReturnColumnError(t *testing.T) {
	book := buildWorkbook(t, map[string][][]string{"New": {{pageA}}, "Old": {{pageB}}})
	_, err := readString(t, "l.xlsx", book)
	columnErr, ok := errors.AsType[*ColumnError](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	l, err := Read(t.Context(), strings.NewReader(book), "l.xlsx", Options{Column: columnErr.Columns[1].Key})
	if err != nil || !slices.Equal(collectTexts(l), []string{pageB}) {
		t.Errorf("got %v, %v", l, err)
	}
}
