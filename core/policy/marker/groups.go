package marker

import (
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/robots"
)

// ListMarkedRules returns the rules in groups that are commented out with the given marker.
func ListMarkedRules(f *robots.File, groups []robots.Group, prefix string) []robots.Rule {
	var rules []robots.Rule
	for _, n := range grouplines.List(f, groups, grouplines.MatchKind(robots.Comment)) {
		if l, marked := ParseMarkedLine(f, n, prefix); marked && l.GoogleKind.IsRule() {
			rules = append(rules, robots.Rule{Allow: l.GoogleKind == robots.Allow, Pattern: l.Value, Line: n})
		}
	}
	return rules
}

// FindGroupStart returns the first User-agent line of g, including disabled lines.
func FindGroupStart(f *robots.File, g robots.Group) int {
	start := g.FirstLine
	for n := g.FirstLine - 1; n > 0 && !f.Kind(n, robots.RFC).IsRule(); n-- {
		if l, disabled := ParseMarkedLine(f, n, DisabledPrefix); disabled && l.GoogleKind == robots.UserAgent {
			start = n
		}
	}
	return start
}

// FindGroupEnd returns the last User-agent, rule or setting line of g, including disabled lines.
// Later lines belong to the next group or to the file.
func FindGroupEnd(f *robots.File, g robots.Group) int {
	for n := g.EndLine - 1; n > g.LastUserAgentLine; n-- {
		kind, google := f.Kind(n, robots.RFC), f.Kind(n, robots.Google)
		l, disabled := ParseMarkedLine(f, n, DisabledPrefix)
		if kind.IsRule() || google.IsRule() || kind.IsGroupSetting() || disabled && (l.GoogleKind.IsRule() || g.FirstRuleLine == 0) {
			return n
		}
	}
	return g.LastUserAgentLine
}
