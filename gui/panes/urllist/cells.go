package urllist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/textformat"
	"robotsmith/core/urlcheck"
	"robotsmith/gui/components"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

// The grid's columns are the URL, the weight if the list has one, the notes if any
// row has one, then the crawlers.

func (t *table) isWeightColumn(column int) bool { return column == 1 && t.results.List.Measure.IsSet() }

func (t *table) hasNotes() bool {
	r := t.results
	return r.Failed+r.SearchBlocked+t.changes.Count+r.List.OtherHosts > 0 || r.List.HasNoindex()
}

func (t *table) firstCrawlerColumn() int {
	column := 1
	if t.isWeightColumn(column) {
		column++
	}
	if t.hasNotes() {
		column++
	}
	return column
}

// isInWeightOrder is also true for the default order when no failure precedes the other rows.
func (t *table) isInWeightOrder() bool {
	return t.options.order == urlcheck.ByWeight || t.options.order == urlcheck.FailuresFirst && t.results.Failed == 0
}

// getCrawlerColumn returns the crawlers in a column of the grid, if it has any.
func (t *table) getCrawlerColumn(column int) (crawlerColumn, bool) {
	column -= t.firstCrawlerColumn()
	if column >= 0 {
		return t.columns[column], true
	}
	return crawlerColumn{}, false
}

func (t *table) buildHeadings() []widgets.GridColumn {
	where := ""
	if host := t.results.List.Host; host != "" {
		where = "on " + host
	}
	columns := []widgets.GridColumn{t.buildHeading("URL", where, 280, t.options.order == urlcheck.ByURL)}
	if t.results.List.Measure.IsSet() {
		columns = append(columns, t.buildWeightHeading())
	}
	if t.hasNotes() {
		columns = append(columns, t.buildHeading("Notes", "", t.measureNotesWidth(), t.options.order == urlcheck.ByNotes))
	}
	for _, c := range t.columns {
		sorted := t.options.order == urlcheck.ByDecision && slices.Contains(t.listTokens(c), t.options.orderBy)
		columns = append(columns, t.buildHeading(t.formatColumnName(c), t.formatTotal(c), t.measureWidestCell(c), sorted))
	}
	return columns
}

func (t *table) buildHeading(title, subtitle string, minWidth float32, sorted bool) widgets.GridColumn {
	c := widgets.GridColumn{
		Title:    widgets.CellContent{Text: title, Style: fyne.TextStyle{Bold: true}},
		Subtitle: widgets.NewMutedCell(subtitle),
	}
	c.Width = max(minWidth, widgets.NewCell(c.Title).FullWidth()+widgets.IconSize+4, widgets.NewCell(c.Subtitle).FullWidth())
	if sorted && t.options.reverse {
		c.Title.Icon = fynetheme.MenuDropUpIcon()
	} else if sorted {
		c.Title.Icon = fynetheme.MenuDropDownIcon()
	}
	return c
}

// buildWeightHeading is right-aligned, like its numbers. An icon would stay on the left, so a text
// arrow shows the sort order.
func (t *table) buildWeightHeading() widgets.GridColumn {
	list := t.results.List
	title := list.Measure.FormatTitle()
	if t.isInWeightOrder() && t.options.reverse {
		title = "↑ " + title
	} else if t.isInWeightOrder() {
		title = "↓ " + title
	}
	c := t.buildHeading(title, pagemetrics.FormatWeight(list.TotalWeight), 90, false)
	c.Title.Align, c.Subtitle.Align = fyne.TextAlignTrailing, fyne.TextAlignTrailing
	return c
}

func (t *table) measureNotesWidth() float32 {
	if t.results.Failed+t.results.SearchBlocked+t.results.List.OtherHosts > 0 || t.results.List.HasNoindex() {
		return 165
	}
	return 80 // for "Changed" alone
}

// measureWidestCell returns the width at which no cell of the column is truncated.
func (t *table) measureWidestCell(c crawlerColumn) float32 {
	content := components.NewAccessStatusCell(t.results.ClassifyDecision(c.primary, false))
	content.Text += " · line " + strconv.Itoa(t.results.File.LineCount())
	return widgets.NewCell(content).FullWidth() + 4
}

// formatTotal counts a column's disallowed URLs, as in "3 blocked".
func (t *table) formatTotal(c crawlerColumn) string {
	result := t.results.ClassifyDecision(c.primary, false)
	if result == crawler.StatusNoPreference {
		return explain.FormatStatus(result)
	}
	total, list := t.results.Totals[c.primary], t.results.List
	text := textformat.FormatNumber(total.Blocked) + " " + strings.ToLower(explain.FormatStatus(result))
	if total.BlockedWeight > 0 && t.results.Crawlers[c.primary].IsSearchEngine() { // only a block on this crawler loses clicks
		text += " · " + pagemetrics.FormatPercent(total.BlockedWeight, list.TotalWeight) + " of " + list.Measure.FormatPlural()
	}
	return text
}

// formatURL omits the host that the heading names.
func (t *table) formatURL(at int) string {
	list := t.results.List
	text := list.Text(t.rows[at])
	if _, rest, found := strings.Cut(text, "://"+list.Host+"/"); found && list.Host != "" && !list.IsOnOtherHost(t.rows[at]) {
		return "/" + rest
	}
	return text
}

func (t *table) buildCell(at, column int) widgets.CellContent {
	r, row := t.results, t.rows[at]
	if t.isWeightColumn(column) {
		return widgets.CellContent{Text: pagemetrics.FormatWeight(r.List.Weight(row)), Align: fyne.TextAlignTrailing}
	}
	c, isCrawler := t.getCrawlerColumn(column)
	if !isCrawler {
		return t.buildNotesCell(row)
	}
	if !r.IsEvaluated(row, c.primary) {
		return widgets.NewMutedCell("–")
	}
	d := r.GetDecision(row, c.primary)
	content := components.NewCrawlerStatusCell(r.Crawlers[c.primary], r.GetStatus(row, c.primary))
	// Bold is reserved for cells that need attention.
	content.Style.Bold = t.changes.IsCellChanged(row, c.primary) || r.List.Expect(row).IsViolatedBy(d)
	if d.Line > 0 {
		content.Text += " · line " + strconv.Itoa(d.Line)
	}
	return content
}

func (t *table) buildNotesCell(row int) widgets.CellContent {
	notes := t.results.ListNotes(row, t.changes)
	if t.results.List.IsNoindex(row) {
		notes = append(notes, "noindex")
	}
	if notes == nil {
		return widgets.CellContent{}
	}
	text := textformat.Capitalize(strings.Join(notes, ", "))
	switch {
	case t.results.HasFailed(row):
		return widgets.CellContent{Text: text, Color: theme.Error, Icon: fynetheme.ErrorIcon()}
	case t.results.IsSearchBlocked(row), t.results.List.IsOnOtherHost(row):
		return widgets.NewWarningCell(text)
	}
	return widgets.CellContent{Text: text, Color: theme.Note}
}

// formatSummary starts with the most important count.
func (t *table) formatSummary() widgets.CellContent {
	r := t.results
	about := textformat.FormatCount(r.List.Len(), "URL") + " from " + r.List.Name
	if r.List.Source != "" {
		about += ", " + r.List.Source
	}
	if r.List.DuplicateCount > 0 {
		about += ", with " + textformat.FormatCount(r.List.DuplicateCount, "repeat") + " summed"
	}
	if len(t.rows) < r.List.Len() {
		about = "Showing " + textformat.FormatNumber(len(t.rows)) + " of " + about
	}
	if t.options.rule.Line > 0 {
		about += fmt.Sprintf(", decided by line %d", t.options.rule.Line)
	}
	if t.changes.Count > 0 {
		about += " · " + textformat.FormatNumber(t.changes.Count) + " changed " + t.baseline.phrase
	}
	switch {
	case r.Failed > 0:
		text := textformat.FormatCount(r.Failed, "expectation") + " failed · " + about
		return widgets.CellContent{Text: text, Color: theme.Error, Icon: fynetheme.ErrorIcon()}
	case r.List.UnreadableExpectations > 0:
		return widgets.NewWarningCell(textformat.FormatCount(r.List.UnreadableExpectations, "expectation") + " could not be read · " + about)
	case r.List.HasExpectations():
		return widgets.CellContent{Text: "Every expectation holds · " + about, Color: theme.Allowed, Icon: fynetheme.ConfirmIcon()}
	case r.SearchBlocked > 0:
		return widgets.NewWarningCell("Search engines may not fetch " + textformat.FormatCount(r.SearchBlocked, "sitemap URL") + " · " + about)
	}
	return widgets.CellContent{Text: about}
}

// getCellCrawlers returns the crawlers that a cell refers to. For a URL or notes cell, they are
// those with the highest priority.
func (t *table) getCellCrawlers(row, column int) crawlerColumn {
	if c, ok := t.getCrawlerColumn(column); ok && t.results.IsEvaluated(row, c.primary) {
		return c
	}
	return slices.MaxFunc(t.columns, func(a, b crawlerColumn) int { return t.getPriority(row, a) - t.getPriority(row, b) })
}

// getPriority is higher the more attention a cell needs.
func (t *table) getPriority(row int, c crawlerColumn) int {
	r := t.results
	if !r.IsEvaluated(row, c.primary) {
		return 0
	}
	inColumn := func(engine *crawler.Crawler) bool { return slices.Contains(t.listTokens(c), engine.Token) }
	switch d := r.GetDecision(row, c.primary); {
	case r.List.Expect(row).IsViolatedBy(d):
		return 5
	case t.changes.IsCellChanged(row, c.primary):
		return 4
	case slices.ContainsFunc(r.ListBlockedSearchEngines(row), inColumn):
		return 3
	case !d.Allowed:
		return 2
	}
	return 1
}
