//go:build unix

package fileio

import (
	"io/fs"
	"os"
	"syscall"
)

// errnoMessages maps Unix error codes to user-facing messages.
var errnoMessages = map[syscall.Errno]string{
	syscall.ENOSPC:       msgDiskFull,
	syscall.EDQUOT:       msgDiskFull,
	syscall.EROFS:        msgDiskReadOnly,
	syscall.ENAMETOOLONG: msgNameTooLong,
}

// retryWhileLocked calls operation once, because an open file does not block other processes on
// Unix.
func retryWhileLocked(operation func() error) error { return operation() }

// checkName accepts every name.
func checkName(string) error { return nil }

// copyPermissions gives temp the owner, group and mode of oldInfo, so that a web server can still
// read it. Only root may change the owner; other users preserve at least the group. Errors are
// ignored, because file systems such as FAT have no permissions to preserve.
func copyPermissions(temp *os.File, _ string, oldInfo fs.FileInfo) {
	stat, ok := oldInfo.Sys().(*syscall.Stat_t)
	if ok && temp.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = temp.Chown(-1, int(stat.Gid))
	}
	_ = temp.Chmod(oldInfo.Mode())
}

// markInUse locks temp until it is closed or the process exits. On a file system without locks it
// fails, and so does removeIfUnused.
func markInUse(temp *os.File) {
	_ = syscall.Flock(int(temp.Fd()), syscall.LOCK_EX)
}

func removeIfUnused(path string) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	if syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil {
		_ = os.Remove(path)
	}
}

// syncDirectory calls fsync on the directory at path, so that a rename survives a power failure.
func syncDirectory(path string) {
	if directory, err := os.Open(path); err == nil {
		_ = directory.Sync()
		_ = directory.Close()
	}
}
