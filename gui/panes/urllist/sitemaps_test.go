package urllist_test

import (
	"testing"

	"robotsmith/core/livesite"
	"robotsmith/gui/internal/guitest"
	"robotsmith/internal/testserver"
)

func launchWithSite(t *testing.T, site *testserver.Site, text string) *guitest.Harness {
	h := guitest.LaunchWithText(t, text)
	target, err := livesite.ParseTarget(site.URL)
	if err != nil {
		t.Fatal(err)
	}
	h.Session.SetOrigin(target)
	h.RunUntilIdle()
	return h
}

func assertFetched(t *testing.T, h *guitest.Harness, count, missing int) {
	t.Helper()
	h.AssertNoDialog()
	if list := h.Session.Site().List; list == nil || list.Len() != count || list.FailedSitemaps.Count != missing {
		t.Errorf("actual %+v, expected %d URLs and %d missing", list, count, missing)
	}
}

func TestSitemapsOnAnotherHostNeedConfirmation(t *testing.T) {
	listed := testserver.NewSite(t, map[string]string{"/s.txt": "SITE/listed"})
	indexed := testserver.NewSite(t, map[string]string{"/s.txt": "SITE/indexed"})
	site := testserver.NewSite(t, map[string]string{
		"/index.xml": "<sitemapindex><sitemap><loc>SITE/1.txt</loc></sitemap><sitemap><loc>" + indexed.URL + "/s.txt</loc></sitemap></sitemapindex>",
		"/1.txt":     "SITE/a\nSITE/b\n",
	})
	h := launchWithSite(t, site, "Sitemap: "+site.URL+"/index.xml\nSitemap: "+listed.URL+"/s.txt\n")
	h.SelectMenuItem("Site", "Fetch the Sitemaps")
	h.AssertDialog("another host", listed.URL[len("http://"):])
	site.AssertRequests(t, "")
	h.Click("Leave Those Out")
	h.AssertDialog("another host", indexed.URL[len("http://"):])
	h.Click("Leave Those Out")
	assertFetched(t, h, 2, 2)
	site.AssertRequests(t, "/index.xml /1.txt")
	listed.AssertRequests(t, "")
	indexed.AssertRequests(t, "")

	h.Click("Fetch Sitemaps")
	h.Click("Fetch Those Too")
	h.Click("Fetch Those Too")
	assertFetched(t, h, 4, 0)
}

func TestSitemapsOfUnnamedSiteNeedConfirmation(t *testing.T) {
	site := testserver.NewSite(t, map[string]string{"/s.txt": "SITE/a"})
	h := guitest.LaunchWithText(t, "Sitemap: "+site.URL+"/s.txt\n")
	h.SelectMenuItem("Site", "Fetch the Sitemaps")
	h.AssertDialog("Fetch from 127.0.0.1")
	site.AssertRequests(t, "")
	h.Click("Fetch")
	assertFetched(t, h, 1, 0)
}

func TestAFailedOrCancelledFetchKeepsTheList(t *testing.T) {
	site := testserver.NewSite(t, map[string]string{"/s.txt": "SITE/a", "/slow": testserver.NoResponse})
	h := launchWithSite(t, site, "Sitemap: "+site.URL+"/s.txt\n")
	h.SelectMenuItem("Site", "Fetch the Sitemaps")
	h.ReplaceText("/s.txt", "/slow")
	h.RunUntilIdle()
	h.StartClick("Fetch Sitemaps")
	h.Click("Cancel")
	assertFetched(t, h, 1, 0)

	h.ReplaceText("/slow", "/gone")
	h.SelectMenuItem("Site", "Fetch the Sitemaps")
	h.AssertDialog("were not loaded", "404 Not Found")
	h.Click("Close")
	assertFetched(t, h, 1, 0)

	h.ReplaceText("Sitemap:", "#")
	h.SelectMenuItem("Site", "Fetch the Sitemaps")
	h.AssertDialog("lists no sitemap")
}
