package accesslog

import (
	"slices"
	"time"

	"robotsmith/core/crawler/ipranges"
	"robotsmith/core/robots"
)

// Options configures a Counter. Only File is required.
type Options struct {
	// File is used to evaluate requests, unless History is set.
	File *robots.File
	// Baseline is the file that File was edited from, or nil. A request that only File disallows
	// does not count as a violation.
	Baseline *robots.File
	// History contains the site's past live files, in any order. The oldest also applies to earlier
	// requests.
	History []Version
	// Site is the host that File applies to, or "". Requests for other hosts are excluded.
	Site string
	// Since excludes earlier requests from all counts except the chart's.
	Since    time.Time
	IPRanges ipranges.ListsByToken
}

// Version is a file that was live starting at From.
type Version struct {
	From time.Time
	File *robots.File // an empty one if the site had none
}

// listVersions returns the versions to evaluate against, oldest first, without consecutive
// duplicates.
func (o Options) listVersions() []Version {
	if len(o.History) == 0 {
		return []Version{{File: o.File}}
	}
	sorted := slices.SortedStableFunc(slices.Values(o.History), func(a, b Version) int { return a.From.Compare(b.From) })
	return slices.CompactFunc(sorted, func(a, b Version) bool { return a.File.Text() == b.File.Text() })
}
