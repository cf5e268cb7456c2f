package components

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/audit"
	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/core/textformat"
	"robotsmith/gui/session"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets/richtext"
)

const maxExamples = 2

// An EditPreview describes the effect of an edit before it is applied.
type EditPreview struct {
	Blocks []richtext.Block
	// IsRisky is set if the edit introduces an error or warning, blocks a search engine site-wide
	// or from pages with traffic, or could not be compared. Enter must then not apply it.
	IsRisky bool
}

// A Comparer finds the decisions that differ between two files.
type Comparer func(ctx context.Context, before, after *robots.File) crawler.Comparison

// PreviewEdits describes the effect of edits on snapshot: the traffic impact, the introduced
// findings, and the changed decisions and lines.
func PreviewEdits(ctx context.Context, snapshot *session.Snapshot, edits []textedit.Edit, compare Comparer) (EditPreview, error) {
	after, err := parseEditedText(snapshot, edits)
	if err != nil {
		return EditPreview{}, err
	}
	return buildPreview(ctx, snapshot, after, compare, audit.FindIntroduced(ctx, snapshot.File, after)), ctx.Err()
}

func parseEditedText(snapshot *session.Snapshot, edits []textedit.Edit) (*robots.File, error) {
	text, err := textedit.Apply(snapshot.Text, edits)
	return robots.Parse(text), err
}

func buildPreview(ctx context.Context, snapshot *session.Snapshot, after *robots.File, compare Comparer, introduced []audit.Finding) EditPreview {
	before := snapshot.File
	effect := diff.Describe(before, after, compare(ctx, before, after)).WithImpact(ctx, snapshot.Pages)
	isRisky := slices.ContainsFunc(effect.Sentences, func(s diff.Sentence) bool {
		return s.Category == diff.CategoryCritical || s.Category == diff.CategoryUndecided
	})
	textDiff := diff.CompareText(before, after, MaxDiffRows)
	impact, rest := effect.SplitImpact()
	effect.Sentences = rest
	return EditPreview{
		IsRisky: isRisky || len(introduced) > 0,
		Blocks:  slices.Concat(RenderSentences(impact), RenderNotes(platform.ListSectionCautions(before, after)), renderIntroducedFindings(introduced), renderDecisionChanges(effect), RenderDiff(textDiff, before, after, nil)),
	}
}

// PreviewRiskyEdits is like PreviewEdits if edits introduce an error or warning, or block a search
// engine from pages with traffic. Otherwise the preview is nil.
func PreviewRiskyEdits(ctx context.Context, snapshot *session.Snapshot, edits []textedit.Edit) (*EditPreview, error) {
	after, err := parseEditedText(snapshot, edits)
	if err != nil {
		return nil, err
	}
	introduced := audit.FindIntroduced(ctx, snapshot.File, after)
	losesTraffic := snapshot.Pages.Measure.IsSet() && diff.ComputeImpact(ctx, snapshot.File, after, snapshot.Pages).LosesWeightedPages()
	// Confirm only once: after the first edit the section differs from the original text.
	mayBeOverwritten := slices.ContainsFunc(platform.FindEditedSections(snapshot.File, after), func(s platform.GeneratedSection) bool {
		return s.Regenerates && (snapshot.Original == nil || strings.Contains(snapshot.Original.Text(), s.Text))
	})
	if len(introduced) == 0 && !losesTraffic && !mayBeOverwritten {
		return nil, ctx.Err()
	}
	return new(buildPreview(ctx, snapshot, after, crawler.Compare, introduced)), ctx.Err()
}

// RenderNotes renders the policy writer's notes.
func RenderNotes(notes []string) []richtext.Block {
	var blocks []richtext.Block
	for _, note := range notes {
		blocks = append(blocks, richtext.Note(richtext.Plain(note)))
	}
	return blocks
}

// renderIntroducedFindings renders the errors and warnings that an edit would add.
func renderIntroducedFindings(introduced []audit.Finding) []richtext.Block {
	var blocks []richtext.Block
	for _, finding := range introduced {
		icon, color := SelectSeverityStyle(finding.Severity)
		title := richtext.Bold("New " + finding.Severity.String() + ": ").WithColor(color)
		b := richtext.WithIcon(icon, color, title, richtext.Plain(finding.Message))
		b.Tint = theme.WarningTint
		if finding.Severity == audit.Error {
			b.Tint = theme.BlockedTint
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func renderDecisionChanges(effect diff.Changes) []richtext.Block {
	blocks := []richtext.Block{richtext.NewSection(richtext.Bold("Decisions"))}
	blocks = append(blocks, RenderSentences(effect.Sentences)...)
	exampleCount := min(len(effect.Examples), maxExamples)
	for _, e := range effect.Examples[:exampleCount] {
		b := RenderExample(e, nil)
		b.Indent = richtext.IconIndent
		blocks = append(blocks, b)
	}
	if omittedCount := len(effect.Examples) - exampleCount; omittedCount > 0 {
		b := richtext.NewParagraph(richtext.Muted("And " + textformat.FormatCount(omittedCount, "more change") + ". The Changes tab will list them all."))
		b.Indent = richtext.IconIndent
		blocks = append(blocks, b)
	}
	return blocks
}

// SelectSeverityStyle returns the icon and color for s, so that color is not the only indicator.
func SelectSeverityStyle(s audit.Severity) (fyne.Resource, fyne.ThemeColorName) {
	switch s {
	case audit.Error:
		return fynetheme.ErrorIcon(), theme.Error
	case audit.Warning:
		return fynetheme.WarningIcon(), theme.Warning
	}
	return fynetheme.InfoIcon(), theme.Note
}
