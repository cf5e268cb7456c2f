package explain

import (
	"fmt"
	"strconv"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

var statusLabels = map[crawler.AccessStatus]string{
	crawler.StatusAllowed:        "Allowed",
	crawler.StatusBlocked:        "Blocked",
	crawler.StatusBlockRequested: "Asked to stay out",
	crawler.StatusNoPreference:   "No preference",
	crawler.StatusGranted:        "Training granted",
	crawler.StatusDenied:         "Training refused",
}

// FormatStatus returns the label of a for a table cell or a heading.
func FormatStatus(a crawler.AccessStatus) string { return statusLabels[a] }

// FormatStatusNote returns the qualification of a plain "allow" or "disallow", or "". It is the
// note field of a result in CSV and JSON, so its values are stable.
func FormatStatusNote(c *crawler.Crawler, a crawler.AccessStatus) string {
	switch {
	case a == crawler.StatusNoPreference:
		return "no preference"
	case a == crawler.StatusGranted:
		return "grants AI training"
	case a == crawler.StatusDenied:
		return "refuses AI training"
	case a == crawler.StatusBlockRequested && c.MayIgnoreRules():
		return "may ignore robots.txt"
	case a == crawler.StatusBlockRequested:
		return "not known to obey robots.txt"
	}
	return ""
}

// FormatMatchedRule quotes the deciding rule of v, as in "line 2 Disallow: /admin/", or states why
// there is none.
func FormatMatchedRule(v crawler.Evaluation) string {
	switch {
	case v.Line > 0:
		return quoteRuleLine(v.File, v.Line)
	case v.File == nil:
		return "By the server's status"
	case v.IsPreferenceUnstated():
		return "No group names it"
	case v.Selection.Source == robots.SourceNone:
		return "No group applies"
	}
	return "No rule matches"
}

func quoteRuleLine(f *robots.File, line int) string {
	return "line " + strconv.Itoa(line) + "  " + sanitize.FormatExcerpt(f.RuleText(line), 200)
}

// FormatFlags returns the text for a table's note column. warns is true if the crawler may
// not follow the decision.
func FormatFlags(v crawler.Evaluation) (text string, warns bool) {
	var labels []string
	if v.DialectsDiffer() {
		labels = append(labels, "Parsers differ")
	}
	switch c := v.Crawler; {
	case c.MayIgnoreRules():
		labels = append(labels, "May ignore it")
	case c.Preference:
		labels = append(labels, "Usage signal")
	case c.ControlOnly == crawler.Yes:
		labels = append(labels, "Only a switch")
	case c.Retired == crawler.Yes:
		labels = append(labels, "Retired")
	case v.Status() == crawler.StatusBlockRequested:
		labels = append(labels, "Not known to obey")
	}
	return strings.Join(labels, " · "), v.DialectsDiffer() || v.Crawler.MayIgnoreRules() && !v.Allowed
}

// FormatDecisionCounts counts by status the evaluations of several crawlers for one URL.
func FormatDecisionCounts(evaluations []crawler.Evaluation) string {
	counts := map[crawler.AccessStatus]int{}
	for _, v := range evaluations {
		counts[v.Status()]++
	}
	text := fmt.Sprintf("Blocked for %d of the %d shown.", counts[crawler.StatusBlocked], len(evaluations))
	if requestedCount := counts[crawler.StatusBlockRequested]; requestedCount > 0 {
		text += fmt.Sprintf(" Asked to stay out, but not known to obey: %d.", requestedCount)
	}
	if counts[crawler.StatusDenied] > 0 {
		text += " The usage signal refuses AI training."
	}
	return text
}

// Reason is one paragraph of the explanation of an evaluation.
type Reason struct {
	Kind ReasonKind
	Text string
	Line int // of the rule that Text quotes, or 0
}

// ReasonKind determines how a Reason is displayed.
type ReasonKind uint8

// The kinds of reason.
const (
	ReasonHeadline ReasonKind = iota
	ReasonSentence
	ReasonWinningRule
	ReasonLosingRule
	ReasonWarning
	ReasonInfo // additional information that does not affect the decision
)

// ListReasons explains v in full: the selected group, the deciding rule, the overridden rules and
// caveats about the crawler.
func ListReasons(v crawler.Evaluation) []Reason {
	reasons := []Reason{{Kind: ReasonHeadline, Text: formatEvaluationHeadline(v)}, {Kind: ReasonSentence, Text: describeSelectedGroup(v)}}
	reasons = append(reasons, listRuleReasons(v)...)
	if v.DialectsDiffer() {
		reasons = append(reasons, Reason{Kind: ReasonWarning, Text: describeOtherDialect(v)})
	}
	if caveat := formatEvaluationCaveat(v); caveat != "" {
		reasons = append(reasons, Reason{Kind: ReasonInfo, Text: caveat})
	}
	return reasons
}

func formatEvaluationHeadline(v crawler.Evaluation) string {
	name, path := sanitize.FormatExcerpt(v.Crawler.Token, 60), sanitize.FormatExcerpt(v.URL.Path, 80)
	if v.Crawler.Token == robots.Wildcard {
		name = "any other crawler"
	}
	switch status := v.Status(); status {
	case crawler.StatusNoPreference:
		return "No preference is stated"
	case crawler.StatusBlockRequested:
		return "The file asks " + name + " to stay out: " + path
	default:
		return FormatStatus(status) + " for " + name + ": " + path
	}
}

func describeSelectedGroup(v crawler.Evaluation) string {
	switch source := v.Selection.Source; {
	case v.File == nil:
		return "The site serves no file, so its server's status decides."
	case v.IsPreferenceUnstated():
		return "This name is no crawler. A group for it says whether pages may be used for AI training. The file has none, and * never applies to it."
	case source == robots.SourceNone && v.Crawler.IgnoresWildcard == crawler.Yes:
		return "No group names it, and it does not follow *."
	case source == robots.SourceNone:
		return "No group names it and there is none for *, so no rule applies."
	case source == robots.SourceWildcard:
		return "No group names it, so it follows *: " + formatGroupLines(v) + "."
	case source == robots.SourceFallback:
		return "No group names it, so it follows " + sanitize.FormatExcerpt(v.Selection.Name, 60) + ": " + formatGroupLines(v) + "."
	}
	return "It is named in " + formatGroupLines(v) + ", so it follows no other group."
}

func formatGroupLines(v crawler.Evaluation) string {
	var lines []string
	for _, g := range v.Selection.Groups() {
		lines = append(lines, strconv.Itoa(g.FirstLine))
	}
	if len(lines) == 1 {
		return "the group on line " + lines[0]
	}
	return "the groups on lines " + textformat.FormatList(lines, 4) + " together"
}

func listRuleReasons(v crawler.Evaluation) []Reason {
	const maxOverriddenRules = 5
	sentence := func(text string) Reason { return Reason{Kind: ReasonSentence, Text: text} }
	rule := func(kind ReasonKind, line int) Reason {
		return Reason{Kind: kind, Text: quoteRuleLine(v.File, line), Line: line}
	}
	switch {
	case v.Selection.Source == robots.SourceNone:
		return nil
	case v.Line == 0 && v.Selection.Dialect() == robots.RFC && v.URL.Path == "/robots.txt":
		return []Reason{sentence("The robots.txt itself may always be fetched.")}
	case v.Line == 0:
		return []Reason{sentence("No rule there matches, and what is not blocked is allowed.")}
	}
	overridden := v.Selection.ListMatches(v.URL)[1:]
	if len(overridden) == 0 {
		return []Reason{sentence("One rule there matches:"), rule(ReasonWinningRule, v.Line)}
	}
	reasons := []Reason{
		sentence("The longest matching rule wins, and Allow wins a tie:"),
		rule(ReasonWinningRule, v.Line),
		sentence("Also matched, and lost:"),
	}
	for _, match := range overridden[:min(len(overridden), maxOverriddenRules)] {
		reasons = append(reasons, rule(ReasonLosingRule, match.Line))
	}
	if more := len(overridden) - maxOverriddenRules; more > 0 {
		reasons = append(reasons, Reason{Kind: ReasonInfo, Text: "and " + textformat.FormatCount(more, "other rule")})
	}
	return reasons
}

func describeOtherDialect(v crawler.Evaluation) string {
	subject := "a crawler that reads the file as Google does"
	if v.Selection.Dialect() == robots.Google {
		subject = "a crawler that keeps strictly to the standard, RFC 9309,"
	}
	action := "block"
	if v.OtherDialectDecision.Allowed {
		action = "allow"
	}
	cause := "no rule matches"
	if v.OtherDialectDecision.Line > 0 {
		cause = "line " + strconv.Itoa(v.OtherDialectDecision.Line)
	}
	return fmt.Sprintf("Parsers differ here: %s would %s it (%s).", subject, action, cause)
}

func formatEvaluationCaveat(v crawler.Evaluation) string {
	switch c, status := v.Crawler, v.Status(); {
	case status == crawler.StatusNoPreference:
		return ""
	case status == crawler.StatusGranted:
		return "This name is no crawler: allowing a path here grants its use for AI training."
	case status == crawler.StatusDenied:
		return "This name is no crawler: blocking a path here refuses its use for AI training."
	case c.MayIgnoreRules():
		return "It is said not always to obey robots.txt, so it may fetch a disallowed page all the same."
	case c.ControlOnly == crawler.Yes:
		return "This name is only a switch: it fetches nothing itself, but governs how fetched pages are used."
	case c.Retired == crawler.Yes && c.ReplacedBy != "":
		return "This name is retired; " + c.ReplacedBy + " replaces it."
	case status == crawler.StatusBlockRequested:
		return "It is not known whether it obeys robots.txt, so it may fetch a disallowed page all the same."
	}
	return ""
}
