//go:build linux

package main

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// wordPressRules is the robots.txt of a blog with the Yoast plugin, without its Sitemap line.
const wordPressRules = `# START YOAST BLOCK
User-agent: *
Disallow: /wp-admin/
Allow: /wp-admin/admin-ajax.php
Disallow: /wp-login.php
Disallow: /?s=
Disallow: /search/
Disallow: /members/
# END YOAST BLOCK
`

// TestFromFirstLaunchToLive runs the whole publishing workflow in the built program, by keyboard,
// against a local server.
func TestFromFirstLaunchToLive(t *testing.T) {
	binary := buildBinary(t)
	var served atomic.Value
	var requestCount atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requestCount.Add(1)
		if r.URL.Path != "/robots.txt" {
			t.Errorf("unexpected request for %s", r.URL)
		}
		_, _ = io.WriteString(w, served.Load().(string))
	}))
	t.Cleanup(site.Close)
	host := strings.TrimPrefix(site.URL, "http://")
	original := wordPressRules + "\nSitemap: " + site.URL + "/sitemap_index.xml\n"
	served.Store(original)

	d := newDesktop(t)
	d.startProgram(binary)
	d.focusWindow("New robots.txt — Robotsmith")
	d.runXdotool("type", host)
	if requestCount.Load() != 0 {
		t.Error("the app made a request before Enter was pressed")
	}
	d.runXdotool("key", "Return")
	d.focusWindow(host + ": New robots.txt • — Robotsmith")

	// In Publish, Enter presses each step's main button: Apply, Next, Next, Copy.
	// Starting over each time, three of them never reach Check My Site.
	draft := d.pressUntilCopied("GPTBot", "ctrl+shift+p", "Return", "Return", "Return")
	assertPolicyAndOriginalRules(t, original, draft)
	if requestCount.Load() != 1 {
		t.Errorf("%d requests before the check, expected 1", requestCount.Load())
	}

	checkAndCopyResult := []string{"ctrl+shift+k", "Tab", "Return"}
	result := d.pressUntilCopied("Checked "+site.URL, checkAndCopyResult...)
	if !strings.HasPrefix(result, "Your policy is not live yet.") {
		t.Errorf("with the old file on the site, the check says:\n%s", result)
	}
	served.Store(draft)
	d.pressUntilCopied("Your policy is live.", checkAndCopyResult...)
}

func assertPolicyAndOriginalRules(t *testing.T, original, draft string) {
	t.Helper()
	for line := range strings.Lines(original) {
		if !strings.Contains(draft, line) {
			t.Errorf("%q is lost from:\n%s", line, draft)
		}
	}
	before := robots.Parse(original)
	after := robots.Parse(draft)
	for _, path := range []string{"/", "/a-post/", "/wp-admin/", "/wp-admin/admin-ajax.php", "/wp-login.php", "/?s=a", "/search/a", "/members/a"} {
		page, err := robots.ParseURL(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, token := range []string{"Googlebot", "Bingbot", "OAI-SearchBot"} {
			c := crawler.ResolveToken(token)
			if c.Evaluate(before, page).Allowed != c.Evaluate(after, page).Allowed {
				t.Errorf("%s changes for %s", path, token)
			}
		}
		if crawler.ResolveToken("GPTBot").Evaluate(after, page).Allowed {
			t.Errorf("GPTBot may fetch %s", path)
		}
	}
}

// pressUntilCopied repeats keys until the clipboard contains expected, and returns its content. The
// delay after each key increases, to tolerate CPU load. keys must be safe to repeat.
func (d *desktop) pressUntilCopied(expected string, keys ...string) string {
	d.t.Helper()
	var copied string
	delay := 200 * time.Millisecond
	d.waitUntil(expected+" on the clipboard", func() bool {
		for _, key := range keys {
			d.runXdotool("key", key)
			time.Sleep(delay)
		}
		delay += delay / 2
		copied = d.readClipboard()
		d.t.Logf("the clipboard holds %.60q", copied)
		return strings.Contains(copied, expected)
	})
	return copied
}

// readClipboard returns "" if the clipboard is empty or its owner does not respond in time.
func (d *desktop) readClipboard() string {
	ctx, cancel := context.WithTimeout(d.t.Context(), 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "xclip", "-selection", "clipboard", "-out")
	cmd.Env = d.env
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(out)
}
