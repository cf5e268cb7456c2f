// Package guitest drives a whole window on Fyne's test driver, as a user would.
// The panes' tests use it; its own tests are those that span several panes.
package guitest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/crawler/ipranges"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/gui"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/internal/guitest/scheduler"
	"robotsmith/gui/session/persistence"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// A Harness is a window on Fyne's test driver. Its methods simulate user input and then run the
// scheduler until idle. After calling the window directly, call RunUntilIdle.
type Harness struct {
	*gui.Window
	*scheduler.Scheduler
	T           testing.TB
	App         *gui.App
	FyneApp     fyne.App
	RecoveryDir string
	// ErrorLogPath is the app's error log. A record in it fails the test unless AllowsPanics is set.
	ErrorLogPath string
	AllowsPanics bool
	// PickerResults are the paths that the next file dialogs return. If it is empty, they are
	// canceled.
	PickerResults []string
	// PickerRequests are the file dialogs that were shown.
	PickerRequests []dialogs.FileRequest
}

// LaunchWithState is like Launch, with the preferences and recovery copies of an earlier run.
func LaunchWithState(t testing.TB, fyneApp fyne.App, recoveryDir, path string) *Harness {
	h := &Harness{T: t, Scheduler: &scheduler.Scheduler{}, FyneApp: fyneApp, RecoveryDir: recoveryDir}
	h.WatchErrorLog()
	h.App = gui.NewApp(fyneApp, h.Scheduler, gui.Desktop{ErrorLogPath: h.ErrorLogPath, Picker: h.pickFile, IPRanges: ipranges.Store(filepath.Join(filepath.Dir(recoveryDir), "address-lists"))}, recoveryDir)
	h.Window = h.App.Start(path)
	t.Cleanup(func() {
		for _, w := range h.App.Windows {
			w.Session.Close() // Windows cannot remove the directory while the lock file is open
		}
		h.Wait()
	})
	h.RunUntilIdle()
	return h
}

// WatchErrorLog sets ErrorLogPath, and checks that file when the test ends. Otherwise the app would
// hide a panic from the test by recovering it.
func (h *Harness) WatchErrorLog() {
	h.ErrorLogPath = filepath.Join(h.T.TempDir(), "errors.log")
	h.T.Cleanup(func() {
		if log, err := os.ReadFile(h.ErrorLogPath); err == nil && !h.AllowsPanics {
			h.T.Errorf("unexpected panic:\n%s", strings.ReplaceAll(string(log), `\n`, "\n"))
		}
	})
}

func (h *Harness) pickFile(request dialogs.FileRequest) (path string, err error) {
	h.PickerRequests = append(h.PickerRequests, request)
	if len(h.PickerResults) > 0 {
		path, h.PickerResults = h.PickerResults[0], h.PickerResults[1:]
	}
	return path, nil
}

// Launch starts the app as "robotsmith path" would.
func Launch(t testing.TB, path string) *Harness {
	return LaunchWithState(t, test.NewApp(), t.TempDir(), path)
}

// LaunchWithText starts the app on a new file, robots.txt, that holds text.
func LaunchWithText(t testing.TB, text string) *Harness {
	return Launch(t, CreateTempFile(t, persistence.DefaultName, text))
}

// TypeText types text into the focused control; \n is the Enter key.
func (h *Harness) TypeText(text string) {
	for _, r := range text {
		if r == '\n' {
			h.Fyne.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
		} else {
			h.Fyne.Canvas().Focused().TypedRune(r)
		}
	}
	h.RunUntilIdle()
}

// PressKey sends key to the focused control, or else to the window.
func (h *Harness) PressKey(key fyne.KeyName) {
	canvas, event := h.Fyne.Canvas(), &fyne.KeyEvent{Name: key}
	if focused := canvas.Focused(); focused != nil {
		focused.TypedKey(event)
	} else {
		canvas.OnTypedKey()(event)
	}
	h.RunUntilIdle()
}

// SelectMenuItem selects a menu item, as in SelectMenuItem("File", "Save").
func (h *Harness) SelectMenuItem(labels ...string) {
	h.T.Helper()
	h.StartMenuItem(labels...)
	h.RunUntilIdle()
}

// StartMenuItem is like SelectMenuItem, but does not wait for background jobs.
func (h *Harness) StartMenuItem(labels ...string) {
	h.T.Helper()
	h.FindMenuItem(labels...).Action()
}

// FindMenuItem returns an item of the main menu.
func (h *Harness) FindMenuItem(labels ...string) *fyne.MenuItem {
	h.T.Helper()
	var item *fyne.MenuItem
	var items []*fyne.MenuItem
	for _, m := range h.Fyne.MainMenu().Items {
		items = append(items, &fyne.MenuItem{Label: m.Label, ChildMenu: m})
	}
	for _, label := range labels {
		index := slices.IndexFunc(items, func(i *fyne.MenuItem) bool { return i.Label == label })
		if index < 0 {
			h.T.Fatalf("there is no menu item %q in %q", label, labels)
		}
		item = items[index]
		if item.ChildMenu != nil {
			items = item.ChildMenu.Items
		}
	}
	return item
}

// TopLayer is the open dialog, or else the window's content.
func (h *Harness) TopLayer() fyne.CanvasObject {
	if top := h.Fyne.Canvas().Overlays().Top(); top != nil {
		return top
	}
	return h.Fyne.Content()
}

// Click presses the first visible button with that label, in the open dialog if
// there is one.
func (h *Harness) Click(label string) {
	h.T.Helper()
	h.ClickIn(h.TopLayer(), label)
}

// ClickIn is like Click, but searches only parent.
func (h *Harness) ClickIn(parent fyne.CanvasObject, label string) {
	h.T.Helper()
	h.tapButton(parent, label)
	h.RunUntilIdle()
}

// StartClick is like Click, but does not wait for background jobs.
func (h *Harness) StartClick(label string) {
	h.T.Helper()
	h.tapButton(h.TopLayer(), label)
}

func (h *Harness) tapButton(parent fyne.CanvasObject, label string) {
	h.T.Helper()
	var found fyne.Tappable
	WalkVisible(parent, func(object fyne.CanvasObject) {
		b, _ := object.(*widget.Button)
		if customButton, ok := object.(*widgets.Button); ok {
			b = &customButton.Button
		}
		if found == nil && b != nil && b.Text == label {
			found = b
		}
	})
	if found == nil {
		h.T.Fatalf("there is no button %q in:\n%s", label, CollectVisibleText(parent))
	}
	found.Tapped(&fyne.PointEvent{})
}

// AssertDialog fails unless a dialog is open and shows each of the texts.
func (h *Harness) AssertDialog(texts ...string) {
	h.T.Helper()
	if !h.Dialogs.IsOpen() {
		h.T.Fatalf("no dialog is open; expected %q", texts)
	}
	AssertVisibleText(h.T, h.TopLayer(), texts...)
}

// AssertNoDialog fails if a dialog is open.
func (h *Harness) AssertNoDialog() {
	h.T.Helper()
	if h.Dialogs.IsOpen() {
		h.T.Fatalf("a dialog is open:\n%s", CollectVisibleText(h.TopLayer()))
	}
}

// AssertText fails unless the editor holds exactly text.
func (h *Harness) AssertText(expected string) {
	h.T.Helper()
	if actual := h.Editor.Text(); actual != expected {
		h.T.Fatalf("the text is %q, expected %q", actual, expected)
	}
}

// AssertTitle fails unless the window has that title.
func (h *Harness) AssertTitle(expected string) {
	h.T.Helper()
	if actual := h.Fyne.Title(); actual != expected {
		h.T.Errorf("the title is %q, expected %q", actual, expected)
	}
}

// AssertDecision fails unless the text's decision for token on path equals allowed.
func (h *Harness) AssertDecision(token, path string, allowed bool) {
	h.T.Helper()
	u, _ := robots.ParseURL(path)
	if actual := crawler.ResolveToken(token).Select(robots.Parse(h.Editor.Text())).Decide(u); actual.Allowed != allowed {
		h.T.Errorf("%s on %s: unexpected decision %s in\n%s", token, path, actual.Keyword(), h.Editor.Text())
	}
}

// ReplaceText edits the text without opening another document.
func (h *Harness) ReplaceText(old, text string) {
	index := strings.Index(h.Editor.Text(), old)
	h.Session.Apply(h.Session.Revision(), []textedit.Edit{{Start: index, End: index + len(old), Text: text}})
}

// DropFiles drops files on the window.
func (h *Harness) DropFiles(paths ...string) {
	h.StartDrop(paths...)
	h.RunUntilIdle()
}

// StartDrop is like DropFiles, but does not wait for the files to be read.
func (h *Harness) StartDrop(paths ...string) {
	var uris []fyne.URI
	for _, path := range paths {
		uris = append(uris, storage.NewFileURI(path))
	}
	h.HandleDrop(fyne.Position{}, uris)
}

// TapLink taps the first link or tappable block of page that contains text.
func (h *Harness) TapLink(page *richtext.Page, text string) {
	h.T.Helper()
	for _, b := range page.Blocks {
		for _, s := range b.Spans {
			if s.OnTap != nil && strings.Contains(richtext.PreventWrapping(s.Text), richtext.PreventWrapping(text)) {
				s.OnTap()
				h.RunUntilIdle()
				return
			}
		}
		if b.OnTap != nil && strings.Contains(b.String(), text) {
			b.OnTap()
			h.RunUntilIdle()
			return
		}
	}
	h.T.Fatalf("no link or tappable block contains %q in:\n%s", text, CollectVisibleText(page))
}

// FindEntry returns the visible entry whose placeholder starts with placeholder.
func (h *Harness) FindEntry(placeholder string) *widgets.Entry {
	h.T.Helper()
	for _, field := range FindAll[*widgets.Entry](h.TopLayer()) {
		if strings.HasPrefix(field.PlaceHolder, placeholder) {
			return field
		}
	}
	h.T.Fatalf("there is no field %q", placeholder)
	return nil
}

// PathField returns the tester's field, even while its tab is hidden.
func (h *Harness) PathField() *widgets.Entry { return h.Panes.Tester.Tab.Focus.(*widgets.Entry) }

// SelectAccessMode selects accessMode, such as "Allow" or "Block", for purpose in the policy form.
// It does not wait for the edit.
func (h *Harness) SelectAccessMode(purpose crawler.Purpose, accessMode string) {
	h.T.Helper()
	var lists []*widgets.DropDown
	for _, list := range FindAll[*widgets.DropDown](h.Panes.Form.View) {
		if len(list.Options) == 3 && list.Options[0] == "Allow" {
			lists = append(lists, list)
		}
	}
	aiPurposes := slices.DeleteFunc(slices.Clone(crawler.Purposes), func(p crawler.Purpose) bool { return !p.IsAI() })
	lists[slices.Index(aiPurposes, purpose)].SetSelected(accessMode)
}

// ListTabs returns every tab of the window.
func (h *Harness) ListTabs() []*components.Tab {
	return slices.Concat(h.Views.Tabs, h.Side.Tabs, []*components.Tab{h.Panes.Tester.Tab, h.Panes.LiveFile.Tab, h.Panes.ServerConfig.Tab, h.Panes.Page.Tab})
}
