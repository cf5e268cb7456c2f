// Package report builds the review document, used to approve a draft, and writes it as HTML,
// Markdown, JSON or CSV.
package report

import (
	"cmp"
	"context"
	"time"

	"robotsmith/core/accesslog"
	"robotsmith/core/audit"
	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/fileio"
	"robotsmith/core/help"
	"robotsmith/core/overview"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/core/urllist"
)

// Options are the inputs of Build.
type Options struct {
	Draft    *robots.File
	Encoding fileio.Encoding // of the draft as it is stored
	// Baseline is the original or live file, or nil. BaselineName is its display name, and must
	// contain no path.
	Baseline         *robots.File
	BaselineEncoding fileio.Encoding
	BaselineName     string

	// Site is the site's host. It defaults to the host in the draft's Sitemap lines.
	Site                    string
	Client, Author, Comment string // user input; each may be ""

	Lists    []*urllist.List    // the URLs to evaluate; if empty, sample URLs are generated
	Crawlers []*crawler.Crawler // to evaluate Lists for; nil for the main crawlers
	Pages    pagemetrics.Set    // the site's pages, for the impact and the findings
	Logs     *accesslog.Report  // nil for no section on logs
	Now      time.Time
}

func (r Options) resolveSite() string { return cmp.Or(r.Site, r.Draft.InferSitemapHost()) }

func (r Options) getStoredDraft() diff.StoredFile {
	return diff.StoredFile{File: r.Draft, Encoding: r.Encoding}
}

func (r Options) getStoredBaseline() diff.StoredFile {
	return diff.StoredFile{File: r.Baseline, Encoding: r.BaselineEncoding}
}

// getEffectiveBaseline returns the baseline as diff.CompareStored interprets it, or nil.
func (r Options) getEffectiveBaseline() *robots.File {
	if r.Baseline == nil || r.BaselineEncoding == r.Encoding {
		return r.Baseline
	}
	return r.getStoredBaseline().GetEffectiveFile()
}

// Document is the content of a review. Its size is bounded, and Omissions lists what exceeded a
// limit.
type Document struct {
	Format    int                `json:"format"`
	Warnings  []string           `json:"attention"` // to resolve before approval
	Overview  []overview.Section `json:"overview"`
	Summary   []diff.Sentence    `json:"summary"`
	Access    []PurposeRecord    `json:"access"`
	Changes   *ChangesRecord     `json:"changes"` // nil without a baseline
	Findings  []FindingRecord    `json:"findings"`
	Tested    []Table            `json:"tested"`
	Logs      *LogsRecord        `json:"logs,omitzero"`
	Draft     []DraftLine        `json:"draft"`
	Diff      *diff.Diff         `json:"diff"`
	Record    Record             `json:"record"`
	Omissions []string           `json:"left_out"`
	Checklist []help.Item        `json:"checklist"`
	Limits    []help.Item        `json:"limits"`
	Sources   []crawler.Source   `json:"sources"`
	Caution   string             `json:"caution"`

	file        *robots.File
	allFindings []audit.Finding
}

// documentFormat is incremented only if a key is removed or changes its meaning.
const documentFormat = 1

// Build creates the review document. It fails only if ctx is cancelled.
func Build(ctx context.Context, r Options) (*Document, error) {
	d := &Document{
		Format:    documentFormat,
		Warnings:  []string{},
		Omissions: []string{},
		Checklist: help.BuildChecklist(r.Now),
		Limits:    help.ListLimitations(),
		Caution:   help.ProvenanceNotice,
		file:      r.Draft,
	}
	d.addRecord(r)
	d.addOverview(ctx, r)
	for _, add := range []func(context.Context, Options) error{d.addAccess, d.addChanges, d.addFindings, d.addTables} {
		if err := add(ctx, r); err != nil {
			return nil, err
		}
	}
	d.addDraft(ctx, r.Draft)
	d.addLogs(r.Logs)
	d.addSources(crawler.FindStatements(crawler.Caching, r.Now).ListSources()...) // for the checklist
	if notice := help.FormatStaleNotice(r.Now); notice != "" {
		d.Warnings = append(d.Warnings, notice)
	}
	return d, ctx.Err()
}

// addOmission records that count items were omitted, if count is positive.
func (d *Document) addOmission(count int, noun, explanation string) {
	if count > 0 {
		d.Omissions = append(d.Omissions, textformat.FormatCount(count, "more "+noun)+": "+explanation+".")
	}
}

// addSources appends the sources that are not listed yet.
func (d *Document) addSources(sources ...crawler.Source) {
	d.Sources = crawler.AppendSources(d.Sources, sources...)
}
