package policy

import (
	"slices"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/internal/corpus"
)

// The writer verifies each edit itself. This test checks that it rejects no real file, and that
// Read then reports the requested policy.
func TestPolicyFieldsOnCorpus(t *testing.T) {
	const sampleInterval = 4 // each operation runs on one in this many files
	for i, file := range corpus.ReadAllFiles(t) {
		if len(file.Text) > robots.GoogleSizeLimit/4 || robots.Parse(file.Text).IsWebPage() {
			continue
		}
		f := robots.Parse(file.Text)
		previous := Read(ctx, f)
		starter := platform.LoadStarters()[i/sampleInterval%len(platform.LoadStarters())]
		var paths Policy
		paths.AddStarter(starter)
		first := previous.Private[:min(1, len(previous.Private))]
		for j, operation := range []struct {
			name        string
			policy      Policy
			isSatisfied func(State) bool
		}{
			{"platform", paths, func(s State) bool {
				return !slices.ContainsFunc(starter.Private, func(path string) bool {
					return !slices.ContainsFunc(s.Private, func(listed string) bool { return trimRedundantWildcards(listed) == trimRedundantWildcards(path) })
				})
			}},
			{"repeat", newPrivatePolicy(previous.UnenforcedPaths...), func(s State) bool {
				return len(s.UnenforcedPaths) == 0
			}},
			{"remove", Policy{Private: Changes{Remove: first}}, func(s State) bool { return len(first) == 0 || !slices.Contains(s.Private, first[0]) }},
			{"signal", Policy{Signals: map[robots.Kind]bool{robots.ContentSignal: true}}, func(s State) bool { return s.Signals[robots.ContentSignal] == SignalOn }},
			{"delay", Policy{Delays: map[string]string{"Bingbot": "77"}}, func(s State) bool {
				return slices.ContainsFunc(s.Purposes[crawler.Search].Crawlers, func(c CrawlerState) bool { return c.Delay == "77" })
			}},
			{"home only", newAccessPolicy("search", HomeOnly), func(s State) bool { return s.Purposes[crawler.Search].Mode == HomeOnly }},
		} {
			if (i+j)%sampleInterval != 0 {
				continue
			}
			text, err := tryApply(file.Text, operation.policy)
			if err != nil && getValueErrorKind(err) != MixedAccessModes || err == nil && !operation.isSatisfied(Read(ctx, robots.Parse(text))) {
				t.Errorf("%s, %s: not done: %v", file.Name, operation.name, err)
			}
		}
		inputValues := [][]string{nil, nil, {"/zq/"}, {"Googlebot"}, {"Googlebot, GPTBot", "/zq/"}, {"zq"}, {"/zq/", "/zq/new/"}, nil}
		for j, recipe := range Recipes {
			if (i+j)%sampleInterval != 0 {
				continue
			}
			result, err := recipe.Apply(ctx, f, inputValues[j], []string{"", "Googlebot", "GPTBot"}[i/sampleInterval%3])
			if err == nil {
				_, err = textedit.Apply(file.Text, result.Edits)
			}
			if err != nil {
				t.Errorf("%s, %s: %v", file.Name, recipe.Title, err)
			}
		}
	}
}
