// Package verify checks that an edit changed only the requested decisions.
package verify

import (
	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// maxTotalRules limits the rule count summed over all distinct group selections. Thousands of names
// that each combine one large group with another can exceed it.
const maxTotalRules = 3_000_000

// CheckSize returns an error if evaluating crawlers on f would exceed maxTotalRules.
func CheckSize(f *robots.File, crawlers []*crawler.Crawler) error {
	seen, total := map[*robots.Matcher]bool{}, 0
	for _, c := range crawlers {
		if m := c.Select(f).Matcher; !seen[m] {
			seen[m] = true
			total += m.EstimateRuleCount()
		}
	}
	if total > maxTotalRules {
		return ErrTooComplex
	}
	return nil
}

// Verifier compares rule sets within one budget, and caches the results.
type Verifier struct {
	Budget      *robots.Budget
	comparisons map[comparisonKey]robots.Comparison
	settings    map[*robots.Matcher][]string // see GetSettings
}

type comparisonKey struct {
	before, after *robots.Matcher
	query         robots.Query
}

// NewVerifier returns a verifier whose comparisons share budget b.
func NewVerifier(b *robots.Budget) *Verifier {
	return &Verifier{Budget: b, comparisons: map[comparisonKey]robots.Comparison{}, settings: map[*robots.Matcher][]string{}}
}

// Compare is robots.Compare with caching.
func (p *Verifier) Compare(before, after *robots.Matcher, query robots.Query) robots.Comparison {
	q := comparisonKey{before: before, after: after, query: query}
	result, ok := p.comparisons[q]
	if !ok {
		result = robots.Compare(p.Budget, before, after, query)
		p.comparisons[q] = result
	}
	return result
}

// IsEquivalent reports whether before and after have the same decision for every URL.
func (p *Verifier) IsEquivalent(before, after *robots.Matcher) bool {
	return p.Compare(before, after, robots.Query{MaxChanges: 1}).Equivalence() == robots.Same
}

// FindNewlyAllowed returns the URLs that m allows and limit disallows.
func (p *Verifier) FindNewlyAllowed(limit, m *robots.Matcher) robots.Comparison {
	return p.Compare(limit, m, robots.Query{Direction: robots.NewlyAllowed})
}

// VerifyUnchanged checks that before and after give crawlers the same decision for every URL
// outside the excluded patterns.
func (p *Verifier) VerifyUnchanged(before, after *robots.File, crawlers []*crawler.Crawler, excluded ...string) error {
	if before == after {
		return nil
	}
	seen := map[[2]*robots.Matcher]bool{}
	for _, useOwnDialect := range []bool{true, false} { // own dialect first, so that an error names an actual effect
		for _, c := range crawlers {
			views := ListViews(c)
			v := views[0]
			if !useOwnDialect {
				v = views[len(views)-1]
			}
			previous, current := v.SelectGroups(before), v.SelectGroups(after)
			// A crawler's new group copies its rules as parsed in its own dialect.
			if pair := [2]*robots.Matcher{previous.Matcher, current.Matcher}; !seen[pair] && (v.ViewDialect == c.Dialect || previous.Name == current.Name) {
				seen[pair] = true
				if len(excluded) > 0 && robots.HaveSameText(previous.Matcher, current.Matcher) {
					continue
				}
				result := p.Compare(previous.MaskPatterns(excluded...), current.MaskPatterns(excluded...), robots.Query{MaxChanges: 1})
				if err := CheckSideEffect(c, result, after); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// VerifyOnlyDisallows checks that no URL becomes allowed for crawlers, and that none outside paths
// becomes disallowed.
func (p *Verifier) VerifyOnlyDisallows(before, after *robots.File, crawlers []*crawler.Crawler, paths []string) error {
	for _, c := range crawlers {
		if err := CheckSideEffect(c, p.FindNewlyAllowed(c.Select(before).Matcher, c.Select(after).Matcher), after); err != nil {
			return err
		}
	}
	return p.VerifyUnchanged(before, after, crawlers, paths...)
}

// CheckSideEffect returns an error that describes the first difference in result, or nil if there
// is none.
func CheckSideEffect(c *crawler.Crawler, result robots.Comparison, after *robots.File) error {
	switch result.Equivalence() {
	case robots.Same:
		return nil
	case robots.Undecided:
		return ErrTooComplex
	}
	change, kind := result.Changes[0], UnrequestedDisallow
	if change.After.Allowed {
		kind = UnrequestedAllow
	}
	return Error{Kind: kind, Crawler: c, Path: change.URL.Path}.WithFileSize(after)
}
