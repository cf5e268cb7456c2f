package report

import (
	"robotsmith/core/accesslog"
	"robotsmith/core/audit"
)

const (
	maxLogItems    = 6
	maxLogCrawlers = 20
)

// LogsRecord summarizes the access logs. It contains no raw log line.
type LogsRecord struct {
	Summary  string       `json:"summary"`
	Period   string       `json:"period"`
	Notes    []string     `json:"remarks"`
	Findings []LogFinding `json:"findings"`
	Crawlers []LogCrawler `json:"crawlers"` // by descending request count
}

// LogFinding is a finding with only its largest items.
type LogFinding struct{ accesslog.Finding }

// ToAuditSeverity returns the audit severity with the same display style.
func (f LogFinding) ToAuditSeverity() audit.Severity {
	switch f.Severity {
	case accesslog.SeverityError:
		return audit.Error
	case accesslog.SeverityWarning:
		return audit.Warning
	default:
		return audit.Note
	}
}

// LogCrawler is one crawler's requests.
type LogCrawler struct {
	Crawler          string `json:"crawler"`
	Requests         int    `json:"requests"`
	Disallowed       int    `json:"disallowed"`
	ServedDisallowed int    `json:"served_disallowed"`
	Rejected         int    `json:"refused"`
}

func (d *Document) addLogs(logs *accesslog.Report) {
	if logs == nil {
		return
	}
	record := &LogsRecord{Summary: logs.FormatSummary(), Findings: []LogFinding{}, Crawlers: []LogCrawler{}}
	d.Logs = record
	for _, w := range logs.ListWarnings() {
		record.Notes = append(record.Notes, w.Title+".")
	}
	record.Notes = append(record.Notes, accesslog.Caveat)
	for _, f := range logs.ComputeFindings() {
		d.addOmission(len(f.Items)-maxLogItems, "item", "under “"+f.Title+"”")
		f.Items = f.Items[:min(len(f.Items), maxLogItems)]
		record.Findings = append(record.Findings, LogFinding{Finding: f})
		if f.Severity == accesslog.SeverityError {
			d.Warnings = append(d.Warnings, "The logs show a problem that this file cannot mend. "+f.Title+".")
		}
	}
	if logs.CheckConclusive() != nil {
		return
	}
	record.Period = logs.FormatPeriod()
	ranked := logs.RankByRequests()
	d.addOmission(len(ranked)-maxLogCrawlers, "crawler", "the least busy in the logs")
	for _, v := range ranked[:min(len(ranked), maxLogCrawlers)] {
		record.Crawlers = append(record.Crawlers, LogCrawler{
			Crawler:          v.Crawler.Token,
			Requests:         v.Requests,
			Disallowed:       v.Disallowed,
			ServedDisallowed: v.ServedDisallowed,
			Rejected:         v.Rejected,
		})
	}
}
