package policyform

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/gui/widgets"
)

// buildPathSections builds the private paths, their exceptions, the parameters and the sitemaps.
func (f *Pane) buildPathSections() []fyne.CanvasObject {
	list := func(placeholder string, changes func(*policy.Policy) *policy.Changes) *valueList {
		add := func(_ policy.State, typed string) (p policy.Policy) {
			changes(&p).Add = []string{typed}
			return p
		}
		remove := func(_ policy.State, value string) (p policy.Policy) {
			changes(&p).Remove = []string{value}
			return p
		}
		return f.newValueList(placeholder, add, remove)
	}
	f.private = list("Add a path, such as /admin/", func(p *policy.Policy) *policy.Changes { return &p.Private })
	f.private.field.caution = "That takes those pages from Google and other search engines too. The tester shows the result."
	f.private.field.onAdded = f.testPrivatePath
	f.public = list("Add one, such as /admin/help", func(p *policy.Policy) *policy.Changes { return &p.Public })
	f.sitemaps = list("Add a sitemap's full URL", func(p *policy.Policy) *policy.Changes { return &p.Sitemaps })

	private := newCollapsible("Private paths", nil)
	public := newCollapsible("Public exceptions", nil)
	sitemaps := newCollapsible("Sitemaps", nil)
	private.body.Add(indent(widgets.NewRows(
		newHint("Every crawler, Google too, is asked to skip URLs that start this way. That protects nothing: anyone can read the list."),
		f.private.view, f.buildInheritanceGapSection(), f.buildStarterSelector())))
	public.body.Add(indent(widgets.NewRows(newHint("URLs inside a private path that crawlers may still fetch."), f.public.view)))
	sitemaps.body.Add(indent(f.sitemaps.view))
	f.privateSection = private
	f.parameters = newParameterSection(f)
	private.setOpen(true)
	f.updaters = append(f.updaters, func() {
		f.private.setValues(f.state.Private)
		f.public.setValues(f.state.Public)
		f.sitemaps.setValues(f.state.Sitemaps)
		private.setSummary(formatCountOrNone(len(f.state.Private), "path"))
		public.setSummary(formatCountOrNone(len(f.state.Public), "path"))
		sitemaps.setSummary(formatCountOrNone(len(f.state.Sitemaps), "sitemap"))
	})
	return []fyne.CanvasObject{private.view, public.view, f.parameters.collapsible.view, sitemaps.view}
}

func formatCountOrNone(n int, noun string) string {
	if n == 0 {
		return "None"
	}
	return textformat.FormatCount(n, noun)
}

// buildInheritanceGapSection lists the crawlers to which the private paths do not apply, and offers
// to repeat the paths for them.
func (f *Pane) buildInheritanceGapSection() fyne.CanvasObject {
	note := newMessage()
	repeat := widgets.NewButton("Repeat for Every Crawler", nil, func() {
		f.submit(request{buildPolicy: buildRepeatPathsPolicy, feedback: f.private.field.feedback})
	})
	part := widgets.NewRows(note.view, container.NewHBox(repeat))
	part.Hide()
	f.updaters = append(f.updaters, func() {
		if uncovered := f.state.UnenforcedPaths; len(uncovered) > 0 {
			description := "some of these"
			if len(uncovered) == 1 {
				description = sanitize.FormatExcerpt(uncovered[0], 40)
			}
			crawlerNames := textformat.FormatList(crawler.ListTokens(f.state.UnenforcedCrawlers), 1)
			note.showNote("The rules for * do not reach " + crawlerNames + ", which may still fetch " + description + ".")
		}
		widgets.SetVisible(part, len(f.state.UnenforcedPaths) > 0)
	})
	return part
}

func (f *Pane) buildStarterSelector() fyne.CanvasObject {
	const prompt = "Add a platform's usual paths…"
	var names []string
	for _, s := range platform.LoadStarters() {
		names = append(names, s.Name)
	}
	list := widgets.NewDropDown(names, nil)
	list.PlaceHolder = prompt
	list.OnChanged = func(name string) {
		widgets.ShowChoice(list, "", prompt)
		f.addStarter(platform.LoadStarters()[slices.Index(names, name)])
	}
	return list
}

func (f *Pane) addStarter(s platform.Starter) {
	var p policy.Policy
	p.AddStarter(s)
	f.privateSection.setOpen(true)
	f.submit(request{buildPolicy: newConstantPolicyFunc(p), feedback: f.private.field.feedback, caution: s.Name + ": " + s.Note})
}

func buildRepeatPathsPolicy(state policy.State) policy.Policy {
	return policy.Policy{Private: policy.Changes{Add: state.UnenforcedPaths}}
}

// testPrivatePath shows Googlebot's decision for a URL under the typed path.
func (f *Pane) testPrivatePath(typed string) {
	if policy.IsParameterInput(typed) {
		f.parameters.collapsible.setOpen(true) // the writer stored the value as a parameter
	}
	pattern, _ := robots.CleanPath(typed) // the writer has already validated the path
	if example, ok := robots.FindExampleURL(pattern, robots.Google); ok {
		f.dependencies.Test("Googlebot", example.Path)
	}
}
