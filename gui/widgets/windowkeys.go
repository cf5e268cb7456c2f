package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// PassToWindow forwards F1, and Escape inside a dialog, to the window of the focused control, and
// reports whether it did. Fyne sends a key without modifiers only to that control, so every control
// calls this first.
func PassToWindow(control fyne.Focusable, key fyne.KeyName) bool {
	switch key {
	case fyne.KeyF1:
		return sendKey(findFocusedCanvas(control), key)
	case fyne.KeyEscape:
		return passToDialog(control, key)
	}
	return false
}

// PassEnterToDialog forwards Enter for a control that does not handle it.
func PassEnterToDialog(control fyne.Focusable, key fyne.KeyName) bool {
	return isEnter(key) && passToDialog(control, key)
}

func passToDialog(control fyne.Focusable, key fyne.KeyName) bool {
	c := findFocusedCanvas(control)
	return c != nil && c.Overlays().Top() != nil && sendKey(c, key)
}

// isEnter is true for both the Return key and the keypad's Enter.
func isEnter(key fyne.KeyName) bool { return key == fyne.KeyReturn || key == fyne.KeyEnter }

func findFocusedCanvas(control fyne.Focusable) fyne.Canvas {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if window.Canvas().Focused() == control {
			return window.Canvas()
		}
	}
	return nil
}

func sendKey(c fyne.Canvas, key fyne.KeyName) bool {
	if c == nil || c.OnTypedKey() == nil {
		return false
	}
	c.OnTypedKey()(&fyne.KeyEvent{Name: key})
	return true
}

func (d *DropDown) TypedKey(event *fyne.KeyEvent) {
	if !PassToWindow(d, event.Name) && !PassEnterToDialog(d, event.Name) {
		d.Select.TypedKey(event)
	}
}

func (c *CheckBox) TypedKey(event *fyne.KeyEvent) {
	if !PassToWindow(c, event.Name) {
		PassEnterToDialog(c, event.Name)
	}
}

// A List is Fyne's list, extended to forward the window's keys.
type List struct{ widget.List }

// NewList takes the same callbacks as Fyne's list.
func NewList(length func() int, create func() fyne.CanvasObject, update func(int, fyne.CanvasObject)) *List {
	l := &List{Length: length, CreateItem: create, UpdateItem: update}
	l.ExtendBaseWidget(l)
	return l
}

func (l *List) TypedKey(event *fyne.KeyEvent) {
	if !PassToWindow(l, event.Name) && !PassEnterToDialog(l, event.Name) {
		l.List.TypedKey(event)
	}
}
