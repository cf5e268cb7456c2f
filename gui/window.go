package gui

import (
	"fyne.io/fyne/v2"

	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/panes/statusbar"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets/editor"
)

// A Window shows one session.
type Window struct {
	Fyne    fyne.Window
	Session *session.Session
	Editor  *editor.Editor
	Dialogs *dialogs.Stack
	Status  *statusbar.Bar
	Panes   Panes
	// Views take the whole window, one at a time. Edit is the one with the editor,
	// and Side holds the panes beside it.
	Views, Side *components.TabGroup
	Edit        *components.Tab

	app      *App
	jobs     *job.Group // canceled when the window closes
	files    *dialogs.Files
	notices  *notices
	dividers []divider
	// menuActions are this window's actions for the items of a global menu bar.
	menuActions []func()
	// reportedStacks holds the stack of each panic that was logged.
	reportedStacks map[string]bool
}

// prompter implements prompt.Prompter for a window.
type prompter struct {
	*dialogs.Stack
	files  *dialogs.Files
	status *statusbar.Bar
}

func (u prompter) ShowStatus(message string) { u.status.ShowMessage(message) }

func (u prompter) PickSavePath(title, name string, onDone func(path string)) {
	u.files.PickSavePath(title, name, onDone)
}

// newWindow builds a window with a new draft. The caller shows it.
func (a *App) newWindow() *Window {
	w := &Window{
		Fyne:   a.fyne.NewWindow(appName),
		Editor: editor.New(),
		app:    a,

		reportedStacks: map[string]bool{},
	}
	w.jobs = job.NewGroup(a.scheduler, w.reportPanic)
	w.Dialogs = dialogs.NewStack(w.Fyne.Canvas())
	w.Status = statusbar.New(w.jobs)
	w.files = &dialogs.Files{
		System:       a.systemPicker,
		Dialogs:      w.Dialogs,
		Jobs:         w.jobs,
		ShowStatus:   w.Status.ShowMessage,
		DocumentPath: func() string { return w.Session.File.Path() },
	}
	w.Session = session.New(session.Config{
		Editor:      w.Editor,
		Prompter:    prompter{Stack: w.Dialogs, files: w.files, status: w.Status},
		Scheduler:   a.scheduler,
		OnPanic:     w.reportPanic,
		RecoveryDir: a.recoveryDir,
		Fetch:       a.fetch,
		Get:         a.get,
		Origins:     a.preferences,
	})
	a.Windows = append(a.Windows, w)

	w.notices = newNotices(w.Session)
	w.subscribeToSession()
	w.buildPanes()

	w.Fyne.SetPadded(false)
	w.Fyne.SetContent(w.buildLayout())
	a.rebuildMenus()
	w.Fyne.SetOnDropped(w.HandleDrop)
	w.Fyne.SetCloseIntercept(func() { w.requestClose(nil) })
	w.Fyne.Canvas().SetOnTypedKey(w.handleKey)
	w.restoreLayout()
	w.Session.LoadDraft()
	return w
}

// subscribeToSession updates the title, the status bar and the app on session events.
func (w *Window) subscribeToSession() {
	s := w.Session
	s.OnStatus(w.showTitle)
	s.OnCaretMoved(func(line int) { w.Status.ShowCaret(line, w.Editor.CaretColumn()) })
	s.OnSnapshot(session.Parsed, w.Status.ShowFile)
	s.OnFileUsed(w.app.addRecentFile)
	s.On(session.ListChanged, w.app.tuneGC)
	s.OnSnapshot(session.Parsed, func(*session.Snapshot) { w.app.tuneGC() })
}

func (w *Window) showTitle(status session.Status) {
	title := status.Name
	if status.Host != "" {
		title = status.Host + ": " + title
	}
	if status.IsUnsaved {
		title += " •"
	}
	title += " — " + appName
	if title != w.Fyne.Title() {
		w.Fyne.SetTitle(title)
	}
}

// handleKey receives F1, and all keys while no widget has the focus.
func (w *Window) handleKey(event *fyne.KeyEvent) {
	switch {
	case w.Dialogs.IsOpen():
		w.Dialogs.TypedKey(event.Name)
	case event.Name == fyne.KeyEscape:
		w.Edit.Activate()
	case event.Name == fyne.KeyF1:
		w.Panes.Help.Toggle()
	}
}

// requestClose closes the window after ConfirmDiscard, and then calls onDone if it is not nil.
func (w *Window) requestClose(onDone func()) {
	w.Dialogs.EscapeAll()
	if w.Dialogs.IsOpen() && w.Session.File.HasUnsavedChanges() {
		return // a file dialog is open, perhaps to save this text
	}
	w.Session.File.ConfirmDiscard(func() {
		w.jobs.Stop()
		w.Session.Close()
		w.saveLayout()
		w.app.removeWindow(w)
		w.Fyne.Close()
		if onDone != nil {
			onDone()
		}
	})
}
