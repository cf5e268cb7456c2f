package gui

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/parallel"
	"robotsmith/core/sanitize"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/widgets/richtext"
	"robotsmith/internal/version"
)

// maxErrorLogSize is the size limit of the error log in bytes. The oldest records are removed first.
const maxErrorLogSize = 128 << 10

// An errorLog is the path of the log file. Each Write adds one record, which is one line.
type errorLog string

func (l errorLog) Write(record []byte) (int, error) {
	existing, _ := os.ReadFile(string(l)) // the first record creates the file
	text := string(existing) + string(record)
	for len(text) > maxErrorLogSize {
		_, text, _ = strings.Cut(text, "\n")
	}
	if err := os.MkdirAll(filepath.Dir(string(l)), 0o700); err != nil {
		return 0, err
	}
	return len(record), fileio.Save(string(l), text)
}

// reportPanic logs a job's panic and tells the user. A repeat of the same stack gets only a status
// message, because a panic in the analysis recurs on every keystroke.
func (w *Window) reportPanic(recovered *parallel.Panic) {
	w.Status.ShowMessage("A task failed because of an error in Robotsmith. See Help > Open Error Log.")
	if w.reportedStacks[recovered.Stack] {
		return
	}
	w.reportedStacks[recovered.Stack] = true
	w.app.logger.Error("panic in a background job", "version", version.Number, "os", w.app.desktop.GOOS, "panic", recovered)
	if w.jobs.Context().Err() != nil {
		return // the window has closed
	}
	w.Dialogs.Ask("A task could not be finished",
		"Robotsmith ran into an error of its own, so the results shown may be missing or out of date. "+
			"Your text is still here. Save it, and then restart Robotsmith.\n\n"+
			"If you report this, please include the error log from the Help menu.",
		dialogs.Choice{Label: "Open Error Log", Action: w.showErrorLog}, dialogs.CloseChoice)
}

// showErrorLog shows the records of the error log, newest first.
func (w *Window) showErrorLog() {
	path := w.app.desktop.ErrorLogPath
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		w.Dialogs.Ask("Error log", "No errors have been recorded.", dialogs.CloseChoice)
		return
	} else if err != nil {
		w.Dialogs.ShowError("The error log was not opened", err)
		return
	}
	blocks := []richtext.Block{richtext.NewParagraph(richtext.Muted(sanitize.Escape(path)))}
	for _, record := range slices.Backward(slices.Collect(strings.Lines(string(content)))) {
		// slog escapes the line breaks of the stack.
		lines := strings.Split(strings.TrimSpace(record), `\n`)
		for i, line := range lines {
			lines[i] = sanitize.Escape(line)
		}
		blocks = append(blocks, richtext.NewSection(richtext.Code(strings.Join(lines, "\n"))))
	}
	copyLog := func() { w.app.fyne.Clipboard().SetContent(string(content)) }
	w.Dialogs.ShowPage("Error log", blocks, dialogs.Choice{Label: "Copy", Action: copyLog}, dialogs.CloseChoice)
}
