package guitest

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

// Fyne lays out a widget in every frame in which it has new objects, so a widget that creates
// objects during layout repaints forever.
func TestRepeatedLayoutCreatesNoObjects(t *testing.T) {
	h := LaunchWithText(t, "User-agent: GPTBot\nDisalow: /日本\n")
	h.TypeText("User-agent: *\nDisallow: /\n")
	h.DropFiles(CreateTempFile(t, "access.log", BlogRequest), CreateTempFile(t, "urls.txt", SiteList))
	for _, tab := range h.ListTabs() {
		tab.Show()
		h.RunUntilIdle()
		WalkVisible(h.Fyne.Content(), func(object fyne.CanvasObject) {
			if w, ok := object.(fyne.Widget); ok {
				renderer := test.WidgetRenderer(w)
				renderer.Layout(w.Size())
				before := slices.Clone(renderer.Objects())
				renderer.Layout(w.Size())
				if !slices.Equal(before, renderer.Objects()) {
					t.Errorf("with %s visible, a %T creates new objects on each layout", tab.Name, w)
				}
			}
		})
	}
}
