package publish

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
)

func fetchFromHandler(t *testing.T, handler http.HandlerFunc) *livesite.RobotsResponse {
	t.Helper()
	site := httptest.NewServer(handler)
	defer site.Close()
	target, err := livesite.ParseTarget(site.URL)
	if err != nil {
		t.Fatal(err)
	}
	response, err := livesite.Fetch(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func formatOutcome(result Result) string {
	parts := []string{string(result.Status)}
	for _, cause := range result.Causes {
		parts = append(parts, string(cause.Kind))
	}
	return strings.Join(parts, " ")
}

func TestCheck(t *testing.T) {
	const (
		old                = wildcardGroup + "Disallow: /wp-admin/\n"
		draft              = old + "User-agent: GPTBot\nDisallow: /\n"
		sitemap            = "Sitemap: http://SITE/sitemap.xml\n" // SITE stands for the test server
		agreeingCloudflare = "# BEGIN Cloudflare Managed content\nUser-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content\n"
		signal             = "Content-Signal: ai-train=no\n"
	)
	for name, c := range map[string]struct {
		status                                 int
		body, draft, before, key, expectedText string
		headers                                []string
		expected                               string
	}{
		"the same bytes":      {body: draft, expected: "live", expectedText: "24 hours"},
		"another layout":      {body: "# Hello\r\nuser-agent: gptbot\r\ndisallow: /\r\n" + old, headers: []string{"Age: 50"}, expected: "live"},
		"an appended sitemap": {body: draft + sitemap, before: old, expected: "live", expectedText: "adds 1 sitemap"},
		"a missing sitemap":   {body: draft, draft: draft + sitemap, before: draft, expected: "not-yet old-file"},
		"a sitemap taken out": {body: draft + sitemap, before: draft + sitemap, expected: "not-yet old-file"},
		"Webflow's sitemap":   {body: draft + sitemap, before: draft + sitemap, key: "webflow", expected: "live"},
		"a missing signal":    {body: old, draft: old + signal, before: old, expected: "not-yet old-file"},
		"a signal taken out":  {body: old + signal, draft: old, expected: "different other-file"},
		"the old file":        {body: old, before: old, headers: []string{"Cf-Cache-Status: MISS", "Age: 0"}, expected: "not-yet old-file"},
		"a cache's age": {body: old, before: old, headers: []string{"Age: 7200", "Cache-Control: max-age=60, s-maxage=18000"},
			expected: "not-yet cache old-file", expectedText: "2 hours old. Clear the cache of your CDN, web host or caching plugin, then check again. Or wait: the copy should expire in about 3 hours."},
		"a cache hit":          {body: old, headers: []string{"X-Cache: TCP_HIT"}, expected: "not-yet cache other-file"},
		"a real file":          {body: old, before: old, key: "rank-math", headers: []string{`ETag: "1"`}, expected: "not-yet real-file old-file"},
		"another file":         {body: wildcardGroup + "Disallow: /\n", before: old, expected: "different other-file"},
		"a staging file":       {body: wildcardGroup + "Disallow: /\nSitemap: https://staging.example/s.xml\n", expected: "different wrong-host other-file", expectedText: "staging.example"},
		"another site's draft": {body: old, draft: blog, expected: "different wrong-host other-file", expectedText: "blog.example"},
		"Cloudflare agrees":    {body: agreeingCloudflare + draft, expected: "live", expectedText: "Cloudflare adds"},
		"Cloudflare blocks":    {body: cloudflare + draft, expected: "different cloudflare", expectedText: "Your file is live"},
		"Cloudflare unblocks":  {body: cloudflare + wildcardGroup + "Disallow: /\n", draft: wildcardGroup + "Disallow: /\n", expected: "different cloudflare", expectedText: "affects search"},
		"Cloudflare, old file": {body: cloudflare + old, before: old, expected: "not-yet old-file"},
		"Cloudflare alone":     {body: cloudflare, expected: "not-yet no-file"},
		"a web page":           {body: "<!DOCTYPE html><p>Soon", expected: "different web-page"},
		"UTF-16":               {body: "\xff\xfeU\x00s\x00", expected: "different encoding"},
		"no file":              {status: 404, expected: "not-yet no-file"},
		"a firewall":           {status: 403, expected: "different firewall"},
		"a failure":            {status: 503, expected: "different server-error"},
	} {
		response := fetchFromHandler(t, func(w http.ResponseWriter, r *http.Request) {
			for _, header := range c.headers {
				key, value, _ := strings.Cut(header, ": ")
				w.Header().Set(key, value)
			}
			w.WriteHeader(max(c.status, http.StatusOK))
			fmt.Fprint(w, strings.ReplaceAll(c.body, "SITE", r.Host))
		})
		host := response.Target.Page.Host
		parse := func(text string) *robots.File { return robots.Parse(strings.ReplaceAll(text, "SITE", host)) }
		request := CheckOptions{Response: response, Draft: parse(draft)}
		if c.draft != "" {
			request.Draft = parse(c.draft)
		}
		if c.before != "" {
			request.Baseline = parse(c.before)
		}
		request.Platform, _ = platform.Lookup(c.key)
		result := Check(t.Context(), request)
		text := result.Headline + " " + strings.Join(result.Notes, " ")
		for _, cause := range result.Causes {
			text += " " + cause.Text + " " + cause.Advice
		}
		if actual := formatOutcome(result); actual != c.expected || !strings.Contains(text, c.expectedText) {
			t.Errorf("%s: actual %q, expected %q: %s", name, actual, c.expected, text)
		}
	}
}

func TestCheckReportsRedirectToOtherHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, wildcardGroup+"Disallow: /\n") }))
	defer other.Close()
	response := fetchFromHandler(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+"/robots.txt", http.StatusFound)
	})
	if actual := formatOutcome(Check(t.Context(), CheckOptions{Response: response, Draft: robots.Parse(wildcardGroup)})); actual != "different wrong-host other-file" {
		t.Errorf("actual %s", actual)
	}
	if result := Check(t.Context(), CheckOptions{Response: response, Draft: response.File}); result.Status != Live || !strings.Contains(strings.Join(result.Notes, " "), "redirects to") {
		t.Errorf("actual %+v", result)
	}
}
