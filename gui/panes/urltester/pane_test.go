package urltester_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/core/crawler"
	"robotsmith/gui/components"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/panes/urltester"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/internal/corpus"
)

const testerFile = `User-agent: *
Disallow: /admin/
Allow: /admin/pub
Disallow: /a

User-agent: GPTBot
User-agent: Googlebot
Dissallow: /typo
Disallow: /drafts
`

// getTesterRow returns a crawler's cells, joined with "|".
func getTesterRow(h *guitest.Harness, token string) string {
	for _, v := range h.Panes.Tester.Rows() {
		if v.Crawler.Token == token {
			var texts []string
			for _, c := range urltester.BuildCells(v) {
				texts = append(texts, c.Text)
			}
			return strings.Join(texts[2:], "|")
		}
	}
	return "not shown"
}

func TestTesterEvaluatesAndExplains(t *testing.T) {
	h := guitest.LaunchWithText(t, testerFile)
	for _, c := range []struct {
		token, url, row string
		line            int
		reason          []string
	}{
		{"ClaudeBot", "https://example.com/admin/public#top", "Allowed|line 3  Allow: /admin/pub|", 3,
			[]string{"follows *: the group on line 1", "lost:\nline 2  Disallow: /admin/\nline 4  Disallow: /a"}},
		{"GPTBot", "admin/", "Allowed|No rule matches|", 6, []string{"named in the group on line 6"}},
		{"GPTBot", "/typo", "Allowed|No rule matches|Parsers differ", 6, []string{"as Google does would block it (line 8)"}},
		{"Googlebot", "/typo", "Blocked|line 8  Dissallow: /typo|Parsers differ", 8, []string{"RFC 9309, would allow it"}},
		{"Googlebot-Image", "/drafts", "Blocked|line 9  Disallow: /drafts|", 9, []string{"so it follows Googlebot"}},
		{"ChatGPT-User", "/a", "Asked to stay out|line 4  Disallow: /a|May ignore it", 4, []string{"not always to obey"}},
		{"Google-Extended", "/a", "Blocked|line 4  Disallow: /a|Only a switch", 4, []string{"fetches nothing itself"}},
		{"__usage_ai-training", "/a", "No preference|No group names it|Usage signal", 4, []string{"* never applies"}},
		{"NobodyBot", "/a", "Asked to stay out|line 4  Disallow: /a|Not known to obey", 4, []string{"asks NobodyBot to stay out: /a"}},
	} {
		h.Panes.Tester.TestURL(c.token, c.url)
		h.RunUntilIdle()
		if row := getTesterRow(h, c.token); row != c.row || h.Editor.CaretLine() != c.line {
			t.Errorf("%s %s: row %q, caret on line %d; expected %q, line %d", c.token, c.url, row, h.Editor.CaretLine(), c.row, c.line)
		}
		guitest.AssertVisibleText(t, h.Panes.Tester.Reasons(), c.reason...)
	}
}

func TestTesterFollowsTypingWithoutMovingTheCaret(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	h.SelectMenuItem("View", "Test a path")
	h.TypeText("/admin/x")
	guitest.AssertVisibleText(t, h.Panes.Tester.Table(), "Blocked", "line 2  Disallow: /admin/")
	h.Editor.Focus()
	h.Editor.GoToLine(3)
	h.TypeText("Allow: /admin/x\n")
	if row := getTesterRow(h, "GPTBot"); row != "Allowed|line 3  Allow: /admin/x|" {
		t.Errorf("the row is %q", row)
	}
	if highlighted, caret := h.Editor.HighlightedLine(), h.Editor.CaretLine(); highlighted != 3 || caret != 4 {
		t.Errorf("line %d is highlighted and the caret is on line %d", highlighted, caret)
	}
}

func TestTesterNeverJumpsAfterFurtherTyping(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	h.Editor.GoToLine(3)
	h.Panes.Tester.TestURL("GPTBot", "/admin/")
	h.TypeText("#")
	if line := h.Editor.CaretLine(); line != 3 {
		t.Errorf("the caret went to line %d", line)
	}
}

func TestTesterRowsByKeyboard(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	h.SelectMenuItem("View", "Test a path")
	h.TypeText("/admin/")
	h.PressKey(fyne.KeyDown)
	h.PressKey(fyne.KeyDown)
	guitest.AssertVisibleText(t, h.Panes.Tester.Reasons(), "Blocked for Bingbot")
	if line := h.Editor.CaretLine(); line != 2 {
		t.Errorf("the caret is on line %d", line)
	}
}

func TestTesterExplainsInvalidURL(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	h.Panes.Tester.TestURL("", "ftp://example.com/a")
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, h.Panes.Tester.Table(), "starts with http://")
}

func TestChooser(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	c := h.Panes.Tester.Chooser()
	expected := func(crawlers ...*crawler.Crawler) {
		t.Helper()
		if actual, expected := crawler.ListTokens(c.ListCrawlers()), crawler.ListTokens(crawlers); !slices.Equal(actual, expected) {
			t.Errorf("actual %q, expected %q", actual, expected)
		}
	}
	expected(crawler.ListMain()...)
	c.Scope.SetSelected(crawler.Ads.Label())
	expected(crawler.ListByPurpose(crawler.Ads)...)
	c.Scope.SetSelected(components.ScopeAll)
	expected(append(slices.Clone(crawler.ListAll()), crawler.Wildcard)...)
	c.Scope.SetSelected(components.ScopeMain)
	c.Search.SetText("mj12")
	expected(crawler.ResolveToken("MJ12bot"))

	c.Search.SetText("Bad, name")
	h.ClickIn(h.Panes.Tester.Tab.Content, "Add")
	h.AssertDialog("cannot hold")
	h.Click("Close")
	c.Search.SetText("")
	h.Fyne.Canvas().Focus(c.Search)
	h.TypeText("OurBot\n")
	guitest.AssertVisibleText(t, h.Panes.Tester.Reasons(), "for OurBot")

	h = guitest.LaunchWithState(t, h.FyneApp, t.TempDir(), "")
	c = h.Panes.Tester.Chooser()
	expected(append([]*crawler.Crawler{crawler.ResolveToken("OurBot")}, crawler.ListMain()...)...)
	h.Click("Remove from My Names")
	expected(crawler.ListMain()...)
}

// BenchmarkTester measures one keystroke in the path field, until the table and the reasons are
// ready to paint, with every crawler shown.
func BenchmarkTester(b *testing.B) {
	for _, name := range []string{"www.etsy.com.txt", "docs.oracle.com.txt"} {
		b.Run(name, func(b *testing.B) {
			h := guitest.Launch(b, corpus.ResolvePath(b, "corpus", "files", name))
			h.Panes.Tester.Chooser().Scope.SetSelected(components.ScopeAll)
			for i := 0; b.Loop(); i++ {
				h.PathField().SetText([]string{"/api/", "/cd/E19/"}[i%2] + strconv.Itoa(i))
				h.RunUntilIdle()
			}
		})
	}
}

func TestNarrowTableDoesNotTruncateDecision(t *testing.T) {
	for _, available := range []float32{380, 500, 680, 1200} {
		widths := widgets.ColumnLayout(urltester.Columns).ComputeWidths(available)
		total := float32(0)
		for _, width := range widths {
			total += width
		}
		if widths[2] != urltester.Columns[2].Width || total < available-1 || total > available+1 {
			t.Errorf("in %v the columns are %v", available, widths)
		}
	}
}

func TestEnterOnTheHiddenRemoveButtonDoesNothing(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	c := h.Panes.Tester.Chooser()
	c.Add(crawler.ResolveToken("OurBot"))
	c.Scope.SetSelected(components.ScopeCustom)
	h.RunUntilIdle()
	buttons := guitest.FindAll[*widgets.Button](h.Panes.Tester.Tab.Content)
	h.Fyne.Canvas().Focus(buttons[len(buttons)-1])
	h.PressKey(fyne.KeyReturn)
	if len(c.ListCrawlers()) > 0 {
		t.Fatal("the name was not removed")
	}
	h.PressKey(fyne.KeyReturn)
	guitest.AssertVisibleText(t, h.Panes.Tester.Tab.Content, "press Add")
}

func TestSearchEngineRowsStartWithProducts(t *testing.T) {
	rows := guitest.Launch(t, "").Panes.Tester.Rows()
	var actual []string
	for _, v := range rows[:2] {
		cells := urltester.BuildCells(v)
		actual = append(actual, cells[0].Text, cells[1].Text)
	}
	if expected := []string{"Google Search", "Googlebot", crawler.FindProductName("Bingbot"), "Bingbot"}; !slices.Equal(actual, expected) {
		t.Errorf("the table starts with %q, expected %q", actual, expected)
	}
}

func TestOnlyABlockedSearchEngineIsRed(t *testing.T) {
	h := guitest.LaunchWithText(t, "User-agent: *\nDisallow: /\n")
	for _, v := range h.Panes.Tester.Rows() {
		if isRed := urltester.BuildCells(v)[2].Color == theme.Blocked; isRed != (v.Crawler.Purpose == crawler.Search) {
			t.Errorf("red is %v for %s", isRed, v.Crawler.Token)
		}
	}
}

func TestANarrowTesterGivesTheTableItsWholeWidth(t *testing.T) {
	pane := guitest.Launch(t, "").Panes.Tester
	pane.Tab.Content.Resize(fyne.NewSize(500, 240))
	if table, reason := pane.Table().Size(), pane.Reasons().Size(); table.Width != 500 || reason.Height == 0 {
		t.Errorf("the table has %v, and the reasons %v", table, reason)
	}
}

func TestPathFieldKeepsMinWidthWhileHelpIsOpen(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	h.Fyne.Resize(fyne.NewSize(1024, 600))
	h.Panes.Help.ShowTerm("$")
	h.RunUntilIdle()
	if width := h.PathField().Size().Width; width < 170 {
		t.Errorf("the path's field is %v wide", width)
	}
}
