package theme

import (
	"image/color"
	"math"
	"testing"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
)

// TestContrast checks the 4.5:1 text contrast ratio of WCAG level AA.
func TestContrast(t *testing.T) {
	texts := []fyne.ThemeColorName{
		fynetheme.ColorNameForeground, fynetheme.ColorNameDisabled, fynetheme.ColorNameHyperlink,
		Muted, Allowed, Blocked, Warning, Note, Accent,
	}
	backgrounds := []fyne.ThemeColorName{
		fynetheme.ColorNameBackground, fynetheme.ColorNameInputBackground, fynetheme.ColorNameOverlayBackground, fynetheme.ColorNameSelection,
		Panel, AllowedTint, BlockedTint, WarningTint,
	}
	for _, appearance := range []Appearance{AlwaysLight, AlwaysDark} {
		resolveColor := func(name fyne.ThemeColorName) color.Color { return New(appearance).Color(name, 0) }
		for _, background := range backgrounds {
			for _, text := range texts {
				a := computeLuminance(resolveColor(text)) + 0.05
				b := computeLuminance(blendColors(resolveColor(background), resolveColor(fynetheme.ColorNameBackground))) + 0.05
				if ratio := max(a, b) / min(a, b); ratio < 4.5 {
					t.Errorf("%s: %s on %s has %.1f:1", appearance, text, background, ratio)
				}
			}
		}
	}
}

func blendColors(top, bottom color.Color) color.Color {
	r, g, b, a := top.RGBA()
	r2, g2, b2, _ := bottom.RGBA()
	mix := func(top, bottom uint32) uint16 { return uint16(top + bottom*(0xffff-a)/0xffff) }
	return color.RGBA64{R: mix(r, r2), G: mix(g, g2), B: mix(b, b2), A: 0xffff}
}

func computeLuminance(c color.Color) float64 {
	linear := func(channel uint32) float64 {
		v := float64(channel) / 0xffff
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	r, g, b, _ := c.RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}
