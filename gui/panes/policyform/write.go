package policyform

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2/widget"

	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets"
)

// A request is a queued change, so that rapid selections are all applied.
type request struct {
	// buildPolicy is called with the current state when the request is dequeued.
	buildPolicy func(policy.State) policy.Policy
	feedback    *message // shows an error or a note
	caution     string   // shown in feedback once the change is applied
	onApplied   func()   // called once the change is applied; may be nil
	onDeclined  func()   // called if the change is rejected or cancelled; may be nil
}

// newConstantPolicyFunc returns a buildPolicy function that ignores the state.
func newConstantPolicyFunc(p policy.Policy) func(policy.State) policy.Policy {
	return func(policy.State) policy.Policy { return p }
}

// A writeResult is the policy writer's result for a request.
type writeResult struct {
	requested policy.Policy
	revision  int
	edits     []textedit.Edit
	notes     []string
	err       error
	// risk is set if the edits would add an error or a warning, or lose clicks.
	risk *components.EditPreview
}

// submit applies r to the text, as one undo step. An ad-tracking parameter needs confirmation
// first.
func (f *Pane) submit(r request) {
	requested := r.buildPolicy(f.state)
	typed := slices.Concat(requested.Parameters.Add, slices.DeleteFunc(slices.Clone(requested.Private.Add), func(path string) bool { return !policy.IsParameterInput(path) }))
	if !slices.ContainsFunc(typed, policy.IsAdTrackingParameter) {
		f.enqueue(r)
		return
	}
	f.dependencies.Dialogs.Ask("Block an ad-tracking parameter?", policy.AdTrackingWarning,
		dialogs.Choice{Label: "Cancel", Cancel: true, Action: func() { f.decline(&r) }},
		dialogs.Choice{Label: "Block It", Primary: true, Action: func() { f.enqueue(r) }})
}

func (f *Pane) enqueue(r request) {
	f.queue = append(f.queue, &r)
	if len(f.queue) == 1 {
		f.clearMessages()
		f.write(&r)
	}
}

// isNext is false for a request that was queued for an earlier document.
func (f *Pane) isNext(r *request) bool { return len(f.queue) > 0 && f.queue[0] == r }

func (f *Pane) write(r *request) {
	f.session.WithSnapshot(session.PolicyRead, func(snap *session.Snapshot) {
		if !f.isNext(r) {
			return
		}
		requested := syncSignals(r.buildPolicy(snap.Policy), snap.Policy)
		f.writing.Start(func(ctx context.Context) func() {
			o := computeResult(ctx, snap, requested)
			return func() { f.confirmAndCommit(r, o) }
		})
	})
}

// syncSignals makes each checked usage signal follow the access modes.
func syncSignals(p policy.Policy, state policy.State) policy.Policy {
	if len(p.Purposes)+len(p.Crawlers) == 0 {
		return p
	}
	p.Signals = map[robots.Kind]bool{}
	for kind, signal := range state.Signals {
		if signal == policy.SignalOn {
			p.Signals[kind] = true
		}
	}
	return p
}

// computeResult runs off the UI goroutine.
func computeResult(ctx context.Context, snap *session.Snapshot, requested policy.Policy) writeResult {
	result, err := policy.Apply(ctx, snap.File, requested)
	o := writeResult{requested: requested, revision: snap.Revision, edits: result.Edits, notes: result.Notes, err: err}
	if err == nil && len(o.edits) > 0 {
		o.risk, o.err = components.PreviewRiskyEdits(ctx, snap, o.edits)
	}
	return o
}

// confirmAndCommit applies the change, after confirmation if it is risky.
func (f *Pane) confirmAndCommit(r *request, o writeResult) {
	if o.risk == nil || o.revision != f.session.Revision() {
		f.commit(r, o)
		return
	}
	cancel := func() {
		if f.isNext(r) {
			f.decline(r)
			f.processNext(false)
		}
	}
	components.ConfirmRiskyEdit(f.dependencies.Dialogs, *o.risk, func() { f.commit(r, o) }, cancel)
}

func (f *Pane) commit(r *request, o writeResult) {
	switch {
	case !f.isNext(r):
	case o.revision != f.session.Revision():
		f.write(r) // the text changed meanwhile
	case o.err != nil:
		f.decline(r)
		f.showFeedback(r, prompt.FormatError(o.err), widget.DangerImportance)
		f.processNext(false)
	default:
		changed := len(o.edits) > 0 && f.session.Apply(o.revision, o.edits)
		f.ownRevision = f.session.Revision()
		f.showFeedback(r, o.formatNotes(r.caution), widget.MediumImportance)
		if r.onApplied != nil {
			r.onApplied()
		}
		f.processNext(changed)
	}
}

func (f *Pane) decline(r *request) {
	if r.onDeclined != nil {
		r.onDeclined()
	}
}

// processNext starts the next request, or calls onFlushed if the queue is empty.
func (f *Pane) processNext(textChanged bool) {
	f.queue = f.queue[1:]
	if len(f.queue) > 0 {
		f.write(f.queue[0])
		return
	}
	if snap := f.session.Snapshot(); !textChanged && f.session.IsCurrent(snap) && snap.Stage >= session.PolicyRead {
		f.fill() // no new snapshot will reset the control
	}
	waiting := f.onFlushed
	f.onFlushed = nil
	for _, then := range waiting {
		then()
	}
}

// formatNotes returns the notes for the user about a successful request.
func (o writeResult) formatNotes(caution string) string {
	notes := slices.Clone(o.notes)
	if len(o.edits) == 0 && len(o.notes) == 0 {
		notes = append(notes, formatNoChangeMessage(o.requested))
	}
	if caution != "" {
		notes = append(notes, caution)
	}
	return strings.Join(notes, "\n")
}

func formatNoChangeMessage(p policy.Policy) string {
	for _, a := range p.Purposes {
		if a.Mode == policy.Allow {
			return "Nothing to change: Allow lifts a site-wide block, and keeps narrower rules."
		}
	}
	return components.NoChangeMessage
}

// flush commits pending field input, and calls then once every queued request is applied. A save
// must wait for them.
func (f *Pane) flush(then func()) {
	for _, field := range f.fields {
		field.submit()
	}
	if len(f.queue) == 0 {
		then()
		return
	}
	f.onFlushed = append(f.onFlushed, then)
}

// showFeedback shows the result of r until the next change.
func (f *Pane) showFeedback(r *request, text string, importance widget.Importance) {
	if text == "" {
		return
	}
	f.dependencies.Show() // the Policy menu works from any view
	r.feedback.add(text, importance)
	f.messages = append(f.messages, r.feedback)
	reveal := func() { widgets.ScrollIntoView(r.feedback.view) }
	f.session.Jobs.NewJob().After(session.AnalysisDebounce, reveal) // scroll only after the message is laid out
}

func (f *Pane) clearMessages() {
	for _, result := range f.messages {
		result.clear()
	}
	f.messages = nil
}

// abortQueue discards the queued requests after a panic, so that a save does not wait for them
// forever.
func (f *Pane) abortQueue() {
	if len(f.queue) == 0 {
		return
	}
	f.writing.Cancel()
	for _, r := range f.queue {
		f.decline(r)
	}
	f.queue = f.queue[:1]
	f.processNext(false)
}
