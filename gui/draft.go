package gui

import (
	"context"
	"io"

	"robotsmith/gui/panes/report"
)

// copyDraft puts the whole text on the clipboard.
func (w *Window) copyDraft() {
	w.Session.File.ConfirmExport("Copy Anyway", func(text string) {
		w.app.fyne.Clipboard().SetContent(text)
		w.Status.ShowMessage("Copied the whole draft to the clipboard.")
	})
}

// exportDraft writes a copy of the text without changing the document's path.
func (w *Window) exportDraft() {
	w.Session.File.ConfirmExport("Export Anyway", func(text string) {
		w.files.Export("Export Draft", "robots-draft.txt", func(_ context.Context, out io.Writer) error {
			_, err := io.WriteString(out, text)
			return err
		})
	})
}

func (w *Window) exportReport() {
	report.Show(w.Session, report.Dependencies{Dialogs: w.Dialogs, Files: w.files, Names: w.app.customCrawlers, Logs: w.Panes.Logs.NewReportFunc})
}
