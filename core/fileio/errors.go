package fileio

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"
)

// Errors from reading and saving, for use with errors.Is. A missing file is fs.ErrNotExist.
var (
	ErrIsDirectory = errors.New("the path is a directory, not a file")
	ErrNotRegular  = errors.New("the path is a pipe or a device, not a file")
	ErrTooLarge    = errors.New("file size exceeds the limit of 16 MiB, far more than any crawler reads")
	ErrBinary      = errors.New("the content is binary, not text")
	ErrEncoding    = errors.New("the encoding appears to be UTF-32, or UTF-16 without a byte-order mark; save the file as UTF-8")
	ErrReadOnly    = errors.New("the file is read-only")
)

// systemError wraps an operating system error with a user-facing message.
type systemError struct {
	message string
	cause   error
}

func (e systemError) Error() string { return e.message }
func (e systemError) Unwrap() error { return e.cause }

// Messages that errnoMessages maps platform-specific error codes to.
const (
	msgDiskFull     = "the disk is full"
	msgDiskReadOnly = "the disk is read-only"
	msgNameTooLong  = "the name is too long"
	msgFileInUse    = "the file is in use by another program"
	msgInvalidName  = `Windows does not allow that name: it has one of < > : " | ? * or is that of a device, such as CON`
)

func lookupErrnoMessage(err error) string {
	code, _ := errors.AsType[syscall.Errno](err)
	return errnoMessages[code]
}

// translateRenameError adds a user-facing message to a Windows permission error from replacing a
// writable file.
func translateRenameError(err error) error {
	if runtime.GOOS == "windows" && errors.Is(err, fs.ErrPermission) {
		return systemError{message: msgFileInUse + ", or permission to replace it is denied", cause: err}
	}
	return err
}

// translateError gives common system errors a user-facing message. It strips the path from other
// errors, because the path may be that of a temporary file.
func translateError(err error) error {
	switch {
	case errors.As(err, new(systemError)):
		return err
	case errors.Is(err, fs.ErrNotExist):
		return systemError{message: "no such file or directory", cause: err}
	case errors.Is(err, fs.ErrPermission):
		return systemError{message: "permission is denied", cause: err}
	case lookupErrnoMessage(err) != "":
		return systemError{message: lookupErrnoMessage(err), cause: err}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
