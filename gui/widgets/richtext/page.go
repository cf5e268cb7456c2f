package richtext

import (
	"slices"
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/widgets"
)

// A Page is scrollable rich text with links. It wraps thousands of blocks in a millisecond or two
// and draws only the visible ones. The arrow keys select a link, and Enter activates it.
type Page struct {
	widget.BaseWidget
	OnEscape func() // may be nil

	Blocks   []Block
	layouts  []blockLayout
	height   float32
	measurer textMeasurer
	scroll   *container.Scroll
	content  *pageContent

	Marked  int    // index of the highlighted block; -1 for none
	hovered target // under the pointer
	current target // selected by keyboard
	focused bool
}

// A blockLayout is the position of a block and of its wrapped text.
type blockLayout struct {
	top, bottom float32
	pieces      []fragment
}

// A target is a link, or with span -1 a whole block, that can be tapped.
type target struct{ block, span int }

var noTarget = target{block: -1, span: -1}

const (
	pageMargin   = 10
	blockPadding = 2 // above and below the text, inside the background
	scrollStep   = 40
)

// NewPage returns an empty page.
func NewPage() *Page {
	p := &Page{measurer: textMeasurer{}, Marked: -1, hovered: noTarget, current: noTarget}
	p.content = newPageContent(p)
	p.scroll = container.NewVScroll(p.content)
	p.scroll.OnScrolled = func(fyne.Position) { p.content.Refresh() }
	p.ExtendBaseWidget(p)
	return p
}

func (p *Page) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.scroll) }

// Set replaces the content, and keeps the scroll position if possible.
func (p *Page) Set(blocks []Block) {
	p.Blocks = blocks
	p.Marked = -1
	p.hovered = noTarget
	if p.getAction(p.current) == nil {
		p.current = noTarget
	}
	p.layOutBlocks(p.Size().Width)
	p.scrollTo(p.scroll.Offset.Y)
}

// Open replaces the content, and shows it from the top.
func (p *Page) Open(blocks []Block) {
	p.scroll.Offset.Y, p.current = 0, noTarget
	p.Set(blocks)
}

// ShowBusy replaces the blocks with a progress message for activity.
func (p *Page) ShowBusy(activity string) { p.Set([]Block{NewParagraph(Muted(activity))}) }

func (p *Page) Resize(size fyne.Size) {
	if size.Width != p.Size().Width {
		p.layOutBlocks(size.Width)
	}
	p.BaseWidget.Resize(size)
	p.scrollTo(p.scroll.Offset.Y)
}

func (p *Page) layOutBlocks(width float32) {
	p.layouts, p.height = p.layouts[:0], 2*blockPadding
	for _, b := range p.Blocks {
		pieces, lines := p.measurer.wrap(b, max(width-2*pageMargin-b.Indent, 60))
		top := p.height + b.TopMargin
		p.height = top + float32(lines)*b.lineHeight() + 2*blockPadding
		p.layouts = append(p.layouts, blockLayout{top: top, bottom: p.height, pieces: pieces})
	}
	p.height += pageMargin
}

func (p *Page) scrollTo(y float32) {
	p.scroll.Offset.Y = max(0, min(y, p.height-p.Size().Height))
	p.scroll.Refresh()
}

// Mark highlights block i, or none if i is -1.
func (p *Page) Mark(i int) {
	p.Marked = i
	p.content.Refresh()
}

// Reveal scrolls the minimum distance that shows block i with a margin.
func (p *Page) Reveal(i int) {
	at, view := p.layouts[i], p.Size().Height
	around := max(0, min(scrollStep, (view-at.bottom+at.top)/2))
	p.scrollTo(min(max(p.scroll.Offset.Y, at.bottom+around-view), at.top-around))
}

// findBlock returns the index of the first block that ends below y.
func (p *Page) findBlock(y float32) int {
	return sort.Search(len(p.layouts), func(i int) bool { return p.layouts[i].bottom > y })
}

// getAction returns the tap handler of t, or nil.
func (p *Page) getAction(t target) func() {
	switch {
	case t.block < 0 || t.block >= len(p.Blocks) || t.span >= len(p.Blocks[t.block].Spans):
		return nil
	case t.span < 0:
		return p.Blocks[t.block].OnTap
	}
	return p.Blocks[t.block].Spans[t.span].OnTap
}

// listNearbyTargets lists the targets that are visible or within one scroll step.
func (p *Page) listNearbyTargets() []target {
	var targets []target
	top := p.scroll.Offset.Y
	for i := p.findBlock(top - scrollStep); i < len(p.Blocks) && p.layouts[i].top < top+p.Size().Height+scrollStep; i++ {
		for s := -1; s < len(p.Blocks[i].Spans); s++ {
			if t := (target{block: i, span: s}); p.getAction(t) != nil {
				targets = append(targets, t)
			}
		}
	}
	return targets
}

// moveSelection selects the next target in direction, or scrolls if none is nearby.
func (p *Page) moveSelection(direction int) {
	targets := p.listNearbyTargets()
	if direction < 0 {
		slices.Reverse(targets)
	}
	next := slices.IndexFunc(targets, func(t target) bool {
		ahead := t.block - p.current.block
		if ahead == 0 {
			ahead = t.span - p.current.span
		}
		return ahead*direction > 0
	})
	if next < 0 {
		p.scrollTo(p.scroll.Offset.Y + float32(direction)*scrollStep)
		return
	}
	p.current = targets[next]
	p.Reveal(p.current.block)
}

func (p *Page) TypedKey(event *fyne.KeyEvent) {
	if widgets.PassToWindow(p, event.Name) {
		return
	}
	y := p.scroll.Offset.Y
	screen := max(p.Size().Height-scrollStep, scrollStep)
	jumps := map[fyne.KeyName]float32{fyne.KeyPageUp: y - screen, fyne.KeyPageDown: y + screen, fyne.KeyHome: 0, fyne.KeyEnd: p.height}
	if to, ok := jumps[event.Name]; ok {
		p.current = noTarget
		p.scrollTo(to)
	}
	switch event.Name {
	case fyne.KeyDown, fyne.KeyRight:
		p.moveSelection(1)
	case fyne.KeyUp, fyne.KeyLeft:
		p.moveSelection(-1)
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		if action := p.getAction(p.current); action != nil {
			action()
		} else {
			widgets.PassEnterToDialog(p, event.Name)
		}
	case fyne.KeyEscape:
		if p.OnEscape != nil {
			p.OnEscape()
		}
	}
}

func (p *Page) TypedRune(rune) {}
func (p *Page) FocusGained()   { p.setFocused(true) }
func (p *Page) FocusLost()     { p.setFocused(false) }

func (p *Page) setFocused(focused bool) {
	p.focused = focused
	p.content.Refresh()
}

// HeightAt returns the height of the whole content at the given width.
func (p *Page) HeightAt(width float32) float32 {
	p.layOutBlocks(width)
	return p.height
}

// IsBlockVisible reports whether all of block i is visible.
func (p *Page) IsBlockVisible(i int) bool {
	top := p.scroll.Offset.Y
	return p.layouts[i].top >= top && p.layouts[i].bottom <= top+p.Size().Height
}
