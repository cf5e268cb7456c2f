//go:build window && linux

package benchmark

import (
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"robotsmith/core/crawler"
	"robotsmith/internal/testgen"
)

// BenchmarkMillionURLs opens a million URLs with metrics for twenty crawlers with one group each,
// scrolls through the table, and then types while the list is re-evaluated. Run it alone to measure
// memory.
func BenchmarkMillionURLs(b *testing.B) {
	crawlers := crawler.ListMain()
	var added []string
	for _, c := range crawler.ListByPurpose(crawler.SEO)[:20-len(crawlers)] {
		crawlers, added = append(crawlers, c), append(added, c.Token)
	}
	preferences := fyne.CurrentApp().Preferences()
	preferences.SetStringList("customCrawlers", added)
	defer preferences.RemoveValue("customCrawlers")
	win.openText(b, testgen.GenerateGroupPerCrawler(crawlers))

	peak := 0.0
	measureMedian := func(count int, delay time.Duration, action func()) float64 {
		durations := make([]time.Duration, count)
		for i := range durations {
			time.Sleep(delay)
			durations[i], peak = win.measureUntilPaint(action), max(peak, readResidentMB(b))
		}
		slices.Sort(durations)
		return toMilliseconds(durations[count/2])
	}
	typeKey := func() { win.editor.TypedRune('x') }
	win.measureUntilPaint(func() { win.editor.GoToLine(2); newKeyAction(fyne.KeyEnd)() })
	b.ReportMetric(measureMedian(12, 700*time.Millisecond, typeKey), "key-no-list-ms")

	scenario{B: b}.setPickedFile("pages.csv", testgen.GenerateCSVExport(1_000_000))
	debug.FreeOSMemory()
	measureMaxStall(func() { win.runAndWait(b, newMenuAction("Open URL List or Sitemap…")) }).report(b, "open-")
	defer win.measureUntilPaint(newMenuAction("Close URL List"))

	b.ReportMetric(measureMedian(50, 0, func() {}), "still-frame-ms")
	b.ReportMetric(measureMedian(1000, 0, func() {
		win.Canvas().Focused().(fyne.Scrollable).Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -7500}})
	}), "scroll-frame-ms")

	win.measureUntilPaint(win.editor.Focus)
	b.ReportMetric(measureMedian(12, 700*time.Millisecond, typeKey), "key-deciding-ms")
	measureMedian(4, 4*time.Second, typeKey) // long enough for each evaluation to finish
	b.ReportMetric(peak, "peak-MB")
	b.ReportMetric(0, "ns/op")
}
