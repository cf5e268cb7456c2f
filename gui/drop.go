package gui

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"robotsmith/core/accesslog"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/gui/session/persistence"
)

// HandleDrop opens a dropped robots.txt, and passes other files to the site panes.
func (w *Window) HandleDrop(_ fyne.Position, uris []fyne.URI) {
	if w.Dialogs.IsOpen() {
		return
	}
	w.jobs.NewJob().Start(func(context.Context) func() {
		var documents, others []string
		for _, uri := range uris {
			if path := filepath.FromSlash(uri.Path()); isDocument(path) {
				documents = append(documents, path)
			} else {
				others = append(others, path)
			}
		}
		return func() { w.openDropped(documents, others) }
	})
}

// openDropped opens the document first, because that switches to the site that others belong to.
func (w *Window) openDropped(documents, others []string) {
	if len(documents) == 0 {
		w.openSiteFiles(others)
		return
	}
	w.Session.OpenPathThen(documents[0], func() {
		if len(documents) > 1 {
			w.Status.ShowMessage("A window holds one robots.txt, so only the first was opened.")
		}
		w.openSiteFiles(others)
	})
}

// isDocument reports whether path is a robots.txt rather than a list or a log, by its name or first
// lines. An unreadable file counts as one, so that opening it shows the error.
func isDocument(path string) bool {
	if isDirectory(path) {
		return false
	}
	if strings.EqualFold(filepath.Base(path), persistence.DefaultName) || fileio.CheckRegular(path) != nil {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	head, err := fileio.ReadFrom(io.LimitReader(file, 64<<10), path)
	if err != nil {
		return false // gzip and xlsx are binary
	}
	return robots.Parse(head.Text).LooksLikeRobots()
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// openSiteFiles opens all logs and directories in paths together, and the first URL list.
func (w *Window) openSiteFiles(paths []string) {
	w.Session.NewSiteJob().Start(func(context.Context) func() {
		var lists, logs []string
		for _, path := range paths {
			if isDirectory(path) || accesslog.IsLog(path) {
				logs = append(logs, path)
			} else {
				lists = append(lists, path)
			}
		}
		return func() {
			if len(logs) > 0 {
				w.Panes.Logs.Load(logs)
			}
			if len(lists) > 1 {
				w.Status.ShowMessage("Many URLs holds one list, so only the first was opened. A sitemap index loads its parts itself.")
			}
			if len(lists) > 0 {
				w.Panes.URLs.OpenPath(lists[0])
			}
		}
	})
}
