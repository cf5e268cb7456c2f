package explain

import (
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// DecisionDescription is one file's decision for a URL, with the text of the deciding rule.
type DecisionDescription struct {
	robots.Decision
	Rule string // "" when no rule matched
	// Unstated is true for a preference token that has no group, for which nothing is denied or
	// granted.
	Unstated bool
	// Preference is true if the decision applies only to a preference token, and
	// IsComplianceUnknown if it applies only to crawlers not known to be compliant.
	Preference, IsComplianceUnknown bool
}

// Label returns the access status in lower case, such as "blocked".
func (s DecisionDescription) Label() string {
	switch {
	case s.Unstated:
		return "no preference"
	case s.Preference && s.Allowed:
		return "training granted"
	case s.Preference:
		return "training refused"
	case s.Allowed:
		return "allowed"
	case s.IsComplianceUnknown:
		return "asked to stay out"
	}
	return "blocked"
}

// Reason returns the deciding line, or states that there is none.
func (s DecisionDescription) Reason() string {
	switch {
	case s.Unstated:
		return "no group names it"
	case s.Line == 0:
		return "no rule matches"
	}
	return FormatLineNumber(s.Line) + ", " + s.Rule
}

func (s DecisionDescription) String() string { return s.Label() + " (" + s.Reason() + ")" }

// NewDecisionDescriber returns a function that adds the rule text from f to a decision. It caches each
// excerpt, because one line may be very long and decide many URLs.
func NewDecisionDescriber(f *robots.File) func(robots.Decision) DecisionDescription {
	quoted := map[int]string{}
	return func(d robots.Decision) DecisionDescription {
		rule, ok := quoted[d.Line]
		if !ok {
			rule = sanitize.FormatExcerpt(f.RuleText(d.Line), MaxLineLength)
			quoted[d.Line] = rule
		}
		return DecisionDescription{Decision: d, Rule: rule}
	}
}
