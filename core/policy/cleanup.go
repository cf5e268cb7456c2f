package policy

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// maxRemovalAttempts limits the groups that removeRedundantGroups tests, because each test verifies
// the whole file. The writer generates far fewer groups.
const maxRemovalAttempts = 60

// removeRedundantGroups removes the groups generated to isolate crawlers from a change, once they
// affect no decision. Optionally it also removes redundant groups generated to allow a crawler.
func (w *writer) removeRedundantGroups(includeAllowGroups bool) {
	attemptCount := 0
	for i := len(w.file.Groups(robots.RFC)) - 1; i >= 0 && attemptCount < maxRemovalAttempts; i-- {
		g := w.file.Groups(robots.RFC)[i]
		heading := marker.FindHeading(w.file, g)
		// A requested block stays explicit, even where "*" blocks too.
		isBlocked := marker.IsBlockGroup(w.file, g) || marker.FindBlockLines(w.file, g) != nil
		isRemovable := heading == marker.IgnoresWildcardHeading || !isBlocked && (heading == marker.PreservedHeading || includeAllowGroups && marker.IsAddedHeading(heading))
		if !isRemovable || !mayBeRedundant(w.file, g) || w.newEditBatch().hasUserComment(marker.FindGroupStart(w.file, g), marker.FindGroupEnd(w.file, g)) {
			continue
		}
		attemptCount++
		batch := w.newEditBatch()
		batch.removeGroup(g)
		candidate := w.withEdits(batch.BuildEdits())
		if w.areFilesEquivalent(w.file, candidate.file) && w.areFilesEquivalent(marker.StripGeneratedBlocks(w.file), marker.StripGeneratedBlocks(candidate.file)) {
			w.revision = candidate
			i = min(i, len(w.file.Groups(robots.RFC)))
		}
	}
}

// mayBeRedundant is a fast precheck: the first crawler of g must get the same decisions for the
// patterns of g without its named group.
func mayBeRedundant(f *robots.File, g robots.Group) bool {
	c := crawler.ResolveToken(f.Value(g.FirstLine, robots.RFC))
	selection, unnamed := c.Select(f), c.Agent()
	if len(selection.Groups()) > 1 || len(c.Fallback) > 0 {
		return true
	}
	unnamed.Token = robots.Wildcard
	other := f.Select(unnamed)
	for r := range selection.EachRule {
		if selection.DecideTypical(r.Pattern).Allowed != other.DecideTypical(r.Pattern).Allowed {
			return false
		}
	}
	return selection.AllowsByDefault() == other.AllowsByDefault()
}

// areFilesEquivalent reports whether every crawler has the same access and settings in before and
// after.
func (w *writer) areFilesEquivalent(before, after *robots.File) bool {
	crawlers := slices.DeleteFunc(crawler.ListDistinguishable(before), func(c *crawler.Crawler) bool { return !verify.IsActiveCrawler(c, before) })
	checker := w.newVerifier()
	if checker.VerifyUnchanged(before, after, crawlers) != nil {
		return false
	}
	return !slices.ContainsFunc(crawlers, func(c *crawler.Crawler) bool {
		if slices.ContainsFunc(verify.ListViews(c), func(v verify.CrawlerView) bool {
			return v.SelectGroups(before).AllowsByDefault() && !v.SelectGroups(after).AllowsByDefault()
		}) {
			return true // in the other dialect, its group overrides a block
		}
		// A crawler left without a group had only generated copies of the signals.
		hadOnlySignals := c.Select(after).Source == robots.SourceNone && getDelay(before, c) == ""
		return c.Select(before).Source == robots.SourceName && !hadOnlySignals && !checker.HasSameSettings(c, before, after)
	})
}
