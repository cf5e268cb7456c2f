package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/robots"
)

func TestTextDiffRows(t *testing.T) {
	d := CompareText(parseLines("a|b|c|d|e|f|g|h|i|j|"), robots.Parse("a\r\nb\r\nc\r\nd\r\nE\x1b\r\nf\r\ng\r\nh\r\ni\r\nj"), 100)
	expected := []Row{
		{Skipped, 0, 0, "2 unchanged lines"}, {Kept, 3, 3, "c"}, {Kept, 4, 4, "d"},
		{Removed, 5, 0, "e"}, {Added, 0, 5, `E\x1B`},
		{Kept, 6, 6, "f"}, {Kept, 7, 7, "g"}, {Skipped, 0, 0, "3 unchanged lines"},
	}
	if !slices.Equal(d.Rows, expected) || d.Summary != "1 line added, 1 line removed, line ends differ" {
		t.Errorf("%+v", d)
	}
	if d := CompareText(robots.Parse("a\n"), robots.Parse("a\r\n"), 100); len(d.Rows) != 0 || !strings.HasPrefix(d.Summary, "Only line ends") {
		t.Errorf("%+v", d)
	}
	if d := CompareText(parseLines(""), parseLines("a|b|c|d"), 3); len(d.Rows) != 3 || d.Added != 4 || d.OmittedCount != 1 {
		t.Errorf("%+v", d)
	}
}

// Taking the removed lines from one text and the added lines from the other
// must leave the same lines.
func TestTextDiffAccountsForEveryLine(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	generateLines := func() []string {
		texts := make([]string, rng.IntN(300))
		for i := range texts {
			texts[i] = fmt.Sprintf("%d\n", rng.IntN(6))
		}
		return texts
	}
	for range 200 {
		a, b := generateLines(), generateLines()
		for _, row := range CompareText(robots.Parse(strings.Join(a, "")), robots.Parse(strings.Join(b, "")), 1000).Rows {
			if row.OldLine > 0 && a[row.OldLine-1] != row.Text+"\n" || row.NewLine > 0 && b[row.NewLine-1] != row.Text+"\n" {
				t.Fatalf("%+v misquotes its line", row)
			}
			switch row.Op {
			case Removed:
				a[row.OldLine-1] = ""
			case Added:
				b[row.NewLine-1] = ""
			}
		}
		if strings.Join(a, "") != strings.Join(b, "") {
			t.Fatalf("left %q and %q", a, b)
		}
	}
}

func TestTextDiffStaysSmallForScatteredEdits(t *testing.T) {
	var a, b strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&a, "Disallow: /%d\n", i)
		if i%10 != 0 {
			fmt.Fprintf(&b, "Disallow: /%d\n", i)
		}
	}
	if d := CompareText(robots.Parse(a.String()), robots.Parse(b.String()), 10); d.Added != 0 || d.Removed != 1000 {
		t.Error(d.Summary)
	}
}
