package robots

// A byteClassSet is a set of byte classes. As a normal form, it holds the classes that the form
// rewrites.
type byteClassSet uint8

const (
	percent  byteClassSet = 1 << iota // hex is upper-cased
	nonASCII                          // escaped
	blank                             // spaces and controls are escaped
	dollar                            // escaped, and unreserved escapes are decoded
	star                              // escaped
	query                             // only marks a "?"
	fragment                          // only marks a "#"

	googlePattern = percent | nonASCII
	requestPath   = googlePattern | blank
	rfcPattern    = requestPath | dollar
	rfcPath       = rfcPattern | star
)

var byteClass = func() (class [256]byteClassSet) {
	for c := range class {
		switch {
		case c >= 0x80:
			class[c] = nonASCII
		case c <= ' ' || c == 0x7F:
			class[c] = blank
		}
	}
	class['%'], class['$'], class['*'], class['?'], class['#'] = percent, dollar, star, query, fragment
	return class
}()

// classifyBytes returns the union of the classes of the bytes of s. For most strings it is empty,
// and s is already normalized.
func classifyBytes(s string) (found byteClassSet) {
	for ; len(s) >= 4; s = s[4:] {
		found |= byteClass[s[0]] | byteClass[s[1]] | byteClass[s[2]] | byteClass[s[3]]
	}
	for i := range len(s) {
		found |= byteClass[s[i]]
	}
	return found
}

// normalizeEscapes returns s in the normal form that form selects. It is idempotent.
func normalizeEscapes(s string, form byteClassSet) string {
	decode := form&dollar != 0
	out := make([]byte, 0, 128)
	copied := 0 // s is copied only once something in it changes
	for i := 0; i < len(s); {
		if byteClass[s[i]]&form == 0 {
			i++
			continue
		}
		start := i
		c, width := decodeOctet(s, i)
		i += width
		var escape bool
		switch {
		case width > 1:
			escape = !decode || !isUnreserved(c)
		case c == '%':
			// A stray % is kept, unless decoding the bytes after it would form a new escape.
			escape = decode && startsWithHexPair(s[i:])
		default:
			escape = true
		}
		high, low := upperHex[c>>4], upperHex[c&15]
		isNormalizedEscape := escape && width > 1 && s[start+1] == high && s[start+2] == low
		if isNormalizedEscape || !escape && width == 1 {
			continue
		}
		out, copied = append(out, s[copied:start]...), i
		if escape {
			out = append(out, '%', high, low)
		} else {
			out = append(out, c)
		}
	}
	if copied == 0 {
		return s
	}
	return string(append(out, s[copied:]...))
}

// decodeOctet decodes the byte or the %XX escape at s[i].
func decodeOctet(s string, i int) (c byte, width int) {
	if s[i] == '%' && i+2 < len(s) && isHex(s[i+1]) && isHex(s[i+2]) {
		return decodeHexDigit(s[i+1])<<4 | decodeHexDigit(s[i+2]), 3
	}
	return s[i], 1
}

func startsWithHexPair(s string) bool {
	for range 2 {
		if s == "" {
			return false
		}
		c, width := decodeOctet(s, 0)
		if !isHex(c) {
			return false
		}
		s = s[width:]
	}
	return true
}

func isHex(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }

func decodeHexDigit(c byte) byte {
	if isDigit(c) {
		return c - '0'
	}
	return c | 0x20 - 'a' + 10
}

func isUnreserved(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '-' || c == '.' || c == '_' || c == '~'
}
