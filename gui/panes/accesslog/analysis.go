package accesslog

import (
	"cmp"
	"context"
	"io"
	"os"
	"time"

	"robotsmith/core/accesslog"
	"robotsmith/core/crawler/ipranges"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/core/urllist"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
)

// maxAutoRecountRequests is the largest request count that is analyzed again after each edit. Logs
// are not kept in memory, so larger ones are read again only on request.
const maxAutoRecountRequests = 200_000

// An analysisKey holds every input of an analysis. Equal keys produce equal results.
type analysisKey struct {
	text, original string
	site           string
	since          time.Time
	versions       int
	list           *urllist.List
}

// An analysisTask analyzes the logs for one key. It may run on any goroutine.
type analysisTask struct {
	question analysisKey
	options  accesslog.Options
	paths    []string
	store    ipranges.Store
	// unpublished is set for a new draft, which no crawler can have read.
	unpublished bool
}

// An analysisResult is an analysisTask with its output.
type analysisResult struct {
	analysisTask
	report   *accesslog.Report
	findings []accesslog.Finding
	crawlers []accesslog.CrawlerStats // in table order
	risks    map[*accesslog.Trap]string
	listsErr error
}

func (p *Pane) newAnalysisTask(paths []string, snap *session.Snapshot) analysisTask {
	c := analysisTask{paths: paths, store: p.dependencies.Lists}
	c.options = accesslog.Options{File: snap.File, Baseline: snap.Original, Site: cmp.Or(p.logsHost, snap.InferSiteHost()), Since: p.since}
	c.options.History = p.dependencies.History()
	if live, _ := p.session.Site().LiveFile(); live != nil {
		c.options.Baseline = live
	} else if snap.Source == session.SourceDraft && len(c.options.History) == 0 {
		c.options.Baseline, c.unpublished = robots.Parse(""), true
	}
	c.question = analysisKey{
		text:     snap.Text,
		original: c.options.Baseline.Text(),
		site:     c.options.Site,
		since:    p.since,
		versions: len(c.options.History),
		list:     p.session.Site().List,
	}
	return c
}

func (c analysisTask) run(ctx context.Context, progress fileio.Progress) (analysisResult, error) {
	for _, path := range c.paths {
		// Reading a pipe could block indefinitely.
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			if err := fileio.CheckRegular(path); err != nil {
				return analysisResult{}, err
			}
		}
	}
	result := analysisResult{analysisTask: c, risks: map[*accesslog.Trap]string{}}
	options := c.options
	options.IPRanges, result.listsErr = c.store.Load()
	counter := accesslog.NewCounter(options)
	if err := counter.ReadPaths(ctx, c.paths, progress); err != nil {
		return analysisResult{}, err
	}
	report := counter.BuildReport()
	result.report, result.findings = report, report.ComputeFindings()
	result.crawlers = sortCrawlersByFindings(report, result.findings)
	for i, trap := range report.Traps {
		risk, err := trap.DescribeRisk(ctx, options.File, c.question.list.BuildPageSet())
		if err != nil {
			return analysisResult{}, err
		}
		result.risks[&report.Traps[i]] = risk
	}
	return result, ctx.Err()
}

// Load reads the log files or directories in paths. They replace the open logs only if reading
// succeeds.
func (p *Pane) Load(paths []string) {
	p.Tab.Show()
	p.bar.ShowProgress("Reading…", 0)
	p.session.WithSnapshot(session.Parsed, func(snap *session.Snapshot) {
		p.readLogs(p.newAnalysisTask(paths, snap), func(err error) { p.dependencies.Dialogs.ShowError("The log was not read", err) })
	})
}

// recount reads the open logs again, regardless of their size.
func (p *Pane) recount() {
	if p.paths() != nil {
		p.Load(p.paths())
	}
}

func (p *Pane) readLogs(c analysisTask, failed func(error)) {
	p.reading.Start(func(ctx context.Context) func() {
		result, err := c.run(ctx, p.bar.NewProgressReporter(ctx, "Reading "+textformat.FormatCount(len(c.paths), "log")+"…"))
		if err != nil {
			return func() {
				p.show()
				failed(err)
			}
		}
		return func() {
			p.result = result
			p.session.SetLogs(c.paths, result.report)
			p.show()
			p.session.WithSnapshot(session.Parsed, func(*session.Snapshot) { p.followSnapshot() })
		}
	})
}

// isStale reports whether the current result was computed for a different analysisKey.
func (p *Pane) isStale() bool {
	snap := p.session.Snapshot()
	return p.paths() != nil && snap.Stage >= session.Parsed && p.newAnalysisTask(nil, snap).question != p.result.question
}

// followSnapshot does not interrupt a running read; it is called again when that read ends.
func (p *Pane) followSnapshot() {
	report := p.result.report
	switch {
	case p.reading.Running() || p.updating.Running():
	case p.isStale() && report.Requests+report.OtherHosts+report.BeforeSince <= maxAutoRecountRequests:
		p.readLogs(p.newAnalysisTask(p.paths(), p.session.Snapshot()), func(err error) { p.bar.ShowStale(prompt.FormatError(err)) })
	default:
		p.showSummary()
	}
}

// NewReportFunc returns a function that returns the report for snap, or nil if no log is open. That
// function may read the logs again, so call it off the UI goroutine.
func (p *Pane) NewReportFunc(snap *session.Snapshot) accesslog.Source {
	if p.paths() == nil {
		return nil
	}
	last, c := p.result, p.newAnalysisTask(p.paths(), snap)
	return func(ctx context.Context) (*accesslog.Report, error) {
		if c.question == last.question {
			return last.report, nil
		}
		result, err := c.run(ctx, nil)
		return result.report, err
	}
}

// Export writes the summary for the current text.
func (p *Pane) Export() {
	p.session.WithSnapshot(session.Parsed, func(snap *session.Snapshot) {
		current := p.NewReportFunc(snap)
		if current == nil {
			p.Tab.Show()
			p.session.ShowStatus("Open an access log first.")
			return
		}
		p.dependencies.Files.ExportCSV("Export the log summary", "crawler-requests.csv", func(ctx context.Context, out io.Writer) error {
			report, err := current(ctx)
			if err != nil {
				return err
			}
			if err := report.CheckConclusive(); err != nil {
				return err
			}
			return report.WriteCSV(out)
		})
	})
}
