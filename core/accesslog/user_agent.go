package accesslog

import (
	"net/url"
	"slices"
	"strings"

	"robotsmith/core/crawler"
)

// clientIdentity is the client that a User-Agent header names. With neither field set, it is a
// browser or an app.
type clientIdentity struct {
	crawler *crawler.Crawler
	bot     string // the name of a bot that is not in the crawler registry
}

func identifyClient(agent string) clientIdentity {
	const maxAgentLength = 1024
	agent = agent[:min(len(agent), maxAgentLength)]
	// CDNs percent-encode the header, and some do it twice.
	for range 2 {
		if strings.Contains(agent, " ") {
			break
		}
		if decoded, err := url.PathUnescape(agent); err == nil {
			agent = decoded
		}
	}
	agent = strings.ReplaceAll(agent, "%20", " ")
	if !strings.Contains(agent, " ") {
		agent = strings.ReplaceAll(agent, "+", " ") // IIS encodes spaces as "+"
	}
	agent = unescape(agent)
	if c := crawler.MatchUserAgent(agent); c != nil {
		return clientIdentity{crawler: c}
	}
	return clientIdentity{bot: strings.Clone(extractBotName(agent))}
}

var (
	botKeywords = []string{"bot", "crawl", "spider", "scrap", "fetcher", "archiver", "headless"}
	// browserProducts are the product names that browsers, phones and apps send.
	browserProducts = []string{"mozilla", "opera", "msie", "konqueror", "dalvik", "cfnetwork", "cubot", "lynx", "safari", "mobilesafari", "applewebkit", "windows"}
)

// extractBotName returns the product name that identifies agent as a bot, or "".
func extractBotName(agent string) string {
	const maxNameLength = 60
	// Fast path: most headers are from browsers and have no bot indicator.
	if strings.HasPrefix(agent, "Mozilla/") && !strings.Contains(agent, "compatible") && !strings.Contains(agent, "://") && !hasBotKeyword(agent) {
		return ""
	}
	var names []string
	nameBeforeURL := "" // the name before the first link
	for _, word := range crawler.TokenizeUserAgent(agent) {
		name, _, _ := strings.Cut(word, "/")
		switch {
		case strings.HasPrefix(word, "http") && strings.Contains(word, "://"):
			if nameBeforeURL == "" && len(names) > 0 {
				nameBeforeURL = names[len(names)-1]
			}
		case len(name) > 1 && len(name) <= maxNameLength && isBotName(name):
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	for i, name := range names {
		if !hasBotKeyword(name) {
			continue
		}
		// A generic keyword is not a name: "Sogou web spider" is identified as "Sogou".
		if len(name) <= len("crawler") && slices.Contains([]string{"bot", "robot", "crawler", "spider"}, strings.ToLower(name)) && i > 0 {
			return findPrimaryProductName(names, name)
		}
		return name
	}
	if i := slices.Index(names, "compatible"); i >= 0 && i+1 < len(names) && !isBrowserProduct(names[i+1]) {
		return names[i+1]
	}
	if !slices.ContainsFunc(names, isBrowserProduct) {
		return names[0]
	}
	if nameBeforeURL != "" && !isBrowserProduct(nameBeforeURL) && nameBeforeURL != "compatible" {
		return nameBeforeURL
	}
	return ""
}

// findPrimaryProductName returns the name after "compatible", or else the first name. It returns
// fallback if that name is a browser product.
func findPrimaryProductName(names []string, fallback string) string {
	first := names[min(slices.Index(names, "compatible")+1, len(names)-1)]
	if isBrowserProduct(first) {
		return fallback
	}
	return first
}

// isBotName reports whether word is usable as a User-agent token.
func isBotName(word string) bool {
	for i := range len(word) {
		if c := word[i]; !isLetter(c) && !isDigit(c) && c != '-' && c != '_' && c != '.' {
			return false
		}
	}
	return !strings.HasPrefix(word, "www.") && strings.ContainsFunc(word, func(r rune) bool { return isLetter(byte(r)) })
}

func hasBotKeyword(name string) bool {
	lower := strings.ToLower(name)
	return !isBrowserProduct(name) && slices.ContainsFunc(botKeywords, func(word string) bool { return strings.Contains(lower, word) })
}

func isBrowserProduct(name string) bool {
	first, _, _ := strings.Cut(name, "_")
	return slices.Contains(browserProducts, strings.ToLower(first))
}
