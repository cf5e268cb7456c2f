package publish

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/livesite"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// Cause is a likely reason why a draft is not live.
type Cause struct {
	Kind   CauseKind
	Text   string // the observation
	Advice string // the recommended action
}

// CauseKind is the machine-readable code of a Cause.
type CauseKind string

// The CauseKind values.
const (
	CauseCache       CauseKind = "cache"
	CauseCloudflare  CauseKind = "cloudflare"
	CauseFirewall    CauseKind = "firewall"
	CauseServerError CauseKind = "server-error"
	CauseNoFile      CauseKind = "no-file"
	CauseWebPage     CauseKind = "web-page"
	CauseEncoding    CauseKind = "encoding"
	CauseRedirect    CauseKind = "redirect"
	CauseWrongHost   CauseKind = "wrong-host"
	CauseOldFile     CauseKind = "old-file"
	CauseStaticFile  CauseKind = "real-file" // a static file overrides a plugin's output
	CauseOtherFile   CauseKind = "other-file"
	CauseUndecided   CauseKind = "undecided"
)

// collectCauses returns the non-nil causes. Each detect function returns nil if its cause does not
// apply.
func collectCauses(causes ...*Cause) []Cause {
	var list []Cause
	for _, cause := range causes {
		if cause != nil {
			list = append(list, *cause)
		}
	}
	return list
}

// isMissing reports whether the status is 404 or 410.
func isMissing(response *livesite.RobotsResponse) bool {
	return response.Status == 404 || response.Status == 410
}

func newStatusCause(response *livesite.RobotsResponse) *Cause {
	text := "It answered " + response.StatusText() + ". " + response.DescribeEffect()
	switch {
	case response.Status >= 500:
		return &Cause{Kind: CauseServerError, Text: text, Advice: "Check again in a few minutes. If it lasts, tell your web host at once."}
	case response.Status >= 400:
		return &Cause{Kind: CauseFirewall, Text: text, Advice: "A firewall, a CDN or a password may be in the way. Ask your web host to let everyone read /robots.txt."}
	}
	return &Cause{Kind: CauseRedirect, Text: text, Advice: "Ask your web host to serve /robots.txt with no redirect."}
}

func newNoFileCause(behindCloudflare bool) *Cause {
	cause := &Cause{
		Kind: CauseNoFile, Text: "Your site has no robots.txt.",
		Advice: "Put the file in your site's top folder. Its name must be robots.txt, in small letters.",
	}
	if behindCloudflare {
		cause.Text = "Only Cloudflare's lines are there. Your site has no robots.txt of its own."
	}
	return cause
}

func detectUnreadableFile(response *livesite.RobotsResponse) *Cause {
	switch {
	case response.File.IsWebPage():
		return &Cause{
			Kind: CauseWebPage, Text: "Your site answers with a web page in place of robots.txt.",
			Advice: "Make sure that the file is in your site's top folder, and that no login or “coming soon” page covers it.",
		}
	case response.IsUTF16():
		return &Cause{
			Kind: CauseEncoding, Text: "The file was saved as UTF-16, which crawlers cannot read.",
			Advice: "Save it from Robotsmith, and upload that file.",
		}
	}
	return nil
}

// detectRedirect ignores the usual redirects: to https, and to or from www.
func detectRedirect(response *livesite.RobotsResponse) *Cause {
	requested, _ := url.Parse(response.Target.FileURL())
	final, err := url.Parse(response.URL)
	if len(response.Redirects) == 0 || requested == nil || err != nil {
		return nil
	}
	text := "Your robots.txt redirects to " + sanitize.FormatExcerpt(response.URL, 100) + ", so crawlers follow what is there."
	switch {
	case !isSameSite(requested.Host, final.Host):
		return &Cause{Kind: CauseWrongHost, Text: text, Advice: "Publish the file on that host, or remove the redirect."}
	case final.Path != requested.Path:
		return &Cause{Kind: CauseRedirect, Text: text, Advice: "Publish the file at that address, or remove the redirect."}
	}
	return nil
}

func isSameSite(hostA, hostB string) bool {
	normalizeHost := func(host string) string {
		host = strings.TrimSuffix(strings.TrimSuffix(host, ":443"), ":80")
		return strings.TrimPrefix(strings.ToLower(host), "www.")
	}
	return normalizeHost(hostA) == normalizeHost(hostB)
}

// detectSitemapHostMismatch detects a draft or a live file whose sitemap is on another host.
func detectSitemapHostMismatch(r CheckOptions) *Cause {
	site := r.Response.Target.Page.Host
	if host := r.Draft.InferSitemapHost(); host != "" && !isSameSite(host, site) {
		return &Cause{
			Kind:   CauseWrongHost,
			Text:   fmt.Sprintf("Your draft's sitemap is on %s, but the site that was checked is %s.", sanitize.FormatExcerpt(host, 60), sanitize.FormatExcerpt(site, 60)),
			Advice: "Make sure that this is the right site for this draft. Each host has its own file.",
		}
	}
	if host := r.Response.File.InferSitemapHost(); host != "" && !isSameSite(host, site) {
		return &Cause{
			Kind:   CauseWrongHost,
			Text:   fmt.Sprintf("The live file's sitemap is on %s, so that file may be meant for another site.", sanitize.FormatExcerpt(host, 60)),
			Advice: "Make sure that the right file went to this site.",
		}
	}
	return nil
}

var (
	// cacheHitPattern matches what CDNs write in headers such as X-Cache and CF-Cache-Status.
	cacheHitPattern = regexp.MustCompile(`(?i)(^|[^a-z])(hit|stale|updating)($|[^a-z])`)
	// A shared cache gives s-maxage precedence over max-age.
	cacheLifetimePatterns = []*regexp.Regexp{regexp.MustCompile(`(?i)\bs-maxage=(\d+)`), regexp.MustCompile(`(?i)\bmax-age=(\d+)`)}
)

func detectCache(response *livesite.RobotsResponse) *Cause {
	age := parseSeconds(response.Header.Get("Age"))
	if age == 0 && !isCacheHit(response) {
		return nil
	}
	cause := &Cause{
		Kind: CauseCache, Text: "The answer came from a cache, which may hold an old copy.",
		Advice: "Clear the cache of your CDN, web host or caching plugin, then check again.",
	}
	if age > 0 {
		cause.Text = "The answer came from a cache. Its copy is " + formatDuration(age) + " old."
	}
	if remaining := parseCacheLifetime(response) - age; age > 0 && remaining > 0 {
		cause.Advice += " Or wait: the copy should expire in about " + formatDuration(remaining) + "."
	}
	return cause
}

func isCacheHit(response *livesite.RobotsResponse) bool {
	for name, values := range response.Header {
		name = strings.ToLower(name)
		if strings.Contains(name, "cache") && !strings.Contains(name, "control") && cacheHitPattern.MatchString(strings.Join(values, ",")) {
			return true
		}
	}
	return false
}

func parseCacheLifetime(response *livesite.RobotsResponse) time.Duration {
	control := strings.Join(response.Header.Values("Cache-Control"), ",")
	for _, directive := range cacheLifetimePatterns {
		if match := directive.FindStringSubmatch(control); match != nil {
			return parseSeconds(match[1])
		}
	}
	return 0
}

// parseSeconds parses a header value in seconds. It returns 0 if text is invalid.
func parseSeconds(text string) time.Duration {
	count, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return 0
	}
	return time.Duration(count) * time.Second
}

// formatDuration formats d as, for example, "3 hours".
func formatDuration(d time.Duration) string {
	var start time.Time
	return strings.TrimSpace(humanize.RelTime(start, start.Add(min(d, 365*humanize.Day)), "", ""))
}

// detectStaticFile looks for Last-Modified or ETag, which servers send with a static file.
func detectStaticFile(r CheckOptions) *Cause {
	header := r.Response.Header
	isOnDisk := header.Get("Last-Modified") != "" || header.Get("ETag") != ""
	if r.Platform == nil || !r.Platform.StaticFileOverrides || !isOnDisk {
		return nil
	}
	return &Cause{
		Kind:   CauseStaticFile,
		Text:   "The answer looks like a real file on your server. While it is there, the plugin's text is not used.",
		Advice: "Upload your draft in place of that file, or remove the file, with your web host's file manager.",
	}
}

func newOtherFileCause(isOld bool) *Cause {
	if isOld {
		return &Cause{
			Kind: CauseOldFile, Text: "Your site still serves the file that it had before.",
			Advice: "Go through the steps for your platform, and make sure that you saved and published. Then check again.",
		}
	}
	return &Cause{
		Kind: CauseOtherFile, Text: "It may be an older version, or a plugin or your web host may change it.",
		Advice: "Look at what differs, then publish your draft again.",
	}
}

func newCloudflareCause(comparison crawler.Comparison) *Cause {
	var affected []*crawler.Crawler
	for _, outcome := range comparison.Outcomes {
		if outcome.Equivalence() == robots.Different {
			affected = append(affected, outcome.Crawlers...)
		}
	}
	cause := &Cause{
		Kind:   CauseCloudflare,
		Text:   "Cloudflare's lines change what " + explain.FormatCrawlerNamesInline(affected, 3) + " may fetch.",
		Advice: "If that suits you, you are done. If not, turn off the managed robots.txt in Cloudflare.",
	}
	if affected == nil {
		cause.Text = "Cloudflare's usage signal contradicts yours."
	}
	if slices.ContainsFunc(affected, (*crawler.Crawler).IsMainSearchEngine) {
		cause.Advice = "This affects search. Turn off the managed robots.txt in Cloudflare, or change its settings."
	}
	return cause
}

func newUndecidedCause() *Cause {
	return &Cause{
		Kind: CauseUndecided, Text: "The live file is not the same text as your draft, and their rules are too intricate to compare.",
		Advice: "Compare the two texts line by line.",
	}
}
