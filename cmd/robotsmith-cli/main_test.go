package main

import (
	"encoding/json/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"robotsmith/internal/version"
)

// runResult is the exit code and output of one run of the program.
type runResult struct {
	exitCode       int
	stdout, stderr string
}

// runCLI runs the program with stdin as its standard input.
func runCLI(stdin string, args ...string) runResult {
	var stdout, stderr strings.Builder
	code := run(args, strings.NewReader(stdin), &stdout, &stderr)
	return runResult{code, stdout.String(), stderr.String()}
}

func (r runResult) assertExitCode(t *testing.T, expected int) runResult {
	t.Helper()
	if r.exitCode != expected {
		t.Errorf("exit code = %d, expected %d\nstdout:\n%s\nstderr:\n%s", r.exitCode, expected, r.stdout, r.stderr)
	}
	return r
}

// assertStdout asserts that standard output contains each of substrings.
func (r runResult) assertStdout(t *testing.T, substrings ...string) runResult {
	t.Helper()
	assertContains(t, "stdout", r.stdout, substrings)
	return r
}

// assertStderr asserts that standard error contains each of substrings.
func (r runResult) assertStderr(t *testing.T, substrings ...string) runResult {
	t.Helper()
	assertContains(t, "stderr", r.stderr, substrings)
	return r
}

func (r runResult) assertExactStdout(t *testing.T, expected string) runResult {
	t.Helper()
	if r.stdout != expected {
		t.Errorf("stdout:\n%s\nexpected:\n%s", r.stdout, expected)
	}
	return r
}

// assertJSON asserts the compact JSON at a gjson path of standard output.
func (r runResult) assertJSON(t *testing.T, path, expected string) runResult {
	t.Helper()
	if err := compareJSON(r.stdout, path, expected); err != nil {
		t.Error(err)
	}
	return r
}

func assertContains(t *testing.T, streamName, text string, substrings []string) {
	t.Helper()
	for _, substring := range substrings {
		if !strings.Contains(text, substring) {
			t.Errorf("%s does not contain %q:\n%s", streamName, substring, text)
		}
	}
}

// writeTempFile writes a file into a new temporary directory and returns its path.
func writeTempFile(tb testing.TB, name, content string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		tb.Fatal(err)
	}
	return path
}

func TestVersion(t *testing.T) {
	t.Parallel()
	runCLI("", "--version").assertExitCode(t, exitSuccess).assertStdout(t, "robotsmith-cli "+version.Number)
}

func TestEveryCommandHasExamples(t *testing.T) {
	t.Parallel()
	for _, command := range commandConstructors {
		name := command(nil).Name()
		runCLI("", name, "--help").assertExitCode(t, exitSuccess).assertStdout(t, "Examples:", "robotsmith-cli "+name)
	}
}

func TestJSONEscapesControlCharacters(t *testing.T) {
	t.Parallel()
	const text = "é\x1b\x7f\u009b\u202e\U000e0041&"
	data, err := marshalJSON(text)
	if expected := `"é\u001b\u007f\u009b\u202e\udb40\udc41&"`; err != nil || string(data) != expected {
		t.Fatalf("actual %s, %v; expected %s", data, err, expected)
	}
	var decoded string
	if err := json.Unmarshal(data, &decoded); err != nil || decoded != text {
		t.Errorf("read back %q, %v", decoded, err)
	}
}
