package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"robotsmith/core/robots"
)

// Checks for lines that crawlers parse differently than intended because of a typo.

// checkMistypedLines calls inspect for each line with a typo of typoKind, and collects the results.
func (p *pass) checkMistypedLines(typoKind robots.TypoKind, inspect func(robots.Line, robots.Typo) occurrence) []occurrence {
	p.unfinished = p.unfinished || p.linesTruncated
	count := 0
	for _, m := range p.mistyped {
		if m.Kind == typoKind {
			count++
		}
	}
	occurrences := make([]occurrence, 0, count) // growing a long slice would allocate five times its size
	for _, m := range p.mistyped {
		if m.Kind == typoKind && !p.mustStop(len(occurrences)) {
			occurrences = append(occurrences, inspect(p.file.Line(m.line), m.Typo))
		}
	}
	return occurrences
}

func checkLookalikeCharacter(p *pass) []occurrence {
	return p.checkMistypedLines(robots.TypoLookalike, func(l robots.Line, m robots.Typo) occurrence {
		diagnostic := newSkippedLineDiagnostic(l, m, m.DescribeCause())
		if l.Kind == m.IntendedKind {
			diagnostic = newLineDiagnostic(l, "Crawlers do not read this line as %s, because %s.", quoteExcerpt(m.CorrectedText), m.DescribeCause())
		}
		return occurrence{Diagnostic: diagnostic, fixes: []suggestedFix{p.newLineRewriteFix(l, "Replace the character", m.CorrectedText)}}
	})
}

func checkMisspeltDirective(p *pass) []occurrence {
	return p.checkMistypedLines(robots.TypoMisspelledKey, func(l robots.Line, m robots.Typo) occurrence {
		return occurrence{
			Diagnostic: newSkippedLineDiagnostic(l, m, quoteExcerpt(cmp.Or(l.Key, l.Text))+" is not spelt "+quoteExcerpt(m.IntendedKind.Key())),
			fixes:      []suggestedFix{p.newLineRewriteFix(l, "Respell the directive", m.CorrectedText)},
		}
	})
}

func checkMissingColon(p *pass) []occurrence {
	return p.checkMistypedLines(robots.TypoMissingColon, func(l robots.Line, m robots.Typo) occurrence {
		return occurrence{
			Diagnostic: newSkippedLineDiagnostic(l, m, "there is no colon after "+quoteExcerpt(m.IntendedKind.Key())),
			fixes:      []suggestedFix{p.newLineRewriteFix(l, "Add the colon", m.CorrectedText)},
		}
	})
}

// newSkippedLineDiagnostic describes how crawlers treat l, whose key is invalid under RFC 9309.
func newSkippedLineDiagnostic(l robots.Line, m robots.Typo, cause string) Diagnostic {
	consequence := "skip this line"
	if m.IntendedKind == robots.UserAgent {
		consequence = "skip this line and do not apply the rules below to that name"
	}
	if l.GoogleKind == m.IntendedKind && l.Value == robots.ParseLine(m.CorrectedText).Value {
		return newLineDiagnostic(l, "Crawlers that follow the standard %s, because %s, though Google forgives it.", consequence, cause)
	}
	return newLineDiagnostic(l, "Crawlers %s, because %s.", consequence, cause)
}

// checkJoinedLines reports the lines that hold several directives, if predicate accepts the kind of
// the first.
func (p *pass) checkJoinedLines(predicate func(robots.Kind) bool) []occurrence {
	var occurrences []occurrence
	for _, n := range slices.Sorted(maps.Keys(p.joinedDirectives)) {
		if !predicate(p.getKind(n)) {
			continue
		}
		l, directives := p.file.Line(n), p.joinedDirectives[n]
		h := occurrence{
			Diagnostic: newValueDiagnostic(l, "Crawlers take %s for part of the %s value, because a line holds one directive.",
				quoteExcerpt(strings.Join(directives[1:], " ")), l.Kind.Key()),
			kind:  "joined",
			fixes: []suggestedFix{p.newLineRewriteFix(l, "Split the line", directives...)},
		}
		// Without a separator, as in "/*user-agent:*", the value may be a single path.
		if !strings.ContainsAny(l.Value, " \t") && !strings.Contains(l.Value, "llow:/") {
			h.kind = "perhaps joined"
			h.fixes = newPathFixes(l, "Split the line", directives...)
		}
		occurrences = append(occurrences, h)
	}
	return occurrences
}

// newKindPredicate returns a predicate that accepts only kind.
func newKindPredicate(kind robots.Kind) func(robots.Kind) bool {
	return func(k robots.Kind) bool { return k == kind }
}

func formatLineKind(kind robots.Kind) string {
	if kind == robots.Allow {
		return "an Allow line"
	}
	return "a " + kind.Key() + " line"
}
