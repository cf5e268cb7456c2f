package editor

import (
	"strings"

	"fyne.io/fyne/v2"

	"robotsmith/core/robots"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets/editor"
)

// highlightLine colors a line according to the parser. An unrecognized key gets no color, so a typo
// is visible before the audit has run.
func highlightLine(number int, text string) []editor.Span {
	prefixLength := 0
	if number == 1 {
		prefixLength = len(text) - len(strings.TrimPrefix(text, "\uFEFF"))
	}
	line := robots.ParseLine(text[prefixLength:])
	var spans []editor.Span
	add := func(start, end int, color fyne.ThemeColorName) {
		if start < end {
			spans = append(spans, editor.Span{Start: prefixLength + start, End: prefixLength + end, Color: color})
		}
	}
	if line.Kind.IsDirective() {
		add(line.KeySpan.Start, line.KeySpan.End, theme.SelectKeyColor(line.Kind))
	}
	switch value := line.ValueSpan; {
	case line.Kind == robots.UserAgent:
		add(value.Start, value.End, theme.Accent)
	case line.Kind.IsRule():
		for at := value.Start; at < value.End; at++ {
			if c := line.Text[at]; c == '*' || c == '$' && at == value.End-1 {
				add(at, at+1, theme.Accent)
			}
		}
	}
	add(line.CommentSpan.Start, line.CommentSpan.End, theme.Muted)
	return spans
}
