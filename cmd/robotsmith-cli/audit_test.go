package main

import (
	"encoding/json/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const fileWithFindings = "User-agent: *\r\nDisalow: /cart/\r\nDisallow: /admin/\r\nUser-agent: GPTBot\r\nAllow: /\r\n"

func TestAuditFixes(t *testing.T) {
	t.Parallel()
	const expected = "User-agent: *\r\nDisallow: /cart/\r\nDisallow: /admin/\r\nUser-agent: GPTBot\r\nAllow: /\r\n"
	path := writeTempFile(t, "robots.txt", fileWithFindings)
	printed := runCLI("", "audit", path, "--fix")
	printed.assertExitCode(t, exitCheckFailed).assertStderr(t, "Fixed: Respell the directive, 1 line", "[wildcard-not-inherited]")
	if stored, _ := os.ReadFile(path); printed.stdout != expected || string(stored) != fileWithFindings {
		t.Errorf("printed %q and left %q", printed.stdout, stored)
	}
	runCLI("", "audit", path, "--fix", "--write").assertExitCode(t, exitCheckFailed)
	if stored, _ := os.ReadFile(path); string(stored) != expected {
		t.Errorf("wrote %q", stored)
	}

	path = writeTempFile(t, "robots.txt", "\xff\xfe#\x00\n\x00")
	runCLI("", "audit", path).assertExitCode(t, exitCheckFailed).assertStdout(t, "[not-utf8]")
	runCLI("", "audit", path, "--fix", "--write").assertExitCode(t, exitSuccess).assertStderr(t, "converted to UTF-8")
	if stored, _ := os.ReadFile(path); string(stored) != "#\n" {
		t.Errorf("wrote %q", stored)
	}
}

func TestAuditAcceptsMultipleFiles(t *testing.T) {
	t.Parallel()
	invalidPath := writeTempFile(t, "bad.txt", fileWithFindings)
	directory := filepath.Dir(invalidPath)
	validPath := filepath.Join(directory, "good.txt")
	if err := os.WriteFile(validPath, []byte("User-agent: *\nDisallow: /admin/\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	runCLI("", "audit", invalidPath, validPath).assertExitCode(t, exitCheckFailed).
		assertStdout(t, invalidPath+":2:1: error", validPath+":1:1: note").
		assertStderr(t, validPath+": 1 note.")
	runCLI("", "audit", filepath.Join(directory, "none.txt"), validPath).assertExitCode(t, exitError).
		assertStderr(t, validPath+": 1 note.", "1 of 2 files")
	runCLI("", "audit", invalidPath, validPath, "--fix").assertExitCode(t, exitError).assertStderr(t, "add --write")

	var report struct{ Findings []struct{ File string } }
	if err := json.Unmarshal([]byte(runCLI("", "audit", filepath.Join(directory, "*.txt"), "--format", "json").stdout), &report, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	if all := report.Findings; all[0].File != invalidPath || all[len(all)-1].File != validPath {
		t.Errorf("actual %+v", all)
	}
	if one := runCLI("", "audit", invalidPath, "--format", "json").stdout; strings.Contains(one, `"file"`) {
		t.Errorf("one file gives %s", one)
	}

	runCLI("", "audit", invalidPath, validPath, "--fix", "--write").assertExitCode(t, exitCheckFailed).
		assertStderr(t, invalidPath+": Fixed: Respell", validPath+": There is nothing")
	if stored, _ := os.ReadFile(invalidPath); strings.Contains(string(stored), "Disalow") {
		t.Errorf("wrote %q", stored)
	}
}
