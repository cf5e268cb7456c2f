package robots

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Characters that word processors, web pages and keyboard layouts substitute for ASCII.

const (
	noRune rune = -1 // strings.Map also drops a character that maps to it

	// garbledBOM is a byte-order mark that was read as Latin-1 and saved again.
	garbledBOM = "ï»¿"
)

// lookalikes maps Cyrillic letters and typographic marks to the ASCII characters that they
// resemble.
var lookalikes = map[rune]rune{
	'а': 'a', 'е': 'e', 'о': 'o', 'р': 'p', 'с': 'c', 'і': 'i', 'ѕ': 's', 'у': 'y', 'х': 'x',
	'А': 'A', 'В': 'B', 'С': 'C', 'Е': 'E', 'Н': 'H', 'О': 'O', 'Р': 'P', 'Т': 'T', 'Ѕ': 'S',
	'“': '"', '”': '"', '‘': '\'', '’': '\'', '−': '-', '∶': ':', '꞉': ':', '∗': '*', '⁄': '/', '∕': '/',
}

func isOutsidePrintableASCII(r rune) bool { return r > '~' || r < ' ' && r != '\t' }

// normalizeRune returns the ASCII character that r resembles, noRune if r is invisible, and
// otherwise r.
func normalizeRune(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case !isOutsidePrintableASCII(r):
		return r
	case unicode.In(r, unicode.Cf, unicode.Cc):
		return noRune
	case unicode.Is(unicode.Pd, r):
		return '-'
	case lookalikes[r] != 0:
		return lookalikes[r]
	}
	if narrow := width.LookupRune(r).Narrow(); narrow != 0 && !isOutsidePrintableASCII(narrow) && narrow != '#' {
		return narrow
	}
	return r
}

func isLookalike(r rune) bool { return isOutsidePrintableASCII(r) && normalizeRune(r) != r }

// findFirstLookalike returns the first lookalike in text, or noRune. It ignores curly quotes, since
// straight quotes would be equally invalid.
func findFirstLookalike(text string) rune {
	if strings.HasPrefix(text, garbledBOM) {
		return '\uFEFF'
	}
	for _, r := range text {
		if isLookalike(r) && !strings.ContainsRune(straightQuotes, normalizeRune(r)) {
			return r
		}
	}
	return noRune
}

// A normalizedPrefix is the start of a line, converted to ASCII.
type normalizedPrefix struct {
	text    string
	offsets []int // the offset in the line of each byte of text, and of its end
}

func normalizePrefix(line string) normalizedPrefix {
	const maxLength = 48
	var text []byte
	var offsets []int
	offset := len(line) - len(strings.TrimPrefix(line, garbledBOM))
	for offset < len(line) && len(text) < maxLength {
		r, size := utf8.DecodeRuneInString(line[offset:])
		if normalized := normalizeRune(r); normalized != noRune {
			text = append(text, byte(min(normalized, unicode.MaxASCII)))
			offsets = append(offsets, offset)
		}
		offset += size
	}
	return normalizedPrefix{text: string(text), offsets: append(offsets, offset)}
}

// normalizeValue returns the intended form of value, and the first character that it replaced. URLs
// may contain any script, so inside them it replaces only characters that are never typed
// deliberately.
func normalizeValue(kind Kind, value string) (string, rune) {
	if !utf8.ValidString(value) {
		// Saved as Latin-1, a non-breaking space is this one byte.
		if trimmed := strings.TrimSuffix(strings.TrimPrefix(value, "\xA0"), "\xA0"); !strings.ContainsFunc(trimmed, isOutsidePrintableASCII) {
			return strings.TrimSpace(trimmed), '\u00A0'
		}
		return value, noRune
	}
	isInvisible := func(r rune) bool { return normalizeRune(r) == ' ' || normalizeRune(r) == noRune }
	inner := strings.TrimLeftFunc(value, isInvisible)
	// A joiner at the end belongs to the word before it.
	inner = strings.TrimRightFunc(inner, func(r rune) bool { return isInvisible(r) && !unicode.Is(unicode.Join_Control, r) })
	before, after, _ := strings.Cut(value, inner)
	invalidRune := findFirstLookalike(before + after)
	isName := kind == UserAgent && !strings.ContainsFunc(strings.Map(normalizeRune, inner), isOutsidePrintableASCII)
	isKeywordValue := kind == CrawlDelay || kind == ContentSignal || kind == ContentUsage
	first := true
	corrected := strings.Map(func(r rune) rune {
		isLeading := first && (normalizeRune(r) == '/' || normalizeRune(r) == '*')
		first = false
		if !isLookalike(r) || !isName && !isKeywordValue && !isLeading && !strings.ContainsRune("\u2011\u200B\u2060\uFEFF\u00AD", r) {
			return r
		}
		if invalidRune == noRune {
			invalidRune = r
		}
		return normalizeRune(r)
	}, inner)
	return corrected, invalidRune
}

func describeRune(r rune) string {
	description := "an invisible character"
	switch normalized := normalizeRune(r); {
	case r == '\uFEFF':
		description = "a stray byte-order mark"
	case r == '\u00A0':
		description = "a non-breaking space"
	case normalized == ' ':
		description = "an unusual space"
	case normalized != noRune:
		description = "a character that only looks like “" + string(normalized) + "”"
	}
	return fmt.Sprintf("%s (%U)", description, r)
}
