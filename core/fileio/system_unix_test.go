//go:build unix

package fileio

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const (
	errDiskFull = syscall.ENOSPC
	killCount   = 100
)

func TestSavePreservesBytesModeAndOwner(t *testing.T) {
	const text = "\xef\xbb\xbfa\r\nb\xff\r"
	path := createExistingFile(t, 0o664)
	owner := os.Getuid()
	if owner == 0 {
		owner = 12345
		assertNoError(t, os.Chown(path, owner, owner))
	}
	assertNoError(t, Save(path, text))
	info, err := os.Stat(path)
	assertNoError(t, err)
	if actual, uid := readFileText(t, path), int(info.Sys().(*syscall.Stat_t).Uid); actual != text || info.Mode() != 0o664 || uid != owner {
		t.Errorf("got %q, mode %v, owner %d", actual, info.Mode(), uid)
	}
}

func TestSavePreservesSymlinks(t *testing.T) {
	for _, dangling := range []bool{false, true} {
		target := createExistingFile(t, 0o644)
		if dangling {
			assertNoError(t, os.Remove(target))
		}
		first, second := target+".1", target+".2"
		assertNoError(t, os.Symlink(filepath.Base(target), first))
		assertNoError(t, os.Symlink(first, second))
		assertNoError(t, Save(second, "new"))
		if to, _ := os.Readlink(second); to != first || readFileText(t, target) != "new" {
			t.Errorf("dangling %v: the symlink resolves to %q", dangling, to)
		}
	}
}

func TestSaveReportsReadOnlyDirectory(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root may write anywhere")
	}
	path := createExistingFile(t, 0o644)
	assertNoError(t, os.Chmod(filepath.Dir(path), 0o555))
	defer func() { assertNoError(t, os.Chmod(filepath.Dir(path), 0o755)) }()
	if err := Save(path, "new"); err == nil || !strings.HasSuffix(err.Error(), "the parent directory is read-only") {
		t.Errorf("got %v", err)
	}
}

func TestNonRegularPathsAreRejected(t *testing.T) {
	dir := t.TempDir()
	pipe, loop := filepath.Join(dir, "pipe"), filepath.Join(dir, "loop")
	assertNoError(t, syscall.Mkfifo(pipe, 0o600))
	assertNoError(t, os.Symlink(loop, loop))
	for path, expected := range map[string]error{dir: ErrIsDirectory, pipe: ErrNotRegular, filepath.Join(dir, "no", "file"): fs.ErrNotExist} {
		if err := Save(path, "x"); !errors.Is(err, expected) {
			t.Errorf("saving %s: got %v, expected %v", path, err, expected)
		}
		if _, err := ReadRegular(path); !errors.Is(err, expected) {
			t.Errorf("reading %s: got %v, expected %v", path, err, expected)
		}
	}
	if err := Save(loop, "x"); err == nil {
		t.Error("Save succeeded on a symlink cycle")
	}
}

func TestSavePreservesSymlinkWithTempName(t *testing.T) {
	path := createExistingFile(t, 0o644)
	link := filepath.Join(filepath.Dir(path), staleTempName)
	assertNoError(t, os.Symlink(path, link))
	backdateFiles(t, filepath.Dir(path))
	assertNoError(t, Save(path, "new"))
	if actual := readFileText(t, link); actual != "new" {
		t.Errorf("the symlink resolves to %q", actual)
	}
}
