package fileio

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A temporary file's name is tempPrefix, tempLength random characters of tempAlphabet, and
// tempSuffix.
const (
	tempPrefix   = ".robotsmith-"
	tempSuffix   = ".tmp"
	tempLength   = 26
	tempAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
)

// minStaleAge is the time since its last modification after which a temporary file may be removed.
// It covers the intervals in which a running save holds no lock: just after creating the file, and
// between closing and renaming it.
const minStaleAge = 10 * time.Second

func createTemp(directory string, mode fs.FileMode) (*os.File, error) {
	name := tempPrefix + rand.Text()[:tempLength] + tempSuffix
	temp, err := os.OpenFile(filepath.Join(directory, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		markInUse(temp)
	}
	return temp, err
}

// closeTemp updates the modification time of temp, so that it is not considered stale, and closes
// it. Windows and some network file systems cannot rename an open file.
func closeTemp(temp *os.File) error {
	_ = os.Chtimes(temp.Name(), time.Time{}, time.Now())
	return temp.Close()
}

func isTempName(name string) bool {
	rest, hasPrefix := strings.CutPrefix(name, tempPrefix)
	random, hasSuffix := strings.CutSuffix(rest, tempSuffix)
	return hasPrefix && hasSuffix && len(random) == tempLength && strings.Trim(random, tempAlphabet) == ""
}

// removeStaleTempFiles removes the temporary files that killed saves left in directory.
func removeStaleTempFiles(directory string) {
	dir, err := os.Open(directory)
	if err != nil {
		return
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if !isTempName(name) {
			continue
		}
		path := filepath.Join(directory, name)
		info, err := os.Lstat(path)
		if err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()) > minStaleAge {
			removeIfUnused(path)
		}
	}
}
