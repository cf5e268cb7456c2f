package audit

import (
	"cmp"
	"slices"

	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// groupingMode determines how the occurrences of a check are grouped into findings.
type groupingMode uint8

const (
	oneRow   groupingMode = iota
	fewRows               // one row each for up to maxFewRows occurrences, otherwise one row for all
	manyRows              // occurrences are independent: one row each for the first maxManyRows, then one for the rest
)

const (
	maxFewRows  = 3
	maxManyRows = 9
)

// countSeparateRows returns how many of n similar occurrences get a separate row.
func (f groupingMode) countSeparateRows(n int, isNote bool) int {
	switch {
	case f == manyRows && !isNote:
		return min(n, maxManyRows)
	case f != oneRow && n <= maxFewRows:
		return n
	}
	return 0
}

// buildFindings converts results into findings, in descending severity.
func buildFindings(f *robots.File, results []checkResult) []Finding {
	var findings []Finding
	var unfinished []string
	maxUnfinishedSeverity := Note
	for _, r := range results {
		findings = append(findings, buildCheckFindings(f, r)...)
		if r.unfinished {
			unfinished = append(unfinished, r.check.Code)
			maxUnfinishedSeverity = max(maxUnfinishedSeverity, r.check.Severity)
		}
	}
	if len(unfinished) > 0 {
		message := "There may be more findings of " + textformat.FormatList(unfinished, 6) + ", because the file is too large or intricate to check in full."
		findings = append(findings, Finding{
			Code: codeUnfinished, Severity: min(maxUnfinishedSeverity, Warning), GlossaryTerm: "robots.txt", Diagnostic: newFileDiagnostic(message),
		})
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return findings
}

func buildCheckFindings(f *robots.File, r checkResult) []Finding {
	type groupKey struct {
		kind   string
		isNote bool
	}
	var similar orderedGroups[groupKey, *occurrence]
	for i := range r.occurrences {
		h := &r.occurrences[i]
		similar.add(groupKey{kind: h.kind, isNote: h.isNote}, h)
	}
	var rows []Finding
	for key, occurrences := range similar.all {
		if !r.check.Ranked {
			slices.SortStableFunc(occurrences, func(a, b *occurrence) int { return cmp.Compare(a.Line, b.Line) })
		}
		separateCount := r.check.Grouping.countSeparateRows(len(occurrences), key.isNote)
		for i := range separateCount {
			row := newFinding(f, r.check, occurrences[i:i+1])
			// Offer one fix for all occurrences, so that the user need not repeat it for each row.
			if i == 0 && separateCount > maxFewRows && len(row.Fixes) > 0 {
				fixAllTitle := occurrences[0].fixes[0].title + " in all " + textformat.FormatCount(len(occurrences), "place")
				row.Fixes = append(row.Fixes, combineFixes(f, fixAllTitle, occurrences[0].fixes[0], occurrences))
			}
			rows = append(rows, row)
		}
		if separateCount < len(occurrences) {
			rows = append(rows, newFinding(f, r.check, occurrences[separateCount:]))
		}
	}
	if !r.check.Ranked {
		slices.SortStableFunc(rows, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	}
	return rows
}

// newFinding combines occurrences of one kind into one Finding.
func newFinding(f *robots.File, c check, occurrences []*occurrence) Finding {
	first := occurrences[0]
	finding := Finding{Code: c.Code, Severity: c.Severity, Diagnostic: first.Diagnostic, Witness: first.witness, GlossaryTerm: c.GlossaryTerm}
	if first.isNote {
		finding.Severity = Note
	}
	for _, h := range occurrences[1:] {
		finding.Repeats = append(finding.Repeats, h.Diagnostic)
	}
	for _, suggestion := range first.fixes {
		finding.Fixes = append(finding.Fixes, combineFixes(f, suggestion.title, suggestion, occurrences))
	}
	return finding
}

// combineFixes returns a Fix that applies, in each of occurrences, the fix with the title of
// suggestion.
func combineFixes(f *robots.File, title string, suggestion suggestedFix, occurrences []*occurrence) Fix {
	fix := Fix{Title: title, Automatic: suggestion.safety != safetyManual, SaveOnly: suggestion.write == nil, file: f, changesPolicy: suggestion.changesPolicy}
	for _, h := range occurrences {
		for _, r := range h.fixes {
			if r.title == suggestion.title && r.write != nil {
				fix.writes = append(fix.writes, r.write)
			}
		}
	}
	return fix
}
