package robots

import "strings"

// Span is a range of bytes in the file's text.
type Span struct{ Start, End int }

// Line is one parsed line. Validating it is the job of package audit.
type Line struct {
	Number int    // counted from 1
	Text   string // without the line ending or the file's BOM
	Span          // the byte range of Text
	Next   int    // the byte offset of the next line

	// Kind is the line's kind in the RFC dialect, and GoogleKind in Google's, which accepts some
	// typos, recognizes only four directives, and is Blank beyond GoogleSizeLimit.
	Kind, GoogleKind Kind

	// Key and Value are set, trimmed, for a record and for two words that lack
	// only their colon.
	Key, Value         string
	KeySpan, ValueSpan Span
	HasColon           bool
	CommentSpan        Span // from the # on; empty, at End, when there is none
}

// DialectKind returns the line's kind in dialect r.
func (l Line) DialectKind(r Dialect) Kind {
	if r == Google {
		return l.GoogleKind
	}
	return l.Kind
}

// ParseLine parses a single line without its file, for example for syntax highlighting.
func ParseLine(text string) Line {
	l := splitLine(text, 0, len(text))
	content := trimSpan(text, 0, l.CommentSpan.Start)
	switch {
	case l.Key != "" && l.HasColon:
		l.Kind, l.GoogleKind = classifyKey(l.Key)
	case l.Key != "":
		l.Kind = Unreadable
		_, l.GoogleKind = classifyKey(l.Key)
	case content.Start < content.End:
		l.Kind, l.GoogleKind = Unreadable, Unreadable
	case l.CommentSpan.Start < l.End:
		l.Kind, l.GoogleKind = Comment, Comment
	}
	return l
}

// splitLine finds the parts of text[start:end], and leaves its kinds Blank.
func splitLine(text string, start, end int) (l Line) {
	l.Text, l.Span, l.Next = text[start:end], Span{start, end}, end
	l.CommentSpan = Span{findByte(text[:end], start, '#'), end}
	l.KeySpan, l.ValueSpan, l.HasColon = splitRecord(text, start, l.CommentSpan.Start)
	l.Key, l.Value = text[l.KeySpan.Start:l.KeySpan.End], text[l.ValueSpan.Start:l.ValueSpan.End]
	return l
}

// splitRecord splits text[start:stop] at its colon, or between its two words. If it has neither
// form, key and value are empty.
func splitRecord(text string, start, stop int) (key, value Span, colon bool) {
	content := trimSpan(text, start, stop)
	s := text[content.Start:content.End]
	separatorIndex := strings.IndexByte(s, ':')
	colon = separatorIndex >= 0
	if !colon {
		separatorIndex = strings.IndexAny(s, " \t")
	}
	if separatorIndex <= 0 || !colon && strings.ContainsAny(strings.TrimLeft(s[separatorIndex:], " \t"), " \t") {
		emptySpan := Span{content.Start, content.Start}
		return emptySpan, emptySpan, false
	}
	return trimSpan(text, content.Start, content.Start+separatorIndex), trimSpan(text, content.Start+separatorIndex+1, stop), colon
}

func trimSpan(text string, start, end int) Span {
	for start < end && isSpace(text[start]) {
		start++
	}
	for start < end && isSpace(text[end-1]) {
		end--
	}
	return Span{start, end}
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || c == '\v' || c == '\f') }
