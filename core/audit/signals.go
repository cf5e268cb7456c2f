package audit

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize/english"

	"robotsmith/core/robots"
	"robotsmith/core/usagerights"
)

// Checks for usage signals. FixAll changes none of them, because only the user can choose a usage
// permission.

func checkSignalInvalid(p *pass) []occurrence {
	return p.checkLines(func(l robots.Line) *occurrence {
		if l.Kind == robots.License {
			return checkLicense(l)
		}
		if h := checkSignal(l, p.file.Signal(l.Number)); h != nil {
			return h
		}
		if _, inGroup := p.file.FindGroupAt(l.Number, robots.RFC); !inGroup {
			return &occurrence{Diagnostic: newLineDiagnostic(l, "This signal is addressed to no crawler, because no User-agent line comes before it."), kind: "outside"}
		}
		return nil
	}, robots.ContentSignal, robots.ContentUsage, robots.License)
}

func checkLicense(l robots.Line) *occurrence {
	valueError := robots.ValidateURL(l.Value)
	switch {
	case valueError == nil:
		return nil
	case valueError.Kind == robots.URLCredentials:
		return &occurrence{Diagnostic: newValueDiagnostic(l, "Anyone can read the login in this address, because this file is public."), kind: "login"}
	}
	return &occurrence{
		Diagnostic: newValueDiagnostic(l, "Crawlers cannot find the licence, because %s is not a full public address, such as https://example.com/license.xml.", quoteExcerpt(l.Value)),
		kind:       "license",
	}
}

// isInvalidSignalItem reports whether item has a defect. Content-Usage permits unknown keys.
func isInvalidSignalItem(kind robots.Kind, item robots.SignalItem) bool {
	return item.Defect != robots.NoSignalDefect && (kind != robots.ContentUsage || item.Defect != robots.UnknownKey)
}

func checkSignal(l robots.Line, s robots.Signal) *occurrence {
	index := slices.IndexFunc(s.Items, func(item robots.SignalItem) bool { return isInvalidSignalItem(s.Kind, item) })
	if index < 0 {
		return nil
	}
	item := s.Items[index]
	text := quoteExcerpt(cmp.Or(item.Text, l.Value))
	example := robots.Signal{Kind: s.Kind, Items: []robots.SignalItem{
		robots.NewSignalItem(s.Kind, usagerights.SearchUse, usagerights.Granted),
		robots.NewSignalItem(s.Kind, usagerights.TrainingUse, usagerights.Denied),
	}}
	h := &occurrence{}
	switch {
	case s.Malformed:
		h.Diagnostic = newValueDiagnostic(l, "This whole line states no preference, because %s breaks its form, which is %s.", text, quoteExcerpt(example.String()))
	case item.Defect == robots.ForeignKey:
		h.Diagnostic = newValueDiagnostic(l, "%s states no preference, because that key belongs to the other kind of signal; %s calls it %s.",
			text, s.Kind.Key(), quoteExcerpt(s.Kind.FindSignalKey(item.Use)))
	default:
		h.Diagnostic = newValueDiagnostic(l, "%s states no preference, because the line takes the form %s.", text, quoteExcerpt(example.String()))
	}
	if corrected, ok := correctSignal(s); ok {
		h.kind = "respell"
		h.fixes = []suggestedFix{newManualFix("Respell the signal", newReplaceEdit(l.ContentSpan(), corrected.String()))}
	}
	return h
}

// correctSignal rewrites each invalid item of s in its intended form. It returns false if any
// intent is ambiguous.
func correctSignal(s robots.Signal) (robots.Signal, bool) {
	corrected := robots.Signal{Kind: s.Kind, Path: s.Path}
	for _, item := range s.Items {
		switch {
		case !isInvalidSignalItem(s.Kind, item):
			corrected.Items = append(corrected.Items, item)
		case item.Use == usagerights.NoUse || item.IntendedPermission == usagerights.Unstated:
			return robots.Signal{}, false
		default:
			corrected.Items = append(corrected.Items, robots.NewSignalItem(s.Kind, item.Use, item.IntendedPermission))
		}
	}
	return corrected, true
}

// indexSignalsByGroup returns the readable signals, by the first line of their group.
func (p *pass) indexSignalsByGroup() map[int][]robots.Signal {
	byGroup := map[int][]robots.Signal{}
	for n := 1; n <= p.file.LineCount(); n++ {
		if !p.getKind(n).IsUsageSignal() || !p.isReadable(n) {
			continue
		}
		g, inGroup := p.file.FindGroupAt(n, robots.RFC)
		if s := p.file.Signal(n); inGroup && !s.Malformed {
			byGroup[g.FirstLine] = append(byGroup[g.FirstLine], s)
		}
	}
	return byGroup
}

func collectSignals(rules *robots.Matcher, byGroup map[int][]robots.Signal) []robots.Signal {
	var signals []robots.Signal
	for _, g := range rules.Groups() {
		signals = append(signals, byGroup[g.FirstLine]...)
	}
	return signals
}

// selectRFCRules returns v with its groups under RFC 9309, because Google's parser does not support
// signals.
func (p *pass) selectRFCRules(v crawlerRules) crawlerRules {
	return crawlerRules{Crawler: v.Crawler, rules: p.file.Select(v.AgentWithDialect(robots.RFC))}
}

// A locatedSignalItem is a signal item with its line number.
type locatedSignalItem struct {
	line int
	robots.SignalItem
}

func checkSignalConflict(p *pass) []occurrence {
	byGroup := p.indexSignalsByGroup()
	if len(byGroup) == 0 {
		return nil
	}
	type signalKey struct {
		path string
		use  usagerights.Use
	}
	var occurrences []occurrence
	reported := map[int]bool{}
	for v := range p.iterateRuleSets() {
		previousItems := map[signalKey]locatedSignalItem{}
		for _, s := range collectSignals(p.selectRFCRules(v).rules.Matcher, byGroup) {
			for _, item := range s.Items {
				if item.Defect != robots.NoSignalDefect || item.Use == usagerights.NoUse {
					continue
				}
				key := signalKey{path: cmp.Or(s.Path, "/"), use: item.Use}
				earlier, found := previousItems[key]
				current := locatedSignalItem{line: s.Line, SignalItem: item}
				if found && earlier.IntendedPermission != item.IntendedPermission && !reported[s.Line] {
					reported[s.Line] = true
					occurrences = append(occurrences, p.reportSignalConflict(earlier, current))
				}
				previousItems[key] = current
			}
		}
	}
	return occurrences
}

func (p *pass) reportSignalConflict(earlier, later locatedSignalItem) occurrence {
	l := p.file.Line(later.line)
	if p.isCloudflareLine(earlier.line) {
		return occurrence{
			Diagnostic: newValueDiagnostic(l, "Crawlers may follow either answer, because %s contradicts %s, which Cloudflare adds on line %d and which is set there.",
				quoteExcerpt(later.Text), quoteExcerpt(earlier.Text), earlier.line),
			isNote: true,
		}
	}
	return occurrence{
		Diagnostic: newValueDiagnostic(l, "Crawlers may follow either answer, because %s contradicts %s on line %d.", quoteExcerpt(later.Text), quoteExcerpt(earlier.Text), earlier.line),
	}
}

func checkSignalNotInherited(p *pass) []occurrence {
	byGroup := p.indexSignalsByGroup()
	wildcardRules := slices.DeleteFunc(collectSignals(p.selectWildcardRules(robots.RFC), byGroup), func(s robots.Signal) bool {
		return slices.ContainsFunc(s.Items, func(item robots.SignalItem) bool { return isInvalidSignalItem(s.Kind, item) })
	})
	if len(wildcardRules) == 0 {
		return nil
	}
	// Usage signals do not affect a crawler with a site-wide block.
	mayUse := func(v crawlerRules) bool {
		return v.isNamed() && !v.Preference && v.rules.AccessScope() != robots.ScopeNone
	}
	var byNamedGroup orderedGroups[int, crawlerRules]
	for v := range p.filterCrawlers(mayUse) {
		if standard := p.selectRFCRules(v); standard.isNamed() {
			_, g := p.findNamedGroup(standard)
			byNamedGroup.add(g.FirstLine, standard)
		}
	}
	var occurrences []occurrence
	for _, crawlers := range byNamedGroup.all {
		if h := p.checkInheritedSignals(crawlers, wildcardRules, byGroup); h != nil && !p.mustStop(len(occurrences)) {
			occurrences = append(occurrences, *h)
		}
	}
	return occurrences
}

// checkInheritedSignals reports the signals of "*" that the crawlers of one named group lack.
func (p *pass) checkInheritedSignals(crawlers []crawlerRules, wildcardRules []robots.Signal, byGroup map[int][]robots.Signal) *occurrence {
	lacks := func(v crawlerRules, kind robots.Kind) bool {
		for _, g := range v.rules.Groups() {
			if slices.ContainsFunc(byGroup[g.FirstLine], func(s robots.Signal) bool { return s.Kind == kind }) {
				return false
			}
		}
		return true
	}
	var missing []robots.Kind
	var missingCrawlers []crawlerRules
	for _, kind := range robots.SignalKinds {
		if !slices.ContainsFunc(wildcardRules, func(s robots.Signal) bool { return s.Kind == kind }) {
			continue
		}
		without := slices.DeleteFunc(slices.Clone(crawlers), func(v crawlerRules) bool { return !lacks(v, kind) })
		if len(without) > 0 {
			missing = append(missing, kind)
		}
		if len(missingCrawlers) == 0 {
			missingCrawlers = without
		}
	}
	if len(missing) == 0 {
		return nil
	}
	first := wildcardRules[slices.IndexFunc(wildcardRules, func(s robots.Signal) bool { return s.Kind == missing[0] })]
	n, g := p.findNamedGroup(missingCrawlers[0])
	repeat := func(edits *patch) {
		for _, s := range wildcardRules {
			if slices.Contains(missing, s.Kind) {
				edits.insertBefore(g.LastUserAgentLine+1, p.file.RuleText(s.Line))
			}
		}
	}
	return &occurrence{
		Diagnostic: newValueDiagnostic(p.file.Line(n), "%s %s not given the %s that * has on line %d, because a named group inherits nothing from *.",
			formatNames(missingCrawlers), english.PluralWord(len(missingCrawlers), "is", "are"), first.Kind.Key(), first.Line),
		fixes: []suggestedFix{newManualFix("Repeat the signal", repeat)},
	}
}
