package components

import (
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// AccessStatusWidth is a column width that fits every access status label.
const AccessStatusWidth = 146

// NewAccessStatusCell returns a cell with the label, icon and color of status.
func NewAccessStatusCell(status crawler.AccessStatus) widgets.CellContent {
	label := explain.FormatStatus(status)
	if status == crawler.StatusNoPreference {
		return widgets.NewMutedCell(label)
	}
	cell := widgets.NewDecisionCell(status == crawler.StatusAllowed || status == crawler.StatusGranted)
	cell.Text = label
	if status == crawler.StatusBlockRequested {
		cell.Color = theme.Warning
		cell.Icon = fynetheme.ContentRemoveIcon()
	}
	return cell
}

// NewCrawlerStatusCell is like NewAccessStatusCell, but red if c is a search engine that is not
// allowed.
func NewCrawlerStatusCell(c *crawler.Crawler, status crawler.AccessStatus) widgets.CellContent {
	cell := NewAccessStatusCell(status)
	if c.IsSearchEngine() && status != crawler.StatusAllowed {
		cell.Color = theme.Blocked
	}
	return cell
}

// NewRuleCell quotes the winning rule, or explains why there is none.
func NewRuleCell(evaluation crawler.Evaluation) widgets.CellContent {
	if evaluation.Line == 0 {
		return widgets.NewMutedCell(explain.FormatMatchedRule(evaluation))
	}
	return widgets.CellContent{Text: explain.FormatMatchedRule(evaluation)}
}

// NewNoteCell returns a cell with the short caveats of evaluation.
func NewNoteCell(evaluation crawler.Evaluation) widgets.CellContent {
	text, isWarning := explain.FormatFlags(evaluation)
	if isWarning {
		return widgets.CellContent{Text: text, Color: theme.Warning}
	}
	return widgets.NewMutedCell(text)
}

// RenderReasons renders the full explanation of evaluation.
func RenderReasons(evaluation crawler.Evaluation) []richtext.Block {
	var blocks []richtext.Block
	for _, reason := range explain.ListReasons(evaluation) {
		span := richtext.Plain(reason.Text)
		switch reason.Kind {
		case explain.ReasonHeadline:
			span = richtext.Bold(reason.Text).WithColor(NewCrawlerStatusCell(evaluation.Crawler, evaluation.Status()).Color)
		case explain.ReasonWinningRule:
			span = richtext.Code(reason.Text)
		case explain.ReasonLosingRule:
			span = richtext.Code(reason.Text).WithColor(theme.Muted)
		case explain.ReasonWarning:
			span = span.WithColor(theme.Warning)
		case explain.ReasonInfo:
			span = span.WithColor(theme.Muted)
		}
		blocks = append(blocks, richtext.Block{Spans: []richtext.Span{span}})
	}
	return blocks
}
