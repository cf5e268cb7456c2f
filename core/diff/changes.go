// Package diff describes the access differences between two files, their impact on a site's pages,
// and the lines that differ.
package diff

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// Changes is a comparison of two files, with user-facing descriptions.
type Changes struct {
	Equivalence robots.Equivalence
	// Sentences summarize the comparison, most severe first. There is at least one.
	Sentences []Sentence
	// Examples holds every distinct change, those of the best-known crawlers first.
	Examples []Example
	// Undecided holds the crawlers that may have changes beyond those listed.
	Undecided []*crawler.Crawler
	// Impact is zero until WithImpact fills it in.
	Impact Impact

	before, after *robots.File
	outcomes      []crawler.Outcome
}

// Compare compares two files for every crawler and URL, and describes the result.
func Compare(ctx context.Context, before, after *robots.File) Changes {
	return Describe(before, after, crawler.Compare(ctx, before, after))
}

// Describe builds the descriptions of c, a comparison of before with after.
func Describe(before, after *robots.File, c crawler.Comparison) Changes {
	return Changes{
		Equivalence: c.Equivalence(),
		Sentences:   buildSentences(before, after, c),
		Examples:    buildExamples(before, after, c.Changes),
		Undecided:   c.ListUndecided(),
		before:      before,
		after:       after,
		outcomes:    c.Outcomes,
	}
}

// FindNewlyBlockedSearchEngines returns the search engines that after newly blocks site-wide, with
// or without exceptions. For a new draft, before is an empty file.
func FindNewlyBlockedSearchEngines(before, after *robots.File) []*crawler.Crawler {
	return slices.DeleteFunc(crawler.ListSearchEngines(), func(c *crawler.Crawler) bool {
		return !isNewlyBlocked(c.Select(before).Matcher, c.Select(after).Matcher)
	})
}

func isNewlyBlocked(before, after *robots.Matcher) bool {
	if after.AllowsByDefault() {
		return false
	}
	return before.AllowsByDefault() || removesExceptions(before.AccessScope(), after.AccessScope())
}

// removesExceptions reports whether a site-wide block loses its exceptions from before to after.
func removesExceptions(before, after robots.AccessScope) bool {
	return after == robots.ScopeNone && before != robots.ScopeNone || after == robots.ScopeHomeOnly && before == robots.ScopePartial
}
