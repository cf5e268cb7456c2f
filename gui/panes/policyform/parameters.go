package policyform

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/policy"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/urllist"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
)

const maxSuggestions = 5

// parameterSection lists the blocked query parameters, and suggests those found in the URL list.
type parameterSection struct {
	form        *Pane
	collapsible *collapsible
	list        *valueList
	suggestions *fyne.Container

	counting       *job.Job
	countedList    *urllist.List // the URL list from which listParameters was computed
	listParameters []urllist.Parameter
	shown          []urllist.Parameter
}

func newParameterSection(f *Pane) *parameterSection {
	p := &parameterSection{
		form: f, collapsible: newCollapsible("Parameters", nil), counting: f.session.NewSiteJob(),
		suggestions: container.New(layout.NewCustomPaddedVBoxLayout(0)),
	}
	remove := func(_ policy.State, name string) policy.Policy {
		return policy.Policy{Parameters: policy.Changes{Remove: []string{name}}}
	}
	p.list = f.newValueList("Add a name, such as sort", blockParameter, remove)
	p.list.field.caution = parameterCaution
	p.list.field.onChanged = func() {
		p.list.draw()
		p.showSuggestions()
	}
	p.collapsible.body.Add(indent(widgets.NewRows(
		newHint("Crawlers are asked to skip any URL with one of these names in it, like sort in /shoes?sort=price."),
		p.list.view, p.suggestions)))
	p.collapsible.onOpen = p.countParameters
	f.session.On(session.ListChanged, p.countParameters)
	f.updaters = append(f.updaters, p.fill)
	return p
}

const parameterCaution = "That takes those URLs from Google and other search engines too."

func blockParameter(_ policy.State, name string) policy.Policy {
	return policy.Policy{Parameters: policy.Changes{Add: []string{name}}}
}

func (p *parameterSection) fill() {
	p.list.setValues(p.form.state.Parameters)
	p.collapsible.setSummary(formatCountOrNone(len(p.form.state.Parameters), "parameter"))
	p.showSuggestions()
}

// countParameters scans the URL list once, and only while the section is expanded.
func (p *parameterSection) countParameters() {
	p.counting.Cancel()
	list := p.form.session.Site().List
	if list == p.countedList {
		return
	}
	p.countedList = nil
	p.listParameters = nil
	p.showSuggestions()
	if list == nil || p.collapsible.body.Hidden {
		return
	}
	p.counting.Start(func(ctx context.Context) func() {
		found, err := list.CountParameters(ctx)
		if err != nil {
			return func() {} // cancelled
		}
		return func() {
			p.countedList = list
			p.listParameters = found
			p.showSuggestions()
		}
	})
}

// showSuggestions shows the most frequent parameters that are not blocked yet and contain the typed
// text.
func (p *parameterSection) showSuggestions() {
	typed := strings.Trim(p.list.field.Text, " ?&=")
	var shown []urllist.Parameter
	for _, parameter := range p.listParameters {
		if len(shown) == maxSuggestions {
			break
		}
		if strings.Contains(parameter.Name, typed) && !slices.Contains(p.form.state.Parameters, parameter.Name) {
			shown = append(shown, parameter)
		}
	}
	if slices.Equal(shown, p.shown) {
		return
	}
	p.shown = shown
	p.suggestions.Objects = nil
	if shown != nil {
		p.suggestions.Objects = append(p.suggestions.Objects, newHint("In your URL list:"))
	}
	for _, parameter := range shown {
		p.suggestions.Objects = append(p.suggestions.Objects, p.newSuggestion(parameter))
	}
	widgets.FitContent(p.form.scroll)
}

func (p *parameterSection) newSuggestion(parameter urllist.Parameter) fyne.CanvasObject {
	block := widgets.NewButton(sanitize.FormatExcerpt(parameter.Name, 16), fynetheme.ContentAddIcon(), func() {
		p.list.field.SetText(parameter.Name)
		p.list.field.submit(blockParameter)
		widgets.Focus(p.list.field.Entry) // the focused button is about to be removed
	})
	block.Importance = widget.LowImportance
	count := widgets.NewMutedCell(textformat.FormatCount(parameter.URLCount, "URL"))
	count.Align = fyne.TextAlignTrailing
	row := widgets.NewBorder(nil, nil, block, nil, widgets.NewCell(count))
	if parameter.Weight == 0 {
		return row
	}
	return widgets.NewRows(row, indent(newHint("They have "+p.countedList.Measure.FormatAmount(parameter.Weight)+".")))
}
