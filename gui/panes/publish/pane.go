// Package publish is the view that takes a draft to the live site in four steps: review the
// changes, choose the platform, copy or save, and verify.
package publish

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"robotsmith/core/platform"
	"robotsmith/core/publish"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
)

// Dependencies is what the view needs from its window.
type Dependencies struct {
	Canvas  fyne.Canvas
	Dialogs *dialogs.Stack
	Files   *dialogs.Files
	// Undo reverts the last edit.
	Undo func()
	// ShowChanges opens the Changes pane.
	ShowChanges func()
	// Sections are other panes that the view lists under its steps.
	Sections []*components.Tab
}

// A Pane shows one step at a time, beside the list of steps.
type Pane struct {
	Tab *components.Tab

	session      *session.Session
	dependencies Dependencies
	changes      *changesStep
	platformStep *platformStep
	deliver      *deliverStep
	check        *checkStep

	assessing *job.Job
	update    func() // calls assess, if the view is visible
	// robotsURL is the URL of the site's robots.txt, or "".
	robotsURL string
	// live is kept after a failed fetch, so that the platform's instructions stay.
	live     liveFile
	chosen   *platform.Platform // nil until the user chooses one
	detected *platform.Platform // kept, since a published draft may lack the platform's signature
	current  *assessment        // nil while no assessment is current
}

// New returns the Publish view for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	p := &Pane{session: s, dependencies: dependencies, assessing: s.NewSiteJob()}
	p.changes = newChangesStep(p)
	p.platformStep = newPlatformStep(p)
	p.deliver = newDeliverStep(p)
	p.check = newCheckStep(p)

	steps := []*step{p.changes.step, p.platformStep.step, p.deliver.step, p.check.step}
	pages := components.NewTabGroup(dependencies.Canvas)
	for i, one := range steps {
		pages.Add(one.tab)
		one.connectNeighbors(steps, i)
	}
	for _, section := range dependencies.Sections {
		pages.Add(section)
	}
	list := widgets.WithMinSize(215, 0, newStepList(steps, dependencies.Sections))
	card := container.New(layout.NewCustomPaddedLayout(0, 0, 8, 0), widgets.NewCard(10, pages.Pages))
	p.Tab = components.NewTab("Publish", widgets.WithPadding(10, widgets.NewBorder(nil, nil, list, nil, card)))
	pages.SetParent(p.Tab)
	for _, page := range pages.Tabs {
		page.OnShown(func() { p.Tab.Focus = page.Focus })
	}

	p.update = p.Tab.WatchSnapshot(s, p.assess)
	s.On(session.PlatformChanged, p.reassess)
	s.On(session.FetchChanged, p.followFetch)
	s.On(session.SiteChanged, func() {
		p.robotsURL = ""
		p.resetSite()
	})
	s.On(session.DocumentLoaded, p.resetDocument)
	p.show(nil)
	return p
}

// Start shows the first step.
func (p *Pane) Start() { p.changes.tab.Activate() }

// CheckSite shows the last step, and fetches if the site's origin is known.
func (p *Pane) CheckSite() {
	p.check.tab.Activate()
	if p.check.bar.URLEntry.Text != "" {
		p.check.bar.Start()
	}
}

// resetSite clears the selections and progress for the previous site.
func (p *Pane) resetSite() {
	p.live = liveFile{}
	p.chosen = nil
	p.detected = nil
	p.changes.reset()
	p.deliver.reset()
	p.check.reset()
}

func (p *Pane) resetDocument() {
	p.assessing.Cancel()
	p.changes.reset()
	p.show(nil)
}

func (p *Pane) followFetch() {
	fetch := p.session.Site().Fetch
	if fetch.State != session.NotFetched {
		address := fetch.Target.FileURL()
		if p.robotsURL != "" && p.robotsURL != address {
			p.resetSite()
		}
		p.robotsURL = address
	}
	file, isKnown := p.session.Site().LiveFile()
	switch {
	case fetch.Response != nil && publish.IsLiveFileKnown(fetch.Response):
		p.live = liveFile{isKnown: true, file: file, response: fetch.Response}
	case fetch.Response == nil && isKnown && (p.live.response == nil || fetch.State == session.NotFetched):
		p.live = liveFile{isKnown: true, file: file}
	}
	p.check.followFetch(fetch)
	p.reassess()
}

// reassess discards the assessment, and recomputes it if the view is visible.
func (p *Pane) reassess() {
	p.current = nil
	p.assessing.Cancel()
	p.update()
}

func (p *Pane) assess(snap *session.Snapshot) {
	p.current = nil
	input := assessmentInput{snap: snap, live: p.live, chosen: p.chosen, recorded: p.session.Site().Platform, detected: p.detected}
	input.checkResponse, input.previousFile = p.check.getResponseAndPreviousFile(snap)
	p.assessing.StartWithSlowCallback(func() { p.show(nil) }, func(ctx context.Context) func() {
		a := assess(ctx, input)
		return func() { p.show(a) }
	})
}

// show draws every step. If a is nil, they show a waiting state.
func (p *Pane) show(a *assessment) {
	p.current = a
	if a == nil {
		for _, one := range []*step{p.changes.step, p.platformStep.step, p.deliver.step, p.check.step} {
			one.showWaiting()
		}
		return
	}
	p.detected = a.recognition.Platform
	p.changes.show(a)
	p.platformStep.show(a)
	p.deliver.show(a)
	p.check.show(a)
}

// withCurrent calls fn if the assessment is for the current text and live file, and otherwise tells
// the user that nothing was done.
func (p *Pane) withCurrent(fn func(*assessment)) {
	p.session.File.Flush(func() {
		if p.current == nil || !p.session.IsCurrent(p.current.snap) {
			p.session.ShowStatus(session.StaleRevisionMessage)
			return
		}
		fn(p.current)
	})
}
