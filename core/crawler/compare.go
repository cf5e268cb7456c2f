package crawler

import (
	"context"
	"slices"

	"robotsmith/core/robots"
)

// Comparison holds the differences between two files, for every crawler and every URL.
type Comparison struct {
	// Outcomes lists each crawler once, including unchanged ones.
	Outcomes []Outcome
	// Changes holds each distinct change once, with all the crawlers that share it.
	Changes []Change
}

// Outcome is the result for the crawlers that select the same groups in both files.
type Outcome struct {
	Crawlers      []*Crawler
	Before, After *robots.Matcher
	robots.Comparison
}

// Change is a URL whose decision differs between the files for Crawlers.
type Change struct {
	Crawlers []*Crawler
	robots.Change
}

// Equivalence summarizes all outcomes.
func (c Comparison) Equivalence() robots.Equivalence {
	switch {
	case len(c.Changes) > 0:
		return robots.Different
	case len(c.ListUndecided()) > 0:
		return robots.Undecided
	}
	return robots.Same
}

// ListUndecided returns the crawlers for which the budget was exhausted. They may have changes that
// are not listed.
func (c Comparison) ListUndecided() []*Crawler {
	var crawlers []*Crawler
	for _, o := range c.Outcomes {
		if o.Incomplete {
			crawlers = append(crawlers, o.Crawlers...)
		}
	}
	return crawlers
}

// Compare compares before and after for every crawler in the registry, every name in either file
// and "*", each in its own dialect. After ctx is cancelled, the remaining outcomes are marked
// Incomplete.
func Compare(ctx context.Context, before, after *robots.File) Comparison {
	budget := robots.NewBudget(ctx, before, after)
	crawlers := ListDistinguishable(before, after)
	result := Comparison{Outcomes: groupByMatcherPair(crawlers, before, after)}
	if before.Text() == after.Text() {
		return result
	}
	changeIndexes := map[robots.Change]int{}
	for i := range result.Outcomes {
		o := &result.Outcomes[i]
		o.Comparison = robots.Compare(budget, o.Before, o.After, robots.Query{})
		for _, change := range o.Changes {
			if position, ok := changeIndexes[change]; ok {
				result.Changes[position].Crawlers = append(result.Changes[position].Crawlers, o.Crawlers...)
			} else {
				changeIndexes[change] = len(result.Changes)
				result.Changes = append(result.Changes, Change{slices.Clip(o.Crawlers), change})
			}
		}
	}
	return result
}

// groupByMatcherPair groups the crawlers that have the same two matchers and can share one search.
func groupByMatcherPair(crawlers []*Crawler, before, after *robots.File) []Outcome {
	var outcomes []Outcome
	index := map[[2]*robots.Matcher]int{}
	for _, c := range crawlers {
		pair := [2]*robots.Matcher{c.Select(before).Matcher, c.Select(after).Matcher}
		position, ok := index[pair]
		if !ok {
			position, index[pair] = len(outcomes), len(outcomes)
			outcomes = append(outcomes, Outcome{Before: pair[0], After: pair[1]})
		}
		outcomes[position].Crawlers = append(outcomes[position].Crawlers, c)
	}
	return outcomes
}
