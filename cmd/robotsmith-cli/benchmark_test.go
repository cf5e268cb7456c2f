package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"robotsmith/internal/corpus"
	"robotsmith/internal/testgen"
)

func buildProgram(b *testing.B, source string) string {
	program := filepath.Join(b.TempDir(), "program.exe")
	build := exec.Command("go", "build", "-o", program, source)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return program
}

// timeProcess runs program on one core, asserts the number of output lines, and returns the wall
// time.
func timeProcess(b *testing.B, lines int, program string, args ...string) time.Duration {
	out, err := os.Create(filepath.Join(b.TempDir(), "out"))
	if err != nil {
		b.Fatal(err)
	}
	defer out.Close()
	process := exec.Command(program, args...)
	process.Env, process.Stdout = append(os.Environ(), "GOMAXPROCS=1"), out
	start := time.Now()
	err = process.Run()
	elapsed := time.Since(start)
	if printed, _ := os.ReadFile(out.Name()); bytes.Count(printed, []byte("\n")) != lines {
		b.Fatalf("%s did not print %d lines: %v", args, lines, err)
	}
	return elapsed
}

// BenchmarkTestAgainstPeer times whole processes that evaluate 200,000 URLs for one crawler on a
// file with many wildcards, and write CSV.
func BenchmarkTestAgainstPeer(b *testing.B) {
	const n = 200_000
	file, list := corpus.ResolvePath(b, "corpus", "files", corpus.MaxWildcardsFile), writeTempFile(b, "urls.txt", testgen.GenerateURLList(n))
	program, peer := buildProgram(b, "."), buildProgram(b, "./testdata/peer")
	var programTime, peerTime time.Duration
	for b.Loop() {
		programTime += timeProcess(b, n+1, program, "test", file, "--urls", list, "--agent", "GPTBot", "--format", "csv")
		peerTime += timeProcess(b, n+1, peer, file, list, "GPTBot")
	}
	b.ReportMetric(float64(programTime)/float64(b.N), "ns/op")
	b.ReportMetric(float64(peerTime)/float64(b.N), "peer-ns/op")
	b.ReportMetric(float64(peerTime)/float64(programTime), "x-peer")
}

// BenchmarkStart times a whole process that evaluates one URL.
func BenchmarkStart(b *testing.B) {
	program, file := buildProgram(b, "."), writeTempFile(b, "robots.txt", siteFile)
	for b.Loop() {
		timeProcess(b, 2, program, "test", file, "/", "--agent", "GPTBot")
	}
}

// BenchmarkTestFormats evaluates 20,000 URLs for the main crawlers and prints the results in each
// format.
func BenchmarkTestFormats(b *testing.B) {
	file, list := corpus.ResolvePath(b, "corpus", "files", corpus.MaxWildcardsFile), writeTempFile(b, "urls.txt", testgen.GenerateURLList(20_000))
	for _, format := range []string{formatText, formatCSV, formatJSON} {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if run([]string{"test", file, "--urls", list, "--format", format}, nil, io.Discard, io.Discard) == exitError {
					b.Fatal("the command failed")
				}
			}
		})
	}
}
