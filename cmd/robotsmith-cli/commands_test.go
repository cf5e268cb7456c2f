package main

import (
	"encoding/json/v2"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"robotsmith/core/urlcheck"
)

const siteFile = "User-agent: *\nDisallow: /admin/ # staff\nAllow: /admin/a,\"b\n\nUser-agent: GPTBot\nDisallow: /\n"

func TestTestJSON(t *testing.T) {
	t.Parallel()
	o := runCLI(siteFile, "test", "-", "/admin/\x1b\"", "/é", "--agent", "Bingbot", "--format", "json")
	var actual struct {
		Results []urlcheck.Record
		Summary struct{ URLs, Blocked int }
	}
	if err := json.Unmarshal([]byte(o.stdout), &actual, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err, o.stdout)
	}
	if r := actual.Results; len(r) != 2 || r[0].URL != "/admin/\x1b\"" || *r[0].Line != 2 || r[1].Line != nil || r[1].Decision != "allow" || actual.Summary.Blocked != 1 {
		t.Errorf("actual %s", o.stdout)
	}
}

func TestTestRejectsInvalidUsageAndInput(t *testing.T) {
	t.Parallel()
	file := writeTempFile(t, "robots.txt", siteFile)
	const twoColumns = "From,To\n/admin/,/b\n"
	for cause, args := range map[string][]string{
		"FILE is missing":         {},
		"nothing to test":         {file},
		"no such file":            {file + "x", "/"},
		"the path is a directory": {file, "--urls", t.TempDir()},
		"only one input":          {"-", "--urls", "-"},
		"use text, csv, or json":  {file, "/", "--format", "xml"},
		"http:// or https://":     {file, "ftp://example.com/"},
		"name is empty":           {file, "/", "--agent", ""},
		"B: column B “To”":        {file, "--urls", "-"},
	} {
		t.Run(cause, func(t *testing.T) {
			o := runCLI(twoColumns, append([]string{"test"}, args...)...)
			if o.assertExitCode(t, exitError).assertStderr(t, cause); o.stdout != "" {
				t.Errorf("%s: printed %q", cause, o.stdout)
			}
		})
	}
	runCLI(twoColumns, "test", file, "--urls", "-", "--column", "to", "--agent", "Bingbot").assertExitCode(t, exitSuccess).assertStdout(t, "/b")
}

// encodeUTF16 encodes ASCII text as UTF-16LE with a BOM, like PowerShell's > operator.
func encodeUTF16(text string) string {
	return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
}

func TestUTF16CopyDiffersFromUTF8File(t *testing.T) {
	t.Parallel()
	utf8Path, utf16Path := writeTempFile(t, "narrow.txt", siteFile), writeTempFile(t, "wide.txt", encodeUTF16(siteFile))
	runCLI("", "diff", utf8Path, utf16Path).assertExitCode(t, exitCheckFailed).
		assertStdout(t, "The new file: stored as UTF-16", "now allowed everywhere")
	runCLI("", "diff", utf16Path, utf8Path, "--format", "json").assertExitCode(t, exitCheckFailed).assertStdout(t, "The old file").
		assertJSON(t, `verdict`, `"different"`)
	runCLI("", "diff", utf16Path, utf16Path).assertExitCode(t, exitSuccess).assertStdout(t, "Both files: stored as UTF-16")
	for _, c := range []struct{ served, draft string }{{siteFile, utf16Path}, {encodeUTF16(siteFile), utf16Path}, {encodeUTF16(siteFile), utf8Path}} {
		site := serveRobots(t, http.StatusOK, c.served).URL
		runCLI("", "check", site, "--agent", "Bingbot", "--against", c.draft, "--format", "json").
			assertExitCode(t, exitCheckFailed).assertStdout(t, "UTF-16").
			assertJSON(t, `against.[verdict,same_text]`, `["different",false]`)
	}
}

func TestUTF16IsReadWithAWarning(t *testing.T) {
	t.Parallel()
	runCLI(encodeUTF16(siteFile), "test", "-", "/admin/", "--agent", "Bingbot").assertExitCode(t, exitCheckFailed).
		assertStdout(t, "line 2").
		assertStderr(t, "is UTF-16")
}

func TestOutputEscapesControlCharacters(t *testing.T) {
	t.Parallel()
	file := writeTempFile(t, "robots.txt", "User-agent: *\nDisallow: /\x1b[2J\u009b\n")
	for _, format := range []string{formatText, formatCSV, formatJSON} {
		o := runCLI("/a\n/b\x1b[31m\n", "test", file, "/\x1b[2J\u009b", "--urls", "-", "--format", format)
		if o.assertExitCode(t, exitCheckFailed).assertStderr(t, "1 row could not be read"); strings.ContainsAny(o.stdout+o.stderr, "\x1b\u009b") {
			t.Errorf("%s: %q", format, o.stdout+o.stderr)
		}
	}
}

func serveRobots(t *testing.T, status int, body string) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestCheck(t *testing.T) {
	t.Parallel()
	site := serveRobots(t, http.StatusOK, siteFile).URL
	runCLI("", "check", site+"/admin/x", "--agent", "Bingbot", "--format", "csv").assertExitCode(t, exitCheckFailed).
		assertExactStdout(t, "url,crawler,decision,line,rule\n"+site+"/admin/x,Bingbot,disallow,2,Disallow: /admin/\n")
	runCLI("", "check", site, "--agent", "Bingbot", "--format", "json").assertExitCode(t, exitSuccess).
		assertJSON(t, `[status,results.0.line]`, `[200,null]`)
	against := []string{"check", site, "--agent", "Bingbot", "--against", "-"}
	runCLI(siteFile, against...).assertExitCode(t, exitSuccess).assertStdout(t, "200 OK", "byte for byte")
	runCLI("# note\n"+siteFile, against...).assertExitCode(t, exitSuccess).assertStdout(t, "same access")
	runCLI("User-agent: *\nDisallow: /old\n", against...).assertExitCode(t, exitCheckFailed).assertStdout(t, "differs from standard input", "GPTBot")
}

func TestCheckReportsLikelyCause(t *testing.T) {
	t.Parallel()
	const block = "# BEGIN Cloudflare Managed content\nUser-agent: CCBot\nDisallow: /\n# END Cloudflare Managed Content\n"
	o := runCLI(siteFile, "check", serveRobots(t, http.StatusOK, block+siteFile).URL, "--agent", "Bingbot", "--against", "-")
	o.assertExitCode(t, exitCheckFailed).assertStdout(t, "Likely cause: ")
	if _, cause, _ := strings.Cut(o.stdout, "Likely cause: "); !strings.Contains(cause, "Cloudflare") {
		t.Error(o.stdout)
	}
}

func TestCheckWithoutAFile(t *testing.T) {
	missing := serveRobots(t, http.StatusNotFound, siteFile)
	runCLI("", "check", missing.URL+"/admin/").assertExitCode(t, exitSuccess).assertStdout(t, "404 Not Found", "may fetch anything")
	runCLI("", "check", missing.URL, "--against", "-").assertExitCode(t, exitCheckFailed).assertStdout(t, "serves no file")
	runCLI("", "check", serveRobots(t, http.StatusServiceUnavailable, "").URL).assertExitCode(t, exitCheckFailed).
		assertStdout(t, "503", "whole site as disallowed")
	missing.Close()
	o := runCLI("", "check", missing.URL, "--format", "csv")
	o.assertExitCode(t, exitError).
		assertExactStdout(t, "")
	o.assertExitCode(t, exitError).assertStderr(t, "could not fetch", "nothing about the site's policy")
}

func TestLogs(t *testing.T) {
	t.Parallel()
	file := writeTempFile(t, "robots.txt", siteFile)
	const allowed = `192.0.2.1 - - [01/Mar/2026:10:00:00 +0100] "GET /a HTTP/1.1" 200 5 "-" "Mozilla/5.0 (compatible; bingbot/2.0)"` + "\n"
	blocked := writeTempFile(t, "b.log", strings.Replace(allowed, "/a", "/admin/x", 1)+"junk\n")
	runCLI(allowed, "logs", file, "-").assertExitCode(t, exitSuccess).assertStdout(t, "Bingbot", "2026-03-01 09:00:00", "can be forged")
	runCLI(allowed, "logs", file, "-", blocked).assertExitCode(t, exitCheckFailed).
		assertStdout(t, "/admin/x  (line 2").
		assertStderr(t, "b.log, line 2: junk")
	runCLI(allowed, "logs", file, "-", blocked, "--format", "csv").assertExitCode(t, exitCheckFailed).
		assertStdout(t, "\nBingbot,2,1,2026-03-01T09:00:00Z,")
	runCLI(allowed, "logs", file, blocked, "--format", "json").assertExitCode(t, exitCheckFailed).
		assertJSON(t, `[crawlers.0.top_paths.0.path,unreadable]`, `["/admin/x",1]`)
	runCLI("", "logs", file, file).assertExitCode(t, exitError).assertStderr(t, "not an access log")
}
