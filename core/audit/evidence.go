package audit

import (
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// Without Input.Pages, some checks can only infer that a rule affects real URLs. With it, they
// count those URLs.

// An evidenceQuery selects the site's URLs that confirm an occurrence.
type evidenceQuery struct {
	crawler crawlerRules
	matches func(robots.URL) bool
	// raisesSeverity is true if a match raises a note to the severity of its check.
	raisesSeverity bool
}

// maxEvidenceQueries limits the queries that one check evaluates for each page.
const maxEvidenceQueries = 20

// addEvidence adds to each occurrence the count and an example of the pages that match its
// evidenceQuery.
func (p *pass) addEvidence(occurrences []occurrence) {
	var queried []*occurrence
	for i := range occurrences {
		if occurrences[i].evidenceQuery != nil && len(queried) < maxEvidenceQueries {
			queried = append(queried, &occurrences[i])
		}
	}
	if queried == nil {
		return
	}
	totals := make([]pagemetrics.Totals, len(queried))
	for page := range p.pages.All(p.ctx) {
		for i, h := range queried {
			if h.evidenceQuery.matches(page.URL) {
				totals[i].Add(page)
			}
		}
	}
	for i, h := range queried {
		found := totals[i]
		if found.PageCount == 0 {
			continue
		}
		h.Message += " The site has " + textformat.FormatCount(found.PageCount, "such URL")
		if found.Weight > 0 {
			h.Message += " with " + p.pages.Measure.FormatAmount(found.Weight)
		}
		h.Message += english.PluralWord(found.PageCount, ": ", ", among them ") + quoteExcerpt(found.TopPage.URL.Path) + "."
		h.witness = newWitness(h.evidenceQuery.crawler, found.TopPage.URL)
		h.isNote = h.isNote && !h.evidenceQuery.raisesSeverity
		h.kind += " confirmed" // prevents grouping with unconfirmed occurrences
	}
}

// newShortPrefixQuery returns a query for URLs that extend prefix to a longer word and are decided
// by line n. It returns nil if the pages are unknown.
func (p *pass) newShortPrefixQuery(n int, prefix string, raisesSeverity bool) *evidenceQuery {
	if !p.pages.IsKnown() {
		return nil
	}
	for v := range p.iterateRuleSets() {
		if v.rules.Decide(buildSampleURL(prefix)).Line != n {
			continue
		}
		isLongerWord := func(u robots.URL) bool {
			rest, starts := strings.CutPrefix(u.Path, prefix)
			return starts && rest != "" && rest[0] != '/' && rest[0] != '?' && v.rules.Decide(u).Line == n
		}
		return &evidenceQuery{crawler: v, matches: isLongerWord, raisesSeverity: raisesSeverity}
	}
	return nil
}

// newMissingRuleQuery returns a query for URLs that are allowed for v and that the rule missing
// would disallow.
func newMissingRuleQuery(v crawlerRules, missing robots.Rule) *evidenceQuery {
	rule := robots.NewMatcher(v.rules.Dialect(), []robots.Rule{missing})
	isMissed := func(u robots.URL) bool { return !rule.Decide(u).Allowed && v.rules.Decide(u).Allowed }
	return &evidenceQuery{crawler: v, matches: isMissed}
}

// maxAssetExceptions limits the Allow rules that a fix writes for one Disallow rule.
const maxAssetExceptions = 20

// listedAssets summarizes the style sheets and scripts in Input.Pages that one rule disallows.
type listedAssets struct {
	count       int
	samples     []blockedAsset // one for each distinct Allow exception
	isLoaded    bool           // a fetched page loads at least one of them
	blocksPages bool
}

// findBlockedListedAssets finds the style sheets and scripts in p.pages that are disallowed for v.
// inferred holds the result of inferBlockedAssets.
func (p *pass) findBlockedListedAssets(v crawlerRules, inferred []blockedAsset) []blockedAsset {
	if !p.pages.IsKnown() || v.rules.AccessScope() == robots.ScopeNone {
		return nil
	}
	var lines []int
	byLine := map[int]*listedAssets{}
	for page := range p.pages.All(p.ctx) {
		if !page.IsAsset && !isAssetFile(page.URL) {
			continue
		}
		if d := v.rules.Decide(page.URL); !d.Allowed {
			if byLine[d.Line] == nil {
				byLine[d.Line] = &listedAssets{}
				lines = append(lines, d.Line)
			}
			byLine[d.Line].add(page, blockedAsset{engine: v, url: page.URL, line: d.Line, isRequired: true})
		}
	}
	if lines == nil {
		return nil
	}
	for page := range p.pages.All(p.ctx) {
		if !isWebPage(page) {
			continue
		}
		if d := v.rules.Decide(page.URL); !d.Allowed && byLine[d.Line] != nil {
			byLine[d.Line].blocksPages = true
		}
	}
	var blocked []blockedAsset
	for _, n := range lines {
		found := byLine[n]
		// Assets under a disallowed path prefix are assumed to serve only the pages under it.
		wasInferred := slices.ContainsFunc(inferred, func(a blockedAsset) bool { return a.line == n })
		if found.blocksPages && !found.isLoaded && !wasInferred {
			continue
		}
		for _, a := range found.samples {
			a.description = textformat.FormatNumber(found.count) + " of the site's style sheets and scripts (" + quoteExcerpt(found.samples[0].url.Path) + english.PluralWord(found.count, ")", " and others)")
			blocked = append(blocked, a)
		}
	}
	return blocked
}

func (l *listedAssets) add(page pagemetrics.Page, a blockedAsset) {
	l.count++
	l.isLoaded = l.isLoaded || page.IsAsset
	file, _, _ := strings.Cut(page.URL.Path, "?")
	exception := file
	if top, _, nested := strings.Cut(file[1:], "/"); nested && isAssetFile(page.URL) {
		exception = "/" + top + "/*" + path.Ext(file)
	}
	a.exceptions = []string{exception}
	isKnown := slices.ContainsFunc(l.samples, func(known blockedAsset) bool { return known.exceptions[0] == exception })
	if !isKnown && len(l.samples) < maxAssetExceptions {
		l.samples = append(l.samples, a)
	}
}

func isAssetFile(u robots.URL) bool {
	file, _, _ := strings.Cut(u.Path, "?")
	extension := path.Ext(file)
	return (extension == ".css" || extension == ".js" || extension == ".mjs") && !isOptionalScript(file)
}

func isWebPage(page pagemetrics.Page) bool {
	file, _, _ := strings.Cut(page.URL.Path, "?")
	return !page.IsAsset && slices.Contains([]string{"", ".html", ".htm", ".php", ".asp", ".aspx", ".jsp"}, path.Ext(file))
}
