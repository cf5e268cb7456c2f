package robots

import (
	"encoding/json/v2"
	"os"
	"strings"
	"testing"

	"robotsmith/internal/corpus"
)

type conformanceCase struct {
	Kind, Set, Skip string
	Robots          string
	RobotsBytes     []byte `json:"robots_base64"`
	Agent, URL      string
	RFC, Google     string
}

func readCases(tb testing.TB, jsonLines string) []conformanceCase {
	tb.Helper()
	var cases []conformanceCase
	for line := range strings.Lines(jsonLines) {
		var c conformanceCase
		if err := json.Unmarshal([]byte(line), &c, json.MatchCaseInsensitiveNames(true)); err != nil {
			tb.Fatal(err)
		}
		c.Robots += string(c.RobotsBytes)
		cases = append(cases, c)
	}
	return cases
}

func readEdgeCases(tb testing.TB) []conformanceCase {
	tb.Helper()
	data, err := os.ReadFile("testdata/traps.jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	return readCases(tb, string(data))
}

func mustParseURL(tb testing.TB, input string) URL {
	tb.Helper()
	u, err := ParseURL(input)
	if err != nil {
		tb.Fatal(err)
	}
	return u
}

func assertDecision(t *testing.T, label string, f *File, agent, url string, r Dialect, expected string) {
	t.Helper()
	if actual := f.Select(Agent{Token: agent, Dialect: r}).Decide(mustParseURL(t, url)); actual.Keyword() != expected {
		t.Errorf("%s: %s on %s under %v: actual %+v, expected %s", label, agent, url, r, actual, expected)
	}
}

func TestEdgeCases(t *testing.T) {
	t.Parallel()
	for _, c := range readEdgeCases(t) {
		f := Parse(c.Robots)
		assertDecision(t, c.Kind, f, c.Agent, c.URL, RFC, c.RFC)
		assertDecision(t, c.Kind, f, c.Agent, c.URL, Google, c.Google)
	}
}

func TestGoogleSuite(t *testing.T) {
	t.Parallel()
	caseCount := 0
	for _, c := range readCases(t, corpus.Read(t, "cases", "google-suite.jsonl")) {
		if c.Skip == "" {
			assertDecision(t, c.Set, Parse(c.Robots), c.Agent, c.URL, Google, c.Google)
			caseCount++
		}
	}
	if caseCount < 394 {
		t.Errorf("ran %d cases, expected 394", caseCount)
	}
}

func TestCorpusDecisions(t *testing.T) {
	t.Parallel()
	files := map[string]*File{}
	for _, file := range corpus.ReadFiles2019(t) {
		files[file.Name] = Parse(file.Text)
	}
	rows := strings.Split(strings.TrimSpace(corpus.Read(t, "corpus", "decisions.tsv")), "\n")[1:]
	for _, row := range rows {
		col := strings.Split(row, "\t")
		assertDecision(t, col[0], files[col[0]], col[1], col[2], Google, col[3])
		assertDecision(t, col[0], files[col[0]], col[1], col[2], RFC, col[4])
	}
	if len(rows) < 35965 {
		t.Errorf("checked %d decisions, expected 35,965", len(rows))
	}
}
