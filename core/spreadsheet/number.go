package spreadsheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"robotsmith/core/fileio"
)

// Decimal is a decimal separator.
type Decimal byte

// The decimal separators. If one is the decimal separator, the other is the thousands separator.
const (
	DecimalUnknown Decimal = 0
	DecimalPoint   Decimal = '.'
	DecimalComma   Decimal = ','
)

// ToOpposite returns the other separator.
func (d Decimal) ToOpposite() Decimal {
	if d == DecimalPoint {
		return DecimalComma
	}
	return DecimalPoint
}

// A Number is a parsed numeric cell, with what its text implies about separators.
type Number struct {
	Value   float64
	Decimal Decimal // the decimal separator that the text implies, if any
	// AmbiguousSeparator is the separator in a number such as "1,234". Value treats it as a
	// thousands separator, and must be divided by 1000 if it is the decimal separator.
	AmbiguousSeparator Decimal
}

var (
	exponentPattern = regexp.MustCompile(`^\d+([.,]\d+)?[eE][+-]?\d+$`)
	emptyValues     = []string{"", "-", "–", "—", "n/a", "na", "null"}
	multipliers     = map[byte]float64{'k': 1e3, 'K': 1e3, 'M': 1e6}
)

// maxValue keeps any sum of values finite and sufficiently precise.
const maxValue = 1e15

// IsEmptyValue reports whether cell is a placeholder for a missing number.
func IsEmptyValue(cell string) bool { return slices.Contains(emptyValues, strings.ToLower(cell)) }

// ParseNumber parses a non-negative number with either decimal separator and any common digit
// grouping.
func ParseNumber(cell string) (Number, bool) {
	if IsDigits(cell) {
		integer, err := strconv.Atoi(cell)
		return Number{Value: float64(integer)}, err == nil && float64(integer) <= maxValue
	}
	text := cell
	if !fileio.IsGraphicASCII(cell) || strings.Contains(cell, "'") {
		text = strings.Map(dropGroupSpace, norm.NFKC.String(cell))
	}
	if text == "" {
		return Number{}, false
	}
	var n Number
	var ok bool
	switch multiplier := multipliers[text[len(text)-1]]; {
	case strings.ContainsAny(text, "eE") && exponentPattern.MatchString(text):
		value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		n, ok = Number{Value: value}, err == nil
	case multiplier > 0:
		n, ok = parseWithSeparators(text[:len(text)-1])
		ok = ok && n.AmbiguousSeparator == DecimalUnknown
		n.Value *= multiplier
	default:
		n, ok = parseWithSeparators(text)
	}
	return n, ok && n.Value <= maxValue
}

func dropGroupSpace(r rune) rune {
	if unicode.IsSpace(r) || r == '\'' || r == '’' {
		return -1
	}
	return r
}

// parseWithSeparators parses digits that may be separated by points and commas.
func parseWithSeparators(text string) (Number, bool) {
	last := strings.LastIndexAny(text, ".,")
	if last < 0 {
		value, err := strconv.ParseFloat(text, 64)
		return Number{Value: value}, err == nil && IsDigits(text)
	}
	separator := Decimal(text[last])
	integer, fraction := text[:last], text[last+1:]
	hasOtherSeparator := strings.IndexByte(integer, byte(separator.ToOpposite())) >= 0
	if !hasOtherSeparator && isGrouped(text) {
		value, err := strconv.ParseFloat(strings.ReplaceAll(text, string(separator), ""), 64)
		if IsDigits(integer) {
			return Number{Value: value, AmbiguousSeparator: separator}, err == nil
		}
		return Number{Value: value, Decimal: separator.ToOpposite()}, err == nil
	}
	if hasOtherSeparator && isGrouped(integer) {
		integer = strings.ReplaceAll(integer, string(separator.ToOpposite()), "")
	}
	value, err := strconv.ParseFloat(integer+"."+fraction, 64)
	return Number{Value: value, Decimal: separator}, err == nil && IsDigits("0"+integer) && IsDigits(fraction)
}

// isGrouped reports whether text is an integer with thousands separators. It also accepts the
// Indian grouping by two digits.
func isGrouped(text string) bool {
	for groups := 0; ; groups++ {
		separator := strings.LastIndexAny(text, ".,")
		group := text[separator+1:]
		switch {
		case !IsDigits(group) || len(group) > 3:
			return false
		case separator < 0:
			return groups > 0 && group[0] != '0'
		case len(group) == 1 || len(group) == 2 && groups == 0:
			return false
		}
		text = text[:separator]
	}
}

// IsDigits reports whether s is a non-empty string of ASCII digits.
func IsDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

// DecimalVotes records the decimal separators that parsed numbers imply.
type DecimalVotes struct{ point, comma bool }

// Add records d, unless it is DecimalUnknown.
func (v *DecimalVotes) Add(d Decimal) {
	v.point = v.point || d == DecimalPoint
	v.comma = v.comma || d == DecimalComma
}

// FindConsensus returns the only separator recorded, or DecimalUnknown if there are none or both.
func (v *DecimalVotes) FindConsensus() Decimal {
	switch {
	case v.point == v.comma:
		return DecimalUnknown
	case v.point:
		return DecimalPoint
	}
	return DecimalComma
}
