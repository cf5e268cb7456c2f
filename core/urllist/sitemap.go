package urllist

import (
	"cmp"
	"errors"
	"io"

	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/sitemap"
)

const (
	// maxParts is the protocol's limit on the sitemaps in an index.
	maxParts = 50_000
	// maxIndexDepth stops an unbounded chain of dynamically generated indexes.
	maxIndexDepth = 5
)

var (
	errNestedIndexes = errors.New("sitemap index nesting exceeds the limit of 5 levels, so this index's parts were not read")
	errNoLocation    = errors.New("the entry has no URL")
	errTooManyParts  = fileio.LimitError("the sitemap index exceeds the limit of 50,000 sitemaps")
)

// readSitemap adds the pages of a sitemap or a feed, and queues the parts of an index.
func (l *loader) readSitemap(text io.Reader, head, unit string) error {
	l.list.IsSitemap = true
	return sitemap.Parse(text, head, func(entry sitemap.Entry) error {
		position := fileio.Position{Unit: unit, Number: entry.Line}
		switch {
		case entry.EmptyElement != "":
			return l.rejectRow(position, "<"+entry.EmptyElement+">", errNoLocation)
		case entry.IsSitemap:
			return l.addPart(entry.URL, position)
		}
		return l.addPage(entry.URL, position)
	})
}

func (l *loader) addPage(rawURL string, position fileio.Position) error {
	u, err := parseLocation(rawURL)
	if err != nil {
		return l.rejectURL(rawURL, position, err)
	}
	return l.add(rawURL, u.Host, rowAssertion{})
}

func (l *loader) addPart(rawURL string, position fileio.Position) error {
	if _, err := parseLocation(rawURL); err != nil {
		return l.rejectURL(rawURL, position, err)
	}
	if len(l.parts) == maxParts {
		return errTooManyParts
	}
	if l.indexDepth == maxIndexDepth {
		return errNestedIndexes
	}
	l.parts = append(l.parts, sitemapPart{url: rawURL, indexDepth: l.indexDepth + 1})
	return nil
}

func (l *loader) rejectURL(rawURL string, position fileio.Position, reason error) error {
	if fileio.IsLimitError(reason) {
		return reason
	}
	return l.rejectRow(position, cmp.Or(rawURL, "<loc>"), reason)
}

// parseLocation reads the text of a <loc>, or a line of a sitemap in plain text.
func parseLocation(rawURL string) (robots.URL, error) {
	u, kind, err := classifyCell(rawURL)
	switch {
	case len(rawURL) > fileio.MaxLineLength:
		return u, fileio.ErrLineTooLong
	case rawURL == "":
		return u, errNoLocation
	case err == nil && kind < relativeURL:
		return u, errNotURL
	}
	return u, err
}
