package robots

import (
	"cmp"
	"slices"
)

// Equivalence reports whether two rule sets give the same decision for every URL.
type Equivalence uint8

const (
	// Same is verified for every URL.
	Same Equivalence = iota
	// Different has at least one counterexample URL.
	Different
	// Undecided means that the budget was exhausted or cancelled. Never treat it as Same.
	Undecided
)

func (v Equivalence) String() string { return [...]string{"same", "different", "undecided"}[v] }

// Change is one difference between two rule sets: a pair of deciding lines with opposite decisions,
// and a URL for which the matcher returned them.
type Change struct {
	URL           URL
	Before, After Decision
}

// Comparison is the result of comparing two rule sets.
type Comparison struct {
	Changes    []Change
	Incomplete bool // the budget was exhausted or cancelled, so Changes may be partial
}

// Equivalence summarizes the comparison.
func (c Comparison) Equivalence() Equivalence {
	switch {
	case len(c.Changes) > 0:
		return Different
	case c.Incomplete:
		return Undecided
	}
	return Same
}

// Direction selects the changes that a comparison searches for.
type Direction uint8

// The directions of change.
const (
	AnyDirection Direction = iota
	NewlyAllowed           // disallowed before, allowed after
	NewlyBlocked           // allowed before, disallowed after
)

// Query restricts a comparison. The zero value selects every change.
type Query struct {
	Direction         Direction
	MaxChanges        int // stop at this many changes; 0 for no limit
	MaxChangesPerRule int // continue with the next changed rule after this many changes; 0 for no limit
	// ScopePattern restricts the comparison to the URLs that it matches. "" selects all URLs.
	ScopePattern string
	// MaxLine and MaxLength exclude the changes that are decided, on either side, by a later line
	// or a longer pattern (see ComputePatternLength). 0 means no limit.
	MaxLine, MaxLength int
}

func (q Query) excludes(r *rule) bool {
	return q.MaxLine > 0 && int(r.line) > q.MaxLine || q.MaxLength > 0 && int(r.rank/2) > q.MaxLength
}

// maxExhaustiveChanges is the number of changes up to which every pair of lines is listed. Beyond
// it, a pair is listed only if it has a changed line that no listed pair has.
const maxExhaustiveChanges = 1000

// Compare finds the differences between two rule sets, over all URLs.
//
// Where they differ, the two deciding rules have opposite decisions, and the one with the higher
// rank is missing from the other set. For each such pair Compare enumerates the shapes that both
// rules match. A third rule that matches a shape matches all its URLs, so if no shape is decided
// differently, no URL is.
//
// For matchers of different dialects every reported change is real, but Same ignores /robots.txt
// and URLs with unnecessary escapes such as %7E.
func Compare(b *Budget, before, after *Matcher, q Query) Comparison {
	if before == after || HaveSameText(before, after) {
		return Comparison{}
	}
	b.beginSearch()
	if !b.consume(stepsPerRule * (before.EstimateRuleCount() + after.EstimateRuleCount())) {
		return Comparison{Incomplete: true}
	}
	c := comparer{budget: b, query: q, sides: [2]comparisonSide{{matcher: before}, {matcher: after}}}
	if q.ScopePattern != "" {
		c.scopeRules = appendRules(nil, q.ScopePattern, false, 0, after.dialect)
	}
	if markChanged(&c.sides[0], &c.sides[1]) {
		c.reportedPairs, c.unconfirmedPairs = map[[2]int32]bool{}, map[[2]int32]bool{}
		if c.searchFrom(0) {
			c.searchFrom(1)
		}
	}
	slices.SortFunc(c.changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.After.Line, b.After.Line), cmp.Compare(a.Before.Line, b.Before.Line))
	})
	return Comparison{Changes: c.changes, Incomplete: c.aborted || b.isExhausted() || len(c.unconfirmedPairs) > 0}
}

type comparer struct {
	budget           *Budget
	query            Query
	scopeRules       []rule // query.ScopePattern, compiled
	sides            [2]comparisonSide
	changes          []Change
	reportedPairs    map[[2]int32]bool // keyed by the pair of lines
	unconfirmedPairs map[[2]int32]bool // pairs that differ on a shape, but on none of its examples
	aborted          bool
}

func (c *comparer) isLimitReached() bool {
	return c.query.MaxChanges > 0 && len(c.changes) >= c.query.MaxChanges
}

// searchFrom compares each changed rule of sides[sideIndex] with the conflicting rules of the other
// side. It reports whether the search should continue.
func (c *comparer) searchFrom(sideIndex int) bool {
	current, other := &c.sides[sideIndex], &c.sides[1-sideIndex]
	for i := range current.changedRange {
		r := &current.changedRange[i]
		if c.query.excludes(r) {
			continue
		}
		allowedAfter := r.allows() == (sideIndex == 1)
		if c.query.Direction == NewlyAllowed && !allowedAfter || c.query.Direction == NewlyBlocked && allowedAfter || !current.isChanged(r) {
			continue
		}
		if c.query.ScopePattern != "" && !slices.ContainsFunc(c.scopeRules, func(scopeRule rule) bool { return arePrefixesCompatible(r, &scopeRule) }) {
			continue
		}
		shape := r.shape()
		if c.budget.findBestRule(current.matcher, shape, nil).rank > r.rank {
			continue // a higher-ranked rule matches all of its URLs
		}
		coveringRule := c.budget.findBestRule(other.matcher, shape, nil)
		maxChangeCount := len(c.changes) + c.query.MaxChangesPerRule
		other.conflicts.forEachConflict(c.budget, r, coveringRule, func(conflicting *rule) bool {
			switch {
			case c.query.excludes(conflicting):
			case len(c.changes) >= maxExhaustiveChanges && current.reportedLines[r.line] && (!other.isChanged(conflicting) || other.reportedLines[conflicting.line]):
			case sideIndex == 0:
				c.searchPair(r, conflicting)
			default:
				c.searchPair(conflicting, r)
			}
			return !c.isLimitReached() && (c.query.MaxChangesPerRule == 0 || len(c.changes) < maxChangeCount)
		})
		if c.isLimitReached() || c.budget.isExhausted() {
			return false
		}
	}
	return true
}

func (c *comparer) searchPair(before, after *rule) {
	pair := [2]int32{before.line, after.line}
	if c.reportedPairs[pair] {
		return
	}
	a, b := c.sides[0].matcher, c.sides[1].matcher
	finished := c.intersectInScope(before, after, func(shape string) bool {
		if c.budget.findBestRule(a, shape, nil).rank != before.rank || c.budget.findBestRule(b, shape, nil).rank != after.rank {
			return true // a higher-ranked rule decides this shape, and is searched separately
		}
		if a.isExempt(shape) || b.isExempt(shape) || !isSatisfiable(shape, max(a.dialect, b.dialect)) {
			return true
		}
		c.recordCounterexample(shape)
		return !c.reportedPairs[pair] && !c.isLimitReached()
	})
	c.aborted = c.aborted || !finished
}

// intersectInScope is intersectRules, restricted to query.ScopePattern.
func (c *comparer) intersectInScope(p, q *rule, yield func(shape string) bool) bool {
	if c.query.ScopePattern == "" {
		return intersectRules(c.budget, p, q, yield)
	}
	finished, shouldContinue := true, true
	outerFinished := intersectRules(c.budget, p, q, func(shape string) bool {
		intersection := compileShape(shape)
		for i := 0; i < len(c.scopeRules) && shouldContinue && finished; i++ {
			finished = intersectRules(c.budget, &intersection, &c.scopeRules[i], func(shape string) bool {
				shouldContinue = yield(shape)
				return shouldContinue
			})
		}
		return shouldContinue && finished
	})
	return outerFinished && finished
}

// isInScope reports whether u matches query.ScopePattern.
func (c *comparer) isInScope(u URL) bool {
	path := u.getNormalizedPath(c.sides[1].matcher.dialect)
	return c.query.ScopePattern == "" || slices.ContainsFunc(c.scopeRules, func(scopeRule rule) bool { return scopeRule.matches(path) })
}

// recordCounterexample records a change for a shape that is decided differently, if both matchers
// confirm the two decisions for a concrete URL of that shape.
func (c *comparer) recordCounterexample(shape string) {
	a, b := c.sides[0].matcher, c.sides[1].matcher
	before, after := c.budget.findBestRule(a, shape, nil), c.budget.findBestRule(b, shape, nil)
	pair := [2]int32{before.line, after.line}
	if c.reportedPairs[pair] {
		return
	}
	generateExamples(shape, func(u URL) bool {
		if c.budget.findBestRule(a, u.getNormalizedPath(a.dialect), nil).line != before.line ||
			c.budget.findBestRule(b, u.getNormalizedPath(b.dialect), nil).line != after.line {
			return !c.budget.isExhausted()
		}
		change := Change{URL: u, Before: a.Decide(u), After: b.Decide(u)}
		if change.Before != before.decision() || change.After != after.decision() || !c.isInScope(u) {
			return true
		}
		c.changes = append(c.changes, change)
		c.reportedPairs[pair] = true
		c.sides[0].reportedLines[before.line], c.sides[1].reportedLines[after.line] = true, true
		return false
	})
	if c.reportedPairs[pair] {
		delete(c.unconfirmedPairs, pair)
	} else if a.dialect == b.dialect {
		c.unconfirmedPairs[pair] = true
	}
}
