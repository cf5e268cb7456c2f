package main

import (
	"path/filepath"
	"strings"
	"testing"

	"robotsmith/internal/testgen"
)

// isolateUserDirectories points the user directories at temporary ones, so that tests do not read
// the developer's stored IP range lists.
func isolateUserDirectories(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "HOME", "LocalAppData", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestLogsReportsFindings(t *testing.T) {
	isolateUserDirectories(t)
	directory := testgen.CreateTempDir(t, map[string]string{"access.log": testgen.GenerateAccessLog(5000), "google.json": testgen.LogRanges})
	ranges := "googlebot=" + filepath.Join(directory, "google.json")
	runCLI(testgen.LogRobots, "logs", "-", directory, "--ranges", ranges).assertExitCode(t, exitCheckFailed).
		assertStdout(t, "harmful: Your server turns away OAI-SearchBot", "/robots.txt fails for Googlebot", "HatHarvester", "not in the vendor's list of 2026-12-01", "Disallow: /*?sort=").
		assertStderr(t, "1 file skipped")
	o := runCLI(testgen.LogRobots, "logs", "-", directory, "--ranges", ranges, "--format", "json")
	o.assertExitCode(t, exitCheckFailed).assertStdout(t, `"robots_txt_errors"`, `"Disallow: /*`, `"served_disallowed"`, `"refused"`, `"unlisted"`).
		assertJSON(t, `[other_hosts,unknown_bots.#(name=="HatHarvester").name]`, `[0,"HatHarvester"]`)
	if strings.Count(o.stdout, `"verified"`) != 1 || strings.Contains(o.stdout, "203.0.113.") {
		t.Errorf("actual %s", o.stdout)
	}
	runCLI("User-agent: GPTBot\nDisallow: /\n", "logs", "-", directory, "--since", "2026-12-15").assertExitCode(t, exitSuccess).
		assertStdout(t, " 0 of them disallowed")
}

func TestLogsRejectsInconclusiveInput(t *testing.T) {
	isolateUserDirectories(t)
	twoHostLog := writeTempFile(t, "two.log", gptBotLogLine+strings.Replace(gptBotLogLine, "shop.", "blog.", 1))
	runCLI(adminBlockedFile, "logs", "-", twoHostLog).assertExitCode(t, exitError).assertStderr(t, "blog.example (1) and shop.example (1)", "--site")
	runCLI(adminBlockedFile, "logs", "-", twoHostLog, "--site", "blog.example", "--format", "json").assertExitCode(t, exitSuccess).
		assertJSON(t, `[other_hosts,requests]`, `[1,1]`)
	common := writeTempFile(t, "common.log", strings.Replace(gptBotLogLine, ` "-" "GPTBot/1.2"`, "", 1))
	runCLI(adminBlockedFile, "logs", "-", common).assertExitCode(t, exitError).assertStderr(t, "no user agents")
	for flag, cause := range map[string]string{
		"--since=1/2/2026": "year-month-day", "--ranges=GPTBot": "TOKEN=FILE", "--ranges=Nobody=" + twoHostLog: "no known crawler", "--ranges=GPTBot=" + twoHostLog: "not a list of IP addresses",
	} {
		t.Run(cause, func(t *testing.T) {
			runCLI(adminBlockedFile, "logs", "-", twoHostLog, flag).assertExitCode(t, exitError).assertStderr(t, cause)
		})
	}
}

func TestReportIncludesLogsWithoutIPAddresses(t *testing.T) {
	isolateUserDirectories(t)
	injectionLine := `203.0.113.9 - - [01/Dec/2026:10:00:00 +0000] "GET /?sort=<script>203.0.113.9 HTTP/1.1" 200 5 "-" "Bingbot"` + "\n"
	log := writeTempFile(t, "access.log", injectionLine+testgen.GenerateAccessLog(3000)+"203.0.113.9 junk\n")
	for _, format := range []string{"html", "markdown", "json"} {
		t.Run(format, func(t *testing.T) {
			o := runCLI(testgen.LogRobots, "report", "-", "--logs", log, "--format", format)
			o.assertExitCode(t, exitSuccess).assertStdout(t, "Your server turns away OAI-SearchBot", "HatHarvester", "1 line could not be read", "script")
			outsideCode := strings.ReplaceAll(o.stdout, "`/?sort=<script>(address)`", "")
			if strings.Contains(o.stdout+o.stderr, "203.0.113.") || strings.Contains(o.stdout, "192.0.2.") || strings.Contains(outsideCode, "=<script") {
				t.Errorf("the %s report contains an IP address or markup", format)
			}
		})
	}
}
