package sanitize

import "testing"

func TestEscaping(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ actual, expected string }{
		{Escape("/café 日本"), "/café 日本"},
		{Escape("a\x1b[2J\tb\xff\r\n\x7f"), `a\x1B[2J b\xFF\x0D\x0A\x7F`},
		{Escape("\u202Eabc\u00A0\u200B\u009B"), "<U+202E>abc<U+00A0><U+200B><U+009B>"},
		{Truncate("日本語です", 3), "日本…"},
		{Truncate("日本語", 3), "日本語"},
		{FormatExcerpt("\x00bcdef", 3), `\x00b…`},
		{EscapeCSVCell("=1+1"), "'=1+1"},
		{EscapeCSVCell("\t@x"), "' @x"},
		{EscapeCSVCell("/a=b"), "/a=b"},
	} {
		if c.actual != c.expected {
			t.Errorf("actual %q, expected %q", c.actual, c.expected)
		}
	}
}
