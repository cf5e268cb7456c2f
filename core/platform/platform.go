// Package platform detects the CMS or CDN that serves a site's robots.txt, and provides each
// platform's starter paths, publishing steps, and the text to paste or upload.
package platform

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"robotsmith/core/crawler"
)

// Platform is a CMS, framework or host, with its publishing instructions.
type Platform struct {
	Key      string // on the command line, and in stored settings
	Name     string
	Method   Method
	FileName string // the output file name; "" with SettingsOnly
	Steps    []Advice
	Pitfalls []Advice // common mistakes

	// StaticFileOverrides is set if a static robots.txt on the server overrides the platform's
	// editor.
	StaticFileOverrides bool
	// AppendsSitemap is set where the platform may add a Sitemap line of its own.
	AppendsSitemap bool

	runsOn      string // the key of the platform that it is a plugin for
	aliases     []string
	signatures  []signature
	textFilters []textFilter
}

// Method is how a draft is published on a platform.
type Method string

// The methods, as written in assets/platforms.toml.
const (
	Paste        Method = "paste"    // the draft goes into a text box
	Upload       Method = "upload"   // the draft is saved as a file
	Template     Method = "template" // a template made from the draft goes into a code editor
	SettingsOnly Method = "switch"   // the file cannot be edited; there are only settings
)

// Advice is one step or pitfall, with its source.
type Advice struct {
	Text   string
	Source crawler.Source // zero when the advice is unconfirmed
}

// Caveat returns the label for advice that neither a vendor nor a standard supports, and otherwise
// "".
func (a Advice) Caveat() string {
	switch {
	case a.Source == crawler.Source{}:
		return "unconfirmed"
	case a.Source.Evidence == "secondary":
		return "second-hand"
	}
	return ""
}

// String returns the text with its caveat.
func (a Advice) String() string {
	if a.Caveat() == "" {
		return a.Text
	}
	return a.Text + " (" + a.Caveat() + ")"
}

// ListAll returns the platforms in display order. The entries are shared: do not modify them.
func ListAll() []*Platform { return slices.Clone(loadCatalog().platforms) }

// CatalogDate returns the date on which the platform data was last verified.
func CatalogDate() time.Time { return loadCatalog().date }

// ListKeys returns the key of each platform.
func ListKeys() []string {
	var keys []string
	for _, p := range loadCatalog().platforms {
		keys = append(keys, p.Key)
	}
	return keys
}

// Lookup finds a platform by its key, name or alias, ignoring case and punctuation.
func Lookup(name string) (*Platform, error) {
	matches := func(known string) bool { return normalizeName(known) == normalizeName(name) }
	for _, p := range loadCatalog().platforms {
		if matches(p.Key) || matches(p.Name) || slices.ContainsFunc(p.aliases, matches) {
			return p, nil
		}
	}
	return nil, fmt.Errorf("there is no platform %.40q: use %s", name, strings.Join(ListKeys(), ", "))
}

// LookupGenericServer returns the platform whose steps apply to any site that accepts a file upload.
func LookupGenericServer() *Platform {
	p, err := Lookup("server")
	if err != nil {
		panic("assets/platforms.toml: " + err.Error())
	}
	return p
}

var punctuation = strings.NewReplacer(" ", "", "-", "", "_", "", ".", "")

func normalizeName(name string) string { return punctuation.Replace(strings.ToLower(name)) }

// RunsOn reports whether p is a plugin for base, so that its file may look like base's.
func (p *Platform) RunsOn(base *Platform) bool { return p.runsOn == base.Key }

// ListSources returns the distinct sources of the steps and pitfalls.
func (p *Platform) ListSources() []crawler.Source {
	var sources []crawler.Source
	for _, advice := range slices.Concat(p.Steps, p.Pitfalls) {
		if advice.Source.URL != "" {
			sources = crawler.AppendSources(sources, advice.Source)
		}
	}
	return sources
}
