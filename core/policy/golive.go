package policy

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// CanGoLive reports whether f is a staging file: Policy.GoLive would unblock Googlebot or Bingbot.
func CanGoLive(f *robots.File) bool {
	return slices.ContainsFunc(listWildcardFollowers(platform.SplitCloudflare(f).SiteFile), (*crawler.Crawler).IsGoogleOrBing)
}

// goLive removes the site-wide block of "*" for every crawler that follows it.
func (w *writer) goLive() error {
	followers := listWildcardFollowers(w.file)
	if len(followers) == 0 {
		w.addNote("This file does not block the whole site for all crawlers, so there is no such block to remove.")
		return nil
	}
	p := Policy{Crawlers: map[string]Access{}}
	for _, c := range followers {
		p.Crawlers[c.Token] = Access{Mode: Allow}
	}
	w.isGoingLive = true
	err := w.applyPolicy(p)
	w.isGoingLive = false
	blocked := slices.DeleteFunc(crawler.ListDistinguishable(w.file), func(c *crawler.Crawler) bool { return c.Purpose.IsAI() || !hasSiteWideBlock(c, w.file) })
	if err == nil && len(blocked) > 0 {
		w.addNote("The file still blocks %s by name. That block was kept.", formatCrawlerNames(blocked))
	}
	return err
}

// listWildcardFollowers returns "*" and the crawlers that are blocked only because "*" is.
// It returns nil if "*" has no site-wide block.
func listWildcardFollowers(f *robots.File) []*crawler.Crawler {
	if !hasSiteWideBlock(crawler.Wildcard, f) {
		return nil
	}
	unblocked := marker.StripGeneratedBlocks(f)
	isBlockGenerated := !hasSiteWideBlock(crawler.Wildcard, unblocked)
	wildcardGroups := verify.SelectWildcardGroups(f, robots.RFC).Groups()
	return slices.DeleteFunc(append(crawler.ListAll(), crawler.Wildcard), func(c *crawler.Crawler) bool {
		if c.Preference || !verify.IsActiveCrawler(c, f) || !hasSiteWideBlock(c, f) {
			return true
		}
		selection := verify.SelectRFCGroups(c, f)
		if selection.Source == robots.SourceWildcard {
			return false
		}
		// Staging files name search and ad crawlers because some of those ignore "*". Any
		// other name, such as an AI crawler's, is a block that the owner chose.
		named := crawler.ResolveToken(selection.Name)
		ignoresWildcard := named.Purpose == crawler.Ads || named.IgnoresWildcard == crawler.Yes
		// The staging preset also blocks every named group in place.
		isBlockedInline := (named.Purpose == crawler.Search || named.Purpose == crawler.Social) && verify.SelectRFCGroups(c, unblocked).Name == selection.Name
		if isBlockGenerated && (ignoresWildcard || isBlockedInline || named.IsGoogleOrBing()) && !hasSiteWideBlock(c, unblocked) {
			return false
		}
		return slices.ContainsFunc(selection.Groups(), func(g robots.Group) bool {
			sharesGroup := (ignoresWildcard || named.Purpose == crawler.Search) && slices.Contains(wildcardGroups, g)
			isCopyOfWildcard := marker.FindHeading(f, g) == marker.PreservedHeading && marker.FindBlockLines(f, g) == nil
			return !sharesGroup && !isCopyOfWildcard && slices.ContainsFunc(grouplines.ListRules(f, g), robots.Rule.BlocksSite)
		})
	})
}

// hasSiteWideBlock reports whether f blocks c site-wide in either dialect.
func hasSiteWideBlock(c *crawler.Crawler, f *robots.File) bool {
	return slices.ContainsFunc(verify.ListViews(c), func(v verify.CrawlerView) bool { return !v.SelectGroups(f).AllowsByDefault() })
}
