package audit

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testgen"
)

// generateShopFile returns n rules, including exceptions, wildcards and redundant rules.
func generateShopFile(n int) string {
	return wildcardGroup + testgen.RepeatNumbered(n/5, "Disallow: /s%[1]d/\nDisallow: /s%[1]d/old/\nAllow: /s%[1]d/new/\nDisallow: /t%[1]d/*?sort=\nDisallow: /u%[1]d.html\n") +
		"\nUser-agent: GPTBot\nDisallow: /s1/\n"
}

// generateWildcardHeavyFile returns rules with thousands of wildcards each.
func generateWildcardHeavyFile() string {
	return wildcardGroup + testgen.RepeatNumbered(20, "Disallow: /"+strings.Repeat("*a", 3000)+"%[1]d\nAllow: /"+strings.Repeat("*b", 3000)+"%[1]d\n") + "User-agent: x\nAllow: /*a*b"
}

func runBenchmarks(b *testing.B, text string) {
	b.Run("audit", func(b *testing.B) {
		unfinished := 0
		for b.Loop() {
			unfinished = len(filterByCode(codeUnfinished, auditText(b, text)))
		}
		b.ReportMetric(float64(unfinished), "unfinished")
	})
	b.Run("each-fix", func(b *testing.B) {
		findings := auditText(b, text)
		for b.Loop() {
			for _, f := range findings {
				for _, fix := range f.Fixes {
					_, _ = fix.ComputeEdits(b.Context()) // an error is also a valid result
				}
			}
		}
	})
	b.Run("fix-all", func(b *testing.B) {
		for b.Loop() {
			if _, err := FixAll(b.Context(), robots.Parse(text)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkGrowth(b *testing.B) {
	for _, rules := range []int{300, 3000, 30_000} {
		b.Run(fmt.Sprint(rules), func(b *testing.B) { runBenchmarks(b, generateShopFile(rules)) })
	}
}

// generateLocalizedShopFile returns n rules typical of shops with a directory for each country.
// They share one literal prefix, and about one in five is redundant.
func generateLocalizedShopFile(n int) string {
	forms := []string{
		"Disallow: /*/p%d/*.pdf$\n", "Disallow: /*?f%d=\n", "Allow: /*?f%d=*&ok\n",
		"Disallow: /*/shop%d/\n", "Allow: /*/shop%d/*\n", "Disallow: /*/shop%d/*/sold\n",
	}
	rng := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for range n {
		fmt.Fprintf(&text, forms[rng.IntN(len(forms))], rng.IntN(n/3))
	}
	return wildcardGroup + text.String()
}

func BenchmarkWildcardGrowth(b *testing.B) {
	for _, rules := range []int{200, 2000, 20_000} {
		b.Run(fmt.Sprint(rules), func(b *testing.B) { runBenchmarks(b, generateLocalizedShopFile(rules)) })
	}
}

// BenchmarkSnapshotOfAMillionRules measures the analysis that the window runs after each edit.
func BenchmarkSnapshotOfAMillionRules(b *testing.B) {
	text := wildcardGroup + testgen.RepeatNumbered(1_000_000, "Disallow:/%06x\n")
	b.ReportAllocs()
	for b.Loop() {
		f := robots.Parse(text)
		policy.Read(b.Context(), f)
		Run(b.Context(), Input{File: f})
	}
}

func BenchmarkCorpus(b *testing.B) {
	for _, name := range []string{"github.com.txt", corpus.MaxWildcardsFile, corpus.LargestFile} {
		b.Run(name, func(b *testing.B) { runBenchmarks(b, corpus.ReadRobotsFile(b, name)) })
	}
}

func BenchmarkHostile(b *testing.B) {
	names := testgen.RepeatNumbered(10_000, "User-agent: bot%d\n")
	for _, c := range []struct{ name, text string }{
		{"stars", generateWildcardHeavyFile()},
		{"wildcards", wildcardGroup + testgen.RepeatNumbered(50_000, "Disallow: /*a%[1]d*b\nAllow: /*c%[1]d*d\n")},
		{"groups", wildcardGroup + "Disallow: /a\n" + testgen.RepeatNumbered(50_000, "User-agent: bot%[1]d\nDisallow: /%[1]d\n")},
		{"one-name", testgen.RepeatNumbered(50_000, wildcardGroup+"Disallow: /%d/\n")},
		{"equal-rules", wildcardGroup + strings.Repeat("Disallow: /a\nAllow: /a\n", 50_000)},
		{"run-ons", testgen.RepeatNumbered(10_000, "User-agent: bot%d\nCrawl-delay: 1\n") + wildcardGroup + testgen.RepeatNumbered(10_000, "Disallow: /%d/\n")},
		{"shared", names + testgen.RepeatNumbered(10_000, "Disallow: /%d/\n")},
		{"shared-and-own", names + testgen.RepeatNumbered(10_000, "Disallow: /%d/\n") + testgen.RepeatNumbered(10_000, "User-agent: bot%[1]d\nAllow: /%[1]d/a\n")},
		{"long-line", wildcardGroup + "Disallow: /" + strings.Repeat("é *", 4<<20)},
		{"junk", testgen.RepeatNumbered(1_000_000, "junk %d here\n")},
		{"nul", wildcardGroup + strings.Repeat("Disallow: /a\x00b\n\x00\n", 50_000)},
	} {
		b.Run(c.name, func(b *testing.B) { runBenchmarks(b, c.text) })
	}
}
