package dialogs

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"robotsmith/core/fileio"
)

// formatStartDirectory formats directory for the native dialogs of goos. Those of macOS take a URL,
// and ignore one with unescaped spaces or non-ASCII letters.
func formatStartDirectory(goos, directory string) string {
	if goos != "darwin" || directory == "" {
		return directory
	}
	fileURL := url.URL{Scheme: "file", Path: strings.TrimSuffix(directory, "/") + "/"}
	return fileURL.String()
}

// textExtensions are the suffixes that count as a file extension. Others are part of the name, as
// in "example.com" or "review 1.2".
var textExtensions = []string{
	".txt", ".text", ".csv", ".tsv", ".html", ".htm", ".md", ".markdown", ".json",
	".liquid", ".conf", ".config", ".caddy", ".htaccess", ".bak", ".old",
}

func hasExtension(name string) bool {
	return slices.Contains(textExtensions, strings.ToLower(filepath.Ext(name)))
}

// addMissingExtension appends the extension of proposed to a chosen path that has none. Windows and
// macOS open files by extension, but their dialogs do not add one. Existing files and "Caddyfile",
// which Caddy requires, are unchanged.
func addMissingExtension(goos, chosen, proposed string) string {
	needsExtension := (goos == "windows" || goos == "darwin") && hasExtension(proposed)
	if !needsExtension || hasExtension(chosen) || filepath.Base(chosen) == "Caddyfile" || fileio.Exists(chosen) {
		return chosen
	}
	return strings.TrimRight(chosen, ".") + filepath.Ext(proposed)
}
