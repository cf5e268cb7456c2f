package livesite

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// A PageDependencies is what the Live Page pane needs from its window.
type PageDependencies struct {
	Dialogs *dialogs.Stack
	// Test shows a crawler's decision for a URL in the tester.
	Test func(token, url string)
}

// A PagePane shows one page of the site: its robots tags, and which of its resources are
// disallowed. It fetches only on request.
type PagePane struct {
	Tab *components.Tab

	session      *session.Session
	dependencies PageDependencies
	bar          *components.FetchBar
	headline     *richtext.Page
	message      *richtext.Page // shown instead of the results while there are none
	results      fyne.CanvasObject
	table        *widgets.RowTable
	details      *richtext.Page
	caption      *widgets.Cell

	evaluating *job.Job
	report     pageReport
}

var resourceColumns = []widgets.Column{
	{Title: "File", Width: 130, Share: 2},
	{Title: "Kind", Width: 110, Share: widgets.Optional},
	{Title: "Live now", Width: 195, Share: 1},
	{Title: "Your draft", Width: 195, Share: 1},
}

// NewPage returns the Live Page pane for a session.
func NewPage(s *session.Session, dependencies PageDependencies) *PagePane {
	p := &PagePane{
		session:      s,
		dependencies: dependencies,
		bar:          components.NewFetchBar(s, "Fetch Page", "One of your pages, such as example.com/blog/hello"),
		headline:     richtext.NewPage(),
		message:      richtext.NewPage(),
		details:      richtext.NewPage(),
		caption:      widgets.NewCell(widgets.CellContent{}),
		evaluating:   s.NewSiteJob(),
	}
	p.bar.Fetch = s.Fetcher.StartWithPage
	p.table = widgets.NewRowTable(resourceColumns,
		func() int { return len(p.report.resources) },
		func(row, column int) widgets.CellContent { return p.report.resources[row].buildCell(column) })
	p.table.OnSelect = func(int) { p.showDetails() }
	p.table.OnSubmit = p.testSelectedResource
	p.table.OnEscape = p.showTags

	sidebar := widgets.WithMinSize(290, 0, widgets.NewBorder(nil, nil, widget.NewSeparator(), nil, p.details))
	p.results = widgets.NewBorder(widgets.WithMinSize(0, 68, p.headline), p.caption, nil, sidebar, p.table.View)
	p.results.Hide()
	p.Tab = components.NewTab("Live Page", widgets.NewBorder(p.bar.View, nil, nil, nil, container.NewStack(p.message, p.results)))
	p.Tab.Focus = p.bar.URLEntry
	update := p.Tab.WatchSnapshot(s, p.evaluate)
	p.bar.OnInvalidURL = update
	s.On(session.FetchChanged, func() {
		p.evaluating.Cancel()
		p.showMessage(nil)
		update()
	})
	return p
}

func (p *PagePane) evaluate(snap *session.Snapshot) {
	p.evaluating.Cancel()
	fetched := p.session.Site().Page
	switch status := p.bar.RenderStatus(); {
	case len(status) > 0:
		p.showMessage(status)
	case fetched.RobotsResponse == nil:
		p.showMessage(buildPageEmptyState())
	case fetched.Err != nil || fetched.Response.Page == nil:
		p.showMessage(describeUnreadPage(fetched))
	default:
		draft := snap.File
		if p.session.SitePage() == nil {
			draft = nil
		}
		p.evaluating.Start(func(ctx context.Context) func() {
			report, err := newPageReport(ctx, fetched, draft)
			if err != nil {
				return nil // cancelled
			}
			return func() { p.show(report) }
		})
	}
}

func (p *PagePane) showMessage(blocks []richtext.Block) {
	p.report = pageReport{}
	p.table.Reload(-1, "")
	p.message.Open(blocks)
	widgets.SetVisible(p.results, false)
	widgets.SetVisible(p.message, true)
}

func (p *PagePane) show(report pageReport) {
	p.report = report
	widgets.SetVisible(p.message, false)
	widgets.SetVisible(p.results, true)
	p.headline.Open(report.buildHeadline())
	p.caption.Set(widgets.NewMutedCell(report.formatCaption()))
	p.showTags()
}

func (p *PagePane) showTags() {
	p.table.Reload(-1, "The page loads no style sheet, script or image.")
	p.showDetails()
}

func (p *PagePane) showDetails() {
	if p.table.Selected < 0 {
		p.details.Open(p.report.describeTags(p.dependencies.Dialogs))
		return
	}
	back := richtext.NewParagraph(richtext.Link("Back to the page's tags", p.showTags))
	p.details.Open(slices.Concat(p.report.resources[p.table.Selected].describe(p.testSelectedResource), []richtext.Block{back}))
}

func (p *PagePane) testSelectedResource() {
	if p.table.Selected < 0 {
		return
	}
	if file := p.report.resources[p.table.Selected]; file.hasDraft && !file.IsExternal {
		p.dependencies.Test(file.selectCrawlerToTest(), file.URL.Path)
	}
}
