package fileio

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// MaxFileSize is the largest robots.txt that is read, in bytes.
const MaxFileSize = 16 << 20

// Content is the decoded content of a robots.txt file.
type Content struct {
	// Text holds the file's bytes unchanged, with any UTF-8 byte-order mark
	// and invalid bytes. Only UTF-16 is converted, to UTF-8 without a mark.
	Text     string
	Encoding Encoding
	// Hash is the hash of the stored bytes, before decoding; see HasChanged.
	Hash ContentHash
}

// Read reads the robots.txt at path, which may be a pipe, as in a shell's process substitution. It
// blocks until the pipe is closed.
func Read(path string) (Content, error) {
	file, err := Open(path)
	if err != nil {
		return Content{}, err
	}
	defer file.Close()
	return ReadFrom(file, path)
}

// Open opens path for reading. Its errors have user-facing messages.
func Open(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, wrapReadError(path, ErrIsDirectory)
	}
	file, err := openWithRetry(path, os.O_RDONLY)
	if err != nil {
		return nil, wrapReadError(path, err)
	}
	return file, nil
}

func openWithRetry(path string, flag int) (file *os.File, err error) {
	err = retryWhileLocked(func() error {
		file, err = os.OpenFile(path, flag, 0)
		return err
	})
	return file, err
}

// ReadRegular is like Read but rejects pipes and devices, for callers that must not block.
func ReadRegular(path string) (Content, error) {
	if err := CheckRegular(path); err != nil {
		return Content{}, err
	}
	return Read(path)
}

// CheckRegular returns an error unless path is a regular file.
func CheckRegular(path string) error {
	info, err := os.Stat(path)
	if err == nil {
		err = checkRegularMode(info)
	}
	if err != nil {
		return wrapReadError(path, err)
	}
	return nil
}

// ReadFrom reads a robots.txt from r. name identifies the input in errors.
func ReadFrom(r io.Reader, name string) (Content, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if err != nil {
		return Content{}, wrapReadError(name, err)
	}
	if len(data) > MaxFileSize {
		return Content{}, wrapReadError(name, ErrTooLarge)
	}
	text, encoding, err := decodeRobotsTxt(data)
	if err != nil {
		return Content{}, wrapReadError(name, err)
	}
	return Content{Text: text, Encoding: encoding, Hash: sha256.Sum256(data)}, nil
}

// ContentHash is the SHA-256 of a file's bytes. Unlike a modification time, it detects an edit
// within the same second and ignores a timestamp-only change.
type ContentHash [sha256.Size]byte

// HashContent returns the hash of a file that contains exactly text.
func HashContent(text string) ContentHash {
	return sha256.Sum256([]byte(text))
}

// HasChanged reports whether the content of path differs from expectedHash. A deleted file counts
// as unchanged, because writing it loses no data.
func HasChanged(path string, expectedHash ContentHash) bool {
	if CheckRegular(path) != nil {
		return false
	}
	current, err := Read(path)
	return err != nil || current.Hash != expectedHash
}

// IsSameFile reports whether paths a and b resolve to the same existing file.
func IsSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Exists reports whether path exists. A dangling symlink counts as existing.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func checkRegularMode(info os.FileInfo) error {
	switch {
	case info.IsDir():
		return ErrIsDirectory
	case !info.Mode().IsRegular():
		return ErrNotRegular
	}
	return nil
}

func wrapReadError(name string, cause error) error {
	if lookupErrnoMessage(cause) == msgInvalidName {
		cause = fs.ErrNotExist // for example a URL, or a glob that matched nothing
	}
	return fmt.Errorf("cannot read %s: %w", name, translateError(cause))
}
