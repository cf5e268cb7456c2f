package audit

import (
	"slices"
	"sort"
	"strings"

	"robotsmith/core/robots"
)

// checkDialectsDiffer reports the decisions that differ between the Google and RFC 9309 dialects
// and that no earlier check explains.
func checkDialectsDiffer(p *pass) []occurrence {
	regrouped := p.isRegrouped()
	// Lines beyond Google's size limit are reported by checkTooLarge.
	query := robots.Query{MaxLine: countLinesReadByGoogle(p.file)}
	if query.MaxLine == 0 {
		return nil
	}
	seen := map[[2]*robots.Matcher]bool{}
	var occurrences []occurrence
	for v := range p.filterCrawlers(matchAnyCrawler) {
		other, canCompare := v.SelectOtherDialect(p.file)
		if !canCompare {
			continue
		}
		var byDialect [2]*robots.Matcher
		byDialect[v.Dialect] = v.rules.Matcher
		byDialect[v.Dialect.Other()] = other.Matcher
		if seen[byDialect] {
			continue
		}
		seen[byDialect] = true
		rfc, google := byDialect[robots.RFC], byDialect[robots.Google]
		sameGroups := slices.EqualFunc(rfc.Groups(), google.Groups(), func(a, b robots.Group) bool { return a.FirstLine == b.FirstLine })
		// Google's token parsing applies only to crawlers that use the Google dialect.
		if !sameGroups && (regrouped || v.Dialect != robots.Google) {
			continue
		}
		for _, c := range p.compareRules(rfc, google, query).Changes {
			if !p.isDifferenceExplained(c.Before.Line, regrouped) && !p.isDifferenceExplained(c.After.Line, regrouped) {
				occurrences = append(occurrences, p.reportDialectDifference(v, c, sameGroups))
			}
		}
	}
	return occurrences
}

// countLinesReadByGoogle counts the lines that end within Google's size limit.
func countLinesReadByGoogle(f *robots.File) int {
	return sort.Search(f.LineCount(), func(i int) bool { return f.Line(i+1).End > robots.GoogleSizeLimit })
}

// isRegrouped reports whether a mistyped User-agent line or rule, or Google's size limit, makes the
// dialects group lines differently.
func (p *pass) isRegrouped() bool {
	return len(p.file.Text()) > robots.GoogleSizeLimit || slices.ContainsFunc(p.mistyped, func(m mistypedLine) bool {
		kind := p.file.Kind(m.line, robots.Google)
		return kind != p.getKind(m.line) && (kind == robots.UserAgent || kind.IsRule())
	})
}

// isDifferenceExplained reports whether another finding explains why the dialects differ on line n.
func (p *pass) isDifferenceExplained(n int, regrouped bool) bool {
	if n == 0 {
		return false
	}
	rfc, _ := p.file.FindGroupAt(n, robots.RFC)
	google, _ := p.file.FindGroupAt(n, robots.Google)
	return p.explained[n] || regrouped && rfc.FirstLine != google.FirstLine
}

func (p *pass) reportDialectDifference(v crawlerRules, c robots.Change, sameGroups bool) occurrence {
	decisions := "Google blocks " + quoteExcerpt(c.URL.Path) + " and the standard allows it"
	if c.After.Allowed {
		decisions = "Google allows " + quoteExcerpt(c.URL.Path) + " and the standard blocks it"
	}
	lines := slices.DeleteFunc([]int{c.After.Line, c.Before.Line}, func(n int) bool { return n == 0 })
	differentIndex := slices.IndexFunc(lines, func(n int) bool {
		return p.getKind(n) != p.file.Kind(n, robots.Google) || p.getValue(n) != p.file.Value(n, robots.Google)
	})
	escaped := slices.IndexFunc(lines, func(n int) bool { return strings.ContainsAny(p.getValue(n), "%?") })
	allowsIndexPage := c.After.Allowed && c.After.Line > 0 && strings.Contains(p.getValue(c.After.Line), "/index.htm")
	h := occurrence{witness: newWitness(v, c.URL)}
	switch {
	case differentIndex >= 0:
		h.Diagnostic = newLineDiagnostic(p.file.Line(lines[differentIndex]), "%s, because they read this line differently.", decisions)
	case !sameGroups:
		h.kind = "names"
		h.Diagnostic = newLineDiagnostic(p.file.Line(lines[0]), "For %s, %s, because they disagree on which User-agent lines name it.", v.formatName(), decisions)
	case allowsIndexPage && strings.HasSuffix(c.URL.Path, "/"):
		h.kind, h.isNote = "index", true
		h.Diagnostic = newLineDiagnostic(p.file.Line(c.After.Line), "%s, because to Google allowing an index page also allows its folder.", decisions)
	default:
		h.kind, h.isNote = "escapes", true
		h.Diagnostic = newLineDiagnostic(p.file.Line(lines[max(escaped, 0)]), "%s, because they compare %%-escapes differently.", decisions)
	}
	return h
}
