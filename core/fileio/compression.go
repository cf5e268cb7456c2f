package fileio

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

const (
	// MaxDecompressedSize limits the total decompressed size of a URL list, in bytes.
	MaxDecompressedSize = 2 << 30
	// maxCompressionRatio detects a decompression bomb. Real lists have a ratio of about 10.
	maxCompressionRatio = 200
)

// Errors for an input that exceeds MaxDecompressedSize or ComputeDecompressedLimit.
var (
	ErrDecompressedTooLarge = LimitError("decompressed size exceeds the limit of 2 GiB; split the list")
	ErrDecompressionBomb    = LimitError("compression ratio exceeds the limit of 200 to 1")
)

// ComputeDecompressedLimit returns the maximum decompressed size for compressedSize. Any ratio is
// accepted up to minLimit bytes.
func ComputeDecompressedLimit(compressedSize, minLimit int64) int64 {
	return max(minLimit, maxCompressionRatio*compressedSize)
}

// IsGzip reports whether the next bytes of r are the gzip magic number.
func IsGzip(r *bufio.Reader) bool { return HasPrefix(r, "\x1f\x8b") }

// Decompress returns a reader of r's content, decompressed if it is gzip data.
func Decompress(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if !IsGzip(buffered) {
		return buffered, nil
	}
	decompressed, err := gzip.NewReader(buffered)
	return gzipReader{source: decompressed}, wrapGzipError(err)
}

// gzipReader wraps the errors of package gzip with a user-facing message.
type gzipReader struct{ source io.Reader }

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	return n, wrapGzipError(err)
}

func wrapGzipError(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return fmt.Errorf("gzip data is corrupt or truncated: %w", err)
}
