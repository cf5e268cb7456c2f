package verify

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// GetSettings returns the Crawl-delay and signal lines that apply to c, with their saved-value
// comments.
func (p *Verifier) GetSettings(f *robots.File, c *crawler.Crawler) []string {
	m := SelectRFCGroups(c, f).Matcher
	settings, known := p.settings[m]
	if !known {
		settings = slices.Clip(ListSettings(f, m.Groups()))
		p.settings[m] = settings
	}
	return settings
}

// ListSettings returns the distinct setting lines of groups, with their saved-value comments.
func ListSettings(f *robots.File, groups []robots.Group) []string {
	var texts []string
	seen := map[string]bool{}
	for _, n := range grouplines.List(f, groups, robots.Kind.IsGroupSetting) {
		text := f.RuleText(n)
		if seen[text] || marker.GetTrailingComment(f, n) == marker.AllowedPathComment {
			continue
		}
		seen[text] = true
		for _, m := range marker.ListSavedValues(f, n) {
			texts = append(texts, f.Line(m.Line).Text)
		}
		texts = append(texts, text)
	}
	return texts
}

// HasSameSettings reports whether c has the same set of setting lines in a and b.
func (p *Verifier) HasSameSettings(c *crawler.Crawler, a, b *robots.File) bool {
	listSorted := func(f *robots.File) []string {
		return slices.Compact(slices.Sorted(slices.Values(p.GetSettings(f, c))))
	}
	return slices.Equal(p.GetSettings(a, c), p.GetSettings(b, c)) || slices.Equal(listSorted(a), listSorted(b))
}
