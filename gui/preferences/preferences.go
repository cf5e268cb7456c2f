// Package preferences stores settings between runs.
package preferences

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"robotsmith/gui/theme"
)

// The keys in Fyne's preferences.
const (
	keyFormat        = "format"
	keyTheme         = "theme"
	keyRecent        = "recentFiles"
	keyLastDirectory = "lastFolder"
	keyCrawlers      = "customCrawlers"
	keyOrigins       = "sites" // each entry is an origin, a space and a file path
	keyZoom          = "editor.zoom"
	keyWidth         = "window.width"
	keyHeight        = "window.height"
	keyDivider       = "split." // prefix of the divider's name
)

const (
	formatVersion  = 1
	maxRecentFiles = 10
	maxOrigins     = 500
)

// A Store reads and writes the preferences. All windows share one.
type Store struct{ values fyne.Preferences }

// Open returns a Store backed by values, and records the format version.
func Open(values fyne.Preferences) Store {
	if values.Int(keyFormat) < formatVersion {
		values.SetInt(keyFormat, formatVersion)
	}
	return Store{values: values}
}

// Appearance returns the chosen theme.
func (s Store) Appearance() theme.Appearance { return theme.Appearance(s.values.String(keyTheme)) }

// SetAppearance stores the chosen theme.
func (s Store) SetAppearance(appearance theme.Appearance) {
	s.values.SetString(keyTheme, string(appearance))
}

// RecentFiles returns the files that were opened or saved, the latest first.
func (s Store) RecentFiles() []string { return s.values.StringList(keyRecent) }

// AddRecentFile moves path to the front of the recent files, and reports whether the list changed.
func (s Store) AddRecentFile(path string) bool {
	recent := s.RecentFiles()
	if len(recent) > 0 && recent[0] == path {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(recent), func(other string) bool { return other == path })
	others = others[:min(len(others), maxRecentFiles-1)]
	s.values.SetStringList(keyRecent, append([]string{path}, others...))
	return true
}

// ClearRecentFiles empties the list of recent files.
func (s Store) ClearRecentFiles() { s.values.SetStringList(keyRecent, []string{}) }

// LastDirectory returns the directory of the last selected file, or "".
func (s Store) LastDirectory() string { return s.values.String(keyLastDirectory) }

// SetLastDirectory stores the directory of the last selected file.
func (s Store) SetLastDirectory(directory string) { s.values.SetString(keyLastDirectory, directory) }

// CustomCrawlers returns the crawler names that the user added, the latest first.
func (s Store) CustomCrawlers() []string { return s.values.StringList(keyCrawlers) }

// SetCustomCrawlers stores the user-added crawler tokens.
func (s Store) SetCustomCrawlers(tokens []string) { s.values.SetStringList(keyCrawlers, tokens) }

// Zoom returns the editor's zoom level.
func (s Store) Zoom() int { return s.values.Int(keyZoom) }

// SetZoom stores the editor's zoom level.
func (s Store) SetZoom(level int) { s.values.SetInt(keyZoom, level) }

// WindowSize returns the stored window size, or fallback.
func (s Store) WindowSize(fallback fyne.Size) fyne.Size {
	width := s.values.FloatWithFallback(keyWidth, float64(fallback.Width))
	height := s.values.FloatWithFallback(keyHeight, float64(fallback.Height))
	return fyne.NewSize(float32(width), float32(height))
}

// SetWindowSize stores the size of a window.
func (s Store) SetWindowSize(size fyne.Size) {
	s.values.SetFloat(keyWidth, float64(size.Width))
	s.values.SetFloat(keyHeight, float64(size.Height))
}

// DividerOffset returns the stored offset of the named divider, or fallback.
func (s Store) DividerOffset(name string, fallback float64) float64 {
	return s.values.FloatWithFallback(keyDivider+name, fallback)
}

// SetDividerOffset stores the position of a divider.
func (s Store) SetDividerOffset(name string, offset float64) {
	s.values.SetFloat(keyDivider+name, offset)
}

// LookupOrigin returns the site origin stored for path, or "".
func (s Store) LookupOrigin(path string) string {
	for _, entry := range s.values.StringList(keyOrigins) {
		if origin, file, _ := strings.Cut(entry, " "); file == path {
			return origin
		}
	}
	return ""
}

// StoreOrigin stores the site origin for path. An empty origin removes the entry.
func (s Store) StoreOrigin(path, origin string) {
	if s.LookupOrigin(path) == origin {
		return
	}
	entries := slices.DeleteFunc(slices.Clone(s.values.StringList(keyOrigins)), func(entry string) bool {
		_, file, _ := strings.Cut(entry, " ")
		return file == path
	})
	if origin != "" {
		entries = slices.Insert(entries, 0, origin+" "+path)
	}
	s.values.SetStringList(keyOrigins, entries[:min(len(entries), maxOrigins)])
}
