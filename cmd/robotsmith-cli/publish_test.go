package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"robotsmith/core/platform"
	"robotsmith/internal/testgen"
)

const (
	liveWordPressFile = "User-agent: *\nDisallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\n\nSitemap: https://blog.example/wp-sitemap.xml\n"
	trainingDraft     = "User-agent: GPTBot\nDisallow: /\n"
)

func TestPublishPrintsOnlyTheFileOnStandardOutput(t *testing.T) {
	t.Parallel()
	for _, p := range platform.ListAll() {
		if p.Method != platform.Paste && p.Method != platform.Upload {
			continue
		}
		o := runCLI(trainingDraft, "publish", "-", "--for", p.Key)
		o.assertExitCode(t, exitSuccess).assertStderr(t, p.Steps[0].String(), p.Pitfalls[0].String(), "replaces the whole live file")
		if o.stdout != trainingDraft {
			t.Errorf("%s: actual %q", p.Key, o.stdout)
		}
	}
}

func TestPublishReportsLossesAndMergesLiveFile(t *testing.T) {
	t.Parallel()
	live := writeTempFile(t, "live.txt", liveWordPressFile)
	runCLI(trainingDraft, "publish", "-", "--against", live).
		assertExitCode(t, exitCheckFailed).
		assertStderr(t, "looks like WordPress", "would lose 1 rule and 1 sitemap", "Line 2, “Disallow: /wp-admin/”", "--keep-live")
	merged := runCLI(trainingDraft, "publish", "-", "--for", "yoast", "--against", live, "--keep-live")
	merged.assertExitCode(t, exitSuccess).assertStderr(t, "Nothing in your live file would be lost")
	runCLI(merged.stdout, "test", "-", "/wp-admin/", "--agent", "Googlebot").assertExitCode(t, exitCheckFailed)
	runCLI(merged.stdout, "test", "-", "/", "--agent", "GPTBot").assertExitCode(t, exitCheckFailed)
	if !strings.Contains(merged.stdout, "wp-sitemap.xml") || strings.Contains(merged.stderr, "file looks like") {
		t.Errorf("got:\n%s%s", merged.stdout, merged.stderr)
	}
	runCLI(trainingDraft, "publish", "-", "--for", "wix", "--against", live, "--force").assertExitCode(t, exitSuccess).
		assertStderr(t, "looks like one for --for wordpress")
	runCLI("User-agent: *\nDisallow: /\n", "publish", "-", "--for", "server").assertExitCode(t, exitCheckFailed).
		assertStderr(t, "Warning: Your draft turns away Google Search")
}

func TestPublishForShopifyAndSquarespace(t *testing.T) {
	t.Parallel()
	runCLI(trainingDraft, "publish", "-", "--for", "shopify").assertExitCode(t, exitSuccess).
		assertStdout(t, "robots.default_groups").
		assertStderr(t, "robots.txt.liquid", "will not arrive")
	o := runCLI(trainingDraft, "publish", "-", "--for", "squarespace")
	o.assertExitCode(t, exitCheckFailed).assertStderr(t, "Settings > Crawlers")
	if o.stdout != "" {
		t.Errorf("there is nothing to paste, yet it printed %q", o.stdout)
	}
}

func TestPublishRejectsInvalidInput(t *testing.T) {
	t.Parallel()
	runCLI(trainingDraft, "publish", "-").assertExitCode(t, exitError).assertStderr(t, "--for is missing")
	runCLI(trainingDraft, "publish", "-", "--for", "geocities").assertExitCode(t, exitError).assertStderr(t, "no platform", "rank-math")
	runCLI(trainingDraft, "publish", "-", "--for", "wix", "--keep-live").assertExitCode(t, exitError).assertStderr(t, "needs --against")
	runCLI("<html><body>Not found", "publish", "-", "--for", "wix").assertExitCode(t, exitError).assertStderr(t, "web page")
	live := writeTempFile(t, "live.txt", liveWordPressFile)
	runCLI(trainingDraft, "publish", "-", "--for", "wix", "--against", live, "--force", "--output", live).assertExitCode(t, exitError).
		assertStderr(t, "would be lost; name another")
	if text, _ := os.ReadFile(live); string(text) != liveWordPressFile {
		t.Errorf("the copy of the live file became %q", text)
	}
}

const challengePage = `<!DOCTYPE html><html><head><script>window._cf_chl_opt={}</script></head><body></body></html>`

func TestPublishPrintsNoTextWithoutForce(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ draft, live, platform string }{
		"a loss":               {trainingDraft, liveWordPressFile, "server"},
		"newly blocked search": {"User-agent: *\nDisallow: /\n", trainingDraft, "server"},
		"a corrupted escape":   {"User-agent: *\nDisallow: /%20/\n", "", "yoast"},
		"an unknown live file": {trainingDraft, challengePage, "server"},
	} {
		t.Run(name, func(t *testing.T) {
			args := []string{"publish", "-", "--for", c.platform, "--against", writeTempFile(t, "live.txt", c.live)}
			if actual := runCLI(c.draft, args...); actual.exitCode != exitCheckFailed || actual.stdout != "" {
				t.Errorf("result = %+v", actual)
			}
			if actual := runCLI(c.draft, append(args, "--force")...); actual.exitCode != exitSuccess || actual.stdout != c.draft {
				t.Errorf("with --force, result = %+v", actual)
			}
		})
	}
}

func TestChallengePageIsRejectedAsLiveFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) }))
	defer server.Close()
	draft, saved, directory := writeTempFile(t, "robots.txt", ""), writeTempFile(t, "live.txt", challengePage), t.TempDir()
	for _, args := range [][]string{
		{"check", server.URL, "--against", draft}, {"diff", saved, draft}, {"report", draft, "--against", saved},
	} {
		if actual := runCLI("", args...); actual.exitCode != exitError || actual.stdout != "" {
			t.Errorf("%s: result = %+v", args[0], actual)
		}
	}
	runCLI("", "sites", "add", directory, server.URL)
	if stored, _ := filepath.Glob(filepath.Join(directory, "*", "*")); len(stored) != 2 {
		t.Errorf("stored %q, expected only site.toml and checked.toml", stored)
	}
}

func TestCheckAgainstComparesAccessAndSettings(t *testing.T) {
	const draft = "User-agent: *\nContent-Signal: ai-train=no\nDisallow: /a\n" + trainingDraft + "Sitemap: https://example.com/s.xml\n"
	for served, expected := range map[string]int{
		draft: exitSuccess,
		"# A comment\n" + draft + "Sitemap: https://example.com/more.xml\n": exitSuccess,
		strings.Replace(draft, "=no", "=yes", 1):                            exitCheckFailed,
		strings.Replace(draft, "Sitemap", "#", 1):                           exitCheckFailed,
		strings.Replace(draft, "/a\n", "/a\nCrawl-delay: 5\n", 1):           exitCheckFailed,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, served) }))
		if actual := runCLI(draft, "check", server.URL, "--against", "-"); actual.exitCode != expected {
			t.Errorf("%q: result = %+v", served, actual)
		}
		server.Close()
	}
}

func TestUTF16FileFailsExpectations(t *testing.T) {
	t.Parallel()
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(adminBlockedFile)
	for _, row := range []string{"/admin/,disallow", "/,allow"} {
		list := writeTempFile(t, "expected.csv", "url,expect\n"+row+"\n")
		runCLI(adminBlockedFile, "test", "-", "--urls", list, "--agent", "Googlebot").assertExitCode(t, exitSuccess)
		runCLI(encoded, "test", "-", "--urls", list, "--agent", "Googlebot").assertExitCode(t, exitCheckFailed).assertStderr(t, "UTF-16")
	}
}

func TestSitesApplySkipsACautionAndCanBeUndone(t *testing.T) {
	t.Parallel()
	const staging = "User-agent: *\nDisallow: /\n"
	directory := testgen.CreateTempDir(t, map[string]string{
		"a/site.toml": `address = "a.example"`, "a/robots.txt": adminBlockedFile,
		"b/site.toml": `address = "b.example"`, "b/robots.txt": staging,
	})
	apply := []string{"sites", "apply", directory, "--preset", "search-not-training", "--write"}
	runCLI("", apply...).assertExitCode(t, exitCheckFailed).assertStdout(t, "1 draft changed").assertStderr(t, "skipped")
	assertFileContent(t, filepath.Join(directory, "b", "robots.txt"), staging)
	runCLI("", append(apply, "--force")...).assertExitCode(t, exitSuccess).assertStdout(t, "1 draft changed")
	runCLI("", "sites", "undo", directory).assertExitCode(t, exitSuccess)
	assertFileContent(t, filepath.Join(directory, "b", "robots.txt"), staging)
	runCLI("", "sites", "undo", directory).assertExitCode(t, exitSuccess)
	assertFileContent(t, filepath.Join(directory, "a", "robots.txt"), adminBlockedFile)
	runCLI("", "sites", "undo", directory).assertExitCode(t, exitCheckFailed)
}
