// Package sanitize escapes and truncates untrusted text for terminals, widgets, CSV and JSON.
package sanitize

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape replaces control characters, invisible characters and invalid UTF-8 with printable
// escapes, so that a terminal or a widget neither interprets nor hides them. A tab becomes a space.
func Escape(s string) string {
	i := 0
	for i < len(s) && ' ' <= s[i] && s[i] <= '~' {
		i++
	}
	if i == len(s) {
		return s
	}
	var out strings.Builder
	out.WriteString(s[:i])
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case size == 1 && (r == utf8.RuneError || !unicode.IsPrint(r)):
			fmt.Fprintf(&out, `\x%02X`, s[i])
		case !unicode.IsPrint(r):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
		i += size
	}
	return out.String()
}

// Truncate shortens s to at most limit characters, ending it in "…" if any were cut.
func Truncate(s string, limit int) string {
	count, cut := 0, 0
	for i := range s {
		count++
		if count == limit {
			cut = i
		} else if count > limit {
			return s[:cut] + "…"
		}
	}
	return s
}

// FormatExcerpt truncates s to limit characters and escapes it, for quoting in a message.
func FormatExcerpt(s string, limit int) string { return Escape(Truncate(s, limit)) }

// ByteOrderMark is the UTF-8 BOM. Excel needs it at the start of a CSV file to detect UTF-8.
const ByteOrderMark = "\uFEFF"

// EscapeCSVCell escapes s, and prefixes an apostrophe if a spreadsheet would parse it as a formula.
func EscapeCSVCell(s string) string {
	s = Escape(s)
	if start := strings.TrimLeft(s, " "); start != "" && strings.IndexByte("=+-@", start[0]) >= 0 {
		return "'" + s
	}
	return s
}
