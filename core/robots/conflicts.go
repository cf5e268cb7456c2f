package robots

import (
	"slices"
	"sort"
)

// conflictIndex finds the rules that a given rule could override: those with a lower rank, the
// opposite decision and a compatible prefix.
type conflictIndex struct {
	rules      []rule
	queryCount int
	sorted     [2]*sortedRules // Disallow, Allow; built after scansBeforeSorting queries
}

type sortedRules struct {
	byPrefix prefixTree
	byRank   []*rule // ascending
}

const (
	scansBeforeSorting  = 16
	maxScannedConflicts = 64
)

// forEachConflict yields the rules that conflict with r, including noMatch. coveringRule matches
// every URL that r does, so rules of lower rank than coveringRule are skipped. It reports whether
// it yielded all of them.
func (ci *conflictIndex) forEachConflict(b *Budget, r, coveringRule *rule, yield func(*rule) bool) bool {
	if !r.allows() && coveringRule.rank == noMatch.rank && !yield(&noMatch) {
		return false
	}
	visit := func(candidate *rule) bool {
		isConflict := candidate.allows() != r.allows() && coveringRule.rank <= candidate.rank && candidate.rank < r.rank && arePrefixesCompatible(r, candidate)
		return b.consume(1) && (!isConflict || yield(candidate))
	}
	ci.queryCount++
	if ci.queryCount < scansBeforeSorting {
		for i := range ci.rules {
			if !visit(&ci.rules[i]) {
				return false
			}
		}
		return true
	}
	sorted := ci.sortRules(!r.allows())
	lowerRanked := sorted.byRank[:countLowerRanked(sorted.byRank, r)]
	if r.prefixLength > 1 && len(lowerRanked) > maxScannedConflicts { // the prefix "/" is compatible with every prefix
		return sorted.byPrefix.forEachOverlapping(r.prefix(), visit)
	}
	return !slices.ContainsFunc(lowerRanked[countLowerRanked(lowerRanked, coveringRule):], func(candidate *rule) bool { return !visit(candidate) })
}

// countLowerRanked counts the rules in byRank whose rank is lower than r's.
func countLowerRanked(byRank []*rule, r *rule) int {
	return sort.Search(len(byRank), func(i int) bool { return byRank[i].rank >= r.rank })
}

func arePrefixesCompatible(p, q *rule) bool {
	n := min(p.prefixLength, q.prefixLength)
	return p.pattern[:n] == q.pattern[:n]
}

func (ci *conflictIndex) sortRules(allow bool) *sortedRules {
	slot := &ci.sorted[0]
	if allow {
		slot = &ci.sorted[1]
	}
	if *slot == nil {
		var rules []*rule
		for i := range ci.rules {
			if ci.rules[i].allows() == allow {
				rules = append(rules, &ci.rules[i])
			}
		}
		*slot = &sortedRules{byPrefix: newPrefixTree(slices.Clone(rules)), byRank: rules}
		slices.SortFunc(rules, func(a, b *rule) int { return compareByPrecedence(b, a) })
	}
	return *slot
}
