package policy

import (
	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

// A revision is an immutable state of the text being edited.
type revision struct {
	file        *robots.File
	series      textedit.Series // the edits from the original text to file
	hiddenLines []hiddenLine    // sorted by offset
}

// A hiddenLine is a line of a block group that a placeholder comment replaces while the
// user-written rules are edited, so that the group keeps its position.
type hiddenLine struct {
	offset int
	text   string
}

// withEdits returns the revision after edits, which must be sorted. It is r if the text is unchanged.
func (r revision) withEdits(edits []textedit.Edit) revision {
	if len(edits) == 0 {
		return r
	}
	series, err := r.series.Append(edits)
	if err != nil {
		panic("policy: an edit batch contains conflicting edits: " + err.Error())
	}
	if series.Text() == r.file.Text() {
		return r
	}
	return revision{file: robots.Parse(series.Text()), series: series, hiddenLines: shiftHiddenLines(r.hiddenLines, edits)}
}

// shiftHiddenLines returns lines with their offsets after the sorted edits, omitting deleted lines.
func shiftHiddenLines(lines []hiddenLine, edits []textedit.Edit) []hiddenLine {
	shifted, delta := make([]hiddenLine, 0, len(lines)), 0
	for _, line := range lines {
		for ; len(edits) > 0 && edits[0].End <= line.offset; edits = edits[1:] {
			delta += len(edits[0].Text) - (edits[0].End - edits[0].Start)
		}
		if isDeleted := len(edits) > 0 && edits[0].Start <= line.offset && edits[0].Text == ""; !isDeleted {
			shifted = append(shifted, hiddenLine{offset: line.offset + delta, text: line.text})
		}
	}
	return shifted
}

// A checkpoint is the state that a failed attempt restores.
type checkpoint struct {
	revision  revision
	noteCount int
}

func (w *writer) createCheckpoint() checkpoint {
	return checkpoint{revision: w.revision, noteCount: len(w.notes)}
}

func (w *writer) rollBack(c checkpoint) { w.revision, w.notes = c.revision, w.notes[:c.noteCount] }

// runTransaction runs an operation that verifies its own result, and rolls back on error. If the
// file exceeds Google's size limit, it first retries with insertAtTop set.
func (w *writer) runTransaction(operation func() error) error {
	start := w.createCheckpoint()
	err := operation()
	if err != nil && len(w.file.Text()) > robots.GoogleSizeLimit && !IsValueError(err) && !w.insertAtTop {
		w.rollBack(start)
		w.insertAtTop = true
		err = operation()
		w.insertAtTop = false
	}
	if err != nil {
		w.rollBack(start)
	}
	return err
}

// applyEquivalentEdits applies one batch of edits, and verifies that no decision changes.
func (w *writer) applyEquivalentEdits(change func(*editBatch)) error {
	before := w.file
	w.applyBatch(change)
	if w.file == before {
		return nil
	}
	return w.newVerifier().VerifyUnchanged(before, w.file, crawler.ListDistinguishable(before))
}
