package urlcheck

import (
	"iter"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/urllist"
)

// Record is the JSON form of one crawler's evaluation of one URL.
type Record struct {
	URL      string `json:"url"`
	Crawler  string `json:"crawler"`
	Decision string `json:"decision"` // "allow" or "disallow"
	Line     *int   `json:"line"`     // nil if no rule decided
	Rule     string `json:"rule"`

	Expect string `json:"expect,omitempty"`
	Result string `json:"result,omitempty"` // "pass" or "fail"

	Note           string   `json:"note,omitempty"` // see explain.FormatStatusNote
	DialectsDiffer bool     `json:"parsers_differ,omitzero"`
	URLNotes       []string `json:"url_notes,omitempty"` // see Results.Notes
	Weight         *float64 `json:"weight,omitzero"`     // nil if the list has none
}

// NewRecord returns the record for v. url is the text that the user entered or listed.
func NewRecord(url string, v crawler.Evaluation) Record {
	record := Record{
		URL:            url,
		Crawler:        v.Crawler.Token,
		Decision:       v.Keyword(),
		Rule:           v.RuleText(),
		Note:           explain.FormatStatusNote(v.Crawler, v.Status()),
		DialectsDiffer: v.DialectsDiffer(),
	}
	if v.Line > 0 {
		record.Line = new(v.Line)
	}
	return record
}

// Records yields a record for each row and each crawler for which it was evaluated, in order. The
// record is reused, so a caller that retains one must copy it.
func (r *Results) Records() iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		evaluators := r.NewEvaluators()
		var record Record
		for row := range r.List.AllRows() {
			u, expect, notes := r.List.URL(row), r.List.Expect(row), r.ListNotes(row, nil)
			var weight *float64
			if r.List.Measure.IsSet() {
				weight = new(pagemetrics.RoundWeight(r.List.Weight(row)))
			}
			for _, column := range r.Columns(row) {
				d := r.GetDecision(row, column)
				record = NewRecord(r.List.Text(row), evaluators[column].ExplainDecision(u, d))
				record.URLNotes = notes
				record.Weight = weight
				if expect != urllist.ExpectNothing {
					record.Expect, record.Result = expect.String(), expect.FormatResult(d)
				}
				if !yield(&record) {
					return
				}
			}
		}
	}
}
