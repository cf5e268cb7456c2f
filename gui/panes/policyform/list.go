package policyform

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/policy"
	"robotsmith/core/textformat"
	"robotsmith/gui/widgets"
)

// A valueList shows values, each with a remove button, above a field that adds one. A long list is
// truncated, and the field also filters it.
type valueList struct {
	view   *fyne.Container
	rows   *fyne.Container
	field  *input
	remove func(value string)

	values, shown []string
	hidden        int
}

// A listChange returns the policy that adds or removes one value.
type listChange func(state policy.State, value string) policy.Policy

const maxVisibleValues = 6

func (f *Pane) newValueList(placeholder string, add, remove listChange) *valueList {
	l := &valueList{rows: container.New(layout.NewCustomPaddedVBoxLayout(0)), field: f.newInput(placeholder)}
	l.remove = func(value string) {
		expected := func(state policy.State) policy.Policy { return remove(state, value) }
		f.submit(request{buildPolicy: expected, feedback: l.field.feedback})
		widgets.Focus(l.field.Entry) // the focused button is about to be removed
	}
	submit := func() { l.field.submit(add) }
	l.field.OnSubmitted = func(string) { submit() }
	l.field.onChanged = l.draw
	adding := widgets.NewBorder(nil, nil, nil, widgets.NewButton("Add", nil, submit), l.field.Entry)
	l.view = widgets.NewRows(l.rows, adding, l.field.feedback.view)
	return l
}

func (l *valueList) newRow(value string) fyne.CanvasObject {
	remove := widgets.NewButton("", fynetheme.DeleteIcon(), func() { l.remove(value) })
	remove.Importance = widget.LowImportance
	text := widgets.NewCell(widgets.CellContent{Text: value, Style: fyne.TextStyle{Monospace: true}, KeepEnd: true})
	return widgets.NewBorder(nil, nil, nil, remove, text)
}

func (l *valueList) setValues(values []string) {
	l.values = values
	l.draw()
}

func (l *valueList) draw() {
	shown := l.values
	search := strings.TrimSpace(l.field.Text)
	if len(shown) > maxVisibleValues && search != "" {
		shown = slices.DeleteFunc(slices.Clone(shown), func(v string) bool { return !strings.Contains(v, search) })
	}
	shown = shown[:min(len(shown), maxVisibleValues)]
	hidden := len(l.values) - len(shown)
	if slices.Equal(shown, l.shown) && hidden == l.hidden {
		return
	}
	if !slices.Equal(shown, l.shown) || (hidden == 0) != (l.hidden == 0) {
		l.rows.Objects = nil
		for _, value := range shown {
			l.rows.Objects = append(l.rows.Objects, l.newRow(value))
		}
	}
	l.rows.Objects = l.rows.Objects[:len(shown)]
	if hidden > 0 {
		more := widgets.NewMutedCell(textformat.FormatCount(hidden, "other") + "; type below to find one")
		l.rows.Objects = append(l.rows.Objects, widgets.NewCell(more))
	}
	l.shown, l.hidden = shown, hidden
	l.view.Refresh()
}
