package policyform

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/gui/widgets"
)

var offeredAccessModes = []policy.AccessMode{policy.Allow, policy.Block, policy.HomeOnly}

const (
	accessModeWidth    = 134
	followsPurpose     = "Like the others"
	maxVisibleCrawlers = 60
)

func listAccessModeLabels() []string {
	labels := make([]string, len(offeredAccessModes))
	for i, s := range offeredAccessModes {
		labels[i] = s.String()
	}
	return labels
}

// A purposeRow shows the access mode of one purpose. It expands to list its crawlers.
type purposeRow struct {
	*collapsible
	form       *Pane
	purpose    crawler.Purpose
	accessMode *widgets.DropDown
	status     *message // details that the access mode does not show
	message    *message

	allowedPrefixes     *valueList
	allowedPrefixesView *fyne.Container
	crawlerRows         *fyne.Container
	tokens              []string
	selectors           map[string]*widgets.DropDown
}

func newPurposeRow(f *Pane, purpose crawler.Purpose) *purposeRow {
	r := &purposeRow{form: f, purpose: purpose, status: newMessage(), message: newMessage(), crawlerRows: widgets.NewRows()}
	r.accessMode = widgets.NewDropDown(listAccessModeLabels(), func(string) {
		r.selectAccessMode(offeredAccessModes[r.accessMode.SelectedIndex()])
	})
	r.accessMode.PlaceHolder = " "
	belowTitle := indent(widgets.NewRows(newHint(purpose.BlockingEffect()), r.status.view, r.message.view))
	r.collapsible = newCollapsible(getFormTitle(purpose), widgets.WithMinSize(accessModeWidth, 0, r.accessMode), belowTitle)
	for _, p := range listUncontrollableProducts(purpose) {
		r.body.Add(indent(newHint(formatUncontrollableNote(p, time.Now()))))
	}
	r.allowedPrefixes = f.newValueList("Add a path, such as /press/", r.addAllowedPrefix, r.removeAllowedPrefix)
	r.allowedPrefixesView = widgets.NewRows(widgets.NewCell(widgets.NewHeaderCell("Sections left open")), r.allowedPrefixes.view)
	crawlersHeading := widgets.NewCell(widgets.NewHeaderCell("Each crawler"))
	r.body.Add(indent(widgets.NewRows(r.allowedPrefixesView, crawlersHeading, r.crawlerRows)))
	if purpose == crawler.Other {
		r.body.Add(indent(r.buildCustomTokenRow()))
	}
	r.onOpen = r.fill
	f.updaters = append(f.updaters, r.fill)
	return r
}

// getFormTitle returns a purpose's label, short enough to fit beside its access mode.
func getFormTitle(purpose crawler.Purpose) string {
	if purpose == crawler.UserFetch {
		return "User fetchers"
	}
	return purpose.Label()
}

func (r *purposeRow) state() policy.PurposeState { return r.form.state.Purposes[r.purpose] }

// selectAccessMode requests mode for the whole purpose. Switching between the two blocking modes
// keeps the allowed path prefixes; selecting the same mode again clears them.
func (r *purposeRow) selectAccessMode(mode policy.AccessMode) {
	expected := func(state policy.State) policy.Policy {
		access := policy.Access{Mode: mode}
		if previous := state.Purposes[r.purpose]; mode.IsBlocked() && previous.Mode.IsBlocked() && mode != previous.Mode {
			access.AllowedPaths = previous.AllowedPaths
		}
		return newPurposePolicy(string(r.purpose), access)
	}
	r.form.submit(request{buildPolicy: expected, feedback: r.message})
}

func (r *purposeRow) addAllowedPrefix(state policy.State, typed string) policy.Policy {
	access := state.Purposes[r.purpose].Access
	access.AllowedPaths = append(slices.Clone(access.AllowedPaths), typed)
	return newPurposePolicy(string(r.purpose), access)
}

func (r *purposeRow) removeAllowedPrefix(state policy.State, section string) policy.Policy {
	access := state.Purposes[r.purpose].Access
	access.AllowedPaths = slices.DeleteFunc(slices.Clone(access.AllowedPaths), func(s string) bool { return s == section })
	return newPurposePolicy(string(r.purpose), access)
}

func newPurposePolicy(purpose string, access policy.Access) policy.Policy {
	var p policy.Policy
	p.SetAccess(purpose, access)
	return p
}

func newCrawlerPolicy(token string, access policy.Access) policy.Policy {
	return policy.Policy{Crawlers: map[string]policy.Access{token: access}}
}

func (r *purposeRow) fill() {
	state := r.state()
	widgets.ShowChoice(r.accessMode, state.Mode.String(), state.Mode.String())
	r.status.showNote(strings.TrimSpace(formatPurposeStatus(state) + " " + r.formatUnaffectedProductsNote()))
	if r.body.Hidden {
		return
	}
	r.allowedPrefixes.setValues(state.AllowedPaths)
	widgets.SetVisible(r.allowedPrefixesView, state.Mode.IsBlocked())
	crawlers := state.Crawlers[:min(len(state.Crawlers), maxVisibleCrawlers)]
	if !slices.EqualFunc(crawlers, r.tokens, func(c policy.CrawlerState, token string) bool { return c.Token == token }) {
		r.listCrawlers(crawlers, len(state.Crawlers)-len(crawlers))
	}
	for _, c := range crawlers {
		if c.NoPreference {
			widgets.ShowChoice(r.selectors[c.Token], "", "No preference")
		} else {
			widgets.ShowChoice(r.selectors[c.Token], c.Mode.String(), c.Mode.String())
		}
	}
}

func (r *purposeRow) listCrawlers(crawlers []policy.CrawlerState, more int) {
	var rows []fyne.CanvasObject
	choices := map[string]*widgets.DropDown{}
	r.tokens = nil
	for _, c := range crawlers {
		list := r.selectors[c.Token]
		if list == nil {
			list = r.getCrawlerSelector(c.Token)
		}
		r.tokens = append(r.tokens, c.Token)
		choices[c.Token] = list
		name := widgets.NewCell(widgets.CellContent{Text: c.Token})
		rows = append(rows, widgets.NewBorder(nil, nil, nil, widgets.WithMinSize(accessModeWidth, 0, widgets.NewRefreshBoundary(list)), name))
		if note := formatSideEffectNote(c.Crawler, time.Now()); note != "" {
			rows = append(rows, newHint(note))
		}
	}
	if more > 0 {
		rows = append(rows, widgets.NewCell(widgets.NewMutedCell("More names are in the text.")))
	}
	r.selectors = choices
	r.crawlerRows.Objects = rows
	r.body.Refresh()
}

func (r *purposeRow) getCrawlerSelector(token string) *widgets.DropDown {
	labels := listAccessModeLabels()
	return widgets.NewDropDown(append(listAccessModeLabels(), followsPurpose), func(label string) {
		expected := func(state policy.State) policy.Policy {
			if label == followsPurpose {
				return newCrawlerPolicy(token, state.Purposes[r.purpose].FindMajorityAccess(token))
			}
			return newCrawlerPolicy(token, policy.Access{Mode: offeredAccessModes[slices.Index(labels, label)]})
		}
		r.form.submit(request{buildPolicy: expected, feedback: r.message})
	})
}

// buildCustomTokenRow blocks or allows a crawler that is not in the registry.
func (r *purposeRow) buildCustomTokenRow() fyne.CanvasObject {
	name := r.form.newInput("Another name")
	button := func(mode policy.AccessMode) *widgets.Button {
		expected := func(_ policy.State, typed string) policy.Policy {
			return newCrawlerPolicy(typed, policy.Access{Mode: mode})
		}
		return widgets.NewButton(mode.String(), nil, func() { name.submit(expected) })
	}
	buttons := container.NewHBox(button(policy.Allow), button(policy.Block))
	return widgets.NewRows(widgets.NewBorder(nil, nil, nil, buttons, name.Entry), name.feedback.view)
}
