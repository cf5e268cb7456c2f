// Package overlap computes the rules that overlapping patterns need.
//
// The longest rule takes precedence, so adding one rule rarely has exactly the requested effect.
// The solver compares the rules with a set of constraints, and adds a rule for each violating
// overlap until no violation remains.
package overlap

import (
	"slices"

	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// A Step is one iteration's changes toward satisfying the constraints.
type Step struct {
	Additions        []AnnotatedRule
	RemovedLines     []int  // line numbers
	chainedRuleCount int    // additions that only override another overlap rule
	ViolatingURL     string // a URL with the wrong decision; "" if there is none
}

// An added rule can overlap other wildcard rules, so the solver may not converge. An attempt fails
// after MaxRounds iterations, or when it exceeds maxChainedRules or maxExtraRules. The solver then
// retries in conservative mode, which may leave URLs disallowed.
const (
	MaxRounds       = 6
	maxChainedRules = 50 // per iteration and rule set
	maxExtraRules   = 24 // per constraint, in addition to two per expected rule
)

// A Solver computes the rules that satisfy constraints. In conservative mode it fixes only wrongly
// allowed URLs, and may leave disallowed some URLs that a wildcard Allow matches.
type Solver struct {
	*verify.Verifier
	IsConservative bool
}

// SolveRules returns a copy of rules, modified to satisfy the constraints.
func SolveRules(checker *verify.Verifier, dialect robots.Dialect, rules []AnnotatedRule, constraints []Constraint) ([]AnnotatedRule, error) {
	solved, err := Solver{Verifier: checker}.solve(dialect, rules, constraints)
	if err != nil {
		return Solver{Verifier: checker, IsConservative: true}.solve(dialect, rules, constraints)
	}
	return solved, nil
}

func (p Solver) solve(dialect robots.Dialect, rules []AnnotatedRule, constraints []Constraint) ([]AnnotatedRule, error) {
	rules = slices.Clone(rules)
	for round := 0; ; round++ {
		r, err := p.ComputeStep(NewRuleList(dialect, rules), constraints)
		if err != nil || r.ViolatingURL == "" {
			return rules, err
		}
		if round == MaxRounds {
			return nil, &verify.Error{Kind: verify.LongerRule, Path: r.ViolatingURL}
		}
		var next []AnnotatedRule
		existingRules := RuleSet{}
		slices.Sort(r.RemovedLines)
		for i, rule := range slices.Concat(rules, r.Additions) {
			if _, isRemoved := slices.BinarySearch(r.RemovedLines, i+1); !isRemoved && existingRules.Add(rule.Rule) {
				next = append(next, rule)
			}
		}
		rules = next
	}
}

// ComputeStep returns the changes that move actual toward satisfying constraints.
func (p Solver) ComputeStep(actual RuleList, constraints []Constraint) (Step, error) {
	var r Step
	for _, b := range constraints {
		if err := p.resolveConstraint(&r, actual, b); err != nil {
			return r, err
		}
	}
	return r, nil
}

func (p Solver) resolveConstraint(r *Step, actual RuleList, b Constraint) error {
	if b.isTriviallySatisfiedBy(actual) {
		return nil
	}
	excluded := b.ListRelevantExclusions()
	expectedMatcher, actualMatcher := b.Expected.MaskPatterns(excluded...), actual.MaskPatterns(excluded...)
	isWrong := func(pattern string, expectedRule AnnotatedRule) bool {
		return expectedMatcher.DecideTypical(pattern).Allowed == expectedRule.Allow && actualMatcher.DecideTypical(pattern).Allowed != expectedRule.Allow
	}
	changes, err := p.findViolations(b, expectedMatcher, actualMatcher)
	if err != nil {
		return err
	}
	addsInitialRule := len(changes) > 0 && b.InitialRule.Pattern != "" && !HasRule(actual.Matcher, b.InitialRule)
	if addsInitialRule {
		r.Additions = append(r.Additions, AnnotatedRule{Rule: b.InitialRule})
	}
	for _, change := range changes {
		expectedRule, conflictingRule := b.Expected.FindDecidingRule(change.Before), actual.FindDecidingRule(change.After)
		if b.RemovesConflicts && b.coversPattern(conflictingRule.Pattern, expectedRule) {
			r.RemovedLines = append(r.RemovedLines, change.After.Line)
		} else if !addsInitialRule { // InitialRule may be sufficient
			rules, needed, err := p.buildOverlapRules(b, expectedRule, conflictingRule, isWrong)
			if err != nil {
				return err
			}
			if !needed {
				continue
			}
			r.Additions = append(r.Additions, rules...)
			if _, isOverlap := marker.ParseOverlapComment(conflictingRule.Comment); isOverlap {
				r.chainedRuleCount += len(rules)
			}
			if r.chainedRuleCount > maxChainedRules && !p.IsConservative {
				return verify.ErrNoConvergence
			}
		}
		r.ViolatingURL = change.URL.Path
	}
	return nil
}

// findViolations returns the differences between the expected and actual rules that violate b.
func (p Solver) findViolations(b Constraint, expectedMatcher, actualMatcher *robots.Matcher) ([]robots.Change, error) {
	if p.IsConservative {
		return p.findCriticalViolations(b, expectedMatcher, actualMatcher)
	}
	limit := maxExtraRules + 2*expectedMatcher.EstimateRuleCount()
	if b.Direction == robots.NewlyAllowed {
		limit += 2 * actualMatcher.EstimateRuleCount()
	}
	result := robots.Compare(p.Budget, expectedMatcher, actualMatcher, robots.Query{Direction: b.Direction, ScopePattern: b.Scope, MaxChanges: limit})
	if result.Incomplete || len(result.Changes) >= limit {
		return nil, verify.ErrNoConvergence
	}
	return result.Changes, nil
}

// findCriticalViolations returns the wrongly allowed URLs, and the typical URL of b.scope if it is
// wrongly disallowed.
func (p Solver) findCriticalViolations(b Constraint, expectedMatcher, actualMatcher *robots.Matcher) ([]robots.Change, error) {
	var changes []robots.Change
	typical := robots.Change{Before: expectedMatcher.DecideTypical(b.Scope), After: actualMatcher.DecideTypical(b.Scope)}
	if typical.Before.Allowed && !typical.After.Allowed && (b.InitialRule.Pattern != "" || !b.PreservesAccess) && b.Direction != robots.NewlyAllowed {
		typical.URL, _ = robots.FindExampleURL(b.Scope, expectedMatcher.Dialect())
		changes = append(changes, typical)
	}
	if b.PreservesAccess {
		return changes, nil
	}
	result := robots.Compare(p.Budget, expectedMatcher, actualMatcher, robots.Query{Direction: robots.NewlyAllowed, ScopePattern: b.Scope})
	if result.Incomplete {
		return nil, verify.ErrTooComplex
	}
	return append(changes, result.Changes...), nil
}

// buildOverlapRules returns the rules that give the expected rule precedence over the conflicting
// one. It prefers the expected rule restricted to b.scope; if that is too short, it uses the
// intersection of the two patterns.
func (p Solver) buildOverlapRules(b Constraint, expectedRule, conflictingRule AnnotatedRule, isWrong func(string, AnnotatedRule) bool) (rules []AnnotatedRule, needed bool, err error) {
	dialect := b.Expected.Dialect()
	restricted, ok := robots.IntersectPatterns(p.Budget, dialect, listOperands(b.Scope, expectedRule.Pattern)...)
	if !ok {
		return nil, true, verify.ErrNoConvergence
	}
	for _, part := range restricted {
		overlaps, ok := robots.IntersectPatterns(p.Budget, dialect, listOperands(part, conflictingRule.Pattern)...)
		if !ok {
			return nil, true, verify.ErrNoConvergence
		}
		overlaps = slices.DeleteFunc(overlaps, func(pattern string) bool { return !isWrong(pattern, expectedRule) })
		if len(overlaps) > 0 && TakesPrecedence(part, expectedRule.Allow, conflictingRule, dialect) && b.Expected.DecideTypical(part).Allowed == expectedRule.Allow {
			overlaps = []string{part}
		}
		for _, pattern := range overlaps {
			if !b.isImplausibleOverlap(pattern, expectedRule) {
				rules = append(rules, b.buildOverridingRule(pattern, expectedRule, conflictingRule, dialect)...)
				needed = true
			}
		}
	}
	return rules, needed || !expectedRule.Allow, nil
}

// listOperands returns the distinct non-empty patterns among a and b.
func listOperands(a, b string) []string {
	return slices.Compact(slices.DeleteFunc([]string{a, b}, func(pattern string) bool { return pattern == "" }))
}
