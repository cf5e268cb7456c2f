package policy

import (
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

const draftHeader = "# This file is public. It asks; it does not protect."

// startDraft replaces a blank text with one that allows every URL and groups the AI crawlers by
// purpose.
func (w *writer) startDraft(p Policy) {
	allowAllBody := []string{allowAll.String()}
	groups := []groupSpec{{heading: marker.WildcardHeading, tokens: []string{robots.Wildcard}, body: allowAllBody}}
	for _, purpose := range crawler.AIPurposes {
		purposeGroup := groupSpec{heading: marker.DraftHeadings[purpose], body: allowAllBody}
		allowed := groupSpec{heading: marker.FormatAddedHeading(purpose), body: allowAllBody}
		for _, c := range crawler.ListCounted(purpose) {
			// A crawler that is blocked individually gets its group when the block is written.
			switch access := p.GetAccess(c.Token); {
			case access.Equal(p.Purposes[purpose]):
				purposeGroup.tokens = append(purposeGroup.tokens, c.Token)
			case !access.Mode.IsBlocked():
				allowed.tokens = append(allowed.tokens, c.Token)
			}
		}
		groups = append(groups, purposeGroup, allowed)
	}
	lines := []string{draftHeader}
	for _, g := range groups {
		if len(g.tokens) > 0 {
			lines = slices.Concat(lines, []string{""}, g.formatLines())
		}
	}
	blank := w.file.Text()
	eol := textedit.DetectLineEnding(blank)
	contentStart := len(blank) - len(strings.TrimPrefix(blank, "\uFEFF"))
	w.applyEdits([]textedit.Edit{{Start: contentStart, End: len(blank), Text: strings.Join(lines, eol) + eol}})
}
