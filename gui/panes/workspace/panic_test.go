package workspace_test

import (
	"context"
	"testing"

	"robotsmith/core/livesite"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/widgets"
)

func TestHourlyCheckContinuesAfterWorkerPanic(t *testing.T) {
	h, servers, _ := launchWithSites(t)
	h.AllowsPanics = true
	guitest.FindAll[*widgets.CheckBox](h.Panes.Workspace.Tab.Content)[0].SetChecked(true)
	h.RunUntilIdle()
	fetch, initialCount := h.App.Fetch, servers[0].RequestCount()
	h.App.Fetch = func(context.Context, livesite.Target) (*livesite.RobotsResponse, error) { panic("failure") }
	h.Panes.Workspace.FireHourlyTimer()
	h.RunUntilIdle()
	h.AssertDialog("A task could not be finished")
	h.Click("Close")

	h.App.Fetch = fetch
	h.Panes.Workspace.FireHourlyTimer()
	h.RunUntilIdle()
	if actual := servers[0].RequestCount(); actual != initialCount+1 {
		t.Errorf("request count = %d, expected %d", actual, initialCount+1)
	}
}
