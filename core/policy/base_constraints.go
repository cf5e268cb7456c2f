package policy

import (
	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// enforceOnBaseRules enforces constraints on the rules that "*" will have once its user-written
// site-wide block is removed. The required Allow rules are written as disabled lines.
func (w *writer) enforceOnBaseRules(constraints []overlap.Constraint) error {
	rules := overlap.AnnotateRules(w.file, listWildcardRules(w.file, robots.RFC))
	solved, err := overlap.SolveRules(w.newVerifier(), robots.RFC, rules, constraints)
	if err != nil {
		return err
	}
	w.applyBatch(func(s *editBatch) {
		g, kept := s.selectTargetGroup(crawler.Wildcard.Select(s.File).Matcher), overlap.RuleSet{}
		for _, r := range solved {
			kept.Add(r.Rule)
			switch {
			case r.Line > 0:
			case r.Allow:
				s.InsertBefore(max(g.FirstRuleLine, g.LastUserAgentLine+1), marker.FormatDisabledLine(r.String()))
			default:
				s.addRule(g, r)
			}
		}
		for _, r := range rules {
			disabled, isDisabled := marker.ParseMarkedLine(s.File, r.Line, marker.DisabledPrefix)
			switch {
			case kept.Has(r.Rule):
			case isDisabled:
				s.Replace(r.Line, marker.OverriddenPrefix+disabled.Text)
			default:
				w.removeOverriddenRule(s, r.Line)
			}
		}
	})
	return nil
}
