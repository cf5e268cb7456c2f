package editor_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/core/fileio"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/editor"
)

func TestCompletionNeverChangesAFileTypedInFull(t *testing.T) {
	const text = "User-agent: Google\nUser-agent: Claude\nUser-agent: \nAllow: /a\nDisallow:\n\n# Site\nSitemap: https://a.example/s.xml\n"
	h := guitest.LaunchWithText(t, "")
	h.TypeText(text)
	h.AssertText(text)
}

func TestCompletingUserAgentOffersCrawlerTokens(t *testing.T) {
	h := guitest.LaunchWithText(t, "")
	h.TypeText("u\noai-s")
	h.PressKey(fyne.KeyTab)
	h.AssertText("User-agent: OAI-SearchBot")
}

func TestFindingMarkTracksItsLineUntilFixed(t *testing.T) {
	h := guitest.LaunchWithText(t, "User-agent: *\nDisalow: /admin/\n")
	h.Editor.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn}) // the analysis has not run yet
	if marks := h.Editor.ListMarks(3); len(marks) == 0 || marks[0].Severity != editor.Error {
		t.Fatalf("line 3 has the marks %v", marks)
	}
	at := strings.Index(h.Editor.Text(), "low")
	h.Editor.Select(at, at)
	h.TypeText("l")
	if len(h.Editor.ListMarks(3)) > 0 {
		t.Errorf("the mended line has the marks %v", h.Editor.ListMarks(3))
	}
}

func TestFindAndReplace(t *testing.T) {
	const text = "Disallow: /Old\r\nAllow: /old/a\r\nAllow: /old/b\r\n"
	h := guitest.LaunchWithText(t, text)
	bar := h.Panes.Editor.FindBar()
	h.SelectMenuItem("Edit", "Replace…")
	h.TypeText("/old\n")
	guitest.AssertVisibleText(t, bar, "2 of 3")
	guitest.FindAll[*widgets.CheckBox](bar)[0].SetChecked(true)
	guitest.AssertVisibleText(t, bar, "1 of 2")
	h.FindEntry("Replace with").SetText("/new")
	h.Click("Replace All")
	h.AssertText("Disallow: /Old\r\nAllow: /new/a\r\nAllow: /new/b\r\n")
	guitest.AssertVisibleText(t, bar, "No matches")
	h.SelectMenuItem("Edit", "Undo")
	h.AssertText(text)
	guitest.AssertVisibleText(t, bar, " 2")
	h.PressKey(fyne.KeyEscape)
	if bar.Visible() {
		t.Error("Escape left the bar open")
	}
}

func TestGoToLine(t *testing.T) {
	h := guitest.LaunchWithText(t, strings.Repeat("\n", 2000))
	h.SelectMenuItem("Edit", "Go to Line…")
	h.TypeText("\n")
	h.AssertDialog("Type the number of a line.")
	h.TypeText("1,500\n")
	h.AssertNoDialog()
	if h.Editor.CaretLine() != 1500 || h.Fyne.Canvas().Focused() != h.Editor {
		t.Errorf("the caret is on line %d, and the keyboard at %T", h.Editor.CaretLine(), h.Fyne.Canvas().Focused())
	}
}

func TestEditMenuActsOnFocusedControl(t *testing.T) {
	h := guitest.LaunchWithText(t, "Allow: /")
	h.SelectMenuItem("Edit", "Toggle Comment")
	path := h.PathField()
	h.Fyne.Canvas().Focus(path)
	h.TypeText("/a")
	for _, label := range []string{"Select All", "Cut", "Paste", "Paste"} {
		h.SelectMenuItem("Edit", label)
	}
	if path.Text != "/a/a" {
		t.Errorf("the field holds %q", path.Text)
	}
	h.SelectMenuItem("Edit", "Undo")
	if path.Text == "/a/a" {
		t.Error("Undo did not reach the field")
	}
	h.AssertText("# Allow: /")

	h.Fyne.Canvas().Focus(guitest.FindAll[*widgets.RowTable](h.Panes.Tester.Tab.Content)[0])
	h.SelectMenuItem("Edit", "Undo")
	h.AssertText("Allow: /")

	h.SelectMenuItem("Help", "About Robotsmith")
	h.SelectMenuItem("Edit", "Redo")
	h.SelectMenuItem("Edit", "Paste")
	h.AssertText("Allow: /")
}

func TestUndoInFieldRevertsItsAddedValue(t *testing.T) {
	const text = "User-agent: *\nDisallow: /a/\n"
	h := guitest.LaunchWithText(t, text)
	h.Fyne.Canvas().Focus(h.FindEntry("Add a path, such as /admin/"))
	h.TypeText("/b/\n")
	if !strings.Contains(h.Editor.Text(), "Disallow: /b/") {
		t.Fatalf("the path was not added: %q", h.Editor.Text())
	}
	h.SelectMenuItem("Edit", "Undo")
	h.AssertText(text)
}

func TestOversizedPastesAreRejected(t *testing.T) {
	h := guitest.LaunchWithText(t, "#")
	h.FyneApp.Clipboard().SetContent(strings.Repeat("a", fileio.MaxFileSize))
	h.SelectMenuItem("Edit", "Paste")
	h.AssertDialog("16 MiB")
	h.Click("Close")
	h.AssertText("#")

	h.Fyne.Canvas().Focus(h.PathField())
	h.SelectMenuItem("Edit", "Paste")
	guitest.AssertVisibleText(t, h.Status.View, "too much text")
}

func TestZoomIsPersisted(t *testing.T) {
	h := guitest.Launch(t, "")
	h.SelectMenuItem("View", "Editor Text Size", "Zoom In")
	h.SelectMenuItem("File", "Quit")
	if zoom := guitest.LaunchWithState(t, h.FyneApp, t.TempDir(), "").Editor.Zoom(); zoom != 1 {
		t.Errorf("the zoom is %d", zoom)
	}
}

// A long text is searched on a worker, and must give the same results.
func TestFindWrapsAndReplaceAllIsOneUndoStep(t *testing.T) {
	for _, rest := range []string{"", "\n#" + strings.Repeat("-", 2<<20)} {
		h := guitest.LaunchWithText(t, "Cat\ncat\ncat"+rest)
		bar := h.Panes.Editor.FindBar()
		h.SelectMenuItem("Edit", "Replace…")
		assertMatch := func(line int) {
			t.Helper()
			guitest.AssertVisibleText(t, bar, fmt.Sprintf("%d of 3", line))
			if actual := h.Editor.CaretLine(); actual != line {
				t.Errorf("the caret is on line %d, expected %d", actual, line)
			}
		}
		h.TypeText("ca")
		assertMatch(1)
		h.TypeText("t")
		assertMatch(1)
		for _, line := range []int{2, 3, 1} {
			h.SelectMenuItem("Edit", "Find Next")
			assertMatch(line)
		}
		for _, line := range []int{3, 2} {
			h.SelectMenuItem("Edit", "Find Previous")
			assertMatch(line)
		}
		h.FindEntry("Replace with").SetText("dog")
		h.Click("Replace")
		h.AssertText("Cat\ndog\ncat" + rest)
		h.FindEntry("Replace with").SetText("cats")
		h.Click("Replace All")
		h.AssertText("cats\ndog\ncats" + rest)
		guitest.AssertVisibleText(t, h.Status.View, "Replaced 2 matches")
		h.SelectMenuItem("Edit", "Undo")
		h.AssertText("Cat\ndog\ncat" + rest)
	}
}

func TestReplaceAllIsDiscardedIfTextChanges(t *testing.T) {
	text := "cat\n#" + strings.Repeat("-", 2<<20)
	h := guitest.LaunchWithText(t, text)
	h.SelectMenuItem("Edit", "Replace…")
	h.TypeText("cat")
	h.StartClick("Replace All")
	h.Editor.GoToLine(1)
	h.Editor.TypedRune('#')
	h.RunUntilIdle()
	h.AssertText("#" + text)
	guitest.AssertVisibleText(t, h.Status.View, session.StaleRevisionMessage)
}

func TestReplaceAllDoesNotGrowTheTextPastItsLimit(t *testing.T) {
	text := "#" + strings.Repeat("a", 20_000)
	h := guitest.LaunchWithText(t, text)
	h.SelectMenuItem("Edit", "Replace…")
	h.TypeText("a")
	h.FindEntry("Replace with").SetText(strings.Repeat("b", 1000))
	h.Click("Replace All")
	h.AssertDialog("It would grow past 16 MiB")
	h.AssertText(text)
}
