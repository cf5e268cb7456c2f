package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// describeGroup returns the sentences that apply to g as a whole.
func (x *explainer) describeGroup(g robots.Group) []string {
	a := x.getGroupMembers(g, robots.RFC)
	var sentences []string
	addSentence := func(sentence string) {
		if sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	addSentence(x.describeGroupAccess(a))
	addSentence(x.describeUnterminatedGroup(g))
	if g.FirstRuleLine == 0 {
		addSentence("The group has no rules.")
	}
	addSentence(x.describeCombinedGroups(g, a))
	if slices.Contains(a.names, crawler.Wildcard) {
		addSentence(x.describeWildcardCrawlers(g))
	} else if !a.hasOnlyPreferenceTokens() && x.inheritsNothing(a) {
		addSentence("The rules for * do not apply here.")
	}
	return sentences
}

// inheritsNothing reports whether the file has rules for * that none of the
// group's names follows.
func (x *explainer) inheritsNothing(a *groupMembers) bool {
	wildcard := x.selectRules(robots.Wildcard, robots.RFC)
	if set := x.getRuleSet(wildcard); set == nil || !set.hasDisallow || a.truncated {
		return false
	}
	return !slices.ContainsFunc(a.ruleSets, func(s namedRuleSet) bool {
		return computeLevel(s.Matcher) == LevelBlocked || slices.ContainsFunc(x.getGroups(s.Matcher), func(g robots.Group) bool {
			_, shared := slices.BinarySearchFunc(x.getGroups(wildcard), g.FirstLine, func(e robots.Group, first int) int { return e.FirstLine - first })
			return shared
		})
	})
}

// describeGroupAccess describes the access level of the group's crawlers, or returns "" if their
// levels differ or are unknown.
func (x *explainer) describeGroupAccess(a *groupMembers) string {
	if a.truncated || len(a.ruleSets) == 0 {
		return ""
	}
	level, crawlers, preference := LevelAllowed, 0, ""
	for _, c := range a.names {
		if c.Preference {
			preference = "AI training is " + ReadPreference(x.file, c).String() + "."
			continue
		}
		rules := x.selectRules(c.Token, robots.RFC)
		if c.Dialect != robots.RFC {
			rules = c.Select(x.file).Matcher
		}
		crawlers++
		if crawlers > 1 && computeLevel(rules) != level {
			return ""
		}
		level = computeLevel(rules)
	}
	subject := "They "
	switch {
	case crawlers == 0:
		return preference
	case slices.Contains(a.names, crawler.Wildcard):
	case crawlers == 1:
		subject = "It "
	}
	sentence := subject + levelTexts[level].predicate + "."
	if preference == "" {
		return sentence
	}
	return sentence + " " + preference
}

// describeUnterminatedGroup explains User-agent lines that appear to form two groups but form one.
// It returns "" otherwise.
func (x *explainer) describeUnterminatedGroup(g robots.Group) string {
	for n := g.FirstLine; n < g.LastUserAgentLine && g.FirstRuleLine > 0; n++ {
		if kind := x.file.Kind(n, robots.RFC); kind != robots.UserAgent && kind != robots.Comment {
			return fmt.Sprintf("This is one group: only an Allow or Disallow ends a list of names, so the names above line %d also take the rules from line %d on.", n, g.FirstRuleLine)
		}
	}
	return ""
}

func (x *explainer) describeCombinedGroups(g robots.Group, a *groupMembers) string {
	var sentences []string
	for _, set := range a.ruleSets {
		groups := x.getGroups(set.Matcher)
		if len(groups) < 2 {
			continue
		}
		const maxListed = 3
		lines := make([]string, 0, maxListed)
		for _, other := range groups[:min(len(groups), maxListed+1)] {
			if other != g && len(lines) < maxListed {
				lines = append(lines, strconv.Itoa(other.FirstLine))
			}
		}
		location := "the group on line " + lines[0]
		if more := len(groups) - 1 - len(lines); more > 0 {
			location = "the groups on lines " + strings.Join(lines, ", ") + " and " + textformat.FormatCount(more, "other")
		} else if len(lines) > 1 {
			location = "the groups on lines " + textformat.FormatList(lines, maxListed)
		}
		sentences = append(sentences, "For "+FormatName(set.name)+", these rules are combined with those of "+location+".")
	}
	return strings.Join(sentences, " ")
}

func (x *explainer) describeWildcardCrawlers(g robots.Group) string {
	text := "No crawler in the directory follows *."
	if following := x.findCrawlersForLine(g.LastUserAgentLine, func(f crawlerRules) bool { return f.Source == robots.SourceWildcard }); len(following) > 0 {
		text = "In the directory, * is followed by " + FormatCrawlerNames(following, 3) + "."
	}
	var ignoring []*crawler.Crawler
	for _, f := range x.registry {
		if f.Source == robots.SourceNone && f.IgnoresWildcard == crawler.Yes && !f.Preference {
			ignoring = append(ignoring, f.Crawler)
		}
	}
	if len(ignoring) > 0 {
		text += " It never applies to " + FormatCrawlerNames(ignoring, 1) + "."
	}
	return text
}
