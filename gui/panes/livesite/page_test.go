package livesite_test

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/core/audit"
	"robotsmith/gui/internal/guitest"
	"robotsmith/internal/testserver"
)

const themeBlocked = "User-agent: *\nDisallow: /theme/\nDisallow: /old/\n"

func newPages(t *testing.T) *testserver.Site {
	return testserver.NewSite(t, map[string]string{
		"/robots.txt": themeBlocked,
		"/post":       `<html><meta name=robots content=nosnippet><script src=/open.js></script><script src=/theme/a.js></script><img src=//cdn.example/theme/a.png>`,
		"/old/":       `<html><meta name=robots content=noindex>`,
		"/slow":       testserver.NoResponse,
	})
}

func fetchPage(h *guitest.Harness, address string) {
	h.SelectMenuItem("Site", "Check a Page…")
	h.FindEntry("One of your pages").SetText(address)
	h.Click("Fetch Page")
}

func hasFinding(h *guitest.Harness, code string) bool {
	return slices.ContainsFunc(h.Session.Snapshot().Findings, func(f audit.Finding) bool { return f.Code == code })
}

func TestPageResourcesAndTags(t *testing.T) {
	site := newPages(t)
	h := guitest.LaunchWithText(t, themeBlocked)
	if hasFinding(h, "assets-blocked") {
		t.Fatal("the rules alone raise assets-blocked")
	}
	fetchPage(h, site.URL+"/post")
	site.AssertRequests(t, "/robots.txt /post")
	guitest.AssertVisibleText(t, h.Views.Pages, "Googlebot and Bingbot may not fetch 1 script that the page needs.", "Google AI Overviews: not used", "Another host")
	if !hasFinding(h, "assets-blocked") {
		t.Error("the page is no evidence")
	}
	h.Panes.Page.Table().SelectRow(0)
	guitest.AssertVisibleText(t, h.Views.Pages, "line 2  Disallow: /theme/")

	h.ReplaceText("Disallow: /theme/\n", "")
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, h.Views.Pages, "Live now: Googlebot and Bingbot may not fetch 1 script", "Your draft: Google and Bing may fetch the page, and all")
	h.Panes.Page.Table().SelectRow(0)
	h.Panes.Page.Table().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	h.RunUntilIdle()
	if actual := h.PathField().Text; actual != "/theme/a.js" {
		t.Errorf("the tester has %q", actual)
	}
	h.Panes.Overview.Tab.Show()
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, h.Views.Pages, "Not used: /post", "No text under its title: /post")

	fetchPage(h, site.URL+"/old/")
	guitest.AssertVisibleText(t, h.Views.Pages, "may not fetch the page itself", "is never seen")
	if !hasFinding(h, "noindex-hidden") {
		t.Error("the hidden noindex is not found")
	}
	fetchPage(h, site.URL+"/gone")
	guitest.AssertVisibleText(t, h.Views.Pages, "answered 404 Not Found")
	if hasFinding(h, "noindex-hidden") {
		t.Error("the earlier page is still evidence")
	}
}

func TestAnotherSitesPageIsNoEvidence(t *testing.T) {
	h := guitest.LaunchWithText(t, themeBlocked+"Sitemap: https://shop.example/sitemap.xml\n")
	fetchPage(h, newPages(t).URL+"/old/")
	guitest.AssertVisibleText(t, h.Views.Pages, "Your draft is for another site")
	if hasFinding(h, "noindex-hidden") {
		t.Error("it raises noindex-hidden")
	}
}

func TestPageIsClearedWithItsSiteAndFetchIsCancellable(t *testing.T) {
	site := newPages(t)
	h := guitest.LaunchWithText(t, themeBlocked)
	fetchPage(h, site.URL+"/old/")
	h.FindEntry("One of your pages").SetText(site.URL + "/slow")
	h.StartClick("Fetch Page")
	h.Click("Cancel")
	guitest.AssertVisibleText(t, h.Views.Pages, "The fetch was cancelled.")

	h.Session.OpenPath(guitest.CreateTempFile(t, "other.txt", themeBlocked))
	h.RunUntilIdle()
	h.SelectMenuItem("Site", "Check a Page…")
	guitest.AssertVisibleText(t, h.Views.Pages, "See a page as crawlers do.")
	if hasFinding(h, "noindex-hidden") {
		t.Error("the last site's page is evidence")
	}
}
