package diff

import (
	"math/rand/v2"
	"testing"

	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/internal/testgen"
)

func FuzzChanges(f *testing.F) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 5))
		f.Add(testgen.GenerateRobotsFile(rng), testgen.GenerateRobotsFile(rng))
	}
	f.Fuzz(func(t *testing.T, beforeText, afterText string) {
		before, after := robots.Parse(beforeText), robots.Parse(afterText)
		c, reversed := Compare(t.Context(), before, after), Compare(t.Context(), after, before)
		if c.Equivalence != reversed.Equivalence && c.Equivalence != robots.Undecided && reversed.Equivalence != robots.Undecided {
			t.Fatalf("%v one way, %v the other", c.Equivalence, reversed.Equivalence)
		}
		if len(c.Sentences) == 0 || (c.Equivalence == robots.Different) != (len(c.Examples) > 0) {
			t.Fatalf("%v, with %d sentences and %d examples", c.Equivalence, len(c.Sentences), len(c.Examples))
		}
		for _, s := range c.Sentences {
			if sanitize.Escape(s.String()) != s.String() || s.Subject == "" {
				t.Fatalf("%q is not sanitized", s)
			}
		}
		for _, e := range c.Examples {
			for _, subject := range e.Crawlers {
				if subject.Select(before).Decide(e.URL) != e.Before.Decision || subject.Select(after).Decide(e.URL) != e.After.Decision {
					t.Fatalf("%+v is wrong for %s", e, subject.Token)
				}
			}
		}
		if d := CompareText(before, after, 10); before.LineCount()-d.Removed+d.Added != after.LineCount() || len(d.Rows) > 10 {
			t.Fatalf("%+v does not lead from %d lines to %d", d, before.LineCount(), after.LineCount())
		}
	})
}
