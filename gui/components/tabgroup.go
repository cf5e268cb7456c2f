package components

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/widgets"
)

// A TabGroup is a set of tabs, of which one is selected. Unlike in Fyne's tab container, the others
// stay in the widget tree, hidden, so that they receive theme changes.
type TabGroup struct {
	// Bar holds the tabs' names, and Pages the selected tab's content.
	Bar, Pages *fyne.Container
	Tabs       []*Tab

	canvas   fyne.Canvas
	selected *Tab
	parent   *Tab // whose content holds the group, or nil
}

// NewTabGroup returns a group for a window's canvas, with the first tab selected.
func NewTabGroup(canvas fyne.Canvas, tabs ...*Tab) *TabGroup {
	g := &TabGroup{
		Bar:    container.New(layout.NewCustomPaddedHBoxLayout(0)),
		Pages:  container.NewStack(),
		canvas: canvas,
	}
	for _, t := range tabs {
		g.Add(t)
	}
	return g
}

// Add appends a tab.
func (g *TabGroup) Add(t *Tab) {
	t.group = g
	if g.selected == nil {
		g.selected = t
	}
	t.setSelected(g.selected == t)
	g.Tabs = append(g.Tabs, t)
	g.Bar.Add(t.heading)
	g.Pages.Add(t.page)
}

// BuildView returns a container with Bar above Pages.
func (g *TabGroup) BuildView() fyne.CanvasObject {
	top := container.New(layout.NewCustomPaddedVBoxLayout(0), g.Bar, widget.NewSeparator())
	return widgets.NewBorder(top, nil, nil, nil, g.Pages)
}

// SetParent nests the group in parent, so that its tabs are visible only while parent is.
func (g *TabGroup) SetParent(parent *Tab) {
	g.parent = parent
	parent.OnShown(func() { g.selected.notifyShown() })
}

func (g *TabGroup) selectTab(t *Tab) {
	if g.selected == t {
		return
	}
	g.selected.setSelected(false)
	g.selected = t
	t.setSelected(true)
	if widgets.HasHiddenFocus(g.canvas) {
		g.canvas.Unfocus() // otherwise key events would go to a hidden control
	}
	if t.Visible() {
		t.notifyShown()
	}
}
