// Package urlcheck evaluates every URL of a list for several crawlers, and filters, sorts and
// exports the results.
package urlcheck

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/parallel"
	"robotsmith/core/robots"
	"robotsmith/core/urllist"
)

// batchSize is the number of rows that a worker evaluates at a time.
const batchSize = 4096

// Options are the parameters of Evaluate. The zero value selects the main crawlers, each with its
// own dialect.
type Options struct {
	// Crawlers are evaluated for every row that names no crawler.
	Crawlers []*crawler.Crawler
	// Dialect, if set, is used for every crawler.
	Dialect  *robots.Dialect
	Progress fileio.Progress
}

// Evaluate evaluates every URL of list against file, on all cores. Crawlers that share a matcher
// are evaluated once. It returns an error only if ctx is cancelled.
func Evaluate(ctx context.Context, list *urllist.List, file *robots.File, options Options) (*Results, error) {
	r := newResults(list, file, options)
	var (
		nextBatch, completedBatches atomic.Int64 // batches
		workerCounters              = make([]*counters, min(runtime.GOMAXPROCS(0), len(r.batches)))
	)
	workers := parallel.NewGroup(len(workerCounters))
	for i := range workerCounters {
		workerCounters[i] = r.newCounters()
		workers.Go(func() error {
			for ctx.Err() == nil {
				batch := int(nextBatch.Add(1)) - 1
				if batch >= len(r.batches) {
					break
				}
				r.evaluateBatch(ctx, batch, workerCounters[i])
				options.Progress.Report(completedBatches.Add(1), int64(len(r.batches)))
				runtime.Gosched() // the UI goroutine may be waiting for a core
			}
			return nil
		})
	}
	_ = workers.Wait() // the workers return no errors
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r.mergeCounters(workerCounters)
	return r, nil
}

func (r *Results) evaluateBatch(ctx context.Context, batch int, t *counters) {
	first := batch * batchSize
	rows := min(batchSize, r.List.Len()-first)
	width := len(r.matchers)
	stored := newPackedDecisions(rows*width, r.File.LineCount())
	r.batches[batch] = stored
	for i := range rows {
		if i%64 == 0 && ctx.Err() != nil {
			return
		}
		row := first + i
		u := r.List.URL(row)
		set, expect := r.List.CrawlerSetIndex(row), r.List.Expect(row)
		weight := r.List.Weight(row)
		var flags rowFlags
		for matcherPosition, m := range r.crawlerSets[set].matchers {
			d := r.matchers[m].Decide(u)
			stored.set(i*width+m, d)
			t.countRule(row, d.Line, weight)
			if !d.Allowed {
				flags |= flagBlocked
				t.blocked[set][matcherPosition]++
				t.weights.blocked[set][matcherPosition] += weight
			}
			if expect.IsViolatedBy(d) {
				flags |= flagFailed
			}
		}
		if r.List.IsSitemap {
			for _, m := range r.searchOnlyMatchers {
				stored.set(i*width+m, r.matchers[m].Decide(u))
			}
			if r.List.IsFromSitemap(row) && r.blocksSearch(row) {
				flags |= flagSearchBlocked
			}
		}
		if r.List.OtherHosts > 0 && r.List.IsOtherHost(u.Host) {
			flags |= flagOtherHost
		}
		if flags&flagBlocked != 0 {
			t.weights.blockedForAny += weight
		}
		r.flags[row] = flags
		t.rowsByFlags[flags]++
		t.evaluated[set]++
	}
}

func (r *Results) blocksSearch(row int) bool {
	return slices.ContainsFunc(r.searchEngines, func(e searchEngine) bool { return !r.getMatcherDecision(row, e.matcherIndex).Allowed })
}

// counters holds one worker's counts.
type counters struct {
	rowsByFlags [allFlags + 1]int
	evaluated   []int   // rows, by crawler set
	blocked     [][]int // rows, by crawler set and then by index in its matchers
	rules       []int32 // rows, by the line that decided
	lastRow     []int32 // by line: 1 + the row last counted
	weights     weightCounters
}

func (r *Results) newCounters() *counters {
	lines := r.File.LineCount() + 1
	t := &counters{evaluated: make([]int, len(r.crawlerSets)), rules: make([]int32, lines), lastRow: make([]int32, lines), weights: r.newWeightCounters()}
	for _, set := range r.crawlerSets {
		t.blocked = append(t.blocked, make([]int, len(set.matchers)))
	}
	return t
}

// countRule counts row once for line, even if that line matches for several crawlers.
func (t *counters) countRule(row, line int, weight float64) {
	if t.lastRow[line] != int32(row+1) {
		t.lastRow[line] = int32(row + 1)
		t.rules[line]++
		t.weights.rules[line] += weight
	}
}

func (r *Results) mergeCounters(workerCounters []*counters) {
	r.Totals = make([]Total, len(r.Crawlers))
	r.ruleCounts = make([]int32, r.File.LineCount()+1)
	r.ruleWeights = make([]float64, len(r.ruleCounts))
	for _, t := range workerCounters {
		r.BlockedWeight += t.weights.blockedForAny
		r.Blocked += t.countRowsWithFlag(flagBlocked)
		r.Failed += t.countRowsWithFlag(flagFailed)
		r.SearchBlocked += t.countRowsWithFlag(flagSearchBlocked)
		r.addTotals(t)
		for line, rows := range t.rules {
			r.ruleCounts[line] += rows
			r.ruleWeights[line] += t.weights.rules[line]
		}
	}
	r.roundWeights()
}

func (t *counters) countRowsWithFlag(flag rowFlags) int {
	count := 0
	for flags, rows := range t.rowsByFlags {
		if rowFlags(flags)&flag != 0 {
			count += rows
		}
	}
	return count
}

func (r *Results) addTotals(t *counters) {
	for s, set := range r.crawlerSets {
		for i, column := range set.columns {
			if slices.Contains(set.columns[:i], column) {
				continue // the crawler was named twice
			}
			matcherPosition := slices.Index(set.matchers, r.columns[column].matcherIndex)
			blocked := t.blocked[s][matcherPosition]
			total := &r.Totals[column]
			total.Blocked += blocked
			total.BlockedWeight += t.weights.blocked[s][matcherPosition]
			if r.ClassifyDecision(column, true) == crawler.StatusNoPreference {
				total.NoPreference += t.evaluated[s] - blocked
			} else {
				total.Allowed += t.evaluated[s] - blocked
			}
		}
	}
}
