package audit

import (
	"iter"
	"slices"
	"sync"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// crawlerRules is a crawler with the rules selected for it under its dialect.
type crawlerRules struct {
	*crawler.Crawler
	rules robots.Selection
}

// A crawlerIndex holds every crawler that a file can distinguish.
type crawlerIndex struct {
	all       []crawlerRules // in rank order
	byToken   map[string]crawlerRules
	nameLines [2]map[string][]int // by dialect and case-folded name
	truncated bool                // some crawlers were omitted because their rules exceed the memory limit
}

// listRankedCrawlers returns the crawler registry in the order in which messages name crawlers.
var listRankedCrawlers = sync.OnceValue(func() []*crawler.Crawler { return crawler.SortByRank(crawler.ListAll()) })

func indexCrawlers(f *robots.File) crawlerIndex {
	index := crawlerIndex{byToken: map[string]crawlerRules{}}
	// If many names each combine a large shared group with a separate one, memory use is the name
	// count times the rule count.
	remainingCapacity := 1_000_000 + 4*f.LineCount()
	withinCapacity := map[*robots.Matcher]bool{}
	unregistered := crawler.ListDistinguishable(f)[len(listRankedCrawlers()):]
	for _, c := range slices.Concat(listRankedCrawlers(), unregistered) {
		v := crawlerRules{Crawler: c, rules: c.Select(f)}
		fits, seen := withinCapacity[v.rules.Matcher]
		if !seen {
			size := v.rules.EstimateRuleCount()
			fits = size <= remainingCapacity
			withinCapacity[v.rules.Matcher] = fits
			if fits {
				remainingCapacity -= size
			}
		}
		if !fits {
			index.truncated = true
			continue
		}
		index.all = append(index.all, v)
		index.byToken[robots.FoldName(c.Token)] = v
	}
	for _, r := range robots.Dialects {
		index.nameLines[r] = indexNameLines(f, r)
	}
	return index
}

func indexNameLines(f *robots.File, r robots.Dialect) map[string][]int {
	lines := map[string][]int{}
	for n := 1; n <= f.LineCount(); n++ {
		if f.Kind(n, r) != robots.UserAgent {
			continue
		}
		token, fullName := robots.ParseAgentNames(f.Value(n, r), r)
		for _, name := range [...]string{token, fullName} {
			if key := robots.FoldName(name); key != "" {
				lines[key] = append(lines[key], n)
			}
		}
	}
	return lines
}

// filterCrawlers yields the crawlers that match predicate.
func (p *pass) filterCrawlers(predicate func(crawlerRules) bool) iter.Seq[crawlerRules] {
	p.unfinished = p.unfinished || p.crawlers.truncated
	return func(yield func(crawlerRules) bool) {
		for _, v := range p.crawlers.all {
			if predicate(v) && (p.mustStop(0) || !yield(v)) {
				return
			}
		}
	}
}

// iterateRuleSets yields each distinct rule set once, with its highest-ranked crawler.
func (p *pass) iterateRuleSets() iter.Seq[crawlerRules] {
	seen := map[*robots.Matcher]bool{}
	return p.filterCrawlers(func(v crawlerRules) bool {
		isNew := !seen[v.rules.Matcher]
		seen[v.rules.Matcher] = true
		return isNew
	})
}

// filterRules returns the rules of v that match predicate, without copying the others.
func (v crawlerRules) filterRules(predicate func(robots.Rule) bool) []robots.Rule {
	var rules []robots.Rule
	for r := range v.rules.EachRule {
		if predicate(r) {
			rules = append(rules, r)
		}
	}
	return rules
}

func matchAnyCrawler(crawlerRules) bool { return true }

// isOtherSearchEngine reports whether v is a search engine not operated by Google or Microsoft,
// which excludes their image and news crawlers too.
func isOtherSearchEngine(v crawlerRules) bool {
	hasSameOperator := func(c *crawler.Crawler) bool { return c.IsGoogleOrBing() && c.Operator == v.Operator }
	return v.IsSearchEngine() && !slices.ContainsFunc(listRankedCrawlers(), hasSameOperator)
}

func (v crawlerRules) isNamed() bool { return v.rules.Source == robots.SourceName }

// couldInherit reports whether v would follow "*" if the file did not name it.
func (v crawlerRules) couldInherit() bool { return v.isNamed() && v.IgnoresWildcard != crawler.Yes }

func (v crawlerRules) formatName() string {
	if v.Token == robots.Wildcard {
		return "any crawler that is not named"
	}
	return sanitize.FormatExcerpt(v.Token, 40)
}

// formatNames lists up to three names of crawlers, followed by a count of the rest.
func formatNames(crawlers []crawlerRules) string {
	names := make([]string, len(crawlers))
	for i, v := range crawlers {
		names[i] = v.formatName()
	}
	return textformat.FormatList(names, 3)
}

func listTokens(crawlers []crawlerRules) []string {
	tokens := make([]string, len(crawlers))
	for i, v := range crawlers {
		tokens[i] = v.Token
	}
	return tokens
}

// findCrawler returns the highest-ranked crawler that selects its rules by name.
func (s *auditedFile) findCrawler(name string) (crawlerRules, bool) {
	if name == robots.Wildcard {
		for _, v := range s.crawlers.all {
			if v.rules.Source == robots.SourceWildcard {
				return v, true
			}
		}
	}
	v, found := s.crawlers.byToken[robots.FoldName(name)]
	return v, found
}

// selectWildcardRules returns the rules for crawlers that are not named.
func (s *auditedFile) selectWildcardRules(r robots.Dialect) *robots.Matcher {
	return s.file.Select(crawler.Wildcard.AgentWithDialect(r)).Matcher
}

// getNameLines returns the numbers of the User-agent lines that select the rules of v.
func (s *auditedFile) getNameLines(v crawlerRules) []int {
	return s.crawlers.nameLines[v.rules.Dialect()][robots.FoldName(v.rules.Name)]
}

// findNamedGroup returns a User-agent line that names v, and its group. It prefers a group that
// Cloudflare did not add and that does not also name "*".
func (s *auditedFile) findNamedGroup(v crawlerRules) (line int, g robots.Group) {
	r := v.rules.Dialect()
	wildcardLines := s.crawlers.nameLines[r][robots.Wildcard]
	for _, line = range s.getNameLines(v) {
		g, _ = s.file.FindGroupAt(line, r)
		next, _ := slices.BinarySearch(wildcardLines, g.FirstLine)
		hasWildcard := next < len(wildcardLines) && wildcardLines[next] <= g.LastUserAgentLine
		if !hasWildcard && !s.isCloudflareLine(line) {
			break
		}
	}
	return line, g
}
