package accesslog

import (
	"strings"

	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
)

// Internals exported for the external tests.

const MaxAutoRecountRequests = maxAutoRecountRequests

// ChartText returns the labels that the chart draws.
func (p *Pane) ChartText() string {
	var words []string
	for _, object := range test.WidgetRenderer(p.chart).Objects() {
		if text, ok := object.(*canvas.Text); ok {
			words = append(words, text.Text)
		}
	}
	return strings.Join(words, "|")
}
