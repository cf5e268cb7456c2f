package accesslog_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"robotsmith/core/httpclient"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/panes/accesslog"
	"robotsmith/gui/widgets/richtext"
	"robotsmith/internal/testgen"
)

func TestLogsFollowTheEditor(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	h.DropFiles(guitest.CreateTempFile(t, "access.log", guitest.BlogRequest), guitest.CreateTempFile(t, "access.log.1", guitest.BlogRequest+"junk\n"))
	guitest.AssertVisibleText(t, h.Views.Pages, "GPTBot", "2026-03-01 10:00", "2 of them disallowed", "can be forged", "1 line could not be read")
	guitest.AssertVisibleText(t, guitest.FindAll[*richtext.Page](h.Panes.Logs.Tab.Content)[1], "2 × /blog/a  line 5", "200 (2)")

	h.PickerResults = []string{guitest.CreateTempFile(t, "list.txt", guitest.SiteList)}
	h.SelectMenuItem("Site", "Add Another Log…")
	h.AssertDialog("not an access log")
	h.Click("Close")

	h.ReplaceText("/blog/", "/shop")
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, h.Views.Pages, "2 by known crawlers, 0 of them disallowed")
}

func TestLargeLogsAreRecountedOnlyOnRequest(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	h.DropFiles(guitest.CreateTempFile(t, "access.log", strings.Repeat(guitest.BlogRequest, accesslog.MaxAutoRecountRequests+1)))
	h.ReplaceText("/blog/", "/shop")
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, h.Views.Pages, "The text has changed")
	path := filepath.Join(t.TempDir(), "summary.csv")
	h.PickerResults = []string{path}
	h.Click("Export…")
	if actual := guitest.ReadFile(t, path); !strings.Contains(actual, "\nGPTBot,200001,0,") {
		t.Errorf("exported %q", actual)
	}
	h.Click("Check Again")
	guitest.AssertVisibleText(t, h.Views.Pages, " 0 of them disallowed")
}

// openMonthOfLogs opens a directory that holds one month of logs, and returns the findings page.
func openMonthOfLogs(t *testing.T) (*guitest.Harness, *richtext.Page) {
	h := guitest.LaunchWithText(t, testgen.LogRobots)
	h.PickerResults = []string{testgen.CreateTempDir(t, map[string]string{"access.log": testgen.GenerateAccessLog(6000)})}
	h.SelectMenuItem("View", "Logs")
	h.Click("Open Folder…")
	return h, guitest.FindPage(h.Panes.Logs.Tab)
}

// getPageText includes the text that is scrolled out of view.
func getPageText(page *richtext.Page) string {
	var text strings.Builder
	for _, block := range page.Blocks {
		text.WriteString(strings.ReplaceAll(block.String(), "\u00a0", " ") + "\n")
	}
	return text.String()
}

func assertPageContains(t *testing.T, page *richtext.Page, text string, expected bool) {
	t.Helper()
	if strings.Contains(getPageText(page), text) != expected {
		t.Errorf("%q: want it there: %v, in\n%s", text, expected, getPageText(page))
	}
}

func TestFindingsOfferAFix(t *testing.T) {
	h, page := openMonthOfLogs(t)
	guitest.AssertVisibleText(t, h.Views.Pages, "Your server turns away OAI-SearchBot", "/robots.txt fails for Googlebot")
	h.TapLink(page, richtext.PreventWrapping("Block HatHarvester…"))
	h.Click("Apply")
	h.AssertDecision("HatHarvester", "/", false)
	assertPageContains(t, page, "This file blocks it", true)

	h.DropFiles(guitest.CreateTempFile(t, "Pages.csv", "Top pages,Clicks\nhttps://example.com/shop?sort=new,12\nhttps://example.com/a,5\nhttps://example.com/admin/?sort=up,1\n"))
	h.SelectMenuItem("View", "Logs")
	assertPageContains(t, page, "It risks 12 clicks, on 1 URL", true)
	h.TapLink(page, richtext.PreventWrapping("Add the rule…"))
	h.AssertDialog("would have saved", "67% of your clicks (12)")
	h.Click("Apply Anyway")
	h.AssertDecision("Googlebot", "/shop?a=1&sort=new", false)
	assertPageContains(t, page, "the parameter sort", false)
	assertPageContains(t, page, "Googlebot was served", false)
}

func TestSinceExcludesEarlierRequests(t *testing.T) {
	h, page := openMonthOfLogs(t)
	assertPageContains(t, page, "GPTBot was served", true)
	h.FindEntry("YYYY-MM-DD").SetText("15 Dec")
	h.Click("Count")
	h.AssertDialog("year-month-day")
	h.Click("Close")
	h.FindEntry("YYYY-MM-DD").SetText("2026-12-15")
	h.Click("Count")
	assertPageContains(t, page, "GPTBot was served", false)
	if actual := h.Panes.Logs.ChartText(); !strings.HasSuffix(actual, "|1 Dec 2026|31 Dec 2026|Live since 15 Dec") {
		t.Errorf("the chart says %s", actual)
	}
}

func TestIgnoredRulesLinkToServerRules(t *testing.T) {
	h, page := openMonthOfLogs(t)
	h.TapLink(page, richtext.PreventWrapping("Get server rules"))
	if !h.Panes.ServerConfig.Tab.Visible() {
		t.Error("the server rules are not in view")
	}
}

func TestMultipleHostsPromptForSelection(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	h.DropFiles(testgen.CreateTempDir(t, map[string]string{"a.log": "a.example:443 " + guitest.BlogRequest, "b.log": "b.example:443 " + guitest.BlogRequest}))
	guitest.AssertVisibleText(t, h.Views.Pages, "Which host")
	guitest.AssertNoVisibleText(t, h.Views.Pages, "GPTBot")
	h.TapLink(guitest.FindPage(h.Panes.Logs.Tab), "b.example")
	guitest.AssertVisibleText(t, h.Views.Pages, "1 by known crawlers", "1 request not for b.example")
}

func TestIPRangesAreFetchedOnlyOnRequest(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = w.Write([]byte(testgen.LogRanges))
	}))
	defer server.Close()
	h := guitest.LaunchWithText(t, testgen.LogRobots)
	h.App.Get = func(ctx context.Context, _ httpclient.Request) (*httpclient.Response, error) {
		return httpclient.Get(ctx, httpclient.Request{URL: server.URL})
	}
	h.DropFiles(guitest.CreateTempFile(t, "access.log", testgen.GenerateAccessLog(6000)))
	page := guitest.FindPage(h.Panes.Logs.Tab)
	h.TapLink(page, richtext.PreventWrapping("Load a list from a file…"))
	h.PickerResults = []string{guitest.CreateTempFile(t, "google.json", testgen.LogRanges)}
	h.Click("Choose File…")
	assertPageContains(t, page, "not in the vendor's list of 2026-12-01", true)

	h.TapLink(page, richtext.PreventWrapping("Fetch the vendors' lists…"))
	if requests.Load() > 0 {
		t.Fatal("a list was fetched before the user agreed")
	}
	h.Click("Fetch")
	h.AssertNoDialog()
	assertPageContains(t, page, "Bingbot: all", true)
}

func TestTheReviewIncludesTheLogs(t *testing.T) {
	h, _ := openMonthOfLogs(t)
	path := filepath.Join(t.TempDir(), "review.html")
	h.PickerResults = []string{path}
	h.SelectMenuItem("File", "Export for Review…")
	h.ClickIn(h.TopLayer(), "Export…")
	if actual := guitest.ReadFile(t, path); !strings.Contains(actual, "turns away OAI-SearchBot") || strings.Contains(actual, "203.0.113.") {
		t.Errorf("exported %s", actual)
	}
}
