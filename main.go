// Robotsmith is a desktop app to plan, test and save a robots.txt.
package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"github.com/BurntSushi/toml"
	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/sqweek/dialog"

	"robotsmith/assets"
	"robotsmith/core/crawler/ipranges"
	"robotsmith/gui"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/dialogs/nativethread"
	"robotsmith/internal/version"
)

const usage = `Usage: robotsmith [FILE]

Opens a robots.txt, or a new draft, in a window.
For scripts and CI, use robotsmith-cli.`

// go install does not read FyneApp.toml, so the program carries it.
//
//go:embed FyneApp.toml
var metadata string

func main() {
	open := func(path string) error { return openWindow(path, runtime.GOOS) }
	if err := run(os.Args[1:], open); err != nil {
		printMessage(os.Stderr, "robotsmith: "+err.Error())
		os.Exit(2)
	}
}

// printMessage prints a message. The Windows app has no console, so unless its output is
// redirected it shows a message box.
func printMessage(out *os.File, message string) {
	if _, err := fmt.Fprintln(out, message); err != nil && runtime.GOOS == "windows" {
		dialog.Message("%s", message).Title("Robotsmith").Info()
	}
}

// run handles --help and --version, or calls open with the file's absolute path, or with "" for a
// new draft.
func run(args []string, open func(path string) error) error {
	// macOS may add a process number when it starts a bundle.
	args = slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-psn_") })
	first := ""
	if len(args) > 0 {
		first = args[0]
	}
	switch {
	case first == "-h" || first == "--help":
		printMessage(os.Stdout, usage)
		return nil
	case first == "--version":
		printMessage(os.Stdout, "robotsmith "+version.Number)
		return nil
	case len(args) > 1 || strings.HasPrefix(first, "-"):
		return fmt.Errorf("expected at most one file name\n\n%s", usage)
	case first == "":
		return open("")
	}
	// Resolve the path before GLFW starts, because it changes the working directory in a macOS
	// bundle.
	path, err := filepath.Abs(first)
	if err != nil {
		return err
	}
	return open(path)
}

// openWindow returns when the last window has closed.
func openWindow(path, goos string) error {
	if !hasDisplay() {
		return errors.New("there is no display to open a window on. Start it from a desktop, or use robotsmith-cli, which needs none")
	}
	var file struct {
		Details    struct{ ID, Name string }
		Migrations map[string]bool
	}
	if _, err := toml.Decode(metadata, &file); err != nil {
		return err
	}
	app.SetMetadata(fyne.AppMetadata{
		ID:         file.Details.ID,
		Name:       file.Details.Name,
		Version:    version.Number,
		Migrations: file.Migrations,
		Icon:       fyne.NewStaticResource("icon.png", assets.Icon),
	})
	// The desktop finds the menu entry and its icon by this class, which would
	// otherwise be the window's first title.
	glfw.WindowHintString(glfw.X11ClassName, file.Details.Name)
	fyneApp := app.NewWithID(file.Details.ID)
	storageDir := fyneApp.Storage().RootURI().Path()
	desktop := gui.Desktop{GOOS: goos, Picker: pickOnNativeThread, HasFocus: hasFocus, ErrorLogPath: filepath.Join(storageDir, "errors.log")}
	desktop.IPRanges, _ = ipranges.OpenDefaultStore() // a failed migration is retried at the next start
	gui.Run(fyneApp, desktop, filepath.Join(storageDir, "recovery"), path)
	return nil
}

// hasDisplay initializes GLFW before Fyne does, because Fyne would panic without a display.
func hasDisplay() (ok bool) {
	// GLFW only logs a failure to start, and panics in the next call.
	defer func() { _ = recover() }()
	if glfw.Init() != nil {
		return false
	}
	glfw.GetTime()
	return true
}

// hasFocus queries GLFW, because Fyne does not expose the focused window. A window's GLFW handle is
// accessible only while its context is current.
func hasFocus(window fyne.Window) (focused bool) {
	if glWindow, ok := window.(interface{ RunWithContext(func()) }); ok {
		glWindow.RunWithContext(func() { focused = glfw.GetCurrentContext().GetAttrib(glfw.Focused) == glfw.True })
	}
	return focused
}

// pickOnNativeThread shows the system's file dialog.
func pickOnNativeThread(request dialogs.FileRequest) (path string, err error) {
	nativethread.Run(func() { path, err = showFileDialog(request) })
	return path, err
}

func showFileDialog(request dialogs.FileRequest) (path string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // how the library reports that GTK did not start
			err = fmt.Errorf("the system's file dialog is not available: %v", cause)
		}
	}()
	// No filter is set: it would hide logs and lists that have no extension.
	chooser := dialog.File().Title(request.Title).SetStartDir(request.StartDirectory)
	switch {
	case request.SelectDirectory:
		path, err = dialog.Directory().Title(request.Title).SetStartDir(request.StartDirectory).Browse()
	case request.Save:
		path, err = chooser.SetStartFile(request.Name).Save()
	default:
		path, err = chooser.Load()
	}
	if errors.Is(err, dialog.ErrCancelled) {
		return "", nil
	}
	return path, err
}
