package audit

import "testing"

// Each text resembles a case of its code, but must not raise that finding. Placeholders in angle
// brackets are expanded as in docs/checks.md.
var negativeCases = []struct{ code, text string }{
	{"html-page", "# <html> in a comment is only a comment\n"},
	{"not-utf8", "User-agent: *\nDisallow: /café/\n"},
	{"search-blocked", "User-agent: *\nDisallow: /*?\n"},
	{"too-large", "<499 KiB of comments>\nUser-agent: *\nDisallow: /admin/\n"},
	{"group-runs-on", "User-agent: Bingbot\nCrawl-delay: 5\nDisallow:\n\nUser-agent: GPTBot\nDisallow: /\n"},
	{"block-cancelled", "User-agent: GPTBot\nAllow: /press/\n\nUser-agent: GPTBot\nDisallow: /\n"},
	{"lookalike-character", "User-agent: Google-Extended\nDisallow: /2020–2021/\n"},
	{"misspelt-directive", "User-agent: *\nDISALLOW: /admin/\n"},
	{"missing-colon", "User-agent: *\nDisallow : /admin/\n"},
	{"rule-outside-group", "Sitemap: https://example.com/sitemap.xml\nUser-agent: *\nDisallow: /admin/\n"},
	{"agent-list", "User-agent: Sogou web spider\nDisallow: /\n"},
	{"path-full-url", "User-agent: *\nDisallow: /out?to=https://example.com/\n"},
	{"path-no-slash", "User-agent: *\nDisallow: *.pdf\n"},
	{"unreadable-line", "# Allow the search engines in\nUser-agent: *\nDisallow:\n"},
	{"sitemap-invalid", "Sitemap: https://example.com/sitemap.xml\n"},
	{"wildcard-not-inherited", "User-agent: *\nDisallow: /admin/\n\nUser-agent: OAI-SearchBot\nDisallow: /admin\nAllow: /\n"},
	{"assets-blocked", "User-agent: *\nDisallow: /admin/*.css$\n"},
	{"agent-typo", "User-agent: gptbot\nDisallow: /\n"},
	{"agent-invalid", "User-agent: MJ12bot\nDisallow: /\n"},
	{"path-suspect", "User-agent: *\nDisallow: /*?filter[]=\n"},
	{"line-too-long", "User-agent: *\nDisallow: /<16000 letters>\n"},
	{"readings-differ", "User-agent: MJ12bot\nDisallow: /admin/\n"},
	{"noindex-unsupported", "User-agent: *\nDisallow: /noindex/\n"},
	{"signal-invalid", "User-agent: *\nContent-Signal: search=yes, ai-train=no\nContent-Usage: /blog/ train-ai=n, search=y\nLicense: https://example.com/license.xml\nAllow: /\n"},
	{"crawl-delay-invalid", "User-agent: Bingbot\nCrawl-delay: 0.5\n"},
	{"purpose-mixed", "User-agent: anthropic-ai\nDisallow: /\n"},
	{"may-be-ignored", "User-agent: Claude-User\nDisallow: /\n"},
	{"agent-retired", "User-agent: anthropic-ai\nUser-agent: ClaudeBot\nDisallow: /\n"},
	{"allow-leaks", "User-agent: *\nDisallow: /tmp/\nAllow: /tmp/*.pdf$\n"},
	{"signal-not-inherited", "User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n\nUser-agent: GPTBot\nDisallow: /\n"},
	{"dead-rule", "User-agent: *\nDisallow: /admin/\nAllow: /admin/us\nDisallow: /admin/users/\nAllow: /\n"},
	{"sensitive-path", "User-agent: *\nDisallow: /*.sql$\n"},
	{"split-group", "User-agent: *\nDisallow: /admin/\nDisallow: /cart/\n"},
	{"crawl-delay-ignored", "User-agent: Bingbot\nCrawl-delay: 10\n"},
	{"unknown-directive", "Sitemap: https://example.com/sitemap.xml\n"},
	{"sitemap-missing", "User-agent: *\nDisallow:\nsitemap: https://example.com/sitemap.xml\n"},
	{"assets-blocked", "User-agent: *\nDisallow: /_next/data/\nDisallow: /js/admin/\nDisallow: /*.json$\nDisallow: /*-print/\n"},
	{"assets-blocked", "User-agent: *\nDisallow: /analytics.js\nDisallow: /admin/\nDisallow: /admin/app.js\nDisallow: /cdn/wpm/*.js\n"},
	{"assets-blocked", "User-agent: *\nAllow: /guides/\nAllow: /static/\nDisallow: /\n"},
	{"assets-blocked", "User-agent: GPTBot\nDisallow: /_next/\n"},
	{"assets-blocked", "User-agent: *\nDisallow: /*?\nAllow: /*.css\nAllow: /*.js\n"},
	{"sitemap-blocked", "User-agent: *\nDisallow: /maps/\nSitemap: https://example.com/s.xml\nSitemap: https://cdn.example.net/maps/s.xml\n"},
	{"sitemap-blocked", "User-agent: *\nDisallow: /\nSitemap: https://example.com/s.xml\n"},
	{"sitemap-blocked", "User-agent: GPTBot\nDisallow: /*.xml$\nSitemap: https://example.com/s.xml\n"},
	{"sitemap-suspect", "Sitemap: https://developer.example.com/s.xml\nSitemap: https://www.test.de/s.xml\nSitemap: https://web.dev/s.xml\n"},
	{"prefix-too-short", "User-agent: *\nDisallow: /api\nDisallow: /p/\nDisallow: /p*.pdf\nAllow: /en\n"},
	{"parameter-first-only", "User-agent: *\nDisallow: /*?sort=\nDisallow: /*?*&sort=\nDisallow: /*?*page=\nDisallow: /?s=\n"},
	{"wildcard-missing", "User-agent: GPTBot\nDisallow: /premium/\n\nUser-agent: Googlebot\nAllow: /\n"},
	{"wildcard-missing", "User-agent: Googlebot\nDisallow: /premium/\n\nUser-agent: *\nDisallow:\n"},
	{"signal-conflict", "User-agent: *\nContent-Usage: train-ai=n\nContent-Usage: /blog/ train-ai=y\nContent-Signal: ai-train=no, search=yes\nAllow: /\n\nUser-agent: GPTBot\nContent-Signal: ai-train=yes\nAllow: /\n"},
	{"signal-invalid", "User-agent: *\nContent-Usage: train-ai=n, newer-key=y\nAllow: /\n"},
	{"side-effect", "User-agent: *\nDisallow: /\n"},
	{"side-effect", "User-agent: GPTBot\nUser-agent: Applebot-Extended\nUser-agent: Meta-ExternalAgent\nDisallow: /\n"},
	{"dead-rule", "User-agent: *\nDisallow: /admin/\nAllow: /admin/help/\nDisallow: /admin/help/old/\nDisallow: /\nDisallow: /*\n"},
	{"dead-rule", "User-agent: *\nDisallow: admin/\nAllow: /admin/help/\n"},
}

func TestNegativeCasesRaiseNoFinding(t *testing.T) {
	t.Parallel()
	for _, testCase := range negativeCases {
		if raised := filterByCode(testCase.code, auditText(t, placeholderRegexp.ReplaceAllStringFunc(testCase.text, expandPlaceholder))); raised != nil {
			t.Errorf("%.200q raises %s", testCase.text, raised[0].Message)
		}
	}
}
