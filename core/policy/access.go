package policy

import (
	"maps"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// An accessRequest is the access requested for one crawler.
type accessRequest struct {
	*crawler.Crawler
	Access
	isRequested bool // by the current policy, not by an earlier one
}

// changeAccess applies the access modes in p and calls editRules to change the rules. It removes
// the generated blocks, edits the user-written rules, and then reapplies the blocks. Removing a
// block therefore restores the previous rules, and the order of two changes does not matter.
func (w *writer) changeAccess(p Policy, editRules func() error) error {
	start := w.revision
	w.removeGeneratedBlocks()
	unblocked := w.file
	requested, err := w.planAccess(start.file, p)
	if err != nil {
		return err
	}
	w.requests = slices.Concat(w.requests, requested.requests)
	limited, err := w.removeUserBlocks(requested.toAllow, requested.unchanged)
	if err != nil {
		return err
	}
	if err := editRules(); err != nil {
		return err
	}
	if w.file == unblocked && !requested.changesAccessModes {
		w.revision = start
		return nil
	}
	if err := w.newVerifier().VerifyUnchanged(start.file, unblocked, requested.unchanged); err != nil {
		return err
	}
	requested.toBlock, err = validateAllowedPaths(slices.Concat(requested.toBlock, limited), start.file, unblocked, w.file)
	if err != nil {
		return err
	}
	if len(requested.toBlock) > 0 || unblocked != start.file {
		if err := w.applyBlocks(requested); err != nil {
			return err
		}
	}
	w.noteDisabledExceptions(start.file, slices.DeleteFunc(requested.toBlock, func(r accessRequest) bool { return !r.isRequested }))
	w.removeRedundantGroups(requested.changesAccessModes && !w.original.IsBlank())
	return nil
}

// accessPlan partitions the crawlers by the action that a policy requires.
type accessPlan struct {
	toAllow            []*crawler.Crawler
	toBlock            []accessRequest // includes crawlers that already had a generated block
	unchanged          []*crawler.Crawler
	requests           []accessRequest // every request of the policy, including those already satisfied
	changesAccessModes bool
}

// planAccess compares the requested policy with the file before its generated blocks were removed.
func (w *writer) planAccess(before *robots.File, requested Policy) (accessPlan, error) {
	if before == w.file && len(requested.Purposes)+len(requested.Crawlers) == 0 && requested.Unlisted == Unchanged {
		return accessPlan{}, nil
	}
	overrides := map[string]Access{}
	var named []*crawler.Crawler
	for _, name := range slices.Sorted(maps.Keys(requested.Crawlers)) {
		c, err := parseCrawler(name)
		if err != nil {
			return accessPlan{}, err
		}
		named = append(named, c)
		overrides[robots.FoldName(c.Token)] = requested.Crawlers[name]
	}
	p, err := newPlan(w.newVerifier(), before, w.cloudflare, slices.Concat(named, listExtraCrawlers(w.file)))
	if err != nil {
		return accessPlan{}, err
	}
	for _, m := range p.entries {
		requestedAccess := resolveRequestedAccess(m.Crawler, requested, overrides)
		if requestedAccess.Mode != Unchanged && verify.IsActiveCrawler(m.Crawler, before) {
			m.action = actionKeep // a request also reaches a crawler that only Cloudflare names
		}
		if err := p.requestAccess(m, requestedAccess); err != nil {
			return accessPlan{}, err
		}
	}
	var result accessPlan
	for _, m := range p.entries {
		if !m.isRequested {
			continue
		}
		result.requests = append(result.requests, accessRequest{Crawler: m.Crawler, Access: m.requested, isRequested: true})
		if m.action == actionKeep && p.needsExplicitBlock(m, before) {
			m.action = actionChange
		}
	}
	p.ignoreAliases()
	for _, m := range p.entries {
		result.changesAccessModes = result.changesAccessModes || m.action == actionChange
		selection := m.Select(before).Matcher
		switch {
		case m.action == actionIgnore:
		case m.action == actionChange && m.requested.Mode == Allow:
			result.toAllow = append(result.toAllow, m.Crawler)
		case m.action == actionChange:
			result.toBlock = append(result.toBlock, accessRequest{Crawler: m.Crawler, Access: m.requested, isRequested: true})
		case before != w.file && p.hasGeneratedBlock(selection, m.Select(w.file).Matcher):
			access := p.accesses.getAccess(selection)
			if access.Mode == Custom {
				return accessPlan{}, verify.ErrTooComplex
			}
			result.toBlock = append(result.toBlock, accessRequest{Crawler: m.Crawler, Access: access, isRequested: m.isRequested})
		default:
			result.unchanged = append(result.unchanged, m.Crawler)
		}
	}
	return result, nil
}

// hasGeneratedBlock reports whether rules contains a generated block. unblocked is the same
// crawler's rules with the generated blocks removed.
func (p *plan) hasGeneratedBlock(rules, unblocked *robots.Matcher) bool {
	if rules.AllowsByDefault() {
		return false
	}
	inBlockGroup, known := p.inBlockGroup[rules]
	if !known {
		inBlockGroup = slices.ContainsFunc(rules.Groups(), func(g robots.Group) bool { return marker.IsBlockGroup(p.before, g) })
		p.inBlockGroup[rules] = inBlockGroup
	}
	return inBlockGroup || !p.IsEquivalent(rules, unblocked)
}

// listExtraCrawlers returns the crawlers that f names and that a plan does not include by default.
func listExtraCrawlers(f *robots.File) []*crawler.Crawler {
	return slices.DeleteFunc(crawler.ListDistinguishable(f), func(c *crawler.Crawler) bool {
		return c.CountsTowardPurpose() || c.Preference || !verify.IsActiveCrawler(c, f)
	})
}

func resolveRequestedAccess(c *crawler.Crawler, requested Policy, overrides map[string]Access) Access {
	if access, overridden := overrides[robots.FoldName(c.Token)]; overridden {
		return access
	}
	if !c.Custom || c == crawler.Wildcard {
		return requested.Purposes[c.Purpose]
	}
	// A name such as "MyBot 1.0" gets the access of its token.
	token, _ := robots.ParseAgentNames(c.Token, robots.RFC)
	if _, overridden := overrides[robots.FoldName(token)]; overridden {
		return Access{}
	}
	return Access{Mode: requested.Unlisted}
}

// requestAccess records the requested access in m, and sets actionChange if the file does not
// satisfy it.
func (p *plan) requestAccess(m *planEntry, requestedAccess Access) error {
	if m.action == actionIgnore || requestedAccess.Mode != Allow && !requestedAccess.Mode.IsBlocked() {
		return nil
	}
	m.requested, m.isRequested = Access{Mode: requestedAccess.Mode}, true
	switch {
	case requestedAccess.Mode == Allow:
	case m.Preference:
		m.requested.Mode = Block // any allowed path would grant a usage permission
	case len(requestedAccess.AllowedPaths) > 0:
		existingPaths := p.accesses.getAccess(m.Select(p.before).Matcher).AllowedPaths
		allowedPaths, err := normalizeAll(requestedAccess.AllowedPaths, func(rawValue string) (string, error) {
			if slices.Contains(existingPaths, rawValue) {
				return rawValue, nil
			}
			return normalizePath(rawValue)
		})
		if err != nil {
			return err
		}
		m.requested.AllowedPaths = allowedPaths
	}
	if !p.isSatisfied(m, p.before) {
		m.action = actionChange
	}
	return nil
}

// validateAllowedPaths rejects a new allowed path that is private, and drops an existing one that
// the edit has made private.
func validateAllowedPaths(result []accessRequest, before, unblockedBefore, unblockedAfter *robots.File) ([]accessRequest, error) {
	if !slices.ContainsFunc(result, func(w accessRequest) bool { return len(w.AllowedPaths) > 0 }) {
		return result, nil
	}
	wasPrivate, isPrivate := newPrivatePathPredicate(unblockedBefore), newPrivatePathPredicate(unblockedAfter)
	accesses := accessCache{}
	for i, request := range result {
		result[i].AllowedPaths = nil
		for _, allowedPath := range request.AllowedPaths {
			isOld := slices.Contains(accesses.getAccess(request.Select(before).Matcher).AllowedPaths, allowedPath)
			switch {
			case !isPrivate(allowedPath), isOld && wasPrivate(allowedPath):
				result[i].AllowedPaths = append(result[i].AllowedPaths, allowedPath)
			case !isOld:
				return nil, &ValueError{Kind: ConflictingValue, Value: allowedPath, Problem: "is private for every crawler: take it off the private paths first"}
			}
		}
	}
	return result, nil
}
