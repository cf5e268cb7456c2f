// Package sitebar holds the site name button, and the banner above a new draft. The banner asks
// whether the site already has a robots.txt, since publishing the draft would overwrite its rules,
// and then offers to merge the draft's policy into that file.
package sitebar

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/livesite"
	"robotsmith/core/sanitize"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets"
)

// SiteNameDependencies is what the button needs from its window.
type SiteNameDependencies struct {
	Dialogs *dialogs.Stack
}

// A SiteName is a button with the site's host.
type SiteName struct {
	View fyne.CanvasObject

	session      *session.Session
	dependencies SiteNameDependencies
	button       *widgets.Button
}

// NewSiteName returns the button for a session.
func NewSiteName(s *session.Session, dependencies SiteNameDependencies) *SiteName {
	p := &SiteName{session: s, dependencies: dependencies}
	p.button = widgets.NewButton("", fynetheme.MenuDropDownIcon(), p.Prompt)
	p.button.IconPlacement = widget.ButtonIconTrailingText
	p.button.Importance = widget.LowImportance
	p.View = p.button
	s.On(session.OriginChanged, p.show)
	p.show()
	return p
}

func (p *SiteName) show() {
	name := sanitize.FormatExcerpt(p.session.Site().Host, 32)
	p.button.SetText(cmp.Or(name, "Name the Site"))
}

// Prompt asks for the site's URL.
func (p *SiteName) Prompt() {
	const width = 440
	address := widgets.NewEntry("Such as example.com")
	address.SetText(p.session.Site().Origin)
	errorCell := widgets.NewCell(widgets.CellContent{})
	description := widgets.NewParagraph("It goes into the title, the checks and the review, and is remembered for this file. "+
		"Nothing is fetched.", width)
	var dialog *dialogs.Dialog
	set := func() {
		if err := p.setOrigin(address.Text); err != nil {
			errorCell.Set(widgets.NewWarningCell(prompt.FormatError(err)))
			return
		}
		dialog.Close()
	}
	dialog = p.dependencies.Dialogs.Show("The site's address", container.NewVBox(description, address, errorCell),
		dialogs.CancelChoice,
		dialogs.Choice{Label: "Set", Primary: true, StaysOpen: true, Action: set})
	dialog.Focus(address)
	address.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (p *SiteName) setOrigin(text string) error {
	if strings.TrimSpace(text) == "" {
		p.session.ClearOrigin()
		return nil
	}
	target, err := livesite.ParseTarget(text)
	if err == nil {
		p.session.SetOrigin(target)
	}
	return err
}
