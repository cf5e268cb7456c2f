package document

import (
	"fmt"
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const (
	tabWidth = 4
	bom      = "\uFEFF"

	// Lines are laid out in blocks of this many bytes. Past the first block
	// every byte takes one column, so a column of a 16 MiB line is found
	// without measuring all that comes before it.
	blockSize = 4096
)

// A Cell is one grapheme cluster. The caret stops on either side of it, never inside.
type Cell struct {
	Start         int // offset in the text
	Column, Width int
	Text          string
	Hidden        bool // it has no shape of its own, and needs its Label shown
}

// End returns the offset after the cell.
func (c Cell) End() int { return c.Start + len(c.Text) }

// Label names a hidden cell.
func (c Cell) Label() string {
	r, size := utf8.DecodeRuneInString(c.Text)
	switch {
	case c.Text == bom:
		return "BOM"
	case size == 1:
		return fmt.Sprintf(`\x%02X`, c.Text[0])
	default:
		return fmt.Sprintf("U+%04X", r)
	}
}

// A Line is the byte range of one line, without its line break. It is valid until the next edit.
type Line struct {
	Start, End int
	text       *buffer
}

// Line returns the line with the given number, from 1.
func (b *buffer) Line(number int) Line {
	return Line{Start: b.LineStart(number), End: b.LineEnd(number), text: b}
}

// Head returns the line's text, cut short if it runs to many thousand bytes.
func (l Line) Head() string { return l.text.Slice(l.Start, l.findBlockStart(1)) }

// findBlockStart returns where a block begins, which is never inside a rune.
func (l Line) findBlockStart(block int) int {
	start := min(l.Start+block*blockSize, l.End)
	if block == 0 {
		return start
	}
	ahead := l.text.Slice(start, min(start+utf8.UTFMax-1, l.End))
	for ; ahead != "" && !utf8.RuneStart(ahead[0]); ahead = ahead[1:] {
		start++
	}
	return start
}

// iterateBlock yields the cells of one block, the first of them at the given column.
func (l Line) iterateBlock(block, column int) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		start := l.findBlockStart(block)
		for rest := l.text.Slice(start, l.findBlockStart(block+1)); rest != ""; {
			c := readFirstCell(rest, column)
			c.Start = start
			if block > 0 {
				c.Width = len(c.Text)
			}
			if !yield(c) {
				return
			}
			start = c.End()
			column += c.Width
			rest = rest[len(c.Text):]
		}
	}
}

// Cells yields the cells that reach past the given column, in order.
func (l Line) Cells(from int) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		headWidth := 0
		for c := range l.iterateBlock(0, 0) {
			headWidth = c.Column + c.Width
			if headWidth > from && !yield(c) {
				return
			}
		}
		headEnd := l.findBlockStart(1)
		for block := max(1, (from-headWidth)/blockSize); l.findBlockStart(block) < l.End; block++ {
			for c := range l.iterateBlock(block, headWidth+l.findBlockStart(block)-headEnd) {
				if c.Column+c.Width > from && !yield(c) {
					return
				}
			}
		}
	}
}

// Column returns the column of an offset in the line.
func (l Line) Column(offset int) int {
	column, reached := 0, l.Start
	for c := range l.iterateBlock(0, 0) {
		if c.End() > offset {
			return column
		}
		column, reached = c.Column+c.Width, c.End()
	}
	return column + min(offset, l.End) - reached
}

// Offset returns the caret position nearest to a column.
func (l Line) Offset(column float64) int {
	for c := range l.Cells(int(column)) {
		if column <= float64(c.Column)+float64(c.Width)/2 {
			return c.Start
		}
		return c.End()
	}
	return l.End
}

// findCellBounds returns the bounds of the cell that holds the byte at offset.
// Past the line's text, both are the line's end.
func (l Line) findCellBounds(offset int) (start, end int) {
	block := (offset - l.Start) / blockSize
	if block > 0 && offset < l.findBlockStart(block) {
		block--
	}
	for c := range l.iterateBlock(block, 0) {
		if c.End() > offset {
			return c.Start, c.End()
		}
	}
	return l.End, l.End
}

func readFirstCell(s string, column int) Cell {
	c := Cell{Column: column, Width: 1, Text: s[:1]}
	if s[0] == '\t' {
		c.Width = tabWidth - column%tabWidth
		return c
	}
	if ' ' <= s[0] && s[0] <= '~' && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return c
	}
	c.Text, _, c.Width, _ = uniseg.FirstGraphemeClusterInString(s, -1)
	c.Text = trimInvisibleSuffix(c.Text)
	if c.Text == "" || c.Width == 0 {
		_, size := utf8.DecodeRuneInString(s)
		c.Text, c.Hidden = s[:size], true
		c.Width = len(c.Label())
	}
	return c
}

// trimInvisibleSuffix cuts a grapheme cluster before a trailing invisible rune, such as a joiner
// after a letter. In an emoji, such runes are part of the glyph and stay.
func trimInvisibleSuffix(cluster string) string {
	first, _ := utf8.DecodeRuneInString(cluster)
	emoji := first != utf8.RuneError && unicode.Is(unicode.So, first)
	for i, r := range cluster {
		_, size := utf8.DecodeRuneInString(cluster[i:])
		if r == utf8.RuneError && size == 1 || !emoji && isInvisible(r) {
			return cluster[:i]
		}
	}
	return cluster
}

func isInvisible(r rune) bool {
	return !unicode.IsPrint(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
