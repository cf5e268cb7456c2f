package accesslog

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"robotsmith/core/fileio"
)

// A logFile is a candidate log found at or under an input path.
type logFile struct {
	path string
	info fs.FileInfo
	// inDirectory is true if the file was found by walking a directory, so it may not be a log.
	inDirectory bool
}

// ReadPaths counts the logs at paths, and walks directories recursively. A file that is reachable
// by several paths is read once.
func (c *Counter) ReadPaths(ctx context.Context, paths []string, progress fileio.Progress) error {
	found := make([][]logFile, len(paths))
	var done, total int64
	for i, path := range paths {
		var err error
		found[i], err = c.findLogFiles(ctx, path)
		if err != nil {
			return err
		}
		for _, f := range found[i] {
			total += f.info.Size()
		}
	}
	for i, path := range paths {
		hasLog := false
		for _, f := range found[i] {
			size := float64(f.info.Size())
			isLog, err := c.readFile(ctx, f, func(fraction float64) { progress.Report(done+int64(fraction*size), total) })
			if err != nil {
				return err
			}
			hasLog = hasLog || isLog
			done += f.info.Size()
			progress.Report(done, total)
		}
		if !hasLog {
			return fmt.Errorf("the directory %s contains no readable access log", path)
		}
	}
	return nil
}

// Paths returns the files that were read.
func (c *Counter) Paths() []string { return slices.Clone(c.readFiles.paths) }

func (c *Counter) readFile(ctx context.Context, f logFile, progress fileio.Progress) (isLog bool, err error) {
	if c.readFiles.has(f) {
		return true, nil
	}
	file, err := fileio.Open(f.path)
	if err != nil {
		return false, c.skipFile(ctx, f, err)
	}
	defer file.Close()
	log, err := openLog(ctx, file, progress)
	if err != nil || f.inDirectory && !log.startsWithRequests() {
		return false, c.skipFile(ctx, f, wrapReadError(ctx, f.path, err))
	}
	c.readFiles.add(f)
	return true, wrapReadError(ctx, f.path, c.countLog(ctx, log, f.path))
}

// skipFile records f as skipped if it was found in a directory. Otherwise it returns reason.
func (c *Counter) skipFile(ctx context.Context, f logFile, reason error) error {
	if !f.inDirectory {
		return reason
	}
	c.totals.SkippedFiles = append(c.totals.SkippedFiles, filepath.Base(f.path))
	return ctx.Err()
}

func (c *Counter) findLogFiles(ctx context.Context, path string) ([]logFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, cmp.Or(fileio.CheckRegular(path), err) // CheckRegular has the user-facing message
	}
	if !info.IsDir() {
		return []logFile{{path: path, info: info}}, nil
	}
	var found []logFile
	// The trailing separator makes WalkDir follow a symlink to a directory.
	err = filepath.WalkDir(path+string(filepath.Separator), func(inner string, _ fs.DirEntry, err error) error {
		if err != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		info, err := os.Stat(inner)
		f := logFile{path: inner, info: info, inDirectory: true}
		if err != nil {
			return c.skipFile(ctx, f, err)
		}
		if info.Mode().IsRegular() && info.Size() > 0 {
			found = append(found, f)
		}
		return nil
	})
	return found, err
}

// fileSet contains the files that were read. A CDN writes thousands, so a file is compared only
// with those of the same size and modification time, or of the same name, because an active log may
// have grown.
type fileSet struct {
	paths []string
	byKey map[fileKey][]fs.FileInfo
}

type fileKey struct {
	name           string
	size, modified int64
}

func buildFileKeys(f logFile) [2]fileKey {
	return [2]fileKey{{name: f.info.Name()}, {size: f.info.Size(), modified: f.info.ModTime().UnixNano()}}
}

func (s *fileSet) has(f logFile) bool {
	for _, key := range buildFileKeys(f) {
		if slices.ContainsFunc(s.byKey[key], func(other fs.FileInfo) bool { return os.SameFile(other, f.info) }) {
			return true
		}
	}
	return false
}

func (s *fileSet) add(f logFile) {
	s.paths = append(s.paths, f.path)
	for _, key := range buildFileKeys(f) {
		s.byKey[key] = append(s.byKey[key], f.info)
	}
}

// IsLog reports whether a file starts like an access log, and not like a list.
func IsLog(path string) bool {
	file, err := fileio.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	log, err := openLog(context.Background(), file, nil)
	return err == nil && log.startsWithRequests()
}
