package gui

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"robotsmith/core/crawler/ipranges"
	"robotsmith/core/fileio"
	"robotsmith/core/httpclient"
	"robotsmith/core/livesite"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/preferences"
	"robotsmith/gui/theme"
)

const appName = "Robotsmith"

// Desktop holds the app's dependencies on the operating system.
type Desktop struct {
	IPRanges ipranges.Store // shared with the command line
	GOOS     string         // the value of runtime.GOOS
	Picker   dialogs.FilePicker
	// ErrorLogPath is the file to which panics are logged.
	ErrorLogPath string
	// HasFocus reports whether a window has the focus. Only macOS needs it.
	HasFocus func(fyne.Window) bool
}

// An App holds the state shared by all windows of the process.
type App struct {
	Windows []*Window
	// Fetch requests a live robots.txt, for every window.
	Fetch livesite.FetchFunc
	// Get performs all other HTTP requests.
	Get httpclient.GetFunc

	fyne           fyne.App
	desktop        Desktop
	scheduler      job.Scheduler
	preferences    preferences.Store
	customCrawlers *components.CustomCrawlers
	systemPicker   *dialogs.SystemPicker
	recoveryDir    string
	logger         *slog.Logger
	gcState        gcState
	lastFocused    *Window // tracked only with a global menu bar
}

// Run shows a window with the file at path, or with a new draft if path is "",
// and returns when the last window has closed. Copies of unsaved text are kept
// in recoveryDir.
func Run(fyneApp fyne.App, desktop Desktop, recoveryDir, path string) {
	disableAnimations(fyneApp)
	a := NewApp(fyneApp, fyneScheduler{}, desktop, recoveryDir)
	a.Start(path)
	fyneApp.Run()
	a.Shutdown() // a signal ends Run without asking any window to close
}

// NewApp returns an app that has no window yet.
func NewApp(fyneApp fyne.App, scheduler job.Scheduler, desktop Desktop, recoveryDir string) *App {
	store := preferences.Open(fyneApp.Preferences())
	a := &App{
		Fetch:          livesite.Fetch,
		Get:            httpclient.Get,
		fyne:           fyneApp,
		desktop:        desktop,
		scheduler:      scheduler,
		preferences:    store,
		customCrawlers: components.NewCustomCrawlers(store),
		recoveryDir:    recoveryDir,
		logger:         slog.New(slog.NewTextHandler(errorLog(desktop.ErrorLogPath), nil)),
	}
	a.systemPicker = &dialogs.SystemPicker{
		GOOS:          desktop.GOOS,
		Picker:        desktop.Picker,
		Scheduler:     scheduler,
		Preferences:   store,
		IsBeingEdited: a.isBeingEdited,
	}
	a.applyTheme()
	fyneApp.Lifecycle().SetOnEnteredForeground(a.handleEnteredForeground)
	return a
}

func (a *App) handleEnteredForeground() {
	for _, w := range a.Windows {
		w.Session.CheckDisk()
	}
	if a.hasGlobalMenuBar() {
		a.scheduler.Post(a.recordFocus) // Fyne may be in the middle of showing a window
	}
}

// Start opens the first window. It reads the file before the window shows, so
// that the first key typed goes to that file.
func (a *App) Start(path string) *Window {
	w := a.newWindow()
	if path != "" {
		if content, err := fileio.ReadRegular(path); err != nil {
			w.Dialogs.ShowError("The file was not opened", err)
		} else {
			w.Session.LoadFile(path, content)
		}
	}
	if w.Session.IsStarterDraft() && !w.Dialogs.IsOpen() {
		w.Fyne.Canvas().Focus(w.Panes.Banner.URLEntry())
	}
	w.Fyne.Show()
	w.offerRecovery(false)
	return w
}

// Shutdown stops every window's jobs without confirmation, and leaves recovery copies of unsaved
// text for the next start.
func (a *App) Shutdown() {
	for _, w := range a.Windows {
		w.jobs.Stop()
		w.saveLayout()
		if err := w.Session.Shutdown(); err != nil {
			fyne.LogError("Unsaved text could not be kept", err)
		}
	}
}

// quit closes the windows one by one, until the user keeps one open.
func (a *App) quit() {
	if len(a.Windows) == 0 {
		return
	}
	w := a.Windows[len(a.Windows)-1]
	if w.Session.File.HasUnsavedChanges() {
		w.Fyne.RequestFocus() // the confirmation must not be behind another window
	}
	w.requestClose(a.quit)
}

func (a *App) removeWindow(w *Window) {
	a.Windows = slices.DeleteFunc(slices.Clone(a.Windows), func(other *Window) bool { return other == w })
	a.tuneGC()
}

func (a *App) isBeingEdited(path string) bool {
	return slices.ContainsFunc(a.Windows, func(w *Window) bool { return w.Session.File.HasPath(path) })
}

func (a *App) fetch(ctx context.Context, target livesite.Target) (*livesite.RobotsResponse, error) {
	return a.Fetch(ctx, target)
}

func (a *App) get(ctx context.Context, request httpclient.Request) (*httpclient.Response, error) {
	return a.Get(ctx, request)
}

func (a *App) applyTheme() { a.fyne.Settings().SetTheme(theme.New(a.preferences.Appearance())) }

func (a *App) setAppearance(appearance theme.Appearance) {
	a.preferences.SetAppearance(appearance)
	a.applyTheme()
	a.rebuildMenus()
}

func (a *App) addRecentFile(path string) {
	if a.preferences.AddRecentFile(path) {
		a.rebuildMenus()
	}
}

func (a *App) clearRecentFiles() {
	a.preferences.ClearRecentFiles()
	a.rebuildMenus()
}

// fyneScheduler runs work on new goroutines, and posts results to Fyne's UI goroutine.
type fyneScheduler struct{}

func (fyneScheduler) Spawn(work func()) { go work() }
func (fyneScheduler) Post(fn func())    { fyne.Do(fn) }

func (fyneScheduler) After(delay time.Duration, fn func()) {
	time.AfterFunc(delay, func() { fyne.Do(fn) })
}
