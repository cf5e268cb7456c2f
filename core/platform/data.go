package platform

import (
	"sync"
	"time"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
	"robotsmith/core/crawler"
)

// platformFile is assets/platforms.toml as it is stored.
type platformFile struct {
	Date       time.Time
	Source     map[string]crawler.Source
	Cloudflare struct{ Notes []storedAdvice }
	Platform   []struct {
		Key, Name      string
		Aliases        []string
		Method         Method
		FileName       string `toml:"file_name"`
		RealFileWins   bool   `toml:"real_file_wins"`
		AppendsSitemap bool   `toml:"appends_sitemap"`
		RunsOn         string `toml:"runs_on"`
		Signs          []signature
		TextFilters    []textFilter `toml:"text_filters"`
		Steps, Traps   []storedAdvice
	}
}

type storedAdvice struct{ Text, Source string }

func (f platformFile) resolveSources(stored []storedAdvice) []Advice {
	advice := make([]Advice, len(stored))
	for i, s := range stored {
		advice[i] = Advice{Text: s.Text, Source: f.Source[s.Source]}
	}
	return advice
}

type catalog struct {
	date       time.Time
	platforms  []*Platform
	cloudflare []Advice
}

// loadCatalog cannot fail in a build whose tests pass.
var loadCatalog = sync.OnceValue(func() catalog {
	var stored platformFile
	if _, err := toml.Decode(assets.Platforms, &stored); err != nil {
		panic("assets/platforms.toml: " + err.Error())
	}
	all := catalog{date: stored.Date, cloudflare: stored.resolveSources(stored.Cloudflare.Notes)}
	for _, p := range stored.Platform {
		all.platforms = append(all.platforms, &Platform{
			Key: p.Key, Name: p.Name, Method: p.Method, FileName: p.FileName,
			Steps: stored.resolveSources(p.Steps), Pitfalls: stored.resolveSources(p.Traps),
			StaticFileOverrides: p.RealFileWins, AppendsSitemap: p.AppendsSitemap,
			runsOn: p.RunsOn, aliases: p.Aliases, signatures: p.Signs, textFilters: p.TextFilters,
		})
	}
	return all
})
