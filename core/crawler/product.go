package crawler

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
)

// Product is one use that one vendor makes of a site's pages.
type Product struct {
	Name    string
	Use     Purpose
	Main    bool     // one of the few that are shown in compact views
	Crawler *Crawler // the crawler whose rules apply to the product
	// FetchedBy is the crawler that fetches pages if Crawler is only a control token, so blocking
	// it also blocks the product. It is usually nil.
	FetchedBy  *Crawler
	Limitation string // what robots.txt cannot do here, or ""
	Topic      Topic  // of the related dated statements, or ""
	Controls   []Control
	Source     Source // for the link between the product and its crawler

	tokenLabel string // shown beside the token, where Name alone would mislead
}

// Control is a way to opt out of a product outside robots.txt.
type Control struct {
	Title        string `json:"title"` // such as "For one page"
	Instructions string `json:"how"`
	SideEffect   string `json:"side_effect"`
	Source       Source `json:"source"`
}

// ListProducts returns the products, by use. The entries are shared: do not change them.
func ListProducts() []Product { return slices.Clone(loadProducts()) }

// FindProductName returns the name of the primary product of token, ignoring case, or "" if it has
// none.
func FindProductName(token string) string {
	c := ResolveToken(token)
	for _, p := range loadProducts() {
		if p.Crawler == c && p.Use == c.Purpose {
			return cmp.Or(p.tokenLabel, p.Name)
		}
	}
	return ""
}

// SharesSearchCrawler reports whether a non-search product uses a search engine's crawler, so that
// blocking it also blocks that search engine.
func (p Product) SharesSearchCrawler() bool {
	return p.Use != Search && p.Crawler.Purpose == Search
}

// productFile is assets/products.toml as it is stored.
type productFile struct {
	Date    time.Time
	Source  map[string]Source
	Control []struct {
		Key, Title, How, Source string
		SideEffect              string `toml:"side_effect"`
	}
	Product []struct {
		Name, Token, Limit, Source string
		Use                        Purpose
		Main                       bool
		FetchedBy                  string `toml:"fetched_by"`
		TokenLabel                 string `toml:"token_label"`
		Topic                      Topic
		Controls                   []string
	}
}

// loadProducts cannot fail in a build whose tests pass.
var loadProducts = sync.OnceValue(func() []Product {
	var stored productFile
	if _, err := toml.Decode(assets.Products, &stored); err != nil {
		panic("assets/products.toml: " + err.Error())
	}
	controls := map[string]Control{}
	for _, c := range stored.Control {
		controls[c.Key] = Control{Title: c.Title, Instructions: c.How, SideEffect: c.SideEffect, Source: stored.Source[c.Source]}
	}
	var all []Product
	for _, entry := range stored.Product {
		p := Product{
			Name: entry.Name, Use: entry.Use, Main: entry.Main, Crawler: ResolveToken(entry.Token),
			Limitation: entry.Limit, Topic: entry.Topic, Source: stored.Source[entry.Source], tokenLabel: entry.TokenLabel,
		}
		if entry.Source == "" {
			p.Source = buildRegistrySource(p.Crawler)
		}
		if entry.FetchedBy != "" {
			p.FetchedBy = ResolveToken(entry.FetchedBy)
		}
		for _, key := range entry.Controls {
			p.Controls = append(p.Controls, controls[key])
		}
		all = append(all, p)
	}
	return all
})

// buildRegistrySource returns the source of c's registry entry.
func buildRegistrySource(c *Crawler) Source {
	if c.Evidence == "vendor" {
		return Source{Title: c.Operator + ", about " + c.Token, URL: c.DocURL, Evidence: c.Evidence, Date: c.EvidenceDate}
	}
	return Source{Title: "A third party, about " + c.Token, URL: c.EvidenceURL, Evidence: c.Evidence, Date: c.EvidenceDate}
}
