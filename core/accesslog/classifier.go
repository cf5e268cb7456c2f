package accesslog

import (
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/crawler/ipranges"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
)

// A record is a classified request, computed independently of other lines. Its strings share memory
// with its batch.
type record struct {
	clientIdentity
	host             string // without its port; "" if not logged
	id               string
	path             string // with its query; only for crawlers and bots
	referrerOperator string // the operator whose product referred this browser request
	timestamp        int64  // Unix seconds; 0 if unknown or not needed
	bytes            int64
	status           int

	lacksAgentField, anonymous, hasReferrerField bool

	// The remaining fields are set only for crawlers in the registry.
	file          *robots.File // the version that disallows the request
	line          int          // line number of the disallowing rule
	decision      requestDecision
	ipStatus      ipStatus
	allowedByFile bool // the decision of Options.File, regardless of the history
}

type requestDecision uint8

const (
	allowed requestDecision = iota
	// robotsTxtRequest is never disallowed, because a crawler must fetch the file to obey it.
	robotsTxtRequest
	// maybeCached is disallowed by a version so recent that the crawler may have cached an earlier
	// one that allows it.
	maybeCached
	disallowed
	disallowedByEdit // disallowed by Options.File but allowed by Options.Baseline
)

// A classifier converts requests to records. It is not safe for concurrent use, so each worker has
// its own.
type classifier struct {
	options    Options
	versions   []Version
	timeParser timeParser
	clients    *memo[clientIdentity]
	referrers  *memo[string]
	hosts      *memo[string]
	rules      map[*crawler.Crawler]*crawlerRules
}

// crawlerRules contains the matchers and IP ranges for one crawler.
type crawlerRules struct {
	versions       []*robots.Matcher // lazily initialized
	file, baseline *robots.Matcher
	cacheSeconds   int64
	ipRanges       *ipranges.List
}

func newClassifier(options Options) *classifier {
	return &classifier{
		options:   options,
		versions:  options.listVersions(),
		clients:   newMemo(identifyClient),
		referrers: newMemo(func(host string) string { return crawler.FindReferrerOperator(normalizeHost(host)) }),
		hosts:     newMemo(normalizeHost),
		rules:     map[*crawler.Crawler]*crawlerRules{},
	}
}

// classify populates rec, which must be the zero value, from r.
func (cl *classifier) classify(r *request, rec *record) error {
	rec.clientIdentity = cl.clients.get(r.userAgent)
	rec.id, rec.status, rec.bytes = r.id, r.status, r.bytes
	rec.lacksAgentField = r.userAgent == ""
	rec.anonymous = r.userAgent == "" || r.userAgent == "-"
	rec.hasReferrerField = r.referrer != ""
	host := r.host
	if fileio.HasHTTPScheme(r.target) {
		host = extractHost(r.target)
	}
	if host != "" {
		rec.host = cl.hosts.get(host)
	}
	if rec.crawler != nil || rec.bot != "" || !cl.options.Since.IsZero() {
		rec.timestamp = cl.timeParser.parse(r.time)
	}
	switch {
	case rec.crawler != nil:
		return cl.classifyCrawlerRequest(r, rec)
	case rec.bot != "":
		rec.path = r.target
	case r.status == 0 || r.status == 304 || isServed(r.status):
		rec.referrerOperator = cl.findReferringOperator(r)
	}
	return nil
}

func (cl *classifier) classifyCrawlerRequest(r *request, rec *record) error {
	u, err := robots.ParseURL(r.target)
	if err != nil || !isTarget(r.target) {
		return errNoTarget
	}
	rules := cl.getRules(rec.crawler)
	rec.path = u.Path
	if rules.ipRanges != nil {
		rec.ipStatus = verifyClientIP(r, rules.ipRanges)
	}
	if isRobotsTxt(u.Path) {
		rec.decision = robotsTxtRequest
		return nil
	}
	versionIndex := cl.findVersionIndex(rec.timestamp)
	matcher := cl.getMatcher(rec.crawler, rules, versionIndex)
	decision := matcher.Decide(u)
	rec.allowedByFile = decision.Allowed
	if matcher != rules.file {
		rec.allowedByFile = rules.file.Decide(u).Allowed
	}
	if decision.Allowed {
		return nil
	}
	rec.decision, rec.line, rec.file = disallowed, decision.Line, cl.versions[versionIndex].File
	if rules.baseline != nil && rules.baseline.Decide(u).Allowed {
		rec.decision = disallowedByEdit
	}
	for i := versionIndex; rec.timestamp != 0 && i > 0 && rec.timestamp < cl.versions[i].From.Unix()+rules.cacheSeconds; i-- {
		if cl.getMatcher(rec.crawler, rules, i-1).Decide(u).Allowed {
			rec.decision = maybeCached
		}
	}
	return nil
}

// findVersionIndex returns the index of the version that was live at timestamp, or the last index
// if timestamp is 0.
func (cl *classifier) findVersionIndex(timestamp int64) int {
	versionIndex := len(cl.versions) - 1
	for versionIndex > 0 && timestamp != 0 && timestamp < cl.versions[versionIndex].From.Unix() {
		versionIndex--
	}
	return versionIndex
}

func (cl *classifier) getMatcher(c *crawler.Crawler, rules *crawlerRules, version int) *robots.Matcher {
	if rules.versions[version] == nil {
		rules.versions[version] = c.Select(cl.versions[version].File).Matcher
	}
	return rules.versions[version]
}

func (cl *classifier) getRules(c *crawler.Crawler) *crawlerRules {
	rules := cl.rules[c]
	if rules != nil {
		return rules
	}
	rules = &crawlerRules{
		versions:     make([]*robots.Matcher, len(cl.versions)),
		file:         c.Select(cl.options.File).Matcher,
		cacheSeconds: int64(c.CacheDays()) * secondsPerDay,
		ipRanges:     cl.options.IPRanges[c.Token],
	}
	if cl.options.Baseline != nil && len(cl.options.History) == 0 {
		rules.baseline = c.Select(cl.options.Baseline).Matcher
	}
	cl.rules[c] = rules
	return rules
}

// findReferringOperator returns the operator that referred the page request r, or "".
func (cl *classifier) findReferringOperator(r *request) string {
	operator := ""
	if fileio.HasHTTPScheme(r.referrer) {
		operator = cl.referrers.get(extractHost(r.referrer))
	}
	// Apps send no referrer, but their links may have a utm_source parameter.
	if operator == "" && len(r.referrer) <= 1 {
		if _, source, found := strings.Cut(r.target, "utm_source="); found {
			source, _, _ = strings.Cut(source, "&")
			operator = cl.referrers.get(source)
		}
	}
	if operator == "" || isResource(r.target) {
		return ""
	}
	return operator
}
