package explain

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// A noteList collects notes, with the sources of their statements about vendors.
type noteList struct {
	texts   []string
	sources []crawler.Source
}

func (l *noteList) add(text string, sources ...crawler.Source) {
	l.texts = append(l.texts, text)
	l.sources = append(l.sources, sources...)
}

func (l *noteList) addStatements(statements crawler.Statements) {
	l.add(statements.Join(), statements.ListSources()...)
}

// buildNotes returns the caveats that the purpose's heading and partitions omit.
func (s purposeSummary) buildNotes() noteList {
	var notes noteList
	mayIgnore := s.crawlers.filter(func(a CrawlerAccess) bool {
		return a.Crawler.MayIgnoreRules() && (a.Level.BlocksSite() || a.Level == LevelMostlyAllowed && s.purpose.IsAI())
	})
	if len(mayIgnore) > 0 {
		notes.add(FormatCrawlerNames(mayIgnore.listCrawlers(), 2) + " may not obey a block. Robotsmith's server rules can enforce one.")
	}
	s.addPreferenceNotes(&notes)
	s.addSignalNotes(&notes)
	s.addProductNotes(&notes)
	return notes
}

func (s purposeSummary) addPreferenceNotes(notes *noteList) {
	token := crawler.LookupTrainingToken()
	if s.purpose != token.Purpose {
		return
	}
	preference := ReadPreference(s.reader.file, token)
	if preference == NotStated {
		return
	}
	notes.add("Through " + token.Token + ", training is " + preference.String() + ".")
	if preference != GrantedEverywhere && s.crawlers.any(isAllowedByDefault) {
		notes.addStatements(crawler.FindStatements(crawler.TrainingPreference, s.now))
	}
}

// addSignalNotes reports the first signal that denies the purpose's use, and the first that grants
// AI training, because vendors may treat it as permission.
func (s purposeSummary) addSignalNotes(notes *noteList) {
	denyingLine, grantingLine := 0, 0
	for _, a := range s.crawlers {
		denyingLine = cmp.Or(denyingLine, a.Usage.denyingLine)
		grantingLine = cmp.Or(grantingLine, a.Usage.grantingLine)
	}
	if denyingLine > 0 {
		notes.add(s.formatSignalNote(denyingLine, "no"))
		unaffected := s.crawlers.filter(func(a CrawlerAccess) bool { return a.Level != LevelBlocked && !a.Usage.HasDenial() })
		if len(unaffected) > 0 {
			notes.add("A signal speaks only to the crawlers of its own group, so none refuses this to " + FormatCrawlerNamesInline(unaffected.listCrawlers(), 2) + ".")
		}
	}
	if grantingLine > 0 && s.purpose == crawler.AITraining {
		notes.add(s.formatSignalNote(grantingLine, "yes"))
	}
}

func (s purposeSummary) formatSignalNote(line int, status string) string {
	f := s.reader.file
	signal := f.Signal(line)
	group := ""
	if g, inGroup := f.FindGroupAt(line, robots.RFC); inGroup {
		group = ", in the group for " + formatGroupName(f, g) + ","
	}
	return fmt.Sprintf("%s on line %d%s says %s to %s%s.", signal.Kind.Key(), line, group, status, useLabels[s.purpose.Use()], describeSignalScope(signal))
}

func formatGroupName(f *robots.File, g robots.Group) string {
	name := sanitize.FormatExcerpt(f.Value(g.FirstLine, robots.RFC), MaxNameLength)
	if g.LastUserAgentLine > g.FirstLine {
		name += " and others"
	}
	return name
}

// listProducts caches the product list, to avoid a copy for every line and purpose.
var listProducts = sync.OnceValue(crawler.ListProducts)

// findCrossPurposeProducts returns the main products of s.purpose whose crawler has another
// purpose, as Googlebot controls AI Overviews, split by whether that crawler has a site-wide block.
func (s purposeSummary) findCrossPurposeProducts() (allowed, blocked []crawler.Product) {
	isBlocked := func(c *crawler.Crawler) bool { return c != nil && s.reader.ReadAccess(c).Level.BlocksSite() }
	for _, p := range listProducts() {
		switch {
		case !p.Main || p.Use != s.purpose || p.Crawler.Purpose == s.purpose:
		case isBlocked(p.Crawler) || isBlocked(p.FetchedBy):
			blocked = append(blocked, p)
		default:
			allowed = append(allowed, p)
		}
	}
	return allowed, blocked
}

func formatProductNames(products []crawler.Product) string {
	names := make([]string, len(products))
	for i, p := range products {
		names[i] = p.Name
	}
	return textformat.FormatList(names, len(names))
}

// addProductNotes lists the products that crawlers of other purposes control. It names the controls
// outside robots.txt only if the file blocks or denies part of the purpose.
func (s purposeSummary) addProductNotes(notes *noteList) {
	allowed, blocked := s.findCrossPurposeProducts()
	for _, p := range blocked {
		if !p.SharesSearchCrawler() && s.reader.ReadAccess(p.Crawler).Level.BlocksSite() && p.Topic != "" {
			notes.addStatements(crawler.FindStatements(p.Topic, s.now))
		}
	}
	hasOptOut := len(blocked) > 0 || s.crawlers.any(hasSiteWideBlock) || s.crawlers.any(hasUsageDenial)
	var others []string
	for _, p := range allowed {
		if !hasOptOut {
			others = append(others, p.Name+" ("+p.Crawler.Token+")")
			continue
		}
		sentences := []string{p.Name + ": " + p.Crawler.Token + " decides, and is not turned away."}
		var sources []crawler.Source
		if p.Limitation != "" {
			sentences = append(sentences, p.Limitation)
		} else if p.Topic != "" {
			statements := crawler.FindStatements(p.Topic, s.now)
			sentences = append(sentences, statements.Join())
			sources = statements.ListSources()
		}
		if len(p.Controls) > 0 {
			control := p.Controls[0]
			sentences = append(sentences, control.Title+": "+control.Instructions)
			sources = append(sources, control.Source)
		}
		notes.add(strings.Join(sentences, " "), sources...)
	}
	if len(others) > 0 && s.purpose == crawler.AISearch {
		notes.add("Other names decide " + textformat.FormatList(others, len(others)) + ".")
	}
}
