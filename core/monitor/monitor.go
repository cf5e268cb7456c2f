// Package monitor selects the sites of a workspace that are due, checks them, and formats the
// summary and the alert.
package monitor

import (
	"context"
	"errors"
	"slices"
	"time"

	"robotsmith/core/fileio"
	"robotsmith/core/livesite"
	"robotsmith/core/workspace"
)

const (
	// Interval is the time between scheduled checks.
	Interval = time.Hour
	// minCheckAge keeps several windows or processes from checking the same site in one Interval.
	minCheckAge = 10 * time.Minute
	// maxConcurrentChecks limits the number of simultaneous requests.
	maxConcurrentChecks = 16
)

// ListDueSites returns the sites of ws that were not checked within minCheckAge of now. A check time
// far in the future, left by a wrong clock, makes a site due.
func ListDueSites(ws *workspace.Workspace, now time.Time) ([]workspace.Site, error) {
	sites, _, err := ws.ListSites()
	return slices.DeleteFunc(sites, func(site workspace.Site) bool { return now.Sub(site.ReadLastCheckTime()).Abs() < minCheckAge }), err
}

// A SiteResult is the result of one check of one site.
type SiteResult struct {
	Site workspace.Site
	workspace.CheckState
	Err error // why it could not be stored
}

// IsAlert reports whether access has changed, or the site newly serves an error.
func (r SiteResult) IsAlert() bool { return r.Changed || r.IsNewError }

// A Run is the result of CheckSites.
type Run struct {
	Results     []SiteResult
	IsCancelled bool // some sites were not checked, and have no result
}

// HasAlert reports whether any result is an alert.
func (r Run) HasAlert() bool { return slices.ContainsFunc(r.Results, SiteResult.IsAlert) }

// CheckSites fetches the robots.txt of each site once, and records it in ws. After ctx is cancelled
// it still returns the results that were stored, so that their alerts are not lost.
func CheckSites(ctx context.Context, ws *workspace.Workspace, sites []workspace.Site, fetch livesite.FetchFunc, progress fileio.Progress) Run {
	results := workspace.MapConcurrently(ctx, sites, maxConcurrentChecks, progress, func(site workspace.Site) SiteResult {
		requestTime := time.Now()
		response, fetchErr := fetch(ctx, site.Target())
		state, err := ws.RecordCheck(ctx, site, requestTime, response, fetchErr)
		return SiteResult{Site: site, CheckState: state, Err: err}
	})
	results = slices.DeleteFunc(results, func(r SiteResult) bool { return r.Site.Name == "" || errors.Is(r.Err, context.Canceled) })
	return Run{Results: results, IsCancelled: len(results) < len(sites)}
}
