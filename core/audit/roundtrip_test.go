package audit

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/internal/corpus"
)

// A generated block can be removed, even after FixAll.

// applyAccessMode returns text with the access of token set to mode, or false if policy.Apply
// fails.
func applyAccessMode(t *testing.T, text, token string, mode policy.AccessMode) (string, bool) {
	t.Helper()
	var request policy.Policy
	request.SetAccess(token, policy.Access{Mode: mode})
	result, err := policy.Apply(t.Context(), robots.Parse(text), request)
	if err != nil {
		return "", false
	}
	changed, err := textedit.Apply(text, result.Edits)
	if err != nil {
		t.Fatal(err)
	}
	return changed, true
}

// listGroupSettings returns the delays and signals that are addressed to a crawler.
func listGroupSettings(c *crawler.Crawler, text string) []string {
	f := robots.Parse(text)
	var settings []string
	for _, g := range f.Select(c.AgentWithDialect(robots.RFC)).Groups() {
		for n := g.FirstLine; n < g.EndLine; n++ {
			if kind := f.Kind(n, robots.RFC); kind == robots.CrawlDelay || kind.IsUsageSignal() {
				settings = append(settings, kind.Key()+f.Value(n, robots.RFC))
			}
		}
	}
	slices.Sort(settings)
	return slices.Compact(settings)
}

// assertBlockRoundTrip blocks token, runs FixAll and allows token again. The block must stay in
// effect after FixAll, and the final access must equal that after FixAll alone. It reports whether
// both policy changes were applied.
func assertBlockRoundTrip(t *testing.T, text, token string, mode policy.AccessMode) bool {
	t.Helper()
	c := crawler.ResolveToken(token)
	if !c.Select(robots.Parse(text)).AllowsByDefault() {
		return false
	}
	blocked, ok := applyAccessMode(t, text, token, mode)
	if !ok {
		return false
	}
	fixedText := mustFixAll(t, blocked).Text
	if previous, current := c.Select(robots.Parse(blocked)).AccessScope(), c.Select(robots.Parse(fixedText)).AccessScope(); current < previous {
		t.Errorf("Fix All opens %s's block from %s to %s in\n%.900q", token, previous, current, blocked)
	}
	baseline := mustFixAll(t, text)
	// Skip files where a fix regroups names, or activates a block that policy.Allow would remove.
	regroups := func(d AppliedFix) bool { return isSyntacticFix(d) && !haveSameNames(text, baseline.Text) }
	if slices.ContainsFunc(baseline.Applied, regroups) || !c.Select(robots.Parse(baseline.Text)).AllowsByDefault() {
		return false
	}
	restored, ok := applyAccessMode(t, fixedText, token, policy.Allow)
	if !ok {
		return false
	}
	if slices.ContainsFunc(baseline.Applied, isSyntacticFix) {
		// A fix changes neither a disabled line nor the copy of a group made for other crawlers.
		assertAccessMatchesEither(t, append(crawler.ListAll(), crawler.Wildcard), text, baseline.Text, restored)
		assertAccessMatchesEither(t, []*crawler.Crawler{c}, baseline.Text, baseline.Text, mustFixAll(t, restored).Text)
	} else {
		assertSameAccess(t, baseline.Text, restored)
	}
	if expected, actual := listGroupSettings(c, baseline.Text), listGroupSettings(c, restored); !slices.Equal(actual, expected) {
		t.Errorf("%s has %q, expected %q, in\n%.900q from\n%.900q", token, actual, expected, restored, text)
	}
	return true
}

// haveSameNames reports whether two texts have the same names in the same groups.
func haveSameNames(a, b string) bool {
	summary := func(text string) (groups []string) {
		f := robots.Parse(text)
		for _, r := range robots.Dialects {
			for _, g := range f.Groups(r) {
				var names []string
				for _, n := range f.ListUserAgentLines(g, r) {
					names = append(names, f.Value(n, r))
				}
				groups = append(groups, strings.Join(names, "\n"))
			}
		}
		return groups
	}
	return slices.Equal(summary(a), summary(b))
}

var blockedTokens = []string{"GPTBot", "Googlebot", "Bingbot"}

func TestBlockSurvivesFixAllOnGeneratedFiles(t *testing.T) {
	t.Parallel()
	mistyped := append(slices.Clone(validLines), "Alow: /docs/open/", "Allow /shop/new", "Disallop: /shop", "Disallow: /tmp/ Allow: /tmp/x", "some words here")
	rng := rand.New(rand.NewPCG(1, 7))
	const files = 600
	testedCount := 0
	for i := range files {
		text := generateRandomFile(rng, [][]string{validLines, mistyped}[i%2])
		mode := []policy.AccessMode{policy.Block, policy.HomeOnly}[rng.IntN(2)]
		if assertBlockRoundTrip(t, text, blockedTokens[rng.IntN(len(blockedTokens))], mode) {
			testedCount++
		}
	}
	if testedCount < files/2 {
		t.Errorf("only %d of %d files made the round trip", testedCount, files)
	}
}

func TestBlockSurvivesFixAllOnTheCorpus(t *testing.T) {
	t.Parallel()
	files := corpus.ReadAllFiles(t)
	testedCount := 0
	for i, file := range files {
		t.Run(file.Name, func(t *testing.T) {
			// The writer edits only the part outside Cloudflare's section.
			text := platform.SplitCloudflare(robots.Parse(file.Text)).SiteFile.Text()
			if assertBlockRoundTrip(t, text, blockedTokens[i%len(blockedTokens)], policy.Block) {
				testedCount++
			}
		})
	}
	// Many recent files block GPTBot already, and those make no round trip.
	if testedCount < len(files)*85/100 {
		t.Errorf("only %d of %d files made the round trip", testedCount, len(files))
	}
}

func TestMistypedAllowIsDisabledUnderGeneratedBlock(t *testing.T) {
	t.Parallel()
	blocked, _ := applyAccessMode(t, "User-agent: GPTBot\nDisallow: /docs/\n  Alow: /docs/open/\n", "GPTBot", policy.Block)
	fixedText := mustFixAll(t, blocked).Text
	restored, _ := applyAccessMode(t, fixedText, "GPTBot", policy.Allow)
	mayFetch := func(text string) bool {
		return crawler.ResolveToken("GPTBot").Select(robots.Parse(text)).Decide(parsePath("/docs/open/a")).Allowed
	}
	if mayFetch(fixedText) || !mayFetch(restored) {
		t.Errorf("text while blocked:\n%s\nafter unblocking:\n%s", fixedText, restored)
	}
}
