package audit

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
)

// parsePageSet reads pages such as "/a 120" (clicks), "/b noindex" and "/c.css".
func parsePageSet(lines ...string) pagemetrics.Set {
	var pages []pagemetrics.Page
	total := 0.0
	for _, line := range lines {
		url, attribute, _ := strings.Cut(line, " ")
		page := pagemetrics.Page{URL: parsePath(url), IsAsset: attribute == "asset"}
		page.Weight, _ = strconv.ParseFloat(attribute, 64)
		if only, isNoindex := strings.CutPrefix(attribute, "noindex"); isNoindex {
			page.Noindex = func(token string) bool { return only == "" || only == " "+token }
		}
		total += page.Weight
		pages = append(pages, page)
	}
	set := pagemetrics.NewSet(pages...)
	if total > 0 {
		set.Measure, set.Total = pagemetrics.Measure{Column: "Clicks", Kind: pagemetrics.Clicks}, total
	}
	return set
}

func TestFindingsUseTheSitesPages(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, rules, code string
		pages             []string
		expected          string // the severity, the witness and part of the message; "" for no finding
	}{
		{"clicks", "Disallow: /blog/", "traffic-blocked", []string{"/ 690", "/blog/a 10", "/blog/b 300", "/blog/c 0"},
			"warning /blog/b Googlebot and Bingbot may not fetch 2 pages with 31% of your clicks (310)"},
		{"no clicks lost", "Disallow: /cart/", "traffic-blocked", []string{"/ 690", "/cart/ 0"}, ""},
		{"only AI is blocked", "Allow: /\nUser-agent: GPTBot\nDisallow: /", "traffic-blocked", []string{"/ 690"}, ""},
		{"noindex", "Disallow: /tag/", "noindex-hidden", []string{"/tag/a noindex", "/tag/b", "/thanks noindex"},
			"warning /tag/a may keep 1 page marked noindex"},
		{"noindex for another crawler", "Allow: /\nUser-agent: Bingbot\nDisallow: /a/", "noindex-hidden", []string{"/a/ noindex Googlebot"}, ""},
		{"short prefix", "Disallow: /mf", "prefix-too-short", []string{"/mf 5", "/mf/a 5", "/mfg/tools 40", "/mfa 2"},
			"warning /mfg/tools The site has 2 such URLs with 42 clicks"},
		{"later parameter", "Disallow: /*?sort=", "parameter-first-only", []string{"/a?sort=1", "/a?p=2&sort=1", "/a?p=2&resort=1"},
			"note /a?p=2&sort=1 The site has 1 such URL: "},
		{"guessed folder", "Disallow: /static/", "assets-blocked", []string{"/", "/static/a.css", "/static/js/b.js?v=2"},
			"warning /static/a.css 2 of the site's style sheets and scripts"},
		{"unknown folder", "Disallow: /xyz/", "assets-blocked", []string{"/", "/xyz/a.css"}, "warning /xyz/a.css 1 of the site's"},
		{"private section", "Disallow: /staff/", "assets-blocked", []string{"/", "/staff/", "/staff/a.css"}, ""},
		{"loaded by a page", "Disallow: /staff/", "assets-blocked", []string{"/staff/", "/staff/css asset"}, "warning /staff/css 1 of the site's"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := "User-agent: *\n" + c.rules + "\n"
			run := func(text string) []Finding {
				return filterByCode(c.code, Run(t.Context(), Input{File: robots.Parse(text), Pages: parsePageSet(c.pages...)}))
			}
			found := run(text)
			if c.expected == "" || len(found) != 1 {
				if c.expected != "" || found != nil {
					t.Fatalf("actual %+v", found)
				}
				return
			}
			f, expected := found[0], strings.SplitN(c.expected, " ", 3)
			if f.Severity.String() != expected[0] || f.Witness.URL != expected[1] || !strings.Contains(f.Message, expected[2]) {
				t.Errorf("actual %s, %s: %s", f.Severity, f.Witness.URL, f.Message)
			}
			for _, fix := range f.Fixes {
				if after := applyFix(t, text, fix); run(after) != nil {
					t.Errorf("%s leaves the finding in:\n%s", fix.Title, after)
				}
			}
		})
	}
}

func TestRulesAreSortedByBlockedTraffic(t *testing.T) {
	t.Parallel()
	text, pages := "User-agent: *\n", []string{}
	for i := 1; i <= 20; i++ {
		text += fmt.Sprintf("Disallow: /folder%d/\n", i)
		pages = append(pages, fmt.Sprintf("/folder%d/ %d", i, i))
	}
	found := filterByCode("traffic-blocked", Run(t.Context(), Input{File: robots.Parse(text), Pages: parsePageSet(pages...)}))
	if len(found) != 6 || found[0].Witness.URL != "/folder20/" || found[5].Witness.URL != "/folder15/" {
		t.Errorf("actual %+v", found)
	}
}
