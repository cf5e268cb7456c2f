// Package document is the editor's model: text, caret, selection and undo, without Fyne. LF, CR and
// CRLF all end a line, and bytes that were not edited never change, invalid UTF-8 included.
//
// Offsets count bytes from 0, lines count from 1 and columns from 0.
package document

import (
	"sort"
	"strings"

	"robotsmith/core/textedit"
)

// A Document is a text being edited.
type Document struct {
	buffer
	history

	// OnEdit is called after every change, with the Shift that maps offsets through it.
	OnEdit func(Shift)

	selection  selection
	goalColumn int // the column that vertical movement tries to keep, or noGoal
	lineEnding string
}

const noGoal = -1

// A selection runs from the anchor, which stays, to the caret, which moves.
type selection struct{ anchor, caret int }

// New returns a document with the caret at the top and nothing to undo.
func New(text string) *Document {
	return &Document{buffer: newBuffer(text), goalColumn: noGoal, lineEnding: textedit.DetectLineEnding(text)}
}

// Caret returns the caret's offset.
func (d *Document) Caret() int { return d.selection.caret }

// Selection returns the selected range, which is empty at a plain caret.
func (d *Document) Selection() (start, end int) {
	return min(d.selection.anchor, d.selection.caret), max(d.selection.anchor, d.selection.caret)
}

// SelectedText returns the selected bytes.
func (d *Document) SelectedText() string { return d.Slice(d.Selection()) }

// Select sets both ends of the selection. An end that lies inside a character
// or a CRLF moves to the start of it.
func (d *Document) Select(anchor, caret int) {
	d.setSelection(anchor, caret)
	d.endCoalescing()
}

// MoveTo moves the caret. With extend, the other end of the selection stays.
func (d *Document) MoveTo(offset int, extend bool) {
	if extend {
		d.Select(d.selection.anchor, offset)
	} else {
		d.Select(offset, offset)
	}
}

func (d *Document) setSelection(anchor, caret int) {
	d.selection = selection{anchor: d.snapOffset(anchor), caret: d.snapOffset(caret)}
	d.goalColumn = noGoal
}

// snapOffset returns the last valid caret position at or before offset.
func (d *Document) snapOffset(offset int) int {
	offset = max(0, min(offset, d.Len()))
	start, _ := d.Line(d.LineAt(offset)).findCellBounds(offset)
	return start
}

// Apply makes the edits as one undo step, and shifts the selection with the text. It returns the
// offset of the first changed byte, or -1.
func (d *Document) Apply(edits []textedit.Edit) (first int, err error) {
	var changes []textedit.Edit
	done := 0
	for _, e := range textedit.SortEdits(edits) {
		if e.Start < done || e.End < e.Start || e.End > d.Len() {
			return -1, textedit.ErrConflict
		}
		done = e.End
		e = d.trimEdit(e)
		if e.Start < e.End || e.Text != "" {
			changes = append(changes, e)
		}
	}
	if len(changes) == 0 {
		return -1, nil
	}
	before := d.selection
	undo, shift := d.applyEdits(changes)
	d.setSelection(shift.MapOffset(before.anchor), shift.MapOffset(before.caret))
	d.record(undoStep{edits: undo, to: before, from: d.selection}, noEditKind)
	if d.LineCount() > 1 {
		d.lineEnding = textedit.DetectLineEnding(d.Text())
	}
	return changes[0].Start, nil
}

// trimEdit removes the unchanged prefix and suffix of e, so that a caret there does not move.
func (d *Document) trimEdit(e textedit.Edit) textedit.Edit {
	old := d.Slice(e.Start, e.End)
	for old != "" && e.Text != "" && old[0] == e.Text[0] {
		old, e.Text = old[1:], e.Text[1:]
		e.Start++
	}
	for old != "" && e.Text != "" && old[len(old)-1] == e.Text[len(e.Text)-1] {
		old = old[:len(old)-1]
		e.Text = e.Text[:len(e.Text)-1]
		e.End--
	}
	return e
}

// applyEdits is the only function that changes the text. It takes sorted, valid edits and returns
// their inverse.
func (d *Document) applyEdits(edits []textedit.Edit) ([]textedit.Edit, Shift) {
	undo := make([]textedit.Edit, len(edits))
	growth := 0
	for i, e := range edits {
		start := e.Start + growth
		// Copy the text, or one deleted character could retain a whole old buffer.
		undo[i] = textedit.Edit{Start: start, End: start + len(e.Text), Text: strings.Clone(d.Slice(e.Start, e.End))}
		growth += len(e.Text) - (e.End - e.Start)
	}
	d.apply(edits)
	shift := Shift{before: edits, after: undo}
	if d.OnEdit != nil {
		d.OnEdit(shift)
	}
	return undo, shift
}

// A Shift maps offsets from before a change to after it.
type Shift struct{ before, after []textedit.Edit }

// MapOffset returns the new offset of the byte that was at offset. If that byte was removed, it
// returns the start of the replacement.
func (s Shift) MapOffset(offset int) int {
	i := sort.Search(len(s.before), func(i int) bool { return s.before[i].Start > offset }) - 1
	switch {
	case i < 0:
		return offset
	case offset < s.before[i].End:
		return s.after[i].Start
	default:
		return s.after[i].End + offset - s.before[i].End
	}
}

// IsRemoved reports whether one edit took out all the bytes of a range.
func (s Shift) IsRemoved(start, end int) bool {
	i := sort.Search(len(s.before), func(i int) bool { return s.before[i].Start > start }) - 1
	return i >= 0 && start < s.before[i].End && end <= s.before[i].End
}

// Start returns the offset before which nothing changed.
func (s Shift) Start() int { return s.before[0].Start }
