package policy

import (
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// baseRules are a crawler's rules without its site-wide block.
type baseRules struct {
	rules          []overlap.AnnotatedRule
	text           string // comparison key; omits rules that affect no decision
	listsByDialect [2]*overlap.RuleList
}

func newBaseRules(rules []overlap.AnnotatedRule) *baseRules {
	deciding := rules
	if !slices.ContainsFunc(rules, func(r overlap.AnnotatedRule) bool { return r.BlocksSite() }) {
		deciding = slices.DeleteFunc(slices.Clone(rules), func(r overlap.AnnotatedRule) bool { return r.Pattern == "" || r.Allow && r.Pattern == "/" })
	}
	return &baseRules{rules: rules, text: strings.Join(formatRuleLines(deciding), "\n")}
}

func (g *baseRules) getRuleList(r robots.Dialect) overlap.RuleList {
	if g.listsByDialect[r] == nil {
		list := overlap.NewRuleList(r, g.rules)
		g.listsByDialect[r] = &list
	}
	return *g.listsByDialect[r]
}

type baseRulesKey struct {
	rules       *robots.Matcher
	isUnblocked bool
	isAdCrawler bool
	reference   *baseRules
}

// getCurrentRules returns the rules that c selects in p.before.
func (p *plan) getCurrentRules(c *crawler.Crawler) *baseRules {
	key := baseRulesKey{rules: c.Select(p.before).Matcher}
	if p.baseRulesCache[key] == nil {
		p.baseRulesCache[key] = newBaseRules(overlap.AnnotateRules(p.before, key.rules.ListRules()))
	}
	return p.baseRulesCache[key]
}

// computeBaseRules returns the rules of m without a site-wide block. If the block is user-written,
// they allow only URLs that the path rules of m, the private paths and the reference search engine
// all allow.
func (p *plan) computeBaseRules(m *planEntry) (*baseRules, error) {
	selection := m.Select(p.before).Matcher
	if selection.AllowsByDefault() {
		return p.getCurrentRules(m.Crawler), nil
	}
	if m.Preference {
		return newBaseRules(nil), nil
	}
	key := baseRulesKey{rules: selection, isUnblocked: true, isAdCrawler: isAdCrawler(m.Crawler)}
	if engine := p.findReferenceEngine(m); engine != nil {
		reference, err := p.computeBaseRules(engine)
		if err != nil {
			return nil, err
		}
		key.reference = reference
	}
	if p.baseRulesCache[key] == nil {
		rules, err := p.computeUnblockedRules(key)
		if err != nil {
			return nil, err
		}
		p.baseRulesCache[key] = newBaseRules(rules)
	}
	return p.baseRulesCache[key], nil
}

// findReferenceEngine returns the search engine whose access is the upper limit for m, in a file
// that blocks "*" and allows search engines by name: Googlebot, or else the first in the file. It
// returns nil for any other file.
func (p *plan) findReferenceEngine(m *planEntry) *planEntry {
	if p.ignoresReferenceEngine || m.Preference || crawler.Wildcard.Select(p.before).AllowsByDefault() {
		return nil
	}
	var reference *planEntry
	firstLine := 0
	for _, c := range crawler.ListSearchEngines() {
		s := c.Select(p.before)
		if s.Source != robots.SourceName || !hasBroadAccess(p.accesses.getAccess(s.Matcher)) || marker.FindHeading(p.before, s.Groups()[0]) == marker.PreservedHeading {
			continue
		}
		if c == crawler.ResolveToken("Googlebot") {
			reference = p.getEntry(c.Token)
			break
		}
		if reference == nil || s.Groups()[0].FirstLine < firstLine {
			reference, firstLine = p.getEntry(c.Token), s.Groups()[0].FirstLine
		}
	}
	if reference == m {
		return nil
	}
	return reference
}

// hasBroadAccess reports whether access allows more than single files such as /ads.txt.
func hasBroadAccess(access Access) bool {
	return access.Mode != Block || slices.ContainsFunc(access.AllowedPaths, func(allowedPath string) bool { return !singleFileRegexp.MatchString(allowedPath) })
}

func (p *plan) computeUnblockedRules(key baseRulesKey) ([]overlap.AnnotatedRule, error) {
	selection, reference, dialect := key.rules, key.reference, key.rules.Dialect()
	rules := overlap.AnnotateRules(p.before, listPathRules(p.before, selection))
	var others [][]overlap.AnnotatedRule
	if wildcard := verify.SelectWildcardGroups(p.before, dialect).Matcher; wildcard != selection {
		others = append(others, overlap.AnnotateRules(p.before, listPathRules(p.before, wildcard)))
	}
	if reference != nil {
		others = append(others, reference.rules)
	}
	if key.isAdCrawler {
		parameters := overlap.NewRuleSet(buildDisallowRules(ListParameterRules(p.before)))
		for i, limits := range others {
			others[i] = slices.DeleteFunc(slices.Clone(limits), func(r overlap.AnnotatedRule) bool { return parameters.Has(r.Rule) })
		}
	}
	if len(others) == 0 {
		return rules, nil
	}
	constraints := []overlap.Constraint{{Expected: overlap.NewRuleList(dialect, slices.Clone(rules)), Direction: robots.NewlyAllowed, RemovesConflicts: true}}
	existingRules := overlap.RuleSet{}
	for _, r := range rules {
		existingRules.Add(r.Rule)
	}
	// URLs that are already allowed stay allowed.
	alreadyAllowed := p.accesses.getAccess(selection).listAllowedPatterns()
	for _, limits := range others {
		constraints = append(constraints, overlap.Constraint{Expected: overlap.NewRuleList(dialect, limits), Direction: robots.NewlyAllowed, Excluded: alreadyAllowed, RemovesConflicts: true})
		for _, r := range listRestrictions(p.Verifier, dialect, limits) {
			isFullyAllowed := !r.Allow && isWithinAny(r.Pattern, alreadyAllowed) && selection.DecideTypical(r.Pattern).Allowed
			if !isFullyAllowed && existingRules.Add(r.Rule) {
				rules = append(rules, r)
			}
		}
	}
	return overlap.SolveRules(p.Verifier, dialect, rules, constraints)
}

// listRestrictions returns the Disallow rules, and the Allow rules that make an
// exception to them.
func listRestrictions(checker *verify.Verifier, dialect robots.Dialect, rules []overlap.AnnotatedRule) []overlap.AnnotatedRule {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r overlap.AnnotatedRule) bool {
		return !robots.IsPattern(r.Pattern) || grouplines.IsSiteWide(r.Rule)
	})
	disallows := slices.DeleteFunc(slices.Clone(rules), func(r overlap.AnnotatedRule) bool { return r.Allow })
	if len(disallows) == len(rules) {
		return rules
	}
	all, needed := overlap.NewRuleList(dialect, rules), overlap.RuleSet{}
	result := checker.Compare(overlap.NewRuleList(dialect, disallows).Matcher, all.Matcher, robots.Query{Direction: robots.NewlyAllowed, MaxChangesPerRule: 1})
	for _, change := range result.Changes {
		needed.Add(all.FindDecidingRule(change.After).Rule)
	}
	return slices.DeleteFunc(slices.Clone(rules), func(r overlap.AnnotatedRule) bool { return r.Allow && !needed.Has(r.Rule) && !result.Incomplete })
}
