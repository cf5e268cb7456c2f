package livesite_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"robotsmith/gui/internal/guitest"
)

func TestLiveFileIsFetchedOnlyOnRequest(t *testing.T) {
	const own = "User-agent: *\nDisallow: /own\n"
	const live = "# BEGIN Cloudflare Managed content\nUser-agent: *\nDisallow: /live\n# END Cloudflare Managed Content\n" + own
	var requests atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, live)
	}))
	defer site.Close()
	h := guitest.LaunchWithText(t, guitest.SiteRules+"Sitemap: "+site.URL+"/sitemap.xml\n")
	h.SelectMenuItem("Site", "Fetch Published File…")
	h.TypeText(site.URL + "/live/page")
	if requests.Load() != 0 {
		t.Fatal("it fetched before it was asked to")
	}
	h.Click("Fetch")
	guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.LiveFile.Tab), "200 OK · text/plain", "Cloudflare added lines 1 to 4")
	guitest.AssertVisibleText(t, h.Views.Pages, "Blocked", "line 3  Disallow: /live")

	h.Click("Compare with Draft")
	guitest.AssertVisibleText(t, h.Side.Pages, "Against the file on 127.0.0.1")
	guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.Diff.Tab), "/own")
	h.Panes.LiveFile.Tab.Show()
	h.Click("Open in Editor")
	h.AssertText(own)
	if requests.Load() != 1 {
		t.Errorf("it made %d requests", requests.Load())
	}

	site.Close()
	h.Panes.LiveFile.Tab.Show()
	h.Click("Fetch")
	guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.LiveFile.Tab), "Could not fetch", "nothing about the site's policy")
	if h.Panes.LiveFile.RowCount() > 0 || !h.Panes.LiveFile.OpenButton().Disabled() {
		t.Error("the earlier answer is still shown")
	}
}

func TestLiveFileServerErrorAndCancel(t *testing.T) {
	var stall atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if stall.Load() {
			<-r.Context().Done()
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	defer site.Close()
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	h.Panes.LiveFile.Tab.Activate()
	h.TypeText(site.URL + "\n")
	guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.LiveFile.Tab), "whole site as disallowed")
	guitest.AssertVisibleText(t, h.Views.Pages, "Blocked", "No file: 503")

	stall.Store(true)
	h.StartClick("Fetch")
	h.Click("Cancel")
	guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.LiveFile.Tab), "cancelled")
}
