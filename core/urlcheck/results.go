package urlcheck

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/urllist"
)

// Results is a table of decisions: a row for each URL of a list, and a column
// for each crawler. It never changes and is safe for concurrent use.
type Results struct {
	List     *urllist.List
	File     *robots.File
	Crawlers []*crawler.Crawler // by column
	Totals   []Total            // by column

	Blocked       int // rows that are disallowed for any evaluated crawler
	Failed        int // rows whose expectation fails for any evaluated crawler
	SearchBlocked int // rows of a sitemap that a main search engine may not fetch

	BlockedWeight float64 // of the Blocked rows

	dialect            *robots.Dialect // nil to use each crawler's own dialect
	matchers           []*robots.Matcher
	columns            []columnRules
	crawlerSets        []crawlerSet // in the order of the list's CrawlerSets
	searchEngines      []searchEngine
	searchOnlyMatchers []int // those of searchEngines that no column uses

	batches     []packedDecisions // by row within the batch, then by matcher
	flags       []rowFlags        // by row
	ruleCounts  []int32           // by line
	ruleWeights []float64         // by line
}

// Total counts one crawler's decisions.
type Total struct {
	Allowed      int
	Blocked      int // disallowed; ClassifyDecision returns the crawler's status
	NoPreference int // of a preference token that the file does not state

	BlockedWeight float64
}

// rowFlags summarizes the decisions of a row.
type rowFlags uint8

const (
	flagBlocked rowFlags = 1 << iota
	flagFailed
	flagSearchBlocked
	flagOtherHost
	allFlags = flagBlocked | flagFailed | flagSearchBlocked | flagOtherHost
)

// Columns returns the columns for which row was evaluated: all of them, unless the list has a
// crawler column. The caller must not modify the slice.
func (r *Results) Columns(row int) []int { return r.crawlerSets[r.List.CrawlerSetIndex(row)].columns }

// IsEvaluated reports whether column is one of the row's Columns.
func (r *Results) IsEvaluated(row, column int) bool {
	return len(r.crawlerSets) == 1 || slices.Contains(r.Columns(row), column)
}

// GetDecision returns the decision for one of the row's Columns.
func (r *Results) GetDecision(row, column int) robots.Decision {
	return r.getMatcherDecision(row, r.columns[column].matcherIndex)
}

func (r *Results) getMatcherDecision(row, matcher int) robots.Decision {
	stored, first := r.locateDecisions(row)
	return stored.get(first + matcher)
}

// locateDecisions returns where a row's decisions are stored, in the order of r.matchers.
func (r *Results) locateDecisions(row int) (stored *packedDecisions, first int) {
	return &r.batches[row/batchSize], row % batchSize * len(r.matchers)
}

// GetStatus returns the access status of the cell at row and column.
func (r *Results) GetStatus(row, column int) crawler.AccessStatus {
	return r.ClassifyDecision(column, r.GetDecision(row, column).Allowed)
}

// ClassifyDecision returns the access status that the decision allowed gives the crawler of column.
func (r *Results) ClassifyDecision(column int, allowed bool) crawler.AccessStatus {
	return r.Crawlers[column].ClassifyAccess(r.columns[column].source, allowed)
}

// ExplainDecision returns the decision of a cell with its reasons. It matches the URL again in the
// other dialect, so it is much slower than GetStatus.
func (r *Results) ExplainDecision(row, column int) crawler.Evaluation {
	return r.newEvaluator(column).ExplainDecision(r.List.URL(row), r.GetDecision(row, column))
}

// NewEvaluators returns an evaluator for each column, for explaining many rows.
func (r *Results) NewEvaluators() []crawler.Evaluator {
	evaluators := make([]crawler.Evaluator, len(r.Crawlers))
	for column := range evaluators {
		evaluators[column] = r.newEvaluator(column)
	}
	return evaluators
}

func (r *Results) newEvaluator(column int) crawler.Evaluator {
	if r.dialect != nil {
		return r.Crawlers[column].NewDialectEvaluator(r.File, *r.dialect)
	}
	return r.Crawlers[column].NewEvaluator(r.File)
}

// IsBlocked reports whether row is disallowed for any evaluated crawler.
func (r *Results) IsBlocked(row int) bool { return r.flags[row]&flagBlocked != 0 }

// HasFailed reports whether the expectation of row fails for any evaluated crawler.
func (r *Results) HasFailed(row int) bool { return r.flags[row]&flagFailed != 0 }

// IsSearchBlocked reports whether row is listed in a sitemap but disallowed for a main search
// engine.
func (r *Results) IsSearchBlocked(row int) bool { return r.flags[row]&flagSearchBlocked != 0 }

func (r *Results) isOnOtherHost(row int) bool { return r.flags[row]&flagOtherHost != 0 }

// ListBlockedSearchEngines returns the main search engines for which row is disallowed.
func (r *Results) ListBlockedSearchEngines(row int) []*crawler.Crawler {
	var blocked []*crawler.Crawler
	for _, engine := range r.searchEngines {
		if !r.getMatcherDecision(row, engine.matcherIndex).Allowed {
			blocked = append(blocked, engine.crawler)
		}
	}
	return blocked
}

// ListNotes returns short labels for the flags of row. changes may be nil.
func (r *Results) ListNotes(row int, changes *Changes) []string {
	var notes []string
	if r.HasFailed(row) {
		notes = append(notes, "fails: expected "+r.List.Expect(row).String())
	}
	if r.IsSearchBlocked(row) {
		notes = append(notes, "blocked from search")
	}
	if changes.IsRowChanged(row) {
		notes = append(notes, "changed")
	}
	if r.isOnOtherHost(row) {
		notes = append(notes, "other host")
	}
	return notes
}

// RuleCount counts the URLs that a rule decides for at least one evaluated crawler.
type RuleCount struct {
	robots.Rule
	URLs   int
	Weight float64 // of those URLs
}

// ListRuleCounts returns a count for every rule that applies to an evaluated crawler, in file
// order.
func (r *Results) ListRuleCounts() []RuleCount {
	var counts []RuleCount
	listed := make([]bool, len(r.ruleCounts))
	for m, matcher := range r.matchers {
		if !slices.ContainsFunc(r.columns, func(c columnRules) bool { return c.matcherIndex == m }) {
			continue
		}
		for _, rule := range matcher.ListRules() {
			if !listed[rule.Line] && rule.Pattern != "" {
				listed[rule.Line] = true
				counts = append(counts, RuleCount{Rule: rule, URLs: int(r.ruleCounts[rule.Line]), Weight: r.ruleWeights[rule.Line]})
			}
		}
	}
	slices.SortFunc(counts, func(a, b RuleCount) int { return a.Line - b.Line })
	return counts
}
