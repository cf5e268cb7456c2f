package session

import (
	"cmp"
	"slices"

	"robotsmith/core/livesite"
	"robotsmith/core/webpage"
)

// A PageFetch is the result of the latest request for one of the site's pages.
type PageFetch struct {
	RobotsResponse *livesite.RobotsResponse // fetched together with the page; nil before the first fetch
	Response       *livesite.PageResponse   // nil if Err is set
	Err            error
}

// SitePage returns the fetched page, or nil if its host differs from the document's. FetchChanged
// reports changes.
func (s *Session) SitePage() *webpage.Page {
	fetched := s.site.Page
	if fetched.Response == nil || !slices.Contains(fetched.RobotsResponse.ListHosts(), cmp.Or(s.site.Host, s.inferHost())) {
		return nil
	}
	return fetched.Response.Page
}
