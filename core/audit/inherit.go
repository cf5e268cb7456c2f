package audit

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// A named group inherits nothing from "*", and "*" nothing from a named group.

// An inheritanceGap describes URLs that a named group allows and the "*" group disallows.
type inheritanceGap struct {
	example    robots.Change
	isIntended bool
	// allowLines are the Allow rules that request the gap. They express the user's intent even if
	// they change no decision.
	allowLines []int
}

type crawlerGap struct {
	crawlerRules
	*inheritanceGap
}

func checkWildcardNotInherited(p *pass) []occurrence {
	getInheritedRules := p.newInheritedRulesLookup()
	gaps := map[[2]*robots.Matcher]*inheritanceGap{}
	var byGroup orderedGroups[int, crawlerGap]
	for v := range p.filterCrawlers(crawlerRules.couldInherit) {
		wildcardRules := getInheritedRules(v)
		if wildcardRules.AccessScope() == robots.ScopeAll || v.rules.AccessScope() == robots.ScopeNone {
			continue
		}
		pair := [2]*robots.Matcher{wildcardRules, v.rules.Matcher}
		found, searched := gaps[pair]
		if !searched {
			found = p.findInheritanceGap(wildcardRules, v)
			gaps[pair] = found
		}
		if found != nil {
			_, g := p.findNamedGroup(v)
			byGroup.add(g.FirstLine, crawlerGap{crawlerRules: v, inheritanceGap: found})
		}
	}
	counter := allowedPathCounter{}
	var occurrences []occurrence
	for _, gapEntries := range byGroup.all {
		first := gapEntries[max(slices.IndexFunc(gapEntries, func(l crawlerGap) bool { return !l.isIntended }), 0)]
		var similar []crawlerRules
		var allows []int
		listed := map[*inheritanceGap]bool{}
		for _, l := range gapEntries {
			if l.example.URL == first.example.URL && l.isIntended == first.isIntended {
				similar = append(similar, l.crawlerRules)
			}
			if !listed[l.inheritanceGap] {
				listed[l.inheritanceGap] = true
				allows = append(allows, l.allowLines...)
			}
		}
		h := p.reportInheritanceGap(getInheritedRules(first.crawlerRules), similar, first.inheritanceGap, &counter)
		h.explainedLines = allows
		occurrences = append(occurrences, h)
	}
	return occurrences
}

// newInheritedRulesLookup returns a function that gives the "*" rules that a crawler is expected to
// share. Parameter rules are excluded for ad crawlers, which must fetch landing pages.
func (p *pass) newInheritedRulesLookup() func(crawlerRules) *robots.Matcher {
	parameters := map[string]bool{}
	for _, pattern := range policy.ListParameterRules(p.file) {
		parameters[pattern] = true
	}
	var forAds [2]*robots.Matcher
	return func(v crawlerRules) *robots.Matcher {
		wildcardRules := p.selectWildcardRules(v.Dialect)
		if v.Purpose != crawler.Ads || len(parameters) == 0 {
			return wildcardRules
		}
		if forAds[v.Dialect] == nil {
			rules := slices.DeleteFunc(wildcardRules.ListRules(), func(r robots.Rule) bool { return !r.Allow && parameters[r.Pattern] })
			forAds[v.Dialect] = robots.NewMatcher(v.Dialect, rules)
		}
		return forAds[v.Dialect]
	}
}

// findInheritanceGap returns an unintended gap of v if there is one, otherwise an intended gap,
// otherwise nil.
func (p *pass) findInheritanceGap(wildcardRules *robots.Matcher, v crawlerRules) *inheritanceGap {
	first := p.compareRules(wildcardRules, v.rules.Matcher, firstAllowedQuery).Changes
	if len(first) == 0 {
		return nil
	}
	if !wildcardRules.AllowsByDefault() {
		return &inheritanceGap{example: first[0], isIntended: true}
	}
	isException := func(r robots.Rule) bool { return r.Allow && !robots.IsUniversal(r.Pattern) }
	if first[0].After.Line == 0 && v.filterRules(isException) == nil {
		return &inheritanceGap{example: first[0]}
	}
	unintended, allows := p.classifyGaps(wildcardRules, v)
	if len(unintended) > 0 {
		return &inheritanceGap{example: unintended[0], allowLines: allows}
	}
	return &inheritanceGap{example: first[0], isIntended: true, allowLines: allows}
}

// classifyGaps returns the unintended gaps of v, and the Allow lines that request the others: an
// Allow inside the path that "*" disallows, or one that overrides the group's copy of that
// Disallow.
func (p *pass) classifyGaps(wildcardRules *robots.Matcher, v crawlerRules) (unintended []robots.Change, allows []int) {
	repeated := map[string]bool{}
	for r := range v.rules.EachRule {
		repeated[r.Pattern] = repeated[r.Pattern] || !r.Allow
	}
	for _, c := range p.compareRules(wildcardRules, v.rules.Matcher, robots.Query{Direction: robots.NewlyAllowed}).Changes {
		block := p.file.Value(c.Before.Line, v.Dialect)
		if c.After.Line != 0 && (repeated[block] || robots.IsSubset(p.file.Value(c.After.Line, v.Dialect), block)) {
			allows = append(allows, c.After.Line)
		} else {
			unintended = append(unintended, c)
		}
	}
	return unintended, allows
}

func (p *pass) reportInheritanceGap(wildcardRules *robots.Matcher, crawlers []crawlerRules, l *inheritanceGap, counter *allowedPathCounter) occurrence {
	v := crawlers[0]
	n, g := p.findNamedGroup(v)
	line, nameList, url := p.file.Line(n), formatNames(crawlers), quoteExcerpt(l.example.URL.Path)
	h := occurrence{witness: newWitness(v, l.example.URL), isNote: l.isIntended, impactKeys: listTokens(crawlers)}
	switch {
	case !wildcardRules.AllowsByDefault():
		h.kind = "site"
		h.Diagnostic = newValueDiagnostic(line, "%s may fetch %s, because the site-wide block under * does not apply to a named group.", nameList, url)
	case l.isIntended:
		h.kind = "allowed"
		h.Diagnostic = newValueDiagnostic(line, "%s may fetch %s, which * blocks, because line %d allows it.", nameList, url, l.example.After.Line)
	default:
		description := url + ", which * blocks"
		if paths := counter.count(wildcardRules, v.rules.Matcher); paths > 1 {
			description = textformat.FormatCount(paths, "path") + " that * blocks, such as " + url
		}
		h.Diagnostic = newValueDiagnostic(line, "%s may fetch %s on line %d, because a named group inherits nothing from *.", nameList, description, l.example.Before.Line)
		h.fixes = []suggestedFix{newManualFix("Repeat the rules", func(edits *patch) { copyWildcardRules(edits, p.auditedFile, wildcardRules, v, g) })}
		// Hosted platforms rate-limit link-index crawlers this way, in files that their customers
		// did not write.
		h.isNote = p.isDelayOnlyGroup(v, g, wildcardRules) && !slices.ContainsFunc(crawlers, func(v crawlerRules) bool { return v.IsSearchEngine() || v.Purpose.IsAI() })
	}
	return h
}

// isDelayOnlyGroup reports whether g has a Crawl-delay and no rules except copies of wildcardRules,
// such as a private path adds. A generated block with an allowed path prefix is ignored, because
// that prefix inherits the group's gaps.
func (p *pass) isDelayOnlyGroup(v crawlerRules, g robots.Group, wildcardRules *robots.Matcher) bool {
	f := p.file
	if unblocked := v.Select(p.getUnblockedFile()); !v.rules.AllowsByDefault() && unblocked.Source == robots.SourceName {
		f, g = p.getUnblockedFile(), unblocked.Groups()[0]
	}
	hasDelay := false
	groupRules := map[robots.Rule]bool{}
	for n := g.FirstLine; n < g.EndLine; n++ {
		kind := f.Kind(n, robots.RFC)
		hasDelay = hasDelay || kind == robots.CrawlDelay
		if kind.IsRule() && !marker.IsOverlapRule(f.Line(n)) {
			groupRules[robots.Rule{Allow: kind == robots.Allow, Pattern: f.Value(n, robots.RFC)}] = true
		}
	}
	if !hasDelay {
		return false
	}
	delete(groupRules, robots.Rule{})
	for r := range wildcardRules.EachRule {
		delete(groupRules, robots.Rule{Allow: r.Allow, Pattern: r.Pattern})
	}
	return len(groupRules) == 0
}

// An allowedPathCounter counts the paths that one rule set disallows and another allows, by
// evaluating one sample URL for each rule.
type allowedPathCounter struct {
	samples        map[*robots.Matcher][]robots.URL
	evaluatedCount int
}

// maxEvaluatedSamples prevents work proportional to the group count times the rule count.
const maxEvaluatedSamples = 500_000

// count returns 0 if the total number of samples would exceed maxEvaluatedSamples.
func (c *allowedPathCounter) count(blocking, allowed *robots.Matcher) int {
	if c.samples == nil {
		c.samples = map[*robots.Matcher][]robots.URL{}
	}
	if c.samples[blocking] == nil {
		c.samples[blocking] = sampleDisallowedURLs(blocking)
	}
	samples := c.samples[blocking]
	if c.evaluatedCount+len(samples) > maxEvaluatedSamples {
		return 0
	}
	c.evaluatedCount += len(samples)
	paths := 0
	for _, u := range samples {
		if allowed.Decide(u).Allowed {
			paths++
		}
	}
	return paths
}

// sampleDisallowedURLs returns one disallowed URL for each distinct, effective Disallow pattern in
// rules.
func sampleDisallowedURLs(rules *robots.Matcher) []robots.URL {
	samples := make([]robots.URL, 0, rules.EstimateRuleCount())
	seen := make(map[string]bool, rules.EstimateRuleCount())
	for r := range rules.EachRule {
		if r.Allow || !robots.IsPattern(r.Pattern) || seen[r.Pattern] || len(r.Pattern) > robots.MaxInputBytes {
			continue
		}
		seen[r.Pattern] = true
		if u := buildSampleURL(r.Pattern); !rules.Decide(u).Allowed {
			samples = append(samples, u)
		}
	}
	return samples
}

// copyWildcardRules copies into g the Disallow rules of "*" that v lacks unintentionally, with
// their Allow exceptions.
func copyWildcardRules(edits *patch, s *auditedFile, wildcardRules *robots.Matcher, v crawlerRules, g robots.Group) {
	search := newPass(edits.ctx, s, edits.budget)
	unintended, _ := search.classifyGaps(wildcardRules, v)
	gapEntries := map[int]bool{}
	for _, c := range unintended {
		gapEntries[c.Before.Line] = true
	}
	groupRules := v.rules.ListRules()
	extendGroupRules := func(more ...robots.Rule) *robots.Matcher {
		return robots.NewMatcher(v.Dialect, slices.Concat(groupRules, more))
	}
	blocks := slices.DeleteFunc(wildcardRules.ListRules(), func(r robots.Rule) bool { return !gapEntries[r.Line] })
	disallowed := extendGroupRules(blocks...)
	// An Allow is copied if it overrides part of a copied Disallow, and allows no URL that the
	// group itself disallows.
	isRequiredException := func(r robots.Rule) bool {
		return search.compareRules(disallowed, extendGroupRules(append(slices.Clip(blocks), r)...), firstAllowedQuery).Equivalence() != robots.Same &&
			search.compareRules(v.rules.Matcher, extendGroupRules(r), firstAllowedQuery).Equivalence() == robots.Same
	}
	var copied []string
	for r := range wildcardRules.EachRule {
		if gapEntries[r.Line] || r.Allow && !search.unfinished && isRequiredException(r) {
			copied = append(copied, r.String())
		}
	}
	switch {
	case search.unfinished:
		edits.err = errTooComplex
	case g.FirstRuleLine == 0:
		edits.insertBefore(g.LastUserAgentLine+1, copied...)
	default:
		edits.insertBefore(g.FirstRuleLine, copied...)
	}
}

func checkWildcardMissing(p *pass) []occurrence {
	if p.hasIntendedWildcardGroup() {
		return nil
	}
	// A search engine with a site-wide block is reported by checkSearchBlocked.
	engines := slices.Collect(p.filterCrawlers(func(v crawlerRules) bool {
		return v.IsGoogleOrBing() && v.rules.AllowsByDefault() && v.rules.AccessScope() == robots.ScopePartial
	}))
	if engines == nil {
		return nil
	}
	engine, unrestricted := engines[0], robots.NewMatcher(robots.RFC, nil)
	disallowed := p.compareRules(unrestricted, engine.rules.Matcher, firstDisallowedQuery).Changes
	if len(disallowed) == 0 {
		return nil
	}
	description := quoteExcerpt(disallowed[0].URL.Path) + ", which is closed to " + engine.formatName()
	if paths := len(sampleDisallowedURLs(engine.rules.Matcher)); paths > 1 {
		description = textformat.FormatCount(paths, "path") + " that are closed to " + engine.formatName() + ", such as " + quoteExcerpt(disallowed[0].URL.Path)
	}
	shareGroups := func(edits *patch) {
		for _, g := range engine.rules.Groups() {
			edits.insertBefore(g.LastUserAgentLine+1, wildcardLine)
		}
	}
	n, _ := p.findNamedGroup(engine)
	return []occurrence{{
		Diagnostic: newValueDiagnostic(p.file.Line(n), "AI crawlers and any others that are not named may fetch %s, because there is no group for *.", description),
		witness:    &Witness{Crawler: crawler.Wildcard.Token, URL: disallowed[0].URL.Path},
		fixes:      []suggestedFix{newManualFix("Give * the same rules", shareGroups)},
		impactKeys: []string{robots.Wildcard},
	}}
}

// hasIntendedWildcardGroup reports whether a User-agent line names "*", or will after its typo is
// fixed.
func (p *pass) hasIntendedWildcardGroup() bool {
	for _, lines := range p.crawlers.nameLines {
		if lines[robots.Wildcard] != nil {
			return true
		}
	}
	return slices.ContainsFunc(p.mistyped, func(m mistypedLine) bool {
		return m.IntendedKind == robots.UserAgent && robots.ParseLine(m.CorrectedText).Value == robots.Wildcard
	})
}
