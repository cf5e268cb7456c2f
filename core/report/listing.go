package report

import (
	"context"
	"fmt"

	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// DraftLine is a line of the draft, with an explanation unless it is blank or a comment.
type DraftLine struct {
	Number      int    `json:"number"`
	Text        string `json:"text"`
	Explanation string `json:"meaning,omitempty"`
	Class       string `json:"-"` // CSS class
}

const maxDraftLines = 500

var lineClasses = map[robots.Kind]string{robots.Comment: "comment", robots.UserAgent: "name", robots.Allow: "allow", robots.Disallow: "disallow"}

func (d *Document) addDraft(ctx context.Context, draft *robots.File) {
	explainLine := explain.NewLineExplainer(ctx, draft)
	truncatedCount := 0
	d.Draft = []DraftLine{}
	for n := 1; n <= min(draft.LineCount(), maxDraftLines); n++ {
		line := draft.Line(n)
		draftLine := DraftLine{Number: n, Text: sanitize.FormatExcerpt(line.Text, explain.MaxLineLength), Class: lineClasses[line.Kind]}
		if !line.Kind.IsBlankOrComment() {
			draftLine.Explanation = explainLine(n).Text
		}
		if sanitize.Truncate(line.Text, explain.MaxLineLength) != line.Text {
			truncatedCount++
		}
		d.Draft = append(d.Draft, draftLine)
	}
	d.addOmission(draft.LineCount()-maxDraftLines, "line", "not printed. The rest of this review, and the SHA-256, cover the whole draft")
	if truncatedCount > 0 {
		d.Omissions = append(d.Omissions, fmt.Sprintf("The end of %s of the draft, past %d characters.", textformat.FormatCount(truncatedCount, "long line"), explain.MaxLineLength))
	}
}
