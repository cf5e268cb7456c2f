package policy

import (
	"maps"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/robots"
)

// Lines that affect no decision: Crawl-delay, Sitemap and the generated header comments.

func listDelayLines(f *robots.File, c *crawler.Crawler) []int {
	return grouplines.List(f, c.Select(f).Groups(), grouplines.MatchKind(robots.CrawlDelay))
}

func getDelay(f *robots.File, c *crawler.Crawler) string {
	if lines := listDelayLines(f, c); len(lines) > 0 {
		return f.Value(lines[0], robots.RFC)
	}
	return ""
}

func (w *writer) setDelays(delays map[string]string) error {
	for _, token := range slices.Sorted(maps.Keys(delays)) {
		c := crawler.ResolveToken(token)
		if getDelay(w.file, c) == delays[token] {
			continue
		}
		if c.CrawlDelay != crawler.Yes {
			return &ValueError{Kind: UnsupportedSetting, Value: token, Problem: "is not known to read Crawl-delay"}
		}
		delay, err := normalizeDelay(delays[token])
		if err != nil {
			return err
		}
		if err := w.separateCrawlers([]*crawler.Crawler{c}); err != nil {
			return err
		}
		if err := w.applyEquivalentEdits(func(s *editBatch) { s.setDelay(c, delay) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *editBatch) setDelay(c *crawler.Crawler, delay string) {
	lines := listDelayLines(s.File, c)
	for _, n := range lines {
		s.Remove(n)
	}
	switch line := robots.CrawlDelay.Key() + ": " + delay; {
	case delay == "":
	case len(lines) > 0:
		s.Set(lines[0], line)
	default:
		s.InsertBefore(c.Select(s.File).Groups()[0].LastUserAgentLine+1, line)
	}
}

func (w *writer) setSitemaps(requested Changes) error {
	add, err := normalizeAll(requested.Add, normalizeSitemap)
	if err != nil || len(add)+len(requested.Remove) == 0 {
		return err
	}
	return w.applyEquivalentEdits(func(s *editBatch) {
		existing := s.ListSitemapLines()
		var listed []string
		for _, n := range existing {
			sitemapURL := s.Value(n, robots.RFC)
			listed = append(listed, strings.TrimSpace(sitemapURL))
			if slices.Contains(requested.Remove, sitemapURL) {
				s.Remove(n)
			}
		}
		add = Difference(add, listed)
		for i, sitemapURL := range add {
			add[i] = robots.Sitemap.Key() + ": " + sitemapURL
		}
		switch {
		case len(add) == 0:
			for _, n := range existing {
				if s.IsChanged(n) {
					s.CollapseBlankLines(n, n)
				}
			}
		case len(existing) > 0:
			s.InsertBefore(existing[len(existing)-1]+1, add...)
		default:
			s.InsertParagraph(s.End(), add)
		}
	})
}

const (
	ownerMarker  = "# Owner: "
	reviewMarker = "# Review by: "
)

// findHeaderComment returns the line number and value of the leading comment with the given marker,
// or 0.
func findHeaderComment(f *robots.File, prefix string) (line int, value string) {
	for n := 1; n <= f.LineCount() && f.Kind(n, robots.RFC).IsBlankOrComment(); n++ {
		if value, ok := strings.CutPrefix(f.Line(n).Text, prefix); ok {
			return n, strings.TrimSpace(value)
		}
	}
	return 0, ""
}

func (w *writer) setHeader(p Policy) error {
	if err := w.setComment(ownerMarker, p.Owner, normalizeText); err != nil {
		return err
	}
	return w.setComment(reviewMarker, p.ReviewDate, normalizeDate)
}

func (w *writer) setComment(prefix string, rawValue *string, normalize func(string) (string, error)) error {
	n, old := findHeaderComment(w.file, prefix)
	if rawValue == nil || *rawValue == old {
		return nil
	}
	value, err := normalize(*rawValue)
	if err != nil || value == old {
		return err
	}
	return w.applyEquivalentEdits(func(s *editBatch) {
		switch {
		case value == "":
			s.Delete(n)
		case n > 0:
			s.Replace(n, prefix+value)
		default:
			header, _ := findHeaderComment(s.File, draftHeader)
			owner, _ := findHeaderComment(s.File, ownerMarker)
			s.InsertBefore(max(header, owner)+1, prefix+value)
		}
	})
}
