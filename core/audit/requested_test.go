package audit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

// assertBlockSurvivesFixes blocks GPTBot in text, applies each offered fix alone, and returns
// the number of fixes.
func assertBlockSurvivesFixes(t *testing.T, text string) (fixCount int) {
	t.Helper()
	blocked, ok := applyAccessMode(t, text, "GPTBot", policy.Block)
	if !ok || blocked == text {
		return 0 // a user-written block is indistinguishable from a generated one
	}
	for _, finding := range auditText(t, blocked) {
		for _, fix := range finding.Fixes {
			edits, err := fix.ComputeEdits(t.Context())
			if err != nil || fix.Title == "Allow them all" {
				continue
			}
			fixCount++
			fixed, err := textedit.Apply(blocked, edits)
			if scope := crawler.ResolveToken("GPTBot").Select(robots.Parse(fixed)).AccessScope(); err != nil || scope != robots.ScopeNone {
				t.Errorf("after %q GPTBot may fetch %v (%v):\n%s\nbecame\n%s", fix.Title, scope, err, blocked, fixed)
			}
		}
	}
	return fixCount
}

func TestARequestedBlockSurvivesEveryFix(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"User-agent: *\nDisallow: /a/\nAllow: /a/b\n\nUser-agent: GPTBot\nCrawl-delay: 600\n\nUser-agent: PetalBot\nDisallow: /\n",
		"User-agent: GPT-Bot\nAllow: /\n",
		"User-agent: GPTBot\nDisallow: /a\nUsr-agent: Other\nDisallow: /\n",
		"User-agent: GPTBot\nAlow: /a\nDisallow: /\n",
		"User-agent: *\nDisallow: /\n",
	} {
		if assertBlockSurvivesFixes(t, text) == 0 {
			t.Errorf("no fix was offered for %q", text)
		}
	}
	lines := append(slices.Clone(validLines), "Alow: /docs/", "Allow /", "Usr-agent: Other", "User-agent: GPT-Bot", "Crawl-delay: 5", "Disallow: /a Allow: /b")
	rng, fixCount := rand.New(rand.NewPCG(22, 8)), 0
	for range 300 {
		fixCount += assertBlockSurvivesFixes(t, generateRandomFile(rng, lines))
	}
	if fixCount < 300 {
		t.Errorf("only %d fixes were tested", fixCount)
	}
}

func TestGoLiveIsOfferedButNeverAutomatic(t *testing.T) {
	t.Parallel()
	const staging = "User-agent: *\nDisallow: /\nDisallow: /admin/\n"
	finding := auditText(t, staging)[0]
	if finding.Code != "search-blocked" || len(finding.Fixes) != 1 || finding.Fixes[0].Automatic {
		t.Fatalf("finding = %+v", finding)
	}
	edits, err := finding.Fixes[0].ComputeEdits(t.Context())
	if fixed, _ := textedit.Apply(staging, edits); err != nil || fixed != "User-agent: *\nDisallow: /admin/\n" {
		t.Errorf("the fix gives %q, %v", fixed, err)
	}
	if text := mustFixAll(t, staging).Text; text != staging {
		t.Errorf("Fix All gives %q", text)
	}
	if fixes := auditText(t, "User-agent: Googlebot\nDisallow: /\n")[0].Fixes; fixes != nil {
		t.Errorf("a block by name has the fixes %+v", fixes)
	}
}
