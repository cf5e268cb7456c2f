package components

import (
	"context"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/gui/widgets"
)

// The scopes of a Chooser, besides each purpose.
const (
	ScopeMain   = "AI and search"
	ScopeAll    = "All crawlers"
	ScopeCustom = "Names I added"
)

// A CrawlerChooser picks the crawlers that a table shows: the main ones, all,
// one purpose, or those that match a search.
type CrawlerChooser struct {
	customCrawlers *CustomCrawlers
	Scope          *widgets.DropDown
	Search         *widgets.Entry
}

// NewCrawlerChooser returns a chooser that calls onChange whenever its selection may have changed,
// until ctx is canceled.
func NewCrawlerChooser(ctx context.Context, customCrawlers *CustomCrawlers, onChange func()) *CrawlerChooser {
	c := &CrawlerChooser{customCrawlers: customCrawlers, Search: widgets.NewEntry("Find or add a crawler")}
	scopes := []string{ScopeMain, ScopeAll}
	for _, p := range crawler.Purposes {
		scopes = append(scopes, p.Label())
	}
	c.Scope = widgets.NewDropDown(append(scopes, ScopeCustom), func(string) { onChange() })
	c.Scope.Selected = ScopeMain
	c.Search.OnChanged = func(string) { onChange() }
	c.Search.OnEscape = func() { c.Search.SetText("") }
	customCrawlers.onChange(ctx, onChange)
	return c
}

// ListCrawlers returns the selected crawlers, custom crawlers first.
func (c *CrawlerChooser) ListCrawlers() []*crawler.Crawler {
	query := strings.ToLower(strings.TrimSpace(c.Search.Text))
	candidates := c.customCrawlers.List()
	for _, known := range append(slices.Clone(crawler.ListAll()), crawler.Wildcard) {
		if !c.customCrawlers.Has(known) {
			candidates = append(candidates, known)
		}
	}
	return slices.DeleteFunc(candidates, func(candidate *crawler.Crawler) bool {
		searchText := strings.ToLower(candidate.Token + "\n" + candidate.Operator)
		return !c.isInScope(candidate, query != "") || !strings.Contains(searchText, query)
	})
}

// ListSearchEnginesFirst is like ListCrawlers, with the main search engines directly after the
// custom crawlers.
func (c *CrawlerChooser) ListSearchEnginesFirst() []*crawler.Crawler {
	var added, engines, rest []*crawler.Crawler
	for _, candidate := range c.ListCrawlers() {
		switch {
		case c.customCrawlers.Has(candidate):
			added = append(added, candidate)
		case candidate.IsMainSearchEngine():
			engines = append(engines, candidate)
		default:
			rest = append(rest, candidate)
		}
	}
	return slices.Concat(added, engines, rest)
}

func (c *CrawlerChooser) isInScope(candidate *crawler.Crawler, searching bool) bool {
	switch c.Scope.Selected {
	case ScopeAll:
		return true
	case ScopeMain: // a search also covers crawlers outside the main set
		return searching || candidate.Main || c.customCrawlers.Has(candidate)
	case ScopeCustom:
		return c.customCrawlers.Has(candidate)
	}
	return candidate.Purpose.Label() == c.Scope.Selected
}

// FormatEmptyHint returns the hint to show when no crawler is chosen.
func (c *CrawlerChooser) FormatEmptyHint() string {
	if strings.TrimSpace(c.Search.Text) == "" {
		return "Type a crawler's name in the search field and press Add."
	}
	return "No crawler here has that name. Press Add to test it all the same."
}

// Add stores added as a custom crawler, and changes the scope if needed to show it.
func (c *CrawlerChooser) Add(added *crawler.Crawler) {
	c.customCrawlers.Add(added)
	c.Search.SetText("")
	if !c.isInScope(added, false) {
		c.Scope.SetSelected(ScopeMain)
	}
}
