package spreadsheet

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"

	"robotsmith/core/fileio"
	"robotsmith/core/internal/xmlstream"
)

const (
	// MaxTables limits the number of sheets or files in an archive.
	MaxTables = 200
	// smallArchiveSize is the decompressed size up to which any compression ratio is accepted.
	smallArchiveSize = 8 << 20
)

// ErrTooManyTables is returned for an archive with more than MaxTables tables.
var ErrTooManyTables = fileio.LimitError("the archive exceeds the limit of 200 files or sheets; open only the one that you need")

// OpenArchive opens a workbook or a zip of CSV files, after checking its decompressed size.
func OpenArchive(file io.ReaderAt, size int64) (*zip.Reader, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is extracted to disk
		return nil, fmt.Errorf("the zip archive or workbook is damaged or truncated; download it again (%w)", err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	return archive, checkArchive(archive, size)
}

func checkArchive(archive *zip.Reader, compressedSize int64) error {
	const encrypted = 1
	var total uint64
	for _, entry := range archive.File { // archive/zip enforces each entry's declared size
		total += min(entry.UncompressedSize64, fileio.MaxDecompressedSize+1)
		if total > fileio.MaxDecompressedSize {
			return fileio.ErrDecompressedTooLarge
		}
		if entry.Flags&encrypted != 0 {
			return errors.New("the zip archive is password-protected; extract it first")
		}
	}
	if int64(total) > fileio.ComputeDecompressedLimit(compressedSize, smallArchiveSize) {
		return fileio.ErrDecompressionBomb
	}
	return nil
}

// ReadZipEntry calls read with the content of entry. progress may be nil.
func ReadZipEntry(ctx context.Context, entry *zip.File, progress fileio.Progress, read func(io.Reader) error) error {
	content, err := entry.Open()
	if err == nil {
		defer content.Close()
		err = read(fileio.NewProgressReader(ctx, content, int64(entry.UncompressedSize64), progress))
	}
	_, isCorrupt := errors.AsType[flate.CorruptInputError](err)
	causes := []error{zip.ErrChecksum, zip.ErrFormat, zip.ErrAlgorithm, io.ErrUnexpectedEOF, xmlstream.ErrTruncated, xmlstream.ErrMalformed}
	if isCorrupt || slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) }) {
		return fmt.Errorf("zip entry %.60q is damaged; download the file again (%w)", entry.Name, err)
	}
	return err
}
