package serverconfig

import (
	"slices"

	"robotsmith/core/accesslog"
	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// A SimulationResult counts one crawler's logged requests and those that the rules would have
// denied.
type SimulationResult struct {
	Crawler          *crawler.Crawler
	Requests, Denied int
}

// SimulateRules computes, for each crawler in report, how many requests the rules for f would have
// denied, in descending order of that count. The report must have been computed for f, unless f has
// a site-wide block for the crawler.
func SimulateRules(report *accesslog.Report, f *robots.File) []SimulationResult {
	var results []SimulationResult
	for _, stats := range report.Crawlers {
		r := SimulationResult{Crawler: stats.Crawler, Requests: stats.Requests}
		switch stats.Crawler.Select(f).AccessScope() {
		case robots.ScopeNone:
			r.Denied = stats.Requests - stats.RobotsTxt
		case robots.ScopePartial, robots.ScopeHomeOnly:
			r.Denied = stats.Disallowed
		}
		results = append(results, r)
	}
	slices.SortStableFunc(results, func(a, b SimulationResult) int { return b.Denied - a.Denied })
	return results
}
