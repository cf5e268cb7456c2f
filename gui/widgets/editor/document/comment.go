package document

import (
	"iter"
	"strings"

	"robotsmith/core/textedit"
)

// ToggleComment puts prefix and a space before each selected line or, if they
// all start with prefix, takes it away. Blank lines are left alone.
func (d *Document) ToggleComment(prefix string) {
	start, end := d.Selection()
	start = max(d.LineStart(d.LineAt(start)), d.textStart())
	end = d.LineEnd(d.LineAt(max(start, end-1)))
	lines := d.Slice(start, end)
	if strings.TrimLeft(lines, blanks) == "" {
		if d.SelectedText() == "" {
			d.Insert(prefix + " ")
		}
		return
	}
	commented := true
	for at := range iterateLineStarts(lines) {
		commented = commented && strings.HasPrefix(lines[at:], prefix)
	}

	// One edit, because a list of millions would use more memory than the text.
	var toggled strings.Builder
	toggled.Grow(len(lines))
	before := d.selection
	after := d.selection
	done := 0
	for at := range iterateLineStarts(lines) {
		toggled.WriteString(lines[done:at])
		added, removed := prefix+" ", 0
		if commented {
			added = ""
			removed = len(lines[at:]) - len(strings.TrimPrefix(lines[at+len(prefix):], " "))
		}
		toggled.WriteString(added)
		done = at + removed
		growth := func(offset int) int {
			if offset < start+at {
				return 0
			}
			return len(added) - min(removed, offset-start-at)
		}
		after.anchor += growth(before.anchor)
		after.caret += growth(before.caret)
	}
	undo, _ := d.applyEdits([]textedit.Edit{{Start: start, End: start + done, Text: toggled.String()}})
	d.setSelection(after.anchor, after.caret)
	d.record(undoStep{edits: undo, to: before, from: d.selection}, noEditKind)
}

const blanks = " \t\r\n"

// iterateLineStarts yields the offset of the first character of each line that is not blank.
func iterateLineStarts(lines string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := strings.TrimLeft(lines, blanks); rest != "" && yield(len(lines)-len(rest)); {
			lineEnd := strings.IndexAny(rest, "\r\n")
			if lineEnd < 0 {
				return
			}
			rest = strings.TrimLeft(rest[lineEnd:], blanks)
		}
	}
}
