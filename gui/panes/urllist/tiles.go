package urllist

import (
	"cmp"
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

// A partition is an immutable division of one path prefix, for one crawler.
type partition struct {
	table   *table
	options urlcheck.PartitionOptions
	parts   []urlcheck.Partition
	whole   urlcheck.Partition
}

// matchesOptions reports whether partitioning with q would give the same result.
func (d *partition) matchesOptions(t *table, q urlcheck.PartitionOptions) bool {
	return d != nil && d.table.results == t.results && d.table.changes.Before == t.changes.Before &&
		d.options.Column == q.Column && d.options.ByWeight == q.ByWeight && d.options.Scope.Equal(q.Scope)
}

func (d *partition) isWeighted() bool { return d.options.ByWeight && d.whole.All.Weight > 0 }

func (d *partition) getAccessStatus(allowed bool) crawler.AccessStatus {
	return d.table.results.ClassifyDecision(d.options.Column, allowed)
}

// getBlockedLabel returns "blocked", or the qualified status for this crawler.
func (d *partition) getBlockedLabel() string {
	return strings.ToLower(explain.FormatStatus(d.getAccessStatus(false)))
}

// minTileShare is the fraction of the treemap below which a tile is too small for its label.
const minTileShare = 0.04

func (d *partition) buildTiles(selected *urlcheck.Scope) []tile {
	tiles := make([]tile, len(d.parts))
	for i, part := range d.parts {
		state, fill := d.getPartStyle(part)
		t := tile{
			size:     max(part.All.Magnitude(d.isWeighted()), minTileShare*d.whole.All.Magnitude(d.isWeighted())),
			fill:     fill,
			barColor: d.buildBlockedCell().Color,
			outlined: part.Lost.URLs+part.Gained.URLs > 0,
			selected: selected != nil && selected.Equal(part.Scope),
		}
		if part.Blocked.URLs > 0 && part.Blocked.URLs < part.All.URLs && part.All.Magnitude(d.isWeighted()) > 0 {
			t.bar = float32(part.Blocked.Magnitude(d.isWeighted()) / part.All.Magnitude(d.isWeighted()))
		}
		name := widgets.CellContent{Text: d.formatTileName(part), Icon: state.Icon, Style: fyne.TextStyle{Bold: true}}
		t.lines = []widgets.CellContent{name, {Text: d.formatSize(part.All)}}
		state.Icon, state.Style = nil, fyne.TextStyle{}
		if change := d.formatChange(part); change != "" {
			t.lines = append(t.lines, widgets.CellContent{Text: textformat.Capitalize(change), Style: fyne.TextStyle{Bold: true}})
		}
		if part.Lost.URLs < part.All.URLs && part.Gained.URLs < part.All.URLs {
			t.lines = append(t.lines, state)
		}
		if d.isWeighted() && part.All.URLs > 1 {
			t.lines = append(t.lines, widgets.NewMutedCell(textformat.FormatCount(part.All.URLs, "page")))
		}
		tiles[i] = t
	}
	return tiles
}

// getPartStyle returns the label, icon and color for the crawler's access to part.
func (d *partition) getPartStyle(part urlcheck.Partition) (widgets.CellContent, fyne.ThemeColorName) {
	switch {
	case d.getAccessStatus(true) == crawler.StatusNoPreference && part.Blocked.URLs == 0:
		return components.NewAccessStatusCell(d.getAccessStatus(true)), theme.Panel
	case part.Blocked.URLs == 0:
		return components.NewAccessStatusCell(d.getAccessStatus(true)), theme.AllowedTint
	case part.Blocked.URLs == part.All.URLs && d.buildBlockedCell().Color == theme.Blocked:
		return d.buildBlockedCell(), theme.BlockedTint
	case part.Blocked.URLs == part.All.URLs:
		return d.buildBlockedCell(), fynetheme.ColorNameSelection
	}
	text := textformat.FormatNumber(part.Blocked.URLs) + " " + d.getBlockedLabel()
	return widgets.CellContent{Text: text, Icon: theme.HalfIcon, Color: theme.Warning}, theme.WarningTint
}

func (d *partition) buildBlockedCell() widgets.CellContent {
	return components.NewCrawlerStatusCell(d.table.results.Crawlers[d.options.Column], d.getAccessStatus(false))
}

// formatTileName omits the current path prefix.
func (d *partition) formatTileName(part urlcheck.Partition) string {
	switch {
	case part.Scope.Except != nil:
		return "Others"
	case len(d.parts) == 1 && part.Scope.Equal(d.whole.Scope):
		return "Many small parts"
	case part.Scope.PageOnly:
		return formatScope(part.Scope)
	}
	return strings.TrimPrefix(part.Scope.Path, strings.TrimSuffix(d.whole.Scope.Path, "/"))
}

func formatScope(s urlcheck.Scope) string {
	switch {
	case s.IsWholeSite():
		return "Whole site"
	case s.Except != nil:
		return "Others in " + cmp.Or(s.Path, "/")
	case s.PageOnly && s.Path == "/":
		return "Home page"
	case s.PageOnly:
		return s.Path + " itself"
	}
	return s.Path
}

func (d *partition) formatSize(a urlcheck.Amount) string {
	if d.isWeighted() {
		return d.table.results.List.Measure.FormatAmount(a.Weight)
	}
	return textformat.FormatCount(a.URLs, "page")
}

// formatChange returns "12 newly blocked", or "" if the draft changes nothing in part.
func (d *partition) formatChange(part urlcheck.Partition) string {
	var changes []string
	add := func(changed urlcheck.Amount, word string) {
		if changed.URLs == part.All.URLs {
			changes = append(changes, "newly "+word)
		} else if changed.URLs > 0 {
			changes = append(changes, textformat.FormatNumber(changed.URLs)+" newly "+word)
		}
	}
	add(part.Lost, d.getBlockedLabel())
	add(part.Gained, strings.ToLower(explain.FormatStatus(d.getAccessStatus(true))))
	return strings.Join(changes, ", ")
}

// formatCaption describes part in one line.
func (d *partition) formatCaption(part urlcheck.Partition) string {
	list := d.table.results.List
	withWeight := func(text string, a urlcheck.Amount) string {
		if !list.Measure.IsSet() || a.URLs == 0 {
			return text
		}
		return text + ", with " + list.Measure.FormatShare(a.Weight, list.TotalWeight)
	}
	about := formatScope(part.Scope) + ": " + textformat.FormatCount(part.All.URLs, "page")
	if list.Measure.IsSet() {
		about += ", " + list.Measure.FormatAmount(pagemetrics.RoundWeight(part.All.Weight))
	}
	blocked := textformat.FormatNumber(part.Blocked.URLs) + " " + d.getBlockedLabel()
	if d.getAccessStatus(false) == crawler.StatusNoPreference {
		blocked = d.getBlockedLabel()
	}
	message := []string{about, d.table.results.Crawlers[d.options.Column].Token + ": " + withWeight(blocked, part.Blocked)}
	if change := d.formatChange(part); change != "" {
		message = append(message, textformat.Capitalize(change)+" "+d.table.baseline.phrase)
	}
	return strings.Join(message, "  ·  ")
}
