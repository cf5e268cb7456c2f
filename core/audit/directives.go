package audit

import (
	"strings"

	"github.com/dustin/go-humanize/english"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// Checks for Crawl-delay and other nonstandard directives.

func checkCrawlDelayInvalid(p *pass) []occurrence {
	return p.checkLines(func(l robots.Line) *occurrence {
		valueError := robots.ValidateDelay(l.Value)
		if valueError == nil {
			return nil
		}
		return &occurrence{Diagnostic: newValueDiagnostic(l, "Crawlers may ignore this delay, because %s %s.", quoteExcerpt(l.Value), valueError.Description)}
	}, robots.CrawlDelay)
}

func checkCrawlDelayIgnored(p *pass) []occurrence {
	ignoresDelay := func(v crawlerRules) bool {
		// For the "*" group, only the main crawlers are listed.
		return v.CrawlDelay == crawler.No && (v.isNamed() || v.Main && v.ControlOnly != crawler.Yes)
	}
	ignoring := map[int][]crawlerRules{} // by the first line of the group
	for v := range p.filterCrawlers(ignoresDelay) {
		for _, g := range v.rules.Groups() {
			ignoring[g.FirstLine] = append(ignoring[g.FirstLine], v)
		}
	}
	return p.checkLines(func(l robots.Line) *occurrence {
		g, inGroup := p.file.FindGroupAt(l.Number, robots.RFC)
		unaffected := ignoring[g.FirstLine]
		switch {
		case !inGroup:
			return &occurrence{Diagnostic: newLineDiagnostic(l, "This delay slows no crawler, because no User-agent line comes before it."), kind: "outside"}
		case unaffected != nil:
			return &occurrence{Diagnostic: newLineDiagnostic(l, "This line does not slow %s, because %s not read Crawl-delay.",
				formatNames(unaffected), english.PluralWord(len(unaffected), "it does", "they do"))}
		}
		return nil
	}, robots.CrawlDelay)
}

func checkNoindexUnsupported(p *pass) []occurrence {
	return p.checkLines(func(l robots.Line) *occurrence {
		word := strings.ToLower(l.Kind.Key())
		return &occurrence{
			Diagnostic: newLineDiagnostic(l, "This line does nothing, because search engines ignore %s in robots.txt; "+
				"put %s in the page's robots meta tag or X-Robots-Tag header, and leave the page open to crawling.", l.Kind.Key(), word),
			kind:  word,
			fixes: []suggestedFix{newManualFix("Comment out the line", newCommentOutEdit(l))},
		}
	}, robots.Noindex, robots.Nofollow)
}

var nonstandardDirectiveMessages = map[robots.Kind]string{
	robots.Host:        "Crawlers skip this line, because Host is not in the standard, and Yandex, which read it, is reported to have dropped it in 2018.",
	robots.CleanParam:  "Google skips this line, because Clean-param is not in the standard; Yandex reads it.",
	robots.RequestRate: "Google skips this line, because Request-rate is not in the standard; Seznam is reported to read it.",
	robots.VisitTime:   "No crawler in the directory is known to read this line, because Visit-time is not in the standard.",
}

func checkUnknownDirective(p *pass) []occurrence {
	return p.checkLines(func(l robots.Line) *occurrence {
		switch {
		case l.Kind != robots.Unknown:
			return &occurrence{Diagnostic: newSpanDiagnostic(l, l.KeySpan, "%s", nonstandardDirectiveMessages[l.Kind]), kind: l.Kind.Key()}
		case l.GoogleKind.IsDirective():
			return &occurrence{
				Diagnostic: newSpanDiagnostic(l, l.KeySpan, "Google takes this for %s, because it goes by how %s starts; the standard has no such key.",
					formatLineKind(l.GoogleKind), quoteExcerpt(l.Key)),
				kind: "google",
			}
		}
		return &occurrence{Diagnostic: newSpanDiagnostic(l, l.KeySpan, "Most crawlers skip this line, because %s is not in the standard.", quoteExcerpt(l.Key))}
	}, robots.Unknown, robots.Host, robots.CleanParam, robots.RequestRate, robots.VisitTime)
}
