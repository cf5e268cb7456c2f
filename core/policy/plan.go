package policy

import (
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/robots"
)

// action is what a plan does to one crawler.
type action uint8

const (
	actionKeep   action = iota // its decisions must not change
	actionChange               // it gets the requested access
	actionSplit                // it moves to a separate group without a change in decisions
	actionIgnore               // a retired token, or an alias of a changed crawler
)

type planEntry struct {
	*crawler.Crawler
	action    action
	requested Access
	// baseRules apply to the whole site, or inside the allowed paths of a block. It is nil for a
	// block without allowed paths.
	baseRules *baseRules
	// isRestored marks a crawler that regains the access it had before a generated block.
	isRestored bool
	// isRequested is set if requested comes from the policy being applied.
	isRequested bool
}

func (m *planEntry) needsEdit() bool { return m.action == actionChange || m.action == actionSplit }

// groupSignature is equal for entries that can share a group.
type groupSignature struct {
	action       action
	mode         AccessMode
	allowedPaths string
	rules        string
	// isPreference separates the preference token from crawlers whose rules are about to change.
	isPreference bool
}

func (m *planEntry) computeSignature() groupSignature {
	l := groupSignature{action: m.action, mode: m.requested.Mode, allowedPaths: strings.Join(slices.Sorted(slices.Values(m.requested.AllowedPaths)), "\n")}
	l.isPreference = m.Preference && m.action == actionSplit
	if m.baseRules != nil {
		l.rules = m.baseRules.text
	}
	return l
}

// findMostCommonEntry returns an entry with the most frequent signature, or nil if there are none.
// It prefers "*", which always keeps its group.
func findMostCommonEntry(entries []*planEntry) *planEntry {
	counts := map[groupSignature]int{}
	var best *planEntry
	for _, m := range entries {
		if m.Crawler == crawler.Wildcard {
			return m
		}
		counts[m.computeSignature()]++
		if best == nil || counts[m.computeSignature()] > counts[best.computeSignature()] {
			best = m
		}
	}
	return best
}

// plan assigns an action to each crawler, relative to the file before.
type plan struct {
	*verify.Verifier
	cloudflare     *robots.File // Cloudflare's section of the live file, or nil
	before         *robots.File
	entries        []*planEntry
	entriesByToken map[string]*planEntry
	// ignoresReferenceEngine makes findReferenceEngine return nil.
	ignoresReferenceEngine bool

	// Caches, because many crawlers and groups share the same rules.
	accesses       accessCache
	baseRulesCache map[baseRulesKey]*baseRules
	blockMatchers  map[string]*robots.Matcher
	inBlockGroup   map[*robots.Matcher]bool
	allowedBefore  map[*planEntry]bool
}

// newPlan assigns actionKeep to every active crawler. Crawlers in extra are included even if they
// are retired or f does not name them.
func newPlan(checker *verify.Verifier, f, cloudflare *robots.File, extra []*crawler.Crawler) (*plan, error) {
	p := &plan{
		Verifier: checker, before: f, cloudflare: cloudflare, entriesByToken: map[string]*planEntry{},
		accesses: accessCache{}, baseRulesCache: map[baseRulesKey]*baseRules{}, blockMatchers: map[string]*robots.Matcher{},
		inBlockGroup: map[*robots.Matcher]bool{}, allowedBefore: map[*planEntry]bool{},
	}
	crawlers := append(crawler.ListDistinguishable(f), extra...)
	for _, c := range crawlers {
		if p.getEntry(c.Token) == nil {
			p.addEntry(c)
		}
	}
	for _, c := range extra {
		p.getEntry(c.Token).action = actionKeep
	}
	return p, verify.CheckSize(f, crawlers)
}

func (p *plan) addEntry(c *crawler.Crawler) {
	m := &planEntry{Crawler: c}
	if !verify.IsActiveCrawler(c, p.before) || p.isNamedOnlyByCloudflare(c) {
		m.action = actionIgnore
	}
	p.entries = append(p.entries, m)
	p.entriesByToken[robots.FoldName(c.Token)] = m
}

func (p *plan) getEntry(token string) *planEntry { return p.entriesByToken[robots.FoldName(token)] }

func (p *plan) filterByAction(r action) []*planEntry {
	return slices.DeleteFunc(slices.Clone(p.entries), func(m *planEntry) bool { return m.action != r })
}

// listLineEntries returns the entries that User-agent line n names in either dialect.
func (p *plan) listLineEntries(f *robots.File, n int) []*planEntry {
	var named []*planEntry
	for _, r := range robots.Dialects {
		if f.Kind(n, r) != robots.UserAgent {
			continue
		}
		token, fullName := robots.ParseAgentNames(f.Value(n, r), r)
		for _, name := range []string{token, fullName} {
			if m := p.getEntry(name); m != nil && !slices.Contains(named, m) {
				named = append(named, m)
			}
		}
	}
	return named
}

// listGroupEntries returns the entries that g names, excluding ignored ones.
func (p *plan) listGroupEntries(f *robots.File, g robots.Group) []*planEntry {
	var entries []*planEntry
	for _, n := range f.ListUserAgentLines(g, robots.RFC) {
		entries = append(entries, p.listLineEntries(f, n)...)
	}
	return slices.DeleteFunc(entries, func(m *planEntry) bool { return m.action == actionIgnore })
}

// listRemovableNameLines returns the User-agent lines of g that name at least one active entry and
// no entry that stays in g.
func (p *plan) listRemovableNameLines(f *robots.File, g robots.Group, remainsInGroup func(*planEntry) bool) []int {
	return slices.DeleteFunc(f.ListUserAgentLines(g, robots.RFC), func(n int) bool {
		named := slices.DeleteFunc(p.listLineEntries(f, n), func(m *planEntry) bool { return m.action == actionIgnore })
		return len(named) == 0 || slices.ContainsFunc(named, remainsInGroup)
	})
}

// ignoreAliases sets actionIgnore on names that are indistinguishable from a changed crawler, such
// as "MyBot 1.0" from "MyBot".
func (p *plan) ignoreAliases() {
	for _, n := range grouplines.List(p.before, p.before.Groups(robots.RFC), grouplines.MatchKind(robots.UserAgent)) {
		token, fullName := robots.ParseAgentNames(p.before.Value(n, robots.RFC), robots.RFC)
		names := [2]*planEntry{p.getEntry(token), p.getEntry(fullName)}
		if names[0] == nil || names[1] == nil {
			continue
		}
		for i, m := range names {
			if names[1-i].needsEdit() && m.action == actionKeep && m.Custom && m.requested.Mode == Unchanged {
				m.action = actionIgnore
			}
		}
	}
}

// isSatisfied reports whether f gives m its requested access in both dialects.
func (p *plan) isSatisfied(m *planEntry, f *robots.File) bool {
	if m.Dialect == robots.RFC && len(f.Text()) > robots.GoogleSizeLimit {
		return p.providesAccess(m.requested, m.Select(f).Matcher) // it parses beyond Google's size limit
	}
	return !slices.ContainsFunc(verify.ListViews(m.Crawler), func(v verify.CrawlerView) bool { return !p.providesAccess(m.requested, v.SelectGroups(f).Matcher) })
}

func (p *plan) providesAccess(access Access, rules *robots.Matcher) bool {
	if access.Mode == Allow || rules.AllowsByDefault() {
		return access.Mode == Allow && rules.AllowsByDefault()
	}
	allowed := access.listAllowedPatterns()
	if slices.ContainsFunc(allowed, func(pattern string) bool { return !rules.DecideTypical(pattern).Allowed }) {
		return false
	}
	key := rules.Dialect().String() + "\n" + strings.Join(allowed, "\n")
	if p.blockMatchers[key] == nil {
		p.blockMatchers[key] = robots.NewMatcher(rules.Dialect(), buildBlockRules(access))
	}
	return p.FindNewlyAllowed(p.blockMatchers[key], rules).Equivalence() == robots.Same
}

func buildBlockRules(a Access) []robots.Rule {
	var rules []robots.Rule
	for _, pattern := range a.listAllowedPatterns() {
		rules = append(rules, robots.Rule{Allow: true, Pattern: pattern})
	}
	return append(rules, blockAll)
}

// verifyResult checks that in after every changed crawler has its requested access, every allowed
// one has exactly its base rules, and all other decisions are unchanged.
func (p *plan) verifyResult(after *robots.File) error {
	var others []*crawler.Crawler
	for _, m := range p.entries {
		switch {
		case m.action == actionIgnore:
		case m.action != actionChange:
			others = append(others, m.Crawler)
		case !p.isSatisfied(m, after):
			return verify.Error{Kind: verify.AccessNotApplied, Crawler: m.Crawler, ModeLabel: m.requested.Mode.String()}.WithFileSize(after)
		case m.requested.Mode == Allow:
			difference := p.Compare(m.baseRules.getRuleList(m.Dialect).Matcher, m.Select(after).Matcher, robots.Query{MaxChanges: 1})
			if err := verify.CheckSideEffect(m.Crawler, difference, after); err != nil {
				return err
			}
		}
	}
	return p.VerifyUnchanged(p.before, after, others)
}
