package audit

import (
	"context"
	"slices"
	"strings"

	"robotsmith/core/robots"
)

// A pass is the state of one run of one check. Only unfinished is read afterwards.
type pass struct {
	*auditedFile
	ctx        context.Context
	budget     *robots.Budget
	unfinished bool   // the check stopped early, so its result may be incomplete
	explained  []bool // by line; nil unless the check has SkipsExplained
}

func newPass(ctx context.Context, s *auditedFile, budget *robots.Budget) *pass {
	return &pass{auditedFile: s, ctx: ctx, budget: budget}
}

// maxOccurrences limits the memory use of one check.
const maxOccurrences = 250_000

// mustStop reports whether found has reached maxOccurrences or p.ctx is cancelled, and if so sets
// p.unfinished.
func (p *pass) mustStop(found int) bool {
	stop := found >= maxOccurrences || p.ctx.Err() != nil
	p.unfinished = p.unfinished || stop
	return stop
}

// checkLines calls inspect for each directive of the given RFC 9309 kinds, and collects the non-nil
// results. It skips mistyped, joined and overlong lines, which have separate findings.
func (p *pass) checkLines(inspect func(robots.Line) *occurrence, kinds ...robots.Kind) []occurrence {
	var occurrences []occurrence
	for n := 1; n <= p.file.LineCount(); n++ {
		if !slices.Contains(kinds, p.getKind(n)) || !p.isReadable(n) {
			continue
		}
		if p.mustStop(len(occurrences)) {
			break
		}
		if h := inspect(p.file.Line(n)); h != nil {
			occurrences = append(occurrences, *h)
		}
	}
	return occurrences
}

func (p *pass) isReadable(n int) bool {
	_, isMistyped := p.findTypo(n)
	return !isMistyped && p.joinedDirectives[n] == nil && len(p.getValue(n)) <= robots.GoogleLineLimit
}

// compareRules is robots.Compare within the check's budget.
func (p *pass) compareRules(before, after *robots.Matcher, q robots.Query) robots.Comparison {
	c := robots.Compare(p.budget, before, after, q)
	p.unfinished = p.unfinished || c.Incomplete
	return c
}

var (
	firstAllowedQuery    = robots.Query{Direction: robots.NewlyAllowed, MaxChanges: 1}
	firstDisallowedQuery = robots.Query{Direction: robots.NewlyBlocked, MaxChanges: 1}
)

// parsePath converts path to a URL. It cannot fail for a path that starts with a slash.
func parsePath(path string) robots.URL {
	u, _ := robots.ParseURL(path)
	return u
}

// buildSampleURL returns a URL that matches pattern and is unlikely to match more specific rules.
// It is much faster than robots.FindExampleURL, but the URL is less readable.
func buildSampleURL(pattern string) robots.URL {
	const filler = "zq"
	body, anchored := strings.CutSuffix(pattern, "$")
	if !anchored {
		body += filler
	}
	return parsePath("/" + strings.TrimPrefix(strings.ReplaceAll(body, "*", filler), "/"))
}

// findSiteWideBlockLine returns the line of the first site-wide block among rules, or 0.
func findSiteWideBlockLine(rules *robots.Matcher) int {
	for r := range rules.EachRule {
		if r.BlocksSite() {
			return r.Line
		}
	}
	return 0
}
