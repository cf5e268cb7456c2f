// Package textedit represents every text change in Robotsmith. Typing, the policy form, fixes and
// undo all describe their change as byte ranges, so a user's file is never reserialized.
package textedit

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// Edit replaces the bytes from Start up to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// ErrConflict reports edits that overlap each other or lie outside the text.
var ErrConflict = errors.New("edit ranges overlap or are out of bounds")

// SortEdits returns the edits in text order. Insertions at one offset keep the
// order in which they were given, and come before a replacement there.
func SortEdits(edits []Edit) []Edit {
	sorted := slices.Clone(edits)
	slices.SortStableFunc(sorted, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	return sorted
}

// Apply applies edits simultaneously; every offset refers to text.
func Apply(text string, edits []Edit) (string, error) {
	if len(edits) == 0 {
		return text, nil
	}
	var out strings.Builder
	size := len(text)
	for _, e := range edits {
		size += len(e.Text)
	}
	out.Grow(size)
	copiedEnd := 0
	for _, e := range SortEdits(edits) {
		if e.Start < copiedEnd || e.End < e.Start || e.End > len(text) {
			return "", ErrConflict
		}
		out.WriteString(text[copiedEnd:e.Start])
		out.WriteString(e.Text)
		copiedEnd = e.End
	}
	out.WriteString(text[copiedEnd:])
	return out.String(), nil
}

// DetectLineEnding returns the most frequent line ending in text, or LF if it has none.
func DetectLineEnding(text string) string {
	crlf := strings.Count(text, "\r\n")
	lf := strings.Count(text, "\n") - crlf
	cr := strings.Count(text, "\r") - crlf
	switch {
	case crlf > lf && crlf >= cr:
		return "\r\n"
	case cr > lf:
		return "\r"
	default:
		return "\n"
	}
}
