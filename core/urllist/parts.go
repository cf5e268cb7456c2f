package urllist

import (
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/sitemap"
	"robotsmith/core/spreadsheet"
)

var (
	errPartNotFound = errors.New("no file of that name is in the index's directory")
	errNoDirectory  = errors.New("open the index as a file, with its parts in the same directory")
	errSameName     = errors.New("the file of that name was already read for another URL")
)

// A sitemapPart is a sitemap listed in a sitemap index.
type sitemapPart struct {
	url        string
	indexDepth int // the number of indexes above it
}

// loadParts reads the sitemaps listed in an index from directory, never from the network. A part
// may itself be an index.
func (l *loader) loadParts(directory string) error {
	urls := map[string]bool{}
	loaded := map[string]bool{l.list.Name: true}
	for i := 0; i < len(l.parts) && l.ctx.Err() == nil; i++ {
		rawURL := l.parts[i].url
		l.indexDepth = l.parts[i].indexDepth
		if urls[rawURL] {
			continue
		}
		urls[rawURL] = true
		l.options.Progress.Report(int64(i), int64(len(l.parts)))
		name, err := findPart(directory, rawURL)
		if err == nil && loaded[name] {
			err = errSameName
		} else if err == nil {
			loaded[name] = true
			err = l.loadPart(directory, name)
		}
		if fileio.IsLimitError(err) {
			return err
		}
		if err != nil {
			l.list.FailedSitemaps.Add(fileio.Position{}, rawURL, err)
		}
	}
	return nil
}

// findPart finds the file for rawURL in directory. It tries the names that a download or a site
// build produces: with or without leading path segments, the query and ".gz".
func findPart(directory, rawURL string) (string, error) {
	if directory == "" {
		return "", errNoDirectory
	}
	u, _ := robots.ParseURL(rawURL)
	path, query, hasQuery := strings.Cut(u.Path, "?")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	segments := strings.Split(path, "/")
	const maxSegments = 4 // three directories and the file name
	for i := max(1, len(segments)-maxSegments); i < len(segments); i++ {
		name := filepath.Join(segments[i:]...)
		names := []string{name, name + ".gz", strings.TrimSuffix(name, ".gz")}
		if hasQuery {
			names = slices.Insert(names, 0, name+"?"+query)
		}
		for _, name := range names {
			if filepath.IsLocal(name) && fileio.CheckRegular(filepath.Join(directory, name)) == nil {
				return filepath.Clean(name), nil
			}
		}
	}
	return "", errPartNotFound
}

func (l *loader) loadPart(directory, name string) error {
	file, err := os.OpenInRoot(directory, name) // rejects a symlink that escapes directory
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	return l.readPart(file, name)
}

// readPart reads a sitemap in XML or in plain text, gzipped or not.
func (l *loader) readPart(r io.Reader, name string) error {
	content, size, err := l.openInput(r, nil)
	if err != nil {
		return err
	}
	text, head, err := fileio.DecodeText(content)
	switch {
	case err != nil:
		return err
	case size.isDecompressionBomb():
		return fileio.ErrDecompressionBomb
	case sitemap.IsXML(head):
		return l.readSitemap(text, head, name+", line")
	case !fileio.HasHTTPScheme(fileio.TrimInvisible(head)):
		return sitemap.ErrNotSitemap
	}
	forEachRow := spreadsheet.NewLineTable(text)
	return forEachRow(func(r spreadsheet.Row) error {
		return l.addPage(r.Cell(0), fileio.Position{Unit: name + ", line", Number: r.Number})
	})
}
