package help

import (
	"slices"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/help"
	"robotsmith/core/textformat"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets/richtext"
)

// A registryBrowser browses the crawler registry.
type registryBrowser struct {
	*browser
	dialogs *dialogs.Stack
}

func newRegistryBrowser(stack *dialogs.Stack, onEscape func()) *registryBrowser {
	d := &registryBrowser{dialogs: stack}
	d.browser = newBrowser("Crawlers", "Search by name, operator or purpose", d, onEscape)
	return d
}

// buildContents lists every crawler, grouped by purpose.
func (d *registryBrowser) buildContents() []richtext.Block {
	checked := textformat.FormatCount(len(crawler.ListAll()), "name") + ", checked up to " + crawler.RegistryDate().Format(time.DateOnly) + ". "
	blocks := append(formatStaleWarning(time.Now()), richtext.NewCaption(0, richtext.Muted(checked+help.ProvenanceNotice)))
	for _, purpose := range crawler.Purposes {
		var entries []entry
		for _, c := range crawler.ListAll() {
			if c.Purpose == purpose {
				entries = append(entries, d.newEntry(c))
			}
		}
		blocks = append(blocks, richtext.NewSection(richtext.Bold(purpose.Label())))
		blocks = append(blocks, d.buildList(entries)...)
	}
	return blocks
}

// formatStaleWarning returns "" while the registry is up to date.
func formatStaleWarning(now time.Time) []richtext.Block {
	notice := help.FormatStaleNotice(now)
	if notice == "" {
		return nil
	}
	return []richtext.Block{richtext.Warning(richtext.Plain(notice))}
}

func (d *registryBrowser) find(query string) []entry {
	var entries []entry
	for _, c := range help.SearchCrawlers(query) {
		entries = append(entries, d.newEntry(c))
	}
	return entries
}

func (d *registryBrowser) newEntry(c *crawler.Crawler) entry {
	listed := newListItem(c.Token, richtext.Muted("  "+c.Operator))
	if c.MayIgnoreRules() {
		listed = append(listed, richtext.Plain("  "+richtext.PreventWrapping("may not obey")).WithColor(theme.Warning))
	}
	return entry{listItem: listed, article: func() []richtext.Block { return d.buildArticle(c) }}
}

func (d *registryBrowser) open(token string) {
	c := crawler.ResolveToken(token)
	if !slices.Contains(crawler.ListAll(), c) {
		d.search(token)
		return
	}
	d.search("")
	d.showArticle(d.newEntry(c))
}

func (d *registryBrowser) buildArticle(c *crawler.Crawler) []richtext.Block {
	blocks := []richtext.Block{
		richtext.NewHeading(c.Token),
		{Spans: []richtext.Span{richtext.Muted(c.Operator + " · " + c.FormatPurposeLabel())}},
		richtext.NewParagraph(richtext.Plain(c.Note)),
	}
	for i, fact := range help.ListCrawlerAttributes(c) {
		value := richtext.Plain(fact.Text)
		if fact.Link != "" {
			value = components.NewWebLink(d.dialogs, fact.Text, fact.Link)
		} else if fact.IsUnconfirmed {
			value.Color = theme.Warning
		}
		b := richtext.NewParagraph(richtext.Bold(fact.Title+": "), value)
		if i == 0 || fact.Title == "Source" {
			b = richtext.NewSection(b.Spans...)
		}
		blocks = append(blocks, b)
	}
	return slices.Concat(blocks, []richtext.Block{richtext.NewCaption(10, richtext.Muted(help.ProvenanceNotice))}, formatStaleWarning(time.Now()))
}
