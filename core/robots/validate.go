package robots

import (
	"html"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// There is one validator for each kind of value. Packages audit, explain and policy all call it, so
// their results are consistent.

// ProblemKind identifies a validation failure.
type ProblemKind uint8

// The validation failures, prefixed by the kind of value.
const (
	ValueEmpty ProblemKind = iota + 1
	ValueTooLong
	ValueLineBreak
	ValueInvisible // or a lookalike character, or a byte that is not UTF-8
	ValueHash
	ValueContainsDirective
	ValueHTMLEntity

	PathAbsoluteURL
	PathNoSlash
	PathAmbiguousExtension
	PathMultiple
	PathSpace
	PathRegexp
	PathBackslash
	PathInnerDollar
	PathPlaceholder
	PathShortPrefix

	URLNotAbsolute
	URLCredentials
	URLMalformed
	URLLocalHost
	URLPlaceholderHost

	DelayNotSeconds
)

// ValueProblem is the first validation failure of a value.
type ValueProblem struct {
	Kind ProblemKind
	// Description follows the quoted value in a message: "looks like several paths: give one at a
	// time". It contains only printable characters.
	Description string
	Substring   string   // the invalid part of the value, or ""
	Suggestions []string // the values that were probably intended, or nil
}

// IsWarning reports whether the value is valid but probably a mistake. Such a value may be written
// after the user has been warned. Any other problem is an error.
func (p *ValueProblem) IsWarning() bool {
	return p.Kind == PathShortPrefix || p.Kind == URLLocalHost || p.Kind == URLPlaceholderHost
}

// IsError reports whether p is non-nil and not a warning.
func (p *ValueProblem) IsError() bool { return p != nil && !p.IsWarning() }

// MaxInputBytes is the maximum length of an entered value. Even with every byte escaped, its line
// is well below GoogleLineLimit.
const MaxInputBytes = 2000

// ValidateInput checks an entered value of any kind for excess length, line breaks, and invisible
// or lookalike characters.
func ValidateInput(value string) *ValueProblem {
	if problem := ValidateComment(value); problem != nil {
		return problem
	}
	if _, invalidRune := normalizeValue(Disallow, value); invalidRune != noRune {
		return &ValueProblem{Kind: ValueInvisible, Description: "has " + describeRune(invalidRune) + ": type it again"}
	}
	return nil
}

// ValidateComment is ValidateInput for the text of a comment, which may contain lookalikes such as
// curly quotes.
func ValidateComment(value string) *ValueProblem {
	switch {
	case len(value) > MaxInputBytes:
		return &ValueProblem{Kind: ValueTooLong, Description: "is too long: the limit is 2,000 bytes"}
	case strings.ContainsAny(value, "\r\n"):
		return &ValueProblem{Kind: ValueLineBreak, Description: "has a line break: give one value at a time"}
	case !utf8.ValidString(value) || strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) }):
		return &ValueProblem{Kind: ValueInvisible, Description: "has an invisible character: type it again"}
	}
	return nil
}

var secondsPattern = regexp.MustCompile(`^([0-9]{1,6}(\.[0-9]*)?|\.[0-9]+)$`)

// ValidateDelay checks the value of a Crawl-delay line. It returns nil if value is valid.
func ValidateDelay(value string) *ValueProblem {
	if secondsPattern.MatchString(value) {
		return nil
	}
	return &ValueProblem{Kind: DelayNotSeconds, Description: "is not a number of seconds, such as 10"}
}

var namedEntity = regexp.MustCompile(`&[A-Za-z][A-Za-z0-9]{1,9};`)

// checkHTMLEntities detects entities in a value copied from HTML source. It accepts a pattern with
// only entities and wildcards, such as "/*&amp;", which deliberately targets malformed links.
func checkHTMLEntities(value string) *ValueProblem {
	if !strings.Contains(value, "&") || strings.Trim(namedEntity.ReplaceAllString(value, ""), "/*?$") == "" {
		return nil
	}
	for _, entity := range namedEntity.FindAllString(value, -1) {
		if decodeEntity(entity) == entity {
			continue
		}
		decoded := namedEntity.ReplaceAllStringFunc(repeatedAmp.ReplaceAllString(value, "&"), decodeEntity)
		return &ValueProblem{
			Kind: ValueHTMLEntity, Substring: entity, Suggestions: []string{decoded},
			Description: "has the HTML code " + entity + ", which addresses do not have: write " + decodeEntity(entity),
		}
	}
	return nil
}

// decodeEntity returns the character of entity, encoded for a URL. Text that only starts like an
// entity, such as "&region;", is returned unchanged.
func decodeEntity(entity string) string {
	character := html.UnescapeString(entity)
	switch {
	case utf8.RuneCountInString(character) != 1:
		return entity
	case character == "&":
		return character
	}
	return url.QueryEscape(character)
}

// repeatedAmp matches an ampersand that was HTML-escaped one or more times.
var repeatedAmp = regexp.MustCompile(`&(amp;)+`)

var pageTag = regexp.MustCompile(`(?i)<(!doctype\s+html|html|head|body)[\s>]`)

// IsWebPage reports whether the text is HTML: it starts with markup, and has either document tags
// or no groups. A robots.txt after one stray tag is not a page.
func (f *File) IsWebPage() bool {
	text := strings.TrimLeft(f.text, "\uFEFF \t\r\n")
	prefix := text[:min(len(text), 4096)]
	if strings.HasPrefix(text, "#") || !strings.Contains(prefix, "<") {
		return false
	}
	hasGroups := len(f.Groups(RFC)) > 0
	startsWithMarkup := strings.HasPrefix(text, "<")
	if pageTag.MatchString(prefix) {
		return startsWithMarkup || !hasGroups
	}
	return startsWithMarkup && !hasGroups && strings.Contains(text, "</")
}
