// Package sitecheck computes the status of one site from its live robots.txt and, on request,
// from a draft, one page and the site's sitemaps.
package sitecheck

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"robotsmith/core/audit"
	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/fileio"
	"robotsmith/core/httpclient"
	"robotsmith/core/livesite"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
)

// Options are the parameters of Run.
type Options struct {
	Target livesite.Target
	// Crawlers must all be allowed for the check to pass. If it is nil, Target is evaluated for
	// the main crawlers, of which only search engines must be allowed, and page resources and
	// sitemap URLs are evaluated for Googlebot.
	Crawlers []*crawler.Crawler
	// Draft is compared with the live file, unless Draft.File is nil.
	Draft                    diff.StoredFile
	FetchPage, FetchSitemaps bool
	SitemapHosts             []string        // hosts besides the site's own whose sitemaps may be fetched
	Progress                 fileio.Progress // of fetching the sitemaps
}

func (o *Options) listContentCrawlers() []*crawler.Crawler {
	if o.Crawlers != nil {
		return o.Crawlers
	}
	return []*crawler.Crawler{crawler.ResolveToken("Googlebot")}
}

// Result is the evidence that Run gathered.
type Result struct {
	Response    *livesite.RobotsResponse
	Crawlers    []*crawler.Crawler
	Evaluations []crawler.Evaluation // of Options.Target, one for each of Crawlers
	// IsTargetBlocked is set if Options.Target is disallowed for a crawler that must be allowed.
	IsTargetBlocked bool
	Findings        []audit.Finding
	Comparison      *Comparison // nil without Options.Draft
	Page            *Page       // nil without Options.FetchPage
	Sitemaps        *Sitemaps   // nil without Options.FetchSitemaps
}

// HasFailed reports whether any evidence shows a fault. Findings alone do not fail a check.
func (r *Result) HasFailed() bool {
	return r.IsTargetBlocked ||
		r.Comparison != nil && r.Comparison.Equivalence != robots.Same ||
		r.Page != nil && r.Page.HasFailed ||
		r.Sitemaps != nil && r.Sitemaps.hasFailed()
}

// Run fetches the robots.txt for options.Target, and the page and sitemaps if options requests
// them. It returns an error if the file or the page cannot be fetched, or ctx is cancelled.
func Run(ctx context.Context, options Options) (*Result, error) {
	response, err := livesite.Fetch(ctx, options.Target)
	if unreachable, ok := errors.AsType[*httpclient.UnreachableError](err); ok {
		return nil, fmt.Errorf("%w\n%s", err, livesite.FormatAdvice(unreachable))
	} else if err != nil {
		return nil, err
	}
	result := &Result{Response: response, Crawlers: options.Crawlers}
	if result.Crawlers == nil {
		result.Crawlers = crawler.ListMain()
	}
	for _, c := range result.Crawlers {
		result.Evaluations = append(result.Evaluations, response.Evaluate(c))
	}
	result.IsTargetBlocked = slices.ContainsFunc(result.Evaluations, func(e crawler.Evaluation) bool {
		return !e.Allowed && options.mustAllow(e.Crawler)
	})
	if options.Draft.File != nil {
		result.Comparison = compareDraft(ctx, options.Draft, response)
	}
	var pages pagemetrics.Set
	if options.FetchPage {
		if result.Page, err = checkPage(ctx, response, &options); err != nil {
			return nil, err
		}
		pages = result.Page.Response.Page.BuildPageSet()
	}
	if options.FetchSitemaps {
		if result.Sitemaps, err = checkSitemaps(ctx, response, &options); err != nil {
			return nil, err
		}
		pages = result.Sitemaps.pages.Merge(pages)
	}
	result.Findings = auditLiveFile(ctx, response, pages)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return result, nil
}

// mustAllow reports whether disallowing Target for c fails the check. A search engine other than
// Google and Bing is exempt if the draft disallows it too, because that block is intended.
func (o *Options) mustAllow(c *crawler.Crawler) bool {
	if o.Crawlers != nil || c.IsGoogleOrBing() {
		return true
	}
	return c.IsSearchEngine() && (o.Draft.File == nil || c.Select(o.Draft.File).Decide(o.Target.Page).Allowed)
}

// auditLiveFile audits the file in response, if any, like a saved copy of it.
func auditLiveFile(ctx context.Context, response *livesite.RobotsResponse, pages pagemetrics.Set) []audit.Finding {
	if response.File == nil {
		return nil
	}
	in := audit.Input{File: response.File, UTF16: response.IsUTF16(), Site: response.Target.Page.Host, Pages: pages}
	if in.UTF16 {
		if content, err := fileio.ReadFrom(strings.NewReader(response.File.Text()), response.URL); err == nil {
			in.File = robots.Parse(content.Text)
		}
	}
	return audit.Run(ctx, in)
}
