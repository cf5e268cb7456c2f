// Package overview is the view that shows access to search, AI answers and AI training by product,
// for the live file and the draft.
package overview

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/overview"
	"robotsmith/core/publish"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// Dependencies is what the view needs from its window.
type Dependencies struct {
	Dialogs     *dialogs.Stack
	FocusEditor func()
	ShowCrawler func(token string)
	// CheckPage opens the pane that fetches one of the site's pages.
	CheckPage func()
}

// A Pane draws the overview of a session's draft and live file.
type Pane struct {
	Tab *components.Tab

	session      *session.Session
	dependencies Dependencies
	headline     *widget.RichText
	note         *widget.Label
	siteField    *components.FetchBar
	tiles        *fyne.Container
	table        *table
	showAll      *widgets.CheckBox
	details      *richtext.Page
	sidebar      *fyne.Container // contains details; hidden while no product is selected

	building *job.Job
	overview overview.Overview
	// lossWarning describes what publishing the draft would lose, or is "".
	lossWarning string
}

// New returns the Overview for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	p := &Pane{
		session:      s,
		dependencies: dependencies,
		headline:     widget.NewRichText(),
		note:         widgets.NewWrappedLabel(""),
		siteField:    components.NewFetchBar(s, "Fetch Live File", "Your site, such as example.com"),
		tiles:        container.New(tileLayout{}),
		details:      richtext.NewPage(),
		building:     s.NewSiteJob(),
	}
	p.table = newTable(func(string) { p.showDetails() }, p.goToSelectedLine)
	p.showAll = widgets.NewCheckBox("Show all "+strconv.Itoa(len(crawler.ListProducts()))+" products", func(bool) { p.showTable() })
	p.details.OnEscape = p.closeDetails
	p.siteField.OnInvalidURL = p.showNote
	p.siteField.Button.Importance = widget.MediumImportance

	p.Tab = components.NewTab("Overview", p.buildLayout())
	p.Tab.Focus = p.table
	s.On(session.FetchChanged, p.Tab.WatchSnapshot(s, p.build))
	s.On(session.DocumentLoaded, p.reset)
	return p
}

func (p *Pane) buildLayout() fyne.CanvasObject {
	p.headline.Wrapping = fyne.TextWrapWord
	p.note.Importance = widget.LowImportance
	text := container.New(layout.NewCustomPaddedVBoxLayout(-10), p.headline, p.note)
	address := container.NewCenter(widgets.WithMinSize(345, 0, p.siteField.View))
	top := container.New(layout.NewCustomPaddedVBoxLayout(2), widgets.NewBorder(nil, nil, nil, address, text), p.tiles)

	hint := widgets.NewCell(widgets.NewMutedCell("Click a product for its line and what else to know."))
	checkPage := widgets.NewButton("Check a Page's Tags…", fynetheme.SearchIcon(), p.dependencies.CheckPage)
	checkPage.Importance = widget.LowImportance
	footer := widgets.NewBorder(nil, nil, nil, container.NewHBox(checkPage, p.showAll), hint)
	list := widgets.NewCard(6, widgets.NewBorder(nil, footer, nil, nil, p.table))

	closeButton := widgets.NewButton("", fynetheme.WindowCloseIcon(), p.closeDetails)
	closeButton.Importance = widget.LowImportance
	corner := container.NewVBox(container.NewHBox(layout.NewSpacer(), closeButton))
	card := widgets.NewCard(6, container.NewStack(p.details, corner))
	p.sidebar = widgets.WithMinSize(310, 0, container.New(layout.NewCustomPaddedLayout(0, 0, gap-fynetheme.Padding(), 0), card))
	p.sidebar.Hide()

	body := container.New(layout.NewCustomPaddedLayout(gap-fynetheme.Padding(), 0, 0, 0), widgets.NewBorder(nil, nil, nil, p.sidebar, list))
	return container.New(layout.NewCustomPaddedLayout(2, gap, 12, 12), widgets.NewBorder(top, nil, nil, nil, body))
}

// reset clears the overview of a closed document.
func (p *Pane) reset() {
	p.building.Cancel()
	p.table.selectProduct("")
	p.show(overview.Overview{}, "")
}

func (p *Pane) build(snap *session.Snapshot) {
	draft := snap.File
	live := p.session.Site().BuildOverviewLiveFile()
	liveFile, _ := p.session.Site().LiveFile()
	fetchedPage := p.session.SitePage()
	p.showNote()
	waiting := func() { p.show(overview.Overview{Headline: "Working it out…"}, "") }
	p.building.StartWithSlowCallback(waiting, func(ctx context.Context) func() {
		overview := overview.Build(ctx, live, draft, time.Now())
		overview.AddPage(fetchedPage, draft)
		lossWarning := ""
		if plan := publish.Preview(ctx, liveFile, draft); len(plan.Losses) > 0 && !overview.BlocksSearch {
			lossWarning = plan.Headline + " Press Publish to avoid that."
		}
		return func() { p.show(overview, lossWarning) }
	})
}

func (p *Pane) show(overview overview.Overview, lossWarning string) {
	p.lossWarning = lossWarning
	p.overview = overview
	p.headline.Segments = []widget.RichTextSegment{newHeadlineSegment(overview.Headline, overview.BlocksSearch)}
	p.headline.Refresh()
	p.tiles.Objects = nil
	for _, section := range overview.Sections {
		p.tiles.Objects = append(p.tiles.Objects, newTile(section, overview.HasLive))
	}
	p.showNote()
	p.showTable()
	p.Tab.Content.Refresh()
}

// showNote names the source of the live column, or explains how to fetch it.
func (p *Pane) showNote() {
	notes := p.overview.LiveNotes
	status := p.siteField.RenderStatus()
	warning := cmp.Or(components.FormatHostMismatchWarning(p.session.Site()), p.lossWarning)
	p.note.Importance = widget.LowImportance
	switch {
	case len(status) > 0:
		notes = []string{status[0].String()}
		if status[0].Icon != nil {
			p.note.Importance = widget.WarningImportance
		}
	case warning != "":
		notes = []string{warning}
		p.note.Importance = widget.WarningImportance
	case !p.overview.HasLive:
		notes = []string{"To see what your site says now, type its address and press Fetch Live File."}
	case len(notes) == 0:
		notes = []string{"robots.txt only asks. It does not protect a page, and it does not undo past training."}
	}
	p.note.SetText(strings.Join(notes, " "))
}

func (p *Pane) showTable() {
	p.table.show(p.overview, p.showAll.Checked)
	p.showDetails()
}

// getSelectedRow returns the selected product, if any.
func (p *Pane) getSelectedRow() (overview.Section, overview.Row, bool) {
	for _, section := range p.overview.Sections {
		for _, row := range section.Rows {
			if row.Product == p.table.selected {
				return section, row, true
			}
		}
	}
	return overview.Section{}, overview.Row{}, false
}

func (p *Pane) showDetails() {
	section, row, isSelected := p.getSelectedRow()
	if isSelected != p.sidebar.Visible() {
		widgets.SetVisible(p.sidebar, isSelected)
		p.Tab.Content.Refresh()
	}
	if isSelected {
		p.details.Open(p.describe(section, row))
	}
}

func (p *Pane) closeDetails() {
	p.table.selectProduct("")
	widgets.Focus(p.table)
}

func (p *Pane) goToSelectedLine() {
	_, row, isSelected := p.getSelectedRow()
	if !isSelected {
		p.table.moveSelection(1)
		return
	}
	p.dependencies.FocusEditor()
	p.session.GoToLine(row.Draft.Line)
}
