package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
)

// An AddRequest describes a site to add.
type AddRequest struct {
	Origin, Client string
	// DraftPath is a robots.txt to copy as the draft. If it is "", the site's first check creates
	// the draft.
	DraftPath string
}

// AddResult is the result of an AddRequest.
type AddResult struct {
	AddRequest
	Site          Site
	AlreadyExists bool // the existing site was left unchanged
	Err           error
}

// Add adds sites without fetching them. A rejected request does not stop the others.
func (f *Workspace) Add(ctx context.Context, requests []AddRequest) ([]AddResult, error) {
	var results []AddResult
	err := f.withLock(ctx, func() error {
		sites, _, err := f.ListSites()
		if err != nil {
			return err
		}
		known := map[string]Site{}
		for _, site := range sites {
			known[site.Origin] = site
		}
		for _, request := range requests {
			if err := ctx.Err(); err != nil {
				return err
			}
			added := f.add(request, known)
			if added.Err == nil {
				known[added.Site.Origin] = added.Site
			}
			results = append(results, added)
		}
		return nil
	})
	return results, err
}

func (f *Workspace) add(request AddRequest, known map[string]Site) AddResult {
	settings := Settings{Origin: request.Origin, Client: request.Client}
	if err := settings.normalize(); err != nil {
		return AddResult{AddRequest: request, Err: err}
	}
	if site, ok := known[settings.Origin]; ok {
		return AddResult{AddRequest: request, Site: site, AlreadyExists: true}
	}
	if defaultSite := f.newSite(buildDirectoryName(settings.Origin)); fileio.Exists(defaultSite.joinPath(settingsFileName)) {
		// The unreadable site may have this origin, and would then be added twice.
		if err := defaultSite.readSettings(); err != nil {
			return AddResult{AddRequest: request, Err: fmt.Errorf("the folder %s already exists and must be repaired first: %w", defaultSite.Name, err)}
		}
	}
	site := f.newSite(findUnusedName(buildDirectoryName(settings.Origin), func(name string) bool {
		return f.newSite(name).isDirectoryAvailable(request)
	}))
	site.Settings = settings
	return AddResult{AddRequest: request, Site: site, Err: site.create(request.DraftPath)}
}

// isDirectoryAvailable reports whether the site's directory does not exist, or has no settings and
// no robots.txt that request would replace.
func (s Site) isDirectoryAvailable(request AddRequest) bool {
	info, err := os.Lstat(s.dir)
	if err != nil {
		return true
	}
	canKeepDraft := request.DraftPath == "" || !fileio.Exists(s.DraftPath()) || fileio.IsSameFile(request.DraftPath, s.DraftPath())
	return info.IsDir() && !fileio.Exists(s.joinPath(settingsFileName)) && canKeepDraft
}

func (s Site) create(draftFile string) error {
	var draft *robots.File
	if draftFile != "" {
		content, err := fileio.ReadRegular(draftFile)
		if err != nil {
			return err
		}
		draft = robots.Parse(content.Text)
		if draft.IsWebPage() {
			return errors.New("the file is a web page, not a robots.txt")
		}
	}
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return err
	}
	if draft != nil && !fileio.Exists(s.DraftPath()) {
		if err := fileio.Save(s.DraftPath(), platform.SplitCloudflare(draft).SiteFile.Text()); err != nil {
			return err
		}
	}
	return s.writeSettings()
}

// ListAddedSites returns the newly created sites in results.
func ListAddedSites(results []AddResult) []Site {
	var sites []Site
	for _, added := range results {
		if added.Err == nil && !added.AlreadyExists {
			sites = append(sites, added.Site)
		}
	}
	return sites
}

// NewFileAddRequest returns a request for the robots.txt at path. Its Origin is inferred from the
// file name, the directory name or the Sitemap lines, and may be "".
func NewFileAddRequest(path string) AddRequest {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".txt"), ".robots")
	guesses := []string{name, filepath.Base(filepath.Dir(path))}
	if content, err := fileio.ReadRegular(path); err == nil {
		guesses = append(guesses, robots.Parse(content.Text).InferSitemapHost())
	}
	for _, guess := range guesses {
		if origin, ok := guessOrigin(guess); ok {
			return AddRequest{Origin: origin, DraftPath: path}
		}
	}
	return AddRequest{DraftPath: path}
}

// FindFiles returns a request for each robots.txt under root, at most three directories deep,
// including files named like example.com.txt.
func FindFiles(ctx context.Context, root string) ([]AddRequest, error) {
	const maxDepth = 3
	var found []AddRequest
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case err != nil:
			return fs.SkipDir
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || strings.Count(name, "/") >= maxDepth):
			return fs.SkipDir
		}
		path := filepath.Join(root, name)
		if !entry.IsDir() && isRobotsFile(path) {
			found = append(found, NewFileAddRequest(path))
		}
		return ctx.Err()
	})
	return found, err
}

func isRobotsFile(path string) bool {
	stem, isText := strings.CutSuffix(strings.ToLower(filepath.Base(path)), ".txt")
	if _, isHostName := guessOrigin(stem); isText && isHostName {
		content, err := fileio.ReadRegular(path)
		return err == nil && robots.Parse(content.Text).LooksLikeRobots()
	}
	return isText && stem == "robots"
}
