package serverconfig

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

var cloudflare = &Server{
	Key:      "cloudflare",
	Name:     "Cloudflare",
	FileName: "robotsmith-cloudflare.txt",
	installSteps: []Step{
		{Text: "In your site's security settings at Cloudflare, create a custom rule for each expression. Paste it into the expression editor, and choose the action Block."},
	},
	verifySteps: []Step{{Text: "Cloudflare checks an expression when you save it. After you deploy the rules, open your site, and watch its security events."}},
	undoSteps:   []Step{{Text: "Switch those custom rules off, or delete them."}},
	notes: []string{
		"Not every plan has regular expressions, so a name counts at the start of the User-Agent header, after \"; \" or \") \", or as \"(Name/\", even if another crawler's name comes first. " +
			"For the less-known AI crawlers, a longer word that starts with the name counts too. A path counts only as the file spells it, not with other escapes.",
	},
	write: writeCloudflare,
}

const (
	maxExpressionLength = 4096
	maxExpressions      = 100
	// maxDefaultExpressions leaves three of a Free zone's five custom rules to the owner.
	maxDefaultExpressions = 2

	excludeRobotsTxtTerm = `http.request.uri.path ne "/robots.txt"`
	orSeparator          = " or "
)

func writeCloudflare(p *plan) (configBody, error) {
	var omitted []*crawler.Crawler
	if p.usesDefaultCrawlers {
		omitted = limitToQuota(p)
	}
	expressions, err := buildExpressions(p)
	if err != nil {
		return configBody{}, err
	}
	var out configBuilder
	for i, expression := range expressions {
		out.addLine("# Expression %d of %d\n%s\n", i+1, len(expressions), expression)
	}
	warning := fmt.Sprintf("These expressions are untested: they have never been run at Cloudflare. They take %s; if your plan has room for fewer, choose fewer crawlers.",
		textformat.FormatCount(len(expressions), "custom rule"))
	warnings := []string{warning}
	if len(omitted) > 0 {
		warnings = append(warnings, fmt.Sprintf("Left out, to fit in %d custom rules: %s. robots.txt still asks them. To refuse them too, choose the crawlers yourself.",
			maxDefaultExpressions, strings.Join(crawler.ListTokens(omitted), ", ")))
	}
	return configBody{text: out.String(), warnings: warnings, expressions: expressions, omitted: omitted}, nil
}

// limitToQuota removes crawlers from p until it needs at most maxDefaultExpressions, and returns
// them. Crawlers with a site-wide block are kept first, in rank order.
func limitToQuota(p *plan) (omitted []*crawler.Crawler) {
	var blocked, restricted []*crawler.Crawler
	for _, c := range crawler.SortByRank(p.denied) {
		if c.Select(p.file).AllowsByDefault() {
			restricted = append(restricted, c)
		} else {
			blocked = append(blocked, c)
		}
	}
	ranked := slices.Concat(blocked, restricted)
	count := sort.Search(len(ranked), func(i int) bool {
		expressions, err := buildExpressions(p.selectCrawlers(ranked[:i+1]))
		return err != nil || len(expressions) > maxDefaultExpressions
	})
	if count == 0 && len(ranked) > 0 {
		if _, err := buildExpressions(p.selectCrawlers(ranked[:1])); err != nil {
			return nil // no choice of crawlers helps, so the caller reports that error
		}
	}
	*p = *p.selectCrawlers(ranked[:count])
	return ranked[count:]
}

// selectCrawlers returns a copy of p that denies only crawlers.
func (p *plan) selectCrawlers(crawlers []*crawler.Crawler) *plan {
	filter := func(all []*crawler.Crawler) []*crawler.Crawler {
		return slices.DeleteFunc(slices.Clone(all), func(c *crawler.Crawler) bool { return !slices.Contains(crawlers, c) })
	}
	selected := &plan{ctx: p.ctx, file: p.file, denied: filter(p.denied)}
	for _, set := range p.sets {
		if members := filter(set.crawlers); len(members) > 0 {
			selected.sets = append(selected.sets, &ruleSet{crawlers: members, rules: set.rules})
		}
	}
	return selected
}

// buildExpressions returns the expressions of every set. Short ones share a custom rule: "and"
// binds tighter than "or", so they need no parentheses.
func buildExpressions(p *plan) ([]string, error) {
	var expressions []string
	for _, set := range p.sets {
		setExpressions, err := buildSetExpressions(p, set)
		if err != nil {
			return nil, err
		}
		expressions = joinTerms(append(expressions, setExpressions...), maxExpressionLength)
		if len(expressions) > maxExpressions {
			return nil, errTooManyExpressions
		}
	}
	return expressions, nil
}

var errTooManyExpressions = fmt.Errorf("the expressions exceed the limit of %d custom rules: choose fewer crawlers, or shorten the file", maxExpressions)

// buildSetExpressions splits the name terms and the path terms of set into chunks, and returns an
// expression for each pair of chunks. The expressions are independent, so their order does not
// matter.
func buildSetExpressions(p *plan, set *ruleSet) ([]string, error) {
	const overhead = len("() and " + excludeRobotsTxtTerm + " and ()")
	var pathTerms []string
	for i, r := range set.rules {
		if err := p.ctx.Err(); err != nil {
			return nil, err
		}
		if r.Allowed {
			continue
		}
		term := buildDisallowTerm(r, set.rules[:i])
		if len(term) > maxExpressionLength-overhead-len(buildNameTerm(strings.Repeat("x", 64), false)) {
			return nil, fmt.Errorf("the rule on line %d, with its exceptions, does not fit an expression of %s characters", r.Line, textformat.FormatNumber(maxExpressionLength))
		}
		pathTerms = append(pathTerms, term)
	}
	var nameTerms []string
	for _, c := range set.crawlers {
		for _, name := range c.ListHeaderNames() {
			nameTerms = append(nameTerms, buildNameTerm(name, c.Purpose.IsAI() && !c.Main && !isPrefixOfOtherName(name)))
		}
	}

	// Find the split of the length limit between names and paths that needs the fewest expressions.
	var best []string
	for maxLength := 100; maxLength < maxExpressionLength; maxLength += 100 {
		paths := joinTerms(pathTerms, maxLength)
		names := joinTerms(nameTerms, maxExpressionLength-overhead-findMaxLength(paths))
		fits := overhead+findMaxLength(paths)+findMaxLength(names) <= maxExpressionLength
		count := len(paths) * len(names)
		if !fits || count > maxExpressions || best != nil && count >= len(best) {
			continue
		}
		best = nil
		for _, nameExpression := range names {
			for _, pathExpression := range paths {
				best = append(best, fmt.Sprintf("(%s) and %s and (%s)", nameExpression, excludeRobotsTxtTerm, pathExpression))
			}
		}
	}
	if best == nil {
		return nil, errTooManyExpressions
	}
	return best, nil
}

// buildNameTerm matches name as a word of the User-Agent header, in any case. The compact form is
// about half as long, and also matches a word that continues name with a letter or a digit.
func buildNameTerm(name string, isCompact bool) string {
	joinPatterns := func(patterns ...string) string {
		for i, pattern := range patterns {
			patterns[i] = fmt.Sprintf(`http.user_agent wildcard "`+pattern+`"`, name)
		}
		return strings.Join(patterns, orSeparator)
	}
	start := joinPatterns("%s*", "*; %s*", "*) %s*", "*(%s/*")
	if isCompact {
		return fmt.Sprintf("(%s) and not %s", start, joinPatterns("*%s-*"))
	}
	return fmt.Sprintf("(%s) and (%s)", start, joinPatterns("*%s", "*%s/*", "*%s;*", "*%s)*", "*%s *"))
}

// isPrefixOfOtherName reports whether the compact form of buildNameTerm would match another known crawler.
func isPrefixOfOtherName(name string) bool {
	return slices.ContainsFunc(crawler.ListAll(), func(c *crawler.Crawler) bool {
		rest, found := strings.CutPrefix(strings.ToLower(c.Token), strings.ToLower(name))
		return found && rest != "" && rest[0] != '-'
	})
}

// buildDisallowTerm returns a term that matches the URLs of the Disallow rule r, except those that
// an Allow rule in stronger matches.
func buildDisallowTerm(r robots.RankedRule, stronger []robots.RankedRule) string {
	var exceptions []string
	for _, other := range stronger {
		if other.Allowed && robots.MayOverlap(r.Pattern, other.Pattern) {
			exceptions = append(exceptions, buildPathTerm(other))
		}
	}
	if exceptions == nil {
		return buildPathTerm(r)
	}
	return fmt.Sprintf("(%s and not (%s))", buildPathTerm(r), strings.Join(exceptions, orSeparator))
}

// A backslash is escaped once for the wildcard, and both again for the string.
var wildcardEscaper = strings.NewReplacer(`\`, `\\\\`, `"`, `\"`)

func buildPathTerm(r robots.RankedRule) string {
	pattern := wildcardEscaper.Replace(r.Pattern)
	if !r.Anchored {
		pattern += "*"
	}
	return `raw.http.request.uri strict wildcard "` + pattern + `"`
}

// joinTerms joins consecutive terms with "or" into strings of at most maxLength bytes. A single
// longer term is returned as it is.
func joinTerms(terms []string, maxLength int) []string {
	var texts []string
	for len(terms) > 0 {
		count, length := 1, len(terms[0])
		for count < len(terms) && length+len(orSeparator)+len(terms[count]) <= maxLength {
			length += len(orSeparator) + len(terms[count])
			count++
		}
		texts = append(texts, strings.Join(terms[:count], orSeparator))
		terms = terms[count:]
	}
	return texts
}

func findMaxLength(texts []string) int {
	return len(slices.MaxFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}
