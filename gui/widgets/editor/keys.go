package editor

import (
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"robotsmith/gui/widgets/editor/document"
)

// A chord is a key with its modifiers, apart from Shift, which only selects.
type chord struct {
	key      fyne.KeyName
	modifier fyne.KeyModifier
}

// A keymap maps keys to caret motions and deletions.
type keymap struct {
	moves, deletes map[chord]document.Motion
}

var keys = newKeymap(runtime.GOOS)

func newKeymap(system string) keymap {
	const control, command = fyne.KeyModifierControl, fyne.KeyModifierSuper
	word := control
	if system == "darwin" {
		word = fyne.KeyModifierAlt
	}
	k := keymap{
		moves: map[chord]document.Motion{
			{key: fyne.KeyLeft, modifier: 0}:       document.Left,
			{key: fyne.KeyRight, modifier: 0}:      document.Right,
			{key: fyne.KeyLeft, modifier: word}:    document.WordLeft,
			{key: fyne.KeyRight, modifier: word}:   document.WordRight,
			{key: fyne.KeyHome, modifier: 0}:       document.Home,
			{key: fyne.KeyEnd, modifier: 0}:        document.End,
			{key: fyne.KeyHome, modifier: control}: document.Top,
			{key: fyne.KeyEnd, modifier: control}:  document.Bottom,
		},
		deletes: map[chord]document.Motion{
			{key: fyne.KeyBackspace, modifier: 0}:    document.Left,
			{key: fyne.KeyDelete, modifier: 0}:       document.Right,
			{key: fyne.KeyBackspace, modifier: word}: document.WordLeft,
			{key: fyne.KeyDelete, modifier: word}:    document.WordRight,
		},
	}
	if system == "darwin" {
		k.moves[chord{key: fyne.KeyLeft, modifier: command}] = document.Home
		k.moves[chord{key: fyne.KeyRight, modifier: command}] = document.End
		k.moves[chord{key: fyne.KeyUp, modifier: command}] = document.Top
		k.moves[chord{key: fyne.KeyDown, modifier: command}] = document.Bottom
		k.deletes[chord{key: fyne.KeyBackspace, modifier: command}] = document.Home
	}
	return k
}

// getModifiers returns the pressed modifier keys, which Fyne omits from key and wheel events.
// Tracking KeyDown and KeyUp fails when a shortcut opens a dialog that then receives the KeyUp.
// Tests replace it, because their driver has no keyboard.
var getModifiers = func() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
}

// IsShiftPressed reports whether a Shift key is down.
func IsShiftPressed() bool { return getModifiers()&fyne.KeyModifierShift != 0 }

// FocusGained shows the caret.
func (e *Editor) FocusGained() { e.update(func() { e.focused = true }) }

// FocusLost hides the caret and anything that popped up.
func (e *Editor) FocusLost() { e.update(func() { e.focused = false }) }

// AcceptsTab claims Tab only to accept a completion. Otherwise Tab moves to the next control, so
// the focus is never trapped here.
func (e *Editor) AcceptsTab() bool { return e.completion.isOpen() && !IsShiftPressed() }

// TypedRune types a character.
func (e *Editor) TypedRune(r rune) {
	e.updateAtCaret(func() {
		e.doc.Type(r)
		e.suggest(false)
	})
}

// TypedKey handles a key that types no character.
func (e *Editor) TypedKey(event *fyne.KeyEvent) {
	if !e.handleCompletionKey(event.Name) && !e.handleKey(chord{key: event.Name}, IsShiftPressed()) && e.OnKey != nil {
		e.OnKey(event.Name)
	}
}

// TypedShortcut handles the clipboard, undo, and keys with modifiers. It forwards other shortcuts
// to the window.
func (e *Editor) TypedShortcut(shortcut fyne.Shortcut) {
	switch s := shortcut.(type) {
	case *fyne.ShortcutUndo:
		e.Undo()
	case *fyne.ShortcutRedo:
		e.Redo()
	case *fyne.ShortcutSelectAll:
		e.update(func() { e.doc.Select(0, e.doc.Len()) })
	case *fyne.ShortcutCopy:
		e.copyTo(s.Clipboard)
	case *fyne.ShortcutCut:
		e.copyTo(s.Clipboard)
		e.Insert("")
	case *fyne.ShortcutPaste:
		e.pasteFrom(s.Clipboard)
	case *desktop.CustomShortcut:
		if e.handleKey(chord{key: s.KeyName, modifier: s.Modifier &^ fyne.KeyModifierShift}, s.Modifier&fyne.KeyModifierShift != 0) {
			return
		}
		if window, ok := e.canvas().(fyne.Shortcutable); ok {
			window.TypedShortcut(shortcut)
		}
	}
}

// handleKey runs the command bound to c, and reports whether there is one.
func (e *Editor) handleKey(c chord, shift bool) bool {
	const control = fyne.KeyModifierControl
	if motion, ok := keys.deletes[c]; ok {
		completing := e.completion.isOpen()
		e.updateAtCaret(func() {
			e.doc.Delete(motion)
			if completing {
				e.suggest(false)
			}
		})
		return true
	}
	start, end := e.doc.Selection()
	if start < end && !shift && (c == chord{key: fyne.KeyLeft} || c == chord{key: fyne.KeyRight}) {
		if c.key == fyne.KeyRight {
			start = end
		}
		e.updateAtCaret(func() { e.doc.MoveTo(start, false) })
		return true
	}
	if motion, ok := keys.moves[c]; ok {
		e.updateAtCaret(func() { e.doc.Move(motion, shift) })
		return true
	}
	switch c {
	case chord{key: fyne.KeyUp}:
		e.updateAtCaret(func() { e.doc.MoveLines(-1, shift) })
	case chord{key: fyne.KeyDown}:
		e.updateAtCaret(func() { e.doc.MoveLines(1, shift) })
	case chord{key: fyne.KeyPageUp}:
		e.scrollPage(-1, shift)
	case chord{key: fyne.KeyPageDown}:
		e.scrollPage(1, shift)
	case chord{key: fyne.KeyUp, modifier: control}:
		e.scrollTo(e.view.left, e.view.top-1)
	case chord{key: fyne.KeyDown, modifier: control}:
		e.scrollTo(e.view.left, e.view.top+1)
	case chord{key: fyne.KeyReturn}, chord{key: fyne.KeyEnter}:
		e.updateAtCaret(func() { e.doc.Insert("\n") })
	case chord{key: fyne.KeyEscape}:
		e.update(func() { e.doc.MoveTo(e.doc.Caret(), false) })
		return false // OnKey may have something to close too
	case chord{key: fyne.KeySpace, modifier: control}:
		e.ShowCompletions()
	case chord{key: fyne.KeyF10}:
		if shift {
			g := e.computeGrid()
			e.showMenu(e.computePosition(g, e.doc.Caret()).AddXY(0, g.cell.Height))
		}
	default:
		return false
	}
	return true
}

// scrollPage moves the view and the caret together, keeping one line for context.
func (e *Editor) scrollPage(direction int, extend bool) {
	lines := direction * max(1, int(e.computeGrid().rows)-1)
	e.updateAtCaret(func() {
		e.view.top += float64(lines)
		e.doc.MoveLines(lines, extend)
	})
}
