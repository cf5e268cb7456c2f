package overview

import (
	"slices"
	"strconv"

	"robotsmith/core/overview"
	"robotsmith/gui/components"
	"robotsmith/gui/widgets/richtext"
)

// describe returns the details of one product. The limits of robots.txt come first, since the table
// has no space for them.
func (p *Pane) describe(section overview.Section, row overview.Row) []richtext.Block {
	head := []richtext.Block{
		richtext.NewHeading(row.Product),
		richtext.NewParagraph(richtext.Muted("Its name in robots.txt is "), richtext.Link(row.Token, func() { p.dependencies.ShowCrawler(row.Token) })),
	}
	return slices.Concat(head, buildNoteBlocks(row), p.buildStateBlocks(section, row), components.RenderSources(p.dependencies.Dialogs, row.Sources))
}

func buildNoteBlocks(row overview.Row) []richtext.Block {
	var blocks []richtext.Block
	for _, note := range row.Notes {
		blocks = append(blocks, richtext.NewParagraph(richtext.Plain(note)))
	}
	if len(row.Controls) > 0 {
		blocks = append(blocks, richtext.NewSection(richtext.Bold("How to opt out")))
	}
	for _, control := range row.Controls {
		blocks = append(blocks,
			richtext.NewParagraph(richtext.Bold(control.Title+". "), richtext.Plain(control.Instructions)),
			richtext.NewCaption(0, richtext.Muted(control.SideEffect)))
	}
	return blocks
}

func (p *Pane) buildStateBlocks(section overview.Section, row overview.Row) []richtext.Block {
	blocks := []richtext.Block{
		richtext.NewSection(richtext.Muted("Your draft")),
		buildStateBlock(row.Draft, getDraftStyle(section, row)),
		p.buildDraftLineBlock(row.Draft),
	}
	if p.overview.HasLive {
		blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Muted("Live now")}, TopMargin: 8}, buildStateBlock(row.Live, getLiveStyle(p.overview, row)))
	}
	if row.Live.Line > 0 {
		blocks = append(blocks, richtext.Indented(richtext.Muted(formatLineName(row.Live)+": "), richtext.Code(row.Live.Rule)))
	}
	return blocks
}

func buildStateBlock(cell overview.Cell, l cellStyle) richtext.Block {
	return richtext.WithIcon(l.icon, l.color, richtext.Bold(cell.Label).WithColor(l.color))
}

func formatLineName(cell overview.Cell) string {
	name := "Line " + strconv.Itoa(cell.Line)
	if cell.IsFromCloudflare {
		name += ", by Cloudflare"
	}
	return name
}

func (p *Pane) buildDraftLineBlock(cell overview.Cell) richtext.Block {
	switch {
	case cell.IsFromCloudflare:
		return richtext.Indented(richtext.Muted("You change this in Cloudflare."))
	case cell.Line == 0:
		return richtext.Indented(richtext.Muted("No line turns it away. "), richtext.Link(richtext.PreventWrapping("Edit your policy"), p.dependencies.FocusEditor))
	}
	return richtext.Indented(richtext.Link(formatLineName(cell), p.goToSelectedLine), richtext.Muted(": "), richtext.Code(cell.Rule))
}
