package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// NewShortcut returns the shortcut of key with Ctrl, or Cmd on macOS.
func NewShortcut(key fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
}

// NewShiftShortcut is Shortcut with Shift held too.
func NewShiftShortcut(key fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift}
}

// NewSubmenu returns a menu item that opens others.
func NewSubmenu(label string, items ...*fyne.MenuItem) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("", items...)}
}

// ShowMenuBelow opens a menu under a control that is in view.
func ShowMenuBelow(control fyne.CanvasObject, items ...*fyne.MenuItem) {
	canvas := fyne.CurrentApp().Driver().CanvasForObject(control)
	below := fyne.NewPos(0, control.Size().Height)
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), canvas, below, control)
}
