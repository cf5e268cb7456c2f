package components

import (
	"context"
	"slices"

	"robotsmith/core/policy"
	"robotsmith/core/sanitize"
	"robotsmith/core/textedit"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets/richtext"
)

// NoChangeMessage is shown for a request that needs no edit.
const NoChangeMessage = "The text already does that."

// A Proposal is a computed edit that has not been applied.
type Proposal struct {
	Edits []textedit.Edit
	// Intro is shown above the preview. If Edits is empty, it gives the reason.
	Intro []richtext.Block
}

// NewProposal converts the policy writer's result to a Proposal.
func NewProposal(result policy.Result) Proposal {
	intro := RenderNotes(result.Notes)
	if len(result.Edits) == 0 && len(intro) == 0 {
		intro = append(intro, richtext.Success(richtext.Plain(NoChangeMessage)))
	}
	return Proposal{Edits: result.Edits, Intro: intro}
}

// A ProposalRequest is an edit that the user has asked to see before it is made.
type ProposalRequest struct {
	Title    string
	Snapshot *session.Snapshot
	// Propose runs off the UI goroutine.
	Propose func(context.Context) (Proposal, error)
	Compare Comparer
	// SuccessMessage is the status message after the edit is applied. It may be "".
	SuccessMessage string
}

// A Proposer computes and previews one ProposalRequest at a time.
type Proposer struct {
	session *session.Session
	dialogs *dialogs.Stack
	job     *job.Job
}

// NewProposer returns a Proposer whose job is canceled when another document is opened.
func NewProposer(s *session.Session, stack *dialogs.Stack) *Proposer {
	p := &Proposer{session: s, dialogs: stack, job: s.NewSiteJob()}
	s.On(session.DocumentLoaded, p.job.Cancel)
	return p
}

// Start previews a request, and makes its edit if the user agrees.
func (p *Proposer) Start(r ProposalRequest) {
	s := p.session
	s.ShowStatus("Working out what that changes…")
	p.job.Start(func(ctx context.Context) func() {
		proposal, err := r.Propose(ctx)
		var preview EditPreview
		if err == nil && len(proposal.Edits) > 0 {
			preview, err = PreviewEdits(ctx, r.Snapshot, proposal.Edits, r.Compare)
		}
		preview.Blocks = slices.Concat(proposal.Intro, preview.Blocks)
		apply := func() {
			if s.Apply(r.Snapshot.Revision, proposal.Edits) {
				s.ShowStatus(r.SuccessMessage)
			}
		}
		return func() {
			s.ShowStatus("")
			switch {
			case !s.IsCurrent(r.Snapshot):
				s.ShowStatus(session.StaleRevisionMessage)
			case err != nil:
				p.dialogs.ShowError("This change cannot be made", err)
			case len(proposal.Edits) == 0:
				p.dialogs.ShowPage("Nothing was changed", proposal.Intro, dialogs.CloseChoice)
			default:
				showPreviewDialog(p.dialogs, r.Title, preview, apply, nil)
			}
		}
	})
}

// ConfirmRiskyEdit asks whether to apply the edit that preview describes. cancel may be nil.
func ConfirmRiskyEdit(stack *dialogs.Stack, preview EditPreview, apply, cancel func()) {
	showPreviewDialog(stack, "This change may do harm", preview, apply, cancel)
}

// showPreviewDialog shows edit with Apply and Cancel buttons. If edit.IsRisky, Enter cancels.
func showPreviewDialog(stack *dialogs.Stack, title string, edit EditPreview, apply, cancel func()) {
	label := "Apply"
	if edit.IsRisky {
		label = "Apply Anyway"
	}
	stack.ShowPage(sanitize.Truncate(title, 80), edit.Blocks,
		dialogs.Choice{Label: "Cancel", Action: cancel, Cancel: true, Primary: edit.IsRisky},
		dialogs.Choice{Label: label, Action: apply, Primary: !edit.IsRisky})
}
