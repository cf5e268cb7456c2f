// Package urllist reads a site's URLs from a plain list, a spreadsheet export or a sitemap. The
// format is detected from the content, in read.go.
package urllist

import (
	"fmt"
	"iter"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/internal/stringpool"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// List contains the URLs of one input, in order. Duplicates are merged only if the list has
// weights. A List is immutable and safe for concurrent use.
type List struct {
	Name      string // the input's base name
	Source    string // where in the input the URLs were found, for tables
	IsSitemap bool

	// Host is the host given to WithHost, or else the most frequent one. OtherHosts counts the URLs
	// on other hosts.
	Host       string
	OtherHosts int

	Unreadable     fileio.RecordErrors // non-empty rows without a usable URL
	FailedSitemaps fileio.RecordErrors // parts of a sitemap index that could not be loaded
	// UnreadableExpectations counts the unreadable rows that state an expectation.
	UnreadableExpectations int

	// Measure is the metric of the rows' weights. It is zero if they have none.
	Measure        pagemetrics.Measure
	TotalWeight    float64
	DuplicateCount int // rows whose weight was added to an earlier row with the same URL
	// NumberColumns lists the candidate weight columns, and WeightKey is the Key of the selected
	// one.
	NumberColumns []Column
	WeightKey     string
	// WeightAmbiguity, if not nil, is the reason that the list has no Measure.
	WeightAmbiguity   *WeightAmbiguity
	UnreadableWeights fileio.RecordErrors

	count      int
	extraCount int // the number of leading rows from Options.ExtraURLs
	urls       stringpool.Pool
	weights    []float64
	// tags holds each row's index in noindex, if the input has robots tags. Index 0 is nil.
	tags    []uint32
	noindex []func(token string) bool
	// assertions holds each row's expect and crawler cells, if the input has either.
	assertions       []rowAssertion
	crawlerSets      [][]*crawler.Crawler // set 0 is empty
	expectationCount int
	unknownCrawlers  []string // names in the crawler column that are not in the registry
	otherSheets      []string // unread sheets that also contain URLs
	layoutWarning    string   // describes an inferred layout that the user should check
	separatorWarning string   // describes an inferred decimal separator that the user should check

	hosts           hostCounts
	byURL, byWeight func() []int32 // each sorts on its first call
}

// rowAssertion contains the crawlers and the expected decision of a regression list's row.
type rowAssertion struct {
	crawlers uint16 // index in crawlerSets
	expect   Expect
}

// Expect is the expected decision of a row in a regression list.
type Expect uint8

// The values of an expect cell.
const (
	ExpectNothing Expect = iota
	ExpectAllow
	ExpectDisallow
)

// String returns "allow", "disallow" or "".
func (e Expect) String() string { return [...]string{"", "allow", "disallow"}[e] }

// IsViolatedBy reports whether d differs from the expected decision.
func (e Expect) IsViolatedBy(d robots.Decision) bool {
	return e != ExpectNothing && d.Allowed != (e == ExpectAllow)
}

// FormatResult returns "pass", "fail", or "" if nothing was expected.
func (e Expect) FormatResult(d robots.Decision) string {
	switch {
	case e == ExpectNothing:
		return ""
	case e.IsViolatedBy(d):
		return "fail"
	}
	return "pass"
}

// Len returns the number of URLs.
func (l *List) Len() int { return l.count }

// Text returns the URL of row as written in the input. Rows are 0-based.
func (l *List) Text(row int) string { return l.urls.Get(row) }

// URL returns a row's URL as a crawler would request it.
func (l *List) URL(row int) robots.URL {
	u, _ := robots.ParseURL(l.Text(row)) // only rows that parse are kept
	return u
}

// AllRows yields every row in input order.
func (l *List) AllRows() iter.Seq[int] {
	return func(yield func(int) bool) {
		for row := range l.count {
			if !yield(row) {
				return
			}
		}
	}
}

// IsFromSitemap reports whether row came from a sitemap, and not from Options.ExtraURLs.
func (l *List) IsFromSitemap(row int) bool { return l.IsSitemap && row >= l.extraCount }

// CrawlerSets returns each distinct value of the crawler column. The first set is empty, for rows
// that name no crawler. The caller must not modify the slices.
func (l *List) CrawlerSets() [][]*crawler.Crawler { return l.crawlerSets }

// CrawlerSetIndex returns the index in CrawlerSets of the crawlers that a row names.
func (l *List) CrawlerSetIndex(row int) int { return int(l.getAssertion(row).crawlers) }

// HasCrawlersInEveryRow reports whether no row has the empty crawler set.
func (l *List) HasCrawlersInEveryRow() bool {
	return len(l.assertions) == l.count && !slices.ContainsFunc(l.assertions, func(t rowAssertion) bool { return t.crawlers == 0 })
}

// HasExpectations reports whether the list is a regression test.
func (l *List) HasExpectations() bool { return l.expectationCount > 0 }

// Expect returns what a row expects.
func (l *List) Expect(row int) Expect { return l.getAssertion(row).expect }

func (l *List) getAssertion(row int) rowAssertion {
	if row < len(l.assertions) {
		return l.assertions[row]
	}
	return rowAssertion{}
}

// ListWarnings returns the non-fatal conditions found while reading the list.
func (l *List) ListWarnings() []fileio.Warning {
	var warnings []fileio.Warning
	if l.Unreadable.Count > 0 {
		warnings = append(warnings, l.Unreadable.ToWarning(textformat.FormatCount(l.Unreadable.Count, "row")+" could not be read"))
	}
	if l.WeightAmbiguity != nil {
		warnings = append(warnings, l.WeightAmbiguity.ToWarning())
	}
	if l.UnreadableWeights.Count > 0 {
		warnings = append(warnings, l.UnreadableWeights.ToWarning(textformat.FormatCount(l.UnreadableWeights.Count, "weight")+" could not be read"))
	}
	if l.FailedSitemaps.Count > 0 {
		warnings = append(warnings, l.FailedSitemaps.ToWarning(textformat.FormatCount(l.FailedSitemaps.Count, "sitemap part")+" could not be loaded"))
	}
	if l.OtherHosts > 0 {
		warnings = append(warnings, fileio.Warning{
			Title:   fmt.Sprintf("%s not on %s", textformat.FormatCount(l.OtherHosts, "URL"), sanitize.FormatExcerpt(l.Host, 60)),
			Details: []string{"A robots.txt governs one host, and another host has a file of its own."},
		})
	}
	if len(l.unknownCrawlers) > 0 {
		warnings = append(warnings, fileio.Warning{
			Title:   textformat.FormatCount(len(l.unknownCrawlers), "crawler") + " not in the directory",
			Details: []string{"Check the spelling of " + sanitize.FormatExcerpt(textformat.FormatList(l.unknownCrawlers, 10), 400) + ". A name that no group has follows *."},
		})
	}
	if len(l.otherSheets) > 0 {
		warnings = append(warnings, fileio.Warning{
			Title:   textformat.FormatCount(len(l.otherSheets), "other sheet") + " not read",
			Details: []string{"There are URLs in " + sanitize.Escape(textformat.FormatList(l.otherSheets, 5)) + " too."},
		})
	}
	if l.layoutWarning != "" {
		warnings = append(warnings, fileio.Warning{Title: "the layout is a guess", Details: []string{l.layoutWarning}})
	}
	if l.separatorWarning != "" {
		warnings = append(warnings, fileio.Warning{Title: "the weights' separator is a guess", Details: []string{l.separatorWarning}})
	}
	return warnings
}
