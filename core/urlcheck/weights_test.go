package urlcheck

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
)

func newRegistryOptions(tokens ...string) (options Options) {
	for _, token := range tokens {
		c, _ := crawler.Lookup(token)
		options.Crawlers = append(options.Crawlers, c)
	}
	return options
}

func TestWeightsAreCountedSortedAndWritten(t *testing.T) {
	t.Parallel()
	l := mustRead(t, "l.csv", "URL,Traffic\n/a,1.5\n/blog/a,10\n/,600\n/blog/b,300\n")
	r := mustEvaluate(t, l, "User-agent: *\nDisallow: /blog/\n\nUser-agent: GPTBot\nDisallow: /a\n", newRegistryOptions("Googlebot", "GPTBot"))
	if actual := fmt.Sprint(*r.BuildWeightRecord()); actual != "{Traffic 911.5 311.5 map[GPTBot:1.5 Googlebot:310]}" {
		t.Errorf("the sums are %s", actual)
	}
	if rules := r.ListBlockingRules(); len(rules) != 2 || rules[0].Line != 2 || rules[0].URLs != 2 || rules[0].Weight != 310 {
		t.Errorf("the rules are %+v", rules)
	}
	for _, c := range []struct {
		view     View
		expected []int
	}{
		{View{}, []int{2, 3, 1, 0}},
		{View{Order: ByWeight, Reverse: true}, []int{0, 1, 3, 2}},
		{View{Order: ByDecision}, []int{3, 1, 2, 0}},
		{View{Scope: &Scope{Path: "/blog/"}}, []int{3, 1}},
	} {
		if actual := mustSelectRows(t, r, c.view, nil); !slices.Equal(actual, c.expected) {
			t.Errorf("%+v gives %v", c.view, actual)
		}
	}
	var out strings.Builder
	_ = r.WriteCSV(&out, slices.Values([]int{0}))
	if expected := "url,crawler,decision,line,rule,weight\n/a,Googlebot,allow,,,1.5\n/a,GPTBot,disallow,5,Disallow: /a,1.5\n"; out.String() != expected {
		t.Errorf("the CSV is\n%s", &out)
	}
	out.Reset()
	_ = r.WriteTable(&out, slices.Values([]int{0}), nil)
	if expected := "url,Googlebot,GPTBot,rules,notes,weight\n/a,allow,disallow,line 5: Disallow: /a,,1.5\n"; out.String() != expected {
		t.Errorf("the table is\n%s", &out)
	}
}

// At every depth, each row of the scope is in one partition, and each partition's totals match the
// rows that its scope selects.
func TestPartitionsMatchFilteredRows(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(3, 4))
	list := "URL,Clicks\n"
	for range 600 {
		url := "/"
		for range rng.IntN(4) {
			url += fmt.Sprint(rng.IntN(1+rng.IntN(25)), []string{"/", "/", "x", "?q=/"}[rng.IntN(4)])
		}
		list += fmt.Sprintf("%s,%d\n", url, rng.IntN(50))
	}
	l, options := mustRead(t, "l.csv", list), newRegistryOptions("Googlebot")
	r := mustEvaluate(t, l, "User-agent: *\nDisallow: /1\nDisallow: /*?\n", options)
	changes := r.FindChanges(mustEvaluate(t, l, "User-agent: *\nDisallow: /0/\n", options))
	var check func(Scope)
	check = func(scope Scope) {
		partitions, total, err := r.PartitionScope(t.Context(), PartitionOptions{Scope: scope, ByWeight: true}, changes)
		if err != nil {
			t.Fatal(err)
		}
		urls := 0
		for _, partition := range partitions {
			var expected Partition
			for _, row := range mustSelectRows(t, r, View{Scope: &partition.Scope}, changes) {
				rowTotal := Amount{URLs: 1, Weight: l.Weight(row)}
				wasAllowed, isAllowed := changes.Before.GetDecision(row, 0).Allowed, r.GetDecision(row, 0).Allowed
				for amount, counts := range map[*Amount]bool{&expected.All: true, &expected.Blocked: !isAllowed, &expected.Lost: wasAllowed && !isAllowed, &expected.Gained: isAllowed && !wasAllowed} {
					if counts {
						amount.add(rowTotal)
					}
				}
			}
			if partition.All != expected.All || partition.Blocked != expected.Blocked || partition.Lost != expected.Lost || partition.Gained != expected.Gained {
				t.Fatalf("actual %+v, expected %+v", partition, expected)
			}
			urls += partition.All.URLs
			if partition.HasMultiplePaths {
				check(partition.Scope)
			}
		}
		if urls != total.All.URLs || urls == 0 || len(partitions) > maxPartitions+1 {
			t.Fatalf("%+v has %d URLs in %d parts", total, urls, len(partitions))
		}
	}
	check(Scope{})
}
