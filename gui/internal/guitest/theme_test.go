package guitest

import (
	"image"
	"testing"
)

// captureScreenshot renders the window without a focus indicator.
func (h *Harness) captureScreenshot() image.Image {
	h.Fyne.Canvas().Unfocus()
	return h.Fyne.Canvas().Capture()
}

func TestHiddenTabsFollowAChangeOfTheme(t *testing.T) {
	captureTabs := func(firstTheme string) map[string]image.Image {
		h := LaunchWithText(t, SiteRules)
		h.SelectMenuItem("View", "Theme", firstTheme)
		h.DropFiles(CreateTempFile(t, "urls.txt", SiteList), CreateTempFile(t, "access.log", BlogRequest))
		for _, tab := range h.ListTabs() {
			h.SelectMenuItem("View", tab.Name)
			h.captureScreenshot()
		}
		h.SelectMenuItem("View", "Theme", "Light")
		byTab := map[string]image.Image{}
		for _, tab := range h.ListTabs() {
			h.SelectMenuItem("View", tab.Name)
			byTab[tab.Name] = h.captureScreenshot()
		}
		return byTab
	}
	expected := captureTabs("Light")
	for name, actual := range captureTabs("Dark") {
		if area := findDifferenceBounds(actual, expected[name]); !area.Empty() {
			t.Errorf("with %s in view, %v is not as in a window that was always light", name, area)
		}
	}
}

// findDifferenceBounds returns the bounding box of the pixels that differ between a and b.
func findDifferenceBounds(a, b image.Image) image.Rectangle {
	var area image.Rectangle
	for y := range a.Bounds().Dy() {
		for x := range a.Bounds().Dx() {
			if a.At(x, y) != b.At(x, y) {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}
