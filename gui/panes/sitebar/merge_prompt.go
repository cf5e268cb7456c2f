package sitebar

import (
	"cmp"
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/policy"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textedit"
	"robotsmith/gui/components"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
)

// The mergePrompt offers to merge the starter draft's policy into the file that replaced the draft.
type mergePrompt struct {
	view *fyne.Container

	session      *session.Session
	dependencies BannerDependencies
	message      *widget.Label
	apply        *widgets.Button
	dismiss      *widgets.Button
	job          *job.Job
	draft        string       // the draft that was replaced
	replacement  *robots.File // the replacing file, as it was opened
	goLive       bool         // the file blocks search engines and the draft does not
}

func newMergePrompt(s *session.Session, dependencies BannerDependencies) *mergePrompt {
	o := &mergePrompt{session: s, dependencies: dependencies, message: widgets.NewWrappedLabel(""), job: s.NewSiteJob()}
	o.apply = widgets.NewButton("", nil, o.applyPolicy)
	o.apply.Importance = widget.HighImportance
	o.dismiss = widgets.NewButton("", nil, o.hide)
	buttons := container.NewCenter(container.NewHBox(o.apply, o.dismiss))
	o.view = newBar(widgets.NewBorder(nil, nil, nil, buttons, o.message))
	s.OnSnapshot(session.Parsed, o.handleSnapshot)
	s.On(session.DocumentLoaded, o.hide)
	s.On(session.EditsApplied, o.hideIfApplied)
	return o
}

func (o *mergePrompt) hide() {
	o.job.Cancel()
	widgets.SetVisible(o.view, false)
}

// hideIfApplied hides the prompt once another pane has applied the policy.
func (o *mergePrompt) hideIfApplied() {
	if !o.view.Visible() || !o.apply.Visible() {
		return
	}
	draft := o.draft
	o.session.WithSnapshot(session.Parsed, func(snapshot *session.Snapshot) {
		o.session.Jobs.NewJob().Start(func(ctx context.Context) func() {
			merged, err := publish.MergePolicy(ctx, publish.MergeOptions{Live: snapshot.File, Draft: robots.Parse(draft)})
			return func() {
				if err == nil && merged.Text == snapshot.Text && o.session.IsCurrent(snapshot) && o.apply.Visible() {
					o.hide()
				}
			}
		})
	})
}

// handleSnapshot shows the prompt once for each file that replaces a draft.
func (o *mergePrompt) handleSnapshot(snapshot *session.Snapshot) {
	if snapshot.Original == o.replacement {
		return
	}
	o.hide()
	if snapshot.ReplacedDraft == "" {
		return
	}
	o.draft = snapshot.ReplacedDraft
	o.replacement = snapshot.Original
	o.job.Start(func(ctx context.Context) func() {
		label := "Apply My Choices"
		if preset, ok := policy.Read(ctx, robots.Parse(snapshot.ReplacedDraft)).FindPreset(); ok {
			label = "Apply “" + preset.Label + "”"
		}
		message := "This is your site's own file. One click adds the draft's policy, and keeps every rule."
		goLive := policy.CanGoLive(snapshot.File) && !policy.CanGoLive(robots.Parse(snapshot.ReplacedDraft))
		if goLive {
			label, message = "Go Live and "+label, components.GoLiveMessage
		}
		return func() {
			o.goLive = goLive
			o.apply.SetText(label)
			o.show(message, true)
		}
	})
}

func (o *mergePrompt) show(message string, canApply bool) {
	o.message.SetText(message)
	o.dismiss.SetText("Close")
	if canApply {
		o.dismiss.SetText("Not Now")
	}
	widgets.SetVisible(o.apply, canApply)
	widgets.SetVisible(o.view, true)
	o.view.Refresh()
}

func (o *mergePrompt) applyPolicy() {
	draft, goLive := o.draft, o.goLive
	o.session.File.Flush(func() {
		o.session.WithSnapshot(session.Parsed, func(snapshot *session.Snapshot) {
			o.job.Start(func(ctx context.Context) func() { return o.merge(ctx, snapshot, draft, goLive) })
		})
	})
}

// merge runs off the UI goroutine, and returns a function to run on it.
func (o *mergePrompt) merge(ctx context.Context, snapshot *session.Snapshot, draft string, goLive bool) func() {
	live := snapshot.File
	if goLive {
		result, err := policy.Apply(ctx, live, policy.Policy{GoLive: true})
		text, editErr := textedit.Apply(snapshot.Text, result.Edits)
		if err := cmp.Or(err, editErr); err != nil {
			return func() { o.dependencies.Dialogs.ShowError("The site-wide block cannot be removed", err) }
		}
		live = robots.Parse(text)
	}
	merged, err := publish.MergePolicy(ctx, publish.MergeOptions{Live: live, Draft: robots.Parse(draft)})
	if err != nil {
		return nil // the merge was cancelled
	}
	edits := []textedit.Edit{{End: len(snapshot.Text), Text: merged.Text}}
	apply := func() {
		if o.session.Apply(snapshot.Revision, edits) {
			o.showNotes(merged.Notes)
		}
	}
	preview, err := components.PreviewRiskyEdits(ctx, snapshot, edits)
	if err != nil {
		return func() { o.dependencies.Dialogs.ShowError("The change was not made", err) }
	}
	if preview == nil {
		return apply
	}
	return func() { components.ConfirmRiskyEdit(o.dependencies.Dialogs, *preview, apply, nil) }
}

func (o *mergePrompt) showNotes(notes []string) {
	o.session.ShowStatus("Applied. Changes lists what it does, and Publish makes it live.")
	if len(notes) == 0 {
		o.hide()
		return
	}
	o.show(sanitize.FormatExcerpt(strings.Join(notes, " "), 500), false)
}
