package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
)

// ScrollIntoView scrolls a control into view. Fyne does not when Tab reaches one, so
// each control that may lie in a scrolling pane calls this on gaining the focus.
func ScrollIntoView(control fyne.CanvasObject) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(control); c != nil {
		scrollTo(c.Content(), control)
	}
}

// scrollTo searches object for control, and scrolls every container on the path to it. It returns
// the control's offset from the top of object's parent.
func scrollTo(object, control fyne.CanvasObject) (top float32, found bool) {
	var children []fyne.CanvasObject
	switch o := object.(type) {
	case *fyne.Container:
		children = o.Objects
	case *refreshBoundary:
		children = []fyne.CanvasObject{o.content}
	case *container.Split:
		children = []fyne.CanvasObject{o.Leading, o.Trailing}
	case *container.Scroll:
		top, found = scrollTo(o.Content, control)
		if !found {
			return 0, false
		}
		top -= o.Content.Position().Y
		minimum := top + control.Size().Height - o.Size().Height
		if offset := min(max(o.Offset.Y, minimum), top); offset != o.Offset.Y {
			o.ScrollToOffset(fyne.NewPos(o.Offset.X, offset))
		}
		return o.Position().Y + top - o.Offset.Y, true
	}
	for _, child := range children {
		top, found = scrollTo(child, control)
		if found {
			return object.Position().Y + top, true
		}
	}
	return object.Position().Y, object == control
}

// A wheelOverlay forwards mouse wheel events to a scroll container. A text field under the pointer
// would otherwise consume them.
type wheelOverlay struct {
	widget.BaseWidget
	scroll *container.Scroll
}

// WithWheel returns a scrolling pane that gets the mouse wheel even over a field.
func WithWheel(scroll *container.Scroll) *fyne.Container {
	cover := &wheelOverlay{scroll: scroll}
	cover.ExtendBaseWidget(cover)
	return container.NewStack(scroll, cover)
}

func (c *wheelOverlay) Scrolled(event *fyne.ScrollEvent) { c.scroll.Scrolled(event) }

func (c *wheelOverlay) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout())
}

// NewShrinkingScroll returns a vertical scroll for content whose height changes.
// Fyne's own stays where it was when the content shrinks, and shows a gap below.
func NewShrinkingScroll(content fyne.CanvasObject) *container.Scroll {
	scroll := container.NewVScroll(nil)
	scroll.Content = container.New(clampScrollLayout{inner: layout.NewStackLayout(), scroll: scroll}, content)
	return scroll
}

// FitContent lays out the content of a shrinking scroll after its height has changed.
func FitContent(scroll *container.Scroll) {
	scroll.Content.Resize(scroll.Content.MinSize().Max(scroll.Size()))
	layOutRecursively(scroll.Content)
	canvas.Refresh(scroll)
}

type clampScrollLayout struct {
	inner  fyne.Layout
	scroll *container.Scroll
}

func (l clampScrollLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return l.inner.MinSize(objects)
}

func (l clampScrollLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	l.inner.Layout(objects, size)
	furthest := max(0, size.Height-l.scroll.Size().Height)
	if l.scroll.Offset.Y > furthest {
		l.scroll.Offset.Y = furthest
		l.scroll.Content.Move(fyne.NewPos(0, -furthest))
		l.scroll.Base.Refresh()
	}
}
