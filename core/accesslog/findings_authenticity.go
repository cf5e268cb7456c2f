package accesslog

import (
	"fmt"
	"slices"
)

func (r *Report) checkAuthenticity() Finding {
	f := Finding{Kind: KindAuthenticity, Severity: SeverityNote, Title: "Whether the crawlers are genuine cannot be told"}
	hasRealIPs := r.HasRealClientIPs()
	unlisted := r.rankCrawlers(func(v CrawlerStats) int { return v.Unlisted })
	for _, v := range unlisted {
		text := fmt.Sprintf("%s: %s came from addresses that are not in the vendor's list of %s.", v.Crawler.Token, formatProportion(v.Unlisted, v.Requests, "request"), v.IPRanges.FormatDate())
		f.Items = append(f.Items, Item{Text: text, Crawler: v.Crawler})
	}
	for _, v := range r.rankCrawlers(func(v CrawlerStats) int { return v.Unverifiable }) {
		text := fmt.Sprintf("%s: for %s it cannot be told, since the log has the address of a CDN or proxy, or none.", v.Crawler.Token, formatProportion(v.Unverifiable, v.Requests, "request"))
		f.Items = append(f.Items, Item{Text: text, Crawler: v.Crawler})
		f.NextStep = "Use the CDN's own log, or have the server log each visitor's real address."
	}
	for _, v := range r.rankCrawlers(func(v CrawlerStats) int { return v.Verified }) {
		if v.Verified == v.Requests {
			text := fmt.Sprintf("%s: %s came from the vendor's list of %s.", v.Crawler.Token, formatProportion(v.Verified, v.Requests, "request"), v.IPRanges.FormatDate())
			f.Items = append(f.Items, Item{Text: text, Crawler: v.Crawler})
		}
	}
	switch {
	case hasRealIPs && len(unlisted) > 0:
		f.Severity, f.Title = SeverityWarning, "Some requests that claim to be "+formatCrawlerNames(unlisted)+" may not be"
		f.NextStep = "The other findings leave those requests out. Lists change, so check one from the time of the log before you block an address."
	case hasRealIPs:
		f.Title = "The requests that could be checked are from their vendors' addresses"
	case len(unlisted) > 0:
		f.NextStep = "No request at all is in a list, which is how a log looks behind a CDN. Use the CDN's own log, or have the server log each visitor's real address."
	}
	unchecked := slices.DeleteFunc(r.RankByRequests(), func(v CrawlerStats) bool { return v.IPRanges != nil })
	if len(unchecked) > 0 {
		f.Items = append(f.Items, Item{Text: "With no address list for " + formatCrawlerNames(unchecked) + ", it cannot be told who sent those requests."})
	}
	if f.NextStep == "" && slices.ContainsFunc(unchecked, hasPublishedList) {
		f.NextStep = "Anyone can send a crawler's name. Get the vendors' address lists to check."
	}
	return f
}

func hasPublishedList(v CrawlerStats) bool {
	_, published := v.Crawler.FindIPRangeSource()
	return published
}
