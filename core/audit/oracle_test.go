package audit

import (
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/internal/oracle"
)

// maxProbes limits the URLs that the oracle evaluates on a large file.
const maxProbes = 150

// buildProbeURLs returns URLs in and around the rules of two texts, starting with
// the rules that only one of them has.
func buildProbeURLs(a, b *robots.File) []string {
	counts := map[string]int{}
	var patterns []string
	for sign, f := range map[int]*robots.File{1: a, -1: b} {
		for l := range f.Lines() {
			if (l.Kind.IsRule() || l.GoogleKind.IsRule()) && robots.IsPattern(l.Value) {
				counts[l.Value] += sign
				patterns = append(patterns, l.Value)
			}
		}
	}
	slices.Sort(patterns)
	patterns = slices.Compact(patterns)
	var changed, unchanged []string
	for _, pattern := range patterns {
		path := "/" + strings.TrimPrefix(strings.ReplaceAll(strings.TrimSuffix(pattern, "$"), "*", "x"), "/")
		if counts[pattern] != 0 {
			changed = append(changed, path, path+"y", path+"y.pdf")
		} else {
			unchanged = append(unchanged, path, path+"y", path+"y.pdf")
		}
	}
	probes := slices.Concat([]string{"/", "/elsewhere"}, changed, unchanged)
	return probes[:min(len(probes), maxProbes)]
}

// newOracle returns a linear-scan matcher for the rules of c in f.
func newOracle(c *crawler.Crawler, f *robots.File) oracle.Oracle {
	return oracle.New(c.Dialect == robots.Google, c.Select(f).ListRules())
}

// assertSameAccess asserts that every crawler has the same decisions in expected and actual.
func assertSameAccess(t *testing.T, expected, actual string) {
	t.Helper()
	assertAccessMatchesEither(t, crawler.ListDistinguishable(robots.Parse(expected), robots.Parse(actual)), expected, expected, actual)
}

// assertAccessMatchesEither asserts that each decision in actual equals that in a or that in b.
func assertAccessMatchesEither(t *testing.T, crawlers []*crawler.Crawler, a, b, actual string) {
	t.Helper()
	files := [...]*robots.File{robots.Parse(a), robots.Parse(b), robots.Parse(actual)}
	probes := buildProbeURLs(files[0], files[2])
	seen := map[[3]*robots.Matcher]bool{}
	for _, c := range crawlers {
		rules := [...]*robots.Matcher{c.Select(files[0]).Matcher, c.Select(files[1]).Matcher, c.Select(files[2]).Matcher}
		if seen[rules] || robots.HaveSameText(rules[0], rules[2]) {
			continue
		}
		seen[rules] = true
		inA, inB, inActual := newOracle(c, files[0]), newOracle(c, files[1]), newOracle(c, files[2])
		for _, path := range probes {
			allowed := inActual.Decide(path).Allowed
			if allowed != inA.Decide(path).Allowed && allowed != inB.Decide(path).Allowed {
				t.Errorf("%s's access to %s differs between\n%.600q and\n%.600q", c.Token, path, a, actual)
				return
			}
		}
	}
}
