package session

import (
	"robotsmith/core/accesslog"
	"robotsmith/core/overview"
	"robotsmith/core/platform"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
	"robotsmith/core/urllist"
	"robotsmith/gui/job"
)

// A Site holds a site's data other than its robots.txt. The session discards it when it switches
// sites, so that it never appears in another site's report.
type Site struct {
	// Origin is the site's origin, such as https://example.com, and Host is its host. Both are ""
	// until the origin is set.
	Origin, Host string

	TestedURL string            // as typed into the tester
	List      *urllist.List     // nil while none is open
	Logs      []string          // the paths of its access logs
	LogReport *accesslog.Report // the analysis of Logs; nil without logs
	Fetch     Fetch
	Page      PageFetch
	// Platform is the platform recorded in the workspace, or nil.
	Platform *platform.Platform

	baseline     baseline
	declaredLive declaredLiveFile
	// isOriginFromFetch is set if Origin was inferred from the last fetch.
	isOriginFromFetch bool
}

// Site returns the current site data.
func (s *Session) Site() Site { return s.site }

// switchSite replaces the site data with next and cancels the site's jobs.
func (s *Session) switchSite(next Site) {
	previous := s.site
	s.site = next
	for _, job := range s.siteJobs {
		job.Cancel()
	}
	s.listeners.nextSnapshot = [stageCount][]func(*Snapshot){}
	s.emit(SiteChanged)
	s.emit(OriginChanged)
	s.emit(ListChanged)
	s.emit(LogsChanged)
	s.emit(FetchChanged)
	switch {
	case previous.List != nil && previous.Logs != nil:
		s.ShowStatus("The URL list and the logs were closed with the last site.")
	case previous.List != nil:
		s.ShowStatus("The URL list was closed with the last site.")
	case previous.Logs != nil:
		s.ShowStatus("The logs were closed with the last site.")
	}
}

// NewSiteJob returns a job that is canceled when the session switches sites.
func (s *Session) NewSiteJob() *job.Job {
	siteJob := s.Jobs.NewJob()
	s.siteJobs = append(s.siteJobs, siteJob)
	return siteJob
}

// SetTestedURL records the URL that the user is testing.
func (s *Session) SetTestedURL(text string) { s.site.TestedURL = text }

// SetLogs records the paths of the open access logs and their report.
func (s *Session) SetLogs(paths []string, report *accesslog.Report) {
	s.site.Logs, s.site.LogReport = paths, report
	s.emit(LogsChanged)
}

// SetList replaces the URL list. Nil closes it.
func (s *Session) SetList(list *urllist.List) {
	s.site.List = list
	s.reanalyze() // the findings use it
	s.emit(ListChanged)
}

// SetPlatform sets the site's platform, as recorded in the workspace.
func (s *Session) SetPlatform(sitePlatform *platform.Platform) {
	if sitePlatform != s.site.Platform {
		s.site.Platform = sitePlatform
		s.emit(PlatformChanged)
	}
}

// LiveFile returns the fetched live file, or else the one that the user declared. file is nil if
// the site has none.
func (s Site) LiveFile() (file *robots.File, known bool) {
	if response := s.Fetch.Response; response != nil && publish.IsLiveFileKnown(response) {
		return response.File, true
	}
	if s.declaredLive.parseFile != nil {
		return s.declaredLive.parseFile(), true
	}
	return nil, s.declaredLive.isKnown
}

// BuildOverviewLiveFile converts the live file for package overview. FetchChanged reports changes.
func (s Site) BuildOverviewLiveFile() overview.Live {
	if response := s.Fetch.Response; response != nil {
		return overview.NewLiveFromResponse(response)
	}
	file, known := s.LiveFile()
	if known && file == nil {
		return overview.NewLiveWithoutFile()
	}
	return overview.NewLiveFromFile(file)
}
