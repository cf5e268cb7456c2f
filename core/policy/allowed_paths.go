package policy

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// restrictAllowedPaths applies each changed crawler's base rules inside its allowed paths.
func (w *writer) restrictAllowedPaths(p *plan) error {
	var limited []*crawler.Crawler
	for _, m := range p.filterByAction(actionChange) {
		if m.baseRules != nil {
			limited = append(limited, m.Crawler)
		}
	}
	type source struct {
		groupSignature
		previousRules *robots.Matcher
	}
	known := map[source]*[]overlap.Constraint{}
	return w.enforceConstraints(limited, func(v verify.CrawlerView) *[]overlap.Constraint {
		m := p.getEntry(v.Token)
		if v.ViewDialect != m.Dialect {
			return nil
		}
		key := source{groupSignature: m.computeSignature(), previousRules: m.Select(p.before).Matcher}
		if known[key] == nil {
			known[key] = new(p.buildAllowedPathConstraints(m))
		}
		return known[key]
	})
}

func (p *plan) buildAllowedPathConstraints(m *planEntry) []overlap.Constraint {
	previousRules := m.Select(p.before).Matcher
	var constraints []overlap.Constraint
	var newPaths []string
	for _, allowedPath := range m.requested.AllowedPaths {
		if !previousRules.AllowsByDefault() && previousRules.DecideTypical(allowedPath).Allowed {
			// A user-written allowed path keeps its decisions.
			constraints = append(constraints, overlap.Constraint{Scope: allowedPath, Expected: overlap.NewFileRuleList(p.before, previousRules)})
		} else {
			newPaths = append(newPaths, allowedPath)
		}
	}
	for i := range constraints {
		constraints[i].Excluded = newPaths
	}
	constraints = append(constraints, overlap.BuildAllowConstraints(m.Dialect, m.baseRules.rules, newPaths, encloses)...)
	for i := range constraints {
		constraints[i].Comment = marker.AllowedPathComment
		if m.requested.Mode == HomeOnly {
			constraints[i].Excluded = append(slices.Clip(constraints[i].Excluded), homePattern)
		}
	}
	return constraints
}
