package theme

import (
	"image/color"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"
)

// countForegroundRows counts the rows of pixels in which a text differs from the background.
func countForegroundRows(text string, style fyne.TextStyle, size, scale float32) int {
	c := software.NewCanvas()
	c.SetScale(scale)
	c.SetContent(&canvas.Text{Text: text, TextStyle: style, TextSize: size, Color: color.Black})
	c.Resize(fyne.NewSize(80, 60))
	screenshot := c.Capture()
	rowCount := 0
	for y := range screenshot.Bounds().Dy() {
		for x := range screenshot.Bounds().Dx() {
			if computeLuminance(screenshot.At(x, y)) < 0.6 {
				rowCount++
				break
			}
		}
	}
	return rowCount
}

func TestUnderscoresAreDrawnAtEverySizeAndScale(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(New(AlwaysLight))
	if rowCount := countForegroundRows("   ", fyne.TextStyle{}, 13, 1); rowCount > 0 {
		t.Fatalf("spaces have foreground pixels in %d rows", rowCount)
	}
	for _, style := range []fyne.TextStyle{{}, {Bold: true}, {Monospace: true}} {
		for _, size := range []float32{10.5, 11.5, 12, 13, 14, 15, 19} {
			for _, scale := range []float32{1, 1.1, 1.25, 1.5, 2} {
				if countForegroundRows("___", style, size, scale) == 0 {
					t.Errorf("%+v at size %v and scale %v shows no underscore", style, size, scale)
				}
			}
		}
	}
}
