package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/textformat"
)

// expandGlobs replaces each path that contains * with the matching files, because Windows shells do
// not. A path that exists, or has no match, is unchanged.
func expandGlobs(paths ...string) []string {
	var expanded []string
	for _, path := range paths {
		var matches []string
		if strings.Contains(path, "*") && !fileio.Exists(path) {
			matches = matchGlob("", path)
		}
		if matches == nil {
			matches = []string{path}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

// expandSinglePath is expandGlobs for an argument that must name one file.
func expandSinglePath(path string) (string, error) {
	matches := expandGlobs(path)
	if len(matches) > 1 {
		return "", fmt.Errorf("%s matches %s, but only one is expected: %s", path, textformat.FormatCount(len(matches), "file"), textformat.FormatList(matches, 3))
	}
	return matches[0], nil
}

// matchGlob returns the sorted files that match pattern after the literal prefix. filepath.Glob is
// unsuitable: it treats brackets as a character class, matches hidden files, and is case-sensitive
// on Windows.
func matchGlob(prefix, pattern string) []string {
	wildcardIndex := strings.Index(pattern, "*")
	if wildcardIndex < 0 {
		if fileio.Exists(prefix + pattern) {
			return []string{prefix + pattern}
		}
		return nil
	}
	end := wildcardIndex
	for end < len(pattern) && !os.IsPathSeparator(pattern[end]) {
		end++
	}
	directory, name := filepath.Split(pattern[:end])
	directory = prefix + directory
	matcher := compileGlob(name)
	entries, _ := os.ReadDir(cmp.Or(directory, "."))
	var matches []string
	for _, entry := range entries {
		isHidden := strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(name, ".")
		if !isHidden && matcher.MatchString(entry.Name()) {
			matches = append(matches, matchGlob(directory+entry.Name(), pattern[end:])...)
		}
	}
	return matches
}

// compileGlob compiles a file name pattern in which * matches any characters and ? matches one.
func compileGlob(name string) *regexp.Regexp {
	flags := "(?s)"
	if runtime.GOOS == "windows" {
		flags = "(?is)"
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(name, "\uFFFD"))
	return regexp.MustCompile(flags + "^" + strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".").Replace(quoted) + "$")
}
