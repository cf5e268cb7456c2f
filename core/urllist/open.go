package urllist

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"robotsmith/core/fileio"
	"robotsmith/core/sitemap"
)

const (
	zipMagic = "PK\x03\x04"
	// oleMagic starts an .xls file, and an .xlsx file that has a password.
	oleMagic = "\xD0\xCF\x11\xE0"
)

// inputSize is the size of an input. It is zero for a non-seekable stream.
type inputSize struct {
	compressed, decompressed int64
	lineCount                int
}

// isDecompressionBomb accepts any ratio up to the size of a valid sitemap, which alternate-language
// links can make highly compressible.
func (s inputSize) isDecompressionBomb() bool {
	return s.decompressed > fileio.ComputeDecompressedLimit(s.compressed, sitemap.MaxFileSize)
}

// openInput returns the decompressed content of r. If possible, it first measures the input without
// storing it, so that an oversized input is rejected before it exhausts memory.
func (l *loader) openInput(r io.Reader, progress fileio.Progress) (content *bufio.Reader, size inputSize, err error) {
	var seekable bool
	size.compressed, seekable = fileio.GetRemainingSize(r)
	if !seekable {
		r, size.compressed, err = bufferIfGzip(r)
		if err != nil {
			return nil, size, err
		}
	}
	if size.compressed > fileio.MaxDecompressedSize {
		return nil, size, fileio.ErrDecompressedTooLarge
	}
	if file, ok := r.(io.ReadSeeker); ok {
		if err := l.measureInput(file, &size); err != nil {
			return nil, size, err
		}
		if _, err := file.Seek(-size.compressed, io.SeekEnd); err != nil {
			return nil, size, err
		}
	}
	decompressed, err := fileio.Decompress(fileio.NewProgressReader(l.ctx, r, size.compressed, progress))
	return bufio.NewReaderSize(fileio.NewLimitedReader(decompressed, fileio.MaxDecompressedSize, fileio.ErrDecompressedTooLarge), 64<<10), size, err
}

// measureInput reads r to its end, and adds its bytes and lines to size.
func (l *loader) measureInput(r io.Reader, size *inputSize) error {
	content, err := fileio.Decompress(fileio.NewCancellableReader(l.ctx, r))
	if err != nil {
		return err
	}
	buffer := make([]byte, 64<<10)
	for {
		n, err := content.Read(buffer)
		size.lineCount += bytes.Count(buffer[:n], []byte{'\n'})
		size.decompressed += int64(n)
		l.decompressedBytes += int64(n)
		switch {
		case l.decompressedBytes > fileio.MaxDecompressedSize:
			return fileio.ErrDecompressedTooLarge
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

// bufferIfGzip reads stream into memory if it is gzip data, so that it can be measured.
func bufferIfGzip(stream io.Reader) (r io.Reader, size int64, err error) {
	buffered := bufio.NewReader(stream)
	if !fileio.IsGzip(buffered) {
		return buffered, 0, nil
	}
	data, err := io.ReadAll(fileio.NewLimitedReader(buffered, maxCompressedSize, errCompressedTooLarge))
	return bytes.NewReader(data), int64(len(data)), err
}
