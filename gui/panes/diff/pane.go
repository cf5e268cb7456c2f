// Package diff is the Changes pane: it shows what the text changes, for every crawler and URL.
package diff

import (
	"context"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/diff"
	"robotsmith/core/textformat"
	"robotsmith/gui/components"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// Dependencies is what the pane needs from its window.
type Dependencies struct {
	// PickFile prompts for a baseline file.
	PickFile func(title string, then func(path string))
	// Test shows a crawler's decision for a URL in the tester.
	Test func(token, url string)
	// FocusEditor moves the focus to the editor.
	FocusEditor func()
}

// A Pane compares the text with a baseline: the document as it was opened, or another file.
type Pane struct {
	session                                   *session.Session
	dependencies                              Dependencies
	Tab                                       *components.Tab
	baselineLabel                             *widgets.Cell
	resetBaselineButton, chooseBaselineButton *widgets.Button
	bar                                       *fyne.Container
	page                                      *richtext.Page
	comparing                                 *job.Job

	snap         *session.Snapshot // the snapshot that changes and diff describe
	changes      diff.Changes
	diff         diff.Diff
	exampleCount int // the number of examples shown
}

const (
	otherFileLabel        = "Other File…"
	initialExampleCount   = 4
	exampleCountIncrement = 200
)

// New returns the Changes pane for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	p := &Pane{
		session:       s,
		dependencies:  dependencies,
		page:          richtext.NewPage(),
		baselineLabel: widgets.NewCell(widgets.NewMutedCell("")),
		comparing:     s.Jobs.NewJob(),
		exampleCount:  initialExampleCount,
	}
	p.chooseBaselineButton = widgets.NewButton(otherFileLabel, fynetheme.FolderOpenIcon(), func() {
		dependencies.PickFile("Compare With", s.Baseline.SetPath)
	})
	p.chooseBaselineButton.Importance = widget.LowImportance
	p.resetBaselineButton = widgets.NewButton("As Opened", fynetheme.ContentUndoIcon(), s.Baseline.Reset)
	p.resetBaselineButton.Importance = widget.LowImportance
	p.resetBaselineButton.Hide()
	p.bar = container.NewBorder(nil, nil, nil, container.NewHBox(p.resetBaselineButton, p.chooseBaselineButton), p.baselineLabel)
	p.page.OnEscape = dependencies.FocusEditor
	p.Tab = components.NewTab("Changes", container.NewBorder(widgets.WithBackground(theme.Panel, p.bar), nil, nil, nil, p.page))
	p.Tab.Focus = p.page
	p.Tab.SubscribeWhileVisible(s, session.Parsed, p.compare)
	s.On(session.DocumentLoaded, func() {
		p.comparing.Cancel()
		p.snap = nil
		p.exampleCount = initialExampleCount
		p.page.Open(nil)
	})
	return p
}

func (p *Pane) compare(snap *session.Snapshot) {
	p.baselineLabel.Set(widgets.NewMutedCell("Against " + snap.FormatBaselineName()))
	// While the As Opened button is visible, the other button's label is shortened to leave width
	// for the file name.
	p.resetBaselineButton.Hidden, p.chooseBaselineButton.Text = true, otherFileLabel
	if snap.HasCustomBaseline() {
		p.resetBaselineButton.Hidden, p.chooseBaselineButton.Text = false, ""
	}
	p.bar.Refresh()
	if p.snap == nil || snap.Baseline != p.snap.Baseline {
		p.exampleCount = initialExampleCount
		p.page.Open(nil)
	}
	p.comparing.StartWithSlowCallback(func() { p.page.ShowBusy("Comparing…") }, func(ctx context.Context) func() {
		found := diff.CompareStored(ctx, snap.BuildStoredBaseline(), snap.BuildStoredDraft()).WithImpact(ctx, snap.Pages)
		diff := diff.CompareStoredText(snap.BuildStoredBaseline(), snap.BuildStoredDraft(), components.MaxDiffRows)
		return func() {
			p.snap = snap
			p.changes = found
			p.diff = diff
			p.draw()
		}
	})
}

func (p *Pane) draw() {
	if p.snap.Baseline.Text() == p.snap.Text && p.snap.BuildStoredBaseline().Encoding == p.snap.Encoding {
		p.page.Set([]richtext.Block{
			richtext.Success(richtext.Bold("Nothing differs from " + p.snap.FormatBaselineName() + ".")),
			richtext.NewParagraph(richtext.Muted("Edit it or change the policy, and this pane says what changes " +
				"for each crawler, over every possible URL.")),
		})
		return
	}
	blocks := components.RenderSentences(p.changes.Sentences)
	blocks = append(blocks, p.buildExampleBlocks()...)
	p.page.Set(append(blocks, components.RenderDiff(p.diff, p.snap.Baseline, p.snap.File, p.session.GoToLine)...))
}

func (p *Pane) buildExampleBlocks() []richtext.Block {
	examples := p.changes.Examples
	if len(examples) == 0 {
		return nil
	}
	title := richtext.Bold(textformat.FormatCount(len(examples), "distinct change"))
	blocks := []richtext.Block{richtext.NewSection(title, richtext.Muted("  click one to test it"))}
	shown := min(len(examples), p.exampleCount)
	for _, e := range examples[:shown] {
		blocks = append(blocks, components.RenderExample(e, func() { p.dependencies.Test(e.FindBestKnownCrawler().Token, e.URL.Path) }))
	}
	if rest := len(examples) - shown; rest > 0 {
		blocks = append(blocks, richtext.NewParagraph(richtext.Link("Show "+strconv.Itoa(min(rest, exampleCountIncrement))+" more", func() {
			p.exampleCount += exampleCountIncrement
			p.draw()
		})))
	}
	return blocks
}
