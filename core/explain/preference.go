package explain

import (
	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// Preference is what a file states through a token such as __usage_ai-training.
type Preference uint8

// A file with no group for the token has the preference NotStated, which is not a grant.
const (
	NotStated Preference = iota
	GrantedEverywhere
	DeniedEverywhere
	DeniedOnSomePaths
)

var preferenceTexts = [...]string{
	NotStated:         "not stated",
	GrantedEverywhere: "granted for the whole site",
	DeniedEverywhere:  "refused for the whole site",
	DeniedOnSomePaths: "refused for the disallowed URLs and granted for all others",
}

// String completes the sentence "AI training is …".
func (p Preference) String() string { return preferenceTexts[p] }

// ReadPreference returns the usage permission that f states in the group for token.
func ReadPreference(f *robots.File, token *crawler.Crawler) Preference {
	switch rules := token.Select(f); {
	case token.IsPreferenceUnstated(rules):
		return NotStated
	case rules.AccessScope() == robots.ScopeAll:
		return GrantedEverywhere
	case rules.AccessScope() == robots.ScopeNone:
		return DeniedEverywhere
	}
	return DeniedOnSomePaths
}
