package session

import (
	"context"
	"sync"

	"robotsmith/core/fileio"
	"robotsmith/core/livesite"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/gui/job"
	"robotsmith/gui/session/persistence"
)

// A DocumentSource identifies the source of a document's original text.
type DocumentSource int

// The document sources.
const (
	SourceFile  DocumentSource = iota // a file, on disk or fetched
	SourceDraft                       // a new draft generated from the default policy
	SourcePaste                       // a text that was pasted over a new draft
)

// A document holds the source of the editor's text.
type document struct {
	// parseOriginal parses the document's original text once, on the first goroutine that calls it.
	parseOriginal func() *robots.File
	source        DocumentSource
	// isUserEdited is set when the text is edited in the editor rather than by a pane.
	isUserEdited bool
	// replacedDraft is the text of the starter draft that this document replaced, or "".
	replacedDraft string
}

func newDocument(original string, source DocumentSource) *document {
	return &document{source: source, parseOriginal: sync.OnceValue(func() *robots.File { return robots.Parse(original) })}
}

// Status is the document state that the window title and the notices display.
type Status struct {
	Name      string
	Host      string // of the site, or ""
	IsUnsaved bool
	Encoding  fileio.Encoding // of the file on disk
	DiskState persistence.DiskState
}

// OnStatus calls fn whenever the status may have changed, including on every keystroke.
func (s *Session) OnStatus(fn func(Status)) { s.listeners.status = append(s.listeners.status, fn) }

func (s *Session) notifyStatus(unsaved bool) {
	status := Status{
		Name:      s.File.FormatName(),
		Host:      s.site.Host,
		IsUnsaved: unsaved,
		Encoding:  s.File.Encoding(),
		DiskState: s.File.DiskState(),
	}
	for _, fn := range s.listeners.status {
		fn(status)
	}
}

// OnFileUsed calls fn with each file that is opened or saved.
func (s *Session) OnFileUsed(fn func(path string)) {
	s.listeners.fileUsed = append(s.listeners.fileUsed, fn)
}

func (s *Session) notifyFileUsed() {
	for _, fn := range s.listeners.fileUsed {
		fn(s.File.Path())
	}
}

// load replaces the document with doc and text, without confirmation. The caller resets File first.
func (s *Session) load(doc *document, text string) {
	s.doc = doc
	s.editor.SetText(text)
	doc.isUserEdited = false
	s.File.WriteRecoveryCopy()
	s.emit(DocumentLoaded)
	s.analyze()
}

// LoadFile replaces the document with content, without confirmation. It switches to a new site
// unless path is the open file.
func (s *Session) LoadFile(path string, content fileio.Content) {
	path = persistence.ResolvePath(path)
	if !s.File.HasPath(path) {
		s.switchSite(parseSite(s.origins.LookupOrigin(path)))
	}
	s.File.Reset(path, content)
	s.load(newDocument(content.Text, SourceFile), content.Text)
	s.notifyFileUsed()
}

// LoadDraft switches to a new site with the default draft, without confirmation.
func (s *Session) LoadDraft() {
	s.switchSite(Site{})
	draft := policy.DefaultDraft()
	s.File.Reset("", fileio.Content{Text: draft})
	s.load(newDocument(draft, SourceDraft), draft)
}

// Restore replaces the document with the text of o, without confirmation. stored is the file's
// content on disk, or the zero value if it is unreadable.
func (s *Session) Restore(o persistence.Orphan, stored fileio.Content) {
	if path := s.File.Path(); path == "" || path != string(o.Path) {
		s.switchSite(parseSite(o.Origin))
	}
	s.File.Adopt(o, stored)
	s.load(newDocument(stored.Text, SourceFile), string(o.Text))
	s.CheckDisk()
}

// Reload replaces the text with the file's, after File.ConfirmReload.
func (s *Session) Reload() {
	path := s.File.Path()
	if path == "" {
		s.ShowStatus("This draft has no file to reload yet.")
		return
	}
	s.readRobotsFile(s.readJob, path, func(content fileio.Content) {
		s.File.ConfirmReload(func() { s.LoadFile(path, content) })
	})
}

// CheckDisk detects whether another program has changed or removed the open file, and reports the
// result in Status. It also reloads a baseline file that has changed.
func (s *Session) CheckDisk() {
	s.File.CheckDisk()
	s.Baseline.refreshFile()
}

func (s *Session) handleSaved(isRelocated bool) {
	s.Baseline.refreshFile()
	s.notifyFileUsed()
	s.storeOrigin()
	if isRelocated {
		s.reanalyze()
	}
}

// NewDraft calls LoadDraft after ConfirmDiscard.
func (s *Session) NewDraft() { s.File.ConfirmDiscard(s.LoadDraft) }

// OpenPath opens the file at path after ConfirmDiscard. If the file cannot be read, the current
// document stays open.
func (s *Session) OpenPath(path string) { s.OpenPathThen(path, func() {}) }

// OpenPathThen is like OpenPath, and calls onDone if the file was opened.
func (s *Session) OpenPathThen(path string, onDone func()) {
	s.readRobotsFile(s.readJob, path, func(content fileio.Content) {
		initialSaveCount := s.File.SaveCount()
		s.File.ConfirmDiscard(func() {
			if s.File.SaveCount() != initialSaveCount { // the save may have changed path, so read it again
				s.OpenPathThen(path, onDone)
				return
			}
			s.LoadFile(path, content)
			onDone()
		})
	})
}

// readRobotsFile reads path on readJob and passes the content to onDone, or shows the error.
func (s *Session) readRobotsFile(readJob *job.Job, path string, onDone func(fileio.Content)) {
	readJob.Start(func(context.Context) func() {
		content, err := fileio.ReadRegular(path)
		if err == nil {
			err = livesite.CheckSavedCopy(robots.Parse(content.Text))
		}
		if err != nil {
			return func() { s.prompter.ShowError("The file was not opened", err) }
		}
		return func() { onDone(content) }
	})
}
