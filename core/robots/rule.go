package robots

import "strings"

// rule is one compiled pattern. A line compiles to zero or more rules.
type rule struct {
	pattern      string // normalised; starts with "/"; no final "$", and no final "*"
	prefixLength int32  // the number of bytes of pattern before its first "*"
	rank         int32  // twice the written length, plus one for Allow; the highest rank takes precedence
	line         int32
	anchored     bool
}

// noMatch represents the absence of a matching rule: an Allow that every other rule outranks.
var noMatch = rule{pattern: "/", prefixLength: 1, rank: 1}

func (r *rule) allows() bool      { return r.rank&1 == 1 }
func (r *rule) hasWildcard() bool { return int(r.prefixLength) < len(r.pattern) }
func (r *rule) prefix() string    { return r.pattern[:r.prefixLength] }

// computeRequiredBytes returns the bytes that every path matched by r contains.
func (r *rule) computeRequiredBytes() byteSet { return newByteSet(r.pattern) &^ byteBit['*'] }

func (r *rule) outranks(other *rule) bool {
	return r.rank > other.rank || r.rank == other.rank && r.line < other.line
}

func (r *rule) decision() Decision { return Decision{Allowed: r.allows(), Line: int(r.line)} }

func (r *rule) matches(path string) bool {
	return strings.HasPrefix(path, r.prefix()) && r.matchesTail(path[r.prefixLength:])
}

// matchesTail matches rest, the path after the literal prefix. Matching each literal at its first
// occurrence is sufficient, so there is no backtracking.
func (r *rule) matchesTail(rest string) bool {
	if !r.hasWildcard() {
		return !r.anchored || rest == ""
	}
	literals := r.pattern[r.prefixLength+1:]
	for {
		end := strings.IndexByte(literals, '*')
		if end < 0 {
			break
		}
		offset := strings.Index(rest, literals[:end])
		if offset < 0 {
			return false
		}
		rest, literals = rest[offset+end:], literals[end+1:]
	}
	if r.anchored {
		return strings.HasSuffix(rest, literals)
	}
	return strings.Contains(rest, literals)
}

var (
	escapeSeparators = strings.NewReplacer(":", "%3A", "/", "%2F")
	rawSeparators    = strings.NewReplacer("%3A", ":", "%2F", "/")
)

// appendRules compiles the value of one Allow or Disallow line, and appends the result to rules.
func appendRules(rules []rule, value string, allow bool, line int, dialect Dialect) []rule {
	if value == "" || value[0] != '/' && value[0] != '*' {
		return rules // every path starts with a slash, so this matches none
	}
	r := rule{line: int32(line)}
	value, r.anchored = strings.CutSuffix(value, "$")
	found, form := classifyBytes(value), rfcPattern
	if dialect == Google {
		form = googlePattern
	}
	if found&form != 0 {
		value = normalizeEscapes(value, form)
	}
	r.rank = computeRank(len(value), r.anchored, allow)
	if found&star == 0 {
		r.pattern, r.prefixLength = value, int32(len(value))
		rules = append(rules, r)
	} else {
		rules = appendPattern(rules, r, value)
	}

	switch {
	case dialect == RFC && found&query != 0:
		// RFC 9309, figure 4: in a query, ":" and "/" equal their escapes.
		path, params, _ := strings.Cut(value, "?")
		if strings.ContainsAny(params, ":/") {
			rules = appendPattern(rules, r, path+"?"+escapeSeparators.Replace(params))
		}
		if strings.Contains(params, "%3A") || strings.Contains(params, "%2F") {
			rules = appendPattern(rules, r, path+"?"+rawSeparators.Replace(params))
		}
	case dialect == Google && allow:
		// In Google's dialect, allowing a directory's index page also allows the directory's URL.
		if directory, found := CutIndexPage(value); found {
			r.anchored, r.rank = true, computeRank(len(directory), true, allow)
			rules = appendPattern(rules, r, directory)
		}
	}
	return rules
}

// CutIndexPage returns the directory of a pattern for an index page, with its final slash.
func CutIndexPage(pattern string) (directory string, found bool) {
	before, name, found := strings.CutLast(pattern, "/")
	if !found || !strings.HasPrefix(name, "index.htm") {
		return "", false
	}
	return pattern[:len(before)+1], true
}

func computeRank(length int, anchored, allow bool) int32 {
	if anchored {
		length++
	}
	if allow {
		return int32(2*length + 1)
	}
	return int32(2 * length)
}

// appendPattern appends r with pattern, normalized as rule.pattern requires.
func appendPattern(rules []rule, r rule, pattern string) []rule {
	for strings.Contains(pattern, "**") {
		pattern = strings.ReplaceAll(pattern, "**", "*")
	}
	if pattern[0] == '*' {
		// A leading wildcard matches either the path's first slash or the empty string.
		if strings.HasPrefix(pattern, "*/") {
			rules = appendPattern(rules, r, pattern[1:])
		}
		pattern = "/" + pattern
	}
	if trimmed, ok := strings.CutSuffix(pattern, "*"); ok {
		pattern, r.anchored = trimmed, false
	}
	r.pattern, r.prefixLength = pattern, int32(findByte(pattern, 0, '*'))
	return append(rules, r)
}
