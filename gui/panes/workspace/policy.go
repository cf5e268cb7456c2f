package workspace

import (
	"context"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/policy"
	"robotsmith/core/workspace"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

func (p *Pane) promptForPolicy() {
	p.session.File.Flush(func() {
		p.session.WithSnapshot(session.PolicyRead, func(snap *session.Snapshot) { p.showPolicyDialog(workspace.ExtractSharedSpec(snap.Policy)) })
	})
}

func (p *Pane) showPolicyDialog(fromForm policy.Spec) {
	defaultPolicy := p.table.DefaultPolicy
	var labels []string
	var options []policy.Spec
	offer := func(label string, choices policy.Spec) {
		labels = append(labels, label)
		options = append(options, choices)
	}
	if !defaultPolicy.IsZero() {
		offer("The present house policy", defaultPolicy)
	}
	offer("The choices in the Edit view's form", workspace.ReplaceAccessModes(defaultPolicy, fromForm))
	for _, preset := range policy.Presets {
		if preset.Name != policy.BlockAll.Name {
			offer(preset.Label, workspace.ReplaceAccessModes(defaultPolicy, policy.Spec{Preset: preset.Name}))
		}
	}
	page := richtext.NewPage()
	source := widgets.NewDropDown(labels, nil)
	source.OnChanged = func(string) {
		var blocks []richtext.Block
		for _, line := range workspace.DescribeSpec(options[source.SelectedIndex()]) {
			title, values, _ := strings.Cut(line, ": ")
			blocks = append(blocks, richtext.NewParagraph(richtext.Bold(title+": "), richtext.Plain(values)))
		}
		page.Open(blocks)
	}
	source.SetSelectedIndex(0)
	save := func(then func(policy.Spec)) func() {
		return func() {
			chosen := options[source.SelectedIndex()]
			p.store(func(ctx context.Context, store *workspace.Workspace) error {
				return store.WriteDefaultPolicy(ctx, chosen)
			},
				p.showNotSaved, func() { then(chosen) })
		}
	}
	about := widgets.NewParagraph("This is what all your sites should say to crawlers. Saving it changes no draft. "+
		"The form's private paths and sitemaps belong to one site, so they are left out.", formWidth)
	p.dependencies.Dialogs.Show("House policy", container.NewVBox(about, source, widgets.WithMinSize(formWidth, 130, page)),
		dialogs.CancelChoice,
		dialogs.Choice{Label: "Save", Action: save(func(policy.Spec) { p.session.ShowStatus("The house policy was saved.") })},
		dialogs.Choice{Label: "Save and Preview…", Primary: true, Action: save(p.previewPolicy)})
}

func (p *Pane) promptForSettings(row *workspace.Row) {
	client := widgets.NewEntry("Optional: whose site it is")
	client.SetText(row.Client)
	allow := widgets.NewEntry("Such as GPTBot, AI training")
	allow.SetText(strings.Join(workspace.FormatTargets(row.Exceptions.Allow), ", "))
	block := widgets.NewEntry("Such as PerplexityBot, AI search")
	block.SetText(strings.Join(workspace.FormatTargets(row.Exceptions.Block), ", "))
	exempt := widgets.NewCheckBox("Leave this site out of the house policy altogether", nil)
	exempt.Checked = row.Exempt
	problem := widgets.NewCell(widgets.CellContent{})
	var dialog *dialogs.Dialog
	save := func() {
		typed := workspace.Settings{Client: client.Text, Exempt: exempt.Checked}
		typed.Exceptions = policy.Spec{Allow: workspace.ParseTargets(allow.Text), Block: workspace.ParseTargets(block.Text)}
		p.store(func(ctx context.Context, store *workspace.Workspace) error {
			return store.UpdateSettings(ctx, row.Site, func(s *workspace.Settings) {
				s.Client = typed.Client
				s.Exempt = typed.Exempt
				s.Exceptions.Allow = typed.Exceptions.Allow
				s.Exceptions.Block = typed.Exceptions.Block
			})
		}, func(err error) { problem.Set(widgets.NewWarningCell(prompt.FormatError(err))) }, dialog.Close)
	}
	dialog = p.dependencies.Dialogs.Show(row.Label(), container.NewVBox(
		container.New(layout.NewFormLayout(), widget.NewLabel("Client"), client),
		widgets.NewParagraph("Exceptions overrule the house policy on this site. With commas between them, name crawlers or a whole kind: "+
			"AI search, AI training or User-triggered fetch.", formWidth),
		container.New(layout.NewFormLayout(), widget.NewLabel("Always allow"), allow, widget.NewLabel("Always block"), block),
		exempt, problem),
		dialogs.Choice{Label: "Remove Site…", Action: func() { p.confirmRemove(row) }},
		dialogs.CancelChoice,
		dialogs.Choice{Label: "Save", Primary: true, StaysOpen: true, Action: save})
	dialog.Focus(client)
}

func (p *Pane) confirmRemove(row *workspace.Row) {
	remove := func() {
		p.store(func(ctx context.Context, store *workspace.Workspace) error { return store.Remove(ctx, row.Site) }, p.showNotSaved, p.session.CheckDisk)
	}
	p.dependencies.Dialogs.Ask("Remove "+row.Label()+"?",
		"Nothing is deleted: its draft and history move to the folder “"+workspace.RemovedDirectoryName+"”, beside the other sites.",
		dialogs.SafeCancelChoice, dialogs.Choice{Label: "Remove", Action: remove})
}
