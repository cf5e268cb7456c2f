package main

import (
	"encoding/json/v2"
	"fmt"
	"os"
	"strings"
	"testing"

	"robotsmith/core/policy"
)

func TestGenerateDraft(t *testing.T) {
	t.Parallel()
	if actual := runCLI("", "generate"); actual.stdout != policy.DefaultDraft() || actual.exitCode != exitSuccess {
		t.Errorf("actual %+v", actual)
	}
	draft := runCLI("", "generate", "--preset", "block-ai", "--allow", "oai-searchbot", "--private", "admin/", "--open", "ai-training=/press/",
		"--platform", "wordpress", "--sitemap", "https://example.com/s.xml?a=1,2", "--crawl-delay", "Bingbot=3", "--signal", "content-usage", "--owner", "Web team")
	draft.assertExitCode(t, exitSuccess).
		assertStdout(t, "Sitemap: https://example.com/s.xml?a=1,2\n", "Crawl-delay: 3\n", "train-ai=n", "# Owner: Web team\n")
	runCLI(draft.stdout, "test", "-", "/", "/admin/", "/press/", "/wp-admin/", "--agent", "OAI-SearchBot", "--agent", "GPTBot", "--format", "csv").assertExitCode(t, exitCheckFailed).
		assertStdout(t, "/,OAI-SearchBot,allow", "/,GPTBot,disallow", "/admin/,OAI-SearchBot,disallow", "/press/,GPTBot,allow", "/wp-admin/,OAI-SearchBot,disallow")
}

func TestGenerateInto(t *testing.T) {
	t.Parallel()
	const old = "User-agent: *\r\nDisallow: /a # \xe9\r\n"
	path := writeTempFile(t, "robots.txt", old)
	if actual := runCLI("", "generate", "--into", path); actual.stdout != old {
		t.Errorf("with no policy, actual %q", actual.stdout)
	}
	runCLI("", "generate", "--into", path, "--block", "GPTBot", "--write").assertExitCode(t, exitSuccess)
	if actual, _ := os.ReadFile(path); string(actual) != old+"\r\n# Crawler policy: AI training\r\nUser-agent: GPTBot\r\nDisallow: /\r\n" {
		t.Errorf("wrote %q", actual)
	}
	runCLI("", "generate", "--into", path, "--block", "GPTBot", "--write").assertExitCode(t, exitSuccess).assertStderr(t, "already does that")
}

func TestGenerateErrors(t *testing.T) {
	t.Parallel()
	runCLI("<!DOCTYPE html>\n<html><body>Not found</body></html>\n", "generate", "--into", "-", "--block", "GPTBot").assertExitCode(t, exitError).
		assertStderr(t, "web page")
	runCLI("", "generate", "--preset", "none").assertExitCode(t, exitError).assertStderr(t, "block-all")
	runCLI("", "generate", "--write").assertExitCode(t, exitError).assertStderr(t, "--into")
	runCLI("", "generate", "--private", "/a\nAllow: /").assertExitCode(t, exitError).assertStderr(t, "line break")
	runCLI("", "generate", "--allow", "GPTBot", "--block", "gptbot").assertExitCode(t, exitError).assertStderr(t, "two different access modes")
	runCLI("", "generate", "--block", "ai-trainng").assertExitCode(t, exitError).assertStderr(t, "did you mean ai-training")
	runCLI("", "generate", "--block", "MyBot").assertExitCode(t, exitSuccess).assertStderr(t, "taken as a crawler's name")

	var oversizedFile strings.Builder
	oversizedFile.WriteString("User-agent: *\n")
	for i := range 1100 {
		fmt.Fprintf(&oversizedFile, "Disallow: /%d/%s\n", i, strings.Repeat("a", 480))
	}
	actual := runCLI(oversizedFile.String(), "generate", "--into", "-", "--block", "ai-training")
	if actual.assertExitCode(t, exitCheckFailed).assertStderr(t, "500 KiB"); actual.stdout != "" {
		t.Error("stdout is not empty after a rejected edit")
	}
}

func TestCrawlers(t *testing.T) {
	t.Parallel()
	runCLI("", "crawlers").assertExitCode(t, exitSuccess).assertStdout(t, "GPTBot", "ai-training").assertStderr(t, "a claim")
	var registry struct {
		Crawlers []struct {
			Token, Reading string
			CrawlDelay     *bool `json:"crawl_delay"`
		}
	}
	if err := json.Unmarshal([]byte(runCLI("", "crawlers", "--format", "json").stdout), &registry, json.MatchCaseInsensitiveNames(true)); err != nil || len(registry.Crawlers) < 90 {
		t.Fatalf("%d crawlers, %v", len(registry.Crawlers), err)
	}
	if first := registry.Crawlers[0]; first.Token != "OAI-SearchBot" || first.Reading != "rfc" || first.CrawlDelay != nil {
		t.Errorf("actual %+v", first)
	}
}

func TestGenerateDoesNotOverwriteRules(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"rule":    "User-agent: *\nDisallow: /admin/\n",
		"sitemap": "Sitemap: https://example.com/s.xml\n",
		"setting": "User-agent: Bingbot\nCrawl-delay: 5\n",
	} {
		t.Run(name, func(t *testing.T) {
			path := writeTempFile(t, "robots.txt", text)
			runCLI("", "generate", "--output", path).assertExitCode(t, exitCheckFailed).assertStderr(t, "--into")
			if actual, _ := os.ReadFile(path); string(actual) != text {
				t.Fatalf("the file became %q", actual)
			}
			runCLI("", "generate", "--output", path, "--force").assertExitCode(t, exitSuccess)
			runCLI("", "generate", "--output", path).assertExitCode(t, exitSuccess)
			if actual, _ := os.ReadFile(path); string(actual) != policy.DefaultDraft() {
				t.Errorf("the file became %q", actual)
			}
		})
	}
}
