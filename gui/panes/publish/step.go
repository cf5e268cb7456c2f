package publish

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/components"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// A stepStatus is the state of a step. It is shown by icon and text as well as by color.
type stepStatus int

const (
	statusPending stepStatus = iota
	statusDone
	statusWarning
	statusCritical
)

func (m stepStatus) getIcon() (fyne.Resource, fyne.ThemeColorName) {
	switch m {
	case statusDone:
		return fynetheme.ConfirmIcon(), theme.Allowed
	case statusWarning:
		return fynetheme.WarningIcon(), theme.Warning
	case statusCritical:
		return fynetheme.ErrorIcon(), theme.Error
	default:
		return nil, ""
	}
}

// A step is the layout that all four steps share: a title, a lead sentence, controls, a page, and
// navigation buttons.
type step struct {
	tab      *components.Tab
	status   *widgets.Cell // under its name in the list of steps
	icon     *widget.Icon
	title    *widget.RichText
	lead     *widget.Label
	controls *fyne.Container
	page     *richtext.Page
	back     *widgets.Button
	next     *widgets.Button
}

func newStep(name string, controls ...fyne.CanvasObject) *step {
	s := &step{
		status:   widgets.NewCell(widgets.CellContent{}),
		icon:     widget.NewIcon(nil),
		title:    widget.NewRichText(),
		lead:     widgets.NewWrappedLabel(""),
		controls: container.NewHBox(controls...),
		page:     richtext.NewPage(),
		back:     widgets.NewButton("Back", fynetheme.NavigateBackIcon(), nil),
		next:     widgets.NewButton("Next", fynetheme.NavigateNextIcon(), nil),
	}
	s.title.Wrapping = fyne.TextWrapWord
	s.next.IconPlacement = widget.ButtonIconTrailingText
	heading := widgets.NewBorder(nil, nil, container.New(iconLayout{}, s.icon), nil, s.title)
	text := container.New(layout.NewCustomPaddedVBoxLayout(-6), heading, s.lead)
	top := container.New(layout.NewCustomPaddedLayout(0, 0, 4, 4),
		widgets.NewRows(text, container.New(layout.NewCustomPaddedLayout(2, 4, 6, 0), s.controls)))
	footer := container.NewVBox(widget.NewSeparator(), container.NewHBox(layout.NewSpacer(), s.back, s.next))
	s.tab = components.NewTab(name, widgets.NewBorder(top, footer, nil, nil, s.page))
	s.tab.Focus = s.next
	return s
}

// connectNeighbors makes Back and Next select the neighbors of steps[index].
func (s *step) connectNeighbors(steps []*step, at int) {
	s.back.Hidden = at == 0
	s.next.Hidden = at == len(steps)-1
	if !s.back.Hidden {
		s.back.OnTapped = steps[at-1].tab.Activate
	}
	if !s.next.Hidden && s.next.OnTapped == nil {
		s.next.OnTapped = steps[at+1].tab.Activate
	}
}

// setHeading sets the title and the sentence under it.
func (s *step) setHeading(m stepStatus, title, lead string) {
	icon, color := m.getIcon()
	if icon != nil {
		icon = fynetheme.NewColoredResource(icon, color)
	}
	s.icon.SetResource(icon)
	s.title.Segments = []widget.RichTextSegment{widgets.NewHeadline(title, color)}
	s.title.Refresh()
	s.lead.SetText(lead)
	widgets.SetVisible(s.controls, true)
}

// setStatus sets the step's short status in the list of steps.
func (s *step) setStatus(m stepStatus, status string) {
	content := widgets.NewMutedCell(status)
	if m != statusPending {
		content.Icon, content.Color = m.getIcon()
	}
	s.status.Set(content)
}

// finish shows blocks, lays the step out, and makes first the default control. That control gets
// the focus if the previous default control had it.
func (s *step) finish(blocks []richtext.Block, canvas fyne.Canvas, first fyne.Focusable) {
	s.page.Set(blocks)
	s.next.Importance = widgets.SelectImportance(first == s.next)
	last := s.tab.Focus
	s.tab.Focus = first
	if !s.tab.Visible() {
		return
	}
	s.tab.Content.Refresh()
	isDetached := canvas.Focused() == nil || widgets.HasHiddenFocus(canvas)
	if canvas.Overlays().Top() == nil && (isDetached || canvas.Focused() == last) {
		canvas.Focus(first)
	}
}

func (s *step) showWaiting() {
	s.setHeading(statusPending, "Working it out…", "")
	s.setStatus(statusPending, "")
	widgets.SetVisible(s.controls, false)
	s.page.Set(nil)
}

// newStepList returns the list beside the pages: the steps, then the other sections.
func newStepList(steps []*step, sections []*components.Tab) fyne.CanvasObject {
	list := container.NewVBox()
	var entries []*widgets.Tappable
	add := func(tab *components.Tab, content fyne.CanvasObject) {
		entry := widgets.NewTappable(widgets.WithPadding(6, content), tab.Activate)
		entries = append(entries, entry)
		list.Add(entry)
		tab.OnShown(func() {
			for _, other := range entries {
				other.SetSelected(other == entry)
			}
		})
	}
	name := func(tab *components.Tab) fyne.CanvasObject {
		return widgets.NewCell(widgets.CellContent{Text: tab.Name, Style: fyne.TextStyle{Bold: true}})
	}
	for i, one := range steps {
		lines := container.New(layout.NewCustomPaddedVBoxLayout(-2), name(one.tab), one.status)
		add(one.tab, widgets.NewBorder(nil, nil, newNumberBadge(i+1), nil, lines))
	}
	list.Add(widgets.WithPadding(6, widget.NewSeparator()))
	for _, section := range sections {
		add(section, name(section))
	}
	return list
}

func newNumberBadge(number int) fyne.CanvasObject {
	const size = 28
	digit := widgets.NewCell(widgets.CellContent{
		Text:  strconv.Itoa(number),
		Color: fynetheme.ColorNameForegroundOnPrimary,
		Style: fyne.TextStyle{Bold: true},
		Align: fyne.TextAlignCenter,
	})
	disc := container.NewStack(widgets.NewBackground(fynetheme.ColorNamePrimary, size/2), digit)
	return container.NewCenter(widgets.WithMinSize(size, size, disc))
}

// An iconLayout puts an icon beside the first line of a title. Without an icon it reserves no
// space.
type iconLayout struct{}

const titleIconSize = 26

func (iconLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	if objects[0].(*widget.Icon).Resource == nil {
		return fyne.NewSize(-fynetheme.Padding(), 0)
	}
	return fyne.NewSquareSize(titleIconSize)
}

func (iconLayout) Layout(objects []fyne.CanvasObject, _ fyne.Size) {
	objects[0].Move(fyne.NewPos(4, 6))
	objects[0].Resize(fyne.NewSquareSize(titleIconSize))
}
