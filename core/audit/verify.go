package audit

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

// The verifications that a fix must pass before FixAll applies it.

// preservesDecisions reports whether before and after are equivalent, both with and without their
// generated blocks.
func preservesDecisions(ctx context.Context, before, after *robots.File) bool {
	if crawler.Compare(ctx, before, after).Equivalence() != robots.Same {
		return false
	}
	unblocked := marker.StripGeneratedBlocks(before)
	return unblocked == before || crawler.Compare(ctx, unblocked, marker.StripGeneratedBlocks(after)).Equivalence() == robots.Same
}

// newlyBlocksSearchEngine reports whether before blocks neither Google nor Bing and after blocks
// one of them. If one already parses a mistyped line as a block, the fix only makes the other
// agree.
func newlyBlocksSearchEngine(before, after *robots.File) bool {
	isBlockedIn := func(f *robots.File) bool {
		return slices.ContainsFunc(listRankedCrawlers(), func(c *crawler.Crawler) bool {
			if !c.IsGoogleOrBing() {
				return false
			}
			rules := c.Select(f)
			return !rules.AllowsByDefault() || !rules.Decide(robots.HomeURL).Allowed
		})
	}
	return isBlockedIn(after) && !isBlockedIn(before)
}

// weakensSiteWideBlock reports whether after cancels a site-wide block, or allows any URL under a
// generated one. A generated block is the user's most recent request, whereas a mistyped Allow
// beside a user-written block is an intended exception.
func weakensSiteWideBlock(ctx context.Context, before, after *robots.File) bool {
	isCancelled := func(c *crawler.Crawler) bool {
		current := c.Select(after).Matcher
		return !c.Select(before).AllowsByDefault() && !isNameRemoved(c, after) && current.AllowsByDefault() && findSiteWideBlockLine(current) != 0
	}
	return slices.ContainsFunc(crawler.ListDistinguishable(before, after), isCancelled) || len(policy.FindWeakenedBlocks(ctx, before, after)) > 0
}

// preserveGeneratedBlocks extends edits so that every generated block of f stays in effect, for
// example when a fix splits a blocked group or corrects a name in an allowing group.
func preserveGeneratedBlocks(ctx context.Context, f *robots.File, edits []textedit.Edit) ([]textedit.Edit, error) {
	series, err := textedit.NewSeries(f.Text()).Append(edits)
	if err != nil {
		return nil, err
	}
	fixed := robots.Parse(series.Text())
	weakened := policy.FindWeakenedBlocks(ctx, f, fixed)
	if len(weakened) == 0 {
		return edits, ctx.Err()
	}
	result, err := policy.Apply(ctx, fixed, policy.Policy{Crawlers: weakened})
	if err != nil {
		return nil, err
	}
	series, err = series.Append(result.Edits)
	return series.ComposeEdits(), err
}
