package explain

import (
	"cmp"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/usagerights"
)

// UsagePreference is a file's usage permission for the pages that a crawler may fetch, from usage
// signals or, for AI training, a group for __usage_ai-training.
type UsagePreference struct {
	Permission Permission
	Source     string // "Content-Signal", "Content-Usage" or the token; "" with UsageUnstated
	Line       int    // the first line found to state it

	// The first signal lines found to deny and to grant the use, or 0.
	denyingLine, grantingLine int
}

// Permission summarizes a usage preference over the whole site.
type Permission uint8

// A crawler that may fetch no page has the status UsageUnstated.
const (
	UsageUnstated     Permission = iota
	UsageGranted                 // for at least one page, and denied for none
	UsagePartlyDenied            // for some of the pages that may be fetched
	UsageDenied                  // for all of them
)

// HasDenial reports whether the use is denied for any page.
func (w UsagePreference) HasDenial() bool {
	return w.Permission == UsageDenied || w.Permission == UsagePartlyDenied
}

type preferenceKey struct {
	rules *robots.Matcher
	use   usagerights.Use
}

func (r *AccessReader) getUsagePreference(m *robots.Matcher, use usagerights.Use) UsagePreference {
	key := preferenceKey{rules: m, use: use}
	if _, known := r.preferences[key]; !known {
		r.preferences[key] = r.computeUsagePreference(m, use)
	}
	return r.preferences[key]
}

// computeUsagePreference evaluates use for one sample URL of each rule and signal path, and for
// neutralURL.
func (r *AccessReader) computeUsagePreference(m *robots.Matcher, use usagerights.Use) UsagePreference {
	if use == usagerights.NoUse {
		return UsagePreference{}
	}
	signals, complete := r.signals.getSignals(m)
	token := crawler.LookupTrainingToken()
	preference := token.Select(r.file)
	hasPreference := use == usagerights.TrainingUse && !token.IsPreferenceUnstated(preference)
	if len(signals) == 0 && !hasPreference {
		return UsagePreference{}
	}

	urls := append([]robots.URL{neutralURL, robots.HomeURL}, sampleSignalURLs(signals)...)
	allowedURLs, _ := sampleRuleURLs(m, robots.Allow)
	urls = append(urls, allowedURLs...)
	if hasPreference {
		granted, allGranted := sampleRuleURLs(preference.Matcher, robots.Allow)
		denied, _ := sampleRuleURLs(preference.Matcher, robots.Disallow)
		urls = slices.Concat(urls, granted, denied)
		complete = complete && allGranted
	}
	urls = slices.DeleteFunc(urls, func(u robots.URL) bool { return !m.Decide(u).Allowed })

	var denial, grant UsagePreference
	denyingLine, grantingLine, denied := 0, 0, 0
	for _, u := range urls {
		permission, line := robots.ResolvePermission(signals, use, u)
		switch permission {
		case usagerights.Denied:
			denyingLine = cmp.Or(denyingLine, line)
			denial = cmp.Or(denial, UsagePreference{Source: r.file.Kind(line, robots.RFC).Key(), Line: line})
		case usagerights.Granted:
			grantingLine = cmp.Or(grantingLine, line)
			grant = cmp.Or(grant, UsagePreference{Source: r.file.Kind(line, robots.RFC).Key(), Line: line})
		}
		tokenDenies := false
		if hasPreference {
			d := preference.Decide(u)
			stated := UsagePreference{Source: token.Token, Line: cmp.Or(d.Line, r.summarizeRules(preference.Matcher).line)}
			tokenDenies = !d.Allowed
			if tokenDenies {
				denial = cmp.Or(denial, stated)
			} else {
				grant = cmp.Or(grant, stated)
			}
		}
		if permission == usagerights.Denied || tokenDenies {
			denied++
		}
	}

	usage := denial
	switch {
	case denied > 0 && denied == len(urls) && complete:
		usage.Permission = UsageDenied
	case denied > 0:
		usage.Permission = UsagePartlyDenied
	case grant.Source != "":
		usage = grant
		usage.Permission = UsageGranted
	}
	usage.denyingLine, usage.grantingLine = denyingLine, grantingLine
	return usage
}

// sampleRuleURLs returns a URL for each of the first maxCountedPaths rules of kind. complete is
// false if there are more.
func sampleRuleURLs(m *robots.Matcher, kind robots.Kind) (urls []robots.URL, complete bool) {
	for rule := range m.EachRule {
		if rule.Kind() != kind {
			continue
		}
		if len(urls) == maxCountedPaths {
			return urls, false
		}
		if example, ok := robots.FindExampleURL(rule.Pattern, m.Dialect()); ok {
			urls = append(urls, example)
		}
	}
	return urls, true
}

// sampleSignalURLs returns a URL for each signal that has a path.
func sampleSignalURLs(signals []robots.Signal) []robots.URL {
	var urls []robots.URL
	for _, s := range signals {
		if example, ok := robots.FindExampleURL(s.Path, robots.RFC); ok && s.Path != "" {
			urls = append(urls, example)
		}
	}
	return urls
}

// maxSignals limits the distinct signals parsed for one crawler.
const maxSignals = 50

// A signalIndex finds and caches the usage signals in the groups of a rule set.
type signalIndex struct {
	file  *robots.File
	lines []int // the signal line numbers, ascending
	cache map[*robots.Matcher]signalSet
}

type signalSet struct {
	signals  []robots.Signal
	complete bool
}

func newSignalIndex(f *robots.File) *signalIndex {
	index := &signalIndex{file: f, cache: map[*robots.Matcher]signalSet{}}
	for n := 1; n <= f.LineCount(); n++ {
		if f.Kind(n, robots.RFC).IsUsageSignal() {
			index.lines = append(index.lines, n)
		}
	}
	return index
}

// getSignals returns the distinct signals in the groups of m. complete is false if some
// were too long, or too many, to read.
func (x *signalIndex) getSignals(m *robots.Matcher) (signals []robots.Signal, complete bool) {
	if len(x.lines) == 0 {
		return nil, true
	}
	if _, known := x.cache[m]; !known {
		x.cache[m] = x.read(m.Groups())
	}
	return x.cache[m].signals, x.cache[m].complete
}

func (x *signalIndex) read(groups []robots.Group) signalSet {
	set := signalSet{complete: true}
	seen := map[string]bool{}
	for _, g := range groups {
		first, _ := slices.BinarySearch(x.lines, g.FirstLine)
		end, _ := slices.BinarySearch(x.lines, g.EndLine)
		for _, n := range x.lines[first:end] {
			switch text := x.file.RuleText(n); {
			case seen[text]:
			case len(text) > robots.GoogleLineLimit || len(set.signals) == maxSignals:
				set.complete = false
			default:
				seen[text] = true
				set.signals = append(set.signals, x.file.Signal(n))
			}
		}
	}
	return set
}
