package accesslog

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/internal/testgen"
)

const sampleRobotsTxt = "User-agent: *\nDisallow: /admin/\n\nUser-agent: GPTBot\nDisallow: /\n"

const gptAgent = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.2; +https://openai.com/gptbot)"

func formatLogLine(day int, target, agent string) string {
	return fmt.Sprintf(`192.0.2.1 - - [%02d/Mar/2026:11:00:00 +0100] "GET %s HTTP/1.1" 200 5 "-" "%s"`+"\n", day, target, agent)
}

func countLog(t testing.TB, text, log string) (*Report, error) {
	counter := NewCounter(Options{File: robots.Parse(text)})
	err := counter.Read(t.Context(), strings.NewReader(log), "access.log", nil)
	return counter.BuildReport(), err
}

func mustCount(t testing.TB, options Options, log string) *Report {
	t.Helper()
	if options.File == nil {
		options.File = robots.Parse(sampleRobotsTxt)
	}
	counter := NewCounter(options)
	if err := counter.Read(t.Context(), strings.NewReader(log), "access.log", nil); err != nil {
		t.Fatal(err)
	}
	return counter.BuildReport()
}

// Each sample is a GPTBot request for /é?q="1" at 10:00 UTC on 1 March 2026.
var logSamples = map[string]string{
	"nginx":      formatLogLine(1, `/\xC3\xA9?q=\x221\x22`, "AGENT"),
	"Apache":     `example.com:443 2001:db8::1 - ann [01/Mar/2026:10:00:00 +0000] "GET /\xc3\xa9?q=\"1\" HTTP/2.0" 200 - "http://a/\"b\\" "AGENT" "203.0.113.1" 0.5`,
	"syslog":     `Mar 1 web nginx[12]: 192.0.2.1 - - [2026-03-01T10:00:00+00:00] "HEAD https://example.com/é?q=%221%22 HTTP/1.1" 200 5 "-" "AGENT"`,
	"nginx JSON": `{"time_local":"01/Mar/2026:10:00:00 +0000","request":"GET /é?q=\"1\" HTTP/1.1","uri":"/index.php","request_time":0.1,"http_referer":"https://a/","http_user_agent":"AGENT"}`,
	"template":   `{"time":"2026-03-01T10:00:00Z","upstream":-,"uri":"/\xC3\xA9?q=\x221\x22","ua":"AGENT",},`,
	"split":      `{"msec":"1772359200.123","uri":"/\u00e9","args":"q=\"1\"","ua":"AGENT"}`,
	"Caddy":      `{"ts":1772359200.5,"msg":"handled","request":{"uri":"/é?q=\"1\"","headers":{"User-Agent":["AGENT"]}},"resp_headers":{"Date":["x"]}}`,
	"Cloudflare": `{"ClientRequestPath":"/é","ClientRequestURI":"/é?q=\"1\"","ClientRequestUserAgent":"AGENT","EdgeStartTimestamp":1772359200000000000}`,
	"Google":     `{"httpRequest":{"requestUrl":"https://example.com/é?q=\"1\"","userAgent":"AGENT"},"timestamp":"2026-03-01T10:00:00.000Z"}`,
	"Traefik":    `{"RequestPath":"/é?q=\"1\"","request_User-Agent":"AGENT","StartUTC":"2026-03-01T10:00:00Z"}`,
	"Elastic":    `{"@timestamp":"2026-03-01T10:00:00Z","log":{"file":{"path":"/var/log/a"}},"url":{"path":"/é","query":"q=\"1\""},"user_agent":{"name":"x","original":"AGENT"}}`,
	"CloudFront": `{"date":"2026-03-01","time":"10:00:00","cs-uri-stem":"/é","cs-uri-query":"q=%221%22","cs(User-Agent)":"Mozilla/5.0%20(compatible;%20GPTBot/1.2)"}`,
	"Docker":     `{"log":"192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] \"GET /é?q=%221%22 HTTP/1.1\" 200 5 \"-\" \"AGENT\"\n","time":"2030-01-01T00:00:00Z"}`,
	"array":      "[\n {\n  \"time\": \"2026-03-01 10:00:00\",\n  \"path\": \"/é?q=%221%22\",\n  \"userAgent\": \"AGENT\"\n }\n]",
}

func TestLogFormats(t *testing.T) {
	for name, line := range logSamples {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			line = strings.ReplaceAll(line, "AGENT", gptAgent)
			for _, log := range []string{line, testgen.Gzip(line), "\uFEFF" + line + "\r\n"} {
				r, err := countLog(t, sampleRobotsTxt, log)
				if err != nil || r.Disallowed != 1 || r.ListWarnings() != nil {
					t.Fatalf("got %+v, %v", r, err)
				}
				v := r.Crawlers[0]
				if path := strings.ReplaceAll(v.TopPaths[0].Path, "%22", `"`); path != `/%C3%A9?q="1"` || v.First.Truncate(time.Second) != time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC) {
					t.Errorf("got %+v", v)
				}
			}
		})
	}
}

func TestIdentifyClientMatchesRegistryCrawlers(t *testing.T) {
	for agent, expected := range map[string]string{
		"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)": "Googlebot",
		"Googlebot-Image/1.0": "Googlebot-Image",
		"Mozilla/5.0 (compatible; adidxbot/2.0; +http://www.bing.com/bingbot.htm)": "AdIdxBot",
		"Mozilla/5.0 (compatible; archive.org_bot +http://archive.org/)":           "archive.org_bot",
		"meta-externalagent/1.1 (+https://developers.facebook.com/docs/)":          "Meta-ExternalAgent",
		"TelegramBot (like TwitterBot)":                                            "TelegramBot",
		"FooBot (like TwitterBot)":                                                 "",
		"NotGPTBot/1.0 (+https://example.com/gptbot)":                              "",
		"Google-Extended": "",
	} {
		if c := identifyClient(agent).crawler; c == nil && expected != "" || c != nil && c.Token != expected {
			t.Errorf("%s: got %v, expected %q", agent, c, expected)
		}
	}
}

func TestLogReport(t *testing.T) {
	r, err := countLog(t, "User-agent: *\nDisallow: /\nAllow: /open", formatLogLine(9, "/a", "Googlebot")+formatLogLine(2, "/b", "Googlebot")+formatLogLine(5, "/b", "Googlebot")+
		formatLogLine(20, "/robots.txt", "Googlebot")+formatLogLine(1, "/open", "CCBot")+formatLogLine(1, "/a", "Firefox")+
		`192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET /GPTBot HTTP/1.0" 200 5`+"\njunk\n"+formatLogLine(1, "/a", gptAgent)[:100])
	var csv strings.Builder
	if err := errors.Join(err, r.WriteCSV(&csv)); err != nil {
		t.Fatal(err)
	}
	if expected := `crawler,requests,disallowed,first_seen,last_seen,last_disallowed,purpose,top_paths
Googlebot,4,3,2026-03-02T10:00:00Z,2026-03-20T10:00:00Z,2026-03-09T10:00:00Z,search,/b (2) /a (1)
CCBot,1,0,2026-03-01T10:00:00Z,2026-03-01T10:00:00Z,,ai-training,
`; csv.String() != expected || r.Requests != 7 || r.Anonymous != 1 || r.Unreadable.Count != 2 {
		t.Errorf("got %+v\n%s", r, csv.String())
	}
}

func TestTopKCounterIsBoundedAndFindsLateFrequentKey(t *testing.T) {
	top := topKCounter[int]{limit: maxDisallowedPaths}
	for i := range 100_000 {
		top.add(fmt.Sprint("/", i))
		if i >= 50_000 && i%100 == 0 {
			top.add("/frequent")
		}
	}
	if first := top.listTop(1)[0]; len(top.entries) > maxDisallowedPaths || first.key != "/frequent" || first.toCount().FormatNumber() != "500+" {
		t.Errorf("%d entries, top entry %+v", len(top.entries), first)
	}
}

func TestReadRejectsNonLogInput(t *testing.T) {
	line := formatLogLine(1, "/a", "CCBot")
	for name, c := range map[string]struct {
		log      string
		expected error
	}{
		"robots.txt":           {sampleRobotsTxt, errNotLog},
		"blank lines":          {strings.Repeat("\n", 2*maxLinesWithoutRequest), errNotLog},
		"long line":            {line + strings.Repeat("x", fileio.MaxLineLength+1), fileio.ErrLineTooLong},
		"deep JSON array":      {"[" + strings.Repeat(`{"a":`, fileio.MaxLineLength), errInvalidJSON},
		"truncated JSON array": {`[{"path":"/a"}`, errInvalidJSON},
		"deep JSON line":       {strings.Repeat(`{"a":`, 1e5), errNotLog},
		"truncated gzip":       {testgen.Gzip(strings.Repeat(line, 1000))[:100], io.ErrUnexpectedEOF},
		"missing W3C column":   {"#Fields: date time cs-uri-stem\n2026 /a\n", errNotLog},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := countLog(t, sampleRobotsTxt, c.log); !errors.Is(err, c.expected) {
				t.Errorf("got %v, expected %v", err, c.expected)
			}
		})
	}
}

func TestIsLog(t *testing.T) {
	contents := map[string]string{"log.gz": testgen.Gzip(formatLogLine(1, "/a", "x")), "log.json": logSamples["Caddy"], "list": "/a\n", "table": "a,\"[1]\",\"/b\"\n", "empty": ""}
	directory := testgen.CreateTempDir(t, contents)
	for name := range contents {
		if actual := IsLog(filepath.Join(directory, name)); actual != strings.HasPrefix(name, "log") {
			t.Errorf("%s: got %v", name, actual)
		}
	}
}

func FuzzLog(f *testing.F) {
	for _, line := range logSamples {
		f.Add(strings.ReplaceAll(line, "AGENT", "GPTBot"))
	}
	for _, log := range readTestdataLogs(f) {
		f.Add(log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		r, _ := countLog(t, sampleRobotsTxt, log)
		r.ComputeFindings()
		if r.Disallowed > r.CrawlerRequests || r.CrawlerRequests+r.Anonymous > r.Requests {
			t.Errorf("got %+v", r)
		}
		for _, v := range r.Crawlers {
			if v.Last.Before(v.First) || v.Last.Year() > 9999 || (v.Disallowed > 0) != (len(v.TopPaths) > 0) {
				t.Errorf("got %+v", v)
			}
		}
	})
}

func TestMemoMatchesUncachedResults(t *testing.T) {
	calls := 0
	m := newMemo(func(text string) string {
		calls++
		return text[1:]
	})
	for i := range 4 * maxSlots {
		text := fmt.Sprint(i / 2)
		if actual := m.get(text); actual != text[1:] {
			t.Fatalf("%s gave %q", text, actual)
		}
	}
	if calls > 2*maxSlots+100 || len(m.slots) > maxSlots {
		t.Errorf("%d calls, and %d slots", calls, len(m.slots))
	}
}
