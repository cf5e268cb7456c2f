//go:build window && linux

package benchmark

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/widgets"
)

// A scenario is a sequence of user actions. Its methods that return an action find the control
// first, so that the search is not measured.
type scenario struct {
	*testing.B
	text string
}

// measure reports the metrics of action, and fails unless the window then shows expectedText.
func (s scenario) measure(name string, action func(), expectedText string) {
	s.Helper()
	before := readCPUTime()
	maxStall := measureMaxStall(func() { win.runAndWait(s.B, action) })
	cpuDuration := readCPUTime() - before
	var visibleText string
	fyne.DoAndWait(func() { visibleText = guitest.CollectVisibleText(win.topLayer()) })
	if !strings.Contains(visibleText, expectedText) {
		s.Fatalf("after %s, %q is not shown in:\n%.600s", name, expectedText, visibleText)
	}
	s.Run(name, func(b *testing.B) {
		maxStall.report(b, "")
		b.ReportMetric(toMilliseconds(cpuDuration), "cpu-ms")
		b.ReportMetric(0, "ns/op")
	})
}

// findControl returns the first visible control that satisfies predicate, and whether there is one.
func findControl[T any](predicate func(T) bool) (control T, found bool) {
	var all []T
	fyne.DoAndWait(func() { all = guitest.FindAll[T](win.topLayer()) })
	if index := slices.IndexFunc(all, predicate); index >= 0 {
		return all[index], true
	}
	return control, false
}

// newClickAction returns an action that clicks the first button whose text starts with label.
func (s scenario) newClickAction(label string) func() {
	button, found := findControl(func(b *widgets.Button) bool { return strings.HasPrefix(b.Text, label) })
	if !found {
		s.Fatalf("there is no button %q", label)
	}
	return button.OnTapped
}

func (s scenario) newFillAction(placeholder, text string) func() {
	field, found := findControl(func(e *widgets.Entry) bool { return strings.HasPrefix(e.PlaceHolder, placeholder) })
	if !found {
		s.Fatalf("there is no field %q", placeholder)
	}
	return func() { field.SetText(text) }
}

func (s scenario) newSelectAction(option string) func() {
	list, found := findControl(func(d *widgets.DropDown) bool { return slices.Contains(d.Options, option) })
	if !found {
		s.Fatalf("no list offers %q", option)
	}
	return func() { list.SetSelected(option) }
}

// newOpenWorkspaceAction returns an action that opens a workspace, whether or not one is already
// open.
func (s scenario) newOpenWorkspaceAction() func() {
	if first, found := findControl(func(b *widgets.Button) bool { return b.Text == "Choose a Folder…" }); found {
		return first.OnTapped
	}
	win.runAndWait(s.B, s.newClickAction("001")) // the name of a test's first temporary directory
	return func() {
		popUp := win.Canvas().Focused()
		popUp.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
		popUp.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	}
}
