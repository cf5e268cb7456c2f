package fileio

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

const (
	errDiskFull = windows.ERROR_DISK_FULL
	killCount   = 20 // process startup is slow on Windows
)

// shareModes are the sharing modes with which another program may open a file.
var shareModes = map[string]uint32{
	"nothing":             0,
	"reading":             windows.FILE_SHARE_READ,
	"reading and writing": windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE,
}

func openShared(t *testing.T, path string, share uint32) *os.File {
	t.Helper()
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, 0, 0)
	assertNoError(t, err)
	file := os.NewFile(uintptr(handle), path)
	t.Cleanup(func() { file.Close() })
	return file
}

func openSharedBriefly(t *testing.T, path string, share uint32) {
	file := openShared(t, path, share)
	time.AfterFunc(100*time.Millisecond, func() { file.Close() })
}

func TestOperationsRetryWhileFileIsLocked(t *testing.T) {
	for name, share := range shareModes {
		path := createExistingFile(t, 0o644)
		openSharedBriefly(t, path, share)
		assertNoError(t, Save(path, "new"))

		openSharedBriefly(t, path, share)
		if content, err := Read(path); err != nil || content.Text != "new" {
			t.Errorf("sharing %s: read %q, %v", name, content.Text, err)
		}
		openSharedBriefly(t, path, share)
		assertNoError(t, Remove(path))
		assertFileNames(t, filepath.Dir(path))
	}
}

func TestSaveRetriesWhileTempFileIsLocked(t *testing.T) {
	directory := t.TempDir()
	assertNoError(t, SaveFunc(filepath.Join(directory, "robots.txt"), func(io.Writer) error {
		openSharedBriefly(t, filepath.Join(directory, listFileNames(t, directory)[0]), shareModes["reading and writing"])
		return nil
	}))
	assertFileNames(t, directory, "robots.txt")
}

func TestSaveReportsAndPreservesLockedFile(t *testing.T) {
	for name, share := range shareModes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := createExistingFile(t, 0o644)
			holder := openShared(t, path, share)
			if err := Save(path, "new"); err == nil || !strings.Contains(err.Error(), "the file is in use by another program") {
				t.Errorf("got %v", err)
			}
			assertNoError(t, holder.Close())
			if actual := readFileText(t, path); actual != "old" {
				t.Errorf("the file holds %q", actual)
			}
			assertFileNames(t, filepath.Dir(path), "robots.txt")
		})
	}
}

func getACL(t *testing.T, path string) string {
	t.Helper()
	security, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	assertNoError(t, err)
	return security.String()
}

func setACL(t *testing.T, path, description string) {
	t.Helper()
	security, err := windows.SecurityDescriptorFromString(description)
	assertNoError(t, err)
	const allowDirectoryFlag = windows.FILE_FLAG_BACKUP_SEMANTICS
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.WRITE_DAC, 0, nil, windows.OPEN_EXISTING, allowDirectoryFlag, 0)
	assertNoError(t, err)
	defer func() { assertNoError(t, windows.CloseHandle(handle)) }()
	assertNoError(t, windows.SetKernelObjectSecurity(handle, windows.DACL_SECURITY_INFORMATION, security))
}

// Wine stores only the part of an ACL that Unix permissions can represent, so the tested ACLs
// differ in the entry for Everyone. Wine also merges the directory's entries into any ACL that is
// set, so the directory grants nothing to other users.
func TestSavePreservesACL(t *testing.T) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	assertNoError(t, err)
	for _, everyoneACE := range []string{"", "(A;;FA;;;WD)"} {
		path := createExistingFile(t, 0o644)
		defaultACL := getACL(t, path)
		setACL(t, filepath.Dir(path), "D:P(A;OICI;FA;;;"+user.User.Sid.String()+")")
		description := "D:PAI(A;;FA;;;" + user.User.Sid.String() + ")" + everyoneACE
		setACL(t, path, description)
		expected := getACL(t, path)

		assertNoError(t, Save(path, "new"))
		if actual := getACL(t, path); actual != expected || actual == defaultACL || readFileText(t, path) != "new" {
			t.Errorf("%s: got %s, expected %s; a new file has %s", description, actual, expected, defaultACL)
		}
	}
}

func TestSavePreservesBytesAndAttributes(t *testing.T) {
	const text = "\xef\xbb\xbfa\r\nb\xff\r\n\x1a"
	for _, attribute := range []uint32{0, windows.FILE_ATTRIBUTE_HIDDEN} {
		path := createExistingFile(t, 0o644)
		name := windows.StringToUTF16Ptr(path)
		assertNoError(t, windows.SetFileAttributes(name, attribute|windows.FILE_ATTRIBUTE_ARCHIVE))
		expected, err := windows.GetFileAttributes(name)
		assertNoError(t, err)
		assertNoError(t, Save(path, text))
		if actual, _ := windows.GetFileAttributes(name); actual != expected || readFileText(t, path) != text {
			t.Errorf("got %q with attributes %#x, expected %#x", readFileText(t, path), actual, expected)
		}
	}
}

func TestInvalidWindowsNamesAreRejected(t *testing.T) {
	path := createExistingFile(t, 0o644)
	directory := filepath.Dir(path)
	for _, name := range []string{"CON", "nul", "example.com:8080.html", "robots.txt:stream", "what?.txt", "*.txt", "a|b"} {
		if err := Save(filepath.Join(directory, name), "new"); err == nil || !strings.HasSuffix(err.Error(), msgInvalidName) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := Read(filepath.Join(directory, "*.txt")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading such a name: %v", err)
	}
	for invalidPath, expected := range map[string]error{directory: ErrIsDirectory, directory + `\`: ErrIsDirectory, directory + `\no\file`: fs.ErrNotExist} {
		if err := Save(invalidPath, "new"); !errors.Is(err, expected) {
			t.Errorf("%s: got %v, expected %v", invalidPath, err, expected)
		}
	}
	assertFileNames(t, directory, "robots.txt")
}

func TestSavePreservesFileNameCase(t *testing.T) {
	path := createExistingFile(t, 0o644)
	assertNoError(t, Save(strings.ToUpper(path), "new"))
	assertFileNames(t, filepath.Dir(path), "robots.txt")
	if !IsSameFile(path, strings.ToUpper(path)) || readFileText(t, path) != "new" {
		t.Error("the two spellings are not one file")
	}
}

func TestWindowsErrorCodesAreTranslated(t *testing.T) {
	for code, expected := range map[syscall.Errno]string{
		5: "permission is denied", 19: msgDiskReadOnly, 32: msgFileInUse, 33: msgFileInUse, 39: msgDiskFull, 112: msgDiskFull, 1295: msgDiskFull,
	} {
		if actual := translateError(&fs.PathError{Op: "write", Path: "temp", Err: code}); actual.Error() != expected {
			t.Errorf("code %d: got %q, expected %q", code, actual, expected)
		}
	}
}

func TestDiskFullErrorIsTranslated(t *testing.T) {
	full, err := os.OpenFile(`Z:\dev\full`, os.O_WRONLY, 0)
	if err != nil {
		t.Skip("only Wine has a device that is always full")
	}
	defer full.Close()
	if _, err := full.WriteString("text"); err == nil || translateError(err).Error() != msgDiskFull {
		t.Errorf("got %v", err)
	}
}
