package urlcheck

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/urllist"
	"robotsmith/internal/testgen"
)

// BenchmarkMillion evaluates 1,000,000 URLs for 20 crawlers, and then compares, searches and
// exports the results.
func BenchmarkMillion(b *testing.B) {
	l, options := mustRead(b, "l", testgen.GenerateURLList(1_000_000)), Options{Crawlers: crawler.ListAll()[:20]}
	for _, groups := range []int{2, 20} {
		text := testgen.GenerateGroupPerCrawler(options.Crawlers[:groups])
		b.Run(fmt.Sprint("decide/groups=", groups), func(b *testing.B) {
			for b.Loop() {
				mustEvaluate(b, l, text, options)
			}
		})
	}
	r := mustEvaluate(b, l, testgen.GenerateGroupPerCrawler(options.Crawlers), options)
	for _, work := range []struct {
		name string
		do   func()
	}{
		{"changes", func() { r.FindChanges(r) }},
		{"search", func() { _, _ = r.SelectRows(b.Context(), View{Search: "lamp"}, nil) }},
		{"csv", func() { _ = r.WriteCSV(io.Discard, l.AllRows()) }},
		{"expectations", func() { _ = r.WriteExpectations(io.Discard, l.AllRows()) }},
	} {
		b.Run(work.name, func(b *testing.B) {
			for b.Loop() {
				work.do()
			}
		})
	}
}

// BenchmarkWeights reads and evaluates one export of 1,000,000 URLs alternately with and without
// its weights, and reports the overhead.
func BenchmarkWeights(b *testing.B) {
	export, options := testgen.GenerateCSVExport(1_000_000), Options{Crawlers: crawler.ListAll()[:20]}
	text := testgen.GenerateGroupPerCrawler(options.Crawlers)
	type durations struct{ readTime, evaluateTime time.Duration }
	run := func(weight string, best *durations) {
		runtime.GC()
		start := time.Now()
		l, err := urllist.Read(b.Context(), strings.NewReader(export), "l.csv", urllist.Options{Weight: weight})
		if err != nil {
			b.Fatal(err)
		}
		best.readTime = min(best.readTime, time.Since(start))
		start = time.Now()
		mustEvaluate(b, l, text, options)
		best.evaluateTime = min(best.evaluateTime, time.Since(start))
	}
	weighted := durations{readTime: time.Hour, evaluateTime: time.Hour}
	unweighted := weighted
	for b.Loop() {
		run("Clicks", &weighted)
		run(urllist.NoWeight, &unweighted)
	}
	b.ReportMetric(float64(weighted.evaluateTime)/float64(unweighted.evaluateTime), "x-deciding")
	b.ReportMetric(float64(weighted.readTime+weighted.evaluateTime)/float64(unweighted.readTime+unweighted.evaluateTime), "x-reading-and-deciding")
}

// BenchmarkCSVAgainstWholeLines shows why the decisions CSV encodes each distinct cell only once.
func BenchmarkCSVAgainstWholeLines(b *testing.B) {
	options := Options{Crawlers: crawler.ListAll()[:20]}
	r := mustEvaluate(b, mustRead(b, "l", testgen.GenerateURLList(50_000)), testgen.GenerateGroupPerCrawler(options.Crawlers), options)
	var cachedCells, wholeLines time.Duration
	for b.Loop() {
		start := time.Now()
		_ = r.WriteCSV(io.Discard, r.List.AllRows())
		cachedCells += time.Since(start)
		start = time.Now()
		writeWholeLines(io.Discard, r)
		wholeLines += time.Since(start)
	}
	b.ReportMetric(float64(wholeLines)/float64(cachedCells), "x-whole-lines")
}
