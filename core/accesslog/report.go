package accesslog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/crawler/ipranges"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

const (
	maxReportedPaths = 20
	maxReportedBots  = 100
	maxReportedHosts = 20
)

// Report contains the crawler statistics of access logs. It contains no client IP addresses.
type Report struct {
	Crawlers    []CrawlerStats // those with the most disallowed requests first
	UnknownBots []Bot          // in descending order of requests
	Traps       []Trap         // in descending order of requests
	Operators   []Operator     // in descending order of pages crawled
	Days        []Day          // in order; only those with a request by a crawler or a bot

	Requests        int // all requests for the site, from any client
	CrawlerRequests int
	Disallowed      int
	RobotsTxtErrors int
	Anonymous       int // requests with no user agent
	Undated         int // requests by crawlers whose time could not be read
	MaybeCached     int // disallowed only by a version that the crawler may not have fetched yet
	BeforeHistory   int // requests by crawlers from before the oldest known file
	HasReferrers    bool
	First, Last     time.Time // timestamps of the first and last crawler requests

	Site  string // as in Options
	Hosts []Host // in descending order of requests
	Since time.Time
	// PublishedAt is when the current live file was first served, or else Since.
	PublishedAt time.Time
	UsesHistory bool // whether requests were evaluated against Options.History

	// Input excluded from the counts.
	OtherHosts   int
	BeforeSince  int
	Unreadable   fileio.RecordErrors
	SkippedFiles []string // files in a directory that are unreadable or not logs

	lacksAgentField bool
}

// A Source returns a report, reading logs if necessary.
type Source func(context.Context) (*Report, error)

// Count is a number of requests.
type Count struct {
	Requests int `json:"requests"`
	// IsLowerBound marks a count that may be too low, because its key was evicted from a
	// topKCounter.
	IsLowerBound bool `json:"at_least,omitzero"`
}

// FormatNumber formats the count, with a "+" suffix if it is a lower bound.
func (c Count) FormatNumber() string {
	if c.IsLowerBound {
		return textformat.FormatNumber(c.Requests) + "+"
	}
	return textformat.FormatNumber(c.Requests)
}

// RequestCounts classifies a crawler's requests by robots.txt decision and HTTP status.
type RequestCounts struct {
	RobotsTxt         int // requests for /robots.txt
	RobotsTxtErrors   int // requests for /robots.txt with status 429 or 5xx
	RobotsTxtRejected int // requests for /robots.txt with status 401 or 403

	AllowedPages  int // allowed, and not for /robots.txt
	RejectedPages int // AllowedPages with status 401, 403 or 429
	Rejected      int // RejectedPages plus rejected requests for /robots.txt

	Disallowed       int
	ServedDisallowed int // Disallowed with status 2xx
	Violations       int // ServedDisallowed that Options.Baseline also disallows

	PagesCrawled int // requests with status 2xx, excluding stylesheets, scripts and images
}

// CrawlerStats contains the statistics of the requests with one crawler's user agent. Its times are
// in UTC, and zero if unknown.
type CrawlerStats struct {
	Crawler  *crawler.Crawler
	Requests int
	Bytes    int64
	RequestCounts
	First, Last    time.Time
	LastDisallowed time.Time
	Statuses       []StatusCount // most frequent first
	TopPaths       []PathCount   // the most frequent disallowed paths
	TopRequested   []PathCount   // the most frequent paths of all requests, without queries

	// If IPRanges is set, each request is Verified, Unlisted, or Unverifiable because the log has
	// only a proxy's IP address.
	IPRanges                         *ipranges.List
	Verified, Unlisted, Unverifiable int
	// Attributed counts the requests attributed to the crawler. It excludes unlisted requests if
	// the log has real client IPs.
	Attributed     RequestCounts
	unlistedCounts RequestCounts
}

// StatusCount is the number of responses with one HTTP status. Status 0 means that none was logged.
type StatusCount struct {
	Status   int `json:"status"`
	Requests int `json:"requests"`
}

// PathCount is a path, and how often a crawler requested it.
type PathCount struct {
	Path string `json:"path"`
	Count
	Line int    `json:"line,omitzero"` // line number of the disallowing rule
	Rule string `json:"rule,omitempty"`
}

// Bot is an automated client that is not in the crawler registry.
type Bot struct {
	Name string `json:"name"`
	Count
	Bytes         int64 `json:"bytes"`
	ReadRobotsTxt bool  `json:"read_robots_txt"`
	Blocked       bool  `json:"blocked"` // whether Options.File blocks the bot site-wide
}

// Host is a host name in the logs, with its request count.
type Host struct {
	Name string
	Count
}

// BuildReport returns the counts so far.
func (c *Counter) BuildReport() *Report {
	r := c.totals
	r.Site, r.Since, r.UsesHistory = c.options.Site, c.options.Since, len(c.options.History) > 0
	r.PublishedAt = r.Since
	if len(c.versions) > 1 {
		r.PublishedAt = c.versions[len(c.versions)-1].From
	}
	for _, v := range c.crawlerStates {
		if v.Requests > 0 {
			r.add(v.buildStats())
		}
	}
	slices.SortFunc(r.Crawlers, func(a, b CrawlerStats) int {
		return cmp.Or(b.Disallowed-a.Disallowed, b.Requests-a.Requests, strings.Compare(a.Crawler.Token, b.Crawler.Token))
	})
	if r.HasRealClientIPs() {
		for i := range r.Crawlers {
			r.Crawlers[i].Attributed.subtract(r.Crawlers[i].unlistedCounts)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(c.days)) {
		r.Days = append(r.Days, *c.days[number])
	}
	r.Hosts, r.UnknownBots, r.Traps = c.listTopHosts(), c.listTopBots(), c.traps.listTop()
	r.Operators = buildOperators(&r, c.referralCounts)
	return &r
}

func (r *Report) add(v CrawlerStats) {
	r.Crawlers = append(r.Crawlers, v)
	r.CrawlerRequests += v.Requests
	r.Disallowed += v.Disallowed
	r.RobotsTxtErrors += v.RobotsTxtErrors
	if r.First.IsZero() || !v.First.IsZero() && v.First.Before(r.First) {
		r.First = v.First
	}
	if v.Last.After(r.Last) {
		r.Last = v.Last
	}
}

// HasRealClientIPs reports whether any client IP is in its vendor's ranges. If none is, the log may
// contain only CDN IP addresses.
func (r *Report) HasRealClientIPs() bool {
	return slices.ContainsFunc(r.Crawlers, func(v CrawlerStats) bool { return v.Verified > 0 })
}

func (t *RequestCounts) subtract(part RequestCounts) {
	t.RobotsTxt -= part.RobotsTxt
	t.RobotsTxtErrors -= part.RobotsTxtErrors
	t.RobotsTxtRejected -= part.RobotsTxtRejected
	t.AllowedPages -= part.AllowedPages
	t.RejectedPages -= part.RejectedPages
	t.Rejected -= part.Rejected
	t.Disallowed -= part.Disallowed
	t.ServedDisallowed -= part.ServedDisallowed
	t.Violations -= part.Violations
	t.PagesCrawled -= part.PagesCrawled
}

func (v *crawlerState) buildStats() CrawlerStats {
	stats := v.CrawlerStats
	stats.Attributed = v.RequestCounts
	stats.First, stats.Last, stats.LastDisallowed = convertTimestamp(v.first), convertTimestamp(v.last), convertTimestamp(v.lastDisallowed)
	for status, requests := range v.statuses {
		if requests > 0 {
			stats.Statuses = append(stats.Statuses, StatusCount{Status: status, Requests: requests})
		}
	}
	slices.SortStableFunc(stats.Statuses, func(a, b StatusCount) int { return b.Requests - a.Requests })
	stats.TopPaths = []PathCount{}
	for _, t := range v.disallowedPaths.listTop(maxReportedPaths) {
		rule := t.data
		stats.TopPaths = append(stats.TopPaths, PathCount{Path: redactIPAddresses(t.key), Count: t.toCount(), Line: rule.line, Rule: rule.file.RuleText(rule.line)})
	}
	for _, t := range v.paths.listTop(maxReportedPaths) {
		stats.TopRequested = append(stats.TopRequested, PathCount{Path: redactIPAddresses(t.key), Count: t.toCount()})
	}
	return stats
}

// listTopHosts returns the most requested hosts. If some requests have no host, it omits hosts that
// no crawler requested, which come from open-proxy probes.
func (c *Counter) listTopHosts() []Host {
	var hosts []Host
	for _, t := range c.hosts.listTop(maxNames) {
		if len(hosts) < maxReportedHosts && (!c.hasMissingHost || t.data.crawlerRequests > 0) {
			hosts = append(hosts, Host{Name: sanitize.Escape(t.key), Count: t.toCount()})
		}
	}
	return hosts
}

// listTopBots returns the most active unknown bots, merging case variants of a name under the most
// frequent one.
func (c *Counter) listTopBots() []Bot {
	bots := []Bot{}
	indexByName := map[string]int{}
	for _, t := range c.bots.listTop(maxNames) {
		index, seen := indexByName[robots.FoldName(t.key)]
		if !seen {
			index = len(bots)
			indexByName[robots.FoldName(t.key)] = index
			bots = append(bots, Bot{Name: redactIPAddresses(t.key)})
		}
		bot := &bots[index]
		bot.Requests += t.count
		bot.IsLowerBound = bot.IsLowerBound || t.maxError > 0
		bot.Bytes += t.data.bytes
		bot.ReadRobotsTxt = bot.ReadRobotsTxt || t.data.readRobotsTxt
	}
	slices.SortStableFunc(bots, func(a, b Bot) int { return b.Requests - a.Requests })
	bots = bots[:min(len(bots), maxReportedBots)]
	for i := range bots {
		bots[i].Blocked = !crawler.ResolveToken(bots[i].Name).Select(c.options.File).AllowsByDefault()
	}
	return bots
}

// RankByRequests returns the crawlers, those with the most requests first.
func (r *Report) RankByRequests() []CrawlerStats {
	return r.rankCrawlers(func(v CrawlerStats) int { return v.Requests })
}
