package verify

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// CrawlerView is one crawler in one dialect.
type CrawlerView struct {
	*crawler.Crawler
	ViewDialect robots.Dialect
}

// SelectGroups returns the groups of f that v selects.
func (v CrawlerView) SelectGroups(f *robots.File) robots.Selection {
	return f.Select(v.AgentWithDialect(v.ViewDialect))
}

// SelectRFCGroups returns the groups that c selects under RFC 9309, which are the groups that the
// writer edits.
func SelectRFCGroups(c *crawler.Crawler, f *robots.File) robots.Selection {
	return f.Select(c.AgentWithDialect(robots.RFC))
}

// SelectWildcardGroups returns the groups for "*" in the given dialect.
func SelectWildcardGroups(f *robots.File, r robots.Dialect) robots.Selection {
	return f.Select(crawler.Wildcard.AgentWithDialect(r))
}

// ListViews returns c in its own dialect, then in the other if that can express its token. A name
// outside the registry is not a Google crawler, and Google's dialect would parse "archive.org_bot"
// as "archive".
func ListViews(c *crawler.Crawler) []CrawlerView {
	if other := c.Dialect.Other(); c.IsNameable(other) && (!c.Custom || c == crawler.Wildcard) {
		return []CrawlerView{{Crawler: c, ViewDialect: c.Dialect}, {Crawler: c, ViewDialect: other}}
	}
	return []CrawlerView{{Crawler: c, ViewDialect: c.Dialect}}
}

// ListOtherCrawlers returns the active crawlers of f, excluding crawlers and their aliases.
func ListOtherCrawlers(crawlers []*crawler.Crawler, f *robots.File) []*crawler.Crawler {
	key := func(c *crawler.Crawler) string {
		token, _ := robots.ParseAgentNames(c.Token, robots.RFC)
		return robots.FoldName(token)
	}
	listedTokens := map[string]bool{}
	for _, c := range crawlers {
		listedTokens[key(c)] = true
	}
	return slices.DeleteFunc(crawler.ListDistinguishable(f), func(c *crawler.Crawler) bool { return listedTokens[key(c)] || !IsActiveCrawler(c, f) })
}

// IsActiveCrawler is false for a retired token that f does not name, which always inherits from
// "*", and for a name that some dialect parses as a known crawler's token, such as "Yandex.com".
func IsActiveCrawler(c *crawler.Crawler, f *robots.File) bool {
	if c.Retired == crawler.Yes {
		return c.Select(f).Source == robots.SourceName
	}
	return !c.Custom || !slices.ContainsFunc(robots.Dialects[:], func(r robots.Dialect) bool {
		token, _ := robots.ParseAgentNames(c.Token, r)
		return !crawler.ResolveToken(token).Custom
	})
}
