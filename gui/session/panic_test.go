package session

import (
	"path/filepath"
	"testing"

	"robotsmith/core/robots"
)

func TestTextIsKeptWhileEveryAnalysisPanics(t *testing.T) {
	t.Parallel()
	h := newHarness(t, adminFile)
	h.allowsPanics = true
	h.doc.parseOriginal = func() *robots.File { panic("failure") }
	isStale, eventCount := false, 0
	h.On(AnalysisSlow, func() { isStale = true })
	h.On(JobPanicked, func() { eventCount++ })
	h.prependText("#")
	if !isStale || eventCount != 1 {
		t.Errorf("stale = %v after %d JobPanicked events, expected true and 1", isStale, eventCount)
	}

	// A later request must also end in an event, or its caller would wait forever.
	h.WithSnapshot(Parsed, func(*Snapshot) { t.Error("received a snapshot of a failed analysis") })
	h.runUntilIdle()
	if eventCount != 2 {
		t.Errorf("%d JobPanicked events, expected 2", eventCount)
	}
	if copies, _ := filepath.Glob(filepath.Join(h.recoveryDir, "*.json")); len(copies) != 1 {
		t.Errorf("recovery copies = %q, expected 1", copies)
	}
	h.File.Save(nil)
	h.runUntilIdle()
	assertFileContent(t, h.File.Path(), "#"+adminFile)

	h.doc.parseOriginal = func() *robots.File { return robots.Parse(adminFile) }
	h.prependText("#")
	if !h.IsCurrent(h.Snapshot()) {
		t.Error("the analysis did not resume")
	}
}
