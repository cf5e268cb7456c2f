package audit

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"robotsmith/core/help"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
)

// An example is one section of docs/checks.md.
type example struct{ code, prose, before, after string }

// parsePages returns the page that the prose names, as in "the page `/a` has 120 clicks".
func (e example) parsePages() pagemetrics.Set {
	m := listedPageRegexp.FindStringSubmatch(e.prose)
	if m == nil {
		return pagemetrics.Set{}
	}
	return parsePageSet(m[1] + " " + m[2])
}

var (
	sectionRegexp     = regexp.MustCompile("(?s)### (\\S+)\n(.*?)```diff\n(.*?)```")
	listedPageRegexp  = regexp.MustCompile("the page `(\\S+)` has `?(\\w+)")
	placeholderRegexp = regexp.MustCompile(`<(byte|U\+|\d+ KiB|\d+ letters)[^>]*>`)
)

// expandPlaceholder returns the text for a placeholder such as "<byte E9>", which the document
// cannot show literally.
func expandPlaceholder(name string) string {
	var n int
	if _, err := fmt.Sscanf(name, "<byte %X>", &n); err == nil {
		return string([]byte{byte(n)})
	}
	if _, err := fmt.Sscanf(name, "<U+%X>", &n); err == nil {
		return string(rune(n))
	}
	n, _ = strconv.Atoi(strings.Fields(name[1:])[0])
	if strings.Contains(name, "KiB") {
		return strings.Repeat("#"+strings.Repeat(" ", 1022)+"\n", n)
	}
	return strings.Repeat("a", n)
}

func readDocumentedExamples(tb testing.TB) []example {
	tb.Helper()
	page, err := os.ReadFile("../../docs/checks.md")
	if err != nil {
		tb.Fatal(err)
	}
	var examples []example
	for _, m := range sectionRegexp.FindAllStringSubmatch(string(page), -1) {
		e := example{code: m[1], prose: m[2]}
		for line := range strings.Lines(m[3]) {
			text := placeholderRegexp.ReplaceAllStringFunc(line[1:], expandPlaceholder)
			if line[0] != '+' {
				e.before += text
			}
			if line[0] != '-' {
				e.after += text
			}
		}
		examples = append(examples, e)
	}
	return examples
}

func TestDocsMatchEveryCheck(t *testing.T) {
	t.Parallel()
	examples := readDocumentedExamples(t)
	if len(examples) != len(checks) {
		t.Fatalf("the page has %d checks, and the list %d", len(examples), len(checks))
	}
	for i, e := range examples {
		t.Run(e.code, func(t *testing.T) {
			auditExample := func(t *testing.T, text string) []Finding {
				return Run(t.Context(), Input{File: robots.Parse(text), Pages: e.parsePages()})
			}
			if e.code != checks[i].Code {
				t.Fatalf("the list has %s here", checks[i].Code)
			}
			if _, ok := help.NewGlossary(time.Now()).Lookup(checks[i].GlossaryTerm); !ok {
				t.Errorf("the glossary has no %q", checks[i].GlossaryTerm)
			}
			if words := strings.Join(strings.Fields(strings.ReplaceAll(e.prose, "`", "")), " "); !strings.Contains(words, checks[i].Doc) {
				t.Errorf("the page does not say: %s", checks[i].Doc)
			}
			if fixedText := auditExample(t, e.after); filterByCode(e.code, fixedText) != nil || !HasOnlyNotes(fixedText) {
				t.Errorf("the repaired file raises %+v", fixedText)
			}
			raised := filterByCode(e.code, auditExample(t, e.before))
			if raised == nil {
				t.Fatal("the example raises nothing")
			}
			f, prose := raised[0], strings.ToLower(e.prose)
			if !strings.HasPrefix(prose, f.Severity.String()+".") {
				t.Errorf("actual severity: %s", f.Severity)
			}
			if e.code == "not-utf8" {
				return // its fix applies to UTF-16, which the document cannot show
			}
			if strings.Contains(prose, "fix:") != (f.Fixes != nil) {
				t.Errorf("the finding has %d fixes", len(f.Fixes))
			}
			automatic := strings.Contains(prose, "literal fix") || strings.Contains(prose, "proved fix")
			result, _ := FixAll(t.Context(), robots.Parse(e.before))
			if slices.ContainsFunc(result.Applied, func(d AppliedFix) bool { return d.Code == e.code }) != automatic {
				t.Errorf("FixAll did %v", result.Applied)
			}
			if automatic && result.Text != e.after {
				t.Errorf("FixAll returned different text:\n%s", result.Text)
			}
			for _, fix := range f.Fixes {
				if text := applyFix(t, e.before, fix); filterByCode(e.code, auditExample(t, text)) != nil {
					t.Errorf("%s leaves the finding in:\n%s", fix.Title, text)
				}
			}
		})
	}
}
