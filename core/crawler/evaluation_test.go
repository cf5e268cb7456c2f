package crawler

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"robotsmith/core/robots"
)

func evaluatePath(t *testing.T, text, token, path string) Evaluation {
	t.Helper()
	u, err := robots.ParseURL(path)
	if err != nil {
		t.Fatal(err)
	}
	return ResolveToken(token).Evaluate(robots.Parse(text), u)
}

func TestEvaluationStatus(t *testing.T) {
	t.Parallel()
	const disallowText = "User-agent: *\nDisallow: /a\n"
	const preferenceText = "\nUser-agent: __usage_ai-training\nDisallow: /a\n"
	for _, c := range []struct {
		text, token, path string
		expectedStatus    AccessStatus
		expectedLine      int
	}{
		{disallowText, "GPTBot", "/a", StatusBlocked, 2},
		{disallowText, "GPTBot", "/b", StatusAllowed, 1},
		{"", "GPTBot", "/a", StatusAllowed, 0},
		{disallowText, "ChatGPT-User", "/a", StatusBlockRequested, 2},
		{disallowText, "Perplexity-User", "/a", StatusBlockRequested, 2},
		{disallowText, "Bytespider", "/a", StatusBlockRequested, 2},
		{disallowText, "NotInTheDirectory", "/a", StatusBlockRequested, 2},
		{disallowText, "__usage_ai-training", "/a", StatusNoPreference, 0},
		{preferenceText, "__usage_ai-training", "/a", StatusDenied, 3},
		{preferenceText, "__usage_ai-training", "/b", StatusGranted, 2},
	} {
		t.Run(c.text, func(t *testing.T) {
			if v := evaluatePath(t, c.text, c.token, c.path); v.Status() != c.expectedStatus || v.DisplayLine() != c.expectedLine {
				t.Errorf("%+v: actual status %d and line %d", c, v.Status(), v.DisplayLine())
			}
		})
	}
}

func TestDialectsDiffer(t *testing.T) {
	t.Parallel()
	const typo = "User-agent: *\nDissallow: /a\n"
	for _, c := range []struct {
		text, token string
		expected    bool
	}{
		{typo, "GPTBot", true},
		{typo, "Googlebot", true},
		{typo, "*", true},
		{typo, "MJ12bot", true},
		{"User-agent: *\nDisallow: /a\n", "GPTBot", false},
		{"User-agent: MJ12bot\nDisallow: /a\n", "MJ12bot", false},
		{"User-agent: Googlebot2\nDisallow: /a\n", "Googlebot", true},
	} {
		t.Run(c.text, func(t *testing.T) {
			v := evaluatePath(t, c.text, c.token, "/a")
			if v.DialectsDiffer() != c.expected {
				t.Errorf("%+v: actual %+v against %+v", c, v.Decision, v.OtherDialectDecision)
			}
			if v.Crawler.NewDialectEvaluator(v.File, robots.Google).Evaluate(v.URL).DialectsDiffer() {
				t.Errorf("%+v: DialectsDiffer is true for a single dialect", c)
			}
		})
	}
}

func TestEvaluatorAllocatesNothing(t *testing.T) {
	evaluator := ResolveToken("GPTBot").NewEvaluator(robots.Parse("User-agent: *\nDisallow: /*a\nAllow: /$\n"))
	evaluator.Evaluate(robots.HomeURL) // the first two evaluations build the matcher
	if allocs := testing.AllocsPerRun(100, func() { evaluator.Evaluate(robots.HomeURL) }); allocs != 0 {
		t.Errorf("%v allocations per evaluation", allocs)
	}
}

// A File builds its groups, matchers and indexes on first use, from any goroutine.
func TestEvaluateAndCompareOneFileAtOnce(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i, c := range ListAll()[:80] {
		fmt.Fprintf(&text, "User-agent: %s\nDisallow: /*/%d$\nDissallow: /typo\n", c.Token, i)
	}
	text.WriteString("User-agent: *\n")
	for i := range 300 {
		fmt.Fprintf(&text, "Disallow: /p/*%d$\n", i)
	}
	collectResults := func(f, empty *robots.File) string {
		var results strings.Builder
		for _, c := range ListAll() {
			for i := range 30 {
				u, _ := robots.ParseURL(fmt.Sprint("/p/", i))
				v := c.Evaluate(f, u)
				fmt.Fprint(&results, v.Decision, v.OtherDialectDecision, v.Selection.ListMatches(u), v.Selection.AllowsByDefault())
			}
		}
		fmt.Fprint(&results, Compare(t.Context(), empty, f).Equivalence())
		return results.String()
	}
	expected := collectResults(robots.Parse(text.String()), robots.Parse(""))
	shared, empty := robots.Parse(text.String()), robots.Parse("")
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			if collectResults(shared, empty) != expected {
				t.Error("a shared file gave different results")
			}
		})
	}
	workers.Wait()
}
