package urllist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"robotsmith/core/sanitize"
	"robotsmith/core/spreadsheet"
)

// Column is a column that the user can choose.
type Column struct {
	Key     string // for Options.Column or Options.Weight
	Label   string
	Example string
}

// ColumnError reports that the URL column is ambiguous or was not found, and lists the candidates.
type ColumnError struct {
	Requested string // the Options.Column that matched none, if there was one
	Columns   []Column
}

func (e *ColumnError) Error() string {
	var s strings.Builder
	if e.Requested != "" {
		fmt.Fprintf(&s, "the table has no URL column named %q; choose one of:", e.Requested)
	} else {
		s.WriteString("more than one column contains URLs; choose one of:")
	}
	return s.String() + "\n  " + strings.Join(describeColumns(e.Columns), "\n  ")
}

// selectLayout returns the layout that requested names or, if requested is "", the only one that
// qualifies.
func selectLayout(found []layout, requested string) (layout, error) {
	if len(found) == 0 {
		return layout{}, ErrNoURLs
	}
	if requested != "" {
		i := slices.IndexFunc(found, func(l layout) bool { return l.hasHeading(requested) })
		if i < 0 {
			i = slices.IndexFunc(found, func(l layout) bool { return l.matchesReference(requested) })
		}
		if i < 0 {
			return layout{}, newColumnError(found, requested)
		}
		return found[i], nil
	}
	best := filterLikelyLayouts(slices.DeleteFunc(slices.Clone(found), func(l layout) bool {
		return !l.isPrimaryColumn() && slices.ContainsFunc(found, func(other layout) bool { return other.sheet == l.sheet && other.isPrimaryColumn() })
	}))
	if len(best) > 1 {
		return layout{}, newColumnError(best, "")
	}
	return best[0], nil
}

// filterLikelyLayouts drops columns with at most half as many URLs as the densest, such as a
// crawl's redirect targets. In a regression list, the column headed "url" takes precedence.
func filterLikelyLayouts(found []layout) []layout {
	if i := slices.IndexFunc(found, func(l layout) bool { return l.expectIndex != noColumn && l.hasHeading("url") }); i >= 0 {
		preferred := found[i]
		found = slices.DeleteFunc(slices.Clone(found), func(l layout) bool { return l.sheet == preferred.sheet && l.urlColumn != preferred.urlColumn })
	}
	maxCount := slices.MaxFunc(found, func(a, b layout) int { return a.urlCount - b.urlCount }).urlCount
	var best []layout
	for _, l := range found {
		if l.urlCount == maxCount || l.urlCount*2 > maxCount {
			best = append(best, l)
		}
	}
	return best
}

// isPrimaryColumn reports whether the column identifies the rows of an export, such as "Address" in
// a crawl that also lists canonical links.
func (l layout) isPrimaryColumn() bool {
	const minFillDivisor = 4 // at least 1/minFillDivisor of the rows have a URL
	isExport := len(l.header.Cells) > 2 && l.expectIndex == noColumn && l.urlCount*minFillDivisor >= len(l.sampleRows)
	return isExport && slices.Contains(loadExportKeywords().Subject, toKeyword(l.header.Cell(l.urlColumn)))
}

func (l layout) hasHeading(name string) bool {
	name = strings.TrimSpace(name)
	heading := l.header.Cell(l.urlColumn)
	return strings.EqualFold(name, heading) || strings.EqualFold(name, l.sheet+"!"+heading)
}

// matchesReference reports whether name is the column's letter, number, key or sheet.
func (l layout) matchesReference(name string) bool {
	return slices.ContainsFunc([]string{spreadsheet.FormatColumnLetters(l.urlColumn), strconv.Itoa(l.urlColumn + 1), l.formatKey(), l.sheet}, func(reference string) bool {
		return strings.EqualFold(reference, name)
	})
}

// formatKey formats the column as a spreadsheet reference, such as "Pages!B".
func (l layout) formatKey() string {
	if l.sheet == "" {
		return spreadsheet.FormatColumnLetters(l.urlColumn)
	}
	return l.sheet + "!" + spreadsheet.FormatColumnLetters(l.urlColumn)
}

func newColumnError(found []layout, requested string) error {
	e := &ColumnError{Requested: requested}
	for _, l := range found {
		c := Column{Key: l.formatKey(), Label: l.describeColumn()}
		if i := slices.IndexFunc(l.sampleRows, func(r spreadsheet.Row) bool { return detectCellKind(r.Cell(l.urlColumn)) >= relativeURL }); i >= 0 {
			c.Example = sanitize.FormatExcerpt(l.sampleRows[i].Cell(l.urlColumn), 60)
		}
		e.Columns = append(e.Columns, c)
	}
	return e
}
