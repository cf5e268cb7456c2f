package overview

import (
	"slices"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/overview"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

var sectionTitles = map[crawler.Purpose]string{
	crawler.Search:     "Search",
	crawler.AISearch:   "AI answers",
	crawler.AITraining: "AI training",
	crawler.UserFetch:  "Assistants",
}

// A cellStyle shows a cell's state by icon as well as by color.
type cellStyle struct {
	icon        fyne.Resource
	color, tint fyne.ThemeColorName
}

// getCellStyle reserves red for blocked search. Any other block is the owner's choice.
func getCellStyle(cell overview.Cell) cellStyle {
	if cell.BlocksSearch {
		return cellStyle{icon: fynetheme.ErrorIcon(), color: theme.Error, tint: theme.BlockedTint}
	}
	switch cell.State {
	case overview.Allowed, overview.PartlyAllowed:
		return cellStyle{icon: fynetheme.ConfirmIcon(), color: theme.Allowed, tint: theme.AllowedTint}
	case overview.Blocked:
		return cellStyle{icon: fynetheme.CancelIcon(), color: theme.Note, tint: fynetheme.ColorNameSelection}
	case overview.BlockRequested, overview.DeniedBySignal:
		return cellStyle{icon: theme.HalfIcon, color: theme.Note, tint: fynetheme.ColorNameSelection}
	case overview.ServerError:
		return cellStyle{icon: fynetheme.WarningIcon(), color: theme.Warning, tint: theme.WarningTint}
	default:
		return cellStyle{color: theme.Muted}
	}
}

// getLiveStyle grays the cells of a live file that the draft will replace, so that an outdated file
// never looks like success.
func getLiveStyle(summary overview.Overview, row overview.Row) cellStyle {
	isOld := slices.ContainsFunc(summary.Sections, func(section overview.Section) bool {
		return slices.ContainsFunc(section.Rows, func(other overview.Row) bool { return other.Changed })
	})
	l := getCellStyle(row.Live)
	if isOld && !row.Live.BlocksSearch {
		l.color = theme.Muted
	}
	return l
}

func isAllowed(cell overview.Cell) bool {
	return cell.State == overview.Allowed || cell.State == overview.PartlyAllowed
}

// bypassesBlock reports whether a product keeps its access although the draft disallows every
// product of its section that robots.txt can control.
func bypassesBlock(section overview.Section, row overview.Row) bool {
	return isAllowed(row.Draft) && len(row.Controls) > 0 && !slices.ContainsFunc(section.Rows, func(other overview.Row) bool {
		return len(other.Controls) == 0 && isAllowed(other.Draft)
	})
}

func getDraftStyle(section overview.Section, row overview.Row) cellStyle {
	if bypassesBlock(section, row) {
		return cellStyle{icon: fynetheme.WarningIcon(), color: theme.Warning, tint: theme.WarningTint}
	}
	return getCellStyle(row.Draft)
}

// formatRowNote returns a short form of the row's most important note.
func formatRowNote(row overview.Row, sharingProducts []string) widgets.CellContent {
	text := ""
	switch {
	case row.PageTagSummary != "":
		return widgets.CellContent{Text: row.PageTagSummary}
	case len(row.Controls) > 0 && isAllowed(row.Draft):
		return widgets.CellContent{Text: "robots.txt cannot stop it. See what can", Color: fynetheme.ColorNameHyperlink}
	case len(row.Controls) > 0 && row.Draft.State == overview.DeniedBySignal:
		return widgets.CellContent{Text: "This may not stop it. See what can", Color: fynetheme.ColorNameHyperlink}
	case row.Draft.IsFromCloudflare:
		text = "Set by Cloudflare"
	case len(sharingProducts) > 0:
		text = "One switch with " + sharingProducts[0]
	case row.Changed:
		text = "Not live yet"
	case row.Draft.State == overview.BlockRequested:
		text = "Not known to obey"
	}
	return widgets.NewMutedCell(text)
}

// listProductsSharingToken returns the other products that a control token such as Google-Extended
// governs.
func listProductsSharingToken(overview overview.Overview, row overview.Row) []string {
	if crawler.ResolveToken(row.Token).IsSearchEngine() {
		return nil
	}
	var names []string
	for _, section := range overview.Sections {
		for _, other := range section.Rows {
			if other.Token == row.Token && other.Product != row.Product {
				names = append(names, other.Product)
			}
		}
	}
	return names
}

// selectSummaryRows returns the main rows, and every other row whose status differs from theirs.
func selectSummaryRows(section overview.Section) []overview.Row {
	type summary struct {
		live, draft overview.State
		changed     bool
	}
	summarize := func(row overview.Row) summary {
		return summary{live: row.Live.State, draft: row.Draft.State, changed: row.Changed}
	}
	messages := map[summary]bool{}
	for _, row := range section.Rows {
		if row.IsMain {
			messages[summarize(row)] = true
		}
	}
	var rows []overview.Row
	for _, row := range section.Rows {
		if row.IsMain || row.Live.BlocksSearch || row.Draft.BlocksSearch || !messages[summarize(row)] {
			rows = append(rows, row)
			messages[summarize(row)] = true
		}
	}
	return rows
}

func newHeadlineSegment(text string, isCritical bool) *widget.TextSegment {
	if isCritical {
		return widgets.NewHeadline(text, theme.Error)
	}
	return widgets.NewHeadline(text, "")
}
