package workspace

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"robotsmith/core/monitor"
	"robotsmith/core/textformat"
	"robotsmith/core/workspace"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets/richtext"
)

func (p *Pane) checkAll() {
	if p.stopCheck == nil {
		p.checkSites(p.table.ListSites(), p.showCheckSummary)
	}
}

// checkSites fetches the sites in list, after any running check. It then calls onDone, if not nil,
// even with the partial results of a cancelled check.
func (p *Pane) checkSites(list []workspace.Site, onDone func(monitor.Run)) {
	if len(list) == 0 {
		return
	}
	if p.stopCheck != nil {
		p.queued = append(p.queued, list...)
		return
	}
	ctx, stop := context.WithCancel(p.session.Jobs.Context())
	p.stopCheck = stop
	store := p.workspace
	activity := "Checking " + textformat.FormatCount(len(list), "site") + "…"
	p.bar.ShowProgress(activity, 0)
	checkJob := p.session.Jobs.NewJob()
	checkJob.OnPanic = func() { // otherwise no later check would start
		stop()
		p.stopCheck, p.queued = nil, nil
		p.reload()
	}
	checkJob.Start(func(context.Context) func() {
		run := monitor.CheckSites(ctx, store, list, p.dependencies.Fetch, func(done float64) {
			p.session.Jobs.Post(ctx, func() { p.bar.ShowProgress(activity, done) })
		})
		return func() {
			stop()
			p.stopCheck = nil
			p.reload()
			p.readOpenSite()
			if onDone != nil {
				onDone(run)
			}
			queued := p.queued
			p.queued = nil
			p.checkSites(queued, nil)
		}
	})
}

func (p *Pane) showCheckSummary(run monitor.Run) {
	p.session.ShowStatus(run.FormatSummary())
	var unsaved []richtext.Block
	for _, o := range run.Results {
		if o.Err != nil {
			unsaved = append(unsaved, newWarningBlock(o.Site.Label(), prompt.FormatError(o.Err)))
		}
	}
	if len(unsaved) > 0 {
		p.dependencies.Dialogs.ShowPage("Some checks could not be stored", unsaved, dialogs.CloseChoice)
	}
}

func (p *Pane) setHourly(on bool) {
	p.dependencies.Preferences.SetWorkspaceDirectory(p.workspace.Dir())
	p.dependencies.Preferences.SetHourlyCheckEnabled(on)
	p.watching.Cancel()
	if on {
		p.scheduleCheck()
		p.session.ShowStatus("The sites will be checked every hour while Robotsmith is open. A change brings a notification.")
	}
}

func (p *Pane) scheduleCheck() {
	p.watching.After(monitor.Interval, func() {
		p.scheduleCheck()
		p.runHourlyCheck(time.Now())
	})
}

// runHourlyCheck checks the sites that no other window or process has checked recently.
func (p *Pane) runHourlyCheck(now time.Time) {
	dir := p.dependencies.Preferences.WorkspaceDirectory()
	isOtherWorkspace := p.workspace != nil && p.workspace.Dir() != dir
	if !p.dependencies.Preferences.IsHourlyCheckEnabled() || isOtherWorkspace {
		return
	}
	p.withWorkspace(dir, p.showErrorStatus, func() {
		store := p.workspace
		p.session.Jobs.NewJob().Start(func(context.Context) func() {
			due, err := monitor.ListDueSites(store, now)
			return func() {
				if err != nil {
					p.showErrorStatus(err)
				} else if store == p.workspace && p.stopCheck == nil {
					p.checkSites(due, sendAlert)
				}
			}
		})
	})
}

func sendAlert(run monitor.Run) {
	if alert, ok := run.BuildAlert(); ok {
		fyne.CurrentApp().SendNotification(fyne.NewNotification(alert.Title, alert.Body))
	}
}
