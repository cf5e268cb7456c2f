//go:build linux && servers

package serverconfig

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testgen"
	"robotsmith/internal/testserver"
)

var corpusStep = flag.Int("corpus-step", 5, "test every Nth real file on the servers")

// A testSite is a robots.txt and the requests with which to test its rules.
type testSite struct {
	name    string
	options Options
	probes  []probe
}

type probe struct {
	header, target string
	isDenied       bool
}

// newTestSite creates probes for each rule set of the sample crawlers, on generated targets and on
// extra.
func newTestSite(rng *rand.Rand, name, text string, extra ...string) testSite {
	s := testSite{name: name, options: newOptions(text)}
	probed := map[*robots.Matcher]bool{}
	headers := slices.Sorted(maps.Keys(aiHeaders))
	rng.Shuffle(len(headers), func(i, j int) { headers[i], headers[j] = headers[j], headers[i] })
	for _, header := range headers {
		m := crawler.ResolveToken(aiHeaders[header]).Select(s.options.File).Matcher
		targets := []string{"/page"}
		if !probed[m] {
			targets = generateTargets(rng, m, 6)
			for _, target := range targets {
				if rng.IntN(3) == 0 {
					targets = append(targets, escapeOneLetter(rng, target))
				}
			}
			targets = append(targets, extra...)
		}
		probed[m] = true
		for _, target := range targets {
			s.probes = append(s.probes, probe{header: header, target: target, isDenied: shouldDeny(m, target)})
			if shouldDeny(m, target) && rng.IntN(8) == 0 {
				s.probes = append(s.probes, probe{header: neverDeniedHeaders[rng.IntN(len(neverDeniedHeaders))], target: target})
			}
		}
	}
	return s
}

func escapeOneLetter(rng *rand.Rand, target string) string {
	i := rng.IntN(len(target))
	isInEscape := strings.Contains(target[max(0, i-2):i], "%")
	if target[i] < 'a' || target[i] > 'z' || isInEscape || strings.HasPrefix(target, "/robots.txt") {
		return target
	}
	return fmt.Sprintf("%s%%%02x%s", target[:i], target[i], target[i+1:])
}

// isComparable reports false for a target that server rejects before it evaluates any rule.
func isComparable(server *Server, target string) bool {
	path, _, _ := strings.Cut(target, "?")
	decoded, err := url.PathUnescape(path)
	isRejected := err != nil || strings.Contains(decoded, "\x00") || strings.Contains(decoded+"/", "/../")
	isRejectedByApache := strings.Contains(decoded, "/.htaccess") || slices.ContainsFunc(strings.Split(decoded, "/"), func(name string) bool { return len(name) > 255 })
	return !isRejected && (server != apache || !isRejectedByApache)
}

// assertServersMatchMatcher serves sites in every setup, and asserts that each response agrees with
// the matcher's decision.
func assertServersMatchMatcher(t *testing.T, sites []testSite) {
	for _, setup := range serverSetups {
		t.Run(setup.name, func(t *testing.T) {
			t.Parallel()
			texts := make([]string, len(sites))
			for i, s := range sites {
				texts[i] = mustWrite(t, setup.server, s.options).Text
			}
			client := setup.start(t, texts).NewClient()
			sentCount, deniedCount, mismatchCount := 0, 0, 0
			for i, s := range sites {
				for _, p := range s.probes {
					if !isComparable(setup.server, p.target) {
						continue
					}
					sentCount++
					expected := http.StatusOK
					if p.isDenied {
						expected = http.StatusForbidden
						deniedCount++
					}
					response := client.Get(testserver.Request{Host: formatHost(i), Target: p.target, UserAgent: p.header})
					if response.Status != expected || (response.Body == pageBody) == p.isDenied || response.Header.Get("Vary") != "" {
						t.Errorf("%s: %.200s by %.120q: actual %d %.20q, Vary %q, expected %d",
							s.name, p.target, p.header, response.Status, response.Body, response.Header.Get("Vary"), expected)
						mismatchCount++
					}
					if mismatchCount > 10 {
						t.FailNow()
					}
				}
			}
			t.Logf("%d files, %d requests, %d refused", len(sites), sentCount, deniedCount)
			if deniedCount == 0 || deniedCount == sentCount {
				t.Error("the requests do not cover both decisions")
			}
		})
	}
}

func TestCorpusOnRealServers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 403))
	var sites []testSite
	for i, file := range corpus.ReadAllFiles(t) {
		if i%*corpusStep != 0 && file.Name != corpus.MaxWildcardsFile {
			continue
		}
		if robots.Parse(file.Text).IsWebPage() || slices.Contains(filesExceedingLimits, file.Name) {
			continue
		}
		sites = append(sites, newTestSite(rng, file.Name, file.Text))
	}
	assertServersMatchMatcher(t, sites)
}

func TestGeneratedFilesOnRealServers(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 403))
	generateText := func(maxCount int, alternatives ...string) string {
		text := ""
		for range rng.IntN(maxCount + 1) {
			text += alternatives[rng.IntN(len(alternatives))]
		}
		return text
	}
	var sites []testSite
	for range 60 {
		text := testgen.GenerateRobotsFile(rng)
		sites = append(sites, newTestSite(rng, fmt.Sprintf("%q", text), text, "/a/b", "/a/c"))
	}
	for range 60 {
		text := "User-agent: *\n"
		for range 1 + rng.IntN(5) {
			pattern := generateText(4, "*", "*", "2", "0", "A", "a", "6", "%20", "%2a", "%61", "$", "%2*", "?", ":", "%3a", "é")
			text += []string{"Allow", "Disallow", "Disallow"}[rng.IntN(3)] + ": /" + pattern + "\n"
		}
		var targets []string
		for range 40 {
			targets = append(targets, "/"+generateText(4, "2", "0", "A", "a", "%20", "%22", "%2a", "%61", "%32", "%a2", "*", "$", "%24", "?", ":", "%3A", "%c3%A9"))
		}
		s := newTestSite(rng, fmt.Sprintf("%q", text), text, targets...)
		s.probes = slices.DeleteFunc(s.probes, func(p probe) bool { return hasInvalidEscape(p.target) })
		sites = append(sites, s)
	}
	assertServersMatchMatcher(t, sites)
}

func hasInvalidEscape(target string) bool {
	_, err := url.PathUnescape(target)
	return err != nil
}

func TestNamesOnRealServers(t *testing.T) {
	const siteWideBlock = "User-agent: *\nDisallow: /\n"
	byDefault := testSite{name: "the default crawlers", options: newOptions(siteWideBlock)}
	for _, c := range crawler.ListAll() {
		isDenied := slices.Contains(ListDefaultCrawlers(), c)
		for _, header := range []string{c.Token, "Mozilla/5.0 (compatible; " + strings.ToUpper(c.Token) + "/1.0; +https://example.com/)"} {
			byDefault.probes = append(byDefault.probes,
				probe{header: header, target: "/private/a", isDenied: isDenied},
				probe{header: header, target: "/robots.txt"})
		}
	}
	for _, header := range neverDeniedHeaders {
		byDefault.probes = append(byDefault.probes, probe{header: header, target: "/"}, probe{header: header, target: "/page"})
	}
	byDefault.probes = append(byDefault.probes,
		probe{header: gptBotHeader, target: "http://" + formatHost(0) + "/page", isDenied: true},
		probe{header: gptBotHeader, target: "http://" + formatHost(0) + "/robots.txt"})

	explicitSite := testSite{name: "chosen crawlers", options: newOptions(siteWideBlock, "My.Bot", "Googlebot", "DuckDuckBot"), probes: []probe{
		{header: "my.bot/2", target: "/", isDenied: true},
		{header: "Googlebot/2.1", target: "/", isDenied: true},
		{header: "DuckDuckBot-Https/1.1", target: "/", isDenied: true},
		{header: "Googlebot/2.1", target: "/robots.txt"},
		{header: "Googlebot-Image/1.0", target: "/"},
		{header: "MyxBot/2", target: "/"},
		{header: gptBotHeader, target: "/"},
	}}
	explicitSite.options.SearchConfirmed = true
	allowAllSite := testSite{name: "an open file", options: newOptions(""), probes: []probe{{header: gptBotHeader, target: "/page"}}}
	assertServersMatchMatcher(t, []testSite{byDefault, explicitSite, allowAllSite})
}

func TestInjectionFilesOnRealServers(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 403))
	var quoted []string
	for _, r := range crawler.Wildcard.Select(robots.Parse(injectionFile)).ListRules() {
		if u, exists := robots.FindExampleURL(r.Pattern, robots.RFC); exists {
			quoted = append(quoted, u.Path, u.Path+"$", strings.TrimSuffix(u.Path, "\\"))
		}
	}
	// A backtracking search of these patterns would exceed any match limit, and then miss the Allow
	// rule.
	wildcards := strings.Repeat("*a", 60)
	long := "/?" + strings.Repeat("a", 7000)
	assertServersMatchMatcher(t, []testSite{
		newTestSite(rng, "quotes", injectionFile, append(quoted, "/café/中", "/a|b{c}", "/a%7Cb{c}", "/q?a=b", "/q?root")...),
		newTestSite(rng, "stars", "User-agent: *\nDisallow: /"+wildcards+"*b\nDisallow: /*c\nAllow: /"+wildcards+"*cd$\n", long, long+"b", long+"c", long+"cd", long+"cdcd"),
		newTestSite(rng, "a long rule", "User-agent: *\nDisallow: /?"+strings.Repeat("z", 300)+"\n"),
	})
}

func TestApacheServesCustomErrorPageOnRealServers(t *testing.T) {
	rules := []string{mustWrite(t, apache, newOptions("User-agent: *\nDisallow: /\n")).Text}
	for _, s := range []*testserver.Server{startHtaccess(t, rules), startVirtualHosts(t, rules)} {
		response := s.NewClient().Get(testserver.Request{Host: formatHost(0), Target: "/page", UserAgent: gptBotHeader})
		if response.Status != http.StatusForbidden || response.Body != errorPageBody {
			t.Errorf("actual %+v", response)
		}
	}
}
