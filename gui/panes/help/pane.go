// Package help is the side panel with the glossary, the crawler registry and the publishing
// checklist.
package help

import (
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/help"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// Dependencies is what the panel needs from its window.
type Dependencies struct {
	Canvas  fyne.Canvas
	Dialogs *dialogs.Stack
}

// A Pane is the help panel. It has no size while it is closed.
type Pane struct {
	View *fyne.Container

	dependencies Dependencies
	tabs         *helpTabs // nil until the help is first opened
	// previousFocus is the control that had the focus before the help opened.
	previousFocus fyne.Focusable
	container     *fyne.Container
}

type helpTabs struct {
	glossary  *glossary
	registry  *registryBrowser
	checklist *components.Tab
}

// New returns the help, closed.
func New(dependencies Dependencies) *Pane {
	p := &Pane{dependencies: dependencies, View: container.NewStack()}
	p.View.Hide()
	return p
}

// AttachTo returns content with the help panel on its right.
func (p *Pane) AttachTo(content fyne.CanvasObject) fyne.CanvasObject {
	p.container = container.New(sidePanelLayout{}, content, p.View)
	return p.container
}

// BuildMenuItems returns the items of the Help menu that open the help.
func (p *Pane) BuildMenuItems() []*fyne.MenuItem {
	item := p.dependencies.Dialogs.NewMenuItem
	question := func(title string) *fyne.MenuItem {
		return item(title, nil, func() { p.ShowTerm(title) })
	}
	return []*fyne.MenuItem{
		item("Start Here and Glossary", &desktop.CustomShortcut{KeyName: fyne.KeyF1}, p.showStart),
		item("Crawler Directory", widgets.NewShiftShortcut(fyne.KeyD), func() { p.open().registry.search("") }),
		item("Publishing Checklist", nil, func() { p.open().checklist.Activate() }),
		fyne.NewMenuItemSeparator(),
		question("Disallow or noindex?"),
		question("What does * mean?"),
		question("Which rule wins?"),
	}
}

// Toggle opens the help at its first page, or closes it.
func (p *Pane) Toggle() {
	if p.View.Visible() {
		p.close()
		return
	}
	p.showStart()
}

// showStart opens the glossary at its first page.
func (p *Pane) showStart() { p.open().glossary.search("") }

// ShowTerm opens the glossary at the term with the given name or alias.
func (p *Pane) ShowTerm(name string) { p.open().glossary.open(name) }

// ShowCrawler opens the crawler registry at token.
func (p *Pane) ShowCrawler(token string) { p.open().registry.open(token) }

func (p *Pane) open() *helpTabs {
	if p.tabs == nil {
		p.build()
	}
	if !p.View.Visible() {
		p.previousFocus = p.dependencies.Canvas.Focused()
		widgets.SetVisible(p.View, true)
		p.container.Refresh()
	}
	return p.tabs
}

func (p *Pane) close() {
	widgets.SetVisible(p.View, false)
	p.container.Refresh()
	if !widgets.HasHiddenFocus(p.dependencies.Canvas) {
		return
	}
	p.dependencies.Canvas.Unfocus()
	if p.previousFocus != nil {
		p.dependencies.Canvas.Focus(p.previousFocus)
	}
	if widgets.HasHiddenFocus(p.dependencies.Canvas) {
		p.dependencies.Canvas.Unfocus() // the view of the previously focused control is no longer visible
	}
}

func (p *Pane) build() {
	checklist := richtext.NewPage()
	checklist.OnEscape = p.close
	checklist.Set(buildChecklistBlocks())
	p.tabs = &helpTabs{
		glossary:  newGlossary(p.dependencies.Dialogs, p.close),
		registry:  newRegistryBrowser(p.dependencies.Dialogs, p.close),
		checklist: components.NewTab("Checklist", checklist),
	}
	p.tabs.checklist.Focus = checklist
	group := components.NewTabGroup(p.dependencies.Canvas, p.tabs.glossary.tab, p.tabs.registry.tab, p.tabs.checklist)
	closeButton := widgets.NewButton("", fynetheme.WindowCloseIcon(), p.close)
	closeButton.Importance = widget.LowImportance
	top := widgets.NewRows(widgets.NewBorder(nil, nil, group.Bar, closeButton, nil), widget.NewSeparator())
	panel := widgets.NewBorder(top, nil, nil, nil, group.Pages)
	p.View.Add(widgets.WithBackground(widgets.CardColor, container.NewBorder(nil, nil, widget.NewSeparator(), nil, panel)))
}

func buildChecklistBlocks() []richtext.Block {
	blocks := []richtext.Block{richtext.NewHeading("Before and after you publish")}
	for i, step := range help.BuildChecklist(time.Now()) {
		b := richtext.NewParagraph(richtext.Bold(step.Title+". "), richtext.Plain(step.Text))
		b.Label = strconv.Itoa(i + 1)
		b.Indent = richtext.IconIndent
		blocks = append(blocks, b)
	}
	limits := richtext.NewHeading("What robots.txt cannot do")
	limits.TopMargin = 22
	limits.HasSeparator = true
	blocks = append(blocks, limits)
	for _, limit := range help.ListLimitations() {
		blocks = append(blocks, richtext.WithIcon(fynetheme.CancelIcon(), theme.Muted, richtext.Bold(limit.Title+". "), richtext.Plain(limit.Text)))
	}
	return blocks
}

const (
	preferredWidth = 335
	minWidth       = 280
)

// A sidePanelLayout gives the help the width that the content does not need. In a window too narrow
// for both, the help overlaps the content instead of widening the window.
type sidePanelLayout struct{}

func (sidePanelLayout) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }

func (sidePanelLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	content, panel := objects[0], objects[1]
	if !panel.Visible() {
		content.Resize(size)
		return
	}
	contentMinWidth := content.MinSize().Width
	width := max(minWidth, min(preferredWidth, size.Width*0.3, size.Width-contentMinWidth))
	content.Resize(fyne.NewSize(max(contentMinWidth, size.Width-width), size.Height))
	panel.Move(fyne.NewPos(size.Width-width, 0))
	panel.Resize(fyne.NewSize(width, size.Height))
}
