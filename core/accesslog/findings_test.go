package accesslog

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/internal/testgen"
)

func findCrawlerStats(t *testing.T, r *Report, token string) CrawlerStats {
	t.Helper()
	i := slices.IndexFunc(r.Crawlers, func(v CrawlerStats) bool { return v.Crawler.Token == token })
	if i < 0 {
		t.Fatalf("no %s", token)
	}
	return r.Crawlers[i]
}

func findFinding(r *Report, kind Kind) Finding {
	for _, f := range r.ComputeFindings() {
		if f.Kind == kind {
			return f
		}
	}
	return Finding{}
}

// countMatchingLines counts the lines of log that contain all of parts.
func countMatchingLines(log string, parts ...string) int {
	count := 0
	for line := range strings.Lines(log) {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) }) {
			count++
		}
	}
	return count
}

func TestGeneratedLogYieldsExpectedFindings(t *testing.T) {
	log := testgen.GenerateAccessLog(30_000)
	r := mustCount(t, Options{File: robots.Parse(testgen.LogRobots), IPRanges: newIPRanges(t, "Googlebot", testgen.LogRanges)}, log)
	var kinds []Kind
	for _, f := range r.ComputeFindings() {
		kinds = append(kinds, f.Kind)
		if f.NextStep == "" {
			t.Errorf("%s has no next step", f.Kind)
		}
	}
	if expected := []Kind{KindAllowedRejected, KindRobotsTxtFailing, KindDisallowedServed, KindAuthenticity, KindUnknownBots, KindCrawlTraps, KindCrawlToReferral}; !slices.Equal(kinds, expected) || r.FormatNoProblemsMessage() != "" {
		t.Errorf("found %v", kinds)
	}
	byDay := 0
	for _, day := range r.Days {
		byDay += day.Requests[unknownSeries]
	}
	for name, counts := range map[string][2]int{
		"refused":    {findCrawlerStats(t, r, "OAI-SearchBot").Rejected, countMatchingLines(log, `" 403 `)},
		"errors":     {r.RobotsTxtErrors, countMatchingLines(log, `" 503 `)},
		"unlisted":   {findCrawlerStats(t, r, "Googlebot").Unlisted, countMatchingLines(log, "Googlebot", "203.0.113.")},
		"verified":   {findCrawlerStats(t, r, "Googlebot").Verified, countMatchingLines(log, "192.0.2.")},
		"unknown":    {r.UnknownBots[0].Requests, countMatchingLines(log, "HatHarvester")},
		"served":     {findCrawlerStats(t, r, "Bytespider").ServedDisallowed, countMatchingLines(log, "Bytespider", `" 200 `) - countMatchingLines(log, "Bytespider", "/robots.txt")},
		"in a chart": {byDay, countMatchingLines(log, "HatHarvester") + countMatchingLines(log, "python")},
	} {
		if counts[0] != counts[1] || counts[1] == 0 {
			t.Errorf("%s: got %d, expected %d", name, counts[0], counts[1])
		}
	}
	if len(r.Traps) != 2 || r.Traps[0].Parameter != "sort" || r.Traps[1].FormatRules()[0] != "Disallow: /events/20" || r.UnknownBots[0].Name != "HatHarvester" {
		t.Errorf("got %+v and %+v", r.Traps, r.UnknownBots)
	}
	if authenticity := fmt.Sprint(findFinding(r, KindAuthenticity)); !strings.Contains(authenticity, "not in the vendor's list of 2026-12-01") || strings.Contains(authenticity, "forged") {
		t.Errorf("got %s", authenticity)
	}
}

func TestTrapRuleDisallowsReportedRequestCount(t *testing.T) {
	var log strings.Builder
	for i := range 30 {
		for _, target := range []string{
			"/shop?a%d&sort=up&sort=down", "/shop?f[size]=%d", "/p%d;jsessionid=A", "/search/2093/05/%d", "/shop/filter/%d", "/p%d/img/img/img/", "/a/b/a/b/a/%d", "/days/2093-05-%d",
			"/?p=%d", "/item?product_id=%d", "/site.css?ver=%d", "/products/%d", "/blog/2019/05/%d", "/admin/?tab=%d", "/en/%d/en/",
		} {
			log.WriteString(formatLogLine(1, fmt.Sprintf(target, i), "Bingbot"))
		}
		log.WriteString(formatLogLine(1, "/shop?sort=up", "AdsBot-Google") + formatLogLine(1, "/shop?sort=up", "GPTBot") + formatLogLine(1, "/shop?sort=up", "Mozilla/5.0"))
	}
	before := mustCount(t, Options{}, log.String())
	var first []string
	for _, trap := range before.Traps {
		first = append(first, trap.Patterns[0])
		result, err := policy.Apply(t.Context(), robots.Parse(sampleRobotsTxt), trap.BuildPolicy())
		if err != nil {
			t.Fatal(err)
		}
		text, _ := textedit.Apply(sampleRobotsTxt, result.Edits)
		after := mustCount(t, Options{File: robots.Parse(text), Baseline: robots.Parse(sampleRobotsTxt)}, log.String())
		if after.Disallowed-before.Disallowed != trap.Requests || len(after.Traps) != len(before.Traps)-1 || !strings.Contains(text, trap.FormatRules()[0]) {
			t.Errorf("%+v saved %d", trap, after.Disallowed-before.Disallowed)
		}
		if actual := findCrawlerStats(t, after, "Bingbot").Violations; actual != 30 {
			t.Errorf("Bingbot has %d violations, including some of a rule that is not in the baseline", actual)
		}
	}
	expected := []string{"/*?f[size]=", "/*?sort=", "/*;jsessionid=", "/search/", "/*/filter/", "/*/img/img/", "/a/b/a/", "/days/20"}
	if !slices.Equal(first, expected) {
		t.Errorf("got %q", first)
	}
}

func TestOnlySiteHostIsEvaluated(t *testing.T) {
	log := formatLogLine(1, "https://Example.com:443/a", "GPTBot") + formatLogLine(1, "https://shop.example.com/a", "GPTBot") + formatLogLine(1, "/a", "GPTBot")
	for site, expected := range map[string]int{"": 0, "example.com": 1, "example.com:8080": 1, "example.org": 2} {
		r := mustCount(t, Options{Site: site}, log)
		if r.OtherHosts != expected || r.Disallowed != 3-expected || len(r.ListWarnings()) != min(expected, 1) || r.NeedsSite() != (site == "") {
			t.Errorf("site %q: got %+v", site, r)
		}
	}
	probes := formatLogLine(1, "http://a.example/", "x") + formatLogLine(1, "http://b.example/", "x") + formatLogLine(1, "/a", "GPTBot")
	if mustCount(t, Options{}, probes).NeedsSite() {
		t.Error("hosts from proxy probes are counted as the server's")
	}
}

func TestInconclusiveLogsDoNotReportSuccess(t *testing.T) {
	const common = `192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.0" 200 5` + "\n"
	validLine := formatLogLine(1, "/a", "Bingbot")
	for log, cause := range map[string]string{"": "no requests", common: "no user agents", formatLogLine(1, "/a", "-"): "no user agents", formatLogLine(1, "https://b.example/", "x"): "b.example (1)"} {
		r := mustCount(t, Options{Site: "a.example"}, log)
		if err := r.CheckConclusive(); err == nil || !strings.Contains(err.Error(), cause) || r.FormatNoProblemsMessage() != "" || strings.Contains(r.FormatSummary(), "0 by known") {
			t.Errorf("%q: got %v", log, err)
		}
	}
	for log, expected := range map[string]bool{validLine: true, validLine + common: false, validLine + "junk\n": false, `{"path":"/a","ua":"Bingbot"}`: false} {
		if actual := mustCount(t, Options{}, log).FormatNoProblemsMessage(); (actual != "") != expected {
			t.Errorf("%q: got %q", log, actual)
		}
	}
}

func TestRejectedRequestIsNotCountedAsServed(t *testing.T) {
	r := mustCount(t, Options{}, strings.Replace(formatLogLine(1, "/a", "GPTBot"), " 200 ", " 403 ", 1))
	if v := r.Crawlers[0]; v.Disallowed != 1 || v.ServedDisallowed+v.Rejected+v.PagesCrawled != 0 || r.FormatNoProblemsMessage() == "" {
		t.Errorf("got %+v", r.ComputeFindings())
	}
}

func newMarchDate(day int) time.Time { return time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC) }

func TestRequestIsEvaluatedAgainstHistoricalVersion(t *testing.T) {
	siteWideBlock := robots.Parse("\nUser-agent: *\nDisallow: /\n")
	history := []Version{{From: newMarchDate(10), File: siteWideBlock}, {From: newMarchDate(2), File: robots.Parse("")}, {From: newMarchDate(20), File: robots.Parse("")}, {From: newMarchDate(25), File: robots.Parse("")}}
	for _, c := range []struct {
		day      int
		agent    string
		expected int
	}{{1, "GPTBot", 0}, {9, "GPTBot", 0}, {10, "GPTBot", 0}, {11, "GPTBot", 1}, {19, "GPTBot", 1}, {20, "GPTBot", 0}, {19, "Amazonbot", 0}} {
		r := mustCount(t, Options{History: history}, formatLogLine(c.day, "/a", c.agent))
		if r.Disallowed != c.expected || r.PublishedAt != newMarchDate(20) || (r.BeforeHistory == 1) != (c.day == 1) || c.expected == 1 && r.Crawlers[0].TopPaths[0].Line != 3 {
			t.Errorf("%+v: got %+v", c, r)
		}
	}
}

func TestSinceKeepsEarlierDaysOnlyInTheChart(t *testing.T) {
	r := mustCount(t, Options{Since: newMarchDate(5)}, formatLogLine(4, "/a", "GPTBot")+formatLogLine(4, "/a", "CCBot")+formatLogLine(4, "/a", "Mozilla/5.0")+formatLogLine(5, "/a", "GPTBot"))
	if r.Requests != 1 || r.BeforeSince != 3 || len(r.Crawlers) != 1 || len(r.Days) != 2 || r.PublishedAt != newMarchDate(5) {
		t.Errorf("got %+v", r)
	}
}

func TestVerifyClientIP(t *testing.T) {
	list := newIPRanges(t, "GPTBot", "192.0.2.0/24 2001:db8::/32")["GPTBot"]
	for r, expected := range map[request]ipStatus{
		{clientIP: "192.0.2.1"}: ipListed, {clientIP: "::ffff:192.0.2.1"}: ipListed, {clientIP: "[2001:db8::1]:80"}: ipListed, {clientIP: "2001:db8::1:51234"}: ipListed,
		{clientIP: "203.0.113.1"}: ipUnlisted, {}: ipUnknown, {clientIP: "10.0.0.1"}: ipUnknown, {clientIP: "172.68.1.1", forwardedFor: "-"}: ipUnknown,
		{clientIP: "10.0.0.1", forwardedFor: "192.0.2.1, 172.68.1.1"}:  ipListed,
		{clientIP: "10.0.0.1", forwardedFor: "192.0.2.1, 203.0.113.1"}: ipUnknown,
		{clientIP: "203.0.113.1", forwardedFor: "192.0.2.1"}:           ipUnknown,
		{clientIP: "10.0.0.1", forwardedFor: "203.0.113.1"}:            ipUnlisted,
	} {
		if actual := verifyClientIP(&r, list); actual != expected {
			t.Errorf("%+v: got %d, expected %d", r, actual, expected)
		}
	}
}

func TestUnlistedRequestsAreNotAttributedToCrawler(t *testing.T) {
	unlisted := strings.Replace(formatLogLine(1, "/admin/", "Googlebot"), "192.0.2.1", "203.0.113.1", 1)
	options := Options{IPRanges: newIPRanges(t, "Googlebot", testgen.LogRanges)}
	if f := findFinding(mustCount(t, options, unlisted+formatLogLine(1, "/", "Googlebot")), KindDisallowedServed); f.Kind != "" {
		t.Errorf("got %+v", f)
	}
	// If no client IP is in the vendor's ranges, the log may contain only CDN IP addresses.
	r := mustCount(t, options, unlisted)
	if findFinding(r, KindDisallowedServed).Kind == "" || !strings.Contains(findFinding(r, KindAuthenticity).Title, "cannot be told") {
		t.Errorf("got %+v", r.ComputeFindings())
	}
}

func TestCrawlToReferralRatio(t *testing.T) {
	formatReferral := func(target, referrer string) string {
		return strings.Replace(formatLogLine(1, target, "Mozilla/5.0"), `"-"`, `"`+referrer+`"`, 1)
	}
	log := strings.Repeat(formatLogLine(1, "/a", "GPTBot"), 4) + formatLogLine(1, "/a.css", "GPTBot") + formatLogLine(1, "/robots.txt", "GPTBot") + formatLogLine(1, "/a", "CCBot") +
		formatReferral("/a", "https://chatgpt.com/") + formatReferral("/a?utm_source=chatgpt.com", "-") + formatReferral("/a.png", "https://chatgpt.com/") + formatReferral("/a", "https://x.example/?chatgpt.com")
	expected := "[OpenAI took 4 pages and sent 2 visits: about 2 pages for each. Common Crawl took 1 page; the visits that it sent cannot be told.]"
	if actual := fmt.Sprint(mustCount(t, Options{}, log).Operators); actual != expected {
		t.Errorf("got %s", actual)
	}
}

func TestReportContainsNoClientIP(t *testing.T) {
	log := testgen.GenerateAccessLog(2000) + "203.0.113.7 junk 2001:db8::7\n" + formatLogLine(1, "/", "Bot-203.0.113.7") +
		strings.Repeat(formatLogLine(1, "/who?ip=203.0.113.7&six=2001%3Adb8%3A%3A7", "GPTBot")+formatLogLine(1, "/203.0.113.7/?sort=2001:db8::7", "CCBot"), 99)
	r := mustCount(t, Options{IPRanges: newIPRanges(t, "Googlebot", "198.51.100.1")}, log)
	var all strings.Builder
	if err := errors.Join(json.MarshalWrite(&all, r), json.MarshalWrite(&all, r.ComputeFindings()), json.MarshalWrite(&all, r.ListWarnings()), r.WriteCSV(&all)); err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{"203.0.113.", "192.0.2.", "db8"} {
		if index := strings.Index(all.String(), address); index >= 0 {
			t.Errorf("found %.60s", all.String()[index:])
		}
	}
}

func TestReadPathsWalksDirectoriesAndSkipsDuplicates(t *testing.T) {
	line := formatLogLine(1, "/a", "GPTBot")
	directory := testgen.CreateTempDir(t, map[string]string{"access.log": line, "access.log.1.gz": testgen.Gzip(line), "error.log": "[Mon Jan 04] oops\n", "empty": ""})
	link := filepath.Join(t.TempDir(), "link")
	_ = os.Symlink(directory, link)
	if _, err := os.Lstat(link); err != nil {
		link = directory // Windows restricts symlink creation, and Wine reports success without creating one
	}
	counter := NewCounter(Options{File: robots.Parse(sampleRobotsTxt)})
	done := 0.0
	err := counter.ReadPaths(t.Context(), []string{filepath.Join(directory, "access.log"), link, filepath.Join(directory, ".", "access.log")}, func(part float64) { done = part })
	if r := counter.BuildReport(); err != nil || r.Requests != 2 || !slices.Equal(r.SkippedFiles, []string{"error.log"}) || done != 1 {
		t.Errorf("got %+v, %v", r, err)
	}
	if err := counter.ReadPaths(t.Context(), []string{t.TempDir()}, nil); err == nil {
		t.Error("ReadPaths succeeded on an empty directory")
	}
}

func TestReadStopsOnCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	counter := NewCounter(Options{File: robots.Parse(sampleRobotsTxt)})
	err := counter.Read(ctx, strings.NewReader(strings.Repeat(formatLogLine(1, "/a", "GPTBot"), 100_000)), "log", func(done float64) {
		if done > 0.2 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || counter.BuildReport().Requests > 30_000 {
		t.Errorf("read %d, %v", counter.BuildReport().Requests, err)
	}
}

func TestChartHasBarForEveryDay(t *testing.T) {
	log := formatLogLine(4, "/a", "Bingbot") + formatLogLine(1, "/a", "GPTBot") + formatLogLine(4, "/a", "NewBot") + formatLogLine(4, "/a", "Mozilla/5.0") + formatLogLine(4, "/a", "AhrefsBot")
	c := mustCount(t, Options{Since: newMarchDate(3)}, log).BuildChart()
	if expected := []Bar{{2: 1}, {}, {}, {0: 1, otherSeries: 1, unknownSeries: 1}}; !slices.Equal(c.Bars, expected) || c.StartDate != newMarchDate(1) || c.PublishedIndex != 2 || c.ComputeAxisMax() != 4 {
		t.Errorf("got %+v", c)
	}
	old := mustCount(t, Options{}, strings.Replace(log, "01/Mar/2026", "01/Mar/2020", 1)).BuildChart()
	if len(old.Bars) != 1 || !old.IsTruncated || old.PublishedIndex != -1 {
		t.Errorf("got %+v", old)
	}
}

func TestAppendedLogIsNotReadTwice(t *testing.T) {
	line := formatLogLine(1, "/a", "GPTBot")
	directory := testgen.CreateTempDir(t, map[string]string{"a/access.log": line, "b/access.log": line})
	counter := NewCounter(Options{File: robots.Parse(sampleRobotsTxt)})
	appendedPath := filepath.Join(directory, "a", "access.log")
	err := errors.Join(counter.ReadPaths(t.Context(), []string{appendedPath}, nil), os.WriteFile(appendedPath, []byte(line+line), 0o644), counter.ReadPaths(t.Context(), []string{directory}, nil))
	if requests := counter.BuildReport().Requests; err != nil || requests != 2 || len(counter.Paths()) != 2 {
		t.Errorf("got %d requests from %q, %v", requests, counter.Paths(), err)
	}
}
