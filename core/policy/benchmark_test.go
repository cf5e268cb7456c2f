package policy

import (
	"strings"
	"testing"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
)

var largestFiles = []string{corpus.LargestFile, "www.smugmug.com.txt", "www.linkedin.com.txt", "github.com.txt", corpus.MaxWildcardsFile}

// parseAndCompile parses text and compiles the matcher of every distinguishable crawler.
func parseAndCompile(text string) {
	f := robots.Parse(text)
	seen := map[*robots.Matcher]bool{}
	for _, c := range crawler.ListDistinguishable(f) {
		if m := c.Select(f).Matcher; !seen[m] {
			seen[m] = true
			m.ListMatches(robots.HomeURL) // compiles every rule, and builds no index
		}
	}
}

// BenchmarkAgainstParsing times each operation, including parsing, interleaved with parsing and
// compiling the same file.
func BenchmarkAgainstParsing(b *testing.B) {
	apply := func(p Policy) func(string) {
		return func(text string) { _, _ = Apply(ctx, robots.Parse(text), p) } // a rejection must be fast too
	}
	for _, operation := range []struct {
		name string
		run  func(text string)
	}{
		{"OneRuleDiff", func(text string) {
			index := len(text)/3 + strings.Index(text[len(text)/3:], "Disallow: /") + len("Disallow: /")
			crawler.Compare(ctx, robots.Parse(text), robots.Parse(text[:index]+"x"+text[index:]))
		}},
		{"Read", func(text string) { Read(ctx, robots.Parse(text)) }},
		{"BlockTraining", apply(SearchNotTraining.BuildPolicy())},
		{"BlockOne", apply(newAccessPolicy("GPTBot", Block))},
		{"AddPrivate", apply(secretPathPolicy)},
	} {
		for _, name := range largestFiles {
			b.Run(operation.name+"/"+name, func(b *testing.B) {
				text := corpus.ReadRobotsFile(b, name)
				var baseline, elapsed time.Duration
				for b.Loop() {
					start := time.Now()
					parseAndCompile(text)
					middle := time.Now()
					operation.run(text)
					baseline, elapsed = baseline+middle.Sub(start), elapsed+time.Since(middle)
				}
				b.ReportMetric(float64(elapsed)/float64(b.N), "ns/op")
				b.ReportMetric(float64(elapsed)/float64(baseline), "x-parse")
			})
		}
	}
}

// BenchmarkSmallFiles measures the writer's fixed cost, which a workspace incurs once per site.
func BenchmarkSmallFiles(b *testing.B) {
	blocked := mustApply(b, wordPressFile, SearchNotTraining.BuildPolicy())
	for _, c := range []struct{ name, text string }{{name: "Edit", text: wordPressFile}, {name: "AlreadySo", text: blocked}} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustApply(b, c.text, SearchNotTraining.BuildPolicy())
			}
		})
	}
}
