// Package xmlstream is the streaming XML reader that packages sitemap and spreadsheet share.
package xmlstream

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/orisano/gosax"

	"robotsmith/core/fileio"
)

const (
	maxDepth = 64
	// MaxEntrySize limits one sitemap entry, including its images and alternate links, or one
	// worksheet row.
	MaxEntrySize = 4 << 20
)

// Errors returned by ForEachElement.
var (
	ErrTooDeep       = fileio.LimitError("XML nesting exceeds the limit of 64 levels")
	ErrEntryTooLarge = fileio.LimitError("an XML entry exceeds the limit of 4 MiB")
	ErrTruncated     = errors.New("the XML is truncated")
	ErrMalformed     = errors.New("the XML is not well formed")
)

// A Reader streams the elements of a sitemap or a workbook in bounded memory. It uses gosax,
// which does not allocate per element; encoding/xml alone takes several times as long as the rest
// of reading a list.
type Reader struct {
	limited      *fileio.LimitedReader
	events       *gosax.Reader
	Depth        int // the number of open elements
	NewlineCount int // newlines outside tags
	tag          Tag

	Collecting bool   // whether character data is appended to Text
	Text       []byte // character data, with entities decoded
}

// NewReader returns a Reader of the UTF-8 XML in r.
func NewReader(r io.Reader) *Reader {
	x := &Reader{limited: fileio.NewLimitedReader(r, MaxEntrySize, ErrEntryTooLarge)}
	x.events = gosax.NewReaderSize(x.limited, 64<<10)
	x.events.EmitSelfClosingTag = true
	return x
}

// ResetLimit is called after each entry, so that MaxEntrySize bounds each and not their sum.
func (x *Reader) ResetLimit() { x.limited.Reset() }

// A Tag is the start or the end of an element. It is valid until the next one is read.
type Tag struct{ Raw, Prefix, Name, attributes []byte }

// ForEachElement calls start and end for the tags of every element.
func (x *Reader) ForEachElement(start, end func(*Tag) error) error {
	for {
		event, err := x.readEvent()
		if err != nil {
			return err
		}
		switch event.Type() {
		case gosax.EventStart:
			x.Depth++
			if x.Depth > maxDepth {
				return ErrTooDeep
			}
			err = start(x.parseTag(event))
		case gosax.EventEnd:
			x.Depth--
			if x.Depth < 0 {
				return ErrMalformed
			}
			err = end(x.parseTag(event))
		case gosax.EventEOF:
			if x.Depth > 0 {
				return ErrTruncated
			}
			return nil
		default:
			x.NewlineCount += bytes.Count(event.Bytes, []byte{'\n'})
			x.collectText(event)
		}
		if err != nil {
			return err
		}
	}
}

func (x *Reader) readEvent() (event gosax.Event, err error) {
	defer func() { // gosax panics on some malformed markup
		if recover() != nil {
			err = ErrMalformed
		}
	}()
	event, err = x.events.Event()
	if err == io.EOF { //nolint:errorlint // never wrapped, and this runs for each tag
		return event, ErrTruncated
	}
	return event, err
}

func (x *Reader) parseTag(event gosax.Event) *Tag {
	t := &x.tag
	t.Raw, t.Prefix = event.Bytes, nil
	t.Name, t.attributes = gosax.Name(event.Bytes)
	if colon := slices.Index(t.Name, ':'); colon >= 0 {
		t.Prefix, t.Name = t.Name[:colon], t.Name[colon+1:]
	}
	return t
}

// FindAttribute returns the undecoded value of the attribute name, or nil.
func (t *Tag) FindAttribute(name string) []byte {
	for rest := t.attributes; len(rest) > 0; {
		a, after, err := gosax.NextAttribute(rest)
		if err != nil {
			return nil
		}
		if string(a.Key) == name && len(a.Value) >= len(`""`) {
			return a.Value[1 : len(a.Value)-1]
		}
		rest = after
	}
	return nil
}

// DecodeAttribute returns the value of the attribute name with entities decoded, or "".
func (t *Tag) DecodeAttribute(name string) string {
	return string(appendUnescaped(nil, t.FindAttribute(name)))
}

func (x *Reader) collectText(event gosax.Event) {
	switch {
	case !x.Collecting:
	case event.Type() == gosax.EventCData:
		x.Text = append(x.Text, bytes.TrimSuffix(bytes.TrimPrefix(event.Bytes, []byte("<![CDATA[")), []byte("]]>"))...)
	case event.Type() == gosax.EventText:
		x.Text = appendUnescaped(x.Text, event.Bytes)
	}
}

// appendUnescaped appends text to dst, decoding predefined entities and character references. It
// preserves custom entities, and the unescaped & that many sitemaps have in their URLs.
func appendUnescaped(dst, text []byte) []byte {
	const maxEntityLength = len("&#x0010FFFF;")
	for {
		start := bytes.IndexByte(text, '&')
		if start < 0 {
			return append(dst, text...)
		}
		dst = append(dst, text[:start]...)
		text = text[start:]
		length := bytes.IndexByte(text[:min(len(text), maxEntityLength)], ';') + 1
		character, err := gosax.Unescape(append(dst[len(dst):], text[:length]...)) // Unescape modifies its argument
		if length == 0 || err != nil {
			character, length = text[:1], 1
		}
		dst = append(dst, character...)
		text = text[length:]
	}
}
