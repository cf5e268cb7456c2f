package workspace

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"robotsmith/core/explain"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// Severity orders problems.
type Severity uint8

// The severities, in ascending order.
const (
	SeverityNone    Severity = iota
	SeverityNote             // routine work remains
	SeverityWarning          // the user should review it
	SeverityError            // the live file has a critical finding, or has changed
)

// A Problem is one condition of a site that needs attention. Its texts are sanitized for display.
type Problem struct {
	Severity Severity
	Title    string // a few words
	Detail   string // sentences
}

// Severity returns the highest severity among the row's problems.
func (r Row) Severity() Severity {
	if len(r.Problems) == 0 {
		return SeverityNone
	}
	return r.Problems[0].Severity
}

// HasUnseenChange reports whether access changed to something other than the draft, and the user
// has not marked the change as seen.
func (r Row) HasUnseenChange() bool { return r.LastCheck.Unseen && r.PublishStatus != LiveSame }

func (r Row) findProblems() []Problem {
	var problems []Problem
	addIf := func(condition bool, severity Severity, title, detail string) {
		if condition {
			problems = append(problems, Problem{Severity: severity, Title: title, Detail: sanitize.Escape(detail)})
		}
	}
	state := r.LastCheck
	hasResponse := state.Unreachable == ""
	addIf(r.LiveAccess.BlocksSearch(), SeverityError, "Turns search away", "The live file keeps a main search engine from the site or its home page.")
	addIf(hasResponse && state.Error != "" && isBlockingStatus(state.Status), SeverityError, "Server error", state.Error)
	addIf(r.HasUnseenChange(), SeverityError, "Access changed", strings.Join(state.Changes, " "))
	addIf(r.LiveFailures.Count > 0, SeverityError, "Expectation fails", r.LiveFailures.describe("The live file"))

	addIf(hasResponse && state.Error != "" && !isBlockingStatus(state.Status), SeverityWarning, "File not given out", state.Error)
	addIf(!hasResponse, SeverityWarning, "Unreachable", textformat.Capitalize(state.Unreachable)+". That says nothing about its policy.")
	for _, message := range r.ReadErrors {
		addIf(true, SeverityWarning, "Damaged", textformat.Capitalize(message)+".")
	}
	for _, warning := range r.ListMisspeltTokens() {
		addIf(true, SeverityWarning, "Misspelt exception", warning)
	}
	addIf(r.DraftAccess.BlocksSearch() && !r.LiveAccess.BlocksSearch(), SeverityWarning, "Draft turns search away", "It keeps a main search engine from the site or its home page.")
	addIf(r.DraftFailures.Count > 0 && r.DraftFailures != r.LiveFailures, SeverityWarning, "Draft fails expectation", r.DraftFailures.describe("The draft"))
	addIf(r.ErrorCount > 0, SeverityWarning, "Errors in the draft", r.WorstFinding)
	addIf(!r.HasDraft && r.LiveAccess != AccessSummary{}, SeverityWarning, "No draft", "Its robots.txt is missing or unreadable. The history holds what the site served.")

	addIf(!r.HasDraft && r.LiveAccess == AccessSummary{}, SeverityNote, "No draft yet", "The first check that reaches the site will fetch one.")
	addIf(r.Compliance == NonCompliant, SeverityNote, "Differs from the policy", r.describeNonCompliance())
	addIf(r.PublishStatus == LiveDifferent && !r.IsChangedByCloudflare, SeverityNote, "Draft is not live", "Crawlers do not get what the draft says until you publish it.")
	addIf(r.IsChangedByCloudflare, SeverityNote, "Cloudflare adds rules", "The draft is live, but Cloudflare's lines change what it says. They are set in Cloudflare.")
	addIf(r.ErrorCount == 0 && r.WarningCount > 0, SeverityNote, "Warnings in the draft", r.WorstFinding)
	return problems
}

func (f ExpectationFailures) describe(subject string) string {
	return fmt.Sprintf("%s fails %s: %s.", subject, textformat.FormatCount(f.Count, "expectation"), f.First)
}

func (r Row) describeNonCompliance() string {
	var sentences []string
	if len(r.MissingBlocks) > 0 {
		sentences = append(sentences, "The draft lacks a block on "+explain.FormatCrawlerNamesInline(r.MissingBlocks, 3)+".")
	}
	if len(r.ExtraBlocks) > 0 {
		sentences = append(sentences, "The draft blocks "+explain.FormatCrawlerNamesInline(r.ExtraBlocks, 3)+", which the policy allows.")
	}
	if len(sentences) == 0 {
		return "The draft's paths, signals or other lines are not those of the house policy."
	}
	return strings.Join(sentences, " ")
}

// FormatFindings returns "2 errors", "1 warning" or "None".
func (r Row) FormatFindings() string {
	switch {
	case !r.HasDraft:
		return "No draft"
	case r.ErrorCount > 0:
		return textformat.FormatCount(r.ErrorCount, "error")
	case r.WarningCount > 0:
		return textformat.FormatCount(r.WarningCount, "warning")
	}
	return "None"
}

// FormatCompliance returns the label for r.Compliance.
func (r Row) FormatCompliance() string {
	switch {
	case r.Compliance == NoPolicy:
		return "–"
	case len(r.MissingBlocks) > 0:
		return fmt.Sprintf("Lacks %d", len(r.MissingBlocks))
	}
	return textformat.Capitalize(string(r.Compliance))
}

// FormatPublishStatus returns the label for r.PublishStatus.
func (r Row) FormatPublishStatus() string {
	switch {
	case r.PublishStatus == LiveSame:
		return "Live"
	case r.IsChangedByCloudflare:
		return "Cloudflare"
	case r.PublishStatus == LiveDifferent:
		return "Not live"
	case r.LastCheck.Unreachable != "":
		return "No answer"
	case r.PublishStatus == LiveUnreachable:
		return fmt.Sprintf("Error %d", r.LastCheck.Status)
	}
	return "Not known"
}

// FormatTime formats t in local time for display, or returns "Never" for the zero time.
func FormatTime(t time.Time) string {
	if t.IsZero() {
		return "Never"
	}
	return t.Local().Format("2 Jan 2006, 15:04")
}

// FormatSummary returns a line such as "25 sites · 2 with problems · 20 with the draft live".
func (t Table) FormatSummary() string {
	if len(t.Rows) == 0 {
		return "No sites"
	}
	parts := []string{
		textformat.FormatCount(len(t.Rows), "site"),
		textformat.FormatNumber(t.CountRows(func(r Row) bool { return r.Severity() >= SeverityWarning })) + " with problems",
		textformat.FormatNumber(t.CountRows(func(r Row) bool { return r.PublishStatus == LiveSame })) + " with the draft live",
	}
	if !t.DefaultPolicy.IsZero() {
		parts = append(parts, textformat.FormatNumber(t.CountRows(func(r Row) bool { return r.Compliance == Compliant }))+" following the house policy")
	}
	return strings.Join(parts, " · ")
}

func (p Problem) String() string { return p.Title + ": " + p.Detail }

// LimitToLastCheck returns a copy in which only changes found by the last check are problems. It is
// for callers that cannot mark a change as seen.
func (t Table) LimitToLastCheck() Table {
	t.Rows = slices.Clone(t.Rows)
	for i := range t.Rows {
		row := &t.Rows[i]
		row.LastCheck.Unseen = row.LastCheck.Unseen && row.LastCheck.Changed
		row.Problems = row.findProblems()
	}
	return t
}
