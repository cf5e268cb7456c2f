package session

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"robotsmith/gui/session/persistence"
)

func TestRestoredFileClearsUnsavedState(t *testing.T) {
	t.Parallel()
	h := newHarness(t, adminFile)
	move := func(from, to string) {
		if err := os.Rename(from, to); err != nil {
			t.Fatal(err)
		}
		h.CheckDisk()
		h.runUntilIdle()
	}
	move(h.File.Path(), h.File.Path()+".moved")
	if copies, err := filepath.Glob(filepath.Join(h.recoveryDir, "*.json")); !h.File.HasUnsavedChanges() || len(copies) != 1 {
		t.Errorf("deleted file has no recovery copy: unsaved = %v, error = %v", h.File.HasUnsavedChanges(), err)
	}
	move(h.File.Path()+".moved", h.File.Path())
	if h.File.HasUnsavedChanges() {
		t.Error("the text still counts as unsaved")
	}
}

func TestShutdownStoresRecoveryCopyOfDeletedFile(t *testing.T) {
	t.Parallel()
	h := newHarness(t, adminFile)
	if err := errors.Join(os.Remove(h.File.Path()), h.Shutdown()); err != nil {
		t.Fatal(err)
	}
	orphans := persistence.FindOrphans(h.recoveryDir)
	if len(orphans) != 1 || string(orphans[0].Text) != adminFile {
		t.Fatalf("found %d recovery copies, expected 1 with the file's text", len(orphans))
	}
	orphans[0].Discard()
}

func TestIgnoredDiskChangeMarksTextUnsaved(t *testing.T) {
	t.Parallel()
	h := newHarness(t, adminFile)
	if err := os.WriteFile(h.File.Path(), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	h.File.IgnoreDiskChange()
	h.NewDraft()
	h.selectChoice("Save your changes?", "Save")
	path := h.File.Path()
	h.selectChoice("The file has changed on disk", "Overwrite")
	assertFileContent(t, path, adminFile)
}
