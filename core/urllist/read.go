package urllist

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/sitemap"
	"robotsmith/core/spreadsheet"
)

// ErrNoURLs is returned, wrapped, for an input without URLs.
var ErrNoURLs = errors.New("the input contains no URLs")

var errLegacyExcel = errors.New("the input is an old Excel file (.xls) or is password-protected; save it as .xlsx or CSV")

// Options adjust how a list is read.
type Options struct {
	// Column picks the URL column of a table, by heading, letter or number.
	// Without it, a table with several gives a *ColumnError.
	Column string
	// Weight selects the weight column by heading, letter, number or metric, such as "clicks". By
	// default it is the column with the highest-priority metric. See also NoWeight.
	Weight string
	// Decimal resolves ambiguous weights such as "1.234".
	Decimal spreadsheet.Decimal
	// ExtraURLs are prepended to the input's URLs, and parsed as by NewList.
	ExtraURLs []string
	Progress  fileio.Progress
}

// ReadFile reads a plain list, a CSV, TSV or xlsx table, a zip of tables, or a sitemap, optionally
// gzipped. The format is detected from the content. The parts of a sitemap index are loaded from
// its directory.
func ReadFile(ctx context.Context, path string, options Options) (*List, error) {
	file, err := fileio.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readList(ctx, file, path, filepath.Dir(path), options)
}

// Read is like ReadFile for an input that has no directory, such as pasted text.
func Read(ctx context.Context, r io.Reader, name string, options Options) (*List, error) {
	return readList(ctx, r, name, "", options)
}

// NewList returns a list of the given URLs. As in the URL tester, any text is accepted as a path.
func NewList(name string, texts ...string) (*List, error) {
	b := newBuilder(name)
	if err := b.addExtraURLs(texts); err != nil {
		return nil, err
	}
	return b.buildList()
}

func (b *builder) addExtraURLs(texts []string) error {
	for _, text := range texts {
		u, err := robots.ParseURL(text)
		if err == nil {
			err = b.add(strings.TrimSpace(text), u.Host, rowAssertion{})
		}
		if err != nil {
			return fmt.Errorf("cannot test %.100q: %w", text, err)
		}
	}
	return nil
}

// loader reads one input, with any sitemap parts, into a builder.
type loader struct {
	*builder
	ctx               context.Context
	options           Options
	decompressedBytes int64         // total over all files read so far
	parts             []sitemapPart // the sitemaps listed in the indexes read so far
	indexDepth        int           // the number of indexes above the current sitemap
}

func readList(ctx context.Context, r io.Reader, name, directory string, options Options) (*List, error) {
	l := &loader{builder: newBuilder(filepath.Base(name)), ctx: ctx, options: options}
	if err := l.addExtraURLs(options.ExtraURLs); err != nil {
		return nil, err
	}
	l.list.extraCount = l.list.count
	err := l.loadInput(r)
	if err == nil {
		err = l.loadParts(directory)
	}
	if err == nil {
		err = l.checkRequestedWeight(options.Weight)
	}
	var list *List
	if err == nil {
		list, err = l.buildList()
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return list, nil
}

func (l *loader) loadInput(r io.Reader) error {
	content, size, err := l.openInput(r, l.options.Progress)
	switch {
	case err != nil:
		return err
	case fileio.HasPrefix(content, zipMagic):
		return l.readArchive(r, content, size)
	case fileio.HasPrefix(content, oleMagic):
		return errLegacyExcel
	}
	text, head, err := fileio.DecodeText(content)
	switch {
	case err != nil:
		return err
	case !sitemap.IsXML(head) && size.lineCount > maxURLs+spreadsheet.MaxHeadRows:
		return errTooManyURLs
	case size.isDecompressionBomb():
		return fileio.ErrDecompressionBomb
	case sitemap.IsXML(head):
		return l.readSitemap(text, head, "line")
	}
	l.expectedRows = size.lineCount + 1
	return l.readText(text, head, l.list.Name, l.options.Column)
}
