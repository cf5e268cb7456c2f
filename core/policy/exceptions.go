package policy

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// addExceptions allows the given paths for every crawler without a site-wide block. An exception
// overrides only the private paths that enclose it.
func (w *writer) addExceptions(rawPaths []string) error {
	exceptions, err := normalizeAll(rawPaths, normalizePath)
	if err != nil || len(exceptions) == 0 {
		return err
	}
	private := listPrivatePaths(w.file)
	for _, e := range exceptions {
		if !isStrictlyWithinAny(e, private) {
			return &ValueError{Kind: ConflictingValue, Value: e, Problem: "is not inside a private path, so it needs no exception"}
		}
	}
	overrides := func(r overlap.AnnotatedRule, exception string) bool {
		path := overlap.GetSourcePattern(r)
		isRetained := isRetainedAllow(exception, path)
		if isRetained && overlap.AssetPathRegexp.MatchString(exception) {
			return true // also overrides a wildcard rule in the crawler's named group
		}
		isPrivate := func(listed string) bool { return isSamePath(listed, path) }
		return (isRetained || robots.IsSubset(exception, path)) && slices.ContainsFunc(private, isPrivate)
	}
	return w.runWithSeparation(func() error {
		before := w.file
		if !crawler.Wildcard.Select(before).AllowsByDefault() {
			rules := overlap.AnnotateRules(before, listWildcardRules(before, robots.RFC))
			if err := w.enforceOnBaseRules(buildExceptionConstraints(robots.RFC, rules, exceptions, overrides)); err != nil {
				return err
			}
		}
		unblockedCrawlers := slices.DeleteFunc(excludePreferenceTokens(crawler.ListDistinguishable(before)), func(c *crawler.Crawler) bool { return !c.Select(before).AllowsByDefault() })
		return w.allowPaths(before, unblockedCrawlers, exceptions, overrides)
	})
}

func buildExceptionConstraints(dialect robots.Dialect, rules []overlap.AnnotatedRule, exceptions []string, overrides func(overlap.AnnotatedRule, string) bool) []overlap.Constraint {
	constraints := overlap.BuildAllowConstraints(dialect, rules, exceptions, overrides)
	for i := range constraints {
		b := &constraints[i]
		b.RemovesConflicts = true
		if b.Expected.DecideTypical(b.Scope).Allowed {
			b.InitialRule = robots.Rule{Allow: true, Pattern: b.Scope}
		}
		b.Scope = anchorFilePattern(b.Scope)
	}
	return constraints
}

// allowPaths adds exceptions for crawlers, and verifies that no other decision changes.
func (w *writer) allowPaths(before *robots.File, crawlers []*crawler.Crawler, exceptions []string, overrides func(overlap.AnnotatedRule, string) bool) error {
	if err := verify.CheckSize(before, crawler.ListDistinguishable(before)); err != nil {
		return err
	}
	known := map[*robots.Matcher]*[]overlap.Constraint{}
	err := w.enforceConstraints(crawlers, func(v verify.CrawlerView) *[]overlap.Constraint {
		previousRules := v.SelectGroups(before).Matcher
		if known[previousRules] == nil && previousRules.AllowsByDefault() {
			overlapping := slices.DeleteFunc(previousRules.ListRules(), func(r robots.Rule) bool {
				return !slices.ContainsFunc(exceptions, func(e string) bool { return robots.MayOverlap(r.Pattern, e) })
			})
			known[previousRules] = new(buildExceptionConstraints(v.ViewDialect, overlap.AnnotateRules(before, overlapping), exceptions, overrides))
		}
		return known[previousRules]
	})
	if err != nil {
		return err
	}
	if err := w.newVerifier().VerifyUnchanged(before, w.file, crawlers, exceptions...); err != nil {
		return err
	}
	for _, e := range exceptions {
		stillDisallowed := slices.DeleteFunc(slices.Clone(crawlers), func(c *crawler.Crawler) bool { return c.Select(w.file).DecideTypical(e).Allowed })
		if len(stillDisallowed) > 0 {
			w.addNote("%s stays closed to %s, under a rule written for them.", sanitize.FormatExcerpt(e, 60), formatCrawlerNames(stillDisallowed))
		}
	}
	return w.newVerifier().VerifyUnchanged(before, w.file, verify.ListOtherCrawlers(crawlers, before))
}
