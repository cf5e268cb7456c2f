//go:build linux && servers

package serverconfig

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testserver"
)

func generateDefaultPolicy(b *testing.B) string {
	preset, err := policy.LookupPreset("search-not-training")
	if err != nil {
		b.Fatal(err)
	}
	result, err := policy.Apply(b.Context(), robots.Parse(""), preset.BuildPolicy())
	if err != nil {
		b.Fatal(err)
	}
	text, err := textedit.Apply("", result.Edits)
	if err != nil {
		b.Fatal(err)
	}
	return text
}

// BenchmarkAddedOnRealServers alternates requests to a site with the rules and a site without, on
// one server, and reports the difference between the median latencies. The page is allowed, so a
// crawler's request is matched against every rule of its set.
func BenchmarkAddedOnRealServers(b *testing.B) {
	files := []corpus.File{
		{Name: "default", Text: generateDefaultPolicy(b)},
		{Name: "large", Text: corpus.ReadRobotsFile(b, corpus.MaxWildcardsFile)},
	}
	const searchBot = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; OAI-SearchBot/1.0; +https://openai.com/searchbot"
	for _, setup := range serverSetups {
		for _, file := range files {
			b.Run(setup.name+"/"+file.Name, func(b *testing.B) {
				client := setup.start(b, []string{"", mustWrite(b, setup.server, newOptions(file.Text)).Text}).NewClient()
				timeRequest := func(site int, header string) time.Duration {
					start := time.Now()
					response := client.Get(testserver.Request{Host: formatHost(site), Target: "/blog/2026/a-long-title?page=2", UserAgent: header})
					if response.Status != http.StatusOK {
						b.Fatalf("actual %+v", response)
					}
					return time.Since(start)
				}
				var baselineTimes, browserTimes, crawlerTimes []time.Duration
				for b.Loop() {
					baselineTimes = append(baselineTimes, timeRequest(0, chromeHeader))
					browserTimes = append(browserTimes, timeRequest(1, chromeHeader))
					crawlerTimes = append(crawlerTimes, timeRequest(1, searchBot))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(computeMedianMicroseconds(baselineTimes), "µs-without")
				b.ReportMetric(computeMedianMicroseconds(browserTimes)-computeMedianMicroseconds(baselineTimes), "µs-added/person")
				b.ReportMetric(computeMedianMicroseconds(crawlerTimes)-computeMedianMicroseconds(baselineTimes), "µs-added/crawler")
			})
		}
	}
}

func computeMedianMicroseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Microsecond)
}
