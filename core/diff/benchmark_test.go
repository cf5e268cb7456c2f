package diff

import (
	"testing"

	"robotsmith/core/robots"
	"robotsmith/internal/testgen"
)

func BenchmarkChanges(b *testing.B) {
	testgen.BenchmarkPairs(b, func(b *testing.B, before, after *robots.File) {
		Compare(b.Context(), before, after)
		CompareText(before, after, 2000)
	})
}

func BenchmarkTextDiffOfUnrelatedFiles(b *testing.B) {
	before, after := robots.Parse(testgen.RepeatNumbered(100_000, "Disallow: /a%d\n\n")), robots.Parse(testgen.RepeatNumbered(100_000, "Disallow: /b%d\n\n"))
	for b.Loop() {
		CompareText(before, after, 2000)
	}
}
