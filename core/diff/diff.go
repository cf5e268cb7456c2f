package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textedit"
	"robotsmith/core/textformat"
)

// Op is the edit operation of a Row.
type Op string

// The kinds of row in a text diff.
const (
	Kept    Op = "kept"
	Removed Op = "removed"
	Added   Op = "added"
	Skipped Op = "skipped" // replaces a run of unchanged lines
)

// Sign returns the mark that a diff puts before such a line.
func (o Op) Sign() string {
	switch o {
	case Removed:
		return "-"
	case Added:
		return "+"
	}
	return " "
}

// Row is one row of a text diff.
type Row struct {
	Op      Op     `json:"op"`
	OldLine int    `json:"old,omitzero"` // line numbers; 0 if the file does not have the line
	NewLine int    `json:"new,omitzero"`
	Text    string `json:"text"`
}

// Diff is how two texts differ, line by line.
type Diff struct {
	Rows         []Row `json:"rows"`
	Added        int   `json:"added"`
	Removed      int   `json:"removed"`
	OmittedCount int   `json:"left_out"` // changed lines beyond the row limit
	// Summary is "3 lines added, 1 removed", or describes how texts with the same
	// lines differ.
	Summary string `json:"summary"`
}

const (
	contextLines = 2
	// The lcs package stops after about 50 edits from each end, and reports the region between them
	// as replaced. That region is diffed again, at most maxDiffRounds times in total.
	maxDiffRounds = 200
)

// CompareText compares the lines of before and after, and returns at most limit rows. Line endings
// are ignored, so that converting them does not hide an edit.
func CompareText(before, after *robots.File, limit int) Diff {
	if before.Text() == after.Text() {
		return Diff{Rows: []Row{}, Summary: "The text is the same"}
	}
	d := diffLines(before, after, limit)
	switch {
	case d.Added == 0 && d.Removed == 0:
		d.Summary = "Only line ends or the byte-order mark differ"
	case d.Added > 0 && d.Removed > 0 && textedit.DetectLineEnding(before.Text()) != textedit.DetectLineEnding(after.Text()):
		d.Summary = d.formatSummary("line ends differ")
	default:
		d.Summary = d.formatSummary()
	}
	return d
}

// formatSummary formats the counts of changed lines, followed by notes.
func (d Diff) formatSummary(notes ...string) string {
	var parts []string
	if d.Added > 0 {
		parts = append(parts, textformat.FormatCount(d.Added, "line")+" added")
	}
	if d.Removed > 0 {
		parts = append(parts, textformat.FormatCount(d.Removed, "line")+" removed")
	}
	if len(parts) == 0 {
		parts = append(parts, "No line differs")
	}
	return strings.Join(append(parts, notes...), ", ")
}

func diffLines(before, after *robots.File, limit int) Diff {
	w := diffWriter{diff: Diff{Rows: []Row{}}, maxRows: limit, before: listLineTexts(before), after: listLineTexts(after)}
	rounds := maxDiffRounds
	blocks := appendChangedBlocks(nil, w.before, w.after, lcs.Diff{End: len(w.before), ReplEnd: len(w.after)}, &rounds)
	head := 0 // the first unchanged lines follow no change, so they need no leading context
	for _, block := range blocks {
		w.writeUnchanged(block.Start, head, contextLines)
		w.writeReplacement(block)
		head = contextLines
	}
	if len(blocks) > 0 {
		w.writeUnchanged(len(w.before), contextLines, 0)
	}
	return w.diff
}

// A diffWriter walks through two texts, and writes the rows of their diff.
type diffWriter struct {
	diff                    Diff
	maxRows                 int
	before, after           []string
	beforeIndex, afterIndex int // the next unconsumed line of each text
}

func (w *diffWriter) add(row Row) {
	if len(w.diff.Rows) < w.maxRows {
		row.Text = sanitize.FormatExcerpt(row.Text, explain.MaxLineLength)
		w.diff.Rows = append(w.diff.Rows, row)
	} else if row.Op == Added || row.Op == Removed {
		w.diff.OmittedCount++
	}
}

// writeUnchanged consumes the unchanged lines up to index until. It writes the first head and the
// last tail of them, and one Skipped row for those between.
func (w *diffWriter) writeUnchanged(until, head, tail int) {
	if hidden := until - w.beforeIndex - head - tail; hidden > 1 {
		w.writeContext(head)
		w.add(Row{Op: Skipped, Text: textformat.FormatCount(hidden, "unchanged line")})
		w.beforeIndex += hidden
		w.afterIndex += hidden
	}
	w.writeContext(until - w.beforeIndex)
}

func (w *diffWriter) writeContext(count int) {
	for range count {
		w.add(Row{Op: Kept, OldLine: w.beforeIndex + 1, NewLine: w.afterIndex + 1, Text: w.before[w.beforeIndex]})
		w.beforeIndex++
		w.afterIndex++
	}
}

func (w *diffWriter) writeReplacement(block lcs.Diff) {
	for n := block.Start; n < block.End; n++ {
		w.add(Row{Op: Removed, OldLine: n + 1, Text: w.before[n]})
	}
	for n := block.ReplStart; n < block.ReplEnd; n++ {
		w.add(Row{Op: Added, NewLine: n + 1, Text: w.after[n]})
	}
	w.diff.Removed += block.End - block.Start
	w.diff.Added += block.ReplEnd - block.ReplStart
	w.beforeIndex, w.afterIndex = block.End, block.ReplEnd
}

func listLineTexts(f *robots.File) []string {
	texts := make([]string, 0, f.LineCount())
	for line := range f.Lines() {
		texts = append(texts, line.Text)
	}
	return texts
}

// appendChangedBlocks appends the differences within one region of a and b.
func appendChangedBlocks(blocks []lcs.Diff, a, b []string, region lcs.Diff, rounds *int) []lcs.Diff {
	*rounds--
	for _, d := range lcs.DiffLines(a[region.Start:region.End], b[region.ReplStart:region.ReplEnd]) {
		d = lcs.Diff{Start: region.Start + d.Start, End: region.Start + d.End, ReplStart: region.ReplStart + d.ReplStart, ReplEnd: region.ReplStart + d.ReplEnd}
		removed, added := d.End-d.Start, d.ReplEnd-d.ReplStart
		if d != region && *rounds > 0 && min(removed, added) > 0 && removed+added > 50 {
			blocks = appendChangedBlocks(blocks, a, b, d, rounds)
		} else {
			blocks = append(blocks, d)
		}
	}
	return blocks
}
