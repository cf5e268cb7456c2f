package editor

import (
	"fmt"
	"image"
	"image/color"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/textedit"
	"robotsmith/gui/widgets/editor/document"
)

func openEditor(t *testing.T, text string) *Editor {
	t.Helper()
	test.NewTempApp(t)
	e := New()
	e.SetText(text)
	w := test.NewTempWindow(t, container.NewBorder(nil, widget.NewEntry(), nil, nil, e))
	w.Resize(fyne.NewSize(500, 340))
	e.Focus()
	return e
}

func generateNumberedLines(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "line %d\n", i+1)
	}
	return text.String()
}

func pressKeys(e *Editor, names ...fyne.KeyName) {
	for _, name := range names {
		e.TypedKey(&fyne.KeyEvent{Name: name})
	}
}

func withModifier(held fyne.KeyModifier, action func()) {
	original := getModifiers
	defer func() { getModifiers = original }()
	getModifiers = func() fyne.KeyModifier { return held }
	action()
}

// newMouseEvent returns the primary button just inside the character at an offset.
func newMouseEvent(e *Editor, offset int) *desktop.MouseEvent {
	return &desktop.MouseEvent{
		Position: e.computePosition(e.computeGrid(), offset).AddXY(1, 5),
		Button:   desktop.MouseButtonPrimary,
	}
}

func captureImage(e *Editor) image.Image { return e.canvas().Capture() }

func assertEqual[T comparable](t *testing.T, description string, actual, expected T) {
	t.Helper()
	if actual != expected {
		t.Errorf("%s: got %#v, expected %#v", description, actual, expected)
	}
}

func TestOnChangedIgnoresCaretMoves(t *testing.T) {
	e := openEditor(t, "a\r\nb")
	changes, line := 0, 0
	e.OnChanged = func() { changes++ }
	e.OnCaretMoved = func(l int) { line = l }
	pressKeys(e, fyne.KeyBackspace, fyne.KeyDown, fyne.KeyEnd)
	assertEqual(t, "changes after moving", changes, 0)
	assertEqual(t, "line", line, 2)
	pressKeys(e, fyne.KeyReturn)
	test.Type(e, "c")
	assertEqual(t, "text", e.Text(), "a\r\nb\r\nc")
	assertEqual(t, "changes after typing", changes, 2)
	e.SetText("new")
	assertEqual(t, "changes after SetText", changes, 3)
	assertEqual(t, "undo after SetText", e.CanUndo(), false)
}

func TestShiftSelectsAndTheClipboardKeepsEveryByte(t *testing.T) {
	e := openEditor(t, "a\xff-\x00\r\nb")
	clipboard := test.NewClipboard()
	withModifier(fyne.KeyModifierShift, func() { pressKeys(e, fyne.KeyDown) })
	e.TypedShortcut(&fyne.ShortcutCut{Clipboard: clipboard})
	assertEqual(t, "clipboard", clipboard.Content(), "a\uFFFD-\uFFFD\r\n")
	pressKeys(e, fyne.KeyEnd)
	e.TypedShortcut(&fyne.ShortcutPaste{Clipboard: clipboard})
	assertEqual(t, "text", e.Text(), "ba\xff-\x00\r\n")
}

func TestTextDoesNotGrowPastItsLimit(t *testing.T) {
	e := openEditor(t, "aaaa")
	errorCount := 0
	e.MaxSize, e.OnTooLarge = 6, func() { errorCount++ }
	clipboard := test.NewClipboard()
	clipboard.SetContent("bb")
	e.TypedShortcut(&fyne.ShortcutPaste{Clipboard: clipboard})
	e.TypedShortcut(&fyne.ShortcutPaste{Clipboard: clipboard})
	e.Insert("a")
	assertEqual(t, "text", e.Text(), "bbaaaa")
	assertEqual(t, "refusals", errorCount, 2)
}

func TestMacKeys(t *testing.T) {
	original := keys
	t.Cleanup(func() { keys = original })
	keys = newKeymap("darwin")
	e := openEditor(t, "one two three")
	e.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyRight, Modifier: fyne.KeyModifierAlt})
	e.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyRight, Modifier: fyne.KeyModifierSuper | fyne.KeyModifierShift})
	assertEqual(t, "selection", e.SelectedText(), " two three")
}

func TestClicksSelectNothingThenAWordThenALine(t *testing.T) {
	e := openEditor(t, "one\n\t日本 two three\nfour")
	at := strings.Index(e.Text(), "wo")
	for _, selected := range []string{"", "two", "\t日本 two three\n"} {
		e.MouseDown(newMouseEvent(e, at))
		e.MouseUp(newMouseEvent(e, at))
		assertEqual(t, "selection", e.SelectedText(), selected)
	}
}

func TestDraggingPastTheEdgeScrolls(t *testing.T) {
	e := openEditor(t, generateNumberedLines(200))
	e.MouseDown(newMouseEvent(e, 5))
	e.Dragged(&fyne.DragEvent{Position: fyne.NewPos(400, e.Size().Height+40)})
	for range 60 {
		e.scrollToPointer()
	}
	e.DragEnd()
	if !strings.HasPrefix(e.SelectedText(), "1\nline 2\n") || e.CaretLine() < 40 || e.view.top < 25 {
		t.Errorf("selected to line %d with %v lines above the view", e.CaretLine(), e.view.top)
	}
}

func TestTheWheelScrollsDownOrSidewaysOrZooms(t *testing.T) {
	e := openEditor(t, strings.Repeat(strings.Repeat("x", 200)+"\n", 200))
	moved := func(held fyne.KeyModifier) [3]bool {
		before := e.view
		withModifier(held, func() { e.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -25)}) })
		return [3]bool{e.view.top > before.top, e.view.left > before.left, e.view.zoom < before.zoom}
	}
	assertEqual(t, "alone", moved(0), [3]bool{true, false, false})
	assertEqual(t, "with Shift", moved(fyne.KeyModifierShift), [3]bool{false, true, false})
	assertEqual(t, "with Ctrl", moved(fyne.KeyModifierShortcutDefault), [3]bool{false, false, true})
}

func TestScrollBarsReachBothEnds(t *testing.T) {
	e := openEditor(t, strings.Repeat("\n", 1_000_000)+strings.Repeat("x", 500_000))
	r, _ := test.WidgetRenderer(e).(*renderer)
	far := &desktop.MouseEvent{Position: fyne.NewPos(2000, 2000)}
	r.vertical.MouseDown(far)
	r.horizontal.MouseDown(far)
	last := r.rows[len(r.rows)-1]
	assertEqual(t, "last line in view", last.number, 1_000_001)
	assertEqual(t, "last byte in view", last.cells[len(last.cells)-1].End(), len(e.Text()))
}

func TestApplyShowsTheChangeAndLeavesTheCaret(t *testing.T) {
	e := openEditor(t, generateNumberedLines(500))
	e.GoToLine(3)
	at := strings.Index(e.Text(), "line 400")
	if err := e.Apply([]textedit.Edit{{Start: at, End: at, Text: "new\n"}}); err != nil {
		t.Fatal(err)
	}
	assertEqual(t, "change in view", e.isLineVisible(400), true)
	assertEqual(t, "caret line", e.CaretLine(), 3)
	e.GoToLine(-5)
	assertEqual(t, "line before the first", e.CaretLine(), 1)
	e.Undo()
	assertEqual(t, "undone change in view", e.isLineVisible(400), true)
	e.GoToLine(9999)
	assertEqual(t, "line after the last", e.CaretLine(), 501)
}

func TestMarksStayWithTheirText(t *testing.T) {
	e := openEditor(t, "one\ntwo\nthree\n")
	e.SetMarks([]Mark{{Start: 8, End: 13, Message: "three"}, {Start: 4, End: 7, Message: "two"}})
	e.SetHighlight(Highlight{Line: 3, Color: theme.ColorNameSuccess})
	pressKeys(e, fyne.KeyReturn, fyne.KeyReturn)
	assertEqual(t, "mark on line 4", e.ListMarks(4)[0], Mark{Start: 6, End: 9, Message: "two"})
	assertEqual(t, "highlight", e.HighlightedLine(), 5)
	e.Select(6, 10)
	pressKeys(e, fyne.KeyDelete)
	assertEqual(t, "marks left on line 4", len(e.ListMarks(4)), 1)
	assertEqual(t, "mark on line 4", e.ListMarks(4)[0].Message, "three")
}

func TestAMessageShowsOnlyOverItsMark(t *testing.T) {
	e := openEditor(t, "one two")
	e.SetMarks([]Mark{{Start: 4, End: 7, Severity: Error, Message: "Not two"}})
	shown := func() bool { return strings.Contains(test.RenderToMarkup(e.canvas()), "Not two") }
	e.MouseMoved(newMouseEvent(e, 5))
	assertEqual(t, "over the mark", shown(), true)
	e.MouseMoved(newMouseEvent(e, 1))
	assertEqual(t, "beside the mark", shown(), false)
	e.MouseMoved(&desktop.MouseEvent{Position: fyne.NewPos(5, 10)})
	assertEqual(t, "over its sign", shown(), true)
}

func TestEachDecorationIsPainted(t *testing.T) {
	e := openEditor(t, "one\ntwo\nthree")
	for name, decorate := range map[string]func(){
		"colour": func() {
			e.Colorize = func(int, string) []Span { return []Span{{Start: 0, End: 2, Color: theme.ColorNameError}} }
			e.Refresh()
		},
		"mark":      func() { e.SetMarks([]Mark{{Start: 4, End: 7}}) },
		"highlight": func() { e.SetHighlight(Highlight{Line: 3, Color: theme.ColorNameSuccess}) },
		"match":     func() { e.SetQuery(document.Query{Text: "TW"}) },
		"selection": func() { e.Select(2, 0) },
		"zoom":      func() { e.SetZoom(2) },
	} {
		before := captureImage(e)
		decorate()
		if reflect.DeepEqual(before, captureImage(e)) {
			t.Errorf("the %s changed no pixel", name)
		}
	}
}

func TestLayingOutAgainMakesNothingNewToPaint(t *testing.T) {
	for _, text := range []string{"", "日本"} {
		e := openEditor(t, text)
		r := test.WidgetRenderer(e)
		before := slices.Clone(r.Objects())
		r.Layout(e.Size())
		assertEqual(t, "same objects", slices.Equal(before, r.Objects()), true)
	}
}

func TestHugeAndHostileTextIsLaidOutOnlyWhereItShows(t *testing.T) {
	for _, unit := range []string{"a", "\x00", "\xff", "\t", "日", "\u0301", "\n", "\r"} {
		text := strings.Repeat(unit, 16<<20/len(unit))
		e := openEditor(t, text)
		e.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyEnd, Modifier: fyne.KeyModifierControl})
		test.Type(e, "z")
		r, _ := test.WidgetRenderer(e).(*renderer)
		cells := r.rows[len(r.rows)-1].cells
		if len(r.rows) > 20 || len(cells) > 70 || cells[len(cells)-1].Text != "z" || e.Text() != text+"z" {
			t.Errorf("%q: %d rows, the last with %d cells", unit, len(r.rows), len(cells))
		}
	}
}

func TestCompletion(t *testing.T) {
	for _, c := range []struct {
		name     string
		open     bool
		keys     []fyne.KeyName
		expected string
	}{
		{"Enter takes the first choice", false, []fyne.KeyName{fyne.KeyReturn}, "apple"},
		{"Enter keeps text that may be meant", true, []fyne.KeyName{fyne.KeyReturn}, "ap\n"},
		{"Tab always completes", true, []fyne.KeyName{fyne.KeyTab}, "apple"},
		{"arrows choose", true, []fyne.KeyName{fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn}, "apricot"},
		{"Escape closes", false, []fyne.KeyName{fyne.KeyEscape, fyne.KeyReturn}, "ap\n"},
	} {
		e := openEditor(t, "")
		e.Complete = func(_ string, caret int) Completions {
			return Completions{End: caret, AllowsOtherText: c.open, Choices: []Choice{{Text: "apple"}, {Text: "apricot"}}}
		}
		test.Type(e, "ap")
		assertEqual(t, "takes Tab while completing", e.AcceptsTab(), true)
		pressKeys(e, c.keys...)
		assertEqual(t, c.name, e.Text(), c.expected)
		assertEqual(t, "takes Tab afterwards", e.AcceptsTab(), false)
	}
}

func TestAnUnderscoreShowsEvenUnderAMark(t *testing.T) {
	e := openEditor(t, "\n/_next/\n")
	e.SetMarks([]Mark{{Start: 1, End: 8, Severity: Warning}})
	snapshot, g := e.canvas().Capture(), e.computeGrid()
	corner := fyne.CurrentApp().Driver().AbsolutePositionForObject(e).Add(e.computePosition(g, 2))
	offset, _ := e.canvas().InteractiveArea()
	corner = corner.Add(offset)
	paintedCount := map[color.Color]int{}
	for y := range int(g.cell.Height) {
		paintedCount[color.RGBAModel.Convert(snapshot.At(int(corner.X+g.cell.Width/2), int(corner.Y)+y))]++
	}
	count := func(name fyne.ThemeColorName) int { return paintedCount[color.RGBAModel.Convert(theme.Color(name))] }
	if count(theme.ColorNameForeground) == 0 || count(theme.ColorNameWarning) > 0 {
		t.Errorf("the underscore's cell holds %v", paintedCount)
	}
}
