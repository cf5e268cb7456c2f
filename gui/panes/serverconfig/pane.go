// Package serverconfig is the section of the Publish view that generates web server rules to reject
// the requests that the draft disallows.
package serverconfig

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/serverconfig"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// Dependencies is what the section needs from its window.
type Dependencies struct {
	Dialogs *dialogs.Stack
	Files   *dialogs.Files
	// ShowLogs opens the Logs view.
	ShowLogs func()
}

// A Pane lists the crawlers that would be rejected, beside the instructions for the chosen server.
type Pane struct {
	Tab *components.Tab

	session      *session.Session
	dependencies Dependencies
	servers      *widgets.DropDown
	copy, save   *widgets.Button
	list         *crawlerList
	page         *richtext.Page

	generating *job.Job
	update     func()               // calls generateRules, if the section is visible
	chosen     *serverconfig.Server // nil until the user chooses one
	// overrides holds the check boxes that the user changed, by token.
	overrides map[string]bool
	// countedText is the draft at the time of the last log analysis.
	countedText string
	current     *result // nil while no result is current
}

// New returns the section for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	p := &Pane{session: s, dependencies: dependencies, generating: s.NewSiteJob(), overrides: map[string]bool{}, page: richtext.NewPage()}
	var names []string
	for _, server := range serverconfig.ListServers() {
		names = append(names, server.Name)
	}
	p.servers = widgets.NewDropDown(names, func(name string) {
		p.chosen, _ = serverconfig.Lookup(name) // nil if name is empty
		p.regenerate()
	})
	p.copy = widgets.NewButton("Copy Rules", fynetheme.ContentCopyIcon(), p.copyRules)
	p.copy.Importance = widget.HighImportance
	p.save = widgets.NewButton("Save Rules…", fynetheme.DocumentSaveIcon(), p.saveRules)
	p.list = newCrawlerList(p.setChecked)
	p.Tab = components.NewTab("Server Rules", p.buildLayout())
	p.Tab.Focus = p.servers

	p.update = p.Tab.WatchSnapshot(s, p.generateRules)
	s.On(session.FetchChanged, p.regenerate)
	s.On(session.LogsChanged, func() {
		p.countedText = s.Text()
		p.regenerate()
	})
	s.On(session.SiteChanged, func() {
		p.chosen = nil
		clear(p.overrides)
	})
	s.On(session.DocumentLoaded, func() {
		p.regenerate()
		p.showWaiting()
	})
	p.showWaiting()
	return p
}

func (p *Pane) buildLayout() fyne.CanvasObject {
	title := widget.NewRichText(widgets.NewHeadline("Have your server refuse what the file forbids.", ""))
	title.Wrapping = fyne.TextWrapWord
	lead := widgets.NewWrappedLabel("robots.txt only asks, and some crawlers ignore it. " + serverconfig.Disclaimer)
	text := container.New(layout.NewCustomPaddedVBoxLayout(-6), title, lead)
	controls := container.NewHBox(widgets.WithMinSize(210, 0, p.servers), p.copy, p.save)
	top := widgets.NewRows(text, container.New(layout.NewCustomPaddedLayout(2, 8, 6, 0), controls))
	list := container.New(layout.NewCustomPaddedLayout(0, 0, 6, 0), p.list.view)
	return widgets.NewBorder(top, nil, nil, nil, container.NewGridWithColumns(2, list, p.page))
}

func (p *Pane) setChecked(crawlers []*crawler.Crawler, isChecked bool) {
	for _, c := range crawlers {
		p.overrides[c.Token] = isChecked
	}
	p.regenerate()
}

// regenerate discards the rules, and recomputes them if the section is visible.
func (p *Pane) regenerate() {
	p.current = nil
	p.generating.Cancel()
	p.update()
}

func (p *Pane) generateRules(snap *session.Snapshot) {
	p.current = nil
	site := p.session.Site()
	input := options{snap: snap, server: p.chosen, overrides: maps.Clone(p.overrides), logs: site.LogReport, host: site.Host}
	input.areLogsStale = p.countedText != snap.Text
	if response := site.Fetch.Response; response != nil {
		input.server = cmp.Or(p.chosen, serverconfig.DetectFromHeader(response.Header.Get("Server")))
	}
	p.generating.StartWithSlowCallback(p.showWaiting, func(ctx context.Context) func() {
		o := computeResult(ctx, input)
		return func() { p.show(o) }
	})
}

func (p *Pane) showWaiting() {
	p.copy.Disable()
	p.save.Disable()
	p.page.ShowBusy("Working it out…")
}

func (p *Pane) show(o *result) {
	p.current = o
	name := ""
	if o.server != nil {
		name = o.server.Name
	}
	widgets.ShowChoice(p.servers, name, "Choose your server…")
	widgets.SetEnabled(p.copy, o.hasRules())
	widgets.SetEnabled(p.save, o.hasRules())
	p.list.show(o.rows, o.logs != nil)
	p.page.Set(p.buildBlocks(o))
}

// confirmExport calls export with the rules for the current text, after confirmation if they block
// a search engine.
func (p *Pane) confirmExport(confirm string, export func(*result)) {
	p.session.File.Flush(func() {
		o := p.current
		if o == nil || !o.hasRules() || !p.session.IsCurrent(o.snap) {
			p.session.ShowStatus(session.StaleRevisionMessage)
			return
		}
		if o.searchWarning == "" {
			export(o)
			return
		}
		p.dependencies.Dialogs.Ask("Refuse search engines?", o.searchWarning,
			dialogs.Choice{Label: confirm, Action: func() { export(o) }},
			dialogs.SafeCancelChoice)
	})
}

func (p *Pane) copyRules() {
	p.confirmExport("Copy Anyway", func(o *result) {
		if len(o.rules.Expressions) == 0 {
			p.copyText(o.rules.Text, "the rules for "+o.server.Name)
			return
		}
		// Each expression is pasted separately.
		var items []*fyne.MenuItem
		for i, expression := range o.rules.Expressions {
			name := fmt.Sprintf("%d of %d", i+1, len(o.rules.Expressions))
			items = append(items, fyne.NewMenuItem("Expression "+name, func() { p.copyText(expression, "expression "+name) }))
		}
		widgets.ShowMenuBelow(p.copy, items...)
	})
}

func (p *Pane) copyText(text, description string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	p.session.ShowStatus("Copied " + description + ".")
}

func (p *Pane) saveRules() {
	p.confirmExport("Save Anyway", func(o *result) {
		p.dependencies.Files.Export("Save Server Rules", o.rules.FileName, func(_ context.Context, out io.Writer) error {
			_, err := io.WriteString(out, o.rules.Text)
			return err
		})
	})
}
