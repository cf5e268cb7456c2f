package policy

import (
	"context"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// A PathScope is one URL path or one path prefix.
type PathScope struct {
	Path     string // includes the query, as in robots.URL
	IsPrefix bool
}

func (p PathScope) buildPattern() (string, error) {
	if strings.ContainsAny(p.Path, "*$") {
		return "", &ValueError{Kind: InvalidValue, Value: p.Path, Problem: "holds a * or a $, which no rule can match as such for every crawler: choose its folder"}
	}
	if p.IsPrefix {
		return normalizePathPrefix(p.Path)
	}
	return normalizePath(p.Path + "$")
}

// DisallowScope returns the smallest edit that disallows a scope for the crawler with token or, if
// token is "", for every crawler.
func DisallowScope(ctx context.Context, f *robots.File, scope PathScope, token string) (Result, error) {
	pattern, err := scope.buildPattern()
	if err != nil {
		return Result{}, err
	}
	return Apply(ctx, f, Policy{TargetTokens: filterNonEmpty(token), Private: Changes{Add: []string{pattern}}})
}

// AllowScope returns the smallest edit that allows a scope for the crawler with token or, if token
// is "", for search engines and every crawler without a site-wide block.
func AllowScope(ctx context.Context, f *robots.File, scope PathScope, token string) (Result, error) {
	pattern, err := scope.buildPattern()
	if err != nil {
		return Result{}, err
	}
	var targets *crawler.Crawler
	if token != "" {
		targets, err = parseCrawler(token)
		if err != nil {
			return Result{}, err
		}
	}
	return runWriter(ctx, f, func(w *writer) error { return w.allowPattern(pattern, targets) })
}

// allowPattern overrides the Disallow rules that enclose pattern, for one crawler or, if that is
// nil, for search engines and unnamed crawlers.
func (w *writer) allowPattern(pattern string, targets *crawler.Crawler) error {
	crawlers := []*crawler.Crawler{targets}
	if targets == nil {
		crawlers = append(crawler.ListSearchEngines(), crawler.Wildcard)
		if err := w.applyPolicy(buildAllowPolicy(marker.StripGeneratedBlocks(w.file), pattern)); err != nil {
			return err
		}
	}
	p := Policy{Crawlers: map[string]Access{}}
	for _, c := range crawlers {
		selection := c.Select(w.file).Matcher
		access := classifyAccess(selection)
		switch {
		case selection.DecideTypical(pattern).Allowed:
		case access.Mode == Custom:
			return verify.ErrTooComplex
		case access.Mode.IsBlocked() && pattern == homePattern:
			p.Crawlers[c.Token] = Access{Mode: HomeOnly, AllowedPaths: access.AllowedPaths}
		case access.Mode.IsBlocked():
			p.Crawlers[c.Token] = Access{Mode: access.Mode, AllowedPaths: append(access.AllowedPaths, pattern)}
		default:
			p.TargetTokens, p.Public.Add = append(p.TargetTokens, c.Token), []string{pattern}
		}
	}
	return w.applyPolicy(p)
}

// buildAllowPolicy returns a policy that removes pattern from the private paths, or adds it as an
// exception.
func buildAllowPolicy(f *robots.File, pattern string) Policy {
	private := listPrivatePaths(f)
	listed := slices.IndexFunc(private, func(path string) bool { return trimRedundantWildcards(path) == pattern })
	switch {
	case isStrictlyWithinAny(pattern, private):
		return Policy{Public: Changes{Add: []string{pattern}}}
	case listed >= 0:
		return Policy{Private: Changes{Remove: []string{private[listed]}}}
	}
	return Policy{}
}
