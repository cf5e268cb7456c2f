package robots

// decideFromText computes a matcher's first decision. It compiles only the rules that might match
// path, and caches none.
func (m *Matcher) decideFromText(path string, pathBytes byteSet) Decision {
	f, best := m.file, noMatch
	var buffer [4]rule
	for _, g := range m.groups {
		n := m.findNextCandidate(g.FirstRuleLine, g.LastRuleLine, path, pathBytes)
		for n != 0 {
			allow := f.Kind(n, m.dialect) == Allow
			for _, r := range appendRules(buffer[:0], f.Value(n, m.dialect), allow, n, m.dialect) {
				if r.outranks(&best) && r.matches(path) {
					best = r
				}
			}
			n = m.findNextCandidate(n+1, g.LastRuleLine, path, pathBytes)
		}
	}
	return best.decision()
}

// findNextCandidate returns the first rule line from first to last that might match path, or 0.
func (m *Matcher) findNextCandidate(first, last int, path string, pathBytes byteSet) int {
	text, records := m.file.text, m.file.records[:last]
	for i := max(first-1, 0); i < len(records); i++ {
		rec := &records[i]
		kind := rec.kinds[m.dialect]
		value := rec.sliceFromValue(text)
		switch {
		case !kind.IsRule():
		case rec.hasStoredValue:
			return i + 1
		case hasPrefixMismatch(value, path):
		case kind == Allow && m.dialect == Google:
			return i + 1 // an Allow for an index page also matches its directory, which has fewer bytes
		case !hasByteOutside(value, pathBytes):
			return i + 1
		}
	}
	return 0
}

// hasPrefixMismatch reports whether the raw value differs from path before the first byte that
// normalization or a wildcard could affect.
func hasPrefixMismatch(value, path string) bool {
	// The byte after the first slash excludes most rules.
	if len(value) > 1 && len(path) > 1 && value[0] == '/' && value[1] != path[1] {
		return byteClass[value[1]] == 0
	}
	for i := 0; i < len(value) && i < len(path) && byteClass[value[i]] == 0; i++ {
		if value[i] != path[i] {
			return true
		}
	}
	return false
}

// hasByteOutside reports whether the raw value has a byte that is not in pathBytes, before the
// first byte that normalization could affect. A colon is exempt: it may match its escape.
func hasByteOutside(value string, pathBytes byteSet) bool {
	for i := 0; i < len(value) && byteClass[value[i]]&^(star|query) == 0; i++ {
		if c := value[i]; byteBit[c]&pathBytes == 0 && c != '*' && c != ':' {
			return true
		}
	}
	return false
}
