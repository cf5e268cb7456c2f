package explain

import (
	"path"
	"strings"

	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// verbs holds the phrases for Disallow, Allow and an empty Disallow.
type verbs struct{ disallow, allow, empty string }

var (
	crawlVerbs      = verbs{disallow: "blocks ", allow: "allows ", empty: "blocks nothing, because it has no path."}
	preferenceVerbs = verbs{disallow: "refuses AI training on ", allow: "grants AI training on ", empty: "refuses nothing, because it has no path."}
)

func (v verbs) selectVerb(rule robots.Rule) string {
	if rule.Allow {
		return v.allow
	}
	return v.disallow
}

// explainRule explains the Allow or Disallow line n under dialect r.
func (x *explainer) explainRule(n int, r robots.Dialect) lineDescription {
	rule := robots.Rule{Allow: x.file.Kind(n, r) == robots.Allow, Pattern: x.file.Value(n, r), Line: n}
	term := rule.Kind().Key()
	g, inGroup := x.file.FindGroupAt(n, r)
	if !inGroup {
		return newStateDescription("ignored, because it comes before any User-agent line.", "Group")
	}
	members := x.getGroupMembers(g, r)
	if len(members.names) == 0 {
		return newStateDescription("ignored, because its group names no crawler.", "Group")
	}
	phrases := crawlVerbs
	if members.hasOnlyPreferenceTokens() {
		phrases, term = preferenceVerbs, "Usage signals"
	}
	switch {
	case rule.Pattern == "" && rule.Allow:
		return newActionDescription("changes no access, because it has no path.", term)
	case rule.Pattern == "":
		return newActionDescription(phrases.empty, term)
	case !robots.IsPattern(rule.Pattern):
		return newActionDescription("matches no URL, because its path does not start with “/”.", term)
	case len(rule.Pattern) > robots.GoogleLineLimit:
		return newActionDescription(phrases.selectVerb(rule)+"at most the URLs that fit its path, which is "+textformat.FormatCount(len(rule.Pattern), "byte")+" long.", term)
	case !matchesAnyURL(rule.Pattern, r):
		return newActionDescription(describeUnmatchablePattern(r), term)
	case strings.HasSuffix(rule.Pattern, "$"):
		term = "End anchor"
	case strings.Contains(rule.Pattern, "*"):
		term = "Wildcard"
	}

	text := phrases.selectVerb(rule)
	switch conflict := x.findConflict(rule, members); {
	case conflict.overridesAll:
		text = "has no effect: it matches " + describePattern(rule.Pattern) + ", and " + FormatLineNumber(conflict.line) + " wins wherever it does."
		term = "Longest match"
	case conflict.line > 0:
		text += describePattern(rule.Pattern) + ", except where " + formatOppositeKind(rule) + " wins, as " + FormatLineNumber(conflict.line) + " does" + conflict.crawlerSuffix + "."
	case conflict.incomplete:
		text += describePattern(rule.Pattern) + ", unless " + formatOppositeKind(rule) + " wins."
	default:
		text += describePattern(rule.Pattern) + "."
	}
	m := newActionDescription(text, term)
	m.add(listPatternCaveats(rule.Pattern)...)
	m.add(x.describeGooglePatternDifference(rule, r))
	return m
}

func formatOppositeKind(rule robots.Rule) string {
	if rule.Allow {
		return "a Disallow"
	}
	return "an Allow"
}

func matchesAnyURL(pattern string, r robots.Dialect) bool {
	_, ok := robots.FindExampleURL(pattern, r)
	return ok
}

func describeUnmatchablePattern(r robots.Dialect) string {
	if r == robots.Google {
		return "matches no URL, because no URL holds a raw space or control character."
	}
	return "changes no access: it names only the robots.txt itself, which the standard always allows."
}

// describeGooglePatternDifference describes how Google matches the pattern of rule differently, or
// returns "".
func (x *explainer) describeGooglePatternDifference(rule robots.Rule, r robots.Dialect) string {
	if x.file.Kind(rule.Line, robots.Google) != rule.Kind() || x.file.Value(rule.Line, robots.Google) != rule.Pattern {
		return "" // reported by describeGoogleDifference
	}
	if r == robots.RFC && !matchesAnyURL(rule.Pattern, robots.Google) {
		return "For Google it matches no URL."
	}
	directory, page := path.Split(rule.Pattern)
	switch {
	case !rule.Allow || directory == "" || !strings.HasPrefix(page, "index.htm"):
		return ""
	case directory == "/":
		return "Google also takes it to allow the home page."
	case !strings.Contains(directory, "*"):
		return "Google also takes it to allow the URL " + Quote(directory) + ", with nothing after it."
	}
	return "Google also takes it to allow " + describePattern(directory+"$") + "."
}

// A ruleConflict is a rule with the opposite decision that overrides another rule on some URLs.
type ruleConflict struct {
	line          int
	crawlerSuffix string // such as " for GPTBot", if the conflict may not apply to every crawler of the group
	overridesAll  bool   // the overridden rule decides no URL for any crawler
	incomplete    bool   // the search stopped at a limit
}

func (x *explainer) findConflict(rule robots.Rule, a *groupMembers) ruleConflict {
	found := ruleConflict{incomplete: a.truncated}
	overrideCounts := map[int]int{} // by overriding line: the number of rule sets
	for _, set := range a.ruleSets {
		if !set.hasOpposite(rule) {
			continue
		}
		line := x.findOverridingLine(rule, set.Matcher)
		if line > 0 {
			overrideCounts[line]++
		} else if comparison := x.findURLWithDecision(rule, set.Matcher, !rule.Allow); len(comparison.Changes) > 0 {
			line = comparison.Changes[0].After.Line
		} else if comparison.Incomplete {
			found.incomplete = true
		}
		if found.line == 0 && line > 0 {
			found.line = line
			if len(a.ruleSets) > 1 || a.truncated {
				found.crawlerSuffix = " for " + FormatName(set.name)
			}
		}
	}
	found.overridesAll = found.line > 0 && !a.truncated && overrideCounts[found.line] == len(a.ruleSets)
	return found
}

// findOverridingLine returns the line of an opposite rule in m that overrides rule on every URL, or
// 0.
func (x *explainer) findOverridingLine(rule robots.Rule, m *robots.Matcher) int {
	example, _ := robots.FindExampleURL(rule.Pattern, m.Dialect())
	d := m.Decide(example)
	if d.Allowed == rule.Allow || d.Line == 0 {
		return 0
	}
	winner := robots.Rule{Allow: d.Allowed, Pattern: x.file.Value(d.Line, m.Dialect()), Line: d.Line}
	if x.findURLWithDecision(rule, robots.NewMatcher(m.Dialect(), []robots.Rule{rule, winner}), rule.Allow).Equivalence() != robots.Same {
		return 0
	}
	return d.Line
}

// findURLWithDecision searches for a URL that rule.Pattern matches and for which the decision of m
// equals allowed.
func (x *explainer) findURLWithDecision(rule robots.Rule, m *robots.Matcher, allowed bool) robots.Comparison {
	probe, direction := []robots.Rule{{Pattern: rule.Pattern}}, robots.NewlyAllowed
	if !allowed {
		probe, direction = []robots.Rule{{Pattern: "*"}, {Allow: true, Pattern: rule.Pattern}}, robots.NewlyBlocked
	}
	return robots.Compare(x.budget, robots.NewMatcher(m.Dialect(), probe), m, robots.Query{Direction: direction, MaxChanges: 1})
}
