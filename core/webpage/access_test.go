package webpage

import (
	"context"
	"errors"
	"slices"
	"testing"

	"robotsmith/core/audit"
	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// The page summary, the check's exit status and the audit must agree on every file.
func TestBlockedRequiredResourceIsConsistent(t *testing.T) {
	t.Parallel()
	page := mustRead(t, newResponse(`<script src=/x/app></script><link rel=stylesheet href=/y/a.css><img src=/z/i.png><script src=//cdn.example/w/a.js></script>`))
	engines := []*crawler.Crawler{crawler.ResolveToken("Googlebot"), crawler.ResolveToken("Bingbot")}
	for _, c := range []struct {
		name, text string
		expected   bool
	}{
		{"no rules", "", false},
		{"script without extension", "User-agent: *\nDisallow: /x/", true},
		{"style sheet for Bingbot", "User-agent: Bingbot\nDisallow: /y/", true},
		{"image", "User-agent: *\nDisallow: /z/", false},
		{"external script", "User-agent: *\nDisallow: /w/", false},
		{"other crawler", "User-agent: GPTBot\nDisallow: /x/", false},
		{"exception", "User-agent: *\nDisallow: /y/\nAllow: /y/*.css", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			file := robots.Parse(c.text)
			summary, err := page.SummarizeAccess(t.Context(), NewFileEvaluator(file))
			if err != nil {
				t.Fatal(err)
			}
			findings := audit.Run(t.Context(), audit.Input{File: file, Pages: page.BuildPageSet()})
			for source, actual := range map[string]bool{
				"summary":  summary.BlocksRendering,
				"resource": slices.ContainsFunc(summary.Resources, func(r ResourceAccess) bool { return r.BlocksRendering }),
				"check":    page.HasBlockedRequiredResource(engines, NewFileEvaluator(file)),
				"audit":    slices.ContainsFunc(findings, func(f audit.Finding) bool { return f.Code == "assets-blocked" }),
			} {
				if actual != c.expected {
					t.Errorf("%s: actual %v, expected %v", source, actual, c.expected)
				}
			}
		})
	}
}

func TestSummarizeAccessReturnsCancellation(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	page := mustRead(t, newResponse(`<script src=/a.js></script>`))
	summary, err := page.SummarizeAccess(ctx, NewFileEvaluator(robots.Parse("User-agent: *\nDisallow: /a")))
	if !errors.Is(err, context.Canceled) || summary.AllAllowed {
		t.Errorf("actual %+v, %v; expected context.Canceled", summary, err)
	}
}
