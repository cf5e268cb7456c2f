package explain

import (
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// explainUserAgent explains the User-agent line n under dialect r.
func (x *explainer) explainUserAgent(n int, r robots.Dialect) lineDescription {
	value := x.file.Value(n, r)
	token, fullName := robots.ParseAgentNames(value, r)
	c, known := crawler.Lookup(token)
	term := robots.UserAgent.Key()
	var m lineDescription
	switch {
	case token == robots.Wildcard:
		m = newActionDescription("stands for crawlers that have no group of their own.", "What does * mean?")
	case token == "" && fullName == "":
		return newActionDescription("names no crawler.", term)
	case known:
		m = describeCrawler(c)
	case fullName == "":
		m = newActionDescription("names "+Quote(token)+", which is not in the directory.", term)
	case token == "":
		m = newActionDescription("names only a crawler that calls itself exactly "+Quote(fullName)+". None in the directory does.", term)
	default:
		m = newActionDescription("names a crawler that calls itself "+Quote(fullName)+" or just "+Quote(token)+". None in the directory does.", term)
	}
	if rest := strings.TrimSpace(value[len(token):]); rest != "" && (known || token == robots.Wildcard) {
		m.add("The rest of the line, " + Quote(rest) + ", adds no other crawler.")
	}
	google, _ := robots.ParseAgentNames(value, robots.Google)
	if c, known := crawler.Lookup(google); known && c.Dialect == robots.Google && google != token {
		m.add("Google reads the name as " + c.Token + ".")
	}
	fallbackCrawlers := x.findCrawlersForLine(n, func(f crawlerRules) bool {
		dialect := f.Agent().Dialect
		name, _ := robots.ParseAgentNames(value, dialect)
		return f.Source == robots.SourceFallback && x.file.Kind(n, dialect) == robots.UserAgent && strings.EqualFold(f.Name, name)
	})
	if len(fallbackCrawlers) > 0 {
		m.add("Also followed by " + FormatCrawlerNames(fallbackCrawlers, 3) + ", which no group names.")
	}
	return m
}

// describeCrawler describes a registered crawler: its operator, purpose, products and caveats.
func describeCrawler(c *crawler.Crawler) lineDescription {
	if c.Preference {
		return newStateDescription("not a crawler: the group states a preference about AI training, to the vendors that read it.", "Usage signals")
	}
	m := newActionDescription("names "+c.Token+" ("+c.Operator+", "+inlinePurposeLabels[c.Purpose]+").", robots.UserAgent.Key())
	var products []crawler.Product
	for _, p := range listProducts() {
		if p.Crawler == c {
			products = append(products, p)
		}
	}
	// "OpenAI training" would only repeat the operator and the purpose.
	if len(products) > 1 || len(products) == 1 && !strings.HasPrefix(products[0].Name, c.Operator) {
		m.add("It decides " + formatProductNames(products) + ".")
	}
	switch {
	case c.Retired == crawler.Yes && c.ReplacedBy != "":
		m.add("The name is retired; " + c.ReplacedBy + " replaces it.")
	case c.Retired == crawler.Yes:
		m.add("The name is retired.")
	case c.ControlOnly == crawler.Yes:
		m.add("The name is only a switch, and fetches nothing itself.")
		m.term = "Switch name"
	case c.MayIgnoreRules():
		m.add("It may not obey.")
	case !c.IsCompliant():
		m.add("It is not known to obey.")
	}
	return m
}

var inlinePurposeLabels = map[crawler.Purpose]string{
	crawler.AISearch:   "AI search",
	crawler.AITraining: "AI training",
	crawler.UserFetch:  "user-triggered fetch",
	crawler.Search:     "search",
	crawler.Ads:        "ads",
	crawler.SEO:        "SEO tools",
	crawler.Social:     "link previews",
	crawler.Archive:    "archives",
	crawler.Other:      "other",
}

// formatMemberNames formats the crawlers of a group, for use as its name.
func formatMemberNames(names []*crawler.Crawler) string {
	if len(names) == 0 {
		return "no crawler"
	}
	return FormatCrawlerNamesInline(names, 2)
}
