package components

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// RenderSentences shows a comparison's sentences, each with an icon for its tone.
func RenderSentences(sentences []diff.Sentence) []richtext.Block {
	blocks := make([]richtext.Block, len(sentences))
	for i, s := range sentences {
		style := selectToneStyle(s.Category)
		blocks[i] = richtext.WithIcon(style.icon, style.color, richtext.Bold(s.Subject+": "), richtext.Plain(s.Text))
		blocks[i].Tint = style.tint
	}
	return blocks
}

// RenderExample renders one changed decision. If onTap is not nil, its URL is styled as a link.
func RenderExample(e diff.Example, onTap func()) richtext.Block {
	url := richtext.Code(sanitize.FormatExcerpt(e.URL.Path, 120))
	if onTap != nil {
		url = url.WithColor(fynetheme.ColorNameHyperlink)
	}
	forSearch := slices.ContainsFunc(e.Crawlers, (*crawler.Crawler).IsSearchEngine)
	prefix := []richtext.Span{url, richtext.Plain("  for " + explain.FormatCrawlerNamesInline(e.Crawlers, 1))}
	spans := slices.Concat(prefix, renderDecision("Was ", e.Before, false), renderDecision("Now ", e.After, forSearch))
	return richtext.Block{Spans: spans, TopMargin: 4, OnTap: onTap}
}

func renderDecision(prefix string, decision explain.DecisionDescription, redIfBlocked bool) []richtext.Span {
	color := widgets.NewDecisionCell(decision.Allowed).Color
	switch {
	case decision.Unstated:
		color = theme.Muted
	case redIfBlocked && !decision.Allowed:
		color = theme.Blocked
	case decision.IsComplianceUnknown && !decision.Allowed:
		color = theme.Warning
	}
	return []richtext.Span{
		richtext.Muted("\n" + prefix),
		richtext.Plain(decision.Label()).WithColor(color),
		richtext.Muted(": " + sanitize.Truncate(decision.Reason(), 100)),
	}
}

// RenderDiff shows how two texts differ. goToLine may be nil.
func RenderDiff(textDiff diff.Diff, before, after *robots.File, goToLine func(int)) []richtext.Block {
	blocks := []richtext.Block{richtext.NewSection(richtext.Bold("Text"), richtext.Muted("  "+textDiff.Summary))}
	indent := richtext.ComputeGutterWidth(max(before.LineCount(), after.LineCount())) + 10
	for _, row := range textDiff.Rows {
		b := richtext.Block{Spans: []richtext.Span{richtext.Code(row.Text)}, Indent: indent, Label: row.Op.Sign()}
		if row.NewLine > 0 {
			b.Label = row.Op.Sign() + " " + strconv.Itoa(row.NewLine)
			if goToLine != nil {
				b.OnTap = func() { goToLine(row.NewLine) }
			}
		}
		switch row.Op {
		case diff.Added:
			b.Tint = theme.AllowedTint
		case diff.Removed:
			b.Tint, b.Label = theme.BlockedTint, "−"
		case diff.Kept:
			b.Spans[0].Color = theme.Muted
		case diff.Skipped:
			b.Label = "…"
			b.Spans = []richtext.Span{richtext.Muted(row.Text)}
			b.Size = fynetheme.SizeNameCaptionText
		}
		blocks = append(blocks, b)
	}
	if textDiff.OmittedCount > 0 {
		blocks = append(blocks, richtext.NewParagraph(richtext.Muted("Not shown: "+textformat.FormatCount(textDiff.OmittedCount, "more changed line")+".")))
	}
	return blocks
}

// MaxDiffRows is the maximum number of text diff rows to display.
const MaxDiffRows = 2000

// A toneStyle is the icon and colors for sentences of one tone.
type toneStyle struct {
	icon        fyne.Resource
	color, tint fyne.ThemeColorName
}

// selectToneStyle reserves red for critical changes and green for no change: a newly disallowed URL
// may be intended, and a newly allowed one may indicate a lost rule.
func selectToneStyle(tone diff.Category) toneStyle {
	switch tone {
	case diff.CategoryCritical:
		return toneStyle{icon: fynetheme.ErrorIcon(), color: theme.Error, tint: theme.BlockedTint}
	case diff.CategoryUndecided:
		return toneStyle{icon: fynetheme.WarningIcon(), color: theme.Warning, tint: theme.WarningTint}
	case diff.CategoryDisallowed:
		return toneStyle{icon: fynetheme.VisibilityOffIcon(), color: theme.Note}
	case diff.CategoryAllowed:
		return toneStyle{icon: fynetheme.VisibilityIcon(), color: theme.Warning}
	case diff.CategoryMixed:
		return toneStyle{icon: theme.HalfIcon, color: theme.Warning}
	case diff.CategoryUnchanged:
		return toneStyle{icon: fynetheme.ConfirmIcon(), color: theme.Allowed}
	}
	return toneStyle{icon: fynetheme.InfoIcon(), color: theme.Note}
}
