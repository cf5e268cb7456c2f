package accesslog

import (
	"cmp"
	"slices"
	"strings"

	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// A trap needs at least minTrapRequests requests, and at least 1/minTrapShareDivisor of all allowed
// requests.
const (
	minTrapRequests     = 20
	minTrapShareDivisor = 100
	maxReportedTraps    = 10
)

// Trap is a crawl trap: a query parameter or path pattern that receives many allowed crawler
// requests. Count is the number of requests that its rules would disallow.
type Trap struct {
	Count
	Parameter   string   // the parameter name; "" for a path pattern
	Patterns    []string // the Disallow patterns that match the trap
	Description string   // such as "the parameter sort"
	Example     string
}

// FormatRules returns the lines that block the trap.
func (t Trap) FormatRules() []string {
	rules := make([]string, len(t.Patterns))
	for i, pattern := range t.Patterns {
		rules[i] = robots.FormatLine(robots.Disallow.Key(), pattern)
	}
	return rules
}

// BuildPolicy returns a policy that disallows the trap.
func (t Trap) BuildPolicy() policy.Policy {
	if t.Parameter != "" {
		return policy.Policy{Parameters: policy.Changes{Add: []string{t.Parameter}}}
	}
	return policy.Policy{Private: policy.Changes{Add: t.Patterns}}
}

type trapKind uint8

const (
	parameterTrap    trapKind = iota // ?sort=
	sessionTrap                      // ;jsessionid=
	rootSegmentTrap                  // /search/
	innerSegmentTrap                 // /shop/filter/
	loopTrap                         // /a/img/img/
	longLoopTrap                     // /a/b/a/b/a/
	calendarTrap                     // /events/2093/05
	trapKindCount
)

// trapKinds contains the pattern and description templates of each kind.
var trapKinds = [trapKindCount]struct {
	pattern, description string // KEY is the placeholder for the key
	// minEvidencePercent is the percentage of a key's requests that must be evidence of a trap. A
	// parameter that stylesheets or scripts use must stay allowed.
	minEvidencePercent int
}{
	parameterTrap:    {description: "the parameter KEY", minEvidencePercent: 99},
	sessionTrap:      {pattern: "/*;KEY=", description: "the session code KEY", minEvidencePercent: 99},
	rootSegmentTrap:  {pattern: "/KEY/", description: "the pages under /KEY/", minEvidencePercent: 99},
	innerSegmentTrap: {pattern: "/*/KEY/", description: "paths with /KEY/ in them", minEvidencePercent: 99},
	loopTrap:         {pattern: "/*/KEY/KEY/", description: "paths that repeat /KEY/", minEvidencePercent: 50},
	longLoopTrap:     {pattern: "KEY", description: "paths that loop from KEY", minEvidencePercent: 50},
	calendarTrap:     {pattern: "KEY", description: "an endless calendar at KEY…", minEvidencePercent: 5},
}

type trapStats struct {
	evidenceCount int
	example       string
}

type trapCounter struct {
	requests    int
	kinds       [trapKindCount]topKCounter[trapStats]
	requestKeys []trapKey // the keys already counted for the current request
}

type trapKey struct {
	kind trapKind
	key  string
}

func newTrapCounter() trapCounter {
	var c trapCounter
	for kind := range c.kinds {
		c.kinds[kind].limit = maxNames
	}
	return c
}

func (c *trapCounter) add(rec *record) {
	c.requests++
	c.requestKeys = c.requestKeys[:0]
	path, query, _ := strings.Cut(rec.path, "?")
	for query != "" {
		var pair string
		pair, query, _ = strings.Cut(query, "&")
		if name, _, hasValue := strings.Cut(pair, "="); hasValue {
			c.countKey(parameterTrap, name, rec, !isResource(path))
		}
	}
	if _, after, found := strings.Cut(path, ";"); found {
		if name, _, hasValue := strings.Cut(after, "="); hasValue && isSessionParameter(name) {
			c.countKey(sessionTrap, name, rec, true)
		}
	}
	c.addPathPatterns(path, rec)
}

// addPathPatterns counts the trap patterns in path. It matches only patterns that are rarely
// content; a high request count alone does not indicate a trap.
func (c *trapCounter) addPathPatterns(path string, rec *record) {
	const maxSegments = 20
	var segments [maxSegments]string
	start := 1
	for n := range maxSegments {
		rest := path[start:]
		if year, isDate := parseYearMonth(rest); isDate && n > 0 {
			isOutOfRange := rec.timestamp != 0 && (year > convertTimestamp(rec.timestamp).Year()+1 || year < 1990)
			c.countKey(calendarTrap, path[:start+2], rec, isOutOfRange)
		}
		length := strings.IndexByte(rest, '/')
		if length < 0 {
			return
		}
		segment := rest[:length]
		start += length + 1
		switch {
		case isTrapSegment(segment) && n == 0:
			c.countKey(rootSegmentTrap, segment, rec, !isResource(path))
		case isTrapSegment(segment):
			c.countKey(innerSegmentTrap, segment, rec, !isResource(path))
		case segment == "" || isDigit(segment[0]) || !slices.Contains(segments[:n], segment):
		case n > 1 && segments[n-1] == segment:
			c.countKey(loopTrap, segment, rec, strings.Count(path, "/"+segment) > 2)
		default:
			c.countKey(longLoopTrap, path[:start], rec, strings.Count(path, "/"+segment) > 2)
			return
		}
		segments[n] = segment
	}
}

// countKey counts key at most once per request.
func (c *trapCounter) countKey(kind trapKind, key string, rec *record, isEvidence bool) {
	const maxKeyLength, maxKeys = 100, 50
	found := trapKey{kind: kind, key: key}
	if key == "" || len(key) > maxKeyLength || len(c.requestKeys) == maxKeys || slices.Contains(c.requestKeys, found) {
		return
	}
	c.requestKeys = append(c.requestKeys, found)
	stats := &c.kinds[kind].add(key).data
	if isEvidence {
		stats.evidenceCount++
		if stats.example == "" {
			stats.example = strings.Clone(truncatePath(rec.path))
		}
	}
}

// parseYearMonth returns the year of s if s starts with a date such as 2031/05 or 2031-05.
func parseYearMonth(s string) (year int, ok bool) {
	if len(s) < len("2031/5") || s[0] != '1' && s[0] != '2' || s[4] != '/' && s[4] != '-' {
		return 0, false
	}
	digits := s[5:]
	if end := strings.IndexAny(digits, "/-"); end >= 0 {
		digits = digits[:end]
	}
	number, isYear := parseCount(s[:4])
	month, _ := parseCount(digits)
	return int(number), isYear && 1 <= month && month <= 12
}

func isTrapSegment(name string) bool {
	switch name {
	case "search", "filter", "filters", "sort", "sort-by", "calendar", "wishlist", "cart", "add-to-cart", "product_compare":
		return true
	}
	return false
}

func isSessionParameter(name string) bool {
	name = strings.ToLower(name)
	return name == "sid" || strings.Contains(name, "sess")
}

// isContentParameter reports whether the parameter name usually selects the page's content, so that
// disallowing it would remove real pages from search.
func isContentParameter(name string) bool {
	lower := strings.ToLower(name)
	switch lower {
	case "p", "page", "paged", "pg", "start", "offset", "lang", "language", "locale", "hl", "title", "t", "f", "v", "topic", "thread", "post", "post_type",
		"article", "product", "item", "sku", "slug", "name", "cat", "category", "route", "path", "option", "view", "controller", "module", "url", "w":
		return true
	case "gclid", "fbclid", "msclkid", "srsltid":
		return false
	}
	return strings.HasSuffix(lower, "id") && !isSessionParameter(lower) || strings.HasPrefix(lower, "id_")
}

func (c *trapCounter) listTop() []Trap {
	traps := []Trap{}
	for kind, spec := range trapKinds {
		for _, t := range c.kinds[kind].listTop(maxNames) {
			if t.count < max(minTrapRequests, c.requests/minTrapShareDivisor) {
				break
			}
			if t.data.evidenceCount*100 < t.count*spec.minEvidencePercent || redactIPAddresses(t.key) != t.key {
				continue
			}
			trap := Trap{Count: t.toCount(), Description: strings.ReplaceAll(spec.description, "KEY", sanitize.Escape(t.key)), Example: redactIPAddresses(t.data.example)}
			if trapKind(kind) != parameterTrap {
				trap.Patterns = []string{strings.ReplaceAll(spec.pattern, "KEY", t.key)}
			} else if !isContentParameter(t.key) {
				trap.Parameter, trap.Patterns = t.key, policy.ListParameterPatterns(t.key)
			}
			if len(trap.Patterns) == 0 || strings.ContainsAny(t.key, "*$") || robots.ValidatePath(trap.Patterns[0]).IsError() {
				continue
			}
			covers := func(other Trap) bool { return robots.IsSubset(trap.Patterns[0], other.Patterns[0]) }
			if !slices.ContainsFunc(traps, covers) {
				traps = append(traps, trap)
			}
		}
	}
	slices.SortStableFunc(traps, func(a, b Trap) int { return cmp.Compare(b.Requests, a.Requests) })
	return traps[:min(len(traps), maxReportedTraps)]
}
