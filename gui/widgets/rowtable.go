package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/theme"
)

// A Column of a RowTable has a minimum width and a share of the remaining width.
type Column struct {
	Title        string
	Width, Share float32
}

// Optional is the Share of a column that is omitted when the table is narrow.
const Optional = -1

// A RowTable is a table with a few columns that fill its width. Whole rows are
// selected, by a click or the arrow keys.
type RowTable struct {
	widget.List
	// View is the table with its headings: the object to lay out.
	View fyne.CanvasObject
	// OnSelect is called when the user selects a row, even the selected one.
	OnSelect func(row int)
	// OnSubmit and OnEscape, if set, handle Enter and Escape.
	OnSubmit, OnEscape func()

	Selected int // -1 for none
	empty    *widget.Label
	focusBar *fyne.Container // under the header, while the table has the focus
}

// NewRowTable returns a table that asks for its rows and cells as it draws them.
func NewRowTable(columns []Column, rows func() int, content func(row, column int) CellContent) *RowTable {
	newRow := func() *fyne.Container {
		row := container.New(ColumnLayout(columns))
		for _, c := range columns {
			row.Add(NewCell(NewHeaderCell(c.Title)))
		}
		return row
	}
	t := &RowTable{Selected: -1, empty: NewWrappedLabel("")}
	t.Length, t.HideSeparators = rows, true
	t.CreateItem = func() fyne.CanvasObject { return newTappableRow(t, newRow()) }
	t.UpdateItem = func(id int, item fyne.CanvasObject) {
		row := item.(*tappableRow)
		row.id = id
		for i, object := range row.cells.Objects {
			object.(*Cell).Set(content(id, i))
		}
		row.cells.Layout.Layout(row.cells.Objects, row.cells.Size())
	}
	t.ExtendBaseWidget(t)
	t.empty.Alignment = fyne.TextAlignCenter
	t.empty.Importance = widget.LowImportance
	t.focusBar = WithBackground(fynetheme.ColorNamePrimary, WithMinSize(0, 2, layout.NewSpacer()))
	headings := WithBackground(theme.Panel, container.NewStack(newRow(), container.NewBorder(nil, t.focusBar, nil, nil)))
	t.View = container.NewBorder(headings, nil, nil, nil, container.NewStack(t, t.empty))
	t.focusBar.Hide()
	return t
}

// Reload redraws the rows and highlights selected (-1 for none) without calling OnSelect. With no
// rows it shows hint, which should name the next action.
func (t *RowTable) Reload(selected int, hint string) {
	if t.Length() > 0 {
		hint = ""
	}
	t.empty.SetText(hint)
	t.setSelection(selected)
	t.Refresh()
}

// FullHeight is the height in which the headings and every row, or the hint, are in view.
func (t *RowTable) FullHeight() float32 {
	const hintRows = 2
	return float32(1+max(t.Length(), hintRows)) * (getCellHeight() + fynetheme.Padding())
}

func (t *RowTable) setSelection(row int) {
	t.Selected = row
	if row < 0 {
		t.UnselectAll()
	} else {
		t.Select(row)
	}
}

// SelectRow selects row and calls OnSelect.
func (t *RowTable) SelectRow(row int) {
	if t.Length() == 0 {
		return
	}
	t.setSelection(max(0, min(row, t.Length()-1)))
	if t.OnSelect != nil {
		t.OnSelect(t.Selected)
	}
}

// FocusGained replaces the List's own focus mark, which would not follow the
// selection.
func (t *RowTable) FocusGained() {
	t.focusBar.Show()
	t.View.Refresh()
}

func (t *RowTable) FocusLost() { t.focusBar.Hide() }

func (t *RowTable) TypedKey(event *fyne.KeyEvent) {
	if PassToWindow(t, event.Name) {
		return
	}
	const page = 8
	steps := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page,
		fyne.KeyHome: -t.Length(), fyne.KeyEnd: t.Length(), fyne.KeySpace: 0, fyne.KeyReturn: 0, fyne.KeyEnter: 0,
	}
	if t.OnSubmit != nil && isEnter(event.Name) {
		t.OnSubmit()
	} else if step, ok := steps[event.Name]; ok {
		t.SelectRow(t.Selected + step)
	} else if event.Name == fyne.KeyEscape && t.OnEscape != nil {
		t.OnEscape()
	}
}

// A tappableRow handles clicks itself, because a List ignores a click on the selected row.
type tappableRow struct {
	widget.BaseWidget
	table *RowTable
	cells *fyne.Container
	id    int
}

func newTappableRow(table *RowTable, cells *fyne.Container) *tappableRow {
	r := &tappableRow{table: table, cells: cells}
	r.ExtendBaseWidget(r)
	return r
}

func (r *tappableRow) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.cells) }

func (r *tappableRow) Tapped(*fyne.PointEvent) {
	Focus(r.table)
	r.table.SelectRow(r.id)
}

// ColumnLayout lines up the cells of every row.
type ColumnLayout []Column

func (l ColumnLayout) Layout(cells []fyne.CanvasObject, size fyne.Size) {
	var x float32
	widths := l.ComputeWidths(size.Width)[:len(cells)]
	if last := len(cells) - 1; last > 0 && cells[last].(*Cell).Content.Text == "" {
		// The previous cell takes the width of an empty last cell.
		widths[last-1] += widths[last]
		widths[last] = 0
	}
	for i, width := range widths {
		cells[i].Move(fyne.NewPos(x, 0))
		cells[i].Resize(fyne.NewSize(width, size.Height))
		x += width
	}
}

// ComputeWidths distributes the available width. If it is too small, optional columns are dropped
// first and flexible ones shrink next, so that a decision is not truncated.
func (l ColumnLayout) ComputeWidths(available float32) []float32 {
	widths := make([]float32, len(l))
	spare := available
	shares := float32(0)
	flexible := float32(0)
	for i, c := range l {
		widths[i], spare = c.Width, spare-c.Width
		if c.Share > 0 {
			shares += c.Share
			flexible += c.Width
		}
	}
	for i, c := range l {
		if c.Share == Optional && spare < -flexible/10 {
			widths[i], spare = 0, spare+c.Width
		}
	}
	for i, c := range l {
		switch {
		case spare < -flexible/2: // so narrow that every column shrinks
			widths[i] *= available / (available - spare)
		case c.Share > 0 && spare < 0:
			widths[i] += spare * c.Width / flexible
		case c.Share > 0:
			widths[i] += spare * c.Share / shares
		}
	}
	return widths
}

func (l ColumnLayout) MinSize(cells []fyne.CanvasObject) fyne.Size { return cells[0].MinSize() }
