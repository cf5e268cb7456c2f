package overlap

import (
	"strings"

	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// AnnotatedRule is a rule with its trailing marker comment, if any.
type AnnotatedRule struct {
	robots.Rule
	Comment string
}

func (r AnnotatedRule) String() string { return strings.TrimSpace(r.Rule.String() + " " + r.Comment) }

// AnnotateRule returns r with its trailing comment in f, if that is a marker comment.
func AnnotateRule(f *robots.File, r robots.Rule) AnnotatedRule {
	comment := marker.GetTrailingComment(f, r.Line)
	if _, isOverlap := marker.ParseOverlapComment(comment); isOverlap || comment == marker.AllowedPathComment {
		return AnnotatedRule{Rule: r, Comment: comment}
	}
	return AnnotatedRule{Rule: r}
}

// AnnotateRules applies AnnotateRule to each of rules.
func AnnotateRules(f *robots.File, rules []robots.Rule) []AnnotatedRule {
	all := make([]AnnotatedRule, len(rules))
	for i, r := range rules {
		all[i] = AnnotateRule(f, r)
	}
	return all
}

// RuleList is a matcher together with its source rules.
type RuleList struct {
	*robots.Matcher
	SourceFile  *robots.File    // the file that contains the rules, or nil
	SourceRules []AnnotatedRule // the rules if file is nil; index 0 is line 1
}

// NewFileRuleList returns the list for matcher m, whose rules are lines of f.
func NewFileRuleList(f *robots.File, m *robots.Matcher) RuleList {
	return RuleList{Matcher: m, SourceFile: f}
}

// NewRuleList returns a list of rules that belong to no file.
func NewRuleList(r robots.Dialect, rules []AnnotatedRule) RuleList {
	numbered := make([]robots.Rule, len(rules))
	for i, rule := range rules {
		numbered[i] = robots.Rule{Allow: rule.Allow, Pattern: rule.Pattern}
	}
	return RuleList{Matcher: robots.NewMatcher(r, numbered), SourceRules: rules}
}

// FindDecidingRule returns the rule that produced d. Its pattern is "" if no rule matched.
func (l RuleList) FindDecidingRule(d robots.Decision) AnnotatedRule {
	switch {
	case d.Line == 0:
		return AnnotatedRule{Allow: true}
	case l.SourceFile == nil:
		return l.SourceRules[d.Line-1]
	}
	return AnnotateRule(l.SourceFile, robots.Rule{Allow: d.Allowed, Pattern: l.SourceFile.Value(d.Line, l.Dialect()), Line: d.Line})
}

// RuleSet is a set of rules that ignores line numbers.
type RuleSet map[robots.Rule]bool

// NewRuleSet returns the set of rules.
func NewRuleSet(rules []robots.Rule) RuleSet {
	set := make(RuleSet, len(rules))
	for _, r := range rules {
		set.Add(r)
	}
	return set
}

// Has reports whether s contains r.
func (s RuleSet) Has(r robots.Rule) bool { return s[robots.Rule{Allow: r.Allow, Pattern: r.Pattern}] }

// Add inserts r and reports whether it was absent.
func (s RuleSet) Add(r robots.Rule) bool {
	wasPresent := s.Has(r)
	s[robots.Rule{Allow: r.Allow, Pattern: r.Pattern}] = true
	return !wasPresent
}

// HasRule reports whether m has a rule with the type and pattern of r.
func HasRule(m *robots.Matcher, r robots.Rule) bool {
	for candidate := range m.EachRule {
		if candidate.Allow == r.Allow && candidate.Pattern == r.Pattern {
			return true
		}
	}
	return false
}
