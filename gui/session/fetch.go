package session

import (
	"context"
	"errors"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/httpclient"
	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/gui/job"
)

// A FetchState is the state of the request for the live file.
type FetchState int

// The states of a fetch.
const (
	NotFetched FetchState = iota
	Fetching
	FetchCancelled
	FetchFailed // see Fetch.Err
	Fetched     // a response arrived, with or without a file
)

// A Fetch is the latest request for the site's live robots.txt.
type Fetch struct {
	State    FetchState
	Target   livesite.Target
	Response *livesite.RobotsResponse // nil unless Fetched
	Err      error
	// WithPage is set while the target's page is being fetched too.
	WithPage bool
}

// File returns the file that the site served, or nil.
func (f Fetch) File() *robots.File {
	if f.Response == nil {
		return nil
	}
	return f.Response.File
}

var errFetchPanicked = errors.New("the request failed because of an error in Robotsmith")

// A Fetcher requests a session's live file, one request at a time.
type Fetcher struct {
	// Get performs HTTP requests other than for robots.txt. Call it only on the user's request, and
	// off the UI goroutine.
	Get httpclient.GetFunc

	fetch   livesite.FetchFunc
	session *Session
	job     *job.Job
}

// Start requests the live file of target. Call it only on the user's request.
func (f *Fetcher) Start(target livesite.Target) {
	f.job.Start(func(ctx context.Context) func() {
		response, err := f.fetch(ctx, target)
		return func() { f.finish(target, response, err) }
	})
	f.setFetch(Fetch{State: Fetching, Target: target})
}

// StartWithPage is like Start, and also requests the page of target.
func (f *Fetcher) StartWithPage(target livesite.Target) {
	f.job.Start(func(ctx context.Context) func() {
		site, err := f.fetch(ctx, target)
		if err != nil {
			return func() { f.finish(target, nil, err) }
		}
		response, err := livesite.FetchPage(ctx, f.Get, site)
		return func() {
			f.session.site.Page = PageFetch{RobotsResponse: site, Response: response, Err: err}
			f.finish(target, site, nil)
			f.session.reanalyze()
		}
	})
	f.setFetch(Fetch{State: Fetching, Target: target, WithPage: true})
}

func (f *Fetcher) finish(target livesite.Target, response *livesite.RobotsResponse, err error) {
	outcome := Fetch{State: FetchFailed, Target: target, Err: err}
	if err == nil {
		outcome = Fetch{State: Fetched, Target: target, Response: response}
		f.session.inferOriginFromFetch(target)
	}
	f.setFetch(outcome)
	f.session.Baseline.updateAfterFetch()
}

// Cancel cancels a running fetch.
func (f *Fetcher) Cancel() {
	if f.job.Running() {
		f.job.Cancel()
		f.setFetch(Fetch{State: FetchCancelled, Target: f.session.site.Fetch.Target})
	}
}

func (f *Fetcher) setFetch(fetch Fetch) {
	f.session.site.Fetch = fetch
	f.session.emit(FetchChanged)
}

// OpenFetched opens the fetched file, without CDN additions, as a new unsaved document, after
// ConfirmDiscard.
func (s *Session) OpenFetched() {
	if load, ok := s.prepareFetchedLoad(); ok {
		s.File.ConfirmDiscard(load)
	}
}

// prepareFetchedLoad returns a function that loads the fetched file. If there is no file to load,
// it shows the reason and returns false. Unless the session has the same host, load switches to a
// new site that retains only the fetch.
func (s *Session) prepareFetchedLoad() (load func(), ok bool) {
	fetch := s.site.Fetch
	if fetch.File() == nil {
		return nil, false
	}
	if fetch.File().IsWebPage() {
		s.ShowStatus("Your site answered with a web page, not a robots.txt, so there is no file to open.")
		return nil, false
	}
	split := platform.SplitCloudflare(fetch.File())
	if split.IsCloudflareOnly() {
		s.ShowStatus(cloudflareOnlyMessage)
		return nil, false
	}
	content, err := fileio.ReadFrom(strings.NewReader(split.SiteFile.Text()), fetch.Response.URL)
	if err != nil {
		s.prompter.ShowError("The file was not opened", err)
		return nil, false
	}
	return func() {
		site := newSite(fetch.Target)
		if s.inferHost() != site.Host {
			site.Fetch = fetch
			s.switchSite(site)
		}
		s.site.baseline = baseline{}
		s.File.Reset("", fileio.Content{}) // the text has no file yet
		s.load(newDocument(content.Text, SourceFile), content.Text)
		s.SetOrigin(fetch.Target)
		if split.AddedText != "" {
			s.ShowStatus(cloudflareOmittedMessage)
		}
	}, true
}

const (
	cloudflareOmittedMessage = "Cloudflare's lines were left out: it adds them to the live file itself."
	cloudflareOnlyMessage    = "All of that file is Cloudflare's, which adds it by itself. The site has no rules of its own."
)
