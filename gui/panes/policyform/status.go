package policyform

import (
	"slices"
	"strings"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// formatPurposeStatus explains the Mixed and Custom modes, and lists the allowed path prefixes.
func formatPurposeStatus(state policy.PurposeState) string {
	var blocked, open, custom []string
	inPart := ""
	for _, c := range state.Crawlers {
		switch {
		case c.NoPreference || !c.CountsTowardPurpose():
		case c.Unblocked:
			open = append(open, c.Token)
		default:
			blocked = append(blocked, c.Token)
			if c.Mode != policy.Block || len(c.AllowedPaths) > 0 {
				inPart = ", with exceptions"
			}
		}
		hasOwnRules := c.Mode == policy.Custom || c.Mode == policy.HomeOnly || len(c.AllowedPaths) > 0
		if c.CountsTowardPurpose() && hasOwnRules {
			custom = append(custom, c.Token)
		}
	}
	switch {
	case state.Mode == policy.Mixed && len(blocked) <= len(open):
		return "Blocked" + inPart + ": " + textformat.FormatList(blocked, 2) + ". The rest are allowed."
	case state.Mode == policy.Mixed:
		return "Allowed: " + textformat.FormatList(open, 2) + ". The rest are blocked" + inPart + "."
	case state.Mode == policy.Custom && len(blocked) == 0:
		return "Allowed, with separate rules for " + textformat.FormatList(custom, 2) + "."
	case state.Mode == policy.Custom:
		return "Blocked, with exceptions for " + textformat.FormatList(custom, 2) + "."
	case len(state.AllowedPaths) > 0:
		return "Left open: " + sanitize.FormatExcerpt(textformat.FormatList(state.AllowedPaths, 2), 100)
	}
	return ""
}

// listUncontrollableProducts returns the products of purpose that use a search engine's crawler, so
// that no access mode of the purpose blocks them.
func listUncontrollableProducts(purpose crawler.Purpose) []crawler.Product {
	var products []crawler.Product
	for _, p := range crawler.ListProducts() {
		if p.Use == purpose && purpose.IsAI() && p.SharesSearchCrawler() {
			products = append(products, p)
		}
	}
	return products
}

// formatUnaffectedProductsNote names the products that a block on the purpose does not affect.
func (r *purposeRow) formatUnaffectedProductsNote() string {
	if !r.state().Mode.IsBlocked() {
		return ""
	}
	engines := r.form.state.Purposes[crawler.Search].Crawlers
	var names []string
	for _, p := range listUncontrollableProducts(r.purpose) {
		allowed := func(c policy.CrawlerState) bool { return c.Crawler == p.Crawler && c.Unblocked }
		if slices.ContainsFunc(engines, allowed) {
			names = append(names, p.Name)
		}
	}
	if names == nil {
		return ""
	}
	return "This may not stop " + textformat.FormatList(names, 3) + ". Open the row to see what does."
}

// formatUncontrollableNote explains why robots.txt cannot block p, and which control can.
func formatUncontrollableNote(p crawler.Product, now time.Time) string {
	sentences := []string{p.Name + ":", p.Limitation, crawler.FindStatements(p.Topic, now).Join()}
	if len(p.Controls) > 0 {
		control := p.Controls[0]
		sentences = append(sentences, control.Title+": "+control.Instructions, control.SideEffect)
	}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

// formatSideEffectNote describes the side effects of blocking c, or returns "".
func formatSideEffectNote(c *crawler.Crawler, now time.Time) string {
	if c.Preference {
		return crawler.FindStatements(crawler.TrainingPreference, now).Join()
	}
	for _, p := range crawler.ListProducts() {
		if p.Crawler == c && p.Topic != "" && !p.SharesSearchCrawler() {
			return crawler.FindStatements(p.Topic, now).Join()
		}
	}
	return ""
}
