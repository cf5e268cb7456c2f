package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2/container"

	"robotsmith/gui/internal/guitest"
)

func getHighlightedNote(h *guitest.Harness) string {
	if p := guitest.FindPage(h.Panes.Explain.Tab); p.Marked >= 0 {
		return p.Blocks[p.Marked].String()
	}
	return ""
}

func TestExplainFollowsTextAndCaret(t *testing.T) {
	var text strings.Builder
	text.WriteString("User-agent: GPTBot\nDisallow: /\n\nUser-agent: *\n")
	for i := range 100 {
		fmt.Fprintf(&text, "Disallow: /*.x%d$\n", i)
	}
	h := guitest.LaunchWithText(t, text.String())
	h.SelectMenuItem("View", "Explain")
	page := guitest.FindPage(h.Panes.Explain.Tab)
	guitest.AssertVisibleText(t, page, "AI training: 1 of 24 crawlers turned away", "Blocked everywhere: GPTBot", "85 more rules")
	if guitest.FindAll[*container.Scroll](page)[0].Offset.Y != 0 {
		t.Error("the summary is not in view at first")
	}

	for line, expected := range map[int]string{2: "Blocks every URL.", 90: "end with “.x85”", 6: "end with “.x1”"} {
		h.Session.GoToLine(line)
		h.RunUntilIdle()
		if !strings.Contains(getHighlightedNote(h), expected) || !page.IsBlockVisible(max(page.Marked, 0)) {
			t.Errorf("line %d: %q is marked, or it is out of view", line, getHighlightedNote(h))
		}
	}

	h.Session.GoToLine(2)
	h.Editor.Focus()
	h.TypeText("Allow: /press/\n")
	guitest.AssertVisibleText(t, page, "Blocked, except 1 path: GPTBot")
	if !strings.Contains(getHighlightedNote(h), "except where an Allow wins, as line 2 does") {
		t.Errorf("marked %q", getHighlightedNote(h))
	}
	h.TapLink(page, "Disallow: /*.x3$")
	if h.Editor.CaretLine() != 9 {
		t.Errorf("the caret is on line %d", h.Editor.CaretLine())
	}
	h.TapLink(page, "Glossary: End anchor")
	guitest.AssertVisibleText(t, h.Panes.Help.View, "the URL must end there")
}

func TestExplainExpandsCrawlers(t *testing.T) {
	h := guitest.LaunchWithText(t, "")
	h.SelectMenuItem("View", "Explain")
	h.TapLink(guitest.FindPage(h.Panes.Explain.Tab), "24 crawlers")
	h.TapLink(guitest.FindPage(h.Panes.Explain.Tab), "Bytespider")
	guitest.AssertVisibleText(t, h.Panes.Help.View, "Obeys robots.txt: Not known.")
}
