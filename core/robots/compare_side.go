package robots

import "slices"

// comparisonSide is one of the two rule sets of a comparison. An edit leaves a common prefix and
// suffix, so only the rules in changedRange can be missing from the other side.
type comparisonSide struct {
	matcher       *Matcher
	changedRange  []rule         // whole lines
	shared        map[*rule]bool // rules in changedRange that the other side also has
	reportedLines map[int32]bool // lines that a reported change refers to
	conflicts     conflictIndex
}

// isChanged reports whether the other side may lack r.
func (s *comparisonSide) isChanged(r *rule) bool {
	return len(s.changedRange) > 0 && s.changedRange[0].line <= r.line && r.line <= s.changedRange[len(s.changedRange)-1].line && !s.shared[r]
}

type ruleKey struct {
	pattern  string
	rank     int32
	anchored bool
}

func (r *rule) key() ruleKey { return ruleKey{r.pattern, r.rank, r.anchored} }

// markChanged sets changedRange and shared on a and b, and reports whether their rules differ.
func markChanged(a, b *comparisonSide) bool {
	x, y := a.matcher.compileRules(), b.matcher.compileRules()
	commonPrefix, commonSuffix, maxLength := 0, 0, min(len(x), len(y))
	for commonPrefix < maxLength && x[commonPrefix].key() == y[commonPrefix].key() {
		commonPrefix++
	}
	for commonPrefix+commonSuffix < maxLength && x[len(x)-1-commonSuffix].key() == y[len(y)-1-commonSuffix].key() {
		commonSuffix++
	}
	if commonPrefix+commonSuffix == len(x) && commonPrefix+commonSuffix == len(y) {
		return false
	}
	a.setChangedRange(commonPrefix, len(x)-commonSuffix)
	b.setChangedRange(commonPrefix, len(y)-commonSuffix)

	// Hash the smaller range, and look up only rules whose rank occurs in it.
	if len(a.changedRange) > len(b.changedRange) {
		a, b = b, a
	}
	var ranks uint64
	inBoth := make(map[ruleKey]bool, len(a.changedRange))
	for i := range a.changedRange {
		inBoth[a.changedRange[i].key()] = false
		ranks |= 1 << (a.changedRange[i].rank % 64)
	}
	for i := range b.changedRange {
		if r := &b.changedRange[i]; ranks&(1<<(r.rank%64)) != 0 {
			if _, ok := inBoth[r.key()]; ok {
				inBoth[r.key()], b.shared[r] = true, true
			}
		}
	}
	for i := range a.changedRange {
		if r := &a.changedRange[i]; inBoth[r.key()] {
			a.shared[r] = true
		}
	}
	return true
}

func (s *comparisonSide) setChangedRange(from, to int) {
	rules := s.matcher.compileRules()
	for from < to && from > 0 && rules[from-1].line == rules[from].line {
		from--
	}
	for from < to && to < len(rules) && rules[to].line == rules[to-1].line {
		to++
	}
	s.changedRange, s.shared, s.reportedLines, s.conflicts.rules = rules[from:to], map[*rule]bool{}, map[int32]bool{}, rules
}

// HaveSameText reports whether a and b come from identical lines. It avoids compiling the groups
// that an edit did not change.
func HaveSameText(a, b *Matcher) bool {
	if a.file == nil || b.file == nil || a.dialect != b.dialect {
		return false
	}
	return slices.EqualFunc(a.groups, b.groups, func(x, y Group) bool { return a.extractGroupText(x) == b.extractGroupText(y) })
}

// groupText is the text of a group's rule lines. The last line is separate, because GoogleSizeLimit
// may truncate it.
type groupText struct {
	lines, lastValue string
	lastKind         Kind
}

func (m *Matcher) extractGroupText(g Group) groupText {
	f := m.file
	if g.FirstRuleLine == 0 {
		return groupText{}
	}
	lines := f.text[f.records[g.FirstRuleLine-1].start:f.records[g.LastRuleLine-1].start]
	return groupText{lines, f.Value(g.LastRuleLine, m.dialect), f.Kind(g.LastRuleLine, m.dialect)}
}
