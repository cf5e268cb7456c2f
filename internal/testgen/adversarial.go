package testgen

import (
	"fmt"
	"strings"
	"testing"

	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
)

// GenerateAdversarialFiles returns worst-case files for performance tests, at 1/divisor of their
// full size.
func GenerateAdversarialFiles(divisor int) []corpus.File {
	const wildcardGroup = "User-agent: *\n"
	names := RepeatNumbered(10_000/divisor, "User-agent: bot%d\n")
	rules := RepeatNumbered(10_000/divisor, "Disallow: /d%d/\n")
	return []corpus.File{
		{Name: "wildcards", Text: wildcardGroup + RepeatNumbered(50_000/divisor, "Disallow: /*a%[1]d*b\nAllow: /*b%[1]d*a$\n")},
		{Name: "groups", Text: RepeatNumbered(50_000/divisor, "User-agent: bot%[1]d\nDisallow: /%[1]d\n")},
		{Name: "one name", Text: RepeatNumbered(50_000/divisor, wildcardGroup+"Disallow: /%[1]d\nAllow: /%[1]d/a\nContent-Signal: search=yes\n")},
		{Name: "shared rules", Text: names + rules},
		{Name: "shared and own", Text: names + rules + RepeatNumbered(10_000/divisor, "User-agent: bot%[1]d\nAllow: /d%[1]d/x\n")},
		{Name: "stars", Text: wildcardGroup + "Disallow: /" + strings.Repeat("*a", 5000/divisor) + "\nAllow: /" + strings.Repeat("*b", 5000/divisor) + "\n"},
		{Name: "long rule", Text: wildcardGroup + "Allow: /b\nDisallow: /" + strings.Repeat("a", (16<<20)/divisor-50)},
		{Name: "long name", Text: "User-agent: " + strings.Repeat("a", (16<<20)/divisor-50) + "\nDisallow: /\n"},
		{Name: "long signal", Text: wildcardGroup + "Content-Signal: " + strings.Repeat("search=no,x,", (1<<20)/divisor)},
		{Name: "NUL", Text: wildcardGroup + RepeatNumbered(1000/divisor, "Disallow: /%d\x00\x00\nUser\x00-agent: \x00\n")},
	}
}

// generateFilePair returns a realistic file with n rules, and an edited copy.
func generateFilePair(n int) (before, after string) {
	before = "User-agent: *\n" + RepeatNumbered(n/4, "Disallow: /shop/%[1]d/\nAllow: /shop/%[1]d/sale\nDisallow: /*?id%[1]d=\nDisallow: /tmp%[1]d\n")
	return before, before + "Disallow: /new/\n\nUser-agent: GPTBot\nDisallow: /\n"
}

// BenchmarkPairs benchmarks job on small, typical, large and adversarial files. It parses in each
// iteration, since a File caches results.
func BenchmarkPairs(b *testing.B, job func(b *testing.B, before, after *robots.File)) {
	run := func(name, before, after string) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				job(b, robots.Parse(before), robots.Parse(after))
			}
		})
	}
	for _, n := range []int{12, 200, 2000, 20_000} {
		before, after := generateFilePair(n)
		run(fmt.Sprint("rules=", n), before, after)
	}
	for _, file := range GenerateAdversarialFiles(1) {
		run("hostile/"+file.Name, "User-agent: *\nDisallow: /d1/\n", file.Text)
	}
	b.Run("corpus", func(b *testing.B) {
		for _, name := range []string{corpus.LargestFile, corpus.MaxWildcardsFile} {
			text := corpus.ReadRobotsFile(b, name)
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					job(b, robots.Parse(text), robots.Parse("User-agent: *\nDisallow: /new/\n"+text))
				}
			})
		}
	})
}
