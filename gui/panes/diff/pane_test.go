package diff_test

import (
	"testing"

	"golang.org/x/text/encoding/unicode"

	"robotsmith/core/policy"
	"robotsmith/gui/internal/guitest"
)

func TestChangesPane(t *testing.T) {
	h := guitest.LaunchWithText(t, "User-agent: *\nDisallow: /admin/\n")
	h.SelectMenuItem("View", "Changes")
	page := guitest.FindPage(h.Panes.Diff.Tab)
	guitest.AssertVisibleText(t, page, "Nothing differs from the file as opened.")

	h.Editor.Focus()
	h.TypeText("User-agent: Bytespider\nDisallow: /paid/\n")
	guitest.AssertVisibleText(t, page, "Bytespider: now blocked from URLs such as “/paid/”", "Search engines: no change, for any URL.",
		"Was asked to stay out: line 2, Disallow: /admin/", "2 lines added")
	h.TapLink(page, "/admin/  for Bytespider")
	if actual := h.PathField().Text; actual != "/admin/" {
		t.Errorf("the tester shows %q", actual)
	}
	guitest.AssertVisibleText(t, h.Panes.Tester.Tab.Content, "Allowed for Bytespider")

	h.PickerResults = []string{guitest.CreateTempFile(t, "other.txt", "User-agent: *\nDisallow: /\n")}
	h.Click("Other File…")
	guitest.AssertVisibleText(t, h.Panes.Diff.Tab.Content, "Against other.txt", "now allowed, apart from", "1 line removed")
	h.Click("As Opened")
	guitest.AssertVisibleText(t, h.Panes.Diff.Tab.Content, "Against the file as opened", "Search engines: no change")
}

func TestFilePastedOverDraftBecomesBaseline(t *testing.T) {
	paste := func(h *guitest.Harness) {
		h.FyneApp.Clipboard().SetContent(guitest.AdminFile)
		h.SelectMenuItem("Edit", "Select All")
		h.SelectMenuItem("Edit", "Paste")
		h.SelectMenuItem("View", "Changes")
	}
	h := guitest.Launch(t, "")
	paste(h)
	guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.Diff.Tab), "Nothing differs from the pasted text")
	h.SelectMenuItem("Policy", "Apply a Preset", policy.SearchNotTraining.Label)
	guitest.AssertVisibleText(t, guitest.FindPage(h.Panes.Diff.Tab), "now blocked everywhere", "Search engines: no change")

	h = guitest.LaunchWithText(t, "User-agent: *\nDisallow:\n")
	paste(h)
	guitest.AssertVisibleText(t, h.Panes.Diff.Tab.Content, "Against the file as opened", "now blocked from")
}

func TestAUTF16CopyIsNotTheSameFile(t *testing.T) {
	stored, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(guitest.AdminFile)
	if err != nil {
		t.Fatal(err)
	}
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	h.PickerResults = []string{guitest.CreateTempFile(t, "other.txt", stored)}
	h.SelectMenuItem("View", "Changes")
	h.Click("Other File…")
	guitest.AssertVisibleText(t, h.Side.Pages, "UTF-16")
	guitest.AssertNoVisibleText(t, h.Side.Pages, "Nothing differs")
}
