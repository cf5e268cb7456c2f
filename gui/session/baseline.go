package session

import (
	"context"
	"path/filepath"

	"robotsmith/core/fileio"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/gui/job"
)

// A baseline is a file that the user selected to compare the draft with. The zero value means the
// document's original text.
type baseline struct {
	file     *robots.File
	encoding fileio.Encoding
	name     string
	// The baseline is updated when its source changes: the latest response, or a file on disk.
	isFetched bool
	path      string
	hash      fileio.ContentHash
}

// A BaselineSelector sets the file that a session compares its draft with.
type BaselineSelector struct {
	session *Session
	job     *job.Job // reads the baseline file
}

// SetFile sets file as the baseline, with name as its display name.
func (b *BaselineSelector) SetFile(name string, file *robots.File) {
	b.setBaseline(baseline{file: file, name: name})
}

// SetPath sets the file at path as the baseline.
func (b *BaselineSelector) SetPath(path string) {
	b.session.readRobotsFile(b.job, path, func(content fileio.Content) {
		b.job.Start(func(context.Context) func() {
			selected := baseline{
				file:     robots.Parse(content.Text),
				encoding: content.Encoding,
				name:     filepath.Base(path),
				path:     path,
				hash:     content.Hash,
			}
			return func() { b.setBaseline(selected) }
		})
	})
}

// refreshFile reads the file of SetPath again if it has changed.
func (b *BaselineSelector) refreshFile() {
	selected := b.session.site.baseline
	if selected.path == "" || b.job.Running() {
		return
	}
	b.job.Start(func(context.Context) func() {
		if !fileio.HasChanged(selected.path, selected.hash) {
			return nil
		}
		return func() { b.SetPath(selected.path) }
	})
}

// SetFetched sets the live file, without Cloudflare's additions, as the baseline. Each
// later fetch updates it.
func (b *BaselineSelector) SetFetched() {
	fetch := b.session.site.Fetch
	if fetch.File() == nil {
		return
	}
	name := "the file on " + sanitize.FormatExcerpt(fetch.Target.Page.Host, 60)
	b.setBaseline(baseline{file: platform.SplitCloudflare(fetch.File()).SiteFile, name: name, isFetched: true})
}

// updateAfterFetch updates or resets a baseline that tracks the live file.
func (b *BaselineSelector) updateAfterFetch() {
	switch {
	case !b.session.site.baseline.isFetched:
	case b.session.site.Fetch.File() != nil:
		b.SetFetched()
	default:
		b.Reset()
		b.session.ShowStatus("This fetch brought no file, so Changes no longer compares with the published one.")
	}
}

// Reset resets the baseline to the document's original text.
func (b *BaselineSelector) Reset() { b.setBaseline(baseline{}) }

func (b *BaselineSelector) setBaseline(selected baseline) {
	b.job.Cancel()
	b.session.site.baseline = selected
	b.session.reanalyze()
}
