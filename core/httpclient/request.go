// Package httpclient sends HTTP GET requests with size and time limits, redirect rules and the
// private-address check. It is the only package that opens connections.
package httpclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"robotsmith/core/sanitize"
	"robotsmith/internal/version"
)

const (
	// UserAgent is the User-Agent header of every request. It never imitates a crawler.
	UserAgent = "Robotsmith/" + version.Number + " (robots.txt checker)"
	// defaultTimeout bounds a whole fetch, redirects and body included.
	defaultTimeout = 15 * time.Second
	// MaxRedirects is the number of redirects that RFC 9309 requires crawlers to follow.
	MaxRedirects = 5
	// maxErrorBodySize is enough of an error response to recognise a firewall.
	maxErrorBodySize = 64 << 10
)

var (
	// ErrPrivateRedirect reports a redirect that was not followed.
	ErrPrivateRedirect = errors.New("a public site redirected to a private address, which is never followed")
	// ErrPrivateAddress reports a request with PublicOnly that was not made.
	ErrPrivateAddress = errors.New("the host has a private address, which is fetched only for a site that is private too")

	// ErrNotHTTPURL reports a URL without a host, or with a scheme other than http or https.
	ErrNotHTTPURL = errors.New("the URL is not an http or https address")
)

// Request is one GET.
type Request struct {
	URL         string
	Accept      string // the media types; any type if empty
	MaxBodySize int64  // in bytes, after decompression; fileio.MaxFileSize if 0
	// PublicOnly rejects a private IP address in the first request too, not only after a redirect.
	// Set it for a URL that the user did not enter.
	PublicOnly bool
	// ListedBy is the host name of the site that listed URL, if any. Unless that host is private,
	// it implies PublicOnly.
	ListedBy string
}

// Header lets callers name the header type without importing net/http.
type Header = http.Header

// Response is the final response to a Request, after redirects.
type Response struct {
	Time      time.Time // when the request started
	Redirects []Redirect
	URL       string // of the final response
	Status    int
	Header    http.Header
	Body      []byte // at most maxErrorBodySize bytes unless OK

	MayBeFromProxy bool // whether a proxy may have generated the response
}

// OK reports whether the status is 2xx.
func (r *Response) OK() bool { return r.Status/100 == 2 }

// StatusText returns the status with its name, such as "404 Not Found".
func (r *Response) StatusText() string { return FormatStatus(r.Status) }

// FormatStatus returns status with its name, such as "404 Not Found".
func FormatStatus(status int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
}

// Get sends request without cookies, limited by defaultTimeout and MaxRedirects. It never follows a
// redirect from a public IP address to a private one. Every HTTP status yields a Response;
// otherwise the error is an *UnreachableError or ctx.Err().
func Get(ctx context.Context, request Request) (*Response, error) {
	return newDefaultClient().Get(ctx, request)
}

// A GetFunc makes one request, as Get does.
type GetFunc func(context.Context, Request) (*Response, error)

// Redirect is one HTTP redirect.
type Redirect struct {
	Status int    `json:"status"`
	To     string `json:"to"`
}

func (r Redirect) String() string {
	return fmt.Sprintf("Redirected (%d) to %s", r.Status, sanitize.FormatExcerpt(r.To, 200))
}

// IsHTTPScheme reports whether scheme is "http" or "https".
func IsHTTPScheme(scheme string) bool { return scheme == "http" || scheme == "https" }
