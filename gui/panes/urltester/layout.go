package urltester

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"robotsmith/gui/widgets"
)

const (
	reasonsWidth  = 218
	minPathWidth  = 180
	minTableWidth = 430 // the width at which tokens are still distinguishable
)

// resultsLayout puts the reasons beside the table, or under it in a narrow pane.
type resultsLayout struct{}

func (resultsLayout) MinSize(parts []fyne.CanvasObject) fyne.Size { return parts[0].MinSize() }

func (resultsLayout) Layout(parts []fyne.CanvasObject, size fyne.Size) {
	table, reasons := parts[0], parts[1]
	if size.Width >= minTableWidth+reasonsWidth {
		table.Resize(size.SubtractWidthHeight(reasonsWidth, 0))
		reasons.Move(fyne.NewPos(table.Size().Width, 0))
		reasons.Resize(fyne.NewSize(reasonsWidth, size.Height))
		return
	}
	height := size.Height / 3
	table.Resize(size.SubtractWidthHeight(0, height))
	reasons.Move(fyne.NewPos(0, table.Size().Height))
	reasons.Resize(fyne.NewSize(size.Width, height))
}

// controlsLayout puts the path field, the scope and the crawler search in a row. In a narrow pane,
// as beside the help, the search shrinks before the path field.
type controlsLayout struct{}

func (controlsLayout) MinSize(parts []fyne.CanvasObject) fyne.Size {
	return parts[1].MinSize().Max(parts[0].MinSize()).AddWidthHeight(minPathWidth, 0)
}

func (controlsLayout) Layout(parts []fyne.CanvasObject, size fyne.Size) {
	path, scope, finder := parts[0], parts[1], parts[2]
	right := size.Width
	setBounds := func(part fyne.CanvasObject) {
		right -= part.MinSize().Width
		part.Move(fyne.NewPos(right, 0))
		part.Resize(fyne.NewSize(part.MinSize().Width, size.Height))
		right -= theme.Padding()
	}
	fits := size.Width >= minPathWidth+scope.MinSize().Width+finder.MinSize().Width
	if fits {
		setBounds(finder)
	}
	if fits != finder.Visible() {
		widgets.SetVisible(finder, fits)
	}
	setBounds(scope)
	path.Resize(fyne.NewSize(right, size.Height))
}
