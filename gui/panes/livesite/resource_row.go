package livesite

import (
	"path"
	"slices"
	"strconv"
	"strings"

	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/explain"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/webpage"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// A resourceRow is a row of the Live Page table.
type resourceRow struct {
	webpage.Resource
	live, draft webpage.ResourceAccess
	hasDraft    bool
}

// rank sorts critical blocks first, then other blocks, and resources on other hosts last.
func (f resourceRow) rank() int {
	switch {
	case f.live.BlocksRendering || f.draft.BlocksRendering:
		return 0
	case len(f.live.Blocks)+len(f.draft.Blocks) > 0:
		return 1
	case f.IsExternal:
		return 3
	}
	return 2
}

func (f resourceRow) buildCell(column int) widgets.CellContent {
	switch {
	case column == 0 && f.IsExternal:
		return widgets.NewMutedCell(sanitize.FormatExcerpt(f.URL.Host, 200))
	case column == 0:
		return widgets.CellContent{Text: sanitize.FormatExcerpt(f.formatName(), 200), KeepEnd: true}
	case column == 1:
		return widgets.NewMutedCell(textformat.Capitalize(f.Kind.Label()))
	case column == 2:
		return f.buildDecisionCell(f.live)
	case !f.hasDraft:
		return widgets.CellContent{}
	}
	return f.buildDecisionCell(f.draft)
}

// formatName returns the last path segment. A query that identifies the resource, as in
// /_next/image?url=…, is kept.
func (f resourceRow) formatName() string {
	file, query, hasQuery := strings.Cut(f.URL.Path, "?")
	name := path.Base(file)
	if hasQuery && (path.Ext(name) == "" || path.Ext(name) == ".php") {
		return name + "?" + query
	}
	return name
}

func (f resourceRow) buildDecisionCell(access webpage.ResourceAccess) widgets.CellContent {
	blocks := access.Blocks
	switch {
	case f.IsExternal:
		return widgets.NewMutedCell("Another host")
	case len(blocks) == 0:
		return widgets.CellContent{Text: "Allowed", Icon: fynetheme.ConfirmIcon()}
	}
	cell := widgets.CellContent{Text: "Blocked: " + blocks[0].Crawler.Token, Icon: fynetheme.CancelIcon(), Color: theme.Warning}
	if len(blocks) > 1 {
		cell.Text += " +" + strconv.Itoa(len(blocks)-1)
	}
	if access.BlocksRendering {
		cell.Color = theme.Error
	}
	return cell
}

func (f resourceRow) selectCrawlerToTest() string {
	return slices.Concat(f.draft.Blocks.ListTokens(), f.live.Blocks.ListTokens(), []string{"Googlebot"})[0]
}

func (f resourceRow) describe(test func()) []richtext.Block {
	blocks := []richtext.Block{richtext.NewHeading(textformat.Capitalize(f.Kind.Label())), richtext.NewParagraph(richtext.Muted(sanitize.FormatExcerpt(f.AbsoluteURL, 300)))}
	if f.IsExternal {
		return append(blocks, richtext.NewParagraph(richtext.Plain("It is on "+sanitize.FormatExcerpt(f.URL.Host, 60)+". That host's own robots.txt decides it, not yours.")))
	}
	blocks = append(blocks, describeBlocks("Live now", f.live.Blocks)...)
	if !f.hasDraft {
		return blocks
	}
	blocks = append(blocks, describeBlocks("Your draft", f.draft.Blocks)...)
	return append(blocks, richtext.NewSection(richtext.Link("Test it in the editor", test)))
}

func describeBlocks(title string, blocked webpage.Blocks) []richtext.Block {
	blocks := []richtext.Block{richtext.NewSection(richtext.Bold(title))}
	if len(blocked) == 0 {
		return append(blocks, richtext.NewParagraph(richtext.Plain("Allowed for the main crawlers that may fetch the page.")))
	}
	for _, identical := range blocked.GroupByRule() {
		blocks = append(blocks,
			richtext.NewParagraph(richtext.Plain("Blocked for "+textformat.FormatList(identical.ListTokens(), 12)+".")),
			richtext.NewParagraph(richtext.Code(explain.FormatMatchedRule(identical[0]))))
	}
	return blocks
}
