package robots

import (
	"slices"
	"sort"
)

// RedundantRule is a rule whose removal changes no decision, for any crawler in either dialect.
type RedundantRule struct {
	Line int
	// Replacement decides the rule's URLs after its removal: a duplicate, a broader rule or a
	// higher-ranked one. Its Line is 0 for an Allow of URLs that no rule disallows.
	Replacement Decision
}

// FindRedundantRules lists redundant rules in file order. They can be removed individually or all
// together: of two rules that cover each other, only the later is listed. It skips lines for which
// keep returns true, and rules that cannot match, such as empty ones.
//
// It considers rules only. Deleting a group's last rule merges the group with the next, and
// deleting any line shifts Google's size limit; the caller must handle both. If b is exhausted, the
// list is correct but partial, and complete is false.
func (f *File) FindRedundantRules(b *Budget, keep func(line int) bool) (redundant []RedundantRule, complete bool) {
	b.beginSearch()
	s := redundancySearch{budget: b, removed: make([]bool, f.LineCount()+1), noLines: make([]bool, f.LineCount()+1)}
	var setsByGroup [2]map[int][]*ruleSet // by the first line of each group
	for _, r := range Dialects {
		setsByGroup[r] = f.indexRuleSets(b, r)
		if b.isExhausted() {
			return nil, false
		}
	}
	for n := f.LineCount(); n >= 1 && !b.isExhausted(); n-- {
		if !f.Kind(n, RFC).IsRule() || keep != nil && keep(n) {
			continue
		}
		var sets [2][]*ruleSet
		for _, r := range Dialects {
			if g, ok := f.FindGroupAt(n, r); ok {
				sets[r] = setsByGroup[r][g.FirstLine]
			}
		}
		if s.findReplacement(sets, n, s.noLines) == nil {
			continue
		}
		if replacement := s.findReplacement(sets, n, s.removed); replacement != nil {
			s.removed[n] = true
			if len(redundant) == cap(redundant) {
				redundant = slices.Grow(redundant, len(redundant)) // append's growth factor would copy a long list about five times
			}
			redundant = append(redundant, RedundantRule{Line: n, Replacement: replacement.decision()})
		}
	}
	slices.Reverse(redundant)
	return redundant, !b.isExhausted() && !s.aborted
}

// ruleSet is a combination of groups that some user-agent name selects.
type ruleSet struct {
	matcher   *Matcher
	conflicts conflictIndex
}

func (f *File) indexRuleSets(b *Budget, r Dialect) map[int][]*ruleSet {
	setsByGroup := map[int][]*ruleSet{}
	seen := map[*Matcher]bool{}
	for _, name := range f.ListAgentNames(r) {
		m := f.Select(Agent{Token: name, Dialect: r}).Matcher
		if seen[m] {
			continue
		}
		seen[m] = true
		if !b.consume(stepsPerRule * m.EstimateRuleCount()) {
			return nil
		}
		set := &ruleSet{matcher: m, conflicts: conflictIndex{rules: m.compileRules()}}
		for _, g := range m.Groups() {
			setsByGroup[g.FirstLine] = append(setsByGroup[g.FirstLine], set)
		}
	}
	return setsByGroup
}

type redundancySearch struct {
	budget  *Budget
	removed []bool // by line: the redundant rules found so far
	noLines []bool // by line: all false
	aborted bool
}

// findReplacement returns the rule that replaces line n if, with excludedLines removed, removing n
// changes no decision in any of sets. Otherwise it returns nil.
func (s *redundancySearch) findReplacement(sets [2][]*ruleSet, n int, excludedLines []bool) (replacement *rule) {
	excludedLines[n] = true
	defer func() { excludedLines[n] = false }()
	for _, dialectSets := range sets {
		for _, set := range dialectSets {
			rules := set.matcher.compileRules()
			i := sort.Search(len(rules), func(i int) bool { return int(rules[i].line) >= n })
			for ; i < len(rules) && int(rules[i].line) == n; i++ {
				next, needed := s.checkNeeded(set, &rules[i], excludedLines)
				if needed {
					return nil
				}
				if replacement == nil {
					replacement = next
				}
			}
		}
	}
	return replacement
}

// checkNeeded reports whether some URL's decision depends on r, whose line is in excludedLines. It
// also returns the rule that decides r's shape without r.
func (s *redundancySearch) checkNeeded(set *ruleSet, r *rule, excludedLines []bool) (next *rule, needed bool) {
	b, m := s.budget, set.matcher
	shape := r.shape()
	if !isSatisfiable(shape, m.dialect) || m.isExempt(shape) {
		return nil, false
	}
	next = b.findBestRule(m, shape, excludedLines)
	if next.rank >= r.rank {
		return next, false
	}
	if next.allows() != r.allows() {
		return next, true
	}
	// next matches every URL that r matches. So r matters only against a conflicting rule whose
	// rank is between those of next and r.
	finished := set.conflicts.forEachConflict(b, r, next, func(conflicting *rule) bool {
		if excludedLines[conflicting.line] {
			return true
		}
		if !intersectRules(b, r, conflicting, func(shape string) bool {
			needed = b.findBestRule(m, shape, excludedLines).rank == conflicting.rank && isSatisfiable(shape, m.dialect) && !m.isExempt(shape)
			return !needed
		}) {
			s.aborted, needed = true, true
		}
		return !needed
	})
	return next, !finished
}
