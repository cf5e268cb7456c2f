package workspace

import (
	"fmt"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
)

// PurposeColumns are the purposes that a Row summarizes, with their column titles.
var PurposeColumns = [...]struct {
	Purpose crawler.Purpose
	Title   string
}{
	{Purpose: crawler.Search, Title: "Search"},
	{Purpose: crawler.AISearch, Title: "AI search"},
	{Purpose: crawler.AITraining, Title: "Training"},
	{Purpose: crawler.UserFetch, Title: "Fetchers"},
}

var googlebot = crawler.ResolveToken("Googlebot")

// A PurposeAccess summarizes a file's access for the crawlers of one purpose. The zero value means
// that the file is unknown.
type PurposeAccess struct {
	// BlockedCount counts the crawlers with a site-wide block or a denying usage signal.
	CrawlerCount, BlockedCount int
	// SignalOnlyCount counts those in BlockedCount that may still fetch pages.
	SignalOnlyCount int
	// BlocksSearch is set if a main search engine is blocked site-wide or from the home page.
	BlocksSearch bool
}

// AccessSummary holds a PurposeAccess for each of the PurposeColumns.
type AccessSummary [len(PurposeColumns)]PurposeAccess

// FormatLabel returns the text of a table cell. "Refused" describes the file, and does not imply
// that crawlers comply.
func (a PurposeAccess) FormatLabel() string {
	switch {
	case a.CrawlerCount == 0:
		return "Not known"
	case a.BlockedCount == a.CrawlerCount && a.SignalOnlyCount > a.BlockedCount/2:
		return "By signal"
	case a.BlockedCount == a.CrawlerCount:
		return "Refused"
	case a.BlockedCount > 0:
		return fmt.Sprintf("%d refused", a.BlockedCount)
	case a.BlocksSearch:
		return "No home"
	}
	return "Allowed"
}

func summarizeAccess(f *robots.File) AccessSummary {
	var summary AccessSummary
	reader := explain.NewAccessReader(f)
	for i, column := range PurposeColumns {
		counts := &summary[i]
		for _, c := range crawler.ListCounted(column.Purpose) {
			access := reader.ReadAccess(c)
			counts.CrawlerCount++
			switch {
			case access.Level.BlocksSite():
				counts.BlockedCount++
			case access.Usage.Permission == explain.UsageDenied:
				counts.BlockedCount++
				counts.SignalOnlyCount++
			}
			if c.IsMainSearchEngine() && (access.Level.BlocksSite() || !c.Select(f).Decide(robots.HomeURL).Allowed) {
				counts.BlocksSearch = true
			}
		}
	}
	return summary
}

// BlocksSearch reports whether a main search engine is blocked site-wide or from the home page.
func (all AccessSummary) BlocksSearch() bool { return all[0].BlocksSearch }
