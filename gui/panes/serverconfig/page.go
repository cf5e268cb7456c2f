package serverconfig

import (
	"fmt"
	"slices"

	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/crawler"
	"robotsmith/core/serverconfig"
	"robotsmith/core/textformat"
	"robotsmith/gui/components"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets/richtext"
)

// maxSimulatedCrawlers is the number of crawlers that the page names. The list shows the rest.
const maxSimulatedCrawlers = 5

// buildBlocks returns the page beside the list.
func (p *Pane) buildBlocks(o *result) []richtext.Block {
	switch {
	case o.snap.File.IsWebPage():
		return []richtext.Block{richtext.Warning(richtext.Plain(prompt.FormatError(serverconfig.ErrWebPage)))}
	case len(o.rows) == 0:
		return []richtext.Block{richtext.NewParagraph(richtext.Bold("Your draft forbids nothing, so there is nothing to refuse.")),
			richtext.NewParagraph(richtext.Plain("Block a crawler or a path in the Edit view first."))}
	case len(o.checked)+len(o.rules.Omitted) == 0:
		return []richtext.Block{richtext.NewParagraph(richtext.Bold("Nobody is ticked.")), richtext.NewParagraph(richtext.Plain("Tick the crawlers that your server should refuse."))}
	}
	blocks := []richtext.Block{richtext.NewParagraph(
		richtext.Bold(textformat.FormatCount(len(o.checked), "crawler")+" would be refused "),
		richtext.Plain("wherever your draft forbids them. People never are, and everyone can still read /robots.txt."))}
	if o.searchWarning != "" {
		blocks = append(blocks, richtext.Warning(richtext.Plain(o.searchWarning)))
	}
	if o.err != nil {
		blocks = append(blocks, richtext.Warning(richtext.Plain(prompt.FormatError(o.err))))
	}
	for _, note := range o.rules.Warnings {
		blocks = append(blocks, richtext.Warning(richtext.Plain(note)))
	}
	if o.server == nil {
		return slices.Concat(blocks, buildServerHelpBlocks(), p.buildSimulationBlocks(o))
	}
	return slices.Concat(blocks, p.buildSimulationBlocks(o), p.buildGuideBlocks(o))
}

func (p *Pane) buildSimulationBlocks(o *result) []richtext.Block {
	blocks := []richtext.Block{richtext.NewSection(richtext.Bold("Try it first"))}
	toLogs := richtext.Link(richtext.PreventWrapping("Go to Logs"), p.dependencies.ShowLogs)
	if o.logs == nil {
		return append(blocks, richtext.NewParagraph(richtext.Plain("Open your server's access log to see what these rules would have refused.  "), toLogs))
	}
	refused := 0
	for _, r := range o.simulations {
		refused += r.Denied
	}
	blocks = append(blocks, richtext.NewParagraph(richtext.Plain(fmt.Sprintf("They would have refused %s of the %s in your logs.",
		textformat.FormatNumber(refused), textformat.FormatCount(o.logs.Requests, "request")))))
	for _, r := range o.simulations[:min(len(o.simulations), maxSimulatedCrawlers)] {
		counts := fmt.Sprintf(": %s of its %s", textformat.FormatNumber(r.Denied), textformat.FormatNumber(r.Requests))
		blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Bold(r.Crawler.Token), richtext.Plain(counts)}, Indent: 12})
	}
	if more := len(o.simulations) - maxSimulatedCrawlers; more > 0 {
		blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Muted("The list has " + textformat.FormatNumber(more) + " more.")}, Indent: 12})
	}
	if slices.ContainsFunc(o.checked, func(c *crawler.Crawler) bool { return c.Custom }) {
		blocks = append(blocks, richtext.Note(richtext.Plain("Names that are not in the crawler directory are left out of these counts.")))
	}
	switch {
	case o.logs.UsesHistory:
		blocks = append(blocks, richtext.Note(richtext.Plain("For crawlers that are refused only some pages, these counts follow the file that was live at the time.")))
	case o.areLogsStale:
		blocks = append(blocks, richtext.Note(richtext.Plain("Your draft has changed since the logs were counted.  "), toLogs))
	}
	return blocks
}

func buildServerHelpBlocks() []richtext.Block {
	return []richtext.Block{
		richtext.NewSection(richtext.Bold("Which server is yours?")),
		richtext.NewParagraph(richtext.Plain("Choose it above. If your site has a file named .htaccess, choose Apache. Otherwise ask your web host.")),
		richtext.NewParagraph(richtext.Plain("A hosted site builder usually gives you no way to add server rules.")),
	}
}

func (p *Pane) buildGuideBlocks(o *result) []richtext.Block {
	if o.err != nil {
		return nil
	}
	var blocks []richtext.Block
	for _, section := range o.rules.Guide {
		blocks = append(blocks, richtext.NewSection(richtext.Bold(section.Title)))
		for _, step := range section.Steps {
			blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Plain(step.Text)}, TopMargin: 2})
			if step.Code != "" {
				copyLink := richtext.Link("Copy", func() { p.copyText(step.Code, "the line") })
				blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Code(step.Code + "  "), copyLink}, Indent: 4, Tint: fynetheme.ColorNameBackground})
			}
		}
	}
	blocks = append(blocks, richtext.NewSection(richtext.Bold("Good to know")),
		richtext.Note(richtext.Plain("Publish this draft too, so that crawlers are told first. Whenever it changes, make the rules again.")))
	return append(blocks, components.RenderNotes(o.rules.Notes)...)
}
