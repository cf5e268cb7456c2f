package sitecheck

import (
	"context"
	"errors"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/httpclient"
	"robotsmith/core/livesite"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/urllist"
)

const maxBlockedExamples = 10

// Sitemaps is the result of fetching the sitemaps that the live file lists.
type Sitemaps struct {
	Fetched  *livesite.Sitemaps // nil if the file lists no sitemap
	Results  []Sitemap
	Crawlers []*crawler.Crawler // a URL is blocked if it is disallowed for any of these
	// OtherHostCount counts the URLs on other hosts, to which the live file does not apply.
	OtherHostCount int

	pages pagemetrics.Set
}

// Sitemap is the result for one Sitemap line.
type Sitemap struct {
	urllist.SitemapResult
	Status          int // the HTTP status; 0 without a request or a response
	BlockedCount    int
	BlockedExamples []string // the first maxBlockedExamples blocked URLs
}

func checkSitemaps(ctx context.Context, response *livesite.RobotsResponse, options *Options) (*Sitemaps, error) {
	s := &Sitemaps{Crawlers: options.listContentCrawlers()}
	if response.File == nil || response.File.ListSitemapLines() == nil {
		return s, nil
	}
	siteHosts := response.ListHosts()
	fetched, err := livesite.FetchSitemaps(ctx, httpclient.Get, livesite.SitemapRequest{
		File: response.File, Site: response.Target, Hosts: slices.Concat(siteHosts, options.SitemapHosts), Progress: options.Progress,
	})
	if err != nil {
		return nil, err
	}
	s.Fetched = fetched
	evaluate := response.NewEvaluator()
	for _, result := range fetched.Results {
		sitemap := Sitemap{SitemapResult: result, Status: fetched.Statuses[result.URL]}
		for row := result.StartRow; row < result.EndRow; row++ {
			switch u := fetched.List.URL(row); {
			case u.Host != "" && !slices.Contains(siteHosts, u.Host):
				s.OtherHostCount++
			case slices.ContainsFunc(s.Crawlers, func(c *crawler.Crawler) bool { return !evaluate(c, u).Allowed }):
				sitemap.BlockedCount++
				if sitemap.BlockedCount <= maxBlockedExamples {
					sitemap.BlockedExamples = append(sitemap.BlockedExamples, fetched.List.Text(row))
				}
			}
		}
		s.Results = append(s.Results, sitemap)
	}
	if fetched.List != nil {
		s.pages = fetched.List.WithHost(siteHosts[len(siteHosts)-1]).BuildPageSet()
	}
	return s, nil
}

// hasFailed reports whether a URL is blocked or a sitemap could not be read completely. A skipped
// sitemap on another host is a failure only if every sitemap was skipped.
func (s *Sitemaps) hasFailed() bool {
	skippedCount := 0
	for _, sitemap := range s.Results {
		if errors.Is(sitemap.Err, livesite.ErrOtherHost) {
			skippedCount++
		} else if sitemap.BlockedCount > 0 || sitemap.Err != nil || sitemap.FailedPartCount > 0 {
			return true
		}
	}
	return skippedCount > 0 && skippedCount == len(s.Results)
}
