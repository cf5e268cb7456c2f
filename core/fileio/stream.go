// Package fileio reads a robots.txt within a size limit, streams large inputs such as URL lists and
// access logs as UTF-8 lines, and saves files atomically. Its error messages can be shown to users
// unchanged.
package fileio

import (
	"bufio"
	"context"
	"errors"
	"io"
)

// LimitError reports an exceeded limit. It aborts the whole input, whereas other errors invalidate
// only one record or archive entry.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// IsLimitError reports whether err is, or wraps, a LimitError.
func IsLimitError(err error) bool {
	_, ok := errors.AsType[LimitError](err)
	return ok
}

// Progress receives the completed fraction of a job, from 0 to 1. It is called frequently, from any
// goroutine, and may be nil.
type Progress func(done float64)

// Report calls p with done/total, unless p is nil or total is not positive.
func (p Progress) Report(done, total int64) {
	if p != nil && total > 0 {
		p(min(1, float64(done)/float64(total)))
	}
}

// NewCancellableReader returns a reader that fails once ctx is cancelled.
func NewCancellableReader(ctx context.Context, r io.Reader) io.Reader {
	return NewProgressReader(ctx, r, 0, nil)
}

// NewProgressReader is like NewCancellableReader, and also reports the fraction of size read to
// progress.
func NewProgressReader(ctx context.Context, r io.Reader, size int64, progress Progress) io.Reader {
	return &progressReader{ctx: ctx, source: r, size: size, progress: progress}
}

type progressReader struct {
	ctx             context.Context
	source          io.Reader
	progress        Progress
	bytesRead, size int64
}

func (r *progressReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.source.Read(p)
	r.bytesRead += int64(n)
	r.progress.Report(r.bytesRead, r.size)
	return n, err
}

// LimitedReader fails once more than limit bytes have been read. Calling Reset after each record
// bounds a parser's memory use.
type LimitedReader struct {
	source           io.Reader
	limit, bytesRead int64
	limitErr         error
}

// NewLimitedReader returns a reader that fails with limitErr after limit bytes.
func NewLimitedReader(r io.Reader, limit int64, limitErr error) *LimitedReader {
	return &LimitedReader{source: r, limit: limit, limitErr: limitErr}
}

// Reset sets the byte count to zero.
func (r *LimitedReader) Reset() { r.bytesRead = 0 }

func (r *LimitedReader) Read(p []byte) (int, error) {
	if r.bytesRead > r.limit {
		return 0, r.limitErr
	}
	n, err := r.source.Read(p)
	r.bytesRead += int64(n)
	return n, err
}

// GetRemainingSize returns the number of unread bytes in r. known is false if r is not seekable or
// is empty.
func GetRemainingSize(r io.Reader) (size int64, known bool) {
	seeker, ok := r.(io.Seeker)
	if !ok {
		return 0, false
	}
	start, errStart := seeker.Seek(0, io.SeekCurrent)
	end, errEnd := seeker.Seek(0, io.SeekEnd)
	_, errRestore := seeker.Seek(start, io.SeekStart)
	if errors.Join(errStart, errEnd, errRestore) != nil || end <= start {
		return 0, false
	}
	return end - start, true
}

// HasPrefix reports whether the next bytes of r are prefix, and leaves them unread.
func HasPrefix(r *bufio.Reader, prefix string) bool {
	head, _ := r.Peek(len(prefix))
	return string(head) == prefix
}
