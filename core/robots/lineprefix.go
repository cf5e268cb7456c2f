package robots

import "strings"

// A linePrefix is a common start of a line: a case-insensitive key with its colon, a #, or a line
// ending. It is compared as two masked integers, regardless of its length.
type linePrefix struct {
	expected, mask [2]uint64
	kinds          [2]Kind
	valueOffset    uint8
}

const maxLinePrefixLength = 16

func (o *linePrefix) matches(first, second uint64) bool {
	return first&o.mask[0] == o.expected[0] && second&o.mask[1] == o.expected[1]
}

// linePrefixes maps a byte to the most common linePrefix that starts with it.
var linePrefixes = func() (table [256]*linePrefix) {
	for _, s := range []string{"\n", "\r", "#", "User-agent:", "Allow:", "Disallow:", "Sitemap:", "Crawl-delay:", "Host:", "Noindex:"} {
		l := ParseLine(strings.TrimSpace(s))
		o := &linePrefix{kinds: [2]Kind{RFC: l.Kind, Google: l.GoogleKind}, valueOffset: uint8(l.ValueSpan.Start)}
		for i, c := range []byte(s) {
			mask := byte(0xFF)
			if isLetter(c) {
				mask &^= 'a' - 'A'
			}
			o.mask[i/8] |= uint64(mask) << (i % 8 * 8)
			o.expected[i/8] |= uint64(c&mask) << (i % 8 * 8)
		}
		table[s[0]], table[lowercaseTable[s[0]]] = o, o
	}
	return table
}()
