package policy

import (
	"regexp"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// Allow rules that keep precedence inside a private path.

var singleFileRegexp = regexp.MustCompile(`^/[^*?]*\.[a-zA-Z][a-zA-Z0-9]{1,4}\$?$`)

// isRetainedAllow reports whether allow keeps precedence over path. A wildcard Disallow is not
// intended to cover page resources or an individually allowed file.
func isRetainedAllow(allow, path string) bool {
	return strings.Contains(trimRedundantWildcards(path), "*") && robots.MayOverlap(allow, path) &&
		(singleFileRegexp.MatchString(allow) || overlap.AssetPathRegexp.MatchString(allow)) && !robots.IsSubset(path, allow) && robots.ComputePatternLength(allow, robots.RFC) >= robots.ComputePatternLength(path, robots.RFC)
}

// listOverlappingAllows returns the Allow patterns of "*" that allow part of the listed path. An
// Allow that covers all of path is a mistake to fix, and is not returned.
func (w *writer) listOverlappingAllows(path string) []string {
	overlapping := slices.DeleteFunc(listWildcardRules(w.file, robots.RFC), func(r robots.Rule) bool { return !robots.MayOverlap(r.Pattern, path) })
	var allows []string
	for _, r := range robots.Dialects {
		rules := overlap.NewRuleList(r, overlap.AnnotateRules(w.file, overlapping))
		if !rules.DecideTypical(path).Allowed {
			for _, allow := range listEffectiveAllows(w.newVerifier(), rules, path) {
				allows = append(allows, allow.Pattern)
			}
		}
	}
	return deduplicate(allows)
}

// listEffectiveAllows returns the Allow rules that decide some URL inside path.
func listEffectiveAllows(checker *verify.Verifier, rules overlap.RuleList, path string) []overlap.AnnotatedRule {
	blocked := robots.NewMatcher(rules.Dialect(), []robots.Rule{{Pattern: path}})
	var allows []overlap.AnnotatedRule
	for _, change := range checker.Compare(blocked, rules.Matcher, robots.Query{Direction: robots.NewlyAllowed, ScopePattern: path}).Changes {
		if change.After.Line > 0 {
			allows = append(allows, rules.FindDecidingRule(change.After))
		}
	}
	return allows
}

func listAllowRules(f *robots.File, m *robots.Matcher) []overlap.AnnotatedRule {
	var allows []overlap.AnnotatedRule
	for r := range m.EachRule {
		if r.Allow {
			allows = append(allows, overlap.AnnotateRule(f, r))
		}
	}
	return allows
}

// isAllowNoOp reports whether every rule that disallows part of pattern is longer than an Allow for
// pattern.
func isAllowNoOp(checker *verify.Verifier, rules overlap.RuleList, pattern string) bool {
	dialect := rules.Dialect()
	blockedByShorter := robots.Query{Direction: robots.NewlyBlocked, ScopePattern: pattern, MaxLength: robots.ComputePatternLength(pattern, dialect), MaxChanges: 1}
	return checker.Compare(robots.NewMatcher(dialect, nil), rules.Matcher, blockedByShorter).Equivalence() == robots.Same
}

// noteRetainedAllows adds a note that lists the Allow rules still effective inside paths.
func (w *writer) noteRetainedAllows(crawlers []*crawler.Crawler, paths []string) {
	var retained []string
	checker, seen := w.newVerifier(), map[*robots.Matcher]bool{}
	for _, c := range crawlers {
		m := c.Select(w.file).Matcher
		if seen[m] {
			continue
		}
		seen[m] = true
		if !slices.ContainsFunc(listAllowRules(w.file, m), func(r overlap.AnnotatedRule) bool { return !grouplines.IsSiteWide(r.Rule) }) {
			continue
		}
		for _, path := range paths {
			for _, allow := range listEffectiveAllows(checker, overlap.NewFileRuleList(w.file, m), path) {
				retained = append(retained, sanitize.FormatExcerpt(overlap.GetSourcePattern(allow), 60))
			}
		}
	}
	retained = deduplicate(retained)
	if len(retained) > 0 {
		w.addNote("Crawlers may still fetch %s there, because your Allow rules for those URLs stay in force.", textformat.FormatList(retained, 3))
	}
}

// anchorFilePattern limits the pattern of one file to that file, and returns any other pattern
// unchanged. URLs that only start with the file's name are not worth overlap rules.
func anchorFilePattern(pattern string) string {
	if singleFileRegexp.MatchString(pattern) {
		return strings.TrimSuffix(pattern, "$") + "$"
	}
	return pattern
}
