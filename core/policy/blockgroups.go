package policy

import (
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// The line edits that block a group.

func (p *plan) blockGroups(s *editBatch) {
	blocked := map[*planEntry]bool{} // blocked in an existing group
	var blockGroups []robots.Group
	for _, g := range s.Groups(robots.RFC) {
		if marker.IsBlockGroup(s.File, g) {
			blockGroups = append(blockGroups, g)
			continue
		}
		for _, m := range p.blockGroup(s, g) {
			blocked[m] = true
		}
	}
	for _, g := range blockGroups {
		p.updateBlockGroup(s, g, blocked)
	}
}

// blockGroup blocks g in place if all its crawlers are to be blocked, and returns the entries that
// the block covers. It disables the User-agent lines of the other changed entries.
func (p *plan) blockGroup(s *editBatch, g robots.Group) []*planEntry {
	entries := p.listGroupEntries(s.File, g)
	changedEntries := slices.DeleteFunc(slices.Clone(entries), func(m *planEntry) bool { return m.action != actionChange })
	if len(changedEntries) == 0 {
		return nil
	}
	representative := findMostCommonEntry(changedEntries)
	matchesRepresentative := func(m *planEntry) bool { return m.computeSignature() == representative.computeSignature() }
	needsUnblockedGroup := func(m *planEntry) bool {
		return m.action != actionChange && !p.providesAccess(representative.requested, m.Select(p.before).Matcher)
	}
	if slices.ContainsFunc(entries, needsUnblockedGroup) || len(changedEntries) < len(entries) && len(representative.requested.AllowedPaths) > 0 {
		s.disableNames(g, p.listRemovableNameLines(s.File, g, func(m *planEntry) bool { return m.action != actionChange }))
		return nil
	}
	removedLines := p.listRemovableNameLines(s.File, g, func(m *planEntry) bool { return m.action != actionChange || matchesRepresentative(m) })
	isGenerated := true
	switch {
	case p.mirrorsWildcard(s.File, g, entries):
		s.removeNames(g, removedLines)
		s.replaceRules(g, formatBlockLines(representative.requested))
	case slices.ContainsFunc(entries, p.wasAllowedByDefault):
		s.disableNames(g, removedLines)
		s.addBlock(g, representative.requested)
	default:
		s.disableNames(g, removedLines)
		s.updateAllowedPaths(g, representative.requested)
		isGenerated = false
	}
	isReliable := !hasUnreliableLine(s.File, g, isGenerated)
	return slices.DeleteFunc(changedEntries, func(m *planEntry) bool {
		return !matchesRepresentative(m) || !isReliable || !p.isInLastRun(m, s.File, g)
	})
}

// wasAllowedByDefault reports whether m had no site-wide block in at least one dialect.
func (p *plan) wasAllowedByDefault(m *planEntry) bool {
	isAllowed, known := p.allowedBefore[m]
	if !known {
		isAllowed = slices.ContainsFunc(verify.ListViews(m.Crawler), func(v verify.CrawlerView) bool { return v.SelectGroups(p.before).AllowsByDefault() })
		p.allowedBefore[m] = isAllowed
	}
	return isAllowed
}

func formatBlockLines(a Access) []string {
	var lines []string
	for _, r := range buildBlockRules(a) {
		lines = append(lines, r.String())
	}
	return lines
}

// mirrorsWildcard reports whether g is a draft group equivalent to "*". Its rules need not be
// preserved under a block.
func (p *plan) mirrorsWildcard(f *robots.File, g robots.Group, entries []*planEntry) bool {
	if !marker.IsDraftHeading(marker.FindHeading(f, g)) || len(grouplines.List(f, []robots.Group{g}, grouplines.IsRateLimit)) > 0 {
		return false
	}
	return !slices.ContainsFunc(entries, func(m *planEntry) bool {
		selection, wildcard := m.Select(p.before), verify.SelectWildcardGroups(p.before, m.Dialect)
		return m.action != actionChange || !m.Purpose.IsAI() || m.Preference || len(selection.Groups()) != 1 || !selection.AllowsByDefault() ||
			!p.IsEquivalent(selection.Matcher, wildcard.Matcher) || !slices.Equal(p.GetSettings(p.before, m.Crawler), p.GetSettings(p.before, crawler.Wildcard))
	})
}

// replaceRules replaces the rules of the generated group g with lines.
func (s *editBatch) replaceRules(g robots.Group, lines []string) {
	for _, r := range marker.ListMarkedRules(s.File, []robots.Group{g}, marker.OverriddenPrefix) {
		s.Delete(r.Line)
	}
	for _, r := range grouplines.ListRules(s.File, g) {
		s.removeRule(r.Line)
	}
	s.InsertBefore(marker.FindGroupEnd(s.File, g)+1, lines...)
}

// addBlock adds a reversible site-wide block to g.
func (s *editBatch) addBlock(g robots.Group, access Access) {
	// Rules disabled by an earlier block must not be restored when this one is removed.
	for _, r := range marker.ListMarkedRules(s.File, []robots.Group{g}, marker.DisabledPrefix) {
		s.Replace(r.Line, "# "+strings.TrimPrefix(s.Line(r.Line).Text, marker.DisabledPrefix))
	}
	hasBlock, disablesRules := false, false
	for _, r := range grouplines.ListRules(s.File, g) {
		hasBlock = hasBlock || r.BlocksSite() && s.Kind(r.Line, robots.RFC).IsRule()
		if cancelsAllowedPath(r, access) || r.Allow && r.Pattern != "" && !isStrictlyWithinAny(r.Pattern, access.AllowedPaths) {
			s.disableLine(r.Line)
			disablesRules = true
		}
	}
	if hasBlock && !disablesRules && len(access.listAllowedPatterns()) == 0 {
		return // another group of the same crawler had overridden this block
	}
	index := marker.FindGroupEnd(s.File, g) + 1
	if s.insertAtTop && g.FirstRuleLine > 0 {
		index = g.FirstRuleLine
	}
	s.InsertBefore(index, marker.BlockComment)
	s.InsertBefore(index, formatBlockLines(access)...)
}

// cancelsAllowedPath reports whether r disallows exactly the URLs of an allowed path.
func cancelsAllowedPath(r robots.Rule, access Access) bool {
	return !r.Allow && isWithinAny(r.Pattern, access.listAllowedPatterns()) && !isStrictlyWithinAny(r.Pattern, access.listAllowedPatterns())
}

// updateAllowedPaths changes the paths that the user-written site-wide block in g allows.
func (s *editBatch) updateAllowedPaths(g robots.Group, access Access) {
	missing := overlap.NewRuleSet(buildBlockRules(access))
	for _, r := range grouplines.ListRules(s.File, g) {
		switch {
		case missing.Has(r) && s.Kind(r.Line, robots.RFC).IsRule():
			delete(missing, robots.Rule{Allow: r.Allow, Pattern: r.Pattern})
		case marker.GetTrailingComment(s.File, r.Line) == marker.AllowedPathComment && !isWithinAny(r.Pattern, access.AllowedPaths):
			s.Delete(r.Line)
		case isHomeAllow(r) && access.Mode != HomeOnly:
			s.Remove(r.Line)
		case cancelsAllowedPath(r, access), r.Allow && r.Pattern != "" && !isWithinAny(r.Pattern, access.listAllowedPatterns()):
			s.disableLine(r.Line)
		}
	}
	for _, r := range marker.ListMarkedRules(s.File, []robots.Group{g}, marker.DisabledPrefix) {
		if missing.Has(r) {
			marker.RestoreLine(s.LineEditor, r.Line, marker.DisabledPrefix)
			delete(missing, robots.Rule{Allow: r.Allow, Pattern: r.Pattern})
		}
	}
	for _, r := range buildBlockRules(access) {
		if r.Allow && missing.Has(r) {
			s.addRule(g, overlap.AnnotatedRule{Rule: r})
		}
	}
}

// updateBlockGroup removes from block group g the crawlers that no longer need it.
func (p *plan) updateBlockGroup(s *editBatch, g robots.Group, blockedElsewhere map[*planEntry]bool) {
	entries := p.listGroupEntries(s.File, g)
	needsBlockGroup := func(m *planEntry) bool { return m.action == actionChange && !blockedElsewhere[m] }
	representative := findMostCommonEntry(slices.DeleteFunc(slices.Clone(entries), func(m *planEntry) bool { return !needsBlockGroup(m) }))
	remainsInGroup := func(m *planEntry) bool {
		return needsBlockGroup(m) && m.computeSignature() == representative.computeSignature()
	}
	var rules []string
	if representative != nil {
		rules = formatBlockLines(representative.requested)
	} else if marker.IsDraftHeading(marker.FindHeading(s.File, g)) {
		// A draft keeps naming its AI crawlers, with the rules of "*".
		mirror := newBaseRules(overlap.AnnotateRules(p.before, listPathRules(p.before, crawler.Wildcard.Select(p.before).Matcher)))
		rules = append(formatRuleLines(mirror.rules), allowAll.String())
		remainsInGroup = func(m *planEntry) bool {
			selection := m.Select(p.before)
			return m.action == actionKeep && !m.Preference && selection.Source != robots.SourceName && p.IsEquivalent(selection.Matcher, mirror.getRuleList(m.Dialect).Matcher)
		}
	}
	if !slices.ContainsFunc(entries, remainsInGroup) {
		s.removeGroup(g)
		return
	}
	removedLines := slices.DeleteFunc(s.ListUserAgentLines(g, robots.RFC), func(n int) bool { return slices.ContainsFunc(p.listLineEntries(s.File, n), remainsInGroup) })
	s.removeNames(g, removedLines)
	if !slices.Equal(rules, formatRuleLines(overlap.AnnotateRules(s.File, grouplines.ListRules(s.File, g)))) {
		s.replaceRules(g, rules)
	}
}
