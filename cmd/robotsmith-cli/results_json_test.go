package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/urlcheck"
	"robotsmith/core/urllist"
)

func TestRecordEncoderMatchesMarshalJSON(t *testing.T) {
	t.Parallel()
	file := robots.Parse("User-agent: *\nDisallow: /a\nAllow: /a/\"b\u202e\nDisalow: /typo\n\nUser-agent: ChatGPT-User\nUser-agent: __usage_ai-training\nDisallow: /b\n")
	crawlers := append([]*crawler.Crawler{crawler.ResolveToken("__usage_ai-training"), crawler.ResolveToken("Bytespider")}, crawler.ListMain()...)
	rng := rand.New(rand.NewPCG(3, 4))
	pick := func(values ...string) string { return values[rng.IntN(len(values))] }
	for heading, cell := range map[string]func() string{
		"title":  func() string { return "a" },
		"expect": func() string { return pick("allow", "disallow", "") },
		"clicks": func() string { return fmt.Sprint(rng.IntN(2) * rng.IntN(100_000)) },
	} {
		var table strings.Builder
		fmt.Fprintf(&table, "url\t%s\n", heading)
		for range 3000 {
			origin := pick("", "https://a.example", "https://a.example", "https://b.example")
			fmt.Fprintf(&table, "%s%s%d\t%s\n", origin, pick("/a", "/a/\"b\u202e", "/b<é>", "/typo", "/c"), rng.IntN(500), cell())
		}
		list, err := urllist.Read(t.Context(), strings.NewReader(table.String()), "list", urllist.Options{})
		if err != nil {
			t.Fatal(err)
		}
		results, err := urlcheck.Evaluate(t.Context(), list, file, urlcheck.Options{Crawlers: crawlers})
		if err != nil {
			t.Fatal(err)
		}
		encoder, comparedCount := newRecordEncoder(), 0
		for record := range results.Records() {
			expected, _ := marshalJSON(record)
			if actual, err := encoder.encode(record); err != nil || string(actual) != string(expected) {
				t.Fatalf("actual %s, %v; expected %s", actual, err, expected)
			}
			comparedCount++
		}
		if comparedCount < 2*maxCachedSuffixes {
			t.Errorf("with %s, only %d records were compared", heading, comparedCount)
		}
	}
}
