package persistence

import (
	"context"

	"robotsmith/core/fileio"
	"robotsmith/gui/job"
)

// A DiskState describes external changes to the document's file.
type DiskState int

// The states of the file.
const (
	DiskUnchanged DiskState = iota
	DiskChanged
	DiskMissing // deleted, moved, or no longer a file
)

// CheckDisk detects whether another program has changed or removed the file.
func (f *File) CheckDisk() { f.refreshDiskState(f.diskCheckJob, func() {}) }

// refreshDiskState updates the DiskState on checkJob, then calls onDone.
func (f *File) refreshDiskState(checkJob *job.Job, onDone func()) {
	saved := f.state
	if saved.path == "" || f.saveQueue.isBusy {
		onDone()
		return
	}
	path, hash := saved.path, saved.hash
	initialSaveCount := f.saveQueue.saveCount
	checkJob.Start(func(context.Context) func() {
		state := readDiskState(path, hash)
		return func() {
			isCurrent := saved == f.state && !f.saveQueue.isBusy && f.saveQueue.saveCount == initialSaveCount
			if isCurrent && state != saved.diskState {
				f.setDiskState(state)
			}
			onDone()
		}
	})
}

func readDiskState(path string, hash fileio.ContentHash) DiskState {
	switch {
	case fileio.CheckRegular(path) != nil:
		return DiskMissing
	case fileio.HasChanged(path, hash):
		return DiskChanged
	}
	return DiskUnchanged
}

// IgnoreDiskChange keeps the text after an external change. The text then differs from the file, so
// it counts as unsaved.
func (f *File) IgnoreDiskChange() {
	f.state.diskChangeIgnored = true
	f.setDiskState(DiskUnchanged)
}

func (f *File) setDiskState(state DiskState) {
	f.state.diskState = state
	f.config.OnDiskStateChanged()
	f.WriteRecoveryCopy()
}
