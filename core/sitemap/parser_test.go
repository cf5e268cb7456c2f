package sitemap

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestParseEntries(t *testing.T) {
	for name, c := range map[string]struct {
		content  string
		expected []Entry
	}{
		"urlset": {
			"<urlset>\n<url><loc> /a </loc></url>\n<URL/>\n<url><loc/></url></urlset>",
			[]Entry{{URL: "/a", Line: 2}, {EmptyElement: "URL", Line: 3}, {Line: 4}},
		},
		"index": {"<sitemapindex><sitemap><loc>/1.xml</loc></sitemap></sitemapindex>", []Entry{{URL: "/1.xml", IsSitemap: true, Line: 1}}},
		"RSS":   {"<rss><channel><link>/</link><item><link>/a</link></item></channel></rss>", []Entry{{URL: "/a", Line: 1}}},
		"Atom":  {`<feed xml:base="https://example.com/b/"><entry><link href="a"/></entry></feed>`, []Entry{{URL: "https://example.com/b/a", Line: 1}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var actual []Entry
			err := Parse(strings.NewReader(c.content), c.content, func(entry Entry) error {
				actual = append(actual, entry)
				return nil
			})
			if err != nil || !slices.Equal(actual, c.expected) || !IsXML(c.content) {
				t.Errorf("got %+v, %v; expected %+v", actual, err, c.expected)
			}
		})
	}
}

func TestParseStopsAtVisitError(t *testing.T) {
	const content = "<urlset><url><loc>/a</loc></url><url><loc>/b</loc></url></urlset>"
	errStop, callCount := errors.New("stop"), 0
	err := Parse(strings.NewReader(content), content, func(Entry) error {
		callCount++
		return errStop
	})
	if !errors.Is(err, errStop) || callCount != 1 {
		t.Errorf("got %v after %d calls", err, callCount)
	}
}
