package serverconfig

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// maxRules limits the total rule count of all sets, because a server evaluates the rules
// sequentially.
const maxRules = 10000

// A plan is the server-independent logic: extract the crawler's name from the User-Agent header,
// select its rule set, and apply the first matching rule of that set.
type plan struct {
	ctx                 context.Context
	file                *robots.File
	denied              []*crawler.Crawler
	sets                []*ruleSet
	suffix              string // appended to nginx identifiers: "", or "_" and Options.Name
	usesDefaultCrawlers bool
}

// A ruleSet is a list of rules and the crawlers that share it.
type ruleSet struct {
	crawlers []*crawler.Crawler
	rules    []robots.RankedRule // in descending precedence; the last is a Disallow
}

func newPlan(ctx context.Context, options Options) (*plan, error) {
	p := &plan{ctx: ctx, file: options.File, usesDefaultCrawlers: options.UsesDefaultCrawlers}
	if !validNamePattern.MatchString(options.Name) {
		return nil, fmt.Errorf("the name %.60q must be at most %d letters, digits and underscores, such as %s", options.Name, maxNameLength, DeriveNameFromHost(strings.ToLower(options.Name)))
	}
	if options.Name != "" {
		p.suffix = "_" + options.Name
	}
	setByMatcher := map[*robots.Matcher]*ruleSet{}
	seen := map[string]bool{}
	for _, c := range options.Crawlers {
		if err := validateCrawler(c, options.File); err != nil {
			return nil, err
		}
		m := c.Select(options.File).Matcher
		if seen[robots.FoldName(c.Token)] || m.AccessScope() == robots.ScopeAll {
			continue
		}
		seen[robots.FoldName(c.Token)] = true
		if setByMatcher[m] == nil {
			rules := m.RankRules()
			if len(rules) == 0 {
				continue
			}
			setByMatcher[m] = p.findOrAddSet(rules)
		}
		setByMatcher[m].crawlers = append(setByMatcher[m].crawlers, c)
		p.denied = append(p.denied, c)
	}
	if engines := FilterSearchEngines(p.denied); len(engines) > 0 && !options.SearchConfirmed {
		return nil, &UnconfirmedSearchError{Engines: engines}
	}
	if size := p.countRules(); size > maxRules {
		return nil, fmt.Errorf("these crawlers follow %s rules between them, and more than %s would slow the server: choose fewer crawlers, or shorten the file",
			textformat.FormatNumber(size), textformat.FormatNumber(maxRules))
	}
	return p, ctx.Err()
}

// findOrAddSet returns the set whose rules are equivalent to rules, ignoring line numbers. It adds
// the set if there is none.
func (p *plan) findOrAddSet(rules []robots.RankedRule) *ruleSet {
	for _, set := range p.sets {
		if slices.EqualFunc(set.rules, rules, robots.RankedRule.IsEquivalent) {
			return set
		}
	}
	set := &ruleSet{rules: rules}
	p.sets = append(p.sets, set)
	return set
}

func (p *plan) countRules() int {
	size := 0
	for _, set := range p.sets {
		size += len(set.rules)
	}
	return size
}

// buildUserAgentPattern returns a regular expression that captures the crawler's name in a
// User-Agent header.
func (p *plan) buildUserAgentPattern() string {
	custom := slices.DeleteFunc(slices.Clone(p.denied), func(c *crawler.Crawler) bool { return !c.Custom })
	return crawler.BuildUserAgentRegexp(custom)
}

// listHeaderNames returns the names that the set's crawlers send in the User-Agent header.
func (s *ruleSet) listHeaderNames() []string {
	var names []string
	for _, c := range s.crawlers {
		names = append(names, c.ListHeaderNames()...)
	}
	return names
}

// buildNamesPattern returns a regular expression for the set's header names. The caller must match
// it case-insensitively.
func (s *ruleSet) buildNamesPattern() string {
	return "^(?:" + strings.ReplaceAll(strings.Join(s.listHeaderNames(), "|"), ".", `\.`) + ")$"
}

// describeRule returns the line number and escaped text of r, for a comment.
func (p *plan) describeRule(r robots.RankedRule) string {
	return fmt.Sprintf("line %d, %s", r.Line, escapeComment(p.file.RuleText(r.Line)))
}

// regexpLimits holds the syntax and the length limit of a server's regular expressions.
type regexpLimits struct {
	syntax robots.RegexpSyntax
	// maxLength is below the server's line or token limit, to allow for the surrounding syntax.
	maxLength int
}

func (d regexpLimits) newLengthError(r robots.RankedRule) error {
	return fmt.Errorf("the rule on line %d is too long: with every encoding of its URLs, its regular expression exceeds the limit of %s characters. Shorten it",
		r.Line, textformat.FormatNumber(d.maxLength))
}

// buildRegexps returns the regular expressions for r, or an error if they exceed the limits d.
func (p *plan) buildRegexps(r robots.RankedRule, d regexpLimits) ([]string, error) {
	if err := p.ctx.Err(); err != nil {
		return nil, err
	}
	if len(r.Pattern) > d.maxLength {
		return nil, d.newLengthError(r)
	}
	expressions, err := r.BuildRegexps(d.syntax)
	if err != nil {
		return nil, fmt.Errorf("the rule on line %d must be simpler: %w", r.Line, err)
	}
	if slices.ContainsFunc(expressions, func(e string) bool { return len(e) > d.maxLength }) {
		return nil, d.newLengthError(r)
	}
	return expressions, nil
}

// buildCommonPatterns returns the regular expressions for the User-Agent header and for
// /robots.txt.
func (p *plan) buildCommonPatterns(d regexpLimits) (userAgentPattern, robotsTxt string, err error) {
	userAgentPattern = p.buildUserAgentPattern()
	if len(userAgentPattern) > d.maxLength {
		return "", "", fmt.Errorf("the crawlers' names exceed the limit of %s characters: choose fewer names of your own", textformat.FormatNumber(d.maxLength))
	}
	expressions, err := p.buildRegexps(robots.RobotsTxtRule, d)
	if err != nil {
		return "", "", err
	}
	return userAgentPattern, expressions[0], nil
}
