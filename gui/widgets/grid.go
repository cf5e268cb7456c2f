package widgets

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// A GridColumn has a two-line header.
type GridColumn struct {
	Title, Subtitle CellContent
	Width           float32 // for the first column a minimum; it takes the remaining width
}

// A Grid is a virtualized table. It keeps one screen of cells and scrolls by row index, because
// Fyne's tables scroll in float32 pixels and lose precision. The first column holds URLs and does
// not scroll horizontally.
type Grid struct {
	widget.BaseWidget
	URL     func(row int) string
	Content func(row, column int) CellContent // from column 1 on

	OnSelect   func(row, column int) // by a click or the arrow keys
	OnOpen     func(row, column int) // by Enter, or a click on the selected cell
	OnHeader   func(column int)      // by a click, or Space in that column
	OnShortcut func(fyne.Shortcut)

	Columns     []GridColumn
	Rows        int
	Top, left   float64 // the scroll offsets, in rows and columns
	Row, Column int     // selected; row is -1 for none
	focused     bool
}

// NewGrid returns an empty grid. Set its functions before the first Reload.
func NewGrid() *Grid {
	g := &Grid{Row: -1}
	g.ExtendBaseWidget(g)
	return g
}

// Reload replaces the content, and keeps the scroll position where possible.
func (g *Grid) Reload(columns []GridColumn, rows, selected int) {
	g.Columns = columns
	g.Rows = rows
	g.Row = selected
	g.Column = max(0, min(g.Column, len(columns)-1))
	g.Refresh()
}

func (g *Grid) scrollTo(left, top float64) {
	g.left, g.Top = left, top
	g.Refresh()
}

// SelectCell selects a cell, scrolls it into view and calls OnSelect.
func (g *Grid) SelectCell(row, column int) {
	if g.Rows == 0 {
		return
	}
	g.Row = max(0, min(row, g.Rows-1))
	g.Column = max(0, min(column, len(g.Columns)-1))
	view := g.computeViewport()
	g.Top = float64(min(g.Row, max(int(g.Top), g.Row-view.rows+1)))
	if g.Column > 0 {
		g.left = min(g.left, float64(g.Column-1))
		for g.Column > int(g.left)+g.computeViewport().wholeColumns && int(g.left) < g.Column-1 {
			g.left++
		}
	}
	g.Refresh()
	g.OnSelect(g.Row, g.Column)
}

func (g *Grid) Tapped(event *fyne.PointEvent) {
	Focus(g)
	view := g.computeViewport()
	column, onColumn := view.findColumn(event.Position.X)
	row := int(g.Top) + int(math.Floor(float64((event.Position.Y-GridHeaderHeight)/gridRowHeight)))
	switch {
	case !onColumn || row >= g.Rows && event.Position.Y >= GridHeaderHeight:
	case event.Position.Y < GridHeaderHeight:
		g.OnHeader(column)
	case row == g.Row && column == g.Column:
		g.OnOpen(row, column)
	default:
		g.SelectCell(row, column)
	}
}

func (g *Grid) Scrolled(event *fyne.ScrollEvent) {
	const rowsPerStep, columnsPerStep = 0.12, 0.04 // a wheel's notch is 25 steps
	g.scrollTo(g.left-columnsPerStep*float64(event.Scrolled.DX), g.Top-rowsPerStep*float64(event.Scrolled.DY))
}

func (g *Grid) TypedKey(event *fyne.KeyEvent) {
	if PassToWindow(g, event.Name) {
		return
	}
	page := g.CountVisibleRows()
	down := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1,
		fyne.KeyPageUp: -page, fyne.KeyPageDown: page,
		fyne.KeyHome: -g.Rows, fyne.KeyEnd: g.Rows,
	}
	right := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: 1}
	switch key := event.Name; {
	case down[key] != 0 || right[key] != 0:
		g.SelectCell(g.Row+down[key], g.Column+right[key])
	case key == fyne.KeySpace && len(g.Columns) > 0:
		g.OnHeader(g.Column)
	case isEnter(key) && g.Row >= 0:
		g.OnOpen(g.Row, g.Column)
	}
}

func (g *Grid) TypedShortcut(shortcut fyne.Shortcut) { g.OnShortcut(shortcut) }
func (g *Grid) TypedRune(rune)                       {}
func (g *Grid) FocusGained()                         { g.setFocused(true) }
func (g *Grid) FocusLost()                           { g.setFocused(false) }

func (g *Grid) setFocused(focused bool) {
	g.focused = focused
	g.Refresh()
}
