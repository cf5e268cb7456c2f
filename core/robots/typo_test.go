package robots

import (
	"slices"
	"testing"
)

func TestDiagnose(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		line string
		kind TypoKind
		text string
	}{
		{"Disallow: /a", 0, ""},
		{"Foo: bar", 0, ""},
		{"Dallow: /a", 0, ""},
		{"# Disalow: /a", 0, ""},
		{"Disalow: /a # why", TypoMisspelledKey, "Disallow: /a"},
		{"sitemap https://example.com/s.xml", TypoMissingColon, "sitemap: https://example.com/s.xml"},
		{"User-agent GPTBot CCBot", TypoMissingColon, "User-agent: GPTBot CCBot"},
		{"User-agent: GPTBot，CCBot", TypoLookalike, "User-agent: GPTBot,CCBot"},
		{"Disallow:\u00a0/a", TypoLookalike, "Disallow: /a"},
		{"\u200b", TypoInvisible, ""},
		{"Allow Google to crawl", TypoUnreadable, ""},
	} {
		t.Run(c.line, func(t *testing.T) {
			m, mistyped := Parse(c.line).Diagnose(1)
			if mistyped != (c.kind != 0) || mistyped && (m.Kind != c.kind || m.CorrectedText != c.text) {
				t.Errorf("%q: actual %+v, %v", c.line, m, mistyped)
			}
		})
	}
}

func TestSplitDirectives(t *testing.T) {
	t.Parallel()
	for line, expected := range map[string][]string{
		"User-agent: * Disallow: /a allow: /a/b": {"User-agent: *", "Disallow: /a", "allow: /a/b"},
		"Disallow: /a/Disallow: /b/":             {"Disallow: /a/", "Disallow: /b/"},
		"Disallow: /a, Disallow: /b":             {"Disallow: /a", "Disallow: /b"},
		"Disallow: /User-agent: x":               {"Disallow: /", "User-agent: x"},
		"Crawl-delay: 5 Disallow: /a":            {"Crawl-delay: 5", "Disallow: /a"},
		"Disallow: /wiki/Sitemap:Main":           nil,
		"Sitemap: https://example.com/sitemap":   nil,
	} {
		t.Run(line, func(t *testing.T) {
			if actual := SplitDirectives(ParseLine(line)); !slices.Equal(actual, expected) {
				t.Errorf("%q: actual %q", line, actual)
			}
		})
	}
}
