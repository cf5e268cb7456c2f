package audit

import (
	"slices"
	"strings"
	"unicode"

	"robotsmith/core/robots"
)

// Checks of how the paths in Allow and Disallow lines are written.

// formatRuleVerb returns "allows" or "blocks" for the rule l.
func formatRuleVerb(l robots.Line) string {
	if l.Kind == robots.Allow {
		return "allows"
	}
	return "blocks"
}

// checkPathErrors calls inspect for each rule with a path error of the given kinds, and collects
// the non-nil results.
func (p *pass) checkPathErrors(inspect func(robots.Line, *robots.ValueProblem) *occurrence, kinds ...robots.ProblemKind) []occurrence {
	p.unfinished = p.unfinished || p.linesTruncated
	var occurrences []occurrence
	for _, found := range p.pathErrors {
		if !slices.Contains(kinds, found.Kind) || p.mustStop(len(occurrences)) {
			continue
		}
		if h := inspect(p.file.Line(found.line), found.ValueProblem); h != nil {
			occurrences = append(occurrences, *h)
		}
	}
	return occurrences
}

// isNearlyWholeSite reports whether pattern has only slashes, wildcards and anchors, as in "/",
// "/*" and "/*/*".
func isNearlyWholeSite(pattern string) bool {
	return robots.IsPattern(pattern) && strings.Trim(pattern, "/*$") == ""
}

// newPathFixes returns a fix that replaces the rule l with directives, or nil if one of them would
// match the whole site. Every path fix must use it.
func newPathFixes(l robots.Line, title string, directives ...string) []suggestedFix {
	coversSite := func(text string) bool {
		d := robots.ParseLine(text)
		return d.Kind.IsRule() && isNearlyWholeSite(d.Value)
	}
	if len(directives) == 0 || slices.ContainsFunc(directives, coversSite) {
		return nil
	}
	if len(directives) == 1 {
		return []suggestedFix{newManualFix(title, newReplaceEdit(l.ValueSpan, robots.ParseLine(directives[0]).Value))}
	}
	return []suggestedFix{newManualFix(title, newReplaceEdit(l.ContentSpan(), directives...))}
}

// reportPathError returns an occurrence whose fix replaces the path of l with the intended paths.
func reportPathError(diagnostic Diagnostic, l robots.Line, title string, intended ...string) *occurrence {
	h := &occurrence{Diagnostic: diagnostic, kind: title, fixes: newPathFixes(l, title, formatDirectives(l.Key, intended)...)}
	if h.fixes == nil {
		h.kind = "cannot: " + title
	}
	return h
}

func checkPathFullURL(p *pass) []occurrence {
	return p.checkPathErrors(func(l robots.Line, valueError *robots.ValueProblem) *occurrence {
		remove := []suggestedFix{newManualFix("Remove the rule", newRemoveEdit(l.Number))}
		host := valueError.Substring
		if p.site != "" && !p.isOnSite(host) {
			return &occurrence{
				Diagnostic: newValueDiagnostic(l, "This rule %s nothing, because it takes a path, not a full address, and %s needs a robots.txt of its own.", formatRuleVerb(l), quoteExcerpt(host)),
				kind:       "other host",
				fixes:      remove,
			}
		}
		diagnostic := newValueDiagnostic(l, "This rule %s nothing, because it takes a path, and %s is a full address.", formatRuleVerb(l), quoteExcerpt(l.Value))
		if isNearlyWholeSite(valueError.Suggestions[0]) {
			return &occurrence{Diagnostic: diagnostic, kind: "no path", fixes: remove}
		}
		return reportPathError(diagnostic, l, "Keep only the path", valueError.Suggestions...)
	}, robots.PathAbsoluteURL)
}

func checkPathNoSlash(p *pass) []occurrence {
	return p.checkPathErrors(func(l robots.Line, valueError *robots.ValueProblem) *occurrence {
		path := valueError.Suggestions[0]
		diagnostic := newValueDiagnostic(l, "This rule %s nothing, because every path starts with a slash and %s does not.", formatRuleVerb(l), quoteExcerpt(l.Value))
		h := reportPathError(diagnostic, l, "Start it with /", path)
		// A file extension or a parameter is intended to match at any position.
		if len(path) > 1 && strings.Contains(".?&", path[1:2]) {
			h.kind = "fragment"
			h.fixes = append(h.fixes, newPathFixes(l, "Match it anywhere", robots.FormatLine(l.Key, "/*"+path[1:]))...)
		}
		return h
	}, robots.PathNoSlash)
}

func checkPathSuspect(p *pass) []occurrence {
	truncated := p.checkLines(checkTruncatedPath, robots.Allow, robots.Disallow)
	reported := map[int]bool{}
	for _, h := range truncated {
		reported[h.Line] = true
	}
	syntaxErrors := p.checkPathErrors(func(l robots.Line, valueError *robots.ValueProblem) *occurrence {
		if reported[l.Number] {
			return nil
		}
		return checkPathSyntax(l, valueError)
	}, robots.PathMultiple, robots.PathSpace, robots.PathRegexp, robots.PathBackslash, robots.PathInnerDollar,
		robots.PathPlaceholder, robots.ValueHTMLEntity)
	return slices.Concat(p.checkJoinedLines(robots.Kind.IsRule), truncated, syntaxErrors)
}

// checkTruncatedPath reports a # that was intended as part of the path, as in "/#!/a", "/a#/b",
// "/#top", or an HTML entity such as "&#38;".
func checkTruncatedPath(l robots.Line) *occurrence {
	comment := l.Text[l.CommentSpan.Start-l.Start:]
	if l.CommentSpan.Start != l.ValueSpan.End || len(comment) < 2 || comment[1] == ' ' || !robots.IsPattern(l.Value) {
		return nil
	}
	isHTMLCode := strings.HasSuffix(l.Value, "&") && strings.Contains(comment, ";")
	if comment[1] != '!' && comment[1] != '/' && !robots.IsUniversal(l.Value) && !isHTMLCode {
		return nil
	}
	span := robots.Span{Start: l.ValueSpan.Start, End: l.End}
	return &occurrence{Diagnostic: newSpanDiagnostic(l, span, "This rule %s all of %s, because a # starts a comment.", formatRuleVerb(l), quoteExcerpt(l.Value)), kind: "cut short"}
}

func checkPathSyntax(l robots.Line, valueError *robots.ValueProblem) *occurrence {
	path := quoteExcerpt(l.Value)
	var diagnostic Diagnostic
	var title string
	switch valueError.Kind {
	case robots.PathMultiple:
		diagnostic = newValueDiagnostic(l, "This rule %s none of the paths that it lists, because a rule holds one path and crawlers take %s for a single address.", formatRuleVerb(l), path)
		title = "Give each path a line"
	case robots.PathSpace:
		diagnostic = newValueDiagnostic(l, "This rule %s nothing for Google, and for other crawlers only URLs with %%20 in them, because %s has a space.", formatRuleVerb(l), path)
		title = "Escape the space"
	case robots.PathInnerDollar:
		diagnostic = newValueDiagnostic(l, "%s matches only URLs with a dollar sign in them, because a $ means “ends here” only at the end of a rule.", path)
		title = "Escape the $"
	case robots.PathPlaceholder:
		diagnostic = newValueDiagnostic(l, "%s matches only URLs with %s in them, letter for letter, because robots.txt has no placeholder but *.", path, quoteExcerpt(valueError.Substring))
		title = "Put * for the placeholder"
	case robots.ValueHTMLEntity:
		diagnostic = newValueDiagnostic(l, "%s matches only URLs with %s in them, letter for letter, because crawlers do not read HTML codes here.", path, quoteExcerpt(valueError.Substring))
		title = "Replace the HTML code"
	default:
		diagnostic = newValueDiagnostic(l, "%s matches only URLs with %s in them, letter for letter, because rules are not regular expressions: only * and a final $ are special.",
			path, quoteExcerpt(valueError.Substring))
		title = "Write it with *"
	}
	return reportPathError(diagnostic, l, title, valueError.Suggestions...)
}

func checkSensitivePath(p *pass) []occurrence {
	return p.checkLines(func(l robots.Line) *occurrence {
		if !isSensitivePath(l.Value) {
			return nil
		}
		return &occurrence{Diagnostic: newValueDiagnostic(l,
			"%s is advertised and not protected, because anyone can read this file; it needs a login, or removal from the server.", quoteExcerpt(l.Value))}
	}, robots.Disallow)
}

// isSensitivePath reports whether pattern discloses the location of sensitive files.
func isSensitivePath(pattern string) bool {
	path, _, _ := strings.Cut(strings.ToLower(strings.TrimRight(pattern, "*$")), "?")
	if strings.Contains(path, "*") {
		return false // a wildcard pattern discloses no exact URL
	}
	secrets := loadPathData().Secrets
	for segment := range strings.SplitSeq(path, "/") {
		if slices.ContainsFunc(secrets.Suffixes, func(extension string) bool { return strings.HasSuffix(segment, extension) }) {
			return true
		}
		words, hasSecretWord := 0, false
		for word := range strings.FieldsFuncSeq(segment, func(r rune) bool { return !unicode.IsLetter(r) }) {
			words++
			hasSecretWord = hasSecretWord || slices.Contains(secrets.Words, word)
		}
		// In a segment of more than two words, such as an article slug, the word is not evidence.
		if hasSecretWord && words <= 2 {
			return true
		}
	}
	return false
}
