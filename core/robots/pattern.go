package robots

import (
	"slices"
	"strings"
)

// Queries on individual patterns. All of them use the matcher.

func newDisallowMatcher(pattern string, r Dialect) *Matcher {
	return NewMatcher(r, []Rule{{Pattern: pattern}})
}

// FindExampleURL returns a readable URL that pattern matches, if one exists.
func FindExampleURL(pattern string, r Dialect) (example URL, ok bool) {
	m := newDisallowMatcher(pattern, r)
	for i := 0; i < len(m.rules) && !ok; i++ {
		generateExamples(m.rules[i].shape(), func(u URL) bool {
			ok = !m.Decide(u).Allowed
			if ok {
				example = u
			}
			return !ok
		})
	}
	return example, ok
}

// DecideTypical returns the decision for the URLs of pattern that no narrower rule matches.
func (m *Matcher) DecideTypical(pattern string) Decision {
	rules := appendRules(nil, pattern, false, 0, m.dialect)
	if len(rules) == 0 {
		return Decision{Allowed: true}
	}
	return m.decideShape(rules[0].shape())
}

// IsUniversal reports whether a pattern matches every URL, as "/" and "/*" do.
func IsUniversal(pattern string) bool {
	for i := range len(pattern) {
		if c := pattern[i]; c != '/' && c != '*' && c != '$' {
			return false
		}
	}
	return pattern == "/" || !newDisallowMatcher(pattern, RFC).AllowsByDefault()
}

// IsSubset reports whether inner matches at least one URL, and outer matches every URL that inner
// does.
func IsSubset(inner, outer string) bool {
	if !MayOverlap(inner, outer) {
		return false
	}
	outers := appendRules(nil, outer, false, 0, RFC)
	for _, in := range appendRules(nil, inner, false, 0, RFC) {
		if !slices.ContainsFunc(outers, func(out rule) bool { return out.matches(in.shape()) }) {
			return false
		}
	}
	return true
}

// MayOverlap returns false if the literal prefixes of a and b show that no URL matches both.
func MayOverlap(a, b string) bool {
	for i := 0; i < len(a) && i < len(b) && byteClass[a[i]] == 0 && byteClass[b[i]] == 0; i++ {
		if a[i] != b[i] {
			return false
		}
	}
	return IsPattern(a) && IsPattern(b)
}

// maxIntersections limits the result of IntersectPatterns. Only adversarial patterns approach it.
const maxIntersections = 200

// IntersectPatterns returns the minimal set of patterns that match exactly the URLs that all of
// patterns match: /me/ and /*/gallery/ give /me/gallery/ and /me/*/gallery/. It returns false if
// the result exceeds maxIntersections or b is exhausted.
func IntersectPatterns(b *Budget, r Dialect, patterns ...string) ([]string, bool) {
	b.beginSearch()
	shared := []rule{noMatch}
	for _, pattern := range patterns {
		var next []rule
		for _, p := range appendRules(nil, pattern, false, 0, r) {
			for _, q := range shared {
				finished := intersectRules(b, &p, &q, func(shape string) bool {
					next = addUnlessSubsumed(next, compileShape(shape))
					return len(next) <= maxIntersections
				})
				if !finished || len(next) > maxIntersections {
					return nil, false
				}
			}
		}
		shared = next
	}
	intersections := make([]string, len(shared))
	for i, s := range shared {
		intersections[i] = s.pattern
		if s.anchored {
			intersections[i] += "$"
		}
	}
	return intersections, true
}

// addUnlessSubsumed adds r to rules, preserving the invariant that no rule is a subset of another.
func addUnlessSubsumed(rules []rule, r rule) []rule {
	if slices.ContainsFunc(rules, func(broader rule) bool { return broader.matches(r.shape()) }) {
		return rules
	}
	rules = slices.DeleteFunc(rules, func(narrower rule) bool { return r.matches(narrower.shape()) })
	return append(rules, r)
}

// HasAlternateEncoding reports whether pattern has a ":" or a "/" in its query, raw or escaped.
// Under RFC 9309 it then matches the other form too.
func HasAlternateEncoding(pattern string) bool {
	_, params, _ := strings.Cut(pattern, "?")
	return escapeSeparators.Replace(params) != rawSeparators.Replace(params)
}

// ComputePatternLength returns the length that determines the precedence of pattern in dialect r.
func ComputePatternLength(pattern string, r Dialect) int {
	if m := newDisallowMatcher(pattern, r); len(m.rules) > 0 {
		return int(m.rules[0].rank / 2)
	}
	return 0
}

// MaskPatterns returns a copy of m that disallows every URL that patterns match. Comparing two such
// matchers verifies that no other URL changed.
func (m *Matcher) MaskPatterns(patterns ...string) *Matcher {
	if len(patterns) == 0 {
		return m
	}
	const maskRank = 1 << 30
	var masks []rule
	for _, pattern := range patterns {
		masks = appendRules(masks, pattern, false, 0, m.dialect)
	}
	for i := range masks {
		masks[i].rank, masks[i].line = maskRank, maskRank // after every real line, as rules are in line order
	}
	return newCompiledMatcher(m.dialect, slices.Concat(m.compileRules(), masks))
}
