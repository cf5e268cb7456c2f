package audit

import (
	"fmt"

	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// An occurrence is one location of a finding, before grouping. Its message gives the consequence
// first, then the cause.
type occurrence struct {
	Diagnostic
	kind    string // only occurrences of one kind are grouped, and they must have the same fixes
	isNote  bool   // lowers the check's severity to Note
	witness *Witness
	fixes   []suggestedFix // alternatives, the most likely first

	evidenceQuery *evidenceQuery // selects confirming URLs from Input.Pages; may be nil

	// impactKeys identifies each affected crawler or URL, so that FindIntroduced can detect a
	// larger impact. If it is nil, the line's text is the only key.
	impactKeys []string

	explainedLines        []int // other lines whose effect this occurrence explains
	leavesLineUnexplained bool  // the occurrence does not explain the effect of Line
	appliesToCloudflare   bool  // reported even on a line that Cloudflare added
}

// newSpanDiagnostic returns a diagnostic on span, or on all of l if span is empty.
func newSpanDiagnostic(l robots.Line, span robots.Span, format string, args ...any) Diagnostic {
	if span.Start == span.End {
		span = l.Span
	}
	return Diagnostic{Line: l.Number, Column: span.Start - l.Start + 1, Span: span, Message: fmt.Sprintf(format, args...)}
}

// newLineDiagnostic returns a diagnostic on the content of l, excluding its comment.
func newLineDiagnostic(l robots.Line, format string, args ...any) Diagnostic {
	return newSpanDiagnostic(l, l.ContentSpan(), format, args...)
}

// newValueDiagnostic returns a diagnostic on the value of l.
func newValueDiagnostic(l robots.Line, format string, args ...any) Diagnostic {
	return newSpanDiagnostic(l, l.ValueSpan, format, args...)
}

// newFileDiagnostic returns a diagnostic on the whole file.
func newFileDiagnostic(message string) Diagnostic { return Diagnostic{Column: 1, Message: message} }

func newWitness(v crawlerRules, u robots.URL) *Witness {
	return &Witness{Crawler: v.Token, URL: u.Path}
}

// quoteExcerpt truncates, escapes and quotes text for use in a message.
func quoteExcerpt(text string) string { return "“" + sanitize.FormatExcerpt(text, 60) + "”" }

// orderedGroups collects values by key, and keeps the keys in insertion order.
type orderedGroups[K comparable, V any] struct {
	keys   []K
	values map[K][]V
}

func (g *orderedGroups[K, V]) add(key K, value V) {
	if g.values == nil {
		g.values = map[K][]V{}
	}
	if g.values[key] == nil {
		g.keys = append(g.keys, key)
	}
	g.values[key] = append(g.values[key], value)
}

// all yields each key with its values.
func (g *orderedGroups[K, V]) all(yield func(K, []V) bool) {
	for _, key := range g.keys {
		if !yield(key, g.values[key]) {
			return
		}
	}
}
