package crawler

import (
	"regexp"
	"slices"
	"strings"
)

// The patterns use only the syntax common to RE2 and PCRE. They contain no space or quote, which
// server configuration files would need escaped.
const (
	separatorClass = `\x20;,()\[\]+\x22`
	nameEnd        = `(?:$|[/` + separatorClass + `])`
)

// BuildUserAgentRegexp returns MatchUserAgent as one regular expression for RE2 or PCRE, to be
// matched case-insensitively. It matches every header. Its only capture group is the crawler name
// as written in the header, or empty. It recognizes the custom crawlers in addition to the
// registry's.
func BuildUserAgentRegexp(custom []*Crawler) string {
	var names []string
	for _, c := range slices.Concat(loadRegistry().Crawlers, custom) {
		names = append(names, c.ListHeaderNames()...)
	}
	slices.Sort(names) // so that RE2 can factor out common prefixes

	// The expression consumes one word at a time, with any reference words before it. It may end
	// without a name, so it never backtracks into a referenced name.
	word := `(?:` + formatAlternation(referenceWords) + `\x20)*[^` + separatorClass + `]*(?:[` + separatorClass + `]|$)`
	name := `(` + formatAlternation(slices.Compact(names)) + `)` + nameEnd
	return `^(?:.*?` + formatAlternation(loadTraffic().NotCrawlers) + `|(?:` + word + `)*?(?:` + name + `|$))`
}

func formatAlternation(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strings.ReplaceAll(regexp.QuoteMeta(text), " ", `\x20`)
	}
	return "(?:" + strings.Join(quoted, "|") + ")"
}
