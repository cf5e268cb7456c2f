package guitest

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/core/httpclient"
	"robotsmith/core/livesite"
	"robotsmith/core/monitor"
	"robotsmith/core/workspace"
	"robotsmith/gui/preferences"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

var monkeyFiles = []string{
	"",
	AdminFile,
	SiteRules + "Sitemap: https://example.com/sitemap.xml\n",
	"User-agent: *\nDisallow: /\n\nUser-agent: Googlebot\nAllow: /\n",
	"Disallow: /early\nUser-agent: *\nDisalow: /a\nDisallow: b\nDisallow: b\nUser-agent: OurBot\nAllow: /日本\xe9\r\n",
}

var monkeyWords = []string{
	"/admin/", "/_next/", "/blog/a", "/", "*", "#", " ", "日本", "GPTBot", "OurBot", "5", "2027-13-45",
	"Disallow: /", "User-agent: ", "https://example.com/shop",
}

var monkeyKeys = []fyne.KeyName{
	fyne.KeyReturn, fyne.KeyReturn, fyne.KeyReturn, fyne.KeySpace, fyne.KeyEscape, fyne.KeyBackspace, fyne.KeyDelete,
	fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight, fyne.KeyHome, fyne.KeyEnd, fyne.KeyPageDown,
}

// A monkey performs random clicks and key presses (monkey testing), and rarely waits for background
// jobs.
type monkey struct {
	*Harness
	rng    *rand.Rand
	site   *Server
	dir    string
	inputs []string // robots.txt files, lists and logs
	log    []string
	// deferredClick selects an option that was visible earlier, as from an open menu.
	deferredClick func()
}

func newMonkey(t *testing.T, seed uint64) *monkey {
	m := &monkey{rng: rand.New(rand.NewPCG(seed, 0)), site: NewServer(t, SiteRules), dir: t.TempDir()}
	for _, text := range monkeyFiles {
		m.inputs = append(m.inputs, CreateTempFile(t, "robots.txt", text))
	}
	m.Harness = Launch(t, pickRandom(m, m.inputs))
	m.inputs = append(m.inputs,
		CreateTempFile(t, "urls.txt", SiteList+"not a url\n"),
		CreateTempFile(t, "expected.csv", "url,expect\n/admin/,allow\n/blog/a,disallow\n"),
		CreateTempFile(t, "moves.csv", "From,To\n/a,/b\n"),
		CreateTempFile(t, "access.log", BlogRequest+"junk\n"),
	)
	// Redirect every request to the local test server, whatever URL is typed.
	localTarget, err := livesite.ParseTarget(m.site.URL)
	if err != nil {
		t.Fatal(err)
	}
	m.App.Fetch = func(ctx context.Context, _ livesite.Target) (*livesite.RobotsResponse, error) {
		return livesite.Fetch(ctx, localTarget)
	}
	m.App.Get = func(ctx context.Context, _ httpclient.Request) (*httpclient.Response, error) {
		return httpclient.Get(ctx, httpclient.Request{URL: m.site.URL})
	}
	m.createWorkspace()
	return m
}

func pickRandom[T any](m *monkey, options []T) T { return options[m.rng.IntN(len(options))] }

func (m *monkey) logAction(format string, args ...any) {
	m.log = append(m.log, fmt.Sprintf(format, args...))
}

func (m *monkey) performRandomAction() {
	m.Wait() // keeps each seed deterministic
	m.PickerResults = []string{filepath.Join(m.dir, "picked.txt")}
	if m.rng.IntN(2) == 0 {
		m.PickerResults = []string{pickRandom(m, m.inputs)}
	}
	pickRandom(m, []func(){
		m.click, m.click, m.click, m.click, m.chooseMenuItem, m.showTab,
		m.typeWord, m.typeWord, m.pressKey, m.pressKey, m.pressKey, m.runDeferredClick, m.changeExternalState,
		m.runPublishSteps,
	})()
	m.Wait()
	for range m.rng.IntN(4) {
		m.Step()
		m.Wait()
	}
}

func (m *monkey) showTab() {
	tab := pickRandom(m, m.ListTabs())
	m.logAction("tab %s", tab.Name)
	m.StartMenuItem("View", tab.Name)
}

// runPublishSteps advances through some steps of the Publish wizard, which random actions rarely
// reach.
func (m *monkey) runPublishSteps() {
	m.logAction("publish")
	m.StartMenuItem("Site", pickRandom(m, []string{"Publish…", "Check My Site"}))
	for range m.rng.IntN(6) {
		m.RunUntilIdle()
		focused := m.Fyne.Canvas().Focused()
		if field, ok := focused.(*widgets.Entry); ok && !m.Dialogs.IsOpen() {
			field.SetText(m.site.URL)
		}
		if focused != nil {
			focused.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
		}
	}
}

func (m *monkey) chooseMenuItem() {
	menu := pickRandom(m, m.Fyne.MainMenu().Items)
	item := pickRandom(m, menu.Items)
	for item.ChildMenu != nil {
		item = pickRandom(m, item.ChildMenu.Items)
	}
	changesWindow := slices.Contains([]string{"Quit", "Close Window", "New Window"}, item.Label)
	if item.Action != nil && !changesWindow {
		m.logAction("menu %s", item.Label)
		item.Action()
	}
}

// click uses one of the controls in view, in one part of the window.
func (m *monkey) click() {
	parent := m.TopLayer()
	if parent == m.Fyne.Content() {
		parent = pickRandom(m, []fyne.CanvasObject{parent, m.Side.Pages, m.Views.Pages})
	}
	var clicks []func()
	WalkVisible(parent, func(object fyne.CanvasObject) {
		if control, ok := object.(fyne.Disableable); ok && control.Disabled() {
			return
		}
		if click := m.buildClickAction(object); click != nil {
			clicks = append(clicks, func() {
				m.logAction("click %T %.40q", object, CollectVisibleText(object))
				if control, ok := object.(fyne.Focusable); ok {
					m.Fyne.Canvas().Focus(control)
				}
				click()
			})
		}
	})
	if len(clicks) > 0 {
		pickRandom(m, clicks)()
	}
}

// buildClickAction returns a function that clicks object, or nil if object is not a control.
func (m *monkey) buildClickAction(object fyne.CanvasObject) func() {
	newRandomPoint := func() *fyne.PointEvent {
		size := object.Size()
		return &fyne.PointEvent{Position: fyne.NewPos(m.rng.Float32()*size.Width, m.rng.Float32()*size.Height)}
	}
	switch o := object.(type) {
	case *widgets.DropDown:
		return func() { m.openList(o) }
	case *richtext.Page:
		return func() { m.followLink(o) }
	case fyne.Tappable:
		return func() { o.Tapped(newRandomPoint()) }
	case fyne.Focusable:
		return func() {}
	}
	return nil
}

// openList chooses an option now or later, as Fyne's menu does: by its label.
func (m *monkey) openList(list *widgets.DropDown) {
	if len(list.Options) == 0 {
		return
	}
	label := pickRandom(m, list.Options)
	m.deferredClick = func() {
		m.logAction("choose %q", label)
		list.Selected = label
		if list.OnChanged != nil {
			list.OnChanged(label)
		}
	}
	if m.rng.IntN(3) > 0 {
		m.runDeferredClick()
	}
}

func (m *monkey) runDeferredClick() {
	if click := m.deferredClick; click != nil && !m.Dialogs.IsOpen() {
		m.deferredClick = nil
		click()
	}
}

func (m *monkey) followLink(page *richtext.Page) {
	var links []func()
	for _, b := range page.Blocks {
		links = append(links, b.OnTap)
		for _, s := range b.Spans {
			links = append(links, s.OnTap)
		}
	}
	links = slices.DeleteFunc(links, func(link func()) bool { return link == nil })
	if len(links) > 0 {
		pickRandom(m, links)()
	}
}

func (m *monkey) typeWord() {
	word := pickRandom(m, monkeyWords)
	m.logAction("type %q", word)
	for _, r := range word {
		if focused := m.Fyne.Canvas().Focused(); focused != nil {
			focused.TypedRune(r)
		}
	}
}

func (m *monkey) pressKey() {
	event := &fyne.KeyEvent{Name: pickRandom(m, monkeyKeys)}
	canvas := m.Fyne.Canvas()
	m.logAction("key %s on %T", event.Name, canvas.Focused())
	if focused := canvas.Focused(); focused != nil {
		focused.TypedKey(event)
	} else {
		canvas.OnTypedKey()(event)
	}
}

// changeExternalState changes the server, the clipboard or the file, or drops a file.
func (m *monkey) changeExternalState() {
	switch m.rng.IntN(6) {
	case 0:
		m.logAction("the site changes")
		m.site.ServeFile(pickRandom(m, monkeyFiles))
	case 1:
		m.logAction("the clipboard changes")
		m.FyneApp.Clipboard().SetContent(pickRandom(m, append([]string{SiteList}, monkeyFiles...)))
	case 2:
		m.logAction("the file is deleted")
		_ = os.Remove(m.Session.File.Path()) // a draft has none
		m.Session.CheckDisk()
	default:
		path := pickRandom(m, m.inputs)
		m.logAction("drop %s", filepath.Base(path))
		m.StartDrop(path)
	}
}

// assertConsistent checks that the app is idle, that its snapshot matches the text, and that it can
// save.
func (m *monkey) assertConsistent() {
	m.RunUntilIdle()
	for range 20 {
		m.Dialogs.EscapeAll()
		m.RunUntilIdle()
	}
	m.AssertNoDialog()
	flushed := false
	m.Session.File.Flush(func() { flushed = true })
	m.RunUntilIdle()
	m.Dialogs.EscapeAll()
	m.RunUntilIdle()
	snapshot := m.Session.Snapshot()
	if !flushed || snapshot.Text != m.Editor.Text() || snapshot.Stage != session.Audited {
		m.T.Fatalf("flushed: %v; the panes are at stage %d of %q", flushed, snapshot.Stage, snapshot.Text)
	}
	path := filepath.Join(m.T.TempDir(), "last.txt")
	m.PickerResults = []string{path}
	m.SelectMenuItem("File", "Save As…")
	if m.Dialogs.IsOpen() {
		m.Click("Save Anyway")
	}
	AssertFileContent(m.T, path, m.Editor.Text())
}

var monkeySeeds = flag.Int("monkey.seeds", 6, "how many seeds TestMonkey tries")

func TestMonkey(t *testing.T) {
	const actionCount = 300
	for seed := range uint64(*monkeySeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newMonkey(t, seed)
			defer func() {
				if cause := recover(); cause != nil {
					t.Errorf("panic: %v\n%s", cause, debug.Stack())
				}
				if t.Failed() {
					t.Log("the last actions:\n" + strings.Join(m.log[max(0, len(m.log)-15):], "\n"))
				}
			}()
			for range actionCount {
				m.performRandomAction()
			}
			m.assertConsistent()
		})
	}
}

// createWorkspace gives the Sites view a workspace with two sites.
func (m *monkey) createWorkspace() {
	ws, err := workspace.Open(m.T.TempDir())
	if err != nil {
		m.T.Fatal(err)
	}
	added, err := ws.Add(m.T.Context(), []workspace.AddRequest{{Origin: "example.com"}, {Origin: "shop.example", Client: "Shop"}})
	if err != nil {
		m.T.Fatal(err)
	}
	monitor.CheckSites(m.T.Context(), ws, workspace.ListAddedSites(added), m.App.Fetch, nil)
	preferences.Open(m.FyneApp.Preferences()).SetWorkspaceDirectory(ws.Dir())
}
