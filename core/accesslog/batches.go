package accesslog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/parallel"
)

// A log is split into batches of complete lines. Several goroutines parse and classify the batches,
// and one counts them in log order, so the result does not depend on the worker count.

// computeWorkerCount returns at most 4, because the counting goroutine is the bottleneck beyond
// that.
func computeWorkerCount() int { return min(runtime.GOMAXPROCS(0), 4) }

// A batch is a run of log lines and its results. It is reused after counting. A retained substring
// of text must be cloned, or all of text stays in memory.
type batch struct {
	text       string
	header     string // the last W3C header before text
	classified chan struct{}

	lineCount  int
	records    []record
	lineErrors []lineError
	// lastRequestLine is the batch-relative line number of the last record, or 0.
	lastRequestLine int
}

type lineError struct {
	line int
	text string
	err  error
}

// classifyAndCount classifies the batches of text concurrently, and calls count with each in log
// order.
func classifyAndCount(ctx context.Context, text io.Reader, classifiers []*classifier, count func(*batch) error) error {
	inFlight := 2*len(classifiers) + 2
	free, toClassify, toCount := make(chan *batch, inFlight), make(chan *batch, inFlight), make(chan *batch, inFlight)
	for range inFlight {
		free <- &batch{classified: make(chan struct{}, 1)}
	}
	group, ctx := parallel.WithContext(ctx)
	for _, j := range classifiers {
		group.Go(func() error {
			for b := range toClassify {
				j.classifyBatch(b)
				b.classified <- struct{}{}
			}
			return nil
		})
	}
	group.Go(func() error {
		for b := range toCount {
			select {
			case <-b.classified:
			case <-ctx.Done(): // the classifier may have panicked
				return ctx.Err()
			}
			if err := count(b); err != nil {
				return err
			}
			free <- b
		}
		return nil
	})
	header := ""
	readErr := fileio.ForEachBatch(text, func(lines string) error {
		select {
		case b := <-free:
			b.text, b.header = lines, header
			toClassify <- b
			toCount <- b
			header = cmp.Or(findLastHeader(lines), header)
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	close(toClassify)
	close(toCount)
	return cmp.Or(group.Wait(), readErr)
}

// findLastHeader returns the last W3C header line in lines, or "".
func findLastHeader(lines string) string {
	header := ""
	for {
		start := strings.Index(lines, headerPrefix)
		if start < 0 {
			return header
		}
		line, after, _ := strings.Cut(lines[start:], "\n")
		// headerPrefix may also occur inside a request line.
		if lineStart := strings.LastIndexByte(lines[:start], '\n') + 1; fileio.TrimInvisible(lines[lineStart:start]) == "" {
			header = fileio.TrimInvisible(line)
		}
		lines = after
	}
}

func (j *classifier) classifyBatch(b *batch) {
	b.lineCount, b.lastRequestLine, b.records, b.lineErrors = 0, 0, b.records[:0], b.lineErrors[:0]
	parser := newLineParser(b.header)
	r := new(request)
	for line := range strings.Lines(b.text) {
		b.lineCount++
		line = fileio.TrimInvisible(strings.TrimSuffix(line, "\n"))
		if line == "" {
			continue
		}
		*r = request{}
		err := parser.parse(line, r)
		if err == nil {
			b.records = append(b.records, record{})
			err = j.classify(r, &b.records[len(b.records)-1])
			if err != nil {
				b.records = b.records[:len(b.records)-1]
			}
		}
		if err == nil {
			b.lastRequestLine = b.lineCount
		} else if !errors.Is(err, errNoRequest) {
			b.lineErrors = append(b.lineErrors, lineError{line: b.lineCount, text: line, err: err})
		}
	}
}
