package policy

import (
	"strings"
	"testing"

	"robotsmith/core/robots"
)

const cloudflareSection = "# BEGIN Cloudflare Managed content\nUser-agent: *\nContent-Signal: search=yes,ai-train=no\nAllow: /\n\n" +
	"User-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content"

func TestCloudflareSectionIsNeverEdited(t *testing.T) {
	everything := BlockAI.BuildPolicy()
	everything.Private, everything.Owner = newPrivatePolicy("/a/").Private, new("Web team")
	for name, text := range map[string]string{
		"above":              cloudflareSection + "\n\n" + wordPressFile,
		"below":              wordPressFile + "\n" + cloudflareSection + "\n",
		"between":            wordPressFile + "\n" + cloudflareSection + "\n\nUser-agent: CCBot\nDisallow: /x\n",
		"alone, no line end": cloudflareSection,
		"after a BOM":        "\uFEFF" + cloudflareSection + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			edited := mustApply(t, text, everything, AllowAI.BuildPolicy(), everything)
			above, below, found := strings.Cut(edited, cloudflareSection+"\n")
			if !found || strings.Contains(edited, "ai-train was no") {
				t.Fatalf("the section changed:\n%s", edited)
			}
			// The user-written section contains the whole policy, in case Cloudflare's section is
			// disabled.
			assertAccess(t, above+below, "GPTBot / disallow", "CCBot / disallow", "Googlebot / allow", "Googlebot /a/ disallow")
			if owner, _ := ReadHeader(robots.Parse(edited)); owner != "Web team" {
				t.Errorf("owner = %q", owner)
			}
		})
	}
}

func TestAnEditDoesNotCancelCloudflaresBlock(t *testing.T) {
	text := mustApply(t, cloudflareSection+"\n"+wordPressFile, newAccessPolicy("*", Block))
	assertAccess(t, text, "GPTBot / disallow", "GPTBot /wp-admin/admin-ajax.php disallow", "ClaudeBot / allow")
}

func TestAnUnchangedSignalGetsNoComment(t *testing.T) {
	const text = "User-agent: *\nContent-Signal: search=yes, ai-train=no\nDisallow: /a/\n"
	blocked := mustApply(t, text, newAccessPolicy("ai-training", Block))
	if !strings.HasPrefix(blocked, text) || strings.Contains(blocked, "Before the block") {
		t.Errorf("the block gives\n%s", blocked)
	}
	if restored := mustApply(t, blocked, newAccessPolicy("ai-training", Allow)); restored != text {
		t.Errorf("result of removing the block:\n%s", restored)
	}
}

func TestConflictsWithCloudflareAreReported(t *testing.T) {
	for name, c := range map[string]struct {
		text     string
		policy   Policy
		expected string // "" for no note
	}{
		"Cloudflare agrees":   {cloudflareSection + "\n" + wordPressFile, newAccessPolicy("ai-training", Block), ""},
		"Cloudflare blocks":   {cloudflareSection + "\n" + wordPressFile, newAccessPolicy("GPTBot", Allow), "section blocks GPTBot"},
		"Cloudflare allows":   {cloudflareSection + "\n" + wordPressFile, BlockAll.BuildPolicy(), "section allows Googlebot"},
		"Cloudflare's signal": {cloudflareSection + "\n" + wordPressFile, newAccessPolicy("ai-training", Allow), "ai-train=no"},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := Apply(ctx, robots.Parse(c.text), c.policy)
			if notes := strings.Join(result.Notes, "\n"); err != nil || !strings.Contains(notes, c.expected) || c.expected == "" && notes != "" {
				t.Errorf("notes %q, error %v, expected %q", notes, err, c.expected)
			}
		})
	}
}
