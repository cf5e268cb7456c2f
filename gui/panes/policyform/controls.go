package policyform

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

// indent aligns object with the title of the enclosing collapsible.
func indent(object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(0, 0, 20, 0), object)
}

func newFormLabel(text string) *widget.Label {
	return widget.NewLabelWithStyle(text, fyne.TextAlignLeading, fyne.TextStyle{Bold: true})
}

// newHint returns a small label in the secondary color.
func newHint(text string) fyne.CanvasObject {
	rich := widget.NewRichText(&widget.TextSegment{Text: text, Style: widget.RichTextStyle{
		ColorName: theme.Muted, SizeName: fynetheme.SizeNameCaptionText,
	}})
	rich.Wrapping = fyne.TextWrapWord
	return widgets.TrimVerticalPadding(widgets.NewRefreshBoundary(rich))
}

// A message is a line of feedback under a control. It has no size while empty.
type message struct {
	view  *fyne.Container
	label *widget.Label
}

func newMessage() *message {
	m := &message{label: widgets.NewWrappedLabel("")}
	m.label.SizeName = fynetheme.SizeNameCaptionText
	m.view = widgets.TrimVerticalPadding(m.label)
	m.view.Hide()
	return m
}

func (m *message) showNote(text string) { m.show(text, widget.MediumImportance) }

// add appends text, so that each of several rapid changes gets its feedback.
func (m *message) add(text string, importance widget.Importance) {
	if m.label.Text == "" {
		m.show(text, importance)
		return
	}
	if strings.Contains(m.label.Text, text) {
		return
	}
	if m.label.Importance == widget.DangerImportance {
		importance = widget.DangerImportance
	}
	m.show(m.label.Text+"\n"+text, importance)
}
func (m *message) clear() { m.show("", widget.MediumImportance) }

// clearError clears an error message once the rejected value has left its field.
func (m *message) clearError() {
	if m.label.Importance == widget.DangerImportance {
		m.clear()
	}
}

func (m *message) show(text string, importance widget.Importance) {
	if m.label.Text != text {
		m.label.Text = text
		m.label.Importance = importance
		m.label.Refresh()
		widgets.SetVisible(m.view, text != "")
	}
}

// A collapsible is a title that expands to show its body.
type collapsible struct {
	view    *fyne.Container
	body    *fyne.Container
	toggle  *widgets.Button
	summary *widgets.Cell // beside the title, unless a control is there
	onOpen  func()
}

// newCollapsible returns a collapsed section. alwaysVisible stays under the title in both states.
func newCollapsible(title string, control fyne.CanvasObject, alwaysVisible ...fyne.CanvasObject) *collapsible {
	f := &collapsible{body: widgets.NewRows(), summary: widgets.NewCell(widgets.CellContent{})}
	f.toggle = widgets.NewButton(title, fynetheme.MenuExpandIcon(), func() { f.setOpen(f.body.Hidden) })
	f.toggle.Importance = widget.LowImportance
	f.toggle.Alignment = widget.ButtonAlignLeading
	f.body.Hide()
	head := widgets.NewBorder(nil, nil, f.toggle, nil, f.summary)
	if control != nil {
		head = widgets.NewBorder(nil, nil, f.toggle, control, nil)
	}
	f.view = widgets.NewRows(slices.Concat([]fyne.CanvasObject{head}, alwaysVisible, []fyne.CanvasObject{f.body})...)
	return f
}

func (f *collapsible) setOpen(open bool) {
	f.body.Hidden = !open
	if open {
		f.toggle.SetIcon(fynetheme.MenuDropDownIcon())
	} else {
		f.toggle.SetIcon(fynetheme.MenuExpandIcon())
	}
	if open && f.onOpen != nil {
		f.onOpen()
	}
	f.view.Refresh()
}

func (f *collapsible) setSummary(text string) { f.setColoredSummary(theme.Muted, text) }

func (f *collapsible) setColoredSummary(color fyne.ThemeColorName, text string) {
	f.summary.Set(widgets.CellContent{Text: text, Color: color, Align: fyne.TextAlignTrailing})
}
