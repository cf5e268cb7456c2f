package textformat

import "testing"

func TestFormatting(t *testing.T) {
	t.Parallel()
	names := []string{"A", "B", "C", "D"}
	for _, c := range []struct{ actual, expected string }{
		{Capitalize("état x"), "État x"},
		{Capitalize("") + Capitalize("\xffa"), "\xffa"},
		{FormatCount(1, "rule"), "1 rule"},
		{FormatCount(31843, "entry"), "31,843 entries"},
		{FormatList(names[:1], 3), "A"},
		{FormatList(names[:3], 3), "A, B and C"},
		{FormatList(names, 2), "A, B and 2 others"},
		{names[2], "C"},
	} {
		if c.actual != c.expected {
			t.Errorf("actual %q, expected %q", c.actual, c.expected)
		}
	}
}
