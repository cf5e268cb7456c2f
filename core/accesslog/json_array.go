package accesslog

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"regexp"

	"robotsmith/core/fileio"
)

// multiLineJSON matches the start of an array of entries, or of indented ones.
var multiLineJSON = regexp.MustCompile(`^\s*(\[\s*\{|\{ *\n)`)

// jsonLinesReader converts multi-line JSON to JSON Lines. It accepts concatenated entries and
// concatenated arrays of entries.
type jsonLinesReader struct {
	limited    *fileio.LimitedReader
	decoder    *jsontext.Decoder
	entryCount int
	line       bytes.Buffer
}

func newJSONLinesReader(text io.Reader) *jsonLinesReader {
	limited := fileio.NewLimitedReader(text, fileio.MaxLineLength, fileio.ErrLineTooLong)
	decoder := jsontext.NewDecoder(limited, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return &jsonLinesReader{limited: limited, decoder: decoder}
}

func (e *jsonLinesReader) Read(p []byte) (int, error) {
	for e.line.Len() == 0 {
		if err := e.readNext(); err != nil {
			return 0, err
		}
	}
	return e.line.Read(p)
}

// errInvalidJSON reports a JSON log that is malformed or truncated.
var errInvalidJSON = errors.New("invalid JSON")

// readNext consumes one entry or one bracket. It returns io.EOF only after a complete value.
func (e *jsonLinesReader) readNext() error {
	kind := e.decoder.PeekKind()
	if kind == jsontext.KindEndArray || kind == jsontext.KindInvalid || kind == jsontext.KindBeginArray && e.decoder.StackDepth() == 0 {
		_, err := e.decoder.ReadToken()
		if err == nil || errors.Is(err, io.EOF) {
			return err
		}
		return fmt.Errorf("%w after entry %d: %w", errInvalidJSON, e.entryCount, err)
	}
	e.entryCount++
	entry, err := e.decoder.ReadValue()
	if err != nil {
		return fmt.Errorf("%w in entry %d: %w", errInvalidJSON, e.entryCount, err)
	}
	e.limited.Reset()
	for line := range bytes.Lines(entry) { // valid JSON has no line end inside a value
		e.line.Write(bytes.TrimSpace(line))
	}
	return e.line.WriteByte('\n')
}
