package main

import (
	"fmt"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/urlcheck"
	"robotsmith/core/urllist"
)

func (c *console) printResults(r *urlcheck.Results, format string) error {
	switch format {
	case formatCSV:
		return r.WriteCSV(c.out, r.List.AllRows())
	case formatJSON:
		return c.printResultsJSON(r)
	}
	c.printResultsText(r)
	return nil
}

// printResultsText prints every URL, or only the failed rows of a list with expectations.
func (c *console) printResultsText(r *urlcheck.Results) {
	// There may be millions of lines but few distinct ones, so each is formatted once and cached.
	type lineKey struct {
		column         int
		decision       robots.Decision
		dialectsDiffer bool
	}
	lines := map[lineKey]string{}
	evaluators, width := r.NewEvaluators(), computeTokenWidth(r.Crawlers)
	for row := range r.List.AllRows() {
		expect := r.List.Expect(row)
		failuresOnly := expect != urllist.ExpectNothing
		if failuresOnly && !r.HasFailed(row) {
			continue
		}
		c.printURLHeading(r.List.Text(row), r.ListNotes(row, nil))
		u := r.List.URL(row)
		for _, column := range r.Columns(row) {
			d := r.GetDecision(row, column)
			if failuresOnly && !expect.IsViolatedBy(d) {
				continue
			}
			v := evaluators[column].ExplainDecision(u, d)
			key := lineKey{column: column, decision: d, dialectsDiffer: v.DialectsDiffer()}
			line, isCached := lines[key]
			if !isCached {
				line = formatEvaluation(v, width) + "\n"
				lines[key] = line
			}
			_, _ = c.out.WriteString(line)
		}
	}
	if r.List.HasExpectations() {
		c.printf("%s, %s failed.", textformat.FormatCount(r.List.Len(), "row"), textformat.FormatNumber(r.Failed))
	} else if r.List.Len() > 1 {
		c.printf("%s, %s disallowed for at least one crawler.", textformat.FormatCount(r.List.Len(), "URL"), textformat.FormatNumber(r.Blocked))
	}
	c.printWeights(r)
}

// printWeights prints the weight that each rule disallows, if the list has weights.
func (c *console) printWeights(r *urlcheck.Results) {
	const maxRules = 20
	m, total := r.List.Measure, r.List.TotalWeight
	if !m.IsSet() {
		return
	}
	c.printf("Disallowed for at least one crawler: %s of %s (%s).", pagemetrics.FormatWeight(r.BlockedWeight), m.FormatAmount(total), pagemetrics.FormatPercent(r.BlockedWeight, total))
	rules := r.ListBlockingRules()
	for _, rule := range rules[:min(len(rules), maxRules)] {
		c.printf("  line %d blocks %s with %s: %s", rule.Line, textformat.FormatCount(rule.URLs, "URL"), m.FormatAmount(rule.Weight), sanitize.Truncate(rule.String(), 80))
	}
	if len(rules) > maxRules {
		c.printf("  and %s", textformat.FormatCount(len(rules)-maxRules, "other rule"))
	}
}

func (c *console) printURLHeading(url string, notes []string) {
	_, _ = c.out.WriteString(sanitize.Escape(url))
	if notes != nil {
		_, _ = c.out.WriteString("  [" + strings.Join(notes, "; ") + "]")
	}
	_ = c.out.WriteByte('\n')
}

func computeTokenWidth(crawlers []*crawler.Crawler) int {
	width := 0
	for _, c := range crawlers {
		width = max(width, len(c.Token))
	}
	return min(width, 30)
}

// formatEvaluation formats v as one line, with the token padded to width.
func formatEvaluation(v crawler.Evaluation, width int) string {
	rule := explain.FormatMatchedRule(v)
	line := fmt.Sprintf("  %-*s  %-8s  %s", width, sanitize.Escape(v.Crawler.Token), v.Keyword(), strings.ToLower(rule[:1])+rule[1:])
	if note := explain.FormatStatusNote(v.Crawler, v.Status()); note != "" {
		line += "  (" + note + ")"
	}
	if v.DialectsDiffer() {
		line += "  (another parser would decide otherwise; see test --reading)"
	}
	return line
}
