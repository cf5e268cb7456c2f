package urllist

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"robotsmith/core/spreadsheet"
)

// An analytics export starts with comments that contain its date range. It may have several tables,
// each preceded by its own comments.

var dateCommentPattern = regexp.MustCompile(`(?m)^"?#.*\b20\d{6}\b`)

func isAnalyticsExport(head string) bool {
	return strings.HasPrefix(strings.TrimLeft(head, "\"\n"), "#") && dateCommentPattern.MatchString(head)
}

// forEachTableRow calls visit with each row of export and its 0-based table index. Tables with the
// same header share an index.
func forEachTableRow(export []byte, separator rune, visit func(table int, r spreadsheet.Row) error) error {
	var headers [][]string
	current := 0
	forEachRow := spreadsheet.NewDelimitedTable(bytes.NewReader(export), separator)
	return forEachRow(func(r spreadsheet.Row) error {
		isHeader := r.AfterComment && r.CountNonEmpty() > 1 && !slices.ContainsFunc(r.Cells, isURL)
		if isHeader && len(headers) < spreadsheet.MaxTables {
			current = slices.IndexFunc(headers, func(header []string) bool { return slices.Equal(header, r.Cells) })
			if current < 0 {
				current = len(headers)
				headers = append(headers, slices.Clone(r.Cells))
			}
		}
		return visit(current, r)
	})
}

// readAnalytics reads the table that lists pages. Any number of other rows may precede it, so text
// is buffered and parsed in two passes.
func (l *loader) readAnalytics(text io.Reader, separator rune) error {
	export, err := io.ReadAll(text)
	if err != nil {
		return err
	}
	heads, err := l.readTableHeads(export, separator)
	if err != nil {
		return err
	}
	names := make([]string, len(heads))
	var found []layout
	for i, head := range heads {
		if len(heads) > 1 {
			names[i] = fmt.Sprint("table ", i+1)
		}
		found = append(found, assignSheet(names[i], detectLayouts(head.Rows))...)
	}
	selected, err := l.selectSheet(found)
	if err != nil {
		return err
	}
	read := l.newDelimitedRowHandler(selected, separator)
	return forEachTableRow(export, separator, func(table int, r spreadsheet.Row) error {
		page := r.Cell(selected.urlColumn)
		isUnnamed := strings.HasPrefix(page, "(") && strings.HasSuffix(page, ")") // such as "(not set)"
		if names[table] != selected.sheet || page == "" || isUnnamed {            // a row without a page is a total
			return nil
		}
		return cmp.Or(l.ctx.Err(), read(r))
	})
}

func (l *loader) readTableHeads(export []byte, separator rune) ([]spreadsheet.Head, error) {
	var heads []spreadsheet.Head
	rowCount := 0
	err := forEachTableRow(export, separator, func(table int, r spreadsheet.Row) error {
		if table == len(heads) {
			heads = append(heads, spreadsheet.Head{})
		}
		heads[table].Add(r)
		rowCount++
		if rowCount > maxURLs {
			return errTooManyURLs
		}
		return l.ctx.Err()
	})
	return heads, err
}
