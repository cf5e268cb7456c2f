package guitest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"golang.org/x/text/encoding/unicode"

	"robotsmith/core/fileio"
	"robotsmith/gui/session"
	"robotsmith/gui/session/persistence"
	"robotsmith/internal/corpus"
)

func TestSaveChangesOnlyWhatWasEdited(t *testing.T) {
	const text = "User-agent: *\r\nDisallow: /caf\xe9\x00\r\n\tAllow: /x\r"
	h := LaunchWithText(t, text)
	h.AssertTitle("robots.txt — Robotsmith")
	h.TypeText("# hi\n")
	h.AssertTitle("robots.txt • — Robotsmith")
	h.SelectMenuItem("File", "Save")
	h.AssertTitle("robots.txt — Robotsmith")
	AssertFileContent(t, h.Session.File.Path(), "# hi\r\n"+text)
}

func TestUndoBackToTheSavedTextIsNotUnsaved(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.TypeText("x")
	h.Editor.Undo()
	h.RunUntilIdle()
	h.AssertTitle("robots.txt — Robotsmith")
}

func TestFirstSaveAsksForAPath(t *testing.T) {
	h := Launch(t, "")
	h.Editor.Focus()
	h.TypeText("#")
	h.SelectMenuItem("File", "Save") // cancelled
	h.AssertTitle("New robots.txt • — Robotsmith")
	path := filepath.Join(t.TempDir(), "mine.txt")
	h.PickerResults = []string{path}
	h.SelectMenuItem("File", "Save")
	AssertFileContent(t, path, h.Editor.Text())
	h.AssertTitle("mine.txt — Robotsmith")
	if r := h.PickerRequests[1]; !r.Save || r.Name != "robots.txt" {
		t.Errorf("the dialog was %+v", r)
	}
}

func TestDiscardingUnsavedTextRequiresConfirmation(t *testing.T) {
	other := CreateTempFile(t, "other.txt", "Allow: /\n")
	for name, action := range map[string]func(*Harness){
		"new":  func(h *Harness) { h.SelectMenuItem("File", "New") },
		"open": func(h *Harness) { h.PickerResults = []string{other}; h.SelectMenuItem("File", "Open…") },
		"drop": func(h *Harness) { h.DropFiles(other) },
		"fetched": func(h *Harness) {
			h.SelectMenuItem("View", "Live File")
			h.FindEntry("A site or page").SetText(NewServer(h.T, "Allow: /\n").URL)
			h.Click("Fetch")
			h.Click("Open in Editor")
		},
		"close": func(h *Harness) { h.SelectMenuItem("File", "Close Window") },
		"quit":  func(h *Harness) { h.SelectMenuItem("File", "Quit") },
	} {
		t.Run(name, func(t *testing.T) {
			h := LaunchWithText(t, AdminFile)
			path, replaced := h.Session.File.Path(), false
			h.Session.On(session.DocumentLoaded, func() { replaced = true })
			isDiscarded := func() bool { return replaced || len(h.App.Windows) == 0 }
			h.TypeText("#")
			action(h)
			h.AssertDialog("Save your changes?")
			h.PressKey(fyne.KeyEscape)
			if isDiscarded() {
				t.Fatal("Escape discarded the document")
			}
			action(h)
			h.PressKey(fyne.KeyReturn)
			AssertFileContent(t, path, "#"+AdminFile)
			if !isDiscarded() {
				t.Error("the action was not carried out after the save")
			}
		})
	}
}

func TestReopeningSameFileLoadsSavedText(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.TypeText("#")
	h.DropFiles(h.Session.File.Path())
	h.Click("Save")
	h.AssertText("#" + AdminFile)
}

func TestInvalidFilesLeaveDocumentUnchanged(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.TypeText("#")
	for path, cause := range map[string]string{
		filepath.Join(t.TempDir(), "gone"): "no such file",
		t.TempDir():                        "a directory",
		CreateTempFile(t, "a.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"):   "binary, not text",
		CreateTempFile(t, "big", strings.Repeat("#", fileio.MaxFileSize+1)): "limit of 16 MiB",
	} {
		h.PickerResults = []string{path}
		h.SelectMenuItem("File", "Open…")
		h.AssertDialog("The file was not opened", cause)
		h.Click("Close")
		h.AssertText("#" + AdminFile)
		h.AssertTitle("robots.txt • — Robotsmith")
	}
	Launch(t, t.TempDir()).AssertDialog("a directory")
}

func TestUTF16IsFlaggedUntilSaved(t *testing.T) {
	stored, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(AdminFile)
	if err != nil {
		t.Fatal(err)
	}
	h := LaunchWithText(t, stored)
	h.AssertText(AdminFile)
	AssertVisibleText(t, h.TopLayer(), "UTF-16, which crawlers cannot read")
	h.Click("Save as UTF-8")
	AssertFileContent(t, h.Session.File.Path(), AdminFile)
	if visibleText := CollectVisibleText(h.TopLayer()); strings.Contains(visibleText, "UTF-16") {
		t.Errorf("after saving:\n%s", visibleText)
	}
}

func TestFailedSaveShowsErrorAndKeepsText(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	path := h.Session.File.Path()
	if err := os.Chmod(path, 0o444); err != nil {
		t.Fatal(err)
	}
	h.TypeText("#")
	h.SelectMenuItem("File", "Close Window")
	h.Click("Save")
	h.AssertDialog("The file was not saved", "read-only")
	h.AssertText("#" + AdminFile)
	h.PickerResults = []string{path + ".new"}
	h.Click("Save As…")
	AssertFileContent(t, path, AdminFile)
	AssertFileContent(t, path+".new", "#"+AdminFile)
}

func TestExternalChangeIsDetected(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.TypeText("#")
	WriteFile(t, h.Session.File.Path(), "# theirs\n")
	h.SelectMenuItem("File", "Save")
	h.AssertDialog("changed on disk")
	h.PressKey(fyne.KeyReturn) // the safe choice
	AssertFileContent(t, h.Session.File.Path(), "# theirs\n")
	h.SelectMenuItem("File", "Save")
	h.Click("Overwrite")
	AssertFileContent(t, h.Session.File.Path(), "#"+AdminFile)

	WriteFile(t, h.Session.File.Path(), "# again\n")
	h.Session.CheckDisk()
	h.RunUntilIdle()
	h.Click("Reload")
	h.AssertText("# again\n")
}

func TestKeysDuringASaveAreNotLost(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.Editor.TypedRune('#')
	h.Session.File.Save(nil)
	h.Editor.TypedRune('!')
	h.RunUntilIdle()
	AssertFileContent(t, h.Session.File.Path(), "#"+AdminFile)
	h.AssertTitle("robots.txt • — Robotsmith")

	h.Session.File.Save(nil)
	h.Editor.TypedRune('?')
	h.Session.File.Save(nil)
	h.SelectMenuItem("File", "Quit")
	h.AssertNoDialog()
	AssertFileContent(t, h.Session.File.Path(), "#!?"+AdminFile)
}

func TestExportAndCopyKeepDocumentPath(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.TypeText("#")
	draft := h.Session.File.Path() + ".draft"
	link := h.Session.File.Path() + ".link"
	if err := os.Link(h.Session.File.Path(), link); err != nil {
		t.Fatal(err)
	}
	h.PickerResults = []string{draft, link}
	h.SelectMenuItem("File", "Export Draft…")
	AssertFileContent(t, draft, "#"+AdminFile)
	h.SelectMenuItem("File", "Export Draft…")
	h.AssertDialog("the file you are editing")
	h.Click("Close")
	AssertFileContent(t, h.Session.File.Path(), AdminFile)
	h.AssertTitle("robots.txt • — Robotsmith")
	h.SelectMenuItem("File", "Copy Draft")
	if actual := h.FyneApp.Clipboard().Content(); actual != "#"+AdminFile {
		t.Errorf("clipboard content = %q", actual)
	}
}

func TestOnlyOneFileDialogAtATime(t *testing.T) {
	h := Launch(t, "")
	h.SelectMenuItem("File", "New Window")
	for _, w := range h.App.Windows {
		h.Window = w
		h.StartMenuItem("File", "Open…")
	}
	h.RunUntilIdle()
	if len(h.PickerRequests) != 1 {
		t.Errorf("%d dialogs were shown", len(h.PickerRequests))
	}
}

func TestDroppedFilesAreRoutedByType(t *testing.T) {
	h := Launch(t, "")
	list := CreateTempFile(t, "urls.txt", "https://example.com/a\n/b\n")
	h.DropFiles(list, CreateTempFile(t, "backup", "# ours\n"+AdminFile))
	h.AssertText("# ours\n" + AdminFile)
	AssertVisibleText(t, h.Panes.URLs.Tab.Content, "2 URLs from urls.txt")
}

// BenchmarkStart times building a window and analysing its file, without painting.
func BenchmarkStart(b *testing.B) {
	for _, name := range []string{"www.etsy.com.txt", "docs.oracle.com.txt"} {
		b.Run(name, func(b *testing.B) {
			path := corpus.ResolvePath(b, "corpus", "files", name)
			for b.Loop() {
				Launch(b, path)
			}
		})
	}
}

func TestSaveAsksBeforeBlockingSearch(t *testing.T) {
	const old, added = "User-agent: GPTBot\nDisallow: /\n", "User-agent: *\nCrawl-delay: 5\n"
	h := LaunchWithText(t, old)
	h.TypeText(added)
	h.SelectMenuItem("File", "Save")
	h.AssertDialog("Block search engines", "Googlebot, Bingbot")
	h.Click("Cancel")
	if actual := ReadFile(t, h.Session.File.Path()); actual != old {
		t.Fatalf("a cancelled save wrote %q", actual)
	}
	h.SelectMenuItem("File", "Save")
	h.Click("Save Anyway")
	if actual := ReadFile(t, h.Session.File.Path()); actual != added+old {
		t.Fatalf("saved %q", actual)
	}
	h.Editor.Focus()
	h.TypeText("# again\n")
	h.SelectMenuItem("File", "Save")
	h.AssertNoDialog()
}

func TestSavingNewDraftConfirmsSearchBlock(t *testing.T) {
	h := Launch(t, "")
	h.ReplaceText(h.Editor.Text(), "User-agent: *\nDisallow: /*\n")
	h.RunUntilIdle()
	h.PickerResults = []string{filepath.Join(t.TempDir(), persistence.DefaultName)}
	h.SelectMenuItem("File", "Save")
	h.AssertDialog("Block search engines")
}

func TestDiscardingDeletedFileRequiresConfirmation(t *testing.T) {
	for name, action := range map[string]func(*Harness){
		"new":   func(h *Harness) { h.SelectMenuItem("File", "New") },
		"open":  func(h *Harness) { h.DropFiles(CreateTempFile(h.T, "robots.txt", "Allow: /\n")) },
		"close": func(h *Harness) { h.SelectMenuItem("File", "Close Window") },
		"quit":  func(h *Harness) { h.SelectMenuItem("File", "Quit") },
	} {
		t.Run(name, func(t *testing.T) {
			h := LaunchWithText(t, AdminFile)
			path := h.Session.File.Path()
			if err := os.Remove(path); err != nil {
				t.Fatal(err)
			}
			action(h)
			h.AssertDialog("Save the last copy?", "deleted or moved")
			h.Click("Cancel")
			h.AssertTitle("robots.txt • — Robotsmith")
			AssertVisibleText(t, h.TopLayer(), "was deleted or moved")
			action(h)
			h.PressKey(fyne.KeyReturn)
			AssertFileContent(t, path, AdminFile)
			h.AssertNoDialog()
		})
	}
}
