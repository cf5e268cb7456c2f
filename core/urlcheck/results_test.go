package urlcheck

import (
	"io"
	"reflect"
	"slices"
	"sync"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/internal/testgen"
)

func TestEvaluationsMatchSingleURLEvaluation(t *testing.T) {
	t.Parallel()
	const text = "User-agent: *\nDissallow: /shop\nDisallow: /blog\n\nUser-agent: MJ12bot\nDisallow: /c/\n"
	r := mustEvaluate(t, mustRead(t, "l", testgen.GenerateURLList(100)), text, Options{Crawlers: crawler.ListAll()})
	var expected []Record
	for row := range r.List.AllRows() {
		for column, c := range r.Crawlers {
			v := c.Evaluate(r.File, r.List.URL(row))
			if r.ExplainDecision(row, column) != v || r.GetStatus(row, column) != v.Status() {
				t.Fatalf("%s for %s: actual %+v, expected %+v", r.List.Text(row), c.Token, r.ExplainDecision(row, column), v)
			}
			expected = append(expected, NewRecord(r.List.Text(row), v))
		}
	}
	var actual []Record
	for record := range r.Records() {
		actual = append(actual, *record)
	}
	if !reflect.DeepEqual(actual, expected) || !slices.ContainsFunc(actual, func(r Record) bool { return r.DialectsDiffer }) {
		t.Error("the records differ from the evaluations")
	}
}

func TestUnstatedPreferenceIsNotCountedAsAllowed(t *testing.T) {
	t.Parallel()
	l, options := mustRead(t, "l", "/a\n/b\n"), newOptions("__usage_ai-training")
	if actual := mustEvaluate(t, l, sampleFile, options).Totals[0]; actual != (Total{NoPreference: 2}) {
		t.Errorf("with no group: actual %+v", actual)
	}
	if actual := mustEvaluate(t, l, "User-agent: __usage_ai-training\nDisallow: /a\n", options).Totals[0]; actual != (Total{Allowed: 1, Blocked: 1}) {
		t.Errorf("with a group: actual %+v", actual)
	}
}

func TestGroupEquivalentColumns(t *testing.T) {
	t.Parallel()
	options := newOptions("Bingbot", "ChatGPT-User", "CCBot", "Bytespider", "__usage_ai-training")
	for _, text := range []string{"", sampleFile} {
		actual := mustEvaluate(t, mustRead(t, "l", "/admin/"), text, options).GroupEquivalentColumns(nil)
		if expected := [][]int{{0, 2}, {1, 3}, {4}}; !reflect.DeepEqual(actual, expected) {
			t.Errorf("%q: actual %v, expected %v", text, actual, expected)
		}
	}
}

// The GUI shares one list, one file and one Results between goroutines.
func TestEvaluateSortAndWriteAtOnce(t *testing.T) {
	t.Parallel()
	text := testgen.GenerateGroupPerCrawler(crawler.ListMain())
	content := testgen.GenerateURLList(2*batchSize + 1)
	view := View{Filter: FilterBlocked, Order: ByURL}
	expected := mustSelectRows(t, mustEvaluate(t, mustRead(t, "l", content), text, Options{}), view, nil)

	list, file := mustRead(t, "l", content), robots.Parse(text)
	before := mustEvaluate(t, list, sampleFile, Options{})
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			r, err := Evaluate(t.Context(), list.WithHost("example.org"), file, Options{})
			if err != nil {
				t.Error(err)
				return
			}
			if actual, err := r.SelectRows(t.Context(), view, r.FindChanges(before)); err != nil || len(actual) == 0 || !slices.Equal(actual, expected) {
				t.Errorf("actual %d rows and %v, expected %d rows", len(actual), err, len(expected))
			}
			before.ExplainDecision(0, 0)
			before.ListRuleCounts()
			if err := before.WriteCSV(io.Discard, list.AllRows()); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
}
