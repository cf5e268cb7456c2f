package robots

import (
	"slices"
	"strings"
	"testing"
)

func getProblemKind(p *ValueProblem) ProblemKind {
	if p == nil {
		return 0
	}
	return p.Kind
}

type validationCase struct {
	value       string
	kind        ProblemKind
	suggestions string // separated by spaces
}

func assertValidation(t *testing.T, validate func(string) *ValueProblem, cases []validationCase) {
	t.Helper()
	for _, c := range cases {
		p := validate(c.value)
		if getProblemKind(p) != c.kind || p != nil && (p.Description == "" || !slices.Equal(p.Suggestions, strings.Fields(c.suggestions))) {
			t.Errorf("%q: actual %+v, expected kind %d and suggestions %q", c.value, p, c.kind, c.suggestions)
		}
	}
}

var pathCases = []validationCase{
	{"", 0, ""}, {"/", 0, ""}, {"/r/", 0, ""}, {"/p$", 0, ""}, {"/s?", 0, ""}, {"/api", 0, ""}, {"/_", 0, ""},
	{"/wiki/Special:Search", 0, ""}, {"/*?filter[]=", 0, ""}, {"/*?f[size]=", 0, ""}, {"/a,b;c", 0, ""}, {"/*;*", 0, ""},
	{"/.well-known/", 0, ""}, {"/*&amp;", 0, ""}, {"/:f:/", 0, ""}, {"/{{item.url}}", 0, ""}, {"/to-allow:/", 0, ""},
	{"https://example.com/a", PathAbsoluteURL, "/a"},
	{"admin", PathNoSlash, "/admin"},
	{"/a, /b", PathMultiple, "/a /b"},
	{"/*.pdf,*.doc", PathMultiple, "/*.pdf *.doc"},
	{"/a, b", PathMultiple, ""},
	{"/a b", PathSpace, "/a%20b"},
	{`/.*\.pdf$`, PathRegexp, "/*.pdf$"},
	{"/(a|b)", PathRegexp, ""},
	{`/a\b`, PathBackslash, ""},
	{"/a$b$", PathInnerDollar, "/a%24b$"},
	{"/a#b", ValueHash, ""},
	{"/a Disallow: /b", ValueContainsDirective, ""},
	{"/a?x=1&amp;amp;y=2", ValueHTMLEntity, "/a?x=1&y=2"},
	{"/caf&eacute;/", ValueHTMLEntity, "/caf%C3%A9/"},
	{"/a?b&region;jsessionid", 0, ""},
	{"/u/:name/:tab", PathPlaceholder, "/u/*/*"},
	{"/u/[id]/edit", PathPlaceholder, "/u/*/edit"},
	{"/u/[[...slug]]", PathPlaceholder, "/u/*"},
	{"/post-{slug}.html", PathPlaceholder, "/post-*.html"},
	{"/u/<int:id>/", PathPlaceholder, "/u/*/"},
	{"/p", PathShortPrefix, "/p/ /p$ /p?"},
	{"/en*", PathShortPrefix, "/en/ /en$ /en?"},
}

func TestValidatePath(t *testing.T) { assertValidation(t, ValidatePath, pathCases) }

func TestValidateURL(t *testing.T) {
	t.Parallel()
	assertValidation(t, ValidateURL, []validationCase{
		{"https://example.com/sitemap.xml", 0, ""},
		{"https://example.com/a,b?of=1,https://example.com/", 0, ""},
		{"https://sitemap.example.com/", 0, ""},
		{"https://myspace.com/s.xml", 0, ""},
		{"https://bücher.example/s.xml", 0, ""},
		{"https://example.com/proxy/https://example.net/s.xml", 0, ""},
		{"", ValueEmpty, ""},
		{"/sitemap.xml", URLNotAbsolute, ""},
		{"https://example.com/a b.xml", URLNotAbsolute, ""},
		{"https://{{host}}/s.xml", URLNotAbsolute, ""},
		{"https://me:secret@example.com/s.xml", URLCredentials, ""},
		{"https://https://example.com/s.xml", URLMalformed, "https://example.com/s.xml"},
		{"http://https//example.com/s.xml", URLMalformed, "https://example.com/s.xml"},
		{"https://example.com/https://example.com/s.xml", URLMalformed, "https://example.com/s.xml"},
		{"https://example.comsitemap.xml", URLMalformed, "https://example.com/sitemap.xml"},
		{"https://undefined/s.xml", URLMalformed, ""},
		{"https://example..com/s.xml", URLMalformed, ""},
		{"https://example.com/s?a=1&amp;b=2", ValueHTMLEntity, "https://example.com/s?a=1&b=2"},
		{"http://localhost:8080/s.xml", URLLocalHost, ""},
		{"http://192.168.1.2/s.xml", URLLocalHost, ""},
		{"http://[::1]/s.xml", URLLocalHost, ""},
		{"http://shop.test/s.xml", URLLocalHost, ""},
		{"https://www.your-domain.com/s.xml", URLPlaceholderHost, ""},
	})
}

func TestValidateDelay(t *testing.T) {
	t.Parallel()
	for value, isValid := range map[string]bool{"10": true, "0.5": true, ".5": true, "": false, "10s": false, "-1": false, "1e3": false, "1,5": false} {
		t.Run(value, func(t *testing.T) {
			if actual := ValidateDelay(value) == nil; actual != isValid {
				t.Errorf("%q: accepted is %v", value, actual)
			}
		})
	}
}

func TestCleanPath(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		input, expected string
		kind            ProblemKind
	}{
		{" admin/ ", "/admin/", 0},
		{"https://example.com/my files/", "/my%20files/", 0},
		{"*.pdf$", "/*.pdf$", 0},
		{"*/print/", "*/print/", 0},
		{"example.com/p", "/p", PathShortPrefix},
		{"", "", ValueEmpty},
		{"admin, cart", "", PathMultiple},
		{"Disallow: /a", "", ValueContainsDirective},
		{".pdf", "", PathAmbiguousExtension},
		{"https://example.com/u/{id}", "", PathPlaceholder},
		{"^/a", "", PathRegexp},
		{"/a\n/b", "", ValueLineBreak},
		{"/a\u2011b", "", ValueInvisible},
	} {
		t.Run(c.input, func(t *testing.T) {
			if actual, p := CleanPath(c.input); actual != c.expected || getProblemKind(p) != c.kind {
				t.Errorf("%q: actual %q, %+v", c.input, actual, p)
			}
		})
	}
}

// A pattern from CleanPath must round-trip through a file unchanged, with no validation error.
func FuzzCleanPath(f *testing.F) {
	for _, c := range pathCases {
		f.Add(c.value)
	}
	f.Fuzz(func(t *testing.T, input string) {
		pattern, problem := CleanPath(input)
		if problem.IsError() {
			return
		}
		l := ParseLine("Disallow: " + pattern)
		if _, mistyped := Diagnose(l); mistyped || l.Value != pattern || !IsPattern(pattern) || ValidatePath(l.Value).IsError() {
			t.Errorf("%q became %q", input, pattern)
		}
	})
}

func TestIsWebPage(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string]bool{
		"\uFEFF\n<!DOCTYPE html>\n<p>Not found": true,
		"Warning: oops <html lang=en>":          true,
		"<h1>Not found</h1>":                    true,
		"<html>\nUser-agent: *\nDisallow: /":    true,
		"<br>\nUser-agent: *\nDisallow: /a":     false,
		"# <html> in a comment":                 false,
		"":                                      false,
	} {
		t.Run(text, func(t *testing.T) {
			if actual := Parse(text).IsWebPage(); actual != expected {
				t.Errorf("%q: actual %v", text, actual)
			}
		})
	}
}
