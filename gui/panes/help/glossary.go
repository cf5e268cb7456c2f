package help

import (
	"slices"
	"strings"
	"time"

	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/help"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// A glossary browses the terms, the common questions and the platforms.
type glossary struct {
	*browser
	terms   help.Glossary
	dialogs *dialogs.Stack
}

func newGlossary(stack *dialogs.Stack, onEscape func()) *glossary {
	g := &glossary{terms: help.NewGlossary(time.Now()), dialogs: stack}
	g.browser = newBrowser("Glossary", "Search the glossary", g, onEscape)
	return g
}

// buildContents returns the first term's text, followed by every term by group.
func (g *glossary) buildContents() []richtext.Block {
	start := g.terms[0]
	blocks := buildTermBlocks(start)
	group := start.Group
	for i, term := range g.terms[1:] {
		switch {
		case term.Group != group:
			group = term.Group
			blocks = append(blocks, richtext.NewSection(richtext.Bold(string(group))))
		case i == 0:
			blocks = append(blocks, richtext.NewSection(richtext.Bold("Common questions")))
		}
		blocks = append(blocks, g.buildList([]entry{g.newEntry(term)})...)
	}
	return blocks
}

func (g *glossary) find(query string) []entry {
	var entries []entry
	for _, term := range g.terms.Search(query) {
		found := g.newEntry(term)
		found.listItem = append(found.listItem, richtext.Muted("  "+string(term.Group)))
		entries = append(entries, found)
	}
	return entries
}

func (g *glossary) newEntry(term help.Term) entry {
	return entry{listItem: newListItem(term.Title), article: func() []richtext.Block { return g.buildArticle(term) }}
}

func (g *glossary) open(name string) {
	term, ok := g.terms.Lookup(name)
	if !ok {
		g.search(name)
		return
	}
	g.search("")
	g.showArticle(g.newEntry(term))
}

func buildTermBlocks(term help.Term) []richtext.Block {
	blocks := []richtext.Block{richtext.NewHeading(term.Title)}
	for _, text := range term.Text {
		blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Plain(text)}, TopMargin: 4})
	}
	return blocks
}

func (g *glossary) buildArticle(term help.Term) []richtext.Block {
	blocks := buildTermBlocks(term)
	if term.Example != "" {
		example := richtext.Code(strings.TrimSpace(term.Example))
		blocks = append(blocks, richtext.NewSection(richtext.Muted("Example")),
			richtext.Block{Spans: []richtext.Span{example}, TopMargin: 2, Indent: 4, Tint: fynetheme.ColorNameBackground})
	}
	for _, path := range slices.Concat(term.Blocks, term.Allows) {
		style := widgets.NewDecisionCell(slices.Contains(term.Allows, path))
		blocks = append(blocks, richtext.WithIcon(style.Icon, style.Color, richtext.Bold(style.Text+"  ").WithColor(style.Color), richtext.Code(path)))
	}
	if len(term.Related) > 0 {
		blocks = append(blocks, richtext.NewSection(richtext.Muted("See also")))
	}
	for _, other := range term.Related {
		blocks = append(blocks, richtext.Block{Spans: newListItem(other), OnTap: func() { g.open(other) }})
	}
	return append(blocks, components.RenderSources(g.dialogs, term.Sources)...)
}
