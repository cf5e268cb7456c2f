package urllist_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"robotsmith/core/crawler"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/widgets"
	"robotsmith/internal/testgen"
)

func pasteList(h *guitest.Harness, text string) {
	h.FyneApp.Clipboard().SetContent(text)
	h.SelectMenuItem("Site", "Paste URL List")
}

func assertURLs(h *guitest.Harness, expected ...string) {
	h.T.Helper()
	var actual []string
	for row := range h.Panes.URLs.Grid().Rows {
		actual = append(actual, h.Panes.URLs.Grid().URL(row))
	}
	if !slices.Equal(actual, expected) {
		h.T.Errorf("the table has %q, want %q", actual, expected)
	}
}

func filterURLs(h *guitest.Harness, label string) {
	h.T.Helper()
	if !slices.Contains(h.Panes.URLs.Filter().Options, label) {
		h.T.Fatalf("there is no filter %q in %q", label, h.Panes.URLs.Filter().Options)
	}
	h.Panes.URLs.Filter().SetSelected(label)
	h.RunUntilIdle()
}

func TestManyURLsFollowsTheEditor(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	pasteList(h, guitest.SiteList+"not a url\n")
	pane := h.Panes.URLs.Tab.Content
	guitest.AssertVisibleText(t, pane, "on example.com", "GPTBot", "1 blocked", "Blocked · line 5", "3 URLs from the pasted list")
	h.Click("1 row could not be read")
	h.Click("Copy")
	if actual := h.FyneApp.Clipboard().Content(); !strings.Contains(actual, "line 4: not a url") {
		t.Errorf("the details are %q", actual)
	}

	filterURLs(h, "Blocked for any (2)")
	assertURLs(h, "/blog/a", "/admin/x")
	filterURLs(h, "Blocked: GPTBot (1)")
	assertURLs(h, "/blog/a")
	filterURLs(h, "Changed since opened (0)")
	guitest.AssertVisibleText(t, pane, "No URL matches")
	h.ReplaceText("/blog/", "/shop")
	h.RunUntilIdle()
	assertURLs(h, "/blog/a", "/shop")
	guitest.AssertVisibleText(t, pane, "2 changed since the file was opened")
	h.Panes.URLs.Search().SetText("SHOP")
	h.RunUntilIdle()
	assertURLs(h, "/shop")

	h.SelectMenuItem("Site", "Close URL List")
	guitest.AssertVisibleText(t, pane, "Open, paste or drop")
}

func TestManyURLsSortsAndLinksToRule(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	pasteList(h, guitest.SiteList)
	for _, expected := range [][]string{{"/admin/x", "/blog/a", "/shop"}, {"/shop", "/blog/a", "/admin/x"}, {"/blog/a", "/shop", "/admin/x"}} {
		test.TapAt(h.Panes.URLs.Grid(), fyne.NewPos(20, 10))
		h.RunUntilIdle()
		assertURLs(h, expected...)
	}
	h.PressKey(fyne.KeyDown)
	if h.Editor.CaretLine() != 5 {
		t.Errorf("the caret is on line %d, expected 5", h.Editor.CaretLine())
	}
	h.PressKey(fyne.KeyReturn)
	guitest.AssertVisibleText(t, h.Views.Pages, "Blocked for GPTBot: /blog/a")
}

func TestManyURLsCountsByRule(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	pasteList(h, guitest.SiteList+"/blog/b\n")
	h.Panes.URLs.ShowRules()
	guitest.AssertVisibleText(t, h.Panes.URLs.Rules().View, "2\n5\nDisallow: /blog/")
	h.Panes.URLs.Rules().SelectRow(0)
	h.RunUntilIdle()
	h.ReplaceText("User-agent: *", "# moved down\nUser-agent: *")
	h.RunUntilIdle()
	assertURLs(h, "/blog/a", "/blog/b")
	guitest.AssertVisibleText(t, h.Views.Pages, "decided by line 6")
}

func TestDroppedSitemapAndTableWithTwoColumns(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	h.DropFiles(guitest.CreateTempFile(t, "sitemap.xml", "<urlset><url><loc>/blog/a</loc></url><url><loc>/admin/</loc></url></urlset>"))
	assertURLs(h, "/admin/", "/blog/a")
	guitest.AssertVisibleText(t, h.Views.Pages, "Search engines may not fetch 1 sitemap URL", "Blocked from search")

	h.DropFiles(guitest.CreateTempFile(t, "notes.txt", "nothing of use\n"))
	h.AssertDialog("contains no URLs", "line 1")
	h.Click("Close")
	assertURLs(h, "/admin/", "/blog/a")

	h.DropFiles(guitest.CreateTempFile(t, "moves.csv", "From,To\n/a,/b\n"))
	h.AssertDialog("Which column")
	h.Click("Test This Column")
	assertURLs(h, "/a")
	h.AssertText(guitest.SiteRules)
}

func TestSavedDecisionsAreARegressionList(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	pasteList(h, guitest.SiteList)
	saved := filepath.Join(t.TempDir(), "expected.csv")
	h.PickerResults = []string{saved, saved}
	h.SelectMenuItem("Site", "Save Decisions as a Regression List…")
	h.SelectMenuItem("Site", "Open URL List or Sitemap…")
	guitest.AssertVisibleText(t, h.Views.Pages, "Every expectation holds")
	h.ReplaceText("/admin/", "/other/")
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, h.Views.Pages, "1 expectation failed", "Fails: expected disallow")
	if first := h.Panes.URLs.Grid().URL(0); first != "/admin/x" {
		t.Errorf("the table starts with %s", first)
	}
}

func TestExportUsesCurrentTextWhilePaneIsHidden(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	pasteList(h, guitest.SiteList)
	filterURLs(h, "Allowed for all (1)")
	h.Panes.Tester.Tab.Show()
	h.ReplaceText("/blog/", "/shop")
	h.PickerResults = []string{filepath.Join(t.TempDir(), "table.csv")}
	path := h.PickerResults[0]
	h.SelectMenuItem("Site", "Export URL Table as CSV…")
	actual := guitest.ReadFile(t, path)
	if !strings.HasPrefix(actual, "\uFEFFurl,") || !strings.Contains(actual, "\nhttps://example.com/blog/a,allow,") || strings.Count(actual, "\n") != 2 {
		t.Errorf("exported %q", actual)
	}
}

func TestManyURLsCancelAndResume(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	h.FyneApp.Clipboard().SetContent(guitest.SiteList)
	h.Panes.URLs.Paste()
	h.Click("Cancel")
	guitest.AssertVisibleText(t, h.Views.Pages, "No list is open")

	pasteList(h, guitest.SiteList)
	h.Panes.URLs.Search().SetText("shop")
	h.Panes.URLs.Cancel()
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, h.Views.Pages, "not up to date")
	h.Click("Check Again")
	assertURLs(h, "/shop")
}

func TestGridRendersOnlyVisibleRows(t *testing.T) {
	h := guitest.LaunchWithText(t, testgen.GenerateGroupPerCrawler(crawler.ListMain()))
	pasteList(h, testgen.GenerateURLList(60_000)+"/last\n")
	g := h.Panes.URLs.Grid()
	h.PressKey(fyne.KeyEnd)
	for range g.Columns {
		h.PressKey(fyne.KeyRight)
	}
	if g.URL(g.Row) != "/last" || int(g.Top)+g.CountVisibleRows() != g.Rows || g.FindLastVisibleColumn() != len(g.Columns)-1 {
		t.Errorf("row %d is selected, with %d rows from row %v, up to column %d", g.Row, g.CountVisibleRows(), g.Top, g.FindLastVisibleColumn())
	}
	if objects := len(test.WidgetRenderer(g).Objects()); objects > 1000 {
		t.Errorf("it draws %d objects", objects)
	}
}

func TestChangedFilterUsesChangesPaneBaseline(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	pasteList(h, guitest.SiteList)
	h.PickerResults = []string{guitest.CreateTempFile(t, "other.txt", guitest.SiteRules+"Disallow: /shop\n")}
	h.SelectMenuItem("View", "Changes")
	h.Click("Other File…")
	h.SelectMenuItem("View", "Many URLs")
	guitest.AssertVisibleText(t, h.Views.Pages, "1 changed against other.txt")
	filterURLs(h, "Changed against other file (1)")
	assertURLs(h, "/shop")
	h.SelectMenuItem("View", "Changes")
	h.Click("As Opened")
	h.SelectMenuItem("View", "Many URLs")
	assertURLs(h)
}

func TestAFilterCanBeChosenAfterItsCountChanged(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	pasteList(h, guitest.SiteList)
	filter := h.Panes.URLs.Filter()
	chooseFromOpenMenu := func(label string) {
		filter.Selected = label
		filter.OnChanged(label)
		h.RunUntilIdle()
	}
	h.ReplaceText("/blog/", "/none/")
	h.RunUntilIdle()
	chooseFromOpenMenu("Blocked for any (2)")
	assertURLs(h, "/admin/x")
	h.SelectMenuItem("Site", "Close URL List")
	chooseFromOpenMenu("Blocked for any (1)")
	assertURLs(h)
}

func TestUnknownComplianceQualifiesBlockedStatus(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	pasteList(h, "/admin/x\n")
	g := h.Panes.URLs.Grid()
	at := slices.IndexFunc(g.Columns, func(c widgets.GridColumn) bool { return strings.HasPrefix(c.Title.Text, "ChatGPT-User") })
	if at < 0 || g.Columns[at].Subtitle.Text != "1 asked to stay out" || g.Content(0, at).Text != "Asked to stay out · line 2" {
		t.Fatalf("column %d of %+v", at, g.Columns)
	}
	g.SelectCell(0, at)
	guitest.AssertVisibleText(t, h.Status.View, "Asked to stay out", "line 2  Disallow: /admin/", "May ignore it")
}
