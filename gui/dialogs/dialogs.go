// Package dialogs provides in-window dialogs, native file pickers and file export. Unlike Fyne's
// dialogs, these handle Enter, Escape, Tab and the arrow keys.
package dialogs

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// A Choice is one button of a dialog.
type Choice = prompt.Choice

// The choices that only close a dialog.
var (
	CancelChoice = Choice{Label: "Cancel", Cancel: true}
	// SafeCancelChoice makes Enter cancel, for confirmations of destructive actions.
	SafeCancelChoice = Choice{Label: "Cancel", Cancel: true, Primary: true}
	CloseChoice      = Choice{Label: "Close", Cancel: true, Primary: true}
)

// A Stack holds the dialogs that are open in one window, the front one last.
type Stack struct {
	canvas  fyne.Canvas
	dialogs []*Dialog
}

// NewStack returns a stack that shows its dialogs on the canvas.
func NewStack(canvas fyne.Canvas) *Stack { return &Stack{canvas: canvas} }

// Ask shows a message and lets the user choose.
func (s *Stack) Ask(title, message string, choices ...Choice) {
	s.Show(title, widgets.NewParagraph(message, 440), choices...)
}

// ShowError shows err in a dialog whose title names the failed operation.
func (s *Stack) ShowError(title string, err error) {
	s.Ask(title, prompt.FormatError(err), CloseChoice)
}

// ShowPage shows text in a dialog that fits it, and that fits the window.
func (s *Stack) ShowPage(title string, blocks []richtext.Block, choices ...Choice) *Dialog {
	page := richtext.NewPage()
	page.Set(blocks)
	maxSize := s.MaxContentSize()
	width := min(700, maxSize.Width)
	return s.Show(title, widgets.WithMinSize(width, min(page.HeightAt(width), maxSize.Height), page), choices...)
}

// Show shows content at its minimum size, above a row of choices.
func (s *Stack) Show(title string, content fyne.CanvasObject, choices ...Choice) *Dialog {
	d := &Dialog{stack: s, choices: choices, focusedIndex: -1}
	d.defaultIndex = max(0, d.findChoice(isPrimary))
	buttons := container.NewHBox(layout.NewSpacer())
	for i, c := range choices {
		b := widgets.NewButton(c.Label, nil, func() { d.choose(c) })
		b.OnKey = d.handleKey
		b.OnFocus = func(focused bool) {
			d.focusedIndex = -1
			if focused {
				d.focusedIndex = i
			}
			d.colorButtons()
		}
		d.buttons = append(d.buttons, b)
		buttons.Add(widgets.WithMinSize(84, 0, b))
	}
	body := container.NewBorder(widgets.NewTitle(title), widgets.WithPadding(4, buttons), nil, nil, content)

	d.popUp = widget.NewModalPopUp(widgets.WithPadding(8, body), s.canvas)
	s.dialogs = append(s.dialogs, d)
	d.popUp.Show()
	if len(choices) > 0 {
		d.Focus(d.buttons[d.defaultIndex])
	}
	return d
}

// MaxContentSize returns the largest dialog content that fits the window.
func (s *Stack) MaxContentSize() fyne.Size { return s.canvas.Size().SubtractWidthHeight(60, 170) }

// IsOpen reports whether any dialog is open.
func (s *Stack) IsOpen() bool { return len(s.dialogs) > 0 }

// EscapeAll cancels every dialog that can be cancelled.
func (s *Stack) EscapeAll() {
	for _, d := range slices.Backward(slices.Clone(s.dialogs)) {
		d.Escape()
	}
}

// TypedKey passes an unhandled key to the top dialog.
func (s *Stack) TypedKey(key fyne.KeyName) {
	if s.IsOpen() {
		s.dialogs[len(s.dialogs)-1].handleKey(key)
	}
}

// NewMenuItem returns a menu item that does nothing while a dialog is open, since
// shortcuts reach the menu even then. The shortcut may be nil.
func (s *Stack) NewMenuItem(label string, shortcut fyne.Shortcut, action func()) *fyne.MenuItem {
	guarded := func() {
		if !s.IsOpen() {
			action()
		}
	}
	return &fyne.MenuItem{Label: label, Shortcut: shortcut, Action: guarded}
}

// A Dialog is one open dialog.
type Dialog struct {
	stack   *Stack
	popUp   *widget.PopUp
	choices []Choice
	buttons []*widgets.Button // one for each choice
	// Enter selects focusedIndex or, while that is -1, defaultIndex.
	focusedIndex, defaultIndex int
}

// Focus focuses one of the dialog's controls.
func (d *Dialog) Focus(control fyne.Focusable) { d.stack.canvas.Focus(control) }

// IsOpen reports whether the dialog has not been closed.
func (d *Dialog) IsOpen() bool { return slices.Contains(d.stack.dialogs, d) }

// Close hides the dialog without selecting a choice.
func (d *Dialog) Close() {
	s := d.stack
	index := slices.Index(s.dialogs, d)
	if index < 0 {
		return
	}
	// Fyne removes every overlay above a hidden one, so those are put back.
	above := slices.Clone(s.dialogs[index+1:])
	for _, other := range slices.Backward(s.dialogs[index:]) {
		other.popUp.Hide()
	}
	s.dialogs = append(s.dialogs[:index], above...)
	for _, other := range above {
		other.popUp.Show()
	}
}

// SetRisky makes Enter select the cancel choice while isRisky is true.
func (d *Dialog) SetRisky(isRisky bool) {
	d.defaultIndex = d.findChoice(isPrimary)
	if isRisky {
		d.defaultIndex = d.findChoice(isCancel)
	}
	if isRisky && d.focusedIndex >= 0 {
		d.FocusCancel()
	}
	d.colorButtons()
}

// FocusCancel focuses the cancel button.
func (d *Dialog) FocusCancel() { d.Focus(d.buttons[d.findChoice(isCancel)]) }

// Submit selects the primary choice.
func (d *Dialog) Submit() { d.chooseAt(d.findChoice(isPrimary)) }

// Escape selects the cancel choice.
func (d *Dialog) Escape() { d.chooseAt(d.findChoice(isCancel)) }

func isPrimary(c Choice) bool { return c.Primary }
func isCancel(c Choice) bool  { return c.Cancel }

func (d *Dialog) findChoice(predicate func(Choice) bool) int {
	return slices.IndexFunc(d.choices, predicate)
}

func (d *Dialog) chooseAt(index int) {
	if 0 <= index && index < len(d.choices) {
		d.choose(d.choices[index])
	}
}

func (d *Dialog) choose(c Choice) {
	if !c.StaysOpen {
		d.Close()
	}
	if c.Action != nil {
		c.Action()
	}
}

// resolveEnterIndex returns the index of the choice that Enter selects.
func (d *Dialog) resolveEnterIndex() int {
	if d.focusedIndex >= 0 {
		return d.focusedIndex
	}
	return d.defaultIndex
}

func (d *Dialog) colorButtons() {
	for i, b := range d.buttons {
		b.Importance = widgets.SelectImportance(i == d.resolveEnterIndex())
		b.Refresh()
	}
}

func (d *Dialog) handleKey(key fyne.KeyName) {
	switch key {
	case fyne.KeyEscape:
		d.Escape()
	case fyne.KeyReturn, fyne.KeyEnter:
		d.chooseAt(d.resolveEnterIndex())
	case fyne.KeyLeft, fyne.KeyUp:
		d.stack.canvas.FocusPrevious()
	case fyne.KeyRight, fyne.KeyDown:
		d.stack.canvas.FocusNext()
	}
}
