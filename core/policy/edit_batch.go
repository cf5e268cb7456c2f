package policy

import (
	"cmp"
	"slices"
	"strings"

	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

// editBatch collects one batch of line edits to the groups of a file.
type editBatch struct {
	*textedit.LineEditor
	hiddenLines     []hiddenLine
	insertAtTop     bool // insert new lines as early as possible, within Google's size limit
	addedRules      map[groupRule]bool
	selectionCounts map[int]int       // see selectTargetGroup
	overriddenLines map[groupRule]int // see findOverriddenLine
}

type groupRule struct {
	groupLine int // the group's first line
	rule      robots.Rule
}

func (w *writer) newEditBatch() *editBatch {
	return &editBatch{LineEditor: textedit.NewLineEditor(w.file), hiddenLines: w.hiddenLines, insertAtTop: w.insertAtTop, addedRules: map[groupRule]bool{}}
}

// isHidden reports whether line n is the placeholder of a hiddenLine.
func (s *editBatch) isHidden(n int) bool {
	_, found := slices.BinarySearchFunc(s.hiddenLines, s.Line(n).Start, func(l hiddenLine, offset int) int { return cmp.Compare(l.offset, offset) })
	return found
}

// hasUserComment reports whether a user-written comment is on the lines from first to last, or
// directly above them.
func (s *editBatch) hasUserComment(first, last int) bool {
	f := s.File
	above := first - 1
	for above > 0 && f.Kind(above, robots.RFC) == robots.Blank {
		above--
	}
	heading := marker.GetCommentLine(f, above)
	if heading != "" && !marker.IsGeneratedComment(heading) && !s.isHidden(above) && marker.FindHeading(f, robots.Group{FirstLine: first}) == "" {
		return true
	}
	for n := first; n <= last; n++ {
		if comment := marker.GetTrailingComment(f, n); comment != "" && !marker.IsGeneratedComment(comment) && !s.isHidden(n) {
			return true
		}
	}
	return false
}

func (s *editBatch) disableLine(n int) { s.Replace(n, marker.FormatDisabledLine(s.Line(n).Text)) }

// removeRule removes the rule on line n, preserving a user-written trailing comment.
func (s *editBatch) removeRule(n int) {
	if marker.IsGeneratedComment(marker.GetTrailingComment(s.File, n)) {
		s.Delete(n)
	} else {
		s.Remove(n)
	}
}

// selectTargetGroup returns the group of m that receives new lines: the one in the fewest
// selections.
func (s *editBatch) selectTargetGroup(m *robots.Matcher) robots.Group {
	groups := m.Groups()
	if len(groups) == 1 {
		return groups[0]
	}
	if s.selectionCounts == nil {
		s.selectionCounts = countGroupSelections(s.File)
	}
	return slices.MinFunc(groups, func(a, b robots.Group) int {
		return cmp.Compare(s.selectionCounts[a.FirstLine], s.selectionCounts[b.FirstLine])
	})
}

// addRule inserts r into g once, at a position that is also correct for first-match parsers: an
// Allow or an overlap rule first, a Disallow before any "Allow: /".
func (s *editBatch) addRule(g robots.Group, r overlap.AnnotatedRule) {
	key := groupRule{groupLine: g.FirstLine, rule: robots.Rule{Allow: r.Allow, Pattern: r.Pattern}}
	if s.addedRules[key] {
		return
	}
	s.addedRules[key] = true
	if n := s.findOverriddenLine(key); n > 0 {
		marker.RestoreLine(s.LineEditor, n, marker.OverriddenPrefix)
		return
	}
	if r.Comment == marker.AllowedPathComment {
		if block := marker.FindBlockLines(s.File, g); block != nil {
			s.InsertBefore(block[0]+1, r.String())
			return
		}
	}
	if g.FirstRuleLine == 0 {
		for _, n := range findRunEnds(s.File, g) {
			s.InsertBefore(n+1, r.String())
		}
		return
	}
	last := s.Value(g.LastRuleLine, robots.RFC)
	switch {
	case last == "" && g.FirstRuleLine == g.LastRuleLine && r.Comment == "" && !s.IsChanged(g.LastRuleLine):
		s.Set(g.LastRuleLine, r.String())
	case key.rule == allowAll:
		s.InsertBefore(g.LastRuleLine+1, r.String())
	case r.Allow || r.Comment != "" || s.insertAtTop:
		s.InsertBefore(g.FirstRuleLine, r.String())
	case last == "" || robots.IsUniversal(last):
		s.InsertBefore(g.LastRuleLine, r.String())
	default:
		s.InsertBefore(g.LastRuleLine+1, r.String())
	}
}

// findOverriddenLine returns the first line that has the given rule after OverriddenPrefix, or 0.
func (s *editBatch) findOverriddenLine(key groupRule) int {
	if s.overriddenLines == nil {
		s.overriddenLines = map[groupRule]int{}
		for _, g := range s.Groups(robots.RFC) {
			for _, r := range slices.Backward(marker.ListMarkedRules(s.File, []robots.Group{g}, marker.OverriddenPrefix)) {
				s.overriddenLines[groupRule{groupLine: g.FirstLine, rule: robots.Rule{Allow: r.Allow, Pattern: r.Pattern}}] = r.Line
			}
		}
	}
	return s.overriddenLines[key]
}

// removeName deletes User-agent line n. It comments the line out instead if it lists several names,
// or if a user-written comment would then refer to another crawler.
func (s *editBatch) removeName(n int) {
	if strings.ContainsAny(s.Value(n, robots.RFC), ",; \t") || s.hasUserComment(n, n) {
		s.CommentOut(n)
	} else {
		s.Delete(n)
	}
}

// removeNames permanently removes the given User-agent lines from g.
func (s *editBatch) removeNames(g robots.Group, names []int) {
	for _, n := range names {
		s.removeName(n)
	}
	for _, n := range s.listOrphanedSettings(g, names) {
		s.Remove(n)
	}
}

// disableNames disables the given User-agent lines of g until their block is removed.
func (s *editBatch) disableNames(g robots.Group, names []int) {
	for _, n := range slices.Concat(names, s.listOrphanedSettings(g, names)) {
		s.disableLine(n)
	}
}

// listOrphanedSettings returns the setting lines that precede the first remaining User-agent line
// of g, and would join the previous group if names were removed. names must be sorted.
func (s *editBatch) listOrphanedSettings(g robots.Group, names []int) []int {
	var orphaned []int
	for n := g.FirstLine; n < g.LastUserAgentLine; n++ {
		kind := s.Kind(n, robots.RFC)
		if _, isRemoved := slices.BinarySearch(names, n); kind == robots.UserAgent && !isRemoved {
			break
		}
		if kind.IsGroupSetting() {
			orphaned = append(orphaned, n)
		}
	}
	return orphaned
}

// removeGroup deletes g and its marker comments. User-written lines other than names and site-wide
// rules are commented out.
func (s *editBatch) removeGroup(g robots.Group) {
	first, last := marker.FindGroupStart(s.File, g), marker.FindGroupEnd(s.File, g)
	isGenerated := marker.FindHeading(s.File, g) != ""
	commented := s.hasUserComment(first, last)
	for n := first; n <= last; n++ {
		kind := s.Kind(n, robots.RFC)
		isRule := kind.IsRule() || s.Kind(n, robots.Google).IsRule()
		rule := robots.Rule{Allow: kind == robots.Allow, Pattern: s.Value(n, robots.RFC)}
		switch {
		case kind == robots.Comment && (marker.IsGeneratedComment(s.Line(n).Text) || s.isHidden(n)):
			s.Delete(n)
		case kind != robots.UserAgent && !isRule && !kind.IsGroupSetting():
		case commented || isRule && !isGenerated && !grouplines.IsSiteWide(rule) && !isHomeAllow(rule):
			s.CommentOut(n)
		case kind == robots.UserAgent:
			s.removeName(n)
		default:
			s.Delete(n)
		}
	}
	if isGenerated {
		first--
		s.Delete(first)
	}
	if !commented {
		s.CollapseBlankLines(first, last)
	}
}

// addGroups inserts groups where they neither merge with another group nor separate a comment from
// its group.
func (s *editBatch) addGroups(groups []groupSpec) {
	if len(groups) == 0 {
		return
	}
	index := s.prepareGroupInsertion()
	for _, g := range groups {
		s.InsertParagraph(index, g.formatLines())
	}
}

func (s *editBatch) prepareGroupInsertion() int {
	// A last group without rules would merge with the new group.
	var nextGroup robots.Group
	for _, r := range robots.Dialects {
		groups := s.Groups(r)
		switch {
		case len(groups) == 0:
		case s.insertAtTop:
			nextGroup = groups[0]
		case groups[len(groups)-1].FirstRuleLine == 0 && (nextGroup.FirstLine == 0 || groups[len(groups)-1].FirstLine < nextGroup.FirstLine):
			nextGroup = groups[len(groups)-1]
		}
	}
	if nextGroup.FirstLine == 0 {
		return s.findEndOfGroups()
	}
	start := marker.FindGroupStart(s.File, nextGroup)
	above := start
	for marker.GetCommentLine(s.File, above-1) != "" {
		above--
	}
	switch {
	case above > 1 || above == start:
		return above
	case s.insertAtTop:
		return start
	}
	// Leading comments may describe the file or the group, so nothing is inserted around them.
	s.InsertBefore(marker.FindGroupEnd(s.File, nextGroup)+1, robots.Rule{}.String())
	return s.findEndOfGroups()
}

// findEndOfGroups returns the end of the file, or the start of a final paragraph of Sitemap lines,
// which stays last.
func (s *editBatch) findEndOfGroups() int {
	end := s.End()
	for s.IsBlank(end - 1) {
		end--
	}
	index := end
	for index > 1 && s.Kind(index-1, robots.RFC) == robots.Sitemap {
		index--
	}
	if index < end && s.IsBlank(index-1) {
		return index
	}
	return s.End()
}
