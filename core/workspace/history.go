package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"robotsmith/core/diff"
	"robotsmith/core/fileio"
	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// A version's file name is its time in UTC, without colons, which Windows forbids.
const (
	versionTimeLayout = "2006-01-02T150405Z"
	versionSuffix     = ".txt"
	noFileSuffix      = "-no-file.txt"
)

// A Version is one stored copy of a site's live file.
type Version struct {
	Time   time.Time // when it was first seen
	NoFile bool      // the site responded with 404 or 410
	path   string
}

// ListVersions returns the stored versions, oldest first.
func (s Site) ListVersions() ([]Version, error) {
	entries, err := os.ReadDir(s.joinPath(historyDirectoryName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the site's history cannot be read: %w", unwrapAll(err))
	}
	var versions []Version
	for _, entry := range entries {
		timestamp, noFile := strings.CutSuffix(entry.Name(), noFileSuffix)
		versionTime, err := time.Parse(versionTimeLayout, strings.TrimSuffix(timestamp, versionSuffix))
		if err == nil {
			versions = append(versions, Version{Time: versionTime, NoFile: noFile, path: filepath.Join(s.joinPath(historyDirectoryName), entry.Name())})
		}
	}
	return versions, nil
}

// Read returns the response body without decoding it. With NoFile, the file is empty.
func (v Version) Read() (*robots.File, error) {
	text, err := readBytes(v.path)
	if err != nil {
		return nil, fmt.Errorf("the published copy %s cannot be read: %w", filepath.Base(v.path), unwrapAll(err))
	}
	return robots.Parse(text), nil
}

func readBytes(path string) (string, error) {
	if err := fileio.CheckRegular(path); err != nil {
		return "", err
	}
	file, err := fileio.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, fileio.MaxFileSize))
	return string(data), err
}

// readLatestVersion returns the last version and its file, which is nil if there is none.
func (s Site) readLatestVersion() (Version, *robots.File, error) {
	versions, err := s.ListVersions()
	for _, version := range slices.Backward(versions) {
		// Version 1.2.0 stored firewalls' pages as versions.
		if file, err := version.Read(); err != nil || livesite.CheckSavedCopy(file) == nil {
			return version, file, err
		}
	}
	return Version{}, nil, err
}

// addVersion stores text as v, with a time after last's, even within the same second or after the
// clock was set back.
func (s Site) addVersion(v, last Version, text string) error {
	versionTime := v.Time.UTC().Truncate(time.Second)
	if !versionTime.After(last.Time) {
		versionTime = last.Time.Add(time.Second)
	}
	name := versionTime.Format(versionTimeLayout) + versionSuffix
	if v.NoFile {
		name = versionTime.Format(versionTimeLayout) + noFileSuffix
	}
	if err := os.Mkdir(s.joinPath(historyDirectoryName), 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return fileio.Save(filepath.Join(s.joinPath(historyDirectoryName), name), text)
}

// ExtractDraft returns the text of live without Cloudflare's lines. It returns "" for content that
// is not a robots.txt, such as an HTML page.
func ExtractDraft(live *robots.File) string {
	content, err := fileio.ReadFrom(strings.NewReader(live.Text()), draftFileName)
	file := robots.Parse(content.Text)
	if err != nil || file.IsWebPage() {
		return ""
	}
	return platform.SplitCloudflare(file).SiteFile.Text()
}

// An Event is a version, and what it changed.
type Event struct {
	Version
	File          *robots.File // nil if it cannot be read
	AccessChanged bool
	Sentences     []diff.Sentence // at least one
}

// BuildTimeline describes the changes in the last limit versions, newest first. omittedCount is the
// number of older versions.
func (s Site) BuildTimeline(ctx context.Context, limit int) (events []Event, omittedCount int, err error) {
	versions, err := s.ListVersions()
	if err != nil {
		return nil, 0, err
	}
	omittedCount = max(0, len(versions)-limit)
	var before Event
	if omittedCount > 0 {
		before.Version = versions[omittedCount-1]
		before.File, _ = before.Read() // if unreadable, the next version counts as the first
	}
	for _, version := range versions[omittedCount:] {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		file, err := version.Read()
		if err != nil {
			readFailure := diff.Sentence{Category: diff.CategoryUndecided, Subject: "Damaged", Text: sanitize.Escape(err.Error()) + "."}
			events = append(events, Event{Version: version, Sentences: []diff.Sentence{readFailure}})
			continue
		}
		before = buildEvent(ctx, before, version, file)
		events = append(events, before)
	}
	slices.Reverse(events)
	return events, omittedCount, ctx.Err()
}

func buildEvent(ctx context.Context, before Event, version Version, file *robots.File) Event {
	event := Event{Version: version, File: file}
	addSentence := func(subject, text string) {
		event.Sentences = append(event.Sentences, diff.Sentence{Category: diff.CategoryNote, Subject: subject, Text: text})
	}
	if before.File == nil {
		addSentence("First copy", "this is what the site served when it was first checked.")
	}
	switch {
	case version.NoFile:
		addSentence("No file", "the site has no robots.txt, so crawlers may fetch anything.")
	case file.IsWebPage():
		addSentence("A web page", "the site answers with one in place of robots.txt.")
	case fileio.DetectEncoding(file.Text()) == fileio.UTF16:
		addSentence("UTF-16", "crawlers cannot read the file in this encoding.")
	}
	if before.File == nil {
		return event
	}
	if platform.SplitCloudflare(before.File).AddedText != platform.SplitCloudflare(file).AddedText {
		addSentence("Cloudflare", "the lines that it adds have changed.")
	}
	effect := diff.Compare(ctx, before.File, file)
	event.AccessChanged = effect.Equivalence != robots.Same
	event.Sentences = append(event.Sentences, effect.Sentences...)
	return event
}

// DescribeChanges returns the sentences that describe a change, without those about unchanged
// access.
func (e Event) DescribeChanges() []string {
	var descriptions []string
	for _, sentence := range e.Sentences {
		if sentence.Category != diff.CategoryUnchanged && sentence.Category != diff.CategoryNote {
			descriptions = append(descriptions, sentence.String())
		}
	}
	for _, sentence := range e.Sentences {
		if sentence.Category == diff.CategoryNote {
			descriptions = append(descriptions, sentence.String())
		}
	}
	return descriptions
}
