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

// regroupCrawlers creates a group for each crawler whose access is still wrong: changed crawlers
// without a group to edit, and crawlers that would inherit a change through "*" or a fallback.
func (p *plan) regroupCrawlers(s *editBatch) {
	r := regrouper{plan: p, file: s.File, planned: map[*planEntry]*plannedGroup{}, groupsByKey: map[groupKey]*plannedGroup{}}
	r.hasSettings = len(grouplines.List(p.before, p.before.Groups(robots.RFC), robots.Kind.IsGroupSetting)) > 0
	// A crawler's selection depends on which other crawlers get a group, so "*" is assigned first
	// and crawlers with fallbacks last.
	wildcard := p.getEntry(robots.Wildcard)
	r.assignGroup(wildcard)
	for _, withFallbacks := range []bool{false, true} {
		for _, m := range p.entries {
			if m != wildcard && m.action != actionIgnore && len(m.Fallback) > 0 == withFallbacks {
				r.assignGroup(m)
			}
		}
	}
	var newGroups []groupSpec
	for _, g := range r.groups {
		if g.insertionLine == 0 {
			newGroups = append(newGroups, g.groupSpec)
			continue
		}
		for _, token := range g.tokens {
			s.InsertBefore(g.insertionLine, formatUserAgentLine(token))
		}
	}
	s.addGroups(newGroups)
}

type plannedGroup struct {
	groupSpec
	standaloneFile *robots.File // a file with only this group, under "*"
	insertionLine  int          // line for its names in an equivalent generated group, or 0
}

// groupKey is equal for crawlers that can share a new group.
type groupKey struct {
	groupSignature
	heading, settings string
	currentRules      string
}

type regrouper struct {
	*plan
	file        *robots.File
	hasSettings bool // whether any group had a delay or a signal
	groups      []*plannedGroup
	planned     map[*planEntry]*plannedGroup
	groupsByKey map[groupKey]*plannedGroup
}

func (r *regrouper) assignGroup(m *planEntry) {
	if r.hasCorrectAccess(m) && !r.losesSettings(m) && (m.action != actionChange || !r.needsExplicitBlock(m, r.file)) {
		return
	}
	g := r.getOrCreateGroup(m)
	g.tokens = append(g.tokens, m.Token)
	r.planned[m] = g
}

// hasCorrectAccess reports whether m has the planned access without a new group.
func (r *regrouper) hasCorrectAccess(m *planEntry) bool {
	f := r.file
	if fallback := r.findFallbackEntry(m); fallback != nil {
		hasSections := m.requested.Mode.IsBlocked() && m.baseRules != nil
		if m.action == actionSplit || fallback.action == actionSplit || hasSections && m.computeSignature() != fallback.computeSignature() {
			return false
		}
		if g := r.planned[fallback]; g != nil {
			if m.action == actionChange && fallback.Crawler != crawler.Wildcard {
				return false // an explicit name is more reliable and more readable than a fallback
			}
			f = g.standaloneFile
		}
	}
	current := m.Select(f)
	switch {
	case m.action == actionSplit && current.Source == robots.SourceNone:
		return false
	case m.action != actionChange:
		return r.IsEquivalent(m.Select(r.before).Matcher, current.Matcher)
	case m.requested.Mode == Allow:
		return r.isSatisfied(m, f) && r.IsEquivalent(m.baseRules.getRuleList(m.Dialect).Matcher, current.Matcher)
	}
	// If m has a named group, only the rules inside its allowed paths can still be wrong.
	return r.isSatisfied(m, f) || current.Source == robots.SourceName && !current.AllowsByDefault() && m.baseRules != nil
}

// findFallbackEntry returns the entry whose group m selects when it has no named group, or nil.
func (r *regrouper) findFallbackEntry(m *planEntry) *planEntry {
	current := m.Select(r.file)
	if current.Source == robots.SourceName || m.Crawler == crawler.Wildcard {
		return nil
	}
	names := slices.Clone(m.Fallback)
	if m.IgnoresWildcard != crawler.Yes {
		names = append(names, robots.Wildcard)
	}
	for _, name := range names {
		if fallback := r.getEntry(name); name == current.Name || r.planned[fallback] != nil {
			return fallback
		}
	}
	return nil
}

// losesSettings reports whether m, if it is not to be blocked, would lose a user-written delay or
// signal.
func (r *regrouper) losesSettings(m *planEntry) bool {
	if !r.hasSettings || m.requested.Mode.IsBlocked() || m.Preference || m.Crawler == crawler.Wildcard || m.Select(r.file).Source == robots.SourceName {
		return false
	}
	settings := r.GetSettings(r.file, m.Crawler)
	fallbackGroup := r.planned[r.findFallbackEntry(m)]
	switch {
	case fallbackGroup != nil:
		settings = r.GetSettings(fallbackGroup.standaloneFile, m.Crawler)
	case m.action != actionChange && m.Select(r.file).Name == m.Select(r.before).Name:
		return false // a delay removed together with a name applied only to that name
	}
	if m.action != actionChange {
		return !slices.Equal(r.GetSettings(r.before, m.Crawler), settings)
	}
	return m.Select(r.before).Source == robots.SourceName && !isSubset(r.GetSettings(r.before, m.Crawler), settings)
}

func (r *regrouper) getOrCreateGroup(m *planEntry) *plannedGroup {
	settings := r.selectSettings(m)
	key := groupKey{groupSignature: m.computeSignature(), heading: marker.PreservedHeading, settings: strings.Join(settings, "\n")}
	if m.action == actionChange || m.isRestored && r.wasAllowedByDefault(m) {
		key.heading = marker.FormatAddedHeading(m.Purpose)
	}
	if m.action == actionKeep {
		key.currentRules = r.getCurrentRules(m.Crawler).text
	}
	if g := r.groupsByKey[key]; g != nil {
		return g
	}
	body := slices.Concat(settings, r.formatRules(m))
	g := &plannedGroup{heading: key.heading, body: body}
	g.standaloneFile = robots.Parse(formatUserAgentLine(robots.Wildcard) + "\n" + strings.Join(body, "\n"))
	r.groups = append(r.groups, g)
	if m.Crawler != crawler.Wildcard { // "*" never shares a group, so that it can be edited in place
		r.groupsByKey[key] = g
		g.insertionLine = r.findEquivalentGroup(g, m)
	}
	return g
}

func (r *regrouper) selectSettings(m *planEntry) []string {
	if !m.requested.Mode.IsBlocked() {
		return r.GetSettings(r.before, m.Crawler)
	}
	source := m.Crawler
	if m.Select(r.before).Source == robots.SourceNone {
		source = crawler.Wildcard
	}
	return excludeRateLimits(r.GetSettings(r.before, source))
}

func (r *regrouper) formatRules(m *planEntry) []string {
	switch {
	case m.requested.Mode.IsBlocked():
		return formatBlockLines(m.requested)
	case m.action == actionChange:
		pathRules := slices.DeleteFunc(slices.Clone(m.baseRules.rules), func(rule overlap.AnnotatedRule) bool { return grouplines.IsSiteWide(rule.Rule) })
		return append(formatRuleLines(pathRules), allowAll.String())
	}
	if rules := r.getCurrentRules(m.Crawler).rules; len(rules) > 0 {
		return formatRuleLines(rules)
	}
	return []string{allowAll.String()}
}

// findEquivalentGroup searches for a generated group with the purpose and content of g, so that the
// edit is one User-agent line. It returns the insertion line, or 0.
func (r *regrouper) findEquivalentGroup(g *plannedGroup, m *planEntry) int {
	if g.heading == marker.PreservedHeading {
		return 0
	}
	f := r.file
	for _, candidate := range f.Groups(robots.RFC) {
		heading := marker.FindHeading(f, candidate)
		if heading == "" || heading != g.heading && heading != marker.DraftHeadings[m.Purpose] || candidate.FirstRuleLine == 0 {
			continue
		}
		entries := r.listGroupEntries(f, candidate)
		if slices.Contains(entries, r.getEntry(robots.Wildcard)) {
			continue
		}
		if m.requested.Mode.IsBlocked() {
			if marker.IsBlockGroup(f, candidate) && len(entries) > 0 && entries[0].computeSignature() == m.computeSignature() {
				return candidate.LastUserAgentLine + 1
			}
			continue
		}
		body := slices.Concat(verify.ListSettings(f, []robots.Group{candidate}), formatRuleLines(overlap.AnnotateRules(f, grouplines.ListRules(f, candidate))))
		if slices.Equal(slices.Sorted(slices.Values(body)), slices.Sorted(slices.Values(g.body))) {
			return candidate.LastUserAgentLine + 1
		}
	}
	return 0
}
