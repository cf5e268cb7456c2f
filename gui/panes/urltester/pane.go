// Package urltester is the pane that evaluates one path for each crawler.
package urltester

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/editor"
	"robotsmith/gui/widgets/richtext"
)

// Dependencies is what the pane needs from its window.
type Dependencies struct {
	Dialogs *dialogs.Stack
	Names   *components.CustomCrawlers
	// SetHighlight highlights the deciding line in the editor.
	SetHighlight func(editor.Highlight)
	// FocusEditor moves the focus to the editor.
	FocusEditor func()
}

// A Pane shows each crawler's decision for one path, with the reasons.
type Pane struct {
	session      *session.Session
	dependencies Dependencies
	Tab          *components.Tab
	path         *widgets.Entry
	chooser      *components.CrawlerChooser
	table        *widgets.RowTable
	reasons      *richtext.Page
	remove       *widgets.Button
	testing      *job.Job

	rows      []crawler.Evaluation
	selected  *crawler.Crawler // tracks the crawler, not the row index; nil for the first row
	requested *crawler.Crawler // listed although not chosen, because another pane requested it
	// jumpRevision is the revision at which the user asked to go to the selected row's line, or 0.
	// After a later edit the caret must not move.
	jumpRevision int
}

var testerColumns = []widgets.Column{
	{Title: "Product", Width: 188, Share: 1},
	{Title: "Crawler", Width: 134, Share: 1},
	{Title: "Decision", Width: components.AccessStatusWidth},
	{Title: "Matched rule", Width: 122, Share: 3},
	{Title: "Note", Width: 140, Share: widgets.Optional},
}

// buildCells returns a row in the order of testerColumns.
func buildCells(v crawler.Evaluation) [5]widgets.CellContent {
	return [...]widgets.CellContent{
		{Text: cmp.Or(crawler.FindProductName(v.Crawler.Token), v.Crawler.FormatPurposeLabel())},
		widgets.NewMutedCell(v.Crawler.Token),
		components.NewCrawlerStatusCell(v.Crawler, v.Status()),
		components.NewRuleCell(v),
		components.NewNoteCell(v),
	}
}

// New returns the tester for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	t := &Pane{
		session:      s,
		dependencies: dependencies,
		testing:      s.Jobs.NewJob(),
		path:         widgets.NewEntry("Test a path or URL, such as /admin/"),
		reasons:      richtext.NewPage(),
	}
	t.table = widgets.NewRowTable(testerColumns,
		func() int { return len(t.rows) },
		func(row, column int) widgets.CellContent { return buildCells(t.rows[row])[column] })
	t.table.OnSelect = func(row int) {
		t.selected = t.rows[row].Crawler
		t.jumpRevision = s.Revision()
		t.update()
	}
	t.path.OnChanged = func(typed string) {
		s.SetTestedURL(typed)
		t.update()
	}
	t.path.OnSubmitted = func(string) { t.table.SelectRow(t.table.Selected) }
	t.path.OnEscape = dependencies.FocusEditor
	t.path.OnDown = t.enterTable

	controls := widgets.WithPadding(2, t.buildControls())
	results := container.New(resultsLayout{}, t.table.View, t.buildDetails())
	t.Tab = components.NewTab("Test a path", widgets.NewBorder(controls, nil, nil, nil, results))
	t.Tab.Focus = t.path
	s.On(session.SiteChanged, func() {
		t.selected, t.requested = nil, nil
		t.path.SetText("")
	})
	// Not Tab.Follow: the highlight in the editor must stay current while the pane is hidden.
	s.OnSnapshot(session.Parsed, func(*session.Snapshot) { t.update() })
	return t
}

func (t *Pane) buildControls() fyne.CanvasObject {
	t.chooser = components.NewCrawlerChooser(t.session.Jobs.Context(), t.dependencies.Names, func() {
		t.requested = nil
		t.update()
	})
	search := t.chooser.Search
	search.OnDown = t.enterTable
	search.OnSubmitted = func(string) {
		if len(t.chooser.ListCrawlers()) == 0 {
			t.addTypedName()
		}
	}
	add := widgets.NewButton("Add", fynetheme.ContentAddIcon(), t.addTypedName)
	finder := container.NewHBox(widgets.WithMinSize(165, 0, search), add)
	return container.New(controlsLayout{}, t.path, widgets.WithMinSize(180, 0, t.chooser.Scope), finder)
}

func (t *Pane) buildDetails() fyne.CanvasObject {
	t.reasons.OnEscape = t.dependencies.FocusEditor
	t.remove = widgets.NewButton("Remove from My Names", fynetheme.ContentRemoveIcon(), t.removeSelectedName)
	t.remove.Hide()
	return widgets.WithBackground(theme.Panel, widgets.NewBorder(nil, t.remove, nil, nil, t.reasons))
}

func (t *Pane) removeSelectedName() {
	if row := t.table.Selected; row >= 0 {
		t.dependencies.Names.Remove(t.rows[row].Crawler)
	}
}

// addTypedName stores the token in the search field, and selects it.
func (t *Pane) addTypedName() {
	search := t.chooser.Search
	if strings.TrimSpace(search.Text) == "" {
		t.session.ShowStatus("Type a crawler's name first, such as ExampleBot.")
		widgets.Focus(search)
		return
	}
	typed, err := crawler.ParseName(search.Text)
	if err != nil {
		t.dependencies.Dialogs.ShowError("The name was not added", err)
		return
	}
	t.selected = typed
	t.chooser.Add(typed)
}

// TestURL shows the tester for url, with the row of token selected. An empty token keeps the
// selection.
func (t *Pane) TestURL(token, url string) {
	if token != "" {
		t.selected = crawler.ResolveToken(token)
		t.requested = t.selected
	}
	t.jumpRevision = t.session.Revision()
	if !t.Tab.Visible() {
		t.Tab.Activate() // the focused view is about to be hidden
	}
	t.path.SetText(url)
	t.update()
}

func (t *Pane) enterTable() {
	widgets.Focus(t.table)
	t.table.SelectRow(t.table.Selected)
}

// update evaluates the path again. The first evaluation on a large file compiles its rules, so this
// runs in the background.
func (t *Pane) update() {
	snap := t.session.Snapshot()
	if snap == nil {
		return
	}
	crawlers := t.chooser.ListSearchEnginesFirst()
	if t.requested != nil && indexOfCrawler(crawlers, t.requested) < 0 {
		crawlers = slices.Insert(crawlers, 0, t.requested)
	}
	typed := t.path.Text
	if strings.TrimSpace(typed) == "" {
		typed = robots.HomeURL.Path
	}
	selected := max(0, indexOfCrawler(crawlers, t.selected))
	hint := t.chooser.FormatEmptyHint()
	t.testing.Start(func(ctx context.Context) func() {
		url, err := robots.ParseURL(typed)
		if err != nil {
			return func() { t.showEmptyState(prompt.FormatError(err)) }
		}
		if len(crawlers) == 0 {
			return func() { t.showEmptyState(hint) }
		}
		rows := make([]crawler.Evaluation, len(crawlers))
		for i, c := range crawlers {
			if ctx.Err() != nil {
				return nil
			}
			rows[i] = c.Evaluate(snap.File, url)
		}
		reasons := components.RenderReasons(rows[selected])
		if len(rows) > 1 {
			reasons = append(reasons, richtext.NewParagraph(richtext.Muted(explain.FormatDecisionCounts(rows))))
		}
		return func() { t.show(snap, rows, selected, reasons) }
	})
}

func (t *Pane) show(snap *session.Snapshot, rows []crawler.Evaluation, selected int, reasons []richtext.Block) {
	t.rows = rows
	t.table.Reload(selected, "")
	t.reasons.Set(reasons)
	v := rows[selected]
	widgets.SetVisible(t.remove, t.dependencies.Names.Has(v.Crawler))
	if !t.session.IsCurrent(snap) {
		return // the line numbers are stale, and a newer snapshot is pending
	}
	crawlerNames := explain.FormatCrawlerNamesInline([]*crawler.Crawler{v.Crawler}, 1)
	t.dependencies.SetHighlight(editor.Highlight{
		Line:    v.Line,
		Color:   components.NewCrawlerStatusCell(v.Crawler, v.Status()).Color,
		Message: "This rule decides " + sanitize.FormatExcerpt(v.URL.Path, 60) + " for " + crawlerNames + ".",
	})
	if t.jumpRevision == snap.Revision {
		t.jumpRevision = 0
		t.session.GoToLine(v.DisplayLine())
	}
}

func (t *Pane) showEmptyState(hint string) {
	t.rows, t.jumpRevision = nil, 0
	t.table.Reload(-1, hint)
	t.reasons.Set(nil)
	widgets.SetVisible(t.remove, false)
	t.dependencies.SetHighlight(editor.Highlight{})
}

func indexOfCrawler(crawlers []*crawler.Crawler, target *crawler.Crawler) int {
	if target == nil {
		return -1
	}
	return slices.IndexFunc(crawlers, func(c *crawler.Crawler) bool { return strings.EqualFold(c.Token, target.Token) })
}
