package architecture

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// A panic on a goroutine that core starts by any other means would end the app.
func TestCoreStartsGoroutinesOnlyWithPackageParallel(t *testing.T) {
	startsGoroutine := regexp.MustCompile(`(?m)^\s*go [\w.]+\(|sync\.WaitGroup|sync/errgroup`)
	root := os.DirFS(moduleRoot)
	err := fs.WalkDir(root, "core", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, "core/parallel/") {
			return err
		}
		source, err := fs.ReadFile(root, path)
		if match := startsGoroutine.Find(source); match != nil {
			t.Errorf("%s contains %q; use parallel.Group", path, match)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
