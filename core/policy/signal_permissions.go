package policy

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/robots"
	"robotsmith/core/usagerights"
)

// Deriving usage permissions from access modes, and mapping groups to crawlers.

// defaultAccessMap records, for each crawler that counts toward a purpose, whether it is allowed by
// default.
type defaultAccessMap map[*crawler.Crawler]bool

func readDefaultAccess(f *robots.File) defaultAccessMap {
	access := defaultAccessMap{}
	for _, c := range crawler.ListAll() {
		if c.CountsTowardPurpose() && c.Purpose.Use() != usagerights.NoUse {
			access[c] = c.Select(f).AllowsByDefault()
		}
	}
	return access
}

func (access defaultAccessMap) countBlocked(crawlers []*crawler.Crawler) int {
	blockedCount := 0
	for _, c := range crawlers {
		if !access[c] {
			blockedCount++
		}
	}
	return blockedCount
}

// derivePermission returns the permission for use implied by the access of the given crawlers or,
// if there are none or they differ, of all crawlers. Granting requires all to be allowed. Denying
// requires only a majority of each purpose to be blocked, so that one exception does not withdraw a
// denial.
func (access defaultAccessMap) derivePermission(use usagerights.Use, groupCrawlers []*crawler.Crawler) usagerights.UsagePermission {
	switch blockedCount := access.countBlocked(groupCrawlers); {
	case len(groupCrawlers) > 0 && blockedCount == 0:
		return usagerights.Granted
	case len(groupCrawlers) > 0 && blockedCount == len(groupCrawlers):
		return usagerights.Denied
	}
	allAllowed, majorityBlocked := true, true
	for _, purpose := range crawler.Purposes {
		if purpose.Use() == use {
			crawlers := crawler.ListCounted(purpose)
			blockedCount := access.countBlocked(crawlers)
			allAllowed = allAllowed && blockedCount == 0
			majorityBlocked = majorityBlocked && 2*blockedCount > len(crawlers)
		}
	}
	switch {
	case allAllowed:
		return usagerights.Granted
	case majorityBlocked:
		return usagerights.Denied
	}
	return usagerights.Unstated
}

// listCrawlersByUse returns the crawlers whose purpose maps to use.
func listCrawlersByUse(use usagerights.Use) []*crawler.Crawler {
	return slices.DeleteFunc(crawler.ListAll(), func(c *crawler.Crawler) bool { return !c.CountsTowardPurpose() || c.Purpose.Use() != use })
}

// groupCrawlerIndex maps each group's first line to the counted crawlers that select it.
type groupCrawlerIndex struct {
	crawlersByGroup map[int][]*crawler.Crawler
	wildcardGroups  []robots.Group
}

func newGroupCrawlerIndex(f *robots.File) groupCrawlerIndex {
	a := groupCrawlerIndex{crawlersByGroup: map[int][]*crawler.Crawler{}, wildcardGroups: crawler.Wildcard.Select(f).Groups()}
	for _, c := range crawler.ListAll() {
		if !c.CountsTowardPurpose() {
			continue
		}
		for _, g := range verify.SelectRFCGroups(c, f).Groups() {
			a.crawlersByGroup[g.FirstLine] = append(a.crawlersByGroup[g.FirstLine], c)
		}
	}
	return a
}

// listCrawlers returns the crawlers of use that select g.
func (a groupCrawlerIndex) listCrawlers(g robots.Group, use usagerights.Use) []*crawler.Crawler {
	return slices.DeleteFunc(slices.Clone(a.crawlersByGroup[g.FirstLine]), func(c *crawler.Crawler) bool { return c.Purpose.Use() != use })
}

// listNamedGroupCrawlers is listCrawlers, but returns nil for "*", whose signals apply to every
// crawler.
func (a groupCrawlerIndex) listNamedGroupCrawlers(g robots.Group, use usagerights.Use) []*crawler.Crawler {
	if slices.Contains(a.wildcardGroups, g) {
		return nil
	}
	return a.listCrawlers(g, use)
}
