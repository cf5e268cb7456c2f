package gui

import (
	"slices"

	"fyne.io/fyne/v2"
)

// hasGlobalMenuBar reports whether all windows share the system's menu bar. It shows
// the menus that were set last, whichever window set them.
func (a *App) hasGlobalMenuBar() bool { return a.desktop.GOOS == "darwin" }

// rebuildMenus gives every window the same items in the same order, so that an item's index
// identifies it in any window. Menus therefore show no per-window state.
func (a *App) rebuildMenus() {
	recent := a.preferences.RecentFiles()
	for _, w := range a.Windows {
		menu := w.buildMainMenu(recent)
		if a.hasGlobalMenuBar() {
			w.menuActions = a.routeToActiveWindow(menu)
		}
		w.Fyne.SetMainMenu(menu)
	}
}

// routeToActiveWindow makes each item of menu act on the active window, and returns the items'
// original actions in order. Swapping the menu bar on focus changes would be unreliable, because
// Fyne does not report all of them.
func (a *App) routeToActiveWindow(menu *fyne.MainMenu) []func() {
	var actions []func()
	for i, item := range listActionItems(menu.Items...) {
		actions = append(actions, item.Action)
		item.Action = func() {
			if w := a.findActiveWindow(); w != nil {
				w.menuActions[i]()
			}
		}
	}
	return actions
}

func listActionItems(menus ...*fyne.Menu) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, menu := range menus {
		for _, item := range menu.Items {
			if item.Action != nil {
				items = append(items, item)
			}
			if item.ChildMenu != nil {
				items = append(items, listActionItems(item.ChildMenu)...)
			}
		}
	}
	return items
}

// findActiveWindow returns the focused window. If there is none, as when all are minimized, it
// returns the last focused window, or else the newest. It returns nil once all have closed.
func (a *App) findActiveWindow() *Window {
	a.recordFocus()
	switch {
	case slices.Contains(a.Windows, a.lastFocused):
		return a.lastFocused
	case len(a.Windows) > 0:
		return a.Windows[len(a.Windows)-1]
	}
	return nil
}

func (a *App) recordFocus() {
	for _, w := range a.Windows {
		if a.desktop.HasFocus(w.Fyne) {
			a.lastFocused = w
		}
	}
}
