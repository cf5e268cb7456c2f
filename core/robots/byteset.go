package robots

// A byteSet is an approximate set of the bytes in a string. A rule cannot match a path that lacks
// one of its bytes, which excludes most wildcard rules.
type byteSet uint64

// byteBit assigns a separate bit to each lowercase letter, digit and common punctuation character.
// Uppercase letters share one bit, and bytes that a URL must escape share the bit of the space.
var byteBit = func() (bits [256]byteSet) {
	for c := range bits {
		switch {
		case byteClass[c]&(blank|nonASCII) != 0:
			bits[c] = 1
		case c < '@':
			bits[c] = 1 << (c - ' ')
		case c <= 'Z':
			bits[c] = 1 << 32
		default:
			bits[c] = 1 << (32 + c%32)
		}
	}
	return bits
}()

func newByteSet(s string) (set byteSet) {
	if len(s) < 8 {
		for i := range len(s) {
			set |= byteBit[s[i]]
		}
		return set
	}
	// The last eight bytes may overlap the rest, which avoids a second loop.
	set = newByteSet8(s[len(s)-8:])
	for ; len(s) > 8; s = s[8:] {
		set |= newByteSet8(s)
	}
	return set
}

func newByteSet8(s string) byteSet {
	_ = s[7]
	return byteBit[s[0]] | byteBit[s[1]] | byteBit[s[2]] | byteBit[s[3]] |
		byteBit[s[4]] | byteBit[s[5]] | byteBit[s[6]] | byteBit[s[7]]
}
