package testgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// The robots.txt and Googlebot's IP ranges that correspond to GenerateAccessLog.
const (
	LogRobots = "User-agent: *\nDisallow: /admin/\nDisallow: /checkout/\n\nUser-agent: GPTBot\nUser-agent: CCBot\nUser-agent: Bytespider\nDisallow: /\n"
	LogRanges = `{"creationTime":"2026-12-01T00:00:00.000000","prefixes":[{"ipv4Prefix":"192.0.2.0/27"}]}`
)

// logCrawlers are the crawlers of GenerateAccessLog, each with its share of requests in
// thousandths.
var logCrawlers = []struct {
	name, agent string
	share       int
}{
	{name: "Googlebot", share: 110, agent: "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"},
	{name: "impostor", share: 4, agent: "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"},
	{name: "Bingbot", share: 50, agent: "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm) Chrome/116.0.1938.76 Safari/537.36"},
	{name: "OAI-SearchBot", share: 20, agent: "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; OAI-SearchBot/1.0; +https://openai.com/searchbot"},
	{name: "GPTBot", share: 40, agent: "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.2; +https://openai.com/gptbot)"},
	{name: "ChatGPT-User", share: 12, agent: "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; ChatGPT-User/1.0; +https://openai.com/bot"},
	{name: "ClaudeBot", share: 35, agent: "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; ClaudeBot/1.0; +claudebot@anthropic.com)"},
	{name: "PerplexityBot", share: 10, agent: "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; PerplexityBot/1.0; +https://perplexity.ai/perplexitybot)"},
	{name: "Bytespider", share: 25, agent: "Mozilla/5.0 (Linux; Android 5.0) AppleWebKit/537.36 (KHTML, like Gecko) Mobile Safari/537.36 (compatible; Bytespider; spider-feedback@bytedance.com)"},
	{name: "AhrefsBot", share: 20, agent: "Mozilla/5.0 (compatible; AhrefsBot/7.0; +http://ahrefs.com/robot/)"},
	{name: "unknown", share: 130, agent: "Mozilla/5.0 (compatible; HatHarvester/3.1; +https://harvester.example/about)"},
	{name: "tool", share: 6, agent: "python-requests/2.32.3"},
}

// GenerateAccessLog returns a shop's log for December 2026 in the combined format, with about 5,000
// browser User-Agents. OAI-SearchBot always gets 403, Googlebot often gets 503 for /robots.txt, the
// most frequent crawler is unregistered, some requests spoof Googlebot, Bytespider ignores
// robots.txt, and GPTBot stops on the 15th.
func GenerateAccessLog(requestCount int) string {
	const month = 31 * 24 * time.Hour
	rng := rand.New(rand.NewPCG(15, 12))
	start := time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC)
	var log strings.Builder
	for i := range requestCount {
		timestamp := start.Add(month / time.Duration(requestCount) * time.Duration(i))
		name, agent := generateClient(rng)
		client, target, status, referrer := fmt.Sprint("203.0.113.", rng.IntN(255)), generateTarget(rng), 200, "-"
		if name != "" && name != "unknown" && rng.IntN(40) == 0 || name == "GPTBot" && timestamp.Day() >= 15 {
			target = "/robots.txt"
		}
		switch {
		case name == "":
			referrer = generateReferrer(rng)
		case name == "OAI-SearchBot" && target != "/robots.txt":
			status = 403
		case name == "Googlebot" && target == "/robots.txt" && rng.IntN(3) == 0:
			status = 503
		case target != "/robots.txt" && rng.IntN(25) == 0:
			status = []int{301, 304, 404}[rng.IntN(3)]
		}
		if name == "Googlebot" {
			client = fmt.Sprint("192.0.2.", rng.IntN(32))
		}
		fmt.Fprintf(&log, "%s - - [%s] \"GET %s HTTP/1.1\" %d %d \"%s\" \"%s\"\n",
			client, timestamp.Format("02/Jan/2006:15:04:05 -0700"), target, status, 200+rng.IntN(60_000), referrer, agent)
	}
	return log.String()
}

// generateClient returns a crawler's name and User-Agent, or "" and a browser's User-Agent.
func generateClient(rng *rand.Rand) (name, agent string) {
	sample := rng.IntN(1000)
	for _, entry := range logCrawlers {
		sample -= entry.share
		if sample < 0 {
			return entry.name, entry.agent
		}
	}
	system := []string{"Windows NT 10.0; Win64; x64", "Macintosh; Intel Mac OS X 10_15_7", "Linux; Android 14; K", "X11; Linux x86_64"}[rng.IntN(4)]
	return "", fmt.Sprintf("Mozilla/5.0 (%s) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.%d.0 Safari/537.36", system, 120+rng.IntN(25), 6000+rng.IntN(50))
}

func generateTarget(rng *rand.Rand) string {
	item := rng.IntN(1 + rng.IntN(20_000))
	switch sample := rng.IntN(100); {
	case sample < 5:
		return "/"
	case sample < 45:
		return fmt.Sprintf("/products/hat-%d", item)
	case sample < 60:
		return fmt.Sprintf("/blog/how-to-wear-it-%d/", item%400)
	case sample < 76:
		return fmt.Sprintf("/shop/range-%d?sort=%s&page=%d", item%60, []string{"price", "name", "new"}[item%3], rng.IntN(40))
	case sample < 80:
		return fmt.Sprintf("/events/%d/%02d/", 2020+rng.IntN(80), 1+rng.IntN(12))
	case sample < 90:
		return fmt.Sprintf("/static/site-%d.css?ver=6.%d", item%9, item%4)
	}
	return fmt.Sprintf("/images/hat-%d.jpg", item)
}

func generateReferrer(rng *rand.Rand) string {
	switch sample := rng.IntN(1000); {
	case sample < 4:
		return "https://chatgpt.com/"
	case sample < 6:
		return "https://www.perplexity.ai/"
	case sample < 150:
		return "https://www.google.com/"
	case sample < 400:
		return "-"
	}
	return "https://www.example.com" + generateTarget(rng)
}
