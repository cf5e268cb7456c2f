package robots

import (
	"context"
	"slices"
	"testing"
)

func mustFindRedundantRules(t *testing.T, f *File) []RedundantRule {
	t.Helper()
	redundant, complete := f.FindRedundantRules(NewBudget(context.Background(), f), nil)
	if !complete {
		t.Fatalf("the search did not finish on\n%s", f.Text())
	}
	return redundant
}

func TestFindRedundantRules(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string][]RedundantRule{
		"Disallow: /a\nDisallow: /a":                              {{3, Decision{false, 2}}},
		"Disallow: /a/b\nDisallow: /a":                            {{2, Decision{false, 3}}},
		"Allow: /a":                                               {{2, Decision{true, 0}}},
		"Disallow: /a\nAllow: /a/b\nDisallow: /a/b/c":             nil,
		"Disallow: /a\nAllow: /*.css\nDisallow: /a/longer/":       nil,
		"Disallow: /a\nDisallow: /a/b\nUser-agent: b\nAllow: x":   {{3, Decision{false, 2}}},
		"Disallow: /%61\nDisallow: /a/b":                          nil, // redundant only in the RFC dialect
		"User-agent: b\nDisallow: /a\nUser-agent: b\nDisallow: /": nil, // * still needs it
	} {
		t.Run(text, func(t *testing.T) {
			if actual := mustFindRedundantRules(t, Parse("User-agent: *\n"+text)); !slices.Equal(actual, expected) {
				t.Errorf("%q: actual %v, expected %v", text, actual, expected)
			}
		})
	}
}

func TestRedundantRulesAgreeWithCompare(t *testing.T) {
	t.Parallel()
	isEquivalent := func(rules []Rule, removed ...RedundantRule) bool {
		kept := slices.Clone(rules)
		for _, d := range removed {
			kept[d.Line-2].Pattern = ""
		}
		return !slices.ContainsFunc(Dialects[:], func(r Dialect) bool {
			return compareMatchers(selectWildcardMatcher(buildFile(rules), r), selectWildcardMatcher(buildFile(kept), r), Query{MaxChanges: 1}).Equivalence() != Same
		})
	}
	forEachAlphabet(t, 100, func(d ruleGenerator, _ []URL) {
		rules := d.generateRules(1+d.IntN([]int{5, 30}[d.IntN(2)]), 3)
		redundant := mustFindRedundantRules(t, buildFile(rules))
		if !isEquivalent(rules, redundant...) {
			t.Fatalf("%v are not redundant together in %q", redundant, rules)
		}
		for i, r := range rules {
			candidate := RedundantRule{Line: i + 2}
			listed := slices.ContainsFunc(redundant, func(d RedundantRule) bool { return d.Line == candidate.Line })
			later := slices.DeleteFunc(slices.Clone(redundant), func(d RedundantRule) bool { return d.Line <= candidate.Line })
			example, matchesSomething := FindExampleURL(r.Pattern, RFC)
			expected := isEquivalent(rules, candidate) && isEquivalent(rules, append(later, candidate)...)
			if listed && !expected || expected && !listed && matchesSomething && example.Path != robotsPath {
				t.Fatalf("line %d: listed %v, expected %v, in %q", candidate.Line, listed, expected, rules)
			}
		}
	})
}
