package gui

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"robotsmith/core/sanitize"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/internal/version"
)

// buildMainMenu builds the menus. It runs again whenever one of them changes.
func (w *Window) buildMainMenu(recent []string) *fyne.MainMenu {
	return fyne.NewMainMenu(
		w.buildFileMenu(recent),
		w.Panes.Editor.BuildEditMenu(),
		w.Panes.Form.BuildMenu(),
		w.buildSiteMenu(),
		w.buildViewMenu(),
		w.buildHelpMenu(),
	)
}

func (w *Window) buildFileMenu(recent []string) *fyne.Menu {
	menu := fyne.NewMenu("File",
		w.newMenuItem("New", widgets.NewShortcut(fyne.KeyN), w.Session.NewDraft),
		w.newMenuItem("New Window", widgets.NewShiftShortcut(fyne.KeyN), func() { w.app.newWindow().Fyne.Show() }),
		w.newMenuItem("Open…", widgets.NewShortcut(fyne.KeyO), w.showOpenDialog),
		w.buildRecentMenu(recent),
		w.newMenuItem("Reload from Disk", nil, w.Session.Reload),
		w.newMenuItem("Recover Unsaved Text…", nil, func() { w.offerRecovery(true) }),
		fyne.NewMenuItemSeparator(),
		w.newMenuItem("Save", widgets.NewShortcut(fyne.KeyS), func() { w.Session.File.Save(nil) }),
		w.newMenuItem("Save As…", widgets.NewShiftShortcut(fyne.KeyS), func() { w.Session.File.SaveAs(nil) }),
		fyne.NewMenuItemSeparator(),
		w.newMenuItem("Copy Draft", widgets.NewShiftShortcut(fyne.KeyC), w.copyDraft),
		w.newMenuItem("Export Draft…", widgets.NewShortcut(fyne.KeyE), w.exportDraft),
		w.newMenuItem("Export for Review…", widgets.NewShiftShortcut(fyne.KeyE), w.exportReport),
		fyne.NewMenuItemSeparator(),
		w.newMenuItem("Close Window", widgets.NewShortcut(fyne.KeyW), func() { w.requestClose(nil) }),
	)
	// On macOS, Quit is in the app's own menu, and asks every window to close.
	if !w.app.hasGlobalMenuBar() {
		menu.Items = append(menu.Items, &fyne.MenuItem{Label: "Quit", IsQuit: true, Shortcut: widgets.NewShortcut(fyne.KeyQ), Action: w.app.quit})
	}
	return menu
}

func (w *Window) buildRecentMenu(recent []string) *fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, path := range recent {
		items = append(items, w.newMenuItem(formatPathLabel(path), nil, func() { w.Session.OpenPath(path) }))
	}
	if len(items) == 0 {
		return widgets.NewSubmenu("Open Recent", &fyne.MenuItem{Label: "No recent files", Disabled: true})
	}
	items = append(items, fyne.NewMenuItemSeparator(), w.newMenuItem("Clear List", nil, w.app.clearRecentFiles))
	return widgets.NewSubmenu("Open Recent", items...)
}

// formatPathLabel truncates the start of path, because most of these files have the same name and
// differ only in their directory.
func formatPathLabel(path string) string {
	const maxLength = 70
	runes := []rune(sanitize.Escape(filepath.Clean(path)))
	if len(runes) > maxLength {
		return "…" + string(runes[len(runes)-maxLength:])
	}
	return string(runes)
}

func (w *Window) buildViewMenu() *fyne.Menu {
	p := w.Panes
	keys := map[*components.Tab]fyne.KeyName{
		p.Findings.Tab: fyne.Key3,
		p.Explain.Tab:  fyne.Key4,
		p.Diff.Tab:     fyne.Key5,
		p.Tester.Tab:   fyne.Key6,
		p.URLs.Tab:     fyne.Key7,
		p.LiveFile.Tab: fyne.Key8,
		p.Logs.Tab:     fyne.Key9,
	}
	newTabItem := func(t *components.Tab) *fyne.MenuItem {
		item := w.newMenuItem(t.Name, nil, t.Activate)
		if key, ok := keys[t]; ok {
			item.Shortcut = widgets.NewShortcut(key)
		}
		return item
	}
	var items []*fyne.MenuItem
	for _, view := range w.Views.Tabs {
		items = append(items, newTabItem(view))
	}
	items = append(items,
		newTabItem(p.LiveFile.Tab),
		newTabItem(p.Page.Tab),
		newTabItem(p.ServerConfig.Tab),
		fyne.NewMenuItemSeparator(),
		w.newMenuItem("Policy Form", widgets.NewShortcut(fyne.Key1), w.focusForm),
		w.newMenuItem("Editor", widgets.NewShortcut(fyne.Key2), w.focusEditor),
	)
	for _, t := range w.Side.Tabs {
		items = append(items, newTabItem(t))
	}
	return fyne.NewMenu("View", append(items,
		newTabItem(p.Tester.Tab),
		fyne.NewMenuItemSeparator(),
		w.buildThemeMenu(),
		p.Editor.BuildZoomMenu(),
		w.newMenuItem("Reset Layout", nil, w.resetLayout),
	)...)
}

func (w *Window) buildThemeMenu() *fyne.MenuItem {
	item := func(label string, appearance theme.Appearance) *fyne.MenuItem {
		item := w.newMenuItem(label, nil, func() { w.app.setAppearance(appearance) })
		item.Checked = w.app.preferences.Appearance() == appearance
		return item
	}
	return widgets.NewSubmenu("Theme",
		item("Follow the System", theme.FollowSystem),
		item("Light", theme.AlwaysLight),
		item("Dark", theme.AlwaysDark),
	)
}

func (w *Window) buildHelpMenu() *fyne.Menu {
	return fyne.NewMenu("Help", append(w.Panes.Help.BuildMenuItems(),
		fyne.NewMenuItemSeparator(),
		w.newMenuItem("Open Error Log", nil, w.showErrorLog),
		w.newMenuItem("About "+appName, nil, w.showAbout),
	)...)
}

func (w *Window) showAbout() {
	w.Dialogs.Ask(appName+" "+version.Number,
		"Plan, test and save a robots.txt.\n\n"+
			"A robots.txt only asks crawlers to stay away. It does not protect a page, and it does not remove one from search results.\n\n"+
			appName+" uses the network only when you ask it to fetch something.",
		dialogs.CloseChoice)
}

// buildSiteMenu returns the commands of the URL list, live file and access log panes.
func (w *Window) buildSiteMenu() *fyne.Menu {
	return fyne.NewMenu("Site", slices.Concat(
		[]*fyne.MenuItem{
			w.newMenuItem("Set Site Address…", nil, w.Panes.SiteName.Prompt),
			fyne.NewMenuItemSeparator(),
			w.newMenuItem("Open URL List or Sitemap…", widgets.NewShiftShortcut(fyne.KeyO), w.Panes.URLs.Open),
			w.newMenuItem("Paste URL List", widgets.NewShiftShortcut(fyne.KeyV), w.Panes.URLs.Paste),
			w.newMenuItem("Fetch the Sitemaps", nil, w.Panes.URLs.FetchSitemaps),
		},
		w.Panes.URLs.BuildExportItems(),
		[]*fyne.MenuItem{
			w.newMenuItem("Close URL List", nil, w.Panes.URLs.Close),
			fyne.NewMenuItemSeparator(),
			w.newMenuItem("Fetch Published File…", widgets.NewShiftShortcut(fyne.KeyF), w.Panes.LiveFile.Tab.Activate),
			w.newMenuItem("Check a Page…", nil, w.Panes.Page.Tab.Activate),
			w.newMenuItem("Publish…", widgets.NewShiftShortcut(fyne.KeyP), w.startPublish),
			w.newMenuItem("Check My Site", widgets.NewShiftShortcut(fyne.KeyK), w.Panes.Publish.CheckSite),
			w.newMenuItem("Server Rules…", nil, w.Panes.ServerConfig.Tab.Activate),
			fyne.NewMenuItemSeparator(),
			w.newMenuItem("Open Access Log…", widgets.NewShiftShortcut(fyne.KeyL), w.Panes.Logs.Open),
			w.newMenuItem("Add Another Log…", nil, w.Panes.Logs.Add),
			w.newMenuItem("Export Log Summary as CSV…", nil, w.Panes.Logs.Export),
		},
	)...)
}

func (w *Window) showOpenDialog() { w.files.PickFile("Open a robots.txt", w.Session.OpenPath) }

// newMenuItem returns a menu item; the shortcut may be nil.
func (w *Window) newMenuItem(label string, shortcut fyne.Shortcut, action func()) *fyne.MenuItem {
	return w.Dialogs.NewMenuItem(label, shortcut, action)
}
