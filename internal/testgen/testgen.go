// Package testgen generates large, deterministic inputs for tests and benchmarks.
package testgen

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"robotsmith/core/crawler"
)

var (
	sections = strings.Fields("blog shop listing market search admin people c api/v3 help uk/listing de/shop")
	words    = strings.Fields("red blue wooden vintage handmade ring lamp chair gift card print mug silver custom")
)

// GenerateURLs returns n URLs of one shop, about 60 bytes each. A quarter have a query.
func GenerateURLs(n int) []string {
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[rng.IntN(len(from))] }
	urls := make([]string, n)
	for i := range urls {
		urls[i] = fmt.Sprintf("https://www.example.com/%s/%d/%s-%s", pick(sections), rng.IntN(1e8), pick(words), pick(words))
		if rng.IntN(4) == 0 {
			urls[i] += fmt.Sprintf("?ref=%s&page=%d", pick(words), rng.IntN(50))
		}
	}
	return urls
}

// GenerateURLList returns GenerateURLs(n), one per line.
func GenerateURLList(n int) string { return strings.Join(GenerateURLs(n), "\n") + "\n" }

// GenerateCSVExport returns GenerateURLs(n) as a search engine's page report, in CSV.
func GenerateCSVExport(n int) string {
	var text strings.Builder
	text.WriteString("Top pages,Clicks,Impressions,CTR,Position\n")
	for i, url := range GenerateURLs(n) {
		fmt.Fprintf(&text, "%s,%d,%d,4.5%%,7.2\n", url, i*7%1000, 1000+i%9000)
	}
	return text.String()
}

// GenerateGroupPerCrawler returns a robots.txt in which no two of the crawlers share a group.
func GenerateGroupPerCrawler(crawlers []*crawler.Crawler) string {
	var text strings.Builder
	for i, c := range crawlers {
		fmt.Fprintf(&text, "User-agent: %s\nDisallow: /%s/\nDisallow: /*?ref=%s\nAllow: /*-%s$\n\n",
			c.Token, sections[i%len(sections)], words[i%len(words)], words[(i+3)%len(words)])
	}
	return text.String()
}

// RepeatNumbered concatenates format, formatted with each number from 0 to n-1.
func RepeatNumbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}
