package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/sanitize"
)

// A monoLine draws monospaced text in two-character segments. Fyne caches a texture of every drawn
// string for a minute, so scrolling through a million whole URLs would exhaust memory, while the
// number of pairs is bounded.
type monoLine struct {
	segments     []*canvas.Text
	fallbackCell *Cell // for text beyond ASCII, whose widths vary
}

// draw appends the objects that show text, truncated in the middle if it does not fit.
func (m *monoLine) draw(objects []fyne.CanvasObject, text string, at fyne.Position, available fyne.Size) []fyne.CanvasObject {
	style := fyne.TextStyle{Monospace: true}
	size := fynetheme.TextSize() - 1
	advance := fyne.MeasureText("MMMMMMMMMM", size, style).Width / 10
	fits := max(0, int(available.Width/advance))
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		if m.fallbackCell == nil {
			m.fallbackCell = NewCell(CellContent{})
		}
		m.fallbackCell.Content = CellContent{Text: sanitize.Truncate(text, fits), Style: style}
		m.fallbackCell.Move(at.SubtractXY(cellMargin, 0))
		m.fallbackCell.Resize(available.AddWidthHeight(2*cellMargin, 0))
		m.fallbackCell.Refresh()
		return append(objects, m.fallbackCell)
	}
	runes := []rune(text[:min(len(text), fits)])
	if len(text) > fits && fits > 0 { // URLs differ most at their ends
		head := fits / 2
		runes = append(append(runes[:head], '…'), []rune(text[len(text)-(fits-head-1):])...)
	}
	foreground := fynetheme.Color(fynetheme.ColorNameForeground)
	for i := 0; 2*i < len(runes); i++ {
		if i == len(m.segments) {
			m.segments = append(m.segments, &canvas.Text{TextStyle: style})
		}
		piece := m.segments[i]
		piece.Text = string(runes[2*i : min(2*i+2, len(runes))])
		piece.TextSize = size
		piece.Color = foreground
		if spot := at.AddXY(float32(2*i)*advance, 0); spot != piece.Position() {
			piece.Move(spot)
		}
		piece.Resize(fyne.NewSize(2*advance, available.Height))
		objects = append(objects, piece)
	}
	return objects
}
