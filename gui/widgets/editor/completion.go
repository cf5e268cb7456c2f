package editor

import (
	"strings"

	"fyne.io/fyne/v2"
)

// Completions are the ways to finish what is being typed.
type Completions struct {
	Start, End int // the bytes of the line that a choice replaces
	Choices    []Choice
	// AllowsOtherText is set if text outside Choices is valid. Enter then starts a new line, unless
	// the user has selected a choice.
	AllowsOtherText bool
	// IsOnRequest is set if the choices are shown only when the user requests them.
	IsOnRequest bool
}

// A Choice is one completion.
type Choice struct {
	Text   string
	Detail string // a few words shown beside it
}

// completion is the state of the visible list of choices.
type completion struct {
	Completions
	lineStart int
	selected  int // an index into Choices, or -1
	first     int // the first choice in view
}

func (c *completion) isOpen() bool { return len(c.Choices) > 0 }

// ShowCompletions lists what could be typed at the caret.
func (e *Editor) ShowCompletions() { e.updateAtCaret(func() { e.suggest(true) }) }

func (e *Editor) suggest(requested bool) {
	line := e.doc.Line(e.CaretLine())
	head := line.Head()
	if e.Complete == nil || len(head) < line.End-line.Start {
		return
	}
	found := e.Complete(head, e.doc.Caret()-line.Start)
	if found.IsOnRequest && !requested {
		return
	}
	e.completion = completion{Completions: found, lineStart: line.Start}
	if found.AllowsOtherText && !requested {
		e.completion.selected = -1
	}
}

// handleCompletionKey offers key to an open list, and reports whether the list handled it.
func (e *Editor) handleCompletionKey(key fyne.KeyName) bool {
	c := &e.completion
	if !c.isOpen() {
		return false
	}
	switch key {
	case fyne.KeyDown:
		c.selected = (c.selected + 1) % len(c.Choices)
	case fyne.KeyUp:
		c.selected = (max(c.selected, 0) + len(c.Choices) - 1) % len(c.Choices)
	case fyne.KeyPageDown:
		c.selected = min(c.selected+listRows, len(c.Choices)-1)
	case fyne.KeyPageUp:
		c.selected = max(c.selected-listRows, 0)
	case fyne.KeyEscape:
		*c = completion{}
	case fyne.KeyTab:
		e.accept(max(c.selected, 0))
	case fyne.KeyReturn, fyne.KeyEnter:
		if c.selected < 0 {
			return false
		}
		e.accept(c.selected)
	default:
		return false
	}
	e.Refresh()
	return true
}

// accept inserts the choice at index. If it ends in a space, the choices for the next value are
// shown.
func (e *Editor) accept(index int) {
	c := e.completion
	text := c.Choices[index].Text
	e.updateAtCaret(func() {
		e.doc.Replace(c.lineStart+c.Start, c.lineStart+c.End, text)
		if strings.HasSuffix(text, " ") {
			e.suggest(false)
		}
	})
}
