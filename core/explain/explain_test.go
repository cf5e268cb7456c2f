package explain

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testgen"
)

// parseFile parses text with "|" as the line separator.
func parseFile(text string) *robots.File { return robots.Parse(strings.ReplaceAll(text, "|", "\n")) }

func mustDescribeFile(t testing.TB, f *robots.File, detail DetailLimits) Explanation {
	t.Helper()
	e, err := DescribeFile(t.Context(), f, detail, crawler.RegistryDate())
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func (e Explanation) String() string {
	var lines []string
	for _, a := range e.Access {
		lines = append(append(lines, a.Purpose.Label()+": "+a.Heading, a.Consequence), a.Notes...)
	}
	for _, s := range e.Sections {
		lines = append(append(lines, s.Title), s.Summary...)
		for _, n := range s.Notes {
			lines = append(lines, n.Source, n.Text)
		}
	}
	return strings.Join(lines, "\n")
}

func TestLineSentences(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text     string
		line     int
		expected string
	}{
		{wildcardGroup + "Disallow: /a", 2, "Blocks URLs that start with “/a”."},
		{wildcardGroup + "Disallow: /*.pdf", 2, "Blocks URLs that contain “.pdf”."},
		{wildcardGroup + "Disallow: *.pdf$", 2, "Blocks URLs that end with “.pdf”."},
		{wildcardGroup + "Disallow: /*/a", 2, "Blocks URLs that contain “/a” after the first slash."},
		{wildcardGroup + "Disallow: /a*$", 2, "Blocks URLs that start with “/a”."},
		{wildcardGroup + "Disallow: /*", 2, "Blocks every URL."},
		{wildcardGroup + "Disallow: /$", 2, "Blocks the home page only."},
		{wildcardGroup + "Disallow: /a$b", 2, "Blocks URLs that start with “/a$b”. A $ before the end is an ordinary character."},
		{wildcardGroup + "Disallow: /a b", 2, "Blocks URLs that start with “/a b”. The space is part of the path. For Google it matches no URL."},
		{wildcardGroup + "Disallow:", 2, "Blocks nothing, because it has no path."},
		{wildcardGroup + "Disallow: https://a.example/b", 2, "Matches no URL, because its path does not start with “/”."},
		{wildcardGroup + "Disallow: /robots.txt$", 2, "Changes no access: it names only the robots.txt itself, which the standard always allows."},
		{wildcardGroup + "Allow: /index.html", 2, "Allows URLs that start with “/index.html”. Google also takes it to allow the home page."},
		{wildcardGroup + "Disallow: /a/|Allow: /a/b", 2, "Blocks URLs that start with “/a/”, except where an Allow wins, as line 3 does."},
		{wildcardGroup + "Disallow: /|" + wildcardGroup + "Allow: /", 2, "Has no effect: it matches every URL, and line 4 wins wherever it does."},
		{"User-agent: a|User-agent: b|Disallow: /|User-agent: b|Allow: /", 3, "Blocks every URL, except where an Allow wins, as line 5 does for b."},
		{"Disallow: /|" + wildcardGroup, 1, "Ignored, because it comes before any User-agent line."},
		{"User-agent:|Disallow: /", 2, "Ignored, because its group names no crawler."},
		{"User agent: Googlebot|Disallow: /a", 2, "Most crawlers ignore it, because they see no User-agent line before it. Google applies it to Googlebot: it blocks URLs that start with “/a”."},
		{"Sitemap https://example.com/s.xml", 1, "Most crawlers skip this line, because it lacks a colon. Google reads it as Sitemap: it should give a sitemap's full address, starting with https://. Crawlers cannot rely on this one."},
		{wildcardGroup + "Disallow /a", 2, "Most crawlers skip this line, because it lacks a colon. Google reads it as Disallow: it blocks URLs that start with “/a”."},
		{wildcardGroup + "Allow: /|useragent: Googlebot|Disallow: /abc", 4, "Blocks URLs that start with “/abc”. Google groups the lines differently, and applies it to Googlebot."},
		{wildcardGroup + "#" + strings.Repeat("x", robots.GoogleSizeLimit) + "|Disallow: /a", 3, "Blocks URLs that start with “/a”. Google never sees it: it stops reading at 500 KiB."},
		{"User-agent: msnbot", 1, "Also followed by Bingbot, which no group names."},
		{"User-agent: GPTBot, CCBot", 1, "Names GPTBot (OpenAI, AI training). The rest of the line, “, CCBot”, adds no other crawler."},
		{"User-agent: Googlebot2", 1, "Google reads the name as Googlebot. Also followed by Googlebot-Image, Googlebot-Video, Googlebot-News and 2 others, which no group names."},
		{"User-agent: ClaudeBot|User-agent: Amazonbot|Crawl-delay: 2.5", 3, "Asks for 2.5 seconds between requests. Said to read it: ClaudeBot. Said to ignore it: Amazonbot."},
		{"User-agent: __usage_ai-training|Allow: /a", 2, "Grants AI training on URLs that start with “/a”."},
		{wildcardGroup + "Content-Usage: /blog/ train-ai=n, search=y", 2, "Says yes to search indexing, and no to AI training, for URLs that start with “/blog/”. It states a wish to this group's crawlers, and blocks no fetch."},
	} {
		t.Run(fmt.Sprintf("%.50s", c.text), func(t *testing.T) {
			if actual := NewLineExplainer(t.Context(), parseFile(c.text))(c.line).Text; !strings.HasSuffix(actual, c.expected) {
				t.Errorf("%.60q:\n%s\nexpected:\n%s", c.text, actual, c.expected)
			}
		})
	}
}

func TestGroupsAndPurposes(t *testing.T) {
	t.Parallel()
	var training string
	for _, c := range crawler.ListCounted(crawler.AITraining) {
		training += "User-agent: " + c.Token + "|"
	}
	for _, c := range []struct {
		text                 string
		expected, unexpected []string
	}{
		{"", []string{"Search engines: allowed", "There is no group for *"}, nil},
		{"User-agent: *|Disallow: /*", []string{"Search engines: blocked", "They may fetch no page at all.", "never applies to AdsBot-Google", "may not obey a block"}, []string{"There is no group"}},
		{training + "Disallow: /", []string{"AI training: blocked", "AI search: allowed", "Bing has no name of its own"}, []string{"Through __usage"}},
		{"User-agent: *|Crawl-delay: 5||User-agent: GPTBot|Disallow: /", []string{"Search engines: blocked", "This is one group", "from line 5"}, []string{"do not apply"}},
		{"User-agent: *|Disallow: /a|User-agent: GPTBot", []string{"It may fetch every URL.", "has no rules", "The rules for * do not apply here."}, nil},
		{"User-agent: a|Disallow: /a|User-agent: A|Disallow: /", []string{"combined with those of the group on line 3", "on line 1"}, []string{"whatever no rule"}},
		{"User-agent: Googlebot|Disalow: /|Disallow: /a", []string{"It may fetch no page at all."}, nil},
		{"User-agent: __usage_ai-training|Disallow:", []string{"training is granted for the whole site"}, nil},
		{"User-agent: *|Content-Signal: ai-train=no", []string{"AI training: refused by a signal only", "says no to AI training"}, []string{"AI training: allowed"}},
	} {
		t.Run(fmt.Sprintf("%.50s", c.text), func(t *testing.T) {
			actual := mustDescribeFile(t, parseFile(c.text), Brief).String()
			for _, part := range slices.Concat(c.expected, c.unexpected) {
				if strings.Contains(actual, part) != slices.Contains(c.expected, part) {
					t.Errorf("%q: missing or unexpected %q in:\n%s", c.text, part, actual)
				}
			}
		})
	}
}

func TestLongGroupsAreSummarized(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "User-agent: bot%d|", i)
	}
	for i := range 1500 {
		fmt.Fprintf(&text, "Disallow: /old/%d|", i)
	}
	f := parseFile(text.String() + "Allow: /x|Crawl-delay: 3")
	e := mustDescribeFile(t, f, Brief)
	for _, expected := range []string{"25 more names: bot15, ", "1,486 more rules, up to line 1541: 1,485 Disallow and 1 Allow. Of their paths, 1,485 start with “/old/”.", "3 seconds"} {
		if !strings.Contains(e.String(), expected) {
			t.Errorf("%q is not in:\n%s", expected, e)
		}
	}
	if extended := e.InsertNote(NewLineExplainer(t.Context(), f)(900)); !strings.Contains(extended.String(), "/old/859") || strings.Contains(e.String(), "/old/859") {
		t.Error("InsertNote must add the line to a copy")
	}
	if notes := mustDescribeFile(t, f, Full).Sections[0].Notes; len(notes) != f.LineCount() {
		t.Errorf("%d notes in full", len(notes))
	}
}

// compilePhrase converts a phrase from describePattern into an equivalent regular expression.
func compilePhrase(t *testing.T, phrase string) *regexp.Regexp {
	switch phrase {
	case "every URL":
		return regexp.MustCompile("")
	case "the home page only":
		return regexp.MustCompile("^/$")
	}
	var steps []string
	for step := range strings.SplitSeq(strings.TrimPrefix(phrase, "URLs that "), " and later ") {
		verb, rest, _ := strings.Cut(step, " “")
		literal, after, _ := strings.Cut(rest, "”")
		form, ok := map[string]string{"start with": "^%s", "contain": "%s", "end with": "%s$", "only the URL": "^%s$"}[verb]
		if !ok {
			t.Fatalf("cannot read %q", phrase)
		}
		if after == " after the first slash" {
			form = "^/.*" + form
		}
		steps = append(steps, fmt.Sprintf(form, regexp.QuoteMeta(literal)))
	}
	return regexp.MustCompile(strings.Join(steps, ".*"))
}

func TestEveryPatternPhraseAgreesWithTheMatcher(t *testing.T) {
	t.Parallel()
	urls := testgen.EnumerateShortURLs(t, 4)
	for _, pattern := range testgen.EnumerateStrings("/a*$", 5) {
		if pattern == "" || !strings.Contains("/*", pattern[:1]) {
			continue
		}
		phrase := describePattern(pattern)
		phraseRegexp := compilePhrase(t, phrase)
		for _, r := range robots.Dialects {
			m := robots.NewMatcher(r, []robots.Rule{{Pattern: pattern}})
			for _, u := range urls {
				if phraseRegexp.MatchString(u.Path) == m.Decide(u).Allowed {
					t.Fatalf("%q is not %s: see %s under %v", pattern, phrase, u.Path, r)
				}
			}
		}
	}
}

// If a rule is described as having no exception or no effect, the matcher must agree.
func TestRuleClaimsHold(t *testing.T) {
	t.Parallel()
	rng, urls := rand.New(rand.NewPCG(5, 6)), testgen.EnumerateShortURLs(t, 4)
	patterns := testgen.EnumerateStrings("/ab*", 3)
	for range 300 {
		text := "User-agent: *"
		for range 4 {
			text += []string{"|Allow: /", "|Disallow: /"}[rng.IntN(2)] + patterns[rng.IntN(len(patterns))] + []string{"", "", "$"}[rng.IntN(3)]
		}
		f := parseFile(text)
		m := crawler.Wildcard.Select(f)
		for i, note := range mustDescribeFile(t, f, Full).Sections[0].Notes[1:] {
			rule := m.ListRules()[i]
			singleRule := robots.NewMatcher(robots.RFC, []robots.Rule{{Pattern: rule.Pattern}})
			for _, u := range urls {
				d, isRedundant := m.Decide(u), strings.HasPrefix(note.Text, "Has no effect")
				if isRedundant && d.Line == rule.Line || !isRedundant && !strings.Contains(note.Text, "except") && !singleRule.Decide(u).Allowed && d.Allowed != rule.Allow {
					t.Fatalf("%s\nline %d, %s: %s", text, rule.Line, u.Path, note.Text)
				}
			}
		}
	}
}

func assertSanitized(t *testing.T, name string, e Explanation) {
	for line := range strings.SplitSeq(e.String(), "\n") {
		if sanitize.Escape(line) != line || len(line) > 8000 {
			t.Fatalf("%s: %.300q", name, line)
		}
	}
}

func TestCorpusIsExplained(t *testing.T) {
	t.Parallel()
	for _, file := range corpus.ReadAllFiles(t) {
		e := mustDescribeFile(t, robots.Parse(file.Text), Brief)
		assertSanitized(t, file.Name, e)
		if strings.Contains(e.String(), ", unless a") && strings.Count(strings.ToLower(file.Text), "user-agent") < 20 {
			t.Errorf("%s: the conflict analysis of a rule is incomplete", file.Name)
		}
	}
}

func FuzzExplain(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /*a$\nAllow: /%2a\x00\nContent-Signal: /\x1b ai-train=no\nuser agent x\nCrawl-delay: 1")
	f.Fuzz(func(t *testing.T, text string) {
		file := robots.Parse(text)
		e := mustDescribeFile(t, file, Brief)
		assertSanitized(t, "the input", e)
		if strings.Contains(e.String(), "names only the robots.txt") && !strings.Contains(text, "robots") && !strings.Contains(text, "%") {
			t.Fatal(e)
		}
	})
}

func TestManualMatchesRuleExplanations(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/review.md")
	rows := regexp.MustCompile("(?m)^\\| `((?:Disa|A)llow: .*)` \\| (.*) \\|").FindAllStringSubmatch(string(manual), -1)
	if err != nil || len(rows) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, row := range rows {
		if actual := NewLineExplainer(t.Context(), parseFile("User-agent: *|"+row[1]))(2).Text; actual != row[2] {
			t.Errorf("%s: %s", row[1], actual)
		}
	}
}

// A pattern must match some URL, except in the cases that describeUnmatchablePattern lists.
func TestEdgeCasePatternsMatchSomeURL(t *testing.T) {
	t.Parallel()
	for _, tail := range testgen.EnumerateStrings("%4a*$?\xe9", 4) {
		for _, r := range robots.Dialects {
			if !matchesAnyURL("/"+tail, r) {
				t.Errorf("%q under %v", "/"+tail, r)
			}
		}
	}
}
