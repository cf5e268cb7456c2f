// Package sitemap parses XML sitemaps, sitemap indexes, and RSS and Atom feeds.
package sitemap

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"robotsmith/core/fileio"
	"robotsmith/core/internal/xmlstream"
)

const (
	// MaxFileSize is the protocol's limit on the decompressed size of a sitemap.
	MaxFileSize = 50 << 20
	// MaxBaseLength is the protocol's limit on URL length. A feed's xml:base is copied into each of
	// its links.
	MaxBaseLength = 2048
)

var (
	// xmlStartPattern tolerates the notice that a browser puts above a copied sitemap.
	xmlStartPattern         = regexp.MustCompile(`^\s*<(\?|!|[A-Za-z][\w:.-]*[\s>])|(?m:^)\s*<(urlset|sitemapindex|rss|feed)[\s>]`)
	declaredEncodingPattern = regexp.MustCompile(`<\?xml\s[^>]*encoding=["']([^"']+)`)

	// ErrNotSitemap is returned for content in another format.
	ErrNotSitemap = errors.New("the content is not a sitemap or feed")
	// ErrBaseTooLong is returned for an xml:base longer than MaxBaseLength.
	ErrBaseTooLong = fileio.LimitError("xml:base exceeds the limit of 2,048 characters")
)

func truncateHead(head string) string { return head[:min(len(head), 1024)] }

// IsXML reports whether head is the start of an XML document.
func IsXML(head string) bool { return xmlStartPattern.MatchString(truncateHead(head)) }

// decodeDeclaredEncoding converts text to UTF-8 from the encoding in its XML declaration. Unicode
// encodings were already converted according to the byte-order mark.
func decodeDeclaredEncoding(text io.Reader, head string) (io.Reader, error) {
	declared := declaredEncodingPattern.FindStringSubmatch(truncateHead(head))
	if declared == nil || strings.HasPrefix(strings.ToLower(declared[1]), "utf") {
		return text, nil
	}
	return charset.NewReaderLabel(declared[1], text)
}

// A role is the meaning of an element in a sitemap or a feed.
type role uint8

const (
	otherRole   role = iota // such as an image or a title
	urlsetRole              // contains pages
	indexRole               // contains parts
	channelRole             // contains RSS items
	feedRole                // contains Atom entries
	pageRole
	partRole
	itemRole
	atomEntryRole
	locationRole // contains the URL of its parent entry
)

// rootRoles maps the supported root element names to their roles.
var rootRoles = map[string]role{
	"urlset": urlsetRole, "sitemapindex": indexRole, "rss": channelRole, "rdf": channelRole, "feed": feedRole,
}

// entryNames maps roles to the names of the elements that must have a URL.
var entryNames = [locationRole + 1]string{pageRole: "url", partRole: "sitemap", itemRole: "item", atomEntryRole: "entry"}

// element is an open element on the parser's stack.
type element struct {
	role        role
	prefix      string
	hasLocation bool   // for an entry
	base        string // xml:base, against which an Atom link is resolved
}

// Entry is a page of a sitemap or a feed, or a sitemap in an index.
type Entry struct {
	URL       string // not validated
	IsSitemap bool   // whether URL refers to another sitemap
	Line      int
	// EmptyElement is the name of the entry's element if it has no URL element, and otherwise "".
	EmptyElement string
}

// Parse calls visit with each entry of text, and stops at the first error. text and head are the
// results of fileio.DecodeText.
func Parse(text io.Reader, head string, visit func(Entry) error) error {
	text, err := decodeDeclaredEncoding(text, head)
	if err != nil {
		return err
	}
	p := &parser{xml: xmlstream.NewReader(text), visit: visit}
	err = p.xml.ForEachElement(p.handleStart, p.handleEnd)
	if errors.Is(err, xmlstream.ErrMalformed) {
		return fmt.Errorf("%w (line %d)", err, p.computeLine())
	}
	return err
}

type parser struct {
	xml   *xmlstream.Reader
	visit func(Entry) error
	stack []element // the outermost first

	newlinesInTags int
}

func (p *parser) peekElement() *element { return &p.stack[len(p.stack)-1] }

func (p *parser) handleStart(t *xmlstream.Tag) error {
	if bytes.IndexByte(t.Raw[1:], '<') >= 0 { // an unescaped < in text was parsed as the start of this tag
		return xmlstream.ErrMalformed
	}
	p.newlinesInTags += bytes.Count(t.Raw, []byte{'\n'})
	name := strings.ToLower(string(t.Name))
	if len(p.stack) == 0 {
		if rootRoles[name] == otherRole {
			return fmt.Errorf("%w: the root element is <%.30s>, not <urlset>, <sitemapindex>, <rss> or <feed>", ErrNotSitemap, t.Name)
		}
		return p.pushElement(t, rootRoles[name], "")
	}
	parent := p.peekElement()
	hasSamePrefix := string(t.Prefix) == parent.prefix
	if parent.role == atomEntryRole && !parent.hasLocation && hasSamePrefix && name == "link" && isLinkToEntry(t) {
		base := resolveReference(parent.base, t.DecodeAttribute("xml:base"))
		if err := p.addLocation(parent, resolveReference(cmp.Or(base, parent.base), fileio.TrimInvisible(t.DecodeAttribute("href")))); err != nil {
			return err
		}
	}
	return p.pushElement(t, classifyElement(parent.role, name, hasSamePrefix), parent.base)
}

func (p *parser) pushElement(t *xmlstream.Tag, r role, base string) error {
	started := element{role: r}
	if r != otherRole {
		started.prefix = string(t.Prefix)
	}
	if r == feedRole || r == atomEntryRole {
		started.base = cmp.Or(resolveReference(base, t.DecodeAttribute("xml:base")), base)
	}
	if len(started.base) > MaxBaseLength {
		return ErrBaseTooLong
	}
	p.stack = append(p.stack, started)
	p.xml.Collecting = r == locationRole
	return nil
}

// classifyElement derives an element's role from its parent instead of its depth, because
// concatenated sitemaps may be nested. The <loc> of an image or a video has a different parent or
// namespace prefix.
func classifyElement(parent role, name string, hasSamePrefix bool) role {
	inSitemap := parent == urlsetRole || parent == indexRole
	inSitemapEntry := parent == pageRole || parent == partRole
	switch {
	case inSitemapEntry && hasSamePrefix && name == "loc", parent == itemRole && hasSamePrefix && name == "link":
		return locationRole
	case inSitemap && hasSamePrefix && name == "loc":
		return locationRole
	case (inSitemap || inSitemapEntry) && (name == "urlset" || name == "sitemapindex"):
		return rootRoles[name]
	case parent == indexRole, inSitemap && name == "sitemap":
		return partRole
	case inSitemap:
		return pageRole
	case inSitemapEntry && hasSamePrefix && (name == "url" || name == "sitemap"):
		return parent
	case parent == channelRole && name == "channel":
		return channelRole
	case parent == channelRole && name == "item":
		return itemRole
	case parent == feedRole && name == "entry":
		return atomEntryRole
	}
	return otherRole
}

// isLinkToEntry reports whether link refers to the entry itself, and not to its comments or
// attachments.
func isLinkToEntry(link *xmlstream.Tag) bool {
	rel := string(link.FindAttribute("rel"))
	return rel == "" || rel == "alternate"
}

// resolveReference resolves reference against base. It returns reference unchanged if that fails.
func resolveReference(base, reference string) string {
	baseURL, err := url.Parse(base)
	if base == "" || reference == "" || err != nil {
		return reference
	}
	resolved, err := baseURL.Parse(reference)
	if err != nil {
		return reference
	}
	return resolved.String()
}

func (p *parser) handleEnd(t *xmlstream.Tag) error {
	ended := *p.peekElement()
	p.stack = p.stack[:len(p.stack)-1]
	if len(p.stack) == 0 {
		return nil
	}
	parent := p.peekElement()
	p.xml.Collecting = parent.role == locationRole
	switch {
	case ended.role == locationRole:
		rawURL := fileio.TrimInvisible(string(p.xml.Text))
		p.xml.Text = p.xml.Text[:0]
		return p.addLocation(parent, rawURL)
	case ended.hasLocation:
		parent.hasLocation = true // an entry that only wraps other entries is not an error
	case entryNames[ended.role] != "" && slices.Contains(entryNames[:], strings.ToLower(string(t.Name))):
		return p.visit(Entry{EmptyElement: string(t.Name), Line: p.computeLine()})
	}
	return nil
}

func (p *parser) computeLine() int { return 1 + p.xml.NewlineCount + p.newlinesInTags }

func (p *parser) addLocation(entry *element, rawURL string) error {
	entry.hasLocation = true
	p.xml.ResetLimit()
	return p.visit(Entry{URL: rawURL, IsSitemap: entry.role == partRole || entry.role == indexRole, Line: p.computeLine()})
}
