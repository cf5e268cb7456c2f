package urllist

import (
	"bytes"
	"context"
	"fmt"

	"robotsmith/core/fileio"
	"robotsmith/core/sanitize"
)

// A FetchFunc returns the body of the sitemap at rawURL.
type FetchFunc func(ctx context.Context, rawURL string) ([]byte, error)

// SitemapResult is the result of reading one of the URLs given to ReadSitemaps.
type SitemapResult struct {
	URL string
	// Rows StartRow to EndRow, exclusive, came from this sitemap and its parts.
	StartRow, EndRow int
	Err              error // set if the sitemap could not be read completely
	FailedPartCount  int   // the number of its parts that could not be read
}

// Sitemaps is the result of ReadSitemaps.
type Sitemaps struct {
	Results []SitemapResult
	// List contains the URLs of all sitemaps. If there are none, it is nil and EmptyErr gives the
	// reason.
	List           *List
	EmptyErr       error
	FailedSitemaps fileio.RecordErrors // the sitemaps and parts that could not be read
}

// ReadSitemaps fetches and reads the sitemaps at urls and the parts of each index. Each URL is
// fetched once. The error is ctx.Err() or wraps a fileio.LimitError.
func ReadSitemaps(ctx context.Context, name string, urls []string, fetch FetchFunc, progress fileio.Progress) (*Sitemaps, error) {
	l := &loader{builder: newBuilder(name), ctx: ctx}
	l.list.IsSitemap = true
	var all []SitemapResult
	requested := map[string]bool{}
	for _, rawURL := range urls {
		if !requested[rawURL] {
			all = append(all, SitemapResult{URL: rawURL})
		}
		requested[rawURL] = true
	}
	nextPart := 0
	for i := range all {
		result := &all[i]
		result.StartRow = l.list.count
		result.Err = l.fetchPart(sitemapPart{url: result.URL}, fetch)
		if l.isFatal(result.Err) {
			return nil, l.wrapFatalError(result.URL, result.Err)
		}
		for ; nextPart < len(l.parts); nextPart++ {
			progress.Report(int64(i+1+nextPart), int64(len(all)+len(l.parts)))
			rawURL := l.parts[nextPart].url
			if requested[rawURL] {
				continue
			}
			requested[rawURL] = true
			err := l.fetchPart(l.parts[nextPart], fetch)
			if l.isFatal(err) {
				return nil, l.wrapFatalError(rawURL, err)
			}
			if err != nil {
				result.FailedPartCount++
			}
		}
		result.EndRow = l.list.count
		progress.Report(int64(i+1+nextPart), int64(len(all)+len(l.parts)))
	}
	list, empty := l.buildList()
	return &Sitemaps{Results: all, List: list, EmptyErr: empty, FailedSitemaps: l.list.FailedSitemaps}, nil
}

// fetchPart fetches and reads one sitemap, and records any error in FailedSitemaps.
func (l *loader) fetchPart(p sitemapPart, fetch FetchFunc) error {
	l.indexDepth = p.indexDepth
	data, err := fetch(l.ctx, p.url)
	if err == nil {
		err = l.readPart(bytes.NewReader(data), sanitize.Truncate(p.url, 120))
	}
	if err != nil {
		l.list.FailedSitemaps.Add(fileio.Position{}, p.url, err)
	}
	return err
}

// isFatal reports whether reading must stop for all sitemaps, not only the current one.
func (l *loader) isFatal(err error) bool { return l.ctx.Err() != nil || fileio.IsLimitError(err) }

func (l *loader) wrapFatalError(rawURL string, err error) error {
	if l.ctx.Err() != nil {
		return l.ctx.Err()
	}
	return fmt.Errorf("cannot read %s: %w", sanitize.FormatExcerpt(rawURL, 200), err)
}
