package urllist

import (
	"fyne.io/fyne/v2"

	"robotsmith/gui/widgets"
)

// Internals exported for the external tests.

func (p *Pane) Grid() *widgets.Grid       { return p.grid }
func (p *Pane) Filter() *widgets.DropDown { return p.filter }
func (p *Pane) Search() *widgets.Entry    { return p.search }
func (p *Pane) Rules() *widgets.RowTable  { return p.rules }
func (p *Pane) ShowRules()                { p.showRules(true) }
func (p *Pane) Cancel()                   { p.cancel() }

func (p *Pane) SizeBy() *widgets.DropDown    { return p.treemapPanel.sizeBy }
func (p *Pane) SelectTile(index int)         { p.treemapPanel.selectTile(index) }
func (p *Pane) AllowItems() []*fyne.MenuItem { return p.buildAccessItems(allowThis) }
func (p *Pane) BlockItems() []*fyne.MenuItem { return p.buildAccessItems(blockThis) }
