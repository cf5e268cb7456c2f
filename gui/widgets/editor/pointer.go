package editor

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

const tooltipDelay = 350 * time.Millisecond

// pointer is the state of the mouse. Its delays are Fyne animations, which
// tick on the UI goroutine and cost nothing once they end.
type pointer struct {
	at        fyne.Position
	clicks    int // in quick succession
	clickedAt fyne.Position
	clickTime time.Time

	// While selecting, unit gives the character, word or line around an
	// offset, and the first one taken stays selected.
	unit                 func(offset int) (start, end int)
	firstStart, firstEnd int
	autoScroll           *fyne.Animation

	tooltipMarks   []Mark // the marks under the pointer
	tooltipLine    int
	isTooltipShown bool
	tooltipTimer   *fyne.Animation
}

// Cursor returns the text cursor, or an arrow over the gutter.
func (e *Editor) Cursor() desktop.Cursor {
	if e.pointer.at.X < e.computeGrid().gutter {
		return desktop.DefaultCursor
	}
	return desktop.TextCursor
}

// MouseDown places the caret. Two clicks select a word; three, or one in the
// gutter, select a line.
func (e *Editor) MouseDown(event *desktop.MouseEvent) {
	e.Focus()
	p := &e.pointer
	p.at, p.unit = event.Position, nil
	offset := e.findOffset(p.at)
	start, end := e.doc.Selection()
	if event.Button == desktop.MouseButtonSecondary && (offset < start || offset > end) {
		e.update(func() { e.doc.MoveTo(offset, false) })
	}
	if event.Button != desktop.MouseButtonPrimary {
		return
	}

	switch clicks := p.countClick(); {
	case clicks == 3 || p.at.X < e.computeGrid().gutter-e.computeGrid().cell.Width:
		p.unit = e.doc.FindLine
	case clicks == 2:
		p.unit = e.doc.FindWord
		offset = e.findOffset(p.at.SubtractXY(e.computeGrid().cell.Width/2, 0)) // the character under it, not the gap nearest
	default:
		p.unit = func(offset int) (int, int) { return offset, offset }
	}
	if event.Modifier&fyne.KeyModifierShift != 0 {
		anchor := start + end - e.doc.Caret()
		p.firstStart, p.firstEnd = anchor, anchor
	} else {
		p.firstStart, p.firstEnd = p.unit(offset)
	}
	e.selectTo(offset)
}

// countClick returns 1, 2 or 3. Fyne's double tap would delay every single click, and Fyne has no
// triple tap.
func (p *pointer) countClick() int {
	const slack = 4
	moved := p.at.Subtract(p.clickedAt)
	if time.Since(p.clickTime) > 400*time.Millisecond || max(moved.X, -moved.X, moved.Y, -moved.Y) > slack {
		p.clicks = 0
	}
	p.clicks = p.clicks%3 + 1
	p.clickedAt = p.at
	p.clickTime = time.Now()
	return p.clicks
}

// MouseUp ends a selection.
func (e *Editor) MouseUp(*desktop.MouseEvent) { e.DragEnd() }

// Dragged extends the selection, and scrolls while the pointer is past an edge.
func (e *Editor) Dragged(event *fyne.DragEvent) {
	p := &e.pointer
	if p.unit == nil {
		return
	}
	p.at = event.Position
	e.selectTo(e.findOffset(p.at))
	if p.autoScroll == nil {
		p.autoScroll = fyne.NewAnimation(time.Second, func(float32) { e.scrollToPointer() })
		p.autoScroll.RepeatCount = fyne.AnimationRepeatForever
		p.autoScroll.Start()
	}
}

// DragEnd ends a selection.
func (e *Editor) DragEnd() {
	stopAnimation(&e.pointer.autoScroll)
	e.pointer.unit = nil
}

// scrollToPointer scrolls for one frame, in proportion to the pointer's distance outside the view.
func (e *Editor) scrollToPointer() {
	const speed = 0.25 // of the distance, each frame
	g, at := e.computeGrid(), e.pointer.at
	dx := at.X - max(g.gutter, min(at.X, e.Size().Width-ScrollBarSize))
	dy := at.Y - max(0, min(at.Y, e.Size().Height-ScrollBarSize))
	if e.pointer.unit == nil || dx == 0 && dy == 0 {
		return
	}
	e.view.left += float64(dx / g.cell.Width * speed)
	e.view.top += float64(dy / g.cell.Height * speed)
	e.clampViewport()
	e.selectTo(e.findOffset(at))
}

func (e *Editor) selectTo(offset int) {
	p := &e.pointer
	e.update(func() {
		if start, end := p.unit(offset); start < p.firstStart {
			e.doc.Select(p.firstEnd, start)
		} else {
			e.doc.Select(p.firstStart, max(end, p.firstEnd))
		}
	})
}

// findOffset returns the caret position in view that is nearest to a point.
func (e *Editor) findOffset(p fyne.Position) int {
	g := e.computeGrid()
	line, column := g.locatePoint(fyne.NewPos(max(g.gutter, min(p.X, e.Size().Width)), max(0, min(p.Y, e.Size().Height))))
	if line > e.doc.LineCount() {
		return e.doc.Len()
	}
	return e.doc.Line(max(1, line)).Offset(column)
}

// TappedSecondary opens the context menu.
func (e *Editor) TappedSecondary(event *fyne.PointEvent) { e.showMenu(event.Position) }

func (e *Editor) showMenu(at fyne.Position) {
	if c := e.canvas(); c != nil && e.ContextMenu != nil {
		widget.ShowPopUpMenuAtRelativePosition(e.ContextMenu(), c, at, e)
	}
}

// Scrolled scrolls; sideways with Shift. With Ctrl or Cmd it zooms.
func (e *Editor) Scrolled(event *fyne.ScrollEvent) {
	const speed = 2.25 // makes one notch of a wheel about three lines
	dx, dy := event.Scrolled.DX, event.Scrolled.DY
	switch zooming := getModifiers()&fyne.KeyModifierShortcutDefault != 0; {
	case zooming && dy > 0:
		e.SetZoom(e.view.zoom + 1)
	case zooming && dy < 0:
		e.SetZoom(e.view.zoom - 1)
	default:
		if IsShiftPressed() && dx == 0 {
			dx, dy = dy, 0
		}
		cell := e.computeGrid().cell
		e.scrollTo(e.view.left-float64(speed*dx/cell.Width), e.view.top-float64(speed*dy/cell.Height))
	}
}

// MouseIn is MouseMoved for a pointer that has just arrived.
func (e *Editor) MouseIn(event *desktop.MouseEvent) { e.MouseMoved(event) }

// MouseMoved shows the messages of the marks that the pointer comes to rest on.
func (e *Editor) MouseMoved(event *desktop.MouseEvent) {
	p := &e.pointer
	p.at = event.Position
	line, tip := e.findMarks(p.at)
	if line == p.tooltipLine && slices.Equal(tip, p.tooltipMarks) {
		return
	}
	e.MouseOut()
	if len(tip) == 0 {
		return
	}
	p.tooltipMarks, p.tooltipLine = tip, line
	p.tooltipTimer = fyne.NewAnimation(tooltipDelay, func(done float32) {
		if done == 1 && p.tooltipMarks != nil {
			p.isTooltipShown = true
			e.Refresh()
		}
	})
	p.tooltipTimer.Start()
}

// MouseOut hides any message.
func (e *Editor) MouseOut() {
	shown := e.pointer.isTooltipShown
	e.pointer.hideTooltip()
	if shown {
		e.Refresh()
	}
}

func (p *pointer) hideTooltip() {
	stopAnimation(&p.tooltipTimer)
	p.tooltipMarks, p.isTooltipShown = nil, false
}

// findMarks returns the marks under a point: in the gutter, all on that line.
func (e *Editor) findMarks(p fyne.Position) (number int, found []Mark) {
	g := e.computeGrid()
	number, column := g.locatePoint(p)
	if number < 1 || number > e.doc.LineCount() {
		return 0, nil
	}
	line := e.doc.Line(number)
	inGutter := p.X < g.gutter
	for _, m := range e.ListMarks(number) {
		if from, to := computeUnderlineColumns(line, m); inGutter || float64(from) <= column && column < float64(to) {
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, func(a, b Mark) int { return int(b.Severity - a.Severity) })
	if message := e.marks.highlight.Message; inGutter && number == e.HighlightedLine() && message != "" {
		found = append(found, Mark{Message: message})
	}
	return number, found
}

func stopAnimation(animation **fyne.Animation) {
	if *animation != nil {
		(*animation).Stop()
		*animation = nil
	}
}
