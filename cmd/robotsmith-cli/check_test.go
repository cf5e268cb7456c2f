package main

import (
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotsmith/internal/testserver"
)

func runCheckAsJSON(t *testing.T, code int, args ...string) (out checkJSON, codes []string) {
	t.Helper()
	o := runCLI("", append([]string{"check", "--format", "json"}, args...)...)
	o.assertExitCode(t, code)
	if err := json.Unmarshal([]byte(o.stdout), &out, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	for _, finding := range out.Findings {
		codes = append(codes, finding.Code)
	}
	return out, codes
}

func TestCheckPage(t *testing.T) {
	t.Parallel()
	site := testserver.NewSite(t, map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /theme/\nDisallow: /old/\n\nUser-agent: GPTBot\nDisallow: /*.png\nSitemap: SITE/s.xml\n",
		"/":           `<html><link rel=stylesheet href=theme/a.css><script src=//cdn.example/theme/a.js></script><img src=a.png>`,
		"/old/":       `<html><meta name=robots content=noindex>`,
	}, "X-Robots-Tag: bingbot: noarchive")
	if out, codes := runCheckAsJSON(t, exitSuccess, site.URL); out.Page != nil || out.Sitemaps != nil || out.Findings == nil || slices.Contains(codes, "assets-blocked") {
		t.Errorf("actual %+v", out)
	}
	site.AssertRequests(t, "/robots.txt")

	out, codes := runCheckAsJSON(t, exitCheckFailed, site.URL, "--page")
	site.AssertRequests(t, "/robots.txt /")
	expected := "{200 [bingbot: noarchive] [{SITE/theme/a.css stylesheet disallow} {http://cdn.example/theme/a.js script unknown} {SITE/a.png image allow}]}"
	if actual := strings.ReplaceAll(fmt.Sprint(*out.Page), site.URL, "SITE"); actual != expected || !slices.Contains(codes, "assets-blocked") {
		t.Errorf("actual %s, and %s", actual, codes)
	}
	if out, _ := runCheckAsJSON(t, exitSuccess, site.URL, "--page", "--agent", "GPTBot"); out.Page.Resources[0].Decision != "allow" || out.Page.Resources[2].Decision != "disallow" {
		t.Errorf("for GPTBot: %+v", out.Page)
	}
	runCLI("", "check", site.URL, "--page").assertExitCode(t, exitCheckFailed).
		assertStdout(t, "Blocked style sheet: /theme/a.css", "for GPTBot: ", "Microsoft Copilot: not used")
	runCLI("", "check", site.URL+"/old/", "--page").assertExitCode(t, exitCheckFailed).assertStdout(t, "[noindex-hidden]", "“noindex” is never seen")
	runCLI("", "check", site.URL+"/gone", "--page").assertExitCode(t, exitCheckFailed).assertStdout(t, "answered 404 Not Found")
}

func TestCheckSitemaps(t *testing.T) {
	t.Parallel()
	other := testserver.NewSite(t, map[string]string{"/s.xml": "<urlset><url><loc>SITE/private/</loc></url></urlset>"})
	texts := map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /private/\nSitemap: SITE/index.xml\nSitemap: " + other.URL + "/s.xml\n",
		"/index.xml":  "<sitemapindex><sitemap><loc>SITE/1.xml.gz</loc></sitemap><sitemap><loc>SITE/2.xml</loc></sitemap></sitemapindex>",
		"/1.xml.gz":   "<urlset><url><loc>SITE/a</loc></url><url><loc>SITE/b</loc></url></urlset>",
	}
	incompleteSite := testserver.NewSite(t, texts)
	runCLI("", "check", incompleteSite.URL, "--sitemaps").assertExitCode(t, exitCheckFailed).
		assertStdout(t, "2 URLs, 0 blocked", "2.xml (the server answered 404 Not Found)", "add --sitemap-host")

	for second, expected := range map[string]struct{ code, blocked int }{"SITE/c": {code: exitSuccess}, "SITE/private/c": {code: exitCheckFailed, blocked: 1}} {
		site := testserver.NewSite(t, map[string]string{"/robots.txt": texts["/robots.txt"], "/index.xml": texts["/index.xml"], "/1.xml.gz": texts["/1.xml.gz"], "/2.xml": second})
		out, _ := runCheckAsJSON(t, expected.code, site.URL, "--sitemaps")
		if !slices.Equal(out.Sitemaps, []sitemapJSON{{URL: site.URL + "/index.xml", Status: 200, URLs: 3, Blocked: expected.blocked}, {URL: other.URL + "/s.xml"}}) {
			t.Errorf("actual %+v", out.Sitemaps)
		}
		site.AssertRequests(t, "/robots.txt /index.xml /1.xml.gz /2.xml")
	}
	other.AssertRequests(t, "")

	out, _ := runCheckAsJSON(t, exitCheckFailed, incompleteSite.URL, "--sitemaps", "--sitemap-host", other.URL)
	if out.Sitemaps[1] != (sitemapJSON{URL: other.URL + "/s.xml", Status: 200, URLs: 1}) {
		t.Errorf("actual %+v", out.Sitemaps)
	}
	runCLI("", "check", other.URL, "--sitemaps", "--format", "json").assertExitCode(t, exitSuccess).assertStdout(t, "lists no sitemap").
		assertJSON(t, `sitemaps`, `[]`)
}
