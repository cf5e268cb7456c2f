package robots

import (
	"regexp"
	"strings"
	"sync"

	"github.com/hbollon/go-edlib"
)

// TypoKind is the first defect of a mistyped line.
type TypoKind uint8

// The kinds of typo.
const (
	TypoUnreadable TypoKind = iota + 1 // the intended directive cannot be inferred
	TypoLookalike                      // a homoglyph replaces an ASCII character
	TypoMisspelledKey
	TypoMissingColon
	TypoInvisible // a blank line or an empty rule with an invisible character that has no effect
)

// Typo is the diagnosis of a line that crawlers do not parse as its author intended.
type Typo struct {
	Kind          TypoKind
	IntendedKind  Kind   // Unreadable if it cannot be inferred
	CorrectedText string // the intended line, without its comment
	InvalidRune   rune   // with TypoLookalike: the first offending character
}

// DescribeCause returns the defect as a clause, such as "it lacks a colon".
func (m Typo) DescribeCause() string {
	switch m.Kind {
	case TypoLookalike:
		return "it has " + describeRune(m.InvalidRune)
	case TypoMisspelledKey:
		return "its key is misspelt"
	case TypoMissingColon:
		return "it lacks a colon"
	case TypoInvisible:
		return "it has an invisible character"
	}
	return "it is neither a directive nor a comment"
}

// Diagnose calls the package-level Diagnose for line n, with a fast path for well-formed lines.
func (f *File) Diagnose(n int) (Typo, bool) {
	kind := f.Kind(n, RFC)
	if kind.IsBlankOrComment() || kind.IsDirective() && !strings.ContainsFunc(f.Value(n, RFC), isOutsidePrintableASCII) {
		return Typo{}, false
	}
	return Diagnose(f.Line(n))
}

// Diagnose infers the intended form of l, and reports whether l is mistyped. A record with an
// unrelated key, such as "Foo: bar", is not mistyped.
func Diagnose(l Line) (Typo, bool) {
	switch {
	case l.Kind.IsBlankOrComment():
		return Typo{}, false
	case l.Kind.IsDirective():
		return diagnoseValue(l)
	}
	return diagnoseKey(l)
}

// ContentSpan returns the byte range of Content.
func (l Line) ContentSpan() Span {
	before := l.Text[:l.CommentSpan.Start-l.Start]
	start := l.Start + len(before) - len(strings.TrimLeft(before, " \t"))
	return Span{Start: start, End: start + len(strings.Trim(before, " \t"))}
}

// Content returns a line's text, without its indent and comment.
func (l Line) Content() string {
	return strings.Trim(l.Text[:l.CommentSpan.Start-l.Start], " \t")
}

// FormatLine writes a directive as "key: value".
func FormatLine(key, value string) string { return strings.TrimSuffix(key+": "+value, " ") }

// diagnoseValue looks for lookalikes in the value of a well-formed directive.
func diagnoseValue(l Line) (Typo, bool) {
	value, invalidRune := normalizeValue(l.Kind, l.Value)
	if invalidRune == noRune {
		return Typo{}, false
	}
	if l.Kind == UserAgent {
		originalToken, _ := ParseAgentNames(l.Value, RFC)
		correctedToken, _ := ParseAgentNames(value, RFC)
		if correctedToken == originalToken && !nameListPattern.MatchString(value) {
			return Typo{}, false
		}
	}
	if value == "" && l.Kind.IsRule() {
		return Typo{Kind: TypoInvisible, IntendedKind: l.Kind}, true
	}
	return Typo{Kind: TypoLookalike, IntendedKind: l.Kind, CorrectedText: FormatLine(l.Key, value), InvalidRune: invalidRune}, true
}

const (
	straightQuotes = "\"'`"
	curlyQuotes    = "“”‘’"
)

var (
	// The capture groups of these two are an opening quote, the key and a closing quote.
	keyAndColon     = regexp.MustCompile("^ *([\"'`]?) *([A-Za-z][A-Za-z _.-]*?) *([\"'`]?) *:")
	keyWithoutColon = regexp.MustCompile("^ *([\"'`]?)((?i:user|crawl) [A-Za-z]+|[A-Za-z][A-Za-z_-]*)([\"'`]?)(?: *[=;]| |$|\\b)")

	plausibleKey = regexp.MustCompile(`^[A-Za-z][\w.-]*( [\w.-]+)?$`)
	// nameListPattern matches names separated by punctuation, or several words typical of crawler
	// names.
	nameListPattern = regexp.MustCompile(`(?i)^[\w./ *-]+([,;|][\w./ *-]+)+$|^(\S*(bot|spider|crawler|-)\S*( and | or | & | |$)){2,}$`)
)

// diagnoseKey infers the intended form of a line without a recognized key.
func diagnoseKey(l Line) (Typo, bool) {
	content := l.Content()
	start := normalizePrefix(content)
	if strings.TrimSpace(start.text) == "" && start.offsets[len(start.text)] == len(content) {
		return Typo{Kind: TypoInvisible, IntendedKind: Blank}, true
	}
	for _, form := range []*regexp.Regexp{keyAndColon, keyWithoutColon} {
		if form == keyAndColon && !strings.Contains(start.text, ":") {
			continue
		}
		match := form.FindStringSubmatch(start.text)
		if match == nil {
			continue
		}
		openingQuote, key, closingQuote := match[1], match[2], match[3]
		kind := GuessDirective(key)
		if kind == Unknown {
			continue
		}
		keyEnd := start.offsets[len(match[0])]
		value := strings.Trim(content[keyEnd:], " \t")
		if openingQuote != "" && closingQuote == "" { // the whole line is in quotes
			value = strings.TrimRight(value, straightQuotes+"”’,")
		}
		value, _ = normalizeValue(kind, value)
		if form == keyWithoutColon && !isPlausibleValue(kind, value) {
			continue
		}
		m := Typo{IntendedKind: kind, CorrectedText: FormatLine(kind.Key(), value), InvalidRune: findFirstLookalike(content[:keyEnd])}
		switch {
		case m.InvalidRune != noRune:
			m.Kind = TypoLookalike
		case form == keyAndColon || !strings.EqualFold(openingQuote+key, kind.Key()):
			m.Kind = TypoMisspelledKey
		default:
			m.Kind = TypoMissingColon
			m.CorrectedText = FormatLine(key, value)
		}
		return m, true
	}
	isRecord := l.Kind == Unknown && len(l.Key) < 60 && plausibleKey.MatchString(l.Key) && !strings.HasPrefix(l.Value, "//")
	return Typo{Kind: TypoUnreadable, IntendedKind: Unreadable}, !isRecord
}

// isPlausibleValue reports whether value, which follows a key without a colon, is a value for kind
// and not prose such as "Allow Google to crawl".
func isPlausibleValue(kind Kind, value string) bool {
	oneWord := value != "" && !strings.ContainsAny(value, " \t")
	switch kind {
	case Allow, Disallow, Noindex, Nofollow:
		return oneWord && !strings.Contains(value, ":") || value == "" || IsPattern(value) || IsAbsoluteURL(value)
	case UserAgent:
		return oneWord || nameListPattern.MatchString(value)
	case ContentSignal, ContentUsage:
		return strings.Contains(value, "=")
	}
	return oneWord && strings.ContainsAny(value, "./0123456789")
}

var dropSeparators = strings.NewReplacer("-", "", "_", "", " ", "", ".", "")

// NormalizeName returns a key or a name in lower case and without separators.
func NormalizeName(name string) string { return dropSeparators.Replace(FoldName(name)) }

// maxEditDistance is the largest edit distance at which a misspelled key is still unambiguous.
// Short and rare keys are too close to other words.
var maxEditDistance = map[Kind]int{
	UserAgent: 2, Disallow: 2, Allow: 1, Sitemap: 1,
	CrawlDelay: 2, ContentSignal: 2, ContentUsage: 1, License: 1,
}

type normalizedKey struct {
	kind Kind
	key  string
}

var listNormalizedKeys = sync.OnceValue(func() []normalizedKey {
	var all []normalizedKey
	for _, kind := range listDirectives() {
		all = append(all, normalizedKey{kind: kind, key: NormalizeName(kind.Key())})
	}
	return all
})

// GuessDirective returns the directive of which key is an unambiguous misspelling, or Unknown.
func GuessDirective(key string) Kind {
	key = NormalizeName(key)
	switch key {
	case "allowed":
		return Allow
	case "disavow": // a distinct SEO term
		return Unknown
	}
	for _, directive := range listNormalizedKeys() {
		kind, directiveKey := directive.kind, directive.key
		// "Dallow" and "Sallow" are close to both Allow and Disallow, which must never be confused.
		if kind.IsRule() && (len(key) < len(directiveKey)-1 || !strings.HasPrefix(key, directiveKey[:1]) && key != "isallow") {
			continue
		}
		maxDistance := maxEditDistance[kind]
		lengthDifference := max(len(key)-len(directiveKey), len(directiveKey)-len(key))
		if key == directiveKey || maxDistance > 0 && lengthDifference <= maxDistance && edlib.OSADamerauLevenshteinDistance(key, directiveKey) <= maxDistance {
			return kind
		}
	}
	return Unknown
}

// embeddedDirective matches a key and its colon inside a value. After a space any directive
// matches. Without a space it must be "User-agent" or capitalized, since a path may end in a word
// such as "allow".
var embeddedDirective = regexp.MustCompile(
	`(?i:[\s,;]*\s((?:dis)?allow|sitemap|crawl-delay|content-signal|content-usage|noindex) ?:)|(?i:[\s,;]*(user-agent) ?:)|(Disallow|Allow|Sitemap|Crawl-[dD]elay):(\s|/|https?:)`)

func containsDirective(value string) bool {
	return strings.Contains(value, ":") && embeddedDirective.MatchString(" "+value)
}

// SplitDirectives returns the directives of a line that contains several because line endings are
// missing. It returns nil for any other line.
func SplitDirectives(l Line) []string {
	if !l.Kind.IsDirective() || !containsDirective(l.Value) {
		return nil
	}
	separated := embeddedDirective.ReplaceAllString(" "+l.Value, "\n$1$2$3:$4")
	return strings.Split(l.Key+":"+separated, "\n")
}

// IsCommentedRule reports whether line n is a rule that was commented out.
func (f *File) IsCommentedRule(n int) bool {
	if f.Kind(n, RFC) != Comment {
		return false
	}
	l := ParseLine(strings.TrimLeft(f.Line(n).Text, "# \t"))
	return l.Kind.IsRule() && (l.Value == "" || IsPattern(l.Value))
}
