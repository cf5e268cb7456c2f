package urllist

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

// A tile is one box of a treemap.
type tile struct {
	size     float64
	lines    []widgets.CellContent // lines that do not fit are omitted
	fill     fyne.ThemeColorName
	bar      float32 // the width of the bottom bar, as a fraction of the tile's width
	barColor fyne.ThemeColorName
	outlined bool
	selected bool
}

// A treemap shows tiles with areas proportional to their sizes.
type treemap struct {
	widget.BaseWidget
	onSelect func(index int) // by a click, Enter or Space
	onHover  func(index int) // by the pointer or the arrow keys; -1 for none

	tiles   []tile
	hovered int
}

const (
	treemapHeight = 156
	tileGap       = 3
	tileLine      = 18
	tileBar       = 4
)

func newTreemap(onPick, onHover func(index int)) *treemap {
	m := &treemap{onSelect: onPick, onHover: onHover, hovered: -1}
	m.ExtendBaseWidget(m)
	return m
}

func (m *treemap) setTiles(tiles []tile) {
	m.tiles = tiles
	m.hovered = -1
	m.Refresh()
}

func (m *treemap) computeBoxes() []box {
	sizes := make([]float64, len(m.tiles))
	for i, t := range m.tiles {
		sizes[i] = t.size
	}
	return squarify(sizes, box{width: m.Size().Width, height: m.Size().Height})
}

func (m *treemap) findTile(at fyne.Position) int {
	return slices.IndexFunc(m.computeBoxes(), func(b box) bool { return b.contains(at.X, at.Y) })
}

func (m *treemap) setHovered(index int) {
	if index != m.hovered {
		m.hovered = index
		m.Refresh()
		m.onHover(index)
	}
}

func (m *treemap) Tapped(event *fyne.PointEvent) {
	if index := m.findTile(event.Position); index >= 0 {
		m.onSelect(index)
	}
}

func (m *treemap) TypedKey(event *fyne.KeyEvent) {
	if widgets.PassToWindow(m, event.Name) || len(m.tiles) == 0 {
		return
	}
	switch event.Name {
	case fyne.KeyRight, fyne.KeyDown:
		m.setHovered(min(m.hovered+1, len(m.tiles)-1))
	case fyne.KeyLeft, fyne.KeyUp:
		m.setHovered(max(m.hovered-1, 0))
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		m.onSelect(max(m.hovered, 0))
	}
}

func (m *treemap) MouseIn(event *desktop.MouseEvent)    { m.MouseMoved(event) }
func (m *treemap) MouseMoved(event *desktop.MouseEvent) { m.setHovered(m.findTile(event.Position)) }
func (m *treemap) MouseOut()                            { m.setHovered(-1) }
func (m *treemap) Cursor() desktop.Cursor               { return desktop.PointerCursor }
func (m *treemap) FocusGained()                         { m.setHovered(min(0, len(m.tiles)-1)) }
func (m *treemap) FocusLost()                           { m.setHovered(-1) }
func (m *treemap) TypedRune(rune)                       {}

func (m *treemap) CreateRenderer() fyne.WidgetRenderer {
	r := &treemapRenderer{treemap: m}
	r.Refresh()
	return r
}

type treemapRenderer struct {
	treemap *treemap
	objects []fyne.CanvasObject

	// These are reused. Fyne lays a widget out again when it finds a new object in
	// it, so a layout that made new ones would never end.
	cells                     []*widgets.Cell
	rectangles                []*canvas.Rectangle
	usedCells, usedRectangles int
}

func (r *treemapRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *treemapRenderer) Destroy()                     {}
func (r *treemapRenderer) MinSize() fyne.Size           { return fyne.NewSize(100, treemapHeight) }
func (r *treemapRenderer) Layout(fyne.Size)             { r.Refresh() }

func (r *treemapRenderer) Refresh() {
	m := r.treemap
	r.objects = r.objects[:0]
	r.usedCells, r.usedRectangles = 0, 0
	for i, b := range m.computeBoxes() {
		r.paint(m.tiles[i], b.inset(tileGap/2.0), i == m.hovered)
	}
	canvas.Refresh(m)
}

func (r *treemapRenderer) paint(t tile, b box, isHovered bool) {
	ground := r.nextRectangle(t.fill, 4)
	switch {
	case t.selected || isHovered:
		ground.StrokeColor, ground.StrokeWidth = fynetheme.Color(theme.Note), 2
	case t.outlined:
		ground.StrokeColor, ground.StrokeWidth = fynetheme.Color(fynetheme.ColorNameForeground), 2
	}
	r.setBounds(ground, b)
	inner := b.inset(3)
	if t.bar > 0 {
		bar := box{x: inner.x, y: inner.y + inner.height - tileBar, width: max(2, inner.width*t.bar), height: tileBar}
		r.setBounds(r.nextRectangle(t.barColor, 2), bar)
		inner.height -= tileBar
	}
	if inner.width < widgets.IconSize+6 {
		return
	}
	for i, line := range t.lines[:max(0, min(len(t.lines), int(inner.height/tileLine)))] {
		if r.usedCells == len(r.cells) {
			r.cells = append(r.cells, widgets.NewCell(line))
		}
		cell := r.cells[r.usedCells]
		r.usedCells++
		r.setBounds(cell, box{x: b.x, y: inner.y + float32(i)*tileLine, width: b.width, height: tileLine})
		cell.Set(line)
	}
}

func (r *treemapRenderer) nextRectangle(fill fyne.ThemeColorName, radius float32) *canvas.Rectangle {
	if r.usedRectangles == len(r.rectangles) {
		r.rectangles = append(r.rectangles, &canvas.Rectangle{})
	}
	rect := r.rectangles[r.usedRectangles]
	r.usedRectangles++
	rect.FillColor, rect.CornerRadius = fynetheme.Color(fill), radius
	rect.StrokeColor, rect.StrokeWidth = nil, 0
	return rect
}

func (r *treemapRenderer) setBounds(object fyne.CanvasObject, b box) {
	object.Move(fyne.NewPos(b.x, b.y))
	object.Resize(fyne.NewSize(b.width, b.height))
	r.objects = append(r.objects, object)
}
