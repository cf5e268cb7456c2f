package platform

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/osteele/liquid"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// defaultGroup is one of a shop's robots.default_groups.
type defaultGroup struct {
	name    string
	rules   []string
	sitemap string
}

const shopSitemap = "https://shop.example/sitemap.xml"

// newShopDefaults returns default groups that, like a real shop's, end in groups with only a delay.
func newShopDefaults() []defaultGroup {
	return []defaultGroup{
		{name: "*", sitemap: shopSitemap, rules: []string{
			"Disallow: /admin", "Disallow: /cart", "Disallow: /account", "Allow: /account/login", "Disallow: /search", "Disallow: /collections/*+*",
		}},
		{name: "adsbot-google", rules: []string{"Disallow: /cart"}},
		{name: "Nutch", rules: []string{"Disallow: /"}},
		{name: "AhrefsBot", sitemap: shopSitemap, rules: []string{"Crawl-delay: 10", "Disallow: /admin", "Disallow: /search"}},
		{name: "MJ12bot", rules: []string{"Crawl-Delay: 10"}},
		{name: "Pinterest", rules: []string{"Crawl-delay: 1"}},
	}
}

// formatDefaultFile returns the robots.txt of a shop without a template.
func formatDefaultFile(groups []defaultGroup) string {
	text := "# we use Shopify as our ecommerce platform\n"
	for _, g := range groups {
		text += "\nUser-agent: " + g.name + "\n" + strings.Join(g.rules, "\n") + "\n"
		if g.sitemap != "" {
			text += "Sitemap: " + g.sitemap + "\n"
		}
	}
	return text
}

func renderTemplate(t *testing.T, template string, groups []defaultGroup) *robots.File {
	t.Helper()
	newRecord := func(directive, value string) liquid.Bindings {
		return liquid.Bindings{"directive": directive, "value": value}
	}
	var groupBindings []liquid.Bindings
	for _, g := range groups {
		var rules []liquid.Bindings
		for _, rule := range g.rules {
			directive, value, _ := strings.Cut(rule, ": ")
			rules = append(rules, newRecord(directive, value))
		}
		group := liquid.Bindings{"user_agent": newRecord("User-agent", g.name), "rules": rules}
		if g.sitemap != "" {
			group["sitemap"] = newRecord("Sitemap", g.sitemap)
		}
		groupBindings = append(groupBindings, group)
	}
	text, err := liquid.NewEngine().ParseAndRenderString(template, liquid.Bindings{"robots": liquid.Bindings{"default_groups": groupBindings}})
	if err != nil {
		t.Fatalf("%v in:\n%s", err, template)
	}
	return robots.Parse(text)
}

func prepareTemplate(t *testing.T, draft, live string) string {
	t.Helper()
	out, err := mustLookup(t, "shopify").Prepare(robots.Parse(draft), robots.Parse(live))
	if err != nil || out.FileName != "robots.txt.liquid" {
		t.Fatalf("actual %q, %v", out.FileName, err)
	}
	return out.Text
}

func assertEquivalent(t *testing.T, draft string, served *robots.File) {
	t.Helper()
	file := robots.Parse(draft)
	if c := crawler.Compare(t.Context(), file, served); c.Equivalence() != robots.Same {
		t.Fatalf("the draft:\n%s\nis served as:\n%s", draft, served.Text())
	}
	for _, n := range file.ListSitemapLines() {
		if sitemap := file.Value(n, robots.RFC); !strings.Contains(served.Text(), sitemap) {
			t.Fatalf("the sitemap %q is missing from:\n%s", sitemap, served.Text())
		}
	}
}

// generateDraft randomly deletes and inserts lines in from. The result need not be valid.
func generateDraft(rng *rand.Rand, from string) string {
	extras := []string{
		"User-agent: GPTBot", "User-agent: *", "user-agent: NUTCH", "User-agent: Googlebot # ours", "Useragent: Bingbot", "User-agent: a'b\"{{c}}",
		"Disallow: /", "Allow: /", "Disallow:", "Allow: /search", "disallow:/cart/x", "Disalow: /typo", "Disallow: /*.pdf$", "Disallow: /café",
		"Disallow: /{{ 1 }}", "Allow: /{%- endcapture -%}", "# {% endraw %} {% endcomment %} }} {", "Disallow: /a'b\"c|d{", "#Group#",
		"Crawl-delay: 5", "Content-Signal: ai-train=no", "Sitemap: https://shop.example/{{x}}.xml", "", "stray words",
	}
	lines := strings.Split(from, "\n")
	for range rng.IntN(12) {
		index := rng.IntN(len(lines))
		if rng.IntN(2) == 0 && len(lines) > 1 {
			lines = slices.Delete(lines, index, index+1)
		} else {
			lines = slices.Insert(lines, index, extras[rng.IntN(len(extras))])
		}
	}
	if rng.IntN(8) == 0 {
		lines = lines[rng.IntN(len(lines)):]
	}
	return "# Our shop\n" + strings.Join(lines, "\n")
}

func TestTemplateServesDraftForAnyDefaults(t *testing.T) {
	t.Parallel()
	live := formatDefaultFile(newShopDefaults()[:2])
	older := append(newShopDefaults(), defaultGroup{name: "*", rules: []string{"Disallow: /policies/"}})
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 1))
		draft := generateDraft(rng, live)
		if rng.IntN(4) == 0 {
			draft = "\uFEFF" + strings.ReplaceAll(draft, "\n", "\r\n")
		}
		for _, defaults := range [][]defaultGroup{older, newShopDefaults()[:2], nil} {
			assertEquivalent(t, draft, renderTemplate(t, prepareTemplate(t, draft, live), defaults))
		}
	}
}

func TestSitemapLineIsDynamic(t *testing.T) {
	t.Parallel()
	const movedSitemap = "https://new.example/sitemap.xml"
	live := formatDefaultFile(newShopDefaults())
	for name, c := range map[string]struct {
		draft, live, shopSitemap string
		expected                 []string
	}{
		"the domain changes":    {live, live, movedSitemap, []string{movedSitemap}},
		"no live file":          {"Sitemap: " + shopSitemap, "", shopSitemap, []string{shopSitemap}},
		"the draft lists none":  {"User-agent: *\nDisallow: /a", live, shopSitemap, []string{shopSitemap}},
		"another host's stays":  {"Sitemap: " + movedSitemap, live, shopSitemap, []string{movedSitemap, shopSitemap}},
		"Shopify provides none": {live, live, "", []string{shopSitemap}},
	} {
		t.Run(name, func(t *testing.T) {
			served := renderTemplate(t, prepareTemplate(t, c.draft, c.live), []defaultGroup{{name: "*", sitemap: c.shopSitemap}})
			var actual []string
			for _, n := range served.ListSitemapLines() {
				actual = append(actual, served.Value(n, robots.RFC))
			}
			if !slices.Equal(actual, c.expected) {
				t.Errorf("sitemaps = %q, expected %q", actual, c.expected)
			}
		})
	}
}

func TestTemplateEscapesLiquidSyntax(t *testing.T) {
	t.Parallel()
	draft := "User-agent: *\n"
	for _, text := range []string{"{{ shop.name }}", "{% endraw %}{% raw %}", "{%- if x -%}", "{{{%{", "}} %} ' \" \\", "[[.ShopSitemap]]"} {
		draft += fmt.Sprintf("# %s\nDisallow: /%s\n", text, text)
	}
	served := renderTemplate(t, prepareTemplate(t, draft, formatDefaultFile(newShopDefaults())), newShopDefaults())
	if !strings.HasPrefix(served.Text(), draft) {
		t.Errorf("actual:\n%s", served.Text())
	}
}

// FuzzShopify checks that the rendered template is equivalent to the draft, for any draft and live
// file.
func FuzzShopify(f *testing.F) {
	shop := formatDefaultFile(newShopDefaults())
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 3))
		f.Add(generateDraft(rng, shop), generateDraft(rng, "User-agent: x\nDisallow: /search"))
	}
	f.Fuzz(func(t *testing.T, draft, moreLive string) {
		out, err := mustLookup(t, "shopify").Prepare(robots.Parse(draft), robots.Parse(shop+"User-agent: more\nDisallow:\n"+moreLive))
		if err != nil || strings.Contains(moreLive, "Cloudflare") {
			return
		}
		assertEquivalent(t, draft, renderTemplate(t, out.Text, newShopDefaults()))
	})
}
