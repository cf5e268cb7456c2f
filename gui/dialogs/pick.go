package dialogs

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2/widget"

	"robotsmith/core/fileio"
	"robotsmith/core/sanitize"
	"robotsmith/gui/job"
	"robotsmith/gui/preferences"
)

// A FileRequest describes a file dialog.
type FileRequest struct {
	Title          string
	StartDirectory string // in the format of formatStartDirectory, or ""
	Save           bool   // choose where to write; the dialog asks before replacing a file
	Name           string // the name that a Save dialog proposes
	// SelectDirectory selects a directory instead of a file.
	SelectDirectory bool
}

// A FilePicker shows the system's file dialog and returns the chosen path, or "" if
// the user cancelled. It is called off the UI goroutine, one call at a time.
type FilePicker func(FileRequest) (path string, err error)

// A SystemPicker is the native file dialog, shared by all windows.
type SystemPicker struct {
	GOOS        string // the value of runtime.GOOS
	Picker      FilePicker
	Scheduler   job.Scheduler
	Preferences preferences.Store
	// IsBeingEdited reports whether any window has the file open.
	IsBeingEdited func(path string) bool

	isOpen bool // a second native dialog would crash GTK
}

// Files shows file dialogs for one window.
type Files struct {
	System  *SystemPicker
	Dialogs *Stack
	Jobs    *job.Group
	// ShowStatus shows a transient status message. An empty message clears it.
	ShowStatus func(message string)
	// DocumentPath returns the open document's file, or "". Dialogs start beside it.
	DocumentPath func() string
}

// PickFile prompts for a file to read, and calls onDone unless the user cancels.
func (f *Files) PickFile(title string, onDone func(path string)) {
	f.showPicker(FileRequest{Title: title}, onDone)
}

// PickDirectory prompts for a directory, and calls onDone unless the user cancels.
func (f *Files) PickDirectory(title string, onDone func(path string)) {
	f.showPicker(FileRequest{Title: title, SelectDirectory: true}, onDone)
}

// PickSavePath asks where to write a file. Exports use Export instead.
func (f *Files) PickSavePath(title, name string, onDone func(path string)) {
	f.showPicker(FileRequest{Title: title, Save: true, Name: name}, onDone)
}

func (f *Files) showPicker(request FileRequest, onDone func(path string)) {
	system := f.System
	if system.isOpen {
		f.ShowStatus("Another file dialog is open. Close it first.")
		return
	}
	directory := system.Preferences.LastDirectory()
	if path := f.DocumentPath(); path != "" {
		directory = filepath.Dir(path)
	}
	request.StartDirectory = formatStartDirectory(system.GOOS, directory)
	// The native dialog is not modal. The overlay prevents edits, and explains why if the dialog
	// opens behind the window.
	system.isOpen = true
	noun := "file"
	if request.SelectDirectory {
		noun = "folder"
	}
	overlay := f.Dialogs.Show(request.Title, widget.NewLabel("Choose a "+noun+" in the dialog that has opened."))
	pickerJob := f.Jobs.NewJob()
	pickerJob.OnPanic = overlay.Close
	pickerJob.Start(func(context.Context) func() {
		defer system.Scheduler.Post(func() { system.isOpen = false }) // even if the window has closed
		chosen, err := system.Picker(request)
		path := chosen
		if request.Save && chosen != "" {
			path = addMissingExtension(system.GOOS, chosen, request.Name)
		}
		needsConfirmation := path != chosen && fileio.Exists(path)
		accept := func() {
			system.Preferences.SetLastDirectory(filepath.Dir(path))
			onDone(path)
		}
		return func() {
			overlay.Close()
			switch {
			case err != nil:
				f.Dialogs.ShowError("No file could be chosen", err)
			case needsConfirmation:
				f.confirmReplace(path, accept)
			case path != "":
				accept()
			}
		}
	})
}

// confirmReplace asks before replacing path. The native dialog did not, because the extension was
// added afterwards.
func (f *Files) confirmReplace(path string, replace func()) {
	name := sanitize.FormatExcerpt(filepath.Base(path), 60)
	f.Dialogs.Ask("Replace "+name+"?", "The name was given its extension, and that file is already in the folder.",
		Choice{Label: "Replace", Action: replace},
		Choice{Label: "Cancel", Cancel: true, Primary: true},
	)
}
