package crawler

import (
	"context"
	"encoding/json/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"robotsmith/assets"
	"robotsmith/core/robots"
)

func TestRegistryIsValid(t *testing.T) {
	t.Parallel()
	if err := json.Unmarshal(assets.Crawlers, new(registry), json.RejectUnknownMembers(true)); err != nil {
		t.Fatal(err)
	}
	if n := len(ListAll()); n < 103 || n != len(loadRegistry().byToken) {
		t.Errorf("%d entries with %d distinct tokens", n, len(loadRegistry().byToken))
	}
	for _, c := range ListAll() {
		assertValid := func(ok bool, problem string) {
			if !ok {
				t.Errorf("%s: %s", c.Token, problem)
			}
		}
		token, _ := robots.ParseAgentNames(c.Token, c.Dialect)
		assertValid(token == c.Token, "no User-agent line can name it")
		assertValid(c.Operator != "" && c.Note != "", "needs an operator and a note")
		assertValid(slices.Contains(Purposes, c.Purpose), "unknown purpose")
		assertValid(slices.Contains([]Compliance{Compliant, PartlyCompliant, NonCompliant, ComplianceUnknown}, c.Compliance), "unknown claim")
		assertValid(c.Evidence == "vendor" || c.Evidence == "secondary", "unknown kind of evidence")
		assertValid(!c.Preference || c.IgnoresWildcard == Yes, "a preference never follows *")
		for _, name := range append(slices.Clone(c.Fallback), c.ReplacedBy) {
			other, known := Lookup(name)
			assertValid(name == "" || known && other != c && len(other.Fallback)*len(c.Fallback) == 0, "bad fallback or successor "+name)
		}
		for _, link := range []string{c.DocURL, c.EvidenceURL} {
			u, err := url.Parse(link)
			assertValid(link == "" || err == nil && strings.HasPrefix(u.Scheme, "http") && u.Host != "", "bad link "+link)
		}
		date, err := time.Parse(time.DateOnly, c.EvidenceDate)
		assertValid(c.EvidenceDate == "" || err == nil && !date.After(RegistryDate()), "bad date, or one after the list's")
	}
}

func TestIsRegistryStale(t *testing.T) {
	t.Parallel()
	if IsRegistryStale(RegistryDate().AddDate(0, 5, 0)) || !IsRegistryStale(RegistryDate().AddDate(0, 7, 0)) {
		t.Error("the list should go stale between five and seven months")
	}
}

func TestParseName(t *testing.T) {
	t.Parallel()
	for input, expected := range map[string]string{
		" gptbot ": "GPTBot", "GPTBot/1.2": "GPTBot", "My Bot": "My Bot", "*": "*",
		"": "", "a\nDisallow": "", "a#b": "", "GPTBot, CCBot": "", "Perplexity\u2011User": "",
	} {
		t.Run(input, func(t *testing.T) {
			actual := ""
			if c, err := ParseName(input); err == nil {
				actual = c.Token
			}
			if actual != expected {
				t.Errorf("ParseName(%q) = %q, expected %q", input, actual, expected)
			}
		})
	}
}

func TestCompareAppendedGroupAfterGroupWithoutRules(t *testing.T) {
	t.Parallel()
	const old = "User-agent: OldBot\nDisallow: /x\n\nUser-agent: *\nCrawl-delay: 4\n"
	actual := Compare(context.Background(), robots.Parse(old), robots.Parse(old+"\nUser-agent: GPTBot\nDisallow: /\n"))
	if actual.Equivalence() != robots.Different || len(actual.Changes) != 1 {
		t.Fatalf("actual %v with %d changes, expected one", actual.Equivalence(), len(actual.Changes))
	}
	change := actual.Changes[0]
	if expected := (robots.Change{URL: robots.HomeURL, Before: robots.Decision{Allowed: true}, After: robots.Decision{Line: 8}}); change.Change != expected {
		t.Errorf("actual %+v, expected %+v", change.Change, expected)
	}
	for token, expected := range map[string]bool{"Googlebot": true, "GPTBot": true, "*": true, "AdsBot-Google": false, "OldBot": false} {
		t.Run(token, func(t *testing.T) {
			if slices.Contains(ListTokens(change.Crawlers), token) != expected {
				t.Errorf("%s: listed should be %v", token, expected)
			}
		})
	}
}

func TestCompareFollowsFallbacksAndFileNames(t *testing.T) {
	t.Parallel()
	actual := Compare(context.Background(), robots.Parse(""), robots.Parse("User-agent: msnbot\nUser-agent: NewBot\nDisallow: /a\n"))
	if expected := []string{"Bingbot", "msnbot", "NewBot"}; len(actual.Changes) != 1 || !slices.Equal(ListTokens(actual.Changes[0].Crawlers), expected) {
		t.Errorf("actual %+v, expected one change for %v", actual.Changes, expected)
	}
	withoutVersion := Compare(context.Background(), robots.Parse("User-agent: GPTBot/1.2\nDisallow: /\n"), robots.Parse("User-agent: GPTBot\nDisallow: /\n"))
	if withoutVersion.Equivalence() != robots.Same {
		t.Errorf("dropping a version: actual %v, expected same", withoutVersion.Equivalence())
	}
	reordered := Compare(context.Background(), robots.Parse("User-agent: *\nDisallow: /a\nDisallow: /ab\n"), robots.Parse("user-agent: *\ndisallow: /a*\n"))
	if reordered.Equivalence() != robots.Same {
		t.Errorf("actual %v, expected same", reordered.Equivalence())
	}
}
