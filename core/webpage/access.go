package webpage

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// An Evaluator evaluates u for c, using a file or a site's robots.txt response.
type Evaluator func(c *crawler.Crawler, u robots.URL) crawler.Evaluation

// NewFileEvaluator returns an Evaluator for f. It is not safe for concurrent use.
func NewFileEvaluator(f *robots.File) Evaluator {
	evaluators := map[*crawler.Crawler]crawler.Evaluator{}
	return func(c *crawler.Crawler, u robots.URL) crawler.Evaluation {
		evaluator, known := evaluators[c]
		if !known {
			evaluator = c.NewEvaluator(f)
			evaluators[c] = evaluator
		}
		return evaluator.Evaluate(u)
	}
}

// imageCrawler fetches Google's images and icons, regardless of which crawler fetched the page.
const imageCrawler = "Googlebot-Image"

func isGoogleOrBingCrawler(c *crawler.Crawler) bool {
	return c.IsGoogleOrBing() || c.Token == imageCrawler
}

// ListRelevantCrawlers returns the crawlers to report for a resource of the given kind, in rank
// order.
func ListRelevantCrawlers(kind Kind) []*crawler.Crawler {
	isRelevant := func(c *crawler.Crawler) bool {
		switch {
		case c.ControlOnly == crawler.Yes || !c.CountsTowardPurpose():
			return false
		case c.Token == imageCrawler:
			return kind == Image || kind == Icon
		case c.Purpose == crawler.Social:
			return kind == PreviewImage
		}
		return c.Main
	}
	all := slices.DeleteFunc(crawler.ListAll(), func(c *crawler.Crawler) bool { return !isRelevant(c) })
	return crawler.SortByRank(all)
}

// FindBlocks returns the evaluations of the crawlers for which r is disallowed. It returns nil for
// an external resource, to which this robots.txt does not apply.
func (r Resource) FindBlocks(crawlers []*crawler.Crawler, evaluate Evaluator) Blocks {
	if r.IsExternal {
		return nil
	}
	var blocks Blocks
	for _, c := range crawlers {
		if v := evaluate(c, r.URL); !v.Allowed {
			blocks = append(blocks, v)
		}
	}
	return blocks
}

// IsRequired reports whether disallowing r in this robots.txt prevents rendering the page.
func (r Resource) IsRequired() bool {
	return !r.IsExternal && (r.Kind == StyleSheet || r.Kind == Script)
}

// HasBlockedRequiredResource reports whether a required resource is disallowed for any of crawlers.
func (p *Page) HasBlockedRequiredResource(crawlers []*crawler.Crawler, evaluate Evaluator) bool {
	return slices.ContainsFunc(p.Resources, func(r Resource) bool { return r.IsRequired() && r.FindBlocks(crawlers, evaluate) != nil })
}

// FindBlocks returns the blocks of r to report. Except for Google's and Bing's, it omits crawlers
// that may not fetch the page, because they never request r.
func (p *Page) FindBlocks(r Resource, crawlers []*crawler.Crawler, evaluate Evaluator) Blocks {
	blocks := slices.DeleteFunc(r.FindBlocks(crawlers, evaluate), func(v crawler.Evaluation) bool {
		return !isGoogleOrBingCrawler(v.Crawler) && !p.IsAllowedFor(v.Crawler, evaluate)
	})
	if len(blocks) == 0 {
		return nil
	}
	return blocks
}

// IsAllowedFor reports whether c may fetch the page, and so can read its tags.
func (p *Page) IsAllowedFor(c *crawler.Crawler, evaluate Evaluator) bool {
	return p.IsExternal || evaluate(c, p.URL).Allowed
}

// Blocks are the evaluations of the crawlers for which one resource is disallowed.
type Blocks []crawler.Evaluation

// ListTokens returns the tokens of the crawlers.
func (b Blocks) ListTokens() []string {
	tokens := make([]string, len(b))
	for i, v := range b {
		tokens[i] = v.Crawler.Token
	}
	return tokens
}

// filterGoogleAndBing returns the blocks that affect Google or Bing.
func (b Blocks) filterGoogleAndBing() Blocks {
	return slices.DeleteFunc(slices.Clone(b), func(v crawler.Evaluation) bool { return !isGoogleOrBingCrawler(v.Crawler) })
}

// GroupByRule groups the blocks by the line of the deciding rule.
func (b Blocks) GroupByRule() []Blocks {
	var groups []Blocks
	for _, v := range b {
		index := slices.IndexFunc(groups, func(group Blocks) bool { return group[0].Line == v.Line })
		if index < 0 {
			index = len(groups)
			groups = append(groups, nil)
		}
		groups[index] = append(groups[index], v)
	}
	return groups
}

// FormatName returns "the home page" or the truncated path of u, for use in a sentence.
func FormatName(u robots.URL) string {
	if u.Path == robots.HomeURL.Path {
		return "the home page"
	}
	return sanitize.FormatExcerpt(u.Path, 120)
}
