package editor

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const minThumb = 28

// A ScrollBar scrolls a view along one axis. Fyne has no standalone scroll bar.
type ScrollBar struct {
	widget.BaseWidget
	scrollTo func(offset float64)
	vertical bool
	thumb    *canvas.Rectangle
	hovered  bool

	start, length float32 // of the thumb
	limit         float64 // the offset with the thumb at the far end
	grabOffset    float32 // where the thumb is held
}

// ScrollBarSize is the thickness to give a ScrollBar.
const ScrollBarSize = 12

// NewScrollBar returns a bar that calls scrollTo as it is dragged.
func NewScrollBar(vertical bool, scrollTo func(offset float64)) *ScrollBar {
	b := &ScrollBar{scrollTo: scrollTo, vertical: vertical, thumb: &canvas.Rectangle{CornerRadius: ScrollBarSize / 4}}
	b.ExtendBaseWidget(b)
	return b
}

func (b *ScrollBar) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout(b.thumb))
}

// projectOnAxis returns the part of a position or size that lies along the bar.
func (b *ScrollBar) projectOnAxis(v fyne.Vector2) float32 {
	x, y := v.Components()
	if b.vertical {
		return y
	}
	return x
}

// Set places the thumb for a view that shows a part of total, from offset on.
func (b *ScrollBar) Set(offset, shown, total float64) {
	const inset = ScrollBarSize / 4
	b.limit = total - math.Floor(shown)
	b.Hidden = b.limit <= 0
	if b.Hidden {
		return
	}
	track := b.projectOnAxis(b.Size())
	b.length = min(track, max(minThumb, track*float32(math.Floor(shown)/total)))
	b.start = (track - b.length) * float32(offset/b.limit)
	if b.vertical {
		b.thumb.Move(fyne.NewPos(inset, b.start))
		b.thumb.Resize(fyne.NewSize(ScrollBarSize-2*inset, b.length))
	} else {
		b.thumb.Move(fyne.NewPos(b.start, inset))
		b.thumb.Resize(fyne.NewSize(b.length, ScrollBarSize-2*inset))
	}
	b.colorThumb()
}

func (b *ScrollBar) colorThumb() {
	strength := 0.35
	if b.hovered {
		strength = 0.6
	}
	b.thumb.FillColor = withAlpha(theme.ColorForWidget(theme.ColorNameForeground, b), strength)
}

// MouseDown starts a drag of the thumb, first moving it to the pointer if necessary.
func (b *ScrollBar) MouseDown(event *desktop.MouseEvent) {
	b.grabOffset = b.projectOnAxis(event.Position) - b.start
	if b.grabOffset < 0 || b.grabOffset > b.length {
		b.grabOffset = b.length / 2
		b.Dragged(&fyne.DragEvent{PointEvent: event.PointEvent})
	}
}

func (b *ScrollBar) Dragged(event *fyne.DragEvent) {
	offset := math.Round(b.limit * float64((b.projectOnAxis(event.Position)-b.grabOffset)/max(1, b.projectOnAxis(b.Size())-b.length)))
	b.scrollTo(offset)
}

func (b *ScrollBar) hover(hovered bool) {
	b.hovered = hovered
	b.colorThumb()
	b.thumb.Refresh()
}

func (b *ScrollBar) MouseIn(*desktop.MouseEvent)    { b.hover(true) }
func (b *ScrollBar) MouseOut()                      { b.hover(false) }
func (b *ScrollBar) MouseMoved(*desktop.MouseEvent) {}
func (b *ScrollBar) MouseUp(*desktop.MouseEvent)    {}
func (b *ScrollBar) DragEnd()                       {}
func (b *ScrollBar) Cursor() desktop.Cursor         { return desktop.DefaultCursor }
