package urllist

import (
	"regexp"
	"slices"
	"strings"

	"robotsmith/core/spreadsheet"
)

// maxTitleRows is the number of leading rows searched for a header.
const maxTitleRows = 30

// Known headings, normalized by toKeyword. URL columns are detected by content; their headings only
// help to distinguish the header from title rows.
var (
	urlHeadings     = strings.Fields("url urls uri address addresses page pages toppages path paths pagepath link links loc location pageurl fullurl landingpage")
	expectHeadings  = strings.Fields("expect expects expected expectation expecteddecision expectedresult")
	crawlerHeadings = strings.Fields("crawler crawlers")
	// Exports have these columns too, so they apply only if there is an expect column.
	agentHeadings = strings.Fields("agent useragent bot token")
)

var capitalizedWordPattern = regexp.MustCompile(`^\p{Lu}\pL+:?$`)

// isHeading reports whether the single-cell row r is a known URL heading or a capitalized word.
func isHeading(r spreadsheet.Row) bool {
	return findHeading(r, urlHeadings) == 0 || capitalizedWordPattern.MatchString(r.Cell(0))
}

// findHeader returns the index in head of the header row of the URL column, or -1. Rows above the
// header are titles, which are usually narrower and may contain a URL, such as the site's.
func findHeader(head []spreadsheet.Row, column int) int {
	search := headerSearch{column: column}
	header := -1
	for i, r := range head[:min(len(head), maxTitleRows)] {
		kind := detectCellKind(r.Cell(column))
		isData := slices.ContainsFunc(r.Cells, isURL) || kind == relativeURL && (r.CountNonEmpty() == 1 || search.hasURLAbove)
		if !isData && search.isBetter(r) {
			header = i
			search.best = r
		}
		if isData && kind >= relativeURL {
			search.hasURLAbove = true
		}
		search.maxWidthAbove = max(search.maxWidthAbove, r.CountNonEmpty())
	}
	return header
}

// headerSearch is the state of findHeader after the rows scanned so far.
type headerSearch struct {
	column        int
	best          spreadsheet.Row // the best header candidate; initially empty
	hasURLAbove   bool            // whether an earlier row has a URL in the column
	maxWidthAbove int             // the maximum number of non-empty cells in an earlier row
}

func (s headerSearch) hasKnownHeading(r spreadsheet.Row) bool {
	return slices.Contains(urlHeadings, toKeyword(r.Cell(s.column))) || findHeading(r, expectHeadings) != noColumn
}

// isBetter reports whether r, which contains no URL, is a better header candidate than s.best.
func (s headerSearch) isBetter(r spreadsheet.Row) bool {
	width, bestWidth := r.CountNonEmpty(), s.best.CountNonEmpty()
	isKnown, isBestKnown := s.hasKnownHeading(r), s.hasKnownHeading(s.best)
	afterGap := r.Number > s.best.Number+1
	switch {
	case s.hasURLAbove: // r is a stray row, unless that URL was in a title
		return !isBestKnown && (isKnown && width >= s.maxWidthAbove || width > s.maxWidthAbove && r.Cell(s.column) != "")
	case isKnown && isBestKnown && bestWidth > 1: // r may be data: "page" is a heading, but also a path
		return width > bestWidth || width == bestWidth && afterGap && findHeading(s.best, expectHeadings) == noColumn
	case isKnown:
		return width > 1 || bestWidth <= 1
	case width == bestWidth: // the later of two, if the earlier looks like a title
		return !isBestKnown && (width == 1 || afterGap)
	}
	return width > bestWidth
}
