package explain

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// Note explains one line, or summarizes several omitted lines.
type Note struct {
	Line    int         // the first line, for a summary
	Kind    robots.Kind // under RFC 9309
	Source  string      // the line without its comment; "" for a summary
	Text    string
	Term    string // the related glossary entry, or ""
	Crawler string // the registered token that the line names, or ""
}

// NewLineExplainer returns a function that explains line n of f, which must exist. Calls share
// cached analysis.
func NewLineExplainer(ctx context.Context, f *robots.File) func(n int) Note {
	return newExplainer(ctx, f).explainLine
}

func (x *explainer) explainLine(n int) Note {
	kind := x.file.Kind(n, robots.RFC)
	note := Note{Line: n, Kind: kind, Source: sanitize.FormatExcerpt(x.file.RuleText(n), MaxLineLength)}
	if text := x.explainGoogleOnlyLine(n); text != "" {
		note.Text, note.Term = text, "RFC 9309"
		return note
	}
	m := x.explainDirective(n, robots.RFC)
	m.add(x.describeGoogleDifference(n))
	note.Text, note.Term = m.format(), m.term
	if kind == robots.UserAgent {
		if c, known := crawler.Lookup(parseAgentName(x.file.Value(n, robots.RFC), robots.RFC)); known {
			note.Crawler = c.Token
		}
	}
	return note
}

// explainGoogleOnlyLine explains line n if it takes effect only in the Google dialect, and returns
// "" otherwise.
func (x *explainer) explainGoogleOnlyLine(n int) string {
	kind, google := x.file.Kind(n, robots.RFC), x.file.Kind(n, robots.Google)
	if !kind.IsDirective() && google.IsDirective() {
		mistyped, _ := x.file.Diagnose(n)
		return x.explainDirective(n, robots.Google).formatAfter("Most crawlers skip this line, because " + mistyped.DescribeCause() + ". Google reads it as " + google.Key())
	}
	if _, inGroup := x.file.FindGroupAt(n, robots.RFC); inGroup || !kind.IsRule() || google != kind {
		return ""
	}
	g, inGroup := x.file.FindGroupAt(n, robots.Google)
	if !inGroup {
		return ""
	}
	names := formatMemberNames(x.getGroupMembers(g, robots.Google).names)
	return x.explainRule(n, robots.Google).formatAfter("Most crawlers ignore it, because they see no User-agent line before it. Google applies it to " + names)
}

func (x *explainer) explainDirective(n int, r robots.Dialect) lineDescription {
	kind, value := x.file.Kind(n, r), x.file.Value(n, r)
	switch kind {
	case robots.UserAgent:
		return x.explainUserAgent(n, r)
	case robots.Allow, robots.Disallow:
		return x.explainRule(n, r)
	case robots.CrawlDelay:
		return x.explainCrawlDelay(n)
	case robots.ContentSignal, robots.ContentUsage:
		return x.explainSignal(n)
	case robots.Sitemap:
		if robots.ValidateURL(value).IsError() {
			return newActionDescription("should give a sitemap's full address, starting with https://. Crawlers cannot rely on this one.", kind.Key())
		}
		return newActionDescription("tells every crawler that a list of the site's pages is at this address. It allows and blocks nothing.", kind.Key())
	case robots.License:
		if robots.ValidateURL(value).IsError() {
			return newActionDescription("should give the full address of a licence, and does not. It blocks nothing.", "Usage signals")
		}
		return newActionDescription("points to licence terms (RSL) for using the content. It blocks nothing.", "Usage signals")
	case robots.Unknown, robots.Unreadable:
		if mistyped, found := x.file.Diagnose(n); found && mistyped.IntendedKind.IsDirective() {
			return newStateDescription("probably meant as "+mistyped.IntendedKind.Key()+", but crawlers skip it, because "+mistyped.DescribeCause()+".", "robots.txt")
		}
	}
	return staticDescriptions[kind]
}

var staticDescriptions = map[robots.Kind]lineDescription{
	robots.Blank:       newStateDescription("a blank line. It means nothing, and does not end a group.", "Group"),
	robots.Comment:     newStateDescription("a comment, for people. Crawlers skip it.", ""),
	robots.Unreadable:  newStateDescription("neither “key: value” nor a comment, so crawlers skip it.", "robots.txt"),
	robots.Unknown:     newStateDescription("not a known directive, so crawlers skip it.", "robots.txt"),
	robots.Host:        newActionDescription("once told Yandex the site's main host name; Yandex is reported to have dropped it in 2018. It blocks nothing.", "Host"),
	robots.CleanParam:  newActionDescription("tells Yandex which URL parameters do not change a page. It blocks nothing.", ""),
	robots.RequestRate: newActionDescription("asks for a limit on the rate of requests. It is not standard; Seznam is reported to read it. It blocks nothing.", "Crawl-delay"),
	robots.VisitTime:   newActionDescription("asks for visits at certain hours. It is not standard, and no crawler in the directory is known to read it.", ""),
	robots.Noindex:     newStateDescription("not standard, and Google skips it, so it keeps no page out of Google. Put noindex in the page instead.", "noindex"),
	robots.Nofollow:    newStateDescription("not standard, and Google skips it. Put nofollow in the page instead.", "noindex"),
}

// describeGoogleDifference describes how Google parses the valid line n differently from RFC 9309,
// or returns "".
func (x *explainer) describeGoogleDifference(n int) string {
	f := x.file
	kind := f.Kind(n, robots.RFC)
	switch {
	case !kind.IsReadByGoogle():
		return ""
	case f.Line(n).Start >= robots.GoogleSizeLimit:
		return "Google never sees it: it stops reading at 500 KiB."
	case f.Kind(n, robots.Google) != kind:
		return "Google does not read it."
	case f.Value(n, robots.Google) != f.Value(n, robots.RFC):
		return "Google reads only the first part of this line."
	case !kind.IsRule():
		return ""
	}
	standard, _ := f.FindGroupAt(n, robots.RFC)
	google, _ := f.FindGroupAt(n, robots.Google)
	if standard.FirstLine == google.FirstLine && standard.LastUserAgentLine == google.LastUserAgentLine || google.FirstLine == 0 {
		return ""
	}
	return "Google groups the lines differently, and applies it to " + formatMemberNames(x.getGroupMembers(google, robots.Google).names) + "."
}

var delaySupportLabels = []struct {
	support crawler.TriState
	label   string
}{
	{support: crawler.Yes, label: "Said to read it"},
	{support: crawler.No, label: "Said to ignore it"},
	{support: crawler.Unknown, label: "Not known"},
}

func (x *explainer) explainCrawlDelay(n int) lineDescription {
	value, term := x.file.Value(n, robots.RFC), robots.CrawlDelay.Key()
	g, inGroup := x.file.FindGroupAt(n, robots.RFC)
	if !inGroup {
		return newActionDescription("applies to no crawler, because it comes before any User-agent line.", term)
	}
	if robots.ValidateDelay(value).IsError() {
		return newActionDescription("should give a number of seconds to wait between requests, and does not.", term)
	}
	wait := sanitize.Truncate(value, MaxNameLength) + " seconds"
	if value == "1" {
		wait = "1 second"
	}
	m := newActionDescription("asks for "+wait+" between requests.", term)
	for _, category := range delaySupportLabels {
		crawlers := x.findCrawlersForLine(n, func(f crawlerRules) bool { return f.CrawlDelay == category.support && !f.Preference })
		if len(crawlers) > 0 {
			m.add(category.label + ": " + FormatCrawlerNames(crawlers, 2) + ".")
		}
	}
	isKnown := func(c *crawler.Crawler) bool { return !c.Custom || c == crawler.Wildcard }
	if !slices.ContainsFunc(x.getGroupMembers(g, robots.RFC).names, isKnown) {
		m.add("Only some crawlers read it.")
	}
	return m
}
