package urllist

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/spreadsheet"
)

var tableFileNamePattern = regexp.MustCompile(`(?i)\.[ct]sv(\.gz)?$`)

// trimPartialLine removes the last line of head if fileio.HeadSize truncated it.
func trimPartialLine(head string) string {
	if end := strings.LastIndexByte(head, '\n'); len(head) == fileio.HeadSize && end > 0 {
		return head[:end]
	}
	return head
}

// readText reads a delimited table, or else one URL per line. name is the file name, and column is
// the requested URL column or "".
func (l *loader) readText(text io.Reader, head, name, column string) error {
	head = trimPartialLine(head)
	hasTableExtension := tableFileNamePattern.MatchString(name)
	separator, found, level := findSeparator(head)
	if level == confidenceLow && column == "" {
		if hasTableExtension && len(found[0].sampleRows) > 1 {
			l.list.layoutWarning = fmt.Sprintf("Each line was split at %q. If that is part of the URLs, name the file .txt.", separator)
		} else {
			l.list.layoutWarning = fmt.Sprintf("Each line was read as one URL, with its %q. If that separates columns, name the file .csv or add a header row.", separator)
			level = confidenceNone
		}
	}
	if isAnalyticsExport(head) && level >= confidenceMedium && found[0].expectIndex == noColumn {
		return l.readAnalytics(text, separator)
	}
	if level == confidenceNone {
		return l.readLines(text, head, hasTableExtension)
	}
	selected, err := selectLayout(found, column)
	if err != nil {
		return err
	}
	forEachRow := spreadsheet.NewDelimitedTable(text, separator)
	return forEachRow(l.newDelimitedRowHandler(selected, separator))
}

// newDelimitedRowHandler returns the function that adds a row of a delimited table.
func (l *loader) newDelimitedRowHandler(selected layout, separator rune) func(spreadsheet.Row) error {
	reader := l.newTableReader(selected, "line")
	if separator != '\t' && len(selected.header.Cells) == computeModalWidth(selected) {
		reader.maxCells = len(selected.header.Cells)
	}
	return func(r spreadsheet.Row) error {
		if hasUnclosedQuote(r, separator, selected.urlColumn) {
			return fmt.Errorf("a quote on line %d is not closed, so the following rows cannot be parsed", r.Number)
		}
		return reader.readRow(r)
	}
}

// readLines reads one URL per line, without splitting at commas or semicolons.
func (l *loader) readLines(text io.Reader, head string, hasTableExtension bool) error {
	rows := spreadsheet.NewLineTable(strings.NewReader(head)).ReadHead()
	selected := newLayout(rows, findHeader(rows, 0), 0)
	// In a plain list, "about" on the first line is a path, not a heading.
	hasKnownHeading := findHeading(selected.header, urlHeadings) != noColumn
	mayBePath := !isHeading(selected.header) && (!hasTableExtension || slices.ContainsFunc(selected.sampleRows, isBareWord))
	if mayBePath || selected.urlCount == 0 && !hasKnownHeading {
		selected.header, selected.sampleRows = spreadsheet.Row{}, rows
	}
	if heading := selected.header.Cell(0); detectCellKind(heading) >= selected.computeMinKind() && !hasKnownHeading {
		l.list.layoutWarning = fmt.Sprintf("Line %d, %.40q, was taken for a heading. If it is a path, start it with a slash.", selected.header.Number, heading)
	}
	selected.expectIndex, selected.crawlerIndex = noColumn, noColumn
	forEachRow := spreadsheet.NewLineTable(text)
	return forEachRow(l.newTableReader(selected, "line").readRow)
}

func isBareWord(r spreadsheet.Row) bool {
	return detectCellKind(r.Cell(0)) == bareWord && len(r.Cells) == 1
}

// hasUnclosedQuote reports whether a cell of r contains subsequent rows because of an unclosed
// quote.
func hasUnclosedQuote(r spreadsheet.Row, separator rune, urlColumn int) bool {
	for _, cell := range r.Cells {
		_, after, ok := strings.Cut(cell, "\n")
		if !ok {
			continue
		}
		for line := range strings.Lines(after) {
			inner := spreadsheet.Row{Cells: strings.Split(line, string(separator))}
			if len(inner.Cells) > 1 && isURL(strings.Trim(inner.Cell(urlColumn), "\" \n")) {
				return true
			}
		}
	}
	return false
}
