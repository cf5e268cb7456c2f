package urllist

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"robotsmith/core/pagemetrics"
)

// Weight returns a row's weight, or 0 if the list has no Measure.
func (l *List) Weight(row int) float64 {
	if l.weights == nil {
		return 0
	}
	return l.weights[row]
}

// IsNoindex reports whether the robots tags of row specify noindex for any crawler.
func (l *List) IsNoindex(row int) bool { return l.tags != nil && l.tags[row] != 0 }

// HasNoindex reports whether any row IsNoindex.
func (l *List) HasNoindex() bool { return len(l.noindex) > 1 }

// Page returns the URL, weight and noindex status of row.
func (l *List) Page(row int) pagemetrics.Page {
	page := pagemetrics.Page{URL: l.URL(row), Weight: l.Weight(row)}
	if l.tags != nil {
		page.Noindex = l.noindex[l.tags[row]]
	}
	return page
}

// BuildPageSet returns the pages that the site's robots.txt applies to: those on l.Host, with or
// without "www.". If there are none, as for a staging host, it uses the list's most frequent host.
// l may be nil.
func (l *List) BuildPageSet() pagemetrics.Set {
	if l == nil {
		return pagemetrics.Set{}
	}
	site := trimWWW(l.Host)
	if l.hosts.byHost[site] == nil && l.hosts.byHost["www."+site] == nil {
		site = trimWWW(l.hosts.findMostFrequent())
	}
	pages := func(yield func(pagemetrics.Page) bool) {
		for row := range l.count {
			page := l.Page(row)
			isOnSite := page.URL.Host == "" || trimWWW(page.URL.Host) == site
			if isOnSite && !yield(page) {
				return
			}
		}
	}
	return pagemetrics.Set{Measure: l.Measure, Total: l.TotalWeight, HasTags: l.HasNoindex(), Pages: pages}
}

func trimWWW(host string) string { return strings.TrimPrefix(host, "www.") }

// Parameter is a query parameter, and the pages that have it.
type Parameter struct {
	Name     string // as requested, including percent-encoding
	URLCount int
	Weight   float64
}

// maxCountedParameters bounds the memory used for randomly generated parameter names.
const maxCountedParameters = 10_000

// CountParameters counts the query parameters of the site's pages, most frequent first. A query
// component without "=" is ignored. l may be nil.
func (l *List) CountParameters(ctx context.Context) ([]Parameter, error) {
	var found []Parameter
	indexByName := map[string]int{}
	var lastPage []int // the last page counted, by index in found
	count := 0
	for page := range l.BuildPageSet().All(ctx) {
		count++
		_, query, _ := strings.Cut(page.URL.Path, "?")
		for pair := range strings.SplitSeq(query, "&") {
			name, _, hasValue := strings.Cut(pair, "=")
			index, known := indexByName[name]
			if name == "" || !hasValue || !known && len(found) == maxCountedParameters {
				continue
			}
			if !known {
				index = len(found)
				indexByName[name] = index
				found = append(found, Parameter{Name: name})
				lastPage = append(lastPage, 0)
			}
			if lastPage[index] != count {
				lastPage[index] = count
				found[index].URLCount++
				found[index].Weight += page.Weight
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slices.SortFunc(found, func(a, b Parameter) int { return cmp.Or(b.URLCount-a.URLCount, strings.Compare(a.Name, b.Name)) })
	return found, nil
}
