// Package workspace stores many sites in a directory: each site's draft, settings and history, and
// a default policy for all of them. It records checks, applies a policy to the drafts and writes
// reports. docs/many-sites.md describes the stored format.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/gofrs/flock"

	"robotsmith/core/fileio"
	"robotsmith/core/parallel"
)

// FormatVersion is the version of the stored format.
const FormatVersion = 1

// File and directory names in a workspace.
const (
	policyFileName       = "policy.toml"
	lockFileName         = ".lock"
	draftFileName        = "robots.txt"
	settingsFileName     = "site.toml"
	checkStateFileName   = "checked.toml"
	expectationsFileName = "expected.csv"
	historyDirectoryName = "published"
)

const lockTimeout = 30 * time.Second

// A Workspace is a directory of sites. It is safe for concurrent use, also by several processes.
type Workspace struct {
	dir        string
	writeMutex sync.Mutex // saves goroutines from polling the file lock
}

// Open returns the workspace at dir, which must exist.
func Open(dir string) (*Workspace, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no folder %s", dir)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, fmt.Errorf("%s is a file, not a folder of sites", dir)
	}
	dir, err = filepath.Abs(dir)
	return &Workspace{dir: dir}, err
}

// Create is like Open, but creates dir if necessary.
func Create(dir string) (*Workspace, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the folder: %w", err)
	}
	return Open(dir)
}

// Dir returns the workspace's absolute path.
func (f *Workspace) Dir() string { return f.dir }

// ListUserFiles returns the paths of the user-written files: the default policy, and the drafts,
// settings and expectations of sites.
func (f *Workspace) ListUserFiles(sites []Site) []string {
	paths := []string{filepath.Join(f.dir, policyFileName)}
	for _, site := range sites {
		paths = append(paths, site.DraftPath(), site.joinPath(settingsFileName), site.joinPath(expectationsFileName))
	}
	return paths
}

// withLock runs write with exclusive write access to the workspace. Readers need no lock, since
// each file is replaced atomically.
func (f *Workspace) withLock(ctx context.Context, write func() error) error {
	f.writeMutex.Lock()
	defer f.writeMutex.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	lockCtx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(f.dir, lockFileName), flock.SetPermissions(0o666))
	_, err := lock.TryLockContext(lockCtx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("another program has kept the folder locked for 30 seconds; try again when it has finished")
	}
	if err != nil {
		return fmt.Errorf("cannot write to the folder: %w", err)
	}
	defer func() { _ = lock.Unlock() }()
	return write()
}

var errNewerFormat = errors.New("was written by a later version of Robotsmith; update to open it")

// readTOML decodes the file at path into value. It rejects an unknown key, so that a mistyped
// exception is not silently ignored.
func readTOML[T storedFile](path string, value *T) error {
	name := filepath.Base(path)
	content, err := fileio.ReadRegular(path)
	if errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", name, unwrapAll(err))
	}
	meta, err := toml.Decode(content.Text, value)
	format := (*value).format()
	if err != nil {
		// Decoding may have failed before the format key, and a newer format would explain the
		// error.
		var headerOnly header
		_, _ = toml.Decode(content.Text, &headerOnly)
		format = headerOnly.Format
	}
	switch {
	case format > FormatVersion:
		return fmt.Errorf("%s %w", name, errNewerFormat)
	case err != nil:
		return fmt.Errorf("%s, %s", name, strings.TrimPrefix(err.Error(), "toml: "))
	case len(meta.Undecoded()) > 0:
		return fmt.Errorf("%s has a setting that is not known: %s", name, meta.Undecoded()[0])
	}
	return nil
}

func writeTOML[T storedFile](path string, value T) error {
	return fileio.SaveFunc(path, func(w io.Writer) error {
		encoder := toml.NewEncoder(w)
		encoder.Indent = ""
		return encoder.Encode(value)
	})
}

type storedFile interface{ format() int }

// header starts each TOML file. A user-written file may lack it.
type header struct {
	Format int `toml:"format"`
}

func (h header) format() int { return h.Format }

// MapConcurrently returns transform's result for each item, with at most limit concurrent calls.
// After ctx is cancelled it starts no more calls, and the remaining results are zero.
func MapConcurrently[In, Out any](ctx context.Context, items []In, limit int, progress fileio.Progress, transform func(In) Out) []Out {
	results := make([]Out, len(items))
	var done atomic.Int64
	group := parallel.NewGroup(limit)
	for i, item := range items {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			results[i] = transform(item)
			progress.Report(done.Add(1), int64(len(items)))
			return nil
		})
	}
	_ = group.Wait()
	return results
}

func getWorkerCount() int { return runtime.GOMAXPROCS(0) }
