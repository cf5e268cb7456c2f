package persistence

import (
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"robotsmith/core/fileio"
)

const recoveryFormat = 1

// A recoveryCopy is the stored form of unsaved text. Its fields are byte slices because JSON
// strings cannot hold invalid UTF-8.
type recoveryCopy struct {
	Format int       `json:"format"`
	Time   time.Time `json:"time"`
	Path   []byte    `json:"path"`
	Hash   []byte    `json:"stamp"` // of the file that the text was based on
	Text   []byte    `json:"text"`
	Origin string    `json:"address,omitempty"` // of the site, if it has one
}

// A recoveryFile stores one session's recovery copy. The session holds a lock file beside it, which
// the OS releases when the process exits. A copy that can be locked therefore belongs to no running
// session.
type recoveryFile struct {
	path string
	lock *flock.Flock

	latestSequenceNumber atomic.Int64 // writes with a lower number are skipped
	mu                   sync.Mutex
}

func newRecoveryFile(dir string) *recoveryFile {
	return newRecoveryFileAt(filepath.Join(dir, rand.Text()+".json"))
}

func newRecoveryFileAt(path string) *recoveryFile {
	return &recoveryFile{path: path, lock: flock.New(path + ".lock")}
}

// prepareWrite returns a function that stores c, or removes the stored copy if c is nil. Any
// goroutine may call the function; it is a no-op once a later write has been prepared.
func (f *recoveryFile) prepareWrite(c *recoveryCopy) func() error {
	sequenceNumber := f.latestSequenceNumber.Add(1)
	return func() error {
		f.mu.Lock()
		defer f.mu.Unlock()
		switch {
		case sequenceNumber != f.latestSequenceNumber.Load():
			return nil
		case c == nil:
			f.remove()
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
			return err
		}
		if _, err := f.lock.TryLock(); err != nil {
			return err
		}
		return fileio.SaveFunc(f.path, func(out io.Writer) error { return json.MarshalWrite(out, c, jsontext.AllowInvalidUTF8(true)) })
	}
}

// discard removes the copy synchronously.
func (f *recoveryFile) discard() { _ = f.prepareWrite(nil)() }

func (f *recoveryFile) remove() {
	if f.lock.Locked() {
		_ = fileio.Remove(f.path)
		f.release()
		_ = os.Remove(f.lock.Path())
	}
}

// release unlocks the copy so that FindOrphans can find it.
func (f *recoveryFile) release() { _ = f.lock.Unlock() }

// An Orphan is a recovery copy whose session has ended. The caller of FindOrphans holds its lock.
type Orphan struct {
	file *recoveryFile
	recoveryCopy
}

// FindOrphans locks and returns the unlocked copies in dir, newest first. It skips copies in an
// unknown format.
func FindOrphans(dir string) []Orphan {
	entries, _ := os.ReadDir(dir) // a missing directory has no copies
	var orphans []Orphan
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		o := Orphan{file: newRecoveryFileAt(filepath.Join(dir, entry.Name()))}
		if locked, _ := o.file.lock.TryLock(); !locked {
			continue
		}
		data, err := os.ReadFile(o.file.path)
		if err != nil || json.Unmarshal(data, &o.recoveryCopy) != nil || o.Format != recoveryFormat {
			o.file.release()
			continue
		}
		orphans = append(orphans, o)
	}
	slices.SortFunc(orphans, func(a, b Orphan) int { return b.Time.Compare(a.Time) })
	return orphans
}

// Discard deletes the copy.
func (o Orphan) Discard() { o.file.discard() }

// Release unlocks the copy so that FindOrphans can find it again.
func (o Orphan) Release() { o.file.release() }
