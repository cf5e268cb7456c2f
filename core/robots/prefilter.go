package robots

// A prefilter excludes most rules for a path without reading their patterns. It is much cheaper to
// build than an index, which suits files of typical size.
type prefilter struct {
	entries []prefilterEntry // one for each rule, by bucket
	// Bucket b is entries[starts[b]:starts[b+1]].
	starts [anyBucket + 2]int32
}

// prefilterEntry holds necessary conditions for a path to match one rule.
type prefilterEntry struct {
	packedPrefix, mask uint64  // the required prefix of the path
	requiredBytes      byteSet // set only for a wildcard rule
	ruleIndex          int32
}

// anyBucket holds the rules whose literal prefix is only "/".
const anyBucket = 32

// computeBucket returns the bucket of a path or prefix, from the byte after its first slash.
func computeBucket(prefix string) int {
	if len(prefix) < 2 {
		return anyBucket
	}
	return int(prefix[1] % anyBucket)
}

func newPrefilter(rules []rule) *prefilter {
	s := &prefilter{entries: make([]prefilterEntry, len(rules))}
	for i := range rules {
		s.starts[computeBucket(rules[i].prefix())]++
	}
	for b := range anyBucket + 1 {
		s.starts[b+1] += s.starts[b]
	}
	// Each start is now its bucket's end, and moves down as the bucket fills.
	for i := len(rules) - 1; i >= 0; i-- {
		r := &rules[i]
		start := &s.starts[computeBucket(r.prefix())]
		*start--
		m := &s.entries[*start]
		m.ruleIndex, m.packedPrefix, m.mask = int32(i), packPrefix(r.prefix()), ^(^uint64(0) >> (8 * (r.prefixLength - 1)))
		if r.hasWildcard() {
			m.requiredBytes = r.computeRequiredBytes()
		}
	}
	return s
}

// findMatch tries the rules that pass the prefilter, and returns the cost in rules tried.
func (s *prefilter) findMatch(c *matchState, rules []rule) (cost int) {
	missingBytes := ^c.pathBytes
	anyEntries := s.entries[s.starts[anyBucket]:]
	for i := range anyEntries {
		if m := &anyEntries[i]; m.requiredBytes&missingBytes == 0 {
			cost++
			c.tryRule(&rules[m.ruleIndex])
		}
	}
	var bucketEntries []prefilterEntry
	if b := computeBucket(c.path); b != anyBucket {
		bucketEntries = s.entries[s.starts[b]:s.starts[b+1]]
	}
	if len(bucketEntries) > 0 {
		packedPath := packPrefix(c.path)
		for i := range bucketEntries {
			if m := &bucketEntries[i]; packedPath&m.mask == m.packedPrefix && m.requiredBytes&missingBytes == 0 {
				cost++
				c.tryRule(&rules[m.ruleIndex])
			}
		}
	}
	return cost + (len(anyEntries)+len(bucketEntries))/prefilterEntriesPerTry
}
