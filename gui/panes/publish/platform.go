package publish

import (
	"strconv"

	"robotsmith/core/platform"
	"robotsmith/gui/components"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// The platformStep shows the instructions for the site's platform.
type platformStep struct {
	*step
	pane      *Pane
	platforms *widgets.DropDown
}

func newPlatformStep(p *Pane) *platformStep {
	w := &platformStep{pane: p}
	var names []string
	for _, one := range platform.ListAll() {
		names = append(names, one.Name)
	}
	w.platforms = widgets.NewDropDown(names, func(name string) {
		p.chosen, _ = platform.Lookup(name) // nil if name is empty
		p.reassess()
	})
	w.step = newStep("Where it goes", widgets.WithMinSize(300, 0, w.platforms))
	return w
}

func (w *platformStep) show(a *assessment) {
	const prompt = "Choose your platform…"
	if a.platform == nil {
		widgets.ShowChoice(w.platforms, "", prompt)
		w.setHeading(statusPending, "What is your site built on?",
			"Each platform keeps robots.txt somewhere else. If yours is not listed, choose “"+platform.LookupGenericServer().Name+"”.")
		w.setStatus(statusPending, "Choose a platform")
		w.finish(nil, w.pane.dependencies.Canvas, w.platforms)
		return
	}
	widgets.ShowChoice(w.platforms, a.platform.Name, prompt)
	switch a.platform {
	case a.recognition.Platform:
		w.setHeading(statusPending, "Your site looks like "+a.platform.Name+".", a.recognition.Evidence+" If that is wrong, choose another.")
	case a.chosen:
		w.setHeading(statusPending, "Where it goes: "+a.platform.Name, "You chose this platform.")
	default:
		w.setHeading(statusPending, "Where it goes: "+a.platform.Name, "Your folder of sites has this platform for it. If that is wrong, choose another.")
	}
	w.setStatus(statusPending, a.platform.Name)

	blocks := append(describeCorruption(a), richtext.NewSection(richtext.Bold("What you will do")))
	blocks = append(blocks, buildInstructionBlocks(a.Platform)...)
	if len(a.Platform.Pitfalls) > 0 {
		blocks = append(blocks, richtext.NewSection(richtext.Bold("Good to know")))
	}
	for _, trap := range a.Platform.Pitfalls {
		blocks = append(blocks, richtext.Note(buildAdviceSpans(trap)...))
	}
	blocks = append(blocks, components.RenderSources(w.pane.dependencies.Dialogs, a.Platform.ListSources())...)
	w.finish(blocks, w.pane.dependencies.Canvas, w.next)
}

// buildInstructionBlocks returns the platform's instructions as a numbered list.
func buildInstructionBlocks(p *platform.Platform) []richtext.Block {
	blocks := make([]richtext.Block, len(p.Steps))
	for i, advice := range p.Steps {
		blocks[i] = richtext.Block{Spans: buildAdviceSpans(advice), Label: strconv.Itoa(i+1) + ".", Indent: richtext.IconIndent, TopMargin: 3}
	}
	return blocks
}

func buildAdviceSpans(advice platform.Advice) []richtext.Span {
	spans := []richtext.Span{richtext.Plain(advice.Text)}
	if caveat := advice.Caveat(); caveat != "" {
		spans = append(spans, richtext.Muted(" ("+caveat+")"))
	}
	return spans
}
