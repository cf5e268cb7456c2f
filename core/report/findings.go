package report

import (
	"context"

	"robotsmith/core/audit"
	"robotsmith/core/explain"
	"robotsmith/core/fileio"
	"robotsmith/core/sanitize"
)

// FindingRecord is one finding of the audit.
type FindingRecord struct {
	Code     string `json:"code"`
	Severity string `json:"severity"`
	Line     int    `json:"line"` // 0 for the file as a whole
	Message  string `json:"message"`
	// Crawler and URL are an example request that demonstrates the finding, if there is one.
	Crawler string `json:"crawler,omitempty"`
	URL     string `json:"url,omitempty"`
}

const (
	maxFindings       = 50
	maxSevereFindings = 3
)

// ListSevereFindings returns up to maxSevereFindings errors and warnings, for the main section.
func (d *Document) ListSevereFindings() []FindingRecord {
	count := 0
	for count < min(len(d.allFindings), maxSevereFindings) && !audit.HasOnlyNotes(d.allFindings[count:count+1]) {
		count++
	}
	return d.Findings[:count]
}

// FormatFindingsSummary counts the findings by severity.
func (d *Document) FormatFindingsSummary() string {
	if len(d.allFindings) == 0 {
		return "The checks found nothing to report."
	}
	return "The checks found " + audit.FormatSummary(d.allFindings) + ". The appendix lists the findings."
}

func (d *Document) addFindings(ctx context.Context, r Options) error {
	d.allFindings = audit.Run(ctx, audit.Input{File: r.Draft, Site: r.Site, Pages: r.Pages, UTF16: r.Encoding == fileio.UTF16})
	d.Findings = []FindingRecord{}
	for _, f := range d.allFindings[:min(len(d.allFindings), maxFindings)] {
		record := FindingRecord{Code: f.Code, Severity: f.Severity.String(), Line: f.Line, Message: f.Text()}
		if w := f.Witness; w != nil {
			record.Crawler, record.URL = sanitize.FormatExcerpt(w.Crawler, explain.MaxNameLength), sanitize.FormatExcerpt(w.URL, explain.MaxLineLength)
		}
		d.Findings = append(d.Findings, record)
	}
	d.addOmission(len(d.allFindings)-maxFindings, "finding", "less harmful than those listed")
	if !audit.HasOnlyNotes(d.allFindings) {
		d.Warnings = append(d.Warnings, "The checks found "+audit.FormatSummary(d.allFindings)+", so the draft may not do all that its author meant. See the findings.")
	}
	return ctx.Err()
}

// buildFindingRows returns one CSV row per occurrence.
func buildFindingRows(findings []audit.Finding) [][]string {
	rows := [][]string{{"severity", "code", "line", "message", "crawler", "url"}}
	for _, f := range findings {
		var w audit.Witness
		if f.Witness != nil {
			w = *f.Witness
		}
		rows = append(rows, []string{f.Severity.String(), f.Code, formatLineCell(f.Line), f.Message, w.Crawler, sanitize.Truncate(w.URL, explain.MaxLineLength)})
		for _, more := range f.Repeats {
			rows = append(rows, []string{f.Severity.String(), f.Code, formatLineCell(more.Line), more.Message, "", ""})
		}
	}
	return rows
}
