package document

import (
	"slices"

	"robotsmith/core/textedit"
)

// maxHistorySize bounds the bytes kept for undo. The oldest steps go first.
const maxHistorySize = 128 << 20

// An undoStep holds the inverse edits of a change.
type undoStep struct {
	edits    []textedit.Edit
	to, from selection // the selection that it restores, and the one that it leaves
}

func (s undoStep) size() int {
	const editOverhead = 32
	size := 0
	for _, e := range s.edits {
		size += editOverhead + len(e.Text)
	}
	return size
}

// An editKind identifies consecutive key presses that are coalesced into one undo step.
type editKind int

const (
	noEditKind editKind = iota
	typing
	deleting
)

type history struct {
	undo, redo  []undoStep
	undoSize    int
	currentKind editKind // of the step that is still being coalesced
}

// CanUndo reports whether there is a change to undo.
func (h *history) CanUndo() bool { return len(h.undo) > 0 }

// CanRedo reports whether there is an undone change to make again.
func (h *history) CanRedo() bool { return len(h.redo) > 0 }

func (h *history) endCoalescing() { h.currentKind = noEditKind }

// record adds a change, and coalesces it into the last step if kind is the same.
func (h *history) record(s undoStep, kind editKind) {
	if kind != noEditKind && kind == h.currentKind {
		last := h.undo[len(h.undo)-1]
		if joined, ok := mergeEdits(last.edits[0], s.edits[0]); ok {
			h.pop()
			s = undoStep{edits: []textedit.Edit{joined}, to: last.to, from: s.from}
		}
	}
	h.push(s)
	h.redo, h.currentKind = nil, kind
}

// mergeEdits returns one inverse edit for two adjacent changes.
func mergeEdits(older, newer textedit.Edit) (textedit.Edit, bool) {
	switch {
	case newer.Start == older.End: // typing, or Delete
		return textedit.Edit{Start: older.Start, End: newer.End, Text: older.Text + newer.Text}, true
	case older.Start == older.End && newer.Start+len(newer.Text) == older.Start: // Backspace
		return textedit.Edit{Start: newer.Start, End: newer.End, Text: newer.Text + older.Text}, true
	default:
		return textedit.Edit{}, false
	}
}

func (h *history) push(s undoStep) {
	h.undo = append(h.undo, s)
	h.undoSize += s.size()
	drop := 0
	for ; h.undoSize > maxHistorySize && drop < len(h.undo)-1; drop++ {
		h.undoSize -= h.undo[drop].size()
	}
	if drop > 0 {
		h.undo = slices.Delete(h.undo, 0, drop)
	}
}

func (h *history) pop() undoStep {
	s := h.undo[len(h.undo)-1]
	h.undo = h.undo[:len(h.undo)-1]
	h.undoSize -= s.size()
	return s
}

// Undo reverts the last step. Like Apply, it returns the offset of the first changed byte, or -1.
func (d *Document) Undo() int {
	if !d.CanUndo() {
		return -1
	}
	s := d.pop()
	d.redo = append(d.redo, d.replay(s))
	return s.edits[0].Start
}

// Redo makes the last undone step again, and returns what Undo does.
func (d *Document) Redo() int {
	if !d.CanRedo() {
		return -1
	}
	s := d.redo[len(d.redo)-1]
	d.redo = d.redo[:len(d.redo)-1]
	d.push(d.replay(s))
	return s.edits[0].Start
}

// replay applies s and returns its inverse.
func (d *Document) replay(s undoStep) undoStep {
	edits, _ := d.applyEdits(s.edits)
	d.Select(s.to.anchor, s.to.caret)
	return undoStep{edits: edits, to: s.from, from: s.to}
}
