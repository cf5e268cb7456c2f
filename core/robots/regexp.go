package robots

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// The matcher normalizes a URL and then compares bytes. A web server cannot normalize, so these
// expressions list every encoding instead.

// A RegexpSyntax is the kind of engine that will run an expression.
type RegexpSyntax uint8

// The engines.
const (
	RE2  RegexpSyntax = iota // matches UTF-8, and has no lookaround
	PCRE                     // matches bytes, and backtracks
)

// ErrTooComplex reports a pattern that would need more than maxRegexps expressions.
var ErrTooComplex = errors.New("the pattern's wildcards and escapes need more than 256 regular expressions")

// maxRegexps limits the expressions for one rule. Nearly all rules need only one.
const maxRegexps = 256

// BuildRegexps returns expressions of which at least one matches the start of a raw request target
// if and only if the rule matches that URL. They contain no "^", capture group, quote or
// whitespace, and run in time linear in the target's length.
//
// They are exact for a target in which each "%" starts an escape or is followed by neither a hex
// digit nor a "%". An unescaped non-ASCII character is matched only by a pattern that contains all
// of its bytes.
func (r RankedRule) BuildRegexps(syntax RegexpSyntax) ([]string, error) {
	w := regexpWriter{encodingTable: encodingTables[r.dialect](), syntax: syntax}
	variants, err := joinSharedEscapes(r.SplitLiterals())
	if err != nil {
		return nil, err
	}
	expressions := make([]string, len(variants))
	for i, literals := range variants {
		expressions[i] = w.formatPattern(literals, r.Anchored)
	}
	return expressions, nil
}

// joinSharedEscapes returns literals, plus each variant that joins two literals that could match
// inside one escape, as those of /*2*0 do in /a%20b. No match then needs two literals to share an
// escape.
func joinSharedEscapes(literals []string) ([][]string, error) {
	variants := [][]string{{literals[0]}}
	for _, literal := range literals[1:] {
		for i, before := range variants {
			last := len(before) - 1
			for _, between := range listEscapeFillers(before[last], literal) {
				variants = append(variants, append(slices.Clone(before[:last]), before[last]+between+literal))
			}
			variants[i] = append(before, literal)
		}
		if len(variants) > maxRegexps {
			return nil, ErrTooComplex
		}
	}
	return variants, nil
}

// listEscapeFillers lists the strings that a wildcard can match when the literals before and after
// it share one escape.
func listEscapeFillers(before, after string) []string {
	_, partial := cutPartialEscape(before)
	switch {
	case partial == "%" && isUpperHex(after[0]):
		return append(strings.Split(upperHex, ""), "")
	case partial != "", len(before) == 1 && isUpperHex(before[0]) && isUpperHex(after[0]):
		return []string{""}
	}
	return nil
}

// cutPartialEscape splits a trailing "%" or "%X" from literal.
func cutPartialEscape(literal string) (whole, partial string) {
	n := len(literal)
	switch {
	case n >= 1 && literal[n-1] == '%':
		return literal[:n-1], literal[n-1:]
	case n >= 2 && literal[n-2] == '%' && isUpperHex(literal[n-1]):
		return literal[:n-2], literal[n-2:]
	}
	return literal, ""
}

type regexpWriter struct {
	*encodingTable
	syntax RegexpSyntax
}

const (
	hexClass = "0-9A-Fa-f"
	// These end a wildcard at any position except inside an escape.
	pcreBoundary = "(?<!%)(?<!%[" + hexClass + "])"
	re2Wildcard  = "(?:.*[^%" + hexClass + "]|(?:.*[^%])?[" + hexClass + "])?"
)

func (w regexpWriter) formatPattern(literals []string, anchored bool) string {
	var out strings.Builder
	for i, literal := range literals {
		endsURL := anchored && i == len(literals)-1
		if i == 0 {
			out.WriteString(w.formatLiteral(literal, endsURL))
			continue
		}
		// Matching the first occurrence of a literal is sufficient, so an atomic group prevents
		// backtracking.
		if w.syntax == PCRE {
			out.WriteString("(?>" + w.formatWildcard(literal) + w.formatAfterWildcard(literal, endsURL) + ")")
		} else {
			out.WriteString(w.formatWildcard(literal) + w.formatAfterWildcard(literal, endsURL))
		}
	}
	return out.String()
}

func (w regexpWriter) formatWildcard(nextLiteral string) string {
	couldStartInEscape := isHex(nextLiteral[0])
	switch {
	case w.syntax == PCRE && couldStartInEscape:
		return ".*?" + pcreBoundary
	case w.syntax == PCRE:
		return ".*?"
	case couldStartInEscape:
		return re2Wildcard
	}
	return ".*"
}

// formatAfterWildcard returns an expression for a literal whose leading hex digits may belong to an
// escape. The alternative that starts earliest in the normal form comes first.
func (w regexpWriter) formatAfterWildcard(literal string, endsURL bool) string {
	if !isUpperHex(literal[0]) {
		return w.formatLiteral(literal, endsURL)
	}
	first := decodeHexDigit(literal[0])
	inEscape := func(c byte) bool { return c&15 == first || len(literal) == 1 && !endsURL && c>>4 == first }
	var alternatives []string
	if len(literal) > 1 && isUpperHex(literal[1]) {
		both := first<<4 | decodeHexDigit(literal[1])
		if w.staysEscaped[both] {
			alternatives = append(alternatives, w.formatEscapes(func(c byte) bool { return c == both })+w.formatLiteral(literal[2:], endsURL))
		}
	}
	alternatives = append(alternatives, formatAlternation(w.formatEscapes(inEscape), w.formatLiteral(literal[:1], false))+w.formatLiteral(literal[1:], endsURL))
	return formatAlternation(alternatives...)
}

// formatLiteral returns an expression for every encoding of literal.
func (w regexpWriter) formatLiteral(literal string, endsURL bool) string {
	if endsURL {
		return w.formatOctets(literal) + "$"
	}
	whole, partial := cutPartialEscape(literal)
	if partial == "" {
		return w.formatOctets(whole)
	}
	const notHexDigit = "(?:[^" + hexClass + "]|$)"
	if partial == "%" {
		return w.formatOctets(whole) + formatAlternation(w.formatEscapes(func(byte) bool { return true }), "%"+notHexDigit)
	}
	high := decodeHexDigit(partial[1])
	return w.formatOctets(whole) + formatAlternation(w.formatEscapes(func(c byte) bool { return c>>4 == high }), partial+notHexDigit)
}

func (w regexpWriter) formatOctets(text string) string {
	var out strings.Builder
	for text != "" {
		if character := decodeEscapedRune(text); character != "" {
			out.WriteString(w.formatNonASCII(character))
			text = text[3*len(character):]
			continue
		}
		c, width := decodeOctet(text, 0)
		out.WriteString(w.formatOctet(c, text[:width]))
		text = text[width:]
	}
	return out.String()
}

// formatOctet returns an expression for the encodings of c whose normal form is normal.
func (w regexpWriter) formatOctet(c byte, normal string) string {
	var alternatives []string
	if w.raw[c] == normal {
		alternatives = append(alternatives, quoteByte(c))
	}
	if w.escaped[c] == normal {
		alternatives = append(alternatives, formatEscape(c))
	}
	return formatAlternation(alternatives...)
}

// decodeEscapedRune decodes the escaped non-ASCII character at the start of text, or returns "".
func decodeEscapedRune(text string) string {
	var octets []byte
	for i := 0; i < len(text) && !utf8.FullRune(octets); i += 3 {
		c, width := decodeOctet(text, i)
		if width == 1 || c < utf8.RuneSelf {
			return ""
		}
		octets = append(octets, c)
	}
	if !utf8.Valid(octets) {
		return ""
	}
	return string(octets)
}

func (w regexpWriter) formatNonASCII(character string) string {
	var escaped, raw string
	for _, c := range []byte(character) {
		escaped += formatEscape(c)
		raw += quoteByte(c)
	}
	if w.syntax == RE2 {
		raw = fmt.Sprintf(`\x{%X}`, []rune(character)[0])
	}
	return formatAlternation(escaped, raw)
}
