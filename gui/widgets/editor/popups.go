package editor

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// The tooltip and the list of choices are drawn inside the editor, because a Fyne pop-up would take
// the focus and the next click.

const (
	listRows           = 8
	maxTooltipMessages = 3
	tooltipWidth       = 420
	popupPadding       = 4
)

func (e *Editor) newPopupFrame(size fyne.Size) *canvas.Rectangle {
	frame := canvas.NewRectangle(e.getColor(theme.ColorNameOverlayBackground))
	frame.StrokeColor = withAlpha(e.getColor(theme.ColorNameForeground), 0.35)
	frame.StrokeWidth = 1
	frame.CornerRadius = popupPadding
	frame.Resize(size)
	return frame
}

// positionPopup puts popup below the line whose top is at the given point, or above it if it fits
// only there.
func (e *Editor) positionPopup(popup fyne.CanvasObject, g grid, at fyne.Position) {
	size := popup.Size()
	y := at.Y + g.cell.Height
	if below := e.Size().Height - y; size.Height > below && at.Y > below {
		y = max(0, at.Y-size.Height)
	}
	popup.Move(fyne.NewPos(max(0, min(at.X, e.Size().Width-size.Width-popupPadding)), y))
}

// newTooltip returns the messages of the marks under the pointer.
func (e *Editor) newTooltip(g grid) fyne.CanvasObject {
	var messages []string
	for i, m := range e.pointer.tooltipMarks {
		if i == maxTooltipMessages {
			messages = append(messages, fmt.Sprintf("and %d more", len(e.pointer.tooltipMarks)-i))
			break
		}
		messages = append(messages, m.Message)
	}
	label := widget.NewLabel(strings.Join(messages, "\n\n"))
	width := min(label.MinSize().Width+1, tooltipWidth, e.Size().Width-2*popupPadding)
	label.Wrapping = fyne.TextWrapWord
	label.Resize(fyne.NewSize(width, 0))
	label.Refresh()
	label.Resize(fyne.NewSize(width, label.MinSize().Height))

	tip := container.NewWithoutLayout(e.newPopupFrame(label.Size()), label)
	tip.Resize(label.Size())
	e.positionPopup(tip, g, fyne.NewPos(e.pointer.at.X, g.computeY(e.pointer.tooltipLine)))
	return tip
}

// A choiceList shows the completions.
type choiceList struct {
	widget.BaseWidget
	editor    *Editor
	content   *fyne.Container
	rows      int
	rowHeight float32
}

func newChoiceList(e *Editor) *choiceList {
	l := &choiceList{editor: e, content: container.NewWithoutLayout()}
	l.ExtendBaseWidget(l)
	return l
}

func (l *choiceList) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(l.content) }

func (l *choiceList) Cursor() desktop.Cursor { return desktop.DefaultCursor }

func (l *choiceList) Tapped(event *fyne.PointEvent) {
	if row := int((event.Position.Y - popupPadding) / l.rowHeight); row < l.rows && l.editor.completion.isOpen() {
		l.editor.accept(l.editor.completion.first + row)
	}
}

func (l *choiceList) Scrolled(event *fyne.ScrollEvent) {
	c := &l.editor.completion
	if event.Scrolled.DY > 0 {
		c.selected = max(c.first-1, 0)
	} else {
		c.selected = min(c.first+l.rows, len(c.Choices)-1)
	}
	l.editor.Refresh()
}

// fill lays out the choices in view beside the text that they would replace.
func (l *choiceList) fill(g grid) {
	const inset, gap = 2 * popupPadding, 24
	e, c := l.editor, &l.editor.completion
	at := e.computePosition(g, c.lineStart+c.Start).SubtractXY(inset, 0)
	l.rowHeight = g.cell.Height + popupPadding
	available := max(at.Y, e.Size().Height-at.Y-g.cell.Height) - 2*popupPadding
	l.rows = max(1, min(len(c.Choices), listRows, int(available/l.rowHeight)-1))
	c.first = max(0, min(max(c.first, c.selected-l.rows+1), c.selected))

	small := g.textSize * 0.9
	hint := "Tab completes · ↑↓ choose · Esc closes"
	if len(c.Choices) > l.rows {
		hint = fmt.Sprintf("%d choices · %s", len(c.Choices), hint)
	}
	var textWidth, detailWidth float32
	for _, choice := range c.Choices {
		textWidth = max(textWidth, float32(len(choice.Text))*g.cell.Width)
		detailWidth = max(detailWidth, fyne.MeasureText(choice.Detail, small, fyne.TextStyle{}).Width)
	}
	width := max(textWidth+gap+detailWidth, fyne.MeasureText(hint, small, fyne.TextStyle{}).Width) + 2*inset
	l.Resize(fyne.NewSize(min(width, e.Size().Width-popupPadding), float32(l.rows+1)*l.rowHeight+2*popupPadding))
	e.positionPopup(l, g, at)

	objects := []fyne.CanvasObject{e.newPopupFrame(l.Size())}
	add := func(object fyne.CanvasObject, x float32, row int, width float32) {
		object.Move(fyne.NewPos(x, popupPadding+float32(row)*l.rowHeight))
		object.Resize(fyne.NewSize(width, l.rowHeight))
		objects = append(objects, object)
	}
	plain := e.getColor(theme.ColorNameForeground)
	faint := e.getColor(theme.ColorNamePlaceHolder)
	for row, choice := range c.Choices[c.first : c.first+l.rows] {
		detail := faint
		if c.first+row == c.selected {
			add(canvas.NewRectangle(e.getColor(theme.ColorNameSelection)), 1, row, l.Size().Width-2)
			detail = plain
		}
		add(&canvas.Text{Text: choice.Text, Color: plain, TextSize: g.textSize, TextStyle: monospace}, inset, row, textWidth)
		add(&canvas.Text{Text: choice.Detail, Color: detail, TextSize: small}, inset+textWidth+gap, row, detailWidth)
	}
	add(&canvas.Text{Text: hint, Color: faint, TextSize: small}, inset, l.rows, width)
	l.content.Objects = objects
}
