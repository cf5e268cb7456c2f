// Package corpus gives tests the real-world files and third-party test cases that are stored
// outside this repository, in the directory named by ROBOTSMITH_TESTDATA.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// File is one real robots.txt.
type File struct {
	Name string // such as "github.com.txt"
	Text string
}

// The files that benchmarks measure individually.
const (
	LargestFile      = "docs.oracle.com.txt"
	MaxWildcardsFile = "www.etsy.com.txt"
)

// ResolvePath joins parts to the test data directory. If that is not set, it skips the test, except
// in CI, where a skip would pass an untested change.
func ResolvePath(tb testing.TB, parts ...string) string {
	tb.Helper()
	root := os.Getenv("ROBOTSMITH_TESTDATA")
	if root == "" && os.Getenv("CI") == "true" {
		tb.Fatal("ROBOTSMITH_TESTDATA is not set, and with CI=true the tests on real files may not skip")
	}
	if root == "" {
		tb.Skip("ROBOTSMITH_TESTDATA is not set, so there is no corpus to test on")
	}
	return filepath.Join(append([]string{root}, parts...)...)
}

// Read returns the content of a file in the test data.
func Read(tb testing.TB, parts ...string) string {
	tb.Helper()
	data, err := os.ReadFile(ResolvePath(tb, parts...))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// ReadRobotsFile returns one real robots.txt by name.
func ReadRobotsFile(tb testing.TB, name string) string {
	tb.Helper()
	return Read(tb, "corpus", "files", name)
}

// ReadAllFiles returns every real robots.txt: those from 2019, then those from 2026. The names of
// the two sets do not collide.
func ReadAllFiles(tb testing.TB) []File {
	tb.Helper()
	return append(ReadFiles2019(tb), ReadFiles2026(tb)...)
}

// ReadFiles2019 returns the files collected around 2019, which have reference decisions.
func ReadFiles2019(tb testing.TB) []File {
	tb.Helper()
	return readDirectory(tb, "files")
}

// ReadFiles2026 returns the files collected in 2026, most of which name AI crawlers.
func ReadFiles2026(tb testing.TB) []File {
	tb.Helper()
	return readDirectory(tb, "2026")
}

func readDirectory(tb testing.TB, name string) []File {
	tb.Helper()
	entries, err := os.ReadDir(ResolvePath(tb, "corpus", name))
	if err != nil || len(entries) == 0 {
		tb.Fatalf("corpus/%s has no files: %v", name, err)
	}
	files := make([]File, len(entries))
	for i, entry := range entries {
		files[i] = File{Name: entry.Name(), Text: Read(tb, "corpus", name, entry.Name())}
	}
	return files
}
