package crawler

import (
	"strings"
	"testing"
)

func TestMatchUserAgent(t *testing.T) {
	t.Parallel()
	for header, expected := range map[string]string{
		"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)":   "Googlebot",
		"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.2)": "GPTBot",
		"Mozilla/5.0 (compatible; adidxbot/2.0; +http://www.bing.com/bingbot.htm)":   "AdIdxBot",
		"Mozilla/5.0 (compatible; archive.org_bot +http://archive.org/)":             "archive.org_bot",
		"meta-externalagent/1.1 (+https://developers.facebook.com/docs/)":            "Meta-ExternalAgent",
		"Googlebot-Image/1.0": "Googlebot-Image",
		"DuckDuckBot-Https/1.1; (+https://duckduckgo.com/duckduckbot)":                                     "DuckDuckBot",
		"Mozilla/5.0 (compatible; Baiduspider-render/2.0)":                                                 "Baiduspider",
		"Pinterest/0.2 (+https://www.pinterest.com/bot.html)":                                              "Pinterestbot",
		"Mozilla/5.0 (iPhone) Mobile/15E148 [Pinterest/iOS]":                                               "",
		"Mozilla/5.0 (compatible; SemrushBot-BA; +http://www.semrush.com/bot.html)":                        "SemrushBot",
		"Mozilla/5.0 (compatible; special_archiver/3.1.1 +http://www.archive.org/details/archive.org_bot)": "archive.org_bot",
		"SentiBot www.sentibot.eu (compatible with Googlebot)":                                             "",
		"Mozilla/5.0 (Macintosh) Safari/601.2.4 facebookexternalhit/1.1 Facebot Twitterbot/1.0":            "",
		"TelegramBot (like TwitterBot)":                                                                    "TelegramBot",
		"FooBot (Like TwitterBot)":                                                                         "",
		"NotGPTBot/1.0 (+https://example.com/gptbot)":                                                      "",
		"Google-Extended": "",
	} {
		t.Run(header, func(t *testing.T) {
			actual := ""
			if c := MatchUserAgent(header); c != nil {
				actual = c.Token
			}
			if actual != expected {
				t.Errorf("%s: actual %q, expected %q", header, actual, expected)
			}
		})
	}
}

func TestTrafficDataUsesRegisteredTokens(t *testing.T) {
	t.Parallel()
	var tokens []string
	for token := range loadTraffic().Aliases {
		tokens = append(tokens, token)
	}
	for _, list := range ListIPRangeSources() {
		tokens = append(tokens, list.Tokens...)
		if !strings.HasPrefix(list.URL, "https://") {
			t.Errorf("%s is not fetched over TLS", list.URL)
		}
	}
	for _, token := range tokens {
		if c, known := Lookup(token); !known || c.Token != token || c.ListHeaderNames() == nil {
			t.Errorf("%s is no crawler that sends requests", token)
		}
	}
	for host, expected := range map[string]string{"chatgpt.com": "OpenAI", "www.perplexity.ai": "Perplexity", "notchatgpt.com": "", "www.google.de": "Google", "mail.google.com": ""} {
		t.Run(host, func(t *testing.T) {
			if actual := FindReferrerOperator(host); actual != expected {
				t.Errorf("%s: actual %q", host, actual)
			}
		})
	}
}
