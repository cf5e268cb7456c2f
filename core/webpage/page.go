// Package webpage parses one HTML page for its resources and robots tags. It makes no network
// requests.
package webpage

import (
	"bytes"
	"fmt"
	"io"
	"mime"
	"slices"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html/charset"

	"robotsmith/core/robots"
	"robotsmith/core/usagerights/robotstag"
)

// MaxResources limits the length of Page.Resources.
const MaxResources = 2000

// Kind is the type of a resource.
type Kind string

// The resource kinds, with their JSON values.
const (
	StyleSheet   Kind = "stylesheet"
	Script       Kind = "script"
	Font         Kind = "font"
	Icon         Kind = "icon"
	PreviewImage Kind = "preview-image" // shown in link previews
	Image        Kind = "image"
)

// kinds is the order of Page.Resources, and the priority when MaxResources is exceeded.
var kinds = []Kind{StyleSheet, Script, Font, Icon, PreviewImage, Image}

var kindLabels = map[Kind]string{
	StyleSheet: "style sheet", Script: "script", Font: "font", Icon: "icon", PreviewImage: "preview image", Image: "image",
}

// Label returns the display name of k.
func (k Kind) Label() string { return kindLabels[k] }

// Location is the URL of a page or resource.
type Location struct {
	AbsoluteURL string // without credentials or fragment
	URL         robots.URL
	// IsExternal is true for another host, which has a separate robots.txt.
	IsExternal bool
}

// Resource is a file that a page loads.
type Resource struct {
	Location
	Kind Kind
}

// Page holds the resources and robots directives of one page. It is immutable after Read.
type Page struct {
	Location
	IsHTML     bool // if false, only the headers were parsed
	Directives robotstag.Directives
	Resources  []Resource // by kind, then in document order; unique within a kind
	Truncated  bool       // the page has more than MaxResources resources
}

// Response is the HTTP response for a page.
type Response struct {
	URL         string // after any redirects
	ContentType string
	RobotsTags  []string // each X-Robots-Tag header
	Body        []byte
	// SiteHosts are the hosts to which the audited robots.txt applies.
	SiteHosts []string
}

// Read parses response as a browser would before running any script.
func Read(response Response) (*Page, error) {
	pageURL, err := whatwg.Parse(response.URL)
	if err != nil {
		return nil, fmt.Errorf("invalid page URL %q: %w", response.URL, err)
	}
	hosts := canonicalizeHosts(pageURL.Protocol(), response.SiteHosts)
	p := &Page{IsHTML: isHTML(response.ContentType)}
	p.Location, _ = newLocation(pageURL, hosts)
	for _, header := range response.RobotsTags {
		p.Directives = append(p.Directives, robotstag.ParseHeader(header)...)
	}
	if !p.IsHTML || len(response.Body) == 0 {
		return p, nil
	}
	found := readMarkup(response.decodeBody())
	p.Directives = append(p.Directives, found.directives...)
	p.addResources(found, pageURL, hosts)
	return p, nil
}

// decodeBody returns the body in UTF-8. If no encoding is declared, package charset infers
// Windows-1252 from the first 1,024 bytes, even if the whole body is valid UTF-8.
func (s Response) decodeBody() io.Reader {
	encoding, name, certain := charset.DetermineEncoding(s.Body, s.ContentType)
	if !certain && name == "windows-1252" && utf8.Valid(s.Body) {
		return bytes.NewReader(s.Body)
	}
	return encoding.NewDecoder().Reader(bytes.NewReader(s.Body))
}

func isHTML(contentType string) bool {
	mediaType, _, _ := mime.ParseMediaType(contentType)
	return mediaType == "" || mediaType == "text/html" || mediaType == "application/xhtml+xml"
}

// canonicalizeHosts converts hosts to the form used in resolved URLs, such as Punycode.
func canonicalizeHosts(protocol string, hosts []string) []string {
	var canonical []string
	for _, host := range hosts {
		if u, err := whatwg.Parse(protocol + "//" + host); err == nil {
			canonical = append(canonical, u.Host())
		}
	}
	return canonical
}

// newLocation returns false if u is not a valid http or https URL, such as a data: URL.
func newLocation(u *whatwg.Url, siteHosts []string) (Location, bool) {
	if u.Scheme() != "http" && u.Scheme() != "https" {
		return Location{}, false
	}
	u.SetUsername("")
	u.SetPassword("")
	absoluteURL := u.Href(true)
	parsed, err := robots.ParseURL(absoluteURL)
	return Location{AbsoluteURL: absoluteURL, URL: parsed, IsExternal: !slices.Contains(siteHosts, u.Host())}, err == nil
}

func (p *Page) addResources(found *markup, pageURL *whatwg.Url, siteHosts []string) {
	p.Truncated = found.truncated
	base := pageURL
	if declaredBase, err := pageURL.Parse(found.base); err == nil && declaredBase.IsSpecialScheme() {
		base = declaredBase
	}
	for _, kind := range kinds {
		seen := map[string]bool{}
		for _, reference := range found.references[kind] {
			if len(p.Resources) == MaxResources {
				p.Truncated = true
				return
			}
			resolved, err := base.Parse(reference)
			if err != nil {
				continue
			}
			location, isHTTP := newLocation(resolved, siteHosts)
			if isHTTP && !seen[location.AbsoluteURL] {
				seen[location.AbsoluteURL] = true
				p.Resources = append(p.Resources, Resource{Location: location, Kind: kind})
			}
		}
	}
}
