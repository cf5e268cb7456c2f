// Package livesite holds the panes that show a site's live file or one of its pages, with each
// crawler's access beside the draft's.
package livesite

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/crawler"
	"robotsmith/core/livesite"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/webpage"
	"robotsmith/gui/components"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// Dependencies is what the pane needs from its window.
type Dependencies struct {
	Names *components.CustomCrawlers
	// ShowChanges opens the Changes pane.
	ShowChanges func()
}

// A Pane shows the live file. It fetches only on request.
type Pane struct {
	Tab *components.Tab

	session *session.Session
	bar     *components.FetchBar
	chooser *components.CrawlerChooser
	compare *widgets.Button
	open    *widgets.Button
	about   *richtext.Page
	caption *widgets.Cell
	table   *widgets.RowTable

	update     func() // evaluates again, if the pane is visible
	evaluating *job.Job
	rows       []row
}

type row [5]widgets.CellContent

var columns = []widgets.Column{
	{Title: "Product", Width: 195, Share: widgets.Optional},
	{Title: "Crawler", Width: 150, Share: 1},
	{Title: "Live now", Width: components.AccessStatusWidth},
	{Title: "Because of", Width: 150, Share: 2},
	{Title: "Your draft", Width: components.AccessStatusWidth},
}

// New returns the Live File pane for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	p := &Pane{
		session:    s,
		bar:        components.NewFetchBar(s, "Fetch", "A site or page, such as example.com/blog/"),
		about:      richtext.NewPage(),
		caption:    widgets.NewCell(widgets.CellContent{}),
		evaluating: s.NewSiteJob(),
	}
	p.chooser = components.NewCrawlerChooser(s.Jobs.Context(), dependencies.Names, func() { p.update() })
	p.compare = widgets.NewButton("Compare with Draft", nil, func() {
		s.Baseline.SetFetched()
		dependencies.ShowChanges()
	})
	p.open = widgets.NewButton("Open in Editor", nil, s.OpenFetched)
	p.table = widgets.NewRowTable(columns,
		func() int { return len(p.rows) },
		func(row, column int) widgets.CellContent { return p.rows[row][column] })

	controls := widgets.NewBorder(nil, nil, nil, container.NewHBox(p.compare, p.open), p.bar.View)
	tableTop := widgets.NewBorder(nil, nil, nil, widgets.WithMinSize(150, 0, p.chooser.Scope), p.caption)
	top := widgets.NewRows(controls, widgets.WithMinSize(0, 130, p.about), tableTop)
	p.Tab = components.NewTab("Live File", widgets.NewBorder(top, nil, nil, nil, p.table.View))
	p.Tab.Focus = p.bar.URLEntry
	p.update = p.Tab.WatchSnapshot(s, p.evaluate)
	p.bar.OnInvalidURL = p.update
	s.On(session.FetchChanged, func() {
		p.evaluating.Cancel()
		p.show(nil, nil, "")
		p.update()
	})
	return p
}

func (p *Pane) evaluate(snap *session.Snapshot) {
	p.evaluating.Cancel()
	response := p.session.Site().Fetch.Response
	status := p.bar.RenderStatus()
	if len(status) > 0 {
		response = nil
	}
	widgets.SetEnabled(p.compare, response != nil && response.File != nil)
	widgets.SetEnabled(p.open, response != nil && response.File != nil)
	if response == nil {
		p.caption.Set(widgets.CellContent{})
		p.show(slices.Concat(status, buildEmptyState(status)), nil, "What each crawler may do with the address will be here.")
		return
	}
	draft := snap.File
	crawlers := p.chooser.ListSearchEnginesFirst()
	p.caption.Set(widgets.NewHeaderCell("What crawlers may do with " + webpage.FormatName(response.Target.Page)))
	p.evaluating.Start(func(ctx context.Context) func() {
		about := describeResponse(response, publish.Check(ctx, publish.CheckOptions{Response: response, Draft: draft}))
		rows := make([]row, len(crawlers))
		for i, c := range crawlers {
			rows[i] = newRow(response, draft, c)
		}
		return func() { p.show(about, rows, "Add names of your own in the path tester, under Edit.") }
	})
}

func (p *Pane) show(about []richtext.Block, rows []row, hint string) {
	p.rows = rows
	p.about.Open(about)
	p.table.Reload(-1, hint)
}

// buildEmptyState returns the blocks that are shown before a fetch has a result.
func buildEmptyState(status []richtext.Block) []richtext.Block {
	if len(status) > 0 {
		return nil
	}
	return []richtext.Block{
		richtext.NewHeading("Crawlers see the live file, not your draft."),
		richtext.NewParagraph(richtext.Plain("Type a site or one of its pages, and press Fetch. Only that site's robots.txt is requested, and only when you ask.")),
	}
}

// newRow colors only a live status that differs from the draft's: a status that the owner chose is
// neither a success nor an error.
func newRow(response *livesite.RobotsResponse, draft *robots.File, c *crawler.Crawler) row {
	live := response.Evaluate(c)
	expected := c.Evaluate(draft, response.Target.Page)
	liveCell := buildNeutralStatusCell(live)
	switch {
	case c.IsSearchEngine() && expected.Allowed && !live.Allowed:
		liveCell.Icon = fynetheme.ErrorIcon()
		liveCell.Color = theme.Error
	case live.Status() != expected.Status():
		liveCell = widgets.NewWarningCell(liveCell.Text)
	}
	rule := components.NewRuleCell(live)
	if response.File == nil {
		rule = widgets.NewMutedCell("No file: " + response.StatusText())
	}
	return row{{Text: crawler.FindProductName(c.Token)}, widgets.NewMutedCell(c.Token), liveCell, rule, buildNeutralStatusCell(expected)}
}

func buildNeutralStatusCell(v crawler.Evaluation) widgets.CellContent {
	cell := components.NewAccessStatusCell(v.Status())
	cell.Color = ""
	cell.Style = fyne.TextStyle{}
	return cell
}

func describeResponse(response *livesite.RobotsResponse, result publish.Result) []richtext.Block {
	headline := richtext.Caution(richtext.Bold(result.Headline))
	if result.Status == publish.Live {
		headline = richtext.Success(richtext.Bold(result.Headline))
	}
	blocks := []richtext.Block{headline, newSecondaryBlock(sanitize.FormatExcerpt(response.Target.FileURL(), 200) + " · " + response.FormatSummary())}
	for _, redirect := range response.Redirects {
		blocks = append(blocks, newSecondaryBlock(redirect.String()))
	}
	for _, text := range response.ListWarnings() {
		blocks = append(blocks, richtext.Caution(richtext.Plain(text)))
	}
	return append(blocks, richtext.Note(richtext.Plain(response.DescribeEffect())))
}
