//go:build linux

package main

import (
	"bufio"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"robotsmith/internal/version"
)

// macOSArgument makes the test binary run as the app, with the global menu bar of macOS.
const macOSArgument = "as-macos"

func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != macOSArgument {
		os.Exit(m.Run())
	}
	if err := openWindow(os.Args[2], "darwin"); err != nil {
		log.Fatal(err)
	}
}

func TestRelativePathSurvivesWorkingDirectoryChange(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("robots.txt", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	openInBundle := func(path string) error {
		t.Chdir(t.TempDir())
		_, err := os.Stat(path)
		return err
	}
	if err := run([]string{"-psn_0_1234", "robots.txt"}, openInBundle); err != nil {
		t.Error(err)
	}
}

// TestRealBinary drives the built program on a private X server, with real key events and the
// native file dialog. It waits only for observable conditions, so CPU load cannot make it fail.
// ROBOTSMITH_BINARY selects a prebuilt program, such as a packaged one.
func TestRealBinary(t *testing.T) {
	binary := buildBinary(t)

	t.Run("without a display", func(t *testing.T) {
		for flag, expected := range map[string]string{"--version": version.Number, "robots.txt": "there is no display"} {
			app := exec.Command(binary, flag)
			app.Env = []string{"HOME=" + t.TempDir()}
			if out, _ := app.CombinedOutput(); !strings.Contains(string(out), expected) || strings.Contains(string(out), "panic") {
				t.Errorf("%s printed:\n%s", flag, out)
			}
		}
	})

	t.Run("open, edit and save", func(t *testing.T) {
		const text = "User-agent: *\r\nDisallow: /caf\xe9\r\n"
		d := newDesktop(t)
		d.startProgram(binary, d.writeFile("first.txt", "Allow: /\n"))
		d.focusWindow("first.txt — Robotsmith")
		if d.runXdotool("search", "--class", "^Robotsmith$") == "" {
			t.Error("the window's class is not the one that the menu entry names")
		}
		d.runXdotool("key", "ctrl+o")
		d.chooseFile("Open File", d.writeFile("second.txt", text))

		d.focusWindow("second.txt — Robotsmith")
		d.runXdotool("type", "# edited ")
		d.runXdotool("key", "Return")
		d.focusWindow("second.txt • — Robotsmith")
		d.runXdotool("key", "ctrl+shift+s")
		d.chooseFile("Save File", filepath.Join(d.home, "third.txt"))
		d.focusWindow("third.txt — Robotsmith")
		d.assertFileContent("third.txt", "# edited \r\n"+text)
		d.assertFileContent("second.txt", text)
	})

	// Only a real window shows whether hasFocus works. If it did not, the newest
	// window would get every Save.
	t.Run("menus act on the focused window", func(t *testing.T) {
		d := newDesktop(t)
		self, err := os.Executable()
		if err != nil {
			t.Fatal(err)
		}
		d.startProgram(self, macOSArgument, d.writeFile("a.txt", "a"))
		d.focusWindow("a.txt — Robotsmith")
		d.runXdotool("key", "ctrl+shift+n")
		d.focusWindow("New robots.txt — Robotsmith")
		d.focusWindow("a.txt — Robotsmith")
		d.runXdotool("type", "#")
		d.focusWindow("a.txt • — Robotsmith")
		d.runXdotool("key", "ctrl+s")
		d.focusWindow("a.txt — Robotsmith")
		d.assertFileContent("a.txt", "#a")
	})

	t.Run("two killed windows are restored", func(t *testing.T) {
		d := newDesktop(t)
		signals := map[string]os.Signal{"a.txt": syscall.SIGKILL, "b.txt": syscall.SIGTERM}
		apps := map[string]*exec.Cmd{}
		for name := range signals {
			apps[name] = d.startProgram(binary, d.writeFile(name, name))
			d.focusWindow(name + " — Robotsmith")
			d.runXdotool("type", "#")
			d.focusWindow(name + " • — Robotsmith")
		}
		copies := filepath.Join(d.home, ".config", "fyne", "*", "recovery", "*.json")
		d.waitUntil("two recovery copies", func() bool {
			found, _ := filepath.Glob(copies)
			return len(found) == 2
		})
		for name, app := range apps {
			_ = app.Process.Signal(signals[name])
			_ = app.Wait()
		}

		d.startProgram(binary)
		d.focusWindow("New robots.txt — Robotsmith")
		restore := func() { d.runXdotool("key", "Return") }
		d.repeatUntil("the restored text", restore, func() bool { return d.findWindow("a.txt • — Robotsmith") != "" })
		for name := range signals {
			d.focusWindow(name + " • — Robotsmith")
			d.runXdotool("key", "ctrl+s")
			d.focusWindow(name + " — Robotsmith")
			d.assertFileContent(name, "#"+name)
		}
	})
}

// buildBinary returns the path of the program under test, or skips the test if a required tool is
// missing.
func buildBinary(t *testing.T) string {
	for _, tool := range []string{"Xvfb", "xdotool", "openbox", "xclip"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil || testing.Short() {
			t.Skip("needs Xvfb, xdotool, openbox and xclip, which make test installs, and no -short")
		}
	}
	binary := os.Getenv("ROBOTSMITH_BINARY")
	if binary == "" {
		binary = filepath.Join(t.TempDir(), "robotsmith")
		if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	return binary
}

// A desktop is an X server with a window manager and an empty home directory.
type desktop struct {
	t    *testing.T
	home string
	env  []string
}

func newDesktop(t *testing.T, serverFlags ...string) *desktop {
	d := &desktop{t: t, home: t.TempDir()}
	d.env = []string{
		"HOME=" + d.home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8",
		"NO_AT_BRIDGE=1", "GSETTINGS_BACKEND=memory", "DBUS_SESSION_BUS_ADDRESS=disabled:",
	}
	// Xvfb picks a free display and prints its number. Keys must not repeat
	// when their release comes late.
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset", "-nolisten", "tcp", "-ardelay", "60000")
	server.Args = append(server.Args, serverFlags...)
	out, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	d.startCommand(server)
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start:", err)
	}
	d.env = append(d.env, "DISPLAY=:"+strings.TrimSpace(number))
	ready := filepath.Join(d.home, "ready")
	d.startProgram("openbox", "--startup", "touch '"+ready+"'")
	d.waitUntil("the window manager", func() bool {
		_, err := os.Stat(ready)
		return err == nil
	})
	return d
}

func (d *desktop) startProgram(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = d.home, d.t.Output(), time.Second
	d.startCommand(cmd)
	return cmd
}

func (d *desktop) startCommand(cmd *exec.Cmd) {
	cmd.Env = d.env
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	})
}

// runXdotool returns what the tool printed, which is nothing if it failed.
func (d *desktop) runXdotool(args ...string) string {
	cmd := exec.Command("xdotool", args...)
	cmd.Env = d.env
	out, _ := cmd.Output()
	return strings.TrimSpace(string(out))
}

// findWindow returns the ID of the visible window with that title, or "".
func (d *desktop) findWindow(title string) string {
	start, _, _ := strings.Cut(title, " ")
	for id := range strings.FieldsSeq(d.runXdotool("search", "--onlyvisible", "--name", "^"+regexp.QuoteMeta(start))) {
		if d.runXdotool("getwindowname", id) == title {
			return id
		}
	}
	return ""
}

// focusWindow waits for the window with title and focuses it.
func (d *desktop) focusWindow(title string) {
	d.t.Helper()
	d.waitUntil("the window "+title, func() bool {
		id := d.findWindow(title)
		if id != "" {
			d.runXdotool("windowactivate", id)
		}
		return id != "" && d.runXdotool("getwindowfocus") == id
	})
}

// chooseFile types a path into the system's file dialog. A dialog that is still
// starting drops keys, so the path is typed again until the dialog has gone.
func (d *desktop) chooseFile(title, path string) {
	d.t.Helper()
	d.focusWindow(title)
	typePath := func() {
		if strings.HasPrefix(title, "Open") {
			d.runXdotool("key", "ctrl+l")
		}
		d.runXdotool("key", "ctrl+a")
		d.runXdotool("type", path)
		time.Sleep(time.Second) // the dialog looks the path up before it takes Return
		d.runXdotool("key", "Return")
	}
	d.repeatUntil("the dialog "+title+" to close", typePath, func() bool { return d.findWindow(title) == "" })
}

// repeatUntil calls sendKeys at long intervals until condition is true, because a dialog may not be
// ready for input.
func (d *desktop) repeatUntil(description string, sendKeys func(), condition func() bool) {
	d.t.Helper()
	next := time.Now().Add(time.Second)
	d.waitUntil(description, func() bool {
		if condition() {
			return true
		}
		if time.Now().After(next) {
			sendKeys()
			next = time.Now().Add(15 * time.Second)
		}
		return false
	})
}

func (d *desktop) waitUntil(description string, condition func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("timeout waiting for %s; the active window is %q", description, d.runXdotool("getactivewindow", "getwindowname"))
		}
	}
}

func (d *desktop) writeFile(name, text string) string {
	path := filepath.Join(d.home, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		d.t.Fatal(err)
	}
	return path
}

func (d *desktop) assertFileContent(name, expected string) {
	d.t.Helper()
	if actual, err := os.ReadFile(filepath.Join(d.home, name)); err != nil || string(actual) != expected {
		d.t.Errorf("%s contains %q, expected %q (%v)", name, actual, expected, err)
	}
}
