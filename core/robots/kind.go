package robots

import "fmt"

// Dialect is a variant of parsing and matching behavior. Crawlers differ in which they use.
type Dialect uint8

const (
	// RFC follows RFC 9309.
	RFC Dialect = iota
	// Google follows Google's open-source parser and its documentation.
	Google
)

// Dialects lists both dialects.
var Dialects = [...]Dialect{RFC, Google}

func (r Dialect) String() string {
	if r == Google {
		return "google"
	}
	return "rfc"
}

// MarshalText writes "rfc" or "google".
func (r Dialect) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads "rfc" or "google".
func (r *Dialect) UnmarshalText(text []byte) error {
	for _, known := range Dialects {
		if string(text) == known.String() {
			*r = known
			return nil
		}
	}
	return fmt.Errorf("there is no reading %q: use rfc or google", text)
}

// Other returns the other dialect.
func (r Dialect) Other() Dialect { return 1 - r }

// Kind is the type of a line, as a crawler parses it.
type Kind uint8

// The kinds of line. Their order is not significant: use the predicates below.
const (
	Blank      Kind = iota
	Comment         // only a comment
	Unreadable      // neither a record nor a comment
	Unknown         // a record with an unrecognized key
	UserAgent
	Allow
	Disallow
	Sitemap
	CrawlDelay
	ContentSignal
	ContentUsage
	License
	Host
	CleanParam
	RequestRate
	VisitTime
	Noindex
	Nofollow
)

var directiveKeys = [...]string{
	UserAgent: "User-agent", Allow: "Allow", Disallow: "Disallow", Sitemap: "Sitemap",
	CrawlDelay: "Crawl-delay", ContentSignal: "Content-Signal", ContentUsage: "Content-Usage",
	License: "License", Host: "Host", CleanParam: "Clean-param", RequestRate: "Request-rate",
	VisitTime: "Visit-time", Noindex: "Noindex", Nofollow: "Nofollow",
}

// listDirectives lists every kind that has a key.
func listDirectives() []Kind {
	var kinds []Kind
	for k := range Kind(len(directiveKeys)) {
		if k.IsDirective() {
			kinds = append(kinds, k)
		}
	}
	return kinds
}

// Key returns the customary spelling of a directive, and "" for other kinds.
func (k Kind) Key() string { return directiveKeys[k] }

// IsRule reports whether k is Allow or Disallow.
func (k Kind) IsRule() bool { return k == Allow || k == Disallow }

// IsDirective reports whether k has a recognized key.
func (k Kind) IsDirective() bool { return directiveKeys[k] != "" }

// IsBlankOrComment reports whether crawlers skip lines of kind k.
func (k Kind) IsBlankOrComment() bool { return k == Blank || k == Comment }

// IsReadByGoogle reports whether k is one of the four directives that Google reads.
func (k Kind) IsReadByGoogle() bool { return k == UserAgent || k == Sitemap || k.IsRule() }

// IsUsageSignal reports whether k is Content-Signal or Content-Usage.
func (k Kind) IsUsageSignal() bool { return k == ContentSignal || k == ContentUsage }

// IsGroupSetting reports whether k is not a rule but applies only to the crawlers of its group.
func (k Kind) IsGroupSetting() bool {
	return k == CrawlDelay || k == License || k == RequestRate || k == VisitTime || k.IsUsageSignal()
}

// googleKeys are the prefixes by which Google recognizes a key.
var googleKeys = [...]struct {
	prefix string
	kind   Kind
}{
	{"user-agent", UserAgent}, {"useragent", UserAgent}, {"user agent", UserAgent},
	{"allow", Allow},
	{"disallow", Disallow}, {"dissallow", Disallow}, {"dissalow", Disallow},
	{"disalow", Disallow}, {"diasllow", Disallow}, {"disallaw", Disallow},
	{"sitemap", Sitemap}, {"site-map", Sitemap},
}

// classifyKey returns the kind of key in each dialect.
func classifyKey(key string) (rfc, google Kind) {
	rfc = Unknown
	for k := range Kind(len(directiveKeys)) {
		if equalFold(key, directiveKeys[k]) {
			rfc = k
			break
		}
	}
	if rfc.IsReadByGoogle() {
		return rfc, rfc
	}
	if rfc == Unknown {
		for _, g := range &googleKeys {
			if hasPrefixFold(key, g.prefix) {
				return rfc, g.kind
			}
		}
	}
	return rfc, Unknown
}

// equalFold ignores ASCII case only: strings.EqualFold would equate the Kelvin sign with K, which
// no crawler does.
func equalFold(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if lowercaseTable[a[i]] != lowercaseTable[b[i]] {
			return false
		}
	}
	return true
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && equalFold(s[:len(prefix)], prefix)
}

// lowercaseTable maps each byte to itself, or to its ASCII lower case.
var lowercaseTable = func() (table [256]byte) {
	for c := range table {
		table[c] = byte(c)
		if 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()

// FoldName returns name in ASCII lower case, the form in which crawler names are compared.
func FoldName(name string) string { return string(foldInto(make([]byte, nameBufferSize), name)) }

// LookupName finds name in a map whose keys come from FoldName. It does not allocate for a name of
// up to nameBufferSize bytes.
func LookupName[V any](byName map[string]V, name string) V {
	return byName[string(foldInto(make([]byte, nameBufferSize), name))]
}

const nameBufferSize = 64

// foldInto returns the folded name, stored in buffer if it fits.
func foldInto(buffer []byte, name string) []byte {
	folded := append(buffer[:0], name...)
	for i, c := range folded {
		folded[i] = lowercaseTable[c]
	}
	return folded
}
