package robots

import (
	"regexp"
	"slices"
	"strings"
)

// IsPattern reports whether value starts with "/" or "*", as it must to match any URL.
func IsPattern(value string) bool { return value != "" && (value[0] == '/' || value[0] == '*') }

// ValidatePath checks the raw value of an Allow or Disallow line. It returns nil if value is valid
// or empty.
func ValidatePath(value string) *ValueProblem {
	switch {
	case value == "":
		return nil
	case containsDirective(value):
		return &ValueProblem{Kind: ValueContainsDirective, Description: "is a whole line: give only the path"}
	case strings.Contains(value, "#"):
		return &ValueProblem{Kind: ValueHash, Description: "has a #, and crawlers never see what follows one: leave that part out, or write %23"}
	case !IsPattern(value):
		return checkPathStart(value)
	}
	if problem := checkSyntax(value); problem != nil {
		return problem
	}
	if problem := checkHTMLEntities(value); problem != nil {
		return problem
	}
	if problem := checkPlaceholders(value); problem != nil {
		return problem
	}
	return checkShortPrefix(value)
}

var bareExtension = regexp.MustCompile(`^\.[a-zA-Z0-9]{2,4}\$?$`)

// CleanPath converts an entered path or URL to a pattern that both dialects parse identically. With
// a warning it also returns the pattern; with an error it returns "".
func CleanPath(input string) (string, *ValueProblem) {
	value := strings.TrimSpace(input)
	if problem := ValidateInput(value); problem != nil {
		return "", problem
	}
	body, anchored := strings.CutSuffix(value, "$")
	key, _, hasColon := strings.Cut(value, ":")
	switch {
	case value == "":
		return "", &ValueProblem{Kind: ValueEmpty, Description: "type a path, such as /admin/"}
	case hasColon && ParseLine(key+":").Kind.IsDirective():
		return "", &ValueProblem{Kind: ValueContainsDirective, Description: "is a whole line: give only the path"}
	case bareExtension.MatchString(value):
		return "", &ValueProblem{Kind: PathAmbiguousExtension, Description: "could be a name or a file type: write /" + body + " or /*" + body + "$"}
	}
	// Validate before escaping, which would hide errors in spaces and punctuation.
	unescaped := value
	if !IsPattern(value) {
		unescaped = "/" + value
	}
	if problem := ValidatePath(unescaped); problem.IsError() && problem.Kind != PathSpace {
		return "", problem
	}
	if strings.HasPrefix(body, "*") && !strings.HasPrefix(body, "*/") {
		body = "/" + body
	}
	u, err := ParseURL(body)
	if err != nil {
		return "", &ValueProblem{Kind: PathNoSlash, Description: "is not a path: " + err.Error()}
	}
	pattern := u.Path
	if strings.HasPrefix(body, "*") {
		pattern = pattern[1:] // "*/a" also matches "/a", which "/*/a" does not
	}
	if anchored {
		pattern += "$"
	}
	problem := ValidatePath(pattern)
	if problem.IsError() {
		return "", problem
	}
	return pattern, problem
}

// checkPathStart returns the problem of a value that starts with neither "/" nor "*".
func checkPathStart(value string) *ValueProblem {
	unquoted := strings.Trim(value, straightQuotes+curlyQuotes)
	if u, err := ParseURL(unquoted); err == nil && hasUnambiguousHost(unquoted, u) {
		return &ValueProblem{Kind: PathAbsoluteURL, Substring: u.Host, Suggestions: []string{u.Path}, Description: "is a full address: give only its path"}
	}
	path := strings.TrimPrefix(strings.TrimLeft(unquoted, `^\: `), "./")
	if !IsPattern(path) {
		path = "/" + path
	}
	return &ValueProblem{Kind: PathNoSlash, Suggestions: []string{path}, Description: "does not start with a slash, as every path does"}
}

var commonTLDs = []string{".com", ".org", ".net", ".edu", ".gov"}

// hasUnambiguousHost is false for a value such as "catalog.old/", which is more likely a path
// prefix than a host.
func hasUnambiguousHost(value string, u URL) bool {
	if u.Host == "" {
		return false
	}
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(u.Host, suffix) }
	return strings.Contains(value, "://") || strings.HasPrefix(u.Host, "www.") || slices.ContainsFunc(commonTLDs, hasSuffix)
}

var (
	listSeparator = regexp.MustCompile(`[,;]?\s+|[,;]/|[,;]\*\.`)
	probableList  = regexp.MustCompile(`[,;] |[^/ ] +/|[^ ] +\*.| https?://`)
	regexpSyntax  = regexp.MustCompile(strings.Join([]string{
		`\\[.?dws/-]`,                          // \. or \d
		`\[\^?[0-9a-zA-Z]-[0-9a-zA-Z][^\]]*\]`, // [0-9]
		`\[\^[^\]]+\]`,                         // [^/]
		`\([^()]*\|[^()]*\)`,                   // (a|b)
		`\(\.[*+]\)`,                           // (.*)
		`/\.[*+][^$]`,                          // /.*a
		`^/\^`,                                 // /^a
		`\.\{\w+,[\w,]+\}`,                     // .{jpg,png}
		`\.\w+\$?\|/?\*`,                       // .jpg|*.png
	}, "|"))
	regexpToPattern   = strings.NewReplacer(`\.`, ".", `\?`, "?", `\/`, "/", `\-`, "-", "(.*)", "*", "(.+)", "*", ".*", "*", ".+", "*", "/^/", "/", "/^", "/")
	whitespaceEscaper = strings.NewReplacer(" ", "%20", "\t", "%09")
)

// checkSyntax detects punctuation that crawlers do not parse as its author intended.
func checkSyntax(value string) *ValueProblem {
	body := strings.TrimSuffix(value, "$")
	if !strings.ContainsAny(body, " \t,;$\\[(^|") && !strings.Contains(body, "/.") {
		return nil
	}
	paths := splitPathList(value)
	syntax := regexpSyntax.FindString(value)
	switch {
	case paths != nil || probableList.MatchString(value):
		return &ValueProblem{Kind: PathMultiple, Suggestions: paths, Description: "looks like several paths: give one at a time"}
	case syntax != "":
		problem := &ValueProblem{Kind: PathRegexp, Substring: syntax, Description: "is not a path: robots.txt knows only /, * and a final $"}
		if simple := regexpToPattern.Replace(value); !regexpSyntax.MatchString(simple) {
			problem.Suggestions = []string{simple}
		}
		return problem
	case strings.Contains(body, `\`):
		return &ValueProblem{Kind: PathBackslash, Substring: `\`, Description: "is not a path: robots.txt knows only /, * and a final $"}
	case strings.Contains(body, "$"):
		return &ValueProblem{
			Kind: PathInnerDollar, Substring: "$", Suggestions: []string{strings.ReplaceAll(body, "$", "%24") + value[len(body):]},
			Description: "has a $ before its end: put it last to mean “ends here”, or write %24",
		}
	case strings.ContainsAny(value, " \t"):
		return &ValueProblem{Kind: PathSpace, Suggestions: []string{whitespaceEscaper.Replace(value)}, Description: "has a space: write it as %20"}
	}
	return nil
}

// splitPathList returns the paths in a value that lists several, or nil.
func splitPathList(value string) []string {
	spaced := listSeparator.ReplaceAllStringFunc(value, func(separator string) string { return " " + strings.TrimLeft(separator, ",; \t") })
	paths := strings.Fields(spaced)
	isInvalidPath := func(path string) bool { return !IsPattern(path) || strings.Trim(path, "/*") == "" }
	if len(paths) < 2 || slices.ContainsFunc(paths, isInvalidPath) {
		return nil
	}
	return paths
}

// routePlaceholder matches the route parameters of web frameworks. Its capture groups are the
// preceding text, the placeholder and the following text.
var routePlaceholder = regexp.MustCompile(strings.Join([]string{
	`(/)(:[A-Za-z_]\w*)([/.?$]|\*?$)`,                      // /:name
	`(/)(\[\[?(?:\.\.\.)?[A-Za-z_][\w-]*\]\]?)([/.?$*]|$)`, // /[id] and /[...slug]
	`([/=_-])(\{[A-Za-z_][\w-]*\})()`,                      // /{slug}
	`([/=])(<(?:\w+:)?[A-Za-z_]\w*>)([/.?$*&]|$)`,          // /<int:id>
}, "|"))

func checkPlaceholders(value string) *ValueProblem {
	if !strings.ContainsAny(value, ":[{<") {
		return nil
	}
	var first string
	var suggestion strings.Builder
	rest := value
	for {
		start, end, found := findPlaceholder(rest)
		if !found {
			break
		}
		if first == "" {
			first = rest[start:end]
		}
		suggestion.WriteString(rest[:start] + "*")
		rest = strings.TrimPrefix(rest[end:], "*")
	}
	if first == "" {
		return nil
	}
	return &ValueProblem{
		Kind: PathPlaceholder, Substring: first, Suggestions: []string{suggestion.String() + rest},
		Description: "has the placeholder " + first + ", which crawlers take letter for letter: write * in its place",
	}
}

func findPlaceholder(text string) (start, end int, found bool) {
	indexes := routePlaceholder.FindStringSubmatchIndex(text)
	for group := 2; 2*group < len(indexes); group += 3 {
		if indexes[2*group] >= 0 {
			return indexes[2*group], indexes[2*group+1], true
		}
	}
	return 0, 0, false
}

// checkShortPrefix detects a path of one or two letters without a terminator. A trailing "*" is not
// a terminator.
func checkShortPrefix(value string) *ValueProblem {
	prefix := strings.TrimRight(value, "*")
	if len(prefix) < 2 || len(prefix) > 3 || prefix[0] != '/' || !isLetter(prefix[1]) || !isLetter(prefix[len(prefix)-1]) {
		return nil
	}
	return &ValueProblem{
		Kind: PathShortPrefix, Substring: prefix, Suggestions: []string{prefix + "/", prefix + "$", prefix + "?"},
		Description: "covers every address that starts with “" + prefix + "”: write " + prefix + "/ for the folder, or " + prefix + "$ for the one page",
	}
}
