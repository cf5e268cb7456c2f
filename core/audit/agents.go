package audit

import (
	"strings"

	"github.com/dustin/go-humanize/english"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// Checks of the names in User-agent lines.

func checkAgentList(p *pass) []occurrence {
	return p.checkLines(func(l robots.Line) *occurrence {
		listed := splitAgentList(l.Value)
		if listed == nil {
			return nil
		}
		token, _ := robots.ParseAgentNames(l.Value, robots.RFC)
		var missed []string
		for i, name := range listed {
			if i > 0 || token == "" {
				missed = append(missed, quoteExcerpt(name))
			}
		}
		return &occurrence{
			Diagnostic: newValueDiagnostic(l, "%s %s not get these rules, because a User-agent line holds one name.",
				textformat.FormatList(missed, 3), english.PluralWord(len(missed), "does", "do")),
			fixes: []suggestedFix{newSyntacticFix("Give each name a line", newReplaceEdit(l.ContentSpan(), formatDirectives(l.Key, listed)...))},
		}
	}, robots.UserAgent)
}

func checkAgentInvalid(p *pass) []occurrence {
	return append(p.checkLines(checkAgentName, robots.UserAgent), p.checkJoinedLines(newKindPredicate(robots.UserAgent))...)
}

func checkAgentName(l robots.Line) *occurrence {
	if l.Value == "" {
		return &occurrence{Diagnostic: newValueDiagnostic(l, "This line gives the rules below to no one, because it names no crawler."), kind: "empty"}
	}
	token, fullName := robots.ParseAgentNames(l.Value, robots.RFC)
	if fullName == "" || splitAgentList(l.Value) != nil || FindIntendedCrawler(l.Value) != nil {
		return nil
	}
	intended := extractToken(fullName)
	var kind, cause string
	switch {
	case strings.HasPrefix(robots.FoldName(fullName), "mozilla/") || strings.Contains(fullName, "(") && strings.Contains(fullName, "/"):
		kind, cause = "browser", "crawlers look for their short name, not a whole browser string"
	case strings.Contains(fullName, "*"):
		kind, cause = "star", "a * is no wildcard inside a name"
	case versionedNameRegexp.MatchString(fullName):
		kind, cause = "version", "a name cannot carry a version; stricter crawlers may not match it at all"
	case token == "" && intended != "" && !crawler.ResolveToken(intended).Custom:
		kind, cause = "start", "a name cannot start with "+quoteExcerpt(string([]rune(fullName)[0]))
	case !crawler.ResolveToken(token).Custom:
		kind, cause = "words", "a name is one word"
	default:
		return nil
	}
	consequence := "This line is read as just " + quoteExcerpt(token)
	if token == "" {
		consequence = "This line names no crawler"
	}
	diagnostic := newValueDiagnostic(l, "%s, because %s.", consequence, cause)
	if intended == "" {
		return &occurrence{Diagnostic: diagnostic, kind: kind}
	}
	return &occurrence{Diagnostic: diagnostic, kind: kind + " with a token", fixes: []suggestedFix{newManualFix("Keep only the name", newReplaceEdit(l.ValueSpan, intended))}}
}

func checkAgentTypo(p *pass) []occurrence {
	return p.checkLines(func(l robots.Line) *occurrence {
		intended := FindIntendedCrawler(l.Value)
		if intended == nil || p.hasSameRules(intended.Token, l.Value) {
			return nil
		}
		// The Google dialect ends a token at a digit or a dot, so it accepts some typos.
		if token, _ := robots.ParseAgentNames(l.Value, intended.Dialect); strings.EqualFold(token, intended.Token) {
			return nil
		}
		return &occurrence{
			Diagnostic: newValueDiagnostic(l, "%s does not get these rules, because it does not answer to %s, which is probably meant for it.", intended.Token, quoteExcerpt(l.Value)),
			fixes:      []suggestedFix{newManualFix("Respell the name", newReplaceEdit(l.ValueSpan, intended.Token))},
		}
	}, robots.UserAgent)
}

// hasSameRules reports whether the file also names token, with the same rules as misspelt. Crawler
// blocklists often include several spellings deliberately.
func (p *pass) hasSameRules(token, mistypedName string) bool {
	correct, correctFound := p.findCrawler(token)
	mistyped, mistypedFound := p.findCrawler(mistypedName)
	if !correctFound || !mistypedFound || !correct.isNamed() {
		return false
	}
	return correct.rules.Matcher == mistyped.rules.Matcher || correct.rules.AccessScope() == robots.ScopeNone && mistyped.rules.AccessScope() == robots.ScopeNone
}

func checkAgentRetired(p *pass) []occurrence {
	var occurrences []occurrence
	for v := range p.filterCrawlers(func(v crawlerRules) bool { return v.isNamed() && v.Retired == crawler.Yes && v.ReplacedBy != "" }) {
		successor, found := p.findCrawler(v.ReplacedBy)
		if !found || successor.isNamed() {
			continue
		}
		n, _ := p.findNamedGroup(v)
		occurrences = append(occurrences, occurrence{
			Diagnostic: newValueDiagnostic(p.file.Line(n), "%s does not get these rules, because the group names only the retired %s, which it replaces.", v.ReplacedBy, v.Token),
			fixes:      []suggestedFix{newManualFix("Add the successor", newInsertAfterEdit(n, robots.FormatLine(robots.UserAgent.Key(), v.ReplacedBy)))},
		})
	}
	return occurrences
}
