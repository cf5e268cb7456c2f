package accesslog

import (
	"math"

	"fyne.io/fyne/v2"

	"robotsmith/gui/widgets"
)

const gap = 8

// bodyLayout puts the findings beside the evidence panel, or centers them while that panel is
// hidden.
type bodyLayout struct{}

func (bodyLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(600, 300) }

func (bodyLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const readableWidth = 720
	findings, evidence := objects[0], objects[1]
	height := size.Height - gap
	if !evidence.Visible() {
		width := min(readableWidth, size.Width-2*gap)
		setBounds(findings, (size.Width-width)/2, 0, width, height)
		return
	}
	width := min(readableWidth, (size.Width-3*gap)/2)
	setBounds(findings, gap, 0, width, height)
	setBounds(evidence, width+2*gap, 0, size.Width-width-3*gap, height)
}

// evidenceLayout stacks the chart, the table and the details. The details get the height that a
// short table does not use.
type evidenceLayout struct{ table *widgets.RowTable }

func (evidenceLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l evidenceLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const cardMargins = 8
	available := size.Height - 2*gap
	chart := 0.38 * available
	table := min(0.36*available, l.table.FullHeight()+cardMargins)
	var y float32
	for i, height := range []float32{chart, table, available - chart - table} {
		setBounds(objects[i], 0, y, size.Width, height)
		y += height + gap
	}
}

// setBounds rounds the edges to whole units; otherwise text blurs and stacked bars have gaps.
func setBounds(object fyne.CanvasObject, x, y, width, height float32) {
	object.Move(fyne.NewPos(round(x), round(y)))
	object.Resize(fyne.NewSize(round(x+width)-round(x), round(y+height)-round(y)))
}

func round(v float32) float32 { return float32(math.Round(float64(v))) }
