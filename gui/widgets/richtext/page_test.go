package richtext

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

// tapText scrolls to the first link or tappable block that holds text, and
// clicks where it is drawn.
func (p *Page) tapText(text string) bool {
	for i, b := range p.Blocks {
		p.Reveal(i)
		for _, l := range p.content.links {
			if l.block == i && strings.Contains(b.Spans[l.span].Text, text) {
				p.content.Tapped(&fyne.PointEvent{Position: l.at.AddXY(1, 1)})
				return true
			}
		}
		if b.OnTap != nil && strings.Contains(b.String(), text) {
			p.content.Tapped(&fyne.PointEvent{Position: fyne.NewPos(1, p.layouts[i].top+1)})
			return true
		}
	}
	return false
}

func TestWrapLosesNothingAndFits(t *testing.T) {
	test.NewTempApp(t)
	rng := rand.New(rand.NewPCG(3, 4))
	r := textMeasurer{}
	text := []string{"a ", "crawler ", "日本語", strings.Repeat("/long", 30), "  ", "\n", "é"}
	for range 200 {
		var b Block
		for range 1 + rng.IntN(12) {
			b.Spans = append(b.Spans, []func(string) Span{Plain, Bold, Code}[rng.IntN(3)](text[rng.IntN(len(text))]+text[rng.IntN(len(text))]))
		}
		available := float32(60 + rng.IntN(300))
		pieces, lines := r.wrap(b, available)
		joined, used := "", make([]float32, lines)
		for _, p := range pieces {
			s := b.Spans[p.span]
			glyphs := r.getWidths(font{size: b.getSpanSize(s), style: s.Style})
			if foreground := strings.TrimRight(p.text, " "); foreground != "" && used[p.line]+glyphs.measureText(foreground) > available+0.01 {
				t.Fatalf("line %d of %q is wider than %v", p.line, b, available)
			}
			joined = joined + p.text
			used[p.line] = used[p.line] + glyphs.measureText(p.text)
		}
		if joined != strings.ReplaceAll(b.String(), "\n", "") {
			t.Fatalf("%q became %q", b, joined)
		}
	}
}

func TestPageDrawsWhatIsInViewAndTakesKeys(t *testing.T) {
	test.NewTempApp(t)
	p, tapped := NewPage(), -1
	var blocks []Block
	for i := range 2000 {
		blocks = append(blocks, Block{Spans: []Span{Plain(strconv.Itoa(i))}, OnTap: func() { tapped = i }})
	}
	test.NewTempWindow(t, p).Resize(fyne.NewSize(300, 200))
	p.Set(blocks)
	for range 30 {
		p.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	}
	p.TypedKey(&fyne.KeyEvent{Name: fyne.KeyUp})
	p.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	if drawn := len(test.WidgetRenderer(p.content).Objects()); tapped != 28 || p.scroll.Offset.Y == 0 || drawn == 0 || drawn > 30 {
		t.Errorf("tapped %d, scrolled to %v, drew %d objects", tapped, p.scroll.Offset.Y, drawn)
	}
}

func TestLinksAndBlocksAreTappedWhereTheyAreDrawn(t *testing.T) {
	test.NewTempApp(t)
	p, tapped := NewPage(), ""
	var blocks []Block
	for i := range 100 {
		row := fmt.Sprintf("row %d ", i)
		link := fmt.Sprintf("link %d.", i)
		b := NewParagraph(Plain(row), Link(link, func() { tapped = link }))
		b.OnTap = func() { tapped = row }
		blocks = append(blocks, b)
	}
	test.NewTempWindow(t, p).Resize(fyne.NewSize(300, 200))
	p.Set(blocks)
	for _, expected := range []string{"link 0.", "row 1 ", "link 70.", "row 99 "} {
		if !p.tapText(expected) || tapped != expected {
			t.Errorf("tapping %q reached %q", expected, tapped)
		}
	}
}
