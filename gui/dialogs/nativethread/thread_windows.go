package nativethread

import (
	"runtime"

	"golang.org/x/sys/windows"
)

// Run calls show on a thread with COM initialized, which the directory dialog requires. The thread
// then exits, because a live thread would have to process window messages.
func Run(show func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
		if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED) == nil {
			defer windows.CoUninitialize()
		}
		show()
	}()
	<-done
}
