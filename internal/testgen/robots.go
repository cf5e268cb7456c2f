package testgen

import (
	"math/rand/v2"
	"strings"
)

var (
	groupNames = []string{
		"*", "*", "*", "GPTBot", "ClaudeBot", "Googlebot", "Googlebot", "Bingbot", "Applebot", "msnbot", "AdsBot-Google",
		"OAI-SearchBot", "AI2Bot", "anthropic-ai", "__usage_ai-training", "MyBot", "gptbot/1.0",
	}
	groupLines = []string{
		"Disallow: /", "Disallow: /", "Disallow: /*", "Allow: /", "Allow: /$", "Disallow:",
		"Disallow: /a/", "Disallow: /a/", "Allow: /a/b", "Disallow: /*.css", "Allow: /*.css$", "Allow: /secret/", "Disallow: /b # why",
		"Disallow: /*.pdf$", "Disallow: /*?", "Allow: /*/gallery/", "Disallow: /press/embargo/",
		"Crawl-delay: 3", "", "# note \xff", "Sitemap: https://example.com/s.xml", "Foo: bar",
		"Content-Signal: ai-train=no", "Content-Signal: search=yes,ai-input=yes, ai-train=yes", "Content-Usage: train-ai=n, ai-use=y",
	}
)

// GenerateRobotsFile returns a small robots.txt with overlapping and conflicting groups, and a
// random line ending.
func GenerateRobotsFile(rng *rand.Rand) string {
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	var lines []string
	for range rng.IntN(5) {
		for range 1 + rng.IntN(2) {
			lines = append(lines, "User-agent: "+pick(groupNames...))
		}
		for range rng.IntN(5) {
			lines = append(lines, pick(groupLines...))
		}
	}
	eol := pick("\n", "\r\n", "\r")
	return pick("", "", "\uFEFF") + strings.Join(lines, eol) + pick(eol, "")
}
