package publish

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
)

// AssessOptions are the inputs of AssessDraft.
type AssessOptions struct {
	Draft *robots.File
	// Live is the whole live file. With IsLiveKnown, nil means that the site has none.
	Live        *robots.File
	IsLiveKnown bool
	Platform    *platform.Platform
}

// Assessment is what publishing a draft on a platform would do.
type Assessment struct {
	Plan Plan // empty unless the live file is known
	// BlockedSearchEngines are blocked site-wide by the draft. UnblockedSearchEngines are
	// blocked site-wide only by the live file.
	BlockedSearchEngines, UnblockedSearchEngines []*crawler.Crawler
	// NewlyBlocksSearch is set if the draft blocks a main search engine from the site or its
	// home page, and the live file is not known to do the same.
	NewlyBlocksSearch bool

	// Platform is the one whose steps apply. After Corruption it is the upload alternative.
	Platform   *platform.Platform
	Corruption *CorruptionError // nil if the requested platform stores the text safely
	Output     platform.Output
	OutputErr  error // why there is no Output
}

// AssessDraft prepares the text to publish, and finds the reasons not to publish it.
func AssessDraft(ctx context.Context, options AssessOptions) Assessment {
	draft, siteFile := options.Draft, robots.Parse("")
	a := Assessment{Platform: options.Platform, BlockedSearchEngines: diff.FindNewlyBlockedSearchEngines(siteFile, draft)}
	if options.IsLiveKnown {
		a.Plan = Preview(ctx, options.Live, draft)
		siteFile = a.Plan.Cloudflare.SiteFile
		a.UnblockedSearchEngines = diff.FindNewlyBlockedSearchEngines(draft, siteFile)
	}
	a.NewlyBlocksSearch = slices.ContainsFunc(crawler.ListSearchEngines(), func(c *crawler.Crawler) bool {
		before, after := c.Select(siteFile), c.Select(draft)
		losesSite := before.AllowsByDefault() && !after.AllowsByDefault()
		return c.IsMainSearchEngine() && (losesSite || before.Decide(robots.HomeURL).Allowed && !after.Decide(robots.HomeURL).Allowed)
	})
	a.Output, a.OutputErr = a.Platform.Prepare(draft, options.Live)
	if a.OutputErr == nil {
		a.Output, a.Corruption = adaptToTextFilter(ctx, a.Platform, a.Output)
	}
	if a.Corruption != nil {
		a.Platform = a.Platform.FindUploadAlternative()
	}
	return a
}

// MayLoseRules reports whether the live file would lose something, or could not be compared.
func (p Plan) MayLoseRules() bool { return len(p.Losses)+len(p.Changes.Undecided) > 0 }
