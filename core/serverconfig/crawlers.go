package serverconfig

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// ListDefaultCrawlers returns the AI crawlers that identify themselves in the User-Agent header.
func ListDefaultCrawlers() []*crawler.Crawler {
	var crawlers []*crawler.Crawler
	for _, p := range crawler.AIPurposes {
		crawlers = append(crawlers, ListCrawlersByPurpose(p)...)
	}
	return crawlers
}

// ListCrawlersByPurpose returns the crawlers of purpose p that identify themselves in the
// User-Agent header.
func ListCrawlersByPurpose(p crawler.Purpose) []*crawler.Crawler {
	return slices.DeleteFunc(crawler.ListByPurpose(p), func(c *crawler.Crawler) bool { return c.ListHeaderNames() == nil })
}

// A Candidate is a crawler to which server rules could deny some URL.
type Candidate struct {
	Crawler     *crawler.Crawler
	AccessScope robots.AccessScope
}

// ListCandidates returns every crawler, from the registry or named in f, that a server rule can
// match and for which f disallows some URL.
func ListCandidates(f *robots.File) []Candidate {
	var candidates []Candidate
	for _, c := range crawler.ListDistinguishable(f) {
		if validateCrawler(c, f) != nil {
			continue
		}
		if scope := c.Select(f).AccessScope(); scope != robots.ScopeAll {
			candidates = append(candidates, Candidate{Crawler: c, AccessScope: scope})
		}
	}
	return candidates
}

// FilterSearchEngines returns the search engines among crawlers. Denying them requires
// Options.SearchConfirmed.
func FilterSearchEngines(crawlers []*crawler.Crawler) []*crawler.Crawler {
	return slices.DeleteFunc(slices.Clone(crawlers), func(c *crawler.Crawler) bool { return c.Purpose != crawler.Search })
}

// An UnconfirmedSearchError lists the search engines that the rules would deny while
// Options.SearchConfirmed is false.
type UnconfirmedSearchError struct{ Engines []*crawler.Crawler }

func (e *UnconfirmedSearchError) Error() string {
	return fmt.Sprintf("this would refuse %s, so your pages can drop out of search. "+
		"The server keeps refusing, even after robots.txt changes, until you replace the rules",
		textformat.FormatList(crawler.ListTokens(e.Engines), 3))
}

var (
	headerNamePattern  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._-]{1,63}$`)
	crawlerNamePattern = regexp.MustCompile(`(?i)bot|crawl|spider`)
)

// browserTokens are the lower-case words that occur in the User-Agent headers of browsers and apps.
var browserTokens = strings.Fields(`mozilla compatible like with gecko khtml applewebkit webkit trident presto msie
	chrome chromium crios safari firefox fxios edge edg edga edgios opera opr opt opx vivaldi brave duckduckgo ddg
	samsungbrowser yabrowser ucbrowser huaweibrowser miuibrowser qqbrowser mqqbrowser silk whale electron gsa
	version mobile tablet build wv windows nt win64 wow64 x64 x86_64 aarch64 x11 linux ubuntu fedora cros android
	macintosh intel mac os cpu iphone ipad ipod cfnetwork darwin dalvik pixel nexus samsung cubot
	fban fbav fb_iab instagram pinterest snapchat line micromessenger`)

// validateCrawler returns an error if no server rule can match c without also matching other
// clients.
func validateCrawler(c *crawler.Crawler, f *robots.File) error {
	switch {
	case c == crawler.Wildcard || c.Token == robots.Wildcard:
		return errors.New("* stands for every visitor, and people are never refused: name a crawler or a purpose")
	case c.ListHeaderNames() == nil:
		return fmt.Errorf("%s is only a switch in robots.txt: no request carries that name, so a server cannot refuse it", c.Token)
	case !c.Custom:
		return nil
	case !headerNamePattern.MatchString(c.Token):
		return fmt.Errorf("%.70q cannot be matched as one name: use up to 64 letters, digits, dots, hyphens and underscores", c.Token)
	case slices.Contains(browserTokens, strings.ToLower(c.Token)):
		return fmt.Errorf("people's browsers send the name %s, and people are never refused", c.Token)
	case crawler.MatchUserAgent(c.Token) != nil:
		return fmt.Errorf("%s is another name of %s: use that one", c.Token, crawler.MatchUserAgent(c.Token).Token)
	case !crawlerNamePattern.MatchString(c.Token) && c.Select(f).Source != robots.SourceName:
		return fmt.Errorf("%s is not known as a crawler, and might be a browser: if it is a crawler, give it a group in the file first", c.Token)
	}
	return nil
}
