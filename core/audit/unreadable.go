package audit

import (
	"regexp"
	"slices"
	"strings"

	"robotsmith/core/robots"
)

// A line that is neither a directive nor a comment is either prose or an intended directive. FixAll
// comments out only prose.

func checkUnreadableLine(p *pass) []occurrence {
	preceding := directiveFinder{auditedFile: p.auditedFile}
	occurrences := p.checkMistypedLines(robots.TypoUnreadable, func(l robots.Line, _ robots.Typo) occurrence {
		return p.reportUnreadableLine(l, preceding.find(l.Number))
	})
	// Joined User-agent, rule and Sitemap lines are reported by other checks.
	return append(occurrences, p.checkJoinedLines(func(k robots.Kind) bool { return !k.IsReadByGoogle() })...)
}

// A precedingDirective is the last directive above a line, after correcting any typo.
type precedingDirective struct {
	kind    robots.Kind
	isEmpty bool // the value is empty, and may continue on the following lines
}

// directiveFinder finds the preceding directive of lines given in ascending order, in one scan of
// the file.
type directiveFinder struct {
	*auditedFile
	lastScannedLine int
	last            precedingDirective
}

func (d *directiveFinder) find(line int) precedingDirective {
	for n := d.lastScannedLine + 1; n < line; n++ {
		m, isMistyped := d.findTypo(n)
		switch {
		case isMistyped && m.IntendedKind.IsDirective():
			d.last = precedingDirective{kind: m.IntendedKind, isEmpty: robots.ParseLine(m.CorrectedText).Value == ""}
		case isMistyped:
			// Prose may be a heading for the paths below it, such as "But allow these".
			d.last.isEmpty = d.last.isEmpty && (m.Kind == robots.TypoInvisible || parseBarePaths(d.file.Line(n)) != nil)
		case d.getKind(n) == robots.Comment:
			// The paths below "# Allow:" do not belong to a Disallow above it.
			d.last.isEmpty = d.last.isEmpty && !listHeadingRegexp.MatchString(d.file.Line(n).Text)
		case d.getKind(n) != robots.Blank:
			d.last = precedingDirective{kind: d.getKind(n), isEmpty: d.getValue(n) == ""}
		}
	}
	d.lastScannedLine = line - 1
	return d.last
}

func (p *pass) reportUnreadableLine(l robots.Line, preceding precedingDirective) occurrence {
	text := l.Content()
	commentOut := newManualFix("Comment out the line", newCommentOutEdit(l))
	paths := parseBarePaths(l)
	switch {
	case l.GoogleKind.IsDirective():
		return occurrence{
			Diagnostic: newLineDiagnostic(l, "Google takes %s for %s, and crawlers that follow the standard skip it.", quoteExcerpt(text), formatLineKind(l.GoogleKind)),
			kind:       "google",
			fixes:      []suggestedFix{commentOut},
		}
	case paths != nil && preceding.kind.IsRule() && preceding.isEmpty:
		key := preceding.kind.Key()
		return occurrence{
			Diagnostic: newLineDiagnostic(l, "Crawlers skip %s, because a path must be on the same line as its “%s:”.", quoteExcerpt(text), key),
			kind:       "wrapped",
			fixes:      []suggestedFix{p.newLineRewriteFix(l, "Make it a rule", formatDirectives(key, paths)...)},
		}
	case paths != nil:
		return occurrence{
			Diagnostic: newLineDiagnostic(l, "Crawlers skip %s, because no “Disallow:” or “Allow:” comes before it on its line.", quoteExcerpt(text)),
			kind:       "path",
			fixes: []suggestedFix{
				newManualFix("Make it a Disallow line", newReplaceEdit(l.ContentSpan(), formatDirectives(robots.Disallow.Key(), paths)...)),
				newManualFix("Make it an Allow line", newReplaceEdit(l.ContentSpan(), formatDirectives(robots.Allow.Key(), paths)...)),
				commentOut,
			},
		}
	case (strings.Contains(text, ".xml") || preceding.kind == robots.Sitemap) && robots.IsAbsoluteURL(text):
		return occurrence{
			Diagnostic: newLineDiagnostic(l, "Crawlers skip %s, because no “Sitemap:” comes before it on its line.", quoteExcerpt(text)),
			kind:       "sitemap",
			fixes: []suggestedFix{
				newManualFix("Make it a Sitemap line", newReplaceEdit(l.ContentSpan(), robots.FormatLine(robots.Sitemap.Key(), text))),
				commentOut,
			},
		}
	}
	diagnostic := newLineDiagnostic(l, "Crawlers skip %s, because it is neither a directive nor a comment.", quoteExcerpt(text))
	if resemblesDirective(text, preceding) || p.precedesBarePaths(l.Number) {
		return occurrence{Diagnostic: diagnostic, kind: "meant", fixes: []suggestedFix{commentOut}}
	}
	return occurrence{Diagnostic: diagnostic, fixes: []suggestedFix{newEquivalentFix(commentOut.title, commentOut.write)}}
}

// precedesBarePaths reports whether paths without a key follow line n, which may then be their
// heading.
func (p *pass) precedesBarePaths(n int) bool {
	for next := n + 1; next <= p.file.LineCount(); next++ {
		if !p.getKind(next).IsBlankOrComment() {
			return !p.getKind(next).IsDirective() && parseBarePaths(p.file.Line(next)) != nil
		}
	}
	return false
}

var listBulletRegexp = regexp.MustCompile(`^([-*•+]|[0-9]+[.)])\s+`)

// parseBarePaths returns the paths on a line that contains only paths, or nil. It also returns nil
// if a path matches the whole site, because no fix may create a site-wide block.
func parseBarePaths(l robots.Line) []string {
	text := l.Content()
	if !strings.ContainsAny(text, "/*") {
		return nil
	}
	text = strings.TrimRight(listBulletRegexp.ReplaceAllString(text, ""), ",;")
	text = strings.Trim(text, quoteMarks)
	isProgramComment := strings.HasPrefix(text, "//") || strings.HasSuffix(text, "*/") && strings.Contains(text, " ")
	isEmphasis := strings.HasPrefix(text, "**")
	if !robots.IsPattern(text) || isProgramComment || isEmphasis {
		return nil
	}
	paths := []string{text}
	valueError := robots.ValidatePath(text)
	switch {
	case valueError != nil && valueError.Kind == robots.PathMultiple:
		paths = valueError.Suggestions
	case valueError != nil && valueError.Kind == robots.ValueContainsDirective, strings.ContainsAny(text, " \t"):
		return nil
	}
	if slices.ContainsFunc(paths, isNearlyWholeSite) {
		return nil
	}
	return paths
}

const quoteMarks = "\"'`"

var (
	directiveRegexp   = regexp.MustCompile(`(?i)(allow|user.?agent|sitemap|crawl.?delay|noindex|content-(signal|usage))\W{0,3}[:=]`)
	listHeadingRegexp = regexp.MustCompile(`(?i)\b(allow|except)|(disallow|user-agent) ?:`)
	// pathRegexp matches a slash or "*" adjacent to other characters, a query, a file name, or a
	// lone slash or "*".
	pathRegexp   = regexp.MustCompile(`[^\s/*][/*]|[/*][^\s/*]|\?\w+=|^\S*\.\w{2,5}\$?$|(^|\s)/$|^[*]$`)
	markupRegexp = regexp.MustCompile(`</?[A-Za-z][^<>]*>|^/\*+|\*+/$|\*\*+|^//+`)
)

// resemblesDirective reports whether text could be a path, a rule or a name.
func resemblesDirective(text string, preceding precedingDirective) bool {
	if strings.ContainsAny(text, "</*") {
		text = strings.TrimSpace(markupRegexp.ReplaceAllString(text, ""))
	}
	words := strings.Fields(text)
	switch {
	case len(words) == 0:
		return false
	case preceding.isEmpty && len(words) == 1, preceding.kind == robots.UserAgent && (len(words) == 1 || splitAgentList(text) != nil):
		return true
	case strings.ContainsAny(text, ":=") && directiveRegexp.MatchString(text):
		return true
	case strings.ContainsAny(text, "/*?.") && pathRegexp.MatchString(text):
		return true
	}
	// "Disallow admin area" is an intended rule, whereas "Allow the search engines in" is prose.
	return len(words) <= 3 && len(words[0]) >= len("Alow") && robots.GuessDirective(words[0]).IsReadByGoogle()
}

func formatDirectives(key string, values []string) []string {
	lines := make([]string, len(values))
	for i, value := range values {
		lines[i] = robots.FormatLine(key, value)
	}
	return lines
}
