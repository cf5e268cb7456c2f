//go:build !linux && !windows

package nativethread

// Run calls show. On macOS the dialog library moves to the right thread by itself.
func Run(show func()) { show() }
