package publish

import (
	"fmt"
	"strings"
	"testing"

	"robotsmith/core/policy"
	"robotsmith/core/robots"
)

const (
	blog = `User-agent: *
Disallow: /wp-admin/
Allow: /wp-admin/admin-ajax.php
Disallow: /drafts/
Disallow: /?s=

User-agent: AhrefsBot
Disallow: /

Sitemap: https://blog.example/wp-sitemap.xml
`
	cloudflare    = "# BEGIN Cloudflare Managed content\nUser-agent: *\nAllow: /\nUser-agent: CCBot\nDisallow: /\n# END Cloudflare Managed Content\n"
	wildcardGroup = "User-agent: *\n"
)

// formatLosses returns text such as "rule 2, sitemap 10".
func formatLosses(losses []Loss) string {
	var parts []string
	for _, loss := range losses {
		parts = append(parts, fmt.Sprintf("%s %d", loss.Kind, loss.Line))
	}
	return strings.Join(parts, ", ")
}

func TestLossesAreByEffect(t *testing.T) {
	for name, c := range map[string]struct{ live, draft, expected string }{
		"the starter":            {live: blog, draft: policy.DefaultDraft(), expected: "rule 2, rule 4, rule 5, group 7, sitemap 10"},
		"under Cloudflare":       {live: cloudflare + wildcardGroup + "Disallow: /a\n", draft: wildcardGroup + "Disallow:\n", expected: "rule 8"},
		"Cloudflare's own lines": {live: cloudflare + blog, draft: blog},
		"moved and respelled":    {live: wildcardGroup + "Disallow: /a\nDisallow: /b\n", draft: wildcardGroup + "disallow: /b*\n" + wildcardGroup + "Disallow: /a"},
		"respelled with a star":  {live: wildcardGroup + "Disallow: */*.pdf\n", draft: wildcardGroup + "Disallow: /*.pdf\nAllow: /public/\n"},
		"covered by a wider one": {live: wildcardGroup + "Disallow: /a/b\n", draft: wildcardGroup + "Disallow: /a\n"},
		"narrowed":               {live: wildcardGroup + "Disallow: /a\n", draft: wildcardGroup + "Disallow: /a/\n", expected: "rule 2"},
		"a new exception":        {live: wildcardGroup + "Disallow: /a\n", draft: wildcardGroup + "Disallow: /a\nAllow: /a/b\n"},
		"a new private path":     {live: wildcardGroup + "Allow: /\n", draft: wildcardGroup + "Disallow: /a\n"},
		"a new block":            {live: blog, draft: blog + "User-agent: GPTBot\nDisallow: /\n"},
		"lost for one crawler":   {live: wildcardGroup + "Disallow: /a\n", draft: wildcardGroup + "Disallow: /a\nUser-agent: Googlebot\nAllow: /\n", expected: "rule 2"},
		"an exception":           {live: wildcardGroup + "Disallow: /a\nAllow: /a/b\n", draft: wildcardGroup + "Disallow: /a\n", expected: "rule 3"},
		"a group that lets in":   {live: wildcardGroup + "Disallow: /\nUser-agent: Bingbot\nDisallow:\n", draft: wildcardGroup + "Disallow: /\n", expected: "group 3"},
		"a needless group":       {live: wildcardGroup + "Disallow: /a\nUser-agent: Bingbot\nDisallow: /a\n", draft: wildcardGroup + "Disallow: /a\n"},
		"settings":               {live: wildcardGroup + "Crawl-delay: 5\nContent-Signal: ai-train=no\nLicense: https://a.example/l.xml\n", draft: wildcardGroup, expected: "setting 2, setting 3, setting 4"},
		"a new delay":            {live: wildcardGroup + "Crawl-delay: 5\n", draft: wildcardGroup + "Crawl-delay: 9\n"},
		"a refusal withdrawn":    {live: wildcardGroup + "Content-Signal: ai-train=no\n", draft: wildcardGroup + "Content-Signal: ai-train=yes\n", expected: "setting 2"},
		"a grant withdrawn":      {live: wildcardGroup + "Content-Signal: ai-train=yes\n", draft: wildcardGroup + "Content-Signal: ai-train=no\n"},
		"a web page":             {live: "<html><body>\nUser-agent: *\nDisallow: /a\n", draft: wildcardGroup},
	} {
		if actual := formatLosses(Preview(t.Context(), robots.Parse(c.live), robots.Parse(c.draft)).Losses); actual != c.expected {
			t.Errorf("%s: actual %q, expected %q", name, actual, c.expected)
		}
	}
}

func TestPlanMessages(t *testing.T) {
	plan := Preview(t.Context(), robots.Parse(blog), robots.Parse(policy.DefaultDraft()))
	if expected := "Publishing this draft would lose 3 rules, 1 group and 1 sitemap from your live file."; plan.Headline != expected {
		t.Errorf("actual %q", plan.Headline)
	}
	if actual, expected := plan.Losses[3].String(), "Line 7, “User-agent: AhrefsBot”. Without it, AhrefsBot may fetch "; !strings.HasPrefix(actual, expected) {
		t.Errorf("actual %q", actual)
	}
	if plan := Preview(t.Context(), nil, robots.Parse(blog)); len(plan.Losses) > 0 || !strings.Contains(plan.Headline, "no robots.txt") {
		t.Errorf("actual %+v", plan)
	}
}
