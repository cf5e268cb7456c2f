package policy

import (
	"slices"

	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// Queries on the lines of a group.

var (
	allowAll = robots.Rule{Allow: true, Pattern: "/"}
	blockAll = robots.Rule{Pattern: "/"}
)

func formatUserAgentLine(token string) string {
	return robots.FormatLine(robots.UserAgent.Key(), token)
}

func isHomeAllow(r robots.Rule) bool { return r.Allow && r.Pattern == homePattern }

// findRunEnds returns the last line of each run of User-agent lines and settings in a group without
// rules; the user intended each run as a group. A group with usage signals counts as one run,
// because splitting it would remove a denial from some crawlers.
func findRunEnds(f *robots.File, g robots.Group) []int {
	if len(grouplines.List(f, []robots.Group{g}, robots.Kind.IsUsageSignal)) > 0 {
		return []int{marker.FindGroupEnd(f, g)}
	}
	var ends []int
	lastSetting := 0
	for n := g.FirstLine; n <= g.LastUserAgentLine; n++ {
		switch kind := f.Kind(n, robots.RFC); {
		case kind.IsGroupSetting() || kind == robots.Sitemap:
			lastSetting = n
		case kind == robots.UserAgent && lastSetting > 0:
			ends = append(ends, lastSetting)
			lastSetting = 0
		}
	}
	return append(ends, marker.FindGroupEnd(f, g))
}

// excludeRateLimits returns settings without the crawl rate directives.
func excludeRateLimits(settings []string) []string {
	return slices.DeleteFunc(slices.Clone(settings), func(line string) bool {
		return grouplines.IsRateLimit(robots.ParseLine(line).Kind)
	})
}

// groupSpec describes a group to be written.
type groupSpec struct {
	heading string
	tokens  []string
	body    []string
}

func (g groupSpec) formatLines() []string {
	lines := []string{g.heading}
	for _, token := range g.tokens {
		lines = append(lines, formatUserAgentLine(token))
	}
	return append(lines, g.body...)
}

// Difference returns the elements of values that are not in all.
func Difference(values, all []string) []string {
	present := make(map[string]bool, len(all))
	for _, value := range all {
		present[value] = true
	}
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return present[value] })
}

func isSubset(values, all []string) bool { return len(Difference(values, all)) == 0 }

// deduplicate removes duplicates from values in place, preserving order.
func deduplicate(values []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(v string) bool {
		isDuplicate := seen[v]
		seen[v] = true
		return isDuplicate
	})
}

func filterNonEmpty(values ...string) []string {
	return deduplicate(slices.DeleteFunc(values, func(v string) bool { return v == "" }))
}
