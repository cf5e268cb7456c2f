// Package marker reads and writes the comments that distinguish generated lines from user-written
// ones. They are stored in users' files, so every released marker must remain recognized.
package marker

import (
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

// Headings precede generated groups. None states an access mode, so none becomes outdated.
const (
	PreservedHeading       = "# Named so that changes for others do not reach them"
	WildcardHeading        = "# Search engines and everyone else not named"
	IgnoresWildcardHeading = "# Private paths again, for crawlers that ignore *"
)

// DraftHeadings are the headings of the groups in a new draft.
var DraftHeadings = map[crawler.Purpose]string{
	crawler.AISearch:   "# AI search: finds pages to cite in answers",
	crawler.AITraining: "# AI training: collects pages to train models",
	crawler.UserFetch:  "# User-triggered fetch: opens a page on request",
}

const addedHeadingPrefix = "# Crawler policy: "

// FormatAddedHeading returns the heading of a group that is added for crawlers of purpose p.
func FormatAddedHeading(p crawler.Purpose) string {
	if p == crawler.Other {
		return addedHeadingPrefix + "Other crawlers"
	}
	return addedHeadingPrefix + p.Label()
}

// IsDraftHeading reports whether text is one of DraftHeadings.
func IsDraftHeading(text string) bool {
	return slices.ContainsFunc(crawler.AIPurposes, func(p crawler.Purpose) bool { return text == DraftHeadings[p] })
}

// IsAddedHeading reports whether text is a result of FormatAddedHeading.
func IsAddedHeading(text string) bool {
	return strings.HasPrefix(text, addedHeadingPrefix) &&
		slices.ContainsFunc(crawler.Purposes, func(p crawler.Purpose) bool { return text == FormatAddedHeading(p) })
}

// FindHeading returns the generated heading above g, or "" for a user-written group.
func FindHeading(f *robots.File, g robots.Group) string {
	text := GetCommentLine(f, FindGroupStart(f, g)-1)
	if text == PreservedHeading || text == IgnoresWildcardHeading || IsDraftHeading(text) || IsAddedHeading(text) {
		return text
	}
	return ""
}

// GetCommentLine returns line n if it contains only a comment, and otherwise "".
func GetCommentLine(f *robots.File, n int) string {
	if n < 1 || n > f.LineCount() || f.Kind(n, robots.RFC) != robots.Comment {
		return ""
	}
	return f.Line(n).Text
}

// GetTrailingComment returns the comment on line n, including its "#".
func GetTrailingComment(f *robots.File, n int) string {
	span := f.Line(n).CommentSpan
	return f.Text()[span.Start:span.End]
}

const (
	// BlockComment precedes a site-wide block generated inside a group.
	BlockComment = "# Site-wide block. The other rules apply again when it is lifted."
	// DisabledPrefix prefixes a User-agent line or a rule that would override a block.
	DisabledPrefix = "# while blocked: "
	// OverriddenPrefix prefixes an Allow inside a path that has become private.
	OverriddenPrefix = "# now private: "
	// OverlapPrefix starts the comment that FormatOverlapComment writes.
	OverlapPrefix = "# keeps "
	// AllowedPathComment ends a line that exists only for an allowed path under a block.
	AllowedPathComment = "# in the open section"
)

// FormatDisabledLine returns line commented out for the duration of a block.
func FormatDisabledLine(line string) string { return DisabledPrefix + line }

// ParseMarkedLine parses the text after the marker on line n, and reports whether the marker is
// present.
func ParseMarkedLine(f *robots.File, n int, prefix string) (robots.Line, bool) {
	text, marked := strings.CutPrefix(GetCommentLine(f, n), prefix)
	return robots.ParseLine(text), marked
}

// FormatOverlapComment returns the trailing comment for an overlap rule that enforces r.
func FormatOverlapComment(r robots.Rule) string {
	if r.Allow {
		return OverlapPrefix + r.Pattern + " open"
	}
	return OverlapPrefix + r.Pattern + " private"
}

// ParseOverlapComment is the inverse of FormatOverlapComment.
func ParseOverlapComment(comment string) (robots.Rule, bool) {
	words := strings.Fields(comment)
	if len(words) != 4 || !robots.IsPattern(words[2]) {
		return robots.Rule{}, false
	}
	r := robots.Rule{Allow: words[3] == "open", Pattern: words[2]}
	return r, comment == FormatOverlapComment(r)
}

// IsOverlapRule reports whether l was generated to enforce another rule where that overlaps a
// longer one.
func IsOverlapRule(l robots.Line) bool {
	comment := l.Text[l.CommentSpan.Start-l.Start:]
	_, isOverlap := ParseOverlapComment(comment)
	return l.Kind.IsRule() && (isOverlap || comment == AllowedPathComment)
}

// IsGeneratedComment reports whether comment is a generated full-line or trailing comment.
func IsGeneratedComment(comment string) bool {
	_, isOverlap := ParseOverlapComment(comment)
	_, isSavedValue := parseSavedValue(comment)
	return isOverlap || isSavedValue || comment == BlockComment || comment == AllowedPathComment ||
		strings.HasPrefix(comment, DisabledPrefix) || strings.HasPrefix(comment, OverriddenPrefix)
}

// RestoreLine removes the marker prefix from line n.
func RestoreLine(editor *textedit.LineEditor, n int, prefix string) {
	editor.Replace(n, strings.TrimPrefix(editor.Line(n).Text, prefix))
}
