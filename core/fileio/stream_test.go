package fileio

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"robotsmith/internal/testgen"
)

func TestForEachLineNormalizesLineEndingsAndEncodings(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var content string
		for range rng.IntN(12) {
			content += []string{"a", "é", "\r", "\n", "\r\n"}[rng.IntN(5)]
		}
		var expected []string
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)) {
			expected = append(expected, strings.TrimSuffix(line, "\n"))
		}
		for _, stored := range []string{content, "\uFEFF" + content, testgen.Gzip(content)} {
			actual, err := readLines(iotest.OneByteReader(strings.NewReader(stored)))
			if err != nil || !slices.Equal(actual, expected) {
				t.Fatalf("%q: got %q, %v; expected %q", stored, actual, err, expected)
			}
		}
	}
}

func readLines(r io.Reader) ([]string, error) {
	content, err := Decompress(r)
	if err != nil {
		return nil, err
	}
	text, _, err := DecodeText(iotest.OneByteReader(content))
	if err != nil {
		return nil, err
	}
	var lines []string
	err = ForEachLine(text, func(_ int, line string) error {
		lines = append(lines, line)
		return nil
	})
	return lines, err
}

func TestLimitedReaderCountsFromLastReset(t *testing.T) {
	limited := NewLimitedReader(strings.NewReader(strings.Repeat("x", 100)), 10, ErrLineTooLong)
	record := make([]byte, 8)
	for range 5 {
		if _, err := io.ReadFull(limited, record); err != nil {
			t.Fatal(err)
		}
		limited.Reset()
	}
	if _, err := io.ReadAll(iotest.OneByteReader(limited)); !errors.Is(err, ErrLineTooLong) || !IsLimitError(err) {
		t.Errorf("got %v", err)
	}
}

// FuzzLines checks that every encoding of a text yields the same lines, and that truncated gzip
// data always returns an error.
func FuzzLines(f *testing.F) {
	f.Add("a\r\né\r\rb\n", uint(9))
	f.Fuzz(func(t *testing.T, content string, truncatedLength uint) {
		content = "x" + strings.ToValidUTF8(strings.ReplaceAll(content, "\x00", ""), "")
		expected := strings.Split(strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content), "\n"), "\n")
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
		compressed := testgen.Gzip(content)
		for _, stored := range []string{content, "\uFEFF" + content, utf16, compressed} {
			if actual, err := readLines(strings.NewReader(stored)); err != nil || !slices.Equal(actual, expected) {
				t.Fatalf("%q: got %q, %v", stored, actual, err)
			}
		}
		if actual, err := readLines(strings.NewReader(compressed[:max(2, truncatedLength%uint(len(compressed)))])); err == nil {
			t.Errorf("a part of the gzip data gave %q", actual)
		}
	})
}

func TestDecodeTextDetectsBinaryData(t *testing.T) {
	for name, c := range map[string]struct {
		content  string
		expected error
	}{
		"empty":              {"", nil},
		"two NULs":           {"/a\x00\x00", nil},
		"sparse NULs":        {strings.Repeat("/"+strings.Repeat("a", 42)+"\x00\n", 20), nil},
		"ANSI color codes":   {strings.Repeat("\x1b[1m/a\x1b[0m\n", 100), nil},
		"late corruption":    {strings.Repeat("/a\n", 200) + strings.Repeat("\x00", 4096), nil},
		"PNG":                {"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", errBinaryStream},
		"PDF":                {"%PDF-1.7\n", errBinaryStream},
		"UTF-16 without BOM": {encodeText(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), sampleText), errBinaryStream},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, _, err := DecodeText(strings.NewReader(c.content)); !errors.Is(err, c.expected) {
				t.Errorf("got %v, expected %v", err, c.expected)
			}
		})
	}
}
