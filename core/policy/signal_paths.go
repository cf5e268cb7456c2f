package policy

import (
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/usagerights"
)

// updatePathSignals grants a use for each allowed path where the site-wide signal denies it. This
// applies to paths added since before, paths that already have such a line, and all paths for a
// newly added signal kind.
func (s *editBatch) updatePathSignals(before *robots.File, newKinds map[robots.Kind]bool) {
	if len(s.ListSignals(s.Groups(robots.RFC))) == 0 {
		return
	}
	groupIndex, accesses := newGroupCrawlerIndex(s.File), accessCache{}
	for _, g := range s.Groups(robots.RFC) {
		for _, kind := range robots.SignalKinds {
			signalled := s.deletePathSignals(g, kind)
			siteWide := listSiteWideSignals(s.File, []robots.Group{g}, kind)
			if len(siteWide) == 0 {
				continue
			}
			listPendingPaths := func(c *crawler.Crawler) []string {
				previousPaths := accesses.getAccess(c.Select(before).Matcher).AllowedPaths
				return slices.DeleteFunc(slices.Clone(accesses.getAccess(c.Select(s.File).Matcher).AllowedPaths), func(allowedPath string) bool {
					return !newKinds[kind] && !signalled[allowedPath] && slices.Contains(previousPaths, allowedPath)
				})
			}
			pathsByUse := map[usagerights.Use][]string{}
			for _, use := range kind.ListUses() {
				if siteWide[0].ResolvePermission(use) == usagerights.Denied {
					pathsByUse[use] = intersectAllowedPaths(groupIndex.listCrawlers(g, use), listPendingPaths)
				}
			}
			for _, line := range buildPathSignals(siteWide[0], pathsByUse) {
				s.InsertBefore(siteWide[0].Line+1, line.String()+" "+marker.AllowedPathComment)
			}
		}
	}
}

// deletePathSignals deletes the generated path signals of kind in g, and returns their paths.
func (s *editBatch) deletePathSignals(g robots.Group, kind robots.Kind) map[string]bool {
	paths := map[string]bool{}
	for _, signal := range s.ListSignals([]robots.Group{g}) {
		if signal.Kind == kind && marker.GetTrailingComment(s.File, signal.Line) == marker.AllowedPathComment {
			paths[signal.Path] = true
			s.Delete(signal.Line)
		}
	}
	return paths
}

// intersectAllowedPaths returns the allowed paths common to all crawlers.
func intersectAllowedPaths(crawlers []*crawler.Crawler, listPaths func(*crawler.Crawler) []string) []string {
	if len(crawlers) == 0 {
		return nil
	}
	shared := listPaths(crawlers[0])
	for i := 1; i < len(crawlers) && len(shared) > 0; i++ {
		crawlerPaths := listPaths(crawlers[i])
		shared = slices.DeleteFunc(shared, func(allowedPath string) bool { return !slices.Contains(crawlerPaths, allowedPath) })
	}
	return shared
}

// buildPathSignals returns one signal per allowed path. The signal with the longest path replaces
// the others entirely, so each repeats the values of siteWide for the other uses.
func buildPathSignals(siteWide robots.Signal, pathsByUse map[usagerights.Use][]string) []robots.Signal {
	kind := siteWide.Kind
	var allowedPaths []string
	for _, use := range kind.ListUses() {
		allowedPaths = append(allowedPaths, pathsByUse[use]...)
	}
	var lines []robots.Signal
	for _, allowedPath := range deduplicate(allowedPaths) {
		if !strings.HasPrefix(allowedPath, "/") || strings.ContainsAny(allowedPath, " \t") {
			continue // not valid as a signal path
		}
		var granted, repeated []robots.SignalItem
		for _, use := range kind.ListUses() {
			switch permission := siteWide.ResolvePermission(use); {
			case slices.Contains(pathsByUse[use], allowedPath):
				granted = append(granted, robots.NewSignalItem(kind, use, usagerights.Granted))
			case permission != usagerights.Unstated:
				repeated = append(repeated, robots.NewSignalItem(kind, use, permission))
			}
		}
		lines = append(lines, robots.Signal{Kind: kind, Path: allowedPath, Items: append(granted, repeated...)})
	}
	return lines
}
