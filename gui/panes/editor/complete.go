package editor

import (
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/gui/widgets/editor"
)

// offeredDirectives omits the directives that few or no crawlers support.
var offeredDirectives = []struct {
	kind   robots.Kind
	detail string
}{
	{kind: robots.UserAgent, detail: "names whom the next rules are for"},
	{kind: robots.Disallow, detail: "asks not to fetch a path"},
	{kind: robots.Allow, detail: "makes an exception to a Disallow"},
	{kind: robots.Sitemap, detail: "gives the full URL of a sitemap"},
	{kind: robots.CrawlDelay, detail: "seconds between fetches; not for Google"},
	{kind: robots.ContentSignal, detail: "states how pages may be used"},
	{kind: robots.ContentUsage, detail: "states how pages may be used (a draft)"},
	{kind: robots.License, detail: "gives the URL of licence terms"},
}

// findCompletions offers directives at the start of a line, and crawler tokens after User-agent.
func findCompletions(text string, caret int) editor.Completions {
	prefixLength := min(caret, len(text)-len(strings.TrimLeft(text, "\uFEFF \t")))
	line := robots.ParseLine(text[prefixLength:])
	caret -= prefixLength
	var found editor.Completions
	switch colon := strings.IndexByte(line.Text[:line.CommentSpan.Start], ':'); {
	case caret > line.CommentSpan.Start:
	case colon < 0 || caret <= colon:
		found = completeDirective(line, caret, colon)
	case line.Kind == robots.UserAgent:
		found = completeCrawler(line, caret)
	}
	found.Start += prefixLength
	found.End += prefixLength
	return found
}

func completeDirective(line robots.Line, caret, colon int) editor.Completions {
	prefix := robots.FoldName(line.Text[:caret])
	// With the caret inside a line the user is correcting it, so completions appear only on
	// request.
	found := editor.Completions{End: caret, IsOnRequest: prefix == "" || caret < len(line.Text)}
	if colon >= 0 && caret > 0 {
		found.End = len(line.Text) - len(strings.TrimLeft(line.Text[colon+1:], " \t"))
	}
	for _, d := range offeredDirectives {
		if strings.HasPrefix(robots.FoldName(d.kind.Key()), prefix) {
			found.Choices = append(found.Choices, editor.Choice{Text: d.kind.Key() + ": ", Detail: d.detail})
		}
	}
	return found
}

func completeCrawler(line robots.Line, caret int) editor.Completions {
	found := editor.Completions{Start: caret, End: caret, AllowsOtherText: true, IsOnRequest: line.Text[caret-1] == ':'}
	if line.Value != "" {
		if caret < line.ValueSpan.Start || caret > line.ValueSpan.End {
			return editor.Completions{}
		}
		found.Start = line.ValueSpan.Start
		found.End = line.ValueSpan.End
		found.IsOnRequest = caret < line.ValueSpan.End
	}
	matches := searchCrawlers(line.Text[found.Start:caret])
	if len(matches) == 1 && matches[0].Token == line.Value {
		return editor.Completions{}
	}
	for _, c := range matches {
		detail := c.FormatPurposeLabel()
		switch {
		case c.Retired == crawler.Yes:
			detail += " · retired"
		case c.Operator != "":
			detail += " · " + c.Operator
		}
		found.Choices = append(found.Choices, editor.Choice{Text: c.Token, Detail: detail})
	}
	return found
}

// searchCrawlers returns the crawlers whose token or operator contains typed, the best match first.
func searchCrawlers(prefix string) []*crawler.Crawler {
	prefix = robots.FoldName(prefix)
	var exact, main, prefixMatches, others []*crawler.Crawler
	for _, c := range append([]*crawler.Crawler{crawler.Wildcard}, crawler.ListAll()...) {
		token := robots.FoldName(c.Token)
		hasPrefix := strings.HasPrefix(token, prefix)
		switch {
		case token == prefix:
			exact = append(exact, c)
		case hasPrefix && (c.Main || c == crawler.Wildcard):
			main = append(main, c)
		case hasPrefix:
			prefixMatches = append(prefixMatches, c)
		case len(prefix) > 1 && (strings.Contains(token, prefix) || strings.HasPrefix(robots.FoldName(c.Operator), prefix)):
			others = append(others, c)
		}
	}
	return slices.Concat(exact, main, prefixMatches, others)
}
