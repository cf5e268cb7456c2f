package explain

import (
	"slices"
	"strings"

	"robotsmith/core/sanitize"
)

// maxPatternLiterals limits the literal segments of a pattern that a sentence lists.
const maxPatternLiterals = 5

const everyURL = "every URL"

// describePattern returns a noun phrase for the URLs that pattern matches. pattern must start with
// "/" or "*". A test verifies each phrase against the matcher.
func describePattern(pattern string) string {
	body, anchored := strings.CutSuffix(pattern, "$")
	if strings.HasSuffix(body, "*") {
		body, anchored = strings.TrimRight(body, "*"), false
	}
	head, tail, _ := strings.Cut(body, "*")
	var literals []string
	for literal := range strings.FieldsFuncSeq(tail, func(r rune) bool { return r == '*' }) {
		literals = append(literals, literal)
		if len(literals) > maxPatternLiterals {
			return "URLs that fit " + Quote(pattern) + ", where each * stands for any run of characters"
		}
	}
	if head == "" && len(literals) > 0 && literals[0] == "/" && (len(literals) > 1 || !anchored) {
		head, literals = "/", literals[1:] // every path starts with a slash
	}
	if len(literals) == 0 {
		switch {
		case len(head) <= 1 && !anchored:
			return everyURL
		case head == "/":
			return "the home page only"
		case anchored:
			return "only the URL " + Quote(head) + ", with nothing after it"
		}
		return "URLs that start with " + Quote(head)
	}

	steps := make([]string, len(literals))
	for i, literal := range literals {
		steps[i] = "contain " + Quote(literal)
	}
	if last := len(literals) - 1; anchored {
		steps[last] = "end with " + Quote(literals[last])
	}
	switch {
	case len(head) > 1:
		steps = slices.Insert(steps, 0, "start with "+Quote(head))
	case head == "/" && literals[0][0] == '/':
		// "/*/a" does not match "/a": the pattern's first slash consumes the leading one.
		steps[0] += " after the first slash"
	}
	return "URLs that " + strings.Join(steps, " and later ")
}

// listPatternCaveats returns warnings about parts of pattern that are easy to misread.
func listPatternCaveats(pattern string) []string {
	var caveats []string
	if strings.Contains(strings.TrimSuffix(pattern, "$"), "$") {
		caveats = append(caveats, "A $ before the end is an ordinary character.")
	}
	if strings.ContainsAny(pattern, " \t") {
		caveats = append(caveats, "The space is part of the path.")
	}
	if isPatternTruncated(pattern) {
		caveats = append(caveats, "The path is shortened here.")
	}
	return caveats
}

// isPatternTruncated reports whether describePattern truncates any literal of pattern.
func isPatternTruncated(pattern string) bool {
	tooLong := func(text string) bool { return sanitize.Truncate(text, MaxQuoteLength) != text }
	if !tooLong(pattern) {
		return false
	}
	literals := strings.FieldsFunc(strings.TrimSuffix(pattern, "$"), func(r rune) bool { return r == '*' })
	return len(literals) > maxPatternLiterals+1 || slices.ContainsFunc(literals, tooLong)
}
