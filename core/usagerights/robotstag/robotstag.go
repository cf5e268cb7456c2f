// Package robotstag parses robots meta tags and X-Robots-Tag headers. A crawler sees these only if
// it is allowed to fetch the page.
package robotstag

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The directives with special handling in code. assets/tags.toml has the effects of all directives.
const (
	NoIndex    = "noindex"
	MaxSnippet = "max-snippet"

	noFollow         = "nofollow"
	noSnippet        = "nosnippet"
	none             = "none" // noindex and nofollow
	unavailableAfter = "unavailable_after"
)

// valuedDirectives lists the directives that take a value after a colon. Any other
// word before a colon is a crawler's name.
var valuedDirectives = []string{MaxSnippet, "max-image-preview", "max-video-preview", unavailableAfter}

// flagDirectives lists the other directives that pages are known to use.
var flagDirectives = []string{
	NoIndex, noFollow, noSnippet, "noarchive", "nocache", none, "all", "index", "follow", "archive", "snippet",
	"noimageindex", "notranslate", "indexifembedded", "nositelinkssearchbox", "noodp", "noydir", "noai", "noimageai",
}

// Directive is one value of a tag or a header, such as noindex or max-snippet:50.
type Directive struct {
	Crawler  string // the target crawler, in lower case; "" for all
	Name     string // in lower case
	Value    string // after the colon, or ""
	InHeader bool   // false for a meta tag
}

// String returns the directive as a header would give it, such as "bingbot: noarchive".
func (d Directive) String() string {
	text := d.Name
	if d.Value != "" {
		text += ":" + d.Value
	}
	if d.Crawler != "" {
		text = d.Crawler + ": " + text
	}
	return text
}

// IsKnown reports whether the name is one that pages are known to use.
func (d Directive) IsKnown() bool { return isDirective(d.Name) }

func isDirective(name string) bool {
	return slices.Contains(valuedDirectives, name) || slices.Contains(flagDirectives, name)
}

// Directives holds the directives of all tags and headers of one page.
type Directives []Directive

// ParseMeta reads <meta name=… content=…>. The name is "robots" or a crawler's.
func ParseMeta(name, content string) Directives {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "robots" {
		name = ""
	}
	return parse(content, Directive{Crawler: name})
}

// ParseHeader parses one X-Robots-Tag header. A crawler's name, as in "bingbot: noarchive,
// nofollow", applies until the next name or the end of value.
func ParseHeader(value string) Directives { return parse(value, Directive{InHeader: true}) }

var (
	// namePattern matches a directive or a crawler's name, with the colon that may follow it.
	namePattern = regexp.MustCompile(`^[\s,;]*([^\s,;:]*)\s*(:?)\s*`)
	// dateValuePattern matches the value of unavailable_after, which may hold spaces, colons
	// and a comma after the day or the weekday.
	dateValuePattern = regexp.MustCompile(`^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,)?[^,;]*(?:,\s*\d{4}[^,;]*)?`)
	// valuePattern matches the value of any other directive.
	valuePattern = regexp.MustCompile(`^[^\s,;]*`)
)

// parse parses directives separated by commas, spaces or semicolons. Each is initialized from
// defaults.
func parse(text string, defaults Directive) Directives {
	var directives Directives
	for rest := strings.ToLower(text); rest != ""; {
		match := namePattern.FindStringSubmatch(rest)
		rest = rest[len(match[0]):]
		d := defaults
		d.Name = match[1]
		hasColon := match[2] != ""
		switch {
		case d.Name == "":
			continue
		case hasColon && defaults.InHeader && !isDirective(d.Name):
			defaults.Crawler = d.Name
			if d.Name == "robots" || d.Name == "*" {
				defaults.Crawler = ""
			}
			continue
		case hasColon:
			value := valuePattern.FindString(rest)
			if d.Name == unavailableAfter {
				value = dateValuePattern.FindString(rest)
			}
			d.Value = strings.TrimSpace(value)
			rest = rest[len(value):]
		}
		directives = append(directives, d)
	}
	return directives
}

// crawlerAliases maps a crawler's token to another name that it recognizes in a tag.
var crawlerAliases = map[string]string{"bingbot": "msnbot"}

// IsMetaName reports whether a meta tag's name, in lower case, makes it a robots
// tag without being a crawler's token.
func IsMetaName(name string) bool {
	return name == "robots" || slices.Contains(slices.Collect(maps.Values(crawlerAliases)), name)
}

// FilterByCrawler returns the directives that apply to token: the general ones and its own.
func (directives Directives) FilterByCrawler(token string) Directives {
	token = strings.ToLower(token)
	return slices.DeleteFunc(slices.Clone(directives), func(d Directive) bool {
		return d.Crawler != "" && d.Crawler != token && d.Crawler != crawlerAliases[token]
	})
}

// Find returns the first directive that implies name. The strictest directive applies, so "index"
// does not cancel "noindex".
func (directives Directives) Find(name string) (Directive, bool) {
	i := slices.IndexFunc(directives, func(d Directive) bool { return d.Implies(name) })
	if i < 0 {
		return Directive{}, false
	}
	return directives[i], true
}

// Has reports whether any directive has the effect of name.
func (directives Directives) Has(name string) bool {
	_, found := directives.Find(name)
	return found
}

// HasNoindex reports whether the directives tell a crawler not to index the page.
func (directives Directives) HasNoindex(token string) bool {
	return directives.FilterByCrawler(token).Has(NoIndex)
}

// Implies reports whether d has the effect of name: none is noindex and nofollow,
// and max-snippet:0 is nosnippet.
func (d Directive) Implies(name string) bool {
	switch {
	case d.Name == none && (name == NoIndex || name == noFollow):
		return true
	case d.Name == MaxSnippet && name == noSnippet:
		length, err := strconv.Atoi(d.Value)
		return err == nil && length == 0
	}
	return d.Name == name
}

// FindSnippetLimit returns the directive that sets the shortest snippet, in
// characters. A max-snippet of -1 is no limit.
func (directives Directives) FindSnippetLimit() (strictest Directive, length int, found bool) {
	for _, d := range directives {
		n, err := strconv.Atoi(d.Value)
		if d.Name == MaxSnippet && err == nil && n >= 0 && (!found || n < length) {
			strictest, length, found = d, n, true
		}
	}
	return strictest, length, found
}
