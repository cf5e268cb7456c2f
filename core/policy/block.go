package policy

import (
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/core/usagerights"
)

// Writing site-wide blocks, in the two forms that package marker describes.

// applyBlocks writes the requested site-wide blocks. The generated blocks must have been removed
// from w.file.
func (w *writer) applyBlocks(requested accessPlan) error {
	start := w.createCheckpoint()
	unrecoverable, err := w.tryApplyBlocks(requested)
	if len(unrecoverable) == 0 {
		return err
	}
	// A block in their current groups would lose their rules, so copy the rules to separate groups.
	w.rollBack(start)
	if err := w.separateCrawlers(unrecoverable); err != nil {
		return err
	}
	_, err = w.tryApplyBlocks(requested)
	return err
}

// tryApplyBlocks writes the blocks. On failure it also returns the crawlers whose block would be
// irreversible.
func (w *writer) tryApplyBlocks(requested accessPlan) (unrecoverable []*crawler.Crawler, err error) {
	p, err := w.planBlocks(requested)
	if err != nil {
		return nil, err
	}
	err = w.runTransaction(func() error {
		w.restoreHiddenLines()
		w.applyBatch(p.blockGroups)
		w.applyBatch(p.regroupCrawlers)
		if err := w.restrictAllowedPaths(p); err != nil {
			return err
		}
		if err := p.verifyResult(w.file); err != nil {
			return err
		}
		unrecoverable = p.listUnrecoverableCrawlers(w.file)
		if len(unrecoverable) > 0 {
			return verify.Error{Kind: verify.IrreversibleBlock, Crawler: unrecoverable[0]}.WithFileSize(w.file)
		}
		return nil
	})
	return unrecoverable, err
}

func (w *writer) planBlocks(requested accessPlan) (*plan, error) {
	allCrawlers := slices.Concat(requested.unchanged, requested.toAllow)
	for _, request := range requested.toBlock {
		allCrawlers = append(allCrawlers, request.Crawler)
	}
	p, err := newPlan(w.newVerifier(), w.file, w.cloudflare, allCrawlers)
	if err != nil {
		return nil, err
	}
	for _, c := range requested.toAllow {
		p.getEntry(c.Token).isRestored = true
	}
	for _, request := range requested.toBlock {
		m := p.getEntry(request.Token)
		m.action, m.requested, m.isRestored, m.isRequested = actionChange, request.Access, false, request.isRequested
	}
	// "*" or a fallback may have the requested block already, and is then not in toBlock.
	for _, request := range requested.requests {
		if m := p.getEntry(request.Token); m != nil && m.action == actionKeep && request.Mode.IsBlocked() {
			m.requested, m.isRequested = request.Access, true
		}
	}
	for _, m := range p.filterByAction(actionChange) {
		if len(m.requested.AllowedPaths) == 0 {
			continue
		}
		m.baseRules, err = p.computeBaseRules(m)
		if err != nil {
			return nil, err
		}
	}
	p.ignoreAliases()
	return p, nil
}

// listUnrecoverableCrawlers returns the blocked crawlers whose rules or settings would not be
// restored by removing the generated blocks from after.
func (p *plan) listUnrecoverableCrawlers(after *robots.File) []*crawler.Crawler {
	var unrecoverable []*crawler.Crawler
	changedEntries := p.filterByAction(actionChange)
	if len(changedEntries) == 0 || len(after.Text()) > robots.GoogleSizeLimit {
		return nil // StripGeneratedBlocks changes byte offsets, so Google would truncate its result elsewhere
	}
	unblocked := marker.StripGeneratedBlocks(after)
	for _, m := range changedEntries {
		previousRules := m.Select(p.before).Matcher
		losesRules := previousRules.AllowsByDefault() && (!p.IsEquivalent(previousRules, m.Select(unblocked).Matcher) || !p.HasSameSettings(m.Crawler, p.before, unblocked))
		if losesRules || len(m.requested.listAllowedPatterns()) > 0 && losesUsageDenial(m.Crawler, p.before, after) {
			unrecoverable = append(unrecoverable, m.Crawler)
		}
	}
	return unrecoverable
}

// losesUsageDenial reports whether c had a signal's "no" from a shared group in before, and lacks
// it in after.
func losesUsageDenial(c *crawler.Crawler, before, after *robots.File) bool {
	deniesUse := func(f *robots.File) bool {
		return findIntendedPermission(f, verify.SelectRFCGroups(c, f).Groups(), c.Purpose.Use()) == usagerights.Denied
	}
	return c.Purpose.Use() != usagerights.NoUse && len(c.Select(before).Groups()) > 1 && deniesUse(before) && !deniesUse(after)
}

// removeGeneratedBlocks removes inline blocks, restores disabled lines, and hides block groups.
func (w *writer) removeGeneratedBlocks() {
	blocks, s := marker.FindGeneratedBlocks(w.file), w.newEditBatch()
	for _, n := range blocks.InlineLines {
		s.removeRule(n)
	}
	for _, n := range blocks.DisabledLines {
		marker.RestoreLine(s.LineEditor, n, marker.DisabledPrefix)
	}
	for _, n := range blocks.GroupLines {
		line := s.Line(n)
		w.hiddenLines = append(w.hiddenLines, hiddenLine{offset: line.Start, text: line.Text})
		// An equal length keeps the same rules within Google's size limit.
		s.Replace(n, strings.Repeat("#", len(line.Text)))
	}
	w.applyEdits(s.BuildEdits())
}

// restoreHiddenLines restores the block groups that removeGeneratedBlocks hid.
func (w *writer) restoreHiddenLines() {
	edits := make([]textedit.Edit, len(w.hiddenLines))
	for i, line := range w.hiddenLines {
		edits[i] = textedit.Edit{Start: line.offset, End: line.offset + len(line.text), Text: line.text}
	}
	w.hiddenLines = nil
	w.applyEdits(edits)
}
