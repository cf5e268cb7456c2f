package accesslog

import (
	"io/fs"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// Limits on the number of distinct keys that are counted exactly, and on the length of a path.
const (
	maxDisallowedPaths = 2000
	maxPaths           = 500
	maxNames           = 5000
	maxRecentIDs       = 10_000
	maxPathLength      = 300
)

// Counter checks access logs against a robots.txt. Its memory does not grow
// with their length.
type Counter struct {
	options     Options
	site        string // Options.Site, normalized like record.host
	since       int64
	versions    []Version
	classifiers []*classifier
	readFiles   fileSet

	totals         Report // the fields that BuildReport does not derive from those below
	crawlerStates  map[*crawler.Crawler]*crawlerState
	hosts          topKCounter[hostStats]
	hasMissingHost bool // whether some request names no host
	bots           topKCounter[botStats]
	traps          trapCounter
	days           map[int64]*Day
	lastDay        *Day           // cached, because consecutive requests are usually on the same day
	referralCounts map[string]int // by operator
	recentIDs      map[string]bool
}

// crawlerState accumulates the statistics of one crawler.
type crawlerState struct {
	CrawlerStats
	seriesIndex                 int // index in a Bar
	first, last, lastDisallowed int64
	statuses                    [1000]int
	disallowedPaths             topKCounter[ruleLocation]
	paths                       topKCounter[struct{}]
}

type ruleLocation struct {
	file *robots.File
	line int
}

type hostStats struct{ crawlerRequests int }

type botStats struct {
	bytes         int64
	readRobotsTxt bool
}

// NewCounter returns an empty Counter.
func NewCounter(options Options) *Counter {
	c := &Counter{
		options:        options,
		site:           normalizeHost(options.Site),
		since:          options.Since.Unix(),
		versions:       options.listVersions(),
		readFiles:      fileSet{byKey: map[fileKey][]fs.FileInfo{}},
		crawlerStates:  map[*crawler.Crawler]*crawlerState{},
		hosts:          topKCounter[hostStats]{limit: maxNames},
		bots:           topKCounter[botStats]{limit: maxNames},
		traps:          newTrapCounter(),
		days:           map[int64]*Day{},
		referralCounts: map[string]int{},
		recentIDs:      map[string]bool{},
	}
	for range computeWorkerCount() {
		c.classifiers = append(c.classifiers, newClassifier(options))
	}
	return c
}

func (c *Counter) countRecord(rec *record) {
	if rec.id != "" && c.checkDuplicateID(rec.id) || !c.countHost(rec) {
		return
	}
	var v *crawlerState
	if rec.crawler != nil {
		v = c.getCrawlerState(rec.crawler)
	}
	if rec.timestamp != 0 {
		c.countDay(rec, v)
		if rec.timestamp < c.since {
			c.totals.BeforeSince++
			return
		}
	}
	c.totals.Requests++
	c.totals.HasReferrers = c.totals.HasReferrers || rec.hasReferrerField
	switch {
	case v != nil:
		c.countCrawlerRequest(v, rec)
	case rec.bot != "":
		bot := &c.bots.add(rec.bot).data
		bot.bytes += rec.bytes
		bot.readRobotsTxt = bot.readRobotsTxt || isRobotsTxt(rec.path)
	case rec.anonymous:
		c.totals.Anonymous++
		c.totals.lacksAgentField = c.totals.lacksAgentField || rec.lacksAgentField
	case rec.referrerOperator != "":
		c.referralCounts[rec.referrerOperator]++
	}
}

func (c *Counter) checkDuplicateID(id string) bool {
	if c.recentIDs[id] {
		return true
	}
	if len(c.recentIDs) == maxRecentIDs {
		clear(c.recentIDs)
	}
	c.recentIDs[strings.Clone(id)] = true
	return false
}

// countHost counts the host of rec, and reports whether the request may be for the site.
func (c *Counter) countHost(rec *record) bool {
	if rec.host == "" {
		c.hasMissingHost = true
		return true
	}
	host := c.hosts.add(rec.host)
	if rec.crawler != nil {
		host.data.crawlerRequests++
	}
	if c.site != "" && rec.host != c.site {
		c.totals.OtherHosts++
		return false
	}
	return true
}

func (c *Counter) countDay(rec *record, v *crawlerState) {
	if v == nil && rec.bot == "" {
		return
	}
	number := rec.timestamp / secondsPerDay
	day := c.lastDay
	if day == nil || day.Date.Unix() != number*secondsPerDay {
		day = c.days[number]
	}
	if day == nil {
		day = &Day{Date: convertTimestamp(number * secondsPerDay)}
		c.days[number] = day
	}
	c.lastDay = day
	if v != nil {
		day.Requests[v.seriesIndex]++
	} else {
		day.Requests[unknownSeries]++
	}
}

func (c *Counter) countCrawlerRequest(v *crawlerState, rec *record) {
	v.Requests++
	v.Bytes += rec.bytes
	v.statuses[rec.status]++
	v.paths.add(truncatePath(stripQuery(rec.path)))
	c.countTime(v, rec.timestamp)
	v.add(rec)
	switch rec.ipStatus {
	case ipListed:
		v.Verified++
	case ipUnlisted:
		v.Unlisted++
		v.unlistedCounts.add(rec)
	case ipUnknown:
		v.Unverifiable++
	case ipUnchecked:
	}
	switch rec.decision {
	case disallowed, disallowedByEdit:
		v.lastDisallowed = max(v.lastDisallowed, rec.timestamp)
		v.disallowedPaths.add(truncatePath(rec.path)).data = ruleLocation{file: rec.file, line: rec.line}
	case maybeCached:
		c.totals.MaybeCached++
	case allowed, robotsTxtRequest:
	}
	// Ad crawlers are excluded: they must reach landing pages, so no trap rule is written for them.
	if rec.allowedByFile && rec.crawler.Purpose != crawler.Ads {
		c.traps.add(rec)
	}
}

func (c *Counter) countTime(v *crawlerState, timestamp int64) {
	if timestamp == 0 {
		c.totals.Undated++
		return
	}
	if v.first == 0 || timestamp < v.first {
		v.first = timestamp
	}
	v.last = max(v.last, timestamp)
	if timestamp < c.versions[0].From.Unix() {
		c.totals.BeforeHistory++
	}
}

func (t *RequestCounts) add(rec *record) {
	served := isServed(rec.status)
	switch rec.decision {
	case robotsTxtRequest:
		t.RobotsTxt++
		if isFailure(rec.status) {
			t.RobotsTxtErrors++
		} else if isRejection(rec.status) {
			t.RobotsTxtRejected++
		}
		if isRejection(rec.status) {
			t.Rejected++
		}
		return
	case allowed:
		t.AllowedPages++
		if isRejection(rec.status) {
			t.Rejected++
			t.RejectedPages++
		}
	case disallowed, disallowedByEdit:
		t.Disallowed++
		if served {
			t.ServedDisallowed++
		}
		if served && rec.decision == disallowed {
			t.Violations++
		}
	case maybeCached:
	}
	if served && !isResource(rec.path) {
		t.PagesCrawled++
	}
}

func (c *Counter) getCrawlerState(target *crawler.Crawler) *crawlerState {
	v := c.crawlerStates[target]
	if v == nil {
		v = &crawlerState{
			Crawler: target, IPRanges: c.options.IPRanges[target.Token],
			seriesIndex:     findSeriesIndex(target),
			disallowedPaths: topKCounter[ruleLocation]{limit: maxDisallowedPaths},
			paths:           topKCounter[struct{}]{limit: maxPaths},
		}
		c.crawlerStates[target] = v
	}
	return v
}

// truncatePath limits path to maxPathLength characters. The byte-length check avoids counting
// characters for most paths.
func truncatePath(path string) string {
	if len(path) > maxPathLength {
		return sanitize.Truncate(path, maxPathLength)
	}
	return path
}
