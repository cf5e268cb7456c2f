package policy

import (
	"fmt"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/usagerights"
)

func withSignal(p Policy, kind robots.Kind) Policy {
	p.Signals = map[robots.Kind]bool{kind: true}
	return p
}

// assertTrainingPermission checks the training permission that text states for token on path.
func assertTrainingPermission(t *testing.T, text, token, path string, expected usagerights.UsagePermission) {
	t.Helper()
	f := robots.Parse(text)
	u, _ := robots.ParseURL(path)
	if actual, _ := robots.ResolvePermission(f.ListSignals(crawler.ResolveToken(token).Select(f).Groups()), usagerights.TrainingUse, u); actual != expected {
		t.Errorf("%s on %s: actual %v, expected %v, in\n%s", token, path, actual, expected, text)
	}
}

func TestBlockingThenAllowingRestoresASignal(t *testing.T) {
	for _, line := range []string{"Content-Signal: search=yes,ai-train=yes", "Content-Signal: ai-train=no", "Content-Usage: search=y, ai-use=y", "Content-Usage: train-ai=n"} {
		text, kind := "User-agent: *\n"+line+"\nDisallow: /a/\n", robots.ParseLine(line).Kind
		for _, signals := range []map[robots.Kind]bool{nil, {kind: true}} {
			block, allow := BlockAI.BuildPolicy(), AllowAI.BuildPolicy()
			block.Signals, allow.Signals = signals, signals
			blocked := mustApply(t, text, block)
			if strings.Contains(blocked, "ai-train=yes") || strings.Contains(blocked, "ai-use=y") {
				t.Errorf("a granted permission remains after the block in\n%s", blocked)
			}
			if reverted := mustApply(t, blocked, allow); reverted != text {
				t.Errorf("%s was restored as\n%s", line, reverted)
			}
		}
	}
}

func TestAnExceptionChangesOnlyThatCrawlersSignal(t *testing.T) {
	denying := mustApply(t, wordPressFile, withSignal(SearchNotTraining.BuildPolicy(), robots.ContentUsage))
	draft := mustApply(t, "", withSignal(SearchNotTraining.BuildPolicy(), robots.ContentUsage))
	text := mustApply(t, draft, withSignal(newAccessPolicy("GPTBot", Allow), robots.ContentUsage))
	assertTrainingPermission(t, text, "GPTBot", "/", usagerights.Granted)
	assertTrainingPermission(t, text, "Unheard-of", "/", usagerights.Denied)
	assertTrainingPermission(t, mustApply(t, denying, newAccessPolicy("GPTBot", Allow)), "Unheard-of", "/", usagerights.Denied)

	granting := mustApply(t, wordPressFile, withSignal(Policy{}, robots.ContentUsage), newAccessPolicy("GPTBot", Block))
	assertTrainingPermission(t, granting, "GPTBot", "/", usagerights.Denied)
	assertTrainingPermission(t, granting, "ClaudeBot", "/", usagerights.Granted)
}

func TestPathSignalIsAddedAndRemovedWithAllowedPath(t *testing.T) {
	denying := mustApply(t, wordPressFile, withSignal(SearchNotTraining.BuildPolicy(), robots.ContentSignal))
	text := mustApply(t, denying, newAccessPolicy("ai-training", Block, "/blog/"), newPrivatePolicy("/x/"))
	assertTrainingPermission(t, text, "GPTBot", "/blog/a", usagerights.Granted)
	assertTrainingPermission(t, text, "GPTBot", "/a", usagerights.Denied)
	assertTrainingPermission(t, text, "Googlebot", "/blog/a", usagerights.Denied)
	if fullyBlocked := mustApply(t, text, newAccessPolicy("ai-training", Block)); strings.Contains(fullyBlocked, "/blog/") {
		t.Errorf("the allowed path remains in\n%s", fullyBlocked)
	}
}

func TestACommentStaysWithItsCrawler(t *testing.T) {
	for _, c := range []struct {
		before string
		policy Policy
		after  string
	}{
		{"# OpenAI\nUser-agent: GPTBot\nDisallow: /\n\nUser-agent: CCBot\nDisallow: /\n", newAccessPolicy("GPTBot", Allow), "# OpenAI\nUser-agent: GPTBot\nAllow: /\n\nUser-agent: CCBot\nDisallow: /\n"},
		{"User-agent: CCBot\nUser-agent: GPTBot # OpenAI\nDisallow: /\n", newAccessPolicy("GPTBot", Allow), "User-agent: CCBot\n# User-agent: GPTBot # OpenAI\nDisallow: /\n"},
		{"# Go slowly\nUser-agent: *\nCrawl-delay: 4\n", newAccessPolicy("GPTBot", Block), "# Go slowly\nUser-agent: *\nCrawl-delay: 4\nDisallow:\n\n# Crawler policy: AI training\nUser-agent: GPTBot\nDisallow: /\n"},
	} {
		if actual := mustApply(t, c.before, c.policy); actual != c.after {
			t.Errorf("actual %q, expected %q", actual, c.after)
		}
	}
}

func TestPathLimitedSearchEngineLimitsAllowedCrawlers(t *testing.T) {
	const wildcardBlock = "\nUser-agent: *\nDisallow: /\n"
	assertAccess(t, mustApply(t, "User-agent: Googlebot\nAllow: /blog/\nDisallow: /blog/old/\nDisallow: /\n"+wildcardBlock, newAccessPolicy("ai-search", Allow)),
		"OAI-SearchBot /blog/a allow", "OAI-SearchBot /blog/old/a disallow", "OAI-SearchBot /a disallow")
	assertAccess(t, mustApply(t, "User-agent: Googlebot\nAllow: /ads.txt\nDisallow: /\n\nUser-agent: Yandex\nDisallow: /y/\n"+wildcardBlock, newAccessPolicy("ai-search", Allow)),
		"OAI-SearchBot /a allow", "OAI-SearchBot /y/ disallow")
}

func TestDisabledNameIsRestoredAfterMisspelledRule(t *testing.T) {
	const text = "User-agent: *\nDisalow: /x\nUser-agent: Googlebot\nAllow: /a/b\n"
	if reverted := mustApply(t, text, newAccessPolicy("*", Block), newAccessPolicy("*", Allow)); reverted != text {
		t.Errorf("round trip result:\n%s", reverted)
	}
}

func TestSharedGroupGetsNoContradictoryRules(t *testing.T) {
	const start = "User-agent: *\nDisallow: /admin/\nAllow: /admin/%s\n\nUser-agent: MyBot\nUser-agent: *\nDisallow: *?v02\n"
	for _, allowed := range []string{"ajax.php", "style.css"} {
		text := mustApply(t, fmt.Sprintf(start, allowed), newPrivatePolicy("/*?sort="))
		assertAccess(t, text, "x /admin/"+allowed+"?v02 allow", "MyBot /admin/"+allowed+"?v02 disallow", "MyBot /a?sort=1 disallow")
		rules := overlap.NewRuleSet(crawler.Wildcard.Select(robots.Parse(text)).ListRules())
		for r := range rules {
			if rules.Has(robots.Rule{Allow: !r.Allow, Pattern: r.Pattern}) {
				t.Fatalf("%s is both allowed and disallowed in\n%s", r.Pattern, text)
			}
		}
	}
}

func TestTokenTruncatedByGoogleAffectsNoOtherCrawler(t *testing.T) {
	text := mustApply(t, "User-agent: *\nDisallow: /\n\nUser-agent: archive\nDisallow: /\n", newAccessPolicy("archive.org_bot", Allow))
	assertAccess(t, text, "archive.org_bot /a allow", "archive /a disallow")
}

func TestDelayMovesWithCrawlerFromMergedGroup(t *testing.T) {
	const text = "User-agent: rogerbot\nCrawl-delay: 10\n\nUser-agent: *\nDisallow: /a/\n"
	blocked := mustApply(t, text, newAccessPolicy("rogerbot", Block))
	if strings.Contains(blocked, marker.PreservedHeading) || mustApply(t, blocked, newAccessPolicy("rogerbot", Allow)) != text {
		t.Errorf("unexpected result:\n%s", blocked)
	}
}

func TestAllowOverridesGoogleDialectBlock(t *testing.T) {
	f := robots.Parse(mustApply(t, "User-agent: *\nDisalow: /\nDisallow: /a/\n", newAccessPolicy("GPTBot", Allow)))
	if !f.Select(crawler.ResolveToken("GPTBot").AgentWithDialect(robots.Google)).AllowsByDefault() {
		t.Errorf("unexpected result:\n%s", f.Text())
	}
}

func TestNewRulesAreInsertedOutsideCloudflareSection(t *testing.T) {
	const managed = "# BEGIN Cloudflare Managed content\nUser-agent: *\nAllow: /\n# END Cloudflare Managed Content\n\n"
	if text := mustApply(t, managed+wordPressFile, newPrivatePolicy("/a/")); !strings.HasPrefix(text, managed) {
		t.Errorf("unexpected result:\n%s", text)
	}
}

// The first release disabled Allow lines without BlockComment, and padded patterns with "*".
func TestFirstReleaseMarkersAreRecognized(t *testing.T) {
	const text = "User-agent: *\nAllow: /*.stylesheet$\nDisallow: /a/\nDisallow: /a/************\n\nUser-agent: Bingbot\n# while blocked: Allow: /b/c\nDisallow: /b/\nDisallow: /\n\n" +
		"# Crawler policy: AI training\nUser-agent: GPTBot\nDisallow: /\n"
	after := mustApply(t, text, newAccessPolicy("Bingbot", Allow), newAccessPolicy("GPTBot", Allow), Policy{Private: Changes{Remove: []string{"/a/"}}})
	assertAccess(t, after, "Bingbot /b/c allow", "Bingbot /b/d disallow", "GPTBot /a/ allow")
	if strings.Contains(after, "**") || strings.Contains(after, "GPTBot") {
		t.Errorf("unexpected result:\n%s", after)
	}
}
