package workspace

import (
	"context"
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"robotsmith/core/diff"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/core/workspace"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

var errUnsaved = errors.New("the draft has unsaved changes in the editor; save them first")

func (p *Pane) applyToMany() {
	if p.table.DefaultPolicy.IsZero() {
		p.promptForPolicy()
		return
	}
	p.previewPolicy(p.table.DefaultPolicy)
}

// previewPolicy shows what a policy would change in the sites that the table lists.
func (p *Pane) previewPolicy(defaultPolicy policy.Spec) {
	var list []workspace.Site
	for _, row := range p.list.shown {
		list = append(list, row.Site)
	}
	p.previewing.Start(func(ctx context.Context) func() {
		proposals, err := workspace.Preview(ctx, list, workspace.Rollout{Spec: defaultPolicy}, p.bar.NewProgressReporter(ctx, "Working out the changes…"))
		return func() {
			if p.stopCheck == nil {
				p.bar.ShowSummary(widgets.NewMutedCell(p.table.FormatSummary()))
			}
			if err != nil {
				p.dependencies.Dialogs.ShowError("The policy cannot be applied", err)
				return
			}
			p.showProposals(proposals)
		}
	})
}

// A proposalSelector lists proposals with check boxes, beside the changes of the selected one.
type proposalSelector struct {
	proposals  []workspace.Proposal
	checked    []bool
	list       *widgets.List
	page       *richtext.Page
	countLabel *widgets.Cell
	diffing    *job.Job
}

func (p *Pane) showProposals(all []workspace.Proposal) {
	scope := textformat.FormatCount(len(all), "site")
	if len(all) < len(p.table.Rows) {
		scope = "the " + scope + " shown"
	}
	proposals := slices.DeleteFunc(all, func(one workspace.Proposal) bool { return !one.HasEdits() && one.Err == nil })
	if len(proposals) == 0 {
		p.dependencies.Dialogs.Ask("Nothing to change", "The house policy asks for no change in "+scope+".", dialogs.CloseChoice)
		return
	}
	if p.session.File.HasUnsavedChanges() {
		for i := range proposals {
			if p.session.File.HasPath(proposals[i].Site.DraftPath()) {
				proposals[i].Err = errUnsaved
			}
		}
	}
	k := newProposalSelector(proposals, p.session.Jobs.NewJob())
	available := p.dependencies.Dialogs.MaxContentSize()
	allCrawlers := container.NewHBox(
		widgets.NewButton("Tick All", nil, func() { k.checkAll(true) }),
		widgets.NewButton("Untick All", nil, func() { k.checkAll(false) }))
	split := container.NewHSplit(widgets.NewBorder(nil, allCrawlers, nil, nil, k.list), k.page)
	split.Offset = 0.4
	content := widgets.WithMinSize(min(1000, available.Width), min(480, available.Height), widgets.NewBorder(k.countLabel, nil, nil, nil, split))
	p.dependencies.Dialogs.Show("Apply the house policy to "+scope, content,
		dialogs.CancelChoice, dialogs.Choice{Label: "Apply to Ticked", Primary: true, Action: func() { p.apply(k.getChecked()) }})
	k.list.Select(max(0, slices.IndexFunc(k.proposals, workspace.Proposal.HasEdits)))
}

// newProposalSelector lists the proposals that need review first, unchecked.
func newProposalSelector(proposals []workspace.Proposal, diffing *job.Job) *proposalSelector {
	isPlain := func(one workspace.Proposal) bool { return one.HasEdits() && len(one.Cautions) == 0 }
	k := &proposalSelector{page: richtext.NewPage(), countLabel: widgets.NewCell(widgets.CellContent{}), diffing: diffing}
	for _, expected := range []bool{false, true} {
		for _, one := range proposals {
			if isPlain(one) == expected {
				k.proposals = append(k.proposals, one)
				k.checked = append(k.checked, expected)
			}
		}
	}
	k.list = widgets.NewList(func() int { return len(k.proposals) }, newProposalRow, k.fillRow)
	k.list.OnSelected = k.describe
	k.updateCount()
	return k
}

func newProposalRow() fyne.CanvasObject {
	cells := container.New(widgets.ColumnLayout{{Width: 150, Share: 1}, {Width: 126}}, widgets.NewCell(widgets.CellContent{}), widgets.NewCell(widgets.CellContent{}))
	return container.NewBorder(nil, nil, widgets.NewCheckBox("", nil), nil, cells)
}

func (k *proposalSelector) fillRow(i int, object fyne.CanvasObject) {
	one := k.proposals[i]
	parts := object.(*fyne.Container).Objects
	cells := parts[0].(*fyne.Container)
	box := parts[1].(*widgets.CheckBox)
	note := widgets.CellContent{}
	switch {
	case one.Err != nil:
		note = widgets.NewWarningCell("Cannot apply")
	case len(one.Cautions) > 0:
		note = widgets.NewWarningCell("Look first")
	}
	cells.Objects[0].(*widgets.Cell).Set(widgets.CellContent{Text: one.Site.Label()})
	cells.Objects[1].(*widgets.Cell).Set(note)
	cells.Layout.Layout(cells.Objects, cells.Size())
	box.Checked = k.checked[i]
	box.OnChanged = func(isChecked bool) {
		k.checked[i] = isChecked
		k.updateCount()
		k.list.Select(i)
	}
	widgets.SetEnabled(box, one.HasEdits())
	box.Refresh()
}

func (k *proposalSelector) checkAll(isChecked bool) {
	for i, one := range k.proposals {
		k.checked[i] = isChecked && one.HasEdits()
	}
	k.updateCount()
	k.list.Refresh()
}

func (k *proposalSelector) getChecked() []workspace.Proposal {
	var chosen []workspace.Proposal
	for i, one := range k.proposals {
		if k.checked[i] {
			chosen = append(chosen, one)
		}
	}
	return chosen
}

func (k *proposalSelector) updateCount() {
	isChecked := textformat.FormatNumber(len(k.getChecked())) + " of " + textformat.FormatNumber(len(k.proposals)) + " ticked."
	k.countLabel.Set(widgets.NewMutedCell(isChecked + " Sites with nothing to change are not listed. Only drafts change, and you can undo it."))
}

func (k *proposalSelector) describe(i int) {
	one := k.proposals[i]
	blocks := []richtext.Block{richtext.NewHeading(one.Site.Label())}
	if one.Err != nil {
		k.diffing.Cancel()
		k.page.Open(append(blocks, newWarningBlock("Left as it is", prompt.FormatError(one.Err))))
		return
	}
	for _, caution := range one.Cautions {
		blocks = append(blocks, newWarningBlock("Look first", caution))
	}
	blocks = append(blocks, components.RenderSentences(one.Sentences)...)
	for _, note := range one.Notes {
		blocks = append(blocks, richtext.NewParagraph(richtext.Muted(note)))
	}
	k.page.Open(blocks)
	k.diffing.Start(func(context.Context) func() {
		before, after := robots.Parse(one.Before), robots.Parse(one.After)
		diff := components.RenderDiff(diff.CompareText(before, after, components.MaxDiffRows), before, after, nil)
		return func() { k.page.Set(slices.Concat(blocks, diff)) }
	})
}

func (p *Pane) apply(chosen []workspace.Proposal) {
	if len(chosen) == 0 {
		p.session.ShowStatus("No site was ticked, so nothing was changed.")
		return
	}
	p.rewriteDrafts(func(ctx context.Context, store *workspace.Workspace) ([]workspace.WriteResult, error) {
		return store.Apply(ctx, chosen), nil
	},
		func([]workspace.WriteResult) { p.isUndoDismissed = false })
}

func (p *Pane) undo() {
	p.undoNotice.ShowIf(false, "") // a second click would undo the previous apply
	p.rewriteDrafts(func(ctx context.Context, store *workspace.Workspace) ([]workspace.WriteResult, error) {
		return store.Undo(ctx)
	},
		func(undone []workspace.WriteResult) {
			p.session.ShowStatus("Put back " + textformat.FormatCount(len(undone), "draft") + ".")
		})
}

// rewriteDrafts changes drafts, reports those that failed, and passes the others to then.
func (p *Pane) rewriteDrafts(write func(context.Context, *workspace.Workspace) ([]workspace.WriteResult, error), then func([]workspace.WriteResult)) {
	var results []workspace.WriteResult
	p.session.ShowStatus("Writing the drafts…")
	p.store(func(ctx context.Context, store *workspace.Workspace) (err error) {
		results, err = write(ctx, store)
		return err
	}, p.showNotSaved, func() {
		p.session.ShowStatus("")
		var done []workspace.WriteResult
		var failed []richtext.Block
		for _, w := range results {
			if w.Err != nil {
				failed = append(failed, newWarningBlock(w.Site.Label(), prompt.FormatError(w.Err)))
				continue
			}
			done = append(done, w)
			p.reloadOpenDraft(w.Site)
		}
		then(done)
		if len(failed) > 0 {
			p.dependencies.Dialogs.ShowPage(textformat.FormatCount(len(failed), "draft")+" not changed", failed, dialogs.CloseChoice)
		}
	})
}

// reloadOpenDraft loads a rewritten draft into the editor, unless that would lose text.
func (p *Pane) reloadOpenDraft(site workspace.Site) {
	switch {
	case p.session.File.Path() != site.DraftPath():
	case p.session.File.HasUnsavedChanges():
		p.session.CheckDisk()
	default:
		p.session.Reload()
	}
}

// showUndoNotice offers to undo the last apply until all of its drafts are live.
func (p *Pane) showUndoNotice() {
	pendingCount := p.table.CountRows(func(r workspace.Row) bool {
		return r.PublishStatus != workspace.LiveSame && slices.Contains(p.table.Undoable, r.Name)
	})
	p.undoNotice.ShowIf(pendingCount > 0 && !p.isUndoDismissed,
		"Changed "+textformat.FormatCount(len(p.table.Undoable), "draft")+". To make one live, open it and choose Publish.")
}

func (p *Pane) dismissUndoNotice() {
	p.isUndoDismissed = true
	p.showUndoNotice()
}
