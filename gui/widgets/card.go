package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// CardColor is the background color of a card.
const CardColor = fynetheme.ColorNameOverlayBackground

// A Background is a filled rectangle with rounded corners that follows the theme.
type Background struct {
	widget.BaseWidget
	fill   fyne.ThemeColorName
	radius float32
}

// NewBackground returns a Background. If fill is "", it draws nothing.
func NewBackground(fill fyne.ThemeColorName, radius float32) *Background {
	p := &Background{fill: fill, radius: radius}
	p.ExtendBaseWidget(p)
	return p
}

// SetFill changes the fill color.
func (p *Background) SetFill(fill fyne.ThemeColorName) {
	p.fill = fill
	p.Refresh()
}

func (p *Background) CreateRenderer() fyne.WidgetRenderer {
	rect := &canvas.Rectangle{CornerRadius: p.radius}
	r := backgroundRenderer{WidgetRenderer: widget.NewSimpleRenderer(rect), background: p, rect: rect}
	r.Refresh()
	return r
}

type backgroundRenderer struct {
	fyne.WidgetRenderer
	background *Background
	rect       *canvas.Rectangle
}

func (r backgroundRenderer) Refresh() {
	r.rect.FillColor = nil
	if r.background.fill != "" {
		r.rect.FillColor = fynetheme.Color(r.background.fill)
	}
	r.rect.Refresh()
}

// NewCard puts object on a card with rounded corners, inset by margin.
func NewCard(margin float32, object fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewBackground(CardColor, 8), WithPadding(margin, object))
}

// A Tappable makes its content clickable, and highlights it on hover.
type Tappable struct {
	widget.BaseWidget
	content    fyne.CanvasObject
	background *Background
	onTapped   func()
	selected   bool
	hovered    bool
}

// NewTappable returns content that calls onTapped when it is clicked.
func NewTappable(content fyne.CanvasObject, onTapped func()) *Tappable {
	t := &Tappable{content: content, background: NewBackground("", 5), onTapped: onTapped}
	t.ExtendBaseWidget(t)
	return t
}

func (t *Tappable) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(t.background, t.content))
}

// SetSelected sets whether the content is highlighted as selected.
func (t *Tappable) SetSelected(selected bool) {
	t.selected = selected
	t.updateBackground()
}

func (t *Tappable) updateBackground() {
	switch {
	case t.selected:
		t.background.SetFill(fynetheme.ColorNameSelection)
	case t.hovered:
		t.background.SetFill(fynetheme.ColorNameHover)
	default:
		t.background.SetFill("")
	}
}

func (t *Tappable) Tapped(*fyne.PointEvent)        { t.onTapped() }
func (t *Tappable) Cursor() desktop.Cursor         { return desktop.PointerCursor }
func (t *Tappable) MouseMoved(*desktop.MouseEvent) {}

func (t *Tappable) MouseIn(*desktop.MouseEvent) {
	t.hovered = true
	t.updateBackground()
}

func (t *Tappable) MouseOut() {
	t.hovered = false
	t.updateBackground()
}
