package audit

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"robotsmith/core/robots"
)

// Checks for valid rules that match more or fewer URLs than intended.

func checkPrefixTooShort(p *pass) []occurrence {
	groups := map[int]groupSummary{} // by the group's first line
	return p.checkPathErrors(func(l robots.Line, valueError *robots.ValueProblem) *occurrence {
		g, inGroup := p.file.FindGroupAt(l.Number, robots.RFC)
		if !inGroup {
			return nil
		}
		summary, known := groups[g.FirstLine]
		if !known {
			summary = summarizeGroup(p.iterateGroupRules(g))
			groups[g.FirstLine] = summary
		}
		prefix := valueError.Substring
		// An Allow can match too much only in a group with a site-wide block.
		if l.Kind == robots.Allow && !summary.blocksSite {
			return nil
		}
		diagnostic := newValueDiagnostic(l, "This rule %s every address that starts with %s%s, because nothing ends it.", formatRuleVerb(l), quoteExcerpt(prefix), formatPrefixExample(prefix))
		h := reportPathError(diagnostic, l, "Limit it to the page and its folder", valueError.Suggestions...)
		h.leavesLineUnexplained = true
		// An Allow for a longer word shows that the user knows what the prefix matches.
		isKnown := l.Kind == robots.Disallow && summary.narrowedPrefixes[prefix]
		h.isNote = isKnown || !couldStartWord(prefix[1:])
		h.evidenceQuery = p.newShortPrefixQuery(l.Number, prefix, !isKnown)
		return h
	}, robots.PathShortPrefix)
}

// A groupSummary holds what checkPrefixTooShort needs from a group's other rules.
type groupSummary struct {
	blocksSite       bool
	narrowedPrefixes map[string]bool // the short prefixes that an Allow pattern extends with a letter
}

func summarizeGroup(rules iter.Seq[robots.Rule]) groupSummary {
	summary := groupSummary{narrowedPrefixes: map[string]bool{}}
	for r := range rules {
		summary.blocksSite = summary.blocksSite || r.BlocksSite()
		for length := len("/p"); r.Allow && length <= len("/pr") && length < len(r.Pattern); length++ {
			if unicode.IsLetter(rune(r.Pattern[length])) {
				summary.narrowedPrefixes[r.Pattern[:length]] = true
			}
		}
	}
	return summary
}

// couldStartWord is false for letters such as "mf", which are unlikely to be a prefix of other
// paths.
func couldStartWord(letters string) bool {
	letters = strings.ToLower(letters)
	return len(letters) == 1 || strings.ContainsAny(letters, "aeiouy") || slices.Contains(loadPathData().InitialConsonantPairs, letters)
}

// formatPrefixExample returns a clause that names a common directory starting with prefix, or "".
func formatPrefixExample(prefix string) string {
	for _, directory := range loadPathData().CommonDirectories {
		if strings.HasPrefix(directory, prefix) {
			return ", such as " + quoteExcerpt(directory)
		}
	}
	return ""
}

// firstParameterRegexp matches a wildcard pattern with one query parameter. Its capture groups are
// the path and the query.
var firstParameterRegexp = regexp.MustCompile(`^([^?]*\*[^?]*)\?([A-Za-z_][^?&]*)$`)

func checkParameterFirstOnly(p *pass) []occurrence {
	var occurrences []occurrence
	reported := map[int]bool{}
	for v := range p.iterateRuleSets() {
		for r := range v.rules.EachRule {
			if r.Allow || reported[r.Line] || !strings.Contains(r.Pattern, "?") || !p.isReadable(r.Line) {
				continue
			}
			if p.mustStop(len(occurrences)) {
				return occurrences
			}
			if h := p.checkParameterRule(v, r); h != nil {
				reported[r.Line] = true
				occurrences = append(occurrences, *h)
			}
		}
	}
	return occurrences
}

func (p *pass) checkParameterRule(v crawlerRules, r robots.Rule) *occurrence {
	parts := firstParameterRegexp.FindStringSubmatch(r.Pattern)
	if parts == nil || !robots.IsPattern(r.Pattern) {
		return nil
	}
	path, query := parts[1], parts[2]
	earlier := "page=2"
	if strings.HasPrefix(query, "page") {
		earlier = "lang=en"
	}
	page := "/" + strings.TrimPrefix(strings.ReplaceAll(path, "*", "a"), "/")
	missed := parsePath(page + "?" + earlier + "&" + strings.ReplaceAll(strings.TrimSuffix(query, "$"), "*", ""))
	if d := v.rules.Decide(missed); !d.Allowed || d.Line != 0 && !robots.IsUniversal(p.getValue(d.Line)) {
		return nil
	}
	later := robots.Rule{Pattern: path + "?*&" + query}
	if strings.HasSuffix(path, "*") {
		later.Pattern = path + "&" + query
	}
	return &occurrence{
		Diagnostic: newValueDiagnostic(p.file.Line(r.Line), "URLs such as %s stay open, because %s blocks the parameter only where it comes first.",
			quoteExcerpt(missed.Path), quoteExcerpt(r.Pattern)),
		witness:       newWitness(v, missed),
		evidenceQuery: newMissingRuleQuery(v, later),
		fixes:         []suggestedFix{newManualFix("Block it in any place", newInsertAfterEdit(r.Line, later.String()))},
	}
}
