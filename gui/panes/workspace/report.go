package workspace

import (
	"context"
	"io"
	"time"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/workspace"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/widgets"
)

const (
	htmlFormatLabel = "Web page, to read or print"
	csvFormatLabel  = "Spreadsheet (CSV)"
)

func (p *Pane) promptForReport() {
	table := p.table
	clients := append([]string{""}, workspace.ListClients(table.Rows)...)
	labels := []string{"All sites"}
	for i, client := range clients[1:] {
		// The number distinguishes names that are equal, or equal after truncation.
		labels = append(labels, textformat.FormatNumber(i+1)+". "+sanitize.FormatExcerpt(client, 50))
	}
	source := widgets.NewDropDown(labels, nil)
	source.SetSelectedIndex(0)
	format := widgets.NewDropDown([]string{htmlFormatLabel, csvFormatLabel}, nil)
	format.SetSelected(htmlFormatLabel)
	export := func() {
		report, err := table.BuildReport(clients[source.SelectedIndex()], time.Now())
		switch {
		case err != nil:
			p.dependencies.Dialogs.ShowError("Nothing was exported", err)
		case format.Selected == csvFormatLabel:
			p.dependencies.Files.ExportCSV("Export the Report", "robots-report.csv", func(_ context.Context, out io.Writer) error { return report.WriteCSV(out) })
		default:
			p.dependencies.Files.Export("Export the Report", "robots-report.html", func(_ context.Context, out io.Writer) error { return report.WriteHTML(out) })
		}
	}
	p.dependencies.Dialogs.Show("Report", container.NewVBox(
		widgets.NewParagraph("It tells what the last check found. A client's report holds nothing about any other site.", formWidth),
		container.New(layout.NewFormLayout(), widget.NewLabel("For"), source, widget.NewLabel("As"), format)),
		dialogs.CancelChoice, dialogs.Choice{Label: "Export…", Primary: true, Action: export})
}
