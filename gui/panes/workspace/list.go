package workspace

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/workspace"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

// The file whose access the table shows.
const (
	draftsLabel    = "Show the drafts"
	liveFilesLabel = "Show the live files"
)

// A list is the table of sites with its search and filters.
type list struct {
	view fyne.CanvasObject

	table    workspace.Table
	columns  []column
	shown    []*workspace.Row
	sortedBy string // a column's title
	reverse  bool
	selected string // a site's name

	grid                   *widgets.Grid
	search                 *widgets.Entry
	filter, sourceSelector *widgets.DropDown
	onSelect               func(*workspace.Row) // nil for none
}

type column struct {
	title, subtitle string
	width           float32
	order           workspace.Comparator
	cell            func(*workspace.Row) widgets.CellContent
}

const statusTitle = "Status"

func newList(onSelect, onOpen func(*workspace.Row)) *list {
	l := &list{sortedBy: statusTitle, onSelect: onSelect, grid: widgets.NewGrid(), search: widgets.NewEntry("Find a site or a client")}
	var labels []string
	for _, filter := range workspace.Filters {
		labels = append(labels, filter.Label)
	}
	l.filter = widgets.NewDropDown(labels, func(string) { l.refresh() })
	l.filter.Selected = labels[0]
	l.sourceSelector = widgets.NewDropDown([]string{draftsLabel, liveFilesLabel}, func(string) { l.refresh() })
	l.sourceSelector.Selected = draftsLabel
	l.search.OnChanged = func(string) { l.refresh() }
	l.search.OnDown = func() { widgets.Focus(l.grid) }

	l.grid.URL = func(row int) string { return l.shown[row].Label() }
	l.grid.Content = func(row, column int) widgets.CellContent { return l.columns[column].cell(l.shown[row]) }
	l.grid.OnSelect = func(row, _ int) {
		l.selected = l.shown[row].Name
		onSelect(l.shown[row])
	}
	l.grid.OnOpen = func(row, _ int) { onOpen(l.shown[row]) }
	l.grid.OnHeader = l.sortBy
	choices := container.NewHBox(widgets.WithMinSize(180, 0, l.filter), widgets.WithMinSize(180, 0, l.sourceSelector))
	l.view = widgets.NewBorder(widgets.WithPadding(4, widgets.NewBorder(nil, nil, nil, choices, l.search)), nil, nil, nil, l.grid)
	return l
}

func (l *list) setTable(table workspace.Table) {
	l.table = table
	l.refresh()
}

// showAll clears the search and the filter.
func (l *list) showAll() {
	l.search.SetText("")
	l.filter.SetSelectedIndex(0)
}

func (l *list) sortBy(column int) {
	title := l.columns[column].title
	l.reverse = title == l.sortedBy && !l.reverse
	l.sortedBy = title
	l.refresh()
}

func (l *list) refresh() {
	l.columns = buildColumns(l.table, l.sourceSelector.Selected == liveFilesLabel)
	view := workspace.View{Filter: l.filter.SelectedIndex(), Search: l.search.Text, Reverse: l.reverse}
	var headings []widgets.GridColumn
	for _, c := range l.columns {
		heading := widgets.GridColumn{Title: widgets.NewHeaderCell(c.title), Subtitle: widgets.NewMutedCell(c.subtitle), Width: c.width}
		if c.title == l.sortedBy {
			view.Order = c.order
			heading.Title.Color = ""
			heading.Subtitle.Icon = fynetheme.MenuDropDownIcon()
			if l.reverse {
				heading.Subtitle.Icon = fynetheme.MenuDropUpIcon()
			}
		}
		headings = append(headings, heading)
	}
	l.shown = l.table.SelectRows(view)
	if len(l.shown) == 0 {
		l.grid.Reload(headings, 0, -1)
		l.onSelect(nil)
		return
	}
	at := max(0, slices.IndexFunc(l.shown, func(row *workspace.Row) bool { return row.Name == l.selected }))
	l.grid.Reload(headings, len(l.shown), at)
	l.onSelect(l.shown[at])
}

// buildColumns omits the columns that would be empty.
func buildColumns(table workspace.Table, showLive bool) []column {
	columns := []column{
		{title: "Site", width: measureSiteWidth(table), order: workspace.CompareBySite},
		{title: statusTitle, width: 184, order: workspace.CompareBySeverity, cell: buildStatusCell},
	}
	source := "draft"
	results := func(r *workspace.Row) workspace.AccessSummary { return r.DraftAccess }
	if showLive {
		source = "live file"
		results = func(r *workspace.Row) workspace.AccessSummary { return r.LiveAccess }
	}
	for i, question := range workspace.PurposeColumns {
		columns = append(columns, column{
			title: question.Title, subtitle: source, width: 94,
			order: func(a, b *workspace.Row) int { return results(b)[i].BlockedCount - results(a)[i].BlockedCount },
			cell:  func(r *workspace.Row) widgets.CellContent { return buildAccessCell(results(r)[i]) },
		})
	}
	columns = append(columns, column{title: "Findings", subtitle: "draft", width: 86, order: workspace.CompareByFindings, cell: buildFindingsCell})
	if !table.DefaultPolicy.IsZero() {
		columns = append(columns, column{title: "House", subtitle: "policy", width: 74, order: workspace.CompareByCompliance, cell: buildPolicyCell})
	}
	columns = append(columns,
		column{title: "Draft", subtitle: "is it live?", width: 86, order: workspace.CompareByPublishStatus, cell: buildLiveCell},
		column{title: "Checked", width: 74, order: workspace.CompareByCheckTime, cell: func(r *workspace.Row) widgets.CellContent { return buildTimeCell(r.LastCheck.Time) }},
		column{title: "Changed", width: 74, order: workspace.CompareByChangeTime, cell: func(r *workspace.Row) widgets.CellContent { return buildTimeCell(r.LastCheck.ChangedAt) }},
	)
	if len(workspace.ListClients(table.Rows)) > 0 {
		columns = append(columns, column{title: "Client", width: 108, order: workspace.CompareByClient, cell: func(r *workspace.Row) widgets.CellContent { return widgets.CellContent{Text: r.Client} }})
	}
	return columns
}

// measureSiteWidth fits the longest origin, up to a maximum.
func measureSiteWidth(table workspace.Table) float32 {
	longest := 0
	for _, row := range table.Rows {
		longest = max(longest, len(row.Label()))
	}
	letter := fyne.MeasureText("m", fynetheme.TextSize(), fyne.TextStyle{Monospace: true}).Width
	return letter*float32(min(max(longest, 16), 32)) + 16
}

// getSeverityStyle shows a severity by icon as well as color.
func getSeverityStyle(g workspace.Severity) (fyne.Resource, fyne.ThemeColorName) {
	switch g {
	case workspace.SeverityError:
		return fynetheme.ErrorIcon(), theme.Error
	case workspace.SeverityWarning:
		return fynetheme.WarningIcon(), theme.Warning
	case workspace.SeverityNote:
		return fynetheme.InfoIcon(), theme.Muted
	}
	return fynetheme.ConfirmIcon(), theme.Allowed
}

func buildStatusCell(r *workspace.Row) widgets.CellContent {
	cell := widgets.CellContent{Text: "Fine", Style: fyne.TextStyle{Bold: r.Severity() == workspace.SeverityError}}
	cell.Icon, cell.Color = getSeverityStyle(r.Severity())
	if len(r.Problems) > 0 {
		cell.Text = r.Problems[0].Title
	}
	return cell
}

// buildAccessCell reserves red for blocked search. Any other block is the owner's choice.
func buildAccessCell(a workspace.PurposeAccess) widgets.CellContent {
	cell := widgets.CellContent{Text: a.FormatLabel(), Color: theme.Note, Icon: theme.HalfIcon}
	switch {
	case a.CrawlerCount == 0:
		return widgets.NewMutedCell(a.FormatLabel())
	case a.BlocksSearch:
		cell.Icon, cell.Color = getSeverityStyle(workspace.SeverityError)
	case a.BlockedCount == 0:
		cell.Icon, cell.Color = getSeverityStyle(workspace.SeverityNone)
	case a.BlockedCount == a.CrawlerCount && a.SignalOnlyCount == 0:
		cell.Icon = fynetheme.CancelIcon()
	}
	return cell
}

func buildFindingsCell(r *workspace.Row) widgets.CellContent {
	cell := widgets.NewMutedCell(r.FormatFindings())
	switch {
	case r.ErrorCount > 0:
		cell.Color = theme.Error
	case r.WarningCount > 0:
		cell.Color = theme.Warning
	}
	return cell
}

func buildPolicyCell(r *workspace.Row) widgets.CellContent {
	if r.Compliance == workspace.NonCompliant {
		return widgets.CellContent{Text: r.FormatCompliance(), Color: theme.Warning}
	}
	return widgets.NewMutedCell(r.FormatCompliance())
}

func buildLiveCell(r *workspace.Row) widgets.CellContent {
	if r.PublishStatus == workspace.LiveSame {
		return widgets.CellContent{Text: r.FormatPublishStatus(), Color: theme.Allowed}
	}
	return widgets.CellContent{Text: r.FormatPublishStatus()}
}

// buildTimeCell shows the time for today, the day for recent months, and otherwise the month.
func buildTimeCell(t time.Time) widgets.CellContent {
	now := time.Now()
	t = t.Local()
	switch {
	case t.IsZero():
		return widgets.NewMutedCell("–")
	case t.Format(time.DateOnly) == now.Format(time.DateOnly):
		return widgets.NewMutedCell(t.Format("15:04"))
	case now.Sub(t) < 300*24*time.Hour:
		return widgets.NewMutedCell(t.Format("2 Jan"))
	}
	return widgets.NewMutedCell(t.Format("Jan 2006"))
}
