package gui

import "runtime/debug"

const (
	largeListThreshold = 250_000 // URLs
	largeTextThreshold = 4 << 20 // bytes

	// By default the heap doubles between collections. A large list has no pointers, so frequent
	// collections are cheap. A large text's rules and findings have pointers, so collecting as
	// often would stall the UI.
	listGCPercent = 20
	textGCPercent = 50
)

// gcState stores the default GC percent while the app overrides it.
type gcState struct {
	percent        int // 0 if not overridden
	defaultPercent int
}

// tuneGC lowers the GC percent while any window holds a large list or text.
func (a *App) tuneGC() {
	percent := a.computeGCPercent()
	switch {
	case percent == a.gcState.percent:
	case percent == 0:
		debug.SetGCPercent(a.gcState.defaultPercent)
	case a.gcState.percent == 0:
		a.gcState.defaultPercent = debug.SetGCPercent(percent)
	default:
		debug.SetGCPercent(percent)
	}
	a.gcState.percent = percent
}

func (a *App) computeGCPercent() (percent int) {
	for _, w := range a.Windows {
		if snapshot := w.Session.Snapshot(); snapshot != nil && len(snapshot.Text) > largeTextThreshold {
			return textGCPercent
		}
		if list := w.Session.Site().List; list != nil && list.Len() > largeListThreshold {
			percent = listGCPercent
		}
	}
	return percent
}
