package publish

import (
	"fmt"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/usagerights"
)

// A setting is a directive other than an access rule, such as a sitemap, a delay, or one permission
// of a usage signal.
type setting struct {
	kind  robots.Kind
	key   string // identifies it within kind: a sitemap's URL, or a signal's path and use
	value string // for a kind that has one value per key
}

const deniedValue = "refused"

// settings maps each setting to the first line that states it.
type settings map[setting]int

func (s settings) add(entry setting, line int) {
	if s[entry] == 0 {
		s[entry] = line
	}
}

// readFileSettings returns the settings of f that apply regardless of group.
func readFileSettings(f *robots.File) settings {
	result := settings{}
	for n := 1; n <= f.LineCount(); n++ {
		switch kind := f.Kind(n, robots.RFC); kind {
		case robots.Sitemap, robots.License, robots.Host, robots.CleanParam:
			if value := f.Value(n, robots.RFC); value != "" {
				result.add(setting{kind: kind, key: decodeNonASCII(value)}, n)
			}
		}
	}
	return result
}

// readGroupSettings returns the settings in the groups of f that m selects.
func readGroupSettings(f *robots.File, m *robots.Matcher) settings {
	result := settings{}
	for _, g := range m.Groups() {
		for n := g.FirstLine; n < g.EndLine; n++ {
			kind := f.Kind(n, robots.RFC)
			if kind.IsGroupSetting() && !kind.IsUsageSignal() && kind != robots.License {
				result.add(setting{kind: kind, value: f.Value(n, robots.RFC)}, n)
			}
		}
	}
	for _, signal := range f.ListSignals(m.Groups()) {
		for _, use := range signal.Kind.ListUses() {
			key := decodeNonASCII(signal.Path) + " " + signal.Kind.FindSignalKey(use)
			switch signal.ResolvePermission(use) {
			case usagerights.Denied:
				result.add(setting{kind: signal.Kind, key: key, value: deniedValue}, signal.Line)
			case usagerights.Granted:
				result.add(setting{kind: signal.Kind, key: key}, signal.Line)
			}
		}
	}
	return result
}

// newSettingsReader returns readGroupSettings for f, memoized by matcher, since thousands of
// crawlers may share one.
func newSettingsReader(f *robots.File) func(*robots.Matcher) settings {
	cache := map[*robots.Matcher]settings{}
	return func(m *robots.Matcher) settings {
		if cache[m] == nil {
			cache[m] = readGroupSettings(f, m)
		}
		return cache[m]
	}
}

// findLostLines returns the lines whose settings other lacks. A setting with a new value is not
// lost, unless its value was deniedValue.
func (s settings) findLostLines(other settings) []int {
	keys := map[setting]bool{}
	for entry := range other {
		keys[setting{kind: entry.kind, key: entry.key}] = true
	}
	var lines []int
	for entry, line := range s {
		stillStated := keys[setting{kind: entry.kind, key: entry.key}]
		if other[entry] == 0 && (!stillStated || entry.value == deniedValue) {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// addSettings records the sitemaps, delays, signals and the like that to lacks.
func (l *lossList) addSettings(to *robots.File, comparison crawler.Comparison) {
	for _, line := range readFileSettings(l.source).findLostLines(readFileSettings(to)) {
		l.add(newSettingLoss(l.source, line), nil)
	}
	before, after := newSettingsReader(l.source), newSettingsReader(to)
	for _, outcome := range comparison.Outcomes {
		lost := before(outcome.Before).findLostLines(after(outcome.After))
		if len(lost) == 0 || outcome.After.AccessScope() == robots.ScopeNone {
			continue // settings are irrelevant to a crawler that may fetch nothing
		}
		for _, line := range lost {
			l.add(newSettingLoss(l.source, line), outcome.Crawlers)
		}
	}
}

func newSettingLoss(f *robots.File, line int) Loss {
	loss := Loss{Kind: LostSetting, Line: line}
	switch kind := f.Kind(line, robots.RFC); {
	case kind == robots.Sitemap:
		loss.Kind = LostSitemap
		loss.Effect = "Without it, the file does not show search engines this list of your pages."
	case kind == robots.CrawlDelay:
		loss.Effect = "Without it, crawlers are not asked to slow down."
	case kind.IsUsageSignal():
		loss.Effect = "Without it, crawlers are not told this wish about the use of your pages."
	default:
		loss.Effect = fmt.Sprintf("Without it, crawlers do not get this %s line.", kind.Key())
	}
	return loss
}
