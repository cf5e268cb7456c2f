package robots

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"robotsmith/internal/oracle"
)

func TestMatcherAgreesWithOracle(t *testing.T) {
	t.Parallel()
	alphabets := [][]string{
		{"a", "b", "/"},
		{"a", "/", "?", ":", "%3a", "%2F", "%", "6", "1", "%61", "%36", "é", "%C3%A9", " ", "$", "%24", "%2A", "index.html"},
		{"alpha/", "beta/", "gamma", "?x=", "&y=", ".pdf"},
	}
	for seed := range uint64(150) {
		d := newRuleGenerator(seed, alphabets[seed%3]...)
		f := buildFile(d.generateRules(1+d.IntN(60), 5))
		for _, dialect := range Dialects {
			m := selectWildcardMatcher(f, dialect)
			o := oracle.New(dialect == Google, m.ListRules())
			for i := range 60 {
				// Exercise each strategy in turn: uncompiled text, prefilter and index.
				if m.hasDecided.Store(i%2 == 0 || i >= 40); i == 40 {
					m.index.Store(newIndex(m.compileRules()))
				}
				path := strings.TrimSpace("/" + d.generateText(7, seed%2 == 0))
				if actual, expected := m.Decide(mustParseURL(t, path)), Decision(o.Decide(path)); actual != expected {
					t.Fatalf("%v, %q: actual %+v, expected %+v in\n%s", dialect, path, actual, expected, f.Text())
				}
			}
		}
	}
}

func FuzzMatcher(f *testing.F) {
	for _, c := range readEdgeCases(f) {
		f.Add(c.Robots, c.URL)
	}
	f.Add("User-agent: *\n"+strings.Repeat("Disallow: /*abc*d\nAllow: /*abcd$\n", 9), "/abcabcd")
	f.Fuzz(func(t *testing.T, text, input string) {
		u, err := ParseURL(input)
		if err != nil || len(text) > 2000 {
			return
		}
		for _, dialect := range Dialects {
			m := Parse(text).Select(Agent{Token: "GPTBot", Dialect: dialect})
			expected := Decision(oracle.New(dialect == Google, m.ListRules()).Decide(u.Path))
			first, scanned := m.Decide(u), m.Decide(u)
			m.index.Store(newIndex(m.compileRules()))
			if indexed := m.Decide(u); first != expected || scanned != expected || indexed != expected {
				t.Fatalf("%v: text %+v, scan %+v, index %+v, expected %+v", dialect, first, scanned, indexed, expected)
			}
		}
	})
}

func TestSelectReportsSource(t *testing.T) {
	t.Parallel()
	f := Parse("User-agent: *\nDisallow: /a\n\nUser-agent: googlebot\nDisallow: /b\n\nUser-agent: Googlebot\nDisallow: /c\n")
	for _, c := range []struct {
		agent  Agent
		source SelectionSource
		name   string
		groups int
	}{
		{Agent{Token: "Googlebot"}, SourceName, "Googlebot", 2},
		{Agent{Token: "Applebot", Fallbacks: []string{"Other", "Googlebot"}}, SourceFallback, "Googlebot", 2},
		{Agent{Token: "GPTBot"}, SourceWildcard, "*", 1},
		{Agent{Token: "*"}, SourceWildcard, "*", 1},
		{Agent{Token: "AdsBot-Google", IgnoresWildcard: true}, SourceNone, "", 0},
	} {
		if s := f.Select(c.agent); s.Source != c.source || s.Name != c.name || len(s.Groups()) != c.groups {
			t.Errorf("%s: actual %v %q %v", c.agent.Token, s.Source, s.Name, s.Groups())
		}
	}
	if f.Select(Agent{Token: "a"}).Matcher != f.Select(Agent{Token: "b"}).Matcher {
		t.Error("crawlers with the same groups do not share a matcher")
	}
}

func TestListMatchesOrdersByPrecedence(t *testing.T) {
	t.Parallel()
	m := selectWildcardMatcher(Parse("User-agent: *\nDisallow: /\nDisallow: /a\nAllow: /a\nAllow: /a\nDisallow: /b\nDisallow: */a\n"), RFC)
	expected := []Decision{{false, 7}, {true, 4}, {true, 5}, {false, 3}, {false, 2}}
	if actual := m.ListMatches(mustParseURL(t, "/a/a")); !slices.Equal(actual, expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}

func TestDecideAllocatesNothing(t *testing.T) {
	m := selectWildcardMatcher(buildFile(newRuleGenerator(1, "alpha/", "beta/", "?x=").generateRules(200, 5)), RFC)
	u := mustParseURL(t, "/alpha/beta/?x=1")
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 500 {
				m.Decide(u)
			}
		})
	}
	wg.Wait()
	if m.index.Load() == nil {
		t.Error("a busy matcher has no index")
	}
	if allocs := testing.AllocsPerRun(100, func() { m.Decide(u) }); allocs != 0 {
		t.Errorf("%v allocations per decision", allocs)
	}
}
