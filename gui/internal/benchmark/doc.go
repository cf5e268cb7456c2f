// Package benchmark holds the benchmarks of the whole app in a real window, with Fyne's GL driver.
// They need Linux, cgo and a display, so they are behind the build tag "window". "make
// bench-window" runs them under Xvfb.
package benchmark
