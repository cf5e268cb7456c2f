// Package richtext shows scrolling text with links: a Page of Blocks, each made of Spans.
package richtext

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/gui/theme"
)

// A Span is a run of text in one style. A "\n" in it starts a new line. Text from a file must be
// sanitized first.
type Span struct {
	Text  string
	Color fyne.ThemeColorName // "" for the default
	Style fyne.TextStyle
	OnTap func() // makes it a link
}

// Plain is ordinary text.
func Plain(text string) Span { return Span{Text: text} }

// Bold is text that stands out.
func Bold(text string) Span { return Span{Text: text, Style: fyne.TextStyle{Bold: true}} }

// Muted is de-emphasized text.
func Muted(text string) Span { return Span{Text: text, Color: theme.Muted} }

// Code is text from a file, in the monospaced font.
func Code(text string) Span { return Span{Text: text, Style: fyne.TextStyle{Monospace: true}} }

// Link is text that can be tapped.
func Link(text string, onTap func()) Span {
	return Span{Text: text, Color: fynetheme.ColorNameHyperlink, OnTap: onTap}
}

// WithColor returns the span in a color.
func (s Span) WithColor(color fyne.ThemeColorName) Span {
	s.Color = color
	return s
}

// A Block is one paragraph of a page.
type Block struct {
	Spans        []Span
	Size         fyne.ThemeSizeName // "" for the default
	TopMargin    float32            // extra space
	HasSeparator bool               // a thin line in that space
	Indent       float32
	// Icon, or else Label, is drawn in the indent.
	Icon      fyne.Resource
	IconColor fyne.ThemeColorName
	Label     string
	Tint      fyne.ThemeColorName // of the background, or ""
	OnTap     func()
}

// IconIndent is the width of the indent that holds an icon.
const IconIndent = 22

// NewParagraph is an ordinary paragraph.
func NewParagraph(spans ...Span) Block { return Block{Spans: spans, TopMargin: 2} }

// NewHeading is the title of a page.
func NewHeading(text string) Block {
	return Block{Spans: []Span{Bold(text)}, Size: fynetheme.SizeNameSubHeadingText, TopMargin: 4}
}

// NewSection returns a section title with a separator above it.
func NewSection(spans ...Span) Block { return Block{Spans: spans, TopMargin: 14, HasSeparator: true} }

// NewCaption is a paragraph of small text, with extra space above it.
func NewCaption(above float32, spans ...Span) Block {
	return Block{Spans: spans, TopMargin: above, Size: fynetheme.SizeNameCaptionText}
}

// WithIcon is a paragraph with an icon in its margin.
func WithIcon(icon fyne.Resource, color fyne.ThemeColorName, spans ...Span) Block {
	return Block{Spans: spans, TopMargin: 2, Indent: IconIndent, Icon: icon, IconColor: color}
}

// Note is a paragraph with the information icon.
func Note(spans ...Span) Block { return WithIcon(fynetheme.InfoIcon(), theme.Muted, spans...) }

// Success is a paragraph with the check mark icon.
func Success(spans ...Span) Block { return WithIcon(fynetheme.ConfirmIcon(), theme.Allowed, spans...) }

// Failure is a paragraph with the error icon.
func Failure(spans ...Span) Block { return WithIcon(fynetheme.ErrorIcon(), theme.Error, spans...) }

// Caution is a paragraph with the warning icon.
func Caution(spans ...Span) Block { return WithIcon(fynetheme.WarningIcon(), theme.Warning, spans...) }

// Indented is a paragraph that lines up with the text of one that has an icon.
func Indented(spans ...Span) Block { return Block{Spans: spans, Indent: IconIndent} }

// Warning is a Caution with a tinted background.
func Warning(spans ...Span) Block {
	block := Caution(spans...)
	block.Tint = theme.WarningTint
	block.TopMargin = 4
	return block
}

func (b Block) textSize() float32 {
	if b.Size == "" {
		return fynetheme.TextSize()
	}
	return fynetheme.Size(b.Size)
}

func (b Block) lineHeight() float32 { return float32(int(b.textSize() * 1.42)) }

// getSpanSize returns the text size of s. Monospaced text is one point smaller, because that font
// looks larger.
func (b Block) getSpanSize(s Span) float32 {
	if s.Style.Monospace {
		return b.textSize() - 1
	}
	return b.textSize()
}

func (b Block) String() string {
	var text strings.Builder
	for _, s := range b.Spans {
		text.WriteString(s.Text)
	}
	return text.String()
}

// A fragment is the part of one span that lies on one line.
type fragment struct {
	span, line int
	text       string
}

// A textMeasurer measures text by adding up the widths of its characters. Shaping each
// word, as RichText does, is hundreds of times slower.
type textMeasurer map[font]*runeWidths

type font struct {
	size  float32
	style fyne.TextStyle
}

type runeWidths struct {
	font
	ascii [utf8.RuneSelf]float32
	other map[rune]float32
}

func (r textMeasurer) getWidths(f font) *runeWidths {
	if r[f] == nil {
		r[f] = &runeWidths{font: f, other: map[rune]float32{}}
	}
	return r[f]
}

func (w *runeWidths) measureRune(r rune) float32 {
	if r < utf8.RuneSelf {
		if w.ascii[r] == 0 {
			w.ascii[r] = fyne.MeasureText(string(r), w.size, w.style).Width
		}
		return w.ascii[r]
	}
	if _, known := w.other[r]; !known {
		w.other[r] = fyne.MeasureText(string(r), w.size, w.style).Width
	}
	return w.other[r]
}

func (w *runeWidths) measureText(text string) (width float32) {
	for _, r := range text {
		width += w.measureRune(r)
	}
	return width
}

// wrap breaks a block into lines of at most the given width: at spaces, and
// inside a word only if no line could hold it.
func (r textMeasurer) wrap(b Block, available float32) (pieces []fragment, lines int) {
	var x float32
	for i, s := range b.Spans {
		glyphs := r.getWidths(font{size: b.getSpanSize(s), style: s.Style})
		start := 0
		cut := func(end, next int) {
			if end > start {
				pieces = append(pieces, fragment{span: i, line: lines, text: s.Text[start:end]})
			}
			start = next
		}
		for at, c := range s.Text {
			if c == '\n' {
				cut(at, at+1)
				lines, x = lines+1, 0
				continue
			}
			need := glyphs.measureRune(c)
			if at == 0 || s.Text[at-1] == ' ' {
				word := s.Text[at:]
				if end := strings.IndexAny(word, " \n"); end >= 0 {
					word = word[:end]
				}
				if width := glyphs.measureText(word); width <= available {
					need = width
				}
			}
			if c != ' ' && x > 0 && x+need > available {
				cut(at, at)
				lines, x = lines+1, 0
			}
			x += glyphs.measureRune(c)
		}
		cut(len(s.Text), 0)
	}
	return pieces, lines + 1
}

// ComputeGutterWidth returns an indent that holds line numbers up to lastLine.
func ComputeGutterWidth(lastLine int) float32 {
	digits := max(2, len(strconv.Itoa(lastLine)))
	return 8 + 7*float32(digits)
}

// PreventWrapping keeps the words of a link on one line.
func PreventWrapping(label string) string { return strings.ReplaceAll(label, " ", "\u00a0") }
