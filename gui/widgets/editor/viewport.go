package editor

import (
	"math"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// The range of SetZoom. Each step makes a character one unit wider.
const (
	minZoom = -3
	maxZoom = 12
)

const (
	topPadding  = 4
	caretMargin = 3 // columns kept in view beside the caret
)

// A viewport is the part of the text that is in view. It counts in lines and
// columns, since a float32 position is not exact a million lines down.
type viewport struct {
	top    float64 // lines above the view
	left   float64 // columns before the view
	widest int     // the widest line seen since the last edit
	zoom   int
}

// A grid is the geometry of the view, in Fyne's units.
type grid struct {
	cell          fyne.Size
	textSize      float32
	gutter        float32 // the width of signs and line numbers
	top           float64
	left          int
	rows, columns float64 // how many fit
}

func (e *Editor) computeGrid() grid {
	// Cells are whole units wide, so that letters are evenly spaced and sharp.
	const sample = 100
	advance := fyne.MeasureText("0", sample, monospace).Width / sample
	width := max(4, float32(math.Round(float64(e.Theme().Size(theme.SizeNameText)*advance)))+float32(e.view.zoom))
	g := grid{textSize: width / advance, top: e.view.top, left: int(e.view.left)}
	g.cell = fyne.NewSize(width, float32(math.Round(float64(g.textSize)*1.45)))
	g.gutter = width * float32(max(2, len(strconv.Itoa(e.doc.LineCount())))+4)
	g.rows = max(1, float64((e.Size().Height-topPadding-ScrollBarSize)/g.cell.Height))
	g.columns = max(1, float64((e.Size().Width-g.gutter-ScrollBarSize)/width))
	return g
}

// computeX returns the left edge of a column.
func (g grid) computeX(column int) float32 { return g.gutter + float32(column-g.left)*g.cell.Width }

// computeY returns the top edge of a line.
func (g grid) computeY(line int) float32 {
	return topPadding + float32(math.Round((float64(line-1)-g.top)*float64(g.cell.Height)))
}

// locatePoint returns the line and column under a point.
func (g grid) locatePoint(p fyne.Position) (line int, column float64) {
	return int(math.Floor(g.top+float64((p.Y-topPadding)/g.cell.Height))) + 1,
		max(0, float64(g.left)+float64((p.X-g.gutter)/g.cell.Width))
}

// computePosition returns the top left corner of the character at an offset.
func (e *Editor) computePosition(g grid, offset int) fyne.Position {
	line := e.doc.LineAt(offset)
	return fyne.NewPos(g.computeX(e.doc.Line(line).Column(offset)), g.computeY(line))
}

// computeVisibleLines returns the first and last line of which any part is in view.
func (e *Editor) computeVisibleLines(g grid) (first, last int) {
	first, _ = g.locatePoint(fyne.Position{})
	last, _ = g.locatePoint(fyne.NewPos(0, e.Size().Height))
	return max(1, first), min(last, e.doc.LineCount())
}

func (e *Editor) isLineVisible(line int) bool {
	return float64(line-1) >= e.view.top && float64(line) <= e.view.top+e.computeGrid().rows
}

// clampViewport limits the scroll offsets to the text, and returns the resulting grid.
func (e *Editor) clampViewport() grid {
	g := e.computeGrid()
	e.view.top = max(0, min(e.view.top, float64(e.doc.LineCount())-math.Floor(g.rows)))
	g.top = e.view.top
	for number, last := e.computeVisibleLines(g); number <= last; number++ {
		line := e.doc.Line(number)
		e.view.widest = max(e.view.widest, line.Column(line.End))
	}
	e.view.left = max(0, min(e.view.left, e.computeScrollWidth(g)-math.Floor(g.columns)))
	g.left = int(e.view.left)
	return g
}

// computeScrollWidth returns the columns that can be scrolled through.
func (e *Editor) computeScrollWidth(g grid) float64 {
	if float64(e.view.widest) <= g.columns {
		return 0
	}
	return float64(e.view.widest + caretMargin)
}

// scrollIntoView scrolls no further than it takes to show an offset.
func (e *Editor) scrollIntoView(offset int) {
	g := e.computeGrid()
	line := e.doc.LineAt(offset)
	e.view.top = min(max(e.view.top, float64(line)-math.Floor(g.rows)), float64(line-1))
	column := float64(e.doc.Line(line).Column(offset))
	columns := math.Floor(g.columns)
	margin := min(caretMargin, math.Floor(columns/2))
	if column < e.view.left+margin && column+margin <= columns {
		e.view.left = 0
	}
	e.view.left = max(0, min(max(e.view.left, column+margin-columns), column-margin))
}

// jumpTo shows an offset. If that takes scrolling, the lines around it show too.
func (e *Editor) jumpTo(offset int) {
	if line := e.doc.LineAt(offset); !e.isLineVisible(line) {
		e.view.top = float64(line - 1 - int(e.computeGrid().rows/3))
	}
	e.scrollIntoView(offset)
}

func (e *Editor) scrollTo(left, top float64) {
	e.view.left, e.view.top = left, top
	e.completion = completion{}
	e.pointer.hideTooltip()
	e.Refresh()
}

// Zoom returns the zoom level, which is 0 at the theme's text size.
func (e *Editor) Zoom() int { return e.view.zoom }

// SetZoom makes the text larger or smaller.
func (e *Editor) SetZoom(level int) {
	e.update(func() {
		caretShown := e.isLineVisible(e.CaretLine())
		e.view.zoom = max(minZoom, min(level, maxZoom))
		if caretShown {
			e.scrollIntoView(e.doc.Caret())
		}
	})
}
