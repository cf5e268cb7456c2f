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

// excludePreferenceTokens returns crawlers without the tokens that only state a preference.
func excludePreferenceTokens(crawlers []*crawler.Crawler) []*crawler.Crawler {
	return slices.DeleteFunc(slices.Clone(crawlers), func(c *crawler.Crawler) bool { return c.Preference })
}

// A disallowRequest is a path to disallow, with the patterns that stay allowed inside it.
type disallowRequest struct {
	path           string
	retainedAllows []string
	// yieldsToAllows leaves every longer Allow in force, so that the path needs no overlap rules.
	yieldsToAllows bool
}

// isSamePath reports whether a and b differ only in trailing "/" and "*" characters.
func isSamePath(a, b string) bool {
	return strings.TrimRight(a, "/*") == strings.TrimRight(b, "/*")
}

// addPrivatePaths blocks paths for every crawler. Those in optional come from a starter.
func (w *writer) addPrivatePaths(rawPaths, optional []string) error {
	if len(rawPaths) == 0 {
		return nil
	}
	paths, err := normalizeAll(rawPaths, func(path string) (string, error) {
		if isListed(w.file, path) {
			return path, nil // already in the file, so normalizing could change its meaning
		}
		return normalizePath(path)
	})
	if err != nil {
		return err
	}
	return w.makePrivate(paths, optional, func(*crawler.Crawler) bool { return true })
}

// isListed reports whether "*" has a Disallow rule with exactly this path.
func isListed(f *robots.File, path string) bool {
	rule := robots.Rule{Pattern: path}
	return !grouplines.IsSiteWide(rule) && overlap.HasRule(crawler.Wildcard.Select(f).Matcher, rule)
}

// makePrivate adds paths to "*", and disallows them for the crawlers that the predicate selects. If
// that needs too many overlap rules to review, or the paths in optional are already listed, those
// paths yield to the file's longer Allow rules.
func (w *writer) makePrivate(paths, optional []string, isTarget func(*crawler.Crawler) bool) error {
	if len(optional) == 0 {
		return w.blockPaths(paths, nil, isTarget)
	}
	if slices.ContainsFunc(optional, func(path string) bool { return !isListed(w.file, path) }) {
		// Each group needs the paths, and a new group needs its User-agent lines.
		maxLineCount := w.file.LineCount() + (len(paths)+1)*(len(w.file.Groups(robots.RFC))+1) + 28
		err := w.runTransaction(func() error {
			err := w.blockPaths(paths, nil, isTarget)
			if err == nil && w.file.LineCount() > maxLineCount {
				return verify.ErrNoConvergence
			}
			return err
		})
		if err == nil {
			return nil
		}
	}
	return w.blockPaths(paths, optional, isTarget)
}

// blockPaths is makePrivate with a fixed list of the paths that yield to longer Allow rules.
func (w *writer) blockPaths(paths, yielding []string, isTarget func(*crawler.Crawler) bool) error {
	allows := listWildcardAllows(w.file)
	public := slices.Sorted(slices.Values(listExceptions(w.file)))
	requests := make([]disallowRequest, len(paths))
	for i, path := range paths {
		requests[i] = disallowRequest{path: path, yieldsToAllows: slices.Contains(yielding, path), retainedAllows: slices.DeleteFunc(slices.Clone(allows), func(allow string) bool {
			_, isPublic := slices.BinarySearch(public, allow)
			isException := isPublic && robots.IsSubset(allow, path) && !isSamePath(allow, path)
			return !isException && !isRetainedAllow(allow, path)
		})}
		if isListed(w.file, path) && len(allows) > 0 {
			// Repeating a path for other crawlers must not make it stricter than it was.
			requests[i].retainedAllows = append(requests[i].retainedAllows, w.listOverlappingAllows(path)...)
		}
	}
	return w.runWithSeparation(func() error {
		before := w.file
		w.applyBatch(func(s *editBatch) { s.addSharedDisallows(paths, isTarget) })
		if !crawler.Wildcard.Select(before).AllowsByDefault() {
			base := overlap.NewRuleList(robots.RFC, overlap.AnnotateRules(before, listWildcardRules(before, robots.RFC)))
			if err := w.enforceOnBaseRules(buildDisallowConstraints(w.newVerifier(), base, base.SourceRules, requests)); err != nil {
				return err
			}
		}
		crawlers := slices.DeleteFunc(excludePreferenceTokens(crawler.ListDistinguishable(before)), func(c *crawler.Crawler) bool { return !isTarget(c) })
		return w.disallowPaths(before, crawlers, requests)
	})
}

// disallowPaths disallows the requested paths for crawlers. It verifies that no URL becomes
// allowed, that no other URL becomes disallowed, and that other crawlers are unaffected.
func (w *writer) disallowPaths(before *robots.File, crawlers []*crawler.Crawler, requests []disallowRequest) error {
	if err := verify.CheckSize(before, crawler.ListDistinguishable(before)); err != nil {
		return err
	}
	checker := w.newVerifier()
	known := map[*robots.Matcher]*[]overlap.Constraint{}
	err := w.enforceConstraints(crawlers, func(v verify.CrawlerView) *[]overlap.Constraint {
		previousRules := v.SelectGroups(before).Matcher
		if known[previousRules] == nil {
			known[previousRules] = new(buildDisallowConstraints(checker, overlap.NewFileRuleList(before, previousRules), listAllowRules(before, previousRules), requests))
		}
		return known[previousRules]
	})
	if err != nil {
		return err
	}
	var paths []string
	for _, c := range requests {
		paths = append(paths, c.path)
	}
	if err := w.newVerifier().VerifyOnlyDisallows(before, w.file, crawlers, slices.Concat(paths, listQueryOverlaps(w.file))); err != nil {
		return err
	}
	w.noteRetainedAllows(crawlers, paths)
	// A preference token may share their group; a new Disallow grants no permission.
	return w.newVerifier().VerifyUnchanged(before, w.file, excludePreferenceTokens(verify.ListOtherCrawlers(crawlers, before)))
}

// listQueryOverlaps returns the generated overlap patterns that have a path inside their query.
// They unavoidably match its percent-encoded form too.
func listQueryOverlaps(f *robots.File) []string {
	if !strings.Contains(f.Text(), marker.OverlapPrefix) {
		return nil
	}
	var patterns []string
	for _, n := range grouplines.List(f, f.Groups(robots.RFC), grouplines.MatchKind(robots.Disallow)) {
		if pattern := f.Value(n, robots.RFC); robots.HasAlternateEncoding(pattern) && marker.IsOverlapRule(f.Line(n)) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// buildDisallowConstraints requires each path to be disallowed, and its retained Allow patterns to
// keep their decisions. The crawler's Allow rules may add retained patterns.
func buildDisallowConstraints(checker *verify.Verifier, previousRules overlap.RuleList, crawlerRules []overlap.AnnotatedRule, requests []disallowRequest) []overlap.Constraint {
	var constraints []overlap.Constraint
	var allRetained []string
	isRetainedIn := map[[2]string]bool{} // keyed by Allow pattern and path
	for _, c := range requests {
		// If the crawler lacks the Allow, only an exception or an asset pattern justifies overlap
		// rules.
		retained := slices.DeleteFunc(slices.Clone(c.retainedAllows), func(allow string) bool {
			isForAssets := isRetainedAllow(allow, c.path) && overlap.AssetPathRegexp.MatchString(allow)
			return !robots.IsSubset(allow, c.path) && !isForAssets && !isAllowNoOp(checker, previousRules, allow)
		})
		for _, r := range crawlerRules {
			if r.Allow && r.Comment == "" && isRetainedAllow(r.Pattern, c.path) {
				retained = append(retained, r.Pattern)
			}
		}
		if c.yieldsToAllows {
			retained = slices.DeleteFunc(retained, func(allow string) bool { return !robots.IsSubset(allow, c.path) })
		}
		excluded := slices.Clone(retained)
		for _, r := range crawlerRules {
			if c.yieldsToAllows && r.Allow && overlap.TakesPrecedence(r.Pattern, true, overlap.AnnotatedRule{Pattern: c.path}, previousRules.Dialect()) && !isSamePath(r.Pattern, c.path) {
				excluded = append(excluded, r.Pattern)
			}
		}
		for _, allow := range excluded {
			if directory, found := robots.CutIndexPage(allow); found && previousRules.Dialect() == robots.Google {
				excluded = append(excluded, directory+"$")
			}
		}
		rule := robots.Rule{Pattern: c.path}
		constraints = append(constraints, overlap.Constraint{
			Scope: c.path, Excluded: deduplicate(excluded), Expected: overlap.NewRuleList(previousRules.Dialect(), []overlap.AnnotatedRule{{Rule: rule}}),
			Direction: robots.NewlyAllowed, InitialRule: rule, RemovesConflicts: true,
		})
		for _, allow := range retained {
			allRetained = append(allRetained, allow)
			isRetainedIn[[2]string{allow, c.path}] = true
		}
	}
	for _, allow := range deduplicate(allRetained) {
		preserving := overlap.Constraint{Scope: anchorFilePattern(allow), Expected: previousRules, PreservesAccess: true}
		for _, c := range requests {
			if !isRetainedIn[[2]string{allow, c.path}] {
				preserving.Excluded = append(preserving.Excluded, c.path)
			}
		}
		if isAllowNoOp(checker, previousRules, allow) {
			preserving.InitialRule = robots.Rule{Allow: true, Pattern: allow}
		}
		constraints = append(constraints, preserving)
	}
	return constraints
}

// addSharedDisallows adds paths to "*", where Read finds them even while "*" is blocked, and
// creates a group for the crawlers that select none.
func (s *editBatch) addSharedDisallows(paths []string, isTarget func(*crawler.Crawler) bool) {
	var body []string
	for _, path := range paths {
		body = append(body, robots.Rule{Pattern: path}.String())
	}
	addMissingRules := func(m *robots.Matcher) {
		for _, path := range paths {
			if rule := (robots.Rule{Pattern: path}); !overlap.HasRule(m, rule) {
				s.addRule(s.selectTargetGroup(m), overlap.AnnotatedRule{Rule: rule})
			}
		}
	}
	var groups []groupSpec
	if wildcard := crawler.Wildcard.Select(s.File); wildcard.Source == robots.SourceNone {
		groups = append(groups, groupSpec{heading: marker.WildcardHeading, tokens: []string{robots.Wildcard}, body: body})
	} else {
		addMissingRules(wildcard.Matcher)
	}
	// Generated groups without a block mirror "*", even if a wider pattern already covers a path.
	for _, g := range s.Groups(robots.RFC) {
		first := crawler.ResolveToken(s.Value(g.FirstLine, robots.RFC))
		if marker.FindHeading(s.File, g) == "" || !isTarget(first) {
			continue
		}
		if crawlerRules := verify.SelectRFCGroups(first, s.File); crawlerRules.Source == robots.SourceName && crawlerRules.AllowsByDefault() {
			addMissingRules(crawlerRules.Matcher)
		}
	}
	ignoring := groupSpec{heading: marker.IgnoresWildcardHeading}
	for _, c := range excludePreferenceTokens(crawler.ListAll()) {
		if isTarget(c) && c.IgnoresWildcard == crawler.Yes && verify.SelectRFCGroups(c, s.File).Source == robots.SourceNone {
			ignoring.tokens = append(ignoring.tokens, c.Token)
		}
	}
	if len(ignoring.tokens) > 0 {
		ignoring.body = slices.Concat(excludeRateLimits(verify.ListSettings(s.File, verify.SelectWildcardGroups(s.File, robots.RFC).Groups())), body, []string{allowAll.String()})
		groups = append(groups, ignoring)
	}
	s.addGroups(groups)
}
