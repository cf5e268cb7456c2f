package persistence

import (
	"context"
	"time"

	"robotsmith/core/fileio"
	"robotsmith/gui/session/prompt"
)

// recoveryDelay is the maximum interval of edits that a crash can lose.
const recoveryDelay = 500 * time.Millisecond

// ScheduleRecoveryCopy throttles rather than debounces, so that a copy is also written during
// continuous typing.
func (f *File) ScheduleRecoveryCopy() {
	if !f.recoveryJob.Running() {
		f.recoveryJob.After(recoveryDelay, f.WriteRecoveryCopy)
	}
}

// WriteRecoveryCopy stores the text if it is unsaved, and removes the stored
// copy if it is not.
func (f *File) WriteRecoveryCopy() {
	f.recoveryJob.Cancel()
	store := f.recovery.prepareWrite(f.buildRecoveryCopy())
	f.config.Jobs.NewJob().Start(func(context.Context) func() {
		if err := store(); err != nil {
			return func() {
				f.config.Prompter.ShowStatus("No copy is kept against a crash, so save often. " + prompt.FormatError(err))
			}
		}
		return nil
	})
}

func (f *File) buildRecoveryCopy() *recoveryCopy {
	if !f.HasUnsavedChanges() {
		return nil
	}
	hash := f.state.hash
	return &recoveryCopy{
		Format: recoveryFormat,
		Time:   time.Now(),
		Path:   []byte(f.state.path),
		Hash:   hash[:],
		Origin: f.config.Origin(),
		Text:   []byte(f.config.Text()),
	}
}

// Shutdown synchronously writes the recovery copy of any unsaved text, and releases it for
// FindOrphans.
func (f *File) Shutdown() error {
	if f.state.path != "" {
		f.state.diskState = readDiskState(f.state.path, f.state.hash)
	}
	defer f.recovery.release()
	store := f.recovery.prepareWrite(f.buildRecoveryCopy())
	return store()
}

// CanRestore reports whether o can be restored without replacing unsaved text or another file.
func (f *File) CanRestore(o Orphan) bool {
	holdsAnotherFile := f.state.path != "" && f.state.path != string(o.Path)
	return !f.HasUnsavedChanges() && !f.saveQueue.isBusy && !holdsAnotherFile
}

// Adopt is like Reset for the document of o. stored is the file's content on disk, or the zero value
// if it is unreadable. The orphan's recovery file is reused, so that a copy exists at all times.
func (f *File) Adopt(o Orphan, stored fileio.Content) {
	stored.Hash = fileio.ContentHash{}
	copy(stored.Hash[:], o.Hash)
	f.Reset(string(o.Path), stored)
	f.recovery.discard()
	f.recovery = o.file
}

// Close synchronously removes the recovery copy.
func (f *File) Close() { f.recovery.discard() }
