package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/gui/theme"
	"robotsmith/gui/widgets/editor"
)

const (
	gridRowHeight    = 20
	GridHeaderHeight = 36
)

// A gridViewport holds the positions of the visible columns and the number of visible rows.
type gridViewport struct {
	rows         int
	spans        []gridSpan
	wholeColumns int // the fully visible scrolling columns
	maxLeft      int // the maximum horizontal offset, in columns
}

type gridSpan struct {
	column   int
	x, width float32
}

func (g *Grid) computeViewport() gridViewport {
	var view gridViewport
	size := g.Size().SubtractWidthHeight(editor.ScrollBarSize, GridHeaderHeight)
	if len(g.Columns) == 0 {
		return view
	}
	available := size.Width - min(g.Columns[0].Width, size.Width/2)
	needed := float32(0)
	for i := len(g.Columns) - 1; i > 0; i-- {
		needed += g.Columns[i].Width
		if needed > available && view.maxLeft == 0 {
			view.maxLeft = min(i, len(g.Columns)-2)
		}
	}
	if view.maxLeft > 0 {
		size.Height -= editor.ScrollBarSize
	}
	view.rows = max(1, int(size.Height/gridRowHeight))
	x := size.Width - min(available, needed)
	view.spans = []gridSpan{{column: 0, x: 0, width: x}}
	for i := 1 + max(0, min(int(g.left), view.maxLeft)); i < len(g.Columns) && x < size.Width; i++ {
		width := min(g.Columns[i].Width, size.Width-x)
		view.spans = append(view.spans, gridSpan{column: i, x: x, width: width})
		x += width
		if width > g.Columns[i].Width-1 {
			view.wholeColumns++
		}
	}
	return view
}

func (v gridViewport) findColumn(x float32) (column int, found bool) {
	if i := slices.IndexFunc(v.spans, func(s gridSpan) bool { return x < s.x+s.width }); i >= 0 {
		return v.spans[i].column, true
	}
	return 0, false
}

type gridRenderer struct {
	grid                          *Grid
	header, selectedRow, selected canvas.Rectangle
	vertical, horizontal          *editor.ScrollBar
	cells                         []*Cell
	urls                          []*monoLine
	objects                       []fyne.CanvasObject
	usedCells                     int
}

func (g *Grid) CreateRenderer() fyne.WidgetRenderer {
	r := &gridRenderer{
		grid:       g,
		vertical:   editor.NewScrollBar(true, func(top float64) { g.scrollTo(g.left, top) }),
		horizontal: editor.NewScrollBar(false, func(left float64) { g.scrollTo(left, g.Top) }),
	}
	r.Refresh()
	return r
}

func (r *gridRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *gridRenderer) Destroy()                     {}
func (r *gridRenderer) MinSize() fyne.Size           { return fyne.NewSize(100, GridHeaderHeight+gridRowHeight) }
func (r *gridRenderer) Layout(fyne.Size)             { r.Refresh() }

func (r *gridRenderer) Refresh() {
	g, view := r.grid, r.grid.computeViewport()
	g.Top = max(0, min(g.Top, float64(g.Rows-view.rows)))
	g.left = max(0, min(g.left, float64(view.maxLeft)))
	r.objects, r.usedCells = r.objects[:0], 0
	defer canvas.Refresh(g)
	if len(g.Columns) == 0 {
		return
	}
	size := g.Size()
	r.fill(&r.header, theme.Panel, 0, 0, size.Width, GridHeaderHeight)
	for _, s := range view.spans {
		r.drawCell(g.Columns[s.column].Title, s, 1, GridHeaderHeight/2)
		r.drawCell(g.Columns[s.column].Subtitle, s, GridHeaderHeight/2-1, GridHeaderHeight/2)
	}
	for i := range min(view.rows, g.Rows) {
		r.paintRow(i, view)
	}
	r.addObject(r.vertical, size.Width-editor.ScrollBarSize, GridHeaderHeight, editor.ScrollBarSize, size.Height-GridHeaderHeight)
	r.vertical.Set(g.Top, float64(view.rows), float64(g.Rows))
	start := view.spans[0].width
	shown := float64(len(g.Columns) - 1 - view.maxLeft)
	r.addObject(r.horizontal, start, size.Height-editor.ScrollBarSize, size.Width-start-editor.ScrollBarSize, editor.ScrollBarSize)
	r.horizontal.Set(g.left, shown, shown+float64(view.maxLeft))
}

func (r *gridRenderer) paintRow(i int, view gridViewport) {
	g := r.grid
	row := int(g.Top) + i
	y := GridHeaderHeight + float32(i)*gridRowHeight
	if row == g.Row {
		r.fill(&r.selectedRow, fynetheme.ColorNameSelection, 0, y, g.Size().Width, gridRowHeight)
	}
	if i == len(r.urls) {
		r.urls = append(r.urls, &monoLine{})
	}
	for _, s := range view.spans {
		if row == g.Row && s.column == g.Column && g.focused {
			r.fill(&r.selected, fynetheme.ColorNameFocus, s.x, y, s.width, gridRowHeight)
		}
		if s.column > 0 {
			r.drawCell(g.Content(row, s.column), s, y, gridRowHeight)
		} else {
			available := fyne.NewSize(s.width-2*cellMargin, gridRowHeight)
			r.objects = r.urls[i].draw(r.objects, g.URL(row), fyne.NewPos(cellMargin, y), available)
		}
	}
}

func (r *gridRenderer) drawCell(content CellContent, s gridSpan, y, height float32) {
	if r.usedCells == len(r.cells) {
		r.cells = append(r.cells, NewCell(content))
	}
	c := r.cells[r.usedCells]
	r.usedCells++
	r.addObject(c, s.x, y, s.width, height)
	c.Set(content)
}

func (r *gridRenderer) fill(rect *canvas.Rectangle, fill fyne.ThemeColorName, x, y, width, height float32) {
	rect.FillColor = fynetheme.Color(fill)
	r.addObject(rect, x, y, width, height)
}

func (r *gridRenderer) addObject(object fyne.CanvasObject, x, y, width, height float32) {
	if at := fyne.NewPos(x, y); at != object.Position() {
		object.Move(at)
	}
	object.Resize(fyne.NewSize(width, height))
	r.objects = append(r.objects, object)
}

// CountVisibleRows returns how many rows fit.
func (g *Grid) CountVisibleRows() int { return g.computeViewport().rows }

// FindLastVisibleColumn returns the index of the rightmost visible column, or -1.
func (g *Grid) FindLastVisibleColumn() int {
	spans := g.computeViewport().spans
	if len(spans) == 0 {
		return -1
	}
	return spans[len(spans)-1].column
}
