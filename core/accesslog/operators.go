package accesslog

import (
	"cmp"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/textformat"
)

// Operator contains the number of pages that an AI company crawled and the number of visits that it
// referred.
type Operator struct {
	Name         string `json:"name"`
	PagesCrawled int    `json:"pages_taken"`
	// Referrals is nil if the log has no referrers, or the operator's referrer hosts are unknown.
	Referrals *int `json:"visits_sent"`
	// IncludesSearch is true if both counts include the operator's search engine, which shares a
	// crawler and a host with its AI product.
	IncludesSearch bool `json:"with_search,omitzero"`
}

func buildOperators(r *Report, referralCounts map[string]int) []Operator {
	pagesByOperator := map[string]int{}
	for name := range referralCounts {
		pagesByOperator[name] = 0
	}
	for _, v := range r.Crawlers {
		c := v.Crawler
		if c.Purpose.IsAI() || c.IsSearchEngine() && crawler.HasReferrers(c.Operator) {
			pagesByOperator[c.Operator] += v.Attributed.PagesCrawled
		}
	}
	operators := []Operator{}
	for name, pages := range pagesByOperator {
		referrals := referralCounts[name]
		if pages+referrals == 0 {
			continue
		}
		o := Operator{Name: name, PagesCrawled: pages}
		if crawler.HasReferrers(name) {
			o.IncludesSearch = slices.ContainsFunc(crawler.ListSearchEngines(), func(c *crawler.Crawler) bool { return c.Operator == name })
			if r.HasReferrers || referrals > 0 {
				o.Referrals = &referrals
			}
		}
		operators = append(operators, o)
	}
	slices.SortFunc(operators, func(a, b Operator) int { return cmp.Or(b.PagesCrawled-a.PagesCrawled, strings.Compare(a.Name, b.Name)) })
	return operators
}

func (o Operator) String() string {
	name := o.Name
	if o.IncludesSearch {
		name += ", with its search engine,"
	}
	prefix := name + " took " + textformat.FormatCount(o.PagesCrawled, "page")
	switch {
	case o.Referrals == nil:
		return prefix + "; the visits that it sent cannot be told."
	case *o.Referrals == 0:
		return prefix + " and sent no visits."
	case o.PagesCrawled >= 2**o.Referrals:
		return prefix + " and sent " + textformat.FormatCount(*o.Referrals, "visit") + ": about " + textformat.FormatNumber(o.PagesCrawled / *o.Referrals) + " pages for each."
	}
	return prefix + " and sent " + textformat.FormatCount(*o.Referrals, "visit") + "."
}
