package robots

import (
	"encoding/binary"
	"slices"
	"sync"
)

// Agent holds the parameters that select a crawler's groups.
type Agent struct {
	Token           string
	Fallbacks       []string // tried in order when no group names Token
	IgnoresWildcard bool
	Dialect         Dialect
}

// SelectionSource is the reason why a crawler's groups were selected.
type SelectionSource uint8

// The sources, in the order in which Select tries them.
const (
	SourceName SelectionSource = iota
	SourceFallback
	SourceWildcard
	SourceNone // no group applies, so everything is allowed
)

// Selection is the rules that apply to one crawler, and their source. Crawlers with the same groups
// and dialect share one Matcher.
type Selection struct {
	*Matcher
	Source SelectionSource
	Name   string // the name that selected the groups; "" with SourceNone
}

// selectionCache holds a file's state between calls of Select. The first call on a file allocates
// none of its maps.
type selectionCache struct {
	sync.Mutex
	lookupCount int
	byName      [2]map[string][]Group // by dialect and folded name
	first       Matcher
	matchers    map[string]*Matcher // all matchers except first, by dialect and groups
}

// maxLinearLookups is the number of linear scans after which the names are indexed in a map.
const maxLinearLookups = 8

// Select returns the groups that apply to a: all that name its token, or else those of its first
// named fallback, or else the "*" groups.
func (f *File) Select(a Agent) Selection {
	f.selectionCache.Lock()
	defer f.selectionCache.Unlock()
	var buffer [4]Group
	source, name, groups := f.findGroups(&a, buffer[:0])
	return Selection{Matcher: f.getOrCreateMatcher(groups, a.Dialect), Source: source, Name: name}
}

func (f *File) findGroups(a *Agent, buffer []Group) (SelectionSource, string, []Group) {
	if a.Token != Wildcard {
		if groups := f.findGroupsByName(a.Token, a.Dialect, buffer); len(groups) > 0 {
			return SourceName, a.Token, groups
		}
	}
	for _, name := range a.Fallbacks {
		if groups := f.findGroupsByName(name, a.Dialect, buffer); len(groups) > 0 {
			return SourceFallback, name, groups
		}
	}
	if !a.IgnoresWildcard {
		if groups := f.findGroupsByName(Wildcard, a.Dialect, buffer); len(groups) > 0 {
			return SourceWildcard, Wildcard, groups
		}
	}
	return SourceNone, "", nil
}

// findGroupsByName returns the groups that match name. It may store them in buffer.
func (f *File) findGroupsByName(name string, r Dialect, buffer []Group) []Group {
	s := &f.selectionCache
	s.lookupCount++
	if s.lookupCount > maxLinearLookups {
		if s.byName[r] == nil {
			s.byName[r] = f.indexGroupsByName(r)
		}
		return LookupName(s.byName[r], name)
	}
	groups, next := buffer, 0
	for i := f.findNextNameCandidate(0, name); i < len(f.userAgentLines); i = f.findNextNameCandidate(i+1, name) {
		n := int(f.userAgentLines[i])
		token, whole := f.parseAgentNamesAt(n, r)
		if n >= next && (equalFold(token, name) || equalFold(whole, name)) {
			g := f.findEnclosingGroup(i, r)
			groups, next = append(groups, g), g.EndLine
		}
	}
	return groups
}

// findNextNameCandidate returns the first index of f.userAgentLines, from i on, whose value may
// start with name, or len(f.userAgentLines) if there is none.
func (f *File) findNextNameCandidate(i int, name string) int {
	if name == "" {
		return len(f.userAgentLines)
	}
	text, records, names, first := f.text, f.records, f.userAgentLines, lowercaseTable[name[0]]
	for ; i < len(names); i++ {
		rec := &records[names[i]-1]
		offset := int(rec.start) + int(rec.valueOffset)
		if rec.hasStoredValue || offset < len(text) && lowercaseTable[text[offset]] == first && hasPrefixFold(text[offset:], name) {
			break
		}
	}
	return i
}

func (f *File) indexGroupsByName(r Dialect) map[string][]Group {
	byName := make(map[string][]Group, len(f.userAgentLines))
	groups := f.Groups(r)
	for i, g := range groups {
		for n := g.FirstLine; n <= g.LastUserAgentLine; n++ {
			token, whole := f.parseAgentNamesAt(n, r)
			for _, name := range [...]string{token, whole} {
				if name == "" {
					continue
				}
				key := FoldName(name)
				switch known := byName[key]; {
				case known == nil:
					byName[key] = groups[i : i+1 : i+1]
				case known[len(known)-1] != g:
					byName[key] = append(known, g)
				}
			}
		}
	}
	return byName
}

func (f *File) getOrCreateMatcher(groups []Group, r Dialect) *Matcher {
	s := &f.selectionCache
	if s.first.file == nil {
		s.first.initFromGroups(f, groups, r)
	}
	if s.first.dialect == r && slices.Equal(s.first.groups, groups) {
		return &s.first
	}
	key := append(make([]byte, 0, 32), byte(r))
	for _, g := range groups {
		key = binary.AppendUvarint(key, uint64(g.FirstLine))
	}
	m := s.matchers[string(key)]
	if m == nil {
		m = &Matcher{}
		m.initFromGroups(f, groups, r)
		if s.matchers == nil {
			s.matchers = map[string]*Matcher{}
		}
		s.matchers[string(key)] = m
	}
	return m
}

func (m *Matcher) initFromGroups(f *File, groups []Group, r Dialect) {
	m.file, m.dialect = f, r
	m.groups = append(m.groupBuffer[:0], groups...)
}
