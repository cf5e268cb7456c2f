package nativethread

// #cgo pkg-config: gtk+-3.0
// #include <gtk/gtk.h>
import "C"

import (
	"runtime"
	"sync"
)

// gtkThread returns the channel of calls to the only thread that may use GTK.
var gtkThread = sync.OnceValue(func() chan<- func() {
	calls := make(chan func())
	go func() {
		runtime.LockOSThread()
		for call := range calls {
			call()
		}
	}()
	return calls
})

// Run calls show, and returns once its dialog is off the screen.
func Run(show func()) {
	done := make(chan struct{})
	gtkThread() <- func() {
		defer close(done)
		show()
		// No GTK loop runs between dialogs, so the request that removes one could stay unsent.
		if display := C.gdk_display_get_default(); display != nil {
			C.gdk_display_sync(display)
		}
	}
	<-done
}
