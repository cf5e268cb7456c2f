package textedit

import (
	"maps"
	"slices"
	"strings"

	"robotsmith/core/robots"
)

// LineEditor collects line changes to a robots.txt and converts them to edits. New lines use the
// file's line ending, and no group is left without a rule.
type LineEditor struct {
	*robots.File

	replaced map[int]string // a line's new text; "" deletes the line
	removed  map[int]bool   // lines of which only a comment is left
	inserted map[int][]string
	// paragraphs follow the lines inserted at the same index, which belong to the previous group.
	paragraphs map[int][]string
	spans      []Edit // their line breaks are "\n" until Edits
}

// NewLineEditor starts a set of changes to f.
func NewLineEditor(f *robots.File) *LineEditor {
	return &LineEditor{
		File: f, replaced: map[int]string{}, removed: map[int]bool{},
		inserted: map[int][]string{}, paragraphs: map[int][]string{},
	}
}

// End returns the line number at which an insertion appends to the file.
func (l *LineEditor) End() int { return l.LineCount() + 1 }

// InsertBefore adds lines above line n, below any that were added there already.
func (l *LineEditor) InsertBefore(n int, lines ...string) {
	l.inserted[n] = append(l.inserted[n], lines...)
}

// InsertParagraph adds lines above line n, with a blank line between them and
// any neighbour.
func (l *LineEditor) InsertParagraph(n int, lines []string) {
	spacedAbove := n == 1 || l.IsBlank(n-1)
	switch {
	case spacedAbove && n < l.End():
		lines = append(slices.Clip(lines), "")
	case n > 1 || len(l.inserted[n])+len(l.paragraphs[n]) > 0:
		lines = append([]string{""}, lines...)
	}
	l.paragraphs[n] = append(l.paragraphs[n], lines...)
}

// Replace replaces line n, including its comment, with text.
func (l *LineEditor) Replace(n int, text string) {
	l.replaced[n] = text
	delete(l.removed, n)
}

// Delete deletes line n, including its comment.
func (l *LineEditor) Delete(n int) { l.Replace(n, "") }

// Set replaces the directive on line n with content, preserving its indentation and comment.
func (l *LineEditor) Set(n int, content string) {
	text, old := l.Line(n).Text, l.RuleText(n)
	start := strings.Index(text, old)
	l.Replace(n, text[:start]+content+text[start+len(old):])
}

// Remove removes the directive on line n, preserving its comment.
func (l *LineEditor) Remove(n int) {
	line := l.Line(n)
	comment := line.Text[line.CommentSpan.Start-line.Start:]
	if comment != "" {
		comment = line.Text[:strings.Index(line.Text, l.RuleText(n))] + comment
	}
	l.replaced[n] = comment
	l.removed[n] = true
}

// CommentOut turns line n into a comment.
func (l *LineEditor) CommentOut(n int) { l.Replace(n, "# "+l.Line(n).Text) }

// ReplaceSpan replaces span with lines. The caller must ensure that every group keeps a rule; this
// is not checked.
func (l *LineEditor) ReplaceSpan(span robots.Span, lines ...string) {
	l.spans = append(l.spans, Edit{Start: span.Start, End: span.End, Text: strings.Join(lines, "\n")})
}

// IsChanged reports whether line n has been replaced, removed or deleted.
func (l *LineEditor) IsChanged(n int) bool {
	_, changed := l.replaced[n]
	return changed
}

// IsBlank reports whether line n exists, is blank and will stay so.
func (l *LineEditor) IsBlank(n int) bool {
	return n >= 1 && n < l.End() && l.Kind(n, robots.RFC) == robots.Blank && !l.IsChanged(n)
}

// CollapseBlankLines deletes one of the blank lines around the deleted lines from first to last.
func (l *LineEditor) CollapseBlankLines(first, last int) {
	for l.isDeleted(first - 1) {
		first--
	}
	switch {
	case l.IsBlank(first-1) && (last == l.LineCount() || l.Kind(last+1, robots.RFC) == robots.Blank):
		l.Delete(first - 1)
	case first == 1 && l.IsBlank(last+1):
		l.Delete(last + 1)
	}
}

func (l *LineEditor) isDeleted(n int) bool { return l.IsChanged(n) && l.replaced[n] == "" }

// BuildEdits returns all the changes, in text order. It is the last call on l.
func (l *LineEditor) BuildEdits() []Edit {
	l.terminateEmptyGroups()
	for n, lines := range l.paragraphs {
		l.InsertBefore(n, lines...)
	}
	eol := DetectLineEnding(l.Text())
	edits := make([]Edit, 0, len(l.spans)+len(l.inserted)+len(l.replaced))
	for _, e := range l.spans {
		e.Text = strings.ReplaceAll(e.Text, "\n", eol)
		edits = append(edits, e)
	}
	for n, lines := range l.inserted {
		if len(lines) > 0 {
			edits = append(edits, l.buildInsertion(n, strings.Join(lines, eol), eol))
		}
	}
	for n, text := range l.replaced {
		line := l.Line(n)
		end := line.End
		if text == "" {
			end = line.Next
		}
		edits = append(edits, Edit{Start: line.Start, End: end, Text: text})
	}
	return SortEdits(edits)
}

// BuildFile applies the changes and parses the result.
func (l *LineEditor) BuildFile() *robots.File {
	text, err := Apply(l.Text(), l.BuildEdits())
	if err != nil {
		panic("textedit: LineEditor produced conflicting edits: " + err.Error())
	}
	return robots.Parse(text)
}

func (l *LineEditor) buildInsertion(n int, text, eol string) Edit {
	if n < l.End() {
		offset := l.Line(n).Start
		return Edit{Start: offset, End: offset, Text: text + eol}
	}
	offset, last := len(l.Text()), l.LineCount()
	if last > 0 && l.Line(last).End == offset && !l.isDeleted(last) {
		return Edit{Start: offset, End: offset, Text: eol + text} // preserve the absence of a final line ending
	}
	return Edit{Start: offset, End: offset, Text: text + eol}
}

// terminateEmptyGroups adds an empty Disallow to a group that lost its last rule, which would
// otherwise merge with the next group.
func (l *LineEditor) terminateEmptyGroups() {
	changed := slices.Sorted(maps.Keys(l.replaced))
	for _, r := range robots.Dialects {
		var checked robots.Group
		for _, n := range changed {
			g, inGroup := l.FindGroupAt(n, r)
			if !inGroup || g == checked || !l.Kind(n, r).IsRule() {
				continue
			}
			checked = g
			if !l.willContainKind(g.FirstLine, g.LastRuleLine, r, robots.UserAgent) || l.willContainKind(g.FirstLine, g.EndLine-1, r, robots.Allow, robots.Disallow) {
				continue
			}
			if l.removed[g.LastRuleLine] {
				l.Set(g.LastRuleLine, robots.Rule{}.String())
			} else {
				l.InsertBefore(g.LastRuleLine+1, robots.Rule{}.String())
			}
		}
	}
}

// willContainKind reports whether the lines from first to last will contain one of kinds after the
// changes.
func (l *LineEditor) willContainKind(first, last int, r robots.Dialect, kinds ...robots.Kind) bool {
	matchesKind := func(text string) bool { return slices.Contains(kinds, robots.ParseLine(text).DialectKind(r)) }
	for n := first; n <= last; n++ {
		text, changed := l.replaced[n]
		switch {
		case changed && matchesKind(text), !changed && slices.Contains(kinds, l.Kind(n, r)):
			return true
		case slices.ContainsFunc(l.inserted[n+1], matchesKind):
			return true
		}
	}
	return false
}
