package workspace

import (
	"context"
	"math"

	"robotsmith/core/accesslog"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/core/textformat"
	"robotsmith/core/workspace"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/widgets/richtext"
)

const defaultVersionLimit = 30

func (p *Pane) showHistory(row *workspace.Row, limit int) {
	p.session.Jobs.NewJob().Start(func(ctx context.Context) func() {
		events, previous, err := row.BuildTimeline(ctx, limit)
		return func() {
			if err != nil {
				p.dependencies.Dialogs.ShowError("The history was not read", err)
			} else if !p.dependencies.Dialogs.IsOpen() {
				p.showTimeline(row, events, previous)
			}
		}
	})
}

func (p *Pane) showTimeline(row *workspace.Row, events []workspace.Event, previous int) {
	var dialog *dialogs.Dialog
	link := func(label string, action func()) richtext.Span {
		return richtext.Link(richtext.PreventWrapping(label), func() {
			dialog.Close()
			action()
		})
	}
	var blocks []richtext.Block
	for i, event := range events {
		heading := richtext.NewParagraph(richtext.Bold(workspace.FormatTime(event.Time)))
		if i == 0 {
			heading.Spans = append(heading.Spans, richtext.Muted(" (the latest)"))
		} else {
			heading.TopMargin = 14
			heading.HasSeparator = true
		}
		if event.File != nil && row.HasDraft {
			heading.Spans = append(heading.Spans, richtext.Plain("    "), link("Compare with the draft", func() { p.compare(row, event) }))
		}
		if event.File != nil {
			heading.Spans = append(heading.Spans, richtext.Plain("    "), link("Restore as the draft", func() { p.restore(row, event) }))
		}
		blocks = append(blocks, heading)
		blocks = append(blocks, components.RenderSentences(event.Sentences)...)
	}
	if previous > 0 {
		blocks = append(blocks, richtext.NewSection(link("Show "+textformat.FormatCount(previous, "earlier version"), func() { p.showHistory(row, math.MaxInt) })))
	}
	if len(events) == 0 {
		blocks = append(blocks, richtext.NewParagraph(richtext.Muted("The site has not given its file yet. Check All keeps each new version here.")))
	}
	dialog = p.dependencies.Dialogs.ShowPage("What "+row.Label()+" has served", blocks, dialogs.CloseChoice)
}

func (p *Pane) compare(row *workspace.Row, event workspace.Event) {
	p.open(row.Site, func() {
		p.session.Baseline.SetFile("the version of "+workspace.FormatTime(event.Time), robots.Parse(workspace.ExtractDraft(event.File)))
		p.dependencies.ShowChanges()
	})
}

// restore loads a version into the editor as one undo step.
func (p *Pane) restore(row *workspace.Row, event workspace.Event) {
	text := workspace.ExtractDraft(event.File)
	if !row.HasDraft {
		p.store(func(ctx context.Context, store *workspace.Workspace) error {
			return store.CreateDraft(ctx, row.Site, text)
		},
			p.showNotSaved, func() { p.open(row.Site, p.dependencies.FocusEditor) })
		return
	}
	p.open(row.Site, func() {
		p.session.File.Flush(func() {
			p.dependencies.FocusEditor()
			if p.session.Text() == text {
				p.session.ShowStatus("The draft is that version already.")
				return
			}
			p.session.Apply(p.session.Revision(), []textedit.Edit{{End: len(p.session.Text()), Text: text}})
			p.session.ShowStatus("This is the version of " + workspace.FormatTime(event.Time) + ". Save to keep it, or Undo to go back.")
		})
	})
}

// History returns the past live files of the open site, if its file is in a workspace.
func (p *Pane) History() []accesslog.Version { return p.history }

func (p *Pane) clearHistory() {
	p.readingHistory.Cancel()
	p.history = nil
}

// readOpenSite reads the history and the platform of the open file's site.
func (p *Pane) readOpenSite() {
	path := p.session.File.Path()
	p.readingHistory.Start(func(ctx context.Context) func() {
		var history []accesslog.Version
		var recorded *platform.Platform
		if site, ok := workspace.FindSiteByDraft(path); ok {
			recorded, _ = platform.Lookup(site.Platform) // nil if no platform is recorded
			versions, _ := site.ListVersions()           // the table reports read errors
			for _, version := range versions {
				if file, err := version.Read(); err == nil && ctx.Err() == nil {
					history = append(history, accesslog.Version{From: version.Time, File: file})
				}
			}
		}
		return func() {
			p.history = history
			p.session.SetPlatform(recorded)
		}
	})
}
