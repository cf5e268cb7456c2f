package platform

import (
	_ "embed"
	"slices"
	"strings"
	"text/template"
	"unicode/utf8"

	"robotsmith/core/robots"
)

// The template takes no rule from robots.default_groups, which is reported to hold older rules
// than a shop without a template serves.
//
//go:embed shopify.liquid
var shopifySource string

// Liquid syntax starts only at a brace, so text without an unescaped brace stays text.
var liquidEscaper = strings.NewReplacer("{", "{{ '{' }}")

var shopifyTemplate = template.Must(
	template.New("shopify").Delims("[[", "]]").Funcs(template.FuncMap{"escape": liquidEscaper.Replace}).Parse(shopifySource))

// shopifyData is the input of shopify.liquid.
type shopifyData struct {
	Lines []string
	// ShopSitemap is the URL that the shop's current sitemap replaces, or "". The template
	// falls back to it if Shopify provides none. ListedSitemaps are the other URLs.
	ShopSitemap    string
	ListedSitemaps []string
}

// renderShopifyTemplate returns a robots.txt.liquid that serves draft. live may be empty.
func renderShopifyTemplate(draft, live *robots.File) (string, error) {
	if !utf8.ValidString(draft.Text()) {
		return "", ErrNotUTF8
	}
	if len(draft.Text()) > robots.GoogleSizeLimit {
		return "", ErrTooLarge
	}
	// Only the live file shows that a sitemap is the shop's own and not another host's.
	data := shopifyData{ShopSitemap: findDefaultSitemap(draft)}
	if data.ShopSitemap != findDefaultSitemap(live) {
		data.ShopSitemap = ""
	}
	for line := range draft.Lines() {
		if line.Kind == robots.Sitemap && line.Value == data.ShopSitemap {
			continue
		}
		if line.Kind == robots.Sitemap {
			data.ListedSitemaps = append(data.ListedSitemaps, line.Value)
		}
		data.Lines = append(data.Lines, line.Text)
	}
	var out strings.Builder
	err := shopifyTemplate.Execute(&out, data)
	return out.String(), err
}

// findDefaultSitemap returns f's only sitemap URL with the path /sitemap.xml, or "".
func findDefaultSitemap(f *robots.File) string {
	var urls []string
	for _, n := range f.ListSitemapLines() {
		value := f.Value(n, robots.RFC)
		if u, err := robots.ParseURL(value); err == nil && u.Path == "/sitemap.xml" && !slices.Contains(urls, value) {
			urls = append(urls, value)
		}
	}
	if len(urls) != 1 {
		return ""
	}
	return urls[0]
}
