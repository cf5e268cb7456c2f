package accesslog

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"robotsmith/core/fileio"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// Caveat is displayed with every Report.
const Caveat = "Crawler names can be forged, and a request may be older than the rule that now disallows it."

// FormatSummary formats the totals as one sentence.
func (r *Report) FormatSummary() string {
	if r.CheckConclusive() != nil {
		return textformat.FormatCount(r.Requests+r.OtherHosts+r.BeforeSince, "request") + " read, but none could be judged."
	}
	return fmt.Sprintf("%s: %s by known crawlers, %s of them disallowed by %s.",
		textformat.FormatCount(r.Requests, "request"), textformat.FormatNumber(r.CrawlerRequests), textformat.FormatNumber(r.Disallowed), r.describeRuleSource())
}

func (r *Report) describeRuleSource() string {
	if r.UsesHistory {
		return "the file that was live"
	}
	return "this file"
}

// FormatPeriod formats the date range of the crawler requests, or returns "" if it is unknown.
func (r *Report) FormatPeriod() string {
	first, last := FormatTime(r.First, time.DateOnly), FormatTime(r.Last, time.DateOnly)
	if first == last {
		return first
	}
	return first + " to " + last
}

// NeedsSite reports whether the logs are for several hosts, and the counts mix
// them because no site was named.
func (r *Report) NeedsSite() bool { return r.Site == "" && len(r.Hosts) > 1 }

// HasOnlyOtherHosts reports whether every request was for another host than the site.
func (r *Report) HasOnlyOtherHosts() bool { return r.OtherHosts > 0 && r.Requests+r.BeforeSince == 0 }

// CheckConclusive returns an error if the logs contain no usable data about the site's crawlers.
func (r *Report) CheckConclusive() error {
	switch {
	case r.NeedsSite():
		return errors.New("the logs are for several hosts, and each has a robots.txt of its own: " + r.formatHostList())
	case r.HasOnlyOtherHosts():
		return errors.New("no request is for " + sanitize.FormatExcerpt(r.Site, 60) + "; the logs are for " + r.formatHostList())
	case r.Requests == 0 && r.BeforeSince > 0:
		return errors.New("every request is from before " + r.Since.Format(time.DateOnly))
	case r.Requests == 0:
		return errors.New("the logs contain no requests")
	case r.Anonymous == r.Requests:
		return errors.New("the logs have no user agents, so no crawler can be identified; have the server log the User-Agent header, as the combined format does")
	}
	return nil
}

func (r *Report) formatHostList() string {
	var hosts []string
	for _, host := range r.Hosts {
		hosts = append(hosts, sanitize.FormatExcerpt(host.Name, 60)+" ("+host.FormatNumber()+")")
	}
	return cmp.Or(textformat.FormatList(hosts, maxReportedHosts), "other hosts")
}

// ListWarnings describes the input that was excluded or only partially evaluated.
func (r *Report) ListWarnings() []fileio.Warning {
	var warnings []fileio.Warning
	add := func(count int, noun, title, detail string) {
		if count > 0 {
			warnings = append(warnings, fileio.Warning{Title: textformat.FormatCount(count, noun) + " " + title, Details: []string{detail}})
		}
	}
	if r.Unreadable.Count > 0 {
		warnings = append(warnings, r.Unreadable.ToWarning(textformat.FormatCount(r.Unreadable.Count, "line")+" could not be read"))
	}
	// A few requests without a user agent are normal.
	if r.lacksAgentField || isSignificantFraction(r.Anonymous, r.Requests) {
		add(r.Anonymous, "request", "with no user agent", "Without one, no crawler can be told. The common log format leaves it out; the combined format has it.")
	}
	add(r.OtherHosts, "request", "not for "+sanitize.FormatExcerpt(r.Site, 60), "They are left out, since another host has a file of its own.")
	add(len(r.SkippedFiles), "file", "skipped", "Not an access log, or not readable: "+sanitize.Escape(textformat.FormatList(r.SkippedFiles, 10))+".")
	add(r.Undated, "request", "with no readable time", "They are counted, whatever the first day, but not in the chart or the first and last times.")
	add(r.MaybeCached, "request", "made just after a change", "Only the newer file disallows them, and the crawler may still have had the older. They do not count as disallowed.")
	add(r.BeforeHistory, "request", "older than the site's history", "They are judged by the oldest file that is known. Choose a first day to leave them out.")
	return warnings
}

// isSignificantFraction reports whether part is positive and at least 10% of total.
func isSignificantFraction(part, total int) bool { return part > 0 && part*10 >= total }

// WriteCSV writes a line for each crawler.
func (r *Report) WriteCSV(w io.Writer) error {
	records := [][]string{{"crawler", "requests", "disallowed", "first_seen", "last_seen", "last_disallowed", "purpose", "top_paths"}}
	for _, v := range r.Crawlers {
		var paths []string
		for _, p := range v.TopPaths {
			paths = append(paths, p.Path+" ("+p.FormatNumber()+")")
		}
		records = append(records, []string{
			v.Crawler.Token, strconv.Itoa(v.Requests), strconv.Itoa(v.Disallowed),
			FormatTime(v.First, time.RFC3339), FormatTime(v.Last, time.RFC3339), FormatTime(v.LastDisallowed, time.RFC3339),
			string(v.Crawler.Purpose), sanitize.EscapeCSVCell(strings.Join(paths, " ")),
		})
	}
	return csv.NewWriter(w).WriteAll(records)
}

// FormatStatuses formats the most frequent statuses, as in "200 (1,204), 404 (3)".
func (v CrawlerStats) FormatStatuses() string {
	const maxStatuses = 5
	var labels []string
	for _, s := range v.Statuses[:min(len(v.Statuses), maxStatuses)] {
		name := strconv.Itoa(s.Status)
		if s.Status == 0 {
			name = "none"
		}
		labels = append(labels, name+" ("+textformat.FormatNumber(s.Requests)+")")
	}
	if len(v.Statuses) > maxStatuses {
		labels = append(labels, "…")
	}
	return strings.Join(labels, ", ")
}
