package urlcheck

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/urllist"
)

// columnRules identifies the rules that apply to a column's crawler.
type columnRules struct {
	matcherIndex int // index in Results.matchers
	source       robots.SelectionSource
}

// crawlerSet is the set of crawlers for which a row is evaluated.
type crawlerSet struct {
	columns  []int // in the order in which they were named
	matchers []int // the distinct matcher indexes of columns
}

// searchEngine is a crawler for which a sitemap is always evaluated, regardless of
// Options.Crawlers.
type searchEngine struct {
	crawler      *crawler.Crawler
	matcherIndex int
}

// newResults sets up the columns and allocates the rows, without evaluating them.
func newResults(list *urllist.List, file *robots.File, options Options) *Results {
	r := &Results{
		List:    list,
		File:    file,
		dialect: options.Dialect,
		batches: make([]packedDecisions, (list.Len()+batchSize-1)/batchSize),
		flags:   make([]rowFlags, list.Len()),
	}
	columnByToken := map[string]int{} // by folded token
	for i, crawlers := range list.CrawlerSets() {
		if i == 0 {
			crawlers = selectDefaultCrawlers(list, options)
		}
		var set crawlerSet
		for _, c := range crawlers {
			name := robots.FoldName(c.Token)
			column, known := columnByToken[name]
			if !known {
				column = len(r.Crawlers)
				columnByToken[name] = column
				r.Crawlers = append(r.Crawlers, c)
				r.columns = append(r.columns, r.resolveColumnRules(c))
			}
			set.columns = append(set.columns, column)
			set.matchers = appendUnique(set.matchers, r.columns[column].matcherIndex)
		}
		r.crawlerSets = append(r.crawlerSets, set)
	}
	if list.IsSitemap {
		r.addSearchEngines()
	}
	return r
}

// selectDefaultCrawlers returns the crawlers for the rows of list that name none.
func selectDefaultCrawlers(list *urllist.List, options Options) []*crawler.Crawler {
	switch {
	case list.HasCrawlersInEveryRow():
		return nil
	case len(options.Crawlers) == 0:
		return crawler.ListMain()
	}
	return options.Crawlers
}

func (r *Results) addSearchEngines() {
	for _, c := range crawler.ListSearchEngines() {
		if !c.IsMainSearchEngine() {
			continue
		}
		matcher := r.resolveColumnRules(c).matcherIndex
		r.searchEngines = append(r.searchEngines, searchEngine{crawler: c, matcherIndex: matcher})
		if !slices.Contains(r.crawlerSets[0].matchers, matcher) {
			r.searchOnlyMatchers = appendUnique(r.searchOnlyMatchers, matcher)
		}
	}
}

// resolveColumnRules finds a crawler's matcher, and adds it to r.matchers if it is new.
func (r *Results) resolveColumnRules(c *crawler.Crawler) columnRules {
	agent := c.Agent()
	if r.dialect != nil {
		agent = c.AgentWithDialect(*r.dialect)
	}
	selection := r.File.Select(agent)
	r.matchers = appendUnique(r.matchers, selection.Matcher)
	return columnRules{matcherIndex: slices.Index(r.matchers, selection.Matcher), source: selection.Source}
}

func appendUnique[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// GroupEquivalentColumns groups the columns that cannot differ: their crawlers use the same
// matcher, map a decision to the same status, are evaluated on the same rows and, if changes is not
// nil, used the same matcher before.
func (r *Results) GroupEquivalentColumns(changes *Changes) [][]int {
	var groups [][]int
	for column := range r.Crawlers {
		i := slices.IndexFunc(groups, func(group []int) bool {
			firstColumn := group[0]
			return r.hasSameStatuses(firstColumn, column) && r.hasSameRows(firstColumn, column) && (changes == nil || changes.Before.hasSameStatuses(firstColumn, column))
		})
		if i < 0 {
			groups = append(groups, []int{column})
		} else {
			groups[i] = append(groups[i], column)
		}
	}
	return groups
}

func (r *Results) hasSameStatuses(a, b int) bool {
	return r.columns[a].matcherIndex == r.columns[b].matcherIndex && r.ClassifyDecision(a, false) == r.ClassifyDecision(b, false)
}

func (r *Results) hasSameRows(a, b int) bool {
	return !slices.ContainsFunc(r.crawlerSets, func(set crawlerSet) bool {
		return slices.Contains(set.columns, a) != slices.Contains(set.columns, b)
	})
}
