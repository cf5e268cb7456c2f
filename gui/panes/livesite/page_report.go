package livesite

import (
	"cmp"
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/livesite"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/webpage"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets/richtext"
)

// A pageReport is a fetched page, evaluated against the live file and the draft.
type pageReport struct {
	response    *livesite.PageResponse
	resources   []resourceRow // the most severe blocks first
	live, draft webpage.AccessSummary
	hasDraft    bool             // false if the draft is for another site
	effects     []webpage.Effect // under the live file
}

// newPageReport runs off the UI goroutine. draft may be nil. It fails only if ctx is cancelled.
func newPageReport(ctx context.Context, fetched session.PageFetch, draft *robots.File) (pageReport, error) {
	read := fetched.Response.Page
	byLive := fetched.RobotsResponse.NewEvaluator()
	r := pageReport{response: fetched.Response, hasDraft: draft != nil, effects: read.ListEffects(byLive)}
	var err error
	r.live, err = read.SummarizeAccess(ctx, byLive)
	if err == nil && r.hasDraft {
		r.draft, err = read.SummarizeAccess(ctx, webpage.NewFileEvaluator(draft))
	}
	if err != nil {
		return pageReport{}, err
	}
	for i, resource := range read.Resources {
		file := resourceRow{Resource: resource, live: r.live.Resources[i], hasDraft: r.hasDraft}
		if r.hasDraft {
			file.draft = r.draft.Resources[i]
		}
		r.resources = append(r.resources, file)
	}
	slices.SortStableFunc(r.resources, func(a, b resourceRow) int { return cmp.Compare(a.rank(), b.rank()) })
	return r, nil
}

func buildPageEmptyState() []richtext.Block {
	return []richtext.Block{
		richtext.NewHeading("See a page as crawlers do."),
		richtext.NewParagraph(richtext.Plain("A search engine needs a page's style sheets and scripts to see it properly, and a rule can block them by accident. " +
			"The page may also carry tags, such as noindex, that keep it out of search or AI answers.")),
		richtext.NewParagraph(richtext.Plain("Type one of your pages, and press Fetch Page. Only that page and the site's robots.txt are requested, and only when you ask.")),
	}
}

func describeUnreadPage(fetched session.PageFetch) []richtext.Block {
	if fetched.Err != nil {
		return []richtext.Block{richtext.Warning(richtext.Bold(prompt.FormatError(fetched.Err)))}
	}
	blocks := []richtext.Block{
		richtext.Warning(richtext.Bold("The page answered " + fetched.Response.StatusText() + ", so it was not read.")),
		newSecondaryBlock(sanitize.FormatExcerpt(fetched.Response.URL, 200)),
	}
	for _, redirect := range fetched.Response.Redirects {
		blocks = append(blocks, newSecondaryBlock(redirect.String()))
	}
	return append(blocks, newSecondaryBlock("Check the address. A firewall may also answer Robotsmith differently from a browser or a crawler."))
}

func newSecondaryBlock(text string) richtext.Block {
	return richtext.Indented(richtext.Muted(text))
}

func (r pageReport) buildHeadline() []richtext.Block {
	switch {
	case !r.hasDraft:
		return []richtext.Block{buildAccessSummaryBlock("Live now: ", r.live), newSecondaryBlock("Your draft is for another site, so this page is left out of its findings.")}
	case r.live.Headline == r.draft.Headline:
		return []richtext.Block{buildAccessSummaryBlock("", r.live), newSecondaryBlock("That holds for the live file and for your draft.")}
	}
	return []richtext.Block{buildAccessSummaryBlock("Live now: ", r.live), buildAccessSummaryBlock("Your draft: ", r.draft)}
}

func (r pageReport) formatCaption() string {
	return r.response.Page.FormatResourceCounts() + " Read from " + sanitize.FormatExcerpt(r.response.Page.AbsoluteURL, 200)
}

func buildAccessSummaryBlock(prefix string, s webpage.AccessSummary) richtext.Block {
	switch {
	case s.BlocksRendering:
		return richtext.Failure(richtext.Bold(prefix + s.Headline))
	case s.AllAllowed:
		return richtext.Success(richtext.Bold(prefix + s.Headline))
	}
	return richtext.Note(richtext.Bold(prefix + s.Headline))
}

func (r pageReport) describeTags(stack *dialogs.Stack) []richtext.Block {
	read := r.response.Page
	blocks := []richtext.Block{richtext.NewHeading("What the page's tags do")}
	var sources []crawler.Source
	for _, effect := range r.effects {
		outcome := richtext.Plain(effect.FormatOutcome() + ".")
		if effect.IsBlocked {
			outcome = outcome.WithColor(theme.Warning)
		}
		blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Bold(effect.Product + ": "), outcome}, TopMargin: 6})
		if !slices.Contains(sources, effect.Source) {
			sources = append(sources, effect.Source)
		}
	}
	if len(r.effects) == 0 {
		blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Plain("No tag is known to keep it out of search, AI answers or training.")}, TopMargin: 6})
	}
	for _, note := range read.ListNotes() {
		blocks = append(blocks, richtext.Warning(richtext.Plain(note)))
	}
	blocks = append(blocks, richtext.NewSection(richtext.Muted(read.FormatTags())))
	if sources == nil {
		return blocks
	}
	return append(blocks, components.RenderSources(stack, sources)...)
}
