package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// TestScripts runs the files in testdata/script. They use two commands besides testscript's own:
//
//	cli EXIT_CODE [<STDIN_FILE] ARG...   runs the program and asserts its exit code
//	json PATH EXPECTED                   asserts the JSON at a gjson PATH of standard output
func TestScripts(t *testing.T) {
	isolateUserDirectories(t)
	// The path is absolute because a running script changes the working directory.
	directory, err := filepath.Abs("testdata/script")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                directory,
		RequireUniqueNames: true,
		Cmds:               map[string]func(*testscript.TestScript, bool, []string){"cli": runScriptCLI, "json": assertScriptJSON},
	})
}

// workingDirectoryMutex serializes the cli commands of parallel scripts, which share the
// working directory of the test process.
var workingDirectoryMutex sync.Mutex

// runScriptCLI runs the program in the test process, because Wine can lose the exit code of a
// child process on a busy machine.
func runScriptCLI(ts *testscript.TestScript, isNegated bool, args []string) {
	if isNegated || len(args) == 0 {
		ts.Fatalf("usage: cli EXIT_CODE [<STDIN_FILE] ARG...")
	}
	expected, err := strconv.Atoi(args[0])
	ts.Check(err)
	args, stdin := args[1:], ""
	if len(args) > 0 && strings.HasPrefix(args[0], "<") {
		args, stdin = args[1:], ts.ReadFile(args[0][1:])
	}

	workingDirectoryMutex.Lock()
	defer workingDirectoryMutex.Unlock()
	previous, err := os.Getwd()
	ts.Check(err)
	ts.Check(os.Chdir(ts.MkAbs(".")))
	defer func() { ts.Check(os.Chdir(previous)) }()
	if actual := run(args, strings.NewReader(stdin), ts.Stdout(), ts.Stderr()); actual != expected {
		ts.Fatalf("exit code = %d, expected %d", actual, expected)
	}
}

func assertScriptJSON(ts *testscript.TestScript, isNegated bool, args []string) {
	if isNegated || len(args) != 2 {
		ts.Fatalf("usage: json PATH EXPECTED")
	}
	if err := compareJSON(ts.ReadFile("stdout"), args[0], args[1]); err != nil {
		ts.Fatalf("%v", err)
	}
}

// compareJSON returns an error unless document is valid JSON whose compact value at the gjson
// path is expected. An absent value equals "".
func compareJSON(document, path, expected string) error {
	if !gjson.Valid(document) {
		return fmt.Errorf("invalid JSON: %q", document)
	}
	if actual := gjson.Get(gjson.Get(document, "@ugly").Raw, path).Raw; actual != expected {
		return fmt.Errorf("%s = %s, expected %s", path, actual, expected)
	}
	return nil
}
