package diff

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/internal/testgen"
)

// parseLines parses text with "|" as the line separator.
func parseLines(text string) *robots.File { return robots.Parse(strings.ReplaceAll(text, "|", "\n")) }

func formatSentences(c Changes) string {
	var lines []string
	for _, s := range c.Sentences {
		lines = append(lines, string(s.Category)+" "+s.String())
	}
	return strings.Join(lines, "\n")
}

func TestChangeSentences(t *testing.T) {
	const rest = "\ncalm Search engines: no change, for any URL.\ncalm All other crawlers: no change, for any URL."
	const same = "calm Every crawler: no change, for any URL."
	for _, c := range []struct{ name, before, after, expected string }{
		{"reordered", "User-agent: *|Disallow: /a|Disallow: /b", "User-agent: *|Disallow: /b|Disallow: /a*", same},
		{"blocked", "", "User-agent: CCBot|User-agent: Bytespider|User-agent: GPTBot|Disallow: /*",
			"closes GPTBot and 2 others: now blocked everywhere.\naside Bytespider: not known to obey, so the block may not hold." + rest},
		{"opened", "User-agent: GPTBot|Disallow: /", "", "opens GPTBot: now allowed everywhere." + rest},
		{"home", "", "User-agent: GPTBot|Disallow: /|Allow: /$", "closes GPTBot: now blocked everywhere but the home page." + rest},
		{"home opened", "User-agent: GPTBot|Disallow: /", "User-agent: GPTBot|Disallow: /|Allow: /$",
			"opens GPTBot: now allowed on the home page, and nowhere else." + rest},
		{"exceptions", "", "User-agent: GPTBot|Disallow: /|Allow: /press/",
			"closes GPTBot: now blocked everywhere, apart from the exceptions in the file." + rest},
		{"both ways", "User-agent: GPTBot|Disallow: /a/", "User-agent: GPTBot|Disallow: /b/",
			"mixed GPTBot: now blocked from URLs such as “/b/”, and allowed on others, such as “/a/”." + rest},
		{"search", "", "User-agent: Bingbot|Disallow: /",
			"alarm Bingbot: now blocked everywhere.\ncalm All other crawlers: no change, for any URL."},
		{"grant", "", "User-agent: __usage_ai-training|Allow: /",
			"opens AI training preference (__usage_ai-training): was not stated; now granted for the whole site.\n" + same},
		{"refusal", "", "User-agent: __usage_ai-training|Disallow: /",
			"closes AI training preference (__usage_ai-training): was not stated; now refused for the whole site.\n" + same},
		{"signal", "User-agent: *|Content-Signal: ai-train=no", "User-agent: *|Content-Signal: ai-train=yes",
			same + "\naside Content-Signal lines: changed. They allow and block nothing."},
	} {
		if actual := formatSentences(Compare(t.Context(), parseLines(c.before), parseLines(c.after))); actual != c.expected {
			t.Errorf("%s:\n%s\nexpected:\n%s", c.name, actual, c.expected)
		}
	}
}

func TestUndecidedIsNeverReportedUnchanged(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := Compare(ctx, parseLines("User-agent: *|Disallow: /a"), parseLines("User-agent: *|Disallow: /b"))
	actual := formatSentences(c)
	if c.Equivalence != robots.Undecided || !strings.HasPrefix(actual, "unknown Googlebot, ") ||
		strings.Contains(actual, "Search engines") || strings.Contains(actual, "Every crawler") {
		t.Errorf("%v:\n%s", c.Equivalence, actual)
	}
}

func TestExcessEffectsAreGrouped(t *testing.T) {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "User-agent: bot-%c%c|Disallow: /%d|", 'a'+i/26, 'a'+i%26, i)
	}
	c := Compare(t.Context(), parseLines(""), parseLines(text.String()+"User-agent: Googlebot|Disallow: /"))
	if len(c.Sentences) != maxEffects+2 || c.Sentences[0].Category != CategoryCritical || !strings.Contains(formatSentences(c), "bot-af and 34 others: other changes") {
		t.Error(formatSentences(c))
	}
	if len(c.Examples) != 41 || c.Examples[0].FindBestKnownCrawler().Token != "Googlebot" {
		t.Fatalf("%d examples, led by %s", len(c.Examples), c.Examples[0].FindBestKnownCrawler().Token)
	}
	if e := c.Examples[0]; e.Before.String() != "allowed (no rule matches)" || e.After.String() != "blocked (line 82, Disallow: /)" {
		t.Errorf("%v, %v", e.Before, e.After)
	}
}

func TestFindNewlyBlockedSearchEngines(t *testing.T) {
	for _, c := range []struct {
		before, after string
		expected      bool
	}{
		{"", "User-agent: *|Disallow: /*", true},
		{"", "User-agent: *|Crawl-delay: 5||User-agent: GPTBot|Disallow: /", true},
		{"", "User-agent: *|Disallow: /|Allow: /$", true},
		{"", "User-agent: *|Disallow: /|Allow: /css/", true},
		{"User-agent: *|Disallow: /|Allow: /blog/", "User-agent: *|Disallow: /", true},
		{"User-agent: *|Disallow: /", "User-agent: *|Disallow: /*", false},
		{"User-agent: *|Disallow: /", "User-agent: *|Disallow: /|Allow: /$", false},
		{"", "User-agent: *|Disallow: /admin/|User-agent: GPTBot|Disallow: /", false},
	} {
		if actual := slices.Contains(crawler.ListTokens(FindNewlyBlockedSearchEngines(parseLines(c.before), parseLines(c.after))), "Googlebot"); actual != c.expected {
			t.Errorf("%q to %q: %v", c.before, c.after, actual)
		}
	}
}

// A sentence's claim about all URLs must hold for each short URL.
func TestChangeSentencesHold(t *testing.T) {
	rng, urls, patterns := rand.New(rand.NewPCG(9, 10)), testgen.EnumerateShortURLs(t, 3), testgen.EnumerateStrings("a*$", 2)
	generateFile := func() *robots.File {
		text := "User-agent: GPTBot"
		for range rng.IntN(4) {
			text += []string{"|Allow: /", "|Disallow: /"}[rng.IntN(2)] + patterns[rng.IntN(len(patterns))]
		}
		return parseLines(text)
	}
	gptbot, seenClaims := crawler.ResolveToken("GPTBot"), map[string]bool{}
	for range 1000 {
		before, after := generateFile(), generateFile()
		text := Compare(t.Context(), before, after).Sentences[0].Text
		for _, u := range urls {
			wasAllowed, isAllowed := gptbot.Select(before).Decide(u).Allowed, gptbot.Select(after).Decide(u).Allowed
			for claim, holds := range map[string]bool{
				"no change": wasAllowed == isAllowed, "now blocked everywhere.": !isAllowed, "now allowed everywhere.": isAllowed,
				"now blocked everywhere but the home": isAllowed == (u == robots.HomeURL), "now allowed on the home": isAllowed == (u == robots.HomeURL),
				"now blocked from more": wasAllowed || !isAllowed, "now allowed on more": isAllowed || !wasAllowed,
			} {
				if strings.HasPrefix(text, claim) {
					seenClaims[claim] = true
					if !holds {
						t.Fatalf("%q to %q: %q is wrong for %s", before.Text(), after.Text(), text, u.Path)
					}
				}
			}
		}
	}
	if len(seenClaims) != 7 {
		t.Errorf("only the claims %v occurred", seenClaims)
	}
}

func TestExampleShowsMissingPreferenceAsUnstated(t *testing.T) {
	c := Compare(t.Context(), parseLines(""), parseLines("User-agent: GPTBot|User-agent: __usage_ai-training|Disallow: /"))
	var actual []string
	for _, e := range c.Examples {
		actual = append(actual, fmt.Sprint(crawler.ListTokens(e.Crawlers), " ", e.Before, " ", e.BuildRecord(nil).BeforeNote))
	}
	expected := []string{"[GPTBot] allowed (no rule matches) ", "[__usage_ai-training] no preference (no group names it) no preference"}
	if !slices.Equal(actual, expected) {
		t.Errorf("%q", actual)
	}
}

func TestExampleLabelDependsOnCrawler(t *testing.T) {
	for token, expected := range map[string]string{"GPTBot": "blocked", "Bytespider": "asked to stay out", "__usage_ai-training": "training refused"} {
		e := Compare(t.Context(), parseLines(""), parseLines("User-agent: "+token+"|Disallow: /")).Examples[0]
		if e.After.Label() != expected || e.BuildRecord(nil).After != "disallow" {
			t.Errorf("%s: %v", token, e.After)
		}
	}
}

func TestCompareStoredTreatsUTF16AsEmpty(t *testing.T) {
	const disallowAll, allowAll = "User-agent: GPTBot|Disallow: /", "User-agent: *|Allow: /"
	asUTF8 := func(text string) StoredFile { return StoredFile{File: parseLines(text)} }
	asUTF16 := func(text string) StoredFile { return StoredFile{File: parseLines(text), Encoding: fileio.UTF16} }
	for _, c := range []struct {
		before, after                StoredFile
		equivalence                  robots.Equivalence
		expectedPrefix, expectedText string
	}{
		{asUTF8(disallowAll), asUTF16(disallowAll), robots.Different, "alarm The new file: stored as UTF-16", "GPTBot: now allowed everywhere."},
		{asUTF16(disallowAll), asUTF8(disallowAll), robots.Different, "aside The old file: stored as UTF-16", "GPTBot: now blocked everywhere."},
		{asUTF8(allowAll), asUTF16(disallowAll), robots.Different, "alarm The new file", "Save it as UTF-8."},
		{asUTF16(allowAll), asUTF16(disallowAll), robots.Different, "unknown Both files", "GPTBot: now blocked everywhere."},
		{asUTF16(disallowAll), asUTF16(disallowAll), robots.Same, "unknown Both files", "Every crawler: no change"},
	} {
		actual := CompareStored(t.Context(), c.before, c.after)
		text := formatSentences(actual)
		if actual.Equivalence != c.equivalence || !strings.HasPrefix(text, c.expectedPrefix) || !strings.Contains(text, c.expectedText) ||
			strings.Contains(text, "Every crawler") != (c.equivalence == robots.Same) {
			t.Errorf("%v:\n%s\nexpected %q, then %q", actual.Equivalence, text, c.expectedPrefix, c.expectedText)
		}
	}
	if actual := CompareStoredText(asUTF8(disallowAll), asUTF16(disallowAll), 10).Summary; actual != "No line differs, the encoding goes from UTF-8 to UTF-16" {
		t.Error(actual)
	}
}
