package editor

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/fileio"
	"robotsmith/core/sanitize"
	"robotsmith/core/textedit"
	"robotsmith/core/textformat"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/editor"
	"robotsmith/gui/widgets/editor/document"
)

// The findBar finds and replaces plain text in the editor.
type findBar struct {
	session      *session.Session
	editor       *editor.Editor
	dependencies Dependencies
	view         *fyne.Container
	replaceRow   *fyne.Container
	queryField   *widgets.Entry
	replacement  *widgets.Entry
	matchCase    *widgets.CheckBox
	count        *widgets.Cell
	onResize     func()

	searchJob, replaceJob *job.Job
}

func newFindBar(s *session.Session, e *editor.Editor, dependencies Dependencies, onResize func()) *findBar {
	b := &findBar{
		session:      s,
		editor:       e,
		dependencies: dependencies,
		onResize:     onResize,
		searchJob:    s.Jobs.NewJob(),
		replaceJob:   s.Jobs.NewJob(),
		queryField:   widgets.NewEntry("Find"),
		replacement:  widgets.NewEntry("Replace with"),
		count:        widgets.NewCell(widgets.NewMutedCell("")),
	}
	b.matchCase = widgets.NewCheckBox("Match case", func(bool) { b.search(document.Here) })
	b.queryField.OnChanged = func(string) { b.search(document.Here) }
	b.queryField.OnSubmitted = func(string) { b.selectAdjacentMatch(editor.IsShiftPressed()) }
	b.replacement.OnSubmitted = func(string) { b.replace() }
	b.queryField.OnKey = b.handleKey
	b.replacement.OnKey = b.handleKey

	action := func(label string, icon fyne.Resource, tapped func()) *widgets.Button {
		button := widgets.NewButton(label, icon, tapped)
		button.OnKey = b.handleKey
		if label == "" {
			button.Importance = widget.LowImportance
		}
		return button
	}
	// The two fields come first, so that Tab moves from one to the other.
	fields := container.NewVBox(b.queryField, b.replacement)
	b.replaceRow = container.NewHBox(action("Replace", nil, b.replace), action("Replace All", nil, b.replaceAll))
	controls := container.NewVBox(container.NewHBox(
		widgets.WithMinSize(110, 0, b.count), b.matchCase,
		action("", fynetheme.MoveUpIcon(), func() { b.selectAdjacentMatch(true) }),
		action("", fynetheme.MoveDownIcon(), func() { b.selectAdjacentMatch(false) }),
		action("", fynetheme.CancelIcon(), b.close),
	), b.replaceRow)
	b.view = widgets.WithBackground(theme.Panel, widgets.WithPadding(3, container.NewBorder(nil, nil, nil, controls, fields)))
	b.view.Hide()

	s.OnSnapshot(session.Parsed, func(*session.Snapshot) {
		if b.view.Visible() && !b.searchJob.Running() {
			b.search(document.Stay)
		}
	})
	return b
}

// open shows the bar. A short selection becomes the query.
func (b *findBar) open(replacing bool) {
	const maxPrefillLength = 200
	b.dependencies.Show()
	b.view.Hidden = false
	b.replaceRow.Hidden = !replacing
	b.replacement.Hidden = !replacing
	b.onResize()
	if selected := b.editor.SelectedText(); selected != "" && len(selected) <= maxPrefillLength && selected == sanitize.Escape(selected) {
		b.queryField.SetText(selected)
	}
	b.search(document.Stay)
	b.dependencies.Canvas.Focus(b.queryField)
	b.queryField.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (b *findBar) close() {
	if b.view.Visible() {
		b.searchJob.Cancel()
		b.editor.SetQuery(document.Query{})
		b.editor.Focus()
		b.view.Hide()
		b.onResize()
	}
}

// handleKey handles the keys that the editor and the bar's controls ignore.
func (b *findBar) handleKey(key fyne.KeyName) {
	switch key {
	case fyne.KeyEscape:
		b.close()
	case fyne.KeyF3:
		b.selectAdjacentMatch(editor.IsShiftPressed())
	}
}

// selectAdjacentMatch selects the next match, or the previous one if backward is set.
func (b *findBar) selectAdjacentMatch(backward bool) {
	b.dependencies.Show()
	switch {
	case b.queryField.Text == "":
		b.open(b.view.Visible() && b.replaceRow.Visible())
		return
	case !b.view.Visible():
		b.view.Hidden = false
		b.onResize()
	}
	if backward {
		b.search(document.Previous)
	} else {
		b.search(document.Next)
	}
}

func (b *findBar) buildQuery() document.Query {
	return document.Query{Text: b.queryField.Text, MatchCase: b.matchCase.Checked}
}

// replace replaces the selection, if it is a match, and selects the next one.
func (b *findBar) replace() {
	if b.buildQuery().MatchesWhole(b.editor.SelectedText()) {
		b.editor.Insert(b.replacement.Text)
	}
	b.search(document.Next)
}

func (b *findBar) replaceAll() {
	query, replacementText := b.buildQuery(), b.replacement.Text
	onStale := func() { b.session.ShowStatus(session.StaleRevisionMessage) }
	b.scanText(b.replaceJob, onStale, func(text string) func() {
		count := query.Find(text, 0, 0, document.Stay).Total
		if count == 0 {
			return func() {}
		}
		if len(text)+count*(len(replacementText)-len(query.Text)) > fileio.MaxFileSize {
			return b.editor.OnTooLarge
		}
		replacement := query.ReplaceAll(text, replacementText)
		return func() {
			_ = b.editor.Apply([]textedit.Edit{replacement}) // the range is within the text
			b.session.ShowStatus("Replaced " + textformat.FormatCount(count, "match") + ". Undo takes them all back.")
			b.editor.Focus() // otherwise Undo would apply to a field of this bar
		}
	})
}

// search selects the match that step returns, and counts all matches.
func (b *findBar) search(step document.Step) {
	query := b.buildQuery()
	b.editor.SetQuery(query)
	start, end := b.editor.Selection()
	countAgain := func() { b.search(document.Stay) }
	b.scanText(b.searchJob, countAgain, func(text string) func() {
		match := query.Find(text, start, end, step)
		return func() {
			if step != document.Stay && match.Number > 0 {
				b.editor.Select(match.At, match.At+len(query.Text))
			}
			b.showCount(match)
		}
	})
}

// minAsyncTextSize is the text size in bytes from which a scan would block the UI goroutine
// noticeably.
const minAsyncTextSize = 1 << 20

// scanText runs work and then the function that it returns. For a long text, work runs on a worker,
// and onStale is called instead if the text changes meanwhile. For a short text it runs
// synchronously, so that no rapid key press is dropped.
func (b *findBar) scanText(job *job.Job, onStale func(), work func(text string) (finish func())) {
	text, revision := b.editor.Text(), b.session.Revision()
	if len(text) < minAsyncTextSize {
		job.Cancel()
		work(text)()
		return
	}
	job.Start(func(context.Context) func() {
		finish := work(text)
		return func() {
			if revision != b.session.Revision() {
				onStale()
				return
			}
			finish()
		}
	})
}

func (b *findBar) showCount(match document.Match) {
	switch {
	case b.queryField.Text == "":
		b.count.Set(widgets.NewMutedCell(""))
	case match.Total == 0:
		b.count.Set(widgets.NewWarningCell("No matches"))
	case match.Number == 0:
		b.count.Set(widgets.NewMutedCell(textformat.FormatCount(match.Total, "match")))
	default:
		b.count.Set(widgets.NewMutedCell(textformat.FormatNumber(match.Number) + " of " + textformat.FormatNumber(match.Total)))
	}
}
