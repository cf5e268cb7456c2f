package policy

import (
	"cmp"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// Enforcing constraints on the groups of a file.

// enforceConstraints edits the groups of crawlers until each satisfies its constraints in both
// dialects. The callback must return the same pointer for equal constraints, and nil for none.
func (w *writer) enforceConstraints(crawlers []*crawler.Crawler, getConstraints func(verify.CrawlerView) *[]overlap.Constraint) error {
	start := w.createCheckpoint()
	if w.solveConstraints(false, crawlers, getConstraints) == nil {
		return nil
	}
	w.rollBack(start)
	w.addNote("This file's wildcard rules overlap in many ways. Where an Allow and a Disallow meet in the part that changed, some URLs stay blocked.")
	return w.solveConstraints(true, crawlers, getConstraints)
}

func (w *writer) solveConstraints(isConservative bool, crawlers []*crawler.Crawler, getConstraints func(verify.CrawlerView) *[]overlap.Constraint) error {
	for round := 0; ; round++ {
		before := w.file
		s := w.newEditBatch()
		violatingURL, err := w.solveGroups(s, overlap.Solver{Verifier: w.newVerifier(), IsConservative: isConservative}, crawlers, getConstraints)
		if err != nil || violatingURL == "" {
			return err
		}
		w.applyEdits(s.BuildEdits())
		if w.file == before || round == overlap.MaxRounds {
			if len(w.file.Text()) > robots.GoogleSizeLimit {
				return &verify.Error{Kind: verify.WrongDecision, Path: violatingURL, ExceedsSizeLimit: true}
			}
			return &verify.Error{Kind: verify.LongerRule, Path: violatingURL}
		}
	}
}

// solveGroups runs one solver iteration, and returns a violating URL or "".
func (w *writer) solveGroups(s *editBatch, stepSolver overlap.Solver, crawlers []*crawler.Crawler, getConstraints func(verify.CrawlerView) *[]overlap.Constraint) (violatingURL string, err error) {
	type workItem struct {
		rules       *robots.Matcher
		constraints *[]overlap.Constraint
	}
	done := map[workItem]bool{}
	for _, c := range crawlers {
		for _, v := range verify.ListViews(c) {
			j := workItem{rules: v.SelectGroups(s.File).Matcher, constraints: getConstraints(v)}
			if j.constraints == nil || done[j] {
				continue
			}
			done[j] = true
			r, err := stepSolver.ComputeStep(overlap.NewFileRuleList(s.File, j.rules), *j.constraints)
			if err != nil {
				return "", err
			}
			violatingURL = cmp.Or(violatingURL, r.ViolatingURL)
			if r.ViolatingURL == "" || len(j.rules.Groups()) == 0 {
				continue
			}
			existingRules, targetGroup := filterRulesByPattern(j.rules, r.Additions), s.selectTargetGroup(j.rules)
			for _, rule := range r.Additions {
				if rule.Comment != "" && existingRules.Has(robots.Rule{Allow: !rule.Allow, Pattern: rule.Pattern}) && len(r.RemovedLines) == 0 {
					return "", verify.ErrNoConvergence // crawlers that share a group need opposite rules in it
				}
				if !existingRules.Has(rule.Rule) {
					s.addRule(targetGroup, rule)
				}
			}
			for _, n := range r.RemovedLines {
				w.removeOverriddenRule(s, n)
			}
		}
	}
	return violatingURL, nil
}

// removeOverriddenRule removes the rule on line n. A user-written Allow becomes a comment, and is
// restored when the private path is removed.
func (w *writer) removeOverriddenRule(s *editBatch, n int) {
	line := s.Line(n)
	if line.GoogleKind != robots.Allow || marker.IsOverlapRule(line) {
		s.removeRule(n)
		return
	}
	s.Replace(n, marker.OverriddenPrefix+line.Text)
	w.addNote("“%s” lay inside a private path, so it is now a comment.", sanitize.FormatExcerpt(s.RuleText(n), 80))
}

// countGroupSelections returns, keyed by each group's first line, the number of distinct selections
// that include the group.
func countGroupSelections(f *robots.File) map[int]int {
	selectionCounts, seen := map[int]int{}, map[*robots.Matcher]bool{}
	for _, c := range crawler.ListDistinguishable(f) {
		m := verify.SelectRFCGroups(c, f).Matcher
		if seen[m] {
			continue
		}
		seen[m] = true
		for _, g := range m.Groups() {
			selectionCounts[g.FirstLine]++
		}
	}
	return selectionCounts
}

// runWithSeparation is runTransaction for an operation that edits shared groups. On failure it
// retries after separating the preference token and the crawlers that combine a shared group with
// other groups.
func (w *writer) runWithSeparation(operation func() error) error {
	err := w.runTransaction(operation)
	if err == nil || IsValueError(err) || len(w.file.Text()) > robots.GoogleSizeLimit { // more groups would only enlarge the file
		return err
	}
	selectionCounts := countGroupSelections(w.file)
	sharingCrawlers := slices.DeleteFunc(crawler.ListDistinguishable(w.file), func(c *crawler.Crawler) bool {
		selection := verify.SelectRFCGroups(c, w.file)
		isShared := func(g robots.Group) bool { return selectionCounts[g.FirstLine] > 1 }
		if c.Preference {
			return !slices.ContainsFunc(selection.Groups(), func(g robots.Group) bool { return g.LastUserAgentLine > g.FirstLine })
		}
		return selection.Source != robots.SourceName && c != crawler.Wildcard || len(selection.Groups()) < 2 || !slices.ContainsFunc(selection.Groups(), isShared)
	})
	if len(sharingCrawlers) == 0 || w.separateCrawlers(sharingCrawlers) != nil {
		return err
	}
	return w.runTransaction(operation)
}
