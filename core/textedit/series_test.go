package textedit

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestComposedEditsEqualSequentialBatches(t *testing.T) {
	const first = "abcdefghijklmnopqrstuvwxyz"
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 1))
		s := NewSeries(first)
		for range 4 {
			var edits []Edit
			for offset := rng.IntN(8); offset <= len(s.Text()); offset += rng.IntN(12) {
				end := min(offset+rng.IntN(3), len(s.Text()))
				edits, offset = append(edits, Edit{offset, end, strings.Repeat("0", rng.IntN(3))}), end
			}
			var err error
			if s, err = s.Append(edits); err != nil {
				t.Fatal(err)
			}
		}
		joined := s.ComposeEdits()
		if actual, err := Apply(first, joined); err != nil || actual != s.Text() {
			t.Fatalf("seed %d: actual %q, error %v; expected %q", seed, actual, err, s.Text())
		}
		if slices.ContainsFunc(joined, func(e Edit) bool { return strings.Trim(e.Text, "0") != "" }) {
			t.Fatalf("seed %d: %v rewrites text that no batch modified", seed, joined)
		}
	}
}
