package audit

import (
	"context"
	"slices"

	"robotsmith/core/robots"
)

// A checkResult is the output of one check.
type checkResult struct {
	check       check
	occurrences []occurrence
	unfinished  bool
}

// runChecks runs checks in order, and returns a result for each.
func runChecks(ctx context.Context, in Input, list []check) []checkResult {
	s := newAuditedFile(ctx, in)
	results := make([]checkResult, 0, len(list))
	for _, c := range list {
		if s.isWebPage && !c.RunsOnWebPage {
			results = append(results, checkResult{check: c})
			continue
		}
		p := newPass(ctx, s, robots.NewBudget(ctx, s.file))
		if c.SkipsExplained {
			p.explained = findExplainedLines(s, results)
		}
		var occurrences []occurrence
		if !p.mustStop(0) {
			occurrences = c.Run(p)
			p.addEvidence(occurrences)
		}
		results = append(results, checkResult{check: c, occurrences: dropCloudflareOccurrences(s, occurrences), unfinished: p.unfinished})
	}
	return results
}

// findExplainedLines returns, indexed by line number, whether a line is mistyped or is explained by
// an error or warning check in results.
func findExplainedLines(s *auditedFile, results []checkResult) []bool {
	explained := make([]bool, s.file.LineCount()+1)
	for _, m := range s.mistyped {
		explained[m.line] = true
	}
	for _, r := range results {
		if r.check.Severity == Note {
			continue
		}
		for _, h := range r.occurrences {
			explained[h.Line] = explained[h.Line] || !h.leavesLineUnexplained
			for _, n := range h.explainedLines {
				explained[n] = true
			}
		}
	}
	return explained
}

// dropCloudflareOccurrences removes the occurrences on lines that Cloudflare added, which the user
// did not write and cannot edit.
func dropCloudflareOccurrences(s *auditedFile, occurrences []occurrence) []occurrence {
	return slices.DeleteFunc(occurrences, func(h occurrence) bool { return s.isCloudflareLine(h.Line) && !h.appliesToCloudflare })
}
