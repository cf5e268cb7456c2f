package gui

import (
	"runtime"

	"fyne.io/fyne/v2"
)

// disableAnimations disables Fyne's animations, for which Fyne has no setter. Otherwise the caret
// of a focused entry fades continuously, repainting the idle window about 12 times per second.
func disableAnimations(app fyne.App) {
	// On macOS, Fyne panics at a change of theme unless the settings are its own.
	if runtime.GOOS != "darwin" {
		fyne.SetCurrentApp(appWithoutAnimations{App: app})
	}
}

type appWithoutAnimations struct{ fyne.App }

func (a appWithoutAnimations) Settings() fyne.Settings {
	return settingsWithoutAnimations{Settings: a.App.Settings()}
}

type settingsWithoutAnimations struct{ fyne.Settings }

func (settingsWithoutAnimations) ShowAnimations() bool { return false }
