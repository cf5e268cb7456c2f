package editor

import (
	"image/color"
	"strconv"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"robotsmith/gui/widgets/editor/document"
)

// A row is the part of a line that is in view.
type row struct {
	document.Line
	number int
	cells  []coloredCell
}

type coloredCell struct {
	document.Cell
	color fyne.ThemeColorName
}

// layOutVisibleRows lays out what is in view, reusing the memory of old rows.
func (e *Editor) layOutVisibleRows(g grid, old []row) []row {
	first, last := e.computeVisibleLines(g)
	rows := make([]row, 0, max(0, last-first+1))
	lastColumn := g.left + int(g.columns+ScrollBarSize/float64(g.cell.Width))
	for number := first; number <= last; number++ {
		r := row{Line: e.doc.Line(number), number: number}
		if len(rows) < len(old) {
			r.cells = old[len(rows)].cells[:0]
		}
		head := r.Head()
		var spans []Span
		if e.Colorize != nil {
			spans = e.Colorize(number, head)
		}
		for c := range r.Cells(g.left) {
			if c.Column > lastColumn {
				break
			}
			at := min(c.Start-r.Start, len(head)-1) // the last color extends to the end of a very long line
			for len(spans) > 0 && spans[0].End <= at {
				spans = spans[1:]
			}
			name := theme.ColorNameForeground
			if len(spans) > 0 && spans[0].Start <= at {
				name = spans[0].Color
			}
			r.cells = append(r.cells, coloredCell{Cell: c, color: name})
		}
		rows = append(rows, r)
	}
	return rows
}

// computeUnderlineColumns returns the columns under a mark: at least one, so that it shows.
func computeUnderlineColumns(line document.Line, m Mark) (from, to int) {
	from = line.Column(m.Start)
	return from, max(from+1, line.Column(m.End))
}

// A painter draws one frame.
type painter struct {
	*Editor
	grid    grid
	surface *surface
}

func (p painter) paint(rows []row) {
	width := p.Size().Width
	p.surface.fill(0, 0, width, p.Size().Height, p.getColor(theme.ColorNameInputBackground))
	caretLine := p.CaretLine()
	highlighted := p.HighlightedLine()
	for _, r := range rows {
		y := p.grid.computeY(r.number)
		p.surface.clipLeft(0)
		if r.number == highlighted {
			p.surface.fill(0, y, width, p.grid.cell.Height, withAlpha(p.getColor(p.marks.highlight.Color), 0.16))
			p.surface.drawLetter('▸', p.grid.gutter-1.5*p.grid.cell.Width, y, p.grid.cell.Height, p.getColor(p.marks.highlight.Color))
		}
		if r.number == caretLine {
			p.surface.fill(0, y, width, p.grid.cell.Height, withAlpha(p.getColor(theme.ColorNameForeground), 0.06))
		}
		p.paintGutter(r, r.number == caretLine)
		p.surface.clipLeft(p.grid.gutter)
		p.paintMatches(r)
		p.paintSelection(r)
		p.paintText(r)
		p.paintUnderlines(r)
	}
	if p.computeScrollWidth(p.grid) > 0 { // or the bar would seem to strike a line out
		p.surface.clipLeft(0)
		p.surface.fill(0, p.Size().Height-ScrollBarSize, width, ScrollBarSize, p.getColor(theme.ColorNameInputBackground))
	}
}

func (p painter) paintGutter(r row, current bool) {
	g := p.grid
	foreground := p.getColor(theme.ColorNamePlaceHolder)
	if current {
		foreground = p.getColor(theme.ColorNameForeground)
	}
	number := strconv.Itoa(r.number)
	for i, digit := range number {
		p.surface.drawLetter(digit, g.gutter-float32(len(number)-i)*g.cell.Width-1.75*g.cell.Width, g.computeY(r.number), g.cell.Height, foreground)
	}
	if marks := p.ListMarks(r.number); len(marks) > 0 {
		worst := Note
		for _, m := range marks {
			worst = max(worst, m.Severity)
		}
		p.surface.drawLetter(worst.symbol(), 0.625*g.cell.Width, g.computeY(r.number), g.cell.Height, p.getColor(worst.color()))
	}
}

// shade fills the columns from one up to another, as far as they are in view.
func (p painter) shade(r row, from, to int, foreground color.Color) {
	x, width := p.computeSpan(from, to)
	p.surface.fill(x, p.grid.computeY(r.number), width, p.grid.cell.Height, foreground)
}

func (p painter) computeSpan(from, to int) (x, width float32) {
	x = max(p.grid.computeX(from), 0)
	return x, max(0, min(p.grid.computeX(to), p.Size().Width)-x)
}

func (p painter) paintMatches(r row) {
	if p.query.Text == "" || len(r.cells) == 0 {
		return
	}
	size, cells := len(p.query.Text), r.cells
	from := max(r.Start, cells[0].Start-size)
	foreground := p.getColor(p.MatchColor)
	for at := range p.query.FindAll(p.doc.Slice(from, min(r.End, cells[len(cells)-1].End()+size))) {
		for ; len(cells) > 0 && cells[0].Start < from+at+size; cells = cells[1:] {
			if c := cells[0]; c.End() > from+at {
				p.shade(r, c.Column, c.Column+c.Width, foreground)
			}
		}
	}
}

func (p painter) paintSelection(r row) {
	start, end := p.doc.Selection()
	if start == end || start > r.End || end <= r.Start {
		return
	}
	to := r.Column(end)
	if end > r.End {
		to++ // the line break
	}
	from := r.Column(start)
	switch {
	case p.focused:
		p.shade(r, from, to, p.getColor(theme.ColorNameFocus))
	case end-start == len(p.query.Text): // the selected match
		x, width := p.computeSpan(from, to)
		p.surface.drawFrame(x-1, p.grid.computeY(r.number), width+2, p.grid.cell.Height, p.getColor(theme.ColorNamePrimary))
	default:
		p.shade(r, from, to, p.getColor(theme.ColorNameSelection))
	}
}

func (p painter) paintText(r row) {
	g, y := p.grid, p.grid.computeY(r.number)
	var name fyne.ThemeColorName
	var foreground color.Color
	for _, c := range r.cells {
		if c.color != name {
			name, foreground = c.color, p.getColor(c.color)
		}
		switch letter, _ := utf8.DecodeRuneInString(c.Text); {
		case c.Hidden:
			p.paintPlaceholder(c.Cell, y)
		case letter > ' ' && p.surface.canDraw(c.Text):
			p.surface.drawLetter(letter, g.computeX(c.Column), y, g.cell.Height, foreground)
		}
	}
}

// paintPlaceholder draws a hidden character as its name in a box, so that it cannot
// be taken for text that spells the same.
func (p painter) paintPlaceholder(c document.Cell, y float32) {
	g := p.grid
	label := c.Label()
	if len(label) > c.Width {
		label = "?"
	}
	x := g.computeX(c.Column)
	width := float32(c.Width) * g.cell.Width
	foreground := p.getColor(theme.ColorNameForeground)
	p.surface.fill(x, y+1, width-1, g.cell.Height-2, withAlpha(foreground, 0.22))
	x += (width - float32(len(label))*g.cell.Width) / 2
	for i, letter := range label {
		p.surface.drawLetter(letter, x+float32(i)*g.cell.Width, y, g.cell.Height, foreground)
	}
}

func (p painter) paintUnderlines(r row) {
	const maximum = 16 // more on one line would only cover each other
	marks := p.ListMarks(r.number)
	for level := Note; level <= Error; level++ {
		drawn := 0
		for _, m := range marks {
			if m.Severity != level || drawn == maximum {
				continue
			}
			drawn++
			from, to := computeUnderlineColumns(r.Line, m)
			// The line breaks at each underscore, which it would otherwise hide.
			for _, c := range r.cells {
				if c.Text == "_" && c.Column >= from && c.Column < to {
					p.underlineColumns(r, from, c.Column, level)
					from = c.Column + 1
				}
			}
			p.underlineColumns(r, from, to, level)
		}
	}
}

func (p painter) underlineColumns(r row, from, to int, level Severity) {
	x, width := p.computeSpan(from, to)
	y := p.grid.computeY(r.number+1) - 3
	if level == Note {
		p.surface.drawDots(x, y+1, width, p.getColor(level.color()))
	} else {
		p.surface.drawWave(x, y, width, p.getColor(level.color()))
	}
}
