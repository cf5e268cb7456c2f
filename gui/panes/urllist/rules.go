package urllist

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/core/urlcheck"
	"robotsmith/gui/widgets"
)

// A ruleColumn is a column of the panel that counts the URLs that each rule matches.
type ruleColumn struct {
	widgets.Column
	cell func(*table, urlcheck.RuleCount) widgets.CellContent
}

func buildRuleColumns(measure pagemetrics.Measure) []ruleColumn {
	columns := []ruleColumn{
		{Title: "URLs", Width: 72, cell: func(_ *table, rule urlcheck.RuleCount) widgets.CellContent {
			return widgets.CellContent{Text: textformat.FormatNumber(rule.URLs)}
		}},
		{Title: "Line", Width: 44, cell: func(_ *table, rule urlcheck.RuleCount) widgets.CellContent {
			return widgets.NewMutedCell(strconv.Itoa(rule.Line))
		}},
		{Title: "Decided by", Width: 170, Share: 1, cell: func(_ *table, rule urlcheck.RuleCount) widgets.CellContent {
			return widgets.CellContent{Text: rule.String()}
		}},
		{Title: "For", Width: 84, cell: func(t *table, rule urlcheck.RuleCount) widgets.CellContent {
			return widgets.NewMutedCell(getGroupName(t.results.File, rule.Line))
		}},
	}
	if !measure.IsSet() {
		return columns
	}
	weight := ruleColumn{Title: measure.FormatTitle(), Width: 84, cell: func(_ *table, rule urlcheck.RuleCount) widgets.CellContent {
		return widgets.CellContent{Text: pagemetrics.FormatWeight(rule.Weight)}
	}}
	return append([]ruleColumn{weight}, columns...)
}

// getGroupName returns the first token of the group that contains line.
func getGroupName(f *robots.File, line int) string {
	g, inGroup := f.FindGroupAt(line, robots.Google)
	if !inGroup {
		return ""
	}
	name := f.Value(g.FirstLine, robots.Google)
	if name == robots.Wildcard {
		name = "Everyone"
	}
	if g.LastUserAgentLine > g.FirstLine {
		name += " …"
	}
	return name
}

// buildRules recreates the panel, with the columns for measure.
func (p *Pane) buildRules(measure pagemetrics.Measure) {
	count := func() int {
		if p.table == nil {
			return 0
		}
		return len(p.table.rules)
	}
	columns := buildRuleColumns(measure)
	var headings []widgets.Column
	width := float32(0)
	for _, c := range columns {
		headings = append(headings, c.Column)
		width += c.Width
	}
	p.rules = widgets.NewRowTable(headings, count, func(row, column int) widgets.CellContent {
		return columns[column].cell(p.table, p.table.rules[row])
	})
	p.rules.OnSelect = func(row int) {
		if rule := p.table.rules[row].Rule; rule != p.options.rule {
			p.options.rule = rule
			p.goToRule(rule.Line)
		} else {
			p.options.rule = robots.Rule{}
		}
		p.rearrange()
	}
	p.rulesView.Objects = []fyne.CanvasObject{container.NewBorder(nil, nil, widget.NewSeparator(), nil, widgets.WithMinSize(width, 0, p.rules.View))}
}

func (p *Pane) showRules(shown bool) {
	if shown {
		p.rulesView.Show()
	} else {
		p.rulesView.Hide()
		p.options.rule = robots.Rule{}
		p.update()
	}
	p.Tab.Content.Refresh()
}
