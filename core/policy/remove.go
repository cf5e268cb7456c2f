package policy

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// removePaths removes private paths and exceptions from every group. Removing a private path also
// removes its exceptions, and restores the Allow lines that it had overridden.
func (w *writer) removePaths(private, public []string) error {
	if len(private)+len(public) == 0 {
		return nil
	}
	before := w.file
	remaining := slices.DeleteFunc(listPrivatePaths(before), func(path string) bool { return slices.Contains(private, path) })
	orphans := slices.DeleteFunc(listExceptions(before), func(e string) bool { return !isStrictlyWithinAny(e, private) || isStrictlyWithinAny(e, remaining) })
	removedRules := overlap.RuleSet{}
	for _, path := range private {
		removedRules.Add(robots.Rule{Pattern: trimRedundantWildcards(path)})
	}
	for _, path := range slices.Concat(public, orphans) {
		removedRules.Add(robots.Rule{Allow: true, Pattern: trimRedundantWildcards(path)})
	}
	isRemoved := func(r robots.Rule) bool {
		return removedRules.Has(robots.Rule{Allow: r.Allow, Pattern: trimRedundantWildcards(r.Pattern)})
	}
	removed := slices.Concat(private, public)
	if err := w.separatePreferences(isRemoved); err != nil {
		return err
	}
	w.applyBatch(func(s *editBatch) {
		for _, g := range s.Groups(robots.RFC) {
			if hasPreferenceToken(s.File, g) {
				continue // removing a Disallow from a preference token grants permission
			}
			s.removeRules(g, isRemoved)
			for _, r := range marker.ListMarkedRules(s.File, []robots.Group{g}, marker.OverriddenPrefix) {
				if isWithinAny(r.Pattern, private) && !isWithinAny(r.Pattern, remaining) {
					marker.RestoreLine(s.LineEditor, r.Line, marker.OverriddenPrefix)
				}
			}
		}
	})
	if w.file == before {
		return nil
	}
	if err := w.newVerifier().VerifyUnchanged(before, w.file, crawler.ListDistinguishable(before), removed...); err != nil {
		return err
	}
	// This cleanup is optional, so it is skipped if verification fails.
	start := w.createCheckpoint()
	if w.applyEquivalentEdits(func(s *editBatch) { s.removeRedundantOverlaps(robots.NewBudget(w.ctx, s.File)) }) != nil {
		w.rollBack(start)
	}
	return nil
}

// removeRules removes the rules of g that satisfy the predicate, including disabled ones, and their
// overlap rules.
func (s *editBatch) removeRules(g robots.Group, isRemoved func(robots.Rule) bool) {
	shouldRemove := func(r robots.Rule, comment string) bool {
		kept, isOverlap := marker.ParseOverlapComment(comment)
		return isRemoved(r) && !isOverlap || isOverlap && isRemoved(kept)
	}
	for _, r := range grouplines.ListRules(s.File, g) {
		if shouldRemove(r, marker.GetTrailingComment(s.File, r.Line)) {
			s.removeRule(r.Line)
		}
	}
	for _, r := range marker.ListMarkedRules(s.File, []robots.Group{g}, marker.DisabledPrefix) {
		l, _ := marker.ParseMarkedLine(s.File, r.Line, marker.DisabledPrefix)
		if shouldRemove(r, l.Text[l.CommentSpan.Start:]) {
			s.Delete(r.Line)
		}
	}
}

// removeRedundantOverlaps deletes generated overlap rules whose conflicting rule no longer exists.
func (s *editBatch) removeRedundantOverlaps(budget *robots.Budget) {
	isNeeded := func(n int) bool {
		if _, isOverlap := marker.ParseOverlapComment(marker.GetTrailingComment(s.File, n)); !isOverlap {
			return true
		}
		// Under a user-written block, a disabled Allow may need it later.
		g, _ := s.FindGroupAt(n, robots.RFC)
		return len(marker.ListMarkedRules(s.File, []robots.Group{g}, marker.DisabledPrefix)) > 0
	}
	dead, _ := s.FindRedundantRules(budget, isNeeded)
	for _, r := range dead {
		s.Delete(r.Line)
	}
}

func hasPreferenceToken(f *robots.File, g robots.Group) bool {
	return slices.ContainsFunc(f.ListUserAgentLines(g, robots.RFC), func(n int) bool { return crawler.ResolveToken(f.Value(n, robots.RFC)).Preference })
}

// separatePreferences moves the preference token out of a shared group that is about to lose a
// rule.
func (w *writer) separatePreferences(isRemoved func(robots.Rule) bool) error {
	token := crawler.LookupTrainingToken()
	for _, g := range token.Select(w.file).Groups() {
		if g.LastUserAgentLine > g.FirstLine && slices.ContainsFunc(grouplines.ListRules(w.file, g), isRemoved) {
			return w.separateCrawlers([]*crawler.Crawler{token})
		}
	}
	return nil
}
