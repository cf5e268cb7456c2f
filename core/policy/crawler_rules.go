package policy

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/robots"
)

// Disallowing and allowing paths for specific crawlers.

func parseCrawler(name string) (*crawler.Crawler, error) {
	c, err := crawler.ParseName(name)
	if err != nil {
		return nil, &ValueError{Kind: InvalidValue, Problem: err.Error()}
	}
	return c, nil
}

// editCrawlerRules disallows paths and adds exceptions for the crawlers in names, in groups that no
// other crawler selects.
func (w *writer) editCrawlerRules(names, rawPaths, rawExceptions []string) error {
	var crawlers []*crawler.Crawler
	for _, name := range names {
		c, err := parseCrawler(name)
		if err != nil {
			return err
		}
		if c.IsPreferenceUnstated(c.Select(w.file)) {
			return &ValueError{Kind: UnsupportedSetting, Value: c.Token, Problem: "states a preference: a group that refuses one path would grant all the others"}
		}
		crawlers = append(crawlers, c)
	}
	paths, err := normalizeAll(rawPaths, normalizePath)
	if err != nil {
		return err
	}
	exceptions, err := normalizeAll(rawExceptions, normalizePath)
	if err != nil {
		return err
	}
	// Exceptions are added first, so that they do not override a new Disallow inside them.
	if err := w.allowForCrawlers(crawlers, exceptions); err != nil {
		return err
	}
	return w.disallowForCrawlers(crawlers, paths)
}

func (w *writer) disallowForCrawlers(crawlers []*crawler.Crawler, paths []string) error {
	rules := buildDisallowRules(paths)
	var requests []disallowRequest
	for _, path := range paths {
		requests = append(requests, disallowRequest{path: path})
	}
	checker := w.newVerifier()
	crawlers = slices.DeleteFunc(slices.Clone(crawlers), func(c *crawler.Crawler) bool {
		return checker.FindNewlyAllowed(robots.NewMatcher(c.Dialect, rules), c.Select(w.file).Matcher).Equivalence() == robots.Same
	})
	if len(crawlers) == 0 {
		return nil
	}
	if err := w.separateCrawlers(crawlers); err != nil {
		return err
	}
	return w.runTransaction(func() error { return w.disallowPaths(w.file, crawlers, requests) })
}

func (w *writer) allowForCrawlers(crawlers []*crawler.Crawler, exceptions []string) error {
	crawlers = slices.DeleteFunc(slices.Clone(crawlers), func(c *crawler.Crawler) bool {
		selection := c.Select(w.file)
		return !selection.AllowsByDefault() || !slices.ContainsFunc(exceptions, func(e string) bool { return !selection.DecideTypical(e).Allowed })
	})
	if len(crawlers) == 0 {
		return nil
	}
	if err := w.separateCrawlers(crawlers); err != nil {
		return err
	}
	return w.runTransaction(func() error { return w.allowPaths(w.file, crawlers, exceptions, encloses) })
}

// encloses reports whether the source pattern of r matches every URL that path matches.
func encloses(r overlap.AnnotatedRule, path string) bool {
	return robots.IsSubset(path, overlap.GetSourcePattern(r))
}
