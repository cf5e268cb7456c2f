package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"robotsmith/core/fileio"
)

// Each apply stores the drafts that it replaces as .undo/NUMBER/SITE/HASH.txt, where HASH is the
// SHA-256 of the new draft. A backup is written before its draft, so a kill loses nothing.
const (
	undoDirectoryName = ".undo"
	// skippedSuffix marks an undone apply that still holds backups of drafts edited since.
	skippedSuffix = "-skipped"
)

// ErrNothingToUndo reports that no apply is left to undo.
var ErrNothingToUndo = errors.New("there is no apply to undo")

// backup is one replaced draft.
type backup struct {
	site Site
	path string
}

func formatBackupName(draft fileio.ContentHash) string { return fmt.Sprintf("%x.txt", draft) }

// isRestorable reports whether the site's draft is still the one that the apply wrote.
func (b backup) isRestorable() bool {
	content, err := fileio.ReadRegular(b.site.DraftPath())
	return err == nil && formatBackupName(content.Hash) == filepath.Base(b.path)
}

// findLastApply returns the directory of the latest apply that is not undone, or "", and the
// highest number in use.
func (f *Workspace) findLastApply() (dir string, maxNumber int) {
	root := filepath.Join(f.dir, undoDirectoryName)
	entries, _ := os.ReadDir(root) // no directory means no applies
	lastNumber := 0
	for _, entry := range entries {
		name, isUndone := strings.CutSuffix(entry.Name(), skippedSuffix)
		number, err := strconv.Atoi(name)
		if err != nil || !entry.IsDir() {
			continue
		}
		maxNumber = max(maxNumber, number)
		if !isUndone && number > lastNumber {
			dir, lastNumber = filepath.Join(root, name), number
		}
	}
	return dir, maxNumber
}

// createApplyDirectory reserves the next number. The workspace must be locked.
func (f *Workspace) createApplyDirectory() (string, error) {
	_, maxNumber := f.findLastApply()
	dir := filepath.Join(f.dir, undoDirectoryName, strconv.Itoa(maxNumber+1))
	return dir, os.MkdirAll(dir, 0o777)
}

// saveBackup copies the bytes of site's draft into applyDir before newText replaces them.
func saveBackup(applyDir string, site Site, newText string) error {
	previous, err := readBytes(site.DraftPath())
	if err != nil {
		return err
	}
	dir := filepath.Join(applyDir, site.Name)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return fileio.Save(filepath.Join(dir, formatBackupName(fileio.HashContent(newText))), previous)
}

func (f *Workspace) listBackups(applyDir string) []backup {
	names, _ := fs.Glob(os.DirFS(applyDir), "*/*.txt")
	var backups []backup
	for _, name := range names {
		site := f.newSite(filepath.Dir(name))
		_ = site.readSettings() // only for the address in messages
		backups = append(backups, backup{site: site, path: filepath.Join(applyDir, name)})
	}
	return backups
}

// listUndoable returns the names of the sites whose drafts Undo would restore.
func (f *Workspace) listUndoable() []string {
	dir, _ := f.findLastApply()
	if dir == "" {
		return nil
	}
	var names []string
	for _, b := range f.listBackups(dir) {
		if b.isRestorable() {
			names = append(names, b.site.Name)
		}
	}
	return names
}

// Undo restores the drafts of the last apply that have not changed since. The next call undoes
// the apply before that. The backup of a changed draft is kept.
func (f *Workspace) Undo(ctx context.Context) (results []WriteResult, err error) {
	err = f.withLock(ctx, func() error {
		for len(results) == 0 {
			dir, _ := f.findLastApply()
			if dir == "" {
				return ErrNothingToUndo
			}
			if results, err = f.undoApply(dir); err != nil {
				return err
			}
		}
		return nil
	})
	return results, err
}

func (f *Workspace) undoApply(dir string) (results []WriteResult, err error) {
	hasSkipped := false
	for _, b := range f.listBackups(dir) {
		previous, err := readBytes(b.path)
		if err != nil {
			return results, err
		}
		switch current, err := readBytes(b.site.DraftPath()); {
		case err == nil && current == previous: // an interrupted apply or undo
		case b.isRestorable():
			if err := fileio.Save(b.site.DraftPath(), previous); err != nil {
				return results, err
			}
			results = append(results, WriteResult{Site: b.site})
		default:
			hasSkipped = true
			results = append(results, WriteResult{Site: b.site, Err: errDraftModified})
		}
	}
	if hasSkipped {
		return results, fileio.Rename(dir, dir+skippedSuffix)
	}
	return results, os.RemoveAll(dir)
}
