package accesslog

import (
	"context"
	"slices"

	"robotsmith/core/accesslog"
	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/gui/components"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets/richtext"
)

func (p *Pane) previewTrapFix(trap accesslog.Trap) {
	note := "In these logs it would have saved " + trap.FormatRequests() + "."
	if list := p.session.Site().List; list == nil || !list.Measure.IsSet() {
		note += " To see the clicks that it risks, open a Search Console export in Many URLs."
	}
	p.previewChange("Block "+trap.Description, trap.BuildPolicy(), richtext.Note(richtext.Plain(note)))
}

// previewChange previews a change by the policy writer, below the blocks in notes.
func (p *Pane) previewChange(title string, change policy.Policy, notes ...richtext.Block) {
	p.session.WithSnapshot(session.Parsed, func(snap *session.Snapshot) {
		p.proposer.Start(components.ProposalRequest{
			Title:    title,
			Snapshot: snap,
			Propose: func(ctx context.Context) (components.Proposal, error) {
				result, err := policy.Apply(ctx, snap.File, change)
				proposal := components.NewProposal(result)
				proposal.Intro = slices.Concat(notes, proposal.Intro)
				return proposal, err
			},
			Compare:        crawler.Compare,
			SuccessMessage: "Added to the draft. Crawlers see it once you publish.",
		})
	})
}
