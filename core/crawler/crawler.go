// Package crawler holds the crawler registry, purposes and products, and evaluates URLs for a
// crawler.
package crawler

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"

	"robotsmith/core/robots"
)

// TriState is a property that a source confirms, denies, or does not mention.
type TriState uint8

// Missing information is Unknown, never guessed.
const (
	Unknown TriState = iota
	Yes
	No
)

// UnmarshalJSON reads true, false or null.
func (f *TriState) UnmarshalJSON(data []byte) error {
	var known *bool
	err := json.Unmarshal(data, &known)
	switch {
	case known == nil:
		*f = Unknown
	case *known:
		*f = Yes
	default:
		*f = No
	}
	return err
}

// MarshalJSON writes true, false or null.
func (f TriState) MarshalJSON() ([]byte, error) {
	return []byte([...]string{"null", "true", "false"}[f]), nil
}

func (f TriState) String() string { return [...]string{"not known", "yes", "no"}[f] }

// Compliance is a crawler's claimed robots.txt compliance. It is not measured.
type Compliance string

// The compliance levels.
const (
	Compliant         Compliance = "yes"
	PartlyCompliant   Compliance = "may-not"
	NonCompliant      Compliance = "no"
	ComplianceUnknown Compliance = "unknown"
)

// Crawler is an entry of the registry, or a custom token that is not in it. Purpose and Note are
// model-labelled from the page at EvidenceURL.
type Crawler struct {
	Token      string     `json:"token"`
	Operator   string     `json:"operator"`
	Purpose    Purpose    `json:"purpose"`
	Main       bool       `json:"main"` // one of the few that are listed first
	Compliance Compliance `json:"obeys"`

	Dialect         robots.Dialect `json:"reading"`
	Fallback        []string       `json:"fallback,omitempty"`
	IgnoresWildcard TriState       `json:"ignores_wildcard"`
	CrawlDelay      TriState       `json:"crawl_delay"`  // whether it supports Crawl-delay
	ControlOnly     TriState       `json:"control_only"` // a control token that never appears in logs
	// Preference marks a token that states a usage preference and is not a crawler. No group means
	// no preference, and an allowing group grants permission.
	Preference bool `json:"preference,omitzero"`

	Retired    TriState `json:"retired"`
	ReplacedBy string   `json:"replaced_by,omitempty"`

	DocURL          string   `json:"doc_url,omitempty"`
	Evidence        string   `json:"evidence"` // "vendor" or "secondary"
	EvidenceURL     string   `json:"evidence_url,omitempty"`
	EvidenceDate    string   `json:"evidence_date,omitempty"`
	SecondaryFields []string `json:"secondary_fields,omitempty"` // the fields whose source is a third party
	Note            string   `json:"note"`

	Custom bool `json:"-"` // not in the registry
}

// Wildcard represents any crawler that a file does not name.
var Wildcard = newCustomCrawler(robots.Wildcard)

func newCustomCrawler(token string) *Crawler {
	return &Crawler{Token: token, Purpose: Other, Compliance: ComplianceUnknown, Custom: true}
}

// Agent returns the parameters that select the crawler's groups, in its own dialect.
func (c *Crawler) Agent() robots.Agent { return c.AgentWithDialect(c.Dialect) }

// AgentWithDialect is Agent for dialect r.
func (c *Crawler) AgentWithDialect(r robots.Dialect) robots.Agent {
	return robots.Agent{Token: c.Token, Fallbacks: c.Fallback, IgnoresWildcard: c.IgnoresWildcard == Yes, Dialect: r}
}

// Select returns the rules of f that the crawler follows.
func (c *Crawler) Select(f *robots.File) robots.Selection { return f.Select(c.Agent()) }

// IsNameable reports whether a User-agent line can name the crawler in dialect r. Google's dialect
// ends a token at a digit, so it cannot name MJ12bot.
func (c *Crawler) IsNameable(r robots.Dialect) bool {
	token, whole := robots.ParseAgentNames(c.Token, r)
	return token == c.Token || whole == c.Token
}

// MayIgnoreRules reports whether the crawler is reported to ignore robots.txt, sometimes or always.
func (c *Crawler) MayIgnoreRules() bool {
	return c.Compliance == PartlyCompliant || c.Compliance == NonCompliant
}

// IsPreferenceUnstated reports whether c is a preference token for which s selects no group.
func (c *Crawler) IsPreferenceUnstated(s robots.Selection) bool {
	return c.Preference && s.Source == robots.SourceNone
}

// FormatPurposeLabel returns the purpose as shown beside the crawler's name.
func (c *Crawler) FormatPurposeLabel() string {
	switch {
	case c.Token == robots.Wildcard:
		return Other.Label()
	case c.Custom:
		return "Not in the directory"
	case c.Purpose == Other:
		return "Other"
	}
	return c.Purpose.Label()
}

// ListTokens returns the crawlers' tokens.
func ListTokens(crawlers []*Crawler) []string {
	tokens := make([]string, len(crawlers))
	for i, c := range crawlers {
		tokens[i] = c.Token
	}
	return tokens
}

// ParseName returns the crawler for a name that the user entered. It rejects a name that is not
// valid as a single User-agent value.
func ParseName(name string) (*Crawler, error) {
	name = strings.TrimSpace(name)
	if name == "" {
		return nil, errors.New("the crawler's name is empty")
	}
	token, _ := robots.ParseAgentNames(name, robots.RFC)
	if c, known := Lookup(token); known && strings.HasPrefix(name[len(token):], "/") {
		return c, nil // a version after a known token
	}
	if i := strings.IndexFunc(name, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune("#,;:()", r) }); i >= 0 {
		return nil, fmt.Errorf("a crawler's name cannot hold %+q: give one token, such as GPTBot", []rune(name[i:])[0])
	}
	return ResolveToken(name), nil
}
