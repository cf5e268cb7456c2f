package main

import (
	"path/filepath"
	"strings"
	"testing"

	"robotsmith/core/report"
)

const (
	liveFile   = "User-agent: *\nDisallow: /admin/\n"
	editedFile = liveFile + "\nUser-agent: GPTBot\nUser-agent: OwnBot\nDisallow: /\n"
)

func TestExplain(t *testing.T) {
	t.Parallel()
	runCLI(editedFile+"Disallow: /\x1b[2J\n", "explain", "-").assertExitCode(t, exitSuccess).
		assertStdout(t, "Search engines: allowed, except 1 path", "crawlers turned away", "Blocks URLs that start with “/admin/”.", `Disallow: /\x1B[2J`)
	long := liveFile + strings.Repeat("Disallow: /a\n", 50) + "Disallow: /last\n"
	runCLI(long, "explain", "-").assertExitCode(t, exitSuccess).assertStdout(t, "37 more rules")
	runCLI(long, "explain", "-", "--all").assertExitCode(t, exitSuccess).assertStdout(t, "“/last”")
}

func TestReportIncludesSiteClientAndAuthor(t *testing.T) {
	t.Parallel()
	runCLI(editedFile, "report", "-", "--site", "https://Example.com/blog/", "--client", "Example Ltd", "--author", "Web team", "--comment", "<b>Why").
		assertExitCode(t, exitSuccess).
		assertStdout(t, "draft for example.com</title>", "for <b>Example Ltd</b> by <b>Web team</b>", "&lt;b&gt;Why", "publishing, on example.com,")
	runCLI(encodeUTF16(editedFile), "report", "-", "--against", writeTempFile(t, "live.txt", editedFile), "--format", "json").
		assertExitCode(t, exitSuccess).
		assertJSON(t, `@dig:verdict|0`, `"different"`)
}

func TestReportContainsNoLocalPath(t *testing.T) {
	t.Parallel()
	draft, live := writeTempFile(t, "robots.txt", editedFile), writeTempFile(t, "live.txt", liveFile)
	list := writeTempFile(t, "urls.txt", "/blog/\n")
	for _, format := range report.Formats {
		out := runCLI("", "report", draft, "--against", live, "--urls", list, "--format", format.Name)
		if out.assertExitCode(t, exitSuccess); out.stdout == "" || strings.Contains(out.stdout, filepath.Base(filepath.Dir(filepath.Dir(draft)))) {
			t.Errorf("%s:\n%s", format.Name, out.stdout)
		}
	}
	runCLI("", "report", draft, "--against", live, "--format", "markdown").assertExitCode(t, exitSuccess).
		assertStdout(t, "GPTBot and OwnBot: now blocked everywhere.")
	runCLI("", "report", draft, "--format", "pdf").assertExitCode(t, exitError).assertStderr(t, "html, markdown")
}
