package audit

import (
	"slices"
	"strings"

	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// checkDeadRule reports rules that are redundant both with and without the site-wide blocks.

func checkDeadRule(p *pass) []occurrence {
	if p.crawlers.truncated || p.linesTruncated {
		p.unfinished = true
		return nil
	}
	redundant := p.findRedundantRules()
	occurrences := make([]occurrence, 0, min(len(redundant), maxOccurrences))
	for _, d := range redundant {
		if p.mustStop(len(occurrences)) {
			break
		}
		occurrences = append(occurrences, p.reportRedundantRule(d))
	}
	return occurrences
}

// findRedundantRules returns the rules that can be removed together from each of three states: the
// file, the file without generated blocks, and the file without any site-wide block.
func (p *pass) findRedundantRules() []robots.RedundantRule {
	redundant := p.findRedundantRulesInFile(p.file, p.findExemptLines())
	if len(redundant) == 0 {
		return nil
	}
	unblocked := p.getUnblockedFile()
	states := slices.Compact([]*robots.File{p.file, unblocked, clearSiteWideBlocks(unblocked)})
	// Retaining one rule can make another necessary, so iterate over the states until the result is
	// stable.
	for i, stableCount := 1, 1; stableCount < len(states) && len(redundant) > 0; i++ {
		exempt := slices.Repeat([]bool{true}, p.file.LineCount()+1)
		for _, d := range redundant {
			exempt[d.Line] = false
		}
		stillRedundant := p.findRedundantRulesInFile(states[i%len(states)], exempt)
		stableCount++
		if len(stillRedundant) < len(redundant) {
			stableCount = 1
		}
		redundant = p.restoreReplacements(stillRedundant, redundant)
	}
	return redundant
}

func (p *pass) findRedundantRulesInFile(f *robots.File, exempt []bool) []robots.RedundantRule {
	redundant, complete := f.FindRedundantRules(p.budget, func(n int) bool { return n >= len(exempt) || exempt[n] })
	p.unfinished = p.unfinished || !complete
	return redundant
}

// restoreReplacements copies each rule's Replacement from earlier, unless it is a site-wide block,
// which does not explain the redundancy.
func (p *pass) restoreReplacements(redundant, earlier []robots.RedundantRule) []robots.RedundantRule {
	for i, d := range redundant {
		// Both slices are sorted by line, and earlier is a superset of redundant.
		for earlier[0].Line < d.Line {
			earlier = earlier[1:]
		}
		reason := earlier[0].Replacement
		if reason.Allowed || !robots.IsUniversal(p.getValue(reason.Line)) {
			redundant[i].Replacement = reason
		}
	}
	return redundant
}

// clearSiteWideBlocks returns f with each site-wide block replaced by an empty rule, preserving all
// offsets. It returns f itself if there is none.
func clearSiteWideBlocks(f *robots.File) *robots.File {
	var text []byte
	for n := 1; n <= f.LineCount(); n++ {
		if f.Kind(n, robots.Google) != robots.Disallow && f.Kind(n, robots.RFC) != robots.Disallow || !robots.IsUniversal(f.Value(n, robots.RFC)) {
			continue
		}
		if text == nil {
			text = []byte(f.Text())
		}
		l := f.Line(n)
		copy(text[l.ValueSpan.Start:], strings.Repeat(" ", len(l.Value)))
		if !l.HasColon {
			text[l.KeySpan.End] = ':' // the Google dialect requires a colon in a rule without a value
		}
	}
	if text == nil {
		return f
	}
	return robots.Parse(string(text))
}

// findExemptLines returns, indexed by line number, whether a rule must never be reported as
// redundant.
func (p *pass) findExemptLines() []bool {
	exempt := slices.Clone(p.explained)
	invalid := p.findGroupsWithInvalidRules()
	hasComments := strings.Contains(p.file.Text(), "#")
	for _, g := range p.file.Groups(robots.RFC) {
		seen := map[robots.Rule]bool{}
		for r := range p.iterateGroupRules(g) {
			exempt[r.Line] = exempt[r.Line] || isStructural(r) || p.isCloudflareLine(r.Line)
			exempt[r.Line] = exempt[r.Line] || hasComments && marker.IsOverlapRule(p.file.Line(r.Line))
			// Fixing the invalid rule may make any other rule necessary, except a duplicate.
			if invalid[g.FirstLine] {
				written := robots.Rule{Allow: r.Allow, Pattern: r.Pattern}
				exempt[r.Line] = exempt[r.Line] || !seen[written]
				seen[written] = true
			}
		}
	}
	return exempt
}

// isStructural reports whether r matches the whole site or allows only the home page. Such a rule
// declares an access mode even if it changes no decision.
func isStructural(r robots.Rule) bool {
	return robots.IsUniversal(r.Pattern) || r.Allow && r.Pattern == "/$"
}

// findGroupsWithInvalidRules returns the first line numbers of the groups that have a mistyped,
// joined or invalid rule.
func (p *pass) findGroupsWithInvalidRules() map[int]bool {
	invalid := map[int]bool{}
	addGroup := func(n int) {
		g, _ := p.file.FindGroupAt(n, robots.RFC)
		invalid[g.FirstLine] = true
	}
	for _, m := range p.mistyped {
		if m.Kind != robots.TypoInvisible && (m.IntendedKind.IsRule() || m.IntendedKind == robots.Unreadable) {
			addGroup(m.line)
		}
	}
	for n := range p.joinedDirectives {
		addGroup(n)
	}
	for _, valueError := range p.pathErrors {
		if valueError.IsError() {
			addGroup(valueError.line)
		}
	}
	return invalid
}

func (p *pass) reportRedundantRule(d robots.RedundantRule) occurrence {
	l, other := p.file.Line(d.Line), d.Replacement.Line
	rule := quoteExcerpt(l.Content())
	h := occurrence{kind: "covered", fixes: []suggestedFix{newEquivalentFix("Remove the needless rule", newRemoveEdit(d.Line))}}
	switch {
	case other == 0:
		h.kind = "idle"
		h.Diagnostic = newLineDiagnostic(l, "%s changes nothing, because it overrides no Disallow.", rule)
	case !p.getKind(other).IsRule() && !p.file.Kind(other, robots.Google).IsRule():
		h.Diagnostic = newLineDiagnostic(l, "%s changes nothing, even once the block is lifted, because of the rule on line %d.", rule, other)
	case d.Replacement.Allowed != (l.Kind == robots.Allow):
		h.kind = "beaten"
		h.Diagnostic = newLineDiagnostic(l, "%s never wins, because %s on line %d outranks it.", rule, p.quoteLine(other), other)
	case p.getValue(other) == l.Value:
		h.Diagnostic = newLineDiagnostic(l, "%s changes nothing, because line %d says the same.", rule, other)
	default:
		h.Diagnostic = newLineDiagnostic(l, "%s changes nothing, because %s on line %d covers it.", rule, p.quoteLine(other), other)
	}
	return h
}
