package robots

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// encodingTable holds the normal form of each raw and escaped byte of a URL, in one dialect.
type encodingTable struct {
	raw          [256]string // "" for whitespace or a non-ASCII byte
	escaped      [256]string
	staysEscaped [256]bool
}

var encodingTables = [...]func() *encodingTable{
	RFC:    sync.OnceValue(func() *encodingTable { return newEncodingTable(rfcPath) }),
	Google: sync.OnceValue(func() *encodingTable { return newEncodingTable(requestPath) }),
}

func newEncodingTable(form byteClassSet) *encodingTable {
	s := &encodingTable{}
	for c := range 256 {
		if c < utf8.RuneSelf && byteClass[c] != blank {
			s.raw[c] = normalizeEscapes(string(rune(c)), form)
		}
		s.escaped[c] = normalizeEscapes(fmt.Sprintf("%%%02X", c), form)
		s.staysEscaped[c] = len(s.escaped[c]) > 1
	}
	return s
}

// formatEscapes returns an expression for the bytes that satisfy predicate and are escaped in the
// normal form.
func (s *encodingTable) formatEscapes(predicate func(c byte) bool) string {
	// High digits with the same set of low digits share one alternative.
	var highs, lows, raw []string
	for high := range byte(16) {
		var low strings.Builder
		for digit := range byte(16) {
			c := high<<4 | digit
			if s.staysEscaped[c] && predicate(c) {
				low.WriteString(encodeHexDigit(digit))
				if len(s.raw[c]) > 1 {
					raw = append(raw, quoteByte(c))
				}
			}
		}
		if i := slices.Index(lows, low.String()); i >= 0 {
			highs[i] += encodeHexDigit(high)
		} else if low.String() != "" {
			highs = append(highs, encodeHexDigit(high))
			lows = append(lows, low.String())
		}
	}
	var alternatives []string
	for i := range highs {
		alternatives = append(alternatives, "%"+formatHexClass(highs[i])+formatHexClass(lows[i]))
	}
	return formatAlternation(append(alternatives, raw...)...)
}

const upperHex = "0123456789ABCDEF"

func encodeHexDigit(value byte) string { return upperHex[value : value+1] }

func isUpperHex(c byte) bool { return strings.IndexByte(upperHex, c) >= 0 }

// formatHexClass returns a case-insensitive character class for the uppercase hex digits in digits.
func formatHexClass(digits string) string {
	if digits == upperHex {
		return "[" + hexClass + "]"
	}
	digits += strings.ToLower(strings.TrimLeft(digits, "0123456789"))
	if len(digits) == 1 {
		return digits
	}
	return "[" + digits + "]"
}

func formatEscape(c byte) string {
	return "%" + formatHexClass(encodeHexDigit(c>>4)) + formatHexClass(encodeHexDigit(c&15))
}

// quoteByte returns an expression for c that has no character special to a server configuration
// file.
func quoteByte(c byte) string {
	switch {
	case isLetter(c) || isDigit(c) || strings.IndexByte("/-_~=&%,:@!", c) >= 0:
		return string(rune(c))
	case strings.IndexByte(".?+()", c) >= 0:
		return `\` + string(rune(c))
	}
	return fmt.Sprintf(`\x%02X`, c)
}

func formatAlternation(alternatives ...string) string {
	switch len(alternatives) {
	case 0:
		return "$." // never matches
	case 1:
		return alternatives[0]
	}
	return "(?:" + strings.Join(alternatives, "|") + ")"
}
