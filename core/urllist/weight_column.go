package urllist

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"robotsmith/core/pagemetrics"
	"robotsmith/core/sanitize"
	"robotsmith/core/spreadsheet"
)

// NoWeight, as Options.Weight, reads a list without weights.
const NoWeight = "none"

// WeightError reports that no numeric column matches Options.Weight.
type WeightError struct {
	Requested string
	Columns   []Column
}

func (e *WeightError) Error() string {
	text := fmt.Sprintf("the table has no numeric column named %q", e.Requested)
	if e.Columns == nil {
		return text
	}
	return text + "; choose one of:\n  " + strings.Join(describeColumns(e.Columns), "\n  ")
}

func describeColumns(columns []Column) []string {
	lines := make([]string, len(columns))
	for i, c := range columns {
		lines[i] = fmt.Sprintf("%s: %s, such as %s", c.Key, c.Label, c.Example)
	}
	return lines
}

// A numberColumn is a candidate weight column.
type numberColumn struct {
	pagemetrics.Measure
	index   int
	example string
}

const maxNumberColumns = 200

// findNumberColumns returns the columns in which most of the first values are numbers.
func (l layout) findNumberColumns() []numberColumn {
	rows := l.filterRowsWithURL()
	width := len(l.header.Cells)
	if !l.hasHeader() && len(rows) > 0 {
		width = len(rows[0].Cells)
	}
	var found []numberColumn
	for index := 0; index < width && len(found) < maxNumberColumns; index++ {
		heading := l.header.Cell(index)
		c := numberColumn{index: index, Column: cmp.Or(heading, spreadsheet.FormatColumnLetters(index)), Kind: classifyHeading(heading)}
		numberCount, otherCount := 0, 0
		for _, r := range rows {
			cell := r.Cell(index)
			if _, isNumber := spreadsheet.ParseNumber(cell); isNumber {
				numberCount++
				c.example = cmp.Or(c.example, cell)
			} else if !spreadsheet.IsEmptyValue(cell) {
				otherCount++
			}
		}
		// A crawl's column of clicks may be empty for its first rows.
		mayHaveLaterValues := otherCount == 0 && c.Kind != pagemetrics.Other && len(l.sampleRows) > spreadsheet.MaxHeadRows-maxTitleRows
		if index != l.urlColumn && (numberCount > 0 && numberCount >= otherCount || mayHaveLaterValues) {
			found = append(found, c)
		}
	}
	l.inferSearchReportColumns(found, rows)
	return found
}

func (l layout) filterRowsWithURL() []spreadsheet.Row {
	return slices.DeleteFunc(slices.Clone(l.sampleRows), func(r spreadsheet.Row) bool { return detectCellKind(r.Cell(l.urlColumn)) < relativeURL })
}

// inferSearchReportColumns identifies the clicks and impressions columns of a search report with
// headings in an unknown language. Such a report has the page, clicks and impressions in either
// order, their ratio and the position, and clicks never exceed impressions.
func (l layout) inferSearchReportColumns(columns []numberColumn, rows []spreadsheet.Row) {
	const width, ratio = 5, 3
	if l.urlColumn != 0 || len(l.header.Cells) != width || len(columns) < 2 || columns[1].index != 2 || !isRatioColumn(rows, ratio) {
		return
	}
	fewer, more := &columns[0], &columns[1]
	if !isBoundedBy(rows, fewer.index, more.index) {
		fewer, more = more, fewer
	}
	isUnknown := fewer.Kind == pagemetrics.Other && (more.Kind == pagemetrics.Other || more.Kind == pagemetrics.Impressions)
	if isUnknown && isBoundedBy(rows, fewer.index, more.index) {
		fewer.Kind, more.Kind = pagemetrics.Clicks, pagemetrics.Impressions
	}
}

// isRatioColumn reports whether a column holds percentages, or a workbook's fractions.
func isRatioColumn(rows []spreadsheet.Row, column int) bool {
	hasFraction := false
	for _, r := range rows {
		cell := r.Cell(column)
		n, isNumber := spreadsheet.ParseNumber(cell)
		isPercent := strings.Contains(cell, "%")
		if !isPercent && (!isNumber || n.Value > 1) {
			return false
		}
		hasFraction = hasFraction || isPercent || 0 < n.Value && n.Value < 1
	}
	return hasFraction
}

func isBoundedBy(rows []spreadsheet.Row, column, limit int) bool {
	return !slices.ContainsFunc(rows, func(r spreadsheet.Row) bool {
		a, _ := spreadsheet.ParseNumber(r.Cell(column))
		b, _ := spreadsheet.ParseNumber(r.Cell(limit))
		return a.Value > b.Value
	})
}

// findWeightCandidates returns the columns that match requested, or else those with the
// highest-priority metric. More than one result means that the choice is ambiguous.
func (l layout) findWeightCandidates(columns []numberColumn, requested string) []numberColumn {
	requested = strings.TrimSpace(requested)
	isNamed := func(c numberColumn) bool { return strings.EqualFold(c.Column, requested) }
	isAt := func(c numberColumn) bool {
		return strings.EqualFold(spreadsheet.FormatColumnLetters(c.index), requested) || strconv.Itoa(c.index+1) == requested
	}
	for _, matches := range []func(numberColumn) bool{isNamed, isAt} {
		if i := slices.IndexFunc(columns, matches); i >= 0 {
			return columns[i : i+1]
		}
	}
	for kind := pagemetrics.Clicks; kind < pagemetrics.Other; kind++ {
		words := loadExportKeywords().getKeywords(kind)
		ofKind := slices.DeleteFunc(slices.Clone(columns), func(c numberColumn) bool { return c.Kind != kind })
		if len(ofKind) == 0 || requested != "" && !slices.Contains(words, strings.ToLower(requested)) {
			continue
		}
		// Prefer the same period as the URL column, then an exact keyword: "Sessions" over "Engaged
		// sessions".
		previous := loadExportKeywords().Previous
		ofKind = filterPreferred(ofKind, func(c numberColumn) bool {
			return previous.matchesHeading(c.Column) == previous.matchesHeading(l.header.Cell(l.urlColumn))
		})
		return filterPreferred(ofKind, func(c numberColumn) bool { return slices.Contains(words, toKeyword(c.Column)) })
	}
	if requested == "" && l.urlColumn == 0 && l.isComparison() {
		return columns
	}
	return nil
}

// isComparison reports whether the table looks like a search engine's report on
// two periods, which doubles the columns.
func (l layout) isComparison() bool {
	const width, firstRatio = 9, 5
	return len(l.header.Cells) == width && isRatioColumn(l.filterRowsWithURL(), firstRatio)
}

// filterPreferred returns the items that satisfy predicate, or all items if none does.
func filterPreferred[T any](items []T, predicate func(T) bool) []T {
	if !slices.ContainsFunc(items, predicate) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !predicate(item) })
}

func describeNumberColumns(columns []numberColumn) []Column {
	var choices []Column
	for _, c := range columns {
		choices = append(choices, Column{Key: spreadsheet.FormatColumnLetters(c.index), Label: sanitize.FormatExcerpt(c.Column, 40), Example: cmp.Or(sanitize.FormatExcerpt(c.example, 20), "nothing")})
	}
	return choices
}
