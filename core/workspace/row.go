package workspace

import (
	"context"
	"errors"

	"robotsmith/core/audit"
	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/fileio"
	"robotsmith/core/policy"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
)

// PublishStatus tells whether the draft is live, as publish.VerifyLiveFile defines it.
type PublishStatus string

// The values appear in JSON output.
const (
	LiveSame        PublishStatus = "same"
	LiveDifferent   PublishStatus = "different"
	LiveUnreachable PublishStatus = "unreachable" // no response, or an error status
	LiveUnknown     PublishStatus = "unknown"
)

// PolicyCompliance tells whether a draft follows the default policy.
type PolicyCompliance string

// The values appear in JSON output.
const (
	NoPolicy     PolicyCompliance = "none" // or no draft
	Compliant    PolicyCompliance = "follows"
	NonCompliant PolicyCompliance = "differs"
	Exempt       PolicyCompliance = "exempt"
)

// A Row is the status of one site, computed from its stored files.
type Row struct {
	Site
	LastCheck CheckState
	HasDraft  bool
	// DraftAccess and LiveAccess summarize the draft and the latest stored live file.
	DraftAccess, LiveAccess  AccessSummary
	ErrorCount, WarningCount int    // of the draft
	WorstFinding             string // "" without an error or a warning

	Compliance PolicyCompliance
	// MissingBlocks holds the crawlers that the default policy blocks and the draft allows, and
	// ExtraBlocks the reverse.
	MissingBlocks, ExtraBlocks []*crawler.Crawler

	PublishStatus PublishStatus
	// IsChangedByCloudflare is set if only Cloudflare's lines make the live file differ from the
	// draft.
	IsChangedByCloudflare bool
	// The results of expected.csv for the draft and the live file.
	DraftFailures, LiveFailures ExpectationFailures

	// ReadErrors has a message for each of the site's files that could not be read.
	ReadErrors []string
	Problems   []Problem // most severe first
}

// A Table is the status of a whole workspace.
type Table struct {
	Rows          []Row // by name
	LoadErrors    []LoadError
	Undoable      []string    // the names of the sites whose drafts Undo would restore
	DefaultPolicy policy.Spec // zero if there is none, or it is invalid
}

// Load reads and evaluates every site in parallel.
func (f *Workspace) Load(ctx context.Context, progress fileio.Progress) (Table, error) {
	sites, loadErrors, err := f.ListSites()
	if err != nil {
		return Table{}, err
	}
	defaultPolicy, err := f.ReadDefaultPolicy(ctx)
	if err != nil {
		loadErrors = append(loadErrors, LoadError{Name: policyFileName, Message: err.Error()})
	}
	rows := MapConcurrently(ctx, sites, getWorkerCount(), progress, func(site Site) Row { return site.LoadRow(ctx, defaultPolicy) })
	return Table{Rows: rows, LoadErrors: loadErrors, DefaultPolicy: defaultPolicy, Undoable: f.listUndoable()}, ctx.Err()
}

// LoadRow reads and evaluates the site.
func (s Site) LoadRow(ctx context.Context, defaultPolicy policy.Spec) Row {
	row := Row{Site: s, Compliance: NoPolicy, PublishStatus: LiveUnknown}
	recordError := func(err error) {
		if err != nil && !errors.Is(err, errNoDraft) {
			row.ReadErrors = append(row.ReadErrors, err.Error())
		}
	}
	content, draft, err := s.readDraft()
	recordError(err)
	_, live, err := s.readLatestVersion()
	recordError(err)
	row.LastCheck, err = s.readCheckState()
	recordError(err)

	if draft != nil {
		row.auditDraft(ctx, draft, content.Encoding)
		row.evaluateCompliance(ctx, draft, defaultPolicy)
	}
	switch {
	case live != nil && draft != nil && live.Text() == draft.Text() && !live.IsWebPage():
		live = draft
		row.LiveAccess = row.DraftAccess
		row.PublishStatus = LiveSame
	case live != nil:
		row.LiveAccess = summarizeAccess(live)
		row.verifyLiveFile(ctx, draft, live)
	}
	if row.LastCheck.Unreachable != "" || row.LastCheck.Error != "" {
		row.PublishStatus = LiveUnreachable
		row.IsChangedByCloudflare = false
	}
	if draft != nil {
		draft = diff.StoredFile{File: draft, Encoding: content.Encoding}.GetEffectiveFile()
	}
	recordError(row.evaluateExpectations(ctx, draft, live))
	row.Problems = row.findProblems()
	return row
}

func (r *Row) auditDraft(ctx context.Context, draft *robots.File, encoding fileio.Encoding) {
	findings := audit.Run(ctx, audit.Input{File: draft, UTF16: encoding == fileio.UTF16, Site: r.Target().Page.Host})
	counts := audit.CountBySeverity(findings)
	r.HasDraft = true
	r.ErrorCount = counts[audit.Error]
	r.WarningCount = counts[audit.Warning]
	if !audit.HasOnlyNotes(findings) {
		r.WorstFinding = findings[0].Text()
	}
	r.DraftAccess = summarizeAccess(draft)
}

func (r *Row) evaluateCompliance(ctx context.Context, draft *robots.File, defaultPolicy policy.Spec) {
	if defaultPolicy.IsZero() {
		return
	}
	if r.Exempt {
		r.Compliance = Exempt
		return
	}
	r.Compliance = NonCompliant
	requested, err := Rollout{Spec: defaultPolicy}.buildPolicy(r.Exceptions)
	if err != nil {
		return
	}
	for _, c := range crawler.ListAll() {
		mode := requested.GetAccess(c.Token).Mode
		if mode == policy.Unchanged || !c.CountsTowardPurpose() {
			continue
		}
		isAllowed := c.Select(draft).AllowsByDefault()
		switch {
		case isAllowed && mode.IsBlocked():
			r.MissingBlocks = append(r.MissingBlocks, c)
		case !isAllowed && !mode.IsBlocked():
			r.ExtraBlocks = append(r.ExtraBlocks, c)
		}
	}
	if len(r.MissingBlocks)+len(r.ExtraBlocks) > 0 {
		return // skips policy.Apply, which is much slower
	}
	if result, err := policy.Apply(ctx, draft, requested); err == nil && len(result.Edits) == 0 {
		r.Compliance = Compliant
	}
}

func (r *Row) verifyLiveFile(ctx context.Context, draft, live *robots.File) {
	if draft == nil {
		return
	}
	switch verification := publish.VerifyLiveFile(ctx, draft, live); verification.Equivalence {
	case robots.Same:
		r.PublishStatus = LiveSame
	case robots.Different:
		r.PublishStatus, r.IsChangedByCloudflare = LiveDifferent, verification.IsSiteFileLive
	}
}

// ListSites returns the site of each row.
func (t Table) ListSites() []Site {
	sites := make([]Site, len(t.Rows))
	for i, row := range t.Rows {
		sites[i] = row.Site
	}
	return sites
}

// CountRows returns the number of rows for which matches is true.
func (t Table) CountRows(matches func(Row) bool) int {
	count := 0
	for _, row := range t.Rows {
		if matches(row) {
			count++
		}
	}
	return count
}
