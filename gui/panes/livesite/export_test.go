package livesite

import "robotsmith/gui/widgets"

// Internals exported for the external tests.

func (p *Pane) RowCount() int                { return p.table.Length() }
func (p *Pane) OpenButton() *widgets.Button  { return p.open }
func (p *PagePane) Table() *widgets.RowTable { return p.table }
