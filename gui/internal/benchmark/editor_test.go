//go:build window && linux

package benchmark

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"robotsmith/core/fileio"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testgen"
)

// Each benchmark is one long scenario, to be run with -benchtime 1x. Those that measure memory and
// idle CPU come first, in a process that has done nothing else.

func toMilliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func newKeyAction(name fyne.KeyName) func() {
	return func() { win.editor.TypedKey(&fyne.KeyEvent{Name: name}) }
}

func newControlKeyAction(name fyne.KeyName) func() {
	return func() {
		win.editor.TypedShortcut(&desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierControl})
	}
}

// BenchmarkIdle measures from when the caret has stopped blinking.
func BenchmarkIdle(b *testing.B) {
	const blinkDuration, sampleDuration = 6 * time.Second, 10 * time.Second
	win.openText(b, corpus.ReadRobotsFile(b, corpus.LargestFile))
	for _, focus := range []struct{ command, name string }{{"Test a path", "field"}, {"Editor", "editor"}} {
		win.measureUntilPaint(newMenuAction(focus.command))
		time.Sleep(blinkDuration)
		before := readCPUTime()
		time.Sleep(sampleDuration)
		b.ReportMetric(100*float64(readCPUTime()-before)/float64(sampleDuration), "%-of-a-core-in-"+focus.name)
	}
	b.ReportMetric(readResidentMB(b), "MB")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkPaging pages to the end of the largest file twice, painting every page.
func BenchmarkPaging(b *testing.B) {
	win.openText(b, corpus.ReadRobotsFile(b, corpus.LargestFile))
	pageCount, peak := 0, 0.0
	for _, pane := range []string{"Explain", "Findings"} { // both follow the caret
		win.measureUntilPaint(newMenuAction(pane))
		win.measureUntilPaint(win.editor.Focus)
		win.measureUntilPaint(newControlKeyAction(fyne.KeyHome))
		for atEnd := false; !atEnd; pageCount++ {
			win.measureUntilPaint(func() {
				newKeyAction(fyne.KeyPageDown)()
				atEnd = win.editor.CaretLine() == win.editor.LineCount()
			})
			peak = max(peak, readResidentMB(b))
		}
	}
	b.ReportMetric(float64(pageCount), "pages")
	b.ReportMetric(peak, "peak-MB")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkKeyToPaint types rules into the middle of the largest file, and of its first 200 lines.
// The delays between keys are realistic: most exceed the debounce, so the next key arrives during
// an analysis.
func BenchmarkKeyToPaint(b *testing.B) {
	large := corpus.ReadRobotsFile(b, corpus.LargestFile)
	small := strings.Join(strings.SplitAfter(large, "\n")[:200], "")
	rng := rand.New(rand.NewPCG(1, 1))
	var times [2][]time.Duration
	for round := range 3 { // interleaved, so that CPU load affects both equally
		for i, text := range []string{small, large} {
			win.openText(b, text)
			win.measureUntilPaint(func() { win.editor.GoToLine(win.editor.LineCount() / 2) })
			win.measureUntilPaint(newKeyAction(fyne.KeyReturn))
			win.measureUntilPaint(newKeyAction(fyne.KeyUp))
			for _, r := range fmt.Sprintf("Disallow: /reports/%d/drafts/*.pdf$", round) {
				time.Sleep(time.Duration(60+rng.IntN(200)) * time.Millisecond)
				times[i] = append(times[i], win.measureUntilPaint(func() { win.editor.TypedRune(r) }))
			}
		}
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	for name, percent := range map[string]int{"median": 50, "p95": 95} {
		index := len(times[0]) * percent / 100
		b.ReportMetric(toMilliseconds(times[0][index]), name+"-small-ms")
		b.ReportMetric(toMilliseconds(times[1][index]), name+"-large-ms")
		b.ReportMetric(float64(times[1][index])/float64(times[0][index]), name+"-ratio")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkStall brings a text into the window, waits for its analysis, goes to
// its end and types there.
func BenchmarkStall(b *testing.B) {
	const rule, maxLength = "User-agent: *\nDisallow: /", fileio.MaxFileSize - 100
	largest := corpus.ReadRobotsFile(b, corpus.LargestFile)
	for _, c := range []struct {
		name  string
		paste bool
		text  func() string
	}{
		{"open-200-lines", false, func() string { return strings.Join(strings.SplitAfter(largest, "\n")[:200], "") }},
		{"open-largest", false, func() string { return largest }},
		{"open-most-wildcards", false, func() string { return corpus.ReadRobotsFile(b, corpus.MaxWildcardsFile) }},
		{"paste-500KiB", true, func() string { return strings.ReplaceAll(largest, "\r", "")[:500<<10] }},
		{"open-500000-character-line", false, func() string { return rule + strings.Repeat("long/", 100_000) }},
		{"paste-500000-character-line", true, func() string { return rule + strings.Repeat("long/", 100_000) }},
		{"open-500000-CJK-line", false, func() string { return rule + strings.Repeat("日本語の道", 100_000) }},
		{"open-16MiB-line", false, func() string { return rule + strings.Repeat("a", maxLength) }},
		{"open-million-rules", false, func() string { return rule + testgen.RepeatNumbered(1_000_000, "\nAllow: /%d") }},
		{"paste-million-lines", true, func() string { return rule + strings.Repeat("\nAllow: /a", 1_000_000) }},
		{"open-million-lines", false, func() string { return rule + strings.Repeat("\nAllow: /a", 1_000_000) }},
		{"open-million-faults", false, func() string { return rule + strings.Repeat("\nx", 1_000_000) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			text, command := c.text(), "Open…"
			win.openText(b, "")
			if c.paste {
				win.runAndWait(b, newMenuAction("New")) // a whole file that is pasted into a new draft replaces it
				fyne.DoAndWait(func() { fyne.CurrentApp().Clipboard().SetContent(text) })
				command = "Paste"
			} else {
				win.prepareFile(b, text)
			}
			before := readCPUTime()
			measureMaxStall(func() { win.runAndWait(b, newMenuAction(command)) }).report(b, "")
			b.ReportMetric(toMilliseconds(readCPUTime()-before), "cpu-ms")
			measureMaxStall(func() {
				win.measureUntilPaint(newControlKeyAction(fyne.KeyEnd))
				win.runAndWait(b, func() { win.editor.TypedRune('z') })
			}).report(b, "typing-")
			win.assertText(b, text+"z")
			b.ReportMetric(readResidentMB(b), "MB")
			b.ReportMetric(measureLiveHeapMB(), "kept-MB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkCommands times the commands that go through the whole text, and moving
// along its first line, on texts far past Google's limit.
func BenchmarkCommands(b *testing.B) {
	for _, c := range []struct{ name, text, letter string }{
		{"largest", corpus.ReadRobotsFile(b, corpus.LargestFile), "a"},
		{"million-lines", "User-agent: *" + strings.Repeat("\nAllow: /a", 1_000_000), "a"},
		{"16MiB-line", "Allow: /" + strings.Repeat("a", fileio.MaxFileSize-100), "a"},
		{"16MiB-CJK-line", "Allow: /" + generateCJKLine(fileio.MaxFileSize-100), "一"},
		{"long-CJK-lines", strings.Repeat("Allow: /"+generateCJKLine(6000)+"\n", 80), "一"},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := scenario{B: b}
			win.prepareFile(b, c.text)
			s.measure("open", newMenuAction("Open…"), "")
			s.measure("end", newKeyAction(fyne.KeyEnd), "")
			s.measure("left", newKeyAction(fyne.KeyLeft), "")
			s.measure("scroll", func() { win.editor.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DX: 250}}) }, "")
			s.measure("type", func() { win.editor.TypedRune('z') }, "")
			win.runAndWait(b, newMenuAction("Replace…"))
			s.measure("find", s.newFillAction("Find", c.letter), " of ")
			s.measure("find-next", newMenuAction("Find Next"), " of ")
			s.measure("find-previous", newMenuAction("Find Previous"), " of ")
			win.runAndWait(b, s.newFillAction("Replace with", "b"))
			s.measure("replace-all", s.newClickAction("Replace All"), "")
			s.measure("undo", win.editor.Undo, "")
			win.runAndWait(b, s.newFillAction("Find", ""))
			win.runAndWait(b, newKeyAction(fyne.KeyEscape))
			s.measure("select-all", newMenuAction("Select All"), "")
			s.measure("copy", newMenuAction("Copy"), "")
			s.measure("comment", newMenuAction("Toggle Comment"), "")
			win.prepareFile(b, "")
			win.assertText(b, c.text)
		})
	}
}

// generateCJKLine returns up to size bytes that cycle through the first 3,000 CJK ideographs.
func generateCJKLine(size int) string {
	var line strings.Builder
	for i := range size / 3 {
		line.WriteRune('一' + rune(i%3000))
	}
	return line.String()
}
