package urlcheck

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/urllist"
	"robotsmith/internal/testgen"
)

const sampleFile = "User-agent: *\nDisallow: /admin/\nAllow: /admin/open\nDisallow: /unused\n\nUser-agent: GPTBot\nDisallow: /\n"

func mustRead(t testing.TB, name, content string) *urllist.List {
	t.Helper()
	l, err := urllist.Read(t.Context(), strings.NewReader(content), name, urllist.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func countExpectations(l *urllist.List) int {
	count := 0
	for row := range l.AllRows() {
		if l.Expect(row) != urllist.ExpectNothing {
			count++
		}
	}
	return count
}

func mustEvaluate(t testing.TB, l *urllist.List, text string, options Options) *Results {
	t.Helper()
	r, err := Evaluate(t.Context(), l, robots.Parse(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func mustSelectRows(t testing.TB, r *Results, view View, changes *Changes) []int {
	t.Helper()
	rows, err := r.SelectRows(t.Context(), view, changes)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func newOptions(tokens ...string) Options {
	var options Options
	for _, token := range tokens {
		options.Crawlers = append(options.Crawlers, crawler.ResolveToken(token))
	}
	return options
}

// assertRoundTrip checks that saved decisions pass as a regression list.
func assertRoundTrip(t testing.TB, r *Results) *urllist.List {
	t.Helper()
	var saved strings.Builder
	if err := r.WriteExpectations(&saved, r.List.AllRows()); err != nil {
		t.Fatal(err)
	}
	l := mustRead(t, "saved.csv", saved.String())
	if reevaluated := mustEvaluate(t, l, r.File.Text(), Options{}); reevaluated.Failed > 0 || l.Unreadable.Count > 0 || countExpectations(l) < r.List.Len() {
		t.Errorf("%d failed, and %v, in:\n%.500s", reevaluated.Failed, l.Unreadable, saved.String())
	}
	return l
}

func TestEvaluateMatchesSequentialEvaluation(t *testing.T) {
	t.Parallel()
	l := mustRead(t, "l", testgen.GenerateURLList(3*batchSize+7))
	groups := testgen.GenerateGroupPerCrawler(crawler.ListMain()[:6]) + "User-agent: *\nDisallow: /*/*1\n"
	for _, text := range []string{groups, strings.Repeat("\n", 70000) + groups} {
		r := mustEvaluate(t, l, text, Options{})
		totals, rules, blockedRows := make([]Total, len(r.Crawlers)), map[int]int{}, 0
		for row := range l.AllRows() {
			lines, blocked := map[int]bool{}, false
			for column, c := range r.Crawlers {
				expected := c.Select(r.File).Decide(l.URL(row))
				if r.GetDecision(row, column) != expected {
					t.Fatalf("%s for %s: actual %v, expected %v", l.Text(row), c.Token, r.GetDecision(row, column), expected)
				}
				lines[expected.Line] = true
				switch {
				case c.IsPreferenceUnstated(c.Select(r.File)):
					totals[column].NoPreference++
				case expected.Allowed:
					totals[column].Allowed++
				default:
					totals[column].Blocked++
					blocked = true
				}
			}
			for line := range lines {
				rules[line]++
			}
			if blocked {
				blockedRows++
			}
		}
		if !slices.Equal(r.Totals, totals) || r.Blocked != blockedRows || len(r.matchers) > 8 {
			t.Errorf("actual %v and %d from %d matchers, expected %v and %d", r.Totals, r.Blocked, len(r.matchers), totals, blockedRows)
		}
		for _, count := range r.ListRuleCounts() {
			if count.URLs != rules[count.Line] {
				t.Errorf("%v, expected %d", count, rules[count.Line])
			}
		}
	}
}

func TestEvaluateCanBeCancelled(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Evaluate(ctx, mustRead(t, "l", "/a"), robots.Parse(sampleFile), Options{Progress: func(float64) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("actual %v", err)
	}
}

func TestCancelledQueriesReturnError(t *testing.T) {
	t.Parallel()
	r := mustEvaluate(t, mustRead(t, "l", "/a"), sampleFile, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.SelectRows(ctx, View{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("SelectRows returned %v, expected context.Canceled", err)
	}
	if _, _, err := r.PartitionScope(ctx, PartitionOptions{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("PartitionScope returned %v, expected context.Canceled", err)
	}
}

func TestRowsWithCrawlerColumn(t *testing.T) {
	t.Parallel()
	l := mustRead(t, "l", "url,crawler,expect\n/a,,allow\n/a,\"GPTBot, gptbot\",disallow\n/admin/,MyBot,allow\n")
	r := mustEvaluate(t, l, sampleFile, newOptions("Bingbot"))
	if !slices.Equal(crawler.ListTokens(r.Crawlers), []string{"Bingbot", "GPTBot", "MyBot"}) || r.Failed != 1 || !r.HasFailed(2) ||
		!slices.Equal(r.Totals, []Total{{Allowed: 1}, {Blocked: 1}, {Blocked: 1}}) || r.IsEvaluated(0, 1) || len(r.GroupEquivalentColumns(nil)) != 3 {
		t.Errorf("actual %+v", r)
	}
	if w := l.ListWarnings(); len(w) != 1 || !strings.Contains(w[0].Details[0], "spelling of MyBot.") {
		t.Errorf("actual %v", w)
	}
	if rows := mustSelectRows(t, r, View{}, nil); !slices.Equal(rows, []int{2, 0, 1}) {
		t.Errorf("failures are not first in %v", rows)
	}
}

func TestSitemapIsAlwaysEvaluatedForSearchEngines(t *testing.T) {
	t.Parallel()
	r := mustEvaluate(t, mustRead(t, "l", "<urlset><url><loc>/a</loc></url><url><loc>/admin/</loc></url></urlset>"), sampleFile, newOptions("GPTBot"))
	if r.SearchBlocked != 1 || r.IsSearchBlocked(0) || !slices.Contains(crawler.ListTokens(r.ListBlockedSearchEngines(1)), "Googlebot") || len(r.ListRuleCounts()) != 1 {
		t.Errorf("actual %+v", r)
	}
}

func TestViews(t *testing.T) {
	t.Parallel()
	l, options := mustRead(t, "l", "/z\n/admin/B\n/admin/open\n/new\n/admin/a\n"), newOptions("Bingbot", "CCBot")
	r := mustEvaluate(t, l, "User-agent: CCBot\nDisallow: /new\nDisallow: /admin/\nAllow: /admin/open\n"+sampleFile, options)
	changes := r.FindChanges(mustEvaluate(t, l, sampleFile, options))
	for view, expected := range map[View][]int{
		{Filter: FilterBlocked}:                            {1, 3, 4},
		{Filter: FilterAllowed}:                            {0, 2},
		{Filter: FilterChanged}:                            {3},
		{Filter: FilterBlockedForCrawler, FilterColumn: 0}: {1, 4},
		{Search: " N/b"}:                                   {1},
		{RuleLine: 7}:                                      {2},
		{Order: ByURL}:                                     {1, 4, 2, 3, 0},
		{Order: ByURL, Reverse: true}:                      {0, 3, 2, 4, 1},
		{Order: ByNotes}:                                   {3, 0, 1, 2, 4},
		{Order: ByDecision, OrderColumn: 1}:                {1, 3, 4, 0, 2},
		{Order: ByDecision, Reverse: true}:                 {0, 2, 3, 1, 4},
	} {
		t.Run(fmt.Sprint(view), func(t *testing.T) {
			if actual := mustSelectRows(t, r, view, changes); !slices.Equal(actual, expected) {
				t.Errorf("%+v: actual %v, expected %v", view, actual, expected)
			}
		})
	}
	if changes.Count != 1 || changes.IsCellChanged(3, 0) || !changes.IsCellChanged(3, 1) {
		t.Errorf("actual %+v", changes)
	}
}

func TestExports(t *testing.T) {
	t.Parallel()
	l, _ := urllist.NewList("typed", "=cmd()", "/admin/é,\u202e", "@x")
	r := mustEvaluate(t, l, sampleFile, newOptions("Bingbot", "CCBot", "GPTBot"))
	var table strings.Builder
	if err := r.WriteCSV(&table, slices.Values([]int{1, 0})); err != nil {
		t.Fatal(err)
	}
	if expected := `url,crawler,decision,line,rule
"/admin/é,<U+202E>",Bingbot,disallow,2,Disallow: /admin/
"/admin/é,<U+202E>",CCBot,disallow,2,Disallow: /admin/
"/admin/é,<U+202E>",GPTBot,disallow,7,Disallow: /
'=cmd(),Bingbot,allow,,
'=cmd(),CCBot,allow,,
'=cmd(),GPTBot,disallow,7,Disallow: /
`; table.String() != expected {
		t.Errorf("actual:\n%s", table.String())
	}
	saved := assertRoundTrip(t, r)
	if saved.URL(0) != l.URL(0) || mustEvaluate(t, saved, "User-agent: GPTBot\nDisallow: /\n", Options{}).Failed != 1 {
		t.Errorf("saved %q", saved.Text(0))
	}
}
