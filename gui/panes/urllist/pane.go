// Package urllist is the Many URLs pane: it evaluates a list of URLs while the text is edited.
package urllist

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/urlcheck"
	"robotsmith/core/urllist"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
)

const (
	// A long list uses a longer debounce.
	minLongListSize  = 50_000
	longListDebounce = 400 * time.Millisecond
)

const manyURLsHint = "Test a whole site at once. Open, paste or drop a list of URLs: " +
	"plain text, a CSV, TSV or xlsx export, or a sitemap.\n" +
	"To see what each rule costs in clicks, open Search Console's download: Performance, then Export.\n" +
	"With an “expect” column of allow and disallow, a list is a regression test."

// Dependencies is what the pane needs from its window.
type Dependencies struct {
	Dialogs *dialogs.Stack
	Files   *dialogs.Files
	Names   *components.CustomCrawlers
	// Test shows a crawler's decision for a URL in the tester.
	Test func(token, url string)
}

// A Pane evaluates the site's URL list against the text on each edit.
type Pane struct {
	session      *session.Session
	dependencies Dependencies
	Tab          *components.Tab

	options viewOptions
	table   *table // the displayed table; it may lag behind the text and the options

	chooser      *components.CrawlerChooser
	filter       *widgets.DropDown
	search       *widgets.Entry
	controls     []fyne.Disableable // the controls that need a list
	grid         *widgets.Grid
	hint         *widget.Label
	rules        *widgets.RowTable
	rulesView    *fyne.Container
	treemapPanel *treemapPanel
	bar          *components.TaskBar

	source loadRequest // of the open list

	loading, evaluating *job.Job
	proposer            *components.Proposer
}

// New returns the Many URLs pane for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	p := &Pane{
		session:      s,
		dependencies: dependencies,
		loading:      s.NewSiteJob(),
		evaluating:   s.NewSiteJob(),
		proposer:     components.NewProposer(s, dependencies.Dialogs),
		rulesView:    container.NewStack(),
		search:       widgets.NewEntry("Search URLs"),
		grid:         widgets.NewGrid(),
		hint:         widgets.NewWrappedLabel(manyURLsHint),
	}
	p.bar = components.NewTaskBar(s.Jobs, dependencies.Dialogs, p.cancel, p.update)
	p.hint.Alignment = fyne.TextAlignCenter
	p.hint.Importance = widget.LowImportance
	p.connectGrid()
	p.rulesView.Hide()
	p.treemapPanel = newTreemapPanel(p, p.newAccessButton(allowThis), p.newAccessButton(blockThis))
	belowHeadings := widgets.WithMinSize(0, widgets.GridHeaderHeight+8, &fyne.Container{})
	table := container.NewStack(p.grid, widgets.NewBorder(belowHeadings, nil, nil, nil, p.hint))
	p.Tab = components.NewTab("Many URLs", widgets.NewBorder(p.buildToolbar(), p.bar.View, nil, nil, widgets.NewBorder(p.treemapPanel.view, nil, nil, p.rulesView, table)))
	p.Tab.Focus = p.grid
	p.Tab.SubscribeWhileVisible(s, session.Parsed, func(*session.Snapshot) {
		if list := p.list(); list != nil && list.Len() > minLongListSize {
			p.evaluating.After(longListDebounce, p.update)
		} else {
			p.update()
		}
	})
	s.OnCaretMoved(func(int) {
		if !s.IsCurrent(s.Snapshot()) {
			p.evaluating.Cancel() // frees the CPU for typing
		}
	})
	s.On(session.ListChanged, p.showList)
	s.On(session.OriginChanged, p.flagOtherHosts)
	p.showList()
	return p
}

// list returns the site's list, or nil.
func (p *Pane) list() *urllist.List { return p.session.Site().List }

// selectFilter takes a label from the open menu, which may be older than the table.
func (p *Pane) selectFilter(label string) {
	if p.table == nil {
		p.filter.Selected = ""
		return
	}
	if at := slices.IndexFunc(p.table.filters, func(f filter) bool { return f.hasLabel(label) }); at >= 0 {
		p.options.filter = p.table.filters[at]
	}
	p.rearrange()
}

// showList resets the options and shows all rows of the site's list.
func (p *Pane) showList() {
	list := p.list()
	p.table = nil
	p.options = viewOptions{everyCrawler: p.options.everyCrawler}
	p.search.SetText("")
	p.evaluating.Cancel()
	for _, control := range p.controls {
		widgets.SetEnabled(control, list != nil)
	}
	p.filter.Selected = ""
	p.filter.SetOptions(nil)
	p.grid.Reload(nil, 0, -1)
	p.buildRules(list.BuildPageSet().Measure)
	p.rules.Reload(-1, "")
	p.treemapPanel.reset(list)
	p.Tab.Content.Refresh()
	if list == nil {
		p.hint.SetText(manyURLsHint)
		p.bar.ShowSummary(widgets.NewMutedCell("No list is open."))
		p.bar.SetWarnings("", nil)
		return
	}
	p.hint.SetText("")
	p.bar.ShowSummary(widgets.NewMutedCell("Deciding…"))
	p.bar.SetWarnings(sanitize.FormatExcerpt(list.Name, 60), list.ListWarnings())
	p.update()
}

func (p *Pane) buildToolbar() fyne.CanvasObject {
	p.chooser = components.NewCrawlerChooser(p.session.Jobs.Context(), p.dependencies.Names, p.update)
	p.filter = widgets.NewDropDown(nil, p.selectFilter)
	p.filter.PlaceHolder = "All URLs"
	p.search.OnChanged = func(string) { p.rearrange() }
	p.search.OnEscape = func() { p.search.SetText("") }
	p.search.OnDown = func() {
		widgets.Focus(p.grid)
		p.grid.SelectCell(p.grid.Row, p.grid.Column)
	}
	section := widgets.NewCheckBox("Group alike", func(on bool) {
		p.options.everyCrawler = !on
		p.update()
	})
	section.Checked = true
	rules := widgets.NewCheckBox("Rules", p.showRules)
	var export *widgets.Button
	export = widgets.NewButton("Export", fynetheme.MenuDropDownIcon(), func() {
		widgets.ShowMenuBelow(export, p.BuildExportItems()...)
	})
	export.IconPlacement = widget.ButtonIconTrailingText
	p.controls = []fyne.Disableable{p.filter, p.search, p.chooser.Scope, section, rules, export}
	return container.NewHScroll(widgets.WithPadding(2, widgets.NewBorder(nil, nil,
		container.NewHBox(
			widgets.NewButton("Open…", fynetheme.FolderOpenIcon(), p.Open),
			widgets.NewButton("Paste", fynetheme.ContentPasteIcon(), p.Paste),
			widgets.NewButton("Fetch Sitemaps", fynetheme.DownloadIcon(), p.FetchSitemaps),
			widgets.WithMinSize(215, 0, p.filter),
		),
		container.NewHBox(widgets.WithMinSize(150, 0, p.chooser.Scope), section, rules, export),
		widgets.WithMinSize(100, 0, p.search),
	)))
}

// Close closes the list, and cancels a load in progress.
func (p *Pane) Close() {
	p.loading.Cancel()
	p.session.SetList(nil)
}

func (p *Pane) cancel() {
	if p.loading.Running() {
		p.loading.Cancel()
		p.handleFailedLoad()
		return
	}
	p.evaluating.Cancel()
	p.bar.ShowStale("Cancelled, so the table is not up to date.")
}

// rearrange rebuilds the rows and scrolls to the top.
func (p *Pane) rearrange() {
	p.grid.Top = 0
	p.update()
}

// update rebuilds the table for the current text and options. It evaluates again only what has
// changed.
func (p *Pane) update() {
	if p.list() == nil || p.session.Snapshot() == nil {
		return
	}
	request := p.newRequest(p.session.Snapshot())
	selected := -1
	if p.table != nil && p.grid.Row >= 0 {
		selected = p.table.rows[p.grid.Row]
	}
	p.evaluating.Start(func(ctx context.Context) func() {
		table := request.build(ctx, p.bar.NewProgressReporter(ctx, "Deciding "+textformat.FormatCount(request.list.Len(), "URL")+"…"))
		if table == nil {
			return nil
		}
		at := slices.Index(table.rows, selected)
		return func() { p.show(table, at) }
	})
}

func (p *Pane) newRequest(snap *session.Snapshot) request {
	p.options.search = p.search.Text
	p.options.scope = p.treemapPanel.getScope()
	crawlers := p.chooser.ListCrawlers()
	if len(crawlers) == 0 {
		crawlers = crawler.ListMain()
	}
	return request{
		list:     p.list(),
		file:     snap.File,
		baseline: newBaseline(snap),
		crawlers: crawlers,
		options:  p.options,
		previous: p.table,
	}
}

func (p *Pane) show(t *table, selected int) {
	p.table, p.options = t, t.options
	p.filter.Options = nil
	for _, f := range t.filters {
		p.filter.Options = append(p.filter.Options, f.formatLabel())
		if f.equals(t.options.filter) {
			p.filter.Selected = f.formatLabel()
		}
	}
	p.filter.Refresh()
	p.grid.Reload(t.buildHeadings(), len(t.rows), selected)
	chosenRule := slices.IndexFunc(t.rules, func(r urlcheck.RuleCount) bool { return r.Rule == t.options.rule })
	p.rules.Reload(chosenRule, "These crawlers have no rules.")
	p.treemapPanel.update()
	if len(t.rows) == 0 && t.options.scope != nil {
		p.hint.SetText("No URL matches in this part of the site. Press Back, choose “All URLs”, or clear the search.")
	} else if len(t.rows) == 0 {
		p.hint.SetText("No URL matches. Choose “All URLs”, or clear the search.")
	} else {
		p.hint.SetText("")
	}
	if !p.loading.Running() {
		p.bar.ShowSummary(t.formatSummary())
	}
}
