// Package publish previews what publishing a draft would change, merges a draft's policy into the
// live file, and verifies that a draft is live. It does not use the network.
package publish

import (
	"context"

	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// Plan is what publishing a draft in place of the live file would do.
type Plan struct {
	Headline string
	Losses   []Loss // sorted by line number in the live file
	// Changes compares Cloudflare.SiteFile with the draft, losses included. Its "before" line
	// numbers refer to that file.
	Changes    diff.Changes
	Cloudflare platform.CloudflareSplit
}

// Preview computes what publishing draft would change. live is the whole live file, or nil if there
// is none. The draft does not replace Cloudflare's lines, so they are never lost.
func Preview(ctx context.Context, live, draft *robots.File) Plan {
	split := splitLiveFile(live)
	draft = split.StripAddedLines(draft)
	comparison := crawler.Compare(ctx, split.SiteFile, draft)
	plan := Plan{
		Losses:     findLosses(split.SiteFile, draft, comparison),
		Changes:    diff.Describe(split.SiteFile, draft, comparison),
		Cloudflare: split,
	}
	for i := range plan.Losses {
		plan.Losses[i].Line = split.MapToLiveLine(plan.Losses[i].Line)
	}
	switch {
	case len(plan.Losses) > 0:
		plan.Headline = "Publishing this draft would lose " + formatLossCounts(plan.Losses) + " from your live file."
	case len(comparison.ListUndecided()) > 0:
		plan.Headline = "The files are too intricate to compare fully, so something may be lost."
	case live != nil && live.IsWebPage():
		plan.Headline = "Your site serves a web page instead of a robots.txt, so there are no rules to compare."
	case live != nil && live.LineCount() == 0:
		plan.Headline = "The live file is empty, so nothing is lost."
	case split.SiteFile.LineCount() == 0:
		plan.Headline = "Your site has no robots.txt of its own, so nothing is lost."
	default:
		plan.Headline = "Nothing in your live file would be lost."
	}
	return plan
}

// IsLiveFileKnown reports whether response contains the live file or confirms that there is none.
// After any other status, a file may exist that a draft would replace.
func IsLiveFileKnown(response *livesite.RobotsResponse) bool {
	return response.File != nil || isMissing(response)
}

// splitLiveFile separates Cloudflare's lines from live. A nil file or an HTML page yields an empty
// file.
func splitLiveFile(live *robots.File) platform.CloudflareSplit {
	if live == nil || live.IsWebPage() {
		live = robots.Parse("")
	}
	return platform.SplitCloudflare(live)
}

// formatLossCounts returns text such as "6 rules and 1 sitemap".
func formatLossCounts(losses []Loss) string {
	counts := map[LossKind]int{}
	for _, loss := range losses {
		counts[loss.Kind]++
	}
	var parts []string
	for _, kind := range []LossKind{LostRule, LostGroup, LostSitemap, LostSetting} {
		if counts[kind] > 0 {
			parts = append(parts, textformat.FormatCount(counts[kind], string(kind)))
		}
	}
	return textformat.FormatList(parts, len(parts))
}
