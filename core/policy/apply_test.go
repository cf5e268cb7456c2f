package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

const wordPressFile = "User-agent: *\nDisallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\n\nSitemap: https://example.com/wp-sitemap.xml\n"

func newPrivatePolicy(paths ...string) Policy { return Policy{Private: Changes{Add: paths}} }

// assertAccess checks text against rows of the form "token path allow|disallow".
func assertAccess(t *testing.T, text string, rows ...string) {
	t.Helper()
	f := robots.Parse(text)
	for _, row := range rows {
		fields := strings.Fields(row)
		u, _ := robots.ParseURL(fields[1])
		if actual := crawler.ResolveToken(fields[0]).Select(f).Decide(u).Keyword(); actual != fields[2] {
			t.Errorf("expected %s, actual %s, in\n%s", row, actual, text)
		}
	}
}

func TestSmallestEdits(t *testing.T) {
	const added = "# Crawler policy: AI training\nUser-agent: GPTBot\nDisallow: /\n"
	for _, c := range []struct {
		name, before string
		policy       Policy
		after        string
	}{
		{"nothing asked", wordPressFile, Policy{}, wordPressFile},
		{"already so", wordPressFile, AllowAI.BuildPolicy(), wordPressFile},
		{"sitemaps stay last", wordPressFile, newAccessPolicy("GPTBot", Block), strings.Replace(wordPressFile, "Sitemap", added+"\nSitemap", 1)},
		{"also before blank lines", wordPressFile + " \n\n", newAccessPolicy("GPTBot", Block), strings.Replace(wordPressFile, "Sitemap", added+"\nSitemap", 1) + " \n\n"},
		{"an open group is not joined", "User-agent: *\nCrawl-delay: 4\n", newAccessPolicy("GPTBot", Block), added + "\nUser-agent: *\nCrawl-delay: 4\n"},
		{
			"line ends stay, and the lack of a last one", "\uFEFFUser-agent: *\r\nDisallow: /a # \xff", newAccessPolicy("GPTBot", Block),
			"\uFEFFUser-agent: *\r\nDisallow: /a # \xff\r\n\r\n" + strings.TrimSpace(strings.ReplaceAll(added, "\n", "\r\n")),
		},
		{
			"a rule for the last group does not land in a new one", "User-agent: AdsBot-Google\nUser-agent: AdsBot-Google-Mobile\nUser-agent: Mediapartners-Google\nUser-agent: APIs-Google\nDisallow: /a\n",
			newPrivatePolicy("/b"), "User-agent: AdsBot-Google\nUser-agent: AdsBot-Google-Mobile\nUser-agent: Mediapartners-Google\nUser-agent: APIs-Google\nDisallow: /a\nDisallow: /b\n\n" +
				marker.WildcardHeading + "\nUser-agent: *\nDisallow: /b\n",
		},
		{"its own group is edited", "User-agent: GPTBot\n  Allow: / # ok\n", newAccessPolicy("GPTBot", Block), "User-agent: GPTBot\n" + marker.FormatDisabledLine("  Allow: / # ok\n") + marker.BlockComment + "\nDisallow: /\n"},
		{
			"a conflicting Allow is disabled, and its group stays terminated", "User-agent: GPTBot\nDisallow: /\nUser-agent: gptbot\nAllow: /\nUser-agent: x\nDisallow: /x\n",
			newAccessPolicy("GPTBot", Block), "User-agent: GPTBot\nDisallow: /\nUser-agent: gptbot\n" + marker.FormatDisabledLine("Allow: /\n") + marker.BlockComment + "\nDisallow: /\nUser-agent: x\nDisallow: /x\n",
		},
		{
			"its delay goes with it, and not to the group above", "User-agent: *\nDisallow: /a\nUser-agent: ClaudeBot\nCrawl-delay: 5\nUser-agent: CCBot\nDisallow: /\n", newAccessPolicy("ClaudeBot", Allow),
			"User-agent: *\nDisallow: /a\nUser-agent: CCBot\nDisallow: /\n\n# Crawler policy: AI training\nUser-agent: ClaudeBot\nCrawl-delay: 5\nDisallow: /a\nAllow: /\n",
		},
		{
			"and so does its signal", "User-agent: *\nDisallow: /a\nUser-agent: GPTBot\nContent-Signal: search=no\nUser-agent: CCBot\nDisallow: /a\n", newAccessPolicy("GPTBot", Block),
			"User-agent: *\nDisallow: /a\n" + marker.FormatDisabledLine("User-agent: GPTBot\n") + marker.FormatDisabledLine("Content-Signal: search=no\n") +
				"User-agent: CCBot\nDisallow: /a\n\n# Crawler policy: AI training\nUser-agent: GPTBot\nContent-Signal: search=no\nDisallow: /\n",
		},
		{"a list of names is not lost", "User-agent: GPTBot ClaudeBot\nDisallow: /\n", newAccessPolicy("GPTBot", Allow), "# User-agent: GPTBot ClaudeBot\n"},
		{"it leaves a shared group", "User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /\n", newAccessPolicy("GPTBot", Allow), "User-agent: CCBot\nDisallow: /\n"},
		{
			"it keeps what * gave it", "User-agent: *\nCrawl-delay: 2\nContent-Signal: ai-train=no\nDisallow: /\nDisallow: /a/\n", newAccessPolicy("ClaudeBot", Allow),
			"User-agent: *\nCrawl-delay: 2\nContent-Signal: ai-train=no\nDisallow: /\nDisallow: /a/\n\n# Crawler policy: AI training\nUser-agent: ClaudeBot\n" +
				"Crawl-delay: 2\nContent-Signal: ai-train=no\nDisallow: /a/\nAllow: /\n",
		},
	} {
		if actual := mustApply(t, c.before, c.policy); actual != c.after {
			t.Errorf("%s: actual %q, expected %q", c.name, actual, c.after)
		}
	}
}

func TestRoundTripsRestoreTheText(t *testing.T) {
	owner, noOwner := "Web team", ""
	draft := mustApply(t, DefaultDraft(), newPrivatePolicy("/admin/"))
	for name, roundTrip := range map[string][2]Policy{
		"AI search":   {newAccessPolicy("ai-search", Block), newAccessPolicy("ai-search", Allow)},
		"home only":   {newAccessPolicy("user-fetch", HomeOnly), newAccessPolicy("user-fetch", Allow)},
		"sections":    {newAccessPolicy("ai-search", Block, "/press/"), newAccessPolicy("ai-search", Allow)},
		"search":      {newAccessPolicy("search", Block), newAccessPolicy("search", Allow)},
		"Googlebot":   {newAccessPolicy("Googlebot", Block), newAccessPolicy("Googlebot", Allow)},
		"sitemap":     {{Sitemaps: Changes{Add: []string{"https://a.example/s"}}}, {Sitemaps: Changes{Remove: []string{"https://a.example/s"}}}},
		"private":     {newPrivatePolicy("/x/"), {Private: Changes{Remove: []string{"/x/"}}}},
		"owner":       {{Owner: &owner}, {Owner: &noOwner}},
		"Crawl-delay": {{Delays: map[string]string{"Bingbot": "5"}}, {Delays: map[string]string{"Bingbot": ""}}},
		"signal":      {{Signals: map[robots.Kind]bool{robots.ContentUsage: true}}, {Signals: map[robots.Kind]bool{robots.ContentUsage: false}}},
	} {
		for _, text := range []string{draft, wordPressFile} {
			forward := mustApply(t, text, roundTrip[0])
			if reverted := mustApply(t, forward, roundTrip[1]); forward == text || reverted != text {
				t.Errorf("%s: changed to\n%s\nand reverted to\n%s", name, forward, reverted)
			}
		}
	}
	if reverted := mustApply(t, draft, AllowAI.BuildPolicy(), SearchNotTraining.BuildPolicy()); reverted != draft {
		t.Errorf("preset round trip result:\n%s", reverted)
	}
}

func TestSharedGroupBlockLeavesNoDisabledLines(t *testing.T) {
	const text = "User-agent: *\nDisallow: /\nUser-agent: *\nCrawl-delay: 1\nUser-agent: Googlebot\n"
	if reverted := mustApply(t, text, newAccessPolicy("Googlebot", Block), newAccessPolicy("Googlebot", Allow)); reverted != text+"Disallow:\n" {
		t.Errorf("round trip result:\n%s", reverted)
	}
}

func TestNewDrafts(t *testing.T) {
	for _, preset := range Presets {
		p := preset.BuildPolicy()
		p.Private.Add = []string{"admin/"}
		text := mustApply(t, "", p)
		f := robots.Parse(text)
		if actual, _ := Read(ctx, f).FindPreset(); actual != preset {
			t.Errorf("%s reads back as %q", preset.Name, actual.Name)
		}
		for _, c := range append(excludePreferenceTokens(crawler.ListAll()), crawler.ResolveToken("Unheard-of")) {
			assertAccess(t, text, c.Token+" /admin/x disallow")
			if named := c.Select(f).Source == robots.SourceName; c.Purpose.IsAI() && named == (c.Retired == crawler.Yes) {
				t.Errorf("%s: %s named: %v", preset.Name, c.Token, named)
			}
		}
		for _, g := range f.Groups(robots.RFC) {
			if last := f.RuleText(g.LastRuleLine); last != "Allow: /" && last != "Disallow: /" || f.Kind(g.FirstLine-1, robots.RFC) != robots.Comment {
				t.Errorf("%s: the group at line %d ends in %q, or has no comment", preset.Name, g.FirstLine, last)
			}
		}
		if strings.Contains(text, "__usage_ai-training") == (preset == AllowAI) {
			t.Errorf("%s has the preference token wrong", preset.Name)
		}
	}
}

func TestBlockDoesNotPropagateThroughFallbacks(t *testing.T) {
	assertAccess(t, mustApply(t, wordPressFile, newAccessPolicy("Googlebot", Block)),
		"Googlebot / disallow", "Applebot / allow", "Applebot /wp-admin/ disallow", "Googlebot-Image / allow")
}

func TestPrivatePathsOverrideEveryAllow(t *testing.T) {
	text := mustApply(t, "User-agent: *\nAllow: /*.stylesheet$\nAllow: /a/old\n\nUser-agent: Googlebot\nAllow: /a/\n",
		Policy{Private: Changes{Add: []string{"/a/"}}, Public: Changes{Add: []string{"/a/ok"}}})
	assertAccess(t, text, "x /a/b.stylesheet disallow", "x /b.stylesheet allow", "x /a/old disallow", "x /a/ok allow",
		"Googlebot /a/ disallow", "Googlebot /a/ok allow", "AdsBot-Google /a/ disallow", "AdsBot-Google /a/ok allow")
	if s := Read(ctx, robots.Parse(text)); !slices.Equal(s.Private, []string{"/a/"}) || len(s.UnenforcedPaths) > 0 {
		t.Errorf("read back %q, unenforced %q", s.Private, s.UnenforcedPaths)
	}
	assertAccess(t, mustApply(t, text, Policy{Private: Changes{Remove: []string{"/a/"}}}), "x /a/b allow", "Googlebot /a/ allow")
}

func TestRepeatingAPathKeepsItsExceptions(t *testing.T) {
	const text = "User-agent: *\nDisallow: /a/\nAllow: /*.stylesheet$\n"
	actual := mustApply(t, text, newPrivatePolicy("/a/"))
	assertAccess(t, actual, "Googlebot /a/b.stylesheet allow", "AdsBot-Google /a/b.stylesheet allow", "AdsBot-Google /a/b disallow")
	assertAccess(t, mustApply(t, text+"Allow: /a/\n", newPrivatePolicy("/a/")), "Googlebot /a/b disallow")
	assertAccess(t, mustApply(t, "User-agent: *\nDisallow: /ab\nAllow: /a*b\n", newPrivatePolicy("/ab")), "Googlebot /ab disallow")
}

func TestAllowKeepsACrawlersNarrowerRules(t *testing.T) {
	for _, block := range []string{"Disallow: /", "Disallow /"} { // only Google's dialect parses the second
		text := mustApply(t, "User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /a/\n"+block+"\n", newAccessPolicy("GPTBot", Allow))
		assertAccess(t, text, "GPTBot / allow", "GPTBot /a/ disallow")
	}
}

func TestAllowKeepsPartiallyExceptedPathDisallowed(t *testing.T) {
	text := mustApply(t, "User-agent: *\nDisallow: /*.css\nUser-agent: GPTBot\nDisallow: /\nAllow: /*.css$\n", newAccessPolicy("GPTBot", Allow))
	assertAccess(t, text, "GPTBot / allow", "GPTBot /a.css allow", "GPTBot /a.css?v=1 disallow")
}

func TestSingleFileExceptionIsNotOverridden(t *testing.T) {
	text := mustApply(t, wordPressFile, newPrivatePolicy("/*.pdf$", "/*?add-to-cart="))
	if assertAccess(t, text, "x /a.pdf disallow", "x /wp-admin/admin-ajax.php allow"); strings.Contains(text, "**") {
		t.Errorf("redundant wildcards in\n%s", text)
	}
	assertAccess(t, mustApply(t, "User-agent: *\nDisallow: /docs/\nAllow: /docs/public/\n", newPrivatePolicy("/*.pdf$")), "x /docs/public/a.pdf disallow")
}

func TestDisabledAllowDoesNotOverridePrivatePath(t *testing.T) {
	text := mustApply(t, "User-agent: *\nAllow: /a/\n", newAccessPolicy("*", Block), newPrivatePolicy("/a/"), newAccessPolicy("*", Allow))
	assertAccess(t, text, "x / allow", "x /a/ disallow")
}

func TestPrivatePathsApplyToGoogleDialectGroup(t *testing.T) {
	assertAccess(t, mustApply(t, wordPressFile+"User agent: Googlebot\n", newPrivatePolicy("/a/")), "Googlebot /a/ disallow")
}

func TestRemovingAPrivatePathGrantsNoTraining(t *testing.T) {
	text := mustApply(t, "User-agent: *\nDisallow: /a/\n\nUser-agent: __usage_ai-training\nDisallow: /a/\n", Policy{Private: Changes{Remove: []string{"/a/"}}})
	assertAccess(t, text, "Googlebot /a/ allow", "__usage_ai-training /a/ disallow")
}

func TestExceptionRemovesConflictingDisallow(t *testing.T) {
	actual := mustApply(t, "User-agent: *\nDisallow: /a/\nDisallow: /a/b\n", Policy{Public: Changes{Add: []string{"/a/b"}}})
	if expected := "User-agent: *\nAllow: /a/b\nDisallow: /a/\n"; actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

func TestAllowedPathsDoNotOverridePrivatePaths(t *testing.T) {
	text := mustApply(t, "User-agent: *\nDisallow: /*.pdf\nDisallow: /press/embargo/\n", newAccessPolicy("ai-training", Block, "press/"))
	assertAccess(t, text, "GPTBot /press/a allow", "GPTBot / disallow", "GPTBot /press/a.pdf disallow", "GPTBot /press/embargo/a disallow",
		"__usage_ai-training /press/a disallow")
	if actual := Read(ctx, robots.Parse(text)).Purposes[crawler.AITraining]; !actual.Equal(Access{Block, []string{"/press/"}}) {
		t.Errorf("read back as %+v", actual.Access)
	}
	assertAccess(t, mustApply(t, text, newPrivatePolicy("/press/x/")), "GPTBot /press/x/ disallow")
}

func TestGoogleSizeLimit(t *testing.T) {
	head := "User-agent: *\nDisallow: /a\n"
	text := mustApply(t, head+strings.Repeat("# padding\n", robots.GoogleSizeLimit/10), SearchNotTraining.BuildPolicy())
	assertAccess(t, text, "Google-Extended / disallow", "Googlebot / allow", "Googlebot /a disallow")

	for i := 0; len(head) <= robots.GoogleSizeLimit; i++ {
		head += fmt.Sprintf("Disallow: /%0900d/\n", i)
	}
	if text := mustApply(t, head, BlockAll.BuildPolicy()); !strings.HasSuffix(text, head[len("User-agent: *\n"):]) {
		t.Error("blocking everything should put its rule first, and keep the others")
	}
	if text := mustApply(t, head, newAccessPolicy("GPTBot", Block)); !strings.HasPrefix(text, head) || mustApply(t, text, newAccessPolicy("GPTBot", Allow)) != head {
		t.Error("a block for a crawler that is not Google's must be appended and reversible")
	}
	if _, err := tryApply(head, SearchNotTraining.BuildPolicy()); !isSizeLimitError(err) {
		t.Errorf("error %v, expected ExceedsSizeLimit", err)
	}
}

func TestSignalsTrackAccessModes(t *testing.T) {
	both := Policy{Signals: map[robots.Kind]bool{robots.ContentSignal: true, robots.ContentUsage: true}}
	text := mustApply(t, DefaultDraft(), both, BlockAI.BuildPolicy())
	for _, line := range []string{"Content-Signal: search=yes, ai-input=no, ai-train=no\n", "Content-Usage: train-ai=n, search=y, ai-use=n\n"} {
		if n := strings.Count(text, line); n != 4 {
			t.Errorf("%q occurs %d times in\n%s", line, n, text)
		}
	}
	allow := AllowAI.BuildPolicy()
	if withoutSignals := mustApply(t, text, allow); strings.Contains(withoutSignals, "ai-train=yes") {
		t.Errorf("training was granted without a request:\n%s", withoutSignals)
	}
	allow.Signals = both.Signals
	if withSignals := mustApply(t, text, allow); strings.Count(withSignals, "search=yes, ai-input=yes, ai-train=yes") != 4 {
		t.Errorf("the signal was not updated:\n%s", withSignals)
	}
	const userSignal = "Content-Signal: search=no, use=reference\n"
	if text := mustApply(t, "User-agent: *\n"+userSignal+"Allow: /\n", newAccessPolicy("ai-training", Block)); strings.Count(text, "search=no") != 2 || !strings.Contains(text, "use=reference") {
		t.Errorf("the owner's signal was not kept:\n%s", text)
	}
}

func TestCrawlDelayAppliesToOneCrawler(t *testing.T) {
	f := robots.Parse(mustApply(t, "User-agent: *\nCrawl-delay: 1\nDisallow: /a\n", Policy{Delays: map[string]string{"bingbot": " 2.5 "}}))
	if userSignal, others := getDelay(f, crawler.ResolveToken("Bingbot")), getDelay(f, crawler.ResolveToken("ClaudeBot")); userSignal != "2.5" || others != "1" {
		t.Errorf("delays are %q and %q in\n%s", userSignal, others, f.Text())
	}
	assertAccess(t, f.Text(), "Bingbot /a disallow")
}

func TestInputValuesAreNormalizedOrRejected(t *testing.T) {
	for rawValue, expected := range map[string]string{
		"admin/": "/admin/", " https://example.com/a b?c=d ": "/a%20b?c=d", "example.com/x": "/x", "*.pdf$": "/*.pdf$", "*/print/": "*/print/",
		"/menü": "/men%C3%BC", "/a:b": "/a:b", "": "", "/": "", "/*": "", "https://example.com": "", "/a\nAllow: /": "", "/a\rb": "", "/a#b": "",
		"/a$b": "", "/a /b": "", "/a, /b": "", "Disallow: /a": "", "^/a": "", ".pdf": "", "/a\u200B": "", "/\xff": "", "/a\u2028b": "",
	} {
		if actual, err := normalizePath(rawValue); actual != expected || IsValueError(err) != (expected == "") {
			t.Errorf("%q: actual %q, error %v; expected %q", rawValue, actual, err, expected)
		}
	}
	multiLineOwner, date := "me\nDisallow: /", "30/06/2027"
	for _, p := range []Policy{
		{Owner: &multiLineOwner}, {ReviewDate: &date}, newAccessPolicy("Bot\nDisallow: /", Block), newAccessPolicy("a#b", Block), newAccessPolicy("ai-search", Block, "/wp-admin/x"),
		{Sitemaps: Changes{Add: []string{"/sitemap.xml"}}}, {Sitemaps: Changes{Add: []string{"https://a.example/#x"}}},
		{Sitemaps: Changes{Add: []string{"https://me:secret@a.example/"}}}, {Public: Changes{Add: []string{"/elsewhere"}}},
		{Delays: map[string]string{"Googlebot": "1"}}, {Delays: map[string]string{"Bingbot": "-1"}},
	} {
		if _, err := tryApply(wordPressFile, p); !IsValueError(err) {
			t.Errorf("%+v: error %v, expected a ValueError", p, err)
		}
	}
}

func TestStartersApplyToEveryCrawler(t *testing.T) {
	for _, s := range platform.LoadStarters() {
		p := SearchNotTraining.BuildPolicy()
		p.AddStarter(s)
		text := mustApply(t, "", p)
		if actual := Read(ctx, robots.Parse(text)); !slices.Equal(actual.Private, s.Private) || len(actual.Public) != len(s.Public) || len(actual.UnenforcedPaths) > 0 {
			t.Errorf("%s reads back as %q, %q, unenforced %q", s.Name, actual.Private, actual.Public, actual.UnenforcedPaths)
		}
		for _, exception := range s.Public {
			u, _ := robots.FindExampleURL(exception, robots.RFC)
			assertAccess(t, text, "PerplexityBot "+u.Path+" allow", "AdsBot-Google "+u.Path+" allow", "GPTBot "+u.Path+" disallow")
		}
		if merged := mustApply(t, wordPressFile, Policy{Private: p.Private, Public: p.Public}); strings.Count(merged, "admin-ajax") > 2 {
			t.Errorf("%s repeats an exception:\n%s", s.Name, merged)
		}
		if reapplied := mustApply(t, text, p); reapplied != text {
			t.Errorf("%s: applying it twice changes the text", s.Name)
		}
	}
}

func TestReadReportsMixedAndCustom(t *testing.T) {
	s := Read(ctx, robots.Parse(wordPressFile+"User-agent: GPTBot\nDisallow: /\nUser-agent: Googlebot\nDisallow: /only-google\nUser-agent: BadBot\nDisallow: /\n"))
	for purpose, expected := range map[crawler.Purpose]AccessMode{crawler.AITraining: Mixed, crawler.Search: Custom, crawler.AISearch: Allow} {
		if actual := s.Purposes[purpose].Mode; actual != expected {
			t.Errorf("%s: actual %v, expected %v", purpose, actual, expected)
		}
	}
	if _, ok := s.FindPreset(); ok || !slices.Equal(s.UnenforcedPaths, []string{"/wp-admin/"}) || !slices.Contains(crawler.ListTokens(s.UnenforcedCrawlers), "AdsBot-Google") {
		t.Errorf("has preset %v, paths %q unenforced for %q", ok, s.UnenforcedPaths, crawler.ListTokens(s.UnenforcedCrawlers))
	}
	if actual := s.Purposes[crawler.AITraining].FindMajorityAccess("GPTBot"); actual.Mode != Allow {
		t.Errorf("majority access is %v", actual)
	}
}

func TestRecipes(t *testing.T) {
	const text = wordPressFile + "\nUser-agent: CCBot\nDisallow: /\n"
	cases := map[string]struct{ inputValues, access []string }{
		"Allow everything":                   {nil, []string{"CCBot / allow", "Googlebot /wp-admin/ allow"}},
		"Block everything":                   {nil, []string{"AdsBot-Google / disallow", "Googlebot /wp-admin/admin-ajax.php disallow"}},
		"Block folders":                      {[]string{"pay, /b/ /c"}, []string{"x /pay/a disallow", "x /payroll allow", "Googlebot /c/ disallow"}},
		"Block one crawler":                  {[]string{"AhrefsBot"}, []string{"AhrefsBot / disallow", "SemrushBot / allow"}},
		"One rule for several crawlers":      {[]string{"GPTBot, Googlebot, CCBot", "/a/"}, []string{"GPTBot /a/ disallow", "Googlebot /a/ disallow", "GPTBot /wp-admin/ disallow", "Applebot /a/ allow"}},
		"Block a file type":                  {[]string{"*.pdf"}, []string{"x /a.pdf disallow", "x /a.pdf?b disallow", "x /a.pdfs/ allow"}},
		"Allow a section but not its drafts": {[]string{"/wp-admin/help", "/wp-admin/help/new"}, []string{"x /wp-admin/help/a allow", "x /wp-admin/help/new/a disallow", "x /wp-admin/a disallow"}},
		"Home page only":                     {nil, []string{"Googlebot / allow", "Googlebot /a disallow", "AdsBot-Google /a disallow", "CCBot / disallow"}},
	}
	for _, recipe := range Recipes {
		c, ok := cases[recipe.Title]
		result, err := recipe.Apply(ctx, robots.Parse(text), c.inputValues, "")
		if !ok || err != nil {
			t.Fatalf("%s: tested %v, %v", recipe.Title, ok, err)
		}
		after, _ := textedit.Apply(text, result.Edits)
		assertAccess(t, after, c.access...)
		if reapplied, err := recipe.Apply(ctx, robots.Parse(after), c.inputValues, ""); err != nil || len(reapplied.Edits) > 0 {
			t.Errorf("%s, a second time: %v, %v", recipe.Title, reapplied, err)
		}
	}
}

func TestNestedPrivatePathDisallowsItsExceptions(t *testing.T) {
	const file = "User-agent: *\nDisallow: /docs/\nAllow: /docs/public/\nAllow: /docs/faq\n"
	assertAccess(t, mustApply(t, file, newPrivatePolicy("/docs/public")), "GPTBot /docs/public/a disallow", "AdsBot-Google /docs/public/a disallow", "GPTBot /docs/faq allow")
	assertAccess(t, mustApply(t, file, newPrivatePolicy("/doc")), "GPTBot /docs/public/a allow", "GPTBot /docs2 disallow")
}
