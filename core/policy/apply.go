package policy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/core/textformat"
)

// Result is a verified edit.
type Result struct {
	Edits []textedit.Edit
	// Notes report where user-written rules took precedence over the request. Each is a sanitized
	// sentence.
	Notes []string
}

// Apply returns the edits that make f satisfy p. If it cannot verify that they change only what p
// requests, it returns an error and no edits.
func Apply(ctx context.Context, f *robots.File, p Policy) (Result, error) {
	return runWriter(ctx, f, func(w *writer) error { return w.applyPolicy(p) })
}

// GenerateDraft returns a new file that satisfies p.
func GenerateDraft(ctx context.Context, p Policy) (string, error) {
	result, err := Apply(ctx, robots.Parse(""), p)
	if err != nil {
		return "", err
	}
	return textedit.Apply("", result.Edits)
}

// DefaultDraft returns the draft of the default preset.
var DefaultDraft = sync.OnceValue(func() string {
	text, err := GenerateDraft(context.Background(), SearchNotTraining.BuildPolicy())
	if err != nil {
		panic("policy: the default preset cannot be written: " + err.Error())
	}
	return text
})

// writer applies batches of edits.
type writer struct {
	revision    // the current text
	ctx         context.Context
	original    *robots.File
	notes       []string
	insertAtTop bool         // insert new lines as early as possible, within Google's size limit
	cloudflare  *robots.File // Cloudflare's section, which file excludes; nil if there is none
	// isGoingLive removes blocks without copying a search engine's restrictions: see
	// findReferenceEngine.
	isGoingLive bool
	requests    []accessRequest // every access that was requested so far
}

var errWebPage = &ValueError{Kind: WebPageInput, Problem: "this text is a web page, not a robots.txt, so rules added to it would be lost: start from a new draft"}

func runWriter(ctx context.Context, f *robots.File, operation func(*writer) error) (Result, error) {
	if f.IsWebPage() {
		return Result{}, errWebPage
	}
	// The user cannot publish Cloudflare's section, so it is excluded from the edited text.
	live, split := f, platform.SplitCloudflare(f)
	f = split.SiteFile
	text := f.Text()
	w := &writer{ctx: ctx, original: f, file: f, series: textedit.NewSeries(text)}
	if split.AddedText != "" {
		w.cloudflare = robots.Parse(split.AddedText)
	}
	// Add a missing final line ending during editing, and remove it afterwards.
	lacksFinalNewline := f.LineCount() > 0 && f.Line(f.LineCount()).End == len(text)
	if lacksFinalNewline {
		w.applyEdits([]textedit.Edit{{Start: len(text), End: len(text), Text: textedit.DetectLineEnding(text)}})
	}
	// A cancelled comparison is undecided, so the context's error takes precedence.
	if err := operation(w); err != nil || ctx.Err() != nil {
		return Result{}, cmp.Or(ctx.Err(), err)
	}
	if lacksFinalNewline && w.file.LineCount() > 0 {
		last := w.file.Line(w.file.LineCount())
		w.applyEdits([]textedit.Edit{{Start: last.End, End: last.Next}})
	}
	edits := split.MapEdits(live, w.series.ComposeEdits())
	if w.cloudflare != nil {
		served, err := textedit.Apply(live.Text(), edits)
		if err != nil {
			return Result{}, err
		}
		w.noteCloudflareConflicts(robots.Parse(served))
	}
	return Result{Edits: edits, Notes: w.notes}, ctx.Err()
}

func (w *writer) applyEdits(edits []textedit.Edit) { w.revision = w.withEdits(edits) }

// applyBatch applies one batch of line edits to the current text.
func (w *writer) applyBatch(change func(*editBatch)) {
	s := w.newEditBatch()
	change(s)
	w.applyEdits(s.BuildEdits())
}

func (w *writer) addNote(format string, args ...any) {
	sentence := fmt.Sprintf(format, args...)
	if !slices.Contains(w.notes, sentence) {
		w.notes = append(w.notes, sentence)
	}
}

func (w *writer) applyPolicy(p Policy) error {
	if p.GoLive {
		if err := w.goLive(); err != nil {
			return err
		}
	}
	// A draft allows AI crawlers by name, which would cancel Cloudflare's blocks.
	needsGroups := len(p.Purposes) > 0 && w.cloudflare == nil
	if needsGroups && w.file.IsBlank() {
		w.startDraft(p)
	}
	before := w.file
	if err := w.changeAccess(p, func() error { return w.editRules(p) }); err != nil {
		return err
	}
	if err := w.setSignals(before, p); err != nil {
		return err
	}
	if err := w.setSitemaps(p.Sitemaps); err != nil {
		return err
	}
	if needsGroups && w.file.IsBlank() {
		// The file contained only block groups. A blank file would be treated as a new draft.
		w.allowAllInBlankFile()
	}
	return w.setHeader(p)
}

// allowAllInBlankFile appends a "*" group, with the line ending of the original text.
func (w *writer) allowAllInBlankFile() {
	end, eol := len(w.file.Text()), textedit.DetectLineEnding(w.original.Text())
	w.applyEdits([]textedit.Edit{{Start: end, End: end, Text: formatUserAgentLine(robots.Wildcard) + eol + allowAll.String() + eol}})
}

// editRules applies the changes in p that are independent of site-wide blocks.
func (w *writer) editRules(p Policy) error {
	p = w.reclassifyParameters(p)
	if err := w.removePaths(slices.Concat(p.Private.Remove, expandParameters(p.Parameters.Remove)), p.Public.Remove); err != nil {
		return err
	}
	if err := w.addParameters(p.Parameters.Add, p.TargetTokens); err != nil {
		return err
	}
	if err := w.addPaths(p); err != nil {
		return err
	}
	return w.setDelays(p.Delays)
}

func (w *writer) addPaths(p Policy) error {
	if len(p.TargetTokens) > 0 {
		return w.editCrawlerRules(p.TargetTokens, p.Private.Add, p.Public.Add)
	}
	if err := w.addPrivatePaths(p.Private.Add, p.starterPaths); err != nil {
		return err
	}
	return w.addExceptions(p.Public.Add)
}

func (w *writer) newVerifier() *verify.Verifier {
	return verify.NewVerifier(robots.NewBudget(w.ctx, w.file))
}

func formatCrawlerNames(crawlers []*crawler.Crawler) string {
	var names []string
	for _, c := range crawler.SortByRank(crawlers) {
		names = append(names, verify.FormatCrawlerName(c))
	}
	return textformat.FormatList(names, 2)
}
