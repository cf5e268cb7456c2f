package urlcheck

import (
	"context"
	"slices"
	"strings"
)

// Filter selects rows by their decisions.
type Filter uint8

// The filters. FilterBlocked means for any evaluated crawler, and FilterAllowed for all of them.
const (
	FilterAll Filter = iota
	FilterBlocked
	FilterAllowed
	FilterChanged
	FilterFailed
	FilterSearchBlocked
	FilterOtherHost
	FilterBlockedForCrawler // the crawler in View.FilterColumn
)

// Order is a sort order for rows. Ties are sorted by descending weight, and then stay in input
// order.
type Order uint8

// The orders.
const (
	FailuresFirst Order = iota // and then a sitemap's URLs that are blocked from search
	ByURL
	ByNotes
	ByDecision // of the crawler in View.OrderColumn, blocked first
	ByWeight
)

// View specifies which rows to show, and their order. The zero value shows all rows.
type View struct {
	Filter       Filter
	FilterColumn int
	Search       string // a case-insensitive substring of the URL
	RuleLine     int    // if not 0, only the rows that this rule decides
	Scope        *Scope // nil for the whole site
	Order        Order
	OrderColumn  int
	Reverse      bool
}

// SelectRows returns the rows that v selects, or an error if ctx is cancelled. changes may be nil.
func (r *Results) SelectRows(ctx context.Context, v View, changes *Changes) ([]int, error) {
	// There are few distinct ranks, so a counting sort suffices.
	const hidden = maxRanks
	ranks := make([]uint8, r.List.Len())
	var counts [maxRanks + 1]int
	v.Search = strings.ToLower(strings.TrimSpace(v.Search))
	for row := range ranks {
		if row%batchSize == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		ranks[row] = hidden
		if r.isVisible(row, &v, changes) {
			ranks[row] = r.computeRank(row, &v, changes)
		}
		counts[ranks[row]]++
	}
	var next [maxRanks]int // by rank, the output index of its next row
	for rank := 1; rank < maxRanks; rank++ {
		next[rank] = next[rank-1] + counts[rank-1]
	}
	rows := make([]int, len(ranks)-counts[hidden])
	insertRow := func(row int) {
		if rank := ranks[row]; rank != hidden {
			rows[next[rank]] = row
			next[rank]++
		}
	}
	var sorted []int32
	switch {
	case v.Order == ByURL:
		sorted = r.List.RowsByURL()
	case r.List.Measure.IsSet():
		sorted = r.List.RowsByWeight()
	default:
		for row := range ranks {
			insertRow(row)
		}
	}
	for _, row := range sorted {
		insertRow(int(row))
	}
	if v.Reverse && (v.Order == ByURL || v.Order == ByWeight) {
		slices.Reverse(rows)
	}
	return rows, nil
}

// isVisible reports whether row passes the filters of v. v.Search must be in lower case.
func (r *Results) isVisible(row int, v *View, changes *Changes) bool {
	return r.passesFilter(row, v, changes) &&
		(v.RuleLine == 0 || r.isDecidedByLine(row, v.RuleLine)) &&
		(v.Scope == nil || v.Scope.contains(r.getPagePath(row))) &&
		(v.Search == "" || strings.Contains(strings.ToLower(r.List.Text(row)), v.Search))
}

func (r *Results) passesFilter(row int, v *View, changes *Changes) bool {
	switch v.Filter {
	case FilterBlocked:
		return r.IsBlocked(row)
	case FilterAllowed:
		return !r.IsBlocked(row)
	case FilterChanged:
		return changes.IsRowChanged(row)
	case FilterFailed:
		return r.HasFailed(row)
	case FilterSearchBlocked:
		return r.IsSearchBlocked(row)
	case FilterOtherHost:
		return r.isOnOtherHost(row)
	case FilterBlockedForCrawler:
		return r.IsEvaluated(row, v.FilterColumn) && !r.GetDecision(row, v.FilterColumn).Allowed
	default:
		return true
	}
}

func (r *Results) isDecidedByLine(row, line int) bool {
	matchers := r.crawlerSets[r.List.CrawlerSetIndex(row)].matchers
	return slices.ContainsFunc(matchers, func(m int) bool { return r.getMatcherDecision(row, m).Line == line })
}

// maxRanks is the number of distinct ranks that an Order can assign.
const maxRanks = 5

// computeRank returns the sort key of row, from 0 to maxRanks-1.
func (r *Results) computeRank(row int, v *View, changes *Changes) uint8 {
	var rank uint8
	switch v.Order {
	case FailuresFirst:
		rank = findFirstTrue(r.HasFailed(row), r.IsSearchBlocked(row))
	case ByNotes:
		rank = findFirstTrue(r.HasFailed(row), r.IsSearchBlocked(row), changes.IsRowChanged(row), r.isOnOtherHost(row))
	case ByDecision:
		isEvaluated := r.IsEvaluated(row, v.OrderColumn)
		rank = findFirstTrue(isEvaluated && !r.GetDecision(row, v.OrderColumn).Allowed, isEvaluated)
	case ByURL, ByWeight:
	}
	if v.Reverse {
		return maxRanks - 1 - rank
	}
	return rank
}

// findFirstTrue returns the index of the first true condition, or len(conditions) if there is none.
func findFirstTrue(conditions ...bool) uint8 {
	if i := slices.Index(conditions, true); i >= 0 {
		return uint8(i)
	}
	return uint8(len(conditions))
}
