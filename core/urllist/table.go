package urllist

import (
	"errors"
	"slices"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/spreadsheet"
)

var (
	errAboveHeader = errors.New("the URL is above the header row")
	errExpect      = errors.New("expect must be allow or disallow")
	errExtraCells  = errors.New("the row has more cells than the header; put quotes around a cell that contains the separator")
)

// findHeading returns the column of r whose cell is one of headings, or noColumn.
func findHeading(r spreadsheet.Row, headings []string) int {
	return slices.IndexFunc(r.Cells, func(cell string) bool { return slices.Contains(headings, toKeyword(cell)) })
}

func countFunc[T any](items []T, counts func(T) bool) int {
	n := 0
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// tableReader adds the rows of a table whose layout is known.
type tableReader struct {
	*builder
	layout
	unit    string   // "line" or "row"
	minKind cellKind // the minimum kind accepted as a URL
	// maxCells, unless 0, detects a URL that an unquoted separator has split.
	maxCells int
	tags     *tagReader // nil without robots-tag columns
}

func (l *loader) newTableReader(selected layout, unit string) *tableReader {
	if selected.hasHeader() || selected.urlColumn > 0 || selected.sheet != "" {
		l.list.Source = selected.describeColumn()
	}
	l.selectWeightColumn(selected, l.options)
	t := &tableReader{builder: l.builder, layout: selected, unit: unit, minKind: selected.computeMinKind(), tags: newTagReader(selected.header)}
	if l.weightReader != nil && selected.expectIndex == noColumn && selected.isPageList() {
		t.minKind = relativeURL // a bare word is a localized label of a total
	}
	return t
}

func (t *tableReader) readRow(r spreadsheet.Row) error {
	text := r.Cell(t.urlColumn)
	u, kind, err := classifyCell(text)
	switch {
	case r.Number < t.header.Number && kind >= rootedURL:
		err = errAboveHeader
	case r.Number <= t.header.Number:
		return nil
	case kind < rootedURL && slices.Equal(r.Cells, t.header.Cells):
		return nil // concatenated exports repeat their header
	case err == nil && kind < t.minKind:
		err = errNotURL
	case t.maxCells > 0 && len(r.Cells) > t.maxCells && (spreadsheet.Row{Cells: r.Cells[t.maxCells:]}).CountNonEmpty() > 0:
		err = errExtraCells
	}
	var assertion rowAssertion
	if err == nil && (t.expectIndex != noColumn || t.crawlerIndex != noColumn) {
		assertion, err = t.parseAssertion(r)
	}
	if err == nil {
		return t.addRow(r, u.Host, assertion)
	}
	if fileio.IsLimitError(err) {
		return err
	}
	if t.isIntendedExpectation(r, kind) {
		t.list.UnreadableExpectations++
	}
	return t.rejectRow(fileio.Position{Unit: t.unit, Number: r.Number}, strings.Trim(strings.Join(r.Cells, " | "), " |"), err)
}

func (t *tableReader) addRow(r spreadsheet.Row, host string, assertion rowAssertion) error {
	if err := t.add(r.Cell(t.urlColumn), host, assertion); err != nil {
		return err
	}
	if t.weightReader != nil {
		t.weightReader.add(r, fileio.Position{Unit: t.unit, Number: r.Number}, &t.list.UnreadableWeights)
	}
	if t.tags != nil {
		t.tags.add(t.list, r)
	}
	return nil
}

// isIntendedExpectation distinguishes a malformed row of a regression list from a title or a total.
func (t *tableReader) isIntendedExpectation(r spreadsheet.Row, urlKind cellKind) bool {
	if t.expectIndex == noColumn || r.Number <= t.header.Number {
		return false
	}
	expect, _ := parseExpect(r.Cell(t.expectIndex))
	return expect != ExpectNothing || urlKind >= relativeURL
}

func (t *tableReader) parseAssertion(r spreadsheet.Row) (rowAssertion, error) {
	expect, ok := parseExpect(r.Cell(t.expectIndex))
	if !ok {
		return rowAssertion{}, errExpect
	}
	set, err := t.parseCrawlerSet(r.Cell(t.crawlerIndex))
	return rowAssertion{crawlers: set, expect: expect}, err
}
