package components

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
)

// A Tab holds one pane. The pane creates it, and the window adds it to a TabGroup.
type Tab struct {
	Name    string
	Content fyne.CanvasObject
	// Focus, if set, receives the focus on Activate.
	Focus fyne.Focusable

	group          *TabGroup
	page           *fyne.Container // around Content; hidden unless the tab is selected
	heading        *fyne.Container
	button         *widgets.Button
	underline      *fyne.Container
	shownListeners []func()
}

// NewTab returns a tab. The content's minimum size holds for the window while the
// tab is in view, so it should be small: wrap or scroll.
func NewTab(name string, content fyne.CanvasObject) *Tab {
	t := &Tab{Name: name, Content: content, page: container.NewStack(widgets.NewRefreshBoundary(content))}
	t.button = widgets.NewButton(name, nil, t.Activate)
	t.button.Importance = widget.LowImportance
	t.underline = widgets.WithBackground(fynetheme.ColorNamePrimary, widgets.WithMinSize(0, 3, layout.NewSpacer()))
	t.heading = container.NewStack(t.button, container.NewBorder(nil, t.underline, nil, nil))
	return t
}

func (t *Tab) setSelected(selected bool) {
	widgets.SetVisible(t.page, selected)
	widgets.SetVisible(t.underline, selected)
	t.heading.Refresh()
}

// Visible reports whether the tab is in view.
func (t *Tab) Visible() bool {
	g := t.group
	return g != nil && g.selected == t && (g.parent == nil || g.parent.Visible())
}

// Show brings the tab into view.
func (t *Tab) Show() {
	t.group.selectTab(t)
	if parent := t.group.parent; parent != nil {
		parent.Show()
	}
}

// Activate shows the tab and focuses its Focus control.
func (t *Tab) Activate() {
	t.Show()
	if t.Focus != nil {
		t.group.canvas.Focus(t.Focus)
	}
}

// SetBadge puts a short text, such as a count, after the tab's name.
func (t *Tab) SetBadge(badge string) {
	title := t.Name
	if badge != "" {
		title += " (" + badge + ")"
	}
	if title != t.button.Text {
		t.button.SetText(title)
		t.group.Bar.Refresh()
	}
}

func (t *Tab) notifyShown() {
	for _, fn := range t.shownListeners {
		fn()
	}
}

// OnShown calls fn each time the tab comes into view.
func (t *Tab) OnShown(fn func()) { t.shownListeners = append(t.shownListeners, fn) }

// SubscribeWhileVisible calls fn with each snapshot that reaches stage while the tab is visible. A
// hidden tab receives only the latest snapshot, when it is shown.
func (t *Tab) SubscribeWhileVisible(s *session.Session, stage session.Stage, fn func(*session.Snapshot)) {
	var pending *session.Snapshot
	deliverPending := func() {
		if pending == nil || !t.Visible() {
			return
		}
		snapshot := pending
		pending = nil
		fn(snapshot)
	}
	s.OnSnapshot(stage, func(snapshot *session.Snapshot) {
		pending = snapshot
		deliverPending()
	})
	t.OnShown(deliverPending)
	s.On(session.DocumentLoaded, func() { pending = nil })
}

// WatchSnapshot is like SubscribeWhileVisible, for a pane with inputs besides the text. It calls fn
// with the latest parsed snapshot each time the tab is shown, and returns a function that repeats
// the call, so a hidden pane need not retain a snapshot.
func (t *Tab) WatchSnapshot(s *session.Session, fn func(*session.Snapshot)) (update func()) {
	var latest *session.Snapshot // nil until the document's first snapshot
	update = func() {
		if latest != nil && t.Visible() {
			fn(latest)
		}
	}
	s.OnSnapshot(session.Parsed, func(snapshot *session.Snapshot) {
		latest = snapshot
		update()
	})
	t.OnShown(update)
	s.On(session.DocumentLoaded, func() { latest = nil })
	return update
}
