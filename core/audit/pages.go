package audit

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"robotsmith/core/pagemetrics"
	"robotsmith/core/textformat"
)

// Checks that need the site's pages.

// blockedPages summarizes the pages that one rule disallows for Google or Bing.
type blockedPages struct {
	pagemetrics.Totals
	line    int
	engines []crawlerRules
	witness *Witness // for the page with the highest weight
}

// groupBlockedPages groups by rule the pages that match predicate and are disallowed for Google or
// Bing, in descending total weight.
func (p *pass) groupBlockedPages(predicate func(pagemetrics.Page, crawlerRules) bool) []*blockedPages {
	engines := slices.Collect(p.filterCrawlers(crawlerRules.IsGoogleOrBing))
	byLine := map[int]*blockedPages{}
	var rules []*blockedPages
	for page := range p.pages.All(p.ctx) {
		countedLine := 0 // the rule for which this page was already counted
		for _, v := range engines {
			if !predicate(page, v) {
				continue
			}
			d := v.rules.Decide(page.URL)
			if d.Allowed {
				continue
			}
			blocked := byLine[d.Line]
			if blocked == nil {
				blocked = &blockedPages{line: d.Line}
				byLine[d.Line] = blocked
				rules = append(rules, blocked)
			}
			if !slices.Contains(blocked.engines, v) {
				blocked.engines = append(blocked.engines, v)
			}
			if d.Line == countedLine {
				continue
			}
			countedLine = d.Line
			blocked.Add(page)
			if blocked.TopPage.URL == page.URL {
				blocked.witness = newWitness(v, page.URL)
			}
		}
	}
	p.mustStop(0)
	slices.SortStableFunc(rules, func(a, b *blockedPages) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), b.PageCount-a.PageCount) })
	return rules
}

// formatExample returns a clause that names the page with the highest weight.
func (b *blockedPages) formatExample() string {
	return english.PluralWord(b.PageCount, ", namely ", ", such as ") + quoteExcerpt(b.TopPage.URL.Path)
}

// formatRankKind returns an occurrence kind that is unique for the first maxSeparateRows ranks and
// shared by the rest.
func formatRankKind(rank int) string {
	const maxSeparateRows = 5
	return strconv.Itoa(min(rank, maxSeparateRows))
}

func checkTrafficBlocked(p *pass) []occurrence {
	measure := p.pages.Measure
	if !measure.CountsVisits() && !measure.CountsSearch() {
		return nil
	}
	advice := ""
	if !measure.CountsSearch() {
		advice = " That is right only for pages that should not be found by search, such as a cart."
	}
	var occurrences []occurrence
	for rank, blocked := range p.groupBlockedPages(func(page pagemetrics.Page, _ crawlerRules) bool { return page.Weight > 0 }) {
		occurrences = append(occurrences, occurrence{
			Diagnostic: newLineDiagnostic(p.file.Line(blocked.line), "%s may not fetch %s with %s (%s)%s, because of %s.%s",
				formatNames(blocked.engines), textformat.FormatCount(blocked.PageCount, "page"), measure.FormatShare(blocked.Weight, p.pages.Total),
				pagemetrics.FormatWeight(blocked.Weight), blocked.formatExample(), p.quoteLine(blocked.line), advice),
			kind:                  formatRankKind(rank),
			isNote:                !measure.CountsVisits(),
			witness:               blocked.witness,
			leavesLineUnexplained: true,
		})
	}
	return occurrences
}

func checkNoindexHidden(p *pass) []occurrence {
	if !p.pages.HasTags {
		return nil
	}
	hasNoindex := func(page pagemetrics.Page, v crawlerRules) bool { return page.Noindex != nil && page.Noindex(v.Token) }
	var occurrences []occurrence
	for rank, blocked := range p.groupBlockedPages(hasNoindex) {
		occurrences = append(occurrences, occurrence{
			Diagnostic: newLineDiagnostic(p.file.Line(blocked.line), "Search results may keep %s marked noindex%s, because %s stops %s from seeing the mark.",
				textformat.FormatCount(blocked.PageCount, "page"), blocked.formatExample(), p.quoteLine(blocked.line), formatNames(blocked.engines)),
			kind:                  formatRankKind(rank),
			witness:               blocked.witness,
			leavesLineUnexplained: true,
		})
	}
	return occurrences
}
