package policy

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// Removing user-written site-wide blocks, and moving crawlers to separate groups.

// removeUserBlocks unblocks crawlers. It returns block requests with allowed paths for those that
// are limited by a search engine's access.
func (w *writer) removeUserBlocks(crawlers, unchanged []*crawler.Crawler) ([]accessRequest, error) {
	if len(crawlers) == 0 {
		return nil, nil
	}
	p, err := newPlan(w.newVerifier(), w.file, w.cloudflare, slices.Concat(crawlers, unchanged))
	if err != nil {
		return nil, err
	}
	p.ignoresReferenceEngine = w.isGoingLive
	for _, c := range crawlers {
		m := p.getEntry(c.Token)
		m.requested = Access{Mode: Allow}
		if !p.isSatisfied(m, w.file) {
			m.action = actionChange
		}
	}
	limited := w.limitToSearchEngineAccess(p)
	for _, m := range p.filterByAction(actionChange) {
		m.baseRules, err = p.computeBaseRules(m)
		if err != nil {
			return nil, err
		}
	}
	return limited, w.executePlan(p)
}

// limitToSearchEngineAccess adds a note when a newly allowed crawler in p inherits a search
// engine's restrictions. If that engine stays blocked site-wide, it returns a request that blocks
// the crawler too, except for the paths already allowed to either of them.
func (w *writer) limitToSearchEngineAccess(p *plan) (limited []accessRequest) {
	for _, m := range p.filterByAction(actionChange) {
		selection, reference := m.Select(p.before).Matcher, p.findReferenceEngine(m)
		if reference == nil || selection.AllowsByDefault() {
			continue
		}
		engine := reference.Select(p.before).Matcher
		if engine.AccessScope() != robots.ScopeAll {
			w.addNote("This file lets in only the crawlers that it names, so those that are now allowed get no more than %s does.", sanitize.Escape(reference.Token))
		}
		access := p.accesses.getAccess(engine)
		if reference.action == actionChange || !access.Mode.IsBlocked() {
			continue
		}
		currentAccess := p.accesses.getAccess(selection)
		access.AllowedPaths = slices.DeleteFunc(slices.Clone(access.AllowedPaths), newPrivatePathPredicate(p.before))
		access.AllowedPaths = deduplicate(slices.Concat(currentAccess.AllowedPaths, access.AllowedPaths))
		if currentAccess.Mode == HomeOnly {
			access.Mode = HomeOnly
		}
		m.action = actionKeep
		if !access.Equal(currentAccess) {
			limited = append(limited, accessRequest{Crawler: m.Crawler, Access: access})
		}
	}
	return limited
}

// separateCrawlers moves crawlers to groups that no other crawler selects, without changing any
// decision.
func (w *writer) separateCrawlers(crawlers []*crawler.Crawler) error {
	p, err := newPlan(w.newVerifier(), w.file, w.cloudflare, crawlers)
	if err != nil {
		return err
	}
	for _, c := range crawlers {
		m := p.getEntry(c.Token)
		m.action, m.baseRules = actionSplit, p.getCurrentRules(c)
	}
	return w.executePlan(p)
}

// executePlan edits groups in place if the result verifies, and otherwise moves the changed
// crawlers to new groups.
func (w *writer) executePlan(p *plan) (err error) {
	if !slices.ContainsFunc(p.entries, (*planEntry).needsEdit) {
		return nil
	}
	p.ignoreAliases()
	for _, isInline := range []bool{true, false} {
		err = w.runTransaction(func() error {
			w.applyBatch(func(s *editBatch) { p.unblockGroups(s, isInline) })
			w.applyBatch(p.addMissingBaseRules)
			w.applyBatch(p.regroupCrawlers)
			return p.verifyResult(w.file)
		})
		if err == nil || len(w.file.Text()) > robots.GoogleSizeLimit { // new groups would only enlarge the file
			break
		}
	}
	return err
}

func (p *plan) unblockGroups(s *editBatch, isInline bool) {
	for _, g := range s.Groups(robots.RFC) {
		entries := p.listGroupEntries(s.File, g)
		if !slices.ContainsFunc(entries, (*planEntry).needsEdit) {
			continue
		}
		var representative *planEntry
		if isInline {
			representative = p.selectRepresentative(s, g, entries)
		}
		remainsInGroup := func(m *planEntry) bool {
			return m.action == actionKeep || representative != nil && m.computeSignature() == representative.computeSignature() && !wouldGrantPermission(m)
		}
		if !slices.ContainsFunc(entries, remainsInGroup) && p.hasOnlyActiveNames(s.File, g) {
			s.removeGroup(g)
			continue
		}
		s.removeNames(g, p.listRemovableNameLines(s.File, g, remainsInGroup))
		if representative != nil && representative.action == actionChange {
			s.unblockGroup(g, representative.baseRules)
		}
	}
}

// hasOnlyActiveNames reports whether every User-agent line of g names an active crawler.
func (p *plan) hasOnlyActiveNames(f *robots.File, g robots.Group) bool {
	return len(p.listRemovableNameLines(f, g, func(*planEntry) bool { return false })) == len(f.ListUserAgentLines(g, robots.RFC))
}

// wouldGrantPermission reports whether m is a preference token being unblocked. In a group that
// allows any URL, it would state a usage permission.
func wouldGrantPermission(m *planEntry) bool { return m.Preference && m.action == actionChange }

// selectRepresentative returns the entry for which g is edited in place, or nil if the changed
// entries must be removed from g.
func (p *plan) selectRepresentative(s *editBatch, g robots.Group, entries []*planEntry) *planEntry {
	if slices.ContainsFunc(entries, func(m *planEntry) bool { return m.action == actionKeep }) {
		return nil
	}
	representative := findMostCommonEntry(slices.DeleteFunc(slices.Clone(entries), wouldGrantPermission))
	if representative == nil || representative.action == actionChange && p.canRemoveGroup(s, g, representative) {
		return nil
	}
	return representative
}

// canRemoveGroup reports whether g contains only a site-wide block, and "*" will give its crawlers
// the requested access. Deleting g is then the smaller edit.
func (p *plan) canRemoveGroup(s *editBatch, g robots.Group, representative *planEntry) bool {
	f := s.File
	groups, wildcardEntry := []robots.Group{g}, p.getEntry(robots.Wildcard)
	if representative == wildcardEntry || s.hasUserComment(g.FirstLine, marker.FindGroupEnd(f, g)) || len(marker.ListMarkedRules(f, groups, marker.DisabledPrefix)) > 0 {
		return false
	}
	if slices.ContainsFunc(grouplines.ListRules(f, g), func(r robots.Rule) bool { return !grouplines.IsSiteWide(r) && !isHomeAllow(r) }) {
		return false
	}
	fallback := verify.SelectWildcardGroups(f, representative.Dialect).Matcher
	if wildcardEntry.action == actionChange {
		fallback = wildcardEntry.baseRules.getRuleList(representative.Dialect).Matcher
	}
	if representative.IgnoresWildcard == crawler.Yes {
		fallback = robots.NewMatcher(representative.Dialect, nil)
	}
	return p.IsEquivalent(representative.baseRules.getRuleList(representative.Dialect).Matcher, fallback) && isSubset(verify.ListSettings(f, groups), p.GetSettings(f, crawler.Wildcard))
}

// unblockGroup removes the site-wide block of g, and restores the disabled rules that are among the
// base rules.
func (s *editBatch) unblockGroup(g robots.Group, to *baseRules) {
	granted := overlap.RuleSet{}
	for _, r := range to.rules {
		granted.Add(r.Rule)
	}
	lastBlock, keepsRules := 0, false
	for _, r := range grouplines.ListRules(s.File, g) {
		if robots.IsUniversal(r.Pattern) || isHomeAllow(r) && !granted.Has(r) {
			s.Remove(r.Line)
			lastBlock = r.Line
		} else {
			keepsRules = true
		}
	}
	for _, r := range marker.ListMarkedRules(s.File, []robots.Group{g}, marker.DisabledPrefix) {
		if granted.Has(r) {
			marker.RestoreLine(s.LineEditor, r.Line, marker.DisabledPrefix)
			keepsRules = true
		}
	}
	if lastBlock > 0 && (!keepsRules || marker.FindHeading(s.File, g) != "") {
		s.Set(lastBlock, allowAll.String())
	}
}

// addMissingBaseRules adds the rules and settings that crawlers lack after their named group was
// unblocked and they were removed from other groups.
func (p *plan) addMissingBaseRules(s *editBatch) {
	done := map[*robots.Matcher]bool{}
	for _, m := range p.entries {
		if !m.needsEdit() {
			continue
		}
		selection := m.Select(s.File)
		if selection.Source != robots.SourceName && m.Crawler != crawler.Wildcard || len(selection.Groups()) == 0 || done[selection.Matcher] {
			continue
		}
		done[selection.Matcher] = true
		targetGroup := s.selectTargetGroup(selection.Matcher)
		s.InsertBefore(targetGroup.LastUserAgentLine+1, Difference(p.GetSettings(p.before, m.Crawler), p.GetSettings(s.File, m.Crawler))...)
		existingRules := overlap.NewRuleSet(selection.ListRules())
		for _, r := range m.baseRules.rules {
			if (m.action == actionSplit || !grouplines.IsSiteWide(r.Rule)) && r.Pattern != "" && existingRules.Add(r.Rule) {
				s.addRule(targetGroup, r)
			}
		}
	}
}
