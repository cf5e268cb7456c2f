package policy

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// A requested block must be explicit, so that no later fix removes it as a side effect.

// hasExplicitBlock reports whether a group of f names m and blocks it site-wide, and would
// still do so after the group's mistakes were fixed.
func (p *plan) hasExplicitBlock(m *planEntry, f *robots.File) bool {
	return slices.ContainsFunc(verify.SelectRFCGroups(m.Crawler, f).Groups(), func(g robots.Group) bool {
		return p.isInLastRun(m, f, g) && slices.ContainsFunc(grouplines.ListRules(f, g), robots.Rule.BlocksSite) && !hasUnreliableLine(f, g, marker.FindBlockLines(f, g) != nil)
	})
}

// isInLastRun reports whether g names m after the last setting or commented-out rule between its
// User-agent lines. Earlier names may share the rules of g unintentionally.
func (p *plan) isInLastRun(m *planEntry, f *robots.File, g robots.Group) bool {
	for n := g.LastUserAgentLine; n >= g.FirstLine; n-- {
		switch kind := f.Kind(n, robots.RFC); {
		case kind == robots.UserAgent:
			if slices.Contains(p.listLineEntries(f, n), m) {
				return true
			}
		case !kind.IsBlankOrComment() || f.IsCommentedRule(n):
			return false
		}
	}
	return false
}

// hasUnreliableLine reports whether fixing a mistyped line of g could end the group early or
// add an Allow. Under a generated block the fix disables such an Allow.
func hasUnreliableLine(f *robots.File, g robots.Group, isGenerated bool) bool {
	for n := g.LastUserAgentLine + 1; n <= marker.FindGroupEnd(f, g); n++ {
		if mistyped, found := f.Diagnose(n); found && (mistyped.IntendedKind == robots.UserAgent || mistyped.IntendedKind == robots.Allow && !isGenerated) {
			return true
		}
	}
	return false
}

// needsExplicitBlock reports whether m must be added to a block group although f may block it
// already. A crawler that f does not name may rely on "*" or a fallback if that is blocked by
// the same request.
func (p *plan) needsExplicitBlock(m *planEntry, f *robots.File) bool {
	if !m.requested.Mode.IsBlocked() || m.Crawler == crawler.Wildcard || !m.IsNameable(robots.RFC) {
		return false
	}
	selection := verify.SelectRFCGroups(m.Crawler, f)
	if selection.Source == robots.SourceName {
		return !p.hasExplicitBlock(m, f)
	}
	fallback := p.getEntry(selection.Name)
	return m.isRequested && (fallback == nil || !fallback.isRequested || !fallback.requested.Mode.IsBlocked())
}

// FindWeakenedBlocks returns the crawlers that a generated block covers in before and that may
// fetch more in after, each with its previous access.
func FindWeakenedBlocks(ctx context.Context, before, after *robots.File) map[string]Access {
	unblocked := marker.StripGeneratedBlocks(before)
	if unblocked == before {
		return nil
	}
	p, err := newPlan(verify.NewVerifier(robots.NewBudget(ctx, before, after)), before, nil, nil)
	if err != nil {
		return nil
	}
	opened := map[string]Access{}
	for _, m := range p.filterByAction(actionKeep) {
		previous, current := m.Select(before), m.Select(after)
		isNameRemoved := m.Custom && m.Crawler != crawler.Wildcard && current.Source != robots.SourceName
		if !isNameRemoved && p.hasGeneratedBlock(previous.Matcher, m.Select(unblocked).Matcher) && p.FindNewlyAllowed(previous.Matcher, current.Matcher).Equivalence() != robots.Same {
			opened[m.Token] = p.accesses.getAccess(previous.Matcher)
		}
	}
	return opened
}

// noteDisabledExceptions lists the user-written Allow rules of before that the blocks of
// requests now override.
func (w *writer) noteDisabledExceptions(before *robots.File, requests []accessRequest) {
	inherited := overlap.NewRuleSet(verify.SelectWildcardGroups(before, robots.RFC).ListRules())
	var rules []string
	var affected []*crawler.Crawler
	for _, request := range requests {
		previous, current := request.Select(before), request.Select(w.file)
		if previous.Source != robots.SourceName && request.Crawler != crawler.Wildcard {
			continue
		}
		for rule := range previous.EachRule {
			isException := rule.Allow && !grouplines.IsSiteWide(rule) && !isHomeAllow(rule) && (request.Crawler == crawler.Wildcard || !inherited.Has(rule))
			if !isException || !previous.DecideTypical(rule.Pattern).Allowed || current.DecideTypical(rule.Pattern).Allowed || isGeneratedRule(before, rule) {
				continue
			}
			rules = append(rules, "“"+sanitize.FormatExcerpt(rule.String(), 60)+"”")
			if !slices.Contains(affected, request.Crawler) {
				affected = append(affected, request.Crawler)
			}
		}
	}
	if len(rules) > 0 {
		w.addNote("The block turns off your exception %s for %s. To keep such a path open, list it as an open section.", textformat.FormatList(deduplicate(rules), 3), formatCrawlerNames(affected))
	}
}

// isGeneratedRule reports whether rule is an overlap rule or part of a generated block.
func isGeneratedRule(f *robots.File, rule robots.Rule) bool {
	g, _ := f.FindGroupAt(rule.Line, robots.RFC)
	return marker.IsOverlapRule(f.Line(rule.Line)) || marker.FindHeading(f, g) != "" || slices.Contains(marker.FindBlockLines(f, g), rule.Line)
}
