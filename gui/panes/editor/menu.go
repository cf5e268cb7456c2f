package editor

import (
	"runtime"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"robotsmith/core/textformat"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/widgets"
)

// maxFieldPasteSize exceeds the length of any URL. Fyne's text field would freeze the window if a
// whole file were pasted into it.
const maxFieldPasteSize = 8 << 10

// BuildEditMenu returns the Edit menu.
func (p *Pane) BuildEditMenu() *fyne.Menu {
	item := p.dependencies.Dialogs.NewMenuItem
	redoKeys := fyne.Shortcut(&fyne.ShortcutRedo{})
	replaceKeys := widgets.NewShortcut(fyne.KeyH)
	if runtime.GOOS == "darwin" { // on macOS, Cmd+H hides the app
		redoKeys = widgets.NewShiftShortcut(fyne.KeyZ)
		replaceKeys = &desktop.CustomShortcut{KeyName: fyne.KeyF, Modifier: fyne.KeyModifierSuper | fyne.KeyModifierAlt}
	}
	items := p.buildTextItems(p.forwardShortcut)
	items[1].Shortcut = redoKeys
	return fyne.NewMenu("Edit", append(items,
		fyne.NewMenuItemSeparator(),
		item("Find…", widgets.NewShortcut(fyne.KeyF), func() { p.find.open(false) }),
		item("Find Next", widgets.NewShortcut(fyne.KeyG), func() { p.find.selectAdjacentMatch(false) }),
		item("Find Previous", widgets.NewShiftShortcut(fyne.KeyG), func() { p.find.selectAdjacentMatch(true) }),
		item("Replace…", replaceKeys, func() { p.find.open(true) }),
		item("Go to Line…", widgets.NewShortcut(fyne.KeyL), func() {
			p.promptForLine(widgets.NewMutedCell("The caret is on line " + strconv.Itoa(p.editor.CaretLine()) + "."))
		}),
		fyne.NewMenuItemSeparator(),
		p.newCommentItem(), p.newCompleteItem(),
	)...)
}

func (p *Pane) buildContextMenu() *fyne.Menu {
	e := p.editor
	items := p.buildTextItems(e.TypedShortcut)
	for _, item := range items {
		switch item.Shortcut.(type) {
		case *fyne.ShortcutUndo:
			item.Disabled = !e.CanUndo()
		case *fyne.ShortcutRedo:
			item.Disabled = !e.CanRedo()
		case *fyne.ShortcutCut, *fyne.ShortcutCopy:
			item.Disabled = e.SelectedText() == ""
		}
	}
	return fyne.NewMenu("", append(items, fyne.NewMenuItemSeparator(), p.newCommentItem(), p.newCompleteItem())...)
}

// buildTextItems returns the menu items that apply to any text field, also in dialogs.
func (p *Pane) buildTextItems(send func(fyne.Shortcut)) []*fyne.MenuItem {
	item := func(label string, shortcut fyne.Shortcut) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Shortcut: shortcut, Action: func() { send(shortcut) }}
	}
	clipboard := fyne.CurrentApp().Clipboard()
	return []*fyne.MenuItem{
		item("Undo", &fyne.ShortcutUndo{}),
		item("Redo", &fyne.ShortcutRedo{}),
		fyne.NewMenuItemSeparator(),
		item("Cut", &fyne.ShortcutCut{Clipboard: clipboard}),
		item("Copy", &fyne.ShortcutCopy{Clipboard: clipboard}),
		item("Paste", &fyne.ShortcutPaste{Clipboard: clipboard}),
		item("Select All", &fyne.ShortcutSelectAll{}),
	}
}

// forwardShortcut passes a shortcut that the menu intercepted to the focused widget. If that widget
// does not handle it, the editor gets it.
func (p *Pane) forwardShortcut(shortcut fyne.Shortcut) {
	focused := p.dependencies.Canvas.Focused()
	target, isHandled := focused.(fyne.Shortcutable)
	isUndoOrRedo := false
	switch s := shortcut.(type) {
	case *fyne.ShortcutUndo, *fyne.ShortcutRedo:
		_, isHandled = focused.(interface{ Undo() })
		if field, ok := focused.(*widgets.Entry); ok && focused == p.focusAtLastApply && field.Text == "" {
			isHandled = false // the field's input has been applied to the text
		}
		isUndoOrRedo = true
	case *fyne.ShortcutPaste:
		if field, ok := focused.(*widgets.Entry); ok && field.HandlePaste(s) {
			return
		}
		if field, ok := focused.(*widgets.Entry); ok && !field.MultiLine && len(s.Clipboard.Content()) > maxFieldPasteSize {
			p.session.ShowStatus("That is too much text for this field. To paste a file, click in the editor first.")
			return
		}
	}
	if field, ok := focused.(fyne.Disableable); ok && field.Disabled() {
		if _, copying := shortcut.(*fyne.ShortcutCopy); !copying {
			return
		}
	}
	switch {
	case isHandled && target != nil:
		target.TypedShortcut(shortcut)
	case !p.dependencies.Dialogs.IsOpen():
		if !isUndoOrRedo {
			p.focus()
		}
		p.editor.TypedShortcut(shortcut)
	}
}

func (p *Pane) newCommentItem() *fyne.MenuItem {
	return p.newEditorItem("Toggle Comment", widgets.NewShortcut(fyne.KeySlash), p.editor.ToggleComment)
}

func (p *Pane) newCompleteItem() *fyne.MenuItem {
	// Ctrl on macOS too, where the system reserves Cmd+Space.
	shortcut := &desktop.CustomShortcut{KeyName: fyne.KeySpace, Modifier: fyne.KeyModifierControl}
	return p.newEditorItem("Show Completions", shortcut, p.editor.ShowCompletions)
}

// newEditorItem returns a menu item that acts at the caret, so it focuses the editor first.
func (p *Pane) newEditorItem(label string, shortcut fyne.Shortcut, action func()) *fyne.MenuItem {
	return p.dependencies.Dialogs.NewMenuItem(label, shortcut, func() {
		p.focus()
		action()
	})
}

// BuildZoomMenu is part of the View menu.
func (p *Pane) BuildZoomMenu() *fyne.MenuItem {
	item := p.dependencies.Dialogs.NewMenuItem
	return widgets.NewSubmenu("Editor Text Size",
		item("Zoom In", widgets.NewShortcut(fyne.KeyEqual), p.zoomIn),
		item("Zoom Out", widgets.NewShortcut(fyne.KeyMinus), func() { p.editor.SetZoom(p.editor.Zoom() - 1) }),
		item("Actual Size", widgets.NewShortcut(fyne.Key0), func() { p.editor.SetZoom(0) }),
	)
}

func (p *Pane) zoomIn() { p.editor.SetZoom(p.editor.Zoom() + 1) }

// addAlternateShortcuts registers the other customary keys, since a menu item has only one
// shortcut.
func (p *Pane) addAlternateShortcuts() {
	canvas := p.dependencies.Canvas
	canvas.AddShortcut(widgets.NewShiftShortcut(fyne.KeyZ), func(fyne.Shortcut) { p.forwardShortcut(&fyne.ShortcutRedo{}) })
	for _, plus := range []fyne.Shortcut{widgets.NewShortcut(fyne.KeyPlus), widgets.NewShiftShortcut(fyne.KeyEqual)} {
		canvas.AddShortcut(plus, func(fyne.Shortcut) { p.zoomIn() })
	}
}

// promptForLine implements Edit > Go to Line. It prompts again until the input is a number.
func (p *Pane) promptForLine(hint widgets.CellContent) {
	field := widgets.NewEntry("1 to " + textformat.FormatNumber(p.editor.LineCount()))
	navigate := func() {
		line, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(field.Text), ",", ""))
		if err != nil {
			p.promptForLine(widgets.NewWarningCell("Type the number of a line."))
			return
		}
		p.editor.GoToLine(line)
		p.focus()
	}
	content := widgets.WithPadding(4, container.NewVBox(widgets.NewCell(hint), field))
	p.dependencies.Dialogs.Show("Go to line", widgets.WithMinSize(260, 0, content),
		dialogs.CancelChoice, dialogs.Choice{Label: "Go", Primary: true, Action: navigate})
	p.dependencies.Canvas.Focus(field)
}
