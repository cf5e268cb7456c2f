package audit

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// A sideEffect is a consequence of disallowing path, other than pages missing from Google and Bing.
type sideEffect struct {
	consequence       string
	affects           func(crawlerRules) bool // selects the crawlers that must be able to fetch path
	path, description string
}

var sideEffects = []sideEffect{
	{
		consequence: "The site may drop out of other search engines",
		affects:     isOtherSearchEngine,
		path:        "/", description: "the site",
	},
	{
		consequence: "Search results lose the site's icon",
		affects:     func(v crawlerRules) bool { return v.Token == "Googlebot-Image" || v.IsGoogleOrBing() },
		path:        "/favicon.ico", description: "/favicon.ico",
	},
	{
		consequence: "Links that people share may lose their title and picture",
		affects:     func(v crawlerRules) bool { return v.Purpose == crawler.Social && v.Compliance != crawler.NonCompliant },
		path:        "/", description: "the site",
	},
	{
		consequence: "Ads that lead to the site, or are shown on it, may suffer",
		affects:     func(v crawlerRules) bool { return v.Purpose == crawler.Ads },
		path:        "/", description: "the site",
	},
	{
		consequence: "Ad buyers cannot check who may sell the site's ad space",
		affects: func(v crawlerRules) bool {
			return v.Crawler == crawler.Wildcard && v.rules.AllowsByDefault() || v.IsGoogleOrBing()
		},
		path: "/ads.txt", description: "/ads.txt",
	},
}

func checkSideEffect(p *pass) []occurrence {
	// If the home page is disallowed for both Google and Bing, the other blocks are assumed to be
	// intended.
	if !slices.ContainsFunc(p.crawlers.all, func(v crawlerRules) bool { return v.IsGoogleOrBing() && v.rules.Decide(robots.HomeURL).Allowed }) {
		return nil
	}
	var occurrences []occurrence
	for _, effect := range sideEffects {
		u := parsePath(effect.path)
		var blocked []crawlerRules
		var lines []int
		for v := range p.filterCrawlers(func(v crawlerRules) bool { return v.Retired != crawler.Yes && effect.affects(v) }) {
			d := v.rules.Decide(u)
			if d.Allowed || p.isCloudflareLine(d.Line) || v.IsGoogleOrBing() && v.rules.AccessScope() == robots.ScopeNone {
				continue
			}
			blocked = append(blocked, v)
			if !slices.Contains(lines, d.Line) {
				lines = append(lines, d.Line)
			}
		}
		if blocked == nil {
			continue
		}
		cause := p.quoteLine(lines[0]) + " blocks"
		if len(lines) > 1 {
			cause = textformat.FormatCount(len(lines), "rule") + ", starting with this one, block"
		}
		occurrences = append(occurrences, occurrence{
			Diagnostic: newLineDiagnostic(p.file.Line(lines[0]), "%s, because %s %s from %s.", effect.consequence, cause, formatNames(blocked), effect.description),
			kind:       effect.consequence,
			witness:    newWitness(blocked[0], u),
		})
	}
	return occurrences
}
