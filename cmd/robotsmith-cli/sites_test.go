package main

import (
	"encoding/json/v2"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
)

func TestSitesWorkflow(t *testing.T) {
	var served atomic.Value
	var requests atomic.Int32
	served.Store(adminBlockedFile)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, served.Load().(string))
	}))
	defer site.Close()
	dir := filepath.Join(t.TempDir(), "clients")
	assertSiteRow := func(command string, code int, live string, changed bool) siteJSON {
		t.Helper()
		o := runCLI("", "sites", command, dir, "--format", "json")
		var actual sitesJSON
		if err := json.Unmarshal([]byte(o.stdout), &actual, json.MatchCaseInsensitiveNames(true)); err != nil || o.exitCode != code || len(actual.Sites) != 1 {
			t.Fatalf("%s gave %+v, %v", command, o, err)
		}
		if s := actual.Sites[0]; s.Origin != site.URL || string(s.Live) != live || s.Changed != changed {
			t.Errorf("%s gave %+v", command, s)
		}
		return actual.Sites[0]
	}

	runCLI("", "sites", "status", dir).assertExitCode(t, exitError).assertStderr(t, "there is no folder")
	runCLI("", "sites", "add", dir, "https://..", site.URL, "--client", "Acme").assertExitCode(t, exitError).
		assertStdout(t, "Added "+site.URL).
		assertStderr(t, "not a site's address")
	runCLI("", "sites", "add", dir, site.URL+"/page").assertExitCode(t, exitSuccess).assertStderr(t, "already")
	draft := filepath.Join(dir, assertSiteRow("status", exitSuccess, "same", false).Draft)
	runCLI("", "sites", "apply", dir).assertExitCode(t, exitError).assertStderr(t, "no policy.toml")
	runCLI("", "sites", "apply", dir, "--block", "").assertExitCode(t, exitError).assertStderr(t, "is empty")
	runCLI("", "sites", "apply", dir, "--block", "GPTBot").assertExitCode(t, exitSuccess).
		assertStdout(t, "GPTBot: now blocked everywhere", "1 draft would change")
	runCLI("", "sites", "report", dir, "--output", draft).assertExitCode(t, exitError).assertStderr(t, "is an input")
	assertFileContent(t, draft, adminBlockedFile)
	runCLI("", "sites", "apply", dir, "--block", "GPTBot", "--write").assertExitCode(t, exitSuccess).assertStdout(t, "1 draft changed")
	assertSiteRow("check", exitSuccess, "different", false)
	if requests.Load() != 2 {
		t.Errorf("one add and one check made %d requests", requests.Load())
	}

	text, _ := os.ReadFile(draft)
	served.Store(string(text))
	assertSiteRow("check", exitCheckFailed, "same", true)
	runCLI("", "sites", "status", dir).assertExitCode(t, exitSuccess).assertStdout(t, "GPTBot: now blocked everywhere")
	assertSiteRow("check", exitSuccess, "same", false)
	runCLI("", "sites", "report", dir, "--client", "acme").assertExitCode(t, exitSuccess).assertStdout(t, "report for Acme")
	runCLI("", "sites", "report", dir, "--client", "").assertExitCode(t, exitError).assertStderr(t, "the name is empty")

	expected := filepath.Join(filepath.Dir(draft), "expected.csv")
	for list, code := range map[string]int{"url,crawler,expect\n/,GPTBot,allow\n": exitCheckFailed, "/no-expectation\n": exitError} {
		if err := os.WriteFile(expected, []byte(list), 0o666); err != nil {
			t.Fatal(err)
		}
		assertSiteRow("check", code, "same", false)
	}
	if err := os.Remove(expected); err != nil {
		t.Fatal(err)
	}
	site.Close()
	assertSiteRow("check", exitSuccess, "unreachable", false)
}
