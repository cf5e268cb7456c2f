package explain

import (
	"context"
	"fmt"
	"slices"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/textformat"
)

// PurposeStatus summarizes the access of a purpose, for JSON output and icon selection.
type PurposeStatus string

// Allowed and Blocked apply to every crawler of the purpose and every URL. A use that a signal
// denies is never Allowed.
const (
	Allowed PurposeStatus = "allowed"
	Partly  PurposeStatus = "partly"
	Blocked PurposeStatus = "blocked"
)

// Access summarizes the access of the crawlers of one purpose.
type Access struct {
	Purpose     crawler.Purpose
	Status      PurposeStatus
	Heading     string           // follows the purpose's label and a colon: "allowed, except 6 paths"
	Consequence string           // the effect on the site's pages
	Partitions  []Partition      // from least to most restrictive; none is empty
	Notes       []string         // caveats, usage signals, and products that other crawlers decide
	Sources     []crawler.Source // for the statements about vendors in Notes
}

// Partition holds the crawlers of a purpose that have one access level. Under a site-wide
// block, crawlers not known to be compliant form a separate partition.
type Partition struct {
	Level          Level
	NotKnownToObey bool
	Label          string // such as "Allowed, except 6 paths"
	Crawlers       []*crawler.Crawler
}

// MainPurposes are the purposes summarized at the start of an explanation.
var MainPurposes = append([]crawler.Purpose{crawler.Search}, crawler.AIPurposes...)

// SummarizePurposes returns the Access of each of purposes, using the vendor statements valid at
// now. It fails only if ctx is cancelled.
func (r *AccessReader) SummarizePurposes(ctx context.Context, purposes []crawler.Purpose, now time.Time) ([]Access, error) {
	all := make([]Access, len(purposes))
	for i, p := range purposes {
		s := purposeSummary{reader: r, purpose: p, now: now}
		counted := crawler.ListCounted(p)
		s.crawlers = make(accessList, 0, len(counted))
		for _, c := range counted {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			s.crawlers = append(s.crawlers, r.ReadAccess(c))
		}
		notes := s.buildNotes()
		all[i] = Access{
			Purpose: p, Status: s.computeStatus(), Heading: s.formatHeading(), Consequence: s.formatConsequence(),
			Partitions: s.groupByLevel(), Notes: notes.texts, Sources: notes.sources,
		}
	}
	return all, nil
}

// A purposeSummary holds the access of each crawler that counts toward a purpose.
type purposeSummary struct {
	reader   *AccessReader
	purpose  crawler.Purpose
	now      time.Time
	crawlers accessList
}

type accessList []CrawlerAccess

func (all accessList) filter(predicate func(CrawlerAccess) bool) accessList {
	if all.every(predicate) {
		return all // the usual case needs no copy
	}
	var found accessList
	for _, a := range all {
		if predicate(a) {
			found = append(found, a)
		}
	}
	return found
}

func (all accessList) every(predicate func(CrawlerAccess) bool) bool {
	return !all.any(func(a CrawlerAccess) bool { return !predicate(a) })
}

func (all accessList) any(predicate func(CrawlerAccess) bool) bool {
	return slices.ContainsFunc(all, predicate)
}

func (all accessList) listCrawlers() []*crawler.Crawler {
	crawlers := make([]*crawler.Crawler, len(all))
	for i, a := range all {
		crawlers[i] = a.Crawler
	}
	return crawlers
}

// findCommonPathCount returns the PathCount that all elements share, or 0 if they differ.
func (all accessList) findCommonPathCount() int {
	if all.every(func(a CrawlerAccess) bool { return a.PathCount == all[0].PathCount }) {
		return all[0].PathCount
	}
	return 0
}

func newLevelPredicate(level Level) func(CrawlerAccess) bool {
	return func(a CrawlerAccess) bool { return a.Level == level }
}

func hasSiteWideBlock(a CrawlerAccess) bool   { return a.Level.BlocksSite() }
func isAllowedByDefault(a CrawlerAccess) bool { return !a.Level.BlocksSite() }
func hasUncertainBlock(a CrawlerAccess) bool  { return a.Level.BlocksSite() && !a.Crawler.IsCompliant() }
func isUsageDenied(a CrawlerAccess) bool      { return a.Usage.Permission == UsageDenied }
func hasUsageDenial(a CrawlerAccess) bool     { return a.Usage.HasDenial() }

func (s purposeSummary) computeStatus() PurposeStatus {
	switch {
	case s.crawlers.every(newLevelPredicate(LevelBlocked)) && !s.isGrantedByToken():
		return Blocked
	case s.crawlers.every(newLevelPredicate(LevelAllowed)) && !s.crawlers.any(hasUsageDenial):
		return Allowed
	}
	return Partly
}

// isGrantedByToken reports whether the preference token grants AI training by default, which also
// applies to crawlers of other purposes, such as Bingbot.
func (s purposeSummary) isGrantedByToken() bool {
	token := crawler.LookupTrainingToken()
	if s.purpose != token.Purpose {
		return false
	}
	stated := s.reader.ReadAccess(token)
	return !stated.Unstated && !stated.Level.BlocksSite()
}

func (s purposeSummary) groupByLevel() []Partition {
	var partitions []Partition
	for _, level := range Levels {
		for _, uncertain := range []bool{false, true} {
			members := s.crawlers.filter(func(a CrawlerAccess) bool { return a.Level == level && hasUncertainBlock(a) == uncertain })
			if len(members) == 0 {
				continue
			}
			label := level.String()
			switch {
			case uncertain:
				label = textformat.Capitalize(formatLevel(level, members.findCommonPathCount(), false)) + ", but not known to obey"
			case level == LevelMostlyAllowed || level == LevelMostlyBlocked:
				label = textformat.Capitalize(formatLevel(level, members.findCommonPathCount(), true))
			}
			partitions = append(partitions, Partition{Level: level, NotKnownToObey: uncertain, Label: label, Crawlers: members.listCrawlers()})
		}
	}
	return partitions
}

func (s purposeSummary) formatHeading() string {
	allowed := s.crawlers.filter(isAllowedByDefault)
	if len(allowed) == 0 && s.isGrantedByToken() {
		return "its crawlers are turned away, but a signal grants it"
	}
	if len(allowed) == 0 {
		return s.formatBlockedHeading()
	}
	if blockedCount := len(s.crawlers) - len(allowed); blockedCount > 0 {
		heading := fmt.Sprintf("%d of %d crawlers turned away", blockedCount, len(s.crawlers))
		if allowed.every(isUsageDenied) {
			heading += ", and the rest refused by a signal only"
		}
		return heading
	}
	switch {
	case allowed.every(isUsageDenied):
		return "refused by a signal only"
	case allowed.any(hasUsageDenial):
		return "refused in part, by a signal only"
	}
	heading := formatLevel(LevelAllowed, 0, true)
	if limited := allowed.filter(newLevelPredicate(LevelMostlyAllowed)); len(limited) > 0 {
		heading = formatLevel(LevelMostlyAllowed, limited.findCommonPathCount(), true)
		if len(limited) < len(allowed) {
			heading += fmt.Sprintf(" for %d of %d crawlers", len(limited), len(allowed))
		}
	}
	if _, blocked := s.findCrossPurposeProducts(); len(blocked) > 0 {
		heading += ", but not for " + formatProductNames(blocked)
	}
	return heading
}

func (s purposeSummary) formatBlockedHeading() string {
	heading := formatLevel(LevelMostlyBlocked, s.crawlers.findCommonPathCount(), true)
	for _, level := range []Level{LevelHomeOnly, LevelBlocked} {
		if s.crawlers.every(newLevelPredicate(level)) {
			heading = formatLevel(level, 0, true)
		}
	}
	if uncertain := s.crawlers.filter(hasUncertainBlock); len(uncertain) > 0 {
		heading += fmt.Sprintf(", but %d of %d crawlers may not obey", len(uncertain), len(s.crawlers))
	}
	return heading
}

// consequences holds, for each purpose, the use of an allowed page and the effect of a site-wide
// block.
var consequences = map[crawler.Purpose]struct{ use, blocked string }{
	crawler.Search: {
		use:     "read and listed by search engines",
		blocked: "Search engines are asked to read no page, so search traffic will fall away.",
	},
	crawler.AISearch: {
		use:     "read by AI search crawlers, to be cited in their answers",
		blocked: "AI search crawlers are asked to read no page, so their answers are unlikely to cite the site.",
	},
	crawler.AITraining: {
		use:     "collected to train AI models",
		blocked: "The known AI training crawlers are asked to collect no page.",
	},
	crawler.UserFetch: {
		use:     "opened by an AI assistant when a person asks",
		blocked: "AI assistants are asked to open no page, even when a person asks.",
	},
	crawler.Ads:     {use: "checked by ad systems", blocked: "Ad systems are asked to check no page, which can harm the site's ads."},
	crawler.SEO:     {use: "read by SEO tools", blocked: "SEO tools are asked to read no page."},
	crawler.Social:  {use: "fetched for link previews", blocked: "Shared links may lose their title and picture."},
	crawler.Archive: {use: "kept by web archives", blocked: "Web archives are asked to keep no new copies."},
	crawler.Other:   {use: "fetched by other crawlers", blocked: "Other crawlers are asked to fetch no page."},
}

func (s purposeSummary) formatConsequence() string {
	const onlyIfRead = " That blocks no fetch, and counts only with a vendor that reads the signal."
	phrases := consequences[s.purpose]
	allowed := s.crawlers.filter(isAllowedByDefault)
	switch {
	case s.crawlers.every(newLevelPredicate(LevelBlocked)):
		return phrases.blocked
	case len(allowed) == 0 && s.crawlers.any(newLevelPredicate(LevelMostlyBlocked)):
		return "Only the pages that a rule allows may be " + phrases.use + "."
	case len(allowed) == 0:
		return "Only the home page may be " + phrases.use + "."
	case allowed.every(isUsageDenied):
		return "A signal refuses " + useLabels[s.purpose.Use()] + " for the pages that may be fetched." + onlyIfRead
	case allowed.any(hasUsageDenial):
		return "A signal refuses " + useLabels[s.purpose.Use()] + " for some pages or some crawlers." + onlyIfRead +
			" Otherwise, pages that no rule blocks may be " + phrases.use + "."
	case len(allowed) < len(s.crawlers):
		return "Through the rest, pages may still be " + phrases.use + "."
	case allowed.every(newLevelPredicate(LevelAllowed)):
		return "Every page may be " + phrases.use + "."
	}
	return "Pages that no rule blocks may be " + phrases.use + "."
}
