package urllist

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/fileio"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/urllist"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
)

// A listSource reads a list. It may be called again with a different column.
type listSource func(context.Context, urllist.Options) (*urllist.List, error)

// Open prompts for a list or a sitemap, and loads it.
func (p *Pane) Open() { p.dependencies.Files.PickFile("Open a list of URLs or a sitemap", p.OpenPath) }

// OpenPath loads a list or a sitemap.
func (p *Pane) OpenPath(path string) {
	p.load(filepath.Base(path), "", func(ctx context.Context, options urllist.Options) (*urllist.List, error) {
		if err := fileio.CheckRegular(path); err != nil {
			return nil, err
		}
		return urllist.ReadFile(ctx, path, options)
	})
}

// Paste loads the list on the clipboard.
func (p *Pane) Paste() {
	const name = "the pasted list"
	text := fyne.CurrentApp().Clipboard().Content()
	if strings.TrimSpace(text) == "" {
		p.session.ShowStatus("The clipboard holds no text. Copy some URLs first, one to a line.")
		return
	}
	p.load(name, "", func(ctx context.Context, options urllist.Options) (*urllist.List, error) {
		return urllist.Read(ctx, strings.NewReader(text), name, options)
	})
}

// load reads a list. It replaces the open list only if reading succeeds.
func (p *Pane) load(name, column string, source listSource) {
	p.read(loadRequest{name: name, options: urllist.Options{Column: column}, source: source})
}

func (p *Pane) read(r loadRequest) {
	p.Tab.Activate()
	activity := "Reading " + sanitize.FormatExcerpt(r.name, 60) + "…"
	p.bar.ShowProgress(activity, 0)
	site := p.session.Site().Host
	if snap := p.session.Snapshot(); p.session.IsCurrent(snap) {
		site = snap.InferSiteHost()
	}
	p.loading.Start(func(ctx context.Context) func() {
		options := r.options
		options.Progress = p.bar.NewProgressReporter(ctx, activity)
		list, err := r.source(ctx, options)
		if err == nil {
			list = list.WithHost(site)
			return func() { p.open(list, r) }
		}
		return func() {
			p.handleFailedLoad()
			if question, ok := errors.AsType[*urllist.ColumnError](err); ok {
				choose := func(key string) { p.load(r.name, key, r.source) }
				p.promptForColumn("Which column holds the URLs to test?", "Test This Column", dialogs.CancelChoice, question.Columns, choose)
			} else {
				p.showInputError("The list was not opened", err)
			}
		}
	})
}

func (p *Pane) open(list *urllist.List, r loadRequest) {
	p.source = loadRequest{}
	if list.NumberColumns != nil { // otherwise a pasted text would be retained needlessly
		p.source = r
	}
	p.session.SetList(list)
	if list.WeightAmbiguity != nil {
		p.promptForWeight(list.WeightAmbiguity)
	}
}

func (p *Pane) handleFailedLoad() {
	if p.list() == nil {
		p.Close()
	}
	p.treemapPanel.showWeightColumn(p.list())
	p.update()
}

// showInputError is ShowError for a message with one case per line.
func (p *Pane) showInputError(title string, err error) {
	lines := strings.Split(err.Error(), "\n")
	lines[0] = prompt.FormatError(errors.New(lines[0]))
	for i := 1; i < len(lines); i++ {
		lines[i] = sanitize.FormatExcerpt(lines[i], 200)
	}
	p.dependencies.Dialogs.Ask(title, strings.Join(lines[:min(len(lines), 8)], "\n"), dialogs.CloseChoice)
}

func (p *Pane) promptForColumn(title, confirm string, cancel dialogs.Choice, columns []urllist.Column, then func(key string)) {
	labels := make([]string, len(columns))
	for i, c := range columns {
		labels[i] = textformat.Capitalize(c.Label) + ", such as " + c.Example
		if slices.Contains(labels[:i], labels[i]) {
			labels[i] += " (" + c.Key + ")"
		}
	}
	options := widget.NewRadioGroup(labels, nil)
	options.Selected = labels[0]
	options.Required = true
	scroll := container.NewVScroll(options)
	scroll.SetMinSize(fyne.NewSize(0, min(240, options.MinSize().Height)))
	choose := func() { then(columns[slices.Index(labels, options.Selected)].Key) }
	p.dependencies.Dialogs.Show(title, scroll, cancel, dialogs.Choice{Label: confirm, Primary: true, Action: choose})
}

// BuildExportItems returns the menu items that write the table.
func (p *Pane) BuildExportItems() []*fyne.MenuItem {
	return []*fyne.MenuItem{
		p.dependencies.Dialogs.NewMenuItem("Export URL Table as CSV…", nil, func() {
			p.export("Export the rows shown", "url-decisions.csv", func(t *table, out io.Writer) error {
				return t.results.WriteTable(out, slices.Values(t.rows), t.changes)
			})
		}),
		p.dependencies.Dialogs.NewMenuItem("Save Decisions as a Regression List…", nil, func() {
			p.export("Save today's decisions as a regression list", "robots-expected.csv", func(t *table, out io.Writer) error {
				return t.results.WriteExpectations(out, t.results.List.AllRows())
			})
		}),
	}
}

// export writes the table for the current text, even if the pane has not been updated yet.
func (p *Pane) export(title, name string, write func(*table, io.Writer) error) {
	p.session.WithSnapshot(session.Parsed, func(snap *session.Snapshot) {
		if p.list() == nil {
			p.Tab.Show()
			p.session.ShowStatus("Open or paste a list of URLs first.")
			return
		}
		request := p.newRequest(snap)
		p.dependencies.Files.ExportCSV(title, name, func(ctx context.Context, out io.Writer) error {
			if table := request.build(ctx, nil); table != nil {
				return write(table, out)
			}
			return ctx.Err()
		})
	})
}

// flagOtherHosts marks the rows whose host differs from the site's.
func (p *Pane) flagOtherHosts() {
	list, site := p.list(), p.session.Site().Host
	if list == nil || site == "" || list.Host == site || p.loading.Running() {
		return
	}
	p.loading.Start(func(context.Context) func() {
		flagged := list.WithHost(site)
		return func() { p.session.SetList(flagged) }
	})
}
