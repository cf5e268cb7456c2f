package robots

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/temoto/robotstxt"

	"robotsmith/internal/corpus"
)

// A benchmarkCase is one file, with the crawler and the URLs to evaluate.
type benchmarkCase struct {
	text  string
	agent Agent
	paths []string // for the peer library, which accepts only paths
	urls  []string // the same pages as full URLs
}

type workload []benchmarkCase

// benchAgents are used alternately: most files name neither, and many name the second.
var benchAgents = []Agent{{Token: "ExampleBot", Dialect: RFC}, {Token: "Googlebot", Dialect: Google}}

func (w *workload) add(file corpus.File, paths []string) {
	j := benchmarkCase{text: file.Text, agent: benchAgents[len(*w)%len(benchAgents)], paths: paths}
	for _, path := range j.paths {
		j.urls = append(j.urls, "https://"+strings.TrimSuffix(file.Name, ".txt")+path)
	}
	*w = append(*w, j)
}

// generatePaths returns count paths, evenly mixed: matches of the rules in text, near misses of
// those, and unrelated pages.
func generatePaths(text string, count int) []string {
	rng := rand.New(rand.NewPCG(uint64(len(text)), 1))
	words := strings.Fields("blog news shop en de 2019 category product about help images how-to-choose-a-bicycle item-4217 index.html")
	pickWord := func() string { return words[rng.IntN(len(words))] }
	rules := selectWildcardMatcher(Parse(text), RFC).ListRules()
	paths := make([]string, count)
	for i := range paths {
		path := "/" + pickWord() + "/" + pickWord() + "/" + pickWord()
		if kind := rng.IntN(3); kind > 0 && len(rules) > 0 {
			path = strings.NewReplacer("*", pickWord(), "$", "").Replace(rules[rng.IntN(len(rules))].Pattern)
			if kind == 2 {
				path = path[:len(path)*2/3]
			}
			path = "/" + strings.TrimPrefix(path, "/") + pickWord()
		}
		if rng.IntN(5) == 0 {
			path += fmt.Sprintf("?page=%d&ref=%s", rng.IntN(50), pickWord())
		}
		paths[i] = path
	}
	return paths
}

// generateLinks returns count realistic links: 90% are unrelated to the rules in text, and some
// have a query, escapes or a fragment.
func generateLinks(text string, count int) []string {
	rng := rand.New(rand.NewPCG(uint64(len(text)), 2))
	words := strings.Fields("news world sport how to choose a bicycle best 2026 review guide privacy terms contact about category products en blog the of and")
	suffixes := []string{"", "", "", "", "", "", "/", "/", "/", "/", ".html", "?utm_source=home&id=12", "?page=2", "/%E6%97%A5%E6%9C%AC", "#top"}
	links := generatePaths(text, count)
	for i := range links {
		if rng.IntN(10) == 0 {
			continue
		}
		links[i] = "/" + words[rng.IntN(len(words))]
		for range rng.IntN(7) {
			links[i] += []string{"/", "-", "-"}[rng.IntN(3)] + words[rng.IntN(len(words))]
		}
		links[i] += suffixes[rng.IntN(len(suffixes))]
	}
	return links
}

// runMatcher parses and compiles each file, then normalizes and evaluates each URL.
func (w workload) runMatcher() (allowed int) {
	for _, job := range w {
		m := Parse(job.text).Select(job.agent)
		for _, input := range job.urls {
			if u, err := ParseURL(input); err == nil && m.Decide(u).Allowed {
				allowed++
			}
		}
	}
	return allowed
}

func (w workload) runPeer() (allowed int) {
	for _, job := range w {
		data, err := robotstxt.FromString(job.text)
		if err != nil {
			continue
		}
		group := data.FindGroup(job.agent.Token)
		for _, path := range job.paths {
			if group.Test(path) {
				allowed++
			}
		}
	}
	return allowed
}

// measureDuration repeats work for 200 ms, so that its garbage collection is included, and returns
// the mean duration.
func measureDuration(work func() int) time.Duration {
	runtime.GC()
	start, runCount := time.Now(), 0
	for ; time.Since(start) < 200*time.Millisecond; runCount++ {
		work()
	}
	return time.Since(start) / time.Duration(runCount)
}

var workloadNames = []string{"OneURL", "Links", "NearRules", "Wildcards", "Largest"}

func newWorkload(b *testing.B, name string) (w workload) {
	for _, file := range corpus.ReadAllFiles(b) {
		// The peer library rejects some files; both implementations skip those.
		if _, err := robotstxt.FromString(file.Text); err != nil {
			continue
		}
		isTypicalSize := len(file.Text) < 100_000
		switch {
		case name == "OneURL":
			w.add(file, generateLinks(file.Text, 1))
		case name == "Links" && isTypicalSize:
			w.add(file, generateLinks(file.Text, 90))
		case name == "NearRules" && isTypicalSize:
			w.add(file, generatePaths(file.Text, 90))
		case name == "Wildcards" && file.Name == corpus.MaxWildcardsFile, name == "Largest" && file.Name == corpus.LargestFile:
			w.add(file, generatePaths(file.Text, 20_000))
		}
	}
	return w
}

// BenchmarkAgainstPeer alternates this package and temoto/robotstxt, on one core.
func BenchmarkAgainstPeer(b *testing.B) {
	for _, name := range workloadNames {
		b.Run(name, func(b *testing.B) {
			w := newWorkload(b, name)
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			var matcherTime, peerTime time.Duration
			for b.Loop() {
				matcherTime += measureDuration(w.runMatcher)
				peerTime += measureDuration(w.runPeer)
			}
			b.ReportMetric(float64(matcherTime)/float64(b.N), "ns/op")
			b.ReportMetric(float64(peerTime)/float64(matcherTime), "x-temoto")
		})
	}
}

// BenchmarkMatching runs only this package, for profiling.
func BenchmarkMatching(b *testing.B) {
	for _, name := range workloadNames {
		b.Run(name, func(b *testing.B) {
			w := newWorkload(b, name)
			for b.Loop() {
				w.runMatcher()
			}
		})
	}
}

func BenchmarkRedundantRules(b *testing.B) {
	for _, count := range []int{3_000, 30_000} {
		f := buildFile(newRuleGenerator(1, "alpha/", "beta/", "gamma/", "delta/", "a", "b", "c", "d").generateRules(count, 12))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Parse(f.Text()).FindRedundantRules(NewBudget(context.Background(), f), nil)
			}
		})
	}
}
