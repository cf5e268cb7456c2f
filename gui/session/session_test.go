package session

import (
	"slices"
	"testing"

	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/gui/session/persistence"
)

func TestEachStageIsPublishedInOrder(t *testing.T) {
	t.Parallel()
	h := newHarness(t, adminFile)
	var stages []Stage
	for stage := range stageCount {
		h.OnSnapshot(stage, func(snapshot *Snapshot) { stages = append(stages, snapshot.Stage) })
	}
	h.prependText("Disalow: /a\n")
	if !slices.Equal(stages, []Stage{Parsed, PolicyRead, Audited}) || len(h.Snapshot().Findings) == 0 {
		t.Errorf("the stages were %v, with %d findings", stages, len(h.Snapshot().Findings))
	}
}

func TestWithSnapshotWaitsForCurrentRevision(t *testing.T) {
	t.Parallel()
	h := newHarness(t, adminFile)
	var received []string
	h.editor.SetText("# one\n")
	h.WithSnapshot(Audited, func(snapshot *Snapshot) { received = append(received, snapshot.Text) })
	h.prependText("# two\n")
	h.prependText("# three\n")
	if !slices.Equal(received, []string{"# two\n# one\n"}) {
		t.Errorf("callback received %q, expected only the current text", received)
	}
}

func TestASaveWaitsForEveryPaneToFlush(t *testing.T) {
	t.Parallel()
	h := newHarness(t, adminFile)
	for _, line := range []string{"# a\n", "# b\n"} {
		h.File.OnFlush(func(onDone func()) {
			h.Jobs.NewJob().After(AnalysisDebounce, func() {
				h.Apply(h.Revision(), []textedit.Edit{{Text: line}})
				onDone()
			})
		})
	}
	h.File.Save(nil)
	h.runUntilIdle()
	assertFileContent(t, h.File.Path(), "# b\n# a\n"+adminFile)
}

func TestSessionsAreIndependent(t *testing.T) {
	t.Parallel()
	first, second := newHarness(t, adminFile), newHarness(t, "# second\n")
	first.prependText("#")
	first.Baseline.SetFile("nothing", robots.Parse(""))
	first.SetLogs([]string{"access.log"}, nil)
	first.runUntilIdle()
	if second.File.HasUnsavedChanges() || second.Snapshot().HasCustomBaseline() || second.Site().Logs != nil {
		t.Error("the second session shares state with the first")
	}
	first.Close()
	second.prependText("#")
	second.File.Save(nil)
	second.runUntilIdle()
	assertFileContent(t, first.File.Path(), adminFile)
	assertFileContent(t, second.File.Path(), "## second\n")
}

func TestDiscardingUnsavedTextRequiresConfirmation(t *testing.T) {
	t.Parallel()
	h := newHarness(t, adminFile)
	path := h.File.Path()
	h.prependText("#")
	h.NewDraft()
	h.selectChoice("Save your changes?", "Cancel")
	if h.Text() != "#"+adminFile {
		t.Fatalf("after Cancel the text is %q", h.Text())
	}
	h.NewDraft()
	h.selectChoice("Save your changes?", "Save")
	assertFileContent(t, path, "#"+adminFile)
	if h.File.Path() != "" || h.Snapshot().Source != SourceDraft {
		t.Errorf("the draft did not start: the path is %q", h.File.Path())
	}
}

func TestTextCanBeRestoredAfterShutdown(t *testing.T) {
	t.Parallel()
	h := newHarness(t, adminFile)
	h.editor.SetText("# just typed\n")
	if err := h.Shutdown(); err != nil {
		t.Fatal(err)
	}
	orphans := persistence.FindOrphans(h.recoveryDir)
	next := newHarness(t, "# another site\n")
	if len(orphans) != 1 || next.File.CanRestore(orphans[0]) {
		t.Fatalf("found %d orphans, expected 1 that cannot replace another open file", len(orphans))
	}
	next.Restore(orphans[0], fileio.Content{Text: adminFile})
	next.File.Save(nil)
	next.runUntilIdle()
	assertFileContent(t, h.File.Path(), "# just typed\n")
}
