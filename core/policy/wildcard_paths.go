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

// The private paths and exceptions that a file lists.

// trimRedundantWildcards removes repeated and trailing "*" from pattern.
func trimRedundantWildcards(pattern string) string {
	for strings.Contains(pattern, "**") {
		pattern = strings.ReplaceAll(pattern, "**", "*")
	}
	if len(pattern) > 1 {
		pattern = strings.TrimSuffix(pattern, "*")
	}
	return pattern
}

func listWildcardRules(f *robots.File, r robots.Dialect) []robots.Rule {
	return listPathRules(f, verify.SelectWildcardGroups(f, r).Matcher)
}

// buildPrivatePathMatcher returns a matcher for the rules of "*" without its site-wide block.
func buildPrivatePathMatcher(f *robots.File, r robots.Dialect) *robots.Matcher {
	if m := verify.SelectWildcardGroups(f, r).Matcher; m.AllowsByDefault() {
		return m
	}
	return robots.NewMatcher(r, listWildcardRules(f, r))
}

// newPrivatePathPredicate returns a function that reports whether "*" disallows a pattern in either
// dialect, ignoring site-wide blocks.
func newPrivatePathPredicate(f *robots.File) func(pattern string) bool {
	rfc, google := buildPrivatePathMatcher(f, robots.RFC), buildPrivatePathMatcher(f, robots.Google)
	return func(pattern string) bool {
		return !rfc.DecideTypical(pattern).Allowed || !google.DecideTypical(pattern).Allowed
	}
}

// listWildcardPatterns returns the distinct Allow or Disallow patterns of "*", excluding generated
// overlap rules.
func listWildcardPatterns(f *robots.File, allow bool) []string {
	hasOverlaps := strings.Contains(f.Text(), marker.OverlapPrefix) || strings.Contains(f.Text(), marker.AllowedPathComment)
	rules := slices.DeleteFunc(listWildcardRules(f, robots.RFC), func(r robots.Rule) bool {
		return r.Allow != allow || !robots.IsPattern(r.Pattern) || hasOverlaps && overlap.AnnotateRule(f, r).Comment != ""
	})
	patterns := slices.Grow([]string(nil), len(rules))
	seen := make(map[string]struct{}, len(rules))
	for _, r := range rules {
		seen[trimRedundantWildcards(r.Pattern)] = struct{}{}
		if len(seen) > len(patterns) {
			patterns = append(patterns, r.Pattern)
		}
	}
	return patterns
}

// listPrivatePaths returns the private paths, as "*" lists them.
func listPrivatePaths(f *robots.File) []string {
	return listWildcardPatterns(f, false)
}

// listWildcardAllows returns the patterns that "*" allows.
func listWildcardAllows(f *robots.File) []string {
	m := crawler.Wildcard.Select(f).Matcher
	if m.AllowsByDefault() && len(grouplines.List(f, m.Groups(), grouplines.MatchKind(robots.Allow))) == 0 {
		return nil // avoids copying a long list of Disallow rules
	}
	return listWildcardPatterns(f, true)
}

// listExceptions returns the exceptions that "*" makes inside the private paths.
func listExceptions(f *robots.File) []string {
	allows := listWildcardAllows(f)
	if len(allows) == 0 {
		return nil
	}
	blocks := robots.NewMatcher(robots.RFC, slices.DeleteFunc(listWildcardRules(f, robots.RFC), func(r robots.Rule) bool { return r.Allow }))
	return slices.DeleteFunc(allows, func(pattern string) bool { return blocks.DecideTypical(pattern).Allowed })
}
