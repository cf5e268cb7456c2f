package main

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"robotsmith/core/accesslog"
	"robotsmith/core/crawler"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

func (c *console) printLogsText(r *accesslog.Report) error {
	c.printf("%s", r.FormatSummary())
	if r.CheckConclusive() != nil {
		return nil
	}
	if summary := r.FormatNoProblemsMessage(); summary != "" {
		c.printf("%s", summary)
	}
	for _, f := range r.ComputeFindings() {
		c.printLogFinding(f)
	}
	if len(r.Crawlers) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "\nCrawler\tPurpose\tRequests\tDisallowed\tFirst seen (UTC)\tLast seen (UTC)\tStatuses")
	for _, v := range r.Crawlers {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", v.Crawler.Token, v.Crawler.FormatPurposeLabel(), textformat.FormatNumber(v.Requests), textformat.FormatNumber(v.Disallowed),
			accesslog.FormatTime(v.First, time.DateTime), accesslog.FormatTime(v.Last, time.DateTime), v.FormatStatuses())
	}
	err := table.Flush()
	for _, v := range r.Crawlers {
		if v.Disallowed == 0 {
			break
		}
		c.printf("")
		c.printf("Disallowed paths that %s requested most:", v.Crawler.Token)
		for _, p := range v.TopPaths[:min(len(v.TopPaths), 10)] {
			c.printf("%9s  %s  (line %d  %s)", p.FormatNumber(), p.Path, p.Line, sanitize.Truncate(p.Rule, 100))
		}
	}
	c.printf("")
	c.printf("%s", accesslog.Caveat)
	return err
}

func (c *console) printLogFinding(f accesslog.Finding) {
	const maxItems = 10
	c.printf("")
	c.printf("%s: %s", f.Severity, f.Title)
	for _, item := range f.Items[:min(len(f.Items), maxItems)] {
		c.printf("  %s", item.Text)
		if item.Trap != nil {
			c.printf("      %s", strings.Join(item.Trap.FormatRules(), "   "))
		}
	}
	if remaining := len(f.Items) - maxItems; remaining > 0 {
		c.printf("  and %s", textformat.FormatCount(remaining, "other"))
	}
	if f.NextStep != "" {
		c.printf("  Next: %s", f.NextStep)
	}
}

// logsJSON is the JSON output of the logs command.
type logsJSON struct {
	Requests         int                  `json:"requests"`
	CrawlerRequests  int                  `json:"by_crawlers"`
	Disallowed       int                  `json:"disallowed"`
	WithoutUserAgent int                  `json:"without_user_agent"`
	Unreadable       int                  `json:"unreadable"`
	OtherHosts       int                  `json:"other_hosts"`
	BeforeSince      int                  `json:"before_since"`
	RobotsTxtErrors  int                  `json:"robots_txt_errors"`
	Findings         []accesslog.Finding  `json:"findings"`
	Crawlers         []crawlerStatsJSON   `json:"crawlers"`
	UnknownBots      []accesslog.Bot      `json:"unknown_bots"`
	Traps            []trapJSON           `json:"traps"`
	Operators        []accesslog.Operator `json:"operators"`
	Caveat           string               `json:"caveat"`
}

type crawlerStatsJSON struct {
	Crawler          string          `json:"crawler"`
	Purpose          crawler.Purpose `json:"purpose"`
	Requests         int             `json:"requests"`
	Disallowed       int             `json:"disallowed"`
	ServedDisallowed int             `json:"served_disallowed"`
	Refused          int             `json:"refused"`
	*ipVerificationJSON
	Bytes          int64                   `json:"bytes"`
	FirstSeen      time.Time               `json:"first_seen,omitzero"`
	LastSeen       time.Time               `json:"last_seen,omitzero"`
	LastDisallowed time.Time               `json:"last_disallowed,omitzero"`
	Statuses       []accesslog.StatusCount `json:"statuses"`
	TopPaths       []accesslog.PathCount   `json:"top_paths"`
	TopRequested   []accesslog.PathCount   `json:"top_requested"`
}

// ipVerificationJSON is present only for a crawler that has an IP range list.
type ipVerificationJSON struct {
	Verified     int    `json:"verified"`
	Unlisted     int    `json:"unlisted"`
	Unverifiable int    `json:"cannot_tell"`
	ListDate     string `json:"list_date"`
}

type trapJSON struct {
	Rules []string `json:"rules"`
	accesslog.Count
	Parameter string `json:"parameter,omitempty"`
	Example   string `json:"example"`
}

func (c *console) printLogsJSON(r *accesslog.Report) error {
	crawlers := make([]crawlerStatsJSON, len(r.Crawlers))
	for i, v := range r.Crawlers {
		crawlers[i] = newCrawlerStatsJSON(v)
	}
	traps := make([]trapJSON, len(r.Traps))
	for i, t := range r.Traps {
		traps[i] = trapJSON{Rules: t.FormatRules(), Count: t.Count, Parameter: t.Parameter, Example: t.Example}
	}
	return c.printJSON(logsJSON{
		Requests:         r.Requests,
		CrawlerRequests:  r.CrawlerRequests,
		Disallowed:       r.Disallowed,
		WithoutUserAgent: r.Anonymous,
		Unreadable:       r.Unreadable.Count,
		OtherHosts:       r.OtherHosts,
		BeforeSince:      r.BeforeSince,
		RobotsTxtErrors:  r.RobotsTxtErrors,
		Findings:         r.ComputeFindings(),
		Crawlers:         crawlers,
		UnknownBots:      r.UnknownBots,
		Traps:            traps,
		Operators:        r.Operators,
		Caveat:           accesslog.Caveat,
	})
}

func newCrawlerStatsJSON(v accesslog.CrawlerStats) crawlerStatsJSON {
	j := crawlerStatsJSON{
		Crawler:          v.Crawler.Token,
		Purpose:          v.Crawler.Purpose,
		Requests:         v.Requests,
		Disallowed:       v.Disallowed,
		ServedDisallowed: v.ServedDisallowed,
		Refused:          v.Rejected,
		Bytes:            v.Bytes,
		FirstSeen:        v.First,
		LastSeen:         v.Last,
		LastDisallowed:   v.LastDisallowed,
		Statuses:         v.Statuses,
		TopPaths:         v.TopPaths,
		TopRequested:     v.TopRequested,
	}
	if v.IPRanges != nil {
		j.ipVerificationJSON = &ipVerificationJSON{Verified: v.Verified, Unlisted: v.Unlisted, Unverifiable: v.Unverifiable, ListDate: v.IPRanges.FormatDate()}
	}
	return j
}
