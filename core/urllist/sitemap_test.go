package urllist

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"robotsmith/internal/testgen"
)

func TestSavedSitemapsAndFeeds(t *testing.T) {
	for _, name := range []string{"nested-urlset.xml", "rss.xml"} {
		l, err := ReadFile(t.Context(), filepath.Join("testdata", name), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if actual := strings.Join(collectTexts(l), " "); actual != "https://example.com/about https://example.com/private/a" || !l.IsSitemap || len(l.ListWarnings()) > 0 {
			t.Errorf("%s: got %s, %v", name, actual, l.ListWarnings())
		}
	}
}

var sitemapCases = []struct {
	name, content, expected string
	unreadable              int
}{
	{
		name: "urlsets at any depth", expected: "/1 /2 /3 /4",
		content: `<urlset><url><loc>/1</loc><urlset><url><loc>/2</loc></url></urlset></url><urlset><urlset><url><loc>/3</loc></url></urlset></urlset></urlset>
			<?xml version="1.0"?><urlset><url><loc>/4</loc></url></urlset>`,
	},
	{name: "a urlset in an index", content: `<sitemapindex><urlset><url><loc>/1</loc></url></urlset></sitemapindex>`, expected: "/1"},
	{name: "entries in one another, or left out", content: `<urlset><url><url><loc>/1</loc></url></url><loc>/2</loc></urlset>`, expected: "/1 /2"},
	{name: "capitals", content: `<URLSET><URL><LOC>/1</LOC></URL></URLSET>`, expected: "/1"},
	{
		name: "images with and without a prefix", expected: "/1", unreadable: 1,
		content: `<urlset><url><image xmlns="i"><loc>/a.png</loc></image><loc>/1</loc><image:loc>/b.png</image:loc></url><url><i:image><i:loc>/c.png</i:loc></i:image></url></urlset>`,
	},
	{
		name: "RSS", expected: "/1?a&b", unreadable: 1,
		content: `<rss><channel><link>/home</link><atom:link href="/feed"/><image><link>/home</link></image>
			<item><atom:link href="/x"/><link><![CDATA[ /1?a&b ]]></link><comments>/1#c</comments></item><item><title>No link</title></item></channel></rss>`,
	},
	{name: "RSS 1.0", content: `<rdf:RDF><channel><link>/home</link></channel><item><link>/1</link></item></rdf:RDF>`, expected: "/1"},
	{
		name: "Atom", expected: "https://example.com/1?a&b https://example.com/blog/2027/2", unreadable: 1,
		content: `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.com/blog/"><link rel="self" href="/feed"/><link href="/"/>
			<entry><link rel="replies" href="/c"/><source><link href="/s"/></source><link rel="alternate" href="https://example.com/1?a&amp;b"/><link href="/1.pdf"/></entry>
			<entry xml:base="2027/"><link href="2"></link></entry><entry><link rel="enclosure" href="/a.mp3"/></entry></feed>`,
	},
}

func TestSitemapsAndFeeds(t *testing.T) {
	for _, c := range sitemapCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			l := mustRead(t, "l", c.content)
			if actual := strings.Join(collectTexts(l), " "); actual != c.expected || l.Unreadable.Count != c.unreadable {
				t.Errorf("got %q, and %v", actual, l.Unreadable)
			}
		})
	}
}

func TestIndexNestedInSitemapListsParts(t *testing.T) {
	l := mustRead(t, "l", `<urlset><url><loc>/1</loc></url><sitemap><loc>/a.xml</loc></sitemap>`+buildSitemap("sitemapindex", "sitemap", "/b.xml")+`</urlset>`)
	if l.Len() != 1 || l.FailedSitemaps.Count != 2 {
		t.Errorf("got %q, and missing %v", collectTexts(l), l.FailedSitemaps)
	}
}

func TestReadSitemaps(t *testing.T) {
	index := func(parts ...string) string { return buildSitemap("sitemapindex", "sitemap", parts...) }
	served := map[string]string{
		"/index":  index("/1.gz", "/gone", "/index", "/deeper", "/3", "/html"),
		"/1.gz":   testgen.Gzip(buildSitemap("urlset", "url", "/a", "/b")),
		"/deeper": index("/2.txt", "/1.gz"), "/2.txt": pageA, "/3": buildSitemap("urlset", "url", "/c"), "/html": "<html></html>",
	}
	var requested []string
	fetch := func(_ context.Context, rawURL string) ([]byte, error) {
		requested = append(requested, rawURL)
		if served[rawURL] == "" {
			return nil, errors.New("404")
		}
		return []byte(served[rawURL]), nil
	}
	read, err := ReadSitemaps(t.Context(), "maps", []string{"/index", "/3", "/none", "/3"}, fetch, nil)
	if err != nil {
		t.Fatal(err)
	}
	l, result := read.List, read.Results
	if actual := strings.Join(collectTexts(l), " "); actual != "/a /b "+pageA+" /c" || l.FailedSitemaps.Count != 3 {
		t.Errorf("got %s; missing %v", actual, l.FailedSitemaps)
	}
	if actual := fmt.Sprint(result); actual != "[{/index 0 3 <nil> 2} {/3 3 4 <nil> 0} {/none 4 4 404 0}]" {
		t.Error(actual)
	}
	if expected := strings.Fields("/index /1.gz /gone /deeper /html /2.txt /3 /none"); !slices.Equal(requested, expected) {
		t.Errorf("requested %q", requested)
	}

	ctx, cancel := context.WithCancel(t.Context())
	requested = nil
	_, err = ReadSitemaps(ctx, "maps", []string{"/index"}, fetch, func(float64) { cancel() })
	if !errors.Is(err, context.Canceled) || len(requested) > 2 {
		t.Errorf("after cancelling: %v, having requested %q", err, requested)
	}
}

func TestIndexDepthIsLimited(t *testing.T) {
	requested := 0
	fetch := func(_ context.Context, rawURL string) ([]byte, error) {
		requested++
		return []byte(buildSitemap("sitemapindex", "sitemap", rawURL+"x")), nil
	}
	read, err := ReadSitemaps(t.Context(), "maps", []string{"/a", "/b"}, fetch, nil)
	if err != nil || requested != 2*(maxIndexDepth+1) || read.FailedSitemaps.Count != 2 || read.FailedSitemaps.Samples[1].Text != "/bxxxxx" {
		t.Errorf("got %+v and %v, after %d requests", read, err, requested)
	}
}

func FuzzReadSitemap(f *testing.F) {
	for _, c := range sitemapCases {
		f.Add(c.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		l, err := readString(t, "l", "<?xml?>"+content)
		if err != nil {
			return
		}
		for row := range l.AllRows() {
			if _, err := parseLocation(l.Text(row)); err != nil {
				t.Errorf("accepted %q: %v", l.Text(row), err)
			}
		}
	})
}

func TestSitemapErrorsHaveLineNumbers(t *testing.T) {
	l := mustRead(t, "l", "<urlset\n><url><loc>/a</loc><title>caf\xe9</title></url>\n<url><loc>/caf\xe9</loc></url>\n</urlset>")
	if !slices.Equal(collectTexts(l), []string{"/a"}) || l.Unreadable.Samples[0].Position != "line 3" || l.Unreadable.Samples[0].Reason != errEncoding.Error() {
		t.Errorf("got %q and %v", collectTexts(l), l.Unreadable)
	}
	_, err := readString(t, "l", "<urlset>\n<url><loc>/a</loc><title>1 < 2</title></url><url><loc>/b</loc></url></urlset>")
	if err == nil || !strings.HasSuffix(err.Error(), "the XML is not well formed (line 2)") {
		t.Errorf("a bare < gave %v", err)
	}
}

func TestSitemapUsesDeclaredEncoding(t *testing.T) {
	l := mustRead(t, "l", "<?xml version='1.0' encoding='ISO-8859-1'?><urlset><url><loc>/caf\xe9</loc></url></urlset>")
	if l.Text(0) != "/café" {
		t.Errorf("got %q", l.Text(0))
	}
}
