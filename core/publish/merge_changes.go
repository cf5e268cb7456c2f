package publish

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// changeCollector collects the draft's settings that the live file lacks.
type changeCollector struct {
	options               MergeOptions
	live, draft           *robots.File
	liveState, draftState policy.State
	liveByToken           map[string]policy.CrawlerState

	changes      []policyChange
	stillBlocked []*crawler.Crawler
	notes        []string
}

func collectChanges(ctx context.Context, r MergeOptions, live, draft *robots.File) *changeCollector {
	c := &changeCollector{
		options: r, live: live, draft: draft,
		liveState: policy.Read(ctx, live), draftState: policy.Read(ctx, draft),
		liveByToken: map[string]policy.CrawlerState{},
	}
	for _, purpose := range c.liveState.Purposes {
		for _, state := range purpose.Crawlers {
			c.liveByToken[robots.FoldName(state.Token)] = state
		}
	}
	for _, purpose := range crawler.Purposes {
		c.addAccessModes(purpose)
	}
	c.addPaths()
	c.addSettings()
	return c
}

func (c *changeCollector) add(label string, addTo func(*policy.Policy)) {
	c.changes = append(c.changes, policyChange{label: label, addTo: addTo})
}

// addAccessModes adds one change for the whole purpose if all its crawlers need the same access, so
// that they share one group and marker comment. Otherwise it adds one change per crawler.
func (c *changeCollector) addAccessModes(purpose crawler.Purpose) {
	states := c.draftState.Purposes[purpose].Crawlers
	requested := make([]policy.Access, len(states))
	for i, state := range states {
		requested[i] = c.computeAccess(state)
		if state.Crawler == crawler.Wildcard && requested[i].Mode != policy.Unchanged {
			c.addWildcardAccess(requested[i])
		}
	}
	if purpose != crawler.Other && len(requested) > 0 && requested[0].Mode.IsBlocked() &&
		!slices.ContainsFunc(requested, func(a policy.Access) bool { return !a.Equal(requested[0]) }) {
		c.add("Your choice for "+purpose.Label(), func(p *policy.Policy) { p.SetAccess(string(purpose), requested[0]) })
		return
	}
	for i, state := range states {
		if state.Crawler != crawler.Wildcard && requested[i].Mode != policy.Unchanged {
			c.add("Your choice for "+explain.FormatName(state.Crawler), func(p *policy.Policy) { p.SetAccess(state.Token, requested[i]) })
		}
	}
}

// addWildcardAccess requests access for "*". A policy can set that only for the whole purpose, so
// the purpose's other crawlers are pinned to their current access, unless a later change overrides
// it.
func (c *changeCollector) addWildcardAccess(access policy.Access) {
	c.add("Your choice for everyone else", func(p *policy.Policy) {
		p.SetAccess(string(crawler.Other), access)
		for _, state := range c.liveState.Purposes[crawler.Other].Crawlers {
			_, isRequested := p.Crawlers[state.Token]
			switch {
			case state.Custom || isRequested:
			case state.Unblocked:
				p.SetAccess(state.Token, policy.Access{Mode: policy.Allow})
			case state.Mode.IsBlocked():
				p.SetAccess(state.Token, state.Access)
			}
		}
	})
}

// computeAccess returns the access to request in the live file for the crawler inDraft.
func (c *changeCollector) computeAccess(inDraft policy.CrawlerState) policy.Access {
	selection := inDraft.Select(c.live)
	if selection.AllowsByDefault() {
		if inDraft.Mode.IsBlocked() {
			return inDraft.Access
		}
		return policy.Access{}
	}
	if inDraft.Unblocked {
		return c.resolveLiveBlock(inDraft.Crawler, selection)
	}
	// Both files block the crawler. It keeps the paths that either allows, except that paths
	// allowed for "*" do not apply to a crawler that the live file names.
	if selection.Source != robots.SourceWildcard && inDraft.Select(c.draft).Source != robots.SourceName {
		return policy.Access{}
	}
	inLive, known := c.liveByToken[robots.FoldName(inDraft.Token)]
	if !known || !inLive.Mode.IsBlocked() || !inDraft.Mode.IsBlocked() {
		return policy.Access{}
	}
	combined := policy.Access{Mode: inLive.Mode, AllowedPaths: slices.Concat(inLive.AllowedPaths, policy.Difference(inDraft.AllowedPaths, inLive.AllowedPaths))}
	if inDraft.Mode == policy.HomeOnly {
		combined.Mode = policy.HomeOnly
	}
	// Files list hundreds of custom tokens, some of which a policy would reject as input.
	if inDraft.Custom && inDraft.Crawler != crawler.Wildcard && combined.Equal(inLive.Access) {
		return policy.Access{}
	}
	return combined
}

// resolveLiveBlock returns the access for a crawler that the live file blocks and the draft allows.
func (c *changeCollector) resolveLiveBlock(subject *crawler.Crawler, inLive robots.Selection) policy.Access {
	if c.options.isUnblockRequested(subject, c.live, c.draft) {
		return policy.Access{Mode: policy.Allow}
	}
	// A draft that does not name a crawler does not conflict with the live file's group for it.
	isNamed := subject.Select(c.draft).Source == robots.SourceName
	if isNamed || subject.IsMainSearchEngine() || inLive.Source == robots.SourceWildcard {
		c.stillBlocked = append(c.stillBlocked, subject)
	}
	return policy.Access{}
}

// maxMergedPaths limits the private paths and exceptions in a merge. A draft with more is a
// complete file rather than a policy, and verifying each edit is slow.
const maxMergedPaths = 500

func (c *changeCollector) addPaths() {
	private := policy.Difference(c.draftState.Private, c.liveState.Private)
	public := policy.Difference(c.draftState.Public, c.liveState.Public)
	if len(private)+len(public) > maxMergedPaths {
		c.notes = append(c.notes, "Your draft has over "+textformat.FormatCount(maxMergedPaths, "path")+" that the live file lacks, which is too many to carry over.")
		return
	}
	for _, path := range private {
		if !c.isAllowedForSearch(path) {
			c.add("The private path "+explain.Quote(path), func(p *policy.Policy) { p.Private.Add = append(p.Private.Add, path) })
		}
	}
	for _, name := range policy.Difference(c.draftState.Parameters, c.liveState.Parameters) {
		if !c.isAllowedForSearch("/*?" + name + "=") {
			c.add("The parameter "+explain.Quote(name), func(p *policy.Policy) { p.Parameters.Add = append(p.Parameters.Add, name) })
		}
	}
	for _, path := range public {
		c.add("The exception "+explain.Quote(path), func(p *policy.Policy) { p.Public.Add = append(p.Public.Add, path) })
	}
}

// isAllowedForSearch reports whether the draft disallows path for "*" but allows it for a search
// engine. Merging it as a private path would block that engine too.
func (c *changeCollector) isAllowedForSearch(path string) bool {
	u, hasExample := robots.FindExampleURL(path, robots.RFC)
	if !hasExample || crawler.Wildcard.Select(c.draft).Decide(u).Allowed {
		return false
	}
	return slices.ContainsFunc(crawler.ListSearchEngines(), func(engine *crawler.Crawler) bool {
		return engine.Select(c.draft).Decide(u).Allowed && engine.Select(c.live).Decide(u).Allowed
	})
}

func (c *changeCollector) addSettings() {
	for _, sitemapURL := range policy.Difference(c.draftState.Sitemaps, c.liveState.Sitemaps) {
		c.add("A sitemap", func(p *policy.Policy) { p.Sitemaps.Add = append(p.Sitemaps.Add, sitemapURL) })
	}
	for _, purpose := range crawler.Purposes {
		for _, state := range c.draftState.Purposes[purpose].Crawlers {
			if state.Delay != "" && state.Delay != c.liveByToken[robots.FoldName(state.Token)].Delay {
				c.add("The delay for "+explain.FormatName(state.Crawler), func(p *policy.Policy) { p.Delays[state.Token] = state.Delay })
			}
		}
	}
	for _, kind := range robots.SignalKinds {
		// A signal that the live file words its own way is left as it is.
		if c.draftState.Signals[kind] == policy.SignalOn && c.liveState.Signals[kind] != policy.SignalCustom {
			c.add("The "+kind.Key()+" line", func(p *policy.Policy) { p.Signals[kind] = true })
		}
	}
	if owner := c.draftState.Owner; owner != "" {
		c.add("The owner's name", func(p *policy.Policy) { p.Owner = &owner })
	}
	if date := c.draftState.ReviewDate; date != "" {
		c.add("The review date", func(p *policy.Policy) { p.ReviewDate = &date })
	}
}
