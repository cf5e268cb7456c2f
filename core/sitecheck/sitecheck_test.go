package sitecheck

import (
	"context"
	"errors"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/fileio"
	"robotsmith/core/livesite"
	"robotsmith/core/robots"
	"robotsmith/internal/testgen"
	"robotsmith/internal/testserver"
)

const siteWideBlock = "User-agent: *\nDisallow: /\n"

// runOnSite serves files, which maps URL paths to bodies, and checks the site's home page.
func runOnSite(t *testing.T, files map[string]string, options Options) *Result {
	t.Helper()
	var err error
	if options.Target, err = livesite.ParseTarget(testserver.NewSite(t, files).URL); err != nil {
		t.Fatal(err)
	}
	result, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func newDraft(text string) diff.StoredFile { return diff.StoredFile{File: robots.Parse(text)} }

func TestBlockedTarget(t *testing.T) {
	t.Parallel()
	const (
		gptBotBlock   = "User-agent: GPTBot\nDisallow: /\n"
		applebotBlock = "User-agent: Applebot\nDisallow: /\n"
	)
	for name, c := range map[string]struct {
		live     string
		options  Options
		expected bool
	}{
		"AI crawler":                       {gptBotBlock, Options{}, false},
		"requested AI crawler":             {gptBotBlock, Options{Crawlers: []*crawler.Crawler{crawler.ResolveToken("GPTBot")}}, true},
		"search engine":                    {applebotBlock, Options{}, true},
		"search engine blocked by a draft": {applebotBlock, Options{Draft: newDraft(applebotBlock)}, false},
		"Googlebot blocked by a draft":     {siteWideBlock, Options{Draft: newDraft(siteWideBlock)}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := runOnSite(t, map[string]string{"/robots.txt": c.live}, c.options)
			if result.IsTargetBlocked != c.expected || result.HasFailed() != c.expected {
				t.Errorf("IsTargetBlocked = %v, HasFailed = %v, expected %v", result.IsTargetBlocked, result.HasFailed(), c.expected)
			}
		})
	}
}

func TestDraftComparison(t *testing.T) {
	t.Parallel()
	const live = "User-agent: *\nDisallow: /admin/\n"
	for name, c := range map[string]struct {
		draft      diff.StoredFile
		expected   robots.Equivalence
		isSameText bool
	}{
		"same text":     {newDraft(live), robots.Same, true},
		"added comment": {newDraft("# comment\n" + live), robots.Same, false},
		"added rule":    {newDraft(live + "Disallow: /cart/\n"), robots.Different, false},
		"UTF-16":        {diff.StoredFile{File: robots.Parse(live), Encoding: fileio.UTF16}, robots.Different, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := runOnSite(t, map[string]string{"/robots.txt": live}, Options{Draft: c.draft})
			if actual := result.Comparison; actual.Equivalence != c.expected || actual.IsSameText != c.isSameText || result.HasFailed() != (c.expected != robots.Same) {
				t.Errorf("Comparison = %+v, HasFailed = %v", actual, result.HasFailed())
			}
		})
	}
}

func TestOnlyRequiredResourcesFailPage(t *testing.T) {
	t.Parallel()
	for index, path := range []string{"/a.css", "/a.png"} {
		result := runOnSite(t, map[string]string{
			"/robots.txt": "User-agent: *\nDisallow: " + path + "\n",
			"/":           "<html><link rel=stylesheet href=a.css><img src=a.png>",
		}, Options{FetchPage: true})
		if resources := result.Page.Resources; !resources[index].IsBlocked || resources[1-index].IsBlocked || result.HasFailed() != (path == "/a.css") {
			t.Errorf("%s: Resources = %+v, HasFailed = %v", path, resources, result.HasFailed())
		}
	}
}

func TestSitemapCounts(t *testing.T) {
	t.Parallel()
	result := runOnSite(t, map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /private/\nSitemap: SITE/s.txt\n",
		"/s.txt":      "SITE/a\nhttps://other.example/private/\n" + testgen.RepeatNumbered(12, "SITE/private/%d\n"),
	}, Options{FetchSitemaps: true})
	sitemap := result.Sitemaps.Results[0]
	if sitemap.BlockedCount != 12 || len(sitemap.BlockedExamples) != maxBlockedExamples || result.Sitemaps.OtherHostCount != 1 || !result.HasFailed() {
		t.Errorf("Sitemaps = %+v, HasFailed = %v", result.Sitemaps, result.HasFailed())
	}
}

func TestCancelledRunReturnsError(t *testing.T) {
	t.Parallel()
	target, err := livesite.ParseTarget(testserver.NewSite(t, nil).URL)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := Run(ctx, Options{Target: target}); result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("Run = %+v, %v; expected context.Canceled", result, err)
	}
}
