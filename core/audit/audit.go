// Package audit reports findings in a robots.txt and computes their fixes. Every statement about
// access is derived from the matcher's decisions.
package audit

import (
	"context"
	"slices"

	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// Severity is the level of a finding.
type Severity uint8

// The severities, in ascending order.
const (
	Note Severity = iota
	Warning
	Error
)

// Severities lists all severities in descending order.
var Severities = [...]Severity{Error, Warning, Note}

func (s Severity) String() string { return [...]string{"note", "warning", "error"}[s] }

// Input is a file to audit.
type Input struct {
	File  *robots.File
	UTF16 bool // the stored encoding is UTF-16; File holds the decoded text
	// Site is the host that serves the file, in the form of robots.URL.Host. If it is empty, the
	// host is inferred from the Sitemap lines.
	Site string
	// Pages holds the site's URLs, from a list or a fetch. Some checks require them, and others use
	// them as evidence.
	Pages pagemetrics.Set
}

// Diagnostic is the position and message of one occurrence of a finding.
type Diagnostic struct {
	Line    int // 0 for a diagnostic on the whole file
	Column  int // in bytes, from 1
	Span    robots.Span
	Message string // safe to display: text from the file is truncated and escaped
}

// Witness is a crawler and URL whose decision demonstrates a finding.
type Witness struct {
	Crawler string `json:"crawler"`
	URL     string `json:"url"`
}

// Finding is one row of an audit.
type Finding struct {
	Code     string
	Severity Severity
	Diagnostic
	Repeats      []Diagnostic // further occurrences grouped into this finding
	Witness      *Witness     // for the first occurrence; may be nil
	Fixes        []Fix        // alternatives, the most likely first; each also covers Repeats
	GlossaryTerm string       // the glossary entry with background information
}

// Text returns the message, with a count of any repeats.
func (f Finding) Text() string {
	if len(f.Repeats) == 0 {
		return f.Message
	}
	return f.Message + " (And " + textformat.FormatCount(len(f.Repeats), "more line") + ".)"
}

// Record is the JSON representation of a Finding.
type Record struct {
	Code        string   `json:"code"`
	Severity    string   `json:"severity"`
	Line        int      `json:"line"`
	Message     string   `json:"message"`
	Witness     *Witness `json:"witness,omitzero"`
	Column      int      `json:"column"`
	RepeatLines []int    `json:"more_lines,omitempty"`
	Fixes       []string `json:"fixes,omitempty"`
}

// ToRecord converts f to a Record. Consumers require a valid position, so a finding on the whole
// file gets line 1, column 1.
func (f Finding) ToRecord() Record {
	r := Record{
		Code: f.Code, Severity: f.Severity.String(), Message: f.Text(), Witness: f.Witness,
		Line: max(f.Line, 1), Column: max(f.Column, 1),
	}
	for _, more := range f.Repeats {
		r.RepeatLines = append(r.RepeatLines, more.Line)
	}
	for _, fix := range f.Fixes {
		r.Fixes = append(r.Fixes, fix.Title)
	}
	return r
}

// Run audits in.File and returns its findings in descending severity. Checks that exceed their
// budget, or that ctx cancels, are listed in a finding with the code "check-unfinished".
func Run(ctx context.Context, in Input) []Finding {
	return buildFindings(in.File, runChecks(ctx, in, checks))
}

// CountBySeverity counts findings by severity.
func CountBySeverity(findings []Finding) (counts [len(Severities)]int) {
	for _, f := range findings {
		counts[f.Severity]++
	}
	return counts
}

// FormatSummary returns "2 errors and 1 note", or "no findings".
func FormatSummary(findings []Finding) string {
	counts := CountBySeverity(findings)
	var parts []string
	for _, s := range Severities {
		if counts[s] > 0 {
			parts = append(parts, textformat.FormatCount(counts[s], s.String()))
		}
	}
	if len(parts) == 0 {
		return "no findings"
	}
	return textformat.FormatList(parts, len(parts))
}

// HasOnlyNotes reports whether there is neither an error nor a warning.
func HasOnlyNotes(findings []Finding) bool {
	return !slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity != Note })
}
