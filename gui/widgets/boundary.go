package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// A refreshBoundary stops a parent's Refresh from reaching its content. Fyne refreshes a
// container's children recursively, and on a theme change it also refreshes every object directly,
// so an object would be drawn once for each ancestor container.
type refreshBoundary struct {
	widget.BaseWidget
	content fyne.CanvasObject
}

// NewRefreshBoundary wraps content so that only its owner or a theme change refreshes it.
func NewRefreshBoundary(content fyne.CanvasObject) fyne.CanvasObject {
	b := &refreshBoundary{content: content}
	b.ExtendBaseWidget(b)
	return b
}

func (b *refreshBoundary) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(b.content)
}

// Refresh does not refresh the content.
func (b *refreshBoundary) Refresh() { canvas.Refresh(b) }
