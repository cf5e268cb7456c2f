// Package pagemetrics holds metrics of a site's pages, such as clicks, from an export or a fetch.
package pagemetrics

import (
	"context"
	"iter"
	"slices"

	"robotsmith/core/robots"
)

// Page is one URL of the site.
type Page struct {
	URL    robots.URL
	Weight float64
	// Noindex reports whether the page's robots tags tell a crawler not to index
	// it. It is nil if the tags are not known.
	Noindex func(token string) bool
	// IsAsset is true if a fetched page loads this URL as a style sheet or a script.
	IsAsset bool
}

// Set is some pages of one site. The zero value is empty.
type Set struct {
	Measure Measure // what the weights count; zero if there are none
	Total   float64 // of the weights
	HasTags bool    // some page has a Noindex
	// Pages may be ranged over many times, from any goroutine.
	Pages iter.Seq[Page]
}

// NewSet returns an unweighted set of pages.
func NewSet(pages ...Page) Set {
	hasTags := slices.ContainsFunc(pages, func(p Page) bool { return p.Noindex != nil })
	return Set{HasTags: hasTags, Pages: slices.Values(pages)}
}

// IsKnown reports whether there is a list of pages at all.
func (s Set) IsKnown() bool { return s.Pages != nil }

// All yields the pages until ctx is cancelled.
func (s Set) All(ctx context.Context) iter.Seq[Page] {
	return func(yield func(Page) bool) {
		if !s.IsKnown() {
			return
		}
		count := 0
		for page := range s.Pages {
			if count%1024 == 0 && ctx.Err() != nil || !yield(page) {
				return
			}
			count++
		}
	}
}

// Totals counts pages and sums their weights.
type Totals struct {
	PageCount int
	Weight    float64
	TopPage   Page // the first page with the highest weight
}

// Add counts a page.
func (t *Totals) Add(page Page) {
	if t.PageCount == 0 || page.Weight > t.TopPage.Weight {
		t.TopPage = page
	}
	t.PageCount++
	t.Weight += page.Weight
}
