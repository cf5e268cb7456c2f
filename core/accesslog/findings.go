package accesslog

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/textformat"
)

// Kind identifies the check that produced a finding.
type Kind string

// The finding kinds, most severe first.
const (
	KindIncomplete       Kind = "incomplete"
	KindAllowedRejected  Kind = "allowed-but-refused"
	KindRobotsTxtFailing Kind = "robots-txt-failing"
	KindDisallowedServed Kind = "disallowed-and-served"
	KindAuthenticity     Kind = "genuine"
	KindUnknownBots      Kind = "unknown-bots"
	KindCrawlTraps       Kind = "crawl-traps"
	KindCrawlToReferral  Kind = "taken-and-sent"
)

// Severity is the importance of a finding.
type Severity string

// The severities, in descending order.
const (
	SeverityError   Severity = "harmful" // the site may lose traffic
	SeverityWarning Severity = "warning"
	SeverityNote    Severity = "note"
)

// Finding is the result of one check on the logs. Its text is sanitized for display.
type Finding struct {
	Kind     Kind     `json:"kind"`
	Severity Severity `json:"level"`
	Title    string   `json:"title"`
	Items    []Item   `json:"items"` // in descending order of count
	NextStep string   `json:"next"`  // the recommended action
}

// Item is one crawler, bot or trap of a finding. At most one of its pointers is set.
type Item struct {
	Text    string           `json:"text"`
	Crawler *crawler.Crawler `json:"-"`
	Bot     *Bot             `json:"-"`
	Trap    *Trap            `json:"-"`
}

// ComputeFindings returns the report's findings, most severe first.
func (r *Report) ComputeFindings() []Finding {
	if err := r.CheckConclusive(); err != nil {
		reasonItem := Item{Text: textformat.Capitalize(redactIPAddresses(err.Error())) + "."}
		return []Finding{{Kind: KindIncomplete, Severity: SeverityWarning, Title: "These logs cannot show what crawlers did", Items: []Item{reasonItem}}}
	}
	findings := []Finding{r.checkRejectedRequests(), r.checkRobotsTxtFailures(), r.checkCompleteness(), r.checkDisallowedServed(), r.checkAuthenticity(), r.checkUnknownBots(), r.checkCrawlTraps(), r.checkCrawlToReferral()}
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return len(f.Items) == 0 })
	severities := []Severity{SeverityError, SeverityWarning, SeverityNote}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
	return findings
}

// FormatNoProblemsMessage returns the success message, or "" if a finding is more severe than a
// note or no crawler has a logged status.
func (r *Report) FormatNoProblemsMessage() string {
	hasStatus := func(v CrawlerStats) bool { return v.Statuses[0].Status != 0 }
	if slices.ContainsFunc(r.ComputeFindings(), func(f Finding) bool { return f.Severity != SeverityNote }) || !slices.ContainsFunc(r.Crawlers, hasStatus) {
		return ""
	}
	return "These logs show no problem with a known crawler. They lack whatever a CDN in front of the server refused or answered itself."
}

// rankCrawlers returns the crawlers for which size is not 0, in descending order of size.
func (r *Report) rankCrawlers(size func(CrawlerStats) int) []CrawlerStats {
	stats := slices.DeleteFunc(slices.Clone(r.Crawlers), func(v CrawlerStats) bool { return size(v) == 0 })
	slices.SortStableFunc(stats, func(a, b CrawlerStats) int { return size(b) - size(a) })
	return stats
}

func formatCrawlerNames(stats []CrawlerStats) string {
	var tokens []string
	for _, v := range stats {
		tokens = append(tokens, v.Crawler.Token)
	}
	return textformat.FormatList(tokens, 2)
}

// formatProportion formats part of total as "3 of its 40 requests" or "all 40 of its requests".
func formatProportion(part, total int, noun string) string {
	switch {
	case total == 1:
		return "its one " + noun
	case part == total:
		return "all " + textformat.FormatNumber(total) + " of its " + noun + "s"
	}
	return textformat.FormatNumber(part) + " of its " + textformat.FormatCount(total, noun)
}

// formatTokenWithProduct returns the token of c, followed by its product name if that differs.
func formatTokenWithProduct(c *crawler.Crawler) string {
	if name := crawler.FindProductName(c.Token); name != "" && name != c.Token {
		return c.Token + ", for " + name + ","
	}
	return c.Token
}

// isTrafficSource reports whether rejecting c can reduce the site's traffic.
func isTrafficSource(c *crawler.Crawler) bool {
	return slices.Contains([]crawler.Purpose{crawler.Search, crawler.AISearch, crawler.UserFetch, crawler.Ads, crawler.Social}, c.Purpose)
}

func (r *Report) checkRejectedRequests() Finding {
	f := Finding{
		Kind: KindAllowedRejected, Severity: SeverityNote, Title: "Some allowed requests were refused",
		NextStep: "Look for a bot rule or a rate limit in your firewall, CDN or security plugin, and let in the crawlers that you want. No change to robots.txt will do it.",
	}
	var rejected, others []CrawlerStats
	for _, v := range r.rankCrawlers(func(v CrawlerStats) int { return v.Attributed.RejectedPages }) {
		if isTrafficSource(v.Crawler) && isSignificantFraction(v.Attributed.RejectedPages, v.Attributed.AllowedPages) {
			rejected = append(rejected, v)
		} else {
			others = append(others, v)
		}
	}
	if len(rejected) > 0 {
		f.Severity, f.Title = SeverityError, "Your server turns away "+formatCrawlerNames(rejected)+", which the file allows"
	} else {
		f.NextStep = "A few refusals are usual, such as for pages behind a login. If these are not meant, look in your firewall, CDN or security plugin."
	}
	for _, v := range append(rejected, others...) {
		text := fmt.Sprintf("%s was %s on %s.", formatTokenWithProduct(v.Crawler), v.formatRejection(), formatProportion(v.Attributed.RejectedPages, v.Attributed.AllowedPages, "allowed request"))
		f.Items = append(f.Items, Item{Text: text, Crawler: v.Crawler})
	}
	return f
}

// formatRejection returns "refused", with the HTTP status if all rejections had the same one.
func (v CrawlerStats) formatRejection() string {
	var statuses []string
	for _, s := range v.Statuses {
		if isRejection(s.Status) {
			statuses = append(statuses, textformat.FormatNumber(s.Status))
		}
	}
	if len(statuses) == 1 {
		return "refused (" + statuses[0] + ")"
	}
	return "refused"
}

func (r *Report) checkRobotsTxtFailures() Finding {
	failing := r.rankCrawlers(func(v CrawlerStats) int { return v.Attributed.RobotsTxtErrors + v.Attributed.RobotsTxtRejected })
	slices.SortStableFunc(failing, func(a, b CrawlerStats) int { return cmp.Compare(a.Crawler.ComputeRank(), b.Crawler.ComputeRank()) })
	f := Finding{
		Kind: KindRobotsTxtFailing, Severity: SeverityWarning, Title: "/robots.txt fails for " + formatCrawlerNames(failing),
		NextStep: "Have your host serve /robots.txt to everyone, outside any firewall rule, rate limit or maintenance page.",
	}
	for _, v := range failing {
		if failed := v.Attributed.RobotsTxtErrors; failed > 0 {
			text := fmt.Sprintf("%s got a server error or a rate limit on %s. It may then stay off the whole site.", v.Crawler.Token, formatProportion(failed, v.Attributed.RobotsTxt, "attempt"))
			f.Items = append(f.Items, Item{Text: text, Crawler: v.Crawler})
			if isTrafficSource(v.Crawler) {
				f.Severity = SeverityError
			}
		}
		if rejectedCount := v.Attributed.RobotsTxtRejected; rejectedCount > 0 {
			text := fmt.Sprintf("%s was refused (401 or 403) on %s, so it cannot read your rules.", v.Crawler.Token, formatProportion(rejectedCount, v.Attributed.RobotsTxt, "attempt"))
			f.Items = append(f.Items, Item{Text: text, Crawler: v.Crawler})
		}
	}
	return f
}

func (r *Report) checkCompleteness() Finding {
	f := Finding{Kind: KindIncomplete, Severity: SeverityWarning, Title: "Part of these logs cannot be judged", NextStep: "Have the server write the combined format, or JSON with the agent and the status."}
	if isSignificantFraction(r.Unreadable.Count, r.Unreadable.Count+r.Requests+r.OtherHosts+r.BeforeSince) {
		f.Items = append(f.Items, Item{Text: textformat.FormatCount(r.Unreadable.Count, "line") + " could not be read."})
	}
	if isSignificantFraction(r.Anonymous, r.Requests) {
		f.Items = append(f.Items, Item{Text: "There is no user agent in " + textformat.FormatCount(r.Anonymous, "request") + "."})
	}
	missingStatusCount := 0
	for _, v := range r.Crawlers {
		if i := slices.IndexFunc(v.Statuses, func(s StatusCount) bool { return s.Status == 0 }); i >= 0 {
			missingStatusCount += v.Statuses[i].Requests
		}
	}
	if isSignificantFraction(missingStatusCount, r.CrawlerRequests) {
		f.Items = append(f.Items, Item{Text: "There is no status for " + textformat.FormatCount(missingStatusCount, "request") + " by crawlers, so what was served or refused is not known."})
	}
	return f
}

func (r *Report) checkDisallowedServed() Finding {
	violators := r.rankCrawlers(func(v CrawlerStats) int { return v.Attributed.Violations })
	f := Finding{
		Kind: KindDisallowedServed, Severity: SeverityWarning, Title: "Disallowed pages were served to " + formatCrawlerNames(violators),
		NextStep: "robots.txt only asks. To refuse these requests, add server rules.",
	}
	if !r.UsesHistory && r.Since.IsZero() {
		f.NextStep = "If the rules are newer than these requests, count only since the day that they went live. Otherwise add server rules: robots.txt only asks."
	}
	for _, v := range violators {
		text := v.Crawler.Token + " was served " + textformat.FormatCount(v.Attributed.Violations, "disallowed request")
		if v.Attributed.Violations == v.Disallowed && !v.LastDisallowed.IsZero() {
			text += ", the last on " + v.LastDisallowed.Format(time.DateOnly)
		}
		if v.Crawler.MayIgnoreRules() {
			text += ". It is said not always to obey the file"
		}
		f.Items = append(f.Items, Item{Text: text + ".", Crawler: v.Crawler})
	}
	return f
}
