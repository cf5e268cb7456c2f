package findings_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"golang.org/x/text/encoding/unicode"

	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/editor"
)

const fileWithFindings = "User-agent: *\nDisallow: /admin/\nDisallow: /admin/\nDisalow: /cart/\n\nUser-agent: GPTBot\nAllow: /\n"

// tapFinding taps the first link in the Findings pane with the given label, or the first row that
// starts with it.
func tapFinding(h *guitest.Harness, label string) {
	h.T.Helper()
	for _, b := range guitest.FindPage(h.Panes.Findings.Tab).Blocks {
		action := b.OnTap
		if !strings.HasPrefix(b.String(), label) {
			action = nil
		}
		for _, s := range b.Spans {
			if s.Text == strings.ReplaceAll(label, " ", "\u00a0") && s.OnTap != nil {
				action = s.OnTap
			}
		}
		if action != nil {
			action()
			h.RunUntilIdle()
			return
		}
	}
	h.T.Fatalf("there is no %q in:\n%s", label, getFindingsText(h))
}

func getFindingsText(h *guitest.Harness) string {
	var text strings.Builder
	for _, b := range guitest.FindPage(h.Panes.Findings.Tab).Blocks {
		text.WriteString(b.String() + "\n")
	}
	return text.String()
}

func TestFindingsLinkToLineTesterAndGlossary(t *testing.T) {
	h := guitest.LaunchWithText(t, fileWithFindings)
	if marks := h.Editor.ListMarks(4); guitest.FindAll[*widgets.Button](h.Side.Bar)[0].Text != "Findings (2)" || len(marks) != 1 || marks[0].Severity != editor.Error {
		t.Errorf("the tab is %q, and line 4 has %v", guitest.FindAll[*widgets.Button](h.Side.Bar)[0].Text, marks)
	}
	h.Click("1 warning")
	if text := getFindingsText(h); strings.Contains(text, "Disalow") || !strings.Contains(text, "GPTBot may fetch") {
		t.Errorf("the warnings are:\n%s", text)
	}
	tapFinding(h, "Warning, line 6")
	if h.Editor.CaretLine() != 6 || guitest.FindPage(h.Panes.Findings.Tab).Marked != 0 {
		t.Errorf("the caret is on line %d, and block %d stands out", h.Editor.CaretLine(), guitest.FindPage(h.Panes.Findings.Tab).Marked)
	}
	tapFinding(h, "Test it")
	if actual := h.PathField().Text; actual != "/admin/" {
		t.Errorf("the tester has %q", actual)
	}
	guitest.AssertVisibleText(t, h.Panes.Tester.Tab.Content, "for GPTBot: /admin/")
	tapFinding(h, "Learn more")
	guitest.AssertVisibleText(t, h.Panes.Help.View, "User-agent specificity")
}

func TestAFixIsPreviewedAndIsOneUndoStep(t *testing.T) {
	h := guitest.LaunchWithText(t, fileWithFindings)
	tapFinding(h, "Repeat the rules…")
	h.AssertDialog("GPTBot", "now blocked from more URLs", "1 line added")
	h.Click("Cancel")
	h.AssertText(fileWithFindings)

	h.Click("1 warning")
	tapFinding(h, "Repeat the rules…")
	h.Click("Apply")
	h.AssertText(strings.Replace(fileWithFindings, "Allow: /\n", "Disallow: /admin/\nAllow: /\n", 1))
	if text := getFindingsText(h); strings.Contains(text, "GPTBot may fetch") || !strings.Contains(text, "Disalow") {
		t.Errorf("with no warning left, the pane should list the rest:\n%s", text)
	}
	h.Editor.Undo()
	h.RunUntilIdle()

	h.Click("Fix All…")
	h.AssertDialog("Respell the directive", "Remove the needless rule", "Left for you to judge: 1 warning")
	h.Click("Apply")
	h.AssertText("User-agent: *\nDisallow: /admin/\nDisallow: /cart/\n\nUser-agent: GPTBot\nAllow: /\n")
	h.Editor.Undo()
	h.AssertText(fileWithFindings)
}

func TestAFixForOlderTextIsNotOffered(t *testing.T) {
	h := guitest.LaunchWithText(t, fileWithFindings)
	h.StartClick("Fix All…")
	h.Editor.TypedRune('#')
	h.RunUntilIdle()
	h.AssertNoDialog()
	h.AssertText("#" + fileWithFindings)
}

func TestCollapsedFindingsExpand(t *testing.T) {
	h := guitest.LaunchWithText(t, "User-agent: *\n"+strings.Repeat("Disallow: a\n", 9))
	tapFinding(h, "8 more lines")
	tapFinding(h, "Line 10")
	if h.Editor.CaretLine() != 10 {
		t.Errorf("the caret is on line %d", h.Editor.CaretLine())
	}
}

func TestTheUTF16FindingIsFixedBySaving(t *testing.T) {
	const text = "User-agent: *\nDisallow: /admin/\nSitemap: https://example.com/s.xml\n"
	stored, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	h := guitest.LaunchWithText(t, stored)
	tapFinding(h, "Save as UTF-8")
	if actual := guitest.ReadFile(t, h.Session.File.Path()); actual != text || !strings.HasPrefix(getFindingsText(h), "No errors or warnings") {
		t.Errorf("saved %q, and the pane says:\n%s", actual, getFindingsText(h))
	}
}

func TestStaleFindingsAreClearedDuringSlowAudit(t *testing.T) {
	h := guitest.LaunchWithText(t, "User-agent: *\nDisallow: /a/\n")
	guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.Findings.Tab), "No errors or warnings")
	h.Editor.TypedRune('x')
	h.Step()                  // the analysis debounce
	h.StepWithDelayedPosts(2) // every stage but the audit
	guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.Findings.Tab), "Checking…")
	h.RunUntilIdle()
	guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.Findings.Tab), "Error")
}

func TestEnterOnAHiddenButtonDoesNothing(t *testing.T) {
	for button := range 3 { // All, a filter and Fix All
		h := guitest.LaunchWithText(t, fileWithFindings)
		buttons := guitest.FindAll[*widgets.Button](h.Panes.Findings.Tab.Content)
		h.Fyne.Canvas().Focus(buttons[[]int{0, 1, len(buttons) - 1}[button]])
		h.Editor.TypedRune('x')
		h.Step()                  // the analysis debounce
		h.StepWithDelayedPosts(0) // the findings and their buttons are removed
		h.PressKey(fyne.KeyReturn)
		h.AssertNoDialog()
	}
}

func TestEnterCancelsDestructiveFix(t *testing.T) {
	const text = "User-agent: *\nDis allow: /\n"
	h := guitest.LaunchWithText(t, text)
	h.TapLink(guitest.FindPage(h.Panes.Findings.Tab), "…")
	h.AssertDialog("Apply Anyway")
	h.PressKey(fyne.KeyReturn)
	h.AssertNoDialog()
	h.AssertText(text)

	h = guitest.LaunchWithText(t, fileWithFindings)
	tapFinding(h, "Repeat the rules…")
	h.PressKey(fyne.KeyReturn)
	h.AssertDecision("GPTBot", "/admin/", false)
}
