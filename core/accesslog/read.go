package accesslog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"robotsmith/core/fileio"
)

// A file is rejected as not a log after this many consecutive lines or bytes without a request.
const (
	maxLinesWithoutRequest = 100_000
	maxBytesWithoutRequest = 64 << 20
)

// Read adds a log in any of the formats, gzipped or not. After an error the
// counts are incomplete.
func (c *Counter) Read(ctx context.Context, r io.Reader, name string, progress fileio.Progress) error {
	log, err := openLog(ctx, r, progress)
	if err == nil {
		err = c.countLog(ctx, log, name)
	}
	return wrapReadError(ctx, name, err)
}

func wrapReadError(ctx context.Context, name string, err error) error {
	if ctx.Err() != nil || err == nil {
		return ctx.Err()
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

// logText is a log with a request on each line.
type logText struct {
	text io.Reader
	head string // a copy of the first bytes of text
	unit string // "line" or "entry", for error positions
}

func openLog(ctx context.Context, r io.Reader, progress fileio.Progress) (logText, error) {
	size, _ := fileio.GetRemainingSize(r)
	content, err := fileio.Decompress(fileio.NewProgressReader(ctx, r, size, progress))
	if err != nil {
		return logText{}, err
	}
	text, head, err := fileio.DecodeText(fileio.NewCancellableReader(ctx, content))
	if err != nil || !multiLineJSON.MatchString(head) {
		return logText{text: text, head: head, unit: "line"}, err
	}
	entries, _ := io.ReadAll(newJSONLinesReader(strings.NewReader(head))) // the error is ignored, because head may end inside an entry
	return logText{text: newJSONLinesReader(text), head: string(entries), unit: "entry"}, nil
}

// startsWithRequests reports whether over a third of the first lines are requests.
func (l logText) startsWithRequests() bool {
	const maxSampledLines, minConsecutiveRequests = 500, 5
	parser := newLineParser("")
	lines, requests := 0, 0
	for line := range strings.Lines(l.head) {
		line = fileio.TrimInvisible(line)
		if line == "" {
			continue
		}
		var r request
		err := parser.parse(line, &r)
		if !errors.Is(err, errNoRequest) {
			lines++
		}
		if err == nil && isTarget(r.target) {
			requests++
		}
		if lines == maxSampledLines || lines == minConsecutiveRequests && requests == lines {
			break
		}
	}
	return requests*3 > lines
}

// logReader passes the requests of one log to a Counter.
type logReader struct {
	counter    *Counter
	name, unit string

	lineCount         int
	lastRequestLine   int // 0 before the first request
	bytesSinceRequest int
	firstError        fileio.RecordErrors
}

func (c *Counter) countLog(ctx context.Context, log logText, name string) error {
	l := &logReader{counter: c, unit: log.unit, name: filepath.Base(name)}
	err := classifyAndCount(ctx, log.text, c.classifiers, l.countBatch)
	switch {
	case errors.Is(err, fileio.ErrLineTooLong):
		return fmt.Errorf("%w (line %d)", err, l.lineCount+1)
	case err == nil && l.lastRequestLine == 0 && l.firstError.Count > 0:
		return newNotLogError("see " + l.firstError.Samples[0].String())
	}
	return err
}

var errNotLog = errors.New("the content is not an access log in a known format")

func newNotLogError(evidence string) error {
	return fmt.Errorf("%w (%s); %s", errNotLog, listFormatNames(), evidence)
}

func (l *logReader) countBatch(b *batch) error {
	for i := range b.records {
		l.counter.countRecord(&b.records[i])
	}
	for _, p := range b.lineErrors {
		l.addLineError(p)
	}
	l.bytesSinceRequest += len(b.text)
	if b.lastRequestLine > 0 {
		l.lastRequestLine, l.bytesSinceRequest = l.lineCount+b.lastRequestLine, 0
	}
	l.lineCount += b.lineCount
	if l.lineCount-l.lastRequestLine > maxLinesWithoutRequest || l.bytesSinceRequest > maxBytesWithoutRequest {
		return newNotLogError(fmt.Sprintf("no request was found from line %d on", l.lastRequestLine+1))
	}
	return nil
}

func (l *logReader) addLineError(p lineError) {
	const maxExcerptLength = 300
	unreadable := &l.counter.totals.Unreadable
	if unreadable.IsFull() && l.firstError.Count > 0 {
		unreadable.Count++
		return
	}
	text := redactIPAddresses(strings.Clone(p.text[:min(len(p.text), maxExcerptLength)]))
	if l.firstError.Count == 0 {
		l.firstError.Add(fileio.Position{Unit: l.unit, Number: l.lineCount + p.line}, text, p.err)
	}
	unreadable.Add(fileio.Position{Unit: l.name + ", " + l.unit, Number: l.lineCount + p.line}, text, p.err)
}
