package platform

import (
	"errors"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
)

const wordPress = "User-agent: *\nDisallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\n"

func mustLookup(t testing.TB, name string) *Platform {
	t.Helper()
	p, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestCatalogIsValid(t *testing.T) {
	t.Parallel()
	var stored platformFile
	meta, err := toml.Decode(assets.Platforms, &stored)
	if err != nil || len(meta.Undecoded()) > 0 || CatalogDate().IsZero() {
		t.Fatalf("error %v, unknown keys %v, date %v", err, meta.Undecoded(), CatalogDate())
	}
	advice := stored.Cloudflare.Notes
	for _, p := range stored.Platform {
		advice = append(append(advice, p.Steps...), p.Traps...)
		if len(p.Steps) == 0 || len(p.Traps) == 0 || (p.FileName == "") != (p.Method == SettingsOnly) {
			t.Errorf("%s lacks steps, traps or a file name", p.Key)
		}
		for _, name := range append(p.Aliases, p.Key, p.Name) {
			if actual := mustLookup(t, name).Key; actual != p.Key {
				t.Errorf("%q finds %s, not %s", name, actual, p.Key)
			}
		}
	}
	for _, a := range advice {
		if _, known := stored.Source[a.Source]; a.Source != "" && !known {
			t.Errorf("there is no source %q", a.Source)
		}
	}
}

func TestLookupIgnoresCaseAndPunctuation(t *testing.T) {
	t.Parallel()
	for input, expected := range map[string]string{"Next.js": "nextjs", "rankmath": "rank-math", "Rank Math": "rank-math", "WORDPRESS": "wordpress"} {
		t.Run(input, func(t *testing.T) {
			if actual := mustLookup(t, input).Key; actual != expected {
				t.Errorf("%s is %s, expected %s", input, actual, expected)
			}
		})
	}
	if _, err := Lookup("geocities"); err == nil || !strings.Contains(err.Error(), "wordpress, yoast") {
		t.Errorf("actual %v", err)
	}
}

func TestAdviceCaveat(t *testing.T) {
	t.Parallel()
	for key, expected := range map[string]string{"blogger": "unconfirmed", "ghost": "unconfirmed", "yoast": "unconfirmed", "squarespace": "second-hand", "webflow": ""} {
		t.Run(key, func(t *testing.T) {
			step := mustLookup(t, key).Steps[0]
			if step.Caveat() != expected || !strings.Contains(step.String(), expected) {
				t.Errorf("%s: %q, expected the caveat %q", key, step, expected)
			}
		})
	}
}

func TestDetect(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, header, expected, evidence string }{
		{text: wordPress, expected: "wordpress", evidence: "Line 3"},
		{text: "sitemap: https://a.example/wp-sitemap.xml\r\n", expected: "wordpress"},
		{text: wordPress + "# START YOAST BLOCK\nUser-agent: *\nDisallow:\n# END YOAST BLOCK\n", expected: "yoast", evidence: "Line 4"},
		{text: "# This file is automatically added by Rank Math SEO plugin\n" + wordPress, expected: "rank-math"},
		{text: "\uFEFF# we use Shopify as our ecommerce platform\n", expected: "shopify"},
		{text: "# Shopify storefront. Hello\n", expected: "shopify"},
		{text: wordPress, header: "x-wix-request-id: 1", expected: "wix", evidence: "X-Wix-Request-Id"},
		{header: "Server: Squarespace", expected: "squarespace"},
		{text: "User-agent: *\nSitemap: https://a.example/sitemap.xml\nDisallow: /ghost/\n", expected: "ghost"},
		{text: "User-agent: Mediapartners-Google\nDisallow:\nUser-agent: *\nDisallow: /search\nDisallow: /share-widget\nAllow: /\n", expected: "blogger"},
		{text: "# START nuxt-robots (indexable)\n", header: "X-Vercel-Id: 1", expected: "nuxt"},
		{header: "X-Nf-Request-Id: 1", expected: "static", evidence: "Netlify"},
		{header: "X-Powered-By: Next.js", expected: "nextjs"},
		{text: "User-Agent: *\nAllow: /\nHost: a.example\n", header: "Server: nginx", evidence: "Nothing shows"},
		{text: "User-agent: *\nDisallow: /search\nDisallow: /wp-admin/\n", evidence: "Nothing shows"},
		{text: wordPress + "Disallow: /ghost/\n", evidence: "more than one"},
		{text: "<!DOCTYPE html>\n# START YOAST BLOCK\n", evidence: "Nothing shows"},
	} {
		t.Run(c.text, func(t *testing.T) {
			name, value, _ := strings.Cut(c.header, ": ")
			actual := Detect(robots.Parse(c.text), map[string][]string{name: {value}})
			key := ""
			if actual.Platform != nil {
				key = actual.Platform.Key
			}
			if key != c.expected || !strings.Contains(actual.Evidence, c.evidence) {
				t.Errorf("%q with %q: actual %q (%s), expected %q", c.text, c.header, key, actual.Evidence, c.expected)
			}
		})
	}
	if actual := Detect(nil, nil); actual.Platform != nil {
		t.Errorf("nothing is taken for %s", actual.Platform.Name)
	}
}

const (
	signalsPolicy   = "# As a condition of access, you agree to these content signals:\n\n# search: building an index.\n\n"
	cloudflareBlock = "# BEGIN Cloudflare Managed content\nUser-agent: *\nAllow: /\nUser-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content\n\n"
)

func TestSplitCloudflare(t *testing.T) {
	t.Parallel()
	const sync = "# BEGIN Cloudflare Bot Preference Sync\r\nUser-agent: CCBot\r\nDisallow: /\r\n# END Cloudflare Bot Preference Sync\r\n"
	const unterminated = "# BEGIN Cloudflare Managed content\n" + wordPress
	for live, siteText := range map[string]string{
		wordPress:                   wordPress,
		cloudflareBlock + wordPress: wordPress,
		signalsPolicy + cloudflareBlock + "# Mine\n" + wordPress: "# Mine\n" + wordPress,
		"# Mine\n" + cloudflareBlock + wordPress:                 "# Mine\n" + wordPress,
		cloudflareBlock + wordPress + sync + "# Mine":            wordPress + "# Mine",
		signalsPolicy + cloudflareBlock:                          "",
		signalsPolicy:                                            "",
		signalsPolicy + wordPress:                                signalsPolicy + wordPress,
		"# Nothing here yet\n":                                   "# Nothing here yet\n",
		unterminated:                                             unterminated,
	} {
		t.Run(live, func(t *testing.T) {
			file := robots.Parse(live)
			split := SplitCloudflare(file)
			if split.SiteFile.Text() != siteText || len(split.AddedText) != len(live)-len(siteText) || split.IsCloudflareOnly() != (siteText == "") {
				t.Errorf("%q: own %q, added %q", live, split.SiteFile.Text(), split.AddedText)
			}
			for line := range split.SiteFile.Lines() {
				if n := split.MapToLiveLine(line.Number); file.Line(n).Text != line.Text || split.IsAdded(n) {
					t.Errorf("%q: own line %d is not live line %d", live, line.Number, n)
				}
			}
			if served, prefixLineCount := split.ComposeLiveFile(robots.Parse("Sitemap: /x\n")); served.Line(prefixLineCount+1).Text != "Sitemap: /x" {
				t.Errorf("%q: the draft does not follow line %d of %q", live, prefixLineCount, served.Text())
			}
		})
	}
}

func FuzzSplitCloudflare(f *testing.F) {
	f.Add(signalsPolicy + cloudflareBlock + wordPress)
	f.Fuzz(func(t *testing.T, text string) {
		split := SplitCloudflare(robots.Parse(text))
		if len(split.SiteFile.Text())+len(split.AddedText) != len(text) {
			t.Errorf("bytes were lost: %q and %q", split.SiteFile.Text(), split.AddedText)
		}
	})
}

func TestRealFilesHaveNoCloudflareLines(t *testing.T) {
	t.Parallel()
	for _, file := range corpus.ReadFiles2019(t) { // these files predate the Cloudflare feature
		if added := SplitCloudflare(robots.Parse(file.Text)).AddedText; added != "" {
			t.Errorf("%s: %q", file.Name, added)
		}
	}
}

func TestPrepare(t *testing.T) {
	t.Parallel()
	live := robots.Parse(cloudflareBlock + wordPress)
	edited := strings.Replace(cloudflareBlock, "GPTBot", "CCBot", 1) + wordPress
	for _, c := range []struct{ draft, expected, note string }{
		{draft: "\uFEFF" + wordPress, expected: wordPress},
		{draft: cloudflareBlock + wordPress, expected: wordPress, note: "were left out"},
		{draft: edited, expected: edited, note: "marked as Cloudflare's"},
	} {
		out, err := mustLookup(t, "nuxt").Prepare(robots.Parse(c.draft), live)
		notes := strings.Join(out.Notes, " ")
		if err != nil || out.Text != c.expected || out.FileName != "_robots.txt" || !strings.Contains(notes, c.note) || (notes == "") != (c.note == "") {
			t.Errorf("%q: actual %+v, %v", c.draft, out, err)
		}
	}
	page := robots.Parse("<html><body>Not found")
	for _, c := range []struct {
		platform    string
		draft, live *robots.File
		expected    error
	}{
		{platform: "squarespace", draft: live, expected: ErrNotEditable},
		{platform: "wix", draft: robots.Parse("\uFEFF \r\n"), expected: ErrEmpty},
		{platform: "wix", draft: page, expected: ErrWebPage},
		{platform: "shopify", draft: robots.Parse("# caf\xe9\n"), live: live, expected: ErrNotUTF8},
		{platform: "shopify", draft: robots.Parse(strings.Repeat("Allow: /\n", 60_000)), live: live, expected: ErrTooLarge},
	} {
		if _, err := mustLookup(t, c.platform).Prepare(c.draft, c.live); !errors.Is(err, c.expected) {
			t.Errorf("%s: actual %v, expected %v", c.platform, err, c.expected)
		}
	}
}
