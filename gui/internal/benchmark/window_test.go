//go:build window && linux

package benchmark

import (
	"crypto/rand"
	"image"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"golang.org/x/sys/unix"

	"robotsmith/core/crawler/ipranges"
	"robotsmith/gui"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/widgets/editor"
)

// A window is the running app, seen from outside package gui.
type window struct {
	fyne.Window
	editor     *editor.Editor
	dir        string // lasts for the whole run
	pickedPath string // returned by every file dialog

	// probe is one pixel that Fyne asks for while it paints a frame.
	probe   *canvas.Raster
	onPaint func()
}

var win window

// TestMain gives the main thread to the app, as GL demands.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "robotsmith-speed")
	if err != nil {
		log.Fatal(err)
	}
	if err := os.Setenv("XDG_CONFIG_HOME", dir); err != nil { // isolates the user's preferences
		log.Fatal(err)
	}
	win.dir = dir
	app.SetMetadata(fyne.AppMetadata{Migrations: map[string]bool{"fyneDo": true}})
	fyneApp := app.NewWithID("robotsmith.speed")
	fyneApp.Lifecycle().SetOnStarted(func() {
		win.attach(fyneApp.Driver().AllWindows()[0])
		go func() {
			code := m.Run()
			if panics, err := os.ReadFile(filepath.Join(dir, "errors.log")); err == nil {
				log.Fatalf("unexpected panic: %s", panics)
			}
			log.SetOutput(io.Discard) // Fyne logs an error when its settings directory is removed
			_ = os.RemoveAll(dir)
			os.Exit(code)
		}()
	})
	picker := func(dialogs.FileRequest) (string, error) { return win.pickedPath, nil }
	gui.Run(fyneApp, gui.Desktop{ErrorLogPath: filepath.Join(dir, "errors.log"), Picker: picker, IPRanges: ipranges.Store(filepath.Join(dir, "address-lists"))}, filepath.Join(dir, "recovery"), "")
}

func (w *window) attach(fyneWindow fyne.Window) {
	w.Window = fyneWindow
	newMenuAction("Editor")()
	w.editor = w.Canvas().Focused().(*editor.Editor)
	w.probe = canvas.NewRaster(func(int, int) image.Image {
		if w.onPaint != nil {
			go fyne.Do(w.onPaint) // which the UI goroutine reaches once the frame is out
			w.onPaint = nil
		}
		return image.NewRGBA(image.Rect(0, 0, 1, 1))
	})
	w.probe.Resize(fyne.NewSquareSize(1))
	w.SetContent(container.NewStack(w.Content(), container.NewWithoutLayout(w.probe)))
	w.editor.Focus()
}

// measureUntilPaint queues an action for the UI goroutine, as an event would be, and
// returns the time until the end of the first frame after it.
func (w *window) measureUntilPaint(action func()) time.Duration {
	done := make(chan time.Time, 1)
	start := time.Now()
	fyne.Do(func() {
		action()
		w.onPaint = func() { done <- time.Now() }
		w.probe.Refresh()
	})
	return (<-done).Sub(start)
}

// runAndWait runs action, and waits for the jobs that it starts.
func (w *window) runAndWait(b *testing.B, action func()) {
	b.Helper()
	w.measureUntilPaint(action)
	waitUntilIdle(b)
}

// topLayer is the open dialog, or else the window's content.
func (w *window) topLayer() fyne.CanvasObject {
	if top := w.Canvas().Overlays().Top(); top != nil {
		return top
	}
	return w.Content()
}

// newMenuAction returns the action of choosing an item of the main menu, at any depth.
func newMenuAction(label string) func() {
	return func() {
		var items []*fyne.MenuItem
		for _, top := range win.MainMenu().Items {
			items = append(items, top.Items...)
		}
		for i := 0; i < len(items); i++ {
			if items[i].Label == label {
				items[i].Action()
				return
			}
			if child := items[i].ChildMenu; child != nil {
				items = append(items, child.Items...)
			}
		}
		log.Fatalf("there is no menu item %q", label)
	}
}

// prepareFile writes text to pickedPath, and leaves the editor without unsaved changes.
func (w *window) prepareFile(b *testing.B, text string) {
	b.Helper()
	fyne.DoAndWait(func() {
		for w.editor.CanUndo() {
			w.editor.Undo()
		}
	})
	if strings.Contains(w.Title(), "•") { // an earlier step saved an edited text
		w.runAndWait(b, newMenuAction("Save"))
	}
	w.pickedPath = filepath.Join(w.dir, rand.Text()+".txt") // a new path resets the site state
	if err := os.WriteFile(w.pickedPath, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	waitUntilIdle(b)
}

func (w *window) openText(b *testing.B, text string) {
	b.Helper()
	w.prepareFile(b, text)
	w.runAndWait(b, newMenuAction("Open…"))
	w.assertText(b, text)
}

func (w *window) assertText(b *testing.B, expected string) {
	b.Helper()
	var actual string
	if fyne.DoAndWait(func() { actual = w.editor.Text() }); actual != expected {
		b.Fatalf("editor text has %d bytes, and differs from the expected %d", len(actual), len(expected))
	}
}

// waitUntilIdle waits until the process uses almost no CPU. Under CPU load it may only be
// descheduled, so runnable goroutines are counted too.
func waitUntilIdle(b *testing.B) {
	b.Helper()
	const sampleInterval, minIdleSamples = 50 * time.Millisecond, 4 // in total longer than the analysis debounce
	busy := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	deadline := time.Now().Add(2 * time.Minute)
	for idleSamples := 0; idleSamples < minIdleSamples; idleSamples++ {
		before := readCPUTime()
		time.Sleep(sampleInterval)
		metrics.Read(busy)
		if readCPUTime()-before > sampleInterval/10 || busy[0].Value.Uint64()+busy[1].Value.Uint64() > 2 {
			idleSamples = -1
		}
		if time.Now().After(deadline) {
			b.Fatal("timeout waiting for the app to become idle")
		}
	}
}

// A stall is the longest interval in which the UI thread handled no call, including painting.
type stall struct {
	wallTime time.Duration // elapsed time
	cpuTime  time.Duration // the thread's CPU time, which other processes do not affect
}

func (s stall) report(b *testing.B, prefix string) {
	b.ReportMetric(toMilliseconds(s.wallTime), prefix+"stall-ms")
	b.ReportMetric(toMilliseconds(s.cpuTime), prefix+"ui-ms")
}

// measureMaxStall runs work, and meanwhile posts a call to the UI thread every 4 ms.
func measureMaxStall(work func()) stall {
	stop, result := make(chan struct{}), make(chan stall)
	var last time.Duration
	fyne.DoAndWait(func() { last = readThreadTime() })
	go func() {
		var maxStall stall
		for {
			start := time.Now()
			fyne.DoAndWait(func() {
				now := readThreadTime()
				maxStall.cpuTime = max(maxStall.cpuTime, now-last)
				last = now
			})
			maxStall.wallTime = max(maxStall.wallTime, time.Since(start))
			select {
			case <-stop:
				result <- maxStall
				return
			case <-time.After(4 * time.Millisecond):
			}
		}
	}()
	work()
	stop <- struct{}{}
	return <-result
}

func readCPUTime() time.Duration    { return readClock(unix.CLOCK_PROCESS_CPUTIME_ID) }
func readThreadTime() time.Duration { return readClock(unix.CLOCK_THREAD_CPUTIME_ID) }

func readClock(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // it fails only on a wrong argument
	return time.Duration(now.Nano())
}

// readResidentMB returns the memory that the process holds, GL's included.
func readResidentMB(b *testing.B) float64 {
	b.Helper()
	data, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		b.Fatal(err)
	}
	pageCount, err := strconv.Atoi(strings.Fields(string(data))[1])
	if err != nil {
		b.Fatal(err)
	}
	return float64(pageCount*os.Getpagesize()) / 1e6
}

// measureLiveHeapMB returns the memory that is still in use after a garbage collection.
func measureLiveHeapMB() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}
