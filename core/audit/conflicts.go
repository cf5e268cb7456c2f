package audit

import (
	"slices"
	"strings"

	"robotsmith/core/robots"
)

// Checks of rules that override each other.

func checkBlockCancelled(p *pass) []occurrence {
	var occurrences []occurrence
	reported := map[int]bool{}
	for v := range p.iterateRuleSets() {
		allows := indexAllowRules(v)
		if len(allows) == 0 {
			continue
		}
		cancelling := map[string][]int{} // by the pattern that is cancelled
		for r := range v.rules.EachRule {
			if r.Allow || reported[r.Line] {
				continue
			}
			equal := allows[robots.CanonicalizePattern(r.Pattern, v.Dialect)]
			if equal == nil || p.mustStop(len(occurrences)) {
				continue
			}
			u, matchesSome := robots.FindExampleURL(r.Pattern, v.Dialect)
			lines, isRepeat := cancelling[r.Pattern]
			if matchesSome && !isRepeat {
				lines = findOverridingLines(r, equal, v.Dialect)
				cancelling[r.Pattern] = lines
			}
			if lines == nil {
				continue
			}
			h := p.reportCancelledRule(v, r, lines, u)
			if !isRepeat {
				h.explainedLines = lines
			}
			reported[r.Line] = true
			occurrences = append(occurrences, h)
		}
	}
	return occurrences
}

// indexAllowRules indexes the Allow rules of v by canonical pattern. If they outnumber the Disallow
// rules, it keeps only those whose pattern a Disallow rule shares.
func indexAllowRules(v crawlerRules) map[string][]robots.Rule {
	count := 0
	for r := range v.rules.EachRule {
		if r.Allow {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	keepsAll := 2*count <= v.rules.EstimateRuleCount()
	blocked := map[string]bool{}
	if !keepsAll {
		for _, r := range v.filterRules(func(r robots.Rule) bool { return !r.Allow }) {
			blocked[robots.CanonicalizePattern(r.Pattern, v.Dialect)] = true
		}
	}
	allows := map[string][]robots.Rule{}
	for r := range v.rules.EachRule {
		if !r.Allow {
			continue
		}
		if key := robots.CanonicalizePattern(r.Pattern, v.Dialect); keepsAll || blocked[key] {
			allows[key] = append(allows[key], r)
		}
	}
	return allows
}

// findOverridingLines returns the line numbers of the rules in allows whose pattern is at least as
// long as that of block.
func findOverridingLines(block robots.Rule, allows []robots.Rule, r robots.Dialect) []int {
	length := robots.ComputePatternLength(block.Pattern, r)
	var lines []int
	for _, allow := range allows {
		if robots.ComputePatternLength(allow.Pattern, r) >= length {
			lines = append(lines, allow.Line)
		}
	}
	return lines
}

func (p *pass) reportCancelledRule(v crawlerRules, block robots.Rule, allows []int, example robots.URL) occurrence {
	l, allow := p.file.Line(block.Line), allows[0]
	var h occurrence
	if v.rules.Decide(example).Allowed {
		h.witness = newWitness(v, example)
	}
	switch {
	case p.isCloudflareLine(block.Line):
		h.kind, h.isNote, h.appliesToCloudflare = "cloudflare's block", true, true
		h.Diagnostic = newLineDiagnostic(l, "The %s that Cloudflare adds blocks nothing, because %s on line %d matches the same URLs and wins.",
			p.quoteLine(block.Line), p.quoteLine(allow), allow)
	case p.isCloudflareLine(allow):
		h.kind = "cloudflare's allow"
		h.Diagnostic = newLineDiagnostic(l, "%s blocks nothing, because Cloudflare adds %s on line %d, which wins; that is set in Cloudflare, not in your file.",
			p.quoteLine(block.Line), p.quoteLine(allow), allow)
	default:
		location := ""
		if g, _ := p.file.FindGroupAt(block.Line, v.Dialect); allow < g.FirstLine || allow >= g.EndLine {
			location = ", in another group for the same name,"
		}
		h.Diagnostic = newLineDiagnostic(l, "%s blocks nothing, because %s on line %d%s matches the same URLs and wins.",
			p.quoteLine(block.Line), p.quoteLine(allow), allow, location)
		h.fixes = []suggestedFix{
			newManualFix("Remove the Allow", func(edits *patch) { edits.removeSharedLines(allows) }),
			newManualFix("Remove the Disallow", newRemoveEdit(block.Line)),
		}
	}
	return h
}

// hasInnerWildcard reports whether pattern has a "*" other than a trailing one.
func hasInnerWildcard(pattern string) bool {
	return strings.Contains(strings.TrimRight(pattern, "*$"), "*")
}

func checkAllowLeaks(p *pass) []occurrence {
	var occurrences []occurrence
	reported := map[int]bool{}
	for v := range p.iterateRuleSets() {
		for _, c := range slices.Concat(p.findWildcardOverrides(v, true), p.findWildcardOverrides(v, false)) {
			wildcard, directory := c.After.Line, c.Before.Line
			if reported[wildcard] || v.rules.Decide(c.URL) != c.After || robots.IsSubset(p.getValue(wildcard), p.getValue(directory)) {
				continue
			}
			reported[wildcard] = true
			state := "blocked"
			if c.After.Allowed {
				state = "open"
			}
			occurrences = append(occurrences, occurrence{
				Diagnostic: newLineDiagnostic(p.file.Line(wildcard), "URLs such as %s are %s, because %s outranks %s on line %d.",
					quoteExcerpt(c.URL.Path), state, p.quoteLine(wildcard), p.quoteLine(directory), directory),
				kind:    state,
				witness: newWitness(v, c.URL),
			})
		}
	}
	return occurrences
}

// findWildcardOverrides returns the URLs where a wildcard rule of v whose Allow field equals allow
// overrides a prefix rule with the opposite decision.
func (p *pass) findWildcardOverrides(v crawlerRules, allow bool) []robots.Change {
	wildcard := v.filterRules(func(r robots.Rule) bool { return r.Allow == allow && hasInnerWildcard(r.Pattern) })
	if wildcard == nil {
		return nil
	}
	directories := v.filterRules(func(r robots.Rule) bool {
		return r.Allow != allow && strings.Trim(r.Pattern, "/*") != "" && !hasInnerWildcard(r.Pattern) && !strings.HasSuffix(r.Pattern, "$")
	})
	if directories == nil {
		return nil
	}
	if !allow { // disallow all other URLs, so that only decisions under the prefixes can change
		directories = append(directories, robots.Rule{Pattern: "/", Line: p.file.LineCount() + 1})
	}
	without := robots.NewMatcher(v.Dialect, directories)
	with := robots.NewMatcher(v.Dialect, slices.Concat(directories, wildcard))
	return p.compareRules(without, with, robots.Query{MaxChangesPerRule: 4}).Changes
}
