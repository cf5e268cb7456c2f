package editor

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// A surface is an image to draw on in Fyne's units, with the letters of one font.
type surface struct {
	image *image.RGBA
	clip  image.Rectangle
	scale float32 // pixels to a unit
	brush image.Uniform

	source   fyne.Resource
	font     *sfnt.Font // nil if source cannot be read, which leaves all letters to Fyne
	face     font.Face
	faceSize float32
	middle   int // pixels from the middle of a line down to its baseline
	glyphs   map[glyphKey]*image.Alpha
	scratch  sfnt.Buffer
}

// A glyphKey identifies a letter at a horizontal offset in quarter pixels.
type glyphKey struct {
	letter   rune
	quarters int
}

func (s *surface) setFont(source fyne.Resource) {
	if source == s.source {
		return
	}
	parsed, err := opentype.Parse(source.Content())
	if err != nil {
		fyne.LogError("Cannot read the editor's font", err)
	}
	s.source = source
	s.font = parsed
	s.face = nil
}

// canDraw reports whether a cell's text is blank or one letter of the font.
func (s *surface) canDraw(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	if s.font == nil || size < len(text) {
		return text == "\t"
	}
	if r < utf8.RuneSelf {
		return true
	}
	index, err := s.font.GlyphIndex(&s.scratch, r)
	return err == nil && index != 0
}

// reset readies the surface for a frame of the given size in pixels.
func (s *surface) reset(width, height int, scale, textSize float32) {
	s.clip = image.Rect(0, 0, width, height)
	if s.image == nil || s.image.Rect != s.clip {
		s.image = image.NewRGBA(s.clip)
	}
	s.scale = float32(math.Round(float64(scale)*100) / 100)
	if size := textSize * s.scale; s.font != nil && (s.face == nil || size != s.faceSize) {
		s.face, _ = opentype.NewFace(s.font, &opentype.FaceOptions{Size: float64(size), DPI: 72}) // NewFace never returns an error
		s.faceSize = size
		s.glyphs = map[glyphKey]*image.Alpha{}
		metrics := s.face.Metrics()
		s.middle = ((metrics.Ascent - metrics.Descent) / 2).Round()
	}
}

func (s *surface) toPixels(units float32) int { return int(math.Round(float64(units * s.scale))) }

// clipLeft keeps what is drawn from now on to the right of x.
func (s *surface) clipLeft(x float32) { s.clip.Min.X = s.toPixels(x) }

func (s *surface) fill(x, y, width, height float32, foreground color.Color) {
	s.brush.C = foreground
	area := image.Rect(s.toPixels(x), s.toPixels(y), s.toPixels(x+width), s.toPixels(y+height))
	op := draw.Over
	if _, _, _, alpha := foreground.RGBA(); alpha == math.MaxUint16 {
		op = draw.Src
	}
	draw.Draw(s.image, area.Intersect(s.clip), &s.brush, image.Point{}, op)
}

// drawLetter draws a letter in the line of the given top and height.
func (s *surface) drawLetter(letter rune, x, top, height float32, foreground color.Color) {
	if s.face == nil {
		return
	}
	quarters := s.toPixels(x * 4)
	mask := s.getGlyph(glyphKey{letter: letter, quarters: quarters & 3})
	origin := image.Pt(quarters>>2, s.toPixels(top+height/2)+s.middle)
	area := mask.Rect.Add(origin).Intersect(s.clip)
	s.brush.C = foreground
	draw.DrawMask(s.image, area, &s.brush, image.Point{}, mask, area.Min.Sub(origin), draw.Over)
}

func (s *surface) getGlyph(key glyphKey) *image.Alpha {
	mask, known := s.glyphs[key]
	if !known {
		bounds, shape, at, _, ok := s.face.Glyph(fixed.Point26_6{X: fixed.Int26_6(key.quarters * 16)}, key.letter)
		mask = image.NewAlpha(bounds)
		if ok {
			draw.Draw(mask, bounds, shape, at, draw.Src) // the face reuses its mask buffer
		}
		if key.letter == '_' {
			embolden(mask)
		}
		s.glyphs[key] = mask
	}
	return mask
}

// embolden makes the darkest pixels of a glyph opaque. The font's underscore is
// thinner than a pixel, and would be too faint to tell from a space.
func embolden(mask *image.Alpha) {
	darkest := 1
	for _, alpha := range mask.Pix {
		darkest = max(darkest, int(alpha))
	}
	for i, alpha := range mask.Pix {
		mask.Pix[i] = uint8(int(alpha) * math.MaxUint8 / darkest)
	}
}

// drawFrame draws the edges of a rectangle.
func (s *surface) drawFrame(x, y, width, height float32, foreground color.Color) {
	const line = 1.5
	s.fill(x, y, width, line, foreground)
	s.fill(x, y+height-line, width, line, foreground)
	s.fill(x, y, line, height, foreground)
	s.fill(x+width-line, y, line, height, foreground)
}

// drawWave draws a zigzag three units high.
func (s *surface) drawWave(x, y, width float32, foreground color.Color) {
	for i := range int(width) {
		s.fill(x+float32(i), y+[...]float32{0, 1, 2, 1}[i%4], 1, 1, foreground)
	}
}

// drawDots draws a dotted line.
func (s *surface) drawDots(x, y, width float32, foreground color.Color) {
	for i := 0; i < int(width); i += 3 {
		s.fill(x+float32(i), y, 1, 1, foreground)
	}
}
