// Package editor is a plain-text editing widget for Fyne. It draws only the visible text, so its
// speed does not depend on the text's size. It is language-agnostic: colors, marks and completions
// come from callbacks.
//
// Like every Fyne widget, it must be used on the UI goroutine.
package editor

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/textedit"
	"robotsmith/gui/widgets/editor/document"
)

// A Span colors the bytes of one line from Start up to End.
type Span struct {
	Start, End int
	Color      fyne.ThemeColorName
}

// Editor is the widget. Lines count from 1 and offsets count bytes.
type Editor struct {
	widget.BaseWidget

	// OnChanged is called after every change to the text, SetText included.
	OnChanged func()
	// OnPaste is called before a paste; overAll is set if the whole text is selected. If it returns
	// true, nothing is inserted.
	OnPaste func(text string, overAll bool) (handled bool)
	// OnCaretMoved is called when the caret or the selection has changed.
	OnCaretMoved func(line int)
	// OnKey is called for unhandled keys, and for an Escape that closed no list of completions.
	OnKey func(fyne.KeyName)
	// Colorize returns the colors of a line in view, in order. It is given
	// only the start of a very long line.
	Colorize func(number int, line string) []Span
	// Complete returns what could be typed in a line, with the caret at the
	// given offset in it.
	Complete func(line string, caret int) Completions
	// ContextMenu returns the menu for the second mouse button.
	ContextMenu func() *fyne.Menu
	// CommentPrefix is what ToggleComment starts lines with.
	CommentPrefix string
	// MatchColor shades the matches of a query.
	MatchColor fyne.ThemeColorName
	// Placeholder is shown while there is no text.
	Placeholder string
	// MaxSize, unless it is 0, is the size in bytes past which pasting and
	// Insert change nothing and call OnTooLarge.
	MaxSize    int
	OnTooLarge func()

	doc        *document.Document
	edited     bool // since OnChanged was last called
	view       viewport
	marks      marks
	query      document.Query
	copied     clipboardContent
	pointer    pointer
	completion completion
	blink      blink
	focused    bool
}

// New returns an empty editor.
func New() *Editor {
	e := &Editor{MatchColor: theme.ColorNameHover}
	e.ExtendBaseWidget(e)
	e.SetText("")
	return e
}

// SetText starts a new document: the caret is at the top, and there is nothing
// to undo and no mark.
func (e *Editor) SetText(text string) {
	e.doc = document.New(text)
	e.doc.OnEdit = func(shift document.Shift) {
		e.edited = true
		e.marks.applyShift(shift)
		e.view.widest = 0
	}
	e.marks, e.edited = marks{}, true
	e.view.top = 0
	e.view.left = 0
	e.view.widest = 0
	e.update(func() {})
}

// Text returns the text, byte for byte. The first call after a change copies it.
func (e *Editor) Text() string { return e.doc.Text() }

// SelectedText returns the selected part of the text.
func (e *Editor) SelectedText() string { return e.doc.SelectedText() }

// Selection returns the selected range of bytes, which is empty at a plain caret.
func (e *Editor) Selection() (start, end int) { return e.doc.Selection() }

// SetQuery shades every match of a query. The zero Query shades nothing.
func (e *Editor) SetQuery(q document.Query) {
	e.query = q
	e.Refresh()
}

// Insert replaces the selection with text, as one undo step.
func (e *Editor) Insert(text string) {
	start, end := e.doc.Selection()
	if e.checkSizeLimit(len(text) - (end - start)) {
		e.updateAtCaret(func() { e.doc.Insert(text) })
	}
}

// LineCount returns the number of lines, counting the empty one after a final
// line break.
func (e *Editor) LineCount() int { return e.doc.LineCount() }

// CaretLine returns the line that the caret is on.
func (e *Editor) CaretLine() int { return e.doc.LineAt(e.doc.Caret()) }

// CaretColumn returns the column that the caret is in, from 1.
func (e *Editor) CaretColumn() int { return e.doc.Line(e.CaretLine()).Column(e.doc.Caret()) + 1 }

// Apply makes the edits as one undo step and scrolls to the first. The caret is shifted with the
// text. On an error, nothing has changed.
func (e *Editor) Apply(edits []textedit.Edit) (err error) {
	e.update(func() {
		var first int
		first, err = e.doc.Apply(edits)
		if first >= 0 {
			e.jumpTo(first)
		}
	})
	return err
}

// CanUndo reports whether Undo would change anything.
func (e *Editor) CanUndo() bool { return e.doc.CanUndo() }

// CanRedo reports whether Redo would change anything.
func (e *Editor) CanRedo() bool { return e.doc.CanRedo() }

// Undo reverts the last change.
func (e *Editor) Undo() { e.applyHistoryStep(e.doc.Undo) }

// Redo makes the last undone change again.
func (e *Editor) Redo() { e.applyHistoryStep(e.doc.Redo) }

func (e *Editor) applyHistoryStep(step func() int) {
	e.update(func() {
		first := step()
		if first < 0 {
			return
		}
		e.jumpTo(first)
		if e.isLineVisible(e.CaretLine()) {
			e.scrollIntoView(e.doc.Caret())
		}
	})
}

// GoToLine puts the caret at the start of a line, or of the nearest line that
// there is, and shows it.
func (e *Editor) GoToLine(line int) {
	start := e.doc.LineStart(min(line, e.doc.LineCount()))
	e.Select(start, start)
}

// Select selects a range of bytes and shows it.
func (e *Editor) Select(start, end int) {
	e.update(func() {
		e.doc.Select(start, end)
		e.jumpTo(end)
		e.scrollIntoView(start)
	})
}

// ToggleComment comments the selected lines out, or back in.
func (e *Editor) ToggleComment() {
	if e.CommentPrefix != "" {
		e.updateAtCaret(func() { e.doc.ToggleComment(e.CommentPrefix) })
	}
}

// Focus gives the editor the focus, if it is in a window.
func (e *Editor) Focus() {
	if c := e.canvas(); c != nil && c.Focused() != e {
		c.Focus(e)
	}
}

func (e *Editor) canvas() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(e) }

// updateAtCaret is update for a user action at the caret, which is then scrolled into view.
func (e *Editor) updateAtCaret(action func()) {
	e.update(func() {
		action()
		e.scrollIntoView(e.doc.Caret())
	})
}

// update runs action on the document, repaints, and calls the callbacks.
func (e *Editor) update(action func()) {
	start, end := e.doc.Selection()
	e.completion = completion{}
	e.pointer.hideTooltip()
	action()
	newStart, newEnd := e.doc.Selection()
	edited := e.edited
	e.edited = false

	e.restartBlink()
	e.Refresh()
	if edited && e.OnChanged != nil {
		e.OnChanged()
	}
	if (edited || start != newStart || end != newEnd) && e.OnCaretMoved != nil {
		e.OnCaretMoved(e.CaretLine())
	}
}
