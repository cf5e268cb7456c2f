package crawler

import (
	"encoding/json/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"robotsmith/assets"
	"robotsmith/core/robots"
)

type registry struct {
	Date     string     `json:"date"`
	Crawlers []*Crawler `json:"crawlers"`

	date    time.Time
	byToken map[string]*Crawler
}

// loadRegistry cannot fail in a build whose tests pass: they validate the embedded file.
var loadRegistry = sync.OnceValue(func() *registry {
	d := &registry{byToken: map[string]*Crawler{}}
	err := json.Unmarshal(assets.Crawlers, d)
	if err == nil {
		d.date, err = time.Parse(time.DateOnly, d.Date)
	}
	if err != nil {
		panic("assets/crawlers.json: " + err.Error())
	}
	slices.SortStableFunc(d.Crawlers, func(a, b *Crawler) int {
		return slices.Index(Purposes, a.Purpose) - slices.Index(Purposes, b.Purpose)
	})
	for _, c := range d.Crawlers {
		d.byToken[robots.FoldName(c.Token)] = c
	}
	return d
})

// ListAll returns the registry's crawlers, sorted by purpose. The entries are shared: do not modify
// them.
func ListAll() []*Crawler { return slices.Clone(loadRegistry().Crawlers) }

// ListMain returns the main AI and search crawlers.
func ListMain() []*Crawler {
	return slices.DeleteFunc(ListAll(), func(c *Crawler) bool { return !c.Main })
}

// ListByPurpose returns the registry's crawlers with purpose p, including retired ones.
func ListByPurpose(p Purpose) []*Crawler {
	return slices.DeleteFunc(ListAll(), func(c *Crawler) bool { return c.Purpose != p })
}

// Lookup finds token in the registry, ignoring case.
func Lookup(token string) (*Crawler, bool) {
	c := robots.LookupName(loadRegistry().byToken, token)
	return c, c != nil
}

// ResolveToken returns the registry's entry for token, or else a custom crawler with the RFC
// dialect.
func ResolveToken(token string) *Crawler {
	if c, ok := Lookup(token); ok {
		return c
	}
	if token == robots.Wildcard {
		return Wildcard
	}
	return newCustomCrawler(token)
}

// RegistryDate returns the date on which the registry was last verified.
func RegistryDate() time.Time { return loadRegistry().date }

// IsRegistryStale reports whether the registry is more than six months old at now.
func IsRegistryStale(now time.Time) bool { return now.After(RegistryDate().AddDate(0, 6, 0)) }

// ListDistinguishable returns all crawlers that files can distinguish: the registry, then each
// other name in files, then Wildcard.
func ListDistinguishable(files ...*robots.File) []*Crawler {
	crawlers := ListAll()
	seen := map[string]bool{robots.Wildcard: true}
	for _, f := range files {
		for _, name := range f.ListAgentNames(robots.RFC) {
			key := robots.FoldName(name)
			if loadRegistry().byToken[key] == nil && !seen[key] && !isDecoratedToken(name) {
				seen[key] = true
				crawlers = append(crawlers, newCustomCrawler(name))
			}
		}
	}
	return append(crawlers, Wildcard)
}

// isDecoratedToken reports whether value is a registered token followed by a version or a list, as
// in "GPTBot/1.2". Such a value is not a separate crawler.
func isDecoratedToken(value string) bool {
	token, _ := robots.ParseAgentNames(value, robots.RFC)
	_, known := Lookup(token)
	return known && strings.IndexAny(value, "/,;") == len(token)
}
