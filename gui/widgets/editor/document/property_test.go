package document

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/textedit"
)

var (
	pieces = []string{
		"a", "word ", "/path/", "\n", "\r", "\r\n", "\t", "é", "e\u0301", "\u0301", "日本", "👩‍👩‍👧", "🇩🇪",
		"\uFEFF", "\u200B", "\x00", "\xff", "\xe6\x97", "# ",
	}
	motions   = []Motion{Left, Right, WordLeft, WordRight, Home, End, Top, Bottom}
	lineBreak = regexp.MustCompile("\r\n|\r|\n")
)

func generateText(rng *rand.Rand, count int) string {
	var text strings.Builder
	for range count {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}

// generateEdits returns edits that start and end at any byte.
func generateEdits(rng *rand.Rand, size int) []textedit.Edit {
	count := []int{1, 1, 3, 100}[rng.IntN(4)]
	cuts := make([]int, count)
	for i := range cuts {
		cuts[i] = rng.IntN(size + 1)
	}
	slices.Sort(cuts)
	cuts = append(cuts, size)
	edits := make([]textedit.Edit, count)
	for i := range edits {
		scope := []int{0, 2, 3 * chunkSize}[rng.IntN(3)]
		edits[i] = textedit.Edit{
			Start: cuts[i], End: min(cuts[i+1], cuts[i]+rng.IntN(scope+1)),
			Text: generateText(rng, rng.IntN(1+scope/count/2)),
		}
	}
	return edits
}

func assertDocumentEquals(t *testing.T, rng *rand.Rand, d *Document, expected string) {
	t.Helper()
	if d.Text() != expected || d.Len() != len(expected) {
		t.Fatalf("the text differs from the plain string: %d bytes, expected %d", d.Len(), len(expected))
	}
	breaks := append(lineBreak.FindAllStringIndex(expected, -1), []int{len(expected), len(expected) + 1})
	if d.LineCount() != len(breaks) {
		t.Fatalf("%d lines, expected %d", d.LineCount(), len(breaks))
	}
	for range 20 {
		i, start := rng.IntN(len(breaks)), 0
		if i > 0 {
			start = breaks[i-1][1]
		}
		if line := d.Line(i + 1); line.Start != start || line.End != breaks[i][0] {
			t.Fatalf("line %d is %d-%d, expected %d-%d", i+1, line.Start, line.End, start, breaks[i][0])
		}
		if offset := start + rng.IntN(breaks[i][1]-start); d.LineAt(offset) != i+1 {
			t.Fatalf("offset %d is on line %d, expected %d", offset, d.LineAt(offset), i+1)
		}
	}
	start, end := d.Selection()
	for _, at := range []int{start, end} {
		if at > len(expected) || at > 0 && strings.HasPrefix(expected[at-1:], "\r\n") {
			t.Fatalf("the selection ends at %d, outside the text or inside a CRLF", at)
		}
	}
}

func TestEditsUndoAndRedoAgreeWithAPlainString(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 1))
		versions := []string{generateText(rng, int(seed)*300)}
		at := 0
		d := New(versions[0])
		for range 120 {
			switch rng.IntN(5) {
			case 0:
				d.Undo()
				at = max(at-1, 0)
			case 1:
				d.Redo()
				at = min(at+1, len(versions)-1)
			default:
				d.Select(rng.IntN(d.Len()+1), rng.IntN(d.Len()+1))
				edits := generateEdits(rng, d.Len())
				expected, _ := textedit.Apply(versions[at], edits)
				first, err := d.Apply(edits)
				if err != nil {
					t.Fatal(err)
				}
				if first >= 0 {
					versions = append(versions[:at+1], expected)
					at = at + 1
				}
			}
			assertDocumentEquals(t, rng, d, versions[at])
		}
	}
}

func TestKeysChangeOnlyWhatTheyTouchAndCanAllBeUndone(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 2))
		original := "x" + generateText(rng, 200)
		d, expected := New(original), original
		for range 150 {
			start, end := d.Selection()
			motion := motions[rng.IntN(len(motions))]
			switch rng.IntN(6) {
			case 0:
				d.Move(motion, rng.IntN(2) == 0)
			case 1:
				d.MoveLines(rng.IntN(7)-3, rng.IntN(2) == 0)
			case 2:
				if start == end {
					start, end = min(start, motion(d, start)), max(start, motion(d, start))
				}
				d.Delete(motion)
				expected = expected[:start] + expected[end:]
			default:
				if end == 0 && strings.HasPrefix(expected, bom) {
					start, end = len(bom), len(bom)
				}
				r := []rune("ab /日\u0301")[rng.IntN(6)]
				d.Type(r)
				expected = expected[:start] + string(r) + expected[end:]
			}
			assertDocumentEquals(t, rng, d, expected)
		}
		for d.CanUndo() {
			d.Undo()
		}
		assertDocumentEquals(t, rng, d, original)
		for d.CanRedo() {
			d.Redo()
		}
		assertDocumentEquals(t, rng, d, expected)
	}
}

// checkCells checks that cells tile every line, and that the caret, columns and
// offsets all agree with them.
func checkCells(t *testing.T, text string, every int) {
	d := New(text)
	for number := 1; number <= d.LineCount(); number++ {
		line := d.Line(number)
		offset := line.Start
		column := 0
		count := 0
		for c := range line.Cells(0) {
			if c.Start != offset || c.Column != column || c.Width < 1 || c.Text != text[c.Start:c.End()] {
				t.Fatalf("cell %+v follows offset %d, column %d", c, offset, column)
			}
			count++
			if count%every == 0 && (line.Column(offset) != column || line.Offset(float64(column)) != offset ||
				Right(d, offset) != c.End() || Left(d, c.End()) != offset) {
				t.Fatalf("the caret disagrees with cell %+v", c)
			}
			offset, column = c.End(), column+c.Width
		}
		if offset != line.End || line.Column(offset) != column {
			t.Fatalf("line %d: cells end at %d, column %d; the line at %d, column %d", number, offset, column, line.End, line.Column(line.End))
		}
	}
}

func TestCellsTileAVeryLongLine(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	checkCells(t, lineBreak.ReplaceAllString(generateText(rng, 6000), ""), 23)
}

func FuzzCells(f *testing.F) {
	f.Add(strings.Join(pieces, ""))
	f.Add(generateText(rand.New(rand.NewPCG(4, 4)), 300))
	f.Fuzz(func(t *testing.T, text string) { checkCells(t, text, 1) })
}
