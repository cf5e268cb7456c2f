package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"robotsmith/core/audit"
	"robotsmith/core/fileio"
	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
)

// Settings is the content of site.toml.
type Settings struct {
	Origin   string `toml:"address"`
	Client   string `toml:"client,omitempty"`
	Platform string `toml:"platform,omitempty"` // a key of package platform
	// Exempt excludes the site from every Rollout.
	Exempt bool `toml:"exempt,omitempty"`
	// Exceptions override the default policy.
	Exceptions policy.Spec `toml:"exceptions,omitempty"`
}

type settingsFile struct {
	header
	Settings
}

// A Site is one site of a workspace. It holds no file content, so thousands fit in memory.
type Site struct {
	Name string // of its directory
	Settings
	dir string
}

// LoadError describes an entry of the workspace that could not be loaded.
type LoadError struct {
	Name    string `json:"name"`
	Message string `json:"problem"`
	client  string // "" if it could not be read
}

// ListSites returns the sites sorted by name, and the entries that could not be loaded.
func (f *Workspace) ListSites() (sites []Site, loadErrors []LoadError, err error) {
	entries, err := os.ReadDir(f.dir)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the folder: %w", err)
	}
	names := map[string]string{} // by origin
	for _, found := range MapConcurrently(context.Background(), entries, getWorkerCount(), nil, f.readEntry) {
		site, err := found.site, found.err
		if site.Name == "" {
			continue
		}
		if err == nil && names[site.Origin] != "" {
			err = fmt.Errorf("the site has the same address as %s", names[site.Origin])
		}
		if err != nil {
			loadErrors = append(loadErrors, LoadError{Name: site.Name, Message: err.Error(), client: site.Client})
			continue
		}
		names[site.Origin] = site.Name
		sites = append(sites, site)
	}
	return sites, loadErrors, nil
}

// siteEntry is zero for a directory entry that is not a site.
type siteEntry struct {
	site Site
	err  error
}

func (f *Workspace) readEntry(entry fs.DirEntry) siteEntry {
	site := f.newSite(entry.Name())
	if strings.HasPrefix(site.Name, ".") || !fileio.Exists(site.joinPath(settingsFileName)) && !fileio.Exists(site.DraftPath()) {
		return siteEntry{}
	}
	err := site.readSettings()
	if !entry.IsDir() {
		err = errors.New("the site's folder is a symbolic link, and Robotsmith does not write through links")
	}
	return siteEntry{site: site, err: err}
}

func (f *Workspace) newSite(name string) Site {
	return Site{Name: name, dir: filepath.Join(f.dir, name)}
}

// FindSiteByDraft returns the site whose draft is at draftPath, if that is in a workspace.
func FindSiteByDraft(draftPath string) (site Site, ok bool) {
	dir := filepath.Dir(draftPath)
	site = Site{Name: filepath.Base(dir), dir: dir}
	ok = filepath.Base(draftPath) == draftFileName && site.readSettings() == nil
	return site, ok
}

func (s *Site) readSettings() error {
	var stored settingsFile
	err := readTOML(s.joinPath(settingsFileName), &stored)
	s.Settings = stored.Settings
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("the site's folder has no site.toml; add the site by its address, and its robots.txt is kept")
	}
	if err != nil {
		return err
	}
	if err := s.normalize(); err != nil {
		return fmt.Errorf("%s: %w", settingsFileName, err)
	}
	return nil
}

// normalize converts the values to canonical form, or returns an error for an invalid one.
func (s *Settings) normalize() error {
	s.Client = strings.TrimSpace(strings.ToValidUTF8(s.Client, "\uFFFD"))
	origin, err := ParseOrigin(s.Origin)
	if err != nil {
		return err
	}
	s.Origin = origin
	if s.Platform != "" {
		target, err := platform.Lookup(s.Platform)
		if err != nil {
			return err
		}
		s.Platform = target.Key
	}
	_, _, err = s.Exceptions.BuildPolicy()
	return err
}

func (s Site) writeSettings() error {
	return writeTOML(s.joinPath(settingsFileName), settingsFile{Format: FormatVersion, Settings: s.Settings})
}

// UpdateSettings rereads site's settings, calls change on them, and stores the result.
func (f *Workspace) UpdateSettings(ctx context.Context, site Site, change func(*Settings)) error {
	return f.withLock(ctx, func() error {
		if err := site.readSettings(); err != nil {
			return err
		}
		change(&site.Settings)
		if err := site.normalize(); err != nil {
			return err
		}
		if err := validateSpec(ctx, site.Exceptions); err != nil {
			return err
		}
		return site.writeSettings()
	})
}

// RemovedDirectoryName is the subdirectory of the workspace that Remove moves sites to.
const RemovedDirectoryName = ".removed"

// Remove moves site to RemovedDirectoryName. It deletes nothing.
func (f *Workspace) Remove(ctx context.Context, site Site) error {
	return f.withLock(ctx, func() error {
		removedDir := filepath.Join(f.dir, RemovedDirectoryName)
		if err := os.MkdirAll(removedDir, 0o777); err != nil {
			return err
		}
		name := findUnusedName(site.Name, func(name string) bool { return !fileio.Exists(filepath.Join(removedDir, name)) })
		return fileio.Rename(site.dir, filepath.Join(removedDir, name))
	})
}

// findUnusedName returns name, with a numeric suffix if isFree rejects it.
func findUnusedName(name string, isFree func(string) bool) string {
	candidate := name
	for n := 2; !isFree(candidate); n++ {
		candidate = fmt.Sprintf("%s-%d", name, n)
	}
	return candidate
}

func (s Site) joinPath(name string) string { return filepath.Join(s.dir, name) }

// DraftPath returns the absolute path of the draft.
func (s Site) DraftPath() string { return s.joinPath(draftFileName) }

// RelativeDraftPath returns the draft's slash-separated path relative to the workspace.
func (s Site) RelativeDraftPath() string { return path.Join(s.Name, draftFileName) }

// Label returns the origin for display, without "https://".
func (s Site) Label() string { return strings.TrimPrefix(s.Origin, "https://") }

// Target returns the fetch target for the site's origin.
func (s Site) Target() livesite.Target {
	target, _ := livesite.ParseTarget(s.Origin) // normalize has validated it
	return target
}

// errNoDraft reports a site whose file was never fetched, or whose draft was deleted.
var errNoDraft = errors.New("the site has no draft")

func (s Site) readDraft() (fileio.Content, *robots.File, error) {
	content, err := fileio.ReadRegular(s.DraftPath())
	if errors.Is(err, fs.ErrNotExist) {
		return content, nil, errNoDraft
	}
	if err != nil {
		return content, nil, fmt.Errorf("the draft cannot be read: %w", unwrapAll(err))
	}
	return content, robots.Parse(content.Text), nil
}

// unwrapAll returns the innermost error. That drops the file path, which a client's report must not
// contain.
func unwrapAll(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// ListClients returns the distinct client names in rows, sorted.
func ListClients(rows []Row) []string {
	var names []string
	for _, row := range rows {
		if row.Client != "" {
			names = append(names, row.Client)
		}
	}
	slices.SortStableFunc(names, compareFolded)
	return slices.CompactFunc(names, strings.EqualFold)
}

func compareFolded(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }

// ListMisspeltTokens returns a warning for each name in the site's exceptions that is probably a
// misspelt crawler token. Such an exception has no effect on the intended crawler.
func (s Site) ListMisspeltTokens() []string {
	exceptions, _, _ := s.Exceptions.BuildPolicy() // normalize has validated them
	var warnings []string
	for _, token := range slices.Sorted(maps.Keys(exceptions.Crawlers)) {
		if intended := audit.FindIntendedCrawler(token); intended != nil {
			warnings = append(warnings, fmt.Sprintf("%s names %s, which is not a known crawler. Did you mean %s?", settingsFileName, token, intended.Token))
		}
	}
	return warnings
}
