package crawler

import (
	"cmp"
	"slices"

	"robotsmith/core/usagerights"
)

// IsSearchEngine reports whether blocking the crawler removes pages from ordinary search.
func (c *Crawler) IsSearchEngine() bool { return c.Purpose == Search && c.Retired != Yes }

// IsMainSearchEngine reports whether c is one of the search engines that send most search traffic.
func (c *Crawler) IsMainSearchEngine() bool { return c.Main && c.IsSearchEngine() }

// IsGoogleOrBing reports whether c is Googlebot or Bingbot. Blocking either is an error; blocking
// any other search engine is a side effect.
func (c *Crawler) IsGoogleOrBing() bool { return c.Token == "Googlebot" || c.Token == "Bingbot" }

// ListSearchEngines returns the registry's search engines.
func ListSearchEngines() []*Crawler {
	return slices.DeleteFunc(ListAll(), func(c *Crawler) bool { return !c.IsSearchEngine() })
}

// CountsTowardPurpose reports whether c is included in the access summary of its purpose. Retired
// and preference tokens fetch nothing, and the purpose of a custom crawler is unknown.
func (c *Crawler) CountsTowardPurpose() bool {
	return c == Wildcard || !c.Custom && !c.Preference && c.Retired != Yes
}

// ListCounted returns the crawlers that count toward purpose p. For Other, the last is Wildcard.
func ListCounted(p Purpose) []*Crawler {
	return slices.DeleteFunc(append(ListAll(), Wildcard), func(c *Crawler) bool { return c.Purpose != p || !c.CountsTowardPurpose() })
}

// MaxRank is the largest value that ComputeRank returns.
const MaxRank = 5

// ComputeRank returns the crawler's display priority. Lower values come first.
func (c *Crawler) ComputeRank() int {
	switch {
	case c == Wildcard:
		return MaxRank
	case c.IsMainSearchEngine():
		return 0
	case c.Main:
		return 1
	case c.CountsTowardPurpose():
		return 2
	case c.Custom:
		return 4
	}
	return 3
}

// SortByRank returns a copy of crawlers, stably sorted by ComputeRank.
func SortByRank(crawlers []*Crawler) []*Crawler {
	return slices.SortedStableFunc(slices.Values(crawlers), func(a, b *Crawler) int { return cmp.Compare(a.ComputeRank(), b.ComputeRank()) })
}

// Use returns the usage-signal use that corresponds to p, or usagerights.NoUse.
func (p Purpose) Use() usagerights.Use {
	switch p {
	case Search:
		return usagerights.SearchUse
	case AISearch, UserFetch:
		return usagerights.AIInputUse
	case AITraining:
		return usagerights.TrainingUse
	}
	return usagerights.NoUse
}

// LookupTrainingToken returns the preference token that grants or denies AI training.
func LookupTrainingToken() *Crawler { return ResolveToken("__usage_ai-training") }
