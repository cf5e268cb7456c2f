package urllist

import (
	"slices"
	"strings"

	"robotsmith/core/spreadsheet"
)

// confidence ranks the evidence that a character is the column separator, in ascending order. URLs
// may contain commas and semicolons, so their presence alone is no evidence.
type confidence uint8

const (
	confidenceNone   confidence = iota
	confidenceLow               // the character may be part of the URLs
	confidenceMedium            // there are cells that could not be the end of a URL
	confidenceHigh              // there is a header, and the rows fit it
)

// findSeparator returns the most likely column separator of head, and the layouts that it yields.
// Ties go to the widest table.
func findSeparator(head string) (separator rune, found []layout, best confidence) {
	bestWidth := 0
	for _, candidate := range "\t,;|" {
		if !strings.ContainsRune(head, candidate) {
			continue
		}
		all := detectLayouts(spreadsheet.NewDelimitedTable(strings.NewReader(head), candidate).ReadHead())
		if len(all) == 0 {
			continue
		}
		l := filterLikelyLayouts(all)[0]
		neverInURL := candidate == '\t' || strings.Contains(head, `"`+string(candidate))
		level, width := computeConfidence(l, neverInURL), computeModalWidth(l)
		if level > best || level == best && width > bestWidth {
			separator, found = candidate, all
			best, bestWidth = level, width
		}
	}
	return separator, found, best
}

// computeConfidence rates the layout l that a separator yields. neverInURL is true if the separator
// is a tab or follows a quote.
func computeConfidence(l layout, neverInURL bool) confidence {
	width, headings := computeModalWidth(l), len(l.header.Cells)
	hasUnevenRows := slices.ContainsFunc(l.sampleRows, func(r spreadsheet.Row) bool { return isURL(r.Cell(l.urlColumn)) && len(r.Cells) != width })
	hasSingleCellRow := slices.ContainsFunc(l.sampleRows, func(r spreadsheet.Row) bool { return isURL(r.Cell(0)) && len(r.Cells) == 1 })
	hasTableEvidence := neverInURL || l.urlColumn > 0 || l.expectIndex != noColumn
	switch {
	case headings > 1 && width > 1 && hasSingleCellRow && !hasTableEvidence:
		return confidenceLow // the header may be a plain list's title
	case headings > 1 && width == headings:
		return confidenceHigh
	case headings > 1 && (width > 1 || l.expectIndex != noColumn):
		return confidenceMedium
	case width < 2:
		return confidenceNone
	case hasTableEvidence:
		return confidenceMedium
	case hasUnevenRows || headings == 1 && isHeading(l.header):
		return confidenceNone
	case l.findColumnFunc(isImplausibleURLSuffix) != noColumn:
		return confidenceMedium
	case !slices.ContainsFunc(l.sampleRows, func(r spreadsheet.Row) bool { return r.CountNonEmpty() > 1 }):
		return confidenceMedium // all separators are trailing
	}
	return confidenceLow
}

func isImplausibleURLSuffix(cell string) bool {
	return strings.Contains(cell, " ") || isStatusCode(cell)
}

// computeModalWidth returns the most frequent cell count of the rows that have a URL. Ties go to
// the smallest.
func computeModalWidth(l layout) int {
	counts, modalWidth := map[int]int{}, 0
	for _, r := range l.sampleRows {
		if detectCellKind(r.Cell(l.urlColumn)) == notURL {
			continue
		}
		width := len(r.Cells)
		counts[width]++
		if counts[width] > counts[modalWidth] || counts[width] == counts[modalWidth] && width < modalWidth {
			modalWidth = width
		}
	}
	return modalWidth
}
