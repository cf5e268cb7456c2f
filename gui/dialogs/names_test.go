package dialogs

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFormatStartDirectory(t *testing.T) {
	for directory, expected := range map[string]string{
		"":                      "",
		"/":                     "file:///",
		"/Users/zoë/My Sites":   "file:///Users/zo%C3%AB/My%20Sites/",
		"/a/#1 [old] 100%?/日本/": "file:///a/%231%20%5Bold%5D%20100%25%3F/%E6%97%A5%E6%9C%AC/",
	} {
		if actual := formatStartDirectory("darwin", directory); actual != expected {
			t.Errorf("%q: actual %q, expected %q", directory, actual, expected)
		}
		if actual := formatStartDirectory("windows", directory); actual != directory {
			t.Errorf("%q on Windows: actual %q, expected it unchanged", directory, actual)
		}
	}
}

func TestAddMissingExtension(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("existing", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ chosen, proposed, expected string }{
		{"review", "robots-review.html", "review.html"},
		{"example.com", "robots-review.html", "example.com.html"},
		{"review 1.2", "robots-urls.csv", "review 1.2.csv"},
		{"review.", "robots-review.md", "review.md"},
		{filepath.Join("old.txt", "robots"), "robots.txt", filepath.Join("old.txt", "robots.txt")},
		{"REVIEW.HTM", "robots-review.html", "REVIEW.HTM"},
		{"robots.txt.bak", "robots.txt", "robots.txt.bak"},
		{".htaccess", "robotsmith-htaccess.txt", ".htaccess"},
		{"Caddyfile", "robotsmith.caddy", "Caddyfile"},
		{"existing", "robots.txt", "existing"},
		{"copy", "example.com", "copy"},
	} {
		for goos, expected := range map[string]string{"windows": c.expected, "darwin": c.expected, "linux": c.chosen} {
			if actual := addMissingExtension(goos, c.chosen, c.proposed); actual != expected {
				t.Errorf("%s for %s on %s: actual %q, expected %q", c.chosen, c.proposed, goos, actual, expected)
			}
		}
	}
}
