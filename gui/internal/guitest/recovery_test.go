package guitest

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2/test"

	"robotsmith/gui/session/persistence"
)

// simulateCrash leaves the recovery copies as a killed process would.
func (h *Harness) simulateCrash() {
	if copies, _ := filepath.Glob(filepath.Join(h.RecoveryDir, "*.json")); len(copies) == 0 {
		h.T.Fatal("no copy was written before the crash")
	}
	h.App.Shutdown()
}

func assertNoRecoveryCopies(t *testing.T, dir string) {
	t.Helper()
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("recovery directory contains %v, expected it to be empty", entries)
	}
}

func TestTwoCrashedWindowsAreRestored(t *testing.T) {
	const text = "Disallow: /caf\xe9\r\n"
	dir := t.TempDir()
	path := CreateTempFile(t, persistence.DefaultName, text)
	first := LaunchWithState(t, test.NewApp(), dir, path)
	first.TypeText("one")
	second := LaunchWithState(t, test.NewApp(), dir, "")
	second.AssertNoDialog() // the first window still holds its lock
	second.Editor.Focus()
	second.TypeText("two")
	draft := second.Editor.Text()
	first.simulateCrash()
	second.simulateCrash()

	LaunchWithState(t, test.NewApp(), dir, "").Click("Not Now")
	h := LaunchWithState(t, test.NewApp(), dir, "")
	h.AssertDialog("Restore unsaved text?", "New robots.txt")
	h.Click("Restore")
	restored := map[string]string{}
	for _, w := range h.App.Windows {
		if w.Session.File.HasUnsavedChanges() {
			restored[w.Session.File.Path()] = w.Editor.Text()
		}
	}
	if len(h.App.Windows) != 2 || restored[path] != "one"+text || restored[""] != draft {
		t.Errorf("%d windows hold %q", len(h.App.Windows), restored)
	}
	AssertFileContent(t, path, text)
}

func TestRestoredTextDetectsExternalChange(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.TypeText("#")
	h.simulateCrash()
	WriteFile(t, h.Session.File.Path(), "# theirs\n")
	h = LaunchWithState(t, test.NewApp(), h.RecoveryDir, h.Session.File.Path())
	h.Click("Restore")
	h.SelectMenuItem("File", "Save")
	h.AssertDialog("changed on disk")
}

func TestObsoleteRecoveryCopiesAreRemoved(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	dir := h.RecoveryDir
	h.TypeText("#")
	h.SelectMenuItem("File", "Save")
	assertNoRecoveryCopies(t, dir)
	h.TypeText("#")
	h.SelectMenuItem("File", "Quit")
	h.Click("Don't Save")
	assertNoRecoveryCopies(t, dir)

	h = LaunchWithState(t, test.NewApp(), dir, "")
	h.Editor.Focus()
	h.TypeText("#")
	h.simulateCrash()
	LaunchWithState(t, test.NewApp(), dir, "").Click("Discard")
	assertNoRecoveryCopies(t, dir)
}

func TestUnknownRecoveryFormatsAreUnchanged(t *testing.T) {
	dir := t.TempDir()
	copies := map[string]string{"newer.json": `{"format":2,"text":"eA=="}`, "broken.json": "{"}
	for name, text := range copies {
		WriteFile(t, filepath.Join(dir, name), text)
	}
	LaunchWithState(t, test.NewApp(), dir, "").AssertNoDialog()
	for name, text := range copies {
		AssertFileContent(t, filepath.Join(dir, name), text)
	}
}

func TestFirstReleaseStateStillOpens(t *testing.T) {
	const firstCopy = `{"format":1,"time":"2027-01-04T11:57:25.3021591Z","path":"",` +
		`"stamp":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=",` +
		`"text":"IyBrZXB0IGJ5IHRoZSBmaXJzdCByZWxlYXNlClVzZXItYWdlbnQ6ICoKRGlzYWxsb3c6IC9rZXB0XzEvCg=="}`
	dir, app := t.TempDir(), test.NewApp()
	WriteFile(t, filepath.Join(dir, "YAA4XSURFOYKCBDONC2T67LYMW.json"), firstCopy)
	app.Preferences().SetInt("format", 1)
	app.Preferences().SetStringList("customCrawlers", []string{"MyOwnBot"})
	h := LaunchWithState(t, app, dir, "")
	h.Click("Restore")
	h.AssertText("# kept by the first release\nUser-agent: *\nDisallow: /kept_1/\n")
	AssertVisibleText(t, h.Panes.Tester.Tab.Content, "MyOwnBot")
}
