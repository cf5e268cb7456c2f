package report

import (
	"io"
	"testing"

	"robotsmith/core/robots"
	"robotsmith/internal/testgen"
)

type byteCounter int

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

func TestAdversarialFilesGiveBoundedReview(t *testing.T) {
	for _, file := range testgen.GenerateAdversarialFiles(50) {
		f := robots.Parse(file.Text)
		d := buildDocument(t, Options{Draft: f, Baseline: parseLines("")})
		for _, format := range Formats[:3] {
			var size byteCounter
			if err := format.Write(d, &size); err != nil || size > 400_000 {
				t.Errorf("%s as %s: %d bytes, %v", file.Name, format.Name, size, err)
			}
		}
	}
}

func BenchmarkReport(b *testing.B) {
	testgen.BenchmarkPairs(b, func(b *testing.B, before, after *robots.File) {
		if err := writeHTML(buildDocument(b, Options{Draft: after, Baseline: before}), io.Discard); err != nil {
			b.Fatal(err)
		}
	})
}
