// Package persistence connects an editor's text to its file: saving, external change detection and
// crash recovery. It does not depend on the GUI toolkit. Unless documented otherwise, everything
// runs on the UI goroutine.
package persistence

import (
	"path/filepath"

	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/gui/job"
	"robotsmith/gui/session/prompt"
)

// DefaultName is the only file name that crawlers request.
const DefaultName = "robots.txt"

// Config holds the dependencies of a File.
type Config struct {
	Jobs     *job.Group
	Prompter prompt.Prompter
	// RecoveryDir is the directory for recovery copies of unsaved text.
	RecoveryDir string
	// Text, Origin and LiveFile return the current text, site origin and live file.
	Text, Origin func() string
	LiveFile     func() (file *robots.File, known bool)
	// OnDiskStateChanged is called after a save and after an external change.
	OnDiskStateChanged func()
	// OnSaved is called after a save. isRelocated is true if it changed the path or the encoding.
	OnSaved func(isRelocated bool)
}

// A File is the stored side of a document.
type File struct {
	config    Config
	state     *fileState // replaced when another document is loaded
	saveQueue saveQueue
	recovery  *recoveryFile
	flush     func(onDone func())
	// checkSearchBlock is buildSearchBlockConfirmation, except in tests.
	checkSearchBlock func(text, confirmLabel string, baselines ...*robots.File) *confirmation

	diskCheckJob    *job.Job
	recoveryJob     *job.Job // throttles the recovery copy
	discardCheckJob *job.Job // checks the file on disk before the text is discarded
}

// fileState describes the file as of its last read or write.
type fileState struct {
	path      string // absolute, or "" while the document has no file
	encoding  fileio.Encoding
	hash      fileio.ContentHash
	diskState DiskState
	// diskChangeIgnored is set when the user keeps the text after an external change.
	diskChangeIgnored bool
	// savedText is the text that can be discarded without confirmation.
	savedText string
}

// New returns the File of an empty document that has no path.
func New(config Config) *File {
	return &File{
		config:           config,
		state:            &fileState{},
		recovery:         newRecoveryFile(config.RecoveryDir),
		flush:            func(onDone func()) { onDone() },
		checkSearchBlock: buildSearchBlockConfirmation,
		diskCheckJob:     config.Jobs.NewJob(),
		recoveryJob:      config.Jobs.NewJob(),
		discardCheckJob:  config.Jobs.NewJob(),
	}
}

// Reset starts another document, whose absolute path (or "") has the content saved.
func (f *File) Reset(path string, saved fileio.Content) {
	f.state = &fileState{path: path, encoding: saved.Encoding, hash: saved.Hash, savedText: saved.Text}
}

// Path returns the absolute path, or "" while the document has no file.
func (f *File) Path() string { return f.state.path }

// Encoding returns the encoding of the file on disk.
func (f *File) Encoding() fileio.Encoding { return f.state.encoding }

// DiskState returns the result of the last check for external changes.
func (f *File) DiskState() DiskState { return f.state.diskState }

// FormatName returns the document's display name for titles and dialogs.
func (f *File) FormatName() string {
	if f.state.path == "" {
		return "New " + DefaultName
	}
	return sanitize.FormatExcerpt(filepath.Base(f.state.path), 60)
}

// HasPath reports whether path refers to the file, directly or through a link.
func (f *File) HasPath(path string) bool {
	return ResolvePath(path) == f.state.path || fileio.IsSameFile(path, f.state.path)
}

// HasUnsavedChanges reports whether closing the document would lose text: it was edited, or its
// file was deleted or changed externally.
func (f *File) HasUnsavedChanges() bool {
	return f.state.diskState == DiskMissing || f.state.diskChangeIgnored || f.config.Text() != f.state.savedText
}

// OnFlush registers a pane that can have pending edits. flush must apply them to the text and then
// call onDone.
func (f *File) OnFlush(flush func(onDone func())) {
	previousFlush := f.flush
	f.flush = func(onDone func()) {
		previousFlush(func() { flush(onDone) })
	}
}

// Flush calls onDone after all pending edits have been applied to the text. Every save, export and
// discard must call it first.
func (f *File) Flush(onDone func()) { f.flush(onDone) }

// ResolvePath returns the absolute form of path, or path itself if that cannot be determined.
func ResolvePath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
