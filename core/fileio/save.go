package fileio

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Save replaces the file at path with text, byte for byte; see SaveFunc.
func Save(path, text string) error {
	return SaveFunc(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// SaveFunc atomically replaces the file at path with the output of write, which receives a buffered
// writer. Even after a crash, the file has either the old or the complete new content. Its
// permissions or ACL and, where the system allows, its owner are preserved. If path is a symlink,
// its target is replaced. Stale temporary files in the same directory are removed.
func SaveFunc(path string, write func(io.Writer) error) error {
	if err := replaceFile(path, write); err != nil {
		return fmt.Errorf("cannot save %s: %w", path, translateError(err))
	}
	return nil
}

// Rename is like os.Rename, but on Windows it retries while the file is in use.
func Rename(from, to string) error {
	return retryWhileLocked(func() error { return os.Rename(from, to) })
}

// Remove is like os.Remove, with the same retries as Rename.
func Remove(path string) error {
	return retryWhileLocked(func() error { return os.Remove(path) })
}

func replaceFile(path string, write func(io.Writer) error) error {
	if err := checkName(path); err != nil {
		return err
	}
	target, err := resolveSymlinks(path)
	if err != nil {
		return err
	}
	oldInfo, err := checkWritable(target)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666) // reduced by the umask, as for any new file
	if oldInfo != nil {
		mode = 0o600 // private until it has the old file's owner and mode
	}
	directory := filepath.Dir(target)
	removeStaleTempFiles(directory) // first, because they may be the cause of a full disk
	temp, err := createTemp(directory, mode)
	if errors.Is(err, fs.ErrPermission) {
		return systemError{message: "the parent directory is read-only", cause: err}
	}
	if err != nil {
		return err
	}
	if oldInfo != nil {
		copyPermissions(temp, target, oldInfo)
	}
	if err := cmp.Or(writeAndSync(temp, write), closeTemp(temp)); err != nil {
		_ = Remove(temp.Name())
		return err
	}
	if err := Rename(temp.Name(), target); err != nil {
		_ = Remove(temp.Name())
		return translateRenameError(err)
	}
	syncDirectory(directory)
	return nil
}

func writeAndSync(temp *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(temp, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	if err := buffer.Flush(); err != nil {
		return err
	}
	return temp.Sync()
}

// resolveSymlinks returns the final target of path, which need not exist.
func resolveSymlinks(path string) (string, error) {
	for {
		target, err := filepath.EvalSymlinks(path)
		if !errors.Is(err, fs.ErrNotExist) {
			return target, err // a symlink cycle returns here
		}
		directory, name := filepath.Split(path)
		directory, err = filepath.EvalSymlinks(directory + ".")
		if err != nil {
			return "", err
		}
		next, err := os.Readlink(path)
		if err != nil {
			return filepath.Join(directory, name), nil // not a link, so a new file
		}
		path = next
		if !filepath.IsAbs(next) {
			path = directory + string(filepath.Separator) + next
		}
	}
}

// checkWritable returns the FileInfo of path, or nil if it does not exist. It returns ErrReadOnly
// for a read-only file, which a rename would otherwise replace.
func checkWritable(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := checkRegularMode(info); err != nil {
		return nil, err
	}
	if info.Mode().Perm()&0o222 == 0 {
		return nil, ErrReadOnly
	}
	probe, err := openWithRetry(path, os.O_WRONLY)
	if errors.Is(err, fs.ErrPermission) {
		return nil, ErrReadOnly
	}
	if err != nil {
		return nil, err
	}
	return info, probe.Close()
}
