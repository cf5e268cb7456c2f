package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/internal/testgen"
)

func auditText(tb testing.TB, text string) []Finding {
	return Run(tb.Context(), Input{File: robots.Parse(text)})
}

func filterByCode(code string, findings []Finding) (matching []Finding) {
	for _, f := range findings {
		if f.Code == code {
			matching = append(matching, f)
		}
	}
	return matching
}

func applyFix(tb testing.TB, text string, fix Fix) string {
	tb.Helper()
	edits, err := fix.ComputeEdits(tb.Context())
	if err == nil {
		text, err = textedit.Apply(text, edits)
	}
	if err != nil {
		tb.Fatalf("%s in %q: %v", fix.Title, text, err)
	}
	return text
}

// formatErrorsAndWarnings lists the errors and warnings as "code:line".
func formatErrorsAndWarnings(findings []Finding) string {
	var list []string
	for _, f := range findings {
		if f.Severity != Note {
			list = append(list, fmt.Sprintf("%s:%d", f.Code, f.Line))
		}
	}
	return strings.Join(list, " ")
}

const wildcardGroup = "User-agent: *\n"

func TestEachDefectIsReportedOnce(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string]string{
		"":                                     "",
		"\uFEFF" + wildcardGroup + "Disallow:": "",
		wildcardGroup + "\u00a0\nDisallow:\u00a0":                                      "",
		wildcardGroup + "Disallow: /می\u200cخواهم/（a）":                                 "",
		wildcardGroup + "Disallow: /.well-known/\nDisallow: /.*\nDisallow: /a,b;c":     "",
		wildcardGroup + "Disallow: /\nAllow: /$":                                       "",
		wildcardGroup + "Disallow: /$":                                                 "search-blocked:2",
		wildcardGroup + "Disallow: /#top":                                              "search-blocked:2 path-suspect:2",
		wildcardGroup + "DisallowAITraining: /aaa":                                     "readings-differ:2",
		wildcardGroup + "Disallow: /aaa\x00b":                                          "readings-differ:2",
		wildcardGroup + "Disallow: /aaa b":                                             "path-suspect:2",
		wildcardGroup + "Dallow: /aaa":                                                 "",
		"User agent: *\nDisallow: /aaa":                                                "misspelt-directive:1",
		"User-agent: GPTBot\nDisalow: /aaa\n" + wildcardGroup + "Disallow: /aaa":       "misspelt-directive:2",
		"<br>\n" + wildcardGroup + "Disallow: /aaa":                                    "unreadable-line:1",
		"<html>\n<a href=\"https://example.com\">\ncolor: red\n</html>":                "html-page:1",
		"Sitemap https://example.com/s.xml":                                            "missing-colon:1",
		"https://example.com/s.xml":                                                    "unreadable-line:1",
		"User-agent: GPTBot and CCBot":                                                 "agent-list:1",
		"User-agent: GPTBot/CCBot":                                                     "agent-list:1",
		"User-agent: Search and Rescue":                                                "",
		wildcardGroup + "Disallow: /*.{jpg,png}":                                       "path-suspect:2",
		wildcardGroup + "Disallow: /*.jpg|*.png":                                       "path-suspect:2",
		wildcardGroup + "Disallow: /lang/a|b":                                          "",
		"Sitemap: https://example.com/a.xml,https://example.com/b.xml":                 "sitemap-invalid:1",
		"Sitemap: https://example.com/a,b?of=1,https://example.com/":                   "",
		wildcardGroup + "# Disallow: /\n\nUser-agent: GPTBot\nDisallow: /aaa":          "group-runs-on:1",
		wildcardGroup + "# Disallow: as we agreed\nUser-agent: GPTBot\nDisallow: /aaa": "",
		"User-agent: GPTBot FooBot":                                                    "agent-invalid:1",
		wildcardGroup + "Disavow: /":                                                   "",
		"User-agent: crcbot":                                                           "",
		"User-agent: * Disallow: /":                                                    "agent-invalid:1",
		"User-agent: Claude-Bot\nUser-agent: ClaudeBot\nDisallow: /":                   "",
		"User-agent: hotbot\nUser-agent: 360Spider\nDisallow: /":                       "",

		wildcardGroup + "Disallow: /aaa\nUser-agent: AdsBot-Google\nAllow: /":                       "",
		wildcardGroup + "Disallow: /aaa\nUser-agent: __usage_ai-training\nDisallow: /bbb":           "",
		wildcardGroup + "Disallow: /aaa\nUser-agent: GPTBot\nAllow: /aaa":                           "",
		wildcardGroup + "Disallow: /aaa/b\nUser-agent: GPTBot\nAllow: /aaa":                         "wildcard-not-inherited:3",
		wildcardGroup + "Disallow: /aaa\nUser-agent: GPTBot\nUser-agent: Googlebot\nAllow: /":       "wildcard-not-inherited:4",
		wildcardGroup + "Disallow: /\nUser-agent: Googlebot\nUser-agent: Bingbot\nAllow: /":         "",
		wildcardGroup + "Content-Signal: ai-train=no\nAllow: /\n\n" + wildcardGroup + "Disallow: /": "block-cancelled:6",
		wildcardGroup + "Disallow: /aaa\nAllow: /aaa*":                                              "block-cancelled:2",
		wildcardGroup + "Disallow: /café\nAllow: /caf%C3%A9":                                        "block-cancelled:2",
		wildcardGroup + "Disallow: /*.pdf\nAllow: *.pdf*":                                           "block-cancelled:2",
		wildcardGroup + "Disallow: /aaa*\nAllow: /aaa":                                              "",
		wildcardGroup + "Crawl-delay: 1\n" + wildcardGroup + "Disallow: /aaa":                       "",
		wildcardGroup + "Sitemap: https://example.com/s.xml\n\nUser-agent: GPTBot\nDisallow: /":     "search-blocked:5 group-runs-on:1",
		"User-agent: Bingbot\nCrawl-delay: 1\nUser-agent: Yandex\nCrawl-delay: 2\nAllow: /":         "",
	} {
		t.Run(fmt.Sprintf("%.50s", text), func(t *testing.T) {
			if actual := formatErrorsAndWarnings(auditText(t, text)); actual != expected {
				t.Errorf("%q raises %q, expected %q", text, actual, expected)
			}
		})
	}
}

func TestSplitAgentList(t *testing.T) {
	t.Parallel()
	for value, expected := range map[string][]string{
		"GPTBot, CCBot, and FooBot":            {"GPTBot", "CCBot", "FooBot"},
		"FooBot, GPTBot & CCBot":               {"FooBot", "GPTBot", "CCBot"},
		`["GPTBot", "CCBot"]`:                  {"GPTBot", "CCBot"},
		"GPTBot/1.0 CCBot/2.0":                 {"GPTBot/1.0", "CCBot/2.0"},
		"GPTBot / CCBot":                       {"GPTBot", "CCBot"},
		"Sogou web spider; Baiduspider":        {"Sogou web spider", "Baiduspider"},
		"Googlebot/Nutch":                      nil,
		"GPTBot/1.0":                           nil,
		"Mozilla/5.0 (compatible; GPTBot/1.0)": nil,
	} {
		t.Run(value, func(t *testing.T) {
			if actual := splitAgentList(value); !slices.Equal(actual, expected) {
				t.Errorf("%s lists %q, expected %q", value, actual, expected)
			}
		})
	}
}

func TestMessagesNameTyposThatGoogleAccepts(t *testing.T) {
	t.Parallel()
	for line, accepted := range map[string]bool{
		"Disalow: /a": true, "Disallow /a": true, "Disallow\u00a0: /a": true,
		"Alow: /a": false, "Disallow/a": false, "\u200bDisallow: /a": false, "Disallow /a:b": false, "Crawl-delay 5": false,
	} {
		t.Run(line, func(t *testing.T) {
			if actual := auditText(t, wildcardGroup+line)[0]; actual.Line != 2 || strings.Contains(actual.Message, "Google forgives") != accepted {
				t.Errorf("%q: %s", line, actual.Message)
			}
		})
	}
}

func TestDraftsAndStartersHaveOnlyNotes(t *testing.T) {
	t.Parallel()
	for _, starter := range platform.LoadStarters() {
		var paths policy.Policy
		paths.AddStarter(starter)
		text := wildcardGroup + "Disallow: " + strings.Join(paths.Private.Add, "\nDisallow: ")
		for _, path := range paths.Public.Add {
			text += "\nAllow: " + path
		}
		if actual := formatErrorsAndWarnings(auditText(t, text)); actual != "" {
			t.Errorf("%s's default raises %s", starter.Name, actual)
		}
		for _, preset := range policy.Presets {
			request := preset.BuildPolicy()
			request.AddStarter(starter)
			draft, err := policy.GenerateDraft(t.Context(), request)
			if err != nil {
				t.Fatal(err)
			}
			findings := auditText(t, draft)
			if preset.Name == policy.BlockAll.Name {
				findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Code == "search-blocked" })
			}
			if !HasOnlyNotes(findings) || filterByCode("purpose-mixed", findings) != nil {
				t.Errorf("%s with %s raises %s", preset.Name, starter.Name, findings[0].Message)
			}
		}
	}
}

func TestRepeatsAreGrouped(t *testing.T) {
	t.Parallel()
	found := filterByCode("path-no-slash", auditText(t, wildcardGroup+strings.Repeat("Disallow: a\n", 213)))
	if len(found) != 1 || !strings.HasSuffix(found[0].Text(), "(And 212 more lines.)") || found[0].ToRecord().RepeatLines[211] != 214 {
		t.Errorf("actual %d rows, the first %s", len(found), found[0].Text())
	}
}

func TestManyGroupsAreFixedAtOnce(t *testing.T) {
	t.Parallel()
	text := wildcardGroup + "Disallow: /admin/\n" + testgen.RepeatNumbered(12, "User-agent: bot%d\nAllow: /\n")
	found := filterByCode("wildcard-not-inherited", auditText(t, text))
	all := found[0].Fixes[1]
	if len(found) != 10 || all.Title != "Repeat the rules in all 12 places" || !HasOnlyNotes(auditText(t, applyFix(t, text, all))) {
		t.Errorf("actual %d rows, and %q", len(found), all.Title)
	}
}

func TestAdversarialPatternsReportUnfinishedCheck(t *testing.T) {
	t.Parallel()
	found := filterByCode(codeUnfinished, auditText(t, generateWildcardHeavyFile()))
	if len(found) != 1 || !strings.Contains(found[0].Message, "dead-rule") {
		t.Errorf("actual %+v", found)
	}
}

func TestUTF16(t *testing.T) {
	t.Parallel()
	f := Run(t.Context(), Input{File: robots.Parse(wildcardGroup + "Disallow: /a"), UTF16: true})[0]
	if f.Code != "not-utf8" || f.Severity != Error || !f.Fixes[0].SaveOnly || f.ToRecord().Line != 1 {
		t.Errorf("actual %+v", f)
	}
}

func TestCancelledAuditReportsUnfinishedChecks(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if findings := Run(ctx, Input{File: robots.Parse(wildcardGroup + "Disallow: /")}); HasOnlyNotes(findings) || findings[0].Code != codeUnfinished {
		t.Errorf("actual %+v", findings)
	}
}

// countdownContext is cancelled after remaining calls of Err.
type countdownContext struct {
	context.Context
	remaining int
}

func (c *countdownContext) Err() error {
	if c.remaining--; c.remaining < 0 {
		return context.Canceled
	}
	return nil
}

// A cancellation during the audit of the baseline must not report an old finding as new.
func TestFindIntroducedReportsCancellationAtAnyStep(t *testing.T) {
	t.Parallel()
	const text = wildcardGroup + "Disallow: admin\n"
	before, after := robots.Parse(text), robots.Parse(text+"# comment\n")
	for steps := 0; ; steps++ {
		ctx := &countdownContext{Context: t.Context(), remaining: steps}
		findings := FindIntroduced(ctx, before, after)
		if findings != nil && filterByCode(codeUnfinished, findings) == nil {
			t.Fatalf("cancelled after %d steps: actual %q, expected %s", steps, formatErrorsAndWarnings(findings), codeUnfinished)
		}
		if ctx.remaining >= 0 {
			break
		}
	}
}
