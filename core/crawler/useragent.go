package crawler

import (
	"slices"
	"strings"
	"sync"
)

// This file defines how a User-Agent header identifies a crawler, for both logs and server rules.
// Matching ignores case.
//
// The header is split into words at headerSeparators. A word identifies a crawler if it is one of
// its ListHeaderNames, alone or before a slash, so a longer name or a link does not. A word
// directly after one of referenceWords and a space is ignored, as in "FooBot (like Googlebot)". A
// header that contains one of the not_crawlers of assets/traffic.toml identifies no crawler.

// headerSeparators are the characters between the words of a User-Agent header.
const headerSeparators = ` ;,()[]+"`

// referenceWords precede a reference to another crawler's name.
var referenceWords = []string{"like", "with"}

// ListHeaderNames returns the names that the crawler sends in User-Agent, its token first. A
// control or preference token has none.
func (c *Crawler) ListHeaderNames() []string {
	if c.ControlOnly == Yes || c.Preference || c == Wildcard {
		return nil
	}
	return append([]string{c.Token}, loadTraffic().Aliases[c.Token]...)
}

var loadHeaderNameIndex = sync.OnceValue(func() map[string]*Crawler {
	crawlers := map[string]*Crawler{}
	for _, c := range loadRegistry().Crawlers {
		for _, name := range c.ListHeaderNames() {
			crawlers[strings.ToLower(name)] = c
		}
	}
	return crawlers
})

// MatchUserAgent returns the first registered crawler that a User-Agent header identifies, or nil.
func MatchUserAgent(header string) *Crawler {
	byName := loadHeaderNameIndex()
	for _, word := range TokenizeUserAgent(strings.ToLower(header)) {
		if c := byName[word]; c != nil {
			return c
		}
		name, _, _ := strings.Cut(word, "/")
		if c := byName[name]; c != nil {
			return c
		}
	}
	return nil
}

// TokenizeUserAgent returns the words of header that may identify the client: all except references
// to other crawlers. It returns nil if header matches not_crawlers.
func TokenizeUserAgent(header string) []string {
	lower := strings.ToLower(header)
	for _, text := range loadTraffic().NotCrawlers {
		if strings.Contains(lower, strings.ToLower(text)) {
			return nil
		}
	}
	words := make([]string, 0, 20)
	isReference := false
	for header != "" {
		end := 0
		for end < len(header) && !isSeparator[header[end]] {
			end++
		}
		word := header[:end]
		if word != "" && !isReference {
			words = append(words, word)
		}
		isReference = strings.HasPrefix(header[end:], " ") && isReferenceWord(word)
		header = header[min(end+1, len(header)):]
	}
	return words
}

var isSeparator = func() (table [256]bool) {
	for _, c := range []byte(headerSeparators) {
		table[c] = true
	}
	return table
}()

func isReferenceWord(word string) bool {
	return slices.ContainsFunc(referenceWords, func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) })
}
