package guitest

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/textedit"
	"robotsmith/gui/components"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
)

func TestOnlyTheLatestRevisionIsPublished(t *testing.T) {
	h := LaunchWithText(t, "")
	var received []string
	h.Session.OnSnapshot(session.Parsed, func(s *session.Snapshot) { received = append(received, s.Text) })
	h.Editor.TypedRune('a')
	h.Step() // the debounce expires and the analysis starts
	h.Wait()
	h.TypeText("bc")
	if !slices.Equal(received, []string{"abc"}) {
		t.Errorf("listeners received %q", received)
	}
}

func TestEditsForAnOldRevisionAreRefused(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	old := h.Session.Snapshot().Revision
	edits := []textedit.Edit{{Text: "# a\n"}, {Start: len(AdminFile), End: len(AdminFile), Text: "# z\n"}}
	if !h.Session.Apply(old, edits) || h.Session.Apply(old, edits) {
		t.Error("the edits must apply once and only once")
	}
	h.AssertText("# a\n" + AdminFile + "# z\n")
	h.Editor.Undo()
	h.AssertText(AdminFile)
}

func TestHiddenTabReceivesOnlyLatestSnapshot(t *testing.T) {
	h := LaunchWithText(t, "")
	tab := components.NewTab("Extra", widget.NewLabel(""))
	h.Side.Add(tab)
	var received []string
	tab.SubscribeWhileVisible(h.Session, session.Parsed, func(s *session.Snapshot) { received = append(received, s.Text) })
	h.TypeText("a")
	h.TypeText("b")
	tab.Show()
	h.TypeText("c")
	if !slices.Equal(received, []string{"ab", "abc"}) {
		t.Errorf("the tab received %q", received)
	}
}

func TestStatusBar(t *testing.T) {
	AssertVisibleText(t, LaunchWithText(t, AdminFile).Status.View, "2 lines, 32 B of 500 KiB", "UTF-8", "Crawler list of 20")
	AssertVisibleText(t, LaunchWithText(t, strings.Repeat("# caf\xe9\n", 80_000)).Status.View, "over the 500 KiB limit", "Not valid UTF-8")
}

func TestSettingsArePersisted(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	path := h.Session.File.Path()
	formSplit := func() *container.Split { return FindAll[*container.Split](h.Fyne.Content())[0] }
	h.SelectMenuItem("View", "Theme", "Light")
	h.Fyne.Resize(fyne.NewSize(1400, 900))
	formSplit().SetOffset(0.3)
	h.SelectMenuItem("File", "Quit")

	h = LaunchWithState(t, h.FyneApp, t.TempDir(), "")
	if size, offset := h.Fyne.Canvas().Size(), formSplit().Offset; size != fyne.NewSize(1400, 900) || offset != 0.3 {
		t.Errorf("the size is %v and the split is at %v", size, offset)
	}
	background := h.FyneApp.Settings().Theme().Color(fynetheme.ColorNameBackground, fynetheme.VariantDark)
	if color.GrayModel.Convert(background).(color.Gray).Y < 190 {
		t.Error("the theme is not light")
	}
	recent := h.FindMenuItem("File", "Open Recent").ChildMenu.Items[0].Label
	if !strings.HasSuffix(path, strings.TrimPrefix(recent, "…")) {
		t.Errorf("the latest file is %q", recent)
	}
	h.SelectMenuItem("File", "Open Recent", recent)
	h.AssertText(AdminFile)
}

func TestNoTwoMenuItemsShareAShortcut(t *testing.T) {
	owners := map[string]string{}
	var visit func(*fyne.Menu)
	visit = func(menu *fyne.Menu) {
		for _, item := range menu.Items {
			if item.ChildMenu != nil {
				visit(item.ChildMenu)
			} else if item.Shortcut != nil {
				name := item.Shortcut.ShortcutName()
				if other, exists := owners[name]; exists {
					t.Errorf("%q and %q share %s", other, item.Label, name)
				}
				owners[name] = item.Label
			}
		}
	}
	for _, menu := range Launch(t, "").Fyne.MainMenu().Items {
		visit(menu)
	}
}

func TestTabKeyScrollsTheFormToEachControl(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.SelectMenuItem("View", "Policy Form")
	canvas := h.Fyne.Canvas()
	driver := h.FyneApp.Driver()
	form := FindAll[*container.Scroll](h.Panes.Form.View)[0]
	for canvas.Focused() != h.Editor {
		control := canvas.Focused().(fyne.CanvasObject)
		top := driver.AbsolutePositionForObject(control).Y - driver.AbsolutePositionForObject(form).Y
		if top < -1 || top+control.Size().Height > form.Size().Height+1 {
			t.Fatalf("a %T has the focus at %v, out of view", control, top)
		}
		if b, ok := control.(*widgets.Button); ok && b.Icon != nil && b.Icon.Name() == fynetheme.MenuExpandIcon().Name() {
			h.PressKey(fyne.KeySpace) // expand each collapsed section
			form.Refresh()            // the real driver lays out before each frame
		}
		canvas.FocusNext()
	}
	if form.Offset.Y == 0 {
		t.Error("the form never had to scroll")
	}
}

func TestEveryTabFitsASmallScreen(t *testing.T) {
	h := LaunchWithText(t, AdminFile+"Disallow: /"+strings.Repeat("long", 500)+"\n")
	for _, tab := range h.ListTabs() {
		h.SelectMenuItem("View", tab.Name)
		if minSize := h.Fyne.Content().MinSize(); minSize.Width > 1010 || minSize.Height > 540 {
			t.Errorf("with %s the window needs %v", tab.Name, minSize)
		}
	}
}

func TestEachViewFillsWindowAndHasShortcut(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	for key, tab := range map[fyne.KeyName]*components.Tab{
		fyne.Key7: h.Panes.URLs.Tab,
		fyne.Key8: h.Panes.LiveFile.Tab,
		fyne.Key9: h.Panes.Logs.Tab,
	} {
		item := h.FindMenuItem("View", tab.Name)
		if item.Shortcut.ShortcutName() != widgets.NewShortcut(key).ShortcutName() {
			t.Errorf("%s has the shortcut %s", tab.Name, item.Shortcut.ShortcutName())
		}
		h.SelectMenuItem("View", tab.Name)
		if !tab.Visible() {
			t.Errorf("%s is not in view", tab.Name)
		}
	}
	for _, tab := range []*components.Tab{h.Panes.Overview.Tab, h.Panes.URLs.Tab, h.Panes.Logs.Tab, h.Panes.Publish.Tab} {
		h.ClickIn(h.Views.Bar, tab.Name)
		if !tab.Visible() || h.Panes.Findings.Tab.Visible() || tab.Content.Size().Width != h.Fyne.Content().Size().Width {
			t.Errorf("%s does not have the window to itself", tab.Name)
		}
	}
}

func TestKeysNeverReachAHiddenEditor(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.Panes.Logs.Tab.Show()
	if h.Fyne.Canvas().Focused() == h.Editor {
		t.Error("the hidden editor has the focus")
	}
	h.FyneApp.Clipboard().SetContent("#")
	for _, command := range []string{"Paste", "Find…", "Toggle Comment"} {
		h.SelectMenuItem("View", "Logs")
		h.SelectMenuItem("Edit", command)
		if !h.Edit.Visible() {
			t.Errorf("%s left the editor out of view", command)
		}
	}
}

func TestNestedPaneUpdatesWhenShown(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.SelectMenuItem("View", "Changes")
	h.SelectMenuItem("View", "Logs")
	h.ReplaceText("/admin/", "/other/")
	h.RunUntilIdle()
	h.ClickIn(h.Views.Bar, "Edit")
	AssertVisibleText(t, h.Side.Pages, "Disallow: /other/")
}
