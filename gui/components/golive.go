package components

import (
	"context"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/gui/session"
)

// GoLiveMessage explains Go Live wherever a staging file is shown.
const GoLiveMessage = "This file blocks search engines from the whole site, as on a staging site. Go Live removes that block and keeps your other rules."

// GoLive previews the removal of the site-wide block from the text of snap.
func (p *Proposer) GoLive(snapshot *session.Snapshot) {
	p.Start(ProposalRequest{
		Title:    "Go Live",
		Snapshot: snapshot,
		Propose: func(ctx context.Context) (Proposal, error) {
			result, err := policy.Apply(ctx, snapshot.File, policy.Policy{GoLive: true})
			return NewProposal(result), err
		},
		Compare:        crawler.Compare,
		SuccessMessage: "The site-wide block is removed from your draft. Next: put it on your site.",
	})
}
