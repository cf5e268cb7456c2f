// Package nativethread runs native file dialogs on the thread that each OS requires. On the UI
// thread they would block the window.
package nativethread
