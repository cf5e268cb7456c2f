package accesslog

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/crawler/ipranges"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/internal/testgen"
)

// readTestdataLogs returns the sample logs by name. Each has one GPTBot request from 192.0.2.10 for
// /shop/hats?sort=price, with status 200.
func readTestdataLogs(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.log")
	logs := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		logs[strings.TrimSuffix(filepath.Base(path), ".log")] = string(content)
	}
	return logs
}

func newIPRanges(t testing.TB, token, ranges string) ipranges.ListsByToken {
	list, err := ipranges.Parse(ranges, time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	lists := ipranges.ListsByToken{}
	lists.Set(crawler.ResolveToken(token), list)
	return lists
}

func TestEachFormatParsesAllFields(t *testing.T) {
	withoutHost := []string{"iis", "apache-empty-user", "openlitespeed", "fastly-syslog"}
	withoutBytes := []string{"iis", "nginx-json", "vercel"}
	for name, log := range readTestdataLogs(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := mustCount(t, Options{Site: "example.com", IPRanges: newIPRanges(t, "GPTBot", "192.0.2.10")}, log)
			if r.Requests != 1 || len(r.Crawlers) != 1 || r.ListWarnings() != nil {
				t.Errorf("got %+v", r)
				return
			}
			v := r.Crawlers[0]
			if v.Crawler.Token != "GPTBot" || v.ServedDisallowed != 1 || v.Verified != 1 || v.TopPaths[0].Path != "/shop/hats?sort=price" ||
				v.First != time.Date(2027, 1, 3, 10, 15, 32, 0, time.UTC) || (v.Bytes == 5120) == slices.Contains(withoutBytes, name) {
				t.Errorf("got %+v", v)
			}
			if other := mustCount(t, Options{Site: "example.org"}, log); (other.OtherHosts == 1) == slices.Contains(withoutHost, name) {
				t.Errorf("%d for another host", other.OtherHosts)
			}
		})
	}
}

func TestEveryFormatHasASample(t *testing.T) {
	used := map[string]bool{}
	for _, log := range readTestdataLogs(t) {
		parsers := newLineParser("")
		for line := range strings.Lines(log) {
			accepts := func(parse parser) bool {
				return !errors.Is(parse(strings.TrimSpace(line), &request{}), errUnknownFormat)
			}
			if i := slices.IndexFunc(parsers, accepts); i >= 0 {
				used[formats[i].name] = true
			}
		}
	}
	for _, f := range formats {
		if !used[f.name] {
			t.Errorf("no log of testdata is read as %s", f.name)
		}
	}
}

// Every prefix of a line must fail to parse, have no user agent, or parse to the same values as the
// complete line.
func TestTruncatedLineIsNeverMisparsed(t *testing.T) {
	for name, log := range readTestdataLogs(t) {
		log = strings.TrimSpace(log)
		start := strings.LastIndexByte(log, '\n') + 1
		parser := newLineParser("")
		for line := range strings.Lines(log[:start]) {
			_ = parser.parse(strings.TrimSpace(line), &request{})
		}
		var complete request
		if err := parser.parse(log[start:], &complete); err != nil {
			t.Fatal(name, err)
		}
		for end := start + 1; end < len(log); end++ {
			var r request
			err := parser.parse(strings.TrimSpace(log[start:end]), &r)
			if err == nil && r.userAgent != "" && (r.userAgent != complete.userAgent || r.target != complete.target || r.status != complete.status) {
				t.Errorf("%s: %q gave %+v", name, log[start:end], r)
			}
		}
	}
}

func TestFormatVariants(t *testing.T) {
	const requestFields = ` [03/Jan/2027:10:15:32 +0000] "GET /a HTTP/1.1" 200 5 `
	for line, expected := range map[string]request{
		`192.0.2.1 example.com -` + requestFields + `"-" "A/1"`:                    {clientIP: "192.0.2.1", host: "example.com", referrer: "-"},
		`192.0.2.1 - john.doe` + requestFields + `"-" "A/1"`:                       {clientIP: "192.0.2.1", referrer: "-"},
		`crawl.googlebot.com - -` + requestFields + `"-" "A/1"`:                    {clientIP: "crawl.googlebot.com", referrer: "-"},
		`Jan 3 web.example.net nginx: 192.0.2.1 - -` + requestFields + `"-" "A/1"`: {clientIP: "192.0.2.1", referrer: "-"},
		`10.0.0.1:443 192.0.2.1 - -` + requestFields + `"-" "A/1"`:                 {clientIP: "192.0.2.1", host: "10.0.0.1:443", referrer: "-"},
		`10.0.0.1 - -` + requestFields + `"-" "A/1" "192.0.2.1, 192.0.2.2"`:        {clientIP: "10.0.0.1", forwardedFor: "192.0.2.1, 192.0.2.2", referrer: "-"},
		`::1 - -` + requestFields + `"A/1" "https://a.example/"`:                   {clientIP: "::1", referrer: "https://a.example/"},
		`::1 - -` + requestFields + `"example.com" "-" "A/1"`:                      {clientIP: "::1", host: "example.com", referrer: "-"},
		`{"host":"192.0.2.1","path":"/a","code":"200","size":"5","agent":"A/1"}`:   {},
		`{"host":"web-1","path":"/a","status":200,"size":5,"agent":"A/1"}`:         {},
		`{"request":{"uri":"/a","headers":{"User-Agent":["A/1"],"Request-Uri":["/b"],"Client-Ip":["192.0.2.1"]}},"status":200,"size":5,"upstream":{"host":"b"}}`: {},
	} {
		var actual request
		err := newLineParser("").parse(line, &actual)
		expected.target, expected.userAgent, expected.status, expected.bytes, expected.time = "/a", "A/1", 200, 5, actual.time
		if err != nil || actual != expected {
			t.Errorf("%s: got %+v, %v", line, actual, err)
		}
	}
}

func TestW3CHeaderAppliesAcrossBatches(t *testing.T) {
	const rows = fileio.BatchSize / 10
	log := "#Fields: cs-uri-stem cs(User-Agent) sc-status\n" + strings.Repeat("/a GPTBot/1.2 200\n", rows) + "/#Fields: x 200\n" +
		strings.Repeat("/a GPTBot/1.2 200\n", rows) + "#Date: 2027-01-03\n#Fields: sc-status cs(User-Agent) cs-uri-stem\n" +
		strings.Repeat("403 \"x (CCBot/2.0)\" /b\n", rows) + "403 CCBot\n"
	r := mustCount(t, Options{}, log)
	if r.Crawlers[0].ServedDisallowed != 2*rows || r.Crawlers[1].Rejected != rows || r.Unreadable.Count != 1 ||
		!strings.HasSuffix(r.Unreadable.Samples[0].Position, fmt.Sprint("line ", 3*rows+5)) {
		t.Errorf("got %+v", r)
	}
}

func TestVercelCountsARequestOnce(t *testing.T) {
	const record = `{"requestId":"%s","path":"/[slug]","proxy":{"path":"/a","userAgent":["GPTBot"],"statusCode":%d}}`
	entries := []string{fmt.Sprintf(record, "a", 200), fmt.Sprintf(record, "a", 200), fmt.Sprintf(record, "b", -1), fmt.Sprintf(record, "c", 200)}
	for _, log := range []string{strings.Join(entries, "\n"), "[" + entries[0] + "]\n[" + strings.Join(entries[1:], ",") + "]"} {
		if r := mustCount(t, Options{}, log); r.Requests != 2 || r.Crawlers[0].TopPaths[0].Path != "/a" {
			t.Errorf("got %+v", r)
		}
	}
}

func TestIdentifyClient(t *testing.T) {
	for agent, expected := range map[string]string{
		"Mozilla/5.0%2520(compatible;%2520GPTBot/1.2)":                              "known GPTBot",
		"Mozilla/5.0+(compatible;+FooBot/1.2;++http://foo.example/bot)":             "FooBot",
		"SentiBot www.sentibot.eu (compatible with Googlebot)":                      "SentiBot",
		"Mozilla/5.0 (compatible; Barkrowler/0.9; +https://babbar.tech/crawler)":    "Barkrowler",
		"Sogou web spider/4.0(+http://www.sogou.com/docs/help/webmasters.htm#07)":   "Sogou",
		"Mozilla/5.0 (X11) Chrome/120.0 Safari/537.36 Peek/2 (+https://p.example/)": "Peek",
		"python-requests/2.32": "python-requests",
		"Mozilla/5.0 (Linux; Android 9; CUBOT_X19) Chrome/80.0 Mobile Safari/537.36":  "",
		"Mozilla/5.0 (compatible; MSIE 10.0; Windows NT 6.1; Trident/6.0)":            "",
		"Mozilla/5.0 (Mac) Safari/601 facebookexternalhit/1.1 Facebot Twitterbot/1.0": "",
		"Shop/3 CFNetwork/1490 Darwin/23.2.0":                                         "",
		"-":                                                                           "",
	} {
		s := identifyClient(agent)
		actual := s.bot
		if s.crawler != nil {
			actual = "known " + s.crawler.Token
		}
		if actual != expected {
			t.Errorf("%s: got %q, expected %q", agent, actual, expected)
		}
	}
}

func TestTimeParserFastPathMatchesStandardLibrary(t *testing.T) {
	var parser timeParser
	timestamp := time.Date(2026, 12, 31, 22, 0, 0, 0, time.UTC)
	for i := range 3000 {
		timestamp = timestamp.Add(7 * time.Second)
		text := timestamp.In(time.FixedZone("", i/50%3*19800)).Format("02/Jan/2006:15:04:05 -0700")
		if actual := parser.parse(text); actual != timestamp.Unix() {
			t.Fatalf("%s: got %v", text, convertTimestamp(actual))
		}
	}
}

// FuzzLine calls the parsers far more often than FuzzLog, which creates a Counter for each input.
func FuzzLine(f *testing.F) {
	const header = "#Fields: date time cs-uri-stem cs-uri-query cs(User-Agent) x-host-header sc-status x-edge-location"
	for _, log := range readTestdataLogs(f) {
		f.Add(log)
	}
	f.Add("2027-01-03 10:15:32 /a/b/b/2093/05 x=1 GPTBot example.com 200 -")
	counter := NewCounter(Options{File: robots.Parse(sampleRobotsTxt), IPRanges: newIPRanges(f, "GPTBot", "192.0.2.10")})
	f.Fuzz(func(t *testing.T, text string) {
		b := &batch{text: text, header: header}
		counter.classifiers[0].classifyBatch(b)
		for _, rec := range b.records {
			counter.countRecord(&rec)
			if rec.crawler != nil && !strings.HasPrefix(rec.path, "/") || rec.bytes < 0 {
				t.Errorf("got %+v", rec)
			}
		}
		if len(b.records)+len(b.lineErrors) > b.lineCount {
			t.Errorf("%d lines gave %d records and %d errors", b.lineCount, len(b.records), len(b.lineErrors))
		}
	})
}

func TestJSONIntegerMayHaveDecimalPoint(t *testing.T) {
	stats := mustCount(t, Options{}, `{"uri":"/a","ua":"GPTBot","status":403.0,"size":5120.0,"ts":1772359200.0}`).Crawlers[0]
	if stats.Statuses[0].Status != 403 || stats.Bytes != 5120 || stats.First.Unix() != 1772359200 {
		t.Errorf("got %v, %d bytes, at %v", stats.Statuses, stats.Bytes, stats.First)
	}
}

func TestUnboundedEmptyArraysAreRejected(t *testing.T) {
	if _, err := countLog(t, sampleRobotsTxt, `[{"uri":"/a"}]`+strings.Repeat("[]", fileio.MaxLineLength)); !errors.Is(err, fileio.ErrLineTooLong) {
		t.Errorf("got %v", err)
	}
}

func FuzzCSVEscaping(f *testing.F) {
	f.Add("/a,\\\"=1\\x1b\\x0a\xff")
	f.Fuzz(func(t *testing.T, target string) {
		report, _ := countLog(t, sampleRobotsTxt, formatLogLine(1, target, "GPTBot"))
		var output strings.Builder
		if err := report.WriteCSV(&output); err != nil || len(testgen.AssertSafeCSV(t, output.String())) != 1+len(report.Crawlers) {
			t.Errorf("got %q, %v", output.String(), err)
		}
	})
}
