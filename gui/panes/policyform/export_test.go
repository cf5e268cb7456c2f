package policyform

import (
	"fyne.io/fyne/v2/container"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/gui/widgets"
)

// Internals exported for the external tests.

const FollowsPurpose = followsPurpose

func (p *Pane) Preset() *widgets.DropDown                 { return p.preset }
func (p *Pane) PrivateField() *widgets.Entry              { return p.private.field.Entry }
func (p *Pane) OwnerField() *field                        { return p.settings.owner }
func (p *Pane) ReviewField() *field                       { return p.settings.review }
func (p *Pane) Scroll() *container.Scroll                 { return p.scroll }
func (p *Pane) Messages() []*message                      { return p.messages }
func (p *Pane) Signal(kind robots.Kind) *widgets.CheckBox { return p.settings.signals[kind] }
func (p *Pane) AccessMode(purpose crawler.Purpose) *widgets.DropDown {
	return p.purposes[purpose].accessMode
}

func (p *Pane) CrawlerAccessMode(token string) *widgets.DropDown {
	return p.purposes[crawler.ResolveToken(token).Purpose].selectors[token]
}
