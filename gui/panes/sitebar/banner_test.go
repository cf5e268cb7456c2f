package sitebar_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/gui/internal/guitest"
)

const (
	liveFilePrompt    = "Does your site already have a robots.txt?"
	mergePrompt       = "Apply “AI search yes, training no”"
	userFile          = "User-agent: *\r\nDisallow: /wp-admin/\r\nAllow: /wp-admin/admin-ajax.php\r\nDisallow: /thanks/\r\n"
	cloudflareSection = "# BEGIN Cloudflare Managed content\nUser-agent: CCBot\nDisallow: /\n# END Cloudflare Managed Content\n"
)

// startServer starts a loopback server with a fixed response, and returns its host.
func startServer(t *testing.T, status int, body string) (host string, requestCount *atomic.Int32) {
	requestCount = &atomic.Int32{}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requestCount.Add(1)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(site.Close)
	return strings.TrimPrefix(site.URL, "http://"), requestCount
}

func typeURL(h *guitest.Harness, address string) {
	h.Fyne.Canvas().Focus(h.FindEntry("Its address"))
	h.TypeText(address)
}

func TestLiveFileReplacesDraftAndMergeIsOffered(t *testing.T) {
	for name, provideFile := range map[string]func(h *guitest.Harness){
		"fetched": func(h *guitest.Harness) { h.Click("Fetch It") },
		"opened": func(h *guitest.Harness) {
			h.PickerResults = []string{guitest.CreateTempFile(h.T, "robots.txt", userFile)}
			h.Click("Open a File…")
		},
		"pasted": func(h *guitest.Harness) {
			h.FyneApp.Clipboard().SetContent(cloudflareSection + userFile)
			h.Click("Paste It")
		},
	} {
		t.Run(name, func(t *testing.T) {
			host, requestCount := startServer(t, http.StatusOK, cloudflareSection+userFile)
			h := guitest.Launch(t, "")
			guitest.AssertVisibleText(t, h.TopLayer(), liveFilePrompt, "AI training", "Findings", "Googlebot")
			typeURL(h, host)
			provideFile(h)
			h.AssertNoDialog()
			h.AssertText(userFile)
			if fetched := requestCount.Load() > 0; fetched != (name == "fetched") {
				t.Errorf("there were %d requests", requestCount.Load())
			}
			if live, _ := h.Session.Site().LiveFile(); live == nil || !strings.HasPrefix(h.Fyne.Title(), host+": ") {
				t.Errorf("the title is %q, and the live file %v", h.Fyne.Title(), live)
			}

			h.Click(mergePrompt)
			h.AssertDecision("GPTBot", "/", false)
			h.AssertDecision("OAI-SearchBot", "/", true)
			h.AssertDecision("Googlebot", "/thanks/", false)
			h.AssertDecision("Googlebot", "/wp-admin/admin-ajax.php", true)
			guitest.AssertNoVisibleText(t, h.TopLayer(), liveFilePrompt, mergePrompt)
			h.Editor.Undo()
			h.AssertText(userFile)
		})
	}
}

func TestEarlierSelectionsAreMerged(t *testing.T) {
	host, _ := startServer(t, http.StatusOK, userFile)
	h := guitest.Launch(t, "")
	h.SelectAccessMode(crawler.AISearch, "Block")
	typeURL(h, host+"\n")
	h.AssertNoDialog()
	h.Click("Apply My Choices")
	h.AssertDecision("OAI-SearchBot", "/", false)
	h.AssertDecision("Googlebot", "/thanks/", false)
}

func TestTypedTextIsNotReplacedWithoutConfirmation(t *testing.T) {
	host, _ := startServer(t, http.StatusOK, userFile)
	h := guitest.Launch(t, "")
	h.Editor.Focus()
	h.TypeText("# mine\n")
	typeURL(h, host+"\n")
	h.AssertDialog("Save your changes?")
}

func TestOnlyMissingFileResponseDismissesPrompt(t *testing.T) {
	for _, c := range []struct {
		status         int
		body, expected string
		stillRequests  bool
	}{
		{http.StatusNotFound, "", "has no robots.txt", false},
		{http.StatusOK, "\n", "is empty", false},
		{http.StatusOK, cloudflareSection, "only Cloudflare's lines", false},
		{http.StatusForbidden, "", "does not say whether it has one", true},
		{http.StatusServiceUnavailable, "", "does not say whether it has one", true},
		{http.StatusOK, "<!DOCTYPE html><html><body>Welcome</body></html>", "a web page", true},
	} {
		host, _ := startServer(t, c.status, c.body)
		h := guitest.Launch(t, "")
		typeURL(h, host+"\n")
		h.AssertText(policy.DefaultDraft())
		guitest.AssertVisibleText(t, h.TopLayer(), c.expected)
		if isVisible := strings.Contains(guitest.CollectVisibleText(h.TopLayer()), liveFilePrompt); isVisible != c.stillRequests {
			t.Errorf("after %d %q, asking is %v", c.status, c.body, isVisible)
		}
	}
}

func TestInvalidInputShowsInstructions(t *testing.T) {
	h := guitest.Launch(t, "")
	h.Click("Fetch It")
	guitest.AssertVisibleText(t, h.Panes.Banner.View, "Give the site's address")
	h.FyneApp.Clipboard().SetContent("Dear Ann,")
	h.Click("Paste It")
	guitest.AssertVisibleText(t, h.Panes.Banner.View, "holds no robots.txt")
	h.AssertText(policy.DefaultDraft())
}

func TestPromptIsShownOnlyForNewDraft(t *testing.T) {
	h := guitest.LaunchWithText(t, userFile)
	guitest.AssertNoVisibleText(t, h.TopLayer(), liveFilePrompt, mergePrompt)
	h.SelectMenuItem("File", "New")
	h.Click("It Has None")
	guitest.AssertNoVisibleText(t, h.TopLayer(), liveFilePrompt)
	if file, known := h.Session.Site().LiveFile(); file != nil || !known {
		t.Errorf("the live file is %v, known %v", file, known)
	}
	h.SelectMenuItem("File", "New")
	guitest.AssertVisibleText(t, h.TopLayer(), liveFilePrompt)
}

func TestOnlyAWholeFileReplacesOnlyAnUntouchedDraft(t *testing.T) {
	draft := policy.DefaultDraft()
	plain := strings.ReplaceAll(userFile, "\r", "")
	for _, c := range []struct{ text, pasted, expected string }{
		{"", userFile, userFile},
		{"", "Disallow: /a/\n", "Disallow: /a/\n" + draft},
		{"#\n", plain, "#\n" + plain + draft},
	} {
		h := guitest.Launch(t, "")
		h.Editor.Focus()
		h.TypeText(c.text)
		h.FyneApp.Clipboard().SetContent(c.pasted)
		h.SelectMenuItem("Edit", "Paste")
		h.AssertText(c.expected)
		h.SelectMenuItem("Edit", "Undo")
		h.AssertText(c.text + draft)
	}
}

func TestPromptHasInitialFocus(t *testing.T) {
	host, _ := startServer(t, http.StatusOK, userFile)
	h := guitest.Launch(t, "")
	h.TypeText(host + "\n")
	h.AssertText(userFile)

	h = guitest.Launch(t, "")
	h.FyneApp.Clipboard().SetContent(userFile)
	h.SelectMenuItem("Edit", "Paste")
	h.AssertText(userFile)
}

func TestPromptMovesFormDown(t *testing.T) {
	h := guitest.LaunchWithText(t, userFile)
	formTop := func() float32 { return h.FyneApp.Driver().AbsolutePositionForObject(h.Panes.Form.View).Y }
	preferred := formTop()
	h.SelectMenuItem("File", "New")
	if bannerHeight := h.Panes.Banner.View.MinSize().Height; bannerHeight == 0 || formTop() < preferred+bannerHeight {
		t.Errorf("the form moved from %v to %v, for a bar of %v", preferred, formTop(), bannerHeight)
	}
	h.Click("It Has None")
	if formTop() != preferred {
		t.Errorf("the form stayed at %v, not %v", formTop(), preferred)
	}
}

func TestMergePromptHidesOncePolicyIsApplied(t *testing.T) {
	h := guitest.Launch(t, "")
	h.FyneApp.Clipboard().SetContent(userFile)
	h.Click("Paste It")
	h.ReplaceText("/thanks/", "/thank-you/")
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, h.TopLayer(), mergePrompt)
	h.SelectAccessMode(crawler.AITraining, "Block")
	h.RunUntilIdle()
	guitest.AssertNoVisibleText(t, h.TopLayer(), mergePrompt)
}

func TestAStagingFileIsOfferedGoLive(t *testing.T) {
	host, _ := startServer(t, http.StatusOK, "User-agent: *\nDisallow: /\nDisallow: /admin/\n")
	h := guitest.Launch(t, "")
	typeURL(h, host)
	h.Click("Fetch It")
	h.Click("Go Live and " + mergePrompt)
	h.AssertDecision("Googlebot", "/", true)
	h.AssertDecision("Google-InspectionTool", "/", true)
	h.AssertDecision("Googlebot", "/admin/", false)
	h.AssertDecision("GPTBot", "/", false)
}
