package robots

import (
	"sort"
	"strings"
)

// Parse parses text. It never fails, and it preserves every byte.
func Parse(text string) *File {
	f := &File{text: text, records: findLineStarts(text, measureBOM(text))}
	f.userAgentLines = f.userAgentLinesBuffer[:0]
	f.markTruncatedLines()
	for n := f.parseCommonLines(1); n <= len(f.records); n = f.parseCommonLines(n + 1) {
		f.parseGeneralLine(n)
	}
	for i := len(f.records) - 1; i >= 0 && f.records[i].start >= GoogleSizeLimit; i-- {
		f.records[i].kinds[Google] = Blank
	}
	return f
}

// measureBOM returns the length of the leading BOM. A partial BOM counts, because Google skips it.
func measureBOM(text string) int {
	n := 0
	for n < len(bom) && n < len(text) && text[n] == bom[n] {
		n++
	}
	return n
}

func findByte(text string, from int, c byte) int {
	if i := strings.IndexByte(text[from:], c); i >= 0 {
		return from + i
	}
	return len(text)
}

// markTruncatedLines marks the lines that Google truncates at a NUL or at GoogleSizeLimit.
func (f *File) markTruncatedLines() {
	googleText := f.text[:min(len(f.text), GoogleSizeLimit)]
	for offset := findByte(googleText, 0, 0); offset < len(f.text); offset = findByte(googleText, offset+1, 0) {
		n := sort.Search(len(f.records), func(i int) bool { return int(f.records[i].start) > offset })
		f.records[n-1].hasStoredValue = true
		if offset == len(googleText) {
			return
		}
	}
}

// parseCommonLines is the fast path that fills the records from line n on. It returns the first
// line that it cannot parse: one that is long, truncated or has no linePrefix.
func (f *File) parseCommonLines(n int) int {
	text, records := f.text, f.records
	for i := n - 1; i < len(records); i++ {
		r := &records[i]
		start, next := int(r.start), len(text)
		if i+1 < len(records) {
			next = int(records[i+1].start)
		}
		if r.hasStoredValue || next-start >= minStoredLineLength || start+maxLinePrefixLength > len(text) {
			return i + 1
		}
		prefix := text[start : start+maxLinePrefixLength]
		o := linePrefixes[prefix[0]]
		if o == nil || !o.matches(loadUint64(prefix), loadUint64(prefix[8:])) {
			return i + 1
		}
		offset := o.valueOffset
		if prefix[offset] == ' ' {
			offset++
		}
		if isSpace(prefix[offset]) {
			return i + 1
		}
		r.kinds, r.valueOffset = o.kinds, offset
		if o.kinds[RFC] == UserAgent {
			f.userAgentLines = append(f.userAgentLines, int32(i+1))
		}
	}
	return len(records) + 1
}

func (f *File) parseGeneralLine(n int) {
	start, end, _ := f.findLineBounds(n)
	l := ParseLine(f.text[start:end])
	r := &f.records[n-1]
	r.kinds = [2]Kind{RFC: l.Kind, Google: l.GoogleKind}
	switch {
	case r.hasStoredValue || len(l.Text) >= minStoredLineLength:
		f.storeValues(n, start, &l)
	case l.Value == "":
		r.valueOffset = uint8(len(l.Text))
	default:
		r.valueOffset = uint8(l.ValueSpan.Start)
	}
	if r.kinds[RFC] == UserAgent || r.kinds[Google] == UserAgent {
		f.userAgentLines = append(f.userAgentLines, int32(n))
	}
}

// storeValues stores the value of line n in both dialects, and its kind in Google's, which
// truncates a line at a NUL and at its limits.
func (f *File) storeValues(n, start int, fullLine *Line) {
	googleText := fullLine.Text[:max(0, min(len(fullLine.Text), GoogleLineLimit, GoogleSizeLimit-start))]
	truncated := ParseLine(googleText[:findByte(googleText, 0, 0)])
	values := [2]string{RFC: fullLine.Value, Google: fullLine.Value}
	if truncated.GoogleKind.IsDirective() {
		values[Google] = truncated.Value
	}
	if f.values == nil {
		f.values = map[int][2]string{}
	}
	f.values[n] = values
	f.records[n-1].kinds[Google], f.records[n-1].hasStoredValue = truncated.GoogleKind, true
}
