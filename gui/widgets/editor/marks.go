package editor

import (
	"cmp"
	"slices"
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"robotsmith/gui/widgets/editor/document"
)

// Severity is the severity of a mark. Each has its own symbol and color.
type Severity int

// The severities, in ascending order.
const (
	Note Severity = iota
	Warning
	Error
)

func (l Severity) color() fyne.ThemeColorName {
	return [...]fyne.ThemeColorName{theme.ColorNamePrimary, theme.ColorNameWarning, theme.ColorNameError}[l]
}

func (l Severity) symbol() rune { return [...]rune{'●', '▲', '✖'}[l] }

// A Mark underlines the bytes from Start up to End on the line where it starts,
// puts a sign in the gutter, and shows its message under the pointer.
type Mark struct {
	Start, End int
	Severity   Severity
	Message    string
}

// A Highlight emphasizes one line with a color and an arrow in the gutter.
type Highlight struct {
	Line    int
	Color   fyne.ThemeColorName
	Message string // shown when the pointer is on the gutter
}

// marks holds the marks and the highlight.
type marks struct {
	list            []Mark // by Start
	highlight       Highlight
	highlightOffset int // the start of its line, which follows edits
}

// SetMarks replaces the marks, and keeps the slice. Marks move with their text
// until they are replaced again.
func (e *Editor) SetMarks(list []Mark) {
	slices.SortStableFunc(list, func(a, b Mark) int { return cmp.Compare(a.Start, b.Start) })
	e.marks.list = list
	e.Refresh()
}

// ListMarks returns the marks that start on a line.
func (e *Editor) ListMarks(line int) []Mark {
	end := e.doc.LineStart(line + 1)
	if line == e.doc.LineCount() {
		end++
	}
	return e.marks.list[e.marks.findFirstIndex(e.doc.LineStart(line)):e.marks.findFirstIndex(end)]
}

// SetHighlight highlights a line, which is shifted by edits as marks are. The zero Highlight clears
// it.
func (e *Editor) SetHighlight(h Highlight) {
	e.marks.highlight = h
	e.marks.highlightOffset = e.doc.LineStart(h.Line)
	e.Refresh()
}

// HighlightedLine returns the highlighted line, or 0.
func (e *Editor) HighlightedLine() int {
	if e.marks.highlight.Line == 0 {
		return 0
	}
	return e.doc.LineAt(e.marks.highlightOffset)
}

// findFirstIndex returns the index of the first mark at or after an offset.
func (m *marks) findFirstIndex(offset int) int {
	return sort.Search(len(m.list), func(i int) bool { return m.list[i].Start >= offset })
}

func (m *marks) applyShift(shift document.Shift) {
	kept := m.list[:0]
	for _, mark := range m.list {
		if mark.End >= shift.Start() {
			if shift.IsRemoved(mark.Start, mark.End) {
				continue
			}
			mark.Start = shift.MapOffset(mark.Start)
			mark.End = shift.MapOffset(mark.End)
		}
		kept = append(kept, mark)
	}
	m.list = kept
	m.highlightOffset = shift.MapOffset(m.highlightOffset)
}
