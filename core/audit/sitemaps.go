package audit

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"robotsmith/core/robots"
)

// Checks of the Sitemap lines.

func checkSitemapInvalid(p *pass) []occurrence {
	occurrences := p.checkLines(func(l robots.Line) *occurrence {
		switch {
		case l.Value == "":
			return &occurrence{Diagnostic: newValueDiagnostic(l, "Crawlers find no sitemap here, because the line gives no address.")}
		case !robots.IsAbsoluteURL(l.Value):
			return &occurrence{Diagnostic: newValueDiagnostic(l,
				"Crawlers may not find the sitemap, because %s is not one full address, such as https://example.com/sitemap.xml.", quoteExcerpt(l.Value))}
		}
		return nil
	}, robots.Sitemap)
	return append(occurrences, p.checkJoinedLines(newKindPredicate(robots.Sitemap))...)
}

func checkSitemapMissing(p *pass) []occurrence {
	for n := 1; n <= p.file.LineCount(); n++ {
		if p.getIntendedKind(n) == robots.Sitemap || p.file.Kind(n, robots.Google) == robots.Sitemap {
			return nil
		}
	}
	return []occurrence{{Diagnostic: newFileDiagnostic("Crawlers that are not told of a sitemap must find pages by their links, because there is no Sitemap line.")}}
}

func checkSitemapSuspect(p *pass) []occurrence {
	firstLine := map[string]int{} // keyed by URL
	return p.checkLines(func(l robots.Line) *occurrence {
		u, err := robots.ParseURL(l.Value)
		if err != nil || !robots.IsAbsoluteURL(l.Value) {
			return nil
		}
		if first := firstLine[l.Value]; first != 0 {
			return &occurrence{
				Diagnostic: newValueDiagnostic(l, "This line adds nothing, because line %d lists the same sitemap.", first),
				kind:       "repeated",
				isNote:     true,
				fixes:      []suggestedFix{newManualFix("Remove the repeated line", newRemoveEdit(l.Number))},
			}
		}
		firstLine[l.Value] = l.Number
		return p.checkSitemapHost(l, u.Host)
	}, robots.Sitemap)
}

func (p *pass) checkSitemapHost(l robots.Line, host string) *occurrence {
	valueError := robots.ValidateURL(l.Value)
	if valueError.IsError() {
		return reportSitemapURLError(l, valueError)
	}
	// A host that the user specified as the site is not reported.
	if p.isSiteExplicit && p.isOnSite(host) {
		return nil
	}
	switch {
	case valueError != nil && valueError.Kind == robots.URLLocalHost:
		return &occurrence{Diagnostic: newValueDiagnostic(l, "Crawlers cannot reach this sitemap, because %s is a local host.", quoteExcerpt(host)), kind: "local"}
	case valueError != nil, p.isSiteExplicit && isExampleHost(host) && !isExampleHost(p.site):
		return &occurrence{Diagnostic: newValueDiagnostic(l, "Crawlers will not find your sitemap, because %s looks like a placeholder for your host.", quoteExcerpt(host)), kind: "placeholder"}
	case isStagingHost(host):
		return &occurrence{
			Diagnostic: newValueDiagnostic(l, "Crawlers may be sent to a copy of the site, because %s looks like a staging host.", quoteExcerpt(host)),
			kind:       "staging",
			isNote:     true,
		}
	}
	return nil
}

func reportSitemapURLError(l robots.Line, valueError *robots.ValueProblem) *occurrence {
	if valueError.Kind == robots.URLCredentials {
		return &occurrence{Diagnostic: newValueDiagnostic(l, "Anyone can read the login in this address, because this file is public."), kind: "login"}
	}
	h := &occurrence{Diagnostic: newValueDiagnostic(l, "Crawlers will not find the sitemap, because its address, %s, is garbled.", quoteExcerpt(l.Value)), kind: "garbled"}
	if valueError.Suggestions != nil {
		h.kind = "repairable"
		h.fixes = []suggestedFix{newManualFix("Repair the address", newReplaceEdit(l.ValueSpan, valueError.Suggestions[0]))}
	}
	return h
}

// isExampleHost reports whether a host is among those that RFC 2606 keeps for examples.
func isExampleHost(host string) bool {
	return isWithinDomains(host, []string{"example.com", "example.net", "example.org", "example"})
}

// isWithinDomains reports whether host is one of domains or a subdomain of one.
func isWithinDomains(host string, domains []string) bool {
	name, _, _ := strings.Cut(host, ":")
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix("."+name, "."+domain) })
}

func isStagingHost(host string) bool {
	staging := loadPathData().Staging
	if isWithinDomains(host, staging.Domains) {
		return true
	}
	name, _, _ := strings.Cut(host, ":")
	domain, err := publicsuffix.EffectiveTLDPlusOne(name)
	if err != nil {
		return false
	}
	words := strings.FieldsFunc(strings.TrimSuffix(name, domain), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(staging.Labels, word) })
}

func checkSitemapBlocked(p *pass) []occurrence {
	if p.site == "" {
		return nil
	}
	// A search engine with a site-wide block does not need a sitemap, and has a separate finding.
	engines := slices.Collect(p.filterCrawlers(func(v crawlerRules) bool {
		if v.IsGoogleOrBing() {
			return v.rules.AccessScope() != robots.ScopeNone
		}
		return isOtherSearchEngine(v) && v.rules.AllowsByDefault()
	}))
	return p.checkLines(func(l robots.Line) *occurrence {
		u, err := robots.ParseURL(l.Value)
		if err != nil || !robots.IsAbsoluteURL(l.Value) || !p.isOnSite(u.Host) {
			return nil
		}
		blocked := slices.DeleteFunc(slices.Clone(engines), func(v crawlerRules) bool { return v.rules.Decide(u).Allowed })
		if len(blocked) == 0 {
			return nil
		}
		return p.reportBlockedSitemap(l, u, blocked)
	}, robots.Sitemap)
}

func (p *pass) reportBlockedSitemap(l robots.Line, u robots.URL, blocked []crawlerRules) *occurrence {
	first := blocked[0]
	rule := first.rules.Decide(u).Line
	h := &occurrence{
		Diagnostic: newValueDiagnostic(l, "%s may not read this sitemap, because %s on line %d blocks %s.", formatNames(blocked), p.quoteLine(rule), rule, quoteExcerpt(u.Path)),
		// A sitemap is of no use if only the home page is allowed. Sitemaps of other regions are
		// often disallowed for regional search engines deliberately.
		isNote:  first.rules.AccessScope() == robots.ScopeHomeOnly || !first.IsGoogleOrBing(),
		witness: newWitness(first, u),
		fixes:   []suggestedFix{newManualFix("Allow the sitemap", func(edits *patch) { allowURL(edits, blocked, u) })},
	}
	for _, v := range blocked {
		if v.IsGoogleOrBing() { // for the others it is only a note
			h.impactKeys = append(h.impactKeys, v.Token+" "+u.Path)
		}
	}
	return h
}

// allowURL adds an exception for one URL after each rule that blocks it.
func allowURL(edits *patch, blocked []crawlerRules, u robots.URL) {
	exception := robots.Rule{Allow: true, Pattern: u.Path + "$"}
	for _, v := range blocked {
		line := v.rules.Decide(u).Line
		block := robots.Rule{Pattern: edits.lines.Value(line, v.Dialect)}
		if !robots.NewMatcher(v.Dialect, []robots.Rule{block, exception}).Decide(u).Allowed {
			edits.err = errTooComplex
			return
		}
		isExactRule := strings.TrimSuffix(block.Pattern, "$") == u.Path
		if isExactRule {
			edits.lines.Remove(line)
		}
		if !isExactRule || len(v.rules.ListMatches(u)) > 1 {
			edits.insertBefore(line+1, exception.String())
		}
	}
}
