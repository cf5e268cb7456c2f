package gui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/components"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

// defaultWindowSize leaves space for a title bar on a screen of 1280 by 720.
var defaultWindowSize = fyne.NewSize(1270, 690)

// A divider is a split whose offset is stored in the preferences.
type divider struct {
	split         *container.Split
	name          string
	defaultOffset float64
}

// buildLayout arranges the panes and returns the window's content.
func (w *Window) buildLayout() fyne.CanvasObject {
	p := w.Panes
	w.Edit = w.buildEditView()
	w.Views = components.NewTabGroup(w.Fyne.Canvas(), p.Overview.Tab, w.Edit, p.URLs.Tab, p.Logs.Tab, p.Publish.Tab, p.Workspace.Tab)
	w.Edit.Show()
	top := container.New(layout.NewCustomPaddedVBoxLayout(0), w.buildViewBar(), w.notices.view)
	return widgets.NewBorder(top, w.Status.View, nil, nil, p.Help.AttachTo(w.Views.Pages))
}

// buildEditView returns the view with the form, the editor, the findings and the tester.
func (w *Window) buildEditView() *components.Tab {
	p, canvas := w.Panes, w.Fyne.Canvas()
	w.Side = components.NewTabGroup(canvas, p.Findings.Tab, p.Explain.Tab, p.Diff.Tab)
	bottom := components.NewTabGroup(canvas, p.Tester.Tab) // a single tab needs no bar
	upper := container.NewHSplit(p.Editor.View, w.Side.BuildView())
	right := container.NewVSplit(upper, bottom.Pages)
	formSplit := container.NewHSplit(p.Form.View, right)
	w.dividers = []divider{
		{split: formSplit, name: "form", defaultOffset: 0.248},
		{split: upper, name: "side", defaultOffset: 0.57},
		{split: right, name: "bottom", defaultOffset: 0.57},
	}
	edit := components.NewTab("Edit", widgets.NewBorder(p.Banner.View, nil, nil, nil, formSplit))
	edit.Focus = w.Editor
	w.Side.SetParent(edit)
	bottom.SetParent(edit)
	return edit
}

// buildViewBar returns the toolbar above all views.
func (w *Window) buildViewBar() fyne.CanvasObject {
	save := widgets.NewButton("Save", fynetheme.DocumentSaveIcon(), func() { w.Session.File.Save(nil) })
	publish := widgets.NewButton("Publish…", fynetheme.UploadIcon(), w.startPublish)
	publish.Importance = widget.HighImportance
	left := container.NewHBox(w.Panes.SiteName.View, widget.NewSeparator(), w.Views.Bar)
	bar := widgets.NewBorder(nil, nil, left, container.NewHBox(save, publish), nil)
	return widgets.WithBackground(theme.Panel, widgets.WithPadding(2, bar))
}

// startPublish opens the Publish wizard.
func (w *Window) startPublish() { w.Panes.Publish.Start() }

func (w *Window) showEdit() { w.Edit.Show() }

func (w *Window) focusEditor() { w.Edit.Activate() }

func (w *Window) focusForm() {
	w.Edit.Show()
	w.Fyne.Canvas().Focus(w.Panes.Form.FirstControl())
}

func (w *Window) restoreLayout() {
	store := w.app.preferences
	for _, d := range w.dividers {
		d.split.SetOffset(store.DividerOffset(d.name, d.defaultOffset))
	}
	w.Editor.SetZoom(store.Zoom())
	w.Fyne.Resize(store.WindowSize(defaultWindowSize))
}

func (w *Window) saveLayout() {
	store := w.app.preferences
	for _, d := range w.dividers {
		store.SetDividerOffset(d.name, d.split.Offset)
	}
	store.SetZoom(w.Editor.Zoom())
	store.SetWindowSize(w.Fyne.Canvas().Size())
}

func (w *Window) resetLayout() {
	for _, d := range w.dividers {
		d.split.SetOffset(d.defaultOffset)
	}
	w.Fyne.Resize(defaultWindowSize)
}
