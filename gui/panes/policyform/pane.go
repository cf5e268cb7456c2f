// Package policyform is the policy form and the recipe dialog: they show the text's access mode for
// each purpose, and turn a selection into an edit.
package policyform

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

// Dependencies is what the pane needs from its window.
type Dependencies struct {
	Dialogs *dialogs.Stack
	// Show makes the form visible.
	Show func()
	// Test shows a crawler's decision for a URL in the tester.
	Test func(token, url string)
	// ShowRecipe opens the dialog of a recipe.
	ShowRecipe func(policy.Recipe)
}

// A Pane is the form. It has no state of its own: every control is filled from
// a snapshot.
type Pane struct {
	session      *session.Session
	dependencies Dependencies
	View         fyne.CanvasObject
	scroll       *container.Scroll
	state        policy.State
	updaters     []func() // each one updates its controls from state

	preset         *widgets.DropDown
	presetMessage  *message
	purposes       map[crawler.Purpose]*purposeRow
	others         *collapsible
	privateSection *collapsible
	private        *valueList
	public         *valueList
	sitemaps       *valueList
	parameters     *parameterSection
	settings       formSettings
	fields         []*field
	inputs         []*input

	writing   *job.Job
	queue     []*request
	onFlushed []func()   // called once the queue is empty
	messages  []*message // the messages that are visible
	// ownRevision is the last revision that the form created; the visible messages refer to it.
	ownRevision int
}

// New returns the form for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	f := &Pane{session: s, dependencies: dependencies, writing: s.Jobs.NewJob(), purposes: map[crawler.Purpose]*purposeRow{}}
	column := widgets.NewRows(f.buildPresetRow())
	f.others = newCollapsible("Search and others", nil)
	for _, purpose := range crawler.Purposes {
		f.purposes[purpose] = newPurposeRow(f, purpose)
		if purpose.IsAI() {
			column.Add(widgets.NewRefreshBoundary(f.purposes[purpose].view))
		} else {
			f.others.body.Add(widgets.NewRefreshBoundary(f.purposes[purpose].view))
		}
	}
	f.updaters = append(f.updaters, f.updateOthersSummary)
	for _, part := range slices.Concat([]fyne.CanvasObject{f.others.view}, f.buildPathSections(), f.buildSettingSections()) {
		column.Add(widget.NewSeparator())
		column.Add(widgets.NewRefreshBoundary(part))
	}
	f.scroll = widgets.NewShrinkingScroll(container.New(layout.NewCustomPaddedLayout(6, 6, 4, 10), column))
	f.View = widgets.WithWheel(f.scroll)

	s.OnSnapshot(session.Parsed, func(snap *session.Snapshot) {
		if snap.Revision != f.ownRevision {
			f.clearMessages()
		}
	})
	s.OnSnapshot(session.PolicyRead, f.show)
	s.On(session.DocumentLoaded, f.reset)
	s.On(session.SiteChanged, f.reset)
	s.On(session.JobPanicked, f.abortQueue)
	s.File.OnFlush(f.flush)
	return f
}

// FirstControl returns the control that gets the focus when the form is entered.
func (f *Pane) FirstControl() fyne.Focusable { return f.preset }

func (f *Pane) show(snap *session.Snapshot) {
	f.state = snap.Policy
	f.fill()
	for _, field := range f.fields {
		if !field.editing && len(f.queue) == 0 {
			field.revert() // a rejected value is cleared together with its message
		}
	}
}

// reset discards all selections and input for the previous document.
func (f *Pane) reset() {
	f.writing.Cancel()
	f.queue, f.onFlushed = nil, nil
	f.clearMessages()
	for _, field := range f.fields {
		field.revert()
	}
	for _, input := range f.inputs {
		input.SetText("")
	}
	f.scroll.ScrollToTop()
}

func (f *Pane) fill() {
	if len(f.queue) > 0 {
		return // the new selection stays visible until its edit is applied
	}
	heightBefore := f.scroll.Content.MinSize().Height
	for _, fill := range f.updaters {
		fill()
	}
	if f.scroll.Content.MinSize().Height != heightBefore {
		widgets.FitContent(f.scroll)
	}
}

func (f *Pane) buildPresetRow() fyne.CanvasObject {
	var labels []string
	for _, p := range policy.Presets {
		labels = append(labels, p.Label)
	}
	f.presetMessage = newMessage()
	f.preset = widgets.NewDropDown(labels, func(label string) {
		f.choosePreset(policy.Presets[slices.Index(labels, label)])
	})
	f.updaters = append(f.updaters, func() {
		preset, _ := f.state.FindPreset()
		widgets.ShowChoice(f.preset, preset.Label, "Your own mix")
	})
	row := widgets.NewBorder(nil, nil, newFormLabel("Preset"), nil, f.preset)
	return widgets.NewRows(row, f.presetMessage.view, widgets.WithMinSize(0, 2, layout.NewSpacer()))
}

// choosePreset applies a preset. The AI presets leave other crawlers unchanged, so after a staging
// block search engines would stay blocked unnoticed.
func (f *Pane) choosePreset(preset policy.Preset) {
	presetOnly := func() {
		f.submit(request{buildPolicy: newConstantPolicyFunc(preset.BuildPolicy()), feedback: f.presetMessage})
	}
	if preset == policy.BlockAll || !f.state.CanGoLive && !f.state.Purposes[crawler.Search].Mode.IsBlocked() {
		presetOnly()
		return
	}
	cancel := dialogs.Choice{Label: "Cancel", Cancel: true, Action: f.fill}
	keepBlocked := dialogs.Choice{Label: "Keep Them Blocked", Action: presetOnly}
	if f.state.CanGoLive {
		withGoLive := preset.BuildPolicy()
		withGoLive.GoLive = true
		goLive := func() { f.submit(request{buildPolicy: newConstantPolicyFunc(withGoLive), feedback: f.presetMessage}) }
		f.dependencies.Dialogs.Ask("Search engines are blocked too", components.GoLiveMessage, cancel, keepBlocked,
			dialogs.Choice{Label: "Go Live", Primary: true, Action: goLive})
		return
	}
	withOthersAllowed := func(state policy.State) policy.Policy {
		p := preset.BuildPolicy()
		for purpose, now := range state.Purposes {
			if !purpose.IsAI() && now.Mode.IsBlocked() {
				p.SetAccess(string(purpose), policy.Access{Mode: policy.Allow})
			}
		}
		return p
	}
	allowOthers := func() { f.submit(request{buildPolicy: withOthersAllowed, feedback: f.presetMessage}) }
	f.dependencies.Dialogs.Ask("Search engines are blocked too",
		"This text blocks search engines from the whole site. The preset itself decides only about AI crawlers.",
		cancel, keepBlocked, dialogs.Choice{Label: "Allow Search Engines and Others", Primary: true, Action: allowOthers})
}

// updateOthersSummary shows the access of search engines on the collapsed section.
func (f *Pane) updateOthersSummary() {
	open, closed := 0, 0
	for _, c := range f.state.Purposes[crawler.Search].Crawlers {
		switch {
		case !c.IsSearchEngine():
		case c.Unblocked:
			open++
		default:
			closed++
		}
	}
	switch {
	case closed == 0:
		f.others.setSummary("Search allowed")
	case open == 0:
		f.others.setColoredSummary(theme.Blocked, "Search blocked")
	default:
		f.others.setColoredSummary(theme.Warning, "Some blocked")
	}
}

// BuildMenu returns the Policy menu.
func (f *Pane) BuildMenu() *fyne.Menu {
	var presets, starters, recipes []*fyne.MenuItem
	for _, p := range policy.Presets {
		presets = append(presets, f.dependencies.Dialogs.NewMenuItem(p.Label, nil, func() { f.choosePreset(p) }))
	}
	for _, s := range platform.LoadStarters() {
		starters = append(starters, f.dependencies.Dialogs.NewMenuItem(s.Name, nil, func() { f.addStarter(s) }))
	}
	for _, r := range policy.Recipes {
		recipes = append(recipes, f.dependencies.Dialogs.NewMenuItem(r.Title+"…", nil, func() { f.dependencies.ShowRecipe(r) }))
	}
	return fyne.NewMenu("Policy",
		widgets.NewSubmenu("Apply a Preset", presets...),
		widgets.NewSubmenu("Follow a Recipe", recipes...),
		widgets.NewSubmenu("Add a Platform's Paths", starters...),
	)
}
