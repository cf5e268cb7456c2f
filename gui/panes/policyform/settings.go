package policyform

import (
	"cmp"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/gui/widgets"
)

// formSettings are the form's controls for lines that affect no decision.
type formSettings struct {
	delays        map[string]*field
	signals       map[robots.Kind]*widgets.CheckBox
	owner, review *field
}

func (f *Pane) buildSettingSections() []fyne.CanvasObject {
	return []fyne.CanvasObject{f.buildDelaySection(), f.buildSignalSection(), f.buildOwnerSection()}
}

func (f *Pane) buildDelaySection() fyne.CanvasObject {
	part := newCollapsible("Crawl-delay", nil)
	rows := widgets.NewRows(newHint("Seconds between requests, for the crawlers that are known to read it. Google does not."))
	f.settings.delays = map[string]*field{}
	for _, c := range crawler.ListAll() {
		if c.CrawlDelay != crawler.Yes {
			continue
		}
		result := newMessage()
		seconds := f.newField("None", result, func(typed string) policy.Policy {
			return policy.Policy{Delays: map[string]string{c.Token: typed}}
		})
		f.settings.delays[c.Token] = seconds
		rows.Add(widgets.NewBorder(nil, nil, nil, widgets.WithMinSize(72, 0, seconds), widgets.NewCell(widgets.CellContent{Text: c.Token})))
		rows.Add(result.view)
	}
	part.body.Add(indent(rows))
	f.updaters = append(f.updaters, func() {
		set := 0
		for _, purpose := range f.state.Purposes {
			for _, c := range purpose.Crawlers {
				if seconds := f.settings.delays[c.Token]; seconds != nil {
					seconds.show(c.Delay)
				}
				if c.Delay != "" {
					set++
				}
			}
		}
		part.setSummary(formatCountOrNone(set, "crawler"))
	})
	return part.view
}

func (f *Pane) buildSignalSection() fyne.CanvasObject {
	part := newCollapsible("Usage signals", nil)
	result := newMessage()
	rows := widgets.NewRows(newHint("Lines that state how pages may be used, kept in step with the choices above. " +
		"They block nothing, and a “yes” is a permission."))
	f.settings.signals = map[robots.Kind]*widgets.CheckBox{}
	labels := map[robots.Kind]string{
		robots.ContentSignal: "Content-Signal (Cloudflare)",
		robots.ContentUsage:  "Content-Usage (IETF draft)",
	}
	for _, kind := range robots.SignalKinds {
		f.settings.signals[kind] = widgets.NewCheckBox(labels[kind], func(on bool) {
			f.submit(request{buildPolicy: newConstantPolicyFunc(policy.Policy{Signals: map[robots.Kind]bool{kind: on}}), feedback: result})
		})
		rows.Add(f.settings.signals[kind])
	}
	custom := newMessage()
	part.body.Add(indent(widgets.NewRows(rows, custom.view, result.view)))
	f.updaters = append(f.updaters, func() {
		summary, note := "None", ""
		for _, kind := range robots.SignalKinds {
			state := f.state.Signals[kind]
			check := f.settings.signals[kind]
			if on, partial := state == policy.SignalOn, state == policy.SignalCustom; check.Checked != on || check.Partial != partial {
				check.Checked, check.Partial = on, partial
				check.Refresh()
			}
			if state == policy.SignalCustom {
				summary = "Custom"
				note = "A signal in the text is malformed, or grants what the choices above refuse. " +
					"Tick its box to rewrite it."
			} else if state == policy.SignalOn && note == "" {
				summary = "On"
			}
		}
		part.setSummary(summary)
		custom.showNote(note)
	})
	return part.view
}

func (f *Pane) buildOwnerSection() fyne.CanvasObject {
	part := newCollapsible("Owner and review", nil)
	result := newMessage()
	s := &f.settings
	s.owner = f.newField("A team or role", result, func(typed string) policy.Policy { return policy.Policy{Owner: &typed} })
	s.review = f.newField("YYYY-MM-DD", result, func(typed string) policy.Policy { return policy.Policy{ReviewDate: &typed} })
	part.body.Add(indent(widgets.NewRows(
		newHint("Written as comments at the top. The file is public, so anyone can read them."),
		container.New(layout.NewFormLayout(), widget.NewLabel("Owner"), s.owner, widget.NewLabel("Review by"), s.review),
		result.view)))
	f.updaters = append(f.updaters, func() {
		s.owner.show(f.state.Owner)
		s.review.show(f.state.ReviewDate)
		if due, err := time.Parse(time.DateOnly, f.state.ReviewDate); err == nil && due.Before(time.Now()) {
			part.setSummary("Review due")
		} else {
			part.setSummary(cmp.Or(f.state.Owner, f.state.ReviewDate, "None"))
		}
	})
	return part.view
}
