package audit

import (
	"encoding/json/v2"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/robots"
)

func TestFindingCases(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("testdata/findings.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			Name, Robots, Code, Severity string
			Quiet                        bool
		}
		if err := json.Unmarshal([]byte(line), &c, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			findings := auditText(t, c.Robots)
			raised := filterByCode(c.Code, findings)
			switch {
			case c.Quiet && !HasOnlyNotes(findings):
				t.Errorf("unexpected findings: %s", formatErrorsAndWarnings(findings))
			case !c.Quiet && (raised == nil || raised[0].Severity.String() != c.Severity):
				t.Errorf("expected a %s %s, actual %+v", c.Severity, c.Code, findings)
			}
			assertFindingInvariants(t, c.Robots)
		})
	}
}

func TestMessagesGiveTheConsequenceAndCountAll(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		code, text string
		severity   Severity
		expected   string
	}{
		{"group-runs-on", "User-agent: Yandex\nCrawl-delay: 1\nUser-agent: x\nDisallow: /", Error, "“Yandex” is blocked from the whole site"},
		{"group-runs-on", "User-agent: a\nUser-agent: b\nCrawl-delay: 1\nUser-agent: x\nDisallow: /c/\nDisallow: /d/", Error, "“a” and “b” also take the next group's 2 rules"},
		{"wildcard-not-inherited", wildcardGroup + "Disallow: /a/\nDisallow: /b/\nDisallow: /c/\nUser-agent: GPTBot\nUser-agent: Bingbot\nDisallow: /c/", Warning, "Bingbot and GPTBot may fetch 2 paths"},
		{"wildcard-not-inherited", wildcardGroup + "Disallow: /a/\nUser-agent: Bingbot\nCrawl-delay: 1", Warning, "Bingbot may fetch “/a/”"},
		{"wildcard-missing", "User-agent: Bingbot\nDisallow: /a/\nDisallow: /b/", Warning, "AI crawlers and any others that are not named may fetch 2 paths"},
		{"assets-blocked", wildcardGroup + "Disallow: /wp-", Warning, "Googlebot and Bingbot cannot see pages"},
		{"assets-blocked", "User-agent: Bingbot\nDisallow: /*/_nuxt/", Warning, "Bingbot cannot see pages"},
		{"assets-blocked", wildcardGroup + "Disallow: /theme/app.min.js", Warning, "Googlebot and Bingbot cannot see pages"},
		{"assets-blocked", wildcardGroup + "Disallow: /assets/*.js$", Warning, "Googlebot and Bingbot cannot see pages"},
		{"assets-blocked", wildcardGroup + "Disallow: /*/bundle.js", Warning, "Googlebot and Bingbot cannot see pages"},
		{"assets-blocked", wildcardGroup + "Allow: /blog/\nAllow: /*.css$\nDisallow: /", Warning, "Googlebot and Bingbot cannot see pages"},
		{"assets-blocked", wildcardGroup + "Disallow: /_", Note, "Googlebot and Bingbot may not see pages"},
		{"assets-blocked", wildcardGroup + "Allow: /$\nDisallow: /", Note, "Googlebot and Bingbot may not see pages"},
		{"sitemap-blocked", "User-agent: Bingbot\nDisallow: /*.xml\nSitemap: https://example.com/s.xml", Warning, "Bingbot may not read this sitemap"},
		{"sitemap-blocked", "User-agent: Yeti\nDisallow: /en/\nSitemap: https://example.com/en/s.xml", Note, "Yeti may not read this sitemap"},
		{"sitemap-suspect", "Sitemap: https://yourdomain.com/s.xml", Warning, "Crawlers will not find your sitemap"},
		{"sitemap-suspect", "Sitemap: https://me:secret@example.com/s.xml", Warning, "Anyone can read the login in this address"},
		{"sitemap-suspect", "Sitemap: https://shop-staging2.example.com/s.xml", Note, "Crawlers may be sent to a copy"},
		{"sitemap-suspect", "Sitemap: https://example.com/s.xml\nSitemap: https://example.com/s.xml", Note, "This line adds nothing"},
		{"prefix-too-short", wildcardGroup + "Allow: /en\nDisallow: /", Warning, "This rule allows every address that starts with “/en”, such as “/enterprise/”"},
		{"prefix-too-short", wildcardGroup + "Disallow: /mf", Note, "This rule blocks every address"},
		{"prefix-too-short", wildcardGroup + "Disallow: /p\nAllow: /pricing", Note, "This rule blocks every address"},
		{"path-suspect", wildcardGroup + "Disallow: /a?x=1&#38;y=2", Warning, "This rule blocks all of “/a?x=1&”"},
		{"signal-conflict", wildcardGroup + "Content-Signal: ai-train=no, ai-train=yes\nAllow: /", Warning, "Crawlers may follow either answer"},
		{"signal-conflict", wildcardGroup + "Content-Signal: ai-input=no\nAllow: /\n" + wildcardGroup + "Content-Usage: ai-use=y\nAllow: /", Warning, "Crawlers may follow either answer"},
		{"signal-invalid", wildcardGroup + "Content-Usage: search=y, Train-AI=n\nAllow: /", Warning, "This whole line states no preference"},
		{"signal-invalid", wildcardGroup + "Content-Signal: train-ai=no\nAllow: /", Warning, "“train-ai=no” states no preference"},
		{"side-effect", "User-agent: AdsBot-Google\nDisallow: /", Note, "Ads that lead to the site"},
		{"side-effect", "User-agent: Googlebot-Image\nDisallow: /", Note, "Search results lose the site's icon"},
		{"side-effect", wildcardGroup + "Disallow: /*.txt$", Note, "Ad buyers cannot check"},
	} {
		t.Run(c.code, func(t *testing.T) {
			raised := filterByCode(c.code, auditText(t, c.text))
			if raised == nil || raised[0].Severity != c.severity || !strings.HasPrefix(raised[0].Message, c.expected) {
				t.Errorf("%q: actual %+v", c.text, raised)
			}
			assertFindingInvariants(t, c.text)
		})
	}
}

func TestSitemapSuspectDependsOnSite(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ site, sitemap, expected string }{
		{"localhost:8080", "http://localhost:8080/s.xml", ""},
		{"shop.de", "http://localhost:8080/s.xml", "sitemap-suspect:1"},
		{"shop.de", "https://example.com/s.xml", "sitemap-suspect:1"},
		{"", "https://example.com/s.xml", ""},
	} {
		t.Run(c.sitemap, func(t *testing.T) {
			if actual := formatErrorsAndWarnings(Run(t.Context(), Input{File: robots.Parse("Sitemap: " + c.sitemap), Site: c.site})); actual != c.expected {
				t.Errorf("%s on %q raises %q", c.sitemap, c.site, actual)
			}
		})
	}
}

const cloudflareBlock = `# BEGIN Cloudflare Managed content

User-Agent: *
Content-Signal: search=yes,ai-train=no
Allow: /

User-agent: Amazonbot
Disallow: /

User-agent: GPTBot
Disallow: /

# END Cloudflare Managed Content

`

func TestCloudflareLinesAreNotReportedAsUserErrors(t *testing.T) {
	t.Parallel()
	const sitemap = "\nSitemap: https://example.com/s.xml\n"
	for groupRules, expected := range map[string][]string{
		"":                                  nil,
		wildcardGroup + "Disallow: /admin/": nil,
		wildcardGroup + "Disallow: /":       {"error block-cancelled"},
		"User-agent: GPTBot\nContent-Signal: ai-train=yes\nAllow: /": {"note block-cancelled"},
		wildcardGroup + "Content-Signal: ai-train=yes\nAllow: /":     {"note signal-conflict"},
	} {
		t.Run(fmt.Sprintf("%.50s", groupRules), func(t *testing.T) {
			var actual []string
			for _, f := range auditText(t, cloudflareBlock+groupRules+sitemap) {
				actual = append(actual, f.Severity.String()+" "+f.Code)
				if f.Fixes != nil || !strings.Contains(f.Message, "Cloudflare") {
					t.Errorf("%q: %+v", groupRules, f)
				}
			}
			if !slices.Equal(actual, expected) {
				t.Errorf("%q raises %q, expected %q", groupRules, actual, expected)
			}
		})
	}
}

// platformDefaults holds the structure of each platform's unedited robots.txt.
var platformDefaults = map[string]string{
	"WordPress":   wildcardGroup + "Disallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\n\nSitemap: https://example.com/wp-sitemap.xml\n",
	"Yoast":       "# START YOAST BLOCK\n" + wildcardGroup + "Disallow:\n\nSitemap: https://example.com/sitemap_index.xml\n# END YOAST BLOCK\n",
	"Wix":         wildcardGroup + "Allow: /\nDisallow: *?lightbox=\n\nUser-agent: PetalBot\nDisallow: /\n\nUser-agent: dotbot\nCrawl-delay: 10\n\nUser-agent: AhrefsBot\nCrawl-delay: 10\n\nSitemap: https://example.com/sitemap.xml\n",
	"Squarespace": "# Squarespace Robots Txt\nUser-agent: GPTBot\nUser-agent: anthropic-ai\nUser-agent: AdsBot-Google\n" + wildcardGroup + "Disallow: /config\nDisallow: /static/\n",
	"Ghost":       wildcardGroup + "Sitemap: https://example.com/sitemap.xml\nDisallow: /ghost/\nDisallow: /email/\nDisallow: /r/\nDisallow: /p/\nDisallow: /webmentions/receive/\n",
	"Blogger":     "User-agent: Mediapartners-Google\nDisallow:\n\n" + wildcardGroup + "Disallow: /search\nDisallow: /share-widget\nAllow: /\n\nSitemap: https://example.com/sitemap.xml\n",
	"Next.js":     "User-Agent: *\nAllow: /\nDisallow: /private/\n\nHost: https://example.com\nSitemap: https://example.com/sitemap.xml\n",
	"Nuxt":        "# START nuxt-robots (indexable)\n" + wildcardGroup + "Disallow: \n\n# END nuxt-robots",
	"Hugo":        wildcardGroup,
	"Jekyll":      "Sitemap: https://example.com/sitemap.xml\n",
	"Cloudflare":  cloudflareBlock,
	"overlaps": wildcardGroup + "Allow: /*.css\nAllow: /*/gallery/\nDisallow: /*?\nDisallow: /me/\nDisallow: /me/*/gallery/\n" +
		"Disallow: /docs/\nAllow: /docs/public/\nDisallow: /*.pdf$\nDisallow: /docs/public/*.pdf$\n",
}

func TestPlatformDefaultsHaveOnlyNotes(t *testing.T) {
	t.Parallel()
	for name, text := range platformDefaults {
		if actual := formatErrorsAndWarnings(auditText(t, text)); actual != "" {
			t.Errorf("%s raises %s", name, actual)
		}
	}
}

func TestFindIntroduced(t *testing.T) {
	t.Parallel()
	const invalidText = wildcardGroup + "Disallow: /p\nDisallow: admin\n"
	for _, c := range []struct{ before, after, expected string }{
		{invalidText, "# moved down\n" + invalidText + "Disallow: /static/\n", ""},
		{invalidText, invalidText + "\nUser-agent: GPTBot\nDisallow: /p\n", ""},
		{invalidText, invalidText + "Disallow: /_next/\nDisallow: /s\n", "assets-blocked:4 prefix-too-short:5"},
		{invalidText, wildcardGroup + "Disallow: /admin/\n", ""},
		{"User-agent: Bingbot\nDisallow: /\n", "User-agent: Bingbot\nUser-agent: Googlebot\nDisallow: /\n", "search-blocked:3"},
		{wildcardGroup + "Disallow: /$\n", wildcardGroup + "Disallow: /\n", "search-blocked:2"},
		{wildcardGroup + "Disallow: /\n", wildcardGroup + "Disallow: /*\n", ""},
		{wildcardGroup + "Disallow: /api/\n", wildcardGroup + "Disallow: /api/\nSitemap: https://example.com/api/s.xml\n", "sitemap-blocked:3"},
	} {
		t.Run(fmt.Sprintf("%.50s", c.after), func(t *testing.T) {
			added := FindIntroduced(t.Context(), robots.Parse(c.before), robots.Parse(c.after))
			if actual := formatErrorsAndWarnings(added); actual != c.expected || CountBySeverity(added)[Note] > 0 {
				t.Errorf("%q to %q adds %+v", c.before, c.after, added)
			}
		})
	}
}

func TestARuleThatMatchesNothingBlocksNoParameter(t *testing.T) {
	t.Parallel()
	if found := filterByCode("parameter-first-only", auditText(t, wildcardGroup+"Disallow: shop/*?sort=\n")); found != nil {
		t.Errorf("actual %+v", found)
	}
}
