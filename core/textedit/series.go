package textedit

import "slices"

// Series composes sequential batches of edits into one set of edits to the original text. It is
// immutable: Append returns a new value.
type Series struct {
	original, text string
	segments       []segment // unmodified ranges of the original text, in order
}

// segment is a range of length bytes with its offsets in the original and current texts.
type segment struct{ originalOffset, currentOffset, length int }

// NewSeries returns an empty series for text.
func NewSeries(text string) Series {
	return Series{original: text, text: text, segments: []segment{{length: len(text)}}}
}

// Text returns the text with every batch applied.
func (s Series) Text() string { return s.text }

// Append adds a batch of edits, whose offsets refer to s.Text().
func (s Series) Append(edits []Edit) (Series, error) {
	text, err := Apply(s.text, edits)
	if err != nil {
		return s, err
	}
	next := Series{original: s.original, text: text, segments: make([]segment, 0, len(s.segments)+len(edits))}
	old, copiedEnd, shift := s.segments, 0, 0
	for _, e := range append(SortEdits(edits), Edit{Start: len(s.text), End: len(s.text)}) {
		// The bytes between the previous edit and e.Start are unmodified.
		for ; len(old) > 0 && old[0].currentOffset < e.Start; old = old[1:] {
			k := old[0]
			if start, end := max(k.currentOffset, copiedEnd), min(k.currentOffset+k.length, e.Start); start < end {
				next.segments = append(next.segments, segment{originalOffset: k.originalOffset + start - k.currentOffset, currentOffset: start + shift, length: end - start})
			}
			if k.currentOffset+k.length > e.Start {
				break
			}
		}
		copiedEnd, shift = e.End, shift+len(e.Text)-(e.End-e.Start)
	}
	return next, nil
}

// ComposeEdits returns edits to the original text that are equivalent to all batches.
func (s Series) ComposeEdits() []Edit {
	if s.text == s.original {
		return nil
	}
	edits := make([]Edit, 0, len(s.segments)+1)
	from, to := 0, 0
	for _, k := range append(slices.Clip(s.segments), segment{originalOffset: len(s.original), currentOffset: len(s.text)}) {
		if s.original[from:k.originalOffset] != s.text[to:k.currentOffset] {
			edits = append(edits, Edit{Start: from, End: k.originalOffset, Text: s.text[to:k.currentOffset]})
		}
		from, to = k.originalOffset+k.length, k.currentOffset+k.length
	}
	return edits
}
