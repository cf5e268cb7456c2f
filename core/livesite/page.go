package livesite

import (
	"context"
	"fmt"
	"slices"

	"robotsmith/core/httpclient"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/webpage"
)

// PageResponse is the response to a request for one page.
type PageResponse struct {
	URL       string // as requested, before redirects
	Redirects []httpclient.Redirect
	Status    int
	// Page is nil unless the status is 2xx: crawlers do not use an error page.
	Page *webpage.Page
}

// StatusText returns the status with its name, such as "404 Not Found".
func (r *PageResponse) StatusText() string { return httpclient.FormatStatus(r.Status) }

// FetchPage requests site.Target's page, without its resources. It returns the errors of get, or an
// error if the page cannot be parsed.
func FetchPage(ctx context.Context, get httpclient.GetFunc, site *RobotsResponse) (*PageResponse, error) {
	pageURL := site.Target.PageURL()
	response, err := get(ctx, httpclient.Request{URL: pageURL, Accept: "text/html, application/xhtml+xml, */*;q=0.8"})
	if err != nil {
		return nil, err
	}
	if err := detectChallenge(response, true); err != nil {
		return nil, &httpclient.UnreachableError{URL: response.URL, Redirects: response.Redirects, Cause: err, Time: response.Time}
	}
	pageResponse := &PageResponse{URL: pageURL, Redirects: response.Redirects, Status: response.Status}
	if !response.OK() {
		return pageResponse, nil
	}
	pageResponse.Page, err = webpage.Read(webpage.Response{
		URL: response.URL, ContentType: response.Header.Get("Content-Type"),
		RobotsTags: response.Header.Values("X-Robots-Tag"), Body: response.Body, SiteHosts: site.ListHosts(),
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", sanitize.FormatExcerpt(pageURL, 200), err)
	}
	return pageResponse, nil
}

// ListHosts returns the hosts that the file applies to: the requested host, and each host whose
// /robots.txt is a redirect target, as from example.com to www.example.com.
func (r *RobotsResponse) ListHosts() []string {
	hosts := []string{r.Target.Page.Host}
	for _, redirect := range r.Redirects {
		u, err := robots.ParseURL(redirect.To)
		if err == nil && u.Path == robotsPath && !slices.Contains(hosts, u.Host) {
			hosts = append(hosts, u.Host)
		}
	}
	return hosts
}
