package audit

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textedit"
	"robotsmith/internal/corpus"
)

func TestFixAll(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string]string{
		"\uFEFFUser agent: GPTBot, ClaudeBot # AI\r\nDisalow /a":  "\uFEFFUser-agent: GPTBot\r\nUser-agent: ClaudeBot # AI\r\nDisallow: /a",
		"\"User-agent: *\"\n“Disallow”: /a\nDisallow=/b\n":        wildcardGroup + "Disallow: /a\nDisallow: /b\n",
		"User‑agent：\u00a0*\nDisallow:\u00a0/a–b\u200b\n":         wildcardGroup + "Disallow: /a–b\n",
		"ï»¿User-agent: *\xa0\n\uFEFFDisallow: /a\n":              wildcardGroup + "Disallow: /a\n",
		"Sitemap https://example.com/s.xml":                       "Sitemap: https://example.com/s.xml",
		wildcardGroup + "  keep out\nFoo: bar\nDisallow: admin\n": wildcardGroup + "  # keep out\nFoo: bar\nDisallow: admin\n",

		// One of two equivalent rules is kept, and so are comments.
		wildcardGroup + "Disallow: /a\nDisallow: /a* # why\n": wildcardGroup + "Disallow: /a\n# why\n",
		// A group that loses its last rule must not join the next.
		"User-agent: a\nAllow: /x\nAllow: /y\nUser-agent: b\nDisallow: /\n": "User-agent: a\nDisallow:\nUser-agent: b\nDisallow: /\n",
		// An Allow is not redundant once the adjacent Disallow is corrected.
		wildcardGroup + "Disallop: /a\nAllow: /a/b\n": wildcardGroup + "Disallow: /a\nAllow: /a/b\n",
		// Only the user can choose between two conflicting rules.
		wildcardGroup + "Disallow: /a\nAllow: /a\n": wildcardGroup + "Disallow: /a\nAllow: /a\n",
		// Without its Allow, this group's note would become a warning.
		wildcardGroup + "Disallow: /a\nUser-agent: b\nAllow: /a\n": wildcardGroup + "Disallow: /a\nUser-agent: b\nAllow: /a\n",
		"<html>\n<body>\nDisalow: /\n":                             "<html>\n<body>\nDisalow: /\n",
	} {
		t.Run(fmt.Sprintf("%.50s", text), func(t *testing.T) {
			if result, err := FixAll(t.Context(), robots.Parse(text)); err != nil || result.Text != expected {
				t.Errorf("%q became %q, %v; expected %q", text, result.Text, err, expected)
			}
		})
	}
}

func TestFirstFix(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ code, text, expected string }{
		{"wildcard-not-inherited", wildcardGroup + "Disallow: /a/\nAllow: /a/b\nAllow: /c/d\nUser-agent: x\nDisallow: /c/",
			wildcardGroup + "Disallow: /a/\nAllow: /a/b\nAllow: /c/d\nUser-agent: x\nDisallow: /a/\nAllow: /a/b\nDisallow: /c/"},
		{"wildcard-not-inherited", "User-agent: *\rDisallow: /a\rUser-agent: x", "User-agent: *\rDisallow: /a\rUser-agent: x\rDisallow: /a"},
		{"group-runs-on", "User-agent: x\nCrawl-delay: 1\nUser-agent: y\nDisallow: /\n" + wildcardGroup + "Disallow: /a\n",
			"User-agent: x\nCrawl-delay: 1\nDisallow: /a\nUser-agent: y\nDisallow: /\n" + wildcardGroup + "Disallow: /a\n"},
		{"block-cancelled", wildcardGroup + "Allow: /\nUser-agent: x\nAllow: /a\n" + wildcardGroup + "Disallow: /\n", wildcardGroup + "Disallow:\nUser-agent: x\nAllow: /a\n" + wildcardGroup + "Disallow: /\n"},
		{"rule-outside-group", "\uFEFFDisallow: /a\nDisallow: /b\n", "\uFEFF" + wildcardGroup + "Disallow: /a\nDisallow: /b\n"},
		{"assets-blocked", wildcardGroup + "Disallow: /wp-content/\n", wildcardGroup + "Disallow: /wp-content/\nAllow: /wp-content/themes/*.css\nAllow: /wp-content/themes/*.js\n" +
			"Allow: /wp-content/plugins/*.css\nAllow: /wp-content/plugins/*.js\n"},
		{"agent-invalid", "User-agent: Mozilla/5.0 (compatible; GPTBot/1.0)", "User-agent: GPTBot"},
		{"agent-invalid", "User-agent: * Disallow: /a", wildcardGroup + "Disallow: /a"},
		{"path-suspect", wildcardGroup + "Disallow: /User-agent: x", wildcardGroup + "Disallow: /\nUser-agent: x"},
		{"path-suspect", wildcardGroup + "Disallow: /a, /b", wildcardGroup + "Disallow: /a\nDisallow: /b"},
		{"path-suspect", wildcardGroup + `Disallow: /.*\.pdf$`, wildcardGroup + "Disallow: /*.pdf$"},
		{"path-full-url", wildcardGroup + "Disallow: https://example.com/a*?b$", wildcardGroup + "Disallow: /a*?b$"},
		{"unreadable-line", "https://example.com/s.xml", "Sitemap: https://example.com/s.xml"},
	} {
		t.Run(c.code, func(t *testing.T) {
			if actual := applyFix(t, c.text, filterByCode(c.code, auditText(t, c.text))[0].Fixes[0]); actual != c.expected {
				t.Errorf("%s: actual %q, expected %q", c.code, actual, c.expected)
			}
		})
	}
}

func TestCompareFixedFileOmitsRemovedNames(t *testing.T) {
	t.Parallel()
	changes := CompareFixedFile(t.Context(), robots.Parse("User-agent: GPTBot, x\nDisallow: /"), robots.Parse("User-agent: GPTBot\nUser-agent: x\nDisallow: /")).Changes
	if len(changes) != 1 || !slices.Equal(crawler.ListTokens(changes[0].Crawlers), []string{"x"}) {
		t.Errorf("actual %+v", changes)
	}
}

func TestFixesRespectGoogleSizeLimit(t *testing.T) {
	t.Parallel()
	padded := func(top, bottom string, over int) string {
		return top + "#" + strings.Repeat(" ", robots.GoogleSizeLimit+over-len(top)-len(bottom)-2) + "\n" + bottom
	}
	// One more byte would cut the last rule to "Disallow: /".
	text := padded(wildcardGroup+"Disallow /a\n", "Disallow: /b", 0)
	if _, err := filterByCode("missing-colon", auditText(t, text))[0].Fixes[0].ComputeEdits(t.Context()); !errors.Is(err, errSizeLimit) {
		t.Errorf("adding the colon gave %v", err)
	}
	// Removing the duplicate would let Google see the last rule.
	for _, text := range []string{text, padded(wildcardGroup+"Disallow: /a\nDisallow: /a\n", "Disallow: /b", 12)} {
		if result, _ := FixAll(t.Context(), robots.Parse(text)); result.Edits != nil {
			t.Errorf("FixAll did %v", result.Applied)
		}
	}
}

// assertFindingInvariants checks the invariants of the findings and fixes of text.
func assertFindingInvariants(t *testing.T, text string) {
	t.Helper()
	f := robots.Parse(text)
	findings := auditText(t, text)
	for _, finding := range findings {
		if finding.Message != sanitize.Escape(finding.Message) || strings.Contains(finding.Message, "%!") && !strings.Contains(text, "%") {
			t.Errorf("the message %q is unescaped or has a format error", finding.Message)
		}
		if finding.Line > f.LineCount() || finding.Span.End > len(text) || finding.Span.Start > finding.Span.End {
			t.Errorf("%s is at %+v", finding.Code, finding.Diagnostic)
		}
		if w := finding.Witness; w != nil {
			u, err := robots.ParseURL(w.URL)
			allowed := crawler.ResolveToken(w.Crawler).Select(f).Decide(u).Allowed
			expectsAllowed := slices.Contains([]string{"wildcard-not-inherited", "wildcard-missing", "block-cancelled", "purpose-mixed", "parameter-first-only"}, finding.Code)
			if err != nil || allowed != expectsAllowed && finding.Code != "allow-leaks" && finding.Code != "readings-differ" {
				t.Errorf("the witness %v of %s does not hold in %.600q", *w, finding.Code, text)
			}
		}
		for _, fix := range finding.Fixes {
			assertFixResolvesFinding(t, text, finding, fix, findings)
		}
	}

	result, err := FixAll(t.Context(), f)
	if applied, _ := textedit.Apply(text, result.Edits); err != nil || applied != result.Text {
		t.Fatalf("FixAll's edits do not give its text for %.600q: %v", text, err)
	}
	after := robots.Parse(result.Text)
	if again, _ := FixAll(t.Context(), after); again.Edits != nil {
		t.Errorf("fixing %.600q again did %v", text, again.Applied)
	}
	syntaxErrors := slices.ContainsFunc(result.Applied, isSyntacticFix)
	if !syntaxErrors && crawler.Compare(t.Context(), f, after).Equivalence() != robots.Same {
		t.Errorf("%v changed decisions in %.600q", result.Applied, text)
	}
	for l := range f.Lines() {
		m, isMistyped := robots.Diagnose(l)
		isUnknown := (l.Kind == robots.Unknown || l.Kind == robots.Unreadable) && (!isMistyped || m.Kind == robots.TypoUnreadable)
		if isUnknown && parseBarePaths(l) == nil && !strings.Contains(result.Text, f.RuleText(l.Number)) {
			t.Errorf("line %d of %.600q was deleted", l.Number, text)
		}
	}
}

func isSyntacticFix(d AppliedFix) bool {
	return slices.Contains([]string{"lookalike-character", "misspelt-directive", "missing-colon", "agent-list"}, d.Code) ||
		d.Title == "Split the line" || d.Title == "Make it a rule"
}

// tryApplyFix returns text after fix, or false if the fix returns an error, which a fix may do.
func tryApplyFix(t *testing.T, text string, fix Fix) (string, bool) {
	t.Helper()
	edits, err := fix.ComputeEdits(t.Context())
	if err != nil {
		return "", false
	}
	after, err := textedit.Apply(text, edits)
	if err != nil {
		t.Fatalf("%s in %.600q: %v", fix.Title, text, err)
	}
	return after, true
}

// assertFixResolvesFinding asserts that fix reduces the count of the finding's message or of its
// code. A fix may expose another occurrence of the same code, or a duplicate may get the same
// message.
func assertFixResolvesFinding(t *testing.T, text string, finding Finding, fix Fix, before []Finding) {
	t.Helper()
	after, ok := tryApplyFix(t, text, fix)
	if !ok {
		return
	}
	count := func(findings []Finding) (n, all int) {
		for _, f := range filterByCode(finding.Code, findings) {
			all += 1 + len(f.Repeats)
			for _, r := range append(f.Repeats, f.Diagnostic) {
				if stripLineNumber(r.Message) == stripLineNumber(finding.Message) {
					n++
				}
			}
		}
		return n, all
	}
	previous, totalBefore := count(before)
	if current, totalAfter := count(auditText(t, after)); current >= previous && totalAfter >= totalBefore {
		t.Errorf("%s leaves %s\nbefore %.600q\nafter  %.600q", fix.Title, finding.Message, text, after)
	}
}

func stripLineNumber(message string) string {
	before, after, _ := strings.Cut(message, " line ")
	return before + strings.TrimLeft(after, "0123456789")
}

var malformedLines = strings.Split("User-agent: *|User-agent: *|User-agent: Googlebot|User-agent: GPTBot|User-agent: Bingbot|User-agent: x|"+
	"User agent: x|User-agent: GPTBot, x|User-agent: GTPBot|User-agent: x/1.0|User-agent: anthropic-ai|User-agent: ChatGPT-User|User-agent:|"+
	"Disallow: /|Disallow:|Disallow: /a|Disallow: /a/|Disallow: /a/b # c|Disallow: /*.js$|Disallow: /css/|Disallow: /a*|Disalow: /a|Disallow /b|"+
	"Disallow: a|Disallow: /a /b|Disallow: /a b|Disallow: /a$b|Disallow:\u00a0/a|Disallow: http://example.com/a|Disallow: /?a=/|"+
	"Allow: /|Allow: /a|Allow: /a/b|Allow: /*.js|Allow: /a/index.html|Allow: /$|Allowing: /a|"+
	"Alow: /a/b|Alow: /|Allow:|/a/c|/|User-agent: x Disallow: /a|Disallow: /b Allow: /b/c|Disallow: https://example.com|Disallow: /:id|Disallow: /a/:id|"+
	"Disallow: /*?sort=|Disallow: /_next/|Disallow: /s.xml|Disallow: /*?|Noindex: /a|Content-Usage: train-ai=y|Content-Usage: ai-train=n|"+
	"Crawl-delay: 1|Sitemap: https://example.com/s.xml|Content-Signal: ai-train=no|Foo: bar|some words here||# note", "|")

func TestFindingInvariantsOnMalformedFiles(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(4, 8))
	for range 600 {
		lines := make([]string, 1+rng.IntN(12))
		for i := range lines {
			lines[i] = malformedLines[rng.IntN(len(malformedLines))]
		}
		assertFindingInvariants(t, strings.Join(lines, []string{"\n", "\r\n", "\r"}[rng.IntN(3)]))
	}
}

func TestFindingInvariantsOnCorpus(t *testing.T) {
	t.Parallel()
	for _, file := range corpus.ReadAllFiles(t) {
		t.Run(file.Name, func(t *testing.T) {
			findings := auditText(t, file.Text)
			if len(findings) > 25 || filterByCode(codeUnfinished, findings) != nil {
				t.Errorf("%d findings, unfinished: %v", len(findings), filterByCode(codeUnfinished, findings))
			}
			assertFindingInvariants(t, file.Text)
		})
	}
}

func FuzzFixes(f *testing.F) {
	for _, e := range readDocumentedExamples(f) {
		if len(e.before) < 1000 {
			f.Add(e.before)
		}
	}
	f.Add(strings.Join(malformedLines, "\n"))
	f.Fuzz(assertFindingInvariants)
}
