// Package textformat formats plurals, lists and numbers for user-facing text.
package textformat

import (
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Capitalize returns s with its first letter in upper case.
func Capitalize(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if first == utf8.RuneError {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// FormatNumber formats n with thousands separators: "31,843".
func FormatNumber(n int) string { return humanize.Comma(int64(n)) }

// FormatCount formats n with the singular or plural of noun: "1 rule", "31,843 rules".
func FormatCount(n int, noun string) string {
	return FormatNumber(n) + " " + english.PluralWord(n, noun, "")
}

// FormatList joins names as "A, B and C". It lists at most limit names, followed by a count such as
// "and 3 others".
func FormatList(names []string, limit int) string {
	if len(names) > limit {
		names = append(names[:limit:limit], FormatCount(len(names)-limit, "other"))
	}
	return english.WordSeries(names, "and")
}
