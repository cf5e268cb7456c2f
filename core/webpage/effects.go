package webpage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
	"robotsmith/core/crawler"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/usagerights/robotstag"
)

// Effect is the effect of a page's robots tags on one product.
type Effect struct {
	Product     string
	Crawler     *crawler.Crawler    // must fetch the page to read the tag
	Directive   robotstag.Directive // the cause of the effect
	Description string              // such as "not listed"
	Source      crawler.Source
	// IsBlocked is true if the page is disallowed for Crawler, so the tag has no effect.
	IsBlocked bool
}

// FormatOutcome describes the effect as a clause that can follow a colon.
func (e Effect) FormatOutcome() string {
	tag := sanitize.FormatExcerpt(e.Directive.String(), 60)
	if e.IsBlocked {
		return "its “" + tag + "” is never seen, because robots.txt keeps " + e.Crawler.Token + " from the page"
	}
	return e.Description + ", because of “" + tag + "”"
}

// ListEffects returns one Effect for each product on which the page's tags are known
// to have any.
func (p *Page) ListEffects(evaluate Evaluator) []Effect {
	var effects []Effect
	for _, product := range crawler.ListProducts() {
		effect, found := findEffect(product, p.Directives)
		if found {
			effect.IsBlocked = !p.IsAllowedFor(effect.Crawler, evaluate)
			effects = append(effects, effect)
		}
	}
	return effects
}

func findEffect(product crawler.Product, all robotstag.Directives) (Effect, bool) {
	fetchingCrawler := cmp.Or(product.FetchedBy, product.Crawler)
	directives := all.FilterByCrawler(fetchingCrawler.Token)
	known := loadTagFile()
	for _, rule := range known.Effect {
		if !slices.Contains(rule.Products, product.Name) {
			continue
		}
		if directive, description, applies := rule.matchDirectives(directives); applies {
			return Effect{Product: product.Name, Crawler: fetchingCrawler, Directive: directive, Description: description, Source: known.Source[rule.Source]}, true
		}
	}
	return Effect{}, false
}

// ListNotes returns further warnings about the page, one sentence each.
func (p *Page) ListNotes() []string {
	var notes []string
	if p.IsExternal {
		notes = append(notes, "The page leads on to "+sanitize.FormatExcerpt(p.URL.Host, 60)+", which has a robots.txt of its own.")
	}
	if !p.IsHTML {
		notes = append(notes, "It is not an HTML page, so only its headers were read.")
	}
	if p.Truncated {
		notes = append(notes, "It loads over "+textformat.FormatNumber(MaxResources)+" files, and the rest were not checked.")
	}
	if p.Directives.Has("noai") || p.Directives.Has("noimageai") {
		notes = append(notes, "“noai” and “noimageai” are no standard, and no large vendor is known to promise to read them.")
	}
	var unknown []string
	for _, d := range p.Directives {
		if !d.IsKnown() {
			unknown = append(unknown, "“"+sanitize.FormatExcerpt(d.Name, 40)+"”")
		}
	}
	if unknown != nil {
		notes = append(notes, "Check the spelling of "+textformat.FormatList(unknown, 5)+" in its robots tags: a crawler skips what it does not know.")
	}
	return notes
}

// FormatTags lists the page's directives by source (meta tag or header), or states that it has
// none.
func (p *Page) FormatTags() string {
	var inMeta, inHeader []string
	for _, d := range p.Directives {
		if d.InHeader {
			inHeader = append(inHeader, d.String())
		} else {
			inMeta = append(inMeta, d.String())
		}
	}
	var sentences []string
	if inMeta != nil {
		sentences = append(sentences, "Its robots meta tags say “"+sanitize.FormatExcerpt(strings.Join(inMeta, "”, “"), 300)+"”.")
	}
	if inHeader != nil {
		sentences = append(sentences, "Its X-Robots-Tag header says “"+sanitize.FormatExcerpt(strings.Join(inHeader, "”, “"), 300)+"”.")
	}
	return cmp.Or(strings.Join(sentences, " "), "It has no robots meta tag and no X-Robots-Tag header.")
}

// FormatResourceCounts returns a sentence with the numbers of on-site and external resources.
func (p *Page) FormatResourceCounts() string {
	externalCount := 0
	for _, r := range p.Resources {
		if r.IsExternal {
			externalCount++
		}
	}
	text := "It loads " + textformat.FormatCount(len(p.Resources)-externalCount, "file") + " from the site"
	if externalCount > 0 {
		text += ", and " + textformat.FormatNumber(externalCount) + " from other hosts, where this robots.txt has no say"
	}
	return text + "."
}

// tagFile is assets/tags.toml as it is stored.
type tagFile struct {
	Source map[string]crawler.Source
	Effect []effectRule
}

type effectRule struct {
	Tag, Source string
	Description string `toml:"words"`
	Products    []string
	Aliases     []string `toml:"also"`
}

func (r effectRule) matchDirectives(directives robotstag.Directives) (d robotstag.Directive, description string, applies bool) {
	if r.Tag == robotstag.MaxSnippet {
		d, length, applies := directives.FindSnippetLimit()
		return d, strings.ReplaceAll(r.Description, "{length}", strconv.Itoa(length)), applies
	}
	for _, name := range append([]string{r.Tag}, r.Aliases...) {
		if d, found := directives.Find(name); found {
			return d, r.Description, true
		}
	}
	return d, "", false
}

// loadTagFile decodes the embedded file once. It panics on invalid TOML, which the tests detect.
var loadTagFile = sync.OnceValue(func() tagFile {
	var stored tagFile
	if _, err := toml.Decode(assets.Tags, &stored); err != nil {
		panic("assets/tags.toml: " + err.Error())
	}
	return stored
})
