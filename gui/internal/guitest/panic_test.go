package guitest

import (
	"context"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/livesite"
	"robotsmith/gui/session"
)

const panicDialogTitle = "A task could not be finished"

func TestPanicInFetchIsLoggedAndKeepsText(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.AllowsPanics = true
	h.SelectMenuItem("Help", "Open Error Log")
	h.AssertDialog("No errors have been recorded")
	h.Click("Close")
	h.TypeText("#")

	site := NewServer(t, AdminFile)
	h.App.Fetch = func(context.Context, livesite.Target) (*livesite.RobotsResponse, error) {
		panic("password=secret from 192.0.2.1")
	}
	h.fetchLiveFile(site)
	h.AssertDialog(panicDialogTitle)
	if state := h.Session.Site().Fetch.State; state != session.FetchFailed {
		t.Errorf("fetch state = %v, expected FetchFailed", state)
	}
	h.Click("Open Error Log")
	h.AssertDialog("panic_test.go:")
	h.Click("Copy")
	log := ReadFile(t, h.ErrorLogPath)
	if strings.Contains(log, "secret") || strings.Contains(log, "192.0.2.1") || h.FyneApp.Clipboard().Content() != log {
		t.Errorf("the log contains the panic's value, or was not copied:\n%s", log)
	}

	h.fetchLiveFile(site)
	h.AssertNoDialog()
	AssertVisibleText(t, h.Status.View, "Open Error Log")
	if actual := ReadFile(t, h.ErrorLogPath); actual != log {
		t.Errorf("the same stack was logged again:\n%s", actual)
	}
	h.SelectMenuItem("File", "Save")
	AssertFileContent(t, h.Session.File.Path(), "#"+AdminFile)
}

func TestPanicInOneListenerDoesNotSkipOthers(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.AllowsPanics = true
	var received string
	h.Session.OnSnapshot(session.Parsed, func(*session.Snapshot) { panic("failure") })
	h.Session.OnSnapshot(session.Parsed, func(s *session.Snapshot) { received = s.Text })
	h.TypeText("#")
	h.AssertDialog(panicDialogTitle)
	if received != "#"+AdminFile {
		t.Errorf("the next listener received %q", received)
	}
}

func TestPanicDoesNotLeaveSaveWaitingForPolicyForm(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.AllowsPanics = true
	h.Editor.TypedRune('#')
	// This callback precedes the form's, which therefore never receives its snapshot.
	h.Session.WithSnapshot(session.PolicyRead, func(*session.Snapshot) { panic("failure") })
	h.SelectAccessMode(crawler.AITraining, "Block")
	h.Session.File.Save(nil)
	h.RunUntilIdle()
	h.AssertDialog(panicDialogTitle)
	AssertFileContent(t, h.Session.File.Path(), "#"+AdminFile)
}
