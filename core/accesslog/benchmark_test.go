package accesslog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/robots"
	"robotsmith/internal/testgen"
)

func BenchmarkLogs(b *testing.B) {
	var combined, jsonLines strings.Builder
	for i, url := range testgen.GenerateURLs(100_000) {
		path, agent := strings.TrimPrefix(url, "https://www.example.com"), []string{gptAgent, "Mozilla/5.0 (X11; Linux x86_64) Firefox/130.0"}[i%2]
		combined.WriteString(formatLogLine(1+i%28, path, agent))
		fmt.Fprintf(&jsonLines, `{"time":"2026-03-01T10:00:00Z","remote_addr":"192.0.2.1","request_uri":%q,"status":200,"http_user_agent":%q}`+"\n", path, agent)
	}
	for _, log := range [][2]string{{"combined", combined.String()}, {"json", jsonLines.String()}} {
		b.Run(log[0], func(b *testing.B) {
			b.SetBytes(int64(len(log[1])))
			for b.Loop() {
				if r, err := countLog(b, sampleRobotsTxt, log[1]); err != nil || r.Disallowed != 50_000 {
					b.Fatal(r, err)
				}
			}
		})
	}
}

func BenchmarkVariedLog(b *testing.B) {
	const requests = 1_000_000
	log := testgen.GenerateAccessLog(requests)
	options := Options{File: robots.Parse(testgen.LogRobots), IPRanges: newIPRanges(b, "Googlebot", testgen.LogRanges)}
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		if r := mustCount(b, options, log); r.Requests != requests {
			b.Fatal(r.FormatSummary())
		}
	}
}

// BenchmarkDirectoryOfSmallLogs reads 2,000 gzipped files of 20 requests, as a CDN writes them.
func BenchmarkDirectoryOfSmallLogs(b *testing.B) {
	const logs, requests = 2000, 20
	contents := map[string]string{}
	for lines := range slices.Chunk(slices.Collect(strings.Lines(testgen.GenerateAccessLog(logs*requests))), requests) {
		contents[fmt.Sprint(len(contents), ".gz")] = testgen.Gzip(strings.Join(lines, ""))
	}
	directory := testgen.CreateTempDir(b, contents)
	b.ReportAllocs()
	for b.Loop() {
		counter := NewCounter(Options{File: robots.Parse(testgen.LogRobots)})
		if err := counter.ReadPaths(b.Context(), []string{directory}, nil); err != nil || counter.BuildReport().Requests != logs*requests {
			b.Fatal(err)
		}
	}
}
