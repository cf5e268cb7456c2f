package urllist

import (
	"fmt"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/spreadsheet"
)

const (
	maxURLColumns = 100
	noColumn      = -1
)

// layout is a candidate interpretation of a table, with one column as the URL column.
type layout struct {
	sheet                                string
	header                               spreadsheet.Row   // number 0 if there is none
	sampleRows                           []spreadsheet.Row // the first rows below the header
	urlColumn, expectIndex, crawlerIndex int               // column indexes; the last two may be noColumn
	urlCount                             int               // the number of sampleRows that have a URL
}

// detectLayouts returns a layout for each column of head that holds any URL.
func detectLayouts(head []spreadsheet.Row) []layout {
	counts, densestColumn := countURLs(head, func(_ robots.URL, kind cellKind) bool { return kind >= rootedURL })
	if counts == nil { // bare host names count only if no column has a path or an absolute URL
		counts, densestColumn = countURLs(head, func(u robots.URL, kind cellKind) bool { return kind == relativeURL && u.Host != "" })
	}
	if counts == nil { // a path without a leading slash resembles any text, so only a heading identifies the column
		for i, r := range head[:min(len(head), maxTitleRows)] {
			if column := findHeading(r, urlHeadings); column != noColumn {
				return []layout{newLayout(head, i, column)}
			}
		}
		return nil
	}
	var found []layout
	header := findHeader(head, densestColumn)
	for column, count := range counts {
		if count == 0 || len(found) >= maxURLColumns && column != densestColumn {
			continue
		}
		if l := newLayout(head, header, column); l.urlCount > 0 {
			found = append(found, l)
		}
	}
	return found
}

// countURLs counts the accepted cells of each column; byColumn is nil if there are none. Ties for
// densestColumn go to the column whose last URL is in the latest row.
func countURLs(head []spreadsheet.Row, accepts func(robots.URL, cellKind) bool) (byColumn []int, densestColumn int) {
	for _, r := range head {
		for column, cell := range slices.Backward(r.Cells) {
			if u, kind, _ := classifyCell(cell); !accepts(u, kind) {
				continue
			}
			for len(byColumn) <= column {
				byColumn = append(byColumn, 0)
			}
			byColumn[column]++
			if byColumn[column] >= byColumn[densestColumn] {
				densestColumn = column
			}
		}
	}
	return byColumn, densestColumn
}

// newLayout returns the layout for the URL column. header is the index of the header row in head,
// or -1.
func newLayout(head []spreadsheet.Row, header, column int) layout {
	l := layout{urlColumn: column, sampleRows: head[header+1:]}
	if header >= 0 {
		l.header = head[header]
	}
	l.urlCount = countFunc(l.sampleRows, func(r spreadsheet.Row) bool { return detectCellKind(r.Cell(column)) >= relativeURL })
	l.expectIndex = l.findExpectColumn()
	l.crawlerIndex = l.findCrawlerColumn()
	return l
}

func (l layout) hasHeader() bool { return l.header.Number > 0 }

func (l layout) findExpectColumn() int {
	if l.hasHeader() {
		return findHeading(l.header, expectHeadings)
	}
	return l.findColumnFunc(func(cell string) bool {
		_, valid := parseExpect(cell)
		return valid
	})
}

// findCrawlerColumn requires l.expectIndex to be set, because only a regression list's crawler
// column is detected by content or by a heading such as "agent".
func (l layout) findCrawlerColumn() int {
	if column := findHeading(l.header, crawlerHeadings); column != noColumn || l.expectIndex == noColumn {
		return column
	}
	if l.hasHeader() {
		return findHeading(l.header, agentHeadings)
	}
	return l.findColumnFunc(func(cell string) bool {
		_, known := crawler.Lookup(cell)
		return known
	})
}

// findColumnFunc returns the first non-URL column in which most non-empty cells satisfy predicate,
// or noColumn.
func (l layout) findColumnFunc(predicate func(cell string) bool) int {
	var filled, passed [16]int // a headerless regression list is narrow
	for _, r := range l.sampleRows {
		for column, cell := range r.Cells[:min(len(r.Cells), len(filled))] {
			if cell == "" || column == l.urlColumn {
				continue
			}
			filled[column]++
			if predicate(cell) {
				passed[column]++
			}
		}
	}
	for column := range filled {
		if passed[column]*2 > filled[column] {
			return column
		}
	}
	return noColumn
}

// computeMinKind returns the minimum cellKind accepted as a URL. In a column of absolute URLs, a
// bare word is a note and not a path.
func (l layout) computeMinKind() cellKind {
	absoluteCount := countFunc(l.sampleRows, func(r spreadsheet.Row) bool { return fileio.HasHTTPScheme(r.Cell(l.urlColumn)) })
	if l.expectIndex == noColumn && absoluteCount > 0 && absoluteCount*10 >= l.urlCount*9 {
		return relativeURL
	}
	return bareWord
}

// describeColumn returns a user-facing description of the URL column.
func (l layout) describeColumn() string {
	s := "column " + spreadsheet.FormatColumnLetters(l.urlColumn)
	if heading := l.header.Cell(l.urlColumn); heading != "" {
		s += fmt.Sprintf(" “%s”", sanitize.FormatExcerpt(heading, 40))
	}
	if l.sheet != "" {
		s += fmt.Sprintf(" of sheet “%s”", sanitize.FormatExcerpt(l.sheet, 40))
	}
	return s
}
