package urllist

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/urlcheck"
	"robotsmith/core/urllist"
	"robotsmith/gui/job"
	"robotsmith/gui/widgets"
)

const (
	sizeByPages = "Pages"
	// A list with fewer URLs than minTreemapURLs is readable without a treemap.
	minTreemapURLs = 20
)

// A treemapPanel shows the site by path prefix, and filters the table to the clicked tile.
type treemapPanel struct {
	pane *Pane
	view *fyne.Container

	back                *widgets.Button
	scopeLabel, caption *widgets.Cell
	crawler, sizeBy     *widgets.DropDown
	shown               *widgets.CheckBox
	tiles               *treemap
	body                *fyne.Container

	breadcrumbs  []urlcheck.Scope // the opened path prefixes, the outermost first
	selected     *urlcheck.Scope  // a leaf tile of the last opened prefix
	partition    *partition       // the data of the tiles; it may lag behind the table
	partitioning *job.Job
}

// newTreemapPanel appends buttons to its toolbar.
func newTreemapPanel(p *Pane, buttons ...fyne.CanvasObject) *treemapPanel {
	c := &treemapPanel{
		pane:         p,
		scopeLabel:   widgets.NewCell(widgets.CellContent{}),
		caption:      widgets.NewCell(widgets.CellContent{}),
		partitioning: p.session.NewSiteJob(),
	}
	c.back = widgets.NewButton("Back", fynetheme.NavigateBackIcon(), c.goBack)
	c.crawler = widgets.NewDropDown(nil, func(string) { c.update() })
	c.sizeBy = widgets.NewDropDown(nil, c.selectWeightColumn)
	c.shown = widgets.NewCheckBox("Picture", func(bool) { c.update() })
	c.tiles = newTreemap(c.selectTile, c.describeTile)
	c.body = widgets.NewBorder(nil, c.caption, nil, nil, c.tiles)
	controls := []fyne.CanvasObject{
		c.shown, widget.NewLabel("for"), widgets.WithMinSize(170, 0, c.crawler), widget.NewLabel("by"), widgets.WithMinSize(130, 0, c.sizeBy),
	}
	bar := widgets.NewBorder(nil, nil, c.back, container.NewHBox(append(controls, buttons...)...), widgets.WithMinSize(100, 0, c.scopeLabel))
	c.view = widgets.NewBorder(container.NewHScroll(widgets.WithPadding(2, bar)), nil, nil, nil, c.body)
	return c
}

// reset clears the panel for list, which may be nil.
func (c *treemapPanel) reset(list *urllist.List) {
	c.partitioning.Cancel()
	c.breadcrumbs, c.selected, c.partition = nil, nil, nil
	c.tiles.setTiles(nil)
	c.caption.Set(widgets.CellContent{})
	widgets.SetVisible(c.view, list != nil)
	if list == nil {
		return
	}
	c.shown.Checked = list.Len() >= minTreemapURLs || list.Measure.IsSet()
	c.shown.Refresh()
	c.showWeightColumn(list)
	c.update()
}

// showWeightColumn offers the list's numeric columns, with its weight column selected.
func (c *treemapPanel) showWeightColumn(list *urllist.List) {
	if list == nil {
		return
	}
	c.sizeBy.Options = []string{sizeByPages}
	c.sizeBy.Selected = sizeByPages
	for _, column := range list.NumberColumns {
		label := column.Label
		if slices.Contains(c.sizeBy.Options, label) {
			label += " (" + column.Key + ")"
		}
		c.sizeBy.Options = append(c.sizeBy.Options, label)
		if column.Key == list.WeightKey {
			c.sizeBy.Selected = label
		}
	}
	c.sizeBy.Refresh()
}

// selectWeightColumn reads the list again if another column becomes the weight.
func (c *treemapPanel) selectWeightColumn(label string) {
	list, column := c.pane.list(), slices.Index(c.sizeBy.Options, label)-1
	if list != nil && column >= 0 && column < len(list.NumberColumns) && list.NumberColumns[column].Key != list.WeightKey {
		c.pane.reloadWithWeight(list.NumberColumns[column].Key)
		return
	}
	c.update()
}

// getPrefix returns the path prefix that is divided into tiles.
func (c *treemapPanel) getPrefix() urlcheck.Scope {
	if len(c.breadcrumbs) == 0 {
		return urlcheck.Scope{}
	}
	return c.breadcrumbs[len(c.breadcrumbs)-1]
}

// getScope returns the path scope that the table shows, or nil for the whole site.
func (c *treemapPanel) getScope() *urlcheck.Scope {
	if c.selected != nil || len(c.breadcrumbs) == 0 {
		return c.selected
	}
	return new(c.getPrefix())
}

func (c *treemapPanel) selectTile(index int) {
	if !c.partition.options.Scope.Equal(c.getPrefix()) {
		return // these tiles are about to be replaced
	}
	part := c.partition.parts[index]
	wasSelected := c.selected != nil && c.selected.Equal(part.Scope)
	c.selected = nil
	if part.HasMultiplePaths {
		c.breadcrumbs = append(c.breadcrumbs, part.Scope)
	} else if !wasSelected {
		c.selected = &part.Scope
	}
	c.showScope()
}

func (c *treemapPanel) goBack() {
	if c.selected != nil {
		c.selected = nil
	} else if len(c.breadcrumbs) > 0 {
		c.breadcrumbs = c.breadcrumbs[:len(c.breadcrumbs)-1]
	}
	c.showScope()
}

func (c *treemapPanel) showScope() {
	c.pane.grid.Row = -1 // so that Allow This and Block This apply to the path prefix
	c.pane.rearrange()
	c.update()
}

// update recomputes the tiles for the current table.
func (c *treemapPanel) update() {
	c.updateBar()
	t := c.pane.table
	if t == nil || !c.shown.Checked {
		c.partitioning.Cancel()
		return
	}
	q := urlcheck.PartitionOptions{Scope: c.getPrefix(), Column: t.findColumn(c.crawler.Selected), ByWeight: c.sizeBy.Selected != sizeByPages}
	if c.partition.matchesOptions(t, q) {
		c.partitioning.Cancel()
		c.draw()
		return
	}
	c.partitioning.Start(func(ctx context.Context) func() {
		d := &partition{table: t, options: q}
		var err error
		if d.parts, d.whole, err = t.results.PartitionScope(ctx, q, t.changes); err != nil {
			return nil
		}
		return func() {
			c.partition = d
			c.draw()
		}
	})
}

func (c *treemapPanel) updateBar() {
	scope := c.getScope()
	widgets.SetEnabled(c.back, scope != nil)
	name := formatScope(urlcheck.Scope{})
	if scope != nil {
		name = formatScope(*scope)
	}
	c.scopeLabel.Set(widgets.CellContent{Text: name, Style: fyne.TextStyle{Bold: true}, KeepEnd: true})
	if c.body.Visible() != c.shown.Checked {
		widgets.SetVisible(c.body, c.shown.Checked)
		c.pane.Tab.Content.Refresh()
	}
	if t := c.pane.table; t != nil {
		c.crawler.Options = crawler.ListTokens(t.results.Crawlers)
		if t.findColumn(c.crawler.Selected) < 0 {
			c.crawler.Selected = c.crawler.Options[max(0, t.findColumn(googleToken))]
		}
		c.crawler.Refresh()
	}
}

func (c *treemapPanel) draw() {
	c.tiles.setTiles(c.partition.buildTiles(c.selected))
	c.describeTile(-1)
}

// describeTile describes the hovered tile, or else the selected one, or else all tiles.
func (c *treemapPanel) describeTile(index int) {
	d := c.partition
	if d == nil {
		return
	}
	if index < 0 && c.selected != nil {
		index = slices.IndexFunc(d.parts, func(part urlcheck.Partition) bool { return part.Scope.Equal(*c.selected) })
	}
	part := d.whole
	if index >= 0 {
		part = d.parts[index]
	}
	c.caption.Set(widgets.CellContent{Text: d.formatCaption(part)})
}
