package robots

import "sort"

// Wildcard is the name of the group for crawlers that no other group names.
const Wildcard = "*"

// Group is a sequence of User-agent lines and the rules after it. Only a rule ends the sequence:
// blank lines, Crawl-delay and Sitemap do not.
type Group struct {
	FirstLine         int // its first User-agent line
	LastUserAgentLine int // its last User-agent line
	FirstRuleLine     int // 0 for a last group that has no rule
	LastRuleLine      int
	EndLine           int // the next group's first line, or one past the file's last
}

// Groups returns the file's groups in order. The caller must not change them.
func (f *File) Groups(r Dialect) []Group {
	if groups := f.groups.Load(); groups != nil {
		return groups[r]
	}
	var groups [2][]Group
	for _, dialect := range Dialects {
		next := 0
		for i, n := range f.userAgentLines {
			if int(n) >= next && f.Kind(int(n), dialect) == UserAgent {
				g := f.findEnclosingGroup(i, dialect)
				groups[dialect], next = append(groups[dialect], g), g.EndLine
			}
		}
	}
	f.groups.Store(&groups)
	return groups[r]
}

// findEnclosingGroup returns the group that contains the line f.userAgentLines[i].
func (f *File) findEnclosingGroup(i int, r Dialect) Group {
	line := int(f.userAgentLines[i])
	g := Group{FirstLine: line, LastUserAgentLine: line, EndLine: len(f.records) + 1}
	for n := line - 1; n >= int(f.userAgentLines[0]) && !f.Kind(n, r).IsRule(); n-- {
		if f.Kind(n, r) == UserAgent {
			g.FirstLine = n
		}
	}
	for n := line + 1; n < g.EndLine && g.FirstRuleLine == 0; n++ {
		switch kind := f.Kind(n, r); {
		case kind == UserAgent:
			g.LastUserAgentLine = n
		case kind.IsRule():
			g.FirstRuleLine = n
		}
	}
	if g.FirstRuleLine == 0 {
		return g
	}
	for _, n := range f.userAgentLines[i+1:] {
		if int(n) > g.FirstRuleLine && f.Kind(int(n), r) == UserAgent {
			g.EndLine = int(n)
			break
		}
	}
	g.LastRuleLine = g.EndLine - 1
	for !f.Kind(g.LastRuleLine, r).IsRule() {
		g.LastRuleLine--
	}
	return g
}

// FindGroupAt returns the group that contains line n, or false if n precedes all groups.
func (f *File) FindGroupAt(n int, r Dialect) (Group, bool) {
	groups := f.Groups(r)
	i := sort.Search(len(groups), func(i int) bool { return groups[i].FirstLine > n })
	if i == 0 {
		return Group{}, false
	}
	return groups[i-1], true
}

// ListUserAgentLines returns the User-agent lines of a group.
func (f *File) ListUserAgentLines(g Group, r Dialect) []int {
	var lines []int
	for n := g.FirstLine; n <= g.LastUserAgentLine; n++ {
		if f.Kind(n, r) == UserAgent {
			lines = append(lines, n)
		}
	}
	return lines
}

// ListAgentNames returns the distinct names that select a group, in file order and as first
// written.
func (f *File) ListAgentNames(r Dialect) []string {
	var names []string
	seen := map[string]bool{"": true}
	for _, n := range f.userAgentLines {
		token, whole := f.parseAgentNamesAt(int(n), r)
		for _, name := range [...]string{whole, token} {
			if key := FoldName(name); !seen[key] {
				seen[key] = true
				names = append(names, name)
			}
		}
	}
	return names
}

// parseAgentNamesAt is ParseAgentNames for line n. It returns "" unless n is a User-agent line.
func (f *File) parseAgentNamesAt(n int, r Dialect) (token, whole string) {
	if f.Kind(n, r) != UserAgent {
		return "", ""
	}
	return ParseAgentNames(f.Value(n, r), r)
}

// ParseAgentNames returns the names that a User-agent value matches: its leading token and, in the
// RFC dialect, the whole value if that is longer. Either may be empty.
func ParseAgentNames(value string, r Dialect) (token, whole string) {
	if value != "" && value[0] == '*' && (len(value) == 1 || isSpace(value[1])) {
		return Wildcard, ""
	}
	n := 0
	for n < len(value) && isTokenByte[r][value[n]] {
		n++
	}
	if r == Google || n == len(value) {
		return value[:n], ""
	}
	return value[:n], value
}

// isTokenByte marks, for each dialect, the bytes that a user-agent token may contain.
var isTokenByte = func() (in [2][256]bool) {
	for i := range 256 {
		c := byte(i)
		in[Google][c] = isLetter(c) || c == '_' || c == '-'
		in[RFC][c] = in[Google][c] || isDigit(c) || c == '.'
	}
	return in
}()

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
