package livesite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"robotsmith/core/fileio"
	"robotsmith/core/httpclient"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/sitemap"
	"robotsmith/core/urllist"
)

// ErrOtherHost reports a sitemap that was not requested.
var ErrOtherHost = errors.New("the sitemap is on another host, and was not fetched")

// SitemapRequest selects the sitemaps that File lists.
type SitemapRequest struct {
	File *robots.File
	// Site is the base for relative sitemap URLs.
	Site Target
	// Hosts are the additional hosts that the user approved. Other hosts are requested only through
	// a redirect.
	Hosts    []string
	Progress fileio.Progress
}

// Sitemaps is the result of a SitemapRequest.
type Sitemaps struct {
	*urllist.Sitemaps
	Statuses map[string]int // HTTP status by URL, for the sitemaps that responded
	// OtherHosts are the hosts of the skipped sitemaps, including those listed in an index.
	OtherHosts []string
}

// ListURLs returns the sitemaps that the file lists.
func (r SitemapRequest) ListURLs() []string {
	var urls []string
	for _, n := range r.File.ListSitemapLines() {
		if value := r.File.Value(n, robots.RFC); value != "" {
			urls = append(urls, r.resolveURL(value))
		}
	}
	return urls
}

func (r SitemapRequest) resolveURL(address string) string {
	resolved, err := r.Site.fileURL.Parse(address)
	if err != nil || fileio.HasHTTPScheme(address) {
		return address
	}
	return resolved.String()
}

// ListOtherHosts returns the hosts of the listed sitemaps that would not be requested.
func (r SitemapRequest) ListOtherHosts() []string {
	var hosts []string
	for _, address := range r.ListURLs() {
		if host, err := r.checkHost(address); errors.Is(err, ErrOtherHost) && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// checkHost returns the host of address, and ErrOtherHost if the user has not approved it.
func (r SitemapRequest) checkHost(address string) (string, error) {
	parsed, err := httpclient.ParseURL(address)
	if err != nil {
		return "", err
	}
	origin, err := robots.ParseURL(parsed.Scheme + "://" + parsed.Host)
	if err != nil || origin.Host == r.Site.Page.Host || slices.Contains(r.Hosts, origin.Host) {
		return origin.Host, err
	}
	return origin.Host, ErrOtherHost
}

// FetchSitemaps requests the sitemaps, and those in each index, sequentially. A failed sitemap is
// recorded and does not stop the others. The error is ctx.Err() or names an exceeded limit.
func FetchSitemaps(ctx context.Context, get httpclient.GetFunc, request SitemapRequest) (*Sitemaps, error) {
	fetcher := &sitemapFetcher{SitemapRequest: request, get: get, statuses: map[string]int{}, timeoutCounts: map[string]int{}}
	name := "the sitemaps of " + sanitize.Truncate(request.Site.Page.Host, 60)
	sitemaps, err := urllist.ReadSitemaps(ctx, name, request.ListURLs(), fetcher.fetch, request.Progress)
	if err != nil {
		return nil, err
	}
	return &Sitemaps{Sitemaps: sitemaps, Statuses: fetcher.statuses, OtherHosts: fetcher.skippedHosts}, nil
}

type sitemapFetcher struct {
	SitemapRequest
	get           httpclient.GetFunc
	statuses      map[string]int // by URL
	skippedHosts  []string       // in order of first occurrence
	timeoutCounts map[string]int // consecutive timeouts by host
}

// maxConsecutiveTimeouts stops requests to an unresponsive host, whose index may list thousands of
// sitemaps.
const maxConsecutiveTimeouts = 3

// fetch downloads one sitemap. Its errors omit the URL, which the caller displays next to them.
func (f *sitemapFetcher) fetch(ctx context.Context, listedURL string) ([]byte, error) {
	address := f.resolveURL(listedURL)
	host, err := f.checkHost(address)
	if errors.Is(err, ErrOtherHost) && !slices.Contains(f.skippedHosts, host) {
		f.skippedHosts = append(f.skippedHosts, host)
	}
	if err != nil {
		return nil, err
	}
	if f.timeoutCounts[host] == maxConsecutiveTimeouts {
		return nil, fmt.Errorf("the sitemap was not requested, since the last %d requests to its host timed out", maxConsecutiveTimeouts)
	}
	response, err := f.get(ctx, httpclient.Request{URL: address, Accept: "application/xml, text/xml, */*;q=0.8", MaxBodySize: sitemap.MaxFileSize, ListedBy: f.Site.fileURL.Hostname()})
	f.updateTimeoutCount(host, err)
	if unreachable, ok := errors.AsType[*httpclient.UnreachableError](err); ok {
		return nil, errors.New(unreachable.DescribeCause())
	}
	if err != nil {
		return nil, err
	}
	f.statuses[listedURL] = response.Status
	if err := detectChallenge(response, false); err != nil {
		return nil, err
	}
	if !response.OK() {
		return nil, fmt.Errorf("the server answered %s", response.StatusText())
	}
	return response.Body, nil
}

func (f *sitemapFetcher) updateTimeoutCount(host string, err error) {
	if _, timedOut := errors.AsType[httpclient.TimeoutError](err); timedOut {
		f.timeoutCounts[host]++
	} else {
		f.timeoutCounts[host] = 0
	}
}
