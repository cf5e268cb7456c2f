// Package grouplines lists and classifies the lines of robots.txt groups.
package grouplines

import "robotsmith/core/robots"

// List returns the numbers of the lines in groups whose kind satisfies the predicate.
func List(f *robots.File, groups []robots.Group, matchesKind func(robots.Kind) bool) []int {
	var lines []int
	for _, g := range groups {
		for n := g.FirstLine; n < g.EndLine; n++ {
			if matchesKind(f.Kind(n, robots.RFC)) {
				lines = append(lines, n)
			}
		}
	}
	return lines
}

// MatchKind returns a predicate that is true only for kind.
func MatchKind(kind robots.Kind) func(robots.Kind) bool {
	return func(k robots.Kind) bool { return k == kind }
}

// ListRules returns the lines of g that either dialect parses as a rule.
func ListRules(f *robots.File, g robots.Group) []robots.Rule {
	var rules []robots.Rule
	for n := g.FirstLine; n < g.EndLine; n++ {
		for _, r := range robots.Dialects {
			if kind := f.Kind(n, r); kind.IsRule() {
				rules = append(rules, robots.Rule{Allow: kind == robots.Allow, Pattern: f.Value(n, robots.RFC), Line: n})
				break
			}
		}
	}
	return rules
}

// IsSiteWide reports whether the pattern of r is empty or matches every URL.
func IsSiteWide(r robots.Rule) bool { return r.Pattern == "" || robots.IsUniversal(r.Pattern) }

// IsRateLimit reports whether k is a group setting that limits the crawl rate.
func IsRateLimit(k robots.Kind) bool {
	return k.IsGroupSetting() && !k.IsUsageSignal() && k != robots.License
}
