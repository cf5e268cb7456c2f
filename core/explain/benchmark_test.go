package explain

import (
	"testing"

	"robotsmith/core/audit"
	"robotsmith/core/robots"
	"robotsmith/internal/testgen"
)

func TestAdversarialFilesHaveBoundedExplanation(t *testing.T) {
	t.Parallel()
	for _, file := range testgen.GenerateAdversarialFiles(50) {
		assertSanitized(t, file.Name, mustDescribeFile(t, robots.Parse(file.Text), Brief))
	}
}

func BenchmarkExplain(b *testing.B) {
	testgen.BenchmarkPairs(b, func(b *testing.B, _, f *robots.File) { mustDescribeFile(b, f, Brief) })
}

// BenchmarkAuditAndExplain measures the work of the findings and explanation panes on opening a
// file.
func BenchmarkAuditAndExplain(b *testing.B) {
	testgen.BenchmarkPairs(b, func(b *testing.B, _, f *robots.File) {
		audit.Run(b.Context(), audit.Input{File: f})
		mustDescribeFile(b, f, Brief)
	})
}
