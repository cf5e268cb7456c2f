package fileio

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding is the character encoding of a stored file.
type Encoding int

const (
	// UTF8 means that the bytes were not converted. They may be invalid UTF-8.
	UTF8 Encoding = iota
	// UTF16 means that the text was converted. Crawlers cannot read such a
	// file until it is saved again.
	UTF16
)

func (e Encoding) String() string {
	if e == UTF16 {
		return "UTF-16"
	}
	return "UTF-8"
}

// DetectEncoding returns the encoding that the byte-order mark of raw indicates, or UTF8 if there
// is none.
func DetectEncoding(raw string) Encoding {
	if strings.HasPrefix(raw, "\xff\xfe") || strings.HasPrefix(raw, "\xfe\xff") {
		return UTF16
	}
	return UTF8
}

// The number of leading bytes that checkText inspects, for a robots.txt and for a streamed input.
const (
	robotsTxtSniffLength = 8 << 10
	streamSniffLength    = 512
)

var (
	directivePattern = regexp.MustCompile(`(?i)(user-agent|allow|sitemap) *:`)
	// wideTextPattern matches ASCII text encoded with two or four bytes per character.
	wideTextPattern = regexp.MustCompile(`([\t\n\r -~]\x00){8}|([\t\n\r -~]\x00{3}){8}`)
)

// newUTF8Reader decodes r according to its byte-order mark, which it removes. Input that starts with
// an ASCII byte has none and bypasses the transformer, which would copy it twice in 4 kB chunks.
func newUTF8Reader(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	if first, err := buffered.Peek(1); err == nil && first[0] < utf8.RuneSelf {
		return buffered
	}
	return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
}

// decodeRobotsTxt converts UTF-16 data to UTF-8, and returns other data unchanged. It checks only
// the bytes before the first directive, so that the user can open and fix a file with later corruption.
func decodeRobotsTxt(data []byte) (text string, encoding Encoding, err error) {
	encoding = DetectEncoding(string(data[:min(len(data), 2)]))
	if encoding == UTF16 {
		if data, err = io.ReadAll(newUTF8Reader(bytes.NewReader(data))); err != nil {
			return "", UTF16, err
		}
	}
	head, maxControlBytes := data[:min(len(data), robotsTxtSniffLength)], 0
	if countControlBytes(head) > 0 { // avoids the search in most files
		if match := directivePattern.FindIndex(head); match != nil {
			head, maxControlBytes = head[:match[0]], 4
		}
	}
	return string(data), encoding, checkText(head, maxControlBytes)
}

// isBinaryStream applies checkText to the start of a list or a log. It tolerates a few NULs and any
// number of other control bytes, such as ANSI color codes, because they invalidate only their line.
func isBinaryStream(start []byte) bool {
	head := start[:min(len(start), streamSniffLength)]
	maxNULs := 2 + len(head)/50
	otherControlCount := countControlBytes(head) - bytes.Count(head, []byte{0})
	return checkText(head, maxNULs+otherControlCount) != nil
}

// checkText returns ErrEncoding if head is UTF-32 or UTF-16 that was not converted. It returns ErrBinary
// for a PDF, or if control bytes exceed both maxControlBytes and 5% of head.
func checkText(head []byte, maxControlBytes int) error {
	if bytes.HasPrefix(head, []byte("%PDF-")) {
		return ErrBinary
	}
	controlCount := countControlBytes(head)
	if controlCount <= maxControlBytes {
		return nil
	}
	nulCount := bytes.Count(head, []byte{0})
	switch {
	case wideTextPattern.Match(head) && (controlCount-nulCount)*10 < nulCount:
		return ErrEncoding
	case wideTextPattern.Match(head), controlCount*20 > len(head):
		return ErrBinary
	}
	return nil
}

// countControlBytes counts the control characters in data, excluding whitespace.
func countControlBytes(data []byte) int {
	n := 0
	for _, b := range data {
		if b < '\t' || b > '\r' && b < ' ' {
			n++
		}
	}
	return n
}
