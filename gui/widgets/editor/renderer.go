package editor

import (
	"image"
	"image/color"
	"math"
	"time"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
)

var monospace = fyne.TextStyle{Monospace: true}

// The renderer paints the text into one image. Fyne's own text objects would
// either fill memory, with a texture kept for every string that scrolls by, or
// take a draw call for every letter. They are used only for characters that
// need another font or shaping.
type renderer struct {
	editor     *Editor
	size       fyne.Size
	grid       grid
	rows       []row
	surface    surface
	raster     *canvas.Raster
	caret      *canvas.Rectangle
	vertical   *ScrollBar
	horizontal *ScrollBar
	choices    *choiceList
	objects    []fyne.CanvasObject
}

// CreateRenderer is for Fyne to call.
func (e *Editor) CreateRenderer() fyne.WidgetRenderer {
	r := &renderer{
		editor: e, caret: &canvas.Rectangle{}, choices: newChoiceList(e),
		vertical:   NewScrollBar(true, func(top float64) { e.scrollTo(e.view.left, top) }),
		horizontal: NewScrollBar(false, func(left float64) { e.scrollTo(left, e.view.top) }),
	}
	r.raster = canvas.NewRaster(r.paint)
	r.raster.ScaleMode = canvas.ImageScalePixels
	e.blink.caret = r.caret
	r.Refresh()
	return r
}

func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *renderer) MinSize() fyne.Size           { return fyne.NewSize(200, 80) }
func (r *renderer) Destroy()                     { stopAnimation(&r.editor.blink.animation) }

// Layout is also called in every frame that has new objects. Creating objects here unconditionally
// would repaint the window forever.
func (r *renderer) Layout(size fyne.Size) {
	if size != r.size {
		r.Refresh()
	}
}

func (r *renderer) Refresh() {
	e, size := r.editor, r.editor.Size()
	g := e.clampViewport()
	r.size = size
	r.grid = g
	r.rows = e.layOutVisibleRows(g, r.rows)
	r.surface.setFont(e.Theme().Font(monospace))
	r.raster.Resize(r.roundToPixels(size))
	r.objects = append([]fyne.CanvasObject{r.raster}, r.buildShapedText()...)

	if e.doc.Len() == 0 && e.Placeholder != "" {
		hint := &canvas.Text{Text: e.Placeholder, Color: e.getColor(theme.ColorNamePlaceHolder), TextSize: g.textSize}
		hint.Move(fyne.NewPos(g.computeX(0)+popupPadding, g.computeY(1)))
		hint.Resize(g.cell)
		r.objects = append(r.objects, hint)
	}
	if at := e.computePosition(g, e.doc.Caret()); e.focused && at.X >= g.gutter {
		r.caret.FillColor = e.getColor(theme.ColorNameForeground)
		r.caret.Move(at.SubtractXY(1, 0))
		r.caret.Resize(fyne.NewSize(2, g.cell.Height))
		r.objects = append(r.objects, r.caret)
	}

	r.vertical.Move(fyne.NewPos(size.Width-ScrollBarSize, 0))
	r.vertical.Resize(fyne.NewSize(ScrollBarSize, size.Height))
	r.vertical.Set(g.top, g.rows, float64(e.doc.LineCount()))
	r.horizontal.Move(fyne.NewPos(g.gutter, size.Height-ScrollBarSize))
	r.horizontal.Resize(fyne.NewSize(size.Width-g.gutter-ScrollBarSize, ScrollBarSize))
	r.horizontal.Set(e.view.left, g.columns, e.computeScrollWidth(g))
	r.objects = append(r.objects, r.vertical, r.horizontal)

	if e.completion.isOpen() {
		r.choices.fill(g)
		r.objects = append(r.objects, r.choices)
	} else if e.pointer.isTooltipShown {
		r.objects = append(r.objects, e.newTooltip(g))
	}
	r.raster.Refresh()
}

// roundToPixels trims a size so that the image is not stretched to fit it.
func (r *renderer) roundToPixels(size fyne.Size) fyne.Size {
	scale := 1.0
	if c := r.editor.canvas(); c != nil {
		scale = float64(c.Scale())
	}
	trim := func(length float32) float32 {
		return float32(max(0, math.Floor(float64(length)*scale)-0.01) / scale) // Fyne rounds the image's size up
	}
	return fyne.NewSize(trim(size.Width), trim(size.Height))
}

// buildShapedText returns Fyne text for each cell that the surface cannot draw,
// made smaller if it would not fit its columns.
func (r *renderer) buildShapedText() []fyne.CanvasObject {
	const longestCluster = 64 // bytes; a longer run of combining marks is truncated
	var texts []fyne.CanvasObject
	g := r.grid
	for _, row := range r.rows {
		for _, c := range row.cells {
			if c.Hidden || c.Column < g.left || r.surface.canDraw(c.Text) {
				continue
			}
			text := &canvas.Text{
				Text: c.Text[:min(len(c.Text), longestCluster)], Color: r.editor.getColor(c.color),
				TextSize: g.textSize, TextStyle: monospace, Alignment: fyne.TextAlignCenter,
			}
			available := fyne.NewSize(float32(c.Width)*g.cell.Width, g.cell.Height)
			at := fyne.NewPos(g.computeX(c.Column), g.computeY(row.number))
			if first, _ := utf8.DecodeRuneInString(c.Text); c.Width > 1 && !unicode.IsSymbol(first) {
				// Fyne cuts text to the height of the style's own font, and the
				// monospace one is too low for CJK.
				text.TextStyle = fyne.TextStyle{}
				at.Y -= g.textSize / 10
			}
			if width := text.MinSize().Width; width > available.Width*1.1 {
				text.TextSize *= available.Width / width
			}
			text.Move(at)
			text.Resize(available)
			texts = append(texts, text)
		}
	}
	return texts
}

func (r *renderer) paint(width, height int) image.Image {
	r.surface.reset(width, height, float32(width)/max(1, r.raster.Size().Width), r.grid.textSize)
	p := painter{Editor: r.editor, grid: r.grid, surface: &r.surface}
	p.paint(r.rows)
	return r.surface.image
}

func (e *Editor) getColor(name fyne.ThemeColorName) color.Color {
	return e.Theme().Color(name, fyne.CurrentApp().Settings().ThemeVariant())
}

// withAlpha returns c with the given opacity.
func withAlpha(c color.Color, strength float64) color.Color {
	tinted, _ := color.NRGBAModel.Convert(c).(color.NRGBA)
	tinted.A = uint8(float64(tinted.A) * strength)
	return tinted
}

// blink flashes the caret for a few seconds after each action and then leaves
// it on, so that an idle window has nothing to repaint.
type blink struct {
	caret     *canvas.Rectangle
	animation *fyne.Animation
}

func (e *Editor) restartBlink() {
	const flashes = 5
	b := &e.blink
	stopAnimation(&b.animation)
	if b.caret == nil {
		return
	}
	b.caret.Hidden = false
	if !e.focused {
		return
	}
	b.animation = fyne.NewAnimation(flashes*1100*time.Millisecond, func(done float32) {
		if hidden := int(done*2*flashes)%2 == 1; hidden != b.caret.Hidden {
			b.caret.Hidden = hidden
			if c := e.canvas(); c != nil {
				c.Refresh(b.caret)
			}
		}
	})
	b.animation.Curve = fyne.AnimationLinear
	b.animation.Start()
}
