package pagemetrics

import "testing"

func TestFormatWeights(t *testing.T) {
	t.Parallel()
	clicks, links := Measure{Column: "Klicks", Kind: Clicks}, Measure{Column: "Inlinks", Kind: Other}
	tenth := 0.1
	for _, c := range [][2]string{
		{clicks.FormatAmount(1), "1 click"},
		{clicks.FormatAmount(1204.4), "1,204 clicks"},
		{links.FormatAmount(0.349), "0.35 “Inlinks”"},
		{clicks.FormatShare(31, 100), "31% of your clicks"},
		{clicks.FormatShare(1, 1000), "under 1% of your clicks"},
		{clicks.FormatShare(999, 1000), "over 99% of your clicks"},
		{clicks.FormatShare(0, 0), "none of your clicks"},
		{clicks.FormatShare(0.3, tenth+0.2), "all of your clicks"},
	} {
		if c[0] != c[1] {
			t.Errorf("actual %q, expected %q", c[0], c[1])
		}
	}
}
