package urllist_test

import (
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/gui/internal/guitest"
)

const (
	shopRules   = "User-agent: *\nDisallow: /old/\n\nSitemap: https://example.com/sitemap.xml\n"
	searchPages = "Top pages,Clicks,Impressions\n" +
		"https://example.com/blog/a,10,9000\nhttps://example.com/,600,700\nhttps://example.com/blog/b,300,400\nhttps://example.com/old/x,90,100\n"
)

func selectMenuItem(h *guitest.Harness, items []*fyne.MenuItem, label string) {
	h.T.Helper()
	for _, item := range items {
		if item.Label == label {
			item.Action()
			h.RunUntilIdle()
			return
		}
	}
	h.T.Fatalf("there is no item %q", label)
}

func TestWeightedListShowsClicksLostPerRule(t *testing.T) {
	h := guitest.LaunchWithText(t, shopRules)
	pasteList(h, searchPages)
	urls := h.Panes.URLs
	assertURLs(h, "/", "/blog/b", "/old/x", "/blog/a")
	guitest.AssertVisibleText(t, urls.Tab.Content, "Clicks", "1,000", "Home page", "310 clicks", "Googlebot: 1 blocked, with 9% of your clicks")
	if findings := h.Session.Snapshot().Findings; len(findings) != 1 || findings[0].Code != "traffic-blocked" {
		t.Errorf("the findings are %+v", findings)
	}
	urls.Grid().OnHeader(1)
	h.RunUntilIdle()
	assertURLs(h, "/blog/a", "/old/x", "/blog/b", "/")

	urls.SizeBy().SetSelected("Impressions")
	h.RunUntilIdle()
	assertURLs(h, "/blog/a", "/", "/blog/b", "/old/x")

	h.SelectMenuItem("Site", "Close URL List")
	if findings := h.Session.Snapshot().Findings; len(findings) != 0 {
		t.Errorf("without the list, the findings are %+v", findings)
	}
}

func TestBlockPrefixAndAllowURL(t *testing.T) {
	h := guitest.LaunchWithText(t, shopRules)
	pasteList(h, searchPages)
	urls := h.Panes.URLs
	urls.SelectTile(1)
	h.RunUntilIdle()
	assertURLs(h, "/blog/b", "/blog/a")
	selectMenuItem(h, urls.BlockItems(), "Block the folder /blog/ for all crawlers…")
	h.AssertDialog("Googlebot loses 2 pages with 31% of your clicks", "Disallow: /blog/")
	h.AssertText(shopRules)
	h.Click("Apply Anyway")
	h.AssertDecision("Googlebot", "/blog/a", false)
	guitest.AssertVisibleText(t, urls.Tab.Content, "Newly blocked")

	urls.Grid().SelectCell(0, 0)
	selectMenuItem(h, urls.AllowItems(), "Allow the URL /blog/b for all crawlers that you let in…")
	h.AssertDialog("Googlebot gains 1 page with 30% of your clicks")
	h.Click("Apply")
	h.AssertDecision("Googlebot", "/blog/b", true)
	h.AssertDecision("Googlebot", "/blog/a", false)
	h.Click("Back")
	assertURLs(h, "/", "/blog/b", "/old/x", "/blog/a")

	h.Panes.Diff.Tab.Activate()
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, h.Panes.Diff.Tab.Content, "Googlebot loses 1 page with 1% of your clicks")
}

func TestFormConfirmsClickLoss(t *testing.T) {
	h := guitest.LaunchWithText(t, shopRules)
	pasteList(h, searchPages)
	h.Edit.Activate()
	h.RunUntilIdle()
	field := h.FindEntry("Add a path")
	field.SetText("/blog/")
	field.OnSubmitted(field.Text)
	h.RunUntilIdle()
	h.AssertDialog("Googlebot loses 2 pages with 31% of your clicks")
	h.Click("Cancel")
	h.AssertText(shopRules)
}

func TestAmbiguousWeightsPromptUser(t *testing.T) {
	h := guitest.LaunchWithText(t, shopRules)
	pasteList(h, "Page;May Traffic;June Traffic\n/a;0;9\n/b;1.234;2\n")
	h.AssertDialog("Which column says how much each page matters?")
	h.Click("Weigh by This Column")
	h.AssertDialog("How large is “1.234”?")
	h.Click("It Is 1234")
	h.AssertNoDialog()
	assertURLs(h, "/b", "/a")
	guitest.AssertVisibleText(t, h.Panes.URLs.Tab.Content, "1,234")
}

func TestPublishShowsClickLossFirst(t *testing.T) {
	h := guitest.LaunchWithText(t, shopRules)
	pasteList(h, searchPages)
	h.Session.DeclareNoLiveFile()
	h.Panes.Publish.Tab.Activate()
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, h.Panes.Publish.Tab.Content, "can cost you visits", "Googlebot loses 1 page with 9% of your clicks")
}
