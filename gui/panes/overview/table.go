package overview

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/overview"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

const rowHeight = 25

var columns = widgets.ColumnLayout{
	sectionColumn: {Width: 92},
	productColumn: {Title: "Product", Width: 165, Share: 1},
	tokenColumn:   {Title: "Name in robots.txt", Width: 145},
	liveColumn:    {Title: "Live now", Width: 190, Share: 1},
	arrowColumn:   {Width: 26},
	draftColumn:   {Title: "Your draft", Width: 200, Share: 1},
	noteColumn:    {Width: 265},
}

const (
	sectionColumn = iota
	productColumn
	tokenColumn
	liveColumn
	arrowColumn
	draftColumn
	noteColumn
)

// hiddenColumnSets lists the columns to hide, for progressively narrower tables.
var hiddenColumnSets = [][]int{
	{},
	{sectionColumn},
	{noteColumn},
	{noteColumn, sectionColumn},
	{noteColumn, sectionColumn, tokenColumn},
}

// A rowLayout hides columns instead of truncating the status cells.
type rowLayout struct{ widgets.ColumnLayout }

func (l rowLayout) Layout(cells []fyne.CanvasObject, size fyne.Size) {
	const tolerance = 10 // the width by which the status cells may shrink
	var kept widgets.ColumnLayout
	for _, omitted := range hiddenColumnSets {
		kept = slices.Clone(l.ColumnLayout)
		var needed float32
		for i := range kept {
			if slices.Contains(omitted, i) {
				kept[i].Width = 0
			}
			needed += kept[i].Width
		}
		if needed <= size.Width+tolerance {
			break
		}
	}
	var x float32
	for i, width := range kept.ComputeWidths(size.Width)[:len(cells)] {
		cells[i].Move(fyne.NewPos(x, 0))
		cells[i].Resize(fyne.NewSize(width, size.Height))
		x += width
	}
}

// A table lists the products by section. A click or the arrow keys select one.
type table struct {
	widget.BaseWidget
	onSelect func(product string) // "" for none
	onSubmit func()

	body     *fyne.Container
	scroll   *container.Scroll
	focusBar *widgets.Background
	products []string
	rows     []*widgets.Tappable // one for each product
	selected string
}

func newTable(onPick func(product string), onSubmit func()) *table {
	t := &table{onSelect: onPick, onSubmit: onSubmit, focusBar: widgets.NewBackground(fynetheme.ColorNameSeparator, 0)}
	t.body = container.New(layout.NewCustomPaddedVBoxLayout(0))
	t.scroll = widgets.NewShrinkingScroll(t.body)
	t.ExtendBaseWidget(t)
	return t
}

func (t *table) CreateRenderer() fyne.WidgetRenderer {
	headings := container.New(rowLayout{ColumnLayout: columns})
	for _, column := range columns {
		headings.Add(widgets.NewCell(widgets.NewHeaderCell(column.Title)))
	}
	top := container.New(layout.NewCustomPaddedVBoxLayout(0), widgets.WithMinSize(0, rowHeight, headings), widgets.WithMinSize(0, 2, t.focusBar))
	return widget.NewSimpleRenderer(widgets.NewBorder(top, nil, nil, nil, t.scroll))
}

// show lists every product if all is set, and otherwise the summary rows.
func (t *table) show(overview overview.Overview, all bool) {
	t.products = nil
	t.rows = nil
	var objects []fyne.CanvasObject
	for i, section := range overview.Sections {
		if i > 0 {
			objects = append(objects, container.New(layout.NewCustomPaddedLayout(2, 2, 0, 0), widget.NewSeparator()))
		}
		rows := section.Rows
		if !all {
			rows = selectSummaryRows(section)
		}
		title := sectionTitles[section.Purpose]
		for _, row := range rows {
			line := widgets.NewTappable(newRow(title, overview, section, row), func() { t.tap(row.Product) })
			line.SetSelected(row.Product == t.selected)
			objects = append(objects, line)
			t.rows = append(t.rows, line)
			t.products = append(t.products, row.Product)
			title = ""
		}
	}
	t.body.Objects = objects
	widgets.FitContent(t.scroll)
}

func newRow(title string, overview overview.Overview, section overview.Section, row overview.Row) fyne.CanvasObject {
	live := getLiveStyle(overview, row)
	draft := getDraftStyle(section, row)
	arrow := widgets.CellContent{Color: theme.Muted}
	if row.Changed {
		arrow.Icon = fynetheme.NavigateNextIcon()
	}
	bold := fyne.TextStyle{Bold: true}
	result := widgets.NewCell(widgets.CellContent{Text: row.Draft.Label, Icon: draft.icon, Color: draft.color, Style: bold})
	pill := container.New(layout.NewCustomPaddedLayout(2, 2, 0, 6), widgets.NewBackground(draft.tint, 5))
	return widgets.WithMinSize(0, rowHeight, container.New(rowLayout{ColumnLayout: columns},
		widgets.NewCell(widgets.NewHeaderCell(title)),
		widgets.NewCell(widgets.CellContent{Text: row.Product, Style: bold}),
		widgets.NewCell(widgets.NewMutedCell(row.Token)),
		widgets.NewCell(widgets.CellContent{Text: row.Live.Label, Icon: live.icon, Color: live.color}),
		widgets.NewCell(arrow),
		container.NewStack(pill, result),
		widgets.NewCell(formatRowNote(row, listProductsSharingToken(overview, row))),
	))
}

func (t *table) tap(product string) {
	widgets.Focus(t)
	if product == t.selected {
		product = ""
	}
	t.selectProduct(product)
}

// selectProduct selects product, or clears the selection for "".
func (t *table) selectProduct(product string) {
	t.selected = product
	for i, line := range t.rows {
		line.SetSelected(t.products[i] == product)
	}
	t.onSelect(product)
}

// moveSelection moves the selection down by rows, and scrolls to it.
func (t *table) moveSelection(rows int) {
	if len(t.products) == 0 {
		return
	}
	at := max(0, min(slices.Index(t.products, t.selected)+rows, len(t.products)-1))
	t.selectProduct(t.products[at])
	top := t.rows[at].Position().Y
	minimum := top + rowHeight - t.scroll.Size().Height
	t.scroll.ScrollToOffset(fyne.NewPos(0, min(max(t.scroll.Offset.Y, minimum), top)))
}

func (t *table) TypedKey(event *fyne.KeyEvent) {
	if widgets.PassToWindow(t, event.Name) {
		return
	}
	const page = 8
	steps := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page,
		fyne.KeyHome: -len(t.products), fyne.KeyEnd: len(t.products),
	}
	switch event.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		t.onSubmit()
	case fyne.KeyEscape:
		t.selectProduct("")
	default:
		if rows, ok := steps[event.Name]; ok {
			t.moveSelection(rows)
		}
	}
}

func (t *table) TypedRune(rune) {}
func (t *table) FocusGained()   { t.focusBar.SetFill(fynetheme.ColorNamePrimary) }
func (t *table) FocusLost()     { t.focusBar.SetFill(fynetheme.ColorNameSeparator) }
