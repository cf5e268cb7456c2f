package explain

import (
	"context"
	"slices"
	"sort"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// An explainer describes the lines of one file. Its analysis of groups is bounded; at a limit it
// omits statements rather than make unverified ones.
type explainer struct {
	file           *robots.File
	access         *AccessReader
	budget         *robots.Budget
	remainingRules int // how many more rules may be compiled

	members  map[groupKey]*groupMembers
	ruleSets map[*robots.Matcher]*ruleSet
	selected map[nameKey]*robots.Matcher
	groups   map[*robots.Matcher][]robots.Group
	registry []crawlerRules
}

type groupKey struct {
	firstLine int
	dialect   robots.Dialect
}

type nameKey struct {
	name    string
	dialect robots.Dialect
}

// crawlerRules is a registered crawler with the rules selected for it.
type crawlerRules struct {
	*crawler.Crawler
	robots.Selection
}

func newExplainer(ctx context.Context, f *robots.File) *explainer {
	x := &explainer{
		file: f, access: NewAccessReader(f), budget: robots.NewBudget(ctx, f), remainingRules: 100_000 + 4*f.LineCount(),
		members: map[groupKey]*groupMembers{}, ruleSets: map[*robots.Matcher]*ruleSet{},
		selected: map[nameKey]*robots.Matcher{}, groups: map[*robots.Matcher][]robots.Group{},
	}
	for _, c := range crawler.ListAll() {
		x.registry = append(x.registry, crawlerRules{Crawler: c, Selection: c.Select(f)})
	}
	return x
}

// groupMembers holds the crawlers that one group names, and their rule sets.
type groupMembers struct {
	names     []*crawler.Crawler
	ruleSets  []namedRuleSet // distinct; several when a name is in other groups too
	truncated bool           // some rule sets were not analyzed
}

func (a *groupMembers) hasOnlyPreferenceTokens() bool {
	return !slices.ContainsFunc(a.names, func(c *crawler.Crawler) bool { return !c.Preference })
}

type ruleSet struct {
	*robots.Matcher
	hasAllow, hasDisallow bool
}

func (s *ruleSet) hasOpposite(rule robots.Rule) bool {
	if rule.Allow {
		return s.hasDisallow
	}
	return s.hasAllow
}

type namedRuleSet struct {
	*ruleSet
	name *crawler.Crawler // the first crawler with this rule set
}

const maxRuleSets = 4

func (x *explainer) getGroupMembers(g robots.Group, r robots.Dialect) *groupMembers {
	key := groupKey{firstLine: g.FirstLine, dialect: r}
	if a := x.members[key]; a != nil {
		return a
	}
	a, seen := &groupMembers{}, map[string]bool{"": true}
	x.members[key] = a
	for _, n := range x.file.ListUserAgentLines(g, r) {
		name := parseAgentName(x.file.Value(n, r), r)
		if seen[robots.FoldName(name)] {
			continue
		}
		seen[robots.FoldName(name)] = true
		c := crawler.ResolveToken(name)
		a.names = append(a.names, c)
		if a.truncated {
			continue
		}
		m := x.selectRules(name, r)
		if slices.ContainsFunc(a.ruleSets, func(s namedRuleSet) bool { return s.Matcher == m }) {
			continue
		}
		set := x.getRuleSet(m)
		a.truncated = set == nil || len(a.ruleSets) == maxRuleSets
		if !a.truncated {
			a.ruleSets = append(a.ruleSets, namedRuleSet{ruleSet: set, name: c})
		}
	}
	return a
}

// parseAgentName returns the leading token of value if it is registered, and otherwise the whole
// name.
func parseAgentName(value string, r robots.Dialect) string {
	token, fullName := robots.ParseAgentNames(value, r)
	if _, known := crawler.Lookup(token); known || fullName == "" {
		return token
	}
	return fullName
}

func (x *explainer) selectRules(name string, r robots.Dialect) *robots.Matcher {
	key := nameKey{name: robots.FoldName(name), dialect: r}
	if x.selected[key] == nil {
		x.selected[key] = x.file.Select(robots.Agent{Token: name, Dialect: r}).Matcher
	}
	return x.selected[key]
}

// getRuleSet returns nil for an uncached m once x.remainingRules is exhausted.
func (x *explainer) getRuleSet(m *robots.Matcher) *ruleSet {
	if set := x.ruleSets[m]; set != nil || x.remainingRules < 0 {
		return set
	}
	x.remainingRules -= m.EstimateRuleCount()
	set := &ruleSet{Matcher: m}
	for rule := range m.EachRule {
		set.hasAllow = set.hasAllow || rule.Allow
		set.hasDisallow = set.hasDisallow || !rule.Allow
	}
	x.ruleSets[m] = set
	return set
}

func (x *explainer) getGroups(m *robots.Matcher) []robots.Group {
	if _, ok := x.groups[m]; !ok {
		x.groups[m] = m.Groups()
	}
	return x.groups[m]
}

// findCrawlersForLine returns the registered crawlers that match predicate and whose groups, under
// their dialect, contain line n.
func (x *explainer) findCrawlersForLine(n int, predicate func(crawlerRules) bool) []*crawler.Crawler {
	var crawlers []*crawler.Crawler
	for _, f := range x.registry {
		if !predicate(f) {
			continue
		}
		groups := x.getGroups(f.Matcher)
		if i := sort.Search(len(groups), func(i int) bool { return groups[i].EndLine > n }); i < len(groups) && groups[i].FirstLine <= n {
			crawlers = append(crawlers, f.Crawler)
		}
	}
	return crawlers
}
