package fileio

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const sampleText = "User-agent: *\r\nDisallow: /café/日本語\r\n"

func encodeText(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	out, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestReadPreservesBytes(t *testing.T) {
	for _, text := range []string{
		"", sampleText, "\xef\xbb\xbf" + sampleText, "\xef\xbb" + sampleText, "Disallow: /caf\xe9\r",
		"\x00User-agent: *\x00\nDisallow: /a\x00\x00\n", sampleText + strings.Repeat("\x00", 4096),
		"# only a comment, with one stray \x00 in it\n", "<html>Not found</html>", sampleText + "\x1a",
	} {
		actual, err := ReadFrom(strings.NewReader(text), "x")
		if expected := (Content{text, UTF8, HashContent(text)}); err != nil || actual != expected {
			t.Errorf("%.40q: got %.40q, %v, %v", text, actual.Text, actual.Encoding, err)
		}
	}
}

func TestReadConvertsUTF16(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		actual, err := ReadFrom(strings.NewReader(encodeText(t, unicode.UTF16(order, unicode.UseBOM), sampleText)), "x")
		if err != nil || actual.Text != sampleText || actual.Encoding != UTF16 {
			t.Errorf("got %q, %v, %v", actual.Text, actual.Encoding, err)
		}
	}
}

func TestReadRejectsNonTextInput(t *testing.T) {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	if _, err := w.Write([]byte(sampleText)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	randomBytes := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(randomBytes)
	little, big := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	for name, c := range map[string]struct {
		data     string
		expected error
	}{
		"gzip":            {compressed.String(), ErrBinary},
		"noise":           {string(randomBytes), ErrBinary},
		"png":             {"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", ErrBinary},
		"pdf":             {"%PDF-1.7\n", ErrBinary},
		"zeros":           {strings.Repeat("\x00", 100), ErrBinary},
		"UTF-16LE":        {encodeText(t, little, sampleText), ErrEncoding},
		"UTF-16BE":        {encodeText(t, big, sampleText), ErrEncoding},
		"UTF-16 of CJK":   {encodeText(t, little, "#"+strings.Repeat("日本語", 900)+"\n"+sampleText), ErrEncoding},
		"UTF-32LE":        {encodeText(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), sampleText), ErrEncoding},
		"UTF-32BE":        {encodeText(t, utf32.UTF32(utf32.BigEndian, utf32.UseBOM), sampleText), ErrEncoding},
		"a byte too many": {strings.Repeat("#", MaxFileSize+1), ErrTooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := ReadFrom(strings.NewReader(c.data), "x"); !errors.Is(err, c.expected) {
				t.Errorf("got %v, expected %v", err, c.expected)
			}
		})
	}
	if _, err := ReadFrom(strings.NewReader(strings.Repeat("#", MaxFileSize)), "x"); err != nil {
		t.Errorf("a file of exactly the limit: %v", err)
	}
}

func TestReadErrorWrapsCause(t *testing.T) {
	dir := t.TempDir()
	for _, read := range []func(string) (Content, error){Read, ReadRegular} {
		_, err := read(filepath.Join(dir, "gone.txt"))
		if !errors.Is(err, fs.ErrNotExist) || !strings.HasSuffix(err.Error(), "gone.txt: no such file or directory") {
			t.Errorf("missing file: %v", err)
		}
		if _, err := read(dir); !errors.Is(err, ErrIsDirectory) {
			t.Errorf("directory: %v", err)
		}
	}
}

func TestHasChanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "robots.txt")
	if HasChanged(path, HashContent("a")) {
		t.Error("a missing file counts as changed")
	}
	for text, expected := range map[string]bool{"a": false, "b": true, "\x00\x01": true} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if actual := HasChanged(path, HashContent("a")); actual != expected {
			t.Errorf("%q: changed is %v", text, actual)
		}
	}
}

// FuzzRead checks that accepted input is either returned unchanged or reported as UTF-16.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{sampleText, "\xff\xfeA\x00", "\xfe\xff\xd8", "\x00\x00Allow:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		actual, err := ReadFrom(strings.NewReader(data), "x")
		switch {
		case err != nil && !errors.Is(err, ErrBinary) && !errors.Is(err, ErrEncoding):
			t.Errorf("rejected without a known cause: %v", err)
		case err == nil && actual.Encoding == UTF8 && actual.Text != data:
			t.Errorf("read as %q", actual.Text)
		case err == nil && actual.Encoding == UTF16 && !utf8.ValidString(actual.Text):
			t.Errorf("converted to %q", actual.Text)
		}
	})
}
