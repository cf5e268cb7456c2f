package fileio

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// errnoMessages maps Windows error codes to user-facing messages. Windows never returns the codes
// that package syscall declares under Unix names.
var errnoMessages = map[syscall.Errno]string{
	windows.ERROR_DISK_FULL:            msgDiskFull,
	windows.ERROR_HANDLE_DISK_FULL:     msgDiskFull,
	windows.ERROR_DISK_QUOTA_EXCEEDED:  msgDiskFull,
	windows.ERROR_WRITE_PROTECT:        msgDiskReadOnly,
	windows.ERROR_FILENAME_EXCED_RANGE: msgNameTooLong,
	windows.ERROR_INVALID_NAME:         msgInvalidName,
	windows.ERROR_SHARING_VIOLATION:    msgFileInUse,
	windows.ERROR_LOCK_VIOLATION:       msgFileInUse,
	windows.ERROR_USER_MAPPED_FILE:     msgFileInUse,
	windows.ERROR_NOT_READY:            "the drive is not ready",
	windows.ERROR_NETNAME_DELETED:      "the network drive is no longer there",
}

// Retries last about two seconds in total, to wait for a virus scanner, an indexer or a sync
// client.
const (
	maxRetries = 100
	retryDelay = 20 * time.Millisecond
)

// retryWhileLocked calls operation, and retries up to maxRetries times, retryDelay apart, while
// isRetryable holds for its error. It returns the last error.
func retryWhileLocked(operation func() error) error {
	err := operation()
	for retry := 0; retry < maxRetries && isRetryable(err); retry++ {
		time.Sleep(retryDelay)
		err = operation()
	}
	return err
}

// isRetryable reports whether err may be caused by another process using the file. That includes
// ERROR_ACCESS_DENIED, which Windows also returns for replacing an open file and for opening one
// that is being replaced.
func isRetryable(err error) bool {
	return lookupErrnoMessage(err) == msgFileInUse || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// checkName rejects a file name that refers to a device or, with a colon, to an alternate data
// stream.
func checkName(path string) error {
	_, name := filepath.Split(path)
	if name != "" && name != ".." && !filepath.IsLocal(name) {
		return windows.ERROR_INVALID_NAME
	}
	return nil
}

// copyPermissions gives temp the ACL and attributes of the file at oldPath and, if permitted, its
// owner. Errors are ignored, because some file systems have no ACL to preserve. ReplaceFile would
// do the same, but unlike a rename it is not atomic: the path is briefly missing.
func copyPermissions(temp *os.File, oldPath string, oldInfo fs.FileInfo) {
	copyAttributes(temp.Name(), oldInfo)
	const requestedInfo = windows.DACL_SECURITY_INFORMATION | windows.OWNER_SECURITY_INFORMATION
	security, err := windows.GetNamedSecurityInfo(oldPath, windows.SE_FILE_OBJECT, requestedInfo)
	if err != nil || security == nil {
		return
	}
	if acl, _, err := security.DACL(); err == nil {
		infoFlags := windows.DACL_SECURITY_INFORMATION | getInheritanceFlag(security)
		_ = windows.SetNamedSecurityInfo(temp.Name(), windows.SE_FILE_OBJECT, infoFlags, nil, nil, acl, nil)
	}
	if owner, _, err := security.Owner(); err == nil {
		_ = windows.SetNamedSecurityInfo(temp.Name(), windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION, owner, nil, nil, nil)
	}
}

// getInheritanceFlag returns the flag that specifies whether the ACL in security inherits its
// directory's entries.
func getInheritanceFlag(security *windows.SECURITY_DESCRIPTOR) windows.SECURITY_INFORMATION {
	if control, _, _ := security.Control(); control&windows.SE_DACL_PROTECTED != 0 {
		return windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.UNPROTECTED_DACL_SECURITY_INFORMATION
}

func copyAttributes(path string, oldInfo fs.FileInfo) {
	const preservedAttributes = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_ATTRIBUTE_SYSTEM | windows.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
	data, ok := oldInfo.Sys().(*syscall.Win32FileAttributeData)
	name, err := windows.UTF16PtrFromString(path)
	if ok && err == nil {
		_ = windows.SetFileAttributes(name, data.FileAttributes&preservedAttributes|windows.FILE_ATTRIBUTE_ARCHIVE)
	}
}

// markInUse does nothing, because Windows cannot remove a file that Go has open.
func markInUse(*os.File) {}

func removeIfUnused(path string) { _ = os.Remove(path) }

// syncDirectory does nothing: Windows has no such call.
func syncDirectory(string) {}
