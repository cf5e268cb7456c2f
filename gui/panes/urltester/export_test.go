package urltester

import (
	"fyne.io/fyne/v2"

	"robotsmith/core/crawler"
	"robotsmith/gui/components"
)

// Internals exported for the external tests.

var (
	Columns    = testerColumns
	BuildCells = buildCells
)

func (p *Pane) Rows() []crawler.Evaluation          { return p.rows }
func (p *Pane) Reasons() fyne.CanvasObject          { return p.reasons }
func (p *Pane) Table() fyne.CanvasObject            { return p.table.View }
func (p *Pane) Chooser() *components.CrawlerChooser { return p.chooser }
