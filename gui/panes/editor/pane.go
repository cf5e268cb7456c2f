// Package editor adds robots.txt syntax to the editor widget, connects it to a session, and
// provides the find bar and the Edit menu.
package editor

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/dustin/go-humanize"

	"robotsmith/core/fileio"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/editor"
)

// Dependencies is what the pane needs from its window.
type Dependencies struct {
	Dialogs *dialogs.Stack
	// Canvas reports the focused control, for the Edit menu.
	Canvas fyne.Canvas
	// Show makes the editor visible.
	Show func()
}

// A Pane is the editor with the find bar above it.
type Pane struct {
	View *fyne.Container

	session      *session.Session
	dependencies Dependencies
	editor       *editor.Editor
	find         *findBar
	// focusAtLastApply is the control that had the focus when a pane last changed the text.
	focusAtLastApply fyne.Focusable
}

// New returns the pane around the editor that holds the session's text.
func New(s *session.Session, e *editor.Editor, dependencies Dependencies) *Pane {
	p := &Pane{session: s, dependencies: dependencies, editor: e}
	p.find = newFindBar(s, e, dependencies, func() { p.View.Refresh() })
	p.View = container.NewBorder(p.find.view, nil, nil, nil, e)

	e.OnChanged = s.NotifyTextChanged
	e.OnCaretMoved = s.NotifyCaretMoved
	e.OnPaste = s.Paste
	s.On(session.EditsApplied, func() { p.focusAtLastApply = dependencies.Canvas.Focused() })
	s.On(session.DocumentLoaded, p.focus)

	e.Placeholder = "Type or paste a robots.txt here, or pick a policy on the left."
	e.CommentPrefix = "#"
	e.MatchColor = theme.MatchTint
	e.Colorize = highlightLine
	e.Complete = findCompletions
	e.ContextMenu = p.buildContextMenu
	e.OnKey = func(key fyne.KeyName) {
		if !widgets.PassToWindow(e, key) {
			p.find.handleKey(key)
		}
	}
	e.MaxSize = fileio.MaxFileSize
	e.OnTooLarge = p.showTooLargeError
	p.addAlternateShortcuts()
	return p
}

func (p *Pane) showTooLargeError() {
	message := "It would grow past " + humanize.IBytes(fileio.MaxFileSize) + ", the most that Robotsmith can open again."
	p.dependencies.Dialogs.Ask("The text was not changed", message, dialogs.CloseChoice)
}

// focus shows the editor and focuses it. The editor's Focus method cannot find its canvas before
// the first paint.
func (p *Pane) focus() {
	p.dependencies.Show()
	p.dependencies.Canvas.Focus(p.editor)
}
