package livesite

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"robotsmith/core/httpclient"
	"robotsmith/core/robots"
	"robotsmith/internal/testserver"
)

// newRoutingHandler serves texts by host and path. A text that starts with "to " is a redirect.
func newRoutingHandler(texts map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		text, found := texts[r.Host+r.URL.RequestURI()]
		if to, redirects := strings.CutPrefix(text, "to "); redirects {
			http.Redirect(w, r, to, http.StatusMovedPermanently)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		if !found {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, text)
	}
}

func fetchPageFrom(t *testing.T, s *testserver.Network, input string) (*PageResponse, error) {
	t.Helper()
	robotsResponse, err := fetchRobotsFrom(t, s, input)
	if err != nil {
		t.Fatal(err)
	}
	return FetchPage(t.Context(), s.Get, robotsResponse)
}

func TestFetchPageIncludesRobotsRedirectHosts(t *testing.T) {
	for redirectURL, isExternal := range map[string]bool{"http://cdn.test/robots.txt": false, "http://cdn.test/files/r.txt": true} {
		s := testserver.NewNetwork(t, newRoutingHandler(map[string]string{
			"site.test/robots.txt": "to " + redirectURL, "site.test/100%25?a": "to http://cdn.test/b/", "cdn.test/b/": "<script src=a.js></script>",
		}))
		robotsResponse, err := fetchPageFrom(t, s, "http://site.test/100%?a#top")
		if err != nil || robotsResponse.Page == nil {
			t.Fatal(robotsResponse, err)
		}
		script := robotsResponse.Page.Resources[0]
		if script.AbsoluteURL != "http://cdn.test/b/a.js" || script.IsExternal != isExternal || robotsResponse.Page.IsExternal != isExternal || len(s.Requests) != 4 {
			t.Errorf("%s: actual %+v after %s", redirectURL, robotsResponse.Page, s.FormatRequests())
		}
	}
}

func TestFetchPageRejectsPrivateRedirect(t *testing.T) {
	s := testserver.NewNetwork(t, newRoutingHandler(map[string]string{"site.test/": "to http://inside.test/"}))
	if _, err := fetchPageFrom(t, s, "http://site.test"); !errors.Is(err, httpclient.ErrPrivateRedirect) || strings.Contains(s.FormatRequests(), "inside") {
		t.Errorf("%v, after %s", err, s.FormatRequests())
	}
}

func fetchSitemapsFrom(t *testing.T, s *testserver.Network, request SitemapRequest) *Sitemaps {
	t.Helper()
	fetched, err := FetchSitemaps(t.Context(), s.Get, request)
	if err != nil {
		t.Fatal(err)
	}
	return fetched
}

func TestFetchSitemapsSkipsHostAfterConsecutiveTimeouts(t *testing.T) {
	var requested string
	get := func(_ context.Context, r httpclient.Request) (*httpclient.Response, error) {
		requested += path.Base(r.URL)
		if strings.HasSuffix(r.URL, "/c") {
			return &httpclient.Response{Status: 200, Body: []byte("http://site.test/page")}, nil
		}
		return nil, &httpclient.UnreachableError{Cause: httpclient.TimeoutError(time.Second)}
	}
	file := robots.Parse("Sitemap: /" + strings.Join(strings.Split("abcdefgh", ""), "\nSitemap: /"))
	fetched, err := FetchSitemaps(t.Context(), get, SitemapRequest{File: file, Site: mustParseTarget(t, "http://site.test")})
	if err != nil || requested != "abcdef" || fetched.FailedSitemaps.Count != 7 || fetched.List.Len() != 1 {
		t.Errorf("actual %+v and %v, after asking for %s", fetched, err, requested)
	}
}

func TestFetchSitemapsRequiresApprovalForOtherHosts(t *testing.T) {
	texts := map[string]string{
		"site.test/index.xml": "<sitemapindex><sitemap><loc>//cdn.test/1.xml</loc></sitemap><sitemap><loc>http://site.test@cdn.test/2.xml</loc></sitemap></sitemapindex>",
		"cdn.test/1.xml":      "http://site.test/a", "cdn.test/2.xml": "http://site.test/b", "cdn.test/3.xml": "http://site.test/c",
	}
	request := SitemapRequest{File: robots.Parse("Sitemap: /index.xml\nSitemap: http://CDN.test:80/3.xml\nSitemap: file:///a\n"), Site: mustParseTarget(t, "http://site.test")}
	if hosts := request.ListOtherHosts(); !slices.Equal(hosts, []string{"cdn.test"}) {
		t.Errorf("other hosts = %q", hosts)
	}
	s := testserver.NewNetwork(t, newRoutingHandler(texts))
	fetched := fetchSitemapsFrom(t, s, request)
	if s.FormatRequests() != "site.test/index.xml" || fetched.List != nil || !slices.Equal(fetched.OtherHosts, []string{"cdn.test"}) || fetched.FailedSitemaps.Count != 4 {
		t.Errorf("actual %+v after %s", fetched.Sitemaps, s.FormatRequests())
	}
	request.File = robots.Parse("Sitemap: /index.xml\nSitemap: http://cdn.test/3.xml\n")
	request.Hosts = []string{"cdn.test"}
	if fetched := fetchSitemapsFrom(t, s, request); fetched.List.Len() != 3 || fetched.OtherHosts != nil {
		t.Errorf("actual %+v after %s", fetched.Sitemaps, s.FormatRequests())
	}
}

func TestFetchSitemapsRejectsPrivateURLListedByPublicSite(t *testing.T) {
	for host, reached := range map[string]bool{"site.test": false, "inside.test": true} {
		for _, proxied := range []bool{false, true} {
			s := testserver.NewNetwork(t, newRoutingHandler(map[string]string{"site.test/moved.xml": "to http://proxy.test/2.xml"}))
			if proxied {
				s.UseProxy()
			}
			fetchSitemapsFrom(t, s, SitemapRequest{
				File: robots.Parse("Sitemap: http://proxy.test/1.xml\nSitemap: http://site.test/moved.xml\n"),
				Site: mustParseTarget(t, "http://"+host), Hosts: []string{"proxy.test", "site.test"},
			})
			if strings.Contains(s.FormatRequests(), "1.xml") != reached || strings.Contains(s.FormatRequests(), "2.xml") {
				t.Errorf("for %s, proxy %v: requested %s", host, proxied, s.FormatRequests())
			}
		}
	}
}
