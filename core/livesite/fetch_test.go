package livesite

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/httpclient"
	"robotsmith/core/robots"
	"robotsmith/internal/testserver"
)

func fetchRobotsFrom(t *testing.T, s *testserver.Network, input string) (*RobotsResponse, error) {
	t.Helper()
	return fetchRobots(t.Context(), s.Get, mustParseTarget(t, input))
}

func mustParseTarget(t *testing.T, input string) Target {
	t.Helper()
	target, err := ParseTarget(input)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func TestFetchRequestsOnlyRobotsFileWithoutCredentials(t *testing.T) {
	s := testserver.NewNetwork(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Host == "site.test" {
			http.SetCookie(w, &http.Cookie{Name: "id", Value: "1", Domain: "test"})
			http.Redirect(w, r, "http://name:secret@cdn.test/r.txt", http.StatusMovedPermanently)
			return
		}
		_, _ = io.WriteString(w, "User-agent: *\nDisallow: /a\nSitemap: http://cdn.test/map.xml\n")
	})
	robotsResponse, err := fetchRobotsFrom(t, s, "http://me:password@site.test/a/page?q=1")
	if err != nil {
		t.Fatal(err)
	}
	var requested []string
	for _, r := range s.Requests {
		requested = append(requested, r.Host+r.RequestURI)
		if r.UserAgent() != httpclient.UserAgent || r.Header.Get("Cookie")+r.Header.Get("Authorization")+r.Referer() != "" {
			t.Errorf("sent %v", r.Header)
		}
	}
	if !slices.Equal(requested, []string{"site.test/robots.txt", "cdn.test/r.txt"}) {
		t.Errorf("requested %q", requested)
	}
	if d := robotsResponse.Evaluate(crawler.ResolveToken("GPTBot")); d.Allowed || d.Line != 2 || robotsResponse.Redirects[0] != (httpclient.Redirect{Status: 301, To: "http://cdn.test/r.txt"}) {
		t.Errorf("actual %+v, %+v", d, robotsResponse)
	}
}

func TestDecideByStatus(t *testing.T) {
	for status, allowed := range map[int]string{
		200: "", 204: "GPTBot Googlebot Amazonbot", 302: "GPTBot Googlebot Amazonbot", 403: "GPTBot Googlebot Amazonbot",
		404: "GPTBot Googlebot Amazonbot", 429: "GPTBot Amazonbot", 500: "Amazonbot", 503: "Amazonbot",
	} {
		robotsResponse, err := fetchRobotsFrom(t, testserver.NewNetwork(t, testserver.NewStaticHandler(status, "text/plain", "User-agent: *\nDisallow: /\n")), "http://site.test")
		if err != nil {
			t.Fatal(err)
		}
		actual := slices.DeleteFunc(strings.Fields("GPTBot Googlebot Amazonbot"), func(token string) bool { return !robotsResponse.Evaluate(crawler.ResolveToken(token)).Allowed })
		if strings.Join(actual, " ") != allowed {
			t.Errorf("%d allows %q, expected %q", status, actual, allowed)
		}
	}
}

func TestDecideOnServerErrorDependsOnVendor(t *testing.T) {
	robotsResponse := &RobotsResponse{Status: http.StatusServiceUnavailable}
	for token, allowed := range map[string]bool{"YandexBot": true, "YandexImages": true, "Amzn-User": true, "Bingbot": false, "MyBot": false} {
		if robotsResponse.Evaluate(crawler.ResolveToken(token)).Allowed != allowed {
			t.Errorf("%s: allowed should be %v", token, allowed)
		}
	}
	if effect := robotsResponse.DescribeEffect(); !strings.Contains(effect, "Yandex") || !strings.Contains(effect, "With no copy") {
		t.Error(effect)
	}
	served := &RobotsResponse{Status: http.StatusOK, File: robots.Parse("")}
	if effect := served.DescribeEffect(); !strings.Contains(effect, "Amazon's may keep one for 30 days") {
		t.Error(effect)
	}
}

func TestWarnings(t *testing.T) {
	const rules = "User-agent: *\nAllow: /\n"
	for _, c := range []struct{ contentType, body, expected string }{
		{"text/plain; charset=utf-8", "# Cloudflare is our CDN\n" + rules, ""},
		{"text/plain", "\n<!DOCTYPE html><p>Hi", "an HTML page"},
		{"text/html", rules, "served as HTML"},
		{"text/plain", "\xff\xfeU\x00", "UTF-16"},
		{"text/plain", strings.Repeat(rules, 30000), "over 500 KiB"},
		{"text/plain", "#\n# BEGIN Cloudflare Managed content\n" + rules + "# END Cloudflare Managed Content\n" + rules, "Cloudflare added lines 2 to 5"},
		{"text/plain", "# BEGIN Cloudflare Bot Preference Sync\r\n# END Cloudflare Bot Preference Sync\r\n" + rules, "Cloudflare added lines 1 to 2"},
	} {
		robotsResponse, err := fetchRobotsFrom(t, testserver.NewNetwork(t, testserver.NewStaticHandler(200, c.contentType, c.body)), "http://site.test")
		if err != nil {
			t.Fatal(err)
		}
		if actual := strings.Join(robotsResponse.ListWarnings(), "\n"); !strings.Contains(actual, c.expected) || (actual == "") != (c.expected == "") {
			t.Errorf("%.40q: actual %q, expected %q", c.body, actual, c.expected)
		}
	}
}

func TestFetchFollowsAtMostFiveRedirects(t *testing.T) {
	for hops, found := range map[int]bool{5: true, 6: false} {
		s := testserver.NewNetwork(t, func(w http.ResponseWriter, r *http.Request) {
			if len(r.URL.RawQuery) < hops {
				http.Redirect(w, r, "?x"+r.URL.RawQuery, http.StatusFound)
			}
		})
		robotsResponse, err := fetchRobotsFrom(t, s, "http://site.test")
		if err != nil || (robotsResponse.File != nil) != found || len(s.Requests) != 6 || strings.Contains(robotsResponse.DescribeEffect(), "too many") == found {
			t.Errorf("%d hops: %+v, %v", hops, robotsResponse, err)
		}
	}
}

func TestParseTarget(t *testing.T) {
	for input, expected := range map[string]string{
		"example.com":                     "https://example.com/robots.txt /",
		" HTTP://Example.com:8080/A b#c ": "http://example.com:8080/robots.txt /A%20b",
		"example.zip?next=http://a":       "https://example.zip/robots.txt /?next=http://a",
		"localhost:3000/a":                "http://localhost:3000/robots.txt /a",
		"//example.com/a":                 "https://example.com/robots.txt /a",
		"[::1]:81":                        "http://[::1]:81/robots.txt /",
	} {
		if target := mustParseTarget(t, input); target.FileURL()+" "+target.Page.Path != expected {
			t.Errorf("%q: actual %s %s", input, target.FileURL(), target.Page.Path)
		}
	}
	for _, input := range []string{"", "/path", "ftp://example.com", "file:///a", "file:/a", "https://", "mailto:a@example.com", "two words", "javascript:x"} {
		if target, err := ParseTarget(input); err == nil {
			t.Errorf("%q gives %s", input, target.FileURL())
		}
	}
}

func TestParseTargetRejectsFileNames(t *testing.T) {
	for input, isFile := range map[string]bool{"robots.txt": true, "./robots.txt": true, "../a/robots.txt": true, "example.com/robots.txt": false} {
		if _, err := ParseTarget(input); (err != nil) != isFile {
			t.Errorf("%s: actual %v", input, err)
		}
	}
}
