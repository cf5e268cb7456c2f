package robots

import (
	"slices"
	"testing"
)

func TestPatternQueries(t *testing.T) {
	t.Parallel()
	for pattern, expected := range map[string]bool{"/": true, "/*": true, "*": true, "*/": true, "/*$": true, "/$": false, "//": false, "/*/": false, "": false} {
		t.Run(pattern, func(t *testing.T) {
			if actual := IsUniversal(pattern); actual != expected {
				t.Errorf("IsUniversal(%q) = %v", pattern, actual)
			}
		})
	}
	for pair, expected := range map[[2]string]bool{
		{"/a/b", "/a/"}: true, {"/a/", "/a/*"}: true, {"/a/*.css$", "/*.css"}: true,
		{"/a", "/a/"}: false, {"/*.css", "/a/"}: false, {"a", "/"}: false,
	} {
		if actual := IsSubset(pair[0], pair[1]); actual != expected {
			t.Errorf("IsSubset(%q) = %v", pair, actual)
		}
	}
	if actual := ComputePatternLength("/é%61*$", RFC); actual != 10 {
		t.Errorf("Length = %d, expected 10", actual)
	}
}

func TestMaskPatterns(t *testing.T) {
	t.Parallel()
	before := NewMatcher(RFC, []Rule{{Allow: true, Pattern: "/a/long/path"}})
	after := NewMatcher(RFC, []Rule{{Pattern: "/a/"}, {Pattern: "/b"}})
	actual := compareMatchers(before.MaskPatterns("/a/"), after.MaskPatterns("/a/"), Query{})
	if len(actual.Changes) != 1 || actual.Changes[0].URL.Path != "/b" {
		t.Errorf("actual %+v, expected only /b", actual)
	}
}

func TestIntersectPatternsIsMinimal(t *testing.T) {
	t.Parallel()
	actual, _ := IntersectPatterns(NewBudget(t.Context()), RFC, "/me/", "/*/gallery/")
	slices.Sort(actual)
	if !slices.Equal(actual, []string{"/me/*/gallery/", "/me/gallery/"}) {
		t.Errorf("actual %q", actual)
	}
}

func TestIntersectionAndSubsetAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	paths := enumeratePaths([]string{"z", "a", "b", "/"}, 6)
	for seed := range uint64(300) {
		d := newRuleGenerator(seed, "a", "b", "/")
		a, b := d.generateRule(3).Pattern, d.generateRule(3).Pattern
		overlaps, ok := IntersectPatterns(NewBudget(t.Context()), RFC, a, b)
		var rules []Rule
		for _, pattern := range overlaps {
			rules = append(rules, Rule{Pattern: pattern})
		}
		inA, inB, inOverlap := newDisallowMatcher(a, RFC), newDisallowMatcher(b, RFC), NewMatcher(RFC, rules)
		matchesSome, matchesOutsideB := false, false
		for _, u := range paths {
			matchesA, matchesB := !inA.Decide(u).Allowed, !inB.Decide(u).Allowed
			if !ok || inOverlap.Decide(u).Allowed == (matchesA && matchesB) {
				t.Fatalf("%q and %q give %q, which is wrong for %s", a, b, overlaps, u.Path)
			}
			matchesSome, matchesOutsideB = matchesSome || matchesA, matchesOutsideB || matchesA && !matchesB
		}
		if IsSubset(a, b) != (matchesSome && !matchesOutsideB) {
			t.Fatalf("IsSubset(%q, %q) = %v", a, b, IsSubset(a, b))
		}
	}
}

func TestScopedCompareAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	forEachAlphabet(t, 200, func(d ruleGenerator, paths []URL) {
		dialect, scopePattern := Dialects[d.IntN(2)], "/"+d.generateText(3, true)
		before, after := NewMatcher(dialect, d.generateRules(3, 3)), NewMatcher(dialect, d.generateRules(3, 3))
		scopeMatcher, actual := newDisallowMatcher(scopePattern, dialect), compareMatchers(before, after, Query{ScopePattern: scopePattern})
		for _, c := range actual.Changes {
			if scopeMatcher.Decide(c.URL).Allowed {
				t.Fatalf("%s is not inside %s", c.URL.Path, scopePattern)
			}
		}
		for _, u := range paths {
			if !scopeMatcher.Decide(u).Allowed && before.Decide(u).Allowed != after.Decide(u).Allowed && actual.Equivalence() == Same {
				t.Fatalf("missed %s inside %s", u.Path, scopePattern)
			}
		}
	})
}
