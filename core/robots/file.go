// Package robots implements the robots.txt format: the parser, the URL normalizer, the matcher, and
// the comparison of two rule sets over all URLs.
//
// Line numbers start at 1, and 0 means "no line".
package robots

import (
	"iter"
	"math"
	"sync/atomic"
)

const (
	// GoogleSizeLimit is how many bytes of a file Google reads.
	GoogleSizeLimit = 500 * 1024
	// GoogleLineLimit is how many bytes of a line Google reads.
	GoogleLineLimit = 16663

	bom = "\xEF\xBB\xBF"
)

// File is a parsed robots.txt. It is immutable and safe for concurrent use.
type File struct {
	text           string
	records        []lineRecord
	values         map[int][2]string // by line and dialect: see lineRecord.hasStoredValue
	userAgentLines []int32           // the lines that are User-agent lines in either dialect

	userAgentLinesBuffer [8]int32 // initial storage for userAgentLines; saves most files an allocation
	groups               atomic.Pointer[[2][]Group]
	selectionCache       selectionCache
}

// lineRecord is the compact per-line state of a File, from which a Line is recomputed on demand. It
// has no pointers, so the garbage collector never scans it.
type lineRecord struct {
	start          uint32
	kinds          [2]Kind
	valueOffset    uint8 // relative to start
	hasStoredValue bool  // the line is long, or Google truncates it, so its value is in File.values
}

// sliceFromValue returns text from the start of the line's value, for a record without
// hasStoredValue. Whitespace, a # or a line ending follows the value.
func (r *lineRecord) sliceFromValue(text string) string {
	return text[int(r.start)+int(r.valueOffset):]
}

// minStoredLineLength is the line length from which the value is stored instead of recomputed.
const minStoredLineLength = math.MaxUint8

// Text returns the text that was parsed.
func (f *File) Text() string { return f.text }

// LineCount returns the number of lines. A final line ending starts no new line.
func (f *File) LineCount() int { return len(f.records) }

// Line returns line n, which must exist.
func (f *File) Line(n int) Line {
	start, end, next := f.findLineBounds(n)
	l := splitLine(f.text, start, end)
	l.Number, l.Next, l.Kind, l.GoogleKind = n, next, f.Kind(n, RFC), f.Kind(n, Google)
	return l
}

// findLineBounds returns the byte offsets of the start and end of line n, and of the next line.
func (f *File) findLineBounds(n int) (start, end, next int) {
	start, next = int(f.records[n-1].start), len(f.text)
	if n < len(f.records) {
		next = int(f.records[n].start)
	}
	end = next
	for end > start && (f.text[end-1] == '\n' || f.text[end-1] == '\r') {
		end--
	}
	return start, end, next
}

// Lines yields every line in order.
func (f *File) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for n := 1; n <= len(f.records) && yield(f.Line(n)); n++ {
		}
	}
}

// Kind returns the kind of line n in dialect r. It is much cheaper than Line.
func (f *File) Kind(n int, r Dialect) Kind { return f.records[n-1].kinds[r] }

// Value returns the value of line n in dialect r.
func (f *File) Value(n int, r Dialect) string {
	rec := &f.records[n-1]
	if rec.hasStoredValue {
		return f.values[n][r]
	}
	_, end, _ := f.findLineBounds(n)
	rest := rec.sliceFromValue(f.text[:end])
	return rest[:trimSpan(rest, 0, findByte(rest, 0, '#')).End]
}

// RuleText returns line n as it is quoted beside a decision, without its
// comment, and "" for line 0.
func (f *File) RuleText(n int) string {
	if n == 0 {
		return ""
	}
	l := f.Line(n)
	content := trimSpan(f.text, l.Start, l.CommentSpan.Start)
	return f.text[content.Start:content.End]
}

// LooksLikeRobots reports whether the text is a robots.txt and not, for example, a URL list: it has
// a directive that Google reads, or only comments.
func (f *File) LooksLikeRobots() bool {
	onlyComments := true
	for n := 1; n <= f.LineCount(); n++ {
		if f.Kind(n, RFC).IsReadByGoogle() {
			return true
		}
		onlyComments = onlyComments && f.Kind(n, RFC).IsBlankOrComment()
	}
	return onlyComments
}
