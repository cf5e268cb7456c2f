package urllist

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"robotsmith/core/internal/xmlstream"
	"robotsmith/core/sitemap"
	"robotsmith/internal/testgen"
)

func collectTexts(l *List) []string {
	var all []string
	for row := range l.AllRows() {
		all = append(all, l.Text(row))
	}
	return all
}

func readString(t testing.TB, name, content string) (*List, error) {
	return Read(t.Context(), strings.NewReader(content), name, Options{})
}

func mustRead(t testing.TB, name, content string) *List {
	t.Helper()
	l, err := readString(t, name, content)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

const (
	pageA = "https://example.com/a"
	pageB = "https://example.com/b"
)

// Each case lists its expected URLs separated by spaces.
var listCases = []struct {
	description, name, content, expected string
	unreadable                           int
}{
	{"plain", "l.txt", pageA + "\n\n  " + pageB + " \n" + pageA, pageA + " " + pageB + " " + pageA, 0},
	{"every form", "l.txt", "about\n/a\nblog/b\nexample.com/c\nexample.com\n?q=1\n", "about /a blog/b example.com/c example.com ?q=1", 0},
	{"commas in some", "l.csv", pageA + ",1;2\n" + pageB + "\n", pageA + ",1;2 " + pageB, 0},
	{"commas in all", "l.txt", pageA + ",1\n" + pageB + ",2\n", pageA + ",1 " + pageB + ",2", 0},
	{"semicolons in all", "l.txt", "/a;id=1\n/b;id=2\n", "/a;id=1 /b;id=2", 0},
	{"one with a comma", "l.csv", pageA + ",x\n", pageA + ",x", 0},
	{"a URL in a URL", "l.txt", pageA + "?u=1," + pageB + "\n" + pageB + "\n", pageA + "?u=1," + pageB + " " + pageB, 0},
	{"heading over commas", "l.csv", "URL\n" + pageA + ",1\n" + pageB + ",2\n", pageA + ",1 " + pageB + ",2", 0},
	{"any heading over commas", "l.csv", "Seite\n" + pageA + ",1\n" + pageB + ",2\n", pageA + ",1 " + pageB + ",2", 0},
	{"one quoted column", "l.csv", "Top Seiten\n\"" + pageA + ",1\"\n" + pageB + "\n", pageA + ",1 " + pageB, 0},
	{"comments and a fence", "l.txt", "```\n# to check, soon\n/a\n```\n", "/a", 0},
	{"junk", "l.txt", pageA + "\nnot a url\nn/a\n#N/A\nTODO\nftp://x/y\nmailto:a@example.com\n/\x1b\n/caf\xe9\n" + pageA + " " + pageB + "\n" + pageB, pageA + " " + pageB, 9},
	{"a title with a comma", "l.txt", "Pages, March\n/a,1\n/b,2\n/c\n", "/a,1 /b,2 /c", 1},
	{"a space before expect", "l.txt", "/a allow\n/b\n", "/b", 1},
	{"a space before a status", "l.txt", pageA + ".pdf 404\n" + pageB + "\n", pageB, 1},
	{"a path like a heading", "l.csv", "url,expect\npage,allow\n/a,allow\n", "page /a", 0},
	{"junk first", "l.txt", "not a url\n/a\n", "/a", 1},
	{"crawl export", "l.csv", "\"Internal - All\"\n\"Address\",\"Content Type\",\"Title\",\"Redirect URL\"\n\"" + pageA + ",1\",\"text/html\",\"A, \"\"b\"\"\nc\",\"\"\n\"" + pageB + "\",\"\",\"\",\"" + pageA + "\"\n\"" + pageA + "\",\"image/png\",\"\",\"\"\n", pageA + ",1 " + pageB + " " + pageA, 0},
	{"semicolons, decimal commas", "l.txt", "sep=;\nKlicks;Seite;CTR\n1;" + pageA + ",1;2,5\n;;\n3;" + pageB + ";1,5\n4;;\n", pageA + ",1 " + pageB, 1},
	{"the site above the header", "l.csv", "Export\nSite," + pageA + "\n\nClicks,Seite,CTR\n1," + pageB + ",2%\n", pageB, 1},
	{"the site in another column", "l.csv", "Site," + pageA + "\n\nSeite,Clicks\n" + pageB + ",1\n", pageB, 0},
	{"tabs, no header", "l.txt", "1\t" + pageA + "\t5\" disk\n2\t" + pageB + "\t\n", pageA + " " + pageB, 0},
	{"no header, by name", "l.csv", pageA + ",12\n" + pageB + ",7\n", pageA + " " + pageB, 0},
	{"no header, statuses", "l.txt", pageA + ",200\n" + pageB + ",404\n", pageA + " " + pageB, 0},
	{"trailing separators", "l.txt", pageA + ";\n" + pageB + ";\n", pageA + " " + pageB, 0},
	{"junk in the first data row", "l.csv", "Seite,Klicks\nkaputt,1\n" + pageA + ",2\nTotal,3\n", pageA, 2},
	{"host beside path", "l.csv", "Host,Where\nexample.com,/a\nexample.com,/b\n", "/a /b", 0},
	{"no leading slashes", "l.csv", "Views,Page\n1,blog/a\n2,about\n", "blog/a about", 0},
	{"an unquoted comma", "l.csv", "url,expect\n/a,allow\n/b,c,allow\n/d,allow\n", "/a /d", 1},
	{"joined exports", "l.csv", "Seite,n\n/a,1\nSeite,n\n/b,2\n", "/a /b", 0},
	{"sitemap", "l", `<?xml version="1.0" encoding="UTF-8"?><?xml-stylesheet href="s.xsl"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="i">
<url><image:image><image:loc>` + pageB + `.png</image:loc></image:image><image:loc>/x</image:loc><loc>
 ` + pageA + `?x=1&amp;y=2&z=3 </loc><xhtml:link href="` + pageB + `"/></url><!-- <url><loc>/old</loc></url> -->
<url><loc><![CDATA[` + pageB + `]]></loc></url><url><lastmod>2026</lastmod></url><url><loc/></url></urlset>`, pageA + "?x=1&y=2&z=3 " + pageB, 2},
	{"prefixed sitemap", "l", `<s:urlset xmlns:s="s"><s:url><s:loc>/a</s:loc></s:url></s:urlset>`, "/a", 0},
	{"sitemap from a browser", "l", "This XML file does not appear to have any style.\n<urlset>\n<url><loc>/a</loc></url></urlset>", "/a", 0},
}

func TestLists(t *testing.T) {
	for _, c := range listCases {
		t.Run(c.description, func(t *testing.T) {
			t.Parallel()
			saved := map[string]string{
				"as is": c.content, "gzip": testgen.Gzip(c.content), "BOM": "\uFEFF" + c.content,
				"CRLF": strings.ReplaceAll(c.content, "\n", "\r\n"), "CR": strings.ReplaceAll(c.content, "\n", "\r"),
			}
			saved["UTF-16"], _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(c.content, "\xe9", "\x01"))
			for encoding, content := range saved {
				for _, r := range []io.Reader{strings.NewReader(content), iotest.OneByteReader(strings.NewReader(content))} {
					l, err := Read(t.Context(), r, c.name, Options{})
					if err != nil {
						t.Errorf("%s: %v", encoding, err)
					} else if actual := strings.Join(collectTexts(l), " "); actual != c.expected || l.Unreadable.Count != c.unreadable {
						t.Errorf("%s: got %s and %v\nexpected %s and %d unreadable", encoding, actual, l.Unreadable, c.expected, c.unreadable)
					}
				}
			}
		})
	}
}

func TestUnreadableInputReportsCause(t *testing.T) {
	for name, c := range map[string]struct {
		content  string
		expected error
	}{
		"empty":          {"", ErrNoURLs},
		"only a header":  {"URL,Clicks\n", ErrNoURLs},
		"robots.txt":     {"User-agent: *\nDisallow: /a\n", ErrNoURLs},
		"empty sitemap":  {"<urlset></urlset>", ErrNoURLs},
		"HTML":           {"<!doctype html><html><body>Not found", sitemap.ErrNotSitemap},
		"truncated XML":  {"<urlset><url><loc>/a</loc></url>", xmlstream.ErrTruncated},
		"truncated gzip": {testgen.Gzip(pageA)[:20], io.ErrUnexpectedEOF},
		"xls":            {oleMagic + "rest", errLegacyExcel},
		"corrupt zip":    {zipMagic + "rest", zip.ErrFormat},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := readString(t, "l", c.content); !errors.Is(err, c.expected) {
				t.Errorf("got %v, expected %v", err, c.expected)
			}
		})
	}
}

func TestErrorMessagesExplainCause(t *testing.T) {
	for content, expected := range map[string]string{
		"/\x00a\x00\n\x00/\x00b\x00":         "UTF-16",
		"url,title\n/a,\"Best\n/b,x\n/c,y\n": "quote on line 2",
		testgen.Gzip(pageA)[:20]:             "truncated",
		zipMagic + "rest":                    "damaged",
	} {
		if _, err := readString(t, "l", content); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", content, err, expected)
		}
	}
}

func TestMultipleURLColumnsReturnColumnError(t *testing.T) {
	const redirects = "From,To,Code\n/a,/b,301\n/c,/d,301\n"
	_, err := readString(t, "l.csv", redirects)
	columnErr, ok := errors.AsType[*ColumnError](err)
	if !ok || len(columnErr.Columns) != 2 {
		t.Fatalf("got %v", err)
	}
	for _, column := range []string{columnErr.Columns[1].Key, "to", "2"} {
		l, err := Read(t.Context(), strings.NewReader(redirects), "l.csv", Options{Column: column})
		if err != nil || !slices.Equal(collectTexts(l), []string{"/b", "/d"}) || l.Source != "column B “To”" {
			t.Errorf("column %s: %v, %v", column, l, err)
		}
	}
	if _, err := Read(t.Context(), strings.NewReader(redirects), "l.csv", Options{Column: "Code"}); !errors.As(err, &columnErr) {
		t.Errorf("a column without URLs: %v", err)
	}
}

func TestExpectations(t *testing.T) {
	for _, content := range []string{
		"url,crawler,expect\n/a,GPTBot,allow\n/b,Googlebot,disallow\n",
		"Expected ;User agent;Page\nAllowed.;ｇｐｔbot.;/a\n BLOCK ;Googlebot/2.1;/b\n",
		"/a\tallow\tGPTBot\n/b\tdisallow\tGooglebot\n",
		"url,source,crawler,expect\n/a,/x,GPTBot,allow\n/b,/y,Googlebot,disallow\n",
	} {
		l := mustRead(t, "l", content)
		var actual []string
		for row := range l.AllRows() {
			actual = append(actual, l.Text(row), l.crawlerSets[l.getAssertion(row).crawlers][0].Token, l.Expect(row).String())
		}
		if strings.Join(actual, " ") != "/a GPTBot allow /b Googlebot disallow" {
			t.Errorf("%q: got %q", content, actual)
		}
	}
	l := mustRead(t, "l", "url,expect\n/a,allow\n/b,maybe\nnot a url,allow\n/c,\nTotal,3\n")
	if l.Len() != 2 || l.Unreadable.Count != 3 || l.UnreadableExpectations != 2 {
		t.Errorf("got %q, %v and %d lost", collectTexts(l), l.Unreadable, l.UnreadableExpectations)
	}
}

func TestOnlyAmbiguousLayoutsWarn(t *testing.T) {
	for content, expectWarning := range map[string]bool{
		"About\n/a\n": true, "/a,1\n/b,2\n": true, "url,notes\n/a,x\n/b,y\n/c\n": true,
		"URL\n/a\n": false, "Seite\n" + pageA: false, "/a,1\n/b\n": false, "Seite,n\n/a,1\n": false,
	} {
		if w := mustRead(t, "l.csv", content).ListWarnings(); (w != nil) != expectWarning {
			t.Errorf("%q: got %v", content, w)
		}
	}
}

func TestOtherHostsAreFlagged(t *testing.T) {
	l := mustRead(t, "l", "https://cdn.example.com/x\n"+pageA+"\n/p\n"+pageB+"\n")
	if l.Host != "example.com" || l.OtherHosts != 1 || !l.IsOnOtherHost(0) || l.IsOnOtherHost(1) || l.IsOnOtherHost(2) || len(l.ListWarnings()) != 1 {
		t.Errorf("got %s and %d others", l.Host, l.OtherHosts)
	}
}

func TestRowsAreFlaggedAgainstTheSite(t *testing.T) {
	// The site's host appears after more than maxCountedHosts other hosts.
	l := mustRead(t, "l", testgen.RepeatNumbered(maxCountedHosts+5, "https://h%d.example/\n")+pageA+"\n/p\n"+pageB+"\n")
	mostFrequent := l.Host
	for site, expected := range map[string]int{"example.com": maxCountedHosts + 5, "h7.example": maxCountedHosts + 6, "absent.example": maxCountedHosts + 7} {
		copied := l.WithHost(site)
		rows := 0
		for row := range copied.AllRows() {
			if copied.IsOnOtherHost(row) {
				rows++
			}
		}
		if copied.Host != site || copied.OtherHosts != expected || rows != expected {
			t.Errorf("%s: got %d, and %d rows; expected %d", site, copied.OtherHosts, rows, expected)
		}
	}
	if l.Host != mostFrequent || l.WithHost("") != l {
		t.Errorf("the list itself is now on %s", l.Host)
	}
}

func buildSitemap(root, entry string, urls ...string) string {
	var s strings.Builder
	for _, rawURL := range urls {
		fmt.Fprintf(&s, "<%s><loc>%s</loc><lastmod>2026-01-02</lastmod></%[1]s>\n", entry, rawURL)
	}
	return "<" + root + ">" + s.String() + "</" + root + ">"
}

func TestSitemapIndex(t *testing.T) {
	index := func(paths ...string) string {
		for i := range paths {
			paths[i] = "https://example.com/" + paths[i]
		}
		return buildSitemap("sitemapindex", "sitemap", paths...)
	}
	pages := func(url string) string { return buildSitemap("urlset", "url", url) }
	directory := testgen.CreateTempDir(t, map[string]string{
		"outside.xml": pages("/outside"),
		"site/index.xml": index("maps/1.xml?from=1", "2.xml", "3.xml.gz", "de/1.xml", "4.txt", "more.xml", "2.xml",
			"gone.xml", "fr/1.xml", "../outside.xml", "%2e%2e%2foutside.xml", "error.xml"),
		"site/1.xml": pages("/1"), "site/2.xml.gz": testgen.Gzip(pages("/2")), "site/3.xml": pages("/3"), "site/de/1.xml": pages("/de"),
		"site/4.txt": pageA, "site/more.xml": index("5%20x.xml", "more.xml"), "site/5 x.xml": pages("/5"), "site/error.xml": "<html>404</html>",
	})
	l, err := ReadFile(t.Context(), filepath.Join(directory, "site", "index.xml"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if actual := strings.Join(collectTexts(l), " "); actual != "/1 /2 /3 /de "+pageA+" /5" || l.FailedSitemaps.Count != 5 || !l.IsSitemap {
		t.Errorf("got %s; missing %v", actual, l.FailedSitemaps)
	}
	if _, err := readString(t, "pasted", index("1.xml")); !errors.Is(err, ErrNoURLs) || !strings.Contains(err.Error(), "https://example.com/1.xml") {
		t.Errorf("an index with no parts: %v", err)
	}
}

// For every generated layout, the URLs read must equal the URLs written.
func TestRandomTablesRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	for range 300 {
		separator, width := pick(",", ";", "\t", "|"), 1+rng.IntN(4)
		urlColumn := rng.IntN(width)
		line := func(cell func(column int) string) string {
			cells := make([]string, width)
			for i := range cells {
				cells[i] = cell(i)
				if strings.ContainsAny(cells[i], separator+"\"") {
					cells[i] = `"` + strings.ReplaceAll(cells[i], `"`, `""`) + `"`
				}
			}
			return strings.Join(cells, separator) + "\n"
		}
		content := pick("", "Report for March\n\n", "Best pages\n") + line(func(i int) string { return pick("Seite", "Wert", "Kolom") + strings.Repeat("x", i) })
		var expected []string
		for range 1 + rng.IntN(8) {
			url := pick(pageA, "/b", "example.com/c") + pick("", "", ",1", ";x=2", "?q=a|b", "/é")
			expected = append(expected, url)
			content += pick("", "", "\n", strings.Repeat(separator, width-1)+"\n") + line(func(i int) string {
				return map[bool]string{true: url, false: pick("12", "1,5", "text/html", `say "hi"; go`, "01/02/2026", "")}[i == urlColumn]
			})
		}
		if l, err := readString(t, "l.csv", content); err != nil || !slices.Equal(collectTexts(l), expected) || l.Unreadable.Count > 0 {
			t.Fatalf("from:\n%s\ngot %v, %v", content, l, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range listCases {
		f.Add(c.content, c.name == "l.csv")
	}
	f.Add(buildWorkbook(f, map[string][][]string{"S": {{"url"}, {"/a"}}}), false)
	f.Fuzz(func(t *testing.T, content string, named bool) {
		l, err := readString(t, map[bool]string{true: "l.csv", false: "l"}[named], content)
		if err != nil {
			return
		}
		for row := range l.AllRows() {
			if _, _, err := classifyCell(l.Text(row)); err != nil || !strings.HasPrefix(l.URL(row).Path, "/") {
				t.Errorf("accepted %q: %v", l.Text(row), err)
			}
		}
	})
}
