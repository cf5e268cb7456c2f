package workspace

import (
	"time"

	"robotsmith/core/workspace"
)

// FireHourlyTimer runs the hourly check.
func (p *Pane) FireHourlyTimer() { p.runHourlyCheck(time.Now().Add(time.Hour)) }

// SelectSite selects the row of a site.
func (p *Pane) SelectSite(address string) {
	for i, row := range p.list.shown {
		if row.Origin == address {
			p.list.grid.SelectCell(i, 0)
		}
	}
}

// TypeAddresses lets tests find the field by this method.
func (b *originListField) TypeAddresses(text string) { b.SetText(text) }

// ShowTable shows a table as if it had just been read.
func (p *Pane) ShowTable(table workspace.Table) { p.show(table) }
