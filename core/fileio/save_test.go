package fileio

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFileText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	assertNoError(t, err)
	return string(data)
}

func createExistingFile(t *testing.T, mode fs.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "robots.txt")
	assertNoError(t, os.WriteFile(path, []byte("old"), 0o600))
	assertNoError(t, os.Chmod(path, mode))
	return path
}

func TestSaveNewFileByRelativeName(t *testing.T) {
	t.Chdir(t.TempDir())
	assertNoError(t, Save("robots.txt", "new"))
	if actual := readFileText(t, "robots.txt"); actual != "new" {
		t.Errorf("got %q", actual)
	}
}

func TestFailedSavePreservesExistingFile(t *testing.T) {
	failWithDiskFull := func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return &fs.PathError{Op: "write", Path: "temp", Err: errDiskFull}
	}
	for mode, expected := range map[fs.FileMode]string{0o444: "the file is read-only", 0o644: "the disk is full"} {
		path := createExistingFile(t, mode)
		if err := SaveFunc(path, failWithDiskFull); err == nil || err.Error() != "cannot save "+path+": "+expected {
			t.Errorf("got %v, expected %q", err, expected)
		}
		if entries, _ := os.ReadDir(filepath.Dir(path)); readFileText(t, path) != "old" || len(entries) != 1 {
			t.Errorf("%s: the directory contains %v", expected, entries)
		}
	}
}

// TestKillDuringSave repeatedly starts a child process that saves in a loop, and kills it after a
// random delay.
func TestKillDuringSave(t *testing.T) {
	versions := []string{strings.Repeat("Disallow: /old\n", 30_000), strings.Repeat("Allow: /new\n", 50_000)}
	if path := os.Getenv("SAVE_UNTIL_KILLED"); path != "" {
		fmt.Println("saving")
		for i := range 10_000 {
			assertNoError(t, Save(path, versions[i%2]))
		}
		return
	}
	path := createExistingFile(t, 0o644)
	assertNoError(t, Save(path, versions[0]))
	rng := rand.New(rand.NewPCG(1, 2))
	foundTempFile := false // a kill during a save leaves a temporary file
	for range killCount {
		child := exec.Command(os.Args[0], "-test.run=^TestKillDuringSave$")
		child.Env = append(os.Environ(), "SAVE_UNTIL_KILLED="+path)
		out, err := child.StdoutPipe()
		assertNoError(t, err)
		assertNoError(t, child.Start())
		_, err = bufio.NewReader(out).ReadString('\n')
		assertNoError(t, err)
		time.Sleep(time.Duration(rng.IntN(10_000)) * time.Microsecond)
		assertNoError(t, child.Process.Kill())
		_ = child.Wait()
		if actual := readFileText(t, path); actual != versions[0] && actual != versions[1] {
			t.Fatalf("the file is partially written: %d bytes", len(actual))
		}
		foundTempFile = foundTempFile || len(listFileNames(t, filepath.Dir(path))) > 1
	}
	if !foundTempFile {
		t.Error("no kill occurred during a save, so atomicity was not tested")
	}
	backdateFiles(t, filepath.Dir(path))
	assertNoError(t, Save(path, "new"))
	assertFileNames(t, filepath.Dir(path), "robots.txt")
}

const staleTempName = ".robotsmith-ABCDEFGHIJKLMNOPQRSTUV2345.tmp"

func listFileNames(t *testing.T, directory string) []string {
	t.Helper()
	entries, err := os.ReadDir(directory)
	assertNoError(t, err)
	var found []string
	for _, entry := range entries {
		found = append(found, entry.Name())
	}
	return found
}

func assertFileNames(t *testing.T, directory string, expected ...string) {
	t.Helper()
	slices.Sort(expected)
	if actual := listFileNames(t, directory); !slices.Equal(actual, expected) {
		t.Errorf("the directory contains %q, expected %q", actual, expected)
	}
}

// backdateFiles sets the modification time of every entry in directory to one hour ago.
func backdateFiles(t *testing.T, directory string) {
	t.Helper()
	for _, name := range listFileNames(t, directory) {
		assertNoError(t, os.Chtimes(filepath.Join(directory, name), time.Time{}, time.Now().Add(-time.Hour)))
	}
}

func TestSaveRemovesOnlyStaleTempFiles(t *testing.T) {
	directory := t.TempDir()
	unrelatedNames := []string{
		".robotsmith-notes.tmp", ".robotsmith-.tmp", ".robotsmith.lock", strings.ToLower(strings.Replace(staleTempName, "A", "Z", 1)),
		staleTempName[1:], staleTempName + ".bak", strings.Replace(staleTempName, "M", "1", 1), strings.Replace(staleTempName, "M", "MM", 1),
	}
	for _, name := range append(unrelatedNames, staleTempName) {
		assertNoError(t, os.WriteFile(filepath.Join(directory, name), []byte("text"), 0o600))
	}
	subdirectory := strings.Replace(staleTempName, "A", "B", 1)
	assertNoError(t, os.Mkdir(filepath.Join(directory, subdirectory), 0o700))
	backdateFiles(t, directory)
	recentTempName := strings.Replace(staleTempName, "A", "C", 1)
	assertNoError(t, os.WriteFile(filepath.Join(directory, recentTempName), nil, 0o600))
	assertNoError(t, os.Chtimes(filepath.Join(directory, recentTempName), time.Time{}, time.Now().Add(time.Hour)))

	assertNoError(t, Save(filepath.Join(directory, "robots.txt"), "new"))
	assertFileNames(t, directory, append(unrelatedNames, subdirectory, recentTempName, "robots.txt")...)
}

func TestConcurrentSavePreservesActiveTempFile(t *testing.T) {
	directory := t.TempDir()
	slowPath := filepath.Join(directory, "slow.csv")
	started := time.Now()
	assertNoError(t, SaveFunc(slowPath, func(w io.Writer) error {
		backdateFiles(t, directory)
		assertNoError(t, Save(filepath.Join(directory, "quick.txt"), "quick"))
		return nil
	}))
	assertFileNames(t, directory, "quick.txt", "slow.csv")
	if info, err := os.Stat(slowPath); err != nil || info.ModTime().Before(started.Add(-time.Minute)) {
		t.Errorf("between closing and renaming, the file had a stale modification time (%v)", err)
	}
}
