package diff

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// URLs is a list of URLs, such as one that was read from a sitemap.
type URLs interface {
	Len() int
	URL(row int) robots.URL
}

// ListCounts summarizes the effect of an edit on a list of URLs.
type ListCounts struct {
	URLCount     int `json:"tested"`
	ChangedCount int `json:"changed"` // for at least one crawler
	// SkippedCrawlerCount counts the crawlers that were not evaluated, in a file with hundreds of
	// changed groups. Crawlers in the registry are always evaluated.
	SkippedCrawlerCount int `json:"unchecked_crawlers"`
	// Weight is that of the comparison's Cost.
	Weight *WeightRecord `json:"weight,omitzero"`
}

// maxListedOutcomes exceeds the number of crawlers in the registry.
const maxListedOutcomes = 200

// VisitListedChanges calls visit for each distinct change of decision for a URL of list, in list
// order.
func (c Changes) VisitListedChanges(ctx context.Context, list URLs, visit func(row int, e Example)) (ListCounts, error) {
	outcomes, skippedCount := c.selectOutcomes()
	counts := ListCounts{URLCount: list.Len(), SkippedCrawlerCount: skippedCount, Weight: c.Impact.BuildRecord()}
	// Many rows join the same outcomes, so the joined crawler lists are cached.
	joinWith := make([]func([]*crawler.Crawler) []*crawler.Crawler, len(outcomes))
	for i, o := range outcomes {
		joinWith[i] = explain.MemoizeByCrawlers(func(crawlers []*crawler.Crawler) []*crawler.Crawler { return slices.Concat(crawlers, o.Crawlers) })
	}
	builder := newExampleBuilder(c.before, c.after)
	var found []crawler.Change
	for row := range list.Len() {
		if len(outcomes) == 0 || row%1024 == 0 && ctx.Err() != nil {
			break
		}
		url := list.URL(row)
		found = found[:0]
		for i, o := range outcomes {
			change := robots.Change{URL: url, Before: o.Before.Decide(url), After: o.After.Decide(url)}
			if change.Before.Allowed == change.After.Allowed {
				continue
			}
			if position := slices.IndexFunc(found, func(other crawler.Change) bool { return other.Change == change }); position >= 0 {
				found[position].Crawlers = joinWith[i](found[position].Crawlers)
			} else {
				found = append(found, crawler.Change{Crawlers: o.Crawlers, Change: change})
			}
		}
		if len(found) > 0 {
			counts.ChangedCount++
		}
		for _, change := range found {
			for _, a := range builder.partition(change.Crawlers) {
				visit(row, builder.build(a, change.Change))
			}
		}
	}
	return counts, ctx.Err()
}

// selectOutcomes returns the outcomes that may change a listed URL, within a work limit, and the
// number of crawlers skipped because of the limit.
func (c Changes) selectOutcomes() (outcomes []crawler.Outcome, skippedCount int) {
	ruleBudget := 100_000 + 8*(c.before.LineCount()+c.after.LineCount())
	for _, o := range c.outcomes {
		if o.Equivalence() == robots.Same {
			continue
		}
		ruleBudget -= o.Before.EstimateRuleCount() + o.After.EstimateRuleCount()
		isRegistered := !o.Crawlers[0].Custom || slices.Contains(o.Crawlers, crawler.Wildcard)
		withinLimit := ruleBudget > 0 && len(outcomes) < maxListedOutcomes
		if isRegistered || withinLimit {
			outcomes = append(outcomes, o)
		} else {
			skippedCount += len(o.Crawlers)
		}
	}
	return outcomes, skippedCount
}

func (t ListCounts) String() string {
	text := "Listed URLs whose access changes: " + textformat.FormatNumber(t.ChangedCount) + " of " + textformat.FormatNumber(t.URLCount) + "."
	if t.SkippedCrawlerCount > 0 {
		text += " The list was not tried for " + textformat.FormatNumber(t.SkippedCrawlerCount) + " of the file's names that are not in the directory."
	}
	return text
}
