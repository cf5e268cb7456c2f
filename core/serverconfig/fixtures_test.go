package serverconfig

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
)

const (
	chromeHeader = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36"
	gptBotHeader = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.2; +https://openai.com/gptbot)"
	// googleAgentHeader belongs to a crawler that uses the Google dialect.
	googleAgentHeader = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Google-Agent) Chrome/131.0.0.0 Safari/537.36"
)

// aiHeaders maps headers in the forms that crawlers send to their tokens.
var aiHeaders = map[string]string{
	gptBotHeader:      "GPTBot",
	googleAgentHeader: "Google-Agent",
	"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; ClaudeBot/1.0; +claudebot@anthropic.com)":                                                                             "ClaudeBot",
	"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; ChatGPT-User/1.0; +https://openai.com/bot":                                                                           "ChatGPT-User",
	"Mozilla/5.0 (Linux; Android 5.0) Mobile Safari/537.36 (compatible; Bytespider; spider-feedback@bytedance.com)":                                                                       "Bytespider",
	"Mozilla/5.0 (compatible) Ai2Bot-Dolma (+https://www.allenai.org/crawler)":                                                                                                            "Ai2Bot-Dolma",
	"meta-externalagent/1.1 (+https://developers.facebook.com/docs/sharing/webmasters/crawler)":                                                                                           "Meta-ExternalAgent",
	"CCBot/2.0 (https://commoncrawl.org/faq/)":                                                                                                                                            "CCBot",
	"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; PerplexityBot/1.0; +https://perplexity.ai/perplex)":                                                                   "PerplexityBot",
	"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36; compatible; OAI-SearchBot/1.4; +https://openai.com/searchbot": "OAI-SearchBot",
	"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; GPTBot/1.4; +https://openai.com/gptbot":                                                                              "GPTBot",
	"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Claude-SearchBot/1.0; +Claude-SearchBot@anthropic.com)":                                                               "Claude-SearchBot",
	"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Claude-User/1.0; +Claude-User@anthropic.com)":                                                                         "Claude-User",
	"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Perplexity-User/1.0; +https://perplexity.ai/perplexity-user)":                                                         "Perplexity-User",
	"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Amazonbot/0.1) Chrome/131.0.0.0 Safari/537.36":                                                                        "Amazonbot",
	"DuckAssistBot/1.2; (+http://duckduckgo.com/duckassistbot.html)":                                                                                                                      "DuckAssistBot",
	"anthropic-ai": "anthropic-ai",
	"claudebot":    "ClaudeBot",
}

// neverDeniedHeaders holds the User-Agent headers of browsers, search engines, and programs that
// only resemble an AI crawler.
var neverDeniedHeaders = []string{
	"",
	chromeHeader,
	"Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0",
	"Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Mobile/15E148 Safari/604.1",
	"Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 6.0; Trident/4.0; SLCC1; .NET CLR 2.0.50727)",
	"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
	"Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Safari/605.1.15 (Applebot/0.1; +http://www.apple.com/go/applebot)",
	"Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)",
	"Mozilla/5.0 (compatible; Baiduspider/2.0; +http://www.baidu.com/search/spider.html)",
	"curl/8.5.0",
	"Google-Extended",
	"NotGPTBot/1.0",
	"GPTBot-Checker/1.0",
	"Reader/1.0 (+https://example.com/GPTBot)",
	"Reader/1.0 (like GPTBot)",
	"Googlebot/2.1 (GPTBot)",
	"{http.request.uri} $uri %{HTTP_HOST} \xff\xfe",
	strings.Repeat("like ( ", 1000),
}

func newOptions(text string, tokens ...string) Options {
	r := Options{File: robots.Parse(text), ContentHash: fileio.HashContent(text), Crawlers: ListDefaultCrawlers()}
	if tokens != nil {
		r.Crawlers = nil
	}
	for _, token := range tokens {
		r.Crawlers = append(r.Crawlers, crawler.ResolveToken(token))
	}
	return r
}

func mustWrite(tb testing.TB, s *Server, r Options) Rules {
	tb.Helper()
	rules, err := s.Write(tb.Context(), r)
	if err != nil {
		tb.Fatalf("%s: %v", s.Name, err)
	}
	return rules
}

// shouldDeny reports whether a server must deny a request for target, according to m.
func shouldDeny(m *robots.Matcher, target string) bool {
	u, _ := robots.ParseURL(target)
	return !m.Decide(u).Allowed && u.Path != "/robots.txt"
}

// generateTargets returns a matching URL and near misses for up to maxCount random rules of m.
func generateTargets(rng *rand.Rand, m *robots.Matcher, maxCount int) []string {
	targets := []string{"/", "/page", "/robots.txt", "/robots.txt.bak", "/?a=1"}
	rules := m.ListRules()
	rng.Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
	for _, r := range rules[:min(len(rules), maxCount)] {
		u, exists := robots.FindExampleURL(r.Pattern, m.Dialect())
		if !exists {
			continue
		}
		path := u.Path
		targets = append(targets, path, path+"x", path+"?a=1", path[:max(1, len(path)-1)], "/x"+path, "/"+path,
			strings.ToUpper(path), strings.ToLower(path))
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// injectionFile has paths that, unescaped, would terminate a token, a line or a block, or expand a
// variable.
var injectionFile = "User-agent: *\n" + strings.Join([]string{
	`Disallow: /q?"; } server { listen 1; }`,
	`Disallow: /q?a="b"`,
	`Disallow: /q?'c';d`,
	`Disallow: /q?back\`,
	`Disallow: /after-backslash`,
	`Disallow: /q?${HOME}$uri$1%1`,
	`Disallow: /q?{$HOME}{http.request.host}{path}{args.0}`,
	"Disallow: /q?`tick`",
	`Disallow: /q?%{HTTP_HOST}`,
	`Disallow: /q?</IfModule><<EOF`,
	`Disallow: /q?(a|b)[c-d]+^.\d\E`,
	`Disallow: /with space [F]`,
	"Disallow: /tab\there\x01\x7f",
	"Disallow: /caf\xc3\xa9/\xe4\xb8\xad",
	"Disallow: /bad\xff\xfe",
	"Disallow: /ls\u2028x\u0085y",
	`Disallow: /money$$`,
	`Disallow: /a|b{c}`,
	`Disallow: /a+b(c)[d];e=f,g@h:i!j~k'l`,
	`Allow: /q?a="b"ok # "; {$HOME} \`,
}, "\n")

// filesExceedingLimits names the corpus files whose default rules exceed some server's limits.
var filesExceedingLimits = []string{corpus.LargestFile}
