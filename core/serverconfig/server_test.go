package serverconfig

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testgen"
)

const siteWideBlockFile = "User-agent: *\nDisallow: /\n"

func TestOnlyAICrawlersWithHeaderNamesAreDeniedByDefault(t *testing.T) {
	t.Parallel()
	denied := crawler.ListTokens(mustWrite(t, nginx, newOptions(siteWideBlockFile)).Denied)
	for _, token := range []string{"GPTBot", "OAI-SearchBot", "Perplexity-User", "Bytespider"} {
		if !slices.Contains(denied, token) {
			t.Errorf("%s is not denied", token)
		}
	}
	for _, token := range []string{"Googlebot", "Google-Extended", "Applebot", "Applebot-Extended", "__usage_ai-training", "Bingbot", "AhrefsBot", "*"} {
		if slices.Contains(denied, token) {
			t.Errorf("%s is denied", token)
		}
	}
	singleCrawlerRules := mustWrite(t, nginx, newOptions("User-agent: GPTBot\nUser-agent: Google-Extended\nDisallow: /\nUser-agent: CCBot\nDisallow: /a\nAllow: /a\n"))
	if actual := crawler.ListTokens(singleCrawlerRules.Denied); !slices.Equal(actual, []string{"GPTBot"}) {
		t.Errorf("actual %v", actual)
	}
}

func TestSearchEngineRequiresConfirmation(t *testing.T) {
	t.Parallel()
	r := newOptions(siteWideBlockFile, "GPTBot", "bingbot")
	_, err := caddy.Write(t.Context(), r)
	if search := new(UnconfirmedSearchError); !errors.As(err, &search) || !slices.Equal(crawler.ListTokens(search.Engines), []string{"Bingbot"}) {
		t.Fatalf("actual %v", err)
	}
	r.SearchConfirmed = true
	if actual := mustWrite(t, caddy, r).Denied; len(actual) != 2 {
		t.Errorf("actual %v", crawler.ListTokens(actual))
	}
}

func TestInvalidCrawlersAreRejected(t *testing.T) {
	t.Parallel()
	const text = "User-agent: Mozilla\nUser-agent: Harvester\n" + siteWideBlockFile
	for token, expected := range map[string]string{
		"*":                 "people are never refused",
		"Google-Extended":   "only a switch",
		"Mozilla":           "browsers send",
		"safari":            "browsers send",
		"Cubot":             "browsers send",
		"Arc":               "might be a browser",
		`bot" 1; }`:         "cannot be matched",
		"DuckDuckBot-Https": "another name of DuckDuckBot",
	} {
		t.Run(token, func(t *testing.T) {
			if _, err := apache.Write(t.Context(), newOptions(text, token)); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("%s: actual %v, expected %q", token, err, expected)
			}
		})
	}
	if actual := mustWrite(t, apache, newOptions(text, "Harvester", "NewBot", "newbot")).Denied; len(actual) != 2 {
		t.Errorf("actual %v", crawler.ListTokens(actual))
	}
	var customTokens []string
	for _, c := range ListCandidates(robots.Parse(text)) {
		if c.Crawler.Custom {
			customTokens = append(customTokens, c.Crawler.Token)
		}
	}
	if !slices.Equal(customTokens, []string{"Harvester"}) {
		t.Errorf("the file's own candidates are %v", customTokens)
	}
}

func TestOutputStartsWithGuide(t *testing.T) {
	t.Parallel()
	for _, s := range ListServers() {
		r := newOptions("User-agent: GPTBot\nDisallow: /private/\n")
		head, _, _ := strings.Cut(mustWrite(t, s, r).Text, "\n\n")
		for _, expected := range []string{
			"Where it goes:", "Check it:", "To undo it:", fmt.Sprintf("%x", r.ContentHash), "protect nothing", "curl -I -A GPTBot https://example.com/private/",
		} {
			if !strings.Contains(strings.ReplaceAll(head, "\n# ", " "), expected) {
				t.Errorf("%s lacks %q in:\n%s", s.Name, expected, head)
			}
		}
		if strings.Count(head, "\n") != strings.Count(head, "\n#") {
			t.Errorf("%s has more than comments in:\n%s", s.Name, head)
		}
	}
}

func TestRuleTextIsEscaped(t *testing.T) {
	t.Parallel()
	unsafePattern := regexp.MustCompile(`(?m)[^\t\n -~]|\\$|\{\$|\$\{HOME|\{path|\{args|HTTP_HOST\}|<<|listen 1; \}`)
	for _, s := range []*Server{nginx, apache, caddy} {
		if found := unsafePattern.FindAllString(mustWrite(t, s, newOptions(injectionFile)).Text, -1); found != nil {
			t.Errorf("%s has %q", s.Name, found)
		}
	}
}

func TestExceededLimitReturnsError(t *testing.T) {
	t.Parallel()
	long := "User-agent: *\nDisallow: /a\nDisallow: /" + strings.Repeat("z", 4500) + "\n"
	for _, s := range ListServers() {
		for text, expected := range map[string]string{
			long: "line 3",
			"User-agent: *\n" + testgen.RepeatNumbered(maxRules+1, "Disallow: /%d/\n"): "choose fewer crawlers",
			"<!doctype html><html><body>Not found</body></html>":                       "web page",
		} {
			if _, err := s.Write(t.Context(), newOptions(text)); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("%s: actual %v, expected %q", s.Name, err, expected)
			}
		}
	}
}

func TestApacheWarnsOfManyRulesInHtaccess(t *testing.T) {
	t.Parallel()
	for count, expected := range map[int]bool{maxHtaccessRules: false, maxHtaccessRules + 1: true} {
		rules := mustWrite(t, apache, newOptions("User-agent: *\n"+testgen.RepeatNumbered(count, "Disallow: /%d/\n"), "GPTBot"))
		if strings.Contains(rules.Text, "for every request") != expected {
			t.Errorf("%d rules have the warnings %q", count, rules.Warnings)
		}
	}
}

func TestCorpusFilesFitLimits(t *testing.T) {
	var exceeding []string
	for _, file := range corpus.ReadAllFiles(t) {
		// nginx has the lowest limits of nginx, Apache and Caddy.
		if _, err := nginx.Write(t.Context(), newOptions(file.Text)); err != nil && !errors.Is(err, ErrWebPage) {
			t.Log(file.Name, err)
			exceeding = append(exceeding, file.Name)
		}
	}
	if !slices.Equal(exceeding, filesExceedingLimits) {
		t.Errorf("files that exceed the limits: %q", exceeding)
	}
}

func BenchmarkWrite(b *testing.B) {
	r := newOptions(corpus.ReadRobotsFile(b, corpus.MaxWildcardsFile))
	for b.Loop() {
		mustWrite(b, nginx, r)
	}
}

func TestDetectFromHeader(t *testing.T) {
	t.Parallel()
	for header, expected := range map[string]*Server{"nginx/1.22.1": nginx, "Apache/2.4 (Debian)": apache, "cloudflare": cloudflare, "Apache-Coyote/1.1": nil, "": nil} {
		if actual := DetectFromHeader(header); actual != expected {
			t.Errorf("%q: actual %v", header, actual)
		}
	}
}
