package webpage

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"robotsmith/core/crawler"
	"robotsmith/core/usagerights/robotstag"
)

const (
	// maxAttributeBytes exceeds the length of any URL that servers accept and of any robots tag. It
	// excludes inline images.
	maxAttributeBytes = 8 << 10
	// maxSlashes limits the segments of a URL, because resolving it takes quadratic time in their
	// number.
	maxSlashes = 200
	// maxDirectives limits the distinct directives of a page.
	maxDirectives = 500
)

// markup holds the references and directives of a page, before URL resolution.
type markup struct {
	base       string // the first <base href>, which applies to the whole page
	hasBase    bool
	references map[Kind][]string // at most MaxResources of each kind
	seen       map[reference]bool
	truncated  bool // some references exceeded MaxResources
	directives robotstag.Directives
}

type reference struct {
	kind   Kind
	rawURL string
}

// readMarkup tokenizes text without building a tree, because html.Parse rejects a page with over
// 512 unclosed elements.
func readMarkup(text io.Reader) *markup {
	m := &markup{references: map[Kind][]string{}, seen: map[reference]bool{}}
	tokens := html.NewTokenizer(text)
	templateDepth := 0 // the content of a <template> is not loaded
	for {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return m
		case html.EndTagToken:
			if tokens.Token().DataAtom == atom.Template {
				templateDepth = max(0, templateDepth-1)
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := tokens.Token()
			// <noscript> holds elements, and an SVG's <style/> or <title/> holds nothing.
			if tag.DataAtom == atom.Noscript || kind == html.SelfClosingTagToken {
				tokens.NextIsNotRawText()
			}
			if tag.DataAtom == atom.Template {
				templateDepth++
			}
			if templateDepth == 0 {
				m.readElement(tag)
			}
		}
	}
}

func (m *markup) readElement(tag html.Token) {
	switch tag.DataAtom {
	case atom.Base:
		if href, found := lookupAttribute(tag, "href"); found && !m.hasBase && !isOverlong(href) {
			m.base, m.hasBase = href, true
		}
	case atom.Link:
		m.readLink(tag)
	case atom.Meta:
		m.readMeta(tag)
	case atom.Script:
		m.add(Script, getAttribute(tag, "src"))
	case atom.Img:
		// Lazy-loading scripts copy the data- attributes to src and srcset.
		m.add(Image, getAttribute(tag, "src"), getAttribute(tag, "data-src"))
		m.add(Image, parseSrcset(getAttribute(tag, "srcset"))...)
		m.add(Image, parseSrcset(getAttribute(tag, "data-srcset"))...)
	case atom.Source:
		m.add(Image, parseSrcset(getAttribute(tag, "srcset"))...)
	case atom.Video:
		m.add(Image, getAttribute(tag, "poster"))
	}
}

var (
	relKinds = map[string]Kind{
		"stylesheet": StyleSheet, "modulepreload": Script,
		"icon": Icon, "apple-touch-icon": Icon, "apple-touch-icon-precomposed": Icon, "mask-icon": Icon,
	}
	preloadKinds = map[string]Kind{"style": StyleSheet, "script": Script, "font": Font, "image": Image}
	previewNames = []string{"og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src"}
)

func (m *markup) readLink(tag html.Token) {
	loadedAs := map[Kind]bool{}
	preloaded := preloadKinds[getLowercaseAttribute(tag, "as")]
	for rel := range strings.FieldsSeq(getLowercaseAttribute(tag, "rel")) {
		kind := relKinds[rel]
		if rel == "preload" {
			kind = preloaded
		}
		if kind != "" && !loadedAs[kind] {
			loadedAs[kind] = true
			m.add(kind, getAttribute(tag, "href"))
			m.add(kind, parseSrcset(getAttribute(tag, "imagesrcset"))...)
		}
	}
}

func (m *markup) readMeta(tag html.Token) {
	name := getLowercaseAttribute(tag, "name")
	content := getAttribute(tag, "content")
	_, namesCrawler := crawler.Lookup(name)
	switch {
	case slices.Contains(previewNames, cmp.Or(getLowercaseAttribute(tag, "property"), name)):
		m.add(PreviewImage, content)
	case namesCrawler || robotstag.IsMetaName(name):
		// Some crawler tokens also name other meta tags, such as a site verification code.
		for _, d := range robotstag.ParseMeta(name, content[:min(len(content), maxAttributeBytes)]) {
			if d.IsKnown() || d.Crawler == "" {
				m.addDirective(d)
			}
		}
	}
}

func (m *markup) addDirective(d robotstag.Directive) {
	if len(m.directives) < maxDirectives && !slices.Contains(m.directives, d) {
		m.directives = append(m.directives, d)
	}
}

func (m *markup) add(kind Kind, rawURLs ...string) {
	for _, rawURL := range rawURLs {
		key := reference{kind: kind, rawURL: rawURL}
		switch {
		case strings.TrimSpace(rawURL) == "" || isOverlong(rawURL) || m.seen[key]:
		case len(m.references[kind]) == MaxResources:
			m.truncated = true
		default:
			m.seen[key] = true
			m.references[kind] = append(m.references[kind], rawURL)
		}
	}
}

func isOverlong(rawURL string) bool {
	return len(rawURL) > maxAttributeBytes || strings.Count(rawURL, "/")+strings.Count(rawURL, `\`) > maxSlashes
}

// srcsetCandidateRegexp matches a URL and its size descriptor. The URL may contain commas, and ends
// only at whitespace.
var srcsetCandidateRegexp = regexp.MustCompile(`([^\s,]\S*?)(?:,+(?:\s|$)|\s[^,]*|$)`)

func parseSrcset(value string) []string {
	var rawURLs []string
	for _, match := range srcsetCandidateRegexp.FindAllStringSubmatch(value, MaxResources+1) {
		rawURLs = append(rawURLs, match[1])
	}
	return rawURLs
}

func lookupAttribute(tag html.Token, name string) (string, bool) {
	for _, a := range tag.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func getAttribute(tag html.Token, name string) string {
	value, _ := lookupAttribute(tag, name)
	return value
}

// getLowercaseAttribute returns the trimmed, lowercase value of a case-insensitive attribute.
func getLowercaseAttribute(tag html.Token, name string) string {
	return strings.ToLower(strings.TrimSpace(getAttribute(tag, name)))
}
