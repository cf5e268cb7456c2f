package guitest

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/components"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// AssertVisibleText fails unless each of texts is visible in object.
func AssertVisibleText(t testing.TB, object fyne.CanvasObject, texts ...string) {
	t.Helper()
	visibleText := CollectVisibleText(object)
	for _, text := range texts {
		if !strings.Contains(visibleText, text) {
			t.Errorf("%q is not shown in:\n%s", text, visibleText)
		}
	}
}

// CollectVisibleText returns the text of the visible labels, buttons and cells in object, one per
// line.
func CollectVisibleText(object fyne.CanvasObject) string {
	var lines []string
	WalkVisible(object, func(object fyne.CanvasObject) {
		switch o := object.(type) {
		case *widget.RichText: // which is also inside every label and button
			lines = append(lines, o.String())
		case *richtext.Page:
			for _, b := range o.Blocks {
				lines = append(lines, b.String())
			}
		case *widgets.Cell:
			lines = append(lines, o.Content.Text)
		}
	})
	return strings.Join(lines, "\n")
}

// WalkVisible visits an object and everything visible inside it.
func WalkVisible(object fyne.CanvasObject, visit func(fyne.CanvasObject)) {
	if object == nil || !object.Visible() {
		return
	}
	visit(object)
	var children []fyne.CanvasObject
	switch o := object.(type) {
	case *fyne.Container:
		children = o.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(o).Objects()
	}
	for _, child := range children {
		WalkVisible(child, visit)
	}
}

// AssertNoVisibleText fails if any of the texts is visible in the object.
func AssertNoVisibleText(t testing.TB, object fyne.CanvasObject, texts ...string) {
	t.Helper()
	visibleText := CollectVisibleText(object)
	for _, text := range texts {
		if strings.Contains(visibleText, text) {
			t.Errorf("%q is shown in:\n%s", text, visibleText)
		}
	}
}

// FindAll returns the visible objects of one type inside an object, in order.
func FindAll[T any](object fyne.CanvasObject) []T {
	var found []T
	WalkVisible(object, func(object fyne.CanvasObject) {
		if match, ok := object.(T); ok {
			found = append(found, match)
		}
	})
	return found
}

// FindPage returns the first visible richtext.Page in tab.
func FindPage(tab *components.Tab) *richtext.Page { return FindAll[*richtext.Page](tab.Content)[0] }
