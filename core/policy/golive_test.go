package policy

import (
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
)

const stagingFile = "User-agent: *\nDisallow: /\n"

func TestGoLiveRemovesOnlyTheWildcardBlock(t *testing.T) {
	withPreset := SearchNotTraining.BuildPolicy()
	withPreset.GoLive = true
	for name, c := range map[string]struct {
		text     string
		policy   Policy
		expected []string
	}{
		"other rules stay": {stagingFile + "Disallow: /admin/\n", Policy{GoLive: true},
			[]string{"Googlebot / allow", "Google-InspectionTool / allow", "Unknown /a allow", "Googlebot /admin/ disallow"}},
		"a block by name stays": {stagingFile + "\nUser-agent: GPTBot\nDisallow: /\n", Policy{GoLive: true},
			[]string{"Bingbot / allow", "GPTBot / disallow"}},
		"shared group": {"User-agent: AdsBot-Google\nUser-agent: Googlebot\nUser-agent: CCBot\n" + stagingFile, Policy{GoLive: true},
			[]string{"Googlebot / allow", "Googlebot-Image / allow", "AdsBot-Google / allow", "CCBot / disallow"}},
		"rules of a named engine are not copied": {stagingFile + "\nUser-agent: Googlebot\nDisallow: /\nAllow: /a/\n", Policy{GoLive: true},
			[]string{"Bingbot /b allow", "Googlebot /b disallow"}},
		"misspelt block":  {"User-agent: *\nDisalow: /\n", Policy{GoLive: true}, []string{"Googlebot / allow"}},
		"before a preset": {stagingFile, withPreset, []string{"Googlebot / allow", "OAI-SearchBot / allow", "GPTBot / disallow"}},
		"after a requested block": {mustApply(t, stagingFile, newAccessPolicy("ai-training", Block)), Policy{GoLive: true},
			[]string{"Googlebot / allow", "GPTBot / disallow", "CCBot /a disallow"}},
		"after search was allowed by name": {mustApply(t, stagingFile, newAccessPolicy("search", Allow)), Policy{GoLive: true},
			[]string{"Google-InspectionTool / allow", "Unknown / allow"}},
		"after the staging preset": {mustApply(t, wordPressFile+"\nUser-agent: Googlebot\nDisallow: /g/\n", BlockAll.BuildPolicy()), Policy{GoLive: true},
			[]string{"Googlebot / allow", "Googlebot /g/ disallow", "Bingbot /wp-admin/ disallow", "AdsBot-Google / allow", "APIs-Google / allow"}},
	} {
		t.Run(name, func(t *testing.T) {
			text := mustApply(t, c.text, c.policy)
			assertAccess(t, text, c.expected...)
			if reapplied := mustApply(t, text, c.policy); reapplied != text || CanGoLive(robots.Parse(text)) {
				t.Errorf("a second run changes\n%s\nto\n%s", text, reapplied)
			}
		})
	}
	if text := mustApply(t, stagingFile, Policy{GoLive: true}); text != "User-agent: *\nAllow: /\n" {
		t.Errorf("the staging file became %q", text)
	}
}

func TestGoLiveOnTheCorpus(t *testing.T) {
	count := 0
	for _, file := range corpus.ReadAllFiles(t) {
		before := platform.SplitCloudflare(robots.Parse(file.Text)).SiteFile
		if before.IsWebPage() || crawler.Wildcard.Select(before).AllowsByDefault() {
			continue
		}
		count++
		after := robots.Parse(mustApply(t, before.Text(), Policy{GoLive: true}))
		for _, c := range append(crawler.ListAll(), crawler.Wildcard) {
			previous, current := c.Select(before), c.Select(after)
			isChosenBlock := previous.Source == robots.SourceName && c.Purpose.IsAI() && c.IgnoresWildcard != crawler.Yes && !previous.AllowsByDefault()
			if previous.Source == robots.SourceWildcard && !current.AllowsByDefault() || isChosenBlock && current.AllowsByDefault() {
				t.Errorf("%s: %s has the access %v", file.Name, c.Token, current.AccessScope())
			}
		}
	}
	if count < 20 {
		t.Errorf("only %d files block * site-wide", count)
	}
}

func TestRequestedBlockPersistsAfterGroupSplit(t *testing.T) {
	for name, rules := range map[string]string{"blocked": "Disallow: /\n", "allowed": "Disallow: /a\n"} {
		t.Run(name, func(t *testing.T) {
			text := mustApply(t, "User-agent: GPTBot\nCrawl-delay: 600\n\nUser-agent: CCBot\n"+rules, newAccessPolicy("ai-training", Block), newPrivatePolicy("/b/"))
			terminated := strings.Replace(text, "Crawl-delay: 600\n", "Crawl-delay: 600\nDisallow:\n", 1)
			assertAccess(t, terminated, "GPTBot / disallow", "CCBot / disallow")
			assertAccess(t, mustApply(t, text, newAccessPolicy("ai-training", Allow)), "GPTBot / allow")
		})
	}
}

func TestABlockReportsTheExceptionThatItDisables(t *testing.T) {
	for text, isReported := range map[string]bool{
		"User-agent: GPTBot\nDisallow: /\nAllow: /blog/\n":                 true,
		"User-agent: GPTBot\nUser-agent: B\nDisallow: /b\nAllow: /blog/\n": true,
		"User-agent: *\nDisallow: /b\nAllow: /blog/\n":                     false,
	} {
		result, err := Apply(ctx, robots.Parse(text), newAccessPolicy("ai-training", Block))
		if notes := strings.Join(result.Notes, "\n"); err != nil || strings.Contains(notes, "Allow: /blog/") != isReported {
			t.Errorf("%q: notes %q, error %v", text, notes, err)
		}
	}
}
