package audit

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testgen"
)

// Property tests: no fix contradicts the user's intent.

func mustFixAll(t *testing.T, text string) FixAllResult {
	t.Helper()
	result, err := FixAll(t.Context(), robots.Parse(text))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestFixAllPreservesIntent(t *testing.T) {
	t.Parallel()
	const same = "unchanged"
	for _, c := range []struct{ text, expected string }{
		// A site-wide block makes no rule redundant.
		{wildcardGroup + "Disallow: /admin/\n\n#User-agent: GPTBot\nDisallow: /\n", same},
		{wildcardGroup + "Disallow: /admin/\nAllow: /admin/help/\nDisallow: /*\nDisallow: /\n", same},
		{wildcardGroup + "Disallow: /admin/\nDisallow: /admin/old/\nDisallow: /\n", wildcardGroup + "Disallow: /admin/\nDisallow: /\n"},
		{wildcardGroup + "Allow: /$\nAllow: /$\nAllow: /\nAllow: /\nDisallow:\n", same},
		{wildcardGroup + "Disallow: admin/\nAllow: /admin/help/\n", same},

		// Paths on the lines after an empty rule become rules.
		{wildcardGroup + "Disallow:\n/admin/\n\n  - /*.pdf$ # why\n/a/, /b/\n", wildcardGroup + "Disallow:\nDisallow: /admin/\n\n  Disallow: /*.pdf$ # why\nDisallow: /a/\nDisallow: /b/\n"},
		{wildcardGroup + "Disallow: /\nAlow:\n/wiki/Help:Index\n", wildcardGroup + "Disallow: /\nAllow:\nAllow: /wiki/Help:Index\n"},
		{wildcardGroup + "Disallow:\n/\n", same},
		{wildcardGroup + "Disallow:\n# Allow:\n/public/\n", same},
		{wildcardGroup + "Disallow:\nBut let them see\n/public/\n", same},

		// Two directives on one line are split.
		{"User-agent: * Disallow: /admin/ Allow: /admin/help/\n", wildcardGroup + "Disallow: /admin/\nAllow: /admin/help/\n"},
		{"User-agent: x\nDisallow: /User-agent: y\nDisallow: /\n", "User-agent: x\nDisallow: /\nUser-agent: y\nDisallow: /\n"},
		{wildcardGroup + "Crawl-delay: 5 Disallow: /admin/\n", wildcardGroup + "Crawl-delay: 5\nDisallow: /admin/\n"},
		{wildcardGroup + "Sitemap: https://example.com/s.xml Disallow: /admin/\n", wildcardGroup + "Sitemap: https://example.com/s.xml\nDisallow: /admin/\n"},
		{"User-agent: x\nDisallow: /*user-agent:*\n", same},

		// Only prose is commented out.
		{wildcardGroup + "Disallow: /admin/\n/cart/\ncheckout/\n*.pdf\nlogin.php\n?sort=price\n/\n", same},
		{wildcardGroup + "- Disallow: /admin/\n<p>Disallow: /cart/</p>\nDisallow admin area\nplease block /tmp/ too\n", same},
		{"User-agent:\nGPTBot\nDisallow: /\nSitemap:\nhttps://example.com/map\n", same},
		{"User-agent: GPTBot\nClaudeBot\nDisallow: /\n", same},
		{wildcardGroup + "Noindex: /drafts/\nDisallow: /admin/\n", same},
		{"Allow the search engines in\n// our file\n<br>\n*****\n", "# Allow the search engines in\n# // our file\n# <br>\n# *****\n"},

		// A syntactic fix neither cancels a site-wide block nor blocks Google or Bing.
		{wildcardGroup + "Disallow: /\nAlow: /\nAlow: /press/\n", wildcardGroup + "Disallow: /\nAlow: /\nAllow: /press/\n"},
		{"User-agent: GPTBot\nDisallow: /\n\nUser-agent: x, GPTBot\nAllow: /\n", same},
		{wildcardGroup + "Disallop: /admin/\nDisallop: /\n", wildcardGroup + "Disallow: /admin/\nDisallop: /\n"},
		{"User-agent: * Disallow: /\n", same},
		{wildcardGroup + "Disalow: /\n", wildcardGroup + "Disallow: /\n"}, // Google reads it already
		{"User-agent: GPTBot\nDisallop: /\n", "User-agent: GPTBot\nDisallow: /\n"},
		{wildcardGroup + "Disallow: /admin/\nUser agent: x\nDisallow: /\n", wildcardGroup + "Disallow: /admin/\nUser-agent: x\nDisallow: /\n"},

		// A crawler's signals stay as they are.
		{wildcardGroup + "Content-Signal: ai-train=yes\nAllow: /\nUser-agent: GPTBot\nAllow: /\n", same},
	} {
		t.Run(fmt.Sprintf("%.50s", c.text), func(t *testing.T) {
			if c.expected == same {
				c.expected = c.text
			}
			if actual := mustFixAll(t, c.text).Text; actual != c.expected {
				t.Errorf("%q became %q, expected %q", c.text, actual, c.expected)
			}
		})
	}
}

func TestNoFixMakesASiteWideBlock(t *testing.T) {
	t.Parallel()
	texts := []string{"Disallow: /\n" + wildcardGroup + "Disallow: /admin/\n", wildcardGroup + "Disallow:\n/*\n"}
	for _, value := range []string{
		"https://example.com", "https://example.com/", "www.example.com/*", "https://example.com/#top", `"/"`, "./", `\`, "^", "^/", "“”",
		"/(.*)", "/^.*", "/:slug", "/[...all]", "/{lang}/{page}", "/ /*", "/user-agent:x",
	} {
		texts = append(texts, wildcardGroup+"Disallow: "+value+"\n")
	}
	for _, text := range texts {
		findings := auditText(t, text)
		if HasOnlyNotes(findings) {
			t.Errorf("%q raises nothing", text)
		}
		for _, f := range findings {
			for _, fix := range f.Fixes {
				after := robots.Parse(applyFix(t, text, fix))
				if !after.Select(robots.Agent{Token: "x"}).Decide(parsePath("/some/page")).Allowed {
					t.Errorf("%s turns %q into %q", fix.Title, text, after.Text())
				}
			}
		}
	}
}

func TestRuleWithExternalURLIsOnlyRemoved(t *testing.T) {
	t.Parallel()
	const text = wildcardGroup + "Disallow: https://blog.example.com/posts/\nDisallow: /cart/\nSitemap: https://example.com/s.xml\n"
	fixes := filterByCode("path-full-url", auditText(t, text))[0].Fixes
	if len(fixes) != 1 || strings.Contains(applyFix(t, text, fixes[0]), "posts") {
		t.Errorf("actual %+v", fixes)
	}
}

var (
	siteWideBlockRegexp = regexp.MustCompile(`(?im)^([ \t]*disallow[ \t]*:)[ \t]*(/\**|\*+)[ \t]*(#.*)?$`)
	newlineNormalizer   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// removeSiteWideBlocks empties every site-wide block in text, as a manual edit would.
func removeSiteWideBlocks(text string) string {
	return siteWideBlockRegexp.ReplaceAllString(newlineNormalizer.Replace(text), "$1")
}

// listStructuralLines lists the lines that no automatic fix may remove, move or add.
func listStructuralLines(text string) []string {
	var lines []string
	for l := range robots.Parse(text).Lines() {
		isSiteWide := l.Kind.IsRule() && (robots.IsUniversal(l.Value) || l.Kind == robots.Allow && l.Value == "/$")
		if l.Kind == robots.UserAgent || l.Kind.IsGroupSetting() || isSiteWide {
			lines = append(lines, l.Text)
		}
	}
	return lines
}

// isSubsequence reports whether sequence contains all of part, in order.
func isSubsequence(part, sequence []string) bool {
	for _, item := range sequence {
		if len(part) > 0 && part[0] == item {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func filterLines(text string, predicate func(robots.Line) bool) []string {
	var lines []string
	for l := range robots.Parse(text).Lines() {
		if predicate(l) {
			lines = append(lines, l.Text)
		}
	}
	return lines
}

// assertFixAllInvariants checks FixAll, and each fix separately, on text.
func assertFixAllInvariants(t *testing.T, text string) {
	t.Helper()
	result := mustFixAll(t, text)
	isCommentOrEmptyRule := func(l robots.Line) bool { return l.Kind == robots.Comment || l.Kind.IsRule() && l.Value == "" }
	if !isSubsequence(filterLines(text, isCommentOrEmptyRule), filterLines(result.Text, isCommentOrEmptyRule)) {
		t.Errorf("a comment or an empty rule of %.600q is gone in %.600q", text, result.Text)
	}
	isCommentedOutRule := func(l robots.Line) bool {
		content := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(l.Text), "#"))
		return l.Kind == robots.Comment && (strings.HasPrefix(content, "/") && !strings.HasPrefix(content, "//") || strings.Contains(content, "llow:"))
	}
	if len(filterLines(result.Text, isCommentedOutRule)) > len(filterLines(text, isCommentedOutRule)) {
		t.Errorf("a path or a rule of %.600q is commented out in %.600q", text, result.Text)
	}
	if result.Text != text && !slices.ContainsFunc(result.Applied, isSyntacticFix) {
		if !slices.Equal(listStructuralLines(text), listStructuralLines(result.Text)) {
			t.Errorf("the structure of %.600q changed in %.600q", text, result.Text)
		}
		assertSameAccess(t, text, result.Text)
		assertSameAccess(t, removeSiteWideBlocks(text), removeSiteWideBlocks(result.Text))
	}
	for _, f := range auditText(t, text) {
		for _, fix := range f.Fixes {
			assertFixInvariants(t, text, f, fix)
		}
	}
}

func assertFixInvariants(t *testing.T, text string, f Finding, fix Fix) {
	t.Helper()
	after, ok := tryApplyFix(t, text, fix)
	if !ok {
		return
	}
	if f.Code == "dead-rule" {
		assertSameAccess(t, removeSiteWideBlocks(text), removeSiteWideBlocks(after))
	}
	// A syntactic fix may activate a block that the line already stated, and "Block them all"
	// requests one.
	mayAddBlock := isSyntacticFix(AppliedFix{Code: f.Code, Title: fix.Title}) && fix.Title != "Make it a rule" || f.Code == "purpose-mixed"
	countBlocks := func(text string) int {
		return len(siteWideBlockRegexp.FindAllString(newlineNormalizer.Replace(text), -1))
	}
	if !mayAddBlock && countBlocks(after) > countBlocks(text) {
		t.Errorf("%s adds a site-wide block to %.600q", fix.Title, text)
	}
}

// validLines are all well formed, and overlap in many ways.
var validLines = strings.Split("User-agent: *|User-agent: *|User-agent: Googlebot|User-agent: GPTBot|User-agent: Bingbot|User-agent: x|"+
	"Disallow: /|Disallow: /|Disallow: /*|Disallow:|Disallow: /docs/|Disallow: /docs/|Disallow: /docs/open/|Disallow: /docs/open/old/|Disallow: /*.pdf$|Disallow: /shop # why|"+
	"Allow: /|Allow: /$|Allow: /docs/|Allow: /docs/open/|Allow: /docs/open/|Allow: /*.pdf$|Allow: /shop/new|"+
	"Crawl-delay: 1|Content-Signal: ai-train=no|Content-Usage: train-ai=n||# note", "|")

func generateRandomFile(rng *rand.Rand, from []string) string {
	lines := []string{from[rng.IntN(6)]}
	for range rng.IntN(14) {
		lines = append(lines, from[rng.IntN(len(from))])
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestFixInvariantsOnGeneratedFiles(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(7, 9))
	for range 500 {
		assertFixAllInvariants(t, generateRandomFile(rng, validLines))
		assertFixAllInvariants(t, generateRandomFile(rng, malformedLines))
		assertFixAllInvariants(t, testgen.GenerateRobotsFile(rng))
	}
}

func TestFixInvariantsOnCorpus(t *testing.T) {
	t.Parallel()
	for _, file := range corpus.ReadAllFiles(t) {
		t.Run(file.Name, func(t *testing.T) { assertFixAllInvariants(t, file.Text) })
	}
}
