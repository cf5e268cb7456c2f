package urlcheck

import (
	"cmp"
	"encoding/csv"
	"io"
	"iter"
	"slices"
	"strings"

	"robotsmith/core/explain"
	"robotsmith/core/sanitize"
)

// WriteTable writes the rows as the window shows them, for a spreadsheet: a line
// for each URL, and a column for each crawler. Changes may be nil.
func (r *Results) WriteTable(w io.Writer, rows iter.Seq[int], changes *Changes) error {
	header := []string{"url"}
	for _, c := range r.Crawlers {
		header = append(header, sanitize.EscapeCSVCell(c.Token))
	}
	rulesIndex := len(header)
	header = append(header, "rules", "notes")
	if r.List.Measure.IsSet() {
		header = append(header, "weight")
	}
	out := csv.NewWriter(w)
	if err := out.Write(header); err != nil {
		return err
	}
	record := make([]string, len(header))
	ruleTexts := make([]string, r.File.LineCount()+1) // by line
	var matchedRules []string
	for row := range rows {
		clear(record)
		matchedRules = matchedRules[:0]
		for _, column := range r.Columns(row) {
			d := r.GetDecision(row, column)
			record[1+column] = cmp.Or(formatNoPreferenceNote(r.Crawlers[column], r.ClassifyDecision(column, d.Allowed)), d.Keyword())
			if d.Line > 0 && ruleTexts[d.Line] == "" {
				ruleTexts[d.Line] = explain.FormatLineNumber(d.Line) + ": " + sanitize.Escape(r.File.RuleText(d.Line))
			}
			if d.Line > 0 && !slices.Contains(matchedRules, ruleTexts[d.Line]) {
				matchedRules = append(matchedRules, ruleTexts[d.Line])
			}
		}
		record[0] = sanitize.EscapeCSVCell(r.List.Text(row))
		record[rulesIndex] = strings.Join(matchedRules, " | ")
		record[rulesIndex+1] = strings.Join(r.ListNotes(row, changes), ", ")
		if r.List.Measure.IsSet() {
			record[rulesIndex+2] = string(appendWeight(nil, r.List.Weight(row)))
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
