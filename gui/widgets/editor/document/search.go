package document

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"robotsmith/core/textedit"
)

// A Query is plain text to look for.
type Query struct {
	Text      string
	MatchCase bool
}

// FindAll yields the offset of each match in text. Matches do not overlap, and each
// is as long as the query.
func (q Query) FindAll(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if q.Text == "" {
			return
		}
		text, needle := text, q.Text
		if !q.MatchCase {
			text, needle = foldCase(text), foldCase(needle)
		}
		for at := 0; ; at += len(needle) {
			i := strings.Index(text[at:], needle)
			at += i
			if i < 0 || !yield(at) {
				return
			}
		}
	}
}

// A Step selects a match relative to the selection.
type Step int

// The steps. All but Stay wrap around at the end of the text.
const (
	Stay     Step = iota // to the match that is selected, if one is
	Here                 // to the first from the selection's start on, which suits a query that is being typed
	Next                 // to the first after the selection
	Previous             // to the last before it
)

// A Match is one of Total matches. Its Number counts from 1, and is 0 for none.
type Match struct{ At, Number, Total int }

// Find takes a step from the selection between start and end.
func (q Query) Find(text string, start, end int, step Step) Match {
	var first, last, selected Match
	for at := range q.FindAll(text) {
		last = Match{At: at, Number: last.Number + 1}
		if first.Number == 0 {
			first = last
		}
		switch {
		case step == Stay && start <= at && at < end && end-start <= len(q.Text),
			step == Here && at >= start && selected.Number == 0,
			step == Next && at >= end && selected.Number == 0,
			step == Previous && at < start:
			selected = last
		}
	}
	switch {
	case selected.Number > 0 || step == Stay:
	case step == Previous:
		selected = last
	default:
		selected = first
	}
	selected.Total = last.Number
	return selected
}

// MatchesWhole reports whether the whole of a text is one match.
func (q Query) MatchesWhole(text string) bool {
	return len(text) == len(q.Text) && q.Find(text, 0, 0, Stay).Total == 1
}

// ReplaceAll returns one edit that replaces every match, because a list of millions would use more
// memory than the text.
func (q Query) ReplaceAll(text, with string) textedit.Edit {
	var replaced strings.Builder
	replaced.Grow(len(text))
	done := 0
	for at := range q.FindAll(text) {
		replaced.WriteString(text[done:at])
		replaced.WriteString(with)
		done = at + len(q.Text)
	}
	return textedit.Edit{End: done, Text: replaced.String()}
}

// foldCase lowercases s without changing any byte offset, which strings.ToLower does not guarantee.
func foldCase(s string) string {
	folded := []byte(s)
	for i, r := range s {
		if 'A' <= r && r <= 'Z' {
			folded[i] += 'a' - 'A'
		} else if r >= utf8.RuneSelf {
			if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
				utf8.EncodeRune(folded[i:], lower)
			}
		}
	}
	return string(folded)
}
