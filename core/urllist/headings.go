package urllist

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/unicode/norm"

	"robotsmith/assets"
	"robotsmith/core/pagemetrics"
)

// exportKeywords is the schema of assets/exports.toml.
type exportKeywords struct {
	Clicks, Traffic, Visits, Views, Users, Impressions keywordList
	Derived, Previous                                  keywordList
	Subject                                            []string
}

var loadExportKeywords = sync.OnceValue(func() (words exportKeywords) {
	if _, err := toml.Decode(assets.Exports, &words); err != nil {
		panic(err) // the data is embedded, so an error is a bug
	}
	return words
})

type keywordList []string

// matchesHeading reports whether heading contains one of the keywords.
func (list keywordList) matchesHeading(heading string) bool {
	heading = strings.ToLower(norm.NFKC.String(heading))
	words := strings.FieldsFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(list, func(word string) bool {
		isSpaced := strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLower(r) })
		return slices.Contains(words, word) || !isSpaced && strings.Contains(heading, word)
	})
}

// classifyHeading returns the kind of metric that heading names.
func classifyHeading(heading string) pagemetrics.Kind {
	words := loadExportKeywords()
	if words.Derived.matchesHeading(heading) {
		return pagemetrics.Other
	}
	for kind := pagemetrics.Clicks; kind < pagemetrics.Other; kind++ {
		if words.getKeywords(kind).matchesHeading(heading) {
			return kind
		}
	}
	return pagemetrics.Other
}

func (w exportKeywords) getKeywords(kind pagemetrics.Kind) keywordList {
	return map[pagemetrics.Kind]keywordList{
		pagemetrics.Clicks: w.Clicks, pagemetrics.Traffic: w.Traffic, pagemetrics.Visits: w.Visits,
		pagemetrics.Views: w.Views, pagemetrics.Users: w.Users, pagemetrics.Impressions: w.Impressions,
	}[kind]
}
