package policy

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// State is the effective policy of a file.
type State struct {
	Purposes map[crawler.Purpose]PurposeState

	Private    []string // patterns that "*" disallows
	Public     []string // exceptions inside Private
	Parameters []string // blocked query parameters; their rules are excluded from Private
	// UnenforcedPaths holds the private paths that UnenforcedCrawlers may still fetch, because they
	// have a named group or ignore "*".
	UnenforcedPaths    []string
	UnenforcedCrawlers []*crawler.Crawler

	Sitemaps          []string
	Signals           map[robots.Kind]SignalState
	Owner, ReviewDate string
	CanGoLive         bool // see the function of that name

	// Incomplete is set if the context ended during Read; the other fields are then unreliable.
	Incomplete bool
}

// PurposeState is the access that a purpose's crawlers share, or Mixed or Custom.
type PurposeState struct {
	Access
	// Crawlers holds the purpose's crawlers; for Other, also "*" and the names in the file that are
	// not in the registry. Those names and retired tokens do not affect Access.
	Crawlers []CrawlerState
}

// CrawlerState is the effective access of one crawler.
type CrawlerState struct {
	*crawler.Crawler
	Access
	Unblocked    bool   // it has no site-wide block; Custom may be either
	NoPreference bool   // a preference token that the file does not state
	Delay        string // for a crawler that reads Crawl-delay
}

const (
	maxAllowedPaths     = 500 // a block with more allowed paths is classified as Custom
	maxDisplayedPaths   = 12  // Read reports a block with more allowed paths as Custom
	maxUnlistedCrawlers = 500 // names outside the registry that a State lists
)

// Read returns the effective policy of f.
func Read(ctx context.Context, f *robots.File) State {
	s := State{Purposes: map[crawler.Purpose]PurposeState{}, Signals: map[robots.Kind]SignalState{}}
	r := reader{
		Verifier: verify.NewVerifier(robots.NewBudget(ctx, f)), file: f, unblocked: marker.StripGeneratedBlocks(f),
		accesses: accessCache{},
	}
	s.Private, s.Public = listPrivatePaths(r.unblocked), listExceptions(r.unblocked)
	s.Parameters = extractParameters(s.Private)
	r.parameterRules = overlap.NewRuleSet(buildDisallowRules(ListParameterRules(r.unblocked)))
	s.Private = slices.DeleteFunc(s.Private, func(path string) bool { return r.parameterRules.Has(robots.Rule{Pattern: path}) })
	for _, dialect := range robots.Dialects {
		r.privatePathMatchers[dialect] = buildPrivatePathMatcher(r.unblocked, dialect)
	}
	crawlers := crawler.ListDistinguishable(f)
	if listed := len(crawler.ListAll()); len(crawlers) > listed+maxUnlistedCrawlers {
		crawlers = append(crawlers[:listed+maxUnlistedCrawlers], crawler.Wildcard)
	}
	if verify.CheckSize(f, crawlers) != nil {
		crawlers = append(crawler.ListAll(), crawler.Wildcard)
	}
	for _, c := range crawlers {
		if verify.IsActiveCrawler(c, f) && ctx.Err() == nil {
			purpose := s.Purposes[c.Purpose]
			purpose.Crawlers = append(purpose.Crawlers, r.readCrawlerState(c))
			s.Purposes[c.Purpose] = purpose
		}
	}
	for name, purpose := range s.Purposes {
		purpose.Access = findCommonAccess(purpose.Crawlers)
		s.Purposes[name] = purpose
	}
	s.UnenforcedPaths, s.UnenforcedCrawlers = r.findUnenforcedPaths(s.Private)
	for _, n := range f.ListSitemapLines() {
		s.Sitemaps = append(s.Sitemaps, f.Value(n, robots.RFC))
	}
	// The user cannot change the signals in Cloudflare's section.
	selection := platform.SplitCloudflare(f).SiteFile
	for _, kind := range robots.SignalKinds {
		s.Signals[kind] = readSignalState(selection, kind)
	}
	s.Owner, s.ReviewDate = ReadHeader(selection)
	s.CanGoLive = CanGoLive(selection)
	s.Incomplete = ctx.Err() != nil
	return s
}

// ReadHeader returns the owner and review date from the leading comments of f; each may be "".
func ReadHeader(f *robots.File) (owner, reviewDate string) {
	f = platform.SplitCloudflare(f).SiteFile
	_, owner = findHeaderComment(f, ownerMarker)
	_, reviewDate = findHeaderComment(f, reviewMarker)
	return owner, reviewDate
}

// FindPreset returns the preset that s matches, if any.
func (s State) FindPreset() (Preset, bool) {
	for _, preset := range slices.Backward(Presets) {
		differs := false
		for purpose, expected := range preset.BuildPolicy().Purposes {
			differs = differs || !s.Purposes[purpose].Equal(expected)
		}
		if !differs {
			return preset, true
		}
	}
	return Preset{}, false
}

type reader struct {
	*verify.Verifier
	file                *robots.File
	unblocked           *robots.File
	privatePathMatchers [2]*robots.Matcher // indexed by dialect
	accesses            accessCache
	parameterRules      overlap.RuleSet
}

func (r reader) readCrawlerState(c *crawler.Crawler) CrawlerState {
	selection := c.Select(r.file)
	state := CrawlerState{Crawler: c, Access: r.readAccess(selection.Matcher), Unblocked: selection.AllowsByDefault(), NoPreference: c.IsPreferenceUnstated(selection)}
	if c.CrawlDelay == crawler.Yes {
		state.Delay = getDelay(r.unblocked, c)
	}
	for _, v := range verify.ListViews(c) {
		if !r.readAccess(v.SelectGroups(r.file).Matcher).Equal(state.Access) {
			state.Access = Access{Mode: Custom}
		}
	}
	if state.Mode == Allow && selection.Source != robots.SourceWildcard && r.hasExtraRestrictions(selection.Matcher) ||
		c.Preference && selection.AccessScope() != robots.ScopeAll && selection.AccessScope() != robots.ScopeNone {
		state.Access = Access{Mode: Custom}
	}
	return state
}

func (r reader) readAccess(m *robots.Matcher) Access {
	access := r.accesses.getAccess(m)
	if len(access.AllowedPaths) > maxDisplayedPaths {
		return Access{Mode: Custom}
	}
	return access
}

// hasExtraRestrictions reports whether m disallows a URL outside the private paths.
func (r reader) hasExtraRestrictions(m *robots.Matcher) bool {
	return m.AccessScope() != robots.ScopeAll &&
		r.Compare(r.privatePathMatchers[m.Dialect()], m, robots.Query{Direction: robots.NewlyBlocked, MaxChanges: 1}).Equivalence() != robots.Same
}

// accessCache memoizes classifyAccess, because many crawlers share a matcher.
type accessCache map[*robots.Matcher]Access

func (cache accessCache) getAccess(m *robots.Matcher) Access {
	access, known := cache[m]
	if !known {
		access = classifyAccess(m)
		access.AllowedPaths = slices.Clip(access.AllowedPaths)
		cache[m] = access
	}
	return access
}

// classifyAccess returns the Access that describes the rules of m.
func classifyAccess(m *robots.Matcher) Access {
	isOverlap := func(r robots.Rule) bool { return marker.IsOverlapRule(m.File().Line(r.Line)) }
	if m.AllowsByDefault() {
		return Access{Mode: Allow}
	}
	a := Access{Mode: Block}
	if m.AccessScope() == robots.ScopeNone {
		return a
	}
	for _, rule := range m.ListRules() {
		if !rule.Allow || slices.Contains(a.AllowedPaths, rule.Pattern) {
			continue
		}
		_, isMatchable := robots.FindExampleURL(rule.Pattern, m.Dialect())
		switch {
		case !isMatchable || robots.IsUniversal(rule.Pattern) || !m.DecideTypical(rule.Pattern).Allowed || isOverlap(rule):
		case rule.Pattern == homePattern:
			a.Mode = HomeOnly
		case len(a.AllowedPaths) == maxAllowedPaths:
			return Access{Mode: Custom}
		default:
			a.AllowedPaths = append(a.AllowedPaths, rule.Pattern)
		}
	}
	return a
}

func (r reader) findUnenforcedPaths(private []string) (paths []string, crawlers []*crawler.Crawler) {
	if len(private) == 0 {
		return nil, nil
	}
	affectsAllPaths, isUnenforced, seen := false, map[*robots.Matcher]bool{}, map[int]bool{}
	for _, c := range excludePreferenceTokens(crawler.ListAll()) {
		selection := c.Select(r.file)
		if _, known := isUnenforced[selection.Matcher]; !known {
			isUnenforced[selection.Matcher] = selection.Source == robots.SourceNone
			affectsAllPaths = affectsAllPaths || selection.Source == robots.SourceNone
			for _, n := range r.findUnenforcedLines(selection) {
				isUnenforced[selection.Matcher] = true
				if !seen[n] {
					seen[n] = true
					paths = append(paths, overlap.GetSourcePattern(overlap.AnnotateRule(r.unblocked, robots.Rule{Pattern: r.unblocked.Value(n, robots.RFC), Line: n})))
				}
			}
		}
		if isUnenforced[selection.Matcher] {
			crawlers = append(crawlers, c)
		}
	}
	if affectsAllPaths {
		return private, crawlers
	}
	return deduplicate(paths), crawlers
}

// findUnenforcedLines returns the line numbers of the private paths that the named groups in s
// allow.
func (r reader) findUnenforcedLines(s robots.Selection) (lines []int) {
	if s.Source == robots.SourceWildcard || s.Source == robots.SourceNone || s.AccessScope() == robots.ScopeNone {
		return nil
	}
	for _, change := range r.FindNewlyAllowed(r.privatePathMatchers[s.Dialect()], s.Matcher).Changes {
		n := change.Before.Line
		if change.After.Line > 0 && n > 0 && isRetainedAllow(r.file.Value(change.After.Line, robots.RFC), r.unblocked.Value(n, robots.RFC)) {
			continue // repeating the path would not override this Allow
		}
		if r.unblocked.Kind(n, robots.RFC) == robots.Disallow && !r.parameterRules.Has(robots.Rule{Pattern: r.unblocked.Value(n, robots.RFC)}) {
			lines = append(lines, n)
		}
	}
	return lines
}

// FindMajorityAccess returns the most frequent access among the purpose's crawlers, excluding
// token.
func (p PurposeState) FindMajorityAccess(token string) Access {
	majority, maxCount := Access{Mode: Allow}, 0
	for _, c := range p.Crawlers {
		count := 0
		for _, other := range p.Crawlers {
			if c.CountsTowardPurpose() && other.CountsTowardPurpose() && other.Token != token && other.Equal(c.Access) {
				count++
			}
		}
		if count > maxCount && c.Mode != Custom {
			majority, maxCount = c.Access, count
		}
	}
	return majority
}

// findCommonAccess returns the access that a purpose's crawlers have in common.
func findCommonAccess(crawlers []CrawlerState) Access {
	var first *CrawlerState
	var access Access
	for i := range crawlers {
		c := &crawlers[i]
		switch {
		case c.NoPreference || !c.CountsTowardPurpose() && !c.Preference:
		case first == nil:
			first, access = c, c.Access
		case c.Unblocked != first.Unblocked:
			return Access{Mode: Mixed}
		case c.Preference && c.Mode == Block: // it never has allowed paths, which would grant permission
		case !c.Equal(access):
			access = Access{Mode: Custom}
		}
	}
	return access
}
