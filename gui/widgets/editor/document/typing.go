package document

import (
	"strings"
	"unicode/utf8"

	"robotsmith/core/textedit"
)

// Type replaces the selection with r. Undo reverts typing one word at a time.
func (d *Document) Type(r rune) {
	start, end := d.Selection()
	previous, _ := utf8.DecodeLastRuneInString(d.Slice(start-utf8.UTFMax, start))
	if classifyRune(previous) != spaceClass && classifyRune(r) == spaceClass {
		d.endCoalescing()
	}
	d.replaceRange(start, end, string(r), typing)
}

// Insert puts text in place of the selection, as one undo step. Its line
// breaks become those that the document uses.
func (d *Document) Insert(text string) {
	start, end := d.Selection()
	d.Replace(start, end, text)
}

// Replace is Insert for any range.
func (d *Document) Replace(start, end int, text string) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	text = strings.ReplaceAll(text, "\n", d.lineEnding)
	// With mixed line endings, a new LF must not combine with a preceding CR.
	if strings.HasPrefix(text, "\n") && d.Slice(start-1, start) == "\r" {
		text = "\r" + text
	}
	if strings.HasSuffix(text, "\r") && d.Slice(end, end+1) == "\n" {
		text += "\n"
	}
	d.replaceRange(start, end, text, noEditKind)
}

// Delete removes the selection or, without one, the text that the motion
// passes over.
func (d *Document) Delete(m Motion) {
	start, end := d.Selection()
	if start < end {
		d.replaceRange(start, end, "", noEditKind)
		return
	}
	target := m(d, start)
	start, end = min(start, target), max(start, target)
	if gone := d.Slice(start, end); utf8.RuneCountInString(gone) > 1 || strings.ContainsAny(gone, " \t\r\n") {
		d.endCoalescing() // deleting is undone by word too
	}
	d.replaceRange(start, end, "", deleting)
}

func (d *Document) replaceRange(start, end int, text string, kind editKind) {
	if start == end && text == "" {
		return
	}
	if end == 0 {
		// A byte order mark is one only while it comes first.
		start = d.textStart()
		end = start
	}
	before := d.selection
	undo, _ := d.applyEdits([]textedit.Edit{{Start: start, End: end, Text: text}})
	caret := start + len(text)
	if text != "" && d.snapOffset(caret) != caret {
		caret = Right(d, d.snapOffset(caret)) // the text joined the character after it
	}
	d.setSelection(caret, caret)
	d.record(undoStep{edits: undo, to: before, from: d.selection}, kind)
}

// textStart returns the offset after the byte order mark, if there is one.
func (d *Document) textStart() int {
	if d.Slice(0, len(bom)) == bom {
		return len(bom)
	}
	return 0
}
