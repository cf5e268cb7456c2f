// Package explain is the pane that describes the text in plain English.
package explain

import (
	"context"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/gui/components"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// Dependencies is what the pane needs from its window.
type Dependencies struct {
	// ShowTerm opens the glossary at a term.
	ShowTerm func(name string)
	// ShowCrawler opens the crawler registry at a token.
	ShowCrawler func(token string)
	// FocusEditor moves the focus to the editor.
	FocusEditor func()
}

// A Pane describes the text in plain English, and keeps the note for the caret's line visible.
type Pane struct {
	session      *session.Session
	dependencies Dependencies
	Tab          *components.Tab
	page         *richtext.Page
	explaining   *job.Job
	lookingUp    *job.Job // explains a line that the explanation only summarizes

	snap        *session.Snapshot // the snapshot that explanation describes
	explanation explain.Explanation
	caretNote   explain.Note // the note for the caret's line, if explanation has none
	expanded    map[crawler.Purpose]bool

	caret         int
	hasCaretMoved bool        // set if the caret moved since it was last scrolled into view
	blocks        map[int]int // block index by line number
}

// New returns the Explain pane for a session.
func New(s *session.Session, dependencies Dependencies) *Pane {
	p := &Pane{
		session:      s,
		dependencies: dependencies,
		page:         richtext.NewPage(),
		explaining:   s.Jobs.NewJob(),
		lookingUp:    s.Jobs.NewJob(),
		expanded:     map[crawler.Purpose]bool{},
	}
	p.page.OnEscape = dependencies.FocusEditor
	p.Tab = components.NewTab("Explain", p.page)
	p.Tab.Focus = p.page
	p.Tab.SubscribeWhileVisible(s, session.Parsed, p.explain)
	p.Tab.OnShown(p.followCaret)
	s.OnCaretMoved(func(line int) {
		if line != p.caret {
			p.caret, p.hasCaretMoved = line, true
			p.followCaret()
		}
	})
	s.On(session.DocumentLoaded, func() {
		p.explaining.Cancel()
		p.lookingUp.Cancel()
		p.snap = nil
		p.caret = s.CaretLine()
		p.hasCaretMoved = false
		p.page.Open(nil)
	})
	return p
}

func (p *Pane) explain(snap *session.Snapshot) {
	waiting := func() {
		p.lookingUp.Cancel()
		p.snap = nil
		p.page.ShowBusy("Reading the text…")
	}
	p.explaining.StartWithSlowCallback(waiting, func(ctx context.Context) func() {
		explanation, _ := explain.DescribeFile(ctx, snap.File, explain.Brief, time.Now()) // the result of a cancelled job is discarded
		return func() {
			p.snap = snap
			p.explanation = explanation
			p.caretNote = explain.Note{}
			p.draw()
			p.followCaret()
		}
	})
}

func (p *Pane) followCaret() {
	p.lookingUp.Cancel()
	if !p.Tab.Visible() || !p.session.IsCurrent(p.snap) {
		return // line numbers may be stale; this runs again after the next explanation
	}
	file, line := p.snap.File, p.caret
	if at, ok := p.blocks[line]; ok {
		p.draw() // the highlighted line shows links
		if p.hasCaretMoved {
			p.page.Reveal(at)
		}
		p.hasCaretMoved = false
		return
	}
	if line > file.LineCount() || file.Kind(line, robots.RFC).IsBlankOrComment() {
		p.draw()
		return
	}
	// Fyne caches every drawn string for a minute, so the lookup is debounced.
	p.lookingUp.After(session.AnalysisDebounce, func() { p.explainLine(file, line) })
}

func (p *Pane) explainLine(file *robots.File, line int) {
	p.lookingUp.Start(func(ctx context.Context) func() {
		note := explain.NewLineExplainer(ctx, file)(line)
		return func() {
			p.caretNote = note
			p.draw()
			p.followCaret()
		}
	})
}

func (p *Pane) draw() {
	var blocks []richtext.Block
	for _, access := range p.explanation.Access {
		blocks = append(blocks, p.buildAccessBlocks(access)...)
	}
	more := richtext.Link("More", func() { p.dependencies.ShowTerm("Disallow or noindex?") })
	blocks = append(blocks, richtext.NewCaption(6, richtext.Muted(explain.Disclaimer+" "), more))
	p.blocks = map[int]int{}
	for _, s := range p.explanation.InsertNote(p.caretNote).Sections {
		blocks = append(blocks, richtext.NewSection(richtext.Bold(s.Title), richtext.Muted("  "+s.FormatLineRange())))
		for _, sentence := range s.Summary {
			blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Plain(sentence)}})
		}
		for _, note := range s.Notes {
			if note.Source != "" {
				p.blocks[note.Line] = len(blocks)
			}
			blocks = append(blocks, p.buildNoteBlock(note))
		}
	}
	p.page.Set(blocks)
	if at, ok := p.blocks[p.caret]; ok {
		p.page.Mark(at)
	}
}

func getAccessIcon(a explain.Access) (fyne.Resource, fyne.ThemeColorName) {
	switch {
	case a.Status == explain.Partly:
		return theme.HalfIcon, theme.Note
	case a.Status == explain.Blocked && a.Purpose == crawler.Search:
		return fynetheme.CancelIcon(), theme.Blocked
	}
	style := widgets.NewDecisionCell(a.Status == explain.Allowed)
	return style.Icon, style.Color
}

// buildAccessBlocks lists a purpose's crawlers only if their access differs, or on request.
func (p *Pane) buildAccessBlocks(a explain.Access) []richtext.Block {
	open := p.expanded[a.Purpose]
	count := 0
	for _, share := range a.Partitions {
		count += len(share.Crawlers)
	}
	label := textformat.FormatCount(count, "crawler")
	if open {
		label = "hide"
	}
	toggle := richtext.Link(richtext.PreventWrapping(label), func() {
		p.expanded[a.Purpose] = !open
		p.draw()
	})
	icon, color := getAccessIcon(a)
	blocks := []richtext.Block{richtext.WithIcon(icon, color,
		richtext.Bold(a.Purpose.Label()+": "), richtext.Bold(a.Heading).WithColor(color), richtext.Plain("  "), toggle,
		richtext.Plain("\n"+a.Consequence))}
	addDetail := func(spans ...richtext.Span) {
		detail := richtext.NewCaption(-2, spans...)
		detail.Indent = richtext.IconIndent
		blocks = append(blocks, detail)
	}
	for _, share := range a.Partitions {
		if open {
			addDetail(p.buildCrawlerLinks(share)...)
		} else if len(a.Partitions) > 1 {
			addDetail(richtext.Muted(share.Label + ": " + explain.FormatCrawlerNames(share.Crawlers, 1)))
		}
	}
	for _, note := range a.Notes {
		addDetail(richtext.Muted(note))
	}
	return blocks
}

func (p *Pane) buildCrawlerLinks(share explain.Partition) []richtext.Span {
	spans := []richtext.Span{richtext.Muted(share.Label + ": ")}
	for i, c := range share.Crawlers {
		if i > 0 {
			spans = append(spans, richtext.Muted(", "))
		}
		spans = append(spans, richtext.Link(c.Token, func() { p.dependencies.ShowCrawler(c.Token) }))
	}
	return spans
}

func (p *Pane) buildNoteBlock(note explain.Note) richtext.Block {
	b := richtext.Block{
		TopMargin: 2,
		Indent:    richtext.ComputeGutterWidth(p.snap.File.LineCount()),
		OnTap:     func() { p.session.GoToLine(note.Line) },
	}
	if note.Source == "" {
		b.Label = "…"
		b.Spans = []richtext.Span{richtext.Muted(note.Text)}
		return b
	}
	b.Label = strconv.Itoa(note.Line)
	b.Spans = []richtext.Span{richtext.Code(note.Source).WithColor(theme.SelectKeyColor(note.Kind)), richtext.Plain("\n" + note.Text)}
	if note.Line != p.caret {
		return b
	}
	separator := "\n"
	if note.Term != "" {
		link := richtext.Link("Glossary: "+note.Term, func() { p.dependencies.ShowTerm(note.Term) })
		b.Spans = append(b.Spans, richtext.Plain(separator), link)
		separator = "   "
	}
	if note.Crawler != "" {
		link := richtext.Link("About "+note.Crawler, func() { p.dependencies.ShowCrawler(note.Crawler) })
		b.Spans = append(b.Spans, richtext.Plain(separator), link)
	}
	return b
}
