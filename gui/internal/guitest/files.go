package guitest

import (
	"os"
	"path/filepath"
	"testing"
)

// CreateTempFile returns the path of a new file that holds text.
func CreateTempFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	WriteFile(t, path, text)
	return path
}

// WriteFile writes a file, or fails the test.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// ReadFile reads a file, or fails the test.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// AssertFileContent fails unless the file holds exactly text.
func AssertFileContent(t testing.TB, path, expected string) {
	t.Helper()
	if actual := ReadFile(t, path); actual != expected {
		t.Errorf("%s contains %q, expected %q", filepath.Base(path), actual, expected)
	}
}
