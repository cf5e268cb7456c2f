package session

import (
	"cmp"
	"context"
	"unicode/utf8"

	"robotsmith/core/audit"
	"robotsmith/core/diff"
	"robotsmith/core/fileio"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/webpage"
)

// A Snapshot is one revision of the text with its analysis results. It is immutable once published,
// so any goroutine may read it.
type Snapshot struct {
	Revision int
	Stage    Stage // the last completed stage
	Text     string
	Encoding fileio.Encoding // of the file on disk
	Path     string          // "" for a document that has no file
	Host     string          // of the site, or ""
	// Pages holds the page metrics of the site's URL list, if one is open.
	Pages pagemetrics.Set
	// ReplacedDraft is the starter draft that the site's own file replaced, or "".
	ReplacedDraft string
	// Page is the page fetched from the site, or nil.
	Page *webpage.Page
	// Original is the document's original text. The pointer is stable until another document is
	// opened or pasted over a new draft.
	Original *robots.File
	Source   DocumentSource // of Original
	// Baseline is the file that the draft is compared with: Original, unless the user selected
	// another file.
	Baseline *robots.File
	baseline baseline

	// Set by the Parsed stage.
	File      *robots.File
	ValidUTF8 bool

	// Set by the PolicyRead stage.
	Policy policy.State

	// Set by the Audited stage.
	Findings []audit.Finding
}

// HasCustomBaseline reports whether the user selected a Baseline other than Original.
func (s *Snapshot) HasCustomBaseline() bool { return s.Baseline != s.Original }

// BuildStoredBaseline returns Baseline with its encoding on disk. Original gets the current
// encoding, so that only edits count as differences.
func (s *Snapshot) BuildStoredBaseline() diff.StoredFile {
	if s.HasCustomBaseline() {
		return diff.StoredFile{File: s.Baseline, Encoding: s.baseline.encoding}
	}
	return diff.StoredFile{File: s.Baseline, Encoding: s.Encoding}
}

// BuildStoredDraft returns File with its encoding on disk.
func (s *Snapshot) BuildStoredDraft() diff.StoredFile {
	return diff.StoredFile{File: s.File, Encoding: s.Encoding}
}

// FormatBaselineName returns a noun phrase that identifies Baseline.
func (s *Snapshot) FormatBaselineName() string {
	switch {
	case s.HasCustomBaseline():
		return sanitize.FormatExcerpt(s.baseline.name, 60)
	case s.Source == SourcePaste:
		return "the pasted text"
	case s.Path == "":
		return "the starting text"
	}
	return "the file as opened"
}

// A Stage is one step of the analysis. A snapshot is published after each, so
// quick stages come first. Work that only one pane needs belongs in a job of
// that pane.
type Stage int

// The stages, in order.
const (
	Parsed Stage = iota
	PolicyRead
	Audited
	stageCount
)

// runStage computes the fields of stage, off the UI goroutine. The caller discards the result if
// ctx is canceled.
func (s *Snapshot) runStage(ctx context.Context, stage Stage) {
	s.Stage = stage
	switch stage {
	case Parsed:
		s.File = s.Original
		if s.Text != s.Original.Text() {
			s.File = robots.Parse(s.Text)
		}
		s.ValidUTF8 = utf8.ValidString(s.Text)
	case PolicyRead:
		s.Policy = policy.Read(ctx, s.File)
	case Audited:
		s.Findings = audit.Run(ctx, audit.Input{File: s.File, UTF16: s.Encoding == fileio.UTF16, Site: s.Host, Pages: s.Pages.Merge(s.Page.BuildPageSet())})
	}
}

// Snapshot returns the latest snapshot, which is nil only before the first has
// arrived. It lags behind the text while the user types; see IsCurrent.
func (s *Session) Snapshot() *Snapshot { return s.snapshot }

// IsCurrent reports whether snapshot describes the current revision.
func (s *Session) IsCurrent(snapshot *Snapshot) bool {
	return snapshot != nil && snapshot.Revision == s.revision
}

// OnSnapshot calls fn with each snapshot that reaches the stage.
func (s *Session) OnSnapshot(stage Stage, fn func(*Snapshot)) {
	s.listeners.snapshot[stage] = append(s.listeners.snapshot[stage], fn)
}

// WithSnapshot calls fn once with a snapshot of the current revision that has reached stage:
// synchronously if one exists, otherwise when it is published. If the session switches sites or the analysis panics first,
// fn is never called.
func (s *Session) WithSnapshot(stage Stage, fn func(*Snapshot)) {
	if s.IsCurrent(s.snapshot) && s.snapshot.Stage >= stage {
		fn(s.snapshot)
		return
	}
	s.listeners.nextSnapshot[stage] = append(s.listeners.nextSnapshot[stage], fn)
	if s.hasAnalysisFailed {
		s.analyze() // ends with a snapshot or with JobPanicked
	}
}

// reanalyze analyzes the unchanged text after another input has changed. It increments the revision
// so that the old snapshot is no longer current.
func (s *Session) reanalyze() {
	s.revision++
	s.analyze()
}

// analyze runs every stage on the current text.
func (s *Session) analyze() {
	s.hasAnalysisFailed = false
	s.notifyStatus(s.File.HasUnsavedChanges())
	opened := s.doc.parseOriginal
	next := Snapshot{
		Revision:      s.revision,
		Text:          s.editor.Text(),
		Encoding:      s.File.Encoding(),
		Path:          s.File.Path(),
		Host:          s.site.Host,
		Pages:         s.site.List.BuildPageSet(),
		ReplacedDraft: s.doc.replacedDraft,
		Source:        s.doc.source,
		Page:          s.SitePage(),
		Baseline:      s.site.baseline.file,
		baseline:      s.site.baseline,
	}
	onSlow := func() { s.emit(AnalysisSlow) }
	s.analysisJob.StartWithSlowCallback(onSlow, func(ctx context.Context) func() {
		next.Original = opened()
		if next.Baseline == nil {
			next.Baseline = next.Original
		}
		for stage := range stageCount {
			if ctx.Err() != nil {
				break
			}
			next.runStage(ctx, stage)
			published := next
			s.Jobs.Post(ctx, func() { s.publishSnapshot(&published) })
		}
		return nil
	})
}

// handleAnalysisPanic discards the callbacks of WithSnapshot, so that an action does not run
// unexpectedly after a later analysis.
func (s *Session) handleAnalysisPanic() {
	s.hasAnalysisFailed = true
	s.listeners.nextSnapshot = [stageCount][]func(*Snapshot){}
}

func (s *Session) publishSnapshot(snapshot *Snapshot) {
	s.snapshot = snapshot
	for _, fn := range s.listeners.snapshot[snapshot.Stage] {
		if s.IsCurrent(snapshot) { // a listener may edit the text
			s.Jobs.Call(func() { fn(snapshot) }) // one pane's panic must not leave the others stale
		}
	}
	pending := s.listeners.nextSnapshot[snapshot.Stage]
	s.listeners.nextSnapshot[snapshot.Stage] = nil
	for _, fn := range pending {
		s.WithSnapshot(snapshot.Stage, fn)
	}
}

// InferSiteHost returns Host, or else the host of the Sitemap lines, or "".
func (s *Snapshot) InferSiteHost() string { return cmp.Or(s.Host, s.File.InferSitemapHost()) }
