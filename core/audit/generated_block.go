package audit

import (
	"slices"

	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// Fixes inside a user-written group to which the policy writer added a site-wide block. They must
// preserve the block, and take effect once it is removed.

// A generatedBlock is the state of a group that the policy writer blocked.
type generatedBlock struct {
	hasDisabledTypo bool // a disabled line has a typo, which no fix corrects because it is a comment
}

// findGeneratedBlocks returns the user-written groups of f that have a generated block, keyed by
// first line. unblocked is f without its generated blocks.
func findGeneratedBlocks(f, unblocked *robots.File) map[int]generatedBlock {
	blocks := map[int]generatedBlock{}
	if unblocked == f {
		return blocks
	}
	for _, g := range f.Groups(robots.RFC) {
		if !unblocked.Kind(g.FirstLine, robots.RFC).IsDirective() {
			continue // the whole group is generated, and is removed with the block
		}
		var block generatedBlock
		isBlocked := false
		for n := g.FirstLine; n < g.EndLine; n++ {
			switch f.Kind(n, robots.RFC) {
			case robots.Disallow:
				isBlocked = isBlocked || robots.IsUniversal(f.Value(n, robots.RFC)) && !unblocked.Kind(n, robots.RFC).IsRule()
			case robots.Comment:
				_, isMistyped := unblocked.Diagnose(n)
				block.hasDisabledTypo = block.hasDisabledTypo || isMistyped
			}
		}
		if isBlocked {
			blocks[g.FirstLine] = block
		}
	}
	return blocks
}

// newLineRewriteFix returns a fix that replaces l with directives. In a group with a generated
// block, it writes an Allow as a disabled line, as the policy writer does.
func (s *auditedFile) newLineRewriteFix(l robots.Line, title string, directives ...string) suggestedFix {
	span := l.ContentSpan()
	g, _ := s.file.FindGroupAt(l.Number, robots.RFC)
	block, isBlocked := s.getGeneratedBlocks()[g.FirstLine]
	if !isBlocked {
		return newSyntacticFix(title, newReplaceEdit(span, directives...))
	}
	lines := slices.Clone(directives)
	for i, text := range directives {
		kind := robots.ParseLine(text).Kind
		if kind == robots.UserAgent {
			break // the remaining directives belong to another group
		}
		if kind == robots.Allow {
			lines[i] = marker.FormatDisabledLine(text)
		}
	}
	if lines[0] != directives[0] {
		span.Start = l.Start // a disabled line has no indentation
	}
	// Removing the block would restore the corrected Disallow without its mistyped exception.
	if block.hasDisabledTypo {
		return newManualFix(title, newReplaceEdit(span, lines...))
	}
	return newSyntacticFix(title, newReplaceEdit(span, lines...))
}
