package session

import (
	"strings"

	"robotsmith/core/livesite"
	"robotsmith/gui/session/persistence"
)

// An OriginStore maps file paths to site origins.
type OriginStore interface {
	// LookupOrigin returns "" for an unknown path.
	LookupOrigin(path string) string
	// StoreOrigin removes the entry for path if origin is "".
	StoreOrigin(path, origin string)
}

// parseSite returns a Site with only Origin and Host set, or the zero Site if origin is invalid.
func parseSite(origin string) Site {
	target, err := livesite.ParseTarget(origin)
	if err != nil {
		return Site{}
	}
	return newSite(target)
}

func newSite(target livesite.Target) Site {
	return Site{Origin: FormatOrigin(target), Host: target.Page.Host}
}

// FormatOrigin returns the origin of target, such as https://example.com.
func FormatOrigin(target livesite.Target) string {
	return strings.TrimSuffix(target.FileURL(), "/"+persistence.DefaultName)
}

// SetOrigin sets the site's origin without fetching. If the site already has a different host, the
// session switches sites.
func (s *Session) SetOrigin(target livesite.Target) {
	site := newSite(target)
	if s.site.Host != "" && s.site.Host != site.Host {
		s.switchSite(site)
	}
	s.site.isOriginFromFetch = false
	s.setOrigin(site)
}

// ClearOrigin clears the site's origin and host.
func (s *Session) ClearOrigin() { s.setOrigin(Site{}) }

func (s *Session) setOrigin(site Site) {
	s.site.Origin = site.Origin
	s.site.Host = site.Host
	s.storeOrigin()
	s.emit(OriginChanged)
	s.reanalyze()
}

func (s *Session) storeOrigin() {
	if s.File.Path() != "" {
		s.origins.StoreOrigin(s.File.Path(), s.site.Origin)
	}
}

// inferOriginFromFetch sets the site's origin to that of target, unless the user, the URL list or
// the text identifies another host.
func (s *Session) inferOriginFromFetch(target livesite.Target) {
	inferredHost := s.inferHost()
	hasExplicitHost := s.site.Host != "" && !s.site.isOriginFromFetch
	if hasExplicitHost || s.site.Host == target.Page.Host || inferredHost != "" && inferredHost != target.Page.Host {
		return
	}
	s.site.isOriginFromFetch = true
	s.setOrigin(newSite(target))
}

// inferHost returns the host that the user set, or else that of the URL list or the Sitemap lines,
// or "".
func (s *Session) inferHost() string {
	if s.site.Host != "" && !s.site.isOriginFromFetch {
		return s.site.Host
	}
	if list := s.site.List; list != nil && list.Host != "" {
		return list.Host
	}
	if s.snapshot != nil {
		return s.snapshot.File.InferSitemapHost()
	}
	return ""
}
