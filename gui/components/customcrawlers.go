package components

import (
	"context"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/gui/preferences"
)

// CustomCrawlers holds the user-added crawler tokens, shared by the choosers of all windows. Adding
// a token from the crawler registry lists it among the main crawlers.
type CustomCrawlers struct {
	store     preferences.Store
	listeners []listener
}

type listener struct {
	ctx context.Context // fn is not called after ctx is canceled
	fn  func()
}

// NewCustomCrawlers returns the names that are kept in the store.
func NewCustomCrawlers(store preferences.Store) *CustomCrawlers { return &CustomCrawlers{store: store} }

// List returns the crawlers, most recently added first.
func (n *CustomCrawlers) List() []*crawler.Crawler {
	var crawlers []*crawler.Crawler
	for _, token := range n.store.CustomCrawlers() {
		crawlers = append(crawlers, crawler.ResolveToken(token))
	}
	return crawlers
}

// Has reports whether the user added c.
func (n *CustomCrawlers) Has(c *crawler.Crawler) bool {
	return slices.ContainsFunc(n.store.CustomCrawlers(), newTokenMatcher(c))
}

// Add moves c to the front of the list.
func (n *CustomCrawlers) Add(c *crawler.Crawler) {
	n.setTokens(append([]string{c.Token}, n.filterTokens(c)...))
}

// Remove removes c from the list.
func (n *CustomCrawlers) Remove(c *crawler.Crawler) { n.setTokens(n.filterTokens(c)) }

func (n *CustomCrawlers) filterTokens(c *crawler.Crawler) []string {
	return slices.DeleteFunc(slices.Clone(n.store.CustomCrawlers()), newTokenMatcher(c))
}

func (n *CustomCrawlers) setTokens(tokens []string) {
	n.store.SetCustomCrawlers(tokens)
	for _, l := range n.listeners {
		if l.ctx.Err() == nil {
			l.fn()
		}
	}
}

func (n *CustomCrawlers) onChange(ctx context.Context, fn func()) {
	n.listeners = slices.DeleteFunc(n.listeners, func(l listener) bool { return l.ctx.Err() != nil })
	n.listeners = append(n.listeners, listener{ctx: ctx, fn: fn})
}

func newTokenMatcher(c *crawler.Crawler) func(string) bool {
	return func(token string) bool { return strings.EqualFold(token, c.Token) }
}
