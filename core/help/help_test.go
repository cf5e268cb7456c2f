package help

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
)

var glossary = NewGlossary(crawler.RegistryDate())

func TestEveryTermHasGroupAndNoGroupIsEmpty(t *testing.T) {
	t.Parallel()
	var groups []Group
	for _, term := range glossary.Search("") {
		groups = append(groups, term.Group)
		if len(term.Text) == 0 || slices.Contains(term.Text, "") {
			t.Errorf("%s has an empty paragraph", term.Title)
		}
	}
	if !slices.Equal(slices.Compact(groups), Groups) || glossary[0].Title != "Start here" {
		t.Errorf("the groups are %q, and %q comes first", groups, glossary[0].Title)
	}
	for _, p := range platform.ListAll() {
		if term, _ := glossary.Lookup(p.Name); term.Group != Platforms || !strings.Contains(term.Text[0], p.Steps[0].Text) {
			t.Errorf("%s: %+v", p.Name, term)
		}
	}
	for _, stored := range loadContent().Term {
		for _, name := range stored.Products {
			if !slices.ContainsFunc(crawler.ListProducts(), func(p crawler.Product) bool { return p.Name == name && p.Limitation != "" }) {
				t.Errorf("%s: there is no product %q with a limit", stored.Title, name)
			}
		}
	}
}

func TestVendorFactsComeFromTheDatedData(t *testing.T) {
	t.Parallel()
	march := time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		glossary       Glossary
		name, expected string
	}{
		{NewGlossary(march.AddDate(0, -2, 0)), "search engine", "until then"},
		{NewGlossary(march), "search engine", "is the way to refuse"},
		{glossary, "AI Overviews", "Search generative AI"},
		{glossary, "control token", "keeps pages out of those answers"},
		{glossary, "5xx", "Yandex"},
		{glossary, "robots.txt", "30 days"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if term, _ := c.glossary.Lookup(c.name); !strings.Contains(strings.Join(term.Text, " "), c.expected) || len(term.Sources) == 0 {
				t.Errorf("%s: expected %q and a source in %+v", c.name, c.expected, term)
			}
		})
	}
	checklist := fmt.Sprint(BuildChecklist(march))
	for _, expected := range []string{"redirect chains", "CSS and scripts", "IP address", "30 days"} {
		if !strings.Contains(checklist, expected) {
			t.Errorf("the checklist lacks %q", expected)
		}
	}
}

func TestGlossaryHasEveryTerm(t *testing.T) {
	t.Parallel()
	for name := range strings.SplitSeq("User-agent,Disallow,Allow,Sitemap,Crawl-delay,Host,group,wildcard,end anchor,"+
		"longest match,user-agent specificity,robots.txt,Robots Exclusion Protocol,RFC 9309,crawl budget,noindex,X-Robots-Tag,"+
		"crawling versus indexing,crawler,AI crawler,search-engine crawler,user-triggered fetcher,switch name,usage signals,"+
		"Disallow or noindex?,What does * mean?,Which rule wins?", ",") {
		if term, ok := glossary.Lookup(name); !ok || !strings.EqualFold(term.Title, name) || len(term.Text) == 0 {
			t.Errorf("%q finds %q", name, term.Title)
		}
	}
	if len(BuildChecklist(crawler.RegistryDate())) != 9 || len(ListLimitations()) == 0 {
		t.Errorf("%d steps, %d limits", len(BuildChecklist(crawler.RegistryDate())), len(ListLimitations()))
	}
}

func TestLinksAndExamplesAreValid(t *testing.T) {
	t.Parallel()
	for _, term := range glossary.Search("") {
		for _, title := range term.Related {
			if other, _ := glossary.Lookup(title); other.Title != title || title == term.Title {
				t.Errorf("%s: bad link to %q", term.Title, title)
			}
		}
		rules := crawler.Wildcard.Select(robots.Parse(term.Example))
		for _, path := range slices.Concat(term.Allows, term.Blocks) {
			url, err := robots.ParseURL(path)
			if err != nil || rules.Decide(url).Allowed != slices.Contains(term.Allows, path) {
				t.Errorf("%s is wrong about %s (%v)", term.Title, path, err)
			}
		}
	}
}

func TestSearch(t *testing.T) {
	t.Parallel()
	for query, first := range map[string]string{" ALLOW ": "Allow", "$": "End anchor", "budget": "Crawl budget", "http header": "X-Robots-Tag"} {
		if found := glossary.Search(query); len(found) == 0 || found[0].Title != first {
			t.Errorf("%q finds %v", query, found)
		}
	}
	if found := glossary.Search("zebra"); len(found) != 0 {
		t.Error(found)
	}
	if found := crawler.ListTokens(SearchCrawlers("ai overviews")); len(found) == 0 || found[0] != "Googlebot" {
		t.Error(found)
	}
	if found := crawler.ListTokens(SearchCrawlers("openai training")); len(found) == 0 || found[0] != "GPTBot" {
		t.Error(found)
	}
}

func TestAttributesNameTheirSource(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		token, title, text string
		unconfirmed        bool
	}{
		{"ClaudeBot", "Reads Crawl-delay", "Yes, says its vendor.", false},
		{"Bingbot", "Reads Crawl-delay", "Yes, says a third party.", true},
		{"Bytespider", "Obeys robots.txt", "Not known.", true},
		{"AdsBot-Google", "If not named", "Follows no rules, not even those for *, says its vendor.", false},
	} {
		t.Run(c.token, func(t *testing.T) {
			if attributes := ListCrawlerAttributes(crawler.ResolveToken(c.token)); !slices.Contains(attributes, CrawlerAttribute{Item: Item{c.title, c.text}, IsUnconfirmed: c.unconfirmed}) {
				t.Errorf("%s: %+v", c.token, attributes)
			}
		})
	}
}

func TestStaleNotice(t *testing.T) {
	t.Parallel()
	if date := crawler.RegistryDate(); FormatStaleNotice(date.AddDate(0, 5, 0)) != "" || FormatStaleNotice(date.AddDate(0, 6, 1)) == "" {
		t.Error("the notice must start after six months")
	}
}

func TestEveryStoredKeyIsDecoded(t *testing.T) {
	t.Parallel()
	metadata, err := toml.Decode(assets.Glossary+assets.Publishing, &content{})
	if err != nil || len(metadata.Undecoded()) > 0 {
		t.Errorf("undecoded keys: %v, error: %v", metadata.Undecoded(), err)
	}
}
