package urlcheck

import (
	"cmp"
	"slices"

	"robotsmith/core/pagemetrics"
)

// weightCounters holds one worker's weight sums.
type weightCounters struct {
	blockedForAny float64
	blocked       [][]float64 // indexed like counters.blocked
	rules         []float64   // by the line that decided
}

func (r *Results) newWeightCounters() weightCounters {
	t := weightCounters{rules: make([]float64, r.File.LineCount()+1)}
	for _, set := range r.crawlerSets {
		t.blocked = append(t.blocked, make([]float64, len(set.matchers)))
	}
	return t
}

// roundWeights makes the floating-point sums independent of how rows were distributed among the
// workers.
func (r *Results) roundWeights() {
	r.BlockedWeight = pagemetrics.RoundWeight(r.BlockedWeight)
	for i := range r.Totals {
		r.Totals[i].BlockedWeight = pagemetrics.RoundWeight(r.Totals[i].BlockedWeight)
	}
	for line, weight := range r.ruleWeights {
		r.ruleWeights[line] = pagemetrics.RoundWeight(weight)
	}
}

// WeightRecord is the JSON form of the weight totals.
type WeightRecord struct {
	Column    string             `json:"column"`
	Total     float64            `json:"total"`
	Blocked   float64            `json:"blocked"` // for at least one evaluated crawler
	ByCrawler map[string]float64 `json:"blocked_by_crawler"`
}

// BuildWeightRecord returns nil if the list has no weights.
func (r *Results) BuildWeightRecord() *WeightRecord {
	if !r.List.Measure.IsSet() {
		return nil
	}
	record := &WeightRecord{Column: r.List.Measure.Column, Total: r.List.TotalWeight, Blocked: r.BlockedWeight, ByCrawler: map[string]float64{}}
	for column, c := range r.Crawlers {
		record.ByCrawler[c.Token] = r.Totals[column].BlockedWeight
	}
	return record
}

// ListBlockingRules returns the rules that disallow some URL, by descending weight.
func (r *Results) ListBlockingRules() []RuleCount {
	rules := slices.DeleteFunc(r.ListRuleCounts(), func(rule RuleCount) bool { return rule.Allow || rule.URLs == 0 })
	slices.SortStableFunc(rules, CompareByWeight)
	return rules
}

// CompareByWeight orders rules by descending weight, and then by descending URL count.
func CompareByWeight(a, b RuleCount) int {
	return cmp.Or(cmp.Compare(b.Weight, a.Weight), b.URLs-a.URLs)
}
