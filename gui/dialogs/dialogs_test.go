package dialogs_test

import (
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/gui/dialogs"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

func TestEnterAndEscapeWorkWithAnyFocusedControl(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	newRow := func() fyne.CanvasObject { return widgets.NewCell(widgets.NewMutedCell("")) }
	type control interface {
		fyne.CanvasObject
		fyne.Focusable
	}
	for name, content := range map[string]control{
		"a field":     widgets.NewEntry(""),
		"a check box": widgets.NewCheckBox("", nil),
		"a drop-down": widgets.NewDropDown([]string{"one"}, nil),
		"a list":      widgets.NewList(func() int { return 1 }, newRow, func(int, fyne.CanvasObject) {}),
		"a page":      richtext.NewPage(),
		"nothing":     widgets.NewEntry(""),
	} {
		for key, expected := range map[fyne.KeyName]string{fyne.KeyReturn: "Go", fyne.KeyEscape: "Cancel"} {
			chosen := ""
			dialog := h.Dialogs.Show("Title", content,
				dialogs.Choice{Label: "Cancel", Cancel: true, Action: func() { chosen = "Cancel" }},
				dialogs.Choice{Label: "Go", Primary: true, Action: func() { chosen = "Go" }})
			dialog.FocusCancel() // the focus passes through Cancel before it reaches the control
			dialog.Focus(content)
			if name == "nothing" {
				h.Fyne.Canvas().Unfocus()
			}
			h.PressKey(key)
			if chosen != expected {
				t.Errorf("%s with the focus on %s selected %q, expected %q", key, name, chosen, expected)
			}
			dialog.Close()
		}
	}
}
