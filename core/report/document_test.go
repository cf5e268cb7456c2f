package report

import (
	"crypto/sha256"
	"encoding/csv"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rawhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/urllist"
	"robotsmith/internal/testgen"
)

// parseLines parses text with "|" as the line separator.
func parseLines(text string) *robots.File { return robots.Parse(strings.ReplaceAll(text, "|", "\n")) }

func buildDocument(t testing.TB, r Options) *Document {
	t.Helper()
	if r.Now.IsZero() {
		r.Now = crawler.RegistryDate()
	}
	d, err := Build(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func writeFormat(t testing.TB, d *Document, format string) string {
	t.Helper()
	var out strings.Builder
	if err := Formats[slices.IndexFunc(Formats, func(f Format) bool { return f.Name == format })].Write(d, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func newLists(t testing.TB, name string, input ...string) []*urllist.List {
	list, err := urllist.NewList(name, input...)
	if err != nil {
		t.Fatal(err)
	}
	return []*urllist.List{list}
}

// renderMarkdown converts GitHub Flavored Markdown to HTML, with raw HTML enabled.
func renderMarkdown(t *testing.T, markdown string) string {
	var out strings.Builder
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(rawhtml.WithUnsafe()))
	if err := converter.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// inspectHTML returns a page's text, and counts its elements and attributes by name.
func inspectHTML(t *testing.T, page string) (text string, names map[string]int) {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	names = map[string]int{}
	for node := range root.Descendants() {
		switch node.Type {
		case html.TextNode:
			all.WriteString(node.Data)
		case html.ElementNode:
			names[node.Data]++
			for _, a := range node.Attr {
				names["@"+a.Key]++
			}
		}
	}
	return all.String(), names
}

func TestReviewContainsAllSectionsInOrder(t *testing.T) {
	const draft = "# Owner: Web team\n# Review by: 2030-01-31\nUser-agent: *\nDisallow: /admin/\nDisalow: /x\n\nUser-agent: GPTBot\nDisallow: /\n"
	request := Options{Draft: robots.Parse(draft), Baseline: parseLines("User-agent: *|Disallow: /admin/"), BaselineName: "live.txt", Lists: newLists(t, "urllist.txt", "/blog/", "/admin/a")}
	request.Site, request.Client, request.Author, request.Comment = "example.com", " Example\u00a0Ltd", "Web agency", "As agreed.\r\n\r\nSecond thought."
	d := buildDocument(t, request)
	for format, page := range map[string]string{"html": writeFormat(t, d, "html"), "markdown": renderMarkdown(t, writeFormat(t, d, "markdown"))} {
		text, _ := inspectHTML(t, page)
		for _, expected := range []string{
			"Review of the robots.txt draft for example.com", "Prepared for Example Ltd by Web agency",
			"Overview", "Before: live.txt", "Google AI Overviews", "OpenAI training", "Allowed, except 1 path", "Blocked", "Search generative AI",
			"Comment", "As agreed.", "Second thought.",
			"What this file does", "Search engines: allowed, except", "AI training: 1 of",
			"What changes", "live.txt", "GPTBot: now blocked everywhere.", "Checks", "Disalow",
			"Owner", "Web team", "2030-01-31", fmt.Sprintf("%x", sha256.Sum256([]byte(draft))), d.Record.RegistryDate,
			"I approve publishing, on example.com,", "Signature",
			"Appendix", "Access by crawler", "Blocked everywhere: GPTBot.", "Examples of what changes", "Findings", "misspelt-directive",
			"Access for the tested URLs", "/blog/", "changed", "line 4, Disallow: /admin/", "The draft", "User-agent: GPTBot",
			"Text changes", "6 lines added", "Publishing checklist", "What robots.txt cannot do",
			"Sources", "https://support.google.com/webmasters/answer/16908024", "A third party's report",
		} {
			var found bool
			_, text, found = strings.Cut(text, expected)
			if !found {
				t.Fatalf("%s: %q is missing or out of order", format, expected)
			}
		}
	}
	var decoded struct {
		Changes struct{ Verdict string }
		Tested  []Table
	}
	if err := json.Unmarshal([]byte(writeFormat(t, d, "json")), &decoded, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	var blocked []string
	for _, cell := range decoded.Tested[0].Rows[0].Cells {
		if cell.Decision == "disallow" {
			blocked = append(blocked, cell.Crawler)
		}
	}
	if decoded.Changes.Verdict != "different" || !slices.Equal(blocked, []string{"GPTBot"}) {
		t.Errorf("%v, blocked for %v", decoded.Changes, blocked)
	}
	for _, format := range Formats {
		if writeFormat(t, d, format.Name) != writeFormat(t, buildDocument(t, request), format.Name) {
			t.Errorf("%s differs from run to run", format.Name)
		}
	}
}

var injectionStrings = []string{
	"<script>alert(1)</script>", "<img src=x onerror=a>", "[a](//b.example)", "![a](b)", "`", "``", "```", "|", `\|`, `\`, "**a**", "_a_", "~~a~~",
	"&lt;", "www.b.example", "https://b.example", "a@b.example", "@someone", "”", "“", " ", "1. ", "- ", "> ", "=1+1", "\x1b[2J", "\u202e", "\xff", `"`, "<!--",
}

func TestUntrustedTextIsEscaped(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	request := func(s string) Options {
		return Options{
			Draft: robots.Parse(strings.ReplaceAll("# Owner: %\nUser-agent: %\nDisallow: /%\n%\n%: x\nSitemap: %\nUser-agent: *\nDisallow: /x%\nContent-Signal: /% ai-train=no\n", "%", s)),
			Site:  "x" + s, Client: "x" + s, Author: s + "x", Comment: s + "\n" + s + "x\n\n" + s,
			Baseline: robots.Parse(s + "\n"), BaselineName: s, Lists: newLists(t, s, "/x"+s, "=/"+s), Crawlers: []*crawler.Crawler{crawler.ResolveToken(s)},
		}
	}
	benign := buildDocument(t, request("harmless"))
	_, pageNames := inspectHTML(t, writeFormat(t, benign, "html"))
	_, markdownNames := inspectHTML(t, renderMarkdown(t, writeFormat(t, benign, "markdown")))
	pageNames["em"]++ // a row's notes
	for i := range 150 {
		injection := injectionStrings[i%len(injectionStrings)]
		for range i / len(injectionStrings) {
			injection += injectionStrings[rng.IntN(len(injectionStrings))]
		}
		d := buildDocument(t, request(injection))
		for _, c := range []struct {
			page    string
			allowed map[string]int
		}{{writeFormat(t, d, "html"), pageNames}, {renderMarkdown(t, writeFormat(t, d, "markdown")), markdownNames}} {
			text, names := inspectHTML(t, c.page)
			for name := range maps.Keys(names) {
				if c.allowed[name] == 0 && name != "blockquote" || slices.Contains([]string{"h1", "h2", "pre", "style"}, name) && names[name] != c.allowed[name] {
					t.Fatalf("%q injected <%s> into:\n%s", injection, name, c.page)
				}
			}
			// Once in the draft, once in the table of URLs.
			if shown := strings.TrimRight(sanitize.Escape(injection), " "); !strings.Contains(text, "Disallow: /x"+shown) || !strings.Contains(text, "=/"+shown) {
				t.Fatalf("%q is not shown as it is:\n%s", injection, c.page)
			}
		}
		for _, format := range Formats {
			out := strings.TrimPrefix(writeFormat(t, d, format.Name), sanitize.ByteOrderMark)
			if flat := strings.NewReplacer("\n", "").Replace(out); sanitize.Escape(flat) != flat {
				t.Fatalf("%q puts a control code into %s", injection, format.Name)
			}
		}
	}
}

func TestCSVOpensInExcel(t *testing.T) {
	d := buildDocument(t, Options{Draft: parseLines("User-agent: GPTBot|Disallow: /é,\"|=cmd: x"), Lists: newLists(t, "", "=1+1", "/é,\"")})
	for format, expected := range map[string][]string{
		"crawlers-csv": {"GPTBot", "OpenAI", "AI training", "Allowed, except blocked paths", "GPTBot", "1"},
		"urls-csv":     {"/é,\"", "allow", "allow", "allow", "disallow"},
		"findings-csv": {"error", "unreadable-line", "3"},
	} {
		text, hasBOM := strings.CutPrefix(writeFormat(t, d, format), sanitize.ByteOrderMark)
		records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil || !hasBOM || !slices.ContainsFunc(records, func(r []string) bool { return slices.Equal(r[:len(expected)], expected) }) {
			t.Errorf("%s: %v, marked %v:\n%s", format, err, hasBOM, text)
		}
		for _, cell := range slices.Concat(records...) {
			if cell != "" && strings.Contains("=+-@", cell[:1]) {
				t.Errorf("%s holds the formula %q", format, cell)
			}
		}
	}
}

func TestLargeReviewListsOmissions(t *testing.T) {
	input := strings.Fields(testgen.RepeatNumbered(5000, "/page/%d ") + "/d700/late")
	d := buildDocument(t, Options{Draft: robots.Parse("User-agent: *\n" + testgen.RepeatNumbered(1000, "Disallow: /d%d/\n")), Baseline: parseLines(""), Lists: newLists(t, "list", input...)})
	text, _ := inspectHTML(t, writeFormat(t, d, "html"))
	for _, expected := range []string{"975 more distinct changes", "701 more changed lines", "4,951 more tested URLs", "501 more lines", "/d700/late"} {
		if !strings.Contains(text, expected) {
			t.Errorf("%q is missing; left out: %q", expected, d.Omissions)
		}
	}
}

func TestApprovalWarnings(t *testing.T) {
	d := buildDocument(t, Options{Draft: parseLines("User-agent: *|Disallow: /"), Now: crawler.RegistryDate().AddDate(1, 0, 0)})
	if actual := strings.Join(d.Warnings, "\n"); !strings.Contains(actual, "turns Googlebot, Bingbot") || !strings.Contains(actual, "1 error") || !strings.Contains(actual, "six months") {
		t.Error(actual)
	}
	if d := buildDocument(t, Options{Draft: parseLines("User-agent: *|Disallow: /admin/")}); len(d.Warnings) > 0 {
		t.Error(d.Warnings)
	}
}

func TestSiteDefaultsToSitemapHost(t *testing.T) {
	const sitemap = "Sitemap: https://shop.example/s.xml"
	for _, c := range []struct{ draft, given, title, record string }{
		{sitemap, "", "draft for shop.example", "shop.example, by the draft's Sitemap lines"},
		{sitemap, "www.example.com", "draft for www.example.com", "on www.example.com, the draft"},
		{"", "", "Review of a robots.txt draft", "I approve publishing the draft"},
	} {
		page := writeFormat(t, buildDocument(t, Options{Draft: parseLines(c.draft), Site: c.given}), "html")
		if text, _ := inspectHTML(t, page); !strings.Contains(page, c.title+"</title>") || !strings.Contains(text, c.record) {
			t.Errorf("%q with %q: expected %q and %q", c.draft, c.given, c.title, c.record)
		}
	}
}

func TestEveryFormatQualifiesAccessStatus(t *testing.T) {
	token := crawler.LookupTrainingToken()
	d := buildDocument(t, Options{
		Draft: parseLines("User-agent: Bytespider|Disallow: /|User-agent: GPTBot|Content-Signal: ai-train=no|Allow: /"),
		Lists: newLists(t, "list", "/a"), Crawlers: []*crawler.Crawler{token, crawler.ResolveToken("Bytespider")},
	})
	for format, expectedTexts := range map[string][]string{
		"html": {`<td class="unstated"><span>–</span></td><td class="asked"><span>◐`, "Asked to stay out, but not known to obey:</b> Bytespider"},
		"markdown": {
			"| no preference | no preference |", "| 0 | 1 (not known to obey robots.txt) |",
			"Asked to stay out: Bytespider. No preference: `__usage_ai-training`.", "Refused by a signal only",
		},
		"json":         {`"allowed":0,"blocked":0,"no_preference":1`, `"note":"no preference"`, `"not_known_to_obey":["Bytespider"]`},
		"urls-csv":     {"/a,no preference,disallow,"},
		"crawlers-csv": {"AI training is not stated", "Bytespider,ByteDance,AI training,Asked to stay out,", "refused by Content-Signal, line 4"},
	} {
		actual := writeFormat(t, d, format)
		if format == "json" {
			compact := jsontext.Value(actual)
			if err := compact.Compact(); err != nil {
				t.Fatal(err)
			}
			actual = compact.String()
		}
		for _, expected := range expectedTexts {
			if !strings.Contains(actual, expected) {
				t.Errorf("%s lacks %q", format, expected)
			}
		}
	}
}

func TestUTF16DraftIsReportedAsChanged(t *testing.T) {
	f := parseLines("User-agent: GPTBot|Disallow: /")
	d := buildDocument(t, Options{Draft: f, Encoding: fileio.UTF16, Baseline: f})
	if d.Changes.Equivalence != "different" || !strings.Contains(d.Warnings[0], "UTF-16") || !strings.Contains(d.Diff.Summary, "UTF-16") {
		t.Errorf("%s, %q, %q", d.Changes.Equivalence, d.Warnings, d.Diff.Summary)
	}
	d = buildDocument(t, Options{Draft: f, Baseline: f, BaselineEncoding: fileio.UTF16})
	if page := writeFormat(t, d, "markdown"); !strings.Contains(page, "`GPTBot` | ✓ Allowed | → ✕ Blocked") {
		t.Errorf("a UTF-16 file blocked nothing:\n%s", page)
	}
}

// collectKeyPaths adds the path of every key in a JSON value to paths.
func collectKeyPaths(value any, path string, paths map[string]bool) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			paths[path+"."+key] = true
			collectKeyPaths(member, path+"."+key, paths)
		}
	case []any:
		for _, item := range value {
			collectKeyPaths(item, path, paths)
		}
	}
}

// The stored review compares the same two files, and was written by the first version with format
// 1.
func TestFormat1KeepsEveryKey(t *testing.T) {
	stored, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	var old Document
	if err := json.Unmarshal(stored, &old); err != nil || old.Format != documentFormat || old.Access[0].Groups[0].Scope != explain.LevelMostlyAllowed {
		t.Fatalf("%v: %+v", err, old.Access)
	}
	d := buildDocument(t, Options{
		Draft: parseLines("User-agent: *|Disallow: /a|Disalow: /b|"), Baseline: parseLines("User-agent: *|Disallow: /c|"),
		Crawlers: []*crawler.Crawler{crawler.ResolveToken("GPTBot")},
	})
	listKeyPaths := func(data []byte) map[string]bool {
		var value any
		if err := json.Unmarshal(data, &value); err != nil {
			t.Fatal(err)
		}
		paths := map[string]bool{}
		collectKeyPaths(value, "", paths)
		return paths
	}
	now := listKeyPaths([]byte(writeFormat(t, d, "json")))
	for path := range listKeyPaths(stored) {
		if !now[path] {
			t.Errorf("key %s is missing", path)
		}
	}
}
