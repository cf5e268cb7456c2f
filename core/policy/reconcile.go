package policy

import (
	"cmp"
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/robots"
)

// MergeSources are the two files that a merge combines.
type MergeSources struct {
	Live, Draft *robots.File
	// IsUnblockRequested reports whether the user requested removal of the live file's block of a
	// crawler.
	IsUnblockRequested func(*crawler.Crawler) bool
}

// UnrequestedChange is a decision of a merged file that neither source requests: it disallows a URL
// that both allow, or allows one that the live file disallows and no exception of the draft covers.
type UnrequestedChange struct {
	Crawler *crawler.Crawler
	URL     robots.URL // zero if the files could not be compared
	Allowed bool
}

// maxReconcileRounds limits the iterations of Reconcile. Fixing one violation can cause another.
const maxReconcileRounds = 4

// Reconcile edits merged until it has no unrequested change. If that fails, it makes no edit and
// returns one example for each affected set of crawlers.
func Reconcile(ctx context.Context, merged *robots.File, sources MergeSources) (Result, []UnrequestedChange, error) {
	var remaining []UnrequestedChange
	result, err := runWriter(ctx, merged, func(w *writer) error {
		for _, separates := range []bool{false, true} {
			if w.runTransaction(func() error { return w.reconcileMerge(sources, separates) }) == nil {
				return nil
			}
		}
		for _, class := range w.listMergeClasses(sources) {
			if class.violation != nil {
				remaining = append(remaining, *class.violation)
			}
		}
		return nil
	})
	return result, remaining, err
}

// mergeClass holds crawlers that follow the same rules in the live, draft and merged files.
type mergeClass struct {
	crawlers    []*crawler.Crawler
	merged      *robots.Matcher
	constraints []overlap.Constraint
	violation   *UnrequestedChange // nil if there is none
}

// reconcileMerge fixes the violations. With separates, each affected class first gets its own
// group, for classes that share a group and need opposite rules in it.
func (w *writer) reconcileMerge(sources MergeSources, separates bool) error {
	for round := 0; ; round++ {
		affected := selectAffectedClasses(w.listMergeClasses(sources))
		switch {
		case len(affected) == 0:
			if round > 0 {
				w.removeRedundantGroups(false)
			}
			return nil
		case round == maxReconcileRounds:
			return verify.ErrNoConvergence
		}
		var crawlers []*crawler.Crawler
		classByCrawler := map[*crawler.Crawler]*mergeClass{}
		for _, class := range affected {
			if separates && round == 0 && !slices.Contains(class.crawlers, crawler.Wildcard) {
				if err := w.separateCrawlers(class.crawlers); err != nil {
					return err
				}
			}
			crawlers = append(crawlers, class.crawlers...)
			for _, c := range class.crawlers {
				classByCrawler[c] = class
			}
		}
		err := w.solveConstraints(false, crawlers, func(v verify.CrawlerView) *[]overlap.Constraint {
			if v.ViewDialect != v.Dialect {
				return nil
			}
			return &classByCrawler[v.Crawler].constraints
		})
		if err != nil {
			return err
		}
	}
}

// selectAffectedClasses returns the classes that have a violation or share a group with one that has.
func selectAffectedClasses(classes []*mergeClass) []*mergeClass {
	affectedGroups := map[int]bool{}
	for _, class := range classes {
		for _, g := range class.merged.Groups() {
			affectedGroups[g.FirstLine] = affectedGroups[g.FirstLine] || class.violation != nil
		}
	}
	return slices.DeleteFunc(classes, func(class *mergeClass) bool {
		return class.violation == nil && !slices.ContainsFunc(class.merged.Groups(), func(g robots.Group) bool { return affectedGroups[g.FirstLine] })
	})
}

func (w *writer) listMergeClasses(sources MergeSources) []*mergeClass {
	type classKey struct {
		live, draft, merged *robots.Matcher
		isUnblockRequested  bool
	}
	var classes []*mergeClass
	byKey := map[classKey]*mergeClass{}
	checker := w.newVerifier()
	for _, c := range excludePreferenceTokens(crawler.ListDistinguishable(sources.Live, sources.Draft, w.file)) {
		if !verify.IsActiveCrawler(c, w.file) {
			continue
		}
		key := classKey{c.Select(sources.Live).Matcher, c.Select(sources.Draft).Matcher, c.Select(w.file).Matcher, sources.IsUnblockRequested(c)}
		if byKey[key] == nil {
			class := &mergeClass{merged: key.merged}
			live, draft := overlap.NewFileRuleList(sources.Live, key.live), overlap.NewFileRuleList(sources.Draft, key.draft)
			class.constraints = buildAllowedConstraints(checker, live, draft, key.merged)
			if !key.isUnblockRequested {
				class.constraints = append(class.constraints, buildBlockedConstraints(checker, live, draft, key.merged)...)
			}
			class.violation = findViolation(checker, c, class.constraints, key.merged)
			// A fix must not undo a Disallow of the draft that the merge has applied.
			if key.draft.AllowsByDefault() && class.violation != nil || checker.FindNewlyAllowed(key.draft, key.merged).Equivalence() == robots.Same {
				class.constraints = append(class.constraints, overlap.Constraint{Expected: draft, Direction: robots.NewlyAllowed})
			}
			byKey[key] = class
			classes = append(classes, class)
		}
		byKey[key].crawlers = append(byKey[key].crawlers, c)
	}
	return classes
}

// buildAllowedConstraints requires merged to allow what both files allow. The draft allows a URL
// if one of its Allow rules matches, or none, and no longer Disallow does.
func buildAllowedConstraints(checker *verify.Verifier, live, draft overlap.RuleList, merged *robots.Matcher) []overlap.Constraint {
	if checker.FindNewlyAllowed(merged, live.Matcher).Equivalence() == robots.Same {
		return nil
	}
	comparison := checker.Compare(draft.Matcher, merged, robots.Query{Direction: robots.NewlyBlocked})
	var allows []string
	for _, change := range comparison.Changes {
		allows = append(allows, draft.FindDecidingRule(change.Before).Pattern)
	}
	if comparison.Incomplete {
		return []overlap.Constraint{{Expected: live, Direction: robots.NewlyBlocked}}
	}
	var constraints []overlap.Constraint
	for _, allow := range deduplicate(allows) {
		constraint := overlap.Constraint{Scope: cmp.Or(allow, "/"), Expected: live, Direction: robots.NewlyBlocked, RemovesConflicts: true}
		for rule := range draft.EachRule {
			if !rule.Allow && robots.IsPattern(rule.Pattern) && overlap.TakesPrecedence(rule.Pattern, false, overlap.AnnotatedRule{Pattern: allow}, draft.Dialect()) {
				constraint.Excluded = append(constraint.Excluded, rule.Pattern)
			}
		}
		constraints = append(constraints, constraint)
	}
	return constraints
}

// buildBlockedConstraints requires merged to disallow what live disallows. An exception of draft
// overrides only the live rules that enclose it, and only where draft allows the URL.
func buildBlockedConstraints(checker *verify.Verifier, live, draft overlap.RuleList, merged *robots.Matcher) []overlap.Constraint {
	var exceptions []string
	if checker.FindNewlyAllowed(live.Matcher, merged).Equivalence() != robots.Same {
		disallows := robots.NewMatcher(draft.Dialect(), slices.DeleteFunc(draft.ListRules(), func(r robots.Rule) bool { return r.Allow }))
		for rule := range draft.EachRule {
			if rule.Allow && !grouplines.IsSiteWide(rule) && !disallows.DecideTypical(rule.Pattern).Allowed && !live.DecideTypical(rule.Pattern).Allowed {
				exceptions = append(exceptions, rule.Pattern)
			}
		}
	}
	constraints := []overlap.Constraint{{Expected: live, Direction: robots.NewlyAllowed, Excluded: exceptions}}
	for _, allowConstraint := range overlap.BuildAllowConstraints(live.Dialect(), overlap.AnnotateRules(live.SourceFile, live.ListRules()), deduplicate(exceptions), encloses) {
		allowConstraint.Scope, allowConstraint.Direction = anchorFilePattern(allowConstraint.Scope), robots.NewlyAllowed
		constraints = append(constraints, allowConstraint, overlap.Constraint{Scope: allowConstraint.Scope, Expected: draft, Direction: robots.NewlyAllowed, Excluded: listAllows(live)})
	}
	return constraints
}

// listAllows returns the patterns of the Allow rules that are not site-wide.
func listAllows(rules overlap.RuleList) []string {
	var patterns []string
	for rule := range rules.EachRule {
		if rule.Allow && !grouplines.IsSiteWide(rule) {
			patterns = append(patterns, rule.Pattern)
		}
	}
	return patterns
}

// findViolation returns a decision of actual that violates one of the constraints, or nil.
func findViolation(checker *verify.Verifier, c *crawler.Crawler, constraints []overlap.Constraint, actual *robots.Matcher) *UnrequestedChange {
	for _, b := range constraints {
		excluded := b.ListRelevantExclusions()
		result := robots.Compare(checker.Budget, b.Expected.MaskPatterns(excluded...), actual.MaskPatterns(excluded...), robots.Query{Direction: b.Direction, ScopePattern: b.Scope, MaxChanges: 1})
		switch result.Equivalence() {
		case robots.Different:
			return &UnrequestedChange{Crawler: c, URL: result.Changes[0].URL, Allowed: result.Changes[0].After.Allowed}
		case robots.Undecided:
			return &UnrequestedChange{Crawler: c}
		}
	}
	return nil
}
