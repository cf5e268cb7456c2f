package overview_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/core/crawler"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

const noTraining = guitest.AdminFile + "\nUser-agent: GPTBot\nUser-agent: Google-Extended\nDisallow: /\n"

func launch(t *testing.T, draft string) *guitest.Harness {
	h := guitest.LaunchWithText(t, draft)
	h.SelectMenuItem("View", "Overview")
	return h
}

func fetch(h *guitest.Harness, site *guitest.Server) {
	h.FindEntry("Your site").SetText(site.URL)
	h.Click("Fetch Live File")
}

// A row is a product's line of the table.
type row struct {
	*widgets.Tappable
	token, live, draft, note widgets.CellContent
}

func readRows(h *guitest.Harness) map[string]row {
	found := map[string]row{}
	for _, line := range guitest.FindAll[*widgets.Tappable](h.Panes.Overview.Tab.Content) {
		cells := guitest.FindAll[*widgets.Cell](line)
		found[cells[1].Content.Text] = row{
			Tappable: line, token: cells[2].Content, live: cells[3].Content, draft: cells[5].Content, note: cells[6].Content,
		}
	}
	return found
}

func assertCell(t *testing.T, cell widgets.CellContent, text string, color fyne.ThemeColorName) {
	t.Helper()
	if cell.Text != text || cell.Color != color || cell.Icon == nil {
		t.Errorf("actual %q in %s with the icon %v, expected %q in %s", cell.Text, cell.Color, cell.Icon != nil, text, color)
	}
}

func TestLiveAndDraftColumns(t *testing.T) {
	h := launch(t, noTraining)
	view := h.Panes.Overview.Tab.Content
	site := guitest.NewServer(t, guitest.AdminFile)
	guitest.AssertVisibleText(t, view, "type its address and press Fetch Live File", "Not checked")

	fetch(h, site)
	guitest.AssertVisibleText(t, view, "It is not live yet.", "Live: Yes")
	training := readRows(h)["OpenAI training"]
	assertCell(t, training.live, "Allowed, except 1 path", theme.Muted)
	assertCell(t, readRows(h)["Google Search"].live, "Allowed, except 1 path", theme.Muted)
	assertCell(t, training.draft, "Blocked", theme.Note)
	if training.token.Text != "GPTBot" || training.note.Text != "Not live yet" {
		t.Errorf("the token is %q, and the remark %q", training.token.Text, training.note.Text)
	}
	if actual := readRows(h)["Gemini answers"].note.Text; actual != "One switch with Gemini training" {
		t.Errorf("Gemini's remark is %q", actual)
	}

	site.ServeFile(noTraining)
	fetch(h, site)
	guitest.AssertNoVisibleText(t, view, "ot live yet", "Live: ")
	assertCell(t, readRows(h)["OpenAI training"].live, "Blocked", theme.Note)
	if site.RequestCount() != 2 {
		t.Errorf("it made %d requests", site.RequestCount())
	}
}

func TestOnlyLostSearchIsRedAndItIsNeverHidden(t *testing.T) {
	h := launch(t, noTraining+"\nUser-agent: DuckDuckBot\nDisallow: /\n")
	guitest.AssertVisibleText(t, h.Panes.Overview.Tab.Content, "Your draft turns away DuckDuckGo")
	assertCell(t, readRows(h)["DuckDuckGo"].draft, "Blocked", theme.Error)
	guitest.FindAll[*widgets.CheckBox](h.Panes.Overview.Tab.Content)[0].SetChecked(true)
	all := readRows(h)
	if len(all) != len(crawler.ListProducts()) {
		t.Errorf("%d products are shown", len(all))
	}
	for name, r := range all {
		if r.draft.Color == theme.Error && name != "DuckDuckGo" {
			t.Errorf("%s is red", name)
		}
	}
}

func TestUncontrollableProductNamesItsControl(t *testing.T) {
	var draft strings.Builder
	for _, p := range crawler.ListProducts() {
		if p.Use.IsAI() && !p.SharesSearchCrawler() {
			draft.WriteString("User-agent: " + p.Crawler.Token + "\n")
		}
	}
	h := launch(t, draft.String()+"Disallow: /\n")
	for name, control := range map[string]string{"Google AI Overviews": "Search Console", "Microsoft Copilot": "noarchive"} {
		r := readRows(h)[name]
		assertCell(t, r.draft, "Allowed", theme.Warning)
		if !strings.Contains(r.note.Text, "robots.txt cannot") {
			t.Errorf("%s has the remark %q", name, r.note.Text)
		}
		r.Tapped(nil)
		guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.Overview.Tab), control)
	}
}

func TestRowLinksToItsLine(t *testing.T) {
	h := launch(t, noTraining)
	readRows(h)["OpenAI training"].Tapped(nil)
	h.TapLink(guitest.FindPage(h.Panes.Overview.Tab), "Line 6")
	if !h.Edit.Visible() || h.Editor.CaretLine() != 6 {
		t.Errorf("the link led to line %d", h.Editor.CaretLine())
	}

	h.SelectMenuItem("View", "Overview")
	h.PressKey(fyne.KeyHome)
	h.PressKey(fyne.KeyReturn)
	if !h.Edit.Visible() || h.Editor.CaretLine() != 2 {
		t.Errorf("Enter on Google Search led to line %d", h.Editor.CaretLine())
	}
}

func TestOverviewWarnsOfLossesAndFailedFetch(t *testing.T) {
	h := launch(t, noTraining)
	site := guitest.NewServer(t, "User-agent: *\nDisallow: /members/\n")
	fetch(h, site)
	guitest.AssertVisibleText(t, h.Panes.Overview.Tab.Content, "would lose 1 rule")
	site.Stop()
	fetch(h, site)
	guitest.AssertVisibleText(t, h.Panes.Overview.Tab.Content, "Could not fetch", "Not checked")
}

func TestOverviewIsIdleWhileHiddenAndUpdatesWhenShown(t *testing.T) {
	h := launch(t, noTraining)
	h.SelectMenuItem("View", "Editor")
	h.ReplaceText("GPTBot", "ClaudeBot")
	h.RunUntilIdle()
	assertCell(t, readRows(h)["OpenAI training"].draft, "Blocked", theme.Note)
	h.SelectMenuItem("View", "Overview")
	assertCell(t, readRows(h)["OpenAI training"].draft, "Allowed, except 1 path", theme.Allowed)
}

func TestTokenLinksToRegistry(t *testing.T) {
	h := launch(t, noTraining)
	readRows(h)["OpenAI training"].Tapped(nil)
	h.TapLink(guitest.FindPage(h.Panes.Overview.Tab), "GPTBot")
	guitest.AssertVisibleText(t, h.Panes.Help.View, "OpenAI · AI training")
}
