// Package livesite fetches a site's robots.txt, one page, or its sitemaps, and describes how
// crawlers handle the response.
package livesite

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"robotsmith/core/httpclient"
	"robotsmith/core/robots"
)

const robotsPath = "/robots.txt"

// Target is a page to evaluate, and the robots.txt that applies to it.
type Target struct {
	Page    robots.URL
	fileURL url.URL
}

// ParseTarget parses a URL or a host name entered by the user. The default scheme is https, or http
// for loopback and private hosts.
func ParseTarget(input string) (Target, error) {
	input = strings.TrimSpace(input)
	input, _, _ = strings.Cut(input, "#")
	scheme, rest, hasScheme := strings.Cut(input, "://")
	if !hasScheme || strings.ContainsAny(scheme, "/?") {
		scheme, rest = "", strings.TrimPrefix(input, "//")
	}
	authority, path := rest, ""
	if end := strings.IndexAny(rest, "/?"); end >= 0 {
		authority, path = rest[:end], rest[end:]
	}
	scheme = strings.ToLower(scheme)
	if scheme != "" && !httpclient.IsHTTPScheme(scheme) {
		return Target{}, fmt.Errorf("only http and https addresses can be fetched, not %.20q", scheme)
	}
	if authority == "" {
		return Target{}, errors.New("give the site's address, such as https://example.com/page")
	}
	site, err := url.Parse("//" + authority)
	if err != nil || site.Hostname() == "" || strings.HasSuffix(authority, ":") || scheme == "" && site.User != nil {
		return Target{}, fmt.Errorf("%.60q is not a site's address; give one such as https://example.com/page", input)
	}
	if scheme == "" {
		if strings.HasSuffix(strings.ToLower(authority), ".txt") || strings.Trim(authority, ".~") == "" {
			return Target{}, fmt.Errorf("%.60q names a file, not a site; give an address such as https://example.com/page", input)
		}
		scheme = "https"
		if httpclient.IsPrivateName(site.Hostname()) && site.Port() != "443" {
			scheme = "http"
		}
	}
	// Credentials are omitted, because crawlers have none.
	t := Target{fileURL: url.URL{Scheme: scheme, Host: strings.ToLower(site.Host), Path: robotsPath}}
	t.Page, err = robots.ParseURL(scheme + "://" + site.Host + path)
	return t, err
}

// FileURL returns the URL of the robots.txt.
func (t Target) FileURL() string { return t.fileURL.String() }

// PageURL returns the URL of the page.
func (t Target) PageURL() string {
	origin := url.URL{Scheme: t.fileURL.Scheme, Host: t.fileURL.Host}
	return origin.String() + t.Page.Path
}
