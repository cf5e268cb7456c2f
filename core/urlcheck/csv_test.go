package urlcheck

import (
	"encoding/csv"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/urllist"
	"robotsmith/internal/testgen"
)

// writeWholeLines is the naive reference implementation of the decisions CSV.
func writeWholeLines(w io.Writer, r *Results) {
	out := csv.NewWriter(w)
	defer out.Flush()
	header := []string{"url", "crawler", "decision", "line", "rule", "expect", "result"}
	write := func(cells []string) {
		if !r.List.HasExpectations() {
			cells = slices.Delete(cells, 5, 7)
		}
		_ = out.Write(cells)
	}
	write(header)
	for row := range r.List.AllRows() {
		url, expect := sanitize.EscapeCSVCell(r.List.Text(row)), r.List.Expect(row)
		for _, column := range r.Columns(row) {
			c, d := r.Crawlers[column], r.GetDecision(row, column)
			line, rule := "", ""
			if d.Line > 0 {
				line, rule = strconv.Itoa(d.Line), sanitize.EscapeCSVCell(r.File.RuleText(d.Line))
			}
			if r.GetStatus(row, column) == crawler.StatusNoPreference {
				rule = "no preference"
			}
			write([]string{url, sanitize.EscapeCSVCell(c.Token), d.Keyword(), line, rule, expect.String(), expect.FormatResult(d)})
		}
	}
}

func TestCSVMatchesWholeLineEncoding(t *testing.T) {
	t.Parallel()
	const text = "User-agent: *\nDisallow: /*,\nAllow: /*\"\nDisallow: /é\n"
	rng := rand.New(rand.NewPCG(3, 4))
	pick := func(alternatives ...string) string { return alternatives[rng.IntN(len(alternatives))] }
	for round := range 50 {
		var table strings.Builder
		out := csv.NewWriter(&table)
		_ = out.Write([]string{"url", "crawler", "expect"})
		for range 20 {
			url := pick("/", "/", "https://a.example/", "https://b.example/") + pick("a", "é", ",", `"`, "a b", "\u202e=") + pick("", ",", `"`, "x")
			expect := ""
			if round%2 == 0 {
				expect = pick("", "allow", "disallow")
			}
			_ = out.Write([]string{url, pick("", "", "-bot", "ChatGPT-User, GPTBot"), expect})
		}
		out.Flush()
		r := mustEvaluate(t, mustRead(t, "l.csv", table.String()), text, newOptions("Bingbot", "Bytespider", "__usage_ai-training"))
		var actual, expected strings.Builder
		writeWholeLines(&expected, r)
		if err := r.WriteCSV(&actual, r.List.AllRows()); err != nil || actual.String() != expected.String() {
			t.Fatalf("actual %v and:\n%s\nexpected:\n%s", err, actual.String(), expected.String())
		}
	}
}

func TestEmptyCSVHasHeader(t *testing.T) {
	t.Parallel()
	var actual strings.Builder
	err := mustEvaluate(t, mustRead(t, "l", "/a"), sampleFile, Options{}).WriteCSV(&actual, slices.Values([]int{}))
	if err != nil || actual.String() != "url,crawler,decision,line,rule\n" {
		t.Errorf("actual %q, %v", actual.String(), err)
	}
}

func TestTableHasColumnPerCrawler(t *testing.T) {
	t.Parallel()
	l, options := mustRead(t, "l", "/admin/\n/a\n"), newOptions("Bingbot", "__usage_ai-training")
	r := mustEvaluate(t, l, sampleFile, options)
	var actual strings.Builder
	err := r.WriteTable(&actual, l.AllRows(), r.FindChanges(mustEvaluate(t, l, "", options)))
	if expected := `url,Bingbot,__usage_ai-training,rules,notes
/admin/,disallow,no preference,line 2: Disallow: /admin/,changed
/a,allow,no preference,,
`; err != nil || actual.String() != expected {
		t.Errorf("actual %q, %v", actual.String(), err)
	}
}

func TestEvaluationsCSVWithoutFile(t *testing.T) {
	t.Parallel()
	evaluations := []crawler.Evaluation{
		crawler.ResolveToken("ChatGPT-User").EvaluateWithoutFile(robots.HomeURL, false),
		crawler.LookupTrainingToken().EvaluateWithoutFile(robots.HomeURL, true),
	}
	var actual strings.Builder
	err := WriteEvaluationsCSV(&actual, "example.com/a,b", evaluations)
	if expected := `url,crawler,decision,line,rule
"example.com/a,b",ChatGPT-User,disallow,,
"example.com/a,b",__usage_ai-training,allow,,no preference
`; err != nil || actual.String() != expected {
		t.Errorf("actual %v and:\n%s", err, actual.String())
	}
}

// FuzzRegressionList checks that the decisions on any list can be saved, and then pass.
func FuzzRegressionList(f *testing.F) {
	for _, content := range []string{"/a\n/admin/,1\n", "url,crawler,expect\npage,\"GPTBot, x\",allow\n", "<urlset><url><loc>example.com/é</loc></url></urlset>"} {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if l, err := urllist.Read(t.Context(), strings.NewReader(content), "l", urllist.Options{}); err == nil {
			assertRoundTrip(t, mustEvaluate(t, l, sampleFile, Options{}))
		}
	})
}

// FuzzExportsAreEscaped checks that both CSV exports escape any URL, crawler token and rule.
func FuzzExportsAreEscaped(f *testing.F) {
	f.Add("=1,\"a\"\x1b", "@bot", "/*\t\xff # -")
	f.Fuzz(func(t *testing.T, url, token, rule string) {
		l, err := urllist.NewList("l", url)
		if err != nil {
			return
		}
		r := mustEvaluate(t, l, "User-agent: *\nDisallow: "+rule, Options{Crawlers: []*crawler.Crawler{crawler.ResolveToken(token)}})
		var decisions, table strings.Builder
		if err := errors.Join(r.WriteCSV(&decisions, l.AllRows()), r.WriteTable(&table, l.AllRows(), nil)); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{decisions.String(), table.String()} {
			if rows := testgen.AssertSafeCSV(t, text); len(rows) != 2 || rows[1][0] != sanitize.EscapeCSVCell(l.Text(0)) {
				t.Errorf("actual %q", rows)
			}
		}
	})
}
