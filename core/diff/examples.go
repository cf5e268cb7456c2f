package diff

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
)

// Example is one distinct change: a URL, and each file's decision for it.
type Example struct {
	Crawlers      []*crawler.Crawler
	URL           robots.URL // not truncated, so that it can be evaluated
	Before, After explain.DecisionDescription
}

// FindBestKnownCrawler returns the highest-ranked of e.Crawlers.
func (e Example) FindBestKnownCrawler() *crawler.Crawler {
	return slices.MinFunc(e.Crawlers, explain.CompareByProminence)
}

// ChangeRecord is the JSON form of an Example.
type ChangeRecord struct {
	Crawlers   []string `json:"crawlers,omitempty"`
	URL        string   `json:"url"`
	Before     string   `json:"before"`
	After      string   `json:"after"`
	BeforeLine int      `json:"before_line,omitzero"`
	BeforeRule string   `json:"before_rule,omitempty"`
	BeforeNote string   `json:"before_note,omitempty"` // "no preference", where "allow" grants no permission
	AfterLine  int      `json:"after_line,omitzero"`
	AfterRule  string   `json:"after_rule,omitempty"`
	AfterNote  string   `json:"after_note,omitempty"`
	Listed     bool     `json:"listed,omitzero"` // the URL comes from the user's list
}

// BuildRecord returns the example for JSON. The caller gives the crawlers' names, since
// many examples share one long list of them.
func (e Example) BuildRecord(names []string) ChangeRecord {
	record := ChangeRecord{
		Crawlers: names, URL: e.URL.Path,
		Before: e.Before.Keyword(), BeforeLine: e.Before.Line, BeforeRule: e.Before.Rule,
		After: e.After.Keyword(), AfterLine: e.After.Line, AfterRule: e.After.Rule,
	}
	if e.Before.Unstated {
		record.BeforeNote = e.Before.Label()
	}
	if e.After.Unstated {
		record.AfterNote = e.After.Label()
	}
	return record
}

// An exampleBuilder quotes the lines of two files beside their decisions.
type exampleBuilder struct {
	describeBefore, describeAfter func(robots.Decision) explain.DecisionDescription
	partition                     func([]*crawler.Crawler) []crawlerPartition
}

// A crawlerPartition is a set of crawlers for which a pair of decisions has the same meaning.
type crawlerPartition struct {
	crawlers                []*crawler.Crawler
	rank                    int // of the best-known crawler
	wasUnstated, isUnstated bool
	hasCompliantCrawler     bool
}

func newExampleBuilder(before, after *robots.File) exampleBuilder {
	return exampleBuilder{
		describeBefore: explain.NewDecisionDescriber(before), describeAfter: explain.NewDecisionDescriber(after),
		partition: explain.MemoizeByCrawlers(func(crawlers []*crawler.Crawler) []crawlerPartition {
			return partitionCrawlers(crawlers, before, after)
		}),
	}
}

// partitionCrawlers separates each preference token that before or after does not state, because
// "allowed" would be wrong for it.
func partitionCrawlers(crawlers []*crawler.Crawler, before, after *robots.File) []crawlerPartition {
	isUnstatedIn := func(c *crawler.Crawler, f *robots.File) bool {
		return c.Preference && c.IsPreferenceUnstated(c.Select(f))
	}
	rest := crawlerPartition{rank: crawler.MaxRank}
	var separate []crawlerPartition
	for _, c := range crawlers {
		if wasUnstated, isUnstated := isUnstatedIn(c, before), isUnstatedIn(c, after); wasUnstated || isUnstated {
			separate = append(separate, crawlerPartition{crawlers: []*crawler.Crawler{c}, rank: c.ComputeRank(), wasUnstated: wasUnstated, isUnstated: isUnstated})
			continue
		}
		rest.crawlers = append(rest.crawlers, c)
		rest.hasCompliantCrawler = rest.hasCompliantCrawler || c.IsCompliant()
		rest.rank = min(rest.rank, c.ComputeRank())
	}
	if len(rest.crawlers) == 0 {
		return separate
	}
	return append([]crawlerPartition{rest}, separate...)
}

func (m exampleBuilder) build(a crawlerPartition, change robots.Change) Example {
	e := Example{Crawlers: a.crawlers, URL: change.URL, Before: m.describeBefore(change.Before), After: m.describeAfter(change.After)}
	e.Before.Unstated, e.After.Unstated = a.wasUnstated, a.isUnstated
	for _, side := range []*explain.DecisionDescription{&e.Before, &e.After} {
		side.Preference = len(a.crawlers) == 1 && a.crawlers[0].Preference
		side.IsComplianceUnknown = !a.hasCompliantCrawler
	}
	return e
}

// buildExamples returns an Example for each change, ordered by crawler rank.
func buildExamples(before, after *robots.File, changes []crawler.Change) []Example {
	builder := newExampleBuilder(before, after)
	var byRank [crawler.MaxRank + 1][]Example
	for _, change := range changes {
		for _, a := range builder.partition(change.Crawlers) {
			byRank[a.rank] = append(byRank[a.rank], builder.build(a, change.Change))
		}
	}
	return slices.Concat(byRank[:]...)
}
