package urlcheck

import (
	"encoding/csv"
	"io"
	"iter"
	"strings"

	"robotsmith/core/sanitize"
	"robotsmith/core/urllist"
)

// WriteExpectations writes the decisions as a regression list, which passes on
// this file. Crawlers that share a decision share a line.
func (r *Results) WriteExpectations(w io.Writer, rows iter.Seq[int]) error {
	out := csv.NewWriter(w)
	_ = out.Write([]string{"url", "crawler", "expect"}) // the next Write reports any error
	var tokens []string
	for row := range rows {
		url := r.formatRoundTripURL(row)
		for _, expect := range [...]urllist.Expect{urllist.ExpectAllow, urllist.ExpectDisallow} {
			tokens = tokens[:0]
			for _, column := range r.Columns(row) {
				if !expect.IsViolatedBy(r.GetDecision(row, column)) {
					tokens = append(tokens, r.Crawlers[column].Token)
				}
			}
			if len(tokens) == 0 {
				continue
			}
			if err := out.Write([]string{url, sanitize.EscapeCSVCell(strings.Join(tokens, ", ")), expect.String()}); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

// formatRoundTripURL returns a CSV-safe cell that parses back to the URL of row. If
// sanitize.EscapeCSVCell would change the text, and so the URL, it uses the normalized URL instead.
func (r *Results) formatRoundTripURL(row int) string {
	text := r.List.Text(row)
	if sanitize.EscapeCSVCell(text) == text {
		return text
	}
	u := r.List.URL(row)
	if u.Host == "" {
		return sanitize.EscapeCSVCell(u.Path)
	}
	return sanitize.EscapeCSVCell("https://" + u.Host + u.Path)
}
