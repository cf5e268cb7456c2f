package diff

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// impactSubject is the Subject of each sentence about the site's pages.
const impactSubject = "Your pages"

// Impact is the effect of an edit on the site's pages, for Googlebot and Bingbot.
type Impact struct {
	Measure     pagemetrics.Measure
	TotalWeight float64
	Google      EngineImpact
	Bing        EngineImpact
}

// EngineImpact is the pages that one search engine loses and gains.
type EngineImpact struct {
	Lost, Gained pagemetrics.Totals
}

// ComputeImpact computes the impact on pages of replacing before with after. The result is
// incomplete if ctx is cancelled.
func ComputeImpact(ctx context.Context, before, after *robots.File, pages pagemetrics.Set) Impact {
	impact := Impact{Measure: pages.Measure, TotalWeight: pages.Total}
	google, bing := selectRulePair("Googlebot", before, after), selectRulePair("Bingbot", before, after)
	if google.isUnchanged() && bing.isUnchanged() {
		return impact
	}
	for page := range pages.All(ctx) {
		impact.Google.add(page, google)
		impact.Bing.add(page, bing)
	}
	return impact
}

type rulePair struct{ before, after *robots.Matcher }

func selectRulePair(token string, before, after *robots.File) rulePair {
	c, _ := crawler.Lookup(token)
	return rulePair{before: c.Select(before).Matcher, after: c.Select(after).Matcher}
}

// isUnchanged lets ComputeImpact skip the page list for the most common edits, which affect other
// crawlers.
func (p rulePair) isUnchanged() bool {
	return slices.EqualFunc(p.before.ListRules(), p.after.ListRules(), func(a, b robots.Rule) bool {
		return a.Allow == b.Allow && a.Pattern == b.Pattern
	})
}

func (e *EngineImpact) add(page pagemetrics.Page, rules rulePair) {
	wasAllowed, isAllowed := rules.before.Decide(page.URL).Allowed, rules.after.Decide(page.URL).Allowed
	switch {
	case wasAllowed && !isAllowed:
		e.Lost.Add(page)
	case isAllowed && !wasAllowed:
		e.Gained.Add(page)
	}
}

// LosesWeightedPages reports whether a search engine loses pages that have weight.
func (c Impact) LosesWeightedPages() bool { return c.Google.Lost.Weight > 0 || c.Bing.Lost.Weight > 0 }

// Describe returns sentences on the lost pages, then on the gained pages. It returns nil if there
// are none.
func (c Impact) Describe() []Sentence {
	sentences := c.describeDirection("loses", CategoryDisallowed, c.Google.Lost, c.Bing.Lost)
	return append(sentences, c.describeDirection("gains", CategoryAllowed, c.Google.Gained, c.Bing.Gained)...)
}

func (c Impact) describeDirection(verb string, category Category, google, bing pagemetrics.Totals) []Sentence {
	var sentences []Sentence
	add := func(token string, pages pagemetrics.Totals) {
		s := Sentence{Category: category, Subject: impactSubject, Text: token + " " + verb + " " + c.formatPages(pages) + "."}
		if category == CategoryDisallowed && pages.Weight > 0 {
			s.Category = CategoryCritical
		}
		sentences = append(sentences, s)
	}
	if google.PageCount > 0 {
		add("Googlebot", google)
	}
	switch {
	case bing.PageCount == 0:
	case bing.PageCount == google.PageCount && c.formatPages(bing) == c.formatPages(google):
		sentences[0].Text += " So does Bingbot."
	default:
		add("Bingbot", bing)
	}
	return sentences
}

// formatPages returns "462 pages with 31% of your clicks (9,120), such as /a".
func (c Impact) formatPages(pages pagemetrics.Totals) string {
	text := textformat.FormatCount(pages.PageCount, "page")
	if c.Measure.IsSet() {
		text += " with " + c.Measure.FormatShare(pages.Weight, c.TotalWeight)
	} else {
		text += " of your list"
	}
	if pages.Weight > 0 {
		text += " (" + pagemetrics.FormatWeight(pages.Weight) + ")"
	}
	if pages.PageCount > 1 {
		text += ", such as "
	} else {
		text += ": "
	}
	return text + "“" + sanitize.FormatExcerpt(pages.TopPage.URL.Path, 60) + "”"
}

// WithImpact returns c with Impact set and its sentences prepended. If pages is unknown, it returns
// c unchanged.
func (c Changes) WithImpact(ctx context.Context, pages pagemetrics.Set) Changes {
	if !pages.IsKnown() || c.before == nil {
		return c
	}
	c.Impact = ComputeImpact(ctx, c.before, c.after, pages)
	impact := c.Impact.Describe()
	isSevere := slices.ContainsFunc(c.Sentences, func(s Sentence) bool { return s.Category == CategoryCritical || s.Category == CategoryUndecided })
	if impact == nil && c.Equivalence == robots.Different && !isSevere {
		impact = []Sentence{{Category: CategoryUnchanged, Subject: impactSubject, Text: "Googlebot and Bingbot lose none of those in your list."}}
	}
	c.Sentences = slices.Concat(impact, c.Sentences)
	return c
}

// SplitImpact returns the Sentences that WithImpact added, and the others.
func (c Changes) SplitImpact() (impact, rest []Sentence) {
	end := 0
	for end < len(c.Sentences) && c.Sentences[end].Subject == impactSubject {
		end++
	}
	return c.Sentences[:end], c.Sentences[end:]
}

// WeightRecord is the JSON form of Googlebot's part of an Impact.
type WeightRecord struct {
	Column string  `json:"column"`
	Total  float64 `json:"total"`
	Lost   float64 `json:"lost"`
	Gained float64 `json:"gained"`
}

// BuildRecord returns nil if the pages have no weights.
func (c Impact) BuildRecord() *WeightRecord {
	if !c.Measure.IsSet() {
		return nil
	}
	return &WeightRecord{
		Column: c.Measure.Column,
		Total:  c.TotalWeight,
		Lost:   pagemetrics.RoundWeight(c.Google.Lost.Weight),
		Gained: pagemetrics.RoundWeight(c.Google.Gained.Weight),
	}
}
