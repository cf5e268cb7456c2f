package policy

import (
	"slices"

	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

func formatRuleLines(rules []overlap.AnnotatedRule) []string {
	lines := make([]string, len(rules))
	for i, r := range rules {
		lines[i] = r.String()
	}
	return lines
}

func buildDisallowRules(paths []string) []robots.Rule {
	rules := make([]robots.Rule, len(paths))
	for i, path := range paths {
		rules[i] = robots.Rule{Pattern: path}
	}
	return rules
}

// filterRulesByPattern returns the rules of m whose pattern occurs in others.
func filterRulesByPattern(m *robots.Matcher, others []overlap.AnnotatedRule) overlap.RuleSet {
	patterns, matching := map[string]bool{}, overlap.RuleSet{}
	for _, r := range others {
		patterns[r.Pattern] = true
	}
	for r := range m.EachRule {
		if patterns[r.Pattern] {
			matching.Add(r)
		}
	}
	return matching
}

// listPathRules returns the rules that m would have without a site-wide block, including disabled
// ones.
func listPathRules(f *robots.File, m *robots.Matcher) []robots.Rule {
	rules := m.ListRules()
	if !m.AllowsByDefault() {
		rules = append(marker.ListMarkedRules(f, m.Groups(), marker.DisabledPrefix), rules...)
	}
	return slices.DeleteFunc(rules, func(r robots.Rule) bool { return grouplines.IsSiteWide(r) || isHomeAllow(r) })
}

// isStrictlyWithin reports whether outer matches a strict superset of the URLs that inner matches.
func isStrictlyWithin(inner, outer string) bool {
	return robots.IsSubset(inner, outer) && !robots.IsSubset(outer, inner)
}

// isWithinAny reports whether one of outers matches every URL that inner matches.
func isWithinAny(inner string, outers []string) bool {
	return slices.ContainsFunc(outers, func(outer string) bool { return robots.IsSubset(inner, outer) })
}

// isStrictlyWithinAny reports whether inner is strictly within one of outers.
func isStrictlyWithinAny(inner string, outers []string) bool {
	return slices.ContainsFunc(outers, func(outer string) bool { return isStrictlyWithin(inner, outer) })
}
