// Package gui contains the windows and menus, and connects a session to its panes. It imports
// neither Fyne's app package nor a native dialog, so it builds and is tested without cgo or a
// display.
//
// To add a pane, create a package under gui/panes with a constructor that takes the session and a
// Dependencies struct. Construct it in panes.go, add its tab in layout.go, and add its menu items
// in menus.go. A pane imports neither this package nor another pane.
//
// Unless documented otherwise, everything runs on the UI goroutine.
package gui
