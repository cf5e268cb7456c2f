package crawler

import (
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
)

func TestEveryProductHasRegisteredCrawlerAndSource(t *testing.T) {
	t.Parallel()
	var stored productFile
	meta, err := toml.Decode(assets.Products, &stored)
	if err != nil || len(meta.Undecoded()) > 0 || stored.Date.IsZero() {
		t.Fatalf("error %v, unknown keys %v, date %v", err, meta.Undecoded(), stored.Date)
	}
	for _, p := range ListProducts() {
		if p.Crawler.Custom || p.Crawler.Retired == Yes || p.FetchedBy != nil && p.FetchedBy.Custom {
			t.Errorf("%s has no current crawler", p.Name)
		}
		if p.Source.URL == "" || p.Source.Evidence == "" {
			t.Errorf("%s has the source %+v", p.Name, p.Source)
		}
		if p.Topic != "" && len(FindStatements(p.Topic, time.Now())) == 0 {
			t.Errorf("%s has no statement on %s", p.Name, p.Topic)
		}
		if p.SharesSearchCrawler() != (len(p.Controls) > 0) {
			t.Errorf("%s must name a control just when it shares a search crawler", p.Name)
		}
		for _, c := range p.Controls {
			if c.Instructions == "" || c.SideEffect == "" || c.Source.URL == "" {
				t.Errorf("%s has the control %+v", p.Name, c)
			}
		}
	}
}

func TestFindProductName(t *testing.T) {
	t.Parallel()
	for token, expected := range map[string]string{
		"googlebot": "Google Search", "Bingbot": "Bing", "GPTBot": "OpenAI training",
		"Google-Extended": "Gemini answers and training", "AhrefsBot": "", "FooBot": "", "*": "",
	} {
		t.Run(token, func(t *testing.T) {
			if actual := FindProductName(token); actual != expected {
				t.Errorf("%s is %q, expected %q", token, actual, expected)
			}
		})
	}
	for _, c := range ListMain() {
		if FindProductName(c.Token) == "" {
			t.Errorf("the main crawler %s has no product", c.Token)
		}
	}
}
