package audit

import (
	"iter"
	"slices"

	"github.com/dustin/go-humanize/english"

	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// Checks of how lines form groups.

var wildcardLine = robots.FormatLine(robots.UserAgent.Key(), robots.Wildcard)

func checkRuleOutsideGroup(p *pass) []occurrence {
	var occurrences []occurrence
	blocksSite := false
	// Stop at a mistyped User-agent line, which has its own finding.
	for n := 1; n <= p.file.LineCount() && p.getIntendedKind(n) != robots.UserAgent && !p.mustStop(len(occurrences)); n++ {
		if !p.getKind(n).IsRule() {
			continue
		}
		blocksSite = blocksSite || p.getKind(n) == robots.Disallow && robots.IsUniversal(p.getValue(n))
		occurrences = append(occurrences, occurrence{Diagnostic: newLineDiagnostic(p.file.Line(n), "No crawler follows %s, because no User-agent line comes before it.", p.quoteLine(n))})
	}
	// A site-wide block outside any group may have been intended for one crawler, so it is not
	// moved under "*".
	if occurrences != nil && !blocksSite {
		occurrences[0].fixes = []suggestedFix{newManualFix("Put it under *", newInsertAfterEdit(occurrences[0].Line-1, wildcardLine))}
	}
	return occurrences
}

// parseAgentName returns the untruncated name on the User-agent line n.
func (s *auditedFile) parseAgentName(n int) string {
	token, fullName := robots.ParseAgentNames(s.getValue(n), robots.RFC)
	if fullName != "" {
		return fullName
	}
	return token
}

// An intendedGroup is a run of User-agent lines that the user intended as a separate group.
type intendedGroup struct {
	nameLines []int // line numbers of the User-agent lines
	endLine   int   // the directive or commented-out rule that was intended to end the group
}

// splitIntendedGroups splits the User-agent lines of g at each directive that is not a rule. The
// rules were intended for the last element.
func (p *pass) splitIntendedGroups(g robots.Group) []intendedGroup {
	all := []intendedGroup{{}}
	for n := g.FirstLine; n <= g.LastUserAgentLine; n++ {
		current, intended := &all[len(all)-1], p.getIntendedKind(n)
		isSetting := intended.IsDirective() && intended != robots.UserAgent
		switch {
		case intended.IsRule() || p.joinedDirectives[n] != nil: // the fix for this line may end the group
			all = []intendedGroup{{}}
		case current.nameLines != nil && (isSetting || p.file.IsCommentedRule(n)):
			current.endLine = n
		case p.getKind(n) != robots.UserAgent:
		case current.endLine != 0:
			all = append(all, intendedGroup{nameLines: []int{n}})
		default:
			current.nameLines = append(current.nameLines, n)
		}
	}
	return all
}

func checkGroupRunsOn(p *pass) []occurrence {
	var occurrences []occurrence
	for _, g := range p.file.Groups(robots.RFC) {
		if g.FirstRuleLine == 0 || g.LastUserAgentLine-g.FirstLine < 2 {
			continue
		}
		parts := p.splitIntendedGroups(g)
		if len(parts) < 2 {
			continue
		}
		rules := slices.Collect(p.iterateGroupRules(g))
		blocked := p.compareRules(robots.NewMatcher(robots.RFC, nil), robots.NewMatcher(robots.RFC, rules), firstDisallowedQuery).Changes
		if len(blocked) == 0 {
			continue // the rules disallow nothing
		}
		intendedNames := map[string]bool{}
		for _, n := range parts[len(parts)-1].nameLines {
			intendedNames[robots.FoldName(p.parseAgentName(n))] = true
		}
		for _, part := range parts[:len(parts)-1] {
			part.nameLines = slices.DeleteFunc(part.nameLines, func(n int) bool { return intendedNames[robots.FoldName(p.parseAgentName(n))] })
			if len(part.nameLines) > 0 && !p.mustStop(len(occurrences)) {
				occurrences = append(occurrences, p.reportUnterminatedGroup(part, len(rules), blocked[0]))
			}
		}
	}
	return occurrences
}

// reportUnterminatedGroup reports that part receives the next group's ruleCount rules. blocked is
// an example of a URL that they disallow.
func (p *pass) reportUnterminatedGroup(part intendedGroup, ruleCount int, blocked robots.Change) occurrence {
	var h occurrence
	var names []string
	allBlocked := true
	for _, n := range part.nameLines {
		name := p.parseAgentName(n)
		names = append(names, quoteExcerpt(name))
		h.impactKeys = append(h.impactKeys, name)
		v, found := p.findCrawler(name)
		allBlocked = allBlocked && found && v.rules.AccessScope() == robots.ScopeNone
		if found && h.witness == nil && !v.rules.Decide(blocked.URL).Allowed {
			h.witness = newWitness(v, blocked.URL)
		}
	}
	terminator := p.getIntendedKind(part.endLine).Key()
	if p.file.IsCommentedRule(part.endLine) {
		terminator = "a rule that is commented out"
	}
	l, ruleLine, nameList := p.file.Line(part.nameLines[0]), blocked.After.Line, textformat.FormatList(names, 3)
	if allBlocked {
		h.Diagnostic = newLineDiagnostic(l, "%s %s blocked from the whole site by the next group's %s on line %d, because %s does not end a group.",
			nameList, english.PluralWord(len(names), "is", "are"), p.quoteLine(ruleLine), ruleLine, terminator)
	} else {
		h.Diagnostic = newLineDiagnostic(l, "%s also %s the next group's %s %s on line %d, because %s does not end a group.",
			nameList, english.PluralWord(len(names), "takes", "take"), english.PluralWord(ruleCount, "rule", textformat.FormatCount(ruleCount, "rule")+", such as"), p.quoteLine(ruleLine), ruleLine, terminator)
	}
	// A named group inherits nothing, so ending it without rules would allow what "*" disallows. A
	// site-wide block is never copied.
	wildcardRules := p.selectWildcardRules(robots.RFC)
	if !slices.Contains(h.impactKeys, robots.Wildcard) && wildcardRules.AllowsByDefault() && wildcardRules.AccessScope() == robots.ScopePartial {
		h.kind = "named"
		h.fixes = append(h.fixes, newManualFix("Close it with the rules of *", func(edits *patch) {
			edits.insertBefore(part.endLine+1, formatRules(slices.DeleteFunc(wildcardRules.ListRules(), robots.Rule.BlocksSite))...)
		}))
	}
	h.fixes = append(h.fixes, newManualFix("Close the group", newInsertAfterEdit(part.endLine, robots.Rule{}.String())))
	return h
}

// iterateGroupRules yields the rules of g.
func (s *auditedFile) iterateGroupRules(g robots.Group) iter.Seq[robots.Rule] {
	return func(yield func(robots.Rule) bool) {
		for n := max(g.FirstRuleLine, 1); n <= g.LastRuleLine; n++ {
			kind := s.getKind(n)
			if kind.IsRule() && !yield(robots.Rule{Allow: kind == robots.Allow, Pattern: s.getValue(n), Line: n}) {
				return
			}
		}
	}
}

func formatRules(rules []robots.Rule) []string {
	lines := make([]string, len(rules))
	for i, r := range rules {
		lines[i] = r.String()
	}
	return lines
}

func checkSplitGroup(p *pass) []occurrence {
	type position struct{ line, group int }
	last := map[string]position{}
	return p.checkLines(func(l robots.Line) *occurrence {
		name := p.parseAgentName(l.Number)
		if name == "" || p.isCloudflareLine(l.Number) {
			return nil
		}
		g, _ := p.file.FindGroupAt(l.Number, robots.RFC)
		key := robots.FoldName(name)
		earlier, seen := last[key]
		last[key] = position{line: l.Number, group: g.FirstLine}
		if !seen || earlier.group == g.FirstLine {
			return nil
		}
		return &occurrence{Diagnostic: newValueDiagnostic(l, "Some crawlers may miss rules for “%s”, because it also has a group on line %d; the standard combines them, but some read only one.",
			sanitize.FormatExcerpt(name, 40), earlier.line)}
	}, robots.UserAgent)
}
