package serverconfig

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

// A crawlerList has a check box for each crawler and each purpose. A click or the space bar toggles
// one.
type crawlerList struct {
	*widgets.List
	view        fyne.CanvasObject
	headings    *fyne.Container
	logsHeading *widgets.Cell
	rows        []row
}

var columns = widgets.ColumnLayout{{Width: 185, Share: 1}, {Width: 135, Share: widgets.Optional}, {Width: 95}, {Width: 72}}

func newCrawlerList(setChecked func(crawlers []*crawler.Crawler, isChecked bool)) *crawlerList {
	l := &crawlerList{logsHeading: widgets.NewCell(widgets.CellContent{})}
	l.List = widgets.NewList(
		func() int { return len(l.rows) },
		func() fyne.CanvasObject { return newRowView() },
		func(id int, item fyne.CanvasObject) { item.(*rowView).show(l.rows[id]) })
	l.HideSeparators = true
	l.OnSelected = func(id widget.ListItemID) {
		l.UnselectAll()
		r := l.rows[id]
		setChecked(r.crawlers, r.checkedCount < len(r.crawlers))
	}
	l.headings = container.New(columns)
	for _, title := range []string{"Who is refused", "Whose it is", "Where"} {
		l.headings.Add(widgets.NewCell(widgets.NewHeaderCell(title)))
	}
	l.headings.Add(l.logsHeading)
	l.view = widgets.NewBorder(widgets.WithBackground(fynetheme.ColorNameBackground, l.headings), nil, nil, nil, l.List)
	return l
}

func (l *crawlerList) show(rows []row, hasLogs bool) {
	l.rows = rows
	heading := widgets.NewHeaderCell("")
	heading.Align = fyne.TextAlignTrailing
	if hasLogs {
		heading.Text = "In logs"
	}
	l.logsHeading.Set(heading)
	l.headings.Refresh()
	l.Refresh()
}

// A rowView is a recycled list item that draws one row.
type rowView struct {
	widget.BaseWidget
	indent                                     fyne.CanvasObject
	box                                        *widget.Icon
	name, operator, accessScope, rejectedCount *widgets.Cell
	content                                    *fyne.Container
}

func newRowView() *rowView {
	v := &rowView{
		indent:        widgets.WithMinSize(12, 0, container.NewWithoutLayout()),
		box:           widget.NewIcon(nil),
		name:          widgets.NewCell(widgets.CellContent{}),
		operator:      widgets.NewCell(widgets.CellContent{}),
		accessScope:   widgets.NewCell(widgets.CellContent{}),
		rejectedCount: widgets.NewCell(widgets.CellContent{}),
	}
	first := widgets.NewBorder(nil, nil, container.NewHBox(v.indent, container.NewCenter(v.box)), nil, v.name)
	v.content = container.New(columns, first, v.operator, v.accessScope, v.rejectedCount)
	v.ExtendBaseWidget(v)
	return v
}

func (v *rowView) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(v.content) }

var accessScopeLabels = map[robots.AccessScope]string{
	robots.ScopePartial:  "Some pages",
	robots.ScopeHomeOnly: "All but home",
	robots.ScopeNone:     "Whole site",
}

func (v *rowView) show(r row) {
	name := widgets.CellContent{Text: r.name, Style: fyne.TextStyle{Bold: r.isHeading}}
	scope := widgets.CellContent{Text: accessScopeLabels[r.accessScope]}
	refused := widgets.CellContent{Align: fyne.TextAlignTrailing}
	if r.rejectedCount > 0 {
		refused.Text = textformat.FormatNumber(r.rejectedCount)
	}
	if r.isHeading {
		scope = widgets.NewMutedCell(fmt.Sprintf("%d of %d", r.checkedCount, len(r.crawlers)))
	}
	box := fyne.Resource(fynetheme.NewPrimaryThemedResource(fynetheme.CheckButtonCheckedIcon()))
	switch {
	case r.checkedCount == 0:
		box = fynetheme.CheckButtonIcon()
		scope.Color = theme.Muted
		refused.Color = theme.Muted
	case r.checkedCount < len(r.crawlers):
		box = fynetheme.NewPrimaryThemedResource(fynetheme.Icon(fynetheme.IconNameCheckButtonPartial))
	}
	v.box.SetResource(box)
	v.name.Set(name)
	v.operator.Set(widgets.NewMutedCell(r.operator))
	v.accessScope.Set(scope)
	v.rejectedCount.Set(refused)
	if r.isHeading {
		v.indent.Hide()
	} else {
		v.indent.Show()
	}
	v.content.Refresh()
}
