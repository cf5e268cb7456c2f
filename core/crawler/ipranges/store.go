package ipranges

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/httpclient"
	"robotsmith/core/parallel"
)

// Store is a directory that persists lists between runs, one file per list.
type Store string

type storedList struct {
	Format   int            `json:"format"`
	Date     time.Time      `json:"creationTime"`
	Prefixes []netip.Prefix `json:"prefixes"`
}

// resolvePath returns the file of c's list. Crawlers that share a list share the file.
func (s Store) resolvePath(c *crawler.Crawler) string {
	token := c.Token
	if list, found := c.FindIPRangeSource(); found {
		token = list.Tokens[0]
	}
	return filepath.Join(string(s), token+".json")
}

// Save stores the list of the registered crawler c, replacing any previous list.
func (s Store) Save(c *crawler.Crawler, list *List) error { return saveList(s.resolvePath(c), list) }

func saveList(path string, list *List) error {
	text, err := json.Marshal(storedList{Format: 1, Date: list.Date, Prefixes: list.prefixes})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return fileio.Save(path, string(text))
}

// Load returns the stored lists, and a joined error for the files that cannot be parsed.
func (s Store) Load() (ListsByToken, error) {
	lists := ListsByToken{}
	var errs []error
	visited := map[string]bool{}
	for _, c := range crawler.ListAll() {
		path := s.resolvePath(c)
		if _, err := os.Stat(path); visited[path] || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		visited[path] = true
		if list, err := ReadFile(path); err == nil {
			lists.Set(c, list)
		} else {
			errs = append(errs, err)
		}
	}
	return lists, errors.Join(errs...)
}

// Update fetches and stores the lists of those crawlers that have a source, dated now. A failed
// fetch leaves the stored list unchanged.
func (s Store) Update(ctx context.Context, get httpclient.GetFunc, crawlers []*crawler.Crawler, now time.Time) (updated int, failures []error) {
	const maxConcurrentRequests = 8
	sources := slices.DeleteFunc(crawler.ListIPRangeSources(), func(list crawler.IPRangeSource) bool {
		return !slices.ContainsFunc(crawlers, func(c *crawler.Crawler) bool { return slices.Contains(list.Tokens, c.Token) })
	})
	failures = make([]error, len(sources))
	group := parallel.NewGroup(maxConcurrentRequests)
	for i, source := range sources {
		group.Go(func() error {
			if err := s.updateList(ctx, get, source, now); err != nil {
				failures[i] = fmt.Errorf("the address list of %s was not updated: %w", source.Tokens[0], err)
			}
			return nil
		})
	}
	_ = group.Wait() // each error is recorded in failures
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	return len(sources) - len(failures), failures
}

func (s Store) updateList(ctx context.Context, get httpclient.GetFunc, source crawler.IPRangeSource, now time.Time) error {
	const maxListBytes = 4 << 20
	response, err := get(ctx, httpclient.Request{URL: source.URL, Accept: "application/json, text/html", MaxBodySize: maxListBytes, PublicOnly: true})
	if err != nil {
		return err
	}
	if !response.OK() {
		return errors.New("the vendor answered " + response.StatusText())
	}
	list, err := Parse(string(response.Body), now)
	if err != nil {
		return errors.New("the vendor's response is not a list of IP addresses")
	}
	return s.Save(crawler.ResolveToken(source.Tokens[0]), list)
}
