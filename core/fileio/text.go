package fileio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
)

const (
	// MaxLineLength is the length of the longest line that is read, in bytes.
	MaxLineLength = 1 << 20
	// HeadSize is the number of leading bytes inspected to detect an input's format and layout.
	HeadSize = 128 << 10
)

// ErrLineTooLong is returned for an input with a line longer than MaxLineLength.
var ErrLineTooLong error = LimitError("line length exceeds the limit of 1048576 bytes")

var errBinaryStream = errors.New("the content is not text in UTF-8, or in UTF-16 with a byte-order mark")

// DecodeText returns r as UTF-8 with LF line endings, and a copy of its first HeadSize bytes.
func DecodeText(r io.Reader) (text io.Reader, head string, err error) {
	text = &lineEndReader{source: newUTF8Reader(r)}
	start, err := io.ReadAll(io.LimitReader(text, HeadSize))
	if err != nil {
		return nil, "", err
	}
	if isBinaryStream(start) {
		return nil, "", errBinaryStream
	}
	return io.MultiReader(bytes.NewReader(start), text), string(start), nil
}

// lineEndReader turns CR and CRLF into LF, since encoding/csv and bufio.Scanner
// do not end a line at a lone CR.
type lineEndReader struct {
	source  io.Reader
	afterCR bool
}

// Read never returns (0, nil), which some parsers treat as EOF.
func (r *lineEndReader) Read(p []byte) (length int, err error) {
	for length == 0 && err == nil && len(p) > 0 {
		var n int
		n, err = r.source.Read(p)
		length = r.normalizeLineEndings(p[:n])
	}
	return length, err
}

// normalizeLineEndings normalizes the line endings of text in place, and returns its new length.
func (r *lineEndReader) normalizeLineEndings(text []byte) (length int) {
	if !r.afterCR && bytes.IndexByte(text, '\r') < 0 {
		return len(text)
	}
	for rest := text; len(rest) > 0; {
		if r.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		var line []byte
		line, rest, r.afterCR = bytes.Cut(rest, []byte{'\r'})
		length += copy(text[length:], line)
		if r.afterCR {
			text[length] = '\n'
			length++
		}
	}
	return length
}

// ForEachLine calls visit with each line of text and its 1-based number. Lines share one backing
// string, so a caller that retains a line must clone it.
func ForEachLine(text io.Reader, visit func(number int, line string) error) error {
	number := 0
	err := ForEachBatch(text, func(lines string) error {
		for line := range strings.Lines(lines) {
			number++
			if err := visit(number, strings.TrimSuffix(line, "\n")); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, ErrLineTooLong) {
		return fmt.Errorf("%w (line %d)", err, number+1)
	}
	return err
}

// BatchSize is the approximate size in bytes of a ForEachBatch batch when lines are short.
const BatchSize = 128 << 10

// ForEachBatch calls visit with batches of complete lines, allocating one string per batch instead
// of one per line.
func ForEachBatch(text io.Reader, visit func(lines string) error) error {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(nil, MaxLineLength+1)
	scanner.Split(scanWholeLines)
	for scanner.Scan() {
		if err := visit(scanner.Text()); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return ErrLineTooLong
	}
	return scanner.Err()
}

func scanWholeLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	switch {
	case atEOF:
		advance = len(data)
	case len(data) >= BatchSize:
		advance = bytes.LastIndexByte(data, '\n') + 1
	}
	if advance == 0 {
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}

// TrimInvisible removes leading and trailing whitespace, NULs and Unicode format characters from s.
// Pasted text often has them.
func TrimInvisible(s string) string {
	if s == "" || isGraphicByte(s[0]) && isGraphicByte(s[len(s)-1]) {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == 0 })
}

func isGraphicByte(c byte) bool { return ' ' < c && c <= '~' }

// IsComment reports whether line is a # comment, a Markdown fence or Excel's "sep=" directive.
// Spreadsheet error values such as #N/A and #REF! are not comments.
func IsComment(line string) bool {
	if strings.HasPrefix(line, "#") {
		isFailedValue := line == "#N/A" || strings.HasSuffix(line, "!") && !strings.Contains(line, " ")
		return !isFailedValue
	}
	return strings.HasPrefix(line, "```") || len(line) == len("sep=;") && strings.HasPrefix(line, "sep=")
}

// HasHTTPScheme reports whether s is longer than 8 bytes and starts with http:// or https://,
// ignoring case.
func HasHTTPScheme(s string) bool {
	return len(s) > 8 && (s[:8] == "https://" || strings.EqualFold(s[:8], "https://") || strings.EqualFold(s[:7], "http://"))
}

// IsGraphicASCII reports whether s contains only printable ASCII characters other than space.
func IsGraphicASCII(s string) bool {
	for i := range len(s) {
		if !isGraphicByte(s[i]) {
			return false
		}
	}
	return true
}
