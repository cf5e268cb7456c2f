package main

import (
	"encoding/json/v2"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"robotsmith/core/urlcheck"
	"robotsmith/internal/testgen"
)

const (
	adminBlockedFile = "User-agent: *\nDisallow: /admin/\n"
	gptBotLogLine    = `192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET https://shop.example/a HTTP/1.1" 200 5 "-" "GPTBot/1.2"` + "\n"
)

func assertFileContent(t *testing.T, path, expected string) {
	t.Helper()
	if actual, err := os.ReadFile(path); err != nil || string(actual) != expected {
		t.Errorf("%s contains %q, %v; expected %q", filepath.Base(path), actual, err, expected)
	}
}

// setUpEveryCommand creates input files in a temporary working directory and returns arguments that
// run each command. Every input file name contains "{".
func setUpEveryCommand(t *testing.T) [][]string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, adminBlockedFile) }))
	t.Cleanup(site.Close)
	t.Chdir(testgen.CreateTempDir(t, map[string]string{
		"robots{.txt": adminBlockedFile, "empty{.txt": "", "urls{.txt": "/admin/é\n", "access{.log": gptBotLogLine,
		"ranges{.json": `{"prefixes":[{"ipv4Prefix":"192.0.2.0/24"}]}`,
	}))
	for _, name := range []string{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "HOME", "LocalAppData", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	runCLI("", "sites", "add", "clients{", site.URL).assertExitCode(t, exitSuccess)
	const file = "robots{.txt"
	runs := [][]string{
		{"test", file, "/admin/é"}, {"test", file, "/é", "--urls", "urls{.txt", "--format", "json"},
		{"generate", "--into", file, "--block", "GPTBot"}, {"audit", file}, {"audit", file, "--fix", "--urls", "urls{.txt"},
		{"diff", file, "empty{.txt", "--urls", "urls{.txt"}, {"explain", file},
		{"report", file, "--format", "urls-csv", "--against", "empty{.txt", "--urls", "urls{.txt", "--logs", "access{.log"},
		{"publish", file, "--for", "wordpress", "--against", "empty{.txt"}, {"enforce", file, "--for", "nginx"},
		{"check", site.URL, "--against", file}, {"logs", file, "access{.log", "--ranges", "GPTBot=ranges{.json"}, {"crawlers"},
		{"sites", "add", "clients{", site.URL}, {"sites", "status", "clients{"}, {"sites", "check", "clients{"},
		{"sites", "apply", "clients{", "--block", "GPTBot"}, {"sites", "undo", "clients{"}, {"sites", "report", "clients{", "--format", "csv"},
	}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		isRun := func(args []string) bool {
			return strings.HasPrefix(programName+" "+strings.Join(args, " "), cmd.CommandPath())
		}
		if !slices.ContainsFunc(runs, isRun) {
			t.Errorf("%s is not run", cmd.CommandPath())
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(newRootCommand(newConsole(nil, nil, nil)))
	return runs
}

// timestampPattern matches timestamps, which may differ between two runs of a command.
var timestampPattern = regexp.MustCompile(`\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?|\d+ \w+ \d{4}(,? \d\d:\d\d)?`)

func maskTimestamps(text string) string { return timestampPattern.ReplaceAllString(text, "TIME") }

func TestOutputFileMatchesStdout(t *testing.T) {
	for _, args := range setUpEveryCommand(t) {
		output := writeTempFile(t, "out", "stale")
		printed, saved := runCLI("", args...), runCLI("", append(args, "--output", output)...)
		if printed.exitCode == exitError || saved != (runResult{exitCode: printed.exitCode, stderr: printed.stderr}) {
			t.Errorf("%q: actual %+v, where printing gave %+v", args, saved, printed)
		}
		if actual, err := os.ReadFile(output); err != nil || maskTimestamps(string(actual)) != maskTimestamps(printed.stdout) {
			t.Errorf("%q: wrote %q, %v; expected %q", args, actual, err, printed.stdout)
		}
	}
	for _, command := range commandConstructors {
		runCLI("", command(nil).Name(), "--help").assertExitCode(t, exitSuccess).assertStdout(t, "--output FILE")
	}
}

func TestGlobIsExpandedInEveryFileArgument(t *testing.T) {
	for _, args := range setUpEveryCommand(t) {
		var globArgs []string
		for _, arg := range args {
			globArgs = append(globArgs, strings.Replace(arg, "{", "*", 1))
		}
		literalResult, globResult := runCLI("", args...), runCLI("", globArgs...)
		if globResult.exitCode != literalResult.exitCode || maskTimestamps(globResult.stdout) != maskTimestamps(literalResult.stdout) {
			t.Errorf("%q: actual %+v, expected %+v", globArgs, globResult, literalResult)
		}
	}
	runCLI("", "explain", "*.txt").assertExitCode(t, exitError).assertStderr(t, "*.txt matches 3 files")
	runCLI("", "generate", "--into", "*.txt", "--block", "GPTBot", "--write").assertExitCode(t, exitError).
		assertStderr(t, "--into: *.txt matches 3 files")
	runCLI("", "explain", "*.gz").assertExitCode(t, exitError).assertStderr(t, "*.gz: no such file or directory")
	runCLI("", "test", "r*.txt", "*.txt").assertExitCode(t, exitSuccess).assertStdout(t, "*.txt\n")
	runCLI("", "generate", "--into", "e*.txt", "--block", "GPTBot", "--write").assertExitCode(t, exitSuccess)
	runCLI("", "test", "empty{.txt", "/", "--agent", "GPTBot").assertExitCode(t, exitCheckFailed)
}

func TestExpandGlobsMatchesShellBehavior(t *testing.T) {
	t.Chdir(testgen.CreateTempDir(t, map[string]string{
		"[old] (1)/a.log": "", "[old] (1)/B.LOG": "", "[old] (1)/.hidden.log": "", "new/a.log": "", "new/é.log.1": "", ".removed/a.log": "",
	}))
	upperCase := "[old] (1)/B.LOG"
	if runtime.GOOS == "windows" {
		upperCase += ", [old] (1)/a.log"
	}
	for pattern, expected := range map[string]string{
		"[old] (1)/*.LOG": upperCase, "[old]*/a*": "[old] (1)/a.log", "*/a.log": "[old] (1)/a.log, new/a.log",
		"n*/*": "new/a.log, new/é.log.1", "new/?.*.1": "new/é.log.1", "*/.h*": "[old] (1)/.hidden.log", "./n*/": "./new/",
		"*/none": "*/none", "\xff*": "\xff*", "*/a.log/*": "*/a.log/*",
	} {
		t.Run(strconv.Quote(pattern), func(t *testing.T) {
			if actual := strings.Join(expandGlobs(filepath.FromSlash(pattern)), ", "); actual != filepath.FromSlash(expected) {
				t.Errorf("%s: actual %s, expected %s", pattern, actual, expected)
			}
		})
	}
}

func TestPathsRewrittenByGitBashAreRejected(t *testing.T) {
	t.Parallel()
	const rewritten = "C:/Program Files/Git/admin/"
	for _, args := range [][]string{
		{"test", "-", "/", rewritten}, {"generate", "--private", rewritten}, {"generate", "--public", rewritten},
		{"generate", "--open", "GPTBot=" + rewritten}, {"sites", "apply", ".", "--private", rewritten},
	} {
		runCLI(adminBlockedFile, args...).assertExitCode(t, exitError).assertStderr(t, "MSYS_NO_PATHCONV=1")
	}
	runCLI(adminBlockedFile, "test", "-", "/c:/a", "/?from=C:/a", "https://a.example/").assertExitCode(t, exitSuccess)
}

func TestOutputFlagPreservesExistingFiles(t *testing.T) {
	directory := testgen.CreateTempDir(t, map[string]string{"robots.txt": adminBlockedFile, "urls.txt": "/a\n", "access.log": gptBotLogLine, "out": "earlier"})
	t.Chdir(directory)
	runCLI("", "test", "missing.txt", "/", "--output", "out").assertExitCode(t, exitError).assertStderr(t, "missing.txt")
	runCLI("", "test", "robots.txt", "/", "--output", "").assertExitCode(t, exitError).assertStderr(t, "name is empty")
	runCLI("", "test", "robots.txt", "/", "--output", "nowhere/out").assertExitCode(t, exitError).assertStderr(t, "cannot save")
	runCLI("", "test", "robots.txt", "/a", "--output", "-").assertExitCode(t, exitSuccess).assertStdout(t, "no rule matches")
	runCLI("", "explain", "robots.txt", "--output", "./robots.txt").assertExitCode(t, exitError).assertStderr(t, "is an input")
	runCLI("", "test", "robots.txt", "--urls", "urls.txt", "--output", "urls.txt").assertExitCode(t, exitError).assertStderr(t, "is an input")
	runCLI("", "audit", "robots.txt", "--fix", "--urls", "urls.txt", "--output", "urls.txt").assertExitCode(t, exitError).assertStderr(t, "is an input")
	runCLI("", "explain", "r*.txt", "--output", "robots.txt").assertExitCode(t, exitError).assertStderr(t, "is an input")
	runCLI("", "logs", "robots.txt", "access.log", "--output", "access.log").assertExitCode(t, exitError).assertStderr(t, "is an input")
	if err := newConsole(nil, nil, nil).saveResults("out", func() error { return errCheckFailed }); !errors.Is(err, errCheckFailed) {
		t.Errorf("a failed check returned %v", err)
	}
	assertFileContent(t, "out", "earlier")
	assertFileContent(t, "robots.txt", adminBlockedFile)
	assertFileContent(t, "urls.txt", "/a\n")
	assertFileContent(t, "access.log", gptBotLogLine)
	if entries, _ := os.ReadDir(directory); len(entries) != 4 {
		t.Errorf("the directory contains %v", entries)
	}

	edit := []string{"generate", "--into", "robots.txt", "--block", "GPTBot"}
	editedText := runCLI("", edit...).stdout
	runCLI("", append(edit, "--output", "robots.txt")...).assertExitCode(t, exitSuccess)
	assertFileContent(t, "robots.txt", editedText)
}

func TestSiteFlag(t *testing.T) {
	t.Parallel()
	const withSitemap = adminBlockedFile + "Sitemap: https://shop.example/sitemap.xml\n"
	urls := []string{"https://www.example/a", "https://www.example/b", "https://shop.example/c", "/d"}
	for _, c := range []struct {
		text     string
		flags    []string
		expected string
	}{
		{adminBlockedFile, nil, "1 URL not on www.example"},
		{withSitemap, nil, "2 URLs not on shop.example"},
		{withSitemap, []string{"--site", "WWW.example"}, "1 URL not on www.example"},
		{adminBlockedFile, []string{"--site", "https://other.example:443/page"}, "3 URLs not on other.example"},
	} {
		runCLI(c.text, slices.Concat([]string{"test", "-"}, urls, c.flags)...).assertExitCode(t, exitSuccess).
			assertStdout(t, "[other host]").
			assertStderr(t, c.expected)
	}
	runCLI(withSitemap, "test", "-", urls[0]).assertExitCode(t, exitSuccess).assertStderr(t, "taken from the file's Sitemap lines")
	runCLI(adminBlockedFile, "test", "-", "/", "--site", "").assertExitCode(t, exitError).assertStderr(t, "--site")
	runCLI(adminBlockedFile, "test", "-", "/", "--site", "ftp://example.com").assertExitCode(t, exitError).assertStderr(t, "--site")

	log := writeTempFile(t, "access.log", gptBotLogLine)
	runCLI(withSitemap, "logs", "-", log, "--site", "www.example").assertExitCode(t, exitError).
		assertStderr(t, "1 request not for www.example", "the logs are for shop.example (1)")
	if o := runCLI(withSitemap, "logs", "-", log); o.stderr != "" {
		t.Errorf("unexpected warning: %s", o.stderr)
	}
}

func TestGlobsInLogPathsAreExpanded(t *testing.T) {
	t.Parallel()
	directory := testgen.CreateTempDir(t, map[string]string{"a.log": gptBotLogLine, "b.log": gptBotLogLine, "notes.txt": "junk"})
	runCLI(adminBlockedFile, "logs", "-", filepath.Join(directory, "*.log")).assertExitCode(t, exitSuccess).assertStdout(t, "2 requests")
	runCLI(adminBlockedFile, "logs", "-", filepath.Join(directory, "*.gz")).assertExitCode(t, exitError).assertStderr(t, "*.gz")
}

func TestEveryFormatIncludesDecisionNotes(t *testing.T) {
	t.Parallel()
	notes := []string{"", "may ignore robots.txt", "not known to obey robots.txt", "no preference"}
	test := func(format string) string {
		return runCLI(adminBlockedFile, "test", "-", "/admin/", "--agent", "GPTBot,ChatGPT-User,Bytespider,__usage_ai-training", "--format", format).stdout
	}
	var actual struct{ Results []urlcheck.Record }
	if err := json.Unmarshal([]byte(test(formatJSON)), &actual, json.MatchCaseInsensitiveNames(true)); err != nil || len(actual.Results) != len(notes) {
		t.Fatalf("actual %+v, %v", actual, err)
	}
	textLines, csvLines := strings.Split(test(formatText), "\n")[1:], strings.Split(test(formatCSV), "\n")[1:]
	for i, note := range notes {
		inText := strings.HasSuffix(textLines[i], "("+note+")") || note == "" && !strings.Contains(textLines[i], "(")
		inCSV := strings.HasSuffix(csvLines[i], ",allow,,no preference") == (note == "no preference")
		if actual.Results[i].Note != note || !inText || !inCSV {
			t.Errorf("expected %q in %+v, %q and %q", note, actual.Results[i], textLines[i], csvLines[i])
		}
	}
}
