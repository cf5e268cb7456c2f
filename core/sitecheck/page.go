package sitecheck

import (
	"context"

	"robotsmith/core/httpclient"
	"robotsmith/core/livesite"
	"robotsmith/core/webpage"
)

// Page is the result of fetching Options.Target and evaluating its resources.
type Page struct {
	Response  *livesite.PageResponse
	Effects   []webpage.Effect
	Resources []Resource
	HasFailed bool // the page is not served, or a resource that rendering requires is disallowed
}

// Resource is a page resource with its decisions. An external resource has none.
type Resource struct {
	webpage.Resource
	IsBlocked bool           // for one of Options.Crawlers, or else for Googlebot
	Blocks    webpage.Blocks // for Options.Crawlers, or else for the crawlers relevant to its kind
}

func checkPage(ctx context.Context, site *livesite.RobotsResponse, options *Options) (*Page, error) {
	response, err := livesite.FetchPage(ctx, httpclient.Get, site)
	if err != nil {
		return nil, err
	}
	page := response.Page
	if page == nil {
		return &Page{Response: response, HasFailed: true}, nil
	}
	evaluate, crawlers := site.NewEvaluator(), options.listContentCrawlers()
	result := &Page{Response: response, Effects: page.ListEffects(evaluate), HasFailed: page.HasBlockedRequiredResource(crawlers, evaluate)}
	for _, r := range page.Resources {
		reported := options.Crawlers
		if reported == nil {
			reported = webpage.ListRelevantCrawlers(r.Kind)
		}
		result.Resources = append(result.Resources, Resource{
			Resource: r, IsBlocked: r.FindBlocks(crawlers, evaluate) != nil, Blocks: page.FindBlocks(r, reported, evaluate),
		})
	}
	return result, nil
}
