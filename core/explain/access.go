package explain

import (
	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// CrawlerAccess summarizes one crawler's access to the whole site.
type CrawlerAccess struct {
	Crawler *crawler.Crawler
	Level   Level
	// PathCount is the number of exceptions at LevelMostlyAllowed and LevelMostlyBlocked, up to
	// maxCountedPaths+1. It is 0 if they could not be counted.
	PathCount int
	// Line is the rule that blocks the site, or else the first that blocks a path, or
	// else the start of the crawler's group. It is 0 if no group applies.
	Line int
	// Unstated is true for a preference token that has no group. Its Level is LevelAllowed, but no
	// usage permission is granted.
	Unstated bool
	Usage    UsagePreference // applies to the pages that the crawler may fetch
}

// Describe returns a short description, such as "Allowed, except 6 paths".
func (a CrawlerAccess) Describe() string {
	switch {
	case a.Unstated:
		return FormatStatus(crawler.StatusNoPreference)
	case a.Crawler.Preference && a.Level == LevelAllowed:
		return FormatStatus(crawler.StatusGranted)
	case a.Crawler.Preference && a.Level == LevelBlocked:
		return FormatStatus(crawler.StatusDenied)
	case a.Crawler.Preference:
		return "Training refused for some paths"
	case a.Usage.Permission == UsageDenied && !a.Level.BlocksSite():
		return "Refused by a signal only"
	case a.Usage.Permission == UsagePartlyDenied && !a.Level.BlocksSite():
		return "Refused in part, by a signal only"
	}
	return textformat.Capitalize(formatLevel(a.Level, a.PathCount, a.Crawler.IsCompliant()))
}

// An AccessReader computes the access of crawlers under one file, and caches the result for each
// rule set. It is not safe for concurrent use.
type AccessReader struct {
	file        *robots.File
	signals     *signalIndex
	rules       map[*robots.Matcher]*ruleSummary
	preferences map[preferenceKey]UsagePreference
}

// A ruleSummary is the site-wide effect of one rule set.
type ruleSummary struct {
	level     Level
	line      int
	pathCount int
}

// NewAccessReader returns a reader of f.
func NewAccessReader(f *robots.File) *AccessReader {
	return &AccessReader{
		file:        f,
		signals:     newSignalIndex(f),
		rules:       map[*robots.Matcher]*ruleSummary{},
		preferences: map[preferenceKey]UsagePreference{},
	}
}

// ReadAccess returns the access of c, with the usage preference for c.Purpose.
func (r *AccessReader) ReadAccess(c *crawler.Crawler) CrawlerAccess {
	return r.ReadAccessForPurpose(c, c.Purpose)
}

// ReadAccessForPurpose is ReadAccess for another purpose p that c serves, as Bingbot serves AI
// training.
func (r *AccessReader) ReadAccessForPurpose(c *crawler.Crawler, p crawler.Purpose) CrawlerAccess {
	selection := c.Select(r.file)
	rules := r.summarizeRules(selection.Matcher)
	a := CrawlerAccess{Crawler: c, Level: rules.level, PathCount: rules.pathCount, Line: rules.line, Unstated: c.IsPreferenceUnstated(selection)}
	if !c.Preference {
		a.Usage = r.getUsagePreference(selection.Matcher, p.Use())
	}
	return a
}

// neutralURL represents the pages that no specific rule or signal path matches.
var neutralURL, _ = robots.ParseURL("/!!")

func (r *AccessReader) summarizeRules(m *robots.Matcher) *ruleSummary {
	if known := r.rules[m]; known != nil {
		return known
	}
	s := &ruleSummary{level: computeLevel(m)}
	if s.level != LevelAllowed && s.level != LevelBlocked {
		s.pathCount, s.line = countExceptions(m)
	}
	if s.level.BlocksSite() {
		s.line = m.Decide(neutralURL).Line
	}
	if s.line == 0 {
		if groups := m.Groups(); len(groups) > 0 {
			s.line = groups[0].FirstLine
		}
	}
	r.rules[m] = s
	return s
}
