package document

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Motion returns where the caret goes from an offset.
type Motion func(d *Document, from int) int

// Move moves the caret. With extend, the other end of the selection stays.
func (d *Document) Move(m Motion, extend bool) { d.MoveTo(m(d, d.Caret()), extend) }

// MoveLines moves the caret down, or up if lines is negative. It keeps its
// column across shorter lines.
func (d *Document) MoveLines(lines int, extend bool) {
	line, goal := d.LineAt(d.Caret()), d.goalColumn
	if goal == noGoal {
		goal = d.Line(line).Column(d.Caret())
	}
	line += lines
	switch {
	case line < 1:
		d.Move(Top, extend)
	case line > d.LineCount():
		d.Move(Bottom, extend)
	default:
		d.MoveTo(d.Line(line).Offset(float64(goal)), extend)
	}
	d.goalColumn = goal
}

// Left moves back by one character or line break.
func Left(d *Document, from int) int { return d.snapOffset(from - 1) }

// Right moves on by one character or line break.
func Right(d *Document, from int) int {
	number := d.LineAt(from)
	line := d.Line(number)
	if from >= line.End {
		return d.LineStart(number + 1)
	}
	_, end := line.findCellBounds(from)
	return end
}

// Home moves to the line's first character that is not blank, and from there
// to the very start.
func Home(d *Document, from int) int {
	line := d.Line(d.LineAt(from))
	head := line.Head()
	if indented := line.Start + len(head) - len(strings.TrimLeft(head, " \t")); indented != from {
		return d.snapOffset(indented)
	}
	return line.Start
}

// End moves to the end of the line.
func End(d *Document, from int) int { return d.LineEnd(d.LineAt(from)) }

// Top moves to the start of the text.
func Top(*Document, int) int { return 0 }

// Bottom moves to the end of the text.
func Bottom(d *Document, _ int) int { return d.Len() }

// WordLeft moves to the start of the word before the caret.
func WordLeft(d *Document, from int) int {
	before := d.getTextBefore(from)
	if before == "" {
		return Left(d, from)
	}
	rest := strings.TrimRightFunc(before, spaceClass.has)
	last, _ := utf8.DecodeLastRuneInString(rest)
	rest = strings.TrimRightFunc(rest, classifyRune(last).has)
	return d.snapOffset(from - len(before) + len(rest))
}

// WordRight moves to the end of the word after the caret.
func WordRight(d *Document, from int) int {
	after := d.getTextAfter(from)
	rest := strings.TrimLeftFunc(after, spaceClass.has)
	first, _ := utf8.DecodeRuneInString(rest)
	rest = strings.TrimLeftFunc(rest, classifyRune(first).has)
	return max(d.snapOffset(from+len(after)-len(rest)), Right(d, from))
}

// FindWord returns the word, the spaces or the punctuation around an offset.
func (d *Document) FindWord(offset int) (start, end int) {
	before := d.getTextBefore(offset)
	after := d.getTextAfter(offset)
	r, size := utf8.DecodeRuneInString(after)
	if size == 0 {
		r, _ = utf8.DecodeLastRuneInString(before)
	}
	same := classifyRune(r).has
	return offset - len(before) + len(strings.TrimRightFunc(before, same)),
		offset + len(after) - len(strings.TrimLeftFunc(after, same))
}

// FindLine returns the line that holds an offset, with its line break.
func (d *Document) FindLine(offset int) (start, end int) {
	line := d.LineAt(offset)
	return d.LineStart(line), d.LineStart(line + 1)
}

// getTextBefore and getTextAfter return the line's text on one side of offset, up to the maximum
// length of a word.
func (d *Document) getTextBefore(offset int) string {
	return d.Slice(max(d.LineStart(d.LineAt(offset)), offset-blockSize), offset)
}

func (d *Document) getTextAfter(offset int) string {
	return d.Slice(offset, min(End(d, offset), offset+blockSize))
}

// A word is a run of characters of one class.
type class int

const (
	spaceClass class = iota
	letterClass
	punctuationClass
)

func classifyRune(r rune) class {
	switch {
	case unicode.IsSpace(r):
		return spaceClass
	case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
		return letterClass
	default:
		return punctuationClass
	}
}

func (c class) has(r rune) bool { return classifyRune(r) == c }
