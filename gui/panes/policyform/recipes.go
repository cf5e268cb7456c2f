package policyform

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/textedit"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// A recipeDialog prompts for a recipe's inputs and previews the change.
type recipeDialog struct {
	session     *session.Session
	recipe      policy.Recipe
	fields      []*widgets.Entry // one for each input
	targetField *widgets.Entry   // the token of the target crawler; empty for all
	preview     *richtext.Page
	working     *job.Job
	dialog      *dialogs.Dialog
	shown       recipeResult // the result in the preview
}

// ShowRecipe prompts for a recipe's inputs, previews the change, and applies it.
func ShowRecipe(s *session.Session, stack *dialogs.Stack, recipe policy.Recipe) {
	d := &recipeDialog{session: s, recipe: recipe, preview: richtext.NewPage(), working: s.Jobs.NewJob()}
	inputs := container.New(layout.NewFormLayout())
	for _, input := range recipe.Inputs {
		field := d.newField(input.Example)
		d.fields = append(d.fields, field)
		inputs.Add(widget.NewLabel(input.Label))
		inputs.Add(field)
	}
	d.targetField = d.newField("Leave empty, or name one crawler, such as GPTBot")
	if !recipe.NamesCrawlers {
		inputs.Add(widget.NewLabel("Only for"))
		inputs.Add(d.targetField)
	}
	const width = 520
	top := container.NewVBox(widgets.NewParagraph(recipe.Description, width), inputs)
	height := min(280, stack.MaxContentSize().Height-130)
	content := widgets.NewBorder(top, nil, nil, nil, widgets.WithMinSize(width, height, d.preview))
	d.dialog = stack.Show(recipe.Title, content,
		dialogs.Choice{Label: "Cancel", Cancel: true, Action: d.working.Cancel},
		dialogs.Choice{Label: "Apply", Primary: true, StaysOpen: true, Action: func() { d.apply(true) }})
	if len(d.fields) > 0 {
		d.dialog.Focus(d.fields[0])
	}
	d.showPreview()
}

func (d *recipeDialog) newField(placeholder string) *widgets.Entry {
	field := widgets.NewEntry(placeholder)
	field.OnChanged = func(string) { d.working.After(session.AnalysisDebounce, d.showPreview) }
	field.OnSubmitted = func(string) { d.apply(false) }
	return field
}

// A recipeResult is the result of the recipe for one set of inputs.
type recipeResult struct {
	components.EditPreview
	inputs   []string
	token    string
	notes    []string
	revision int
	edits    []textedit.Edit
}

func (d *recipeDialog) readInputs() []string {
	var results []string
	for _, field := range d.fields {
		results = append(results, field.Text)
	}
	return results
}

func (d *recipeDialog) showPreview() {
	isBlank := func(result string) bool { return strings.TrimSpace(result) == "" }
	if !slices.ContainsFunc(d.readInputs(), isBlank) {
		d.computeResult(d.show)
		return
	}
	d.working.Cancel()
	hint := richtext.NewParagraph(richtext.Muted("Fill this in to see what would change, for every crawler and URL."))
	d.show(recipeResult{Blocks: []richtext.Block{hint}})
}

func (d *recipeDialog) show(o recipeResult) {
	d.shown = o
	d.preview.Open(o.Blocks)
	d.dialog.SetRisky(o.IsRisky)
}

// apply applies the edit. A risky edit is applied only if byButton is set, and only after the
// preview has shown the risk.
func (d *recipeDialog) apply(byButton bool) {
	seen := d.shown
	d.computeResult(func(o recipeResult) {
		accepted := byButton && seen.IsRisky && seen.token == o.token && slices.Equal(seen.inputs, o.inputs)
		if len(o.edits) > 0 && (!o.IsRisky || accepted) {
			d.dialog.Close()
			if d.session.Apply(o.revision, o.edits) && len(o.notes) > 0 {
				d.session.ShowStatus(strings.Join(o.notes, " "))
			}
			return
		}
		d.show(o)
		if o.IsRisky {
			d.dialog.FocusCancel()
		}
	})
}

// computeResult runs the recipe on the current text, off the UI goroutine.
func (d *recipeDialog) computeResult(then func(recipeResult)) {
	d.session.WithSnapshot(session.Parsed, func(snap *session.Snapshot) {
		if !d.dialog.IsOpen() {
			return
		}
		o := recipeResult{inputs: d.readInputs(), token: d.targetField.Text, revision: snap.Revision}
		d.working.Start(func(ctx context.Context) func() {
			result, err := d.recipe.Apply(ctx, snap.File, o.inputs, o.token)
			if err == nil && len(result.Edits) > 0 {
				o.EditPreview, err = components.PreviewEdits(ctx, snap, result.Edits, crawler.Compare)
			}
			if err != nil {
				o.Blocks = []richtext.Block{richtext.Failure(richtext.Plain(prompt.FormatError(err)))}
			} else {
				o.edits = result.Edits
				o.notes = result.Notes
				o.Blocks = slices.Concat(components.NewProposal(result).Intro, o.Blocks)
			}
			return func() { then(o) }
		})
	})
}
