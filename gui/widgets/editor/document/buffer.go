package document

import (
	"slices"
	"sort"
	"strings"

	"robotsmith/core/textedit"
)

// chunkSize bounds the bytes that one key copies and one line look-up scans.
const chunkSize = 2048

// A chunk is a piece of the text. No CRLF lies across two chunks.
type chunk struct {
	text   string
	start  int // bytes before it
	breaks int // line breaks before it
}

// A buffer holds the text in small chunks and keeps nothing per line, so a
// million short lines and one huge line are equally cheap to load and edit.
type buffer struct {
	chunks []chunk // ends with an empty chunk, which holds the totals
	joined string  // the cached whole text, or ""
}

func newBuffer(text string) buffer {
	chunks, end := splitChunks(text, chunk{})
	return buffer{chunks: append(chunks, end), joined: text}
}

// splitChunks cuts text into even chunks that begin at the position next, and
// returns the position after them.
func splitChunks(text string, next chunk) ([]chunk, chunk) {
	count := len(text)/chunkSize + 1
	size := len(text)/count + 1
	chunks := make([]chunk, 0, count+1)
	for text != "" {
		n := min(size, len(text))
		if strings.HasPrefix(text[n-1:], "\r\n") {
			n++
		}
		chunks = append(chunks, chunk{text: text[:n], start: next.start, breaks: next.breaks})
		next.start += n
		next.breaks += countBreaks(text[:n])
		text = text[n:]
	}
	return chunks, next
}

func countBreaks(s string) int {
	breaks := strings.Count(s, "\n")
	if returns := strings.Count(s, "\r"); returns > 0 {
		breaks += returns - strings.Count(s, "\r\n")
	}
	return breaks
}

// Len returns the size of the text in bytes.
func (b *buffer) Len() int { return b.chunks[len(b.chunks)-1].start }

// LineCount returns the number of lines that can hold the caret, which
// includes the empty one after a final line break.
func (b *buffer) LineCount() int { return b.chunks[len(b.chunks)-1].breaks + 1 }

// Text returns the whole text.
func (b *buffer) Text() string {
	if b.joined == "" {
		b.joined = b.Slice(0, b.Len())
	}
	return b.joined
}

// Slice returns the bytes from start up to end, as far as the text has them.
func (b *buffer) Slice(start, end int) string {
	start, end = max(start, 0), min(end, b.Len())
	if start >= end {
		return ""
	}
	// Only a long slice shares the whole text; otherwise each edited chunk could retain a copy of
	// it.
	if b.joined != "" && end-start > 4*chunkSize {
		return b.joined[start:end]
	}
	i := b.findChunk(start)
	if c := b.chunks[i]; end <= c.start+len(c.text) {
		return c.text[start-c.start : end-c.start]
	}
	var out strings.Builder
	out.Grow(end - start)
	for ; b.chunks[i].start < end; i++ {
		c := b.chunks[i]
		out.WriteString(c.text[max(start-c.start, 0):min(end-c.start, len(c.text))])
	}
	return out.String()
}

// findChunk returns the index of the chunk that holds the byte at offset.
func (b *buffer) findChunk(offset int) int {
	return sort.Search(len(b.chunks)-1, func(i int) bool { return b.chunks[i+1].start > offset })
}

// LineAt returns the number, from 1, of the line that holds offset.
func (b *buffer) LineAt(offset int) int {
	offset = max(0, min(offset, b.Len()))
	c := b.chunks[b.findChunk(offset)]
	n := offset - c.start
	if n > 0 && strings.HasPrefix(c.text[n-1:], "\r\n") {
		n--
	}
	return c.breaks + countBreaks(c.text[:n]) + 1
}

// LineStart returns the offset of a line. Lines past the last start at the
// end of the text.
func (b *buffer) LineStart(line int) int {
	if line <= 1 {
		return 0
	}
	if line > b.LineCount() {
		return b.Len()
	}
	c := b.chunks[sort.Search(len(b.chunks)-1, func(i int) bool { return b.chunks[i+1].breaks >= line-1 })]
	n := 0
	for left := line - 1 - c.breaks; left > 0; n++ {
		if c.text[n] == '\n' || c.text[n] == '\r' && !strings.HasPrefix(c.text[n:], "\r\n") {
			left--
		}
	}
	return c.start + n
}

// LineEnd returns the offset at which a line's text ends and its break begins.
func (b *buffer) LineEnd(line int) int {
	if line >= b.LineCount() {
		return b.Len()
	}
	next := b.LineStart(line + 1)
	if b.Slice(next-2, next) == "\r\n" {
		return next - 2
	}
	return next - 1
}

// apply makes edits that are sorted and known to be valid.
func (b *buffer) apply(edits []textedit.Edit) {
	const fewEdits = 64 // beyond this, one pass over the text is quicker
	if len(edits) > fewEdits {
		text, _ := textedit.Apply(b.Text(), edits)
		*b = newBuffer(text)
		return
	}
	for _, e := range slices.Backward(edits) {
		b.replace(e)
	}
}

func (b *buffer) replace(e textedit.Edit) {
	// The byte on either side is cut again too, in case a CRLF forms there.
	first := b.findChunk(e.Start - 1)
	after := min(b.findChunk(e.End)+1, len(b.chunks)-1)
	from, to := b.chunks[first], b.chunks[after]
	fresh, end := splitChunks(b.Slice(from.start, e.Start)+e.Text+b.Slice(e.End, to.start), from)
	for i := after; i < len(b.chunks); i++ {
		b.chunks[i].start += end.start - to.start
		b.chunks[i].breaks += end.breaks - to.breaks
	}
	b.chunks = slices.Replace(b.chunks, first, after, fresh...)
	b.joined = ""
}
