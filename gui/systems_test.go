package gui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"robotsmith/gui"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/internal/guitest/scheduler"
)

// A fakeSystem extends the test driver with window focus and a global menu bar that shows the most
// recently set menu, as on macOS.
type fakeSystem struct {
	fyne.App
	*guitest.Harness
	menuBar *fyne.MainMenu
	focused fyne.Window
}

type fakeWindow struct {
	fyne.Window
	system         *fakeSystem
	menu           *fyne.MainMenu
	isShown        bool
	closeIntercept func()
}

func (s *fakeSystem) NewWindow(title string) fyne.Window {
	return &fakeWindow{Window: s.App.NewWindow(title), system: s}
}

// SetMainMenu waits for the window to be shown, as Fyne's does.
func (w *fakeWindow) SetMainMenu(menu *fyne.MainMenu) {
	w.menu = menu
	if w.isShown {
		w.system.menuBar = menu
	}
}

// MainMenu returns the global menu bar, for every window.
func (w *fakeWindow) MainMenu() *fyne.MainMenu    { return w.system.menuBar }
func (w *fakeWindow) RequestFocus()               { w.system.focused = w }
func (w *fakeWindow) SetCloseIntercept(fn func()) { w.closeIntercept = fn }

func (w *fakeWindow) Show() {
	w.isShown = true
	w.SetMainMenu(w.menu)
	w.RequestFocus()
	w.Window.Show()
}

func launchOnOS(t *testing.T, goos, path string) *fakeSystem {
	h := &guitest.Harness{T: t, Scheduler: &scheduler.Scheduler{}}
	s := &fakeSystem{App: test.NewApp(), Harness: h}
	h.WatchErrorLog()
	desktop := gui.Desktop{
		ErrorLogPath: h.ErrorLogPath,
		GOOS:         goos,
		HasFocus:     func(w fyne.Window) bool { return w == s.focused },
		Picker: func(request dialogs.FileRequest) (string, error) {
			h.PickerRequests = append(h.PickerRequests, request)
			return h.PickerResults[0], nil
		},
	}
	h.App = gui.NewApp(s, h.Scheduler, desktop, t.TempDir())
	h.Window = h.App.Start(path)
	t.Cleanup(func() {
		for _, w := range h.App.Windows {
			w.Session.Close()
		}
		h.Wait()
	})
	h.RunUntilIdle()
	return s
}

// focusWindow gives w the keyboard focus without notifying the App.
func (s *fakeSystem) focusWindow(w *gui.Window) {
	s.focused = w.Fyne
	s.Window = w
}

// openInNewWindow opens path in a new window, and focuses that window.
func (s *fakeSystem) openInNewWindow(path string) *gui.Window {
	s.SelectMenuItem("File", "New Window")
	s.focusWindow(s.Harness.App.Windows[len(s.Harness.App.Windows)-1])
	s.PickerResults = []string{path}
	s.SelectMenuItem("File", "Open…")
	return s.Window
}

func (s *fakeSystem) typeInEditor(text string) {
	s.SelectMenuItem("View", "Editor")
	s.TypeText(text)
}

func TestGlobalMenuBarActsOnFocusedWindow(t *testing.T) {
	a, b := guitest.CreateTempFile(t, "a.txt", "a"), guitest.CreateTempFile(t, "b.txt", "b")
	s := launchOnOS(t, "darwin", a)
	first := s.Window
	second := s.openInNewWindow(b)
	s.typeInEditor("#2")
	s.focusWindow(first)
	s.typeInEditor("#1")
	s.SelectMenuItem("File", "Save")
	guitest.AssertFileContent(t, a, "#1a")
	guitest.AssertFileContent(t, b, "b")

	s.focusWindow(second)
	s.SelectMenuItem("Edit", "Undo")
	s.AssertText("b")
	s.SelectMenuItem("File", "Close Window")

	s.focusWindow(first)
	s.AssertText("#1a")
	s.typeInEditor("x")
	s.SelectMenuItem("File", "Save")
	guitest.AssertFileContent(t, a, "#1xa")
	for _, item := range s.FindMenuItem("File", "Open Recent").ChildMenu.Items {
		if strings.HasSuffix(item.Label, "b.txt") {
			item.Action()
		}
	}
	s.RunUntilIdle()
	s.AssertText("b")

	s.SelectMenuItem("File", "Close Window")
	s.SelectMenuItem("File", "Save") // the menu bar briefly outlives the last window
}

func TestGlobalMenuBarIsBlockedOnlyByFocusedWindowsDialog(t *testing.T) {
	s := launchOnOS(t, "darwin", guitest.CreateTempFile(t, "a.txt", "a"))
	first := s.Window
	second := s.openInNewWindow(guitest.CreateTempFile(t, "b.txt", "b"))
	s.SelectMenuItem("Help", "About Robotsmith")
	s.SelectMenuItem("File", "New")
	s.AssertText("b")

	s.focusWindow(first)
	s.AssertNoDialog()
	s.SelectMenuItem("File", "Close Window")
	if windows := s.Harness.App.Windows; len(windows) != 1 || windows[0] != second {
		t.Errorf("%d windows are left, or the wrong one", len(windows))
	}
}

func TestGlobalMenuBarUsesLastFocusedWindowWhenAllAreMinimized(t *testing.T) {
	a := guitest.CreateTempFile(t, "a.txt", "a")
	s := launchOnOS(t, "darwin", a)
	first := s.Window
	s.openInNewWindow(guitest.CreateTempFile(t, "b.txt", "b"))
	s.focusWindow(first)
	s.Lifecycle().(interface{ OnEnteredForeground() func() }).OnEnteredForeground()()
	s.RunUntilIdle()
	s.ReplaceText("a", "#a")

	s.focused = nil
	s.SelectMenuItem("File", "Save")
	guitest.AssertFileContent(t, a, "#a")
}

func formatMenus(menus ...*fyne.Menu) string {
	var text strings.Builder
	for _, menu := range menus {
		for _, item := range menu.Items {
			fmt.Fprintln(&text, item.Label, item.Checked, item.Disabled, item.Action != nil)
			if item.ChildMenu != nil {
				text.WriteString(formatMenus(item.ChildMenu))
			}
		}
	}
	return text.String()
}

// The global menu bar routes items by index, which requires identical menus.
func TestEveryWindowHasTheSameMenus(t *testing.T) {
	s := launchOnOS(t, "darwin", guitest.CreateTempFile(t, "a.txt", guitest.AdminFile))
	first := s.Window
	s.DropFiles(guitest.CreateTempFile(t, "urls.csv", "url\n/admin/a\n/b\n"))
	s.typeInEditor("#")
	s.SelectMenuItem("File", "New Window")
	s.focusWindow(first)
	s.SelectMenuItem("View", "Theme", "Dark")
	if !s.FindMenuItem("View", "Theme", "Dark").Checked {
		t.Error("the bar does not show the theme")
	}
	for _, w := range s.Harness.App.Windows {
		if actual, expected := formatMenus(w.Fyne.(*fakeWindow).menu.Items...), formatMenus(s.menuBar.Items...); actual != expected {
			t.Errorf("window menus:\n%s\ndiffer from the menu bar:\n%s", actual, expected)
		}
	}
}

// On macOS, GLFW handles Quit by asking every window to close.
func TestQuitOnMacOSLosesNoText(t *testing.T) {
	a := guitest.CreateTempFile(t, "a.txt", "a")
	s := launchOnOS(t, "darwin", a)
	first := s.Window
	s.typeInEditor("#")
	s.openInNewWindow(guitest.CreateTempFile(t, "b.txt", "b"))
	for range 2 { // a repeated Quit
		for _, w := range s.Harness.App.Windows {
			w.Fyne.(*fakeWindow).closeIntercept()
		}
		s.RunUntilIdle()
	}
	s.focusWindow(first)
	s.AssertDialog("Save your changes?")
	s.Click("Save")
	guitest.AssertFileContent(t, a, "#a")
	if windowCount := len(s.Harness.App.Windows); windowCount != 0 {
		t.Errorf("%d windows are left", windowCount)
	}
}

func TestQuitFocusesWindowWithConfirmation(t *testing.T) {
	s := launchOnOS(t, "windows", guitest.CreateTempFile(t, "a.txt", "a"))
	first := s.Window
	second := s.openInNewWindow(guitest.CreateTempFile(t, "b.txt", "b"))
	s.typeInEditor("#")
	s.focusWindow(first)
	s.SelectMenuItem("File", "Quit")
	if s.focused != second.Fyne || !second.Dialogs.IsOpen() {
		t.Error("the window with the confirmation dialog is not focused")
	}
}

func TestTheSaveDialogsNameGetsAnExtension(t *testing.T) {
	s := launchOnOS(t, "windows", guitest.CreateTempFile(t, "robots.txt", "a"))
	directory := t.TempDir()
	s.PickerResults = []string{filepath.Join(directory, "copy")}
	s.SelectMenuItem("File", "Save As…")
	s.AssertNoDialog()
	guitest.AssertFileContent(t, filepath.Join(directory, "copy.txt"), "a")

	existingPath := filepath.Join(directory, "example.com.txt")
	guitest.WriteFile(t, existingPath, "precious")
	s.PickerResults = []string{filepath.Join(directory, "example.com")}
	s.SelectMenuItem("File", "Export Draft…")
	s.AssertDialog("Replace example.com.txt?")
	s.PressKey(fyne.KeyReturn)
	guitest.AssertFileContent(t, existingPath, "precious")
	s.SelectMenuItem("File", "Export Draft…")
	s.Click("Replace")
	guitest.AssertFileContent(t, existingPath, "a")
	if entries, _ := os.ReadDir(directory); len(entries) != 2 {
		t.Errorf("directory entries = %v, expected 2", entries)
	}
}

func TestDialogsOfMacOSStartAtAURL(t *testing.T) {
	s := launchOnOS(t, "darwin", guitest.CreateTempFile(t, "robots.txt", "a"))
	s.PickerResults = []string{""}
	s.SelectMenuItem("File", "Open…")
	if directory := s.PickerRequests[0].StartDirectory; !strings.HasPrefix(directory, "file://") {
		t.Errorf("the dialog starts at %q", directory)
	}
}

func TestPasteNormalizesCRLF(t *testing.T) {
	s := launchOnOS(t, "windows", guitest.CreateTempFile(t, "robots.txt", ""))
	s.Clipboard().SetContent("Disallow: /a\r\n")
	s.SelectMenuItem("Edit", "Paste")
	s.AssertText("Disallow: /a\n")

	s.Clipboard().SetContent("/a\r\n")
	s.PathField().SetText("")
	s.Panes.Tester.Tab.Activate()
	s.SelectMenuItem("Edit", "Paste")
	if actual := s.PathField().Text; actual != "/a " {
		t.Errorf("entry text = %q", actual)
	}
}
