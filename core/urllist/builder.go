package urllist

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
)

// These limit the columns of the results, as maxURLs limits their rows.
const (
	maxCrawlers    = 200
	maxCrawlerSets = 1 << 16
)

var errTooManyCrawlers = fileio.LimitError(fmt.Sprintf("the crawler column exceeds the limit of %d crawlers, or has too many combinations of them", maxCrawlers))

// builder accumulates a List from any input format.
type builder struct {
	list         *List
	weightReader *weightReader // nil unless a table has a weight column
	expectedRows int           // 0 if unknown

	setIndexByCell map[string]uint16           // by the text of a crawler cell
	crawlers       map[string]*crawler.Crawler // by folded token
}

func newBuilder(name string) *builder {
	return &builder{
		list:           &List{Name: name, crawlerSets: [][]*crawler.Crawler{nil}},
		setIndexByCell: map[string]uint16{"": 0},
		crawlers:       map[string]*crawler.Crawler{},
	}
}

func (b *builder) add(text, host string, t rowAssertion) error {
	l := b.list
	if l.count+l.Unreadable.Count >= maxURLs {
		return errTooManyURLs
	}
	if t != (rowAssertion{}) {
		padding := make([]rowAssertion, l.count-len(l.assertions))
		l.assertions = append(l.assertions, padding...)
		l.assertions = append(l.assertions, t)
	}
	if t.expect != ExpectNothing {
		l.expectationCount++
	}
	l.count++
	l.urls.Add(text)
	if host != "" {
		l.hosts.add(host)
	}
	return nil
}

// rejectRow records an unreadable row.
func (b *builder) rejectRow(position fileio.Position, text string, reason error) error {
	if b.list.count+b.list.Unreadable.Count >= maxURLs {
		return errTooManyURLs
	}
	b.list.Unreadable.Add(position, text, reason)
	return nil
}

// parseCrawlerSet parses a cell of comma-separated crawler names, and returns the index of their
// set.
func (b *builder) parseCrawlerSet(cell string) (uint16, error) {
	if set, ok := b.setIndexByCell[cell]; ok {
		return set, nil
	}
	var set []*crawler.Crawler
	for name := range strings.FieldsFuncSeq(norm.NFKC.String(cell), func(r rune) bool { return r == ',' || r == ';' }) {
		c, err := crawler.ParseName(strings.TrimRight(name, ". "))
		if err != nil {
			return 0, err
		}
		set = append(set, b.internCrawler(c))
		if len(set) > maxCrawlers {
			return 0, errTooManyCrawlers
		}
	}
	switch {
	case len(set) == 0:
		return 0, errors.New("the crawler cell names no crawler")
	case len(b.crawlers) > maxCrawlers || len(b.setIndexByCell) == maxCrawlerSets:
		return 0, errTooManyCrawlers
	}
	index := uint16(len(b.list.crawlerSets))
	b.setIndexByCell[strings.Clone(cell)] = index
	b.list.crawlerSets = append(b.list.crawlerSets, set)
	return index, nil
}

// internCrawler returns the first crawler in the list with the same case-folded token as c, so that
// case variants of a custom token are one crawler.
func (b *builder) internCrawler(c *crawler.Crawler) *crawler.Crawler {
	key := robots.FoldName(c.Token)
	if first := b.crawlers[key]; first != nil {
		return first
	}
	b.crawlers[key] = c
	if c.Custom && c != crawler.Wildcard {
		b.list.unknownCrawlers = append(b.list.unknownCrawlers, c.Token)
	}
	return c
}

func (b *builder) buildList() (*List, error) {
	l := b.list
	l.urls.Close()
	b.applyWeights()
	l.Host = l.hosts.findMostFrequent()
	l.OtherHosts = l.hosts.total - l.countRowsOnHost(l.Host)
	l.byURL = sync.OnceValue(l.sortRowsByURL)
	l.byWeight = sync.OnceValue(l.sortRowsByWeight)
	if l.count > l.extraCount {
		return l, nil
	}
	var details strings.Builder
	for _, w := range l.ListWarnings() {
		fmt.Fprintf(&details, "\n%s:\n  %s", w.Title, strings.Join(w.FormatLines(10), "\n  "))
	}
	return nil, fmt.Errorf("%w%s", ErrNoURLs, details.String())
}
