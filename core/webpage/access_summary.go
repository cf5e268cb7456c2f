package webpage

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/textformat"
)

// AccessSummary describes what one robots.txt disallows of a page and its resources.
type AccessSummary struct {
	Headline        string           // the most severe result, in one sentence
	BlocksRendering bool             // Google or Bing cannot render the page
	AllAllowed      bool             // both may fetch the page and all its on-site resources
	Resources       []ResourceAccess // in the order of Page.Resources
}

// ResourceAccess describes what one robots.txt disallows of one resource.
type ResourceAccess struct {
	Blocks          Blocks
	BlocksRendering bool // the resource is required, and is disallowed for Google or Bing
}

// SummarizeAccess evaluates the page, and each resource for the crawlers relevant to its kind. It
// fails only if ctx is cancelled.
func (p *Page) SummarizeAccess(ctx context.Context, evaluate Evaluator) (AccessSummary, error) {
	s := AccessSummary{Resources: make([]ResourceAccess, len(p.Resources))}
	crawlers := map[Kind][]*crawler.Crawler{}
	for _, kind := range kinds {
		crawlers[kind] = ListRelevantCrawlers(kind)
	}
	required := blockedResourceCounter{counts: map[Kind]int{}}
	optional := blockedResourceCounter{counts: map[Kind]int{}}
	for i, r := range p.Resources {
		if err := ctx.Err(); err != nil {
			return AccessSummary{}, err
		}
		blocks := p.FindBlocks(r, crawlers[r.Kind], evaluate)
		engineBlocks := blocks.filterGoogleAndBing()
		s.Resources[i] = ResourceAccess{Blocks: blocks, BlocksRendering: r.IsRequired() && len(engineBlocks) > 0}
		if s.Resources[i].BlocksRendering {
			required.add(r.Kind, engineBlocks)
		} else {
			optional.add(r.Kind, engineBlocks)
		}
	}

	blockedEngines := slices.DeleteFunc(crawler.ListMain(), func(c *crawler.Crawler) bool { return !c.IsGoogleOrBing() || p.IsAllowedFor(c, evaluate) })
	switch {
	case p.IsExternal:
		s.Headline = "The page leads on to another host, where this robots.txt has no say."
	case len(blockedEngines) > 0:
		s.Headline = textformat.FormatList(crawler.ListTokens(blockedEngines), 2) + " may not fetch the page itself."
		s.BlocksRendering = true
	case required.tokens != nil:
		s.Headline = textformat.FormatList(required.tokens, 2) + " may not fetch " + required.formatCounts() + " that the page needs."
		s.BlocksRendering = true
	case optional.tokens != nil:
		s.Headline = textformat.FormatList(optional.tokens, 3) + " may not fetch " + optional.formatCounts() + " that the page loads."
	default:
		s.Headline = "Google and Bing may fetch the page, and all that it loads from the site."
		s.AllAllowed = true
	}
	return s, nil
}

// blockedResourceCounter counts disallowed resources by kind, and collects the tokens of the
// affected crawlers.
type blockedResourceCounter struct {
	counts map[Kind]int
	tokens []string
}

func (b *blockedResourceCounter) add(kind Kind, blocks Blocks) {
	if len(blocks) > 0 {
		b.counts[kind]++
	}
	for _, token := range blocks.ListTokens() {
		if !slices.Contains(b.tokens, token) {
			b.tokens = append(b.tokens, token)
		}
	}
}

// formatCounts returns, for example, "1 style sheet and 2 scripts".
func (b *blockedResourceCounter) formatCounts() string {
	var parts []string
	for _, kind := range kinds {
		if b.counts[kind] > 0 {
			parts = append(parts, textformat.FormatCount(b.counts[kind], kind.Label()))
		}
	}
	return textformat.FormatList(parts, len(parts))
}
