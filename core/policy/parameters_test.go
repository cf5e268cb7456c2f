package policy

import (
	"slices"
	"strings"
	"testing"

	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

func newParameterPolicy(names ...string) Policy { return Policy{Parameters: Changes{Add: names}} }

func TestParameterIsDisallowedAtAnyQueryPosition(t *testing.T) {
	for _, start := range []string{wordPressFile, DefaultDraft(), "", mustApply(t, wordPressFile, newPrivatePolicy("/a/")), "User-agent: *\nUser-agent: AdsBot-Google\nDisallow: /a/\n"} {
		text := mustApply(t, start, newParameterPolicy("sort", "f[]", "view=list"))
		assertAccess(t, text, "Googlebot /shop?sort=a disallow", "APIs-Google /shop?page=2&sort=a disallow", "OAI-SearchBot /?f%5B%5D=1 disallow",
			"x /?f[]=1 disallow", "x /?view=list disallow", "x /?view=grid allow", "Googlebot /shop?resort=a allow", "Googlebot /shop?sorted=a allow")
		if !strings.HasPrefix(start, "User-agent: *\nUser-agent: AdsBot") {
			assertAccess(t, text, "AdsBot-Google /shop?sort=a allow")
		}
		if strings.Contains(text, "AdIdxBot") {
			t.Errorf("the rules of * were copied for ad crawlers:\n%s", text)
		}
		assertAccess(t, mustApply(t, start, newParameterPolicy("gclid")), "Googlebot /?gclid=1 disallow", "AdsBot-Google /?gclid=1 allow", "AdIdxBot /?gclid=1 allow")
		s := Read(ctx, robots.Parse(text))
		if !slices.Equal(s.Parameters, []string{"sort", "f[]", "view=list"}) || strings.Contains(strings.Join(slices.Concat(s.Private, s.UnenforcedPaths), " "), "?") {
			t.Errorf("read back as %q, with the paths %q, unenforced %q", s.Parameters, s.Private, s.UnenforcedPaths)
		}
		reverted := mustApply(t, text, Policy{Parameters: Changes{Remove: s.Parameters}})
		if strings.Contains(reverted, "sort") || strings.Contains(reverted, marker.PreservedHeading) && start == wordPressFile {
			t.Errorf("removing them leaves\n%s", reverted)
		}
	}
}

func TestAQueryTypedAsAPathBecomesAParameter(t *testing.T) {
	if actual, expected := mustApply(t, wordPressFile, newPrivatePolicy("?sort=")), mustApply(t, wordPressFile, newParameterPolicy("sort")); actual != expected {
		t.Errorf("actual:\n%s\nexpected:\n%s", actual, expected)
	}
	for _, rawValue := range []string{"", "?", "a&b", "a b", "/a", "*", "a\nAllow: /", "a#b"} {
		if _, err := tryApply(wordPressFile, newParameterPolicy(rawValue)); !IsValueError(err) {
			t.Errorf("%q: error %v, expected a ValueError", rawValue, err)
		}
	}
}

func TestAllowScopeAndDisallowScope(t *testing.T) {
	const text = "User-agent: *\nDisallow: /docs/\nDisallow: /*.pdf$\n\nUser-agent: Bingbot\nDisallow: /b/\n\nUser-agent: GPTBot\nDisallow: /\n"
	for _, c := range []struct {
		allow  bool
		scope  PathScope
		token  string
		access []string
	}{
		{true, PathScope{Path: "/docs/a"}, "", []string{"Googlebot /docs/a allow", "Googlebot /docs/ab disallow", "GPTBot /docs/a disallow"}},
		{true, PathScope{Path: "/docs", IsPrefix: true}, "", []string{"x /docs/a allow", "x /docs/a.pdf disallow"}},
		{true, PathScope{Path: "/b/c/", IsPrefix: true}, "", []string{"Bingbot /b/c/d allow", "Bingbot /b/d disallow"}},
		{true, PathScope{Path: "/docs/", IsPrefix: true}, "Googlebot", []string{"Googlebot /docs/a allow", "Googlebot /docs/a.pdf disallow", "Applebot /docs/a disallow"}},
		{true, PathScope{Path: "/blog/", IsPrefix: true}, "GPTBot", []string{"GPTBot /blog/a allow", "GPTBot /blog/a.pdf disallow", "GPTBot /a disallow"}},
		{true, PathScope{Path: "/"}, "GPTBot", []string{"GPTBot / allow", "GPTBot /a disallow"}},
		{false, PathScope{Path: "/a?b=1"}, "", []string{"Bingbot /a?b=1 disallow", "Bingbot /a?b=12 allow"}},
		{false, PathScope{Path: "/pay", IsPrefix: true}, "ClaudeBot", []string{"ClaudeBot /pay/a disallow", "ClaudeBot /payroll allow", "ClaudeBot /docs/ disallow", "x /pay/a allow"}},
	} {
		change := DisallowScope
		if c.allow {
			change = AllowScope
		}
		result, err := change(ctx, robots.Parse(text), c.scope, c.token)
		if err != nil {
			t.Fatalf("%+v: %v", c, err)
		}
		after, _ := textedit.Apply(text, result.Edits)
		assertAccess(t, after, c.access...)
	}
}

// Each overlap rule can require hundreds of further overlap rules.
func TestOverlapRuleCountIsBounded(t *testing.T) {
	text := "User-agent: *\nDisallow: /core/\nAllow: /core/*.php\n"
	for ending := range strings.FieldsSeq("css$ css? js$ js? gif jpg jpeg png svg") {
		text += "Allow: /core/*." + ending + "\n"
	}
	result, err := Apply(ctx, robots.Parse(text), Policy{Parameters: Changes{Add: []string{"sort"}}})
	if err != nil {
		t.Fatal(err)
	}
	after, _ := textedit.Apply(text, result.Edits)
	if overlaps := strings.Count(after, marker.OverlapPrefix); overlaps > 10 || !strings.Contains(result.Notes[0], "stay blocked") {
		t.Errorf("%d rules for overlaps, and the notes %q", overlaps, result.Notes)
	}
	assertAccess(t, after, "Googlebot /a?sort=1 disallow", "Googlebot /core/a.php?sort=1 disallow", "Googlebot /core/a.php allow",
		"Googlebot /core/a.css?sort=1 allow", "Googlebot /core/a disallow")
}
