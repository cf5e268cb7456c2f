// Package session holds the state of one open robots.txt: the document, its revisions and their
// analysis, and the site's other data, such as its URL list. It does not depend on the GUI toolkit,
// and several sessions can be open at once.
//
// The editor's text is the document's only state. Each change increments the revision. After
// AnalysisDebounce a background job analyzes the text in stages, and listeners receive an immutable
// Snapshot after each stage.
//
// Unless documented otherwise, everything runs on the UI goroutine.
package session

import (
	"time"

	"robotsmith/core/httpclient"
	"robotsmith/core/livesite"
	"robotsmith/core/parallel"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/gui/job"
	"robotsmith/gui/session/persistence"
	"robotsmith/gui/session/prompt"
)

// AnalysisDebounce is the delay between the last text change and the analysis.
const AnalysisDebounce = 100 * time.Millisecond

// StaleRevisionMessage tells the user that a result for an older revision was discarded.
const StaleRevisionMessage = "The text changed meanwhile, so nothing was done. Try again."

// An Editor holds the text. Its owner must call Session.NotifyTextChanged after every text change,
// and Session.NotifyCaretMoved after every caret move.
type Editor interface {
	Text() string
	// SetText replaces the text and clears the undo history.
	SetText(text string)
	// Apply applies edits as one undo step.
	Apply(edits []textedit.Edit) error
	CaretLine() int
	GoToLine(line int)
}

// Config holds the dependencies of a Session.
type Config struct {
	Editor    Editor
	Prompter  prompt.Prompter
	Scheduler job.Scheduler
	// OnPanic reports a panic in one of the session's jobs.
	OnPanic func(*parallel.Panic)
	// RecoveryDir is the directory for recovery copies of unsaved text.
	RecoveryDir string
	// Fetch requests a live robots.txt.
	Fetch livesite.FetchFunc
	// Get performs all other HTTP requests.
	Get httpclient.GetFunc
	// Origins stores the site origin of each file path.
	Origins OriginStore
}

// A Session is one open site.
type Session struct {
	// Jobs are canceled by Close and Shutdown.
	Jobs     *job.Group
	File     *persistence.File
	Fetcher  *Fetcher
	Baseline *BaselineSelector

	editor   Editor
	prompter prompt.Prompter
	origins  OriginStore

	doc       *document
	site      Site
	revision  int
	snapshot  *Snapshot
	listeners listeners
	// hasAnalysisFailed is set if the latest analysis panicked.
	hasAnalysisFailed bool

	siteJobs    []*job.Job
	analysisJob *job.Job
	readJob     *job.Job
}

// New returns a session with an empty document. Add the listeners, then load a draft or a file.
func New(config Config) *Session {
	s := &Session{
		editor:   config.Editor,
		prompter: config.Prompter,
		origins:  config.Origins,
		doc:      newDocument("", SourceFile),
	}
	s.Jobs = job.NewGroup(config.Scheduler, func(recovered *parallel.Panic) {
		config.OnPanic(recovered)
		_ = parallel.Catch(func() { s.emit(JobPanicked) }) // reporting this panic too could loop
	})
	s.File = persistence.New(persistence.Config{
		Jobs:               s.Jobs,
		Prompter:           config.Prompter,
		RecoveryDir:        config.RecoveryDir,
		Text:               s.Text,
		Origin:             func() string { return s.site.Origin },
		LiveFile:           func() (*robots.File, bool) { return s.site.LiveFile() },
		OnDiskStateChanged: func() { s.notifyStatus(s.File.HasUnsavedChanges()) },
		OnSaved:            s.handleSaved,
	})
	s.Fetcher = &Fetcher{Get: config.Get, fetch: config.Fetch, session: s, job: s.NewSiteJob()}
	s.Fetcher.job.OnPanic = func() { s.Fetcher.finish(s.site.Fetch.Target, nil, errFetchPanicked) }
	s.Baseline = &BaselineSelector{session: s, job: s.NewSiteJob()}
	s.analysisJob = s.Jobs.NewJob()
	s.analysisJob.OnPanic = s.handleAnalysisPanic
	s.readJob = s.Jobs.NewJob()
	return s
}

// Close stops the session and removes its recovery copy. Call it from the callback of
// File.ConfirmDiscard.
func (s *Session) Close() {
	s.Jobs.Stop()
	s.File.Close()
}

// Shutdown stops the session without confirmation, for example on SIGTERM. Unsaved text remains on
// disk for persistence.FindOrphans.
func (s *Session) Shutdown() error {
	s.Jobs.Stop()
	return s.File.Shutdown()
}

// Text returns the current text.
func (s *Session) Text() string { return s.editor.Text() }

// Revision returns the current revision number.
func (s *Session) Revision() int { return s.revision }

// NotifyTextChanged starts a new revision. It runs on every keystroke, so its cost must not depend
// on the text length.
func (s *Session) NotifyTextChanged() {
	s.revision++
	s.doc.isUserEdited = true // Apply and load reset this for programmatic changes
	s.notifyStatus(true)
	s.analysisJob.After(AnalysisDebounce, s.analyze)
	s.File.ScheduleRecoveryCopy()
}

// Apply applies edits that were computed for revision, as one undo step. If revision is not
// current, it shows StaleRevisionMessage and returns false.
func (s *Session) Apply(revision int, edits []textedit.Edit) bool {
	if revision != s.revision {
		s.ShowStatus(StaleRevisionMessage)
		return false
	}
	isUserEdited := s.doc.isUserEdited
	err := s.editor.Apply(edits)
	s.doc.isUserEdited = isUserEdited
	if err != nil {
		s.prompter.ShowError("The change was not made", err)
		return false
	}
	if revision != s.revision {
		s.emit(EditsApplied)
		s.analyze() // programmatic edits need no debounce
	}
	return true
}

// CaretLine returns the line that the caret is on.
func (s *Session) CaretLine() int { return s.editor.CaretLine() }

// GoToLine moves the caret to line and scrolls to it. It does not change the focus, so keyboard
// navigation in a list continues to work. Line 0 is ignored.
func (s *Session) GoToLine(line int) {
	if line > 0 {
		s.editor.GoToLine(line)
	}
}

// NotifyCaretMoved passes the caret's line to the OnCaretMoved listeners.
func (s *Session) NotifyCaretMoved(line int) {
	for _, fn := range s.listeners.caret {
		fn(line)
	}
}

// OnCaretMoved calls fn when the caret or the selection has moved.
func (s *Session) OnCaretMoved(fn func(line int)) { s.listeners.caret = append(s.listeners.caret, fn) }

// ShowStatus shows a transient status message. An empty message clears it.
func (s *Session) ShowStatus(message string) { s.prompter.ShowStatus(message) }
