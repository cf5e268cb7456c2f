package dialogs

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"robotsmith/core/fileio"
	"robotsmith/core/sanitize"
)

var errExportOverOpenFile = errors.New("that is the file you are editing, and an export would replace it; choose another name")

// An ExportWriter writes the content of an export to out, off the UI goroutine.
type ExportWriter func(ctx context.Context, out io.Writer) error

// Export prompts for a path, with name as the default, and writes the file atomically. It shows the
// result, and refuses to replace an open document.
func (f *Files) Export(title, name string, write ExportWriter) {
	f.PickSavePath(title, name, func(path string) { f.ExportTo(path, func() {}, write) })
}

// ExportTo is like Export for an already selected path. It calls onDone on success.
func (f *Files) ExportTo(path string, onDone func(), write ExportWriter) {
	if f.System.IsBeingEdited(path) {
		f.Dialogs.ShowError("Nothing was exported", errExportOverOpenFile)
		return
	}
	displayName := sanitize.FormatExcerpt(filepath.Base(path), 60)
	f.ShowStatus("Exporting " + displayName + "…")
	f.Jobs.NewJob().Start(func(ctx context.Context) func() {
		err := fileio.SaveFunc(path, func(out io.Writer) error { return write(ctx, out) })
		if err != nil {
			return func() {
				f.ShowStatus("")
				f.Dialogs.ShowError("Nothing was exported", err)
			}
		}
		return func() {
			f.ShowStatus("Exported " + displayName + ".")
			onDone()
		}
	})
}

// ExportCSV is Export with a byte-order mark, without which Excel misreads UTF-8.
func (f *Files) ExportCSV(title, name string, write ExportWriter) {
	f.Export(title, name, func(ctx context.Context, out io.Writer) error {
		if _, err := io.WriteString(out, sanitize.ByteOrderMark); err != nil {
			return err
		}
		return write(ctx, out)
	})
}
