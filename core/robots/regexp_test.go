package robots

import (
	"errors"
	"regexp"
	"strings"
	"testing"
)

// newFirstMatchEvaluator returns a function that evaluates raw request targets as a web server
// would.
func newFirstMatchEvaluator(t *testing.T, m *Matcher) func(target string) (allowed bool) {
	t.Helper()
	ranked := m.RankRules()
	compiled := make([]*regexp.Regexp, len(ranked))
	for i, r := range ranked {
		expressions, err := r.BuildRegexps(RE2)
		if err != nil {
			t.Fatalf("%s: %v", r.Pattern, err)
		}
		compiled[i] = regexp.MustCompile("^" + formatAlternation(expressions...))
	}
	return func(target string) bool {
		for i, re := range compiled {
			if re.MatchString(target) {
				return ranked[i].Allowed
			}
		}
		return true
	}
}

func TestRankedRegexpsAgreeWithMatcher(t *testing.T) {
	t.Parallel()
	alphabets := []struct{ rules, targets []string }{
		{
			rules:   []string{"a", "b", "/", "?", ".", "index.html"},
			targets: []string{"a", "b", "/", "?", ".", "%61", "%2e", "%2F", "index.html"},
		},
		{
			rules:   []string{"2", "0", "A", "a", "6", "1", "4", "%20", "%2a", "%61", "$", "F"},
			targets: []string{"2", "0", "A", "a", "1", "%20", "%22", "%2a", "%2A", "%61", "%32", "%41", "%2f", "%a2", "*", "$", "%24"},
		},
		{
			rules:   []string{"%x", "%2*", "%*", "0", "x", "2", "%20"},
			targets: []string{"%x", "%20", "%2F", "%2e", "%30", "%78", "x", "0", "2", "*"},
		},
		{
			rules:   []string{"?", ":", "/", "%3A", "%2f", "é", "%c3%a9", " ", `"`, `\`, "{", "[", "|", "^", "(", "+"},
			targets: []string{"?", ":", "/", "%3a", "%2F", "é", "%C3%a9", "%20", `"`, `\`, "{", "%7B", "[", "|", "^", "(", "+"},
		},
	}
	for seed, alphabet := range alphabets {
		ruleSource := newRuleGenerator(uint64(seed), alphabet.rules...)
		targetSource := newRuleGenerator(uint64(seed), alphabet.targets...)
		disallowedCount := 0
		for range 600 {
			rules := ruleSource.generateRules(1+ruleSource.IntN(4), 4)
			m := NewMatcher(Dialects[ruleSource.IntN(2)], rules)
			allows := newFirstMatchEvaluator(t, m)
			for range 150 {
				target := "/" + targetSource.generateText(4, false)
				u, _ := ParseURL(target)
				expected := m.Decide(u).Allowed
				if allows(target) != expected {
					t.Fatalf("%v under %v: %s is allowed by the matcher: %v", rules, m.Dialect(), target, expected)
				}
				if !expected {
					disallowedCount++
				}
			}
		}
		if disallowedCount < 5000 {
			t.Errorf("alphabet %d blocked only %d targets", seed, disallowedCount)
		}
	}
}

func TestBuildRegexpsForSimpleRule(t *testing.T) {
	t.Parallel()
	for dialect, expected := range map[Dialect]string{
		Google: `/x/(?>.*?\.js$)`,
		RFC:    `/(?:x|%78)/(?>.*?(?:\.|%2[Ee])(?:j|%6[Aa])(?:s|%73)$)`,
	} {
		actual, err := newDisallowMatcher("/x/*.js$", dialect).RankRules()[0].BuildRegexps(PCRE)
		if err != nil || len(actual) != 1 || actual[0] != expected {
			t.Errorf("%v: actual %q, %v, expected %q", dialect, actual, err, expected)
		}
	}
}

func TestBuildRegexpsRejectsComplexPattern(t *testing.T) {
	t.Parallel()
	_, err := newDisallowMatcher("/"+strings.Repeat("*2", 40), RFC).RankRules()[0].BuildRegexps(RE2)
	if !errors.Is(err, ErrTooComplex) {
		t.Errorf("actual %v", err)
	}
}
