package audit

import (
	"context"
	"slices"

	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

// FixAllResult is the result of FixAll.
type FixAllResult struct {
	Edits     []textedit.Edit // relative to the audited text
	Text      string          // the text after Edits
	Applied   []AppliedFix
	Remaining []Finding // the findings of Text when saved as UTF-8
}

// AppliedFix counts the lines changed by the fixes with one code and title.
type AppliedFix struct {
	Code, Title string
	LineCount   int
}

// maxRounds guarantees termination. One fix can expose another finding, as in a line with both a
// misspelt key and a list of names, but such chains are short.
const maxRounds = 16

// FixAll applies all syntactic fixes, then all fixes verified to change no decision, and repeats
// until none remains. It skips a fix that would weaken a site-wide block or block Google or Bing.
// The only error is ctx.Err().
func FixAll(ctx context.Context, f *robots.File) (FixAllResult, error) {
	r := fixer{ctx: ctx, series: textedit.NewSeries(f.Text()), file: f}
	results := runChecks(ctx, Input{File: f}, checks)
	for range maxRounds {
		// Syntactic fixes come first, because a rule may be redundant only while another is
		// mistyped.
		if !r.applyFixes(results, safetySyntactic) && !r.applyFixes(results, safetyEquivalent) {
			break
		}
		results = runChecks(ctx, Input{File: r.file}, checks)
	}
	result := FixAllResult{Edits: r.series.ComposeEdits(), Text: r.series.Text(), Applied: r.applied, Remaining: buildFindings(r.file, results)}
	return result, ctx.Err()
}

type fixer struct {
	ctx     context.Context
	series  textedit.Series
	file    *robots.File
	applied []AppliedFix
}

// A fixTask is the automatic fix of one occurrence.
type fixTask struct {
	code string
	suggestedFix
}

func collectFixTasks(results []checkResult, t fixSafety) []fixTask {
	var tasks []fixTask
	for _, r := range results {
		tasks = slices.Grow(tasks, len(r.occurrences))
		for _, h := range r.occurrences {
			if len(h.fixes) > 0 && h.fixes[0].safety == t && h.fixes[0].write != nil {
				tasks = append(tasks, fixTask{code: r.check.Code, suggestedFix: h.fixes[0]})
			}
		}
	}
	return tasks
}

// applyFixes applies all fixes with safety t or, if they fail verification together, the subsets
// that pass. It reports whether the text changed.
func (r *fixer) applyFixes(results []checkResult, t fixSafety) bool {
	var accepted []fixTask
	var best fixAttempt
	queue := [][]fixTask{collectFixTasks(results, t)}
	for attemptCount := 0; len(queue) > 0 && attemptCount < computeMaxAttempts(r.file); attemptCount++ {
		tasks := queue[0]
		queue = queue[1:]
		if len(tasks) == 0 {
			continue
		}
		combined := slices.Concat(accepted, tasks)
		if a, passed := r.tryFixes(combined, t); passed {
			accepted, best = combined, a
		} else {
			queue = append(queue, splitTasks(tasks)...)
		}
	}
	if accepted == nil {
		return false
	}
	r.series, r.file = best.series, best.file
	r.recordApplied(accepted)
	return true
}

// computeMaxAttempts limits the subsets that applyFixes tries, because each attempt parses f again.
func computeMaxAttempts(f *robots.File) int { return max(4, min(200, (4<<20)/(len(f.Text())+1))) }

// splitTasks partitions tasks that failed together, by code or else into halves. Equivalent fixes
// of one code are not halved: they fail only near Google's size limit, where all subsets fail.
func splitTasks(tasks []fixTask) [][]fixTask {
	var byCode orderedGroups[string, fixTask]
	for _, t := range tasks {
		byCode.add(t.code, t)
	}
	switch {
	case len(byCode.keys) == 1 && (len(tasks) == 1 || tasks[0].safety == safetyEquivalent):
		return nil
	case len(byCode.keys) == 1:
		return [][]fixTask{tasks[:len(tasks)/2], tasks[len(tasks)/2:]}
	}
	var parts [][]fixTask
	for _, part := range byCode.all {
		parts = append(parts, part)
	}
	return parts
}

// A fixAttempt is the text after a subset of the fixes.
type fixAttempt struct {
	series textedit.Series
	file   *robots.File
}

func (r *fixer) tryFixes(tasks []fixTask, t fixSafety) (fixAttempt, bool) {
	writes := make([]func(*patch), len(tasks))
	for i, task := range tasks {
		writes[i] = task.write
	}
	edits, err := buildEdits(r.ctx, r.file, writes)
	if err != nil {
		return fixAttempt{}, false
	}
	series, err := r.series.Append(edits)
	if err != nil || series.Text() == r.file.Text() {
		return fixAttempt{}, false
	}
	a := fixAttempt{series: series, file: robots.Parse(series.Text())}
	if t == safetyEquivalent {
		return a, preservesDecisions(r.ctx, r.file, a.file)
	}
	return a, !newlyBlocksSearchEngine(r.file, a.file) && !weakensSiteWideBlock(r.ctx, r.file, a.file)
}

func (r *fixer) recordApplied(tasks []fixTask) {
	for _, t := range tasks {
		index := slices.IndexFunc(r.applied, func(d AppliedFix) bool { return d.Code == t.code && d.Title == t.title })
		if index < 0 {
			index = len(r.applied)
			r.applied = append(r.applied, AppliedFix{Code: t.code, Title: t.title})
		}
		r.applied[index].LineCount++
	}
}
