package urllist

import (
	"strings"

	"fyne.io/fyne/v2"

	"robotsmith/core/explain"
	"robotsmith/core/textformat"
	"robotsmith/core/urlcheck"
	"robotsmith/gui/widgets"
)

func (p *Pane) connectGrid() {
	g := p.grid
	g.URL = func(row int) string { return p.table.formatURL(row) }
	g.Content = func(row, column int) widgets.CellContent { return p.table.buildCell(row, column) }
	g.OnSelect, g.OnHeader = p.describeCell, p.sortBy
	g.OnOpen = func(at, column int) {
		row := p.table.rows[at]
		p.dependencies.Test(p.table.getToken(p.table.getCellCrawlers(row, column)), p.list().Text(row))
	}
	g.OnShortcut = func(shortcut fyne.Shortcut) {
		switch shortcut.(type) {
		case *fyne.ShortcutPaste:
			p.Paste()
		case *fyne.ShortcutCopy:
			if g.Row >= 0 {
				fyne.CurrentApp().Clipboard().SetContent(p.list().Text(p.table.rows[g.Row]))
			}
		}
	}
}

// describeCell explains a cell, and moves the caret to its rule.
func (p *Pane) describeCell(at, column int) {
	t, row := p.table, p.table.rows[at]
	c := t.getCellCrawlers(row, column)
	v := t.results.ExplainDecision(row, c.primary)
	parts := []string{t.formatColumnName(c), explain.FormatStatus(v.Status()), explain.FormatMatchedRule(v)}
	if marks, _ := explain.FormatFlags(v); marks != "" {
		parts = append(parts, marks)
	}
	p.session.ShowStatus(strings.Join(parts, " · ") + ". Enter explains.")
	p.goToRule(v.Line)
}

func (p *Pane) goToRule(line int) {
	snap := p.session.Snapshot()
	if p.session.IsCurrent(snap) && snap.File == p.table.results.File { // otherwise the line number may be stale
		p.session.GoToLine(line)
	}
}

// sortBy cycles the column through ascending, descending and unsorted.
func (p *Pane) sortBy(column int) {
	c := &p.options
	order := urlcheck.ByURL
	token := ""
	if crawlers, ok := p.table.getCrawlerColumn(column); ok {
		order = urlcheck.ByDecision
		token = p.table.getToken(crawlers)
		if len(crawlers.crawlerIndexes) > 1 {
			p.session.ShowStatus("These follow the same rules: " + textformat.FormatList(p.table.listTokens(crawlers), 12) + ".")
		}
	} else if p.table.isWeightColumn(column) {
		order = urlcheck.ByWeight
	} else if column > 0 {
		order = urlcheck.ByNotes
	}
	switch {
	case order == urlcheck.ByWeight && p.table.isInWeightOrder():
		c.order = order
		c.reverse = !c.reverse
	case c.order != order || c.orderBy != token:
		c.order = order
		c.orderBy = token
		c.reverse = false
	case !c.reverse:
		c.reverse = true
	default:
		c.order = urlcheck.FailuresFirst
		c.orderBy = ""
		c.reverse = false
	}
	p.rearrange()
}
