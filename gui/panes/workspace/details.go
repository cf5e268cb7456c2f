package workspace

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/platform"
	"robotsmith/core/sanitize"
	"robotsmith/core/workspace"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// details shows the selected site and its actions.
type details struct {
	view fyne.CanvasObject

	row            *workspace.Row // nil for none
	title          *widgets.Cell
	page           *richtext.Page
	spacer         *canvas.Rectangle // sets the page's height
	buttons        *fyne.Container
	markSeenButton *widgets.Button
}

func newDetails(p *Pane) *details {
	d := &details{title: widgets.NewCell(widgets.CellContent{}), page: richtext.NewPage(), spacer: &canvas.Rectangle{}}
	button := func(label string, icon fyne.Resource, action func(*workspace.Row)) *widgets.Button {
		return widgets.NewButton(label, icon, func() {
			if d.row != nil {
				action(d.row)
			}
		})
	}
	d.markSeenButton = button("Mark as Seen", fynetheme.ConfirmIcon(), p.markSeen)
	d.buttons = container.NewHBox(d.markSeenButton,
		button("Open in Editor", fynetheme.DocumentCreateIcon(), p.openInEditor),
		button("History…", fynetheme.HistoryIcon(), func(row *workspace.Row) { p.showHistory(row, defaultVersionLimit) }),
		button("Settings…", fynetheme.SettingsIcon(), p.promptForSettings))
	heading := widgets.WithPadding(4, widgets.NewBorder(nil, nil, nil, d.buttons, d.title))
	d.view = widgets.NewBorder(widget.NewSeparator(), nil, nil, nil,
		widgets.WithBackground(widgets.CardColor, widgets.NewBorder(heading, nil, nil, nil, container.NewStack(d.spacer, d.page))))
	return d
}

func (d *details) show(row *workspace.Row) {
	d.row = row
	widgets.SetVisible(d.buttons, row != nil)
	if row == nil {
		d.title.Set(widgets.CellContent{})
		d.setPage([]richtext.Block{richtext.NewParagraph(richtext.Muted("No site matches. Clear the search, or choose “All sites”."))})
		return
	}
	title := row.Label()
	if row.Client != "" {
		title += " · " + row.Client
	}
	if named, err := platform.Lookup(row.Platform); err == nil {
		title += " · " + named.Name
	}
	d.title.Set(widgets.CellContent{Text: title, Style: fyne.TextStyle{Bold: true}})
	widgets.SetVisible(d.markSeenButton, row.HasUnseenChange())
	var blocks []richtext.Block
	for _, problem := range row.Problems {
		icon, color := getSeverityStyle(problem.Severity)
		blocks = append(blocks, richtext.WithIcon(icon, color, richtext.Bold(problem.Title+". "), richtext.Plain(problem.Detail)))
	}
	if len(blocks) == 0 {
		icon, color := getSeverityStyle(workspace.SeverityNone)
		blocks = append(blocks, richtext.WithIcon(icon, color, richtext.Plain("Nothing needs attention.")))
	}
	for _, line := range workspace.DescribeSpec(row.Exceptions) {
		blocks = append(blocks, richtext.Indented(richtext.Muted("Exception to the house policy. "+line)))
	}
	d.setPage(blocks)
}

// setPage resizes the page to fit blocks, within the height that the table does not need.
func (d *details) setPage(blocks []richtext.Block) {
	const minimum, maximum, narrowest = 60, 190, 600
	d.page.Open(blocks)
	height := max(minimum, min(d.page.HeightAt(max(d.page.Size().Width, narrowest)), maximum))
	d.spacer.SetMinSize(fyne.NewSize(0, height))
	d.spacer.Refresh()
}

func (p *Pane) markSeen(row *workspace.Row) {
	p.store(func(ctx context.Context, store *workspace.Workspace) error {
		return store.MarkSeen(ctx, row.Site, row.LastCheck.ChangedAt)
	}, p.showNotSaved, nil)
}

func newWarningBlock(subject, text string) richtext.Block {
	return richtext.Caution(richtext.Bold(sanitize.Escape(subject)+": "), richtext.Plain(sanitize.Escape(text)))
}
