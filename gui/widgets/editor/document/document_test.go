package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/textedit"
)

// parseMarkedText reads a text with | at the caret and, if there is a selection, ^ at the anchor.
// formatMarkedText is its inverse.
func parseMarkedText(marked string) *Document {
	d := New(strings.NewReplacer("|", "", "^", "").Replace(marked))
	caret := strings.Index(strings.ReplaceAll(marked, "^", ""), "|")
	anchor := strings.Index(strings.ReplaceAll(marked, "|", ""), "^")
	if anchor < 0 {
		anchor = caret
	}
	d.Select(anchor, caret)
	return d
}

func formatMarkedText(d *Document) string {
	signs := []textedit.Edit{{Start: d.Caret(), End: d.Caret(), Text: "|"}}
	if anchor := d.selection.anchor; anchor != d.Caret() {
		signs = append(signs, textedit.Edit{Start: anchor, End: anchor, Text: "^"})
	}
	text, _ := textedit.Apply(d.Text(), signs)
	return text
}

func TestCommands(t *testing.T) {
	type command = func(*Document)
	move := func(m Motion) command { return func(d *Document) { d.Move(m, false) } }
	remove := func(m Motion) command { return func(d *Document) { d.Delete(m) } }
	insert := func(text string) command { return func(d *Document) { d.Insert(text) } }
	lines := func(n int) command { return func(d *Document) { d.MoveLines(n, false) } }
	apply := func(e ...textedit.Edit) command { return func(d *Document) { _, _ = d.Apply(e) } }
	keys := func(text string) command {
		return func(d *Document) {
			for _, r := range text {
				d.Type(r)
			}
		}
	}
	comment := func(d *Document) { d.ToggleComment("#") }
	undo := func(d *Document) { d.Undo() }
	redo := func(d *Document) { d.Redo() }
	word := func(d *Document) { d.Select(d.FindWord(d.Caret())) }
	do := func(c ...command) []command { return c }

	for _, c := range []struct {
		name, before string
		commands     []command
		after        string
	}{
		{"a CRLF is one step", "a|\r\nb", do(move(Right)), "a\r\n|b"},
		{"a CRLF is deleted whole", "a\r\n|b", do(remove(Left)), "a|b"},
		{"an accent stays with its letter", "|e\u0301x", do(move(Right)), "e\u0301|x"},
		{"a joined emoji is one character", "a👩‍👩‍👧|", do(remove(Left)), "a|"},
		{"a joiner after a letter can be deleted alone", "a\u200D|b", do(remove(Left)), "a|b"},
		{"invalid bytes go one at a time", "\xe6\x97|", do(remove(Left)), "\xe6|"},
		{"a hyphen is part of a word", "|User-agent: x", do(move(WordRight)), "User-agent|: x"},
		{"a path has words", "Allow: /a/bc|", do(remove(WordLeft)), "Allow: /a/|"},
		{"words stop at line ends", "a\n|b", do(move(WordLeft)), "a|\nb"},
		{"the word under the caret", "x OAI-Sea|rchBot y", do(word), "x ^OAI-SearchBot| y"},
		{"Home goes to the text first", "  ab|", do(move(Home)), "  |ab"},
		{"and then to the edge", "  |ab", do(move(Home)), "|  ab"},
		{"the column survives a short line", "abc|d\n\nabcd", do(lines(1), lines(1)), "abcd\n\nabc|d"},
		{"columns count wide characters", "abcd|\n日本語", do(lines(1)), "abcd\n日本|語"},
		{"columns count tabs", "abcd|\n\tx", do(lines(1)), "abcd\n\t|x"},
		{"Down on the last line goes to its end", "a|bc", do(lines(1)), "abc|"},
		{"new lines take the file's ending", "a\r\nb|", do(insert("\n1\r2\r\n")), "a\r\nb\r\n1\r\n2\r\n|"},
		{"in an LF file too", "a\n|", do(insert("1\r\n2")), "a\n1\n2|"},
		{"in a CR file too", "a\r|", do(insert("\n")), "a\r\r|"},
		{"a new LF does not fuse with a CR", "\n\na\r|b", do(insert("\n")), "\n\na\r\r\n|b"},
		{"a new CR does not fuse with an LF", "\r\ra|\n", do(insert("\n")), "\r\ra\r\n|\n"},
		{"typing leaves the BOM first", "|\uFEFFa", do(keys("#")), "\uFEFF#|a"},
		{"undo goes by word", "|", do(keys("Allow: /a b"), undo), "Allow: /a|"},
		{"undo brings the selection back", "a^bc|d", do(keys("xy"), undo), "a^bc|d"},
		{"redo puts the caret after the text", "|.", do(keys("xy"), move(End), undo, redo), "xy|."},
		{"moving ends an undo step", "|", do(keys("ab"), move(Left), move(Right), keys("c"), undo), "ab|"},
		{"backspaces are undone together", "abc|", do(remove(Left), remove(Left), undo), "abc|"},
		{"typing drops what could be redone", "|", do(keys("a"), undo, keys("b"), redo), "b|"},
		{"comment", "^a\r\n\r\n  b\r\n|c", do(comment), "# ^a\r\n\r\n  # b\r\n|c"},
		{"uncomment", "^# a\n#b|", do(comment), "^a\nb|"},
		{"mixed lines are all commented", "#^ a\nb|", do(comment), "# #^ a\n# b|"},
		{"comment after the BOM", "\uFEFFa|", do(comment), "\uFEFF# a|"},
		{"comment an empty line", "a\n|", do(comment), "a\n# |"},
		{"the caret keeps to its text", "a\nb|c", do(apply(textedit.Edit{Text: "new\n"})), "new\na\nb|c"},
		{"also if all of it is replaced", "a\nb|c", do(apply(textedit.Edit{End: 4, Text: "z\nbc"})), "z\nb|c"},
		{"an edit that changes nothing is no undo step", "|", do(keys("a"), apply(textedit.Edit{End: 1, Text: "a"}), undo), "|"},
	} {
		d := parseMarkedText(c.before)
		for _, run := range c.commands {
			run(d)
		}
		if actual := formatMarkedText(d); actual != c.after {
			t.Errorf("%s: got %q, expected %q", c.name, actual, c.after)
		}
	}
}

func TestConflictingEditsChangeNothing(t *testing.T) {
	for _, edits := range [][]textedit.Edit{{{End: 2}, {Start: 1, End: 3}}, {{End: 1}, {Start: 2, End: 9}}, {{Start: -1}}} {
		d := New("abc")
		if _, err := d.Apply(edits); !errors.Is(err, textedit.ErrConflict) || d.Text() != "abc" || d.CanUndo() {
			t.Errorf("%v: error %v, text %q", edits, err, d.Text())
		}
	}
}

func TestHiddenCharactersGetLabels(t *testing.T) {
	var actual []string
	for c := range New("\uFEFFa\x00\xe9\u200B\u202E\u00A0b\uFE0F\u3164\uFFFD❤️").Line(1).Cells(0) {
		if c.Hidden {
			actual = append(actual, c.Label())
		} else {
			actual = append(actual, c.Text)
		}
	}
	expected := []string{"BOM", "a", `\x00`, `\xE9`, "U+200B", "U+202E", "U+00A0", "b", "U+FE0F", "U+3164", "\uFFFD", "❤️"}
	if !slices.Equal(actual, expected) {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

func TestQueryKeepsOffsetsWhenItIgnoresCase(t *testing.T) {
	const text = "\xffİ École école"
	if actual := slices.Collect(Query{Text: "éCOLE"}.FindAll(text)); !slices.Equal(actual, []int{4, 11}) {
		t.Errorf("ignoring case: %v", actual)
	}
	if actual := slices.Collect(Query{Text: "école", MatchCase: true}.FindAll(text)); !slices.Equal(actual, []int{11}) {
		t.Errorf("matching case: %v", actual)
	}
}

func BenchmarkKey(b *testing.B) {
	for _, c := range []struct {
		unit  string
		count int
	}{{"Disallow: /some/path/\n", 200}, {"Disallow: /some/path/\n", 40_000}, {"a\n", 1 << 20}, {"a", 16 << 20}, {"日", 5 << 20}} {
		b.Run(fmt.Sprintf("%dx%q", c.count, c.unit), func(b *testing.B) {
			d := New(strings.Repeat(c.unit, c.count))
			d.MoveTo(d.Len()/2, false)
			for b.Loop() {
				d.Type('x')
				d.Delete(Left)
			}
		})
	}
}
