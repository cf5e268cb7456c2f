package robots

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotsmith/internal/corpus"
)

// testAlphabets are small alphabets whose paths up to maxLength are enumerated by brute force. The
// letter z occurs only in paths, and represents all characters that no rule contains.
var testAlphabets = []struct {
	alphabet  []string
	maxLength int
}{
	{[]string{"a", "b", "/"}, 5},
	{[]string{"%", "6", "1", "a", "%61"}, 4},
	{[]string{"?", "/", "%2F", "$", "%2A"}, 4},
	{[]string{"/", "index.html", "robots.txt", " ", "é"}, 3},
}

func forEachAlphabet(t *testing.T, seedCount uint64, check func(d ruleGenerator, paths []URL)) {
	t.Helper()
	for _, w := range testAlphabets {
		paths := enumeratePaths(append([]string{"z"}, w.alphabet...), w.maxLength)
		for seed := range seedCount {
			check(newRuleGenerator(seed, w.alphabet...), paths)
		}
	}
}

func compareMatchers(before, after *Matcher, q Query) Comparison {
	return Compare(NewBudget(context.Background()), before, after, q)
}

func TestCompareAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	equivalenceCounts := map[Equivalence]int{}
	forEachAlphabet(t, 400, func(d ruleGenerator, paths []URL) {
		old := d.generateRules(d.IntN([]int{5, 5, 40}[d.IntN(3)]), 3)
		edited := slices.DeleteFunc(slices.Clone(old), func(Rule) bool { return d.IntN(4) == 0 })
		edited = slices.Insert(edited, d.IntN(len(edited)+1), d.generateRules(d.IntN(2), 3)...)
		dialect, direction := Dialects[d.IntN(2)], Direction(d.IntN(3))
		before, after := selectWildcardMatcher(buildFile(old), dialect), selectWildcardMatcher(buildFile(edited), dialect)
		isSelected := func(c Change) bool {
			return c.Before.Allowed != c.After.Allowed && (direction == AnyDirection || c.After.Allowed == (direction == NewlyAllowed))
		}
		actual := compareMatchers(before, after, Query{Direction: direction})
		equivalenceCounts[actual.Equivalence()]++
		fail := func(reason string, c Change) {
			t.Fatalf("%v: %s %+v\nbefore %q\nafter %q", dialect, reason, c, old, edited)
		}
		listed := map[[2]Decision]bool{}
		for _, c := range actual.Changes {
			pair := [2]Decision{c.Before, c.After}
			if u := mustParseURL(t, c.URL.Path); listed[pair] || !isSelected(c) || before.Decide(u) != c.Before || after.Decide(u) != c.After {
				fail("false or repeated change", c)
			}
			listed[pair] = true
		}
		for _, u := range paths {
			if c := (Change{u, before.Decide(u), after.Decide(u)}); isSelected(c) && !listed[[2]Decision{c.Before, c.After}] {
				fail("missed", c)
			}
		}
	})
	if equivalenceCounts[Undecided] > 0 || equivalenceCounts[Same] < 100 || equivalenceCounts[Different] < 100 {
		t.Errorf("equivalence counts: %v", equivalenceCounts)
	}
}

func TestQueryExcludesLaterAndLongerRules(t *testing.T) {
	t.Parallel()
	forEachAlphabet(t, 100, func(d ruleGenerator, _ []URL) {
		before, after := selectWildcardMatcher(buildFile(d.generateRules(6, 3)), RFC), selectWildcardMatcher(buildFile(d.generateRules(6, 3)), RFC)
		q := Query{MaxLine: d.IntN(8), MaxLength: d.IntN(5)}
		isExcluded := func(m *Matcher, n int) bool {
			return n > 0 && (q.MaxLine > 0 && n > q.MaxLine || q.MaxLength > 0 && ComputePatternLength(m.File().Value(n, RFC), RFC) > q.MaxLength)
		}
		expected := slices.DeleteFunc(compareMatchers(before, after, Query{}).Changes, func(c Change) bool {
			return isExcluded(before, c.Before.Line) || isExcluded(after, c.After.Line)
		})
		sameLines := func(a, b Change) bool { return a.Before == b.Before && a.After == b.After }
		if actual := compareMatchers(before, after, q).Changes; !slices.EqualFunc(actual, expected, sameLines) {
			t.Fatalf("%+v from %q to %q: actual %v, expected %v", q, before.ListRules(), after.ListRules(), actual, expected)
		}
	})
}

func TestCanonicalKeysAreEqualOnlyForEquivalentPatterns(t *testing.T) {
	t.Parallel()
	patterns := []string{"/", "*"}
	for i := 0; len(patterns[i]) < 5; i++ {
		for _, c := range "a/*$" {
			patterns = append(patterns, patterns[i]+string(c))
		}
	}
	patterns = append(patterns, "/?a=:", "/?a=%3A", "/?a=%3a", "/%61", "/a%24")
	keys := make([]string, len(patterns))
	for i, pattern := range patterns {
		keys[i] = CanonicalizePattern(pattern, RFC)
	}
	for i, a := range patterns {
		for j, b := range patterns[:i] {
			if isEquivalent := IsSubset(a, b) && IsSubset(b, a); isEquivalent != (keys[i] == keys[j]) {
				t.Fatalf("%q and %q have the keys %q and %q", a, b, keys[i], keys[j])
			}
		}
	}
}

func TestAccessScopeAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	forEachAlphabet(t, 150, func(d ruleGenerator, paths []URL) {
		rules := append(d.generateRules(d.IntN(3), 1), []Rule{{Pattern: "/"}, {Allow: true, Pattern: "/$"}}[:d.IntN(3)]...)
		m := selectWildcardMatcher(buildFile(rules), Dialects[d.IntN(2)])
		allowedCount, disallowedCount := 0, 0
		for _, u := range paths {
			switch {
			case u.Path == robotsPath || u == HomeURL:
			case m.Decide(u).Allowed:
				allowedCount++
			default:
				disallowedCount++
			}
		}
		expected, allowsHome := ScopePartial, m.Decide(HomeURL).Allowed
		switch {
		case disallowedCount == 0 && allowsHome:
			expected = ScopeAll
		case allowedCount == 0 && allowsHome:
			expected = ScopeHomeOnly
		case allowedCount == 0:
			expected = ScopeNone
		}
		if actual := m.AccessScope(); actual != expected {
			t.Fatalf("%v %q: actual %v, expected %v", m.dialect, rules, actual, expected)
		}
	})
}

func TestExampleURLsAreReadable(t *testing.T) {
	t.Parallel()
	for pattern, expected := range map[string]string{
		"/": "/", "/admin/": "/admin/", "/*.pdf$": "/page.pdf", "/*/drafts/": "/page/drafts/",
		"/*?*sort=": "/page?sort=", "/menü": "/men%C3%BC", "*.gif": "/page.gif",
	} {
		t.Run(pattern, func(t *testing.T) {
			actual := compareMatchers(NewMatcher(RFC, nil), NewMatcher(RFC, []Rule{{Pattern: pattern}}), Query{})
			if example, _ := FindExampleURL(pattern, RFC); len(actual.Changes) != 1 || actual.Changes[0].URL.Path != expected || example.Path != expected {
				t.Errorf("%s: actual %+v and %q, expected %s", pattern, actual, example.Path, expected)
			}
		})
	}
}

func TestQueryLimits(t *testing.T) {
	t.Parallel()
	prefixRules := []Rule{{Pattern: "/a"}, {Pattern: "/b"}, {Pattern: "/c"}}
	before, after := NewMatcher(RFC, prefixRules), NewMatcher(RFC, append(prefixRules, Rule{Allow: true, Pattern: "/*.css"}, Rule{Allow: true, Pattern: "/*.js"}))
	for q, expected := range map[Query]int{{}: 6, {MaxChanges: 5}: 5, {MaxChangesPerRule: 2}: 4, {Direction: NewlyBlocked}: 0} {
		if actual := compareMatchers(before, after, q); len(actual.Changes) != expected || actual.Incomplete {
			t.Errorf("%+v: actual %+v, expected %d changes", q, actual, expected)
		}
	}
}

func TestCompareAcrossDialects(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string]Equivalence{
		"Disallow: /\nAllow: /a*b$":         Same,
		"Disalow: /a":                       Different,
		"Disallow: /my file":                Different,
		"Disallow: /%7Ejo":                  Different,
		"Disallow: /\nAllow: /a/index.html": Different,
	} {
		t.Run(text, func(t *testing.T) {
			f := Parse("User-agent: *\n" + text)
			if actual := compareMatchers(selectWildcardMatcher(f, RFC), selectWildcardMatcher(f, Google), Query{MaxChanges: 1}); actual.Equivalence() != expected {
				t.Errorf("%q: actual %+v, expected %v", text, actual, expected)
			}
		})
	}
}

// Deleting and inverting a rule cover every single-rule edit with the file's own patterns. Adding a
// rule is a deletion with the operands swapped.
func TestNoOneRuleEditOfTheCorpusIsUndecided(t *testing.T) {
	t.Parallel()
	for _, file := range corpus.ReadAllFiles(t) {
		f := Parse(file.Text)
		seen := map[*Matcher]bool{}
		for i, name := range f.ListAgentNames(RFC) {
			m := f.Select(Agent{Token: name, Dialect: Dialects[(i+len(file.Text))%2]}).Matcher
			if seen[m] {
				continue
			}
			seen[m] = true
			rules := m.ListRules()
			if actual := compareMatchers(m, NewMatcher(m.dialect, rules), Query{}); actual.Equivalence() != Same {
				t.Errorf("%s differs from itself: %+v", file.Name, actual)
			}
			for n := 0; n < len(rules); n += 1 + len(rules)/maxCorpusEdits {
				flipped := slices.Clone(rules)
				flipped[n].Allow = !flipped[n].Allow
				for _, edited := range [][]Rule{flipped, slices.Delete(slices.Clone(rules), n, n+1)} {
					if compareMatchers(m, NewMatcher(m.dialect, edited), Query{}).Incomplete {
						t.Errorf("%s: an edit of line %d is undecided", file.Name, rules[n].Line)
					}
				}
			}
		}
	}
}

const maxCorpusEdits = 60 // for each set of groups

func TestAdversarialPatternsAreUndecided(t *testing.T) {
	t.Parallel()
	var p, q strings.Builder
	for i := range 40 {
		fmt.Fprintf(&p, "*p%d", i)
		fmt.Fprintf(&q, "*q%d", i)
	}
	// The third rule outranks the first two on every URL that they share, but verifying that
	// requires enumerating their whole intersection.
	old := []Rule{{Pattern: "/" + q.String()}, {Pattern: "/*p39*q39" + strings.Repeat("*", 400)}, {Pattern: "/*q39*p39" + strings.Repeat("*", 400)}}
	edited := append(slices.Clone(old), Rule{Allow: true, Pattern: "/" + p.String() + "*"})
	if actual := compareMatchers(NewMatcher(RFC, old), NewMatcher(RFC, edited), Query{}); actual.Equivalence() != Undecided {
		t.Errorf("actual %v, expected undecided", actual.Equivalence())
	}
}

func TestCancelledComparisonIsUndecided(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if actual := Compare(NewBudget(ctx), NewMatcher(RFC, nil), NewMatcher(RFC, []Rule{{Pattern: "/"}}), Query{}); actual.Equivalence() != Undecided {
		t.Errorf("actual %v, expected undecided", actual.Equivalence())
	}
}
