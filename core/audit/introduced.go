package audit

import (
	"context"
	"slices"

	"robotsmith/core/robots"
)

// FindIntroduced returns the errors and warnings of after that before does not have, or whose
// impact has grown. Line numbers refer to after. If ctx cancels either audit, the result includes
// a finding with the code "check-unfinished".
func FindIntroduced(ctx context.Context, before, after *robots.File) []Finding {
	if before.Text() == after.Text() {
		return nil
	}
	current := findErrorsAndWarnings(ctx, after)
	if !slices.ContainsFunc(current, func(r checkResult) bool { return len(r.occurrences) > 0 || r.unfinished }) {
		return nil
	}
	previous := findErrorsAndWarnings(ctx, before)
	added := make([]checkResult, len(current))
	for i, r := range current {
		known := map[string]bool{}
		for _, h := range previous[i].occurrences {
			for _, old := range getImpactKeys(before, h) {
				known[old] = true
			}
		}
		isOld := func(h occurrence) bool {
			return !slices.ContainsFunc(getImpactKeys(after, h), func(key string) bool { return !known[key] })
		}
		added[i] = checkResult{
			check:       r.check,
			occurrences: slices.DeleteFunc(r.occurrences, isOld),
			unfinished:  r.unfinished && !previous[i].unfinished || ctx.Err() != nil,
		}
	}
	return buildFindings(after, added)
}

func findErrorsAndWarnings(ctx context.Context, f *robots.File) []checkResult {
	severeChecks := slices.DeleteFunc(slices.Clone(checks), func(c check) bool { return c.Severity == Note })
	results := runChecks(ctx, Input{File: f}, severeChecks)
	for i, r := range results {
		results[i].occurrences = slices.DeleteFunc(r.occurrences, func(h occurrence) bool { return h.isNote })
	}
	return results
}

// getImpactKeys returns keys that identify h across edits, which line numbers and messages do not.
func getImpactKeys(f *robots.File, h occurrence) []string {
	if h.impactKeys == nil {
		return []string{f.RuleText(h.Line)}
	}
	return h.impactKeys
}
