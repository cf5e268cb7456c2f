package help

import (
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/gui/components"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// A browser is a search field above a page that shows the contents, the search results, or one
// article.
type browser struct {
	tab    *components.Tab
	field  *widgets.Entry
	page   *richtext.Page
	source articleSource
}

// An articleSource provides the articles of a browser.
type articleSource interface {
	buildContents() []richtext.Block
	// find returns the matches, the best first.
	find(query string) []entry
}

// An entry is one article and its list item.
type entry struct {
	listItem []richtext.Span
	article  func() []richtext.Block
}

func newBrowser(name, placeholder string, source articleSource, onEscape func()) *browser {
	b := &browser{field: widgets.NewEntry(placeholder), page: richtext.NewPage(), source: source}
	b.field.OnEscape = onEscape
	b.page.OnEscape = onEscape
	b.field.OnChanged = b.showMatches
	b.field.OnDown = func() { widgets.Focus(b.page) }
	b.field.OnSubmitted = func(query string) {
		if matches := source.find(query); len(matches) > 0 {
			b.showArticle(matches[0])
		}
	}
	b.tab = components.NewTab(name, widgets.NewBorder(widgets.WithPadding(6, b.field), nil, nil, nil, b.page))
	b.tab.Focus = b.field
	b.tab.OnShown(func() {
		if b.page.Blocks == nil {
			b.showMatches("")
		}
	})
	return b
}

// search shows the browser with the results for query, or with its contents if query is "".
func (b *browser) search(query string) {
	b.tab.Activate()
	b.field.SetText(query)
	b.showMatches(query)
}

// showMatches lists the matches, and then shows the best one in full.
func (b *browser) showMatches(query string) {
	if query == "" {
		b.page.Open(b.source.buildContents())
		return
	}
	matches := b.source.find(query)
	if len(matches) == 0 {
		b.page.Open([]richtext.Block{richtext.NewParagraph(richtext.Muted("Nothing matches. Try fewer or shorter words."))})
		return
	}
	var blocks []richtext.Block
	article := matches[0].article()
	if len(matches) > 1 {
		blocks = b.buildList(matches)
		article[0].TopMargin = 18
		article[0].HasSeparator = true
	}
	b.page.Open(append(blocks, article...))
}

func (b *browser) buildList(entries []entry) []richtext.Block {
	blocks := make([]richtext.Block, len(entries))
	for i, e := range entries {
		blocks[i] = richtext.Block{Spans: e.listItem, OnTap: func() { b.showArticle(e) }}
	}
	return blocks
}

func (b *browser) showArticle(e entry) {
	back := richtext.NewCaption(0, richtext.Link("‹ Back to the list", func() { b.showMatches(b.field.Text) }))
	b.page.Open(append([]richtext.Block{back}, e.article()...))
}

// newListItem returns the block for a title in a list.
func newListItem(title string, after ...richtext.Span) []richtext.Span {
	return append([]richtext.Span{richtext.Plain(title).WithColor(fynetheme.ColorNameHyperlink)}, after...)
}
