package main

import (
	"slices"

	"robotsmith/core/audit"
	"robotsmith/core/httpclient"
	"robotsmith/core/robots"
	"robotsmith/core/sitecheck"
	"robotsmith/core/urlcheck"
	"robotsmith/core/webpage"
)

type checkJSON struct {
	RobotsURL   string                `json:"robots_url"`
	Redirects   []httpclient.Redirect `json:"redirects"`
	Status      int                   `json:"status"`
	ContentType string                `json:"content_type"`
	Size        int                   `json:"size"`
	Meaning     string                `json:"meaning"`
	Warnings    []string              `json:"warnings"`
	Comparison  *comparisonJSON       `json:"against,omitzero"`
	Results     []urlcheck.Record     `json:"results"`
	Findings    []audit.Record        `json:"findings"`
	Page        *pageJSON             `json:"page,omitzero"`
	Sitemaps    []sitemapJSON         `json:"sitemaps,omitzero"`
}

// comparisonJSON is the result of check --against.
type comparisonJSON struct {
	Equivalence string   `json:"verdict"`
	SameText    bool     `json:"same_text"`
	Summary     []string `json:"summary"`
	Causes      []string `json:"causes,omitempty"` // of a difference, the likeliest first
}

type pageJSON struct {
	Status     int            `json:"status"`
	Directives []string       `json:"directives"`
	Resources  []resourceJSON `json:"resources"`
}

type resourceJSON struct {
	URL      string       `json:"url"`
	Kind     webpage.Kind `json:"kind"`
	Decision string       `json:"decision"`
}

type sitemapJSON struct {
	URL     string `json:"url"`
	Status  int    `json:"status"`
	URLs    int    `json:"urls"`
	Blocked int    `json:"blocked"`
}

func newCheckJSON(result *sitecheck.Result, comparison *comparisonJSON, url string) checkJSON {
	out := checkJSON{
		RobotsURL:   result.Response.Target.FileURL(),
		Redirects:   append([]httpclient.Redirect{}, result.Response.Redirects...),
		Status:      result.Response.Status,
		ContentType: result.Response.ContentType,
		Meaning:     result.Response.DescribeEffect(),
		Warnings:    append([]string{}, result.Response.ListWarnings()...),
		Comparison:  comparison,
		Findings:    []audit.Record{},
	}
	for _, finding := range result.Findings {
		out.Findings = append(out.Findings, finding.ToRecord())
	}
	if result.Page != nil {
		out.Page = newPageJSON(result.Page)
		out.Warnings = append(out.Warnings, listPageWarnings(result.Page)...)
	}
	if result.Sitemaps != nil {
		out.Sitemaps = newSitemapsJSON(result.Sitemaps)
		out.Warnings = append(out.Warnings, listSitemapWarnings(result.Sitemaps)...)
	}
	if result.Response.File != nil {
		out.Size = len(result.Response.File.Text())
	}
	for _, v := range result.Evaluations {
		out.Results = append(out.Results, urlcheck.NewRecord(url, v))
	}
	return out
}

func newPageJSON(p *sitecheck.Page) *pageJSON {
	out := &pageJSON{Status: p.Response.Status, Directives: []string{}, Resources: []resourceJSON{}}
	if p.Response.Page == nil {
		return out
	}
	for _, d := range p.Response.Page.Directives {
		if !slices.Contains(out.Directives, d.String()) {
			out.Directives = append(out.Directives, d.String())
		}
	}
	for _, r := range p.Resources {
		decision := "unknown"
		if !r.IsExternal {
			decision = robots.Decision{Allowed: !r.IsBlocked}.Keyword()
		}
		out.Resources = append(out.Resources, resourceJSON{URL: r.AbsoluteURL, Kind: r.Kind, Decision: decision})
	}
	return out
}

func newSitemapsJSON(s *sitecheck.Sitemaps) []sitemapJSON {
	records := []sitemapJSON{}
	for _, sitemap := range s.Results {
		records = append(records, sitemapJSON{URL: sitemap.URL, Status: sitemap.Status, URLs: sitemap.EndRow - sitemap.StartRow, Blocked: sitemap.BlockedCount})
	}
	return records
}
