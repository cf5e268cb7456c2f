package livesite

import (
	"fmt"
	"mime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/httpclient"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/webpage"
)

// RobotsResponse is the response to a request for a site's robots.txt.
type RobotsResponse struct {
	Target      Target
	Time        time.Time // when the request started
	Redirects   []httpclient.Redirect
	URL         string // of the final response
	Status      int
	ContentType string
	Header      httpclient.Header // of the final response
	// File holds the bytes as crawlers receive them. It is nil unless the
	// status is 2xx.
	File *robots.File

	mayBeFromProxy bool // see httpclient.Response.MayBeFromProxy
}

// StatusText returns the status with its name, such as "404 Not Found".
func (r *RobotsResponse) StatusText() string { return httpclient.FormatStatus(r.Status) }

// FormatSummary returns the status, the content type and the size on one line.
func (r *RobotsResponse) FormatSummary() string {
	parts := []string{r.StatusText()}
	if r.ContentType != "" {
		parts = append(parts, sanitize.FormatExcerpt(r.ContentType, 60))
	}
	if r.File != nil {
		parts = append(parts, humanize.IBytes(uint64(len(r.File.Text()))))
	}
	return strings.Join(parts, " · ")
}

// Evaluate returns c's decision for the target page, with its reasons.
func (r *RobotsResponse) Evaluate(c *crawler.Crawler) crawler.Evaluation {
	return r.NewEvaluator()(c, r.Target.Page)
}

// NewEvaluator returns a function that evaluates any URL of the site. The function is not safe for
// concurrent use.
func (r *RobotsResponse) NewEvaluator() webpage.Evaluator {
	if r.File != nil {
		return webpage.NewFileEvaluator(r.File)
	}
	return r.evaluateByStatus
}

func (r *RobotsResponse) evaluateByStatus(c *crawler.Crawler, u robots.URL) crawler.Evaluation {
	isDisallowed := r.findStatusStatements().FindByCrawler(c).Decision == "disallow"
	return c.EvaluateWithoutFile(u, !isDisallowed || c.Preference)
}

// findStatusStatements returns the vendors' statements on status 429 or 5xx, which not all crawlers
// treat as a missing file. It returns nil for any other status.
func (r *RobotsResponse) findStatusStatements() crawler.Statements {
	switch {
	case r.Status >= 500:
		return crawler.FindStatements(crawler.ServerError, r.Time)
	case r.Status == 429:
		return crawler.FindStatements(crawler.TooManyRequests, r.Time)
	}
	return nil
}

// IsUTF16 reports whether the file is served in an encoding that crawlers cannot read.
func (r *RobotsResponse) IsUTF16() bool {
	return r.File != nil && fileio.DetectEncoding(r.File.Text()) == fileio.UTF16
}

// DescribeEffect describes how crawlers handle this response.
func (r *RobotsResponse) DescribeEffect() string {
	switch {
	case r.File != nil:
		return "Crawlers that obey robots.txt follow this file. " + crawler.FindStatements(crawler.Caching, r.Time).Join()
	case r.Status >= 500:
		return "The server failed. " + r.findStatusStatements().Join()
	case r.Status == 429:
		google := crawler.FindStatements(crawler.ServerError, r.Time).FindByCrawler(crawler.ResolveToken("Googlebot"))
		return "The server refused for too many requests. " + r.findStatusStatements().Join() + " " + google.Text
	case r.Status == 401 || r.Status == 403:
		return "The server refused the file. That blocks nothing: crawlers take it that there is no file, and may fetch anything. A firewall may answer them differently from us."
	case r.Status >= 400:
		return "The site has no robots.txt, so crawlers may fetch anything."
	case len(r.Redirects) == httpclient.MaxRedirects:
		return "There are too many redirects. Crawlers need follow only five, and may then take it that there is no file and fetch anything; Google counts it as 404."
	}
	return "The answer leads to no file, so crawlers may take it that there is none and fetch anything."
}

// ListWarnings returns a message for each incorrect or unexpected property of the response.
func (r *RobotsResponse) ListWarnings() []string {
	var warnings []string
	if r.File == nil {
		if r.mayBeFromProxy {
			warnings = append(warnings, "This answer came through a proxy, and may be the proxy's own.")
		}
		return warnings
	}
	text := r.File.Text()
	switch mediaType, _, _ := mime.ParseMediaType(r.ContentType); {
	case r.File.IsWebPage():
		warnings = append(warnings, "The reply is an HTML page, not a robots.txt. Crawlers obey any lines of it that parse, which usually means that nothing is blocked.")
	case r.IsUTF16():
		warnings = append(warnings, "The file is UTF-16, which crawlers cannot read, so none of its rules apply. Publish it as UTF-8.")
	case mediaType == "text/html":
		warnings = append(warnings, "The file is served as HTML. Crawlers obey the lines that parse, but it should be text/plain.")
	case mediaType != "text/plain" && text != "":
		warnings = append(warnings, "The file should be served as text/plain.")
	}
	if len(text) > robots.GoogleSizeLimit {
		warnings = append(warnings, "The file is over 500 KiB. Google ignores the rest, and others may.")
	}
	for _, added := range platform.SplitCloudflare(r.File).Ranges {
		warnings = append(warnings, fmt.Sprintf("Cloudflare added lines %d to %d. They are set in Cloudflare, not in your file, and an Allow: / there would cancel a Disallow: / of your own.", added.First, added.Last))
	}
	return warnings
}
