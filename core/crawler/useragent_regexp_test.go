package crawler

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestUserAgentRegexpAgreesWithMatchUserAgent(t *testing.T) {
	t.Parallel()
	pattern := regexp.MustCompile("(?i)" + BuildUserAgentRegexp(nil))
	rng := rand.New(rand.NewPCG(1, 2))
	fragments := slices.Concat(strings.Split(headerSeparators+"   /-_x.", ""), loadTraffic().NotCrawlers, []string{
		"like ", "With ", "like", "unlike ", "/1.0", "http://a/", "archive.org_bot", "GPTBot", "gptbot", "Googlebot", "-Image", "DuckDuckBot-Https", "Google-Extended", "omgili", "bot",
	})
	matchCount := 0
	for range 20000 {
		header := ""
		for range rng.IntN(7) {
			header += fragments[rng.IntN(len(fragments))]
		}
		actual := loadHeaderNameIndex()[strings.ToLower(pattern.FindStringSubmatch(header)[1])]
		if expected := MatchUserAgent(header); actual != expected {
			t.Fatalf("%q: actual %v, expected %v", header, actual, expected)
		}
		if actual != nil {
			matchCount++
		}
	}
	if matchCount < 1000 {
		t.Errorf("only %d headers named a crawler", matchCount)
	}
}
