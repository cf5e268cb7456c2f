// Package accesslog is the Logs view: it reads a server's access logs and shows what crawlers
// requested.
package accesslog

import (
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/accesslog"
	"robotsmith/core/crawler/ipranges"
	"robotsmith/core/fileio"
	"robotsmith/core/textformat"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// Dependencies is what the pane needs from its window.
type Dependencies struct {
	Dialogs *dialogs.Stack
	Files   *dialogs.Files
	// Lists stores the vendors' IP ranges.
	Lists ipranges.Store
	// Test shows a crawler's decision for a URL in the tester.
	Test func(token, url string)
	// History returns the files that the site has served.
	History func() []accesslog.Version
	// ShowServerRules opens the server rules that block crawlers.
	ShowServerRules func()
}

// A Pane shows the log analysis: findings, a chart, and each crawler's requests.
type Pane struct {
	session      *session.Session
	dependencies Dependencies
	Tab          *components.Tab

	findings   *richtext.Page
	chart      *chart
	table      *widgets.RowTable
	details    *richtext.Page
	evidence   *fyne.Container // the chart, the table and the details
	body       *fyne.Container
	sinceField *widgets.Entry
	bar        *components.TaskBar
	needsLogs  []fyne.Disableable

	reading, updating *job.Job
	proposer          *components.Proposer

	// The user's options for the open logs.
	since    time.Time
	logsHost string // "" for the site's host
	expanded map[accesslog.Kind]bool

	result analysisResult
}

// New returns the Logs pane for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	p := &Pane{
		session:      s,
		dependencies: dependencies,
		findings:     richtext.NewPage(),
		chart:        newChart(),
		details:      richtext.NewPage(),
		reading:      s.NewSiteJob(),
		updating:     s.NewSiteJob(),
		proposer:     components.NewProposer(s, dependencies.Dialogs),
	}
	p.bar = components.NewTaskBar(s.Jobs, dependencies.Dialogs, p.cancel, p.recount)
	p.table = widgets.NewRowTable(crawlerColumns,
		func() int { return len(p.result.crawlers) },
		func(row, column int) widgets.CellContent { return buildCrawlerCells(p.result.crawlers[row])[column] })
	p.table.OnSelect = p.showDetails
	open := widgets.NewButton("Open…", fynetheme.FolderOpenIcon(), p.Open)
	p.Tab = components.NewTab("Logs", widgets.NewBorder(p.newToolbar(open), p.bar.View, nil, nil, p.newBody()))
	p.Tab.Focus = open
	p.Tab.SubscribeWhileVisible(s, session.Parsed, func(*session.Snapshot) { p.followSnapshot() })
	p.Tab.OnShown(func() { s.WithSnapshot(session.Parsed, func(*session.Snapshot) { p.followSnapshot() }) })
	s.On(session.SiteChanged, p.reset)
	p.reset()
	return p
}

func (p *Pane) newToolbar(open *widgets.Button) fyne.CanvasObject {
	directoryButton := widgets.NewButton("Open Folder…", nil, p.openDirectory)
	add := widgets.NewButton("Add…", fynetheme.ContentAddIcon(), p.Add)
	export := widgets.NewButton("Export…", nil, p.Export)
	p.sinceField = widgets.NewEntry("YYYY-MM-DD")
	p.sinceField.OnSubmitted = func(string) { p.applySince() }
	apply := widgets.NewButton("Count", nil, p.applySince)
	p.needsLogs = []fyne.Disableable{add, export, p.sinceField, apply}
	since := container.NewHBox(widget.NewLabel("Rules live since"), widgets.WithMinSize(110, 0, p.sinceField), apply)
	return widgets.WithPadding(4, widgets.NewBorder(nil, nil, container.NewHBox(open, directoryButton, add, export), since, widgets.NewCell(widgets.CellContent{})))
}

func (p *Pane) newBody() fyne.CanvasObject {
	p.evidence = container.New(evidenceLayout{table: p.table}, widgets.NewCard(4, p.chart), widgets.NewCard(4, p.table.View), widgets.NewCard(2, p.details))
	p.body = container.New(bodyLayout{}, widgets.NewCard(4, p.findings), p.evidence)
	return p.body
}

// reset clears all state that belongs to a site.
func (p *Pane) reset() {
	p.since, p.logsHost = time.Time{}, ""
	p.expanded = map[accesslog.Kind]bool{}
	p.result = analysisResult{report: &accesslog.Report{}}
	p.sinceField.SetText("")
	p.show()
}

// paths returns the paths of the site's logs, or nil.
func (p *Pane) paths() []string { return p.session.Site().Logs }

// Open prompts for a log file, which replaces the open logs.
func (p *Pane) Open() {
	p.dependencies.Files.PickFile("Open an access log", func(path string) { p.Load([]string{path}) })
}

// openDirectory is like Open, for all the logs in a directory.
func (p *Pane) openDirectory() {
	p.dependencies.Files.PickDirectory("Open a folder of access logs", func(path string) { p.Load([]string{path}) })
}

// Add prompts for a log file, and reads it together with the open logs.
func (p *Pane) Add() {
	p.dependencies.Files.PickFile("Add an access log", func(path string) {
		if slices.ContainsFunc(p.paths(), func(other string) bool { return fileio.IsSameFile(path, other) }) {
			p.session.ShowStatus("That log is open already.")
			return
		}
		p.Load(append(slices.Clone(p.paths()), path))
	})
}

func (p *Pane) applySince() {
	since := time.Time{}
	if typed := p.sinceField.Text; typed != "" {
		parsed, err := accesslog.ParseSince(typed)
		if err != nil {
			p.dependencies.Dialogs.ShowError("That is not a day", err)
			return
		}
		since = parsed
	}
	p.since = since
	p.recount()
}

func (p *Pane) cancel() {
	p.reading.Cancel()
	p.updating.Cancel()
	p.showSummary()
}

func (p *Pane) show() {
	for _, control := range p.needsLogs {
		widgets.SetEnabled(control, p.paths() != nil)
	}
	report := p.result.report
	if hidden := report.CheckConclusive() != nil; hidden == p.evidence.Visible() {
		widgets.SetVisible(p.evidence, !hidden)
		p.body.Refresh()
	}
	p.showFindings()
	p.Tab.SetBadge(formatBadge(p.result.findings))
	p.chart.setReport(report)
	selected := min(max(p.table.Selected, 0), len(p.result.crawlers)-1)
	p.table.Reload(selected, "No known crawler is in these logs.")
	p.evidence.Layout.Layout(p.evidence.Objects, p.evidence.Size())
	p.showDetails(selected)
	p.bar.SetWarnings("the logs", report.ListWarnings())
	p.showSummary()
}

func (p *Pane) showSummary() {
	switch {
	case p.paths() == nil:
		p.bar.ShowSummary(widgets.NewMutedCell("No log is open."))
	case p.session.Snapshot().Text != p.result.question.text:
		p.bar.ShowStale("The text has changed since these logs were checked.")
	case p.isStale():
		p.bar.ShowStale("The site or the first day has changed since these logs were checked.")
	default:
		names := make([]string, len(p.paths()))
		for i, path := range p.paths() {
			names[i] = filepath.Base(path)
		}
		p.bar.ShowSummary(widgets.CellContent{Text: p.result.report.FormatSummary() + " From " + textformat.FormatList(names, 1) + "."})
	}
}
