package publish

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testgen"
)

func mustMerge(t *testing.T, r MergeOptions) MergeResult {
	t.Helper()
	result, err := MergePolicy(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func generateDraft(t *testing.T, p policy.Policy) *robots.File {
	t.Helper()
	text, err := policy.GenerateDraft(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return robots.Parse(text)
}

// assertAccess checks cases of the form "GPTBot /path allow".
func assertAccess(t *testing.T, text string, cases ...string) {
	t.Helper()
	for _, c := range cases {
		parts := strings.Fields(c)
		u, _ := robots.ParseURL(parts[1])
		if crawler.ResolveToken(parts[0]).Select(robots.Parse(text)).Decide(u).Keyword() != parts[2] {
			t.Errorf("expected %s in:\n%s", c, text)
		}
	}
}

func TestMergeAppliesEverySetting(t *testing.T) {
	owner := "The editor"
	requested := policy.SearchNotTraining.BuildPolicy()
	requested.SetAccess("GPTBot", policy.Access{Mode: policy.Block, AllowedPaths: []string{"/press/"}})
	requested.Private.Add = []string{"/members/"}
	requested.Public.Add = []string{"/members/join"}
	requested.Sitemaps.Add = []string{"https://blog.example/news.xml"}
	requested.Delays = map[string]string{"Bingbot": "5"}
	requested.Signals = map[robots.Kind]bool{robots.ContentSignal: true}
	requested.Owner = &owner
	live := robots.Parse(cloudflare + blog)
	actual := mustMerge(t, MergeOptions{Live: live, Draft: generateDraft(t, requested)})
	assertAccess(t, actual.Text,
		"GPTBot /a disallow", "GPTBot /press/a allow", "ClaudeBot /press/a disallow", "AhrefsBot /a disallow", "AhrefsBot /members/join disallow",
		"Googlebot /members/a disallow", "Googlebot /members/join allow", "Bingbot /drafts/a disallow", "OAI-SearchBot /wp-admin/ disallow",
	)
	for _, part := range []string{"news.xml", "Crawl-delay: 5", "ai-train=no", owner} {
		if !strings.Contains(actual.Text, part) {
			t.Errorf("%q is not in:\n%s", part, actual.Text)
		}
	}
	losses := Preview(t.Context(), live, robots.Parse(actual.Text)).Losses
	if len(losses)+len(actual.Unmerged)+len(actual.StillBlocked) > 0 || strings.Contains(actual.Text, "Cloudflare") {
		t.Errorf("lost %v; not merged %v; notes %q, in:\n%s", losses, actual.Unmerged, actual.Notes, actual.Text)
	}
}

func TestMergeRemovesLiveBlockOnlyOnRequest(t *testing.T) {
	live := robots.Parse(blog + "\nUser-agent: PerplexityBot\nDisallow: /\n\nUser-agent: GPTBot\nDisallow: /\nAllow: /press/\n")
	request := MergeOptions{Live: live, Draft: robots.Parse(policy.DefaultDraft())}
	kept := mustMerge(t, request)
	assertAccess(t, kept.Text, "PerplexityBot /a disallow", "GPTBot /press/a allow", "ClaudeBot /a disallow")
	if !slices.Equal(crawler.ListTokens(kept.StillBlocked), []string{"PerplexityBot"}) || !strings.Contains(kept.Notes[0], "PerplexityBot") {
		t.Errorf("actual %v, %q", kept.StillBlocked, kept.Notes)
	}
	byRequest, byEdit := request, request
	byRequest.Unblock = kept.StillBlocked
	byEdit.Original = robots.Parse("User-agent: PerplexityBot\nDisallow: /\n")
	for _, r := range []MergeOptions{byRequest, byEdit} {
		assertAccess(t, mustMerge(t, r).Text, "PerplexityBot /a allow", "PerplexityBot /drafts/a disallow", "AhrefsBot /a disallow")
	}
}

func TestMergeKeepsWildcardBlockUntilUnblocked(t *testing.T) {
	request := MergeOptions{Live: robots.Parse(wildcardGroup + "Disallow: /\n"), Draft: robots.Parse(policy.DefaultDraft())}
	kept := mustMerge(t, request)
	assertAccess(t, kept.Text, "Googlebot /a disallow")
	request.Unblock = kept.StillBlocked
	assertAccess(t, mustMerge(t, request).Text, "Googlebot /a allow", "FooBot /a allow", "OAI-SearchBot /a allow", "GPTBot /a disallow")
}

func TestMergeReportsUnmergedLines(t *testing.T) {
	draft := wildcardGroup + "Disallow: /not-for-google/\nDisallow: /mine/\n\nUser-agent: Googlebot\nDisallow: /mine/\n\n" +
		"User-agent: Bingbot\nDisallow: /mine/\nDisallow: /bing-only/\n\nSitemap: /relative.xml\n"
	actual := mustMerge(t, MergeOptions{Live: robots.Parse(blog), Draft: robots.Parse(draft)})
	assertAccess(t, actual.Text, "Googlebot /not-for-google/ allow", "Googlebot /mine/ disallow")
	if formatLosses(actual.Unmerged) != "rule 2, rule 10, sitemap 12" || !strings.Contains(strings.Join(actual.Notes, " "), "A sitemap could not be carried over") {
		t.Errorf("actual %q, %q", formatLosses(actual.Unmerged), actual.Notes)
	}
}

func TestMergeAllowsOnlyRequestedPaths(t *testing.T) {
	live := robots.Parse(blog + "\nUser-agent: GPTBot\nDisallow: /press/secret\n\nUser-agent: ImagesiftBot\nDisallow: /\n")
	actual := mustMerge(t, MergeOptions{Live: live, Draft: robots.Parse(wildcardGroup + "Disallow: /\nAllow: /press/\n")})
	assertAccess(t, actual.Text,
		"Googlebot /a disallow", "Googlebot /press/a allow", "FooBot /press/a allow", "GPTBot /press/a allow",
		"GPTBot /press/secret disallow", "AhrefsBot /press/a disallow", "ImagesiftBot /press/a disallow",
	)
}

func TestMergeReportsPathLimit(t *testing.T) {
	draft := wildcardGroup
	for i := range maxMergedPaths + 1 {
		draft += fmt.Sprintf("Disallow: /folder-%d/\n", i)
	}
	actual := mustMerge(t, MergeOptions{Live: robots.Parse(blog), Draft: robots.Parse(draft)})
	if actual.Text != blog || len(actual.Unmerged) != maxMergedPaths+1 || !strings.Contains(actual.Notes[0], "too many") {
		t.Errorf("%d lines were not merged; notes %q", len(actual.Unmerged), actual.Notes)
	}
}

func TestMergeWithoutLiveFileReturnsDraft(t *testing.T) {
	for _, live := range []*robots.File{nil, robots.Parse(cloudflare), robots.Parse("<html><body>")} {
		if actual := mustMerge(t, MergeOptions{Live: live, Draft: robots.Parse(blog)}); actual.Text != blog {
			t.Errorf("got:\n%s", actual.Text)
		}
	}
}

// assertNothingAllowedOrLost checks an invariant of every draft without exceptions: the merge
// allows no new URL and loses no line.
func assertNothingAllowedOrLost(t *testing.T, name string, live, draft *robots.File) MergeResult {
	t.Helper()
	actual := mustMerge(t, MergeOptions{Live: live, Draft: draft})
	result := robots.Parse(actual.Text)
	for _, change := range crawler.Compare(t.Context(), live, result).Changes {
		if change.After.Allowed {
			t.Fatalf("%s: %s is newly allowed for %s", name, change.URL.Path, change.Crawlers[0].Token)
		}
	}
	for _, loss := range Preview(t.Context(), live, result).Losses {
		t.Fatalf("%s: %s", name, loss)
	}
	return actual
}

func TestMergeAllowsAndLosesNothing(t *testing.T) {
	names := []string{"*", "Googlebot", "GPTBot", "PerplexityBot", "FooBot", "ImagesiftBot", "GPTBot\nUser-agent: Bingbot"}
	lines := []string{"Disallow: /", "Disallow: /a", "Allow: /a/b", "Disallow: /*.pdf$", "Allow: /", "Disallow:", "Crawl-delay: 3", "Sitemap: https://a.example/s.xml"}
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 3))
		live := ""
		for range 1 + r.IntN(3) {
			live += "User-agent: " + names[r.IntN(len(names))] + "\n"
			for range 1 + r.IntN(3) {
				live += lines[r.IntN(len(lines))] + "\n"
			}
		}
		requested := policy.Presets[r.IntN(len(policy.Presets))].BuildPolicy()
		requested.Private.Add = []string{"/members/"}
		actual := assertNothingAllowedOrLost(t, live, robots.Parse(live), generateDraft(t, requested))
		assertAccess(t, actual.Text, "Googlebot /members/a disallow", "PerplexityBot /members/a disallow")
		if requested.GetAccess("ClaudeBot").Mode.IsBlocked() {
			assertAccess(t, actual.Text, "ClaudeBot /page disallow", "GPTBot /page disallow")
		}
	}
}

func TestMergeDefaultDraftIntoCorpus(t *testing.T) {
	defaultDraft := robots.Parse(policy.DefaultDraft())
	for i, file := range corpus.ReadAllFiles(t) {
		live := robots.Parse(file.Text)
		if i%3 != 0 || len(file.Text) > robots.GoogleSizeLimit/4 || live.IsWebPage() {
			continue
		}
		actual := assertNothingAllowedOrLost(t, file.Name, live, defaultDraft)
		if crawler.ResolveToken("GPTBot").Select(robots.Parse(actual.Text)).AllowsByDefault() {
			t.Errorf("%s: training is not blocked: %q", file.Name, actual.Notes)
		}
	}
}

func TestMergeKeepsCrawlerBlockedInBothFiles(t *testing.T) {
	live := robots.Parse(blog + "\nUser-agent: LWP::Simple\nDisallow: /\n")
	if actual := mustMerge(t, MergeOptions{Live: live, Draft: live}); actual.Text != live.Text() || len(actual.Notes) > 0 {
		t.Errorf("notes %q, in:\n%s", actual.Notes, actual.Text)
	}
}

func TestMergeLimitsBisectionOfRejectedChanges(t *testing.T) {
	draft := robots.Parse(policy.DefaultDraft() + testgen.RepeatNumbered(3000, "Sitemap: /relative-%d.xml\n"))
	actual := mustMerge(t, MergeOptions{Live: robots.Parse(blog), Draft: draft})
	assertAccess(t, actual.Text, "GPTBot /a disallow")
	if len(actual.Unmerged) != 3000 || len(actual.Notes) > 200 || !strings.Contains(strings.Join(actual.Notes, " "), "other choices could not be carried over") {
		t.Errorf("%d lines were not merged, with %d notes", len(actual.Unmerged), len(actual.Notes))
	}
}

func TestMergeKeepsDraftAllowPrecedence(t *testing.T) {
	live := robots.Parse(wildcardGroup + "Allow: /*/gallery/\nDisallow: /*/gallery/*.pdf$\n")
	actual := mustMerge(t, MergeOptions{Live: live, Draft: robots.Parse(live.Text() + "Disallow: /me/\n")})
	assertAccess(t, actual.Text, "Googlebot /me/gallery/ allow", "GPTBot /me/a/gallery/ allow", "Googlebot /me/a disallow", "Googlebot /me/gallery/a.pdf disallow")
	if len(actual.Notes) != 0 {
		t.Errorf("actual %q, for:\n%s", actual.Notes, actual.Text)
	}
}

func TestMergeOverridesLiveOnlyAllow(t *testing.T) {
	actual := mustMerge(t, MergeOptions{Live: robots.Parse(wildcardGroup + "Allow: /*/gallery/\n"), Draft: robots.Parse(wildcardGroup + "Disallow: /me/\n")})
	assertAccess(t, actual.Text, "Googlebot /me/gallery/ disallow", "Googlebot /you/gallery/ allow")
}

func TestMergeKeepsURLsAllowedInBothFiles(t *testing.T) {
	merged := mustMerge(t, MergeOptions{Live: robots.Parse(wildcardGroup + "Allow: /*/gallery/\n"), Draft: robots.Parse(wildcardGroup + "Disallow: /me/\nAllow: /*/gallery/*.jpg\n")})
	assertAccess(t, merged.Text, "Googlebot /me/gallery/ disallow", "Googlebot /me/gallery/a.jpg allow")
	merged = mustMerge(t, MergeOptions{Live: robots.Parse(wildcardGroup + "Disallow: /*/print\n"), Draft: robots.Parse(wildcardGroup + "Disallow: /*.pdf$\nAllow: /me/open\n")})
	assertAccess(t, merged.Text, "Googlebot /me/open/f.pdf allow", "Googlebot /me/f.pdf disallow", "Googlebot /me/open/print disallow", "AdsBot-Google /me/f.pdf allow")
	if len(merged.UnrequestedChanges) > 0 {
		t.Errorf("unrequested changes: %v", merged.UnrequestedChanges)
	}
}
