//go:build linux && wine

package main

import (
	"archive/zip"
	"debug/pe"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"robotsmith/internal/version"
)

// TestTheZipUnderWine drives the programs in the zip that make windows has built.
// make test-windows-app runs it, with the project's Wine prefix.
func TestTheZipUnderWine(t *testing.T) {
	programs := extractZip(t)
	app, cli := filepath.Join(programs, "Robotsmith.exe"), filepath.Join(programs, "robotsmith-cli.exe")
	// Wine keeps using its first X server, so all subtests share one. With shared memory, Mesa's
	// painting causes X errors, and an error while Wine shows a dialog on another thread deadlocks
	// Xlib.
	shared := newDesktop(t, "-extension", "MIT-SHM")
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "WINE") {
			shared.env = append(shared.env, variable)
		}
	}

	t.Run("the programs need nothing but Windows", func(t *testing.T) {
		assertExecutable(t, app, pe.IMAGE_SUBSYSTEM_WINDOWS_GUI)
		assertExecutable(t, cli, pe.IMAGE_SUBSYSTEM_WINDOWS_CUI)
		readme, err := os.ReadFile(filepath.Join(programs, "README.txt"))
		if err != nil || !strings.HasPrefix(string(readme), "Robotsmith "+version.Number) || !strings.HasSuffix(string(readme), "not Windows.\r\n") {
			t.Errorf("README.txt holds %q (%v)", readme, err)
		}
	})

	t.Run("the command line", func(t *testing.T) {
		d := shared.resetWindowsProfile(t)
		d.writeFile("Café.TXT", "User-agent: *\r\nDisallow: /café\r\n")
		d.assertWineCommand(0, "robotsmith-cli "+version.Number, cli, "--version")
		d.assertWineCommand(1, "", cli, "test", "*.txt", "/café", "--agent", "GPTBot", "--format", "csv", "--output", "résultats.csv")
		d.assertFileContent("résultats.csv", "url,crawler,decision,line,rule\n/café,GPTBot,disallow,2,Disallow: /café\n")
		d.assertWineCommand(2, "Windows does not allow that name", cli, "explain", "café.txt", "--output", "example.com:8080.txt")
	})

	t.Run("open, edit and save", func(t *testing.T) {
		const text = "User-agent: *\r\nDisallow: /caf\xe9\r\n"
		d := shared.resetWindowsProfile(t)
		d.writeFile("first.txt", "Allow: /\n")
		d.writeFile("second.txt", text)
		d.startProgram("wine", app, "first.txt")
		d.focusWindow("first.txt — Robotsmith")
		d.runXdotool("key", "ctrl+o")
		d.chooseFileOnWindows("Open a robots.txt", "second.txt")

		d.focusWindow("second.txt — Robotsmith")
		d.runXdotool("type", "# edited")
		d.runXdotool("key", "Return")
		d.focusWindow("second.txt • — Robotsmith")
		d.runXdotool("key", "ctrl+s")
		d.focusWindow("second.txt — Robotsmith")
		d.assertFileContent("second.txt", "# edited\r\n"+text)

		d.runXdotool("type", "#")
		d.focusWindow("second.txt • — Robotsmith")
		d.runXdotool("key", "ctrl+shift+s")
		d.chooseFileOnWindows("Save As", "example.com")
		d.focusWindow("example.com.txt — Robotsmith")
		d.assertFileContent("example.com.txt", "# edited\r\n#"+text)
		d.assertFileContent("second.txt", "# edited\r\n"+text)
		if entries, _ := os.ReadDir(d.home); len(entries) != 3 {
			t.Errorf("directory entries = %v, expected 3", entries)
		}
	})

	t.Run("a killed window is restored", func(t *testing.T) {
		d := shared.resetWindowsProfile(t)
		d.writeFile("a.txt", "a")
		killed := d.startProgram("wine", app, "a.txt")
		d.focusWindow("a.txt — Robotsmith")
		d.runXdotool("type", "#")
		d.focusWindow("a.txt • — Robotsmith")
		copies := func() int { return len(globAppData(t, "app.robotsmith/recovery/*.json")) }
		d.waitUntil("the recovery copy", func() bool { return copies() == 1 })
		_ = killed.Process.Kill()
		_ = killed.Wait()
		d.waitUntil("the window to go", func() bool { return d.findWindow("a.txt • — Robotsmith") == "" })

		d.startProgram("wine", app)
		d.focusWindow("New robots.txt — Robotsmith")
		restore := func() { d.runXdotool("key", "Return") }
		d.repeatUntil("the restored text", restore, func() bool { return d.findWindow("a.txt • — Robotsmith") != "" })
		d.runXdotool("key", "ctrl+s")
		d.focusWindow("a.txt — Robotsmith")
		d.assertFileContent("a.txt", "#a")
		d.waitUntil("the recovery copy to go", func() bool { return copies() == 0 })
	})

	t.Run("without a console, a usage error shows a message box", func(t *testing.T) {
		d := shared.resetWindowsProfile(t)
		d.startProgram("wine", "start", "/unix", app, "one.txt", "two.txt")
		d.focusWindow("Robotsmith")
		d.repeatUntil("the box to close", func() { d.runXdotool("key", "Return") }, func() bool { return d.findWindow("Robotsmith") == "" })
	})
}

func extractZip(t *testing.T) (directory string) {
	archive, err := zip.OpenReader(filepath.Join("dist", "robotsmith-"+version.Number+"-windows-amd64.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if names, _ := fs.Glob(archive, "*"); !slices.Equal(names, []string{"README.txt", "Robotsmith.exe", "robotsmith-cli.exe"}) {
		t.Fatalf("the zip holds %q", names)
	}
	directory = t.TempDir()
	if err := os.CopyFS(directory, archive); err != nil {
		t.Fatal(err)
	}
	return directory
}

// assertExecutable checks the PE subsystem of path, and that it imports no mingw library.
func assertExecutable(t *testing.T, path string, subsystem uint16) {
	program, err := pe.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if actual := program.OptionalHeader.(*pe.OptionalHeader64).Subsystem; actual != subsystem {
		t.Errorf("%s is for subsystem %d, expected %d", path, actual, subsystem)
	}
	symbols, err := program.ImportedSymbols()
	if err != nil || len(symbols) == 0 {
		t.Fatalf("%s imports nothing (%v)", path, err)
	}
	systemLibraries := []string{"gdi32.dll", "kernel32.dll", "msvcrt.dll", "opengl32.dll", "shell32.dll", "user32.dll"}
	for _, symbol := range symbols {
		if _, library, _ := strings.Cut(symbol, ":"); !slices.Contains(systemLibraries, strings.ToLower(library)) {
			t.Errorf("%s needs %s", path, symbol)
		}
	}
}

// globAppData returns what matches pattern in the prefix's %APPDATA%\fyne.
func globAppData(t *testing.T, pattern string) []string {
	prefix := os.Getenv("WINEPREFIX")
	if !strings.HasSuffix(prefix, "/bin/.wine") {
		t.Fatal("this test runs only in the project's own Wine prefix: use make test-windows-app")
	}
	found, _ := fs.Glob(os.DirFS(prefix), "drive_c/users/*/AppData/Roaming/fyne/"+pattern)
	for i, path := range found {
		found[i] = filepath.Join(prefix, path)
	}
	return found
}

// resetWindowsProfile returns the desktop with no preferences and no recovery copies, in an empty
// directory whose name has a space and an accent.
func (d *desktop) resetWindowsProfile(t *testing.T) *desktop {
	for _, directory := range globAppData(t, "app.robotsmith") {
		if err := os.RemoveAll(directory); err != nil {
			t.Fatal(err)
		}
	}
	home := filepath.Join(t.TempDir(), "Zoë's sites")
	if err := os.Mkdir(home, 0o700); err != nil {
		t.Fatal(err)
	}
	return &desktop{t: t, home: home, env: d.env}
}

// assertWineCommand runs a program to its end, and checks its exit code and output.
func (d *desktop) assertWineCommand(code int, output string, args ...string) {
	d.t.Helper()
	cmd := exec.Command("wine", args...)
	cmd.Dir, cmd.Env = d.home, d.env
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(printed), output) {
		d.t.Errorf("%q: %v; expected exit code %d and %q in:\n%s", args, err, code, output, printed)
	}
}

// chooseFileOnWindows types name into the native file dialog, which must have started in the file's
// directory.
func (d *desktop) chooseFileOnWindows(title, name string) {
	d.t.Helper()
	d.focusWindow(title)
	typeName := func() {
		d.runXdotool("key", "Home", "shift+End")
		d.runXdotool("type", name)
		d.runXdotool("key", "Return")
	}
	d.repeatUntil("the dialog "+title+" to close", typeName, func() bool { return d.findWindow(title) == "" })
}
