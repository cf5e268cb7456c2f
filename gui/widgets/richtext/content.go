package richtext

import (
	"cmp"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

// A pageContent is the scrolled content of a Page. It draws the visible blocks and handles pointer
// events.
type pageContent struct {
	widget.BaseWidget
	page  *Page
	links []linkArea // as last drawn
}

type linkArea struct {
	target
	at   fyne.Position
	size fyne.Size
}

func newPageContent(p *Page) *pageContent {
	s := &pageContent{page: p}
	s.ExtendBaseWidget(s)
	return s
}

func (s *pageContent) findTarget(at fyne.Position) target {
	for _, l := range s.links {
		if d := at.Subtract(l.at); d.X >= 0 && d.Y >= 0 && d.X < l.size.Width && d.Y < l.size.Height {
			return l.target
		}
	}
	if t := (target{block: s.page.findBlock(at.Y), span: -1}); s.page.getAction(t) != nil && at.Y >= s.page.layouts[t.block].top {
		return t
	}
	return noTarget
}

func (s *pageContent) Tapped(event *fyne.PointEvent) {
	if action := s.page.getAction(s.findTarget(event.Position)); action != nil {
		action()
	}
}

func (s *pageContent) MouseIn(event *desktop.MouseEvent)    { s.MouseMoved(event) }
func (s *pageContent) MouseMoved(event *desktop.MouseEvent) { s.hover(s.findTarget(event.Position)) }
func (s *pageContent) MouseOut()                            { s.hover(noTarget) }

func (s *pageContent) hover(t target) {
	if t != s.page.hovered {
		s.page.hovered = t
		s.Refresh()
	}
}

func (s *pageContent) Cursor() desktop.Cursor {
	if s.page.hovered != noTarget {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

func (s *pageContent) CreateRenderer() fyne.WidgetRenderer {
	r := &pageRenderer{content: s}
	r.Refresh()
	return r
}

type pageRenderer struct {
	content   *pageContent
	objects   []fyne.CanvasObject
	drawnSize fyne.Size // of the page
	// Drawing an icon parses its SVG, so the visible ones are reused.
	icons, spareIcons map[iconKey][]*canvas.Image
}

type iconKey struct {
	name string
	tint color.Color
}

func (r *pageRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *pageRenderer) Destroy()                     {}
func (r *pageRenderer) MinSize() fyne.Size           { return fyne.NewSize(0, r.content.page.height) }

// Layout is also called in every frame that has new objects. Creating objects here unconditionally
// would repaint the window forever.
func (r *pageRenderer) Layout(fyne.Size) {
	if r.content.page.Size() != r.drawnSize {
		r.Refresh()
	}
}

func (r *pageRenderer) Refresh() {
	p := r.content.page
	r.drawnSize = p.Size()
	r.objects, r.content.links = nil, nil
	r.icons, r.spareIcons = map[iconKey][]*canvas.Image{}, r.icons
	top, view := p.scroll.Offset.Y, p.Size()
	for i := p.findBlock(top); i < len(p.Blocks) && p.layouts[i].top-p.Blocks[i].TopMargin < top+view.Height; i++ {
		r.drawBackground(i)
		r.drawMargin(i)
		r.drawText(i)
	}
	if p.focused && p.current == noTarget {
		r.fill(fynetheme.ColorNameFocus, fyne.NewPos(0, top), fyne.NewSize(2, view.Height))
	}
	canvas.Refresh(r.content)
}

func (r *pageRenderer) add(object fyne.CanvasObject, at fyne.Position, size fyne.Size) {
	object.Move(at)
	object.Resize(size)
	r.objects = append(r.objects, object)
}

func (r *pageRenderer) fill(name fyne.ThemeColorName, at fyne.Position, size fyne.Size) {
	r.add(canvas.NewRectangle(fynetheme.Color(name)), at, size)
}

func (r *pageRenderer) drawBackground(i int) {
	p := r.content.page
	b := p.Blocks[i]
	layout := p.layouts[i]
	width := p.Size().Width
	at := fyne.NewPos(pageMargin/2, layout.top)
	size := fyne.NewSize(width-pageMargin, layout.bottom-layout.top)
	if b.HasSeparator {
		r.fill(fynetheme.ColorNameSeparator, fyne.NewPos(pageMargin, layout.top-b.TopMargin/2), fyne.NewSize(width-2*pageMargin, 1))
	}
	if b.Tint != "" {
		r.fill(b.Tint, at, size)
	}
	switch whole := (target{block: i, span: -1}); {
	case p.focused && p.current == whole:
		r.fill(fynetheme.ColorNameFocus, at, size)
	case p.Marked == i:
		r.fill(fynetheme.ColorNameSelection, at, size)
		r.fill(theme.Note, at, fyne.NewSize(2, size.Height))
	case p.hovered == whole:
		r.fill(fynetheme.ColorNameHover, at, size)
	}
}

func (r *pageRenderer) drawMargin(i int) {
	b := r.content.page.Blocks[i]
	top := r.content.page.layouts[i].top + blockPadding
	if b.Label != "" {
		label := &canvas.Text{
			Text:      b.Label,
			Color:     fynetheme.Color(theme.Muted),
			TextSize:  fynetheme.CaptionTextSize(),
			Alignment: fyne.TextAlignTrailing,
		}
		r.add(label, fyne.NewPos(pageMargin, top), fyne.NewSize(b.Indent-8, b.lineHeight()))
	}
	if b.Icon == nil {
		return
	}
	key := iconKey{name: b.Icon.Name(), tint: fynetheme.Color(b.IconColor)}
	var icon *canvas.Image
	if spare := r.spareIcons[key]; len(spare) > 0 {
		icon, r.spareIcons[key] = spare[0], spare[1:]
	} else {
		icon = canvas.NewImageFromResource(fynetheme.NewColoredResource(b.Icon, b.IconColor))
	}
	r.icons[key] = append(r.icons[key], icon)
	at := fyne.NewPos(pageMargin+b.Indent-IconIndent, top+(b.lineHeight()-widgets.IconSize)/2)
	r.add(icon, at, fyne.NewSquareSize(widgets.IconSize))
}

func (r *pageRenderer) drawText(i int) {
	p := r.content.page
	b, line := p.Blocks[i], -1
	var at fyne.Position
	for _, piece := range p.layouts[i].pieces {
		if piece.line != line {
			line = piece.line
			at = fyne.NewPos(pageMargin+b.Indent, p.layouts[i].top+blockPadding+float32(line)*b.lineHeight())
		}
		s := b.Spans[piece.span]
		tint := cmp.Or(s.Color, fynetheme.ColorNameForeground)
		size := fyne.NewSize(fyne.MeasureText(piece.text, b.getSpanSize(s), s.Style).Width, b.lineHeight())
		if link := (target{block: i, span: piece.span}); s.OnTap != nil {
			r.content.links = append(r.content.links, linkArea{target: link, at: at, size: size})
			if p.focused && p.current == link {
				r.fill(fynetheme.ColorNameFocus, at, size)
			}
			r.fill(tint, at.AddXY(0, size.Height-2), fyne.NewSize(size.Width, 1))
		}
		r.add(&canvas.Text{Text: piece.text, Color: fynetheme.Color(tint), TextSize: b.getSpanSize(s), TextStyle: s.Style}, at, size)
		at.X += size.Width
	}
}
