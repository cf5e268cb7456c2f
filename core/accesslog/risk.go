package accesslog

import (
	"context"

	"robotsmith/core/crawler"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// DescribeRisk describes the pages that file allows for Googlebot and the trap's rules would
// disallow. It returns "" if pages is unknown.
func (t Trap) DescribeRisk(ctx context.Context, file *robots.File, pages pagemetrics.Set) (string, error) {
	if !pages.IsKnown() {
		return "", nil
	}
	google := crawler.ResolveToken("Googlebot")
	var rules []robots.Rule
	for _, pattern := range t.Patterns {
		rules = append(rules, robots.Rule{Pattern: pattern})
	}
	trap, current := robots.NewMatcher(google.Dialect, rules), google.Select(file).Matcher
	urlCount, weight := 0, 0.0
	for page := range pages.All(ctx) {
		if !trap.Decide(page.URL).Allowed && current.Decide(page.URL).Allowed {
			urlCount++
			weight += page.Weight
		}
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case urlCount == 0:
		return "It blocks no URL of your list.", nil
	case pages.Measure.IsSet():
		return "It risks " + pages.Measure.FormatAmount(weight) + ", on " + textformat.FormatCount(urlCount, "URL") + " of your list.", nil
	}
	return "It also blocks " + textformat.FormatCount(urlCount, "URL") + " of your list.", nil
}
