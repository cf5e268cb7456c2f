package textedit

import (
	"testing"

	"robotsmith/core/robots"
)

func TestLineEditor(t *testing.T) {
	const two = "User-agent: a\nDisallow: /a\nUser-agent: b\nDisallow: /b\n"
	for _, c := range []struct {
		name, before string
		change       func(*LineEditor)
		after        string
	}{
		{"a last rule leaves an empty one", two, func(l *LineEditor) { l.Remove(2) }, "User-agent: a\nDisallow:\nUser-agent: b\nDisallow: /b\n"},
		{"so does one that is commented out", two, func(l *LineEditor) { l.CommentOut(4) }, "User-agent: a\nDisallow: /a\nUser-agent: b\n# Disallow: /b\nDisallow:\n"},
		{"but not one that another replaces", two, func(l *LineEditor) { l.Remove(2); l.InsertBefore(2, "Allow: /") }, "User-agent: a\nAllow: /\nUser-agent: b\nDisallow: /b\n"},
		{"nor a group that goes", two, func(l *LineEditor) { l.Delete(1); l.Delete(2) }, "User-agent: b\nDisallow: /b\n"},
		{"a rule that only Google reads counts", "User-agent: a\nDisalow: /a\n", func(l *LineEditor) { l.Remove(2) }, "User-agent: a\nDisallow:\n"},
		{"indent and comment stay", "User-agent: a\n  Allow: /a # why\n  Allow: /b # so\n", func(l *LineEditor) { l.Remove(2); l.Set(3, "Allow: /c") }, "User-agent: a\n  # why\n  Allow: /c # so\n"},
		{"line ends are the file's", "# a\r\n# b", func(l *LineEditor) { l.InsertParagraph(l.End(), []string{"# c"}) }, "# a\r\n# b\r\n\r\n# c"},
		{"a span may become several lines", "# a b\r\n", func(l *LineEditor) { l.ReplaceSpan(robots.Span{Start: 3, End: 4}, "", "# ") }, "# a\r\n# b\r\n"},
		{"a gap closes", "# a\n\n# b\n\n# c\n", func(l *LineEditor) { l.Delete(3); l.CollapseBlankLines(3, 3) }, "# a\n\n# c\n"},
	} {
		lines := NewLineEditor(robots.Parse(c.before))
		c.change(lines)
		if actual, err := Apply(c.before, lines.BuildEdits()); actual != c.after || err != nil {
			t.Errorf("%s: actual %q, error %v; expected %q", c.name, actual, err, c.after)
		}
	}
}
