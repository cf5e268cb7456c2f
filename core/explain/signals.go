package explain

import (
	"cmp"
	"slices"
	"strings"

	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/core/usagerights"
)

var useLabels = map[usagerights.Use]string{
	usagerights.SearchUse:   "search indexing",
	usagerights.AIInputUse:  "use in AI answers",
	usagerights.TrainingUse: "AI training",
}

// explainSignal explains a Content-Signal or Content-Usage line.
func (x *explainer) explainSignal(n int) lineDescription {
	const term = "Usage signals"
	g, inGroup := x.file.FindGroupAt(n, robots.RFC)
	switch {
	case !inGroup:
		return newActionDescription("states nothing: a usage signal belongs in a group, and this one comes before any User-agent line.", term)
	case len(x.file.Value(n, robots.RFC)) > robots.GoogleLineLimit:
		return newStateDescription("too long a usage signal to explain. It blocks no fetch.", term)
	}
	s := x.file.Signal(n)
	if s.Malformed {
		return newActionDescription("states nothing: a Content-Usage line with any slip, such as a capital letter or a space beside “=”, is dropped as a whole. It blocks no fetch.", term)
	}
	m := newActionDescription(describePermissions(s), term)
	if s.FindUseLevel() != "" {
		m.add("It gives the extent of use as " + Quote(s.FindUseLevel()) + ".")
	}
	var invalid []string
	for _, item := range s.Items {
		if item.Defect != robots.NoSignalDefect && item.Key != "" {
			invalid = append(invalid, Quote(item.Text))
		}
	}
	if len(invalid) > 0 {
		m.add("Not understood: " + textformat.FormatList(invalid, 3) + ".")
	}
	if s.Kind == robots.ContentUsage && hasDuplicateKey(s) {
		m.add("Of a repeated key, the last counts.")
	}
	members := x.getGroupMembers(g, robots.RFC)
	if x.isDisallowedForAll(members, cmp.Or(s.Path, "/")) {
		m.add("It applies to no page: a signal covers only what may be fetched, and this group's rules block all that it covers.")
		return m
	}
	m.add(x.describeOverridingSignal(s, members))
	m.add("It states a wish to this group's crawlers, and blocks no fetch.")
	return m
}

// describePermissions lists the uses that s grants and denies.
func describePermissions(s robots.Signal) string {
	byPermission := map[usagerights.UsagePermission][]string{}
	for _, use := range s.Kind.ListUses() {
		byPermission[s.ResolvePermission(use)] = append(byPermission[s.ResolvePermission(use)], useLabels[use])
	}
	var clauses []string
	if granted := byPermission[usagerights.Granted]; len(granted) > 0 {
		clauses = append(clauses, "yes to "+textformat.FormatList(granted, len(granted)))
	}
	if denied := byPermission[usagerights.Denied]; len(denied) > 0 {
		clauses = append(clauses, "no to "+textformat.FormatList(denied, len(denied)))
	}
	if len(clauses) == 0 {
		return "says neither yes nor no to any use."
	}
	return "says " + strings.Join(clauses, ", and ") + describeSignalScope(s) + "."
}

func describeSignalScope(s robots.Signal) string {
	if s.Path == "" {
		return ""
	}
	return ", for " + describePattern(s.Path)
}

func hasDuplicateKey(s robots.Signal) bool {
	seen := map[string]bool{}
	for _, item := range s.Items {
		if seen[item.Key] {
			return true
		}
		seen[item.Key] = true
	}
	return false
}

// isDisallowedForAll reports whether every URL that matches pattern is verified to be disallowed
// for all crawlers in a.
func (x *explainer) isDisallowedForAll(a *groupMembers, pattern string) bool {
	mayFetch := func(set namedRuleSet) bool {
		if example, ok := robots.FindExampleURL(pattern, robots.RFC); ok && set.Decide(example).Allowed {
			return true
		}
		return x.findURLWithDecision(robots.Rule{Pattern: pattern}, set.Matcher, true).Equivalence() != robots.Same
	}
	return !a.truncated && len(a.ruleSets) > 0 && !slices.ContainsFunc(a.ruleSets, mayFetch)
}

// describeOverridingSignal describes another signal for the same crawlers that overrides s, or
// returns "".
func (x *explainer) describeOverridingSignal(s robots.Signal, a *groupMembers) string {
	if len(a.ruleSets) != 1 {
		return ""
	}
	signals, _ := x.access.signals.getSignals(a.ruleSets[0].Matcher)
	sameKind := slices.DeleteFunc(slices.Clone(signals), func(other robots.Signal) bool { return other.Kind != s.Kind })
	for _, other := range sameKind {
		for _, use := range s.Kind.ListUses() {
			if other.Path == s.Path && s.ResolvePermission(use) == usagerights.Granted && other.ResolvePermission(use) == usagerights.Denied {
				return "For " + useLabels[use] + ", the refusal on " + FormatLineNumber(other.Line) + " overrules it."
			}
		}
	}
	for _, other := range sameKind {
		if len(other.Path) > len(s.Path) && robots.IsSubset(other.Path, cmp.Or(s.Path, "/")) {
			return "Where a line with a longer path matches, as " + FormatLineNumber(other.Line) + " can, that line counts instead."
		}
	}
	return ""
}
