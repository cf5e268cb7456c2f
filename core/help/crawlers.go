package help

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// ProvenanceNotice is shown wherever the registry's purposes and notes are.
const ProvenanceNotice = "Purposes and notes are model-labelled from each source. What a crawler does is its vendor's claim or a third party's report, never a measurement."

// FormatStaleNotice returns a warning if the crawler registry is over six months old at now, and ""
// otherwise.
func FormatStaleNotice(now time.Time) string {
	if !crawler.IsRegistryStale(now) {
		return ""
	}
	return "The crawler list is over six months old (" + crawler.RegistryDate().Format(time.DateOnly) +
		"). Newer crawlers are missing from it: check each vendor's page, or update Robotsmith."
}

// SearchCrawlers returns the crawlers whose token, products, operator or purpose contain every word
// of query, followed by those that match only if their note is included.
func SearchCrawlers(query string) []*crawler.Crawler {
	var nameMatches, textMatches []*crawler.Crawler
	for _, c := range crawler.ListAll() {
		names := strings.Join(append(listProductNames(c), c.Token, c.Operator, c.FormatPurposeLabel()), " ")
		switch {
		case containsAllWords(names, query):
			nameMatches = append(nameMatches, c)
		case containsAllWords(names+" "+c.Note, query):
			textMatches = append(textMatches, c)
		}
	}
	return append(nameMatches, textMatches...)
}

func listProductNames(c *crawler.Crawler) []string {
	var names []string
	for _, p := range crawler.ListProducts() {
		if p.Crawler == c {
			names = append(names, p.Name)
		}
	}
	return names
}

// CrawlerAttribute is one registry field of a crawler, formatted for display.
type CrawlerAttribute struct {
	Item
	IsUnconfirmed bool   // unknown, or sourced from a third party
	Link          string // the URL that Text links to, or ""
}

// FormatCompliance returns a short label for the claimed robots.txt compliance of c.
func FormatCompliance(c *crawler.Crawler) string {
	return map[crawler.Compliance]string{
		crawler.Compliant: "Yes", crawler.PartlyCompliant: "Not always", crawler.NonCompliant: "No", crawler.ComplianceUnknown: "Not known",
	}[c.Compliance]
}

// ListCrawlerAttributes returns the registry fields of c, including the unknown ones.
func ListCrawlerAttributes(c *crawler.Crawler) []CrawlerAttribute {
	var attributes []CrawlerAttribute
	// field is the registry key, which determines whether the source is the vendor or a third
	// party.
	add := func(title, field, text string, known bool) {
		attribute := CrawlerAttribute{Title: title, Text: text + ", says its vendor."}
		switch {
		case !known:
			attribute.Text, attribute.IsUnconfirmed = "Not known.", true
		case c.Evidence != "vendor" || slices.Contains(c.SecondaryFields, field):
			attribute.Text, attribute.IsUnconfirmed = text+", says a third party.", true
		}
		attributes = append(attributes, attribute)
	}
	if names := listProductNames(c); len(names) > 0 {
		attributes = append(attributes, CrawlerAttribute{Title: "Decides", Text: textformat.FormatList(names, len(names)) + "."})
	}
	add("Obeys robots.txt", "obeys", FormatCompliance(c), c.Compliance != crawler.ComplianceUnknown)
	if c.Preference {
		attributes = append(attributes, CrawlerAttribute{Title: "Kind", Text: "A usage signal, not a crawler. The group for * never applies to it."})
		return append(attributes, listSourceAttributes(c)...)
	}
	if c.ControlOnly == crawler.Yes {
		add("Kind", "control_only", "Only a switch: it fetches nothing, and never appears in logs", true)
	}
	if c.Retired == crawler.Yes {
		status := "Retired"
		if c.ReplacedBy != "" {
			status += ", replaced by " + c.ReplacedBy
		}
		add("Status", "retired", status, true)
	}
	add("Reads Crawl-delay", "crawl_delay", map[crawler.TriState]string{crawler.Yes: "Yes", crawler.No: "No"}[c.CrawlDelay], c.CrawlDelay != crawler.Unknown)
	switch {
	case c.IgnoresWildcard == crawler.Yes:
		add("If not named", "ignores_wildcard", "Follows no rules, not even those for *", true)
	case len(c.Fallback) > 0:
		add("If not named", "fallback", "Follows the rules for "+strings.Join(c.Fallback, ", or else ")+", or else *", true)
	case c.IgnoresWildcard == crawler.No:
		add("If not named", "ignores_wildcard", "Follows the rules for *", true)
	default:
		attributes = append(attributes, CrawlerAttribute{Title: "If not named", Text: "Not known. Robotsmith assumes the rules for *, as the standard says.", IsUnconfirmed: true})
	}
	dialect := "The standard, RFC 9309."
	if c.Dialect == robots.Google {
		dialect = "Google's own parser."
	}
	attributes = append(attributes, CrawlerAttribute{Title: "Tested by the rules of", Text: dialect})
	return append(attributes, listSourceAttributes(c)...)
}

func listSourceAttributes(c *crawler.Crawler) []CrawlerAttribute {
	sourceLabel := "The vendor's page"
	if c.Evidence != "vendor" {
		sourceLabel = "A third party's page"
	}
	if evidenceURL, err := url.Parse(c.EvidenceURL); err == nil && evidenceURL.Host != "" {
		sourceLabel += ", as read at " + evidenceURL.Host // often a stored copy
	}
	attributes := []CrawlerAttribute{
		{Title: "Source", Text: sourceLabel, IsUnconfirmed: c.Evidence != "vendor", Link: c.EvidenceURL},
		{Title: "Date of that copy", Text: cmp.Or(c.EvidenceDate, "Not known."), IsUnconfirmed: c.EvidenceDate == ""},
	}
	if c.DocURL != "" {
		attributes = append(attributes, CrawlerAttribute{Title: "Documentation", Text: c.DocURL, Link: c.DocURL})
	}
	return attributes
}
