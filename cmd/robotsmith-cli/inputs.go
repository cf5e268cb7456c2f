package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"robotsmith/core/diff"
	"robotsmith/core/fileio"
	"robotsmith/core/livesite"
	"robotsmith/core/robots"
)

// claimStdin returns standard input, or an error if another argument has already claimed it.
func (c *console) claimStdin() (io.Reader, error) {
	if c.isStdinClaimed {
		return nil, errors.New("only one input can be - (standard input)")
	}
	c.isStdinClaimed = true
	return c.stdin, nil
}

// formatInputName returns the name of the input at path for use in messages.
func formatInputName(path string) string {
	if path == stdinPath {
		return "standard input"
	}
	return path
}

// readInput reads the robots.txt at path, which may be "-" or a glob.
func (c *console) readInput(path string) (fileio.Content, error) {
	if path == stdinPath {
		stdin, err := c.claimStdin()
		if err != nil {
			return fileio.Content{}, err
		}
		return fileio.ReadFrom(stdin, formatInputName(path))
	}
	path, err := expandSinglePath(path)
	if err != nil {
		return fileio.Content{}, err
	}
	c.inputPaths = append(c.inputPaths, path)
	content, err := fileio.Read(path)
	if errors.Is(err, fs.ErrNotExist) && strings.Contains(path, "://") {
		err = fmt.Errorf("%w\nOnly check fetches from a site; other commands take a file on this computer", err)
	}
	return content, err
}

// readContent calls readInput and warns if the file is UTF-16, which crawlers cannot read.
func (c *console) readContent(path string) (fileio.Content, error) {
	content, err := c.readInput(path)
	if err == nil && content.Encoding == fileio.UTF16 {
		c.warnf("%s is UTF-16, which crawlers cannot read. Save it as UTF-8; these results are for the saved file.", formatInputName(path))
	}
	return content, err
}

// readRobots calls readContent and parses the text. Its callers print no findings, so it warns if
// the file is an HTML page.
func (c *console) readRobots(path string) (*robots.File, error) {
	content, err := c.readContent(path)
	if err != nil {
		return nil, err
	}
	file := robots.Parse(content.Text)
	c.warnOfWebPage(path, file)
	return file, nil
}

// readForComparison reads a robots.txt with its encoding, which a comparison takes into account.
func (c *console) readForComparison(path string) (diff.StoredFile, error) {
	content, err := c.readInput(path)
	if err != nil {
		return diff.StoredFile{}, err
	}
	stored := diff.StoredFile{File: robots.Parse(content.Text), Encoding: content.Encoding}
	if err := livesite.CheckSavedCopy(stored.File); err != nil {
		return diff.StoredFile{}, fmt.Errorf("%s is not the site's robots.txt: %w", formatInputName(path), err)
	}
	if !stored.IsReadable() {
		c.warnf("%s is UTF-16, which crawlers cannot read. Save it as UTF-8.", formatInputName(path))
	}
	c.warnOfWebPage(path, stored.File)
	return stored, nil
}

func (c *console) warnOfWebPage(path string, file *robots.File) {
	if file.IsWebPage() {
		c.warnf("%s is a web page, not a robots.txt. Only the lines of it that are free of markup count.", formatInputName(path))
	}
}
