package pagemetrics

import (
	"slices"
	"testing"

	"robotsmith/core/robots"
)

func TestMergeYieldsSharedPageOnce(t *testing.T) {
	t.Parallel()
	newURL := func(path string) robots.URL { return robots.URL{Path: path} }
	listed := NewSet(Page{URL: newURL("/a"), Weight: 3}, Page{URL: newURL("/b"), Weight: 4})
	fetched := NewSet(Page{URL: newURL("/a.js"), IsAsset: true}, Page{URL: newURL("/b"), Noindex: func(string) bool { return true }})
	merged := listed.Merge(fetched)
	actual := slices.Collect(merged.All(t.Context()))
	if len(actual) != 3 || actual[1].Weight != 4 || actual[1].Noindex == nil || !actual[2].IsAsset || !merged.HasTags {
		t.Errorf("actual %+v", actual)
	}
	if !(Set{}).Merge(fetched).HasTags || !listed.Merge(Set{}).IsKnown() {
		t.Error("Merge with an empty set dropped the other set")
	}
}
