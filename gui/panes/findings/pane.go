// Package findings lists the audit's findings, marks them in the editor, and previews and applies
// their fixes.
package findings

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/audit"
	"robotsmith/core/textformat"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/editor"
	"robotsmith/gui/widgets/richtext"
)

// Dependencies is what the pane needs from its window.
type Dependencies struct {
	Dialogs *dialogs.Stack
	// SetMarks underlines findings in the editor.
	SetMarks func([]editor.Mark)
	// Test shows a crawler's decision for a URL in the tester.
	Test func(token, url string)
	// ShowTerm opens the glossary at a term.
	ShowTerm func(name string)
	// FocusEditor moves the focus to the editor.
	FocusEditor func()
}

// A Pane lists the audit's findings, and marks them in the editor.
type Pane struct {
	session      *session.Session
	dependencies Dependencies
	Tab          *components.Tab
	page         *richtext.Page
	bar          *fyne.Container
	all          *widgets.Button
	filters      [len(audit.Severities)]*widgets.Button
	fixAll       *widgets.Button
	proposer     *components.Proposer

	snap             *session.Snapshot
	activeFilter     *widgets.Button // the active filter
	expandedCounts   map[string]int  // the number of listed occurrences, by finding code
	blockIndexByLine map[int]int     // block index by line number
}

const (
	occurrenceIncrement = 50
	// maxMarks limits the cost of a keystroke, since every mark moves with the text.
	maxMarks = 5000
)

// New returns the Findings pane for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	p := &Pane{session: s, dependencies: dependencies, page: richtext.NewPage(), proposer: components.NewProposer(s, dependencies.Dialogs), expandedCounts: map[string]int{}}
	p.all = p.newFilter("All")
	p.activeFilter = p.all
	filters := container.New(layout.NewCustomPaddedHBoxLayout(0), p.all)
	for _, severity := range audit.Severities {
		p.filters[severity] = p.newFilter("")
		filters.Add(p.filters[severity])
	}
	p.fixAll = widgets.NewButton("Fix All…", nil, p.previewFixAll)
	controls := container.NewBorder(nil, nil, nil, p.fixAll, container.NewHScroll(filters))
	p.bar = widgets.WithBackground(theme.Panel, widgets.WithPadding(2, controls))
	p.bar.Hide()
	p.page.OnEscape = dependencies.FocusEditor
	p.Tab = components.NewTab("Findings", container.NewBorder(p.bar, nil, nil, nil, p.page))
	p.Tab.Focus = p.page

	s.OnSnapshot(session.Audited, p.updateIndicators)
	p.Tab.SubscribeWhileVisible(s, session.Audited, p.show)
	s.OnCaretMoved(p.highlightLine)
	s.On(session.DocumentLoaded, func() {
		p.activeFilter = p.all
		clear(p.expandedCounts)
		p.clearFindings()
	})
	s.On(session.AnalysisSlow, func() {
		if snap := s.Snapshot(); !s.IsCurrent(snap) || snap.Stage < session.Audited {
			p.clearFindings()
		}
	})
	return p
}

// clearFindings removes the findings of an outdated text.
func (p *Pane) clearFindings() {
	p.snap, p.blockIndexByLine = nil, nil
	p.Tab.SetBadge("")
	p.bar.Hide()
	p.page.ShowBusy("Checking…")
}

func (p *Pane) newFilter(label string) *widgets.Button {
	b := widgets.NewButton(label, nil, nil)
	b.OnTapped = func() {
		if p.snap == nil {
			return
		}
		p.activeFilter = b
		p.page.Open(nil)
		p.show(p.snap)
	}
	return b
}

// updateIndicators updates the tab badge and the editor marks, which are visible while the tab is
// hidden.
func (p *Pane) updateIndicators(snap *session.Snapshot) {
	badge := ""
	if counts := audit.CountBySeverity(snap.Findings); !audit.HasOnlyNotes(snap.Findings) {
		badge = strconv.Itoa(counts[audit.Error] + counts[audit.Warning])
	}
	p.Tab.SetBadge(badge)
	p.dependencies.SetMarks(buildMarks(snap.Findings))
}

func buildMarks(findings []audit.Finding) []editor.Mark {
	levels := [...]editor.Severity{audit.Note: editor.Note, audit.Warning: editor.Warning, audit.Error: editor.Error}
	var marks []editor.Mark
	add := func(r audit.Diagnostic, s audit.Severity) {
		if r.Line > 0 {
			marks = append(marks, editor.Mark{Start: r.Span.Start, End: r.Span.End, Severity: levels[s], Message: r.Message})
		}
	}
	for _, f := range findings {
		add(f.Diagnostic, f.Severity)
		for _, more := range f.Repeats[:min(len(f.Repeats), max(maxMarks-len(marks), 0))] {
			add(more, f.Severity)
		}
	}
	return marks
}

func (p *Pane) show(snap *session.Snapshot) {
	p.snap, p.blockIndexByLine = snap, map[int]int{}
	p.drawBar()
	var blocks []richtext.Block
	if audit.HasOnlyNotes(snap.Findings) {
		b := richtext.Success(richtext.Bold("No errors or warnings."))
		if len(snap.Findings) == 0 {
			b.Spans = append(b.Spans, richtext.Muted("\nThe file is checked as you type. "+
				"To be sure that it does what you mean, test a path below."))
		}
		blocks = append(blocks, b)
	}
	for _, f := range snap.Findings {
		if p.activeFilter == p.all || p.activeFilter == p.filters[f.Severity] {
			blocks = p.appendFinding(blocks, f)
		}
	}
	p.page.Set(blocks)
	p.highlightLine(p.session.CaretLine())
}

func (p *Pane) drawBar() {
	counts := audit.CountBySeverity(p.snap.Findings)
	for s, b := range p.filters {
		b.Text = textformat.FormatCount(counts[s], audit.Severity(s).String())
		b.Hidden = counts[s] == 0
		if b.Hidden && p.activeFilter == b {
			p.activeFilter = p.all
		}
	}
	for _, b := range append(p.filters[:], p.all) {
		b.Importance = widget.LowImportance
		if b == p.activeFilter {
			b.Importance = widget.HighImportance
		}
	}
	p.fixAll.Hidden = !slices.ContainsFunc(p.snap.Findings, func(f audit.Finding) bool {
		return len(f.Fixes) > 0 && f.Fixes[0].Automatic && !f.Fixes[0].SaveOnly
	})
	p.bar.Hidden = len(p.snap.Findings) == 0
	p.Tab.Content.Refresh()
}

func (p *Pane) appendFinding(blocks []richtext.Block, f audit.Finding) []richtext.Block {
	icon, color := components.SelectSeverityStyle(f.Severity)
	b := richtext.WithIcon(icon, color, richtext.Bold(textformat.Capitalize(f.Severity.String())).WithColor(color))
	if f.Line > 0 {
		b.Spans = append(b.Spans, richtext.Muted(", line "+strconv.Itoa(f.Line)))
		b.OnTap = func() { p.session.GoToLine(f.Line) }
	}
	b.Spans = append(b.Spans, richtext.Muted(": "), richtext.Plain(f.Message))
	if len(blocks) > 0 {
		b.TopMargin, b.HasSeparator = 10, true
	}
	if f.Line == 0 && f.Severity == audit.Error {
		b.Tint = theme.BlockedTint
	}
	p.indexLine(f.Line, len(blocks))
	for _, more := range f.Repeats[:min(len(f.Repeats), maxMarks)] {
		p.indexLine(more.Line, len(blocks))
	}
	blocks = append(blocks, b, richtext.Indented(p.buildActionLinks(f)...))
	return p.appendOccurrences(blocks, f)
}

func (p *Pane) indexLine(line, block int) {
	if _, taken := p.blockIndexByLine[line]; !taken {
		p.blockIndexByLine[line] = block
	}
}

func (p *Pane) buildActionLinks(f audit.Finding) []richtext.Span {
	var spans []richtext.Span
	add := func(label string, bold bool, action func()) {
		link := richtext.Link(richtext.PreventWrapping(label), action)
		link.Style.Bold = bold
		spans = append(spans, link, richtext.Plain("    "))
	}
	for _, fix := range f.Fixes {
		if fix.SaveOnly {
			add(fix.Title, true, func() { p.session.File.Save(nil) })
		} else {
			add(fix.Title+"…", true, func() { p.previewFix(f, fix) })
		}
	}
	if f.Witness != nil {
		add("Test it", false, func() { p.dependencies.Test(f.Witness.Crawler, f.Witness.URL) })
	}
	add("Learn more", false, func() { p.dependencies.ShowTerm(f.GlossaryTerm) })
	if len(f.Repeats) > 0 && p.expandedCounts[f.Code] == 0 {
		add(textformat.FormatCount(len(f.Repeats), "more line"), false, func() { p.expandFinding(f.Code, occurrenceIncrement) })
	}
	return spans
}

func (p *Pane) expandFinding(code string, repeats int) {
	p.expandedCounts[code] = repeats
	p.show(p.snap)
}

func (p *Pane) appendOccurrences(blocks []richtext.Block, f audit.Finding) []richtext.Block {
	listed := min(len(f.Repeats), p.expandedCounts[f.Code])
	if listed == 0 {
		return blocks
	}
	for _, more := range f.Repeats[:listed] {
		b := richtext.NewCaption(0, richtext.Muted("Line "+strconv.Itoa(more.Line)+": "), richtext.Plain(more.Message))
		b.Indent, b.OnTap = richtext.IconIndent, func() { p.session.GoToLine(more.Line) }
		p.blockIndexByLine[more.Line] = len(blocks)
		blocks = append(blocks, b)
	}
	links := []richtext.Span{richtext.Link("Show fewer", func() { p.expandFinding(f.Code, 0) })}
	if rest := len(f.Repeats) - listed; rest > 0 {
		links = append(links, richtext.Plain("    "), richtext.Link(textformat.FormatCount(rest, "more line"), func() { p.expandFinding(f.Code, 2*listed) }))
	}
	return append(blocks, richtext.Indented(links...))
}

// highlightLine highlights the finding on the given line.
func (p *Pane) highlightLine(line int) {
	at, found := p.blockIndexByLine[line]
	if !found || !p.session.IsCurrent(p.snap) {
		at = -1
	}
	if at != p.page.Marked {
		p.page.Mark(at)
	}
}
