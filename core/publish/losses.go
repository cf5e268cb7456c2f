package publish

import (
	"cmp"
	"fmt"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// LossKind is the category of a lost line. Its value is a user-facing noun.
type LossKind string

// The kinds of loss.
const (
	LostRule    LossKind = "rule"
	LostGroup   LossKind = "group" // some or all of its User-agent lines, and therefore its rules
	LostSitemap LossKind = "sitemap"
	LostSetting LossKind = "setting" // such as a delay or a usage signal
)

// Loss is a line of one file whose effect another file lacks. A line that only
// moved, or that another line covers, is not lost.
type Loss struct {
	Kind   LossKind
	Line   int
	Text   string // the line, sanitized for display
	Effect string // a sentence that describes the consequence
	// Crawlers holds the affected crawlers; it is empty for a line outside any group. For a rule or
	// a group, URL is an example whose decision differs for Crawlers[0].
	Crawlers []*crawler.Crawler
	URL      robots.URL

	becomesAllowed bool // URL changes from disallowed to allowed
}

func (l Loss) String() string { return fmt.Sprintf("Line %d, “%s”. %s", l.Line, l.Text, l.Effect) }

// lossList gathers losses, one for each line.
type lossList struct {
	source *robots.File
	byLine map[int]*Loss

	// Caches of getDisallowMatcher and getCanonicalRules.
	disallowMatchers  map[*robots.Matcher]*robots.Matcher
	canonicalRuleSets map[*robots.Matcher]map[robots.Rule]bool
}

// add records a loss, or adds its crawlers to the one for the same line and
// direction. No crawler may be given twice for a line.
func (l *lossList) add(loss Loss, crawlers []*crawler.Crawler) {
	existing := l.byLine[loss.Line]
	if existing == nil {
		loss.Text = sanitize.FormatExcerpt(l.source.RuleText(loss.Line), 120)
		existing = &loss
		l.byLine[loss.Line] = existing
	}
	switch {
	case existing.becomesAllowed != loss.becomesAllowed:
	case existing.Crawlers == nil:
		existing.Crawlers = slices.Clip(crawlers) // thousands of lines may share the list
	default:
		existing.Crawlers = append(existing.Crawlers, crawlers...)
	}
}

func newLossList(from *robots.File) *lossList {
	return &lossList{
		source: from, byLine: map[int]*Loss{},
		disallowMatchers: map[*robots.Matcher]*robots.Matcher{}, canonicalRuleSets: map[*robots.Matcher]map[robots.Rule]bool{},
	}
}

// findLosses lists the lines of from whose effect to lacks, given their comparison.
func findLosses(from, to *robots.File, comparison crawler.Comparison) []Loss {
	list := newLossList(from)
	for _, outcome := range comparison.Outcomes {
		if len(outcome.Changes) == 0 {
			continue
		}
		var others []*crawler.Crawler
		for _, c := range outcome.Crawlers {
			if line := findDroppedGroupLine(from, to, c); line > 0 {
				change := outcome.Changes[0]
				list.add(Loss{Kind: LostGroup, Line: line, URL: change.URL, becomesAllowed: change.After.Allowed}, []*crawler.Crawler{c})
			} else {
				others = append(others, c)
			}
		}
		list.addRules(outcome, others)
	}
	list.addSettings(to, comparison)
	return list.listSorted()
}

// findDroppedGroupLine returns the first line of the group that c follows by name in from,
// if to has no group of that name, and otherwise 0.
func findDroppedGroupLine(from, to *robots.File, c *crawler.Crawler) int {
	selection := c.Select(from)
	if selection.Source != robots.SourceName && selection.Source != robots.SourceFallback {
		return 0
	}
	if to.Select(robots.Agent{Token: selection.Name, Dialect: c.Dialect}).Source == robots.SourceName || c.Select(to).Source == robots.SourceName {
		return 0
	}
	return selection.Groups()[0].FirstLine
}

// addRules records the rules that some of an outcome's crawlers lose.
func (l *lossList) addRules(outcome crawler.Outcome, crawlers []*crawler.Crawler) {
	if len(crawlers) == 0 {
		return
	}
	seen := map[int]bool{}
	for _, change := range outcome.Changes {
		line := change.Before.Line
		if !seen[line] && l.isRuleLost(outcome, change) {
			seen[line] = true
			l.add(Loss{Kind: LostRule, Line: line, URL: change.URL, becomesAllowed: change.After.Allowed}, crawlers)
		}
	}
}

// isRuleLost reports whether change is caused by a removed rule rather than by an added one.
func (l *lossList) isRuleLost(outcome crawler.Outcome, change robots.Change) bool {
	if change.Before.Line == 0 {
		return false
	}
	dialect := outcome.Before.Dialect()
	rule := robots.Rule{Allow: change.Before.Allowed, Pattern: l.source.Value(change.Before.Line, dialect)}
	if rule.Allow {
		newlyBlocked := outcome.Before.AllowsByDefault() && !outcome.After.AllowsByDefault()
		if newlyBlocked || robots.IsUniversal(rule.Pattern) || l.getDisallowMatcher(outcome.Before).Decide(change.URL).Allowed {
			return false // the rule overrode no Disallow, or a new site-wide block caused the change
		}
	}
	return !l.getCanonicalRules(outcome.After)[canonicalizeRule(rule, dialect)]
}

// getDisallowMatcher returns m without its Allow rules.
func (l *lossList) getDisallowMatcher(m *robots.Matcher) *robots.Matcher {
	if l.disallowMatchers[m] == nil {
		l.disallowMatchers[m] = robots.NewMatcher(m.Dialect(), slices.DeleteFunc(m.ListRules(), func(r robots.Rule) bool { return r.Allow }))
	}
	return l.disallowMatchers[m]
}

func (l *lossList) getCanonicalRules(m *robots.Matcher) map[robots.Rule]bool {
	if l.canonicalRuleSets[m] == nil {
		l.canonicalRuleSets[m] = make(map[robots.Rule]bool, m.EstimateRuleCount())
		for r := range m.EachRule {
			l.canonicalRuleSets[m][canonicalizeRule(r, m.Dialect())] = true
		}
	}
	return l.canonicalRuleSets[m]
}

// canonicalizeRule returns the same value for all equivalent spellings of r.
func canonicalizeRule(r robots.Rule, dialect robots.Dialect) robots.Rule {
	return robots.Rule{Allow: r.Allow, Pattern: robots.CanonicalizePattern(r.Pattern, dialect)}
}

// listSorted fills in each Effect and returns the losses in line order.
func (l *lossList) listSorted() []Loss {
	var losses []Loss
	for _, loss := range l.byLine {
		if loss.Effect == "" {
			loss.Effect = describeAccessEffect(*loss)
		}
		losses = append(losses, *loss)
	}
	slices.SortFunc(losses, func(a, b Loss) int { return cmp.Compare(a.Line, b.Line) })
	return losses
}

func describeAccessEffect(loss Loss) string {
	if len(loss.Crawlers) == 1 && loss.Crawlers[0].Preference {
		return "Your answer about AI training would change."
	}
	crawlerNames := explain.FormatCrawlerNamesInline(loss.Crawlers, 2)
	page := sanitize.FormatExcerpt(loss.URL.Path, 80)
	if loss.URL.Path == robots.HomeURL.Path {
		page = "your home page"
	}
	if loss.becomesAllowed {
		return fmt.Sprintf("Without it, %s may fetch %s.", crawlerNames, page)
	}
	return fmt.Sprintf("Without it, %s may not fetch %s.", crawlerNames, page)
}
