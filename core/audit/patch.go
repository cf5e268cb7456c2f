package audit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

// A patch collects the edits of one or more fixes, within size and work limits.
type patch struct {
	ctx    context.Context
	lines  *textedit.LineEditor
	budget *robots.Budget // shared by all fixes in the patch

	inserted     map[insertion]bool
	removedLists map[int]bool // keyed by the first line of each list; see removeSharedLines
	addedBytes   int

	policyEdits []textedit.Edit // from the policy writer; never combined with other fixes
	err         error
}

type insertion struct {
	beforeLine int
	text       string
}

var (
	errSizeLimit         = errors.New("the fix would push rules past the 500 KiB that Google reads; shorten the file first")
	errCloudflareSection = errors.New("the fix would change lines that Cloudflare adds; change those in Cloudflare")
	errTooComplex        = errors.New("the rules are too many or too complex to compute the fix safely")
)

// buildEdits runs writes on a patch of f and returns the sorted edits.
func buildEdits(ctx context.Context, f *robots.File, writes []func(*patch)) ([]textedit.Edit, error) {
	p := &patch{
		ctx: ctx, lines: textedit.NewLineEditor(f), budget: robots.NewBudget(ctx, f),
		inserted: map[insertion]bool{}, removedLists: map[int]bool{},
	}
	for _, write := range writes {
		write(p)
		if err := errors.Join(p.err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	edits := textedit.SortEdits(append(p.lines.BuildEdits(), p.policyEdits...))
	if changesCloudflareSection(f, edits) {
		return nil, errCloudflareSection
	}
	if exceedsSizeLimit(f, edits) {
		return nil, errSizeLimit
	}
	return edits, nil
}

// changesCloudflareSection reports whether an edit lies between the markers of Cloudflare's
// section, which the user cannot publish.
func changesCloudflareSection(f *robots.File, edits []textedit.Edit) bool {
	return slices.ContainsFunc(platform.SplitCloudflare(f).Ranges, func(r platform.LineRange) bool {
		start, end := f.Line(r.First).Start, f.Line(r.Last).End
		return slices.ContainsFunc(edits, func(e textedit.Edit) bool { return e.End > start && e.Start < end })
	})
}

// newReplaceEdit returns a patch operation that replaces span with lines.
func newReplaceEdit(span robots.Span, lines ...string) func(*patch) {
	return func(p *patch) { p.lines.ReplaceSpan(span, lines...) }
}

// newRemoveEdit returns a patch operation that deletes the content of line n and keeps its comment.
func newRemoveEdit(n int) func(*patch) { return func(p *patch) { p.lines.Remove(n) } }

// newCommentOutEdit returns a patch operation that comments out l and keeps its indentation.
func newCommentOutEdit(l robots.Line) func(*patch) {
	start := l.ContentSpan().Start
	return newReplaceEdit(robots.Span{Start: start, End: start}, "# ")
}

func newInsertAfterEdit(n int, lines ...string) func(*patch) {
	return func(p *patch) { p.insertBefore(n+1, lines...) }
}

// insertBefore inserts lines above line n. It ignores duplicate calls, because each crawler of a
// group may request the same lines.
func (p *patch) insertBefore(n int, lines ...string) {
	key := insertion{beforeLine: n, text: strings.Join(lines, "\n")}
	if p.inserted[key] {
		return
	}
	p.inserted[key] = true
	p.lines.InsertBefore(n, lines...)
	// Copying many rules into many groups could exhaust memory.
	p.addedBytes += len(key.text)
	if p.addedBytes > 2*len(p.lines.Text())+robots.GoogleSizeLimit {
		p.err = errSizeLimit
	}
}

// removeSharedLines deletes lines. Many fixes may share one list, so each list is processed only
// once.
func (p *patch) removeSharedLines(lines []int) {
	if p.removedLists[lines[0]] && p.lines.IsChanged(lines[len(lines)-1]) {
		return
	}
	p.removedLists[lines[0]] = true
	for _, n := range lines {
		p.lines.Remove(n)
	}
}

// exceedsSizeLimit reports whether the sorted edits move a User-agent line or a rule beyond
// robots.GoogleSizeLimit.
func exceedsSizeLimit(f *robots.File, edits []textedit.Edit) bool {
	growth := 0
	for n := 1; n <= f.LineCount(); n++ {
		if kind := f.Kind(n, robots.Google); kind != robots.UserAgent && !kind.IsRule() {
			continue
		}
		l := f.Line(n)
		for len(edits) > 0 && edits[0].Start <= l.End {
			growth += len(edits[0].Text) - (edits[0].End - edits[0].Start)
			edits = edits[1:]
		}
		if growth > 0 && l.ValueSpan.End+growth > robots.GoogleSizeLimit {
			return true
		}
	}
	return false
}
