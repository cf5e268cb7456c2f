package crawler

import "robotsmith/core/robots"

// AccessStatus is the displayed meaning of a decision for one crawler. Machine-readable output uses
// the decision, allow or disallow.
type AccessStatus uint8

// The statuses. The last three apply only to preference tokens.
const (
	StatusAllowed AccessStatus = iota
	StatusBlocked
	// StatusBlockRequested is a Disallow for a crawler that is not known to be compliant.
	StatusBlockRequested
	// StatusNoPreference has the decision allow, but grants no permission.
	StatusNoPreference
	StatusGranted
	StatusDenied
)

// IsCompliant reports whether the crawler is claimed to obey robots.txt. It is false for a custom
// crawler.
func (c *Crawler) IsCompliant() bool { return c.Compliance == Compliant }

// ClassifyAccess returns the status for the decision allowed, from groups selected by source.
func (c *Crawler) ClassifyAccess(source robots.SelectionSource, allowed bool) AccessStatus {
	switch {
	case c.IsPreferenceUnstated(robots.Selection{Source: source}):
		return StatusNoPreference
	case c.Preference && allowed:
		return StatusGranted
	case c.Preference:
		return StatusDenied
	case allowed:
		return StatusAllowed
	case c.IsCompliant():
		return StatusBlocked
	}
	return StatusBlockRequested
}

// Evaluation is one crawler's decision for one URL, with its reasons.
type Evaluation struct {
	robots.Decision // with the deciding line

	Crawler *Crawler
	URL     robots.URL
	File    *robots.File // nil if the site serves no file and the HTTP status decided
	// Selection holds the selected groups and their source. If File is nil, it has no Matcher.
	Selection robots.Selection
	// OtherDialectDecision is the decision in the dialect that was not used. It equals Decision if
	// the dialects are not compared.
	OtherDialectDecision robots.Decision
}

// Evaluate evaluates one URL. For many URLs, use NewEvaluator.
func (c *Crawler) Evaluate(f *robots.File, u robots.URL) Evaluation {
	return c.NewEvaluator(f).Evaluate(u)
}

// EvaluateWithoutFile returns the evaluation for a site whose HTTP status determines allowed.
func (c *Crawler) EvaluateWithoutFile(u robots.URL, allowed bool) Evaluation {
	d := robots.Decision{Allowed: allowed}
	return Evaluation{Decision: d, Crawler: c, URL: u, Selection: robots.Selection{Source: robots.SourceNone}, OtherDialectDecision: d}
}

// Status returns the displayed status of the decision.
func (e Evaluation) Status() AccessStatus {
	return e.Crawler.ClassifyAccess(e.Selection.Source, e.Allowed)
}

// IsPreferenceUnstated reports whether the crawler is a preference token that the file does not state.
func (e Evaluation) IsPreferenceUnstated() bool { return e.Status() == StatusNoPreference }

// DialectsDiffer reports whether the other dialect gives the opposite decision.
func (e Evaluation) DialectsDiffer() bool { return e.OtherDialectDecision.Allowed != e.Allowed }

// RuleText returns the deciding rule as written, or "" if no rule matched.
func (e Evaluation) RuleText() string {
	if e.Line == 0 {
		return ""
	}
	return e.File.RuleText(e.Line)
}

// DisplayLine returns the deciding line, or else the first line of the first selected group, or
// else 0.
func (e Evaluation) DisplayLine() int {
	if e.Line > 0 || e.Selection.Source == robots.SourceNone {
		return e.Line
	}
	return e.Selection.Groups()[0].FirstLine
}

// Evaluator evaluates URLs for one crawler on one file, without allocating. It is safe for
// concurrent use.
type Evaluator struct {
	crawler             *Crawler
	file                *robots.File
	selection           robots.Selection
	otherDialectMatcher *robots.Matcher // nil if the dialects are not compared
}

// NewEvaluator returns an evaluator that uses the crawler's dialect and compares it with the other.
func (c *Crawler) NewEvaluator(f *robots.File) Evaluator {
	evaluator := c.NewDialectEvaluator(f, c.Dialect)
	if other, canCompare := c.SelectOtherDialect(f); canCompare {
		evaluator.otherDialectMatcher = other.Matcher
	}
	return evaluator
}

// NewDialectEvaluator returns an evaluator that uses only dialect r, so DialectsDiffer is always
// false.
func (c *Crawler) NewDialectEvaluator(f *robots.File, r robots.Dialect) Evaluator {
	return Evaluator{crawler: c, file: f, selection: f.Select(c.AgentWithDialect(r))}
}

// SelectOtherDialect returns the crawler's rules in the dialect that it does not use. canCompare is
// false if f names the crawler and that dialect cannot represent the name, as Google's cannot
// represent MJ12bot: a crawler always recognizes its own name.
func (c *Crawler) SelectOtherDialect(f *robots.File) (other robots.Selection, canCompare bool) {
	dialect := c.Dialect.Other()
	if !c.IsNameable(dialect) && c.Select(f).Source == robots.SourceName {
		return robots.Selection{}, false
	}
	return f.Select(c.AgentWithDialect(dialect)), true
}

// Evaluate evaluates one URL.
func (evaluator Evaluator) Evaluate(u robots.URL) Evaluation {
	return evaluator.ExplainDecision(u, evaluator.selection.Decide(u))
}

// ExplainDecision returns the Evaluation for d, a decision that the same rules already gave for u.
func (evaluator Evaluator) ExplainDecision(u robots.URL, d robots.Decision) Evaluation {
	e := Evaluation{Decision: d, Crawler: evaluator.crawler, URL: u, File: evaluator.file, Selection: evaluator.selection, OtherDialectDecision: d}
	if evaluator.otherDialectMatcher != nil {
		e.OtherDialectDecision = evaluator.otherDialectMatcher.Decide(u)
	}
	return e
}
