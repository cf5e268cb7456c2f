package publish

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/diff"
	"robotsmith/core/platform"
	"robotsmith/core/sanitize"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

const maxPreviewLines = 500

// The deliverStep copies or saves the output in the platform's format.
type deliverStep struct {
	*step
	pane       *Pane
	copy, save *widgets.Button

	// delivered is the text that was last copied or saved, and method names which.
	delivered, method string
}

func newDeliverStep(p *Pane) *deliverStep {
	d := &deliverStep{pane: p}
	d.copy = widgets.NewButton("Copy Text", fynetheme.ContentCopyIcon(), func() { d.confirmExport("Copy Anyway", d.copyText) })
	d.save = widgets.NewButton("", fynetheme.DocumentSaveIcon(), func() { d.confirmExport("Save Anyway", d.saveFile) })
	d.step = newStep("Copy or save", d.copy, d.save)
	return d
}

func (d *deliverStep) reset() {
	d.delivered = ""
	d.method = ""
}

func (d *deliverStep) show(a *assessment) {
	widgets.SetVisible(d.copy, a.OutputErr == nil && a.Corruption == nil)
	widgets.SetVisible(d.save, a.OutputErr == nil)
	if a.OutputErr != nil {
		d.showNoOutput(a)
		return
	}
	main := d.copy
	title := "Copy the text, and paste it into " + a.Platform.Name + "."
	if a.Platform.Method == platform.Upload {
		main = d.save
		title = "Save the file, and put it on your site."
	}
	d.save.Text = "Save " + a.Output.FileName + "…"
	first := fyne.Focusable(d.next)
	if d.delivered == a.Output.Text {
		d.setHeading(statusPending, d.method+". Now put it on your site.", "Follow the steps below. Then come back, and press Next to check that it worked.")
		d.setStatus(statusDone, d.method)
	} else {
		d.setHeading(statusPending, title, "Robotsmith uploads nothing, so your site changes only when you do this.")
		d.showUndelivered(a)
		first = main
	}
	d.copy.Importance = widgets.SelectImportance(first == d.copy)
	d.save.Importance = widgets.SelectImportance(first == d.save)
	steps := append([]richtext.Block{richtext.NewSection(richtext.Bold(a.Platform.Name))}, buildInstructionBlocks(a.Platform)...)
	d.finish(slices.Concat(d.buildCautions(a), steps, buildPreviewBlocks(a.Output)), d.pane.dependencies.Canvas, first)
}

func (d *deliverStep) showUndelivered(a *assessment) {
	switch {
	case a.isLiveText():
		d.setStatus(statusPending, "Not needed")
	case d.method == "":
		d.setStatus(statusPending, "Not done yet")
	default:
		d.setStatus(statusWarning, "Changed since")
	}
}

// showNoOutput explains why there is nothing to copy.
func (d *deliverStep) showNoOutput(a *assessment) {
	var blocks []richtext.Block
	switch {
	case errors.Is(a.OutputErr, platform.ErrNotEditable):
		d.setHeading(statusPending, a.Platform.Name+" takes no file, so there is nothing to copy.", "Its own settings are all that you can change.")
		d.setStatus(statusPending, "Use its settings")
		blocks = buildInstructionBlocks(a.Platform)
	default:
		d.setHeading(statusWarning, "There is nothing to copy yet.", prompt.FormatError(a.OutputErr))
		d.setStatus(statusWarning, "Nothing to copy")
	}
	d.finish(blocks, d.pane.dependencies.Canvas, d.next)
}

func (d *deliverStep) newFirstStepLink() richtext.Span {
	return richtext.Link(richtext.PreventWrapping("Go to step 1"), d.pane.Start)
}

func (d *deliverStep) buildCautions(a *assessment) []richtext.Block {
	blocks := describeCorruption(a)
	switch {
	case !a.live.isKnown:
		blocks = append(blocks, richtext.Warning(richtext.Plain("This replaces whatever your site has now, which has not been compared.  "), d.newFirstStepLink()))
	case len(a.Plan.Losses) > 0 && !d.pane.changes.hasAccepted(a.Plan.Losses):
		blocks = append(blocks, richtext.Warning(richtext.Plain(a.Plan.Headline+"  "), d.newFirstStepLink()))
	}
	// A user who skipped step 1 must still be warned about blocked search.
	criticalEffects := slices.DeleteFunc(slices.Clone(a.Plan.Changes.Sentences), func(s diff.Sentence) bool { return !isCritical(s) })
	blocks = append(blocks, components.RenderSentences(criticalEffects)...)
	blocks = append(blocks, components.RenderNotes(a.Output.Notes)...)
	return blocks
}

// describeCorruption explains why the upload steps replace those of the chosen platform, if they do.
func describeCorruption(a *assessment) []richtext.Block {
	if a.Corruption == nil {
		return nil
	}
	return []richtext.Block{richtext.Warning(richtext.Plain(prompt.FormatError(a.Corruption)))}
}

// buildPreviewBlocks shows the first lines of output.
func buildPreviewBlocks(output platform.Output) []richtext.Block {
	blocks := []richtext.Block{richtext.NewSection(richtext.Bold(output.FileName))}
	for line := range strings.Lines(output.Text) {
		if len(blocks) > maxPreviewLines {
			return append(blocks, richtext.NewParagraph(richtext.Muted("The rest is not shown here, but it is copied and saved.")))
		}
		text := sanitize.FormatExcerpt(strings.TrimRight(line, "\r\n"), 200)
		blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Code(text)}, Indent: 4, Tint: fynetheme.ColorNameBackground})
	}
	return blocks
}

// confirmExport calls export, after confirmation if lines would be lost or search blocked.
func (d *deliverStep) confirmExport(confirm string, export func(platform.Output)) {
	p := d.pane
	p.withCurrent(func(a *assessment) {
		if a.OutputErr != nil {
			return
		}
		proceed := func() {
			p.changes.accepted = a.Plan.Losses
			p.session.File.ConfirmExport(confirm, func(text string) {
				if text != a.snap.Text {
					p.session.ShowStatus(session.StaleRevisionMessage)
					return
				}
				export(a.Output)
			})
		}
		if len(a.Plan.Losses) == 0 || p.changes.hasAccepted(a.Plan.Losses) {
			proceed()
			return
		}
		p.dependencies.Dialogs.Ask("Lose lines of your live file?", a.Plan.Headline+" Step 1 shows what would be lost, and can keep it with one click.",
			dialogs.Choice{Label: confirm, Action: proceed},
			dialogs.CancelChoice,
			dialogs.Choice{Label: "Go to Step 1", Action: p.Start, Primary: true})
	})
}

func (d *deliverStep) copyText(output platform.Output) {
	fyne.CurrentApp().Clipboard().SetContent(output.Text)
	d.markDelivered(output, "Copied")
}

func (d *deliverStep) saveFile(output platform.Output) {
	s := d.pane.session
	files := d.pane.dependencies.Files
	saved := func() { d.markDelivered(output, "Saved") }
	files.PickSavePath("Save for Publishing", output.FileName, func(path string) {
		if s.File.HasPath(path) && s.Text() == output.Text {
			s.File.Save(saved)
			return
		}
		files.ExportTo(path, saved, func(_ context.Context, out io.Writer) error {
			_, err := io.WriteString(out, output.Text)
			return err
		})
	})
}

func (d *deliverStep) markDelivered(output platform.Output, method string) {
	d.delivered = output.Text
	d.method = method
	if a := d.pane.current; a != nil {
		d.show(a)
	}
}
