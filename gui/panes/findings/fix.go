package findings

import (
	"context"

	"robotsmith/core/audit"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/gui/components"
	"robotsmith/gui/widgets/richtext"
)

func (p *Pane) previewFix(f audit.Finding, fix audit.Fix) {
	p.previewChange(fix.Title, func(ctx context.Context, _ *robots.File) (components.Proposal, error) {
		edits, err := fix.ComputeEdits(ctx)
		icon, color := components.SelectSeverityStyle(f.Severity)
		return components.Proposal{Edits: edits, Intro: []richtext.Block{richtext.WithIcon(icon, color, richtext.Muted(f.Text()))}}, err
	})
}

func (p *Pane) previewFixAll() {
	p.previewChange("Fix all that is safe to fix", func(ctx context.Context, file *robots.File) (components.Proposal, error) {
		fix, err := audit.FixAll(ctx, file)
		if len(fix.Edits) == 0 {
			const reason = "None of the fixes could be proved safe. Choose a finding's own fix to see what it would change."
			return components.Proposal{Intro: []richtext.Block{richtext.NewParagraph(richtext.Plain(reason))}}, err
		}
		var intro []richtext.Block
		for _, done := range fix.Applied {
			lines := richtext.Muted("  " + textformat.FormatCount(done.LineCount, "line"))
			intro = append(intro, richtext.Success(richtext.Plain(done.Title), lines))
		}
		if len(fix.Remaining) > 0 {
			intro = append(intro, richtext.NewParagraph(richtext.Muted("Left for you to judge: "+audit.FormatSummary(fix.Remaining)+".")))
		}
		return components.Proposal{Edits: fix.Edits, Intro: intro}, err
	})
}

func (p *Pane) previewChange(title string, propose func(context.Context, *robots.File) (components.Proposal, error)) {
	snap := p.snap
	if snap == nil {
		return
	}
	p.proposer.Start(components.ProposalRequest{
		Title:    title,
		Snapshot: snap,
		Propose:  func(ctx context.Context) (components.Proposal, error) { return propose(ctx, snap.File) },
		Compare:  audit.CompareFixedFile,
	})
}
