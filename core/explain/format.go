// Package explain describes a robots.txt, one of its lines or a decision in plain English.
//
// Text taken from a file is escaped and truncated by package sanitize, unless a field's comment
// states otherwise.
package explain

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"robotsmith/core/crawler"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// The maximum lengths, in characters, of text quoted from a file.
const (
	MaxNameLength  = 40
	MaxQuoteLength = 80
	MaxLineLength  = 300
)

// Quote returns s truncated, escaped and in quotation marks.
func Quote(s string) string { return "“" + sanitize.FormatExcerpt(s, MaxQuoteLength) + "”" }

// FormatName returns the token of c, truncated and escaped.
func FormatName(c *crawler.Crawler) string { return sanitize.FormatExcerpt(c.Token, MaxNameLength) }

// FormatCrawlerNames lists up to limit crawlers in rank order, and counts the rest: "GPTBot and 15
// others".
func FormatCrawlerNames(crawlers []*crawler.Crawler, limit int) string {
	if len(crawlers) == 1 && crawlers[0] == crawler.Wildcard {
		return "Any unnamed crawler"
	}
	return FormatCrawlerNamesInline(crawlers, limit)
}

// FormatCrawlerNamesInline is FormatCrawlerNames for the middle of a sentence.
func FormatCrawlerNamesInline(crawlers []*crawler.Crawler, limit int) string {
	sorted := slices.Clone(crawlers)
	if len(sorted) > 1 { // a preference token is not a crawler, and is described separately
		sorted = slices.DeleteFunc(sorted, func(c *crawler.Crawler) bool { return c.Preference })
	}
	slices.SortStableFunc(sorted, CompareByProminence)
	wildcard := len(sorted) > 0 && sorted[len(sorted)-1] == crawler.Wildcard
	if wildcard {
		sorted = sorted[:len(sorted)-1]
	}
	if len(sorted) == limit+1 {
		limit++ // its name is no longer than "1 other"
	}
	names := make([]string, 0, limit+2)
	for _, c := range sorted[:min(limit, len(sorted))] {
		names = append(names, FormatName(c))
	}
	if len(sorted) > limit {
		names = append(names, textformat.FormatCount(len(sorted)-limit, "other"))
	}
	if wildcard {
		names = append(names, "any unnamed crawler")
	}
	return textformat.FormatList(names, len(names))
}

// CompareByProminence orders two crawlers by rank, then by registry order.
func CompareByProminence(a, b *crawler.Crawler) int {
	if order := cmp.Compare(a.ComputeRank(), b.ComputeRank()); order != 0 || a.Custom {
		return order
	}
	return cmp.Compare(getRegistryIndexes()[a], getRegistryIndexes()[b])
}

var getRegistryIndexes = sync.OnceValue(func() map[*crawler.Crawler]int {
	indexes := map[*crawler.Crawler]int{}
	for i, c := range crawler.ListAll() {
		indexes[c] = i
	}
	return indexes
})

// MemoizeByCrawlers caches the result of describe by slice identity, because thousands of
// changes may share one slice of thousands of crawlers.
func MemoizeByCrawlers[T any](describe func([]*crawler.Crawler) T) func([]*crawler.Crawler) T {
	type identity struct {
		first  **crawler.Crawler
		length int
	}
	known := map[identity]T{}
	return func(crawlers []*crawler.Crawler) T {
		id := identity{first: &crawlers[0], length: len(crawlers)}
		if _, ok := known[id]; !ok {
			known[id] = describe(crawlers)
		}
		return known[id]
	}
}

// FormatLineNumber returns "line 4".
func FormatLineNumber(n int) string { return "line " + strconv.Itoa(n) }
