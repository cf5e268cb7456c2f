package publish

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/internal/testgen"
)

func addSeedPairs(f *testing.F) {
	f.Add(cloudflare+blog, policy.DefaultDraft())
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 9))
		f.Add(testgen.GenerateRobotsFile(rng), testgen.GenerateRobotsFile(rng))
	}
}

func FuzzPreview(f *testing.F) {
	addSeedPairs(f)
	f.Fuzz(func(t *testing.T, liveText, draftText string) {
		live, draft := robots.Parse(liveText), robots.Parse(draftText)
		if losses := Preview(t.Context(), live, live).Losses; len(losses) > 0 {
			t.Fatalf("the live file loses %v to itself", losses)
		}
		plan := Preview(t.Context(), live, draft)
		siteFile, published := plan.Cloudflare.SiteFile, plan.Cloudflare.StripAddedLines(draft)
		for _, loss := range plan.Losses {
			if plan.Cloudflare.IsAdded(loss.Line) || !live.Kind(loss.Line, robots.RFC).IsDirective() && !live.Kind(loss.Line, robots.Google).IsDirective() {
				t.Fatalf("%v is no directive of the site's", loss)
			}
			if loss.Kind != LostRule && loss.Kind != LostGroup {
				continue
			}
			if c := loss.Crawlers[0]; c.Select(siteFile).Decide(loss.URL).Allowed == c.Select(published).Decide(loss.URL).Allowed {
				t.Fatalf("%v changes nothing", loss)
			}
		}
		for _, change := range crawler.Compare(t.Context(), siteFile, published).Changes {
			if change.After.Line == 0 && len(plan.Losses) == 0 {
				t.Fatalf("no rule blocks %s any more, yet nothing is lost", change.URL.Path)
			}
		}
	})
}

func FuzzMergePolicy(f *testing.F) {
	addSeedPairs(f)
	f.Fuzz(func(t *testing.T, liveText, draftText string) {
		split := splitLiveFile(robots.Parse(liveText))
		live, draft := split.SiteFile, split.StripAddedLines(robots.Parse(draftText))
		actual := mustMerge(t, MergeOptions{Live: robots.Parse(liveText), Draft: robots.Parse(draftText)})
		result := robots.Parse(actual.Text)
		for _, loss := range Preview(t.Context(), live, result).Losses {
			if loss.Kind == LostSitemap {
				t.Fatalf("%v in:\n%s", loss, actual.Text)
			}
		}
		// The intent of a draft with mistyped lines is unknown.
		if hasMistypedLine(draft) {
			return
		}
		for _, change := range crawler.Compare(t.Context(), live, result).Changes {
			for _, c := range change.Crawlers {
				inDraft := c.Select(draft).Decide(change.URL)
				if change.After.Allowed && !inDraft.Allowed && len(actual.Notes) == 0 {
					t.Fatalf("both files disallow %s for %s, but not:\n%s", change.URL.Path, c.Token, actual.Text)
				}
				if !change.After.Allowed && inDraft.Allowed && c.IsGoogleOrBing() && len(actual.Notes) == 0 {
					t.Fatalf("both files allow %s for %s, but not:\n%s", change.URL.Path, c.Token, actual.Text)
				}
			}
		}
	})
}

func hasMistypedLine(f *robots.File) bool {
	return slices.ContainsFunc(slices.Collect(f.Lines()), func(l robots.Line) bool {
		_, isMistyped := robots.Diagnose(l)
		return isMistyped || strings.Contains(l.Text, "\x00")
	})
}
