package sitebar

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
)

// BannerDependencies is what the banner needs from its window.
type BannerDependencies struct {
	Dialogs *dialogs.Stack
	// PickFile prompts for a file to read.
	PickFile func(title string, onDone func(path string))
}

// A Banner is the bar above a new draft. It has no size while no prompt is pending.
type Banner struct {
	View *fyne.Container

	liveFilePrompt *liveFilePrompt
	mergePrompt    *mergePrompt
}

// NewBanner returns the bar for a session.
func NewBanner(s *session.Session, dependencies BannerDependencies) *Banner {
	p := &Banner{liveFilePrompt: newLiveFilePrompt(s, dependencies), mergePrompt: newMergePrompt(s, dependencies)}
	p.View = container.New(layout.NewCustomPaddedVBoxLayout(0), p.liveFilePrompt.view, p.mergePrompt.view)
	return p
}

// URLEntry returns the field for the site's URL.
func (p *Banner) URLEntry() fyne.Focusable { return p.liveFilePrompt.urlEntry }

// newBar returns a hidden, tinted bar.
func newBar(content fyne.CanvasObject) *fyne.Container {
	bar := widgets.WithBackground(fynetheme.ColorNameSelection, widgets.WithPadding(4, content))
	bar.Hide()
	return bar
}

// newMessageLabel returns a label for one or two lines of small text.
func newMessageLabel() *widget.Label {
	label := widgets.NewWrappedLabel("")
	label.SizeName = fynetheme.SizeNameCaptionText
	return label
}
