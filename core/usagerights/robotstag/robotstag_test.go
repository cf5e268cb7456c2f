package robotstag

import (
	"slices"
	"strings"
	"testing"
)

func formatDirectives(all Directives) string {
	var texts []string
	for _, d := range all {
		texts = append(texts, d.String())
	}
	return strings.Join(texts, " | ")
}

var headerCases = map[string]string{
	"":                                 "",
	"NOINDEX,noFollow":                 "noindex | nofollow",
	" noindex nofollow; noarchive ,, ": "noindex | nofollow | noarchive",
	"bingbot: noarchive, nofollow":     "bingbot: noarchive | bingbot: nofollow",
	"noai, Googlebot:noindex, otherbot : none":                "noai | googlebot: noindex | otherbot: none",
	"max-snippet: 20, max-image-preview:none":                 "max-snippet:20 | max-image-preview:none",
	"googlebot: max-snippet:-1, noarchive":                    "googlebot: max-snippet:-1 | googlebot: noarchive",
	"unavailable_after: 25 Jun 2027 15:00:00 PST, noarchive":  "unavailable_after:25 jun 2027 15:00:00 pst | noarchive",
	"unavailable_after: Friday, 25-Jun-27 15:00:00 GMT, none": "unavailable_after:friday, 25-jun-27 15:00:00 gmt | none",
	"unavailable_after: June 25, 2027, noindex":               "unavailable_after:june 25, 2027 | noindex",
	"robots: noindex": "noindex",
	":::":             "",
}

func TestParseHeader(t *testing.T) {
	t.Parallel()
	for header, expected := range headerCases {
		t.Run(header, func(t *testing.T) {
			if actual := formatDirectives(ParseHeader(header)); actual != expected {
				t.Errorf("%q: actual %q, expected %q", header, actual, expected)
			}
		})
	}
}

func TestMetaTagCrawlerComesOnlyFromName(t *testing.T) {
	t.Parallel()
	if actual := formatDirectives(ParseMeta(" ROBOTS", "NoIndex, other:1, follow")); actual != "noindex | other:1 | follow" {
		t.Error(actual)
	}
	if actual := formatDirectives(ParseMeta("Googlebot", "nosnippet")); actual != "googlebot: nosnippet" {
		t.Error(actual)
	}
}

func TestFilterByCrawler(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		header, token, name string
		expected            bool
	}{
		{"index, noindex", "Googlebot", NoIndex, true},
		{"none", "Googlebot", NoIndex, true},
		{"none", "Googlebot", noFollow, true},
		{"max-image-preview: none", "Googlebot", NoIndex, false},
		{"noimageindex", "Googlebot", NoIndex, false},
		{"bingbot: noindex", "Googlebot", NoIndex, false},
		{"googlebot-news: noindex", "Googlebot", NoIndex, false},
		{"msnbot: noindex", "Bingbot", NoIndex, true},
		{"max-snippet:0", "Googlebot", noSnippet, true},
		{"max-snippet:-1", "Googlebot", noSnippet, false},
		{"max-snippet:", "Googlebot", noSnippet, false},
	} {
		t.Run(c.header, func(t *testing.T) {
			if actual := ParseHeader(c.header).FilterByCrawler(c.token).Has(c.name); actual != c.expected {
				t.Errorf("%q for %s: %s is %v", c.header, c.token, c.name, actual)
			}
		})
	}
}

func TestFindSnippetLimitReturnsMinimum(t *testing.T) {
	t.Parallel()
	if _, length, found := ParseHeader("max-snippet:-1, max-snippet:80, max-snippet:20, max-video-preview:3").FindSnippetLimit(); !found || length != 20 {
		t.Errorf("actual %d, %v", length, found)
	}
	if _, _, found := ParseHeader("max-snippet:-1").FindSnippetLimit(); found {
		t.Error("-1 is no limit")
	}
}

func FuzzParseHeader(f *testing.F) {
	for header := range headerCases {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, header string) {
		for _, d := range ParseHeader(header) {
			if reparsed := ParseHeader(d.String()); d.Value == "" && !slices.Equal(reparsed, Directives{d}) {
				t.Errorf("%+v is read back as %+v", d, reparsed)
			}
		}
	})
}
